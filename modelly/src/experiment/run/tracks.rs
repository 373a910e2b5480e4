//! A trace, rearranged as what each agent did from when to when.

use std::collections::BTreeMap;

use crate::experiment::results::{Span, Track};
use crate::trace::state::{TraceEntry, TraceKind};

/// An agent's type and number; none for the model.
pub(super) type Who = Option<(&'static str, u64)>;

pub(crate) fn who(entry: &TraceEntry) -> Who {
    entry.agent.map(|agent| (agent.kind, agent.number))
}

/// The spans of a track never overlap. Those still open when the entries run out go on to `end`.
pub(crate) fn tracks(entries: &[TraceEntry], end: f64) -> BTreeMap<Who, Track> {
    let mut all = BTreeMap::<Who, (Track, Option<Span>)>::new();
    for entry in entries {
        let (track, open) = all.entry(who(entry)).or_insert_with(|| {
            let agent = entry
                .agent
                .map_or("model".to_owned(), |name| name.to_string());
            let track = Track {
                agent,
                ..Track::default()
            };
            (track, None)
        });
        follow(track, open, entry, end);
    }
    let closed = all.into_iter().map(|(who, (mut track, open))| {
        track.spans.extend(open);
        (who, track)
    });
    closed.collect()
}

fn follow(track: &mut Track, open: &mut Option<Span>, entry: &TraceEntry, end: f64) {
    use TraceKind as K;
    let name = entry.name.unwrap_or_default();
    let is_own = open.as_ref().is_some_and(|span| span.action == name);
    let mut close = |ending: Option<K>| {
        track.spans.extend(open.take().map(|span| Span {
            end: entry.time,
            ending: ending.map(|kind| kind.to_string()),
            ..span
        }));
    };
    match entry.kind {
        K::Waiting | K::Started | K::Resumed | K::Joined => {
            close(None);
            *open = Some(Span {
                start: entry.time,
                end,
                action: name.to_owned(),
                waiting: entry.kind == K::Waiting,
                ending: None,
            });
        }
        K::Completed | K::Interrupted | K::Failed | K::Reneged | K::Balked if is_own => {
            close(Some(entry.kind));
        }
        K::Removed => {
            close(Some(entry.kind));
            track.removed = true;
        }
        K::Spawned => track.spawned = true,
        K::Fired => track.events.push((entry.time, name.to_owned())),
        _ => {}
    }
}
