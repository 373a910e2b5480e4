//! Monitors: recurring closures that see an instant once it is over.
//!
//! A monitor is booked in the model's agenda, where forks and checkpoints find it, but it has no entry
//! in the event list. The run pauses for it instead, so it keeps no run going and costs other events
//! nothing.

use super::Simulation;
use crate::declare::Model;
use crate::event::state::Payload;
use crate::random::Stream;
use crate::time::Every;
use crate::world::{Access, Live, World};

impl<M: Model> Simulation<M> {
    /// Calls a closure again and again, each time after all the events, wakes and ends of patience of
    /// that instant. It does not keep [`run`](Self::run) going, and it has random streams of its own.
    ///
    /// Like any scheduled closure it keeps no state, so it records in the model's fields.
    ///
    /// ```
    /// use modelly::prelude::*;
    ///
    /// #[model]
    /// struct Shop {
    ///     stock: u32,
    ///     history: Vec<u32>,
    /// }
    ///
    /// let mut sim = Simulation::new(Shop { stock: 5, history: Vec::new() }, 1);
    /// sim.monitor(every(1.0), |shop| {
    ///     let stock = shop.stock;
    ///     shop.history.push(stock);
    /// });
    /// sim.schedule_fn(at(3.0), |shop| shop.stock = 0);
    /// sim.run()?;
    /// assert_eq!(sim.model().history, [5, 5, 0]);
    /// # Ok::<(), modelly::Error>(())
    /// ```
    #[track_caller]
    pub fn monitor(
        &mut self,
        mut when: Every,
        closure: impl Fn(&mut Live<'_, M>) + Send + Sync + 'static,
    ) {
        let mut model = self.live();
        let look = model.closure(move |model, firing| {
            model.stream = firing.stream;
            closure(model);
        });
        let own = Stream::named("modelly").child("monitor");
        let own = own.keyed(model.world.set_up_code);
        let streams = ["time", "hooks"].map(|role| model.world.streams.named(own.child(role)));
        when.is_monitor = true;
        let booked = model.book_recurring(when, Payload::Closure(look), streams);
        model.or_blame(booked);
    }
}

impl<M: Model> World<M> {
    /// The time and the agenda index of the monitor that is due first. Those of one time take turns in
    /// the order in which they were made.
    #[inline]
    pub(super) fn next_monitor(&self) -> Option<(f64, u32)> {
        let due = self.monitors.iter().filter_map(|&index| {
            let booking = &self.population::<M>().agenda.get(index)?.booking;
            let time = booking.time.filter(|time| time.is_finite())?;
            Some((time, booking.serial, index))
        });
        let first = due.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        first.map(|(time, _, index)| (time, index))
    }
}
