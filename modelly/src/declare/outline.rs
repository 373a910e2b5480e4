//! What the runtime knows of each action and step at compile time.
//!
//! An agent's actions have one flat table, indexed by *kind*. A pathway's part of it begins with its
//! *opening*, which stands for the code before its first step. Its steps follow, and each pathway that it
//! calls has a part of its own there.

use std::any::TypeId;
use std::panic::Location;

use crate::checkpoint::format::stored_enum;

/// Which options an action has, so that the code for the others compiles away.
#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
#[doc(hidden)]
pub struct Outline {
    pub name: &'static str,
    /// Its type as the agent or the pathway writes it. Its random streams are named after this.
    pub listed: &'static str,
    /// For a step, how many others of the agent's actions and steps have taken that name before it.
    pub occurrence: u16,
    pub identity: TypeId,
    pub is_step: bool,
    pub is_opening: bool,
    /// How many of a pathway's blocks it is in, counting any that it opens.
    pub depth: u8,
    /// Whether it may have to wait.
    pub claims: bool,
    pub keeps: bool,
    pub is_never_evicted: bool,
    pub has_condition: bool,
    /// Whether that gives every agent the same answer.
    pub has_shared_condition: bool,
    pub has_hooks: bool,
    /// Whether it is named at run time.
    pub has_label: bool,
    pub has_patience: bool,
    pub has_priority: bool,
    pub has_requirement: bool,
    /// False if its needs only name fields, and so cannot call `matching` or `preferring`.
    pub may_filter: bool,
    pub may_preempt: bool,
    pub releases: bool,
    pub travels: bool,
    pub wears: bool,
    /// Its own successors or, for an opening, the first steps.
    pub successors: &'static [Link],
    /// For a step, where its pathway can go from it.
    pub onward: &'static [Link],
    pub location: &'static Location<'static>,
}

/// What can follow an action, with the source text of any weight.
#[doc(hidden)]
pub type Link = (Trigger, &'static str, Goal);

#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum Goal {
    /// One of the agent's listed actions, or else something that is computed.
    Named(&'static str),
    Leave,
    Idle,
    Resume,
    /// The step that is this many kinds further on.
    Step(i32),
    /// The end of the pathway whose opening is this many kinds further on.
    Return(i32),
}

/// The event in an agent's life that a successor follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub enum Trigger {
    /// The agent is spawned, or a pathway is started.
    #[default]
    Spawned,
    Completed,
    Interrupted,
    Reneged,
    Balked,
    /// A failure for any other reason, or one whose own trigger has no successor.
    Failed,
    /// What the action kept is taken from the agent.
    Evicted,
}

#[doc(hidden)]
impl Outline {
    /// That of an action with no options.
    #[must_use]
    pub const fn of<T: 'static>(name: &'static str, location: &'static Location<'static>) -> Self {
        Self {
            name,
            listed: name,
            occurrence: 0,
            identity: TypeId::of::<T>(),
            is_step: false,
            is_opening: false,
            depth: 0,
            claims: false,
            keeps: false,
            is_never_evicted: false,
            has_condition: false,
            has_shared_condition: false,
            has_hooks: false,
            has_label: false,
            has_patience: false,
            has_priority: false,
            has_requirement: false,
            may_filter: false,
            may_preempt: false,
            releases: false,
            travels: false,
            wears: true,
            successors: &[],
            onward: &[],
            location,
        }
    }

    /// Whether it has a `then` that can lead to something other than `idle`, or is in a pathway.
    pub(crate) fn leads_on(&self) -> bool {
        let mut successors = self.successors.iter();
        self.is_step
            || successors.any(|&(trigger, _, to)| trigger == Trigger::Completed && to != Goal::Idle)
    }

    #[inline(always)]
    #[must_use]
    pub const fn has_successor(&self, trigger: Trigger) -> bool {
        follows(self.successors, trigger)
    }

    /// Whether its pathway has code for this ending.
    #[inline(always)]
    pub(crate) fn goes_on_after(&self, trigger: Trigger) -> bool {
        let is_failure = matches!(trigger, Trigger::Reneged | Trigger::Balked);
        self.is_step
            && (trigger == Trigger::Completed
                || follows(self.onward, trigger)
                || is_failure && follows(self.onward, Trigger::Failed))
    }
}

