//! A log of what happened to whom, which answers "why did this agent do that?".

#[cfg(feature = "experiments")]
pub(crate) mod attempts;

use std::fmt;
use std::ops::RangeInclusive;

use crate::checkpoint::format::{serialize_as_stored, stored_enum, stored_struct};
use crate::support::AgentName;

/// What to log. See [`Simulation::start_trace`](crate::Simulation::start_trace).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Trace {
    agents: Vec<(Option<String>, RangeInclusive<u64>)>,
    times: RangeInclusive<f64>,
    limit: usize,
}

impl Default for Trace {
    fn default() -> Self {
        Self {
            agents: Vec::new(),
            times: f64::NEG_INFINITY..=f64::INFINITY,
            limit: 1_000_000,
        }
    }
}

impl Trace {
    /// Everything, up to a million entries.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only the agents named by this call and others like it: those with these numbers, of the type
    /// of this name or of any type.
    pub fn agents(mut self, kind: Option<&str>, numbers: RangeInclusive<u64>) -> Self {
        self.agents.push((kind.map(str::to_owned), numbers));
        self
    }

    /// Only these times.
    pub fn during(self, times: RangeInclusive<f64>) -> Self {
        Self { times, ..self }
    }

    /// Keeps this many entries, and only counts the rest.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    fn wants(&self, entry: &TraceEntry) -> bool {
        let is_named = |agent: AgentName| {
            let mut named = self.agents.iter();
            named.any(|(kind, numbers)| {
                numbers.contains(&agent.number)
                    && kind.as_ref().is_none_or(|kind| kind == agent.kind)
            })
        };
        self.times.contains(&entry.time)
            && (self.agents.is_empty() || entry.agent.is_some_and(is_named))
    }
}

/// What has been logged. It prints as a line for each entry, and `{:.2}` rounds the times.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceLog {
    pub(crate) filter: Trace,
    /// What happened, in order.
    pub entries: Vec<TraceEntry>,
    /// How many more entries there would have been without the limit.
    pub left_out: u64,
}

impl TraceLog {
    pub(crate) fn new(filter: Trace) -> Self {
        Self {
            filter,
            entries: Vec::new(),
            left_out: 0,
        }
    }

    pub(crate) fn record(&mut self, entry: TraceEntry) {
        if !self.filter.wants(&entry) {
            return;
        }
        if self.entries.len() < self.filter.limit {
            self.entries.push(entry);
        } else {
            self.left_out += 1;
        }
    }
}

/// One line of a [`TraceLog`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceEntry {
    /// The simulated time.
    pub time: f64,
    /// None for the model.
    pub agent: Option<AgentName>,
    /// What happened.
    pub kind: TraceKind,
    /// The action or event concerned, if any.
    pub name: Option<&'static str>,
}

/// What happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TraceKind {
    /// The agent was added.
    Spawned,
    /// Any action is abandoned, with no entry of its own.
    Removed,
    /// An action began to wait for what it needs.
    Waiting,
    /// An action was given what it needs.
    Granted,
    /// An action began.
    Started,
    /// An interrupted action went on.
    Resumed,
    /// It takes part in another agent's action, and gives up any wait of its own.
    Joined,
    /// An action was not let in by `interrupt_for`.
    Refused,
    /// An action ran to its end.
    Completed,
    /// An action was stopped part way.
    Interrupted,
    /// A requirement did not hold, or a partner was gone.
    Failed,
    /// A waiting action's patience ran out.
    Reneged,
    /// An action found a queue at its limit.
    Balked,
    /// `on_idle` was called.
    Woke,
    /// A second wake in one instant was dropped.
    WakeDropped,
    /// An event's condition came true.
    Armed,
    /// It turned false before the event fired.
    Disarmed,
    /// An event happened.
    Fired,
}

impl fmt::Display for TraceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WakeDropped => f.write_str("wake dropped"),
            one_word => f.write_str(&format!("{one_word:?}").to_lowercase()),
        }
    }
}

impl fmt::Display for TraceEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.time, f)?;
        match self.agent {
            Some(agent) => write!(f, " {agent}: {}", self.kind)?,
            None => write!(f, " model: {}", self.kind)?,
        }
        self.name.map_or(Ok(()), |name| write!(f, " {name}"))
    }
}

impl fmt::Display for TraceLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries
            .iter()
            .try_for_each(|entry| fmt::Display::fmt(entry, f).and_then(|()| writeln!(f)))?;
        match self.left_out {
            0 => Ok(()),
            count => writeln!(f, "{count} more entries were past the limit"),
        }
    }
}

stored_struct! { Trace as StoredTrace { agents, times, limit } }
serialize_as_stored! { Trace }
stored_enum! {
    TraceKind as StoredTraceKind {
        Spawned, Removed, Waiting, Granted, Started, Resumed, Joined, Refused, Completed,
        Interrupted, Failed, Reneged, Balked, Woke, WakeDropped, Armed, Disarmed, Fired
    }
}
serialize_as_stored! { TraceKind }
