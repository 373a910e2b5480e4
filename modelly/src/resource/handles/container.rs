//! `Container`: a continuous amount, held as two stocks, its contents and its room.

use super::common::{can_have, change, is_gone, join_vessel, queue_methods, read, room};
use super::needs::needs;
use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::error::ErrorKind;
use crate::random::{Check, Number};
use crate::resource::state::Discipline;
use crate::resource::state::Verb;
use crate::support::{Handle, PartKey, decimal};
use crate::world::{Context, Look, Part, Parts};
use std::fmt::Arguments;

/// An amount of something, such as fuel, that actions `take` and `put`, waiting until they can.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Container {
    key: PartKey,
    discipline: Discipline,
    capacity: f64,
    initial: f64,
}

/// So much of a [`Container`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Amount(PartKey, f64);

impl Container {
    /// An empty one. The capacity may be infinite.
    pub fn new(capacity: f64) -> Self {
        Self {
            key: PartKey::loose(Handle::Container),
            discipline: Discipline::default(),
            capacity,
            initial: 0.0,
        }
    }

    /// Starts with this much in it.
    pub fn holding(self, initial: f64) -> Self {
        Self { initial, ..self }
    }

    queue_methods!();

    /// This much, for `takes` or `puts`.
    pub fn amount(self, amount: f64) -> Amount {
        Amount(self.key, amount)
    }

    /// How much it holds.
    #[track_caller]
    pub fn level(self, look: &impl Look) -> f64 {
        read(look, self.key).capacity()
    }

    /// Makes it hold this much, whatever it held, as when a quota is renewed. More than the capacity
    /// ends the run with an error.
    #[track_caller]
    pub fn set_level(self, context: &mut impl Context, level: impl Number) {
        let level = level.value();
        let capacity = context.world().parts.ledger.stocks.get(self.key).most;
        let checked = ErrorKind::check_amount("level", level).and(ErrorKind::check(
            "level",
            level,
            level <= capacity,
            "at most the capacity",
        ));
        if context.live().or_blame(checked).is_some() {
            change(context, self.key, |ledger, now| {
                ledger.set_capacity(self.key, level, now);
                ledger.set_capacity(room(self.key), decimal::sum(capacity, -level), now);
            });
        }
    }

    /// Adds an amount without waiting. False, with nothing done, if it does not fit or others
    /// wait to put.
    #[track_caller]
    pub fn try_put(self, context: &mut impl Context, amount: f64) -> bool {
        try_shift(context, room(self.key), amount)
    }

    /// Takes an amount without waiting. False, with nothing done, if it is not there or others
    /// wait to take.
    #[track_caller]
    pub fn try_take(self, context: &mut impl Context, amount: f64) -> bool {
        try_shift(context, self.key, amount)
    }
}

#[track_caller]
fn try_shift(context: &mut impl Context, from: PartKey, amount: f64) -> bool {
    let checked = ErrorKind::check_amount("amount", amount);
    context.live().or_blame(checked).is_some()
        && !is_gone(context, from)
        && change(context, from, |ledger, now| {
            can_have(ledger, from, amount)
                .then(|| ledger.move_contents(from, amount, now))
                .is_some()
        })
}

impl Part for Container {
    fn join(&mut self, parts: &mut Parts, name: Arguments<'_>) {
        let Some(name) = &parts.name_if_new(Handle::Container, self.key, name) else {
            return;
        };
        let (
            Self {
                capacity, initial, ..
            },
            check,
        ) = (*self, Check("Container"));
        let checked = check
            .that("capacity", capacity, capacity >= 0.0, "zero or more")
            .and(check.not_negative("holding", initial))
            .and(check.that(
                "holding",
                initial,
                initial <= capacity,
                "at most the capacity",
            ));
        let (initial, capacity) = parts
            .or_fault(checked)
            .map_or((0.0, 0.0), |()| (initial, capacity));
        self.key = join_vessel(parts, name, self.discipline, initial, capacity);
    }
}

needs!([] Amount: Takes => |amount, request| request.ask(amount.0, Verb::Consume, amount.1));
needs!([] Amount: Puts => |amount, request| request.ask(room(amount.0), Verb::Consume, amount.1));

stored_struct! { Container as StoredContainer { key, discipline, capacity, initial } }
serialize_as_stored! { Container }
