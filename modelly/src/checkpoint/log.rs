//! The trace.

use serde::{Deserialize, Serialize};

use crate::stored::{Loaded, Names, StoredName};
use crate::trace::{Trace, TraceEntry, TraceKind, TraceLog};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredLog {
    filter: Trace,
    entries: Vec<(f64, Option<StoredName>, TraceKind, Option<usize>)>,
    left_out: u64,
}

impl StoredLog {
    pub fn new(log: &TraceLog, names: &Names) -> Self {
        let entries = log.entries.iter().map(|entry| {
            let agent = entry.agent.map(|agent| names.store(agent));
            (
                entry.time,
                agent,
                entry.kind,
                entry.name.map(|name| names.position(name)),
            )
        });
        Self {
            filter: log.filter.clone(),
            entries: entries.collect(),
            left_out: log.left_out,
        }
    }

    pub fn load(self, names: &Names) -> Loaded<TraceLog> {
        let entries = self.entries.into_iter().map(|(time, agent, kind, name)| {
            let agent = agent.map(|agent| names.load(agent)).transpose()?;
            let name = name.map(|name| names.at(name)).transpose()?;
            Ok(TraceEntry {
                time,
                agent,
                kind,
                name,
            })
        });
        Ok(TraceLog {
            filter: self.filter,
            entries: entries.collect::<Loaded<_>>()?,
            left_out: self.left_out,
        })
    }
}
