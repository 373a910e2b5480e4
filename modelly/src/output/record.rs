//! What one run leaves behind. These types are the journal's format: see `Manifest::FORMAT`.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::trace::TraceLog;

pub(crate) type Name = Cow<'static, str>;

/// Things by name, in the order in which they were added.
pub(crate) type Named<T> = IndexMap<Name, T, FxBuildHasher>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    /// If there is one, all else but the trace is empty.
    pub failure: Option<String>,
    pub metrics: Named<f64>,
    /// The times and values that the report's bands are made of.
    pub series: Vec<(Name, Vec<(f64, f64)>)>,
    pub tables: Vec<Schema>,
    /// Where its rows begin and end in the `.rows` file.
    pub rows: (u64, u64),
    pub statistics: Option<Box<Statistics>>,
    pub portrait: Option<Box<Portrait>>,
    #[serde(skip)]
    pub trace: Option<Box<TraceLog>>,
}

impl Record {
    pub const MOST_METRICS: usize = 1_000;
    /// Series, histograms and resource use are gathered for this many scenarios.
    pub const DETAILED_SCENARIOS: usize = 8;
    /// Tallies and resource use are gathered from this many replications.
    pub const DETAILED_REPLICATIONS: u64 = 100;
    pub const MOST_SAMPLES: usize = 10_000;

    /// Roughly how many values it holds.
    pub fn weight(&self) -> usize {
        let samples = self.series.iter().map(|(_, samples)| samples.len());
        self.metrics.len() + samples.sum::<usize>()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Schema {
    pub name: String,
    pub columns: Vec<(String, Type)>,
}

impl Schema {
    /// Whether this names the same plain file on every system.
    pub fn is_file_name(name: &str) -> bool {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        (1..=100).contains(&name.len()) && name.bytes().all(is_plain)
    }
}

/// The type of a column.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Type {
    Flag,
    Integer,
    Count,
    Number,
    Text,
}

/// What the model's parts have kept of themselves.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Statistics {
    /// The utilisation, mean occupancy, mean queue length and mean wait.
    pub resources: Vec<(String, [f64; 4])>,
    /// Values and their weights.
    pub tallies: Vec<(String, Vec<(f64, f64)>)>,
}

/// What only the first run records, to show how the model behaves.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Portrait {
    pub diagrams: Vec<Diagram>,
    pub tracks: Vec<Track>,
    pub films: Vec<Film>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Diagram {
    pub agent: String,
    /// The first is the start, and the second the end.
    pub states: Vec<String>,
    pub arrows: Vec<Arrow>,
}

impl Diagram {
    pub const START: usize = 0;
    pub const END: usize = 1;
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    /// False if it was only seen to happen.
    pub declared: bool,
}

/// What one agent did.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Track {
    pub agent: String,
    pub spans: Vec<Span>,
    /// The events that fired, with their times.
    pub events: Vec<(f64, String)>,
    /// Whether the log covers the start of its life, and the end.
    pub spawned: bool,
    pub removed: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: f64,
    pub end: f64,
    pub action: String,
    pub waiting: bool,
    /// `completed`, `interrupted` and so on; none if a wait was granted, or the log ended first.
    pub ending: Option<String>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Film {
    /// The width and height, of which the longer is [`Film::SIDE`].
    pub size: [f64; 2],
    pub labels: Vec<String>,
    pub stills: Vec<Still>,
    /// Whether some agents were past a limit.
    pub cropped: bool,
}

impl Film {
    pub const SIDE: f64 = 1_000.0;
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Still {
    pub time: f64,
    /// The positions of the agents with each label.
    pub dots: Vec<Vec<[u16; 2]>>,
}