#[inline(always)]
const fn follows(mut links: &[Link], trigger: Trigger) -> bool {
    while let [(after, ..), rest @ ..] = links {
        if *after as u8 == trigger as u8 {
            return true;
        }
        links = rest;
    }
    false
}

/// An action or a pathway in the list of an agent, or among the steps of a pathway.
#[doc(hidden)]
pub struct ListEntry {
    pub outlines: &'static [Outline],
    pub listed: &'static str,
    pub has_hooks: bool,
    /// For a step, how many blocks it is in, and where the pathway goes from it.
    pub step: Option<(u8, &'static [Link])>,
}

/// The first kind of each member, and then the number of kinds.
#[must_use]
#[doc(hidden)]
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
pub const fn first_kinds<const N: usize>(members: &[&[Outline]]) -> [u16; N] {
    let (mut firsts, mut member) = ([0; N], 0);
    while member < members.len() {
        let next = firsts[member] as usize + members[member].len();
        assert!(
            next < 1 << 15,
            "an agent has fewer than 2^15 actions and steps"
        );
        member += 1;
        firsts[member] = next as u16;
    }
    firsts
}

/// Makes the first of a pathway's outlines its opening.
#[must_use]
#[doc(hidden)]
pub const fn open<const N: usize>(
    mut all: [Outline; N],
    name: &'static str,
    first: &'static [Link],
) -> [Outline; N] {
    (all[0].name, all[0].is_opening, all[0].successors) = (name, true, first);
    all
}

/// The position of the member that has this kind.
#[must_use]
#[doc(hidden)]
pub fn member_of(firsts: &[u16], kind: u16) -> usize {
    firsts.partition_point(|&first| first <= kind) - 1
}

/// The priority of a pathway that has code before its first step, and does not say. It is NaN if that
/// could matter.
#[must_use]
#[doc(hidden)]
pub fn opening_priority(outlines: &[Outline]) -> f64 {
    let is_ranked = |outline: &Outline| outline.has_priority && !outline.is_opening;
    if outlines.iter().any(is_ranked) {
        f64::NAN
    } else {
        0.0
    }
}

/// The outlines of all the members in one table.
#[must_use]
#[doc(hidden)]
pub const fn flatten<const N: usize>(mut members: &[ListEntry]) -> [Outline; N] {
    let (mut all, mut kind) = ([Outline::of::<()>("", Location::caller()); N], 0);
    while let [member, rest @ ..] = members {
        let (first, _) = all.split_at_mut(kind).1.split_at_mut(member.outlines.len());
        first.copy_from_slice(member.outlines);
        first[0].listed = member.listed;
        let mut depth = None;
        if let Some((blocks, onward)) = member.step {
            (depth, first[0].onward) = (Some(blocks), onward);
        }
        let mut outlines = first;
        while let [outline, others @ ..] = outlines {
            outline.has_hooks |= member.has_hooks;
            if let Some(depth) = depth {
                (outline.is_step, outline.depth) = (true, outline.depth + depth);
            }
            outlines = others;
        }
        (kind, members) = (kind + member.outlines.len(), rest);
    }
    kind = 0;
    while kind < N {
        let (mut other, mut count) = (0, 0);
        while all[kind].is_step && other < N {
            let is_before = other < kind || !all[other].is_step;
            count += (is_before && all[other].listed.eq_ignore_ascii_case(all[kind].listed)) as u16;
            other += 1;
        }
        all[kind].occurrence = count;
        kind += 1;
    }
    all
}

stored_enum! {
    Trigger as StoredTrigger { Spawned, Completed, Interrupted, Reneged, Balked, Failed, Evicted }
}
