//! Chrome's JSON trace format, which Perfetto opens.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::tracks::{tracks, who};
use crate::trace::{TraceKind, TraceLog};

impl TraceLog {
    /// Writes the log as JSON for [Perfetto](https://ui.perfetto.dev), with a track for each agent.
    ///
    /// One unit of simulated time is shown as a second. Perfetto has no negative times, so a log that
    /// begins below zero is moved to begin at zero; each entry's `time` argument is the true one.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_perfetto(&self, out: impl Write) -> io::Result<()> {
        let origin = self
            .entries
            .first()
            .map_or(0.0, |first| first.time.min(0.0));
        let end = self.entries.last().map_or(0.0, |last| last.time);
        // Whole microseconds, or rounding could make neighbouring slices overlap.
        let micros = |time: f64| ((time - origin) * 1e6).round();

        let mut out = io::BufWriter::new(out);
        let process =
            json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": "agents"}});
        write!(out, "{{\"traceEvents\":[\n{process}")?;
        let mut emit = |event: Value| write!(out, ",\n{event}");

        let mut threads = BTreeMap::new();
        for (thread, (who, track)) in (2_u64..).zip(tracks(&self.entries, end)) {
            threads.insert(who, thread);
            emit(json!({
                "ph": "M", "name": "thread_name", "pid": 1, "tid": thread,
                "args": {"name": track.agent},
            }))?;
            for span in track.spans {
                let waiting = if span.waiting { "waiting for " } else { "" };
                emit(json!({
                    "ph": "X", "name": format!("{waiting}{}", span.action), "pid": 1, "tid": thread,
                    "ts": micros(span.start), "dur": micros(span.end) - micros(span.start),
                    "args": {"time": span.start, "ending": span.ending.unwrap_or_default()},
                }))?;
            }
        }
        for entry in &self.entries {
            if matches!(entry.kind, TraceKind::Waiting | TraceKind::Started) {
                continue;
            }
            let name = format!("{} {}", entry.kind, entry.name.unwrap_or_default());
            emit(json!({
                "ph": "i", "s": "t", "name": name.trim_end(), "pid": 1, "tid": threads[&who(entry)],
                "ts": micros(entry.time), "args": {"time": entry.time},
            }))?;
        }
        out.write_all(b"\n]}\n")?;
        out.flush()
    }
}
