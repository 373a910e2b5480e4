//! Reads the checkpoints of format 1, as the state that format 2 describes.
//!
//! The types here are those that differ. The rest are shared, so one that changes in a later format
//! must first be copied here. A field whose name starts with `_` held some arrangement of the first
//! engine's, which is passed over: such a run goes on from the same state with other draws.

mod hosts;
mod parts;

use hosts::OldHosts;
use parts::OldParts;
use serde::Deserialize;

use super::{
    Loaded, Snapshot, State, StoredLog, StoredOutcomes, StoredPending, StoredRateTable, StoredRng,
    ensure,
};
use crate::checkpoint::data::Blob;

#[derive(Deserialize)]
pub(crate) struct OldSnapshot(Vec<String>, OldState, Blob);

#[derive(Deserialize)]
struct OldState {
    now: f64,
    stop_requested: bool,
    set_up_code: u64,
    stalls: u64,
    first_stall: Option<(u16, u64)>,
    streams: OldStreams,
    clock: OldClock,
    outcomes: StoredOutcomes,
    hosts: Vec<OldHosts>,
    parts: OldParts,
    pending: Vec<StoredPending>,
    trace: Option<StoredLog>,
}

#[derive(Deserialize)]
struct OldStreams {
    seed: u64,
    generators: Vec<StoredRng>,
    names: Vec<u64>,
    _named: Vec<(u64, u32)>,
}

#[derive(Deserialize)]
struct OldClock {
    rng: StoredRng,
    _reached: f64,
    _next: Option<(f64, Vec<f64>)>,
}

#[derive(Deserialize)]
struct OldRateTable {
    rows: Vec<(f64, f64)>,
    period: Option<f64>,
    _has_no_start: bool,
}

impl From<OldRateTable> for StoredRateTable {
    fn from(OldRateTable { rows, period, .. }: OldRateTable) -> Self {
        Self { rows, period }
    }
}

impl OldSnapshot {
    pub fn migrate(self) -> Loaded<Snapshot> {
        /// The name of the stream of all `rate:` events, which format 1 kept apart from the rest.
        const RATE_EVENTS: u64 = 0xdb1e_0704_6a9e_c0b0;

        let Self(outline, old, progress) = self;
        let OldStreams {
            seed,
            generators,
            names,
            ..
        } = old.streams;
        ensure(
            generators.len() == names.len(),
            "a random stream is missing",
        )?;
        let hosts = old.hosts.into_iter().map(|hosts| hosts.migrate(&names));
        let hosts = hosts.collect::<Loaded<_>>()?;
        let mut streams: Vec<_> = names.into_iter().zip(generators).collect();
        streams.push((RATE_EVENTS, old.clock.rng));
        streams.sort_unstable();
        let state = State {
            now: old.now,
            stop_requested: old.stop_requested,
            allows_deadlock: false,
            warm_up_end: None,
            strides: None,
            set_up_code: old.set_up_code,
            stalls: old.stalls,
            first_stall: old.first_stall,
            seed,
            streams,
            outcomes: old.outcomes,
            hosts,
            parts: old.parts.into(),
            pending: old.pending,
            trace: old.trace,
        };
        Ok(Snapshot {
            outline,
            state,
            hints: Default::default(),
            progress,
        })
    }
}
