//! Interrupted actions that may yet be resumed.
//!
//! Each agent has a stack of them, since the action that interrupted one may be interrupted in turn.
//! All the stacks of a type are linked lists in one slab, so an agent with none costs one link.

use super::Record;
use crate::resource::state::Loan;
use crate::support::{Slab, prefetch};

/// The stacks of all agents of one type, whose actions are of type `D`.
#[derive(Clone)]
pub(crate) struct Suspensions<D> {
    /// The top of each agent's stack, by slot. It grows on demand.
    tops: Vec<StackLink>,
    nodes: Slab<Option<(Suspended<D>, StackLink)>>,
    /// Whether the model has ever called `resume()` on an agent of this type.
    pub is_resumed_by_hand: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum StackLink {
    #[default]
    End,
    /// The rest of the stack was dropped for lack of room, so resuming it is an error.
    Overflow,
    Node(u32),
}

#[derive(Clone)]
pub(crate) struct Suspended<D> {
    pub record: Record,
    /// None while the action's `on_interrupt` has it.
    pub data: Option<D>,
    pub standing: Option<Box<Standing>>,
}

/// What an interrupted action gets back when it queues again. Most have none of it.
#[derive(Clone, Default)]
pub(crate) struct Standing {
    /// Its place in the order of arrival, if it was displaced.
    pub place: Option<u64>,
    /// Whether it was handed back, and so is ahead of all that has not begun.
    pub goes_first: bool,
    /// What the blocks of its pathway held.
    pub owed: Vec<Loan>,
}

impl<D> Default for Suspensions<D> {
    fn default() -> Self {
        Self {
            tops: Vec::new(),
            nodes: Slab::default(),
            is_resumed_by_hand: false,
        }
    }
}

impl<D> Suspensions<D> {
    /// How many actions the agents have suspended in all.
    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.occupied()
    }

    #[inline]
    fn top(&self, slot: u32) -> StackLink {
        self.tops.get(slot as usize).copied().unwrap_or_default()
    }

    #[inline]
    fn top_mut(&mut self, slot: u32) -> &mut StackLink {
        let slot = slot as usize;
        if self.tops.len() <= slot {
            self.tops.resize(slot + 1, StackLink::End);
        }
        &mut self.tops[slot]
    }

    #[inline]
    pub fn is_empty(&self, slot: u32) -> bool {
        self.top(slot) == StackLink::End
    }

    /// Whether the next action to resume was dropped for lack of room.
    #[inline]
    pub fn has_overflowed(&self, slot: u32) -> bool {
        self.top(slot) == StackLink::Overflow
    }

    /// Whether the bottom of an agent's stack was dropped for lack of room.
    #[cfg(feature = "checkpoints")]
    pub fn ends_in_overflow(&self, slot: u32) -> bool {
        let mut link = self.top(slot);
        while let StackLink::Node(index) = link {
            link = self
                .nodes
                .entry(index)
                .map_or(StackLink::End, |&(_, below)| below);
        }
        link == StackLink::Overflow
    }

    /// An agent's suspended actions, the latest first.
    #[inline]
    pub fn stack(&self, slot: u32) -> impl Iterator<Item = &Suspended<D>> {
        let node = |link| match link {
            StackLink::Node(index) => self.nodes.entry(index),
            StackLink::End | StackLink::Overflow => None,
        };
        std::iter::successors(node(self.top(slot)), move |&&(_, below)| node(below))
            .map(|(action, _)| action)
    }

    #[inline]
    pub fn latest_mut(&mut self, slot: u32) -> Option<&mut Suspended<D>> {
        let StackLink::Node(index) = self.top(slot) else {
            return None;
        };
        self.nodes.entry_mut(index).map(|(action, _)| action)
    }

    /// Returns a key for [`hand_back`](Self::hand_back).
    #[inline]
    pub fn push(&mut self, slot: u32, action: Suspended<D>) -> u32 {
        let index = self.nodes.insert((action, self.top(slot)));
        *self.top_mut(slot) = StackLink::Node(index);
        index
    }

    #[inline]
    pub fn pop(&mut self, slot: u32) -> Option<Suspended<D>> {
        let StackLink::Node(index) = self.top(slot) else {
            return None;
        };
        let (action, below) = self.nodes.remove(index)?;
        self.tops[slot as usize] = below;
        Some(action)
    }

    /// Gives an action its data back after a hook. False if it has been dropped meanwhile.
    #[inline]
    pub fn hand_back(&mut self, key: u32, data: D) -> bool {
        // If the key has been reused meanwhile, the action now there has its data, and is left alone.
        let action = self.nodes.entry_mut(key).map(|(action, _)| action);
        let lender = action.filter(|action| action.data.is_none());
        lender.map(|action| action.data = Some(data)).is_some()
    }

    #[inline]
    pub fn clear(&mut self, slot: u32) {
        if !self.is_empty(slot) {
            self.replace(slot, StackLink::End);
        }
    }

    /// Drops an agent's stack, and remembers that there was one.
    pub fn overflow(&mut self, slot: u32) {
        self.replace(slot, StackLink::Overflow);
    }

    fn replace(&mut self, slot: u32, link: StackLink) {
        while self.pop(slot).is_some() {}
        *self.top_mut(slot) = link;
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u32) {
        if let StackLink::Node(index) = self.top(slot) {
            prefetch(self.nodes.get(index as usize));
        }
    }
}
