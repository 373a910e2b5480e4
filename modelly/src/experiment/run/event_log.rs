//! The table that has a row for each attempt at an action.

use super::labels::label;
use super::{Run, Table};
use crate::trace::state::attempts::{EventLog, OpenAttempts};

const COLUMNS: [&str; 7] = [
    "case", "activity", "resource", "queued", "started", "ended", "outcome",
];

/// All the simulations of a run share one. Its rows borrow their texts only while they are written.
pub(super) type EventTable = Table<EventRow<'static>>;

type EventRow<'a> = (&'a str, &'a str, &'a str, f64, f64, f64, &'a str);

impl Run {
    pub(super) fn event_log(&self) -> EventLog {
        let start = || self.table("event_log", COLUMNS);
        let table = self.event_table.get_or_init(start).clone();
        EventLog {
            open: OpenAttempts::new(),
            write: Box::new(move |attempt, ended, outcome| {
                let resources: Vec<_> = attempt.resources.iter().map(|name| label(name)).collect();
                let row: EventRow<'_> = (
                    &attempt.case,
                    &attempt.activity,
                    &resources.join(" + "),
                    attempt.queued,
                    attempt.started,
                    ended,
                    outcome,
                );
                table.push(&row);
            }),
        }
    }
}
