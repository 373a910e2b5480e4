//! A whole simulation between two events.

use serde::{Deserialize, Serialize};

use super::{
    StoredHosts, StoredOutcomes, StoredParts, StoredPending, StoredProgression, StoredRng,
    StoredTrace, StoredTraceKind,
};
use crate::checkpoint::data::Blob;

/// All that follows the header of a file.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    /// The model's declarations in words, so that a refusal can say which differs.
    pub outline: Vec<String>,
    pub state: State,
    /// The release that wrote the file, and its [`Hints`](super::Hints).
    pub hints: (String, Blob),
    /// What an experiment keeps of its run.
    pub progress: Blob,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct State {
    pub now: f64,
    pub stop_requested: bool,
    pub allows_deadlock: bool,
    /// When a warm-up that is under way is to end.
    pub warm_up_end: Option<f64>,
    /// The ends of the latest calls to `run_for`.
    pub strides: Option<StoredProgression>,
    /// How many closures were scheduled outside hooks.
    pub set_up_code: u64,
    pub stalls: u64,
    /// The kind and number of the agent.
    pub first_stall: Option<(u16, u64)>,
    /// A stream that is not listed starts afresh from this.
    pub seed: u64,
    /// The hash of each random stream's name, in rising order, and its generator.
    pub streams: Vec<(u64, StoredRng)>,
    pub outcomes: StoredOutcomes,
    /// The model, and then each type of agent.
    pub hosts: Vec<StoredHosts>,
    pub parts: StoredParts,
    /// In the order in which they will run.
    pub pending: Vec<StoredPending>,
    pub trace: Option<StoredLog>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredLog {
    pub filter: StoredTrace,
    /// The last part is the position of the action's or event's name among the model's names.
    pub entries: Vec<(f64, Option<StoredName>, StoredTraceKind, Option<usize>)>,
    pub left_out: u64,
}

/// An agent, by the position of its type's name among the model's names, and its number.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredName(pub usize, pub u64);
