//! Keeping each instance of a conditional event in step with its condition.

use std::mem;

use crate::world::{
    Due, EventSet, Host, Instance, Live, Model, Purpose, Repeat, Rule, Timing, View, World,
};

impl<M: Model> World<M> {
    /// Looks at the conditions of every host that changed, in the order of their first change.
    #[inline]
    pub(crate) fn review_conditions(&mut self) {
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
        match self.instance(event) {
            Instance::Disarmed if self.holds(rule) => self.arm(event, rule),
            Instance::Armed { .. } | Instance::Spent if !self.holds(rule) => {
                self.set_instance(event, Instance::Disarmed);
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
                *self.instance_mut(event) = Instance::Armed { time, ticket };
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
        *self.instance_mut(event) = Instance::Firing;
        self.run_hook(Purpose::Effect(event), rule.then);
        // The hook may have attached or detached the event, or removed its host.
        if let instance @ Instance::Firing = self.instance_mut(event) {
            *instance = match rule.repeat {
                Repeat::Never => Instance::Detached,
                Repeat::WhileTrue => Instance::Disarmed,
                Repeat::OnRise => Instance::Spent,
            };
            self.request_review();
        }
    }

    /// Detaches a removed agent's events.
    #[inline]
    pub(crate) fn abandon_conditions(&mut self) {
        H::Events::each_kind(|event| {
            if rule::<H>(event).is_some() {
                self.set_instance(event, Instance::Detached);
            }
        });
    }

    #[inline]
    pub(super) fn instance(&self, event: u8) -> Instance {
        self.population().instance(event, self.slot)
    }

    #[inline]
    fn instance_mut(&mut self, event: u8) -> &mut Instance {
        self.world
            .population_mut::<H>()
            .instance_mut(event, self.slot)
    }

    /// Changes an instance, and discards any occurrence that it had drawn.
    #[inline]
    pub(super) fn set_instance(&mut self, event: u8, instance: Instance) {
        let former = mem::replace(self.instance_mut(event), instance);
        self.world.forget(former.ticket());
    }
}
