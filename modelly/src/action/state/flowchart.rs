//! Where the declared successors of each action, and the code after each step, can lead.

use crate::declare::{Goal, Link, Outline, Trigger};

/// Where an arrow of a flowchart ends.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Kind(usize),
    Leave,
    Idle,
    Resume,
    /// It is computed, so only a run can tell.
    Unknown,
}

#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// Whether its successors end in `resume`, so that what it interrupted will be wanted.
    pub returns: bool,
    /// Whether every path from it goes on for ever or ends in `leave`, so the agent is never free.
    pub never_frees: bool,
}

/// The actions and steps of one type of agent.
#[derive(Clone, Copy)]
pub(crate) struct Flowchart(pub &'static [Outline]);

impl Flowchart {
    /// The kinds that an agent can be found in, which the openings of pathways are not.
    pub fn states(self) -> impl Iterator<Item = (usize, &'static Outline)> {
        self.0
            .iter()
            .enumerate()
            .filter(|(_, outline)| !outline.is_opening)
    }

    /// The arrows out of an action or a step. In `if_interrupted`, `resume` leads back to it.
    pub fn arrows(self, kind: usize) -> Vec<(Trigger, &'static str, Stop)> {
        let outline = &self.0[kind];
        let own =
            (outline.successors.iter()).filter(|&&(trigger, ..)| !outline.goes_on_after(trigger));
        let mut arrows = self.resolve(kind, own.chain(outline.onward));
        for (trigger, _, to) in &mut arrows {
            if (*trigger, *to) == (Trigger::Interrupted, Stop::Resume) {
                *to = Stop::Kind(kind);
            }
        }
        arrows
    }

    /// Follows links from a kind, through the openings and the ends of pathways.
    pub fn resolve<'a>(
        self,
        from: usize,
        links: impl Iterator<Item = &'a Link>,
    ) -> Vec<(Trigger, &'static str, Stop)> {
        let mut arrows = Vec::new();
        for &(trigger, weight, goal) in links {
            let (mut ahead, mut next) = (vec![(from, goal)], 0);
            while let Some(&(from, goal)) = ahead.get(next) {
                next += 1;
                match self.step(from, goal) {
                    Ok(stop) if arrows.contains(&(trigger, weight, stop)) => {}
                    Ok(stop) => arrows.push((trigger, weight, stop)),
                    Err((opening, links)) => {
                        let further = links.iter().map(|&(.., goal)| (opening, goal));
                        let new: Vec<_> = further.filter(|link| !ahead.contains(link)).collect();
                        ahead.extend(new);
                    }
                }
            }
        }
        arrows
    }

    /// Where a goal is, or else the opening that it passes through and the links to follow from there.
    fn step(self, from: usize, goal: Goal) -> Result<Stop, (usize, &'static [Link])> {
        let further_on = |by: i32| from.wrapping_add_signed(by as isize);
        let kind = match goal {
            Goal::Leave => return Ok(Stop::Leave),
            Goal::Resume => return Ok(Stop::Resume),
            Goal::Return(by) if self.0[further_on(by)].is_step => {
                return Err((further_on(by), self.0[further_on(by)].onward));
            }
            Goal::Idle | Goal::Return(_) => return Ok(Stop::Idle),
            Goal::Step(by) => Some(further_on(by)),
            Goal::Named(name) => {
                (self.0.iter()).position(|outline| !outline.is_step && outline.listed == name)
            }
        };
        match kind {
            Some(kind) if self.0[kind].is_opening => Err((kind, self.0[kind].successors)),
            kind => Ok(kind.map_or(Stop::Unknown, Stop::Kind)),
        }
    }

    /// The `Reach` of each kind.
    pub fn reaches(self) -> Vec<Reach> {
        let all: Vec<_> = (0..self.0.len()).map(|kind| self.arrows(kind)).collect();
        let later = |kind: usize| {
            let own = all[kind].iter().filter(|&&(trigger, _, to)| {
                (trigger, to) != (Trigger::Interrupted, Stop::Kind(kind))
            });
            own.filter_map(|&(.., to)| {
                if let Stop::Kind(to) = to {
                    Some(to)
                } else {
                    None
                }
            })
            .collect()
        };
        let next: Vec<Vec<usize>> = (0..all.len()).map(later).collect();
        let resumes = |kind: usize| {
            all[kind]
                .iter()
                .any(|&(trigger, _, to)| to == Stop::Resume && trigger != Trigger::Evicted)
        };
        let frees = |kind: usize| {
            let mut arrows = all[kind]
                .iter()
                .filter(|&&(trigger, ..)| trigger != Trigger::Evicted);
            !arrows
                .clone()
                .any(|&(trigger, ..)| trigger == Trigger::Completed)
                || !arrows.all(|(.., to)| matches!(to, Stop::Kind(_) | Stop::Leave))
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
        (0..all.len()).map(reach).collect()
    }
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
