//! The attempts at actions that are under way. Each becomes a row of the event log when it ends.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::mem;

use serde::{Deserialize, Serialize};

/// One attempt at an action. A time that has not come, or is not known, is NaN.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub case: String,
    pub activity: Cow<'static, str>,
    /// The names of what it asked for.
    pub resources: Vec<String>,
    pub queued: f64,
    pub started: f64,
}

/// By the kind and number of the agent, which has at most one.
pub(crate) type OpenAttempts = BTreeMap<(u16, u64), Attempt>;

/// It takes an attempt, when that ended, and how.
type RowWriter = dyn Fn(&Attempt, f64, &str) + Send + Sync;

pub(crate) struct EventLog {
    pub open: OpenAttempts,
    pub write: Box<RowWriter>,
}

impl EventLog {
    pub fn end(&mut self, agent: (u16, u64), now: f64, outcome: &str) {
        if let Some(attempt) = self.open.remove(&agent) {
            (self.write)(&attempt, now, outcome);
        }
    }

    /// Writes the attempts that will never end.
    pub fn close(&mut self) {
        for attempt in mem::take(&mut self.open).values() {
            (self.write)(attempt, f64::NAN, "unfinished");
        }
    }
}
