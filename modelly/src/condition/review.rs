//! Keeping each instance of a conditional event in step with its condition.

use std::mem;

use crate::world::{
    Due, EventSet, Host, Instance, Live, Model, Purpose, Repeat, Rule, Status, Timing, View, World,
};

impl<M: Model> World<M> {
    /// Looks at the conditions of every host that changed, in the order of their first change.
    #[inline(always)]
    pub(crate) fn review_conditions(&mut self) {
        if !self.changed.is_empty() {
            self.review_changed();
        }
    }

    fn review_changed(&mut self) {
        // A review changes no host, so the list does not grow meanwhile.
        for index in 0..self.changed.len() {
            let (kind, slot) = self.changed[index];
            M::with_host(kind, |host| host.review(self, slot));
        }
        self.changed.clear();
    }
}

#[inline(always)]
pub(super) fn rule<H: Host>(event: u8) -> Option<&'static Rule<H>> {
    H::Events::RULES[usize::from(event)].as_ref()
}

impl<H: Host> Live<'_, H> {
    #[inline]
    pub(crate) fn review(&mut self) {
        self.state_mut().changed = false;
        H::Events::each_kind(
            #[inline(always)]
            |event| self.review_event(event),
        );
    }

    #[inline(always)]
    fn review_event(&mut self, event: u8) {
        let Some(rule) = rule(event) else { return };
        match self.status(event) {
            Status::Disarmed if self.holds(rule) => self.arm(event, rule),
            Status::Armed | Status::Spent if !self.holds(rule) => {
                self.set_status(event, Status::Disarmed);
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, rule: &Rule<H>) -> bool {
        rule.when
            .is_none_or(|when| when(&View::new(self.world, self.slot)))
    }

    #[inline(always)]
    fn arm(&mut self, event: u8, rule: &Rule<H>) {
        let Timing::After { sample, .. } = rule.timing;
        let stream = self.population().stream(Purpose::Delay(event));
        match self.draw_time("delay", stream, sample) {
            Ok(delay) => {
                let time = self.world.now() + delay;
                let target = self.target(Due::Condition(event));
                let ticket = self.world.queue(time, rule.priority, target);
                *self.instance_mut(event) = ticket
                    .map_or(Instance::Unqueued(Status::Armed), |ticket| {
                        Instance::Queued { time, ticket }
                    });
            }
            Err(cause) => {
                let name = H::Events::NAMES[usize::from(event)];
                let error = self.error_at(cause, rule.location).about(name);
                self.world.report(error);
            }
        }
    }

    #[inline]
    pub(crate) fn fire_condition(&mut self, event: u8) {
        let Some(rule) = rule(event) else { return };
        *self.instance_mut(event) = Instance::Unqueued(Status::Firing);
        self.run_hook(Purpose::Effect(event), rule.then);
        // The hook may have attached or detached the event, or removed its host.
        if let Instance::Unqueued(status @ Status::Firing) = self.instance_mut(event) {
            *status = match rule.repeat {
                Repeat::Never => Status::Detached,
                Repeat::WhileTrue => Status::Disarmed,
                Repeat::OnRise => Status::Spent,
            };
            self.request_review();
        }
    }

    /// Detaches a removed agent's events.
    #[inline]
    pub(crate) fn abandon_conditions(&mut self) {
        H::Events::each_kind(|event| {
            if rule::<H>(event).is_some() {
                self.set_status(event, Status::Detached);
            }
        });
    }

    #[inline]
    pub(super) fn status(&self, event: u8) -> Status {
        self.population().instance(event, self.slot).status()
    }

    #[inline]
    fn instance_mut(&mut self, event: u8) -> &mut Instance {
        self.world
            .population_mut::<H>()
            .instance_mut(event, self.slot)
    }

    /// Changes an instance, and discards any occurrence that it had drawn.
    #[inline]
    pub(super) fn set_status(&mut self, event: u8, status: Status) {
        let former = mem::replace(self.instance_mut(event), Instance::Unqueued(status));
        self.world.forget(former.ticket());
    }
}
