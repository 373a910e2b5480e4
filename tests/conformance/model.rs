//! The model that scripts run on. Its hooks log a line, and then run their ops.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use modelly::Agent;
use modelly::bounds::{ActionOf, Host};
use modelly::prelude::*;

use crate::interpreter::run_list;
use crate::script::{Case, Cast, Ops, Policy, Template};

#[model(agents(Plain, Ruled), events(Firing))]
pub struct Stage {
    pub case: Case,
    /// In a cell because `should_interrupt` logs, and may only read.
    pub trace: RefCell<Vec<String>>,
    pub actors: Vec<ActorId>,
    pub actions_made: usize,
    pub events_made: usize,
    /// By label, how often each schedule has fired.
    pub firings: Vec<u64>,
    pub events: BTreeMap<u64, (usize, EventHandle)>,
    pub schedules: BTreeMap<u64, (usize, ScheduleHandle, Option<usize>)>,
}

/// An agent that leaves `should_interrupt` to the library.
#[agent(actions(Task), events(Firing))]
pub struct Plain(pub Part);

#[agent(actions(Task), events(Firing))]
pub struct Ruled(pub Part, pub Policy);

#[derive(Clone, Copy)]
pub enum ActorId {
    Plain(Id<Plain>),
    Ruled(Id<Ruled>),
}

pub struct Part {
    pub index: usize,
    pub cast: Cast,
    /// The label of the action whose starting hook has its data.
    pub starting: String,
}

pub trait Actor: Agent<Model = Stage> {
    fn part(&self) -> &Part;
    fn part_mut(&mut self) -> &mut Part;
}

impl Actor for Plain {
    fn part(&self) -> &Part {
        &self.0
    }

    fn part_mut(&mut self) -> &mut Part {
        &mut self.0
    }
}

impl Actor for Ruled {
    fn part(&self) -> &Part {
        &self.0
    }

    fn part_mut(&mut self) -> &mut Part {
        &mut self.0
    }
}

#[action(
    agent = Plain | Ruled,
    duration = |actor| self.template.duration.at(actor.0.cast.energy),
    priority = |actor| self.template.priority.as_ref().map_or(0.0, |table| table.at(actor.0.cast.energy)),
    interruptible = self.template.interruptible.unwrap_or(true),
    requires = |actor| self.template.start_min.is_none_or(|min| actor.0.cast.energy >= min),
    completes_if = |actor| self.template.complete_min.is_none_or(|min| actor.0.cast.energy >= min),
)]
pub struct Task {
    pub label: String,
    pub template: Arc<Template>,
}

impl Task {
    fn hook<A: Actor>(&self, name: &str, actor: &mut Live<A>, progress: f64, ops: &Ops) {
        let index = actor.part().index;
        log(
            actor,
            format_args!("{name} a{index} {} {progress}", self.label),
        );
        run_list(&mut actor.model_mut(), ops, Some(index));
    }

    fn starting_hook<A: Actor>(&self, name: &str, actor: &mut Live<A>, ops: &Ops) {
        actor.part_mut().starting.clone_from(&self.label);
        let progress = actor.current_action().unwrap().progress();
        self.hook(name, actor, progress, ops);
    }
}

impl<A: Actor> Action<A> for Task {
    fn on_start(&mut self, actor: &mut Live<A>) {
        self.starting_hook("on_start", actor, &self.template.on_start);
    }

    fn on_resume(&mut self, actor: &mut Live<A>) {
        match &self.template.on_resume {
            Some(ops) => self.starting_hook("on_resume", actor, ops),
            None => self.on_start(actor),
        }
    }

    fn on_complete(&mut self, actor: &mut Live<A>) {
        self.hook("on_complete", actor, 1.0, &self.template.on_complete);
    }

    fn on_interrupt(&mut self, actor: &mut Live<A>, progress: f64) {
        self.hook("on_interrupt", actor, progress, &self.template.on_interrupt);
    }

    fn on_fail(&mut self, actor: &mut Live<A>, _: Failure, progress: f64) {
        self.hook("on_fail", actor, progress, &self.template.on_fail);
    }
}

impl Behaviour for Plain {
    fn on_idle(actor: &mut Live<Self>, previous: Option<Ended<Self>>) {
        on_idle(actor, &previous.unwrap());
    }
}

impl Behaviour for Ruled {
    fn on_idle(actor: &mut Live<Self>, previous: Option<Ended<Self>>) {
        on_idle(actor, &previous.unwrap());
    }

    fn should_interrupt(
        actor: &Live<Self>,
        current: ActionRef<Self>,
        incoming: ActionRef<Self>,
    ) -> bool {
        let verdict = match actor.1 {
            Policy::Always => true,
            Policy::Never => false,
            Policy::Greater => incoming.priority() > current.priority(),
        };
        let show = |action: ActionRef<Self>| {
            format!(
                "{} {}",
                action.data::<Task>().unwrap().label,
                action.priority()
            )
        };
        let (index, current, incoming) = (actor.0.index, show(current), show(incoming));
        log(
            actor,
            format_args!("should_interrupt a{index} {current} {incoming} -> {verdict}"),
        );
        verdict
    }
}

fn on_idle<A: Actor>(actor: &mut Live<A>, previous: &Ended<A>)
where
    Task: ActionOf<A>,
{
    let task = previous
        .data::<Task>()
        .or_else(|| actor.interrupted_action()?.data())
        .unwrap();
    let (index, ops) = (actor.part().index, actor.part().cast.on_idle.clone());
    let (label, state, progress) = (&task.label, spell(previous.state()), previous.progress());
    log(
        actor,
        format_args!("on_idle a{index} {label} {state} {progress}"),
    );
    run_list(&mut actor.model_mut(), &ops, Some(index));
}

/// A callback, bound to its owner.
pub struct Firing {
    pub label: String,
    pub schedule: Option<usize>,
    pub owner: Option<usize>,
    pub ops: Ops,
}

impl<H: Host<Model = Stage>> Event<H> for Firing {
    fn fire(&mut self, host: &mut Live<H>) {
        let owner = self
            .owner
            .map_or("model".into(), |index| format!("a{index}"));
        log(host, format_args!("fire {} {owner}", self.label));
        if let Some(schedule) = self.schedule {
            host.model_mut().firings[schedule] += 1;
        }
        run_list(&mut host.model_mut(), &self.ops, self.owner);
    }
}

pub fn log(context: &impl Context<Model = Stage>, line: impl Display) {
    context
        .model()
        .trace
        .borrow_mut()
        .push(format!("{} {line}", context.now()));
}

pub fn spell(state: ActionState) -> String {
    format!("{state:?}").to_lowercase()
}
