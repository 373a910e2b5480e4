//! Converts the trace log, whose names are stored as positions among the model's names.

use super::format::{Loaded, Names, Stored, StoredLog};
use crate::trace::state::{TraceEntry, TraceLog};

impl StoredLog {
    pub(super) fn new(log: &TraceLog, names: &Names) -> Self {
        let entries = log.entries.iter().map(|entry| {
            let agent = entry.agent.map(|agent| names.store(agent));
            (
                entry.time,
                agent,
                entry.kind.store(),
                entry.name.map(|name| names.position(name)),
            )
        });
        Self {
            filter: log.filter.clone().store(),
            entries: entries.collect(),
            left_out: log.left_out,
        }
    }

    pub(super) fn load(self, names: &Names) -> Loaded<TraceLog> {
        let entries = self.entries.into_iter().map(|(time, agent, kind, name)| {
            let agent = agent.map(|agent| names.load(agent)).transpose()?;
            let name = name.map(|name| names.at(name)).transpose()?;
            Ok(TraceEntry {
                time,
                agent,
                kind: Stored::load(kind)?,
                name,
            })
        });
        Ok(TraceLog {
            filter: Stored::load(self.filter)?,
            entries: entries.collect::<Loaded<_>>()?,
            left_out: self.left_out,
        })
    }
}
