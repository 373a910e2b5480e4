//! What `conditional_event!` expands to.

use std::any::Any;
use std::panic::Location;

use super::Trigger;
use super::{ActionSet, EventSet, Host, Model};
use crate::random::{BadParameter, Rng, Sampled};
use crate::time::Priority;
use crate::world::{Live, View, World};

/// A reserved kind of event, which stands for the condition that an action `waits_for`.
pub(crate) const WAIT: u8 = u8::MAX;

/// One conditional event of one type of host.
#[doc(hidden)]
pub struct Rule<H: Host> {
    pub when: Option<fn(&View<'_, H>) -> bool>,
    pub timing: Timing<H>,
    pub then: fn(&mut Live<'_, H>),
    pub repeat: Repeat,
    pub priority: Priority,
    pub transition: Option<Transition<H::Model>>,
    pub location: &'static Location<'static>,
}

/// The `from` and `to` of a rule. Its `when` and `then` include them already, so this is for reports.
#[doc(hidden)]
pub struct Transition<M: Model> {
    pub from: &'static [Compartment<M>],
    /// Those that are written out, each with the source text of any weight.
    pub to: &'static [(Compartment<M>, &'static str)],
}

impl<M: Model> Transition<M> {
    #[cfg(feature = "experiments")]
    pub(crate) fn compartments(&self) -> impl Iterator<Item = &Compartment<M>> {
        self.from.iter().chain(self.to.iter().map(|(to, _)| to))
    }

    /// The names of the states at both ends of each arrow, and its label.
    pub(crate) fn arrows(
        &self,
        event: &'static str,
    ) -> impl Iterator<Item = (&'static str, &'static str, String)> {
        self.from.iter().flat_map(move |from| {
            let label = move |weight| format!("{event} {weight}").trim().to_owned();
            self.to
                .iter()
                .map(move |(to, weight)| (from.name, to.name, label(weight)))
        })
    }
}

