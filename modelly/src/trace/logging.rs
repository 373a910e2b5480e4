//! Writing to the trace and the event log. While both are off, each call costs one test.

use super::state::{TraceEntry, TraceKind};
use crate::action::state::Record;
use crate::declare::{EventSet, Host};
use crate::world::{Access, Live};

impl<H: Host> Live<'_, H> {
    #[inline(always)]
    pub(crate) fn trace(&mut self, kind: TraceKind) {
        if self.world.is_logged {
            self.live().write_trace(kind, None);
        }
    }

    /// Traces something that happened to the agent's current or latest action.
    #[inline(always)]
    pub(crate) fn trace_action(&mut self, kind: TraceKind) {
        if self.world.is_logged {
            self.live().trace_own_action(kind);
        }
    }

    #[cold]
    fn trace_own_action(&mut self, kind: TraceKind) {
        self.write_trace(kind, Some(self.action_name()));
    }

    #[cold]
    pub(crate) fn trace_record(&mut self, kind: TraceKind, record: Record) {
        self.write_trace(kind, Some(record.name::<H>()));
    }

    /// What the trace and the event log call the current or latest action.
    pub(super) fn action_name(&self) -> &'static str {
        let label = self.world.label::<H>(self.slot);
        label.unwrap_or_else(|| self.activity().record.name::<H>())
    }

    #[inline(always)]
    pub(crate) fn trace_event(&mut self, kind: TraceKind, event: Option<u8>) {
        if self.world.is_logged {
            self.live().write_trace(
                kind,
                event.map(|event| H::Events::NAMES[usize::from(event)]),
            );
        }
    }

    #[cold]
    #[inline(never)]
    fn write_trace(&mut self, kind: TraceKind, name: Option<&'static str>) {
        #[cfg(feature = "experiments")]
        if self.world.event_log.is_some() {
            self.follow_attempt(kind, name);
        }
        let (time, agent) = (self.world.now(), self.state().name());
        if let Some(log) = &mut self.world.trace {
            log.record(TraceEntry {
                time,
                agent,
                kind,
                name,
            });
        }
    }
}
