//! Where the declared successors of each action can lead.

use crate::declare::{ActionSet, Host, Trigger};

#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// Whether its successors end in `resume`, so that what it interrupted will be wanted.
    pub returns: bool,
    /// Whether every path from it goes on for ever or ends in `leave`, so the agent is never free.
    pub never_frees: bool,
}

/// The `Reach` of each of an `H`'s actions, by kind.
pub(crate) fn reaches<H: Host>() -> Vec<Reach> {
    let outlines = H::Actions::OUTLINES;
    let kind_of = |written: &str| H::Actions::LISTED.iter().position(|name| *name == written);
    let next: Vec<Vec<usize>> = (outlines.iter())
        .map(|outline| {
            (outline.successors.iter())
                .filter_map(|&(.., to)| kind_of(to))
                .collect()
        })
        .collect();
    // In `if_interrupted`, `resume` means the action itself.
    let resumes = |kind: usize| {
        let mut successors = outlines[kind].successors.iter();
        successors.any(|&(trigger, _, to)| trigger != Trigger::Interrupted && to == "resume")
    };
    let frees = |kind: usize| {
        let outline = &outlines[kind];
        let goes_on = |&(trigger, _, to): &(Trigger, &str, &str)| {
            kind_of(to).is_some()
                || to == "leave"
                || (trigger, to) == (Trigger::Interrupted, "resume")
        };
        !outline.has_successor(Trigger::Completed) || !outline.successors.iter().all(goes_on)
    };
    let reach = |kind| {
        let later = reachable(&next, kind);
        // An action on a cycle is the agent's routine, so a later `resume` is not a return from it.
        let is_detour = !later.contains(&kind);
        Reach {
            returns: resumes(kind) || is_detour && later.iter().copied().any(resumes),
            never_frees: !frees(kind) && !later.iter().copied().any(frees),
        }
    };
    (0..outlines.len()).map(reach).collect()
}

/// The kinds that are one or more steps from `start`.
fn reachable(next: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut seen, mut ahead, mut found) = (vec![false; next.len()], vec![start], Vec::new());
    while let Some(kind) = ahead.pop() {
        for &later in &next[kind] {
            if !std::mem::replace(&mut seen[later], true) {
                ahead.push(later);
                found.push(later);
            }
        }
    }
    found
}