/// One value of a counted field.
#[doc(hidden)]
pub struct Compartment<M: Model> {
    pub name: &'static str,
    pub count: fn(Among<'_, M>) -> usize,
}

/// The agents that are to be counted.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub enum Among<'a, M: Model> {
    All(&'a World<M>),
    One(&'a dyn Any),
}

/// When an event fires while its condition holds.
#[doc(hidden)]
pub enum Timing<H: Host> {
    After {
        sample: fn(&Live<'_, H>, &mut Rng) -> Result<Sampled, BadParameter>,
        mean: fn(&Live<'_, H>) -> Option<f64>,
        /// Whether the time that has elapsed is kept while the condition is false.
        accumulates: bool,
    },
    /// At a rate that is the product of `own` and any `shared`.
    Rate {
        own: fn(&View<'_, H>) -> f64,
        /// Whether `own` takes the host as an argument, and so may change when the host does.
        reads_host: bool,
        shared: Option<SharedRate<H::Model>>,
    },
}

pub type SharedRate<M> = fn(&View<'_, M>) -> f64;

/// What becomes of a conditional event once it has fired.
#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum Repeat {
    Never,
    WhileTrue,
    OnRise,
}

/// What the rules and actions of one type of host need, so that all other code compiles away.
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct HostFeatures {
    pub(crate) rules: usize,
    /// Whether a change to a host can change when its own events fire.
    pub(crate) reads_host: bool,
    /// How many of the rules have a `rate:` that the rate sampler draws.
    pub rates: usize,
    /// Whether any action may have to wait, and whether any waits for a condition.
    pub claims: bool,
    pub(crate) waits_for: bool,
    /// Whether any action keeps units, and whether it can be owed them.
    pub(crate) keeps: bool,
    pub(crate) can_be_owed: bool,
    pub(crate) pathways: bool,
    pub(crate) blocks: bool,
    /// Whether any action can take units from their holder.
    pub preempts: bool,
}

#[doc(hidden)]
impl HostFeatures {
    #[must_use]
    pub const fn of<H: Host>() -> Self {
        let mut needs = Self {
            rules: 0,
            reads_host: false,
            rates: 0,
            claims: false,
            waits_for: false,
            keeps: false,
            can_be_owed: false,
            pathways: false,
            blocks: false,
            preempts: false,
        };
        let mut rules = H::Events::RULES;
        while let [rule, rest @ ..] = rules {
            if let Some(rule) = rule {
                needs.rules += 1;
                needs.reads_host |= rule.when.is_some()
                    || matches!(
                        rule.timing,
                        Timing::Rate {
                            reads_host: true,
                            ..
                        }
                    );
                needs.rates +=
                    (!H::OWN_STREAMS && matches!(rule.timing, Timing::Rate { .. })) as usize;
            }
            rules = rest;
        }
        let mut outlines = H::Actions::OUTLINES;
        while let [outline, rest @ ..] = outlines {
            needs.claims |= outline.claims;
            needs.keeps |= outline.keeps;
            needs.can_be_owed |= outline.depth > 0 || outline.has_successor(Trigger::Evicted);
            needs.pathways |= outline.is_opening;
            needs.blocks |= outline.depth > 0;
            needs.preempts |= outline.may_preempt;
            needs.waits_for |= outline.has_condition;
            needs.reads_host |= outline.has_condition;
            outlines = rest;
        }
        needs
    }
}

impl<H: Host> Rule<H> {
    /// None if the event is not conditional.
    #[inline(always)]
    pub(crate) fn of(event: u8) -> Option<&'static Self> {
        H::Events::RULES[usize::from(event)].as_ref()
    }

    #[inline(always)]
    pub(crate) fn is_rate(event: u8) -> bool {
        Self::of(event).is_some_and(|rule| matches!(rule.timing, Timing::Rate { .. }))
    }

    /// The host's transitions, each with the name of its event.
    pub(crate) fn transitions()
    -> impl Iterator<Item = (&'static str, &'static Transition<H::Model>)> {
        let rules = H::Events::NAMES.iter().zip(H::Events::RULES);
        rules.filter_map(|(name, rule)| Some((*name, rule.as_ref()?.transition.as_ref()?)))
    }

    /// Whether each host has a `Clock` for it.
    #[inline(always)]
    pub(crate) fn has_clock(&self) -> bool {
        match self.timing {
            Timing::After { accumulates, .. } => accumulates,
            Timing::Rate { .. } => H::OWN_STREAMS,
        }
    }

    /// Whether its clocks run on the integral of its `shared_rate`, and not on the time.
    #[inline(always)]
    pub(crate) fn has_thresholds(event: u8) -> bool {
        H::OWN_STREAMS && H::KIND != 0 && Self::of(event).and_then(Self::shared_rate).is_some()
    }

    /// Whether the rate sampler draws its occurrences, where others are in the event list.
    #[inline(always)]
    pub(crate) fn is_drawn(event: u8) -> bool {
        !H::OWN_STREAMS && Self::is_rate(event)
    }

    /// The position of a conditional event among those that are drawn, or among those that are not.
    #[inline(always)]
    pub(crate) fn rank(event: u8) -> usize {
        let ranks = &const {
            let (rules, mut ranks, mut counts) = (H::Events::RULES, [0_u8; WAIT as usize], [0; 2]);
            let mut event = 0;
            while event < rules.len() {
                if let Some(rule) = &rules[event] {
                    let is_drawn = !H::OWN_STREAMS && matches!(rule.timing, Timing::Rate { .. });
                    ranks[event] = counts[is_drawn as usize];
                    counts[is_drawn as usize] += 1;
                }
                event += 1;
            }
            ranks
        };
        ranks[usize::from(event)].into()
    }

    /// The kinds of the host's conditional events.
    #[cfg(feature = "checkpoints")]
    pub(crate) fn kinds() -> impl Iterator<Item = u8> {
        let rules = (0..WAIT).zip(H::Events::RULES);
        rules.filter_map(|(event, rule)| rule.as_ref().map(|_| event))
    }

    #[inline(always)]
    pub(crate) fn holds(&self, host: &View<'_, H>) -> bool {
        match self.when {
            Some(when) => when(host),
            None => true,
        }
    }

    #[inline(always)]
    pub(crate) fn shared_rate(&self) -> Option<SharedRate<H::Model>> {
        match self.timing {
            Timing::Rate { shared, .. } => shared,
            Timing::After { .. } => None,
        }
    }
}
