//! Chrome's JSON trace format, which Perfetto opens.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde_json::{Value, json};

use crate::experiment::results::Track;
use crate::experiment::run::{tracks, who};
use crate::trace::state::{TraceEntry, TraceKind, TraceLog};

impl TraceLog {
    /// Writes the log as JSON for [Perfetto](https://ui.perfetto.dev), with a track for each agent.
    ///
    /// One unit of simulated time is shown as a second. A log whose times are negative, or too large or
    /// too close together for Perfetto, is moved or scaled by a power of 1,000. The title above the
    /// tracks then says how, and each entry's `time` argument is still the true one.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_perfetto(&self, out: impl Write) -> io::Result<()> {
        let end = self.entries.last().map_or(0.0, |last| last.time);
        let tracks = tracks(&self.entries, end);
        let axis = TimeAxis::fitting(&self.entries, tracks.values());
        let micros = |time: f64| axis.micros(time);

        let mut out = io::BufWriter::new(out);
        let process =
            json!({"ph": "M", "name": "process_name", "pid": 1, "args": {"name": axis.title()}});
        write!(out, "{{\"traceEvents\":[\n{process}")?;
        let mut emit = |event: Value| write!(out, ",\n{event}");

        let mut threads = BTreeMap::new();
        for (thread, (who, track)) in (2_u64..).zip(tracks) {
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

/// How simulated time is shown.
struct TimeAxis {
    origin: f64,
    /// One unit is shown as ten to the power of this many seconds.
    exponent: i32,
}

impl TimeAxis {
    /// Perfetto counts nanoseconds in an `i64`, and drops the events beyond that.
    const MOST_MICROS: f64 = 9e15;

    fn fitting<'t>(entries: &[TraceEntry], tracks: impl Iterator<Item = &'t Track>) -> Self {
        let [first, last] =
            [entries.first(), entries.last()].map(|at| at.map_or(0.0, |at| at.time));
        let mut axis = Self {
            origin: first.min(0.0),
            exponent: 0,
        };
        let detail = finest_detail(entries, tracks);
        while detail * axis.scale() < 100.0 && axis.exponent < 300 {
            axis.exponent += 3;
        }
        if axis.micros(last) > Self::MOST_MICROS {
            axis.origin = first;
        }
        while axis.micros(last) > Self::MOST_MICROS && axis.exponent > -300 {
            axis.exponent -= 3;
        }
        axis
    }

    /// Microseconds for each unit.
    fn scale(&self) -> f64 {
        libm::exp10(f64::from(self.exponent + 6))
    }

    /// Whole microseconds, or rounding could make neighbouring slices overlap.
    fn micros(&self, time: f64) -> f64 {
        ((time - self.origin) * self.scale()).round()
    }

    fn title(&self) -> String {
        let Self { origin, exponent } = *self;
        if origin == 0.0 && exponent == 0 {
            return "agents".to_owned();
        }
        format!(
            "agents (0 s is time {origin}, and 1 s is 1e{} units)",
            -exponent
        )
    }
}

/// The shortest time that must be visible: the median gap between entries, or the longest span of the
/// briefest action. The shortest span of all would not do, since by chance one is always tiny.
fn finest_detail<'t>(entries: &[TraceEntry], tracks: impl Iterator<Item = &'t Track>) -> f64 {
    let gaps = entries.windows(2).map(|pair| pair[1].time - pair[0].time);
    let mut gaps: Vec<_> = gaps.filter(|&gap| gap > 0.0).collect();
    gaps.sort_by(f64::total_cmp);
    let mut longest = BTreeMap::new();
    for span in tracks
        .flat_map(|track| &track.spans)
        .filter(|span| !span.waiting)
    {
        let length = longest.entry(&span.action).or_insert(0.0);
        *length = (span.end - span.start).max(*length);
    }
    let lengths = longest.into_values().filter(|&length| length > 0.0);
    (lengths.chain(gaps.get(gaps.len() / 2).copied())).fold(f64::INFINITY, f64::min)
}
