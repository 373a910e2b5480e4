//! Turns each op into calls of the public API.

use std::cell::RefCell;
use std::collections::BTreeMap;

use modelly::ErrorKind;
use modelly::bounds::{ActionOf, EventOf, Host, Startable};
use modelly::prelude::*;

use crate::model::{Actor, ActorId, Firing, Part, Plain, Ruled, Stage, Task, log, spell};
use crate::script::{Case, Op, Ops, Scope};

/// Evaluates `$body` with the handle of an actor of either type; none if it has been removed.
macro_rules! with_actor {
    ($stage:expr, $index:expr, |$actor:ident| $body:expr) => {
        match $stage.actors[$index] {
            ActorId::Plain(id) => $stage.get_mut(id).as_mut().map(|$actor| $body),
            ActorId::Ruled(id) => $stage.get_mut(id).as_mut().map(|$actor| $body),
        }
    };
}

pub fn run(case: &Case) -> Vec<String> {
    let stage = Stage {
        case: case.clone(),
        trace: RefCell::default(),
        actors: Vec::new(),
        actions_made: 0,
        events_made: 0,
        firings: Vec::new(),
        events: BTreeMap::new(),
        schedules: BTreeMap::new(),
    };
    let mut sim = Simulation::new(stage, 0);
    for (index, cast) in case.agents.iter().enumerate() {
        let part = Part {
            index,
            cast: cast.clone(),
            starting: String::new(),
        };
        let id = match cast.policy {
            None => ActorId::Plain(sim.spawn(Plain(part)).id()),
            Some(policy) => ActorId::Ruled(sim.spawn(Ruled(part, policy)).id()),
        };
        sim.model_mut().actors.push(id);
    }
    for op in &case.driver {
        let outcome = match op.name.as_str() {
            "run_until" => sim.run_until(op.time.unwrap()),
            "run_for" => sim.run_for(op.time.unwrap()),
            _ => {
                run_op(&mut sim.model_mut(), op, None);
                continue;
            }
        };
        let result = outcome.map_or_else(|error| error.to_string(), |_| "ok".into());
        log(&sim, format_args!("{} -> {result}", op.name));
    }
    let stage = &mut sim.model_mut();
    for index in 0..case.agents.len() {
        let status = with_actor!(stage, index, |actor| probe(actor)).unwrap_or("gone".into());
        log(stage, format_args!("final a{index} -> {status}"));
    }
    stage.trace.take()
}

pub fn run_list(stage: &mut Live<Stage>, ops: &Ops, owner: Option<usize>) {
    if !ops.is_empty() && stage.case.fuel > 0 {
        stage.case.fuel -= 1;
        for op in ops.iter() {
            run_op(stage, op, owner);
        }
    }
}

fn run_op(stage: &mut Live<Stage>, op: &Op, owner: Option<usize>) {
    let (name, target) = (op.name.as_str(), op.agent.or(owner));
    let (subject, result) = match name {
        "schedule" | "recurring" => (String::new(), create(stage, op, target)),
        "cancel_event" | "pause" | "unpause" | "stop" | "inspect" => {
            (String::new(), control(stage, op))
        }
        _ => {
            let index = target.unwrap();
            (
                format!(" a{index}"),
                with_actor!(stage, index, |actor| act(actor, op)),
            )
        }
    };
    let result = result.unwrap_or("gone".into());
    log(stage, format_args!("{name}{subject} -> {result}"));
}

fn act<A: Actor>(actor: &mut Live<A>, op: &Op) -> String
where
    Task: ActionOf<A> + Startable<A>,
{
    match op.name.as_str() {
        "energy" => {
            actor.part_mut().cast.energy += op.add.unwrap();
            actor.part().cast.energy.to_string()
        }
        "probe" => probe(actor),
        "cancel" => actor.cancel_action().to_string(),
        "remove" => {
            actor.remove();
            "ok".into()
        }
        "start" | "interrupt" => {
            let (template, number) = (op.action.unwrap(), actor.model().actions_made);
            actor.model_mut().actions_made += 1;
            let label = format!("t{template}#{number}");
            let template = actor.model().case.actions[template].clone();
            attempt(actor, op, &label.clone(), Task { label, template })
        }
        "resume_start" | "resume_interrupt" => match actor.take_interrupted() {
            Some(task) => attempt(actor, op, &task.data::<Task>().unwrap().label.clone(), task),
            None => "none".into(),
        },
        unknown => panic!("unknown op {unknown}"),
    }
}

fn attempt<A: Actor>(actor: &mut Live<A>, op: &Op, label: &str, task: impl Startable<A>) -> String {
    let result = if op.name.ends_with("interrupt") {
        actor.interrupt_for(task).to_string()
    } else {
        match actor.try_start_action(task) {
            Ok(state) => spell(state),
            Err(error) if matches!(error.kind(), ErrorKind::Busy { .. }) => "busy".into(),
            Err(error) => error.to_string(),
        }
    };
    format!("{label} {result}")
}

fn probe<A: Actor>(actor: &Live<A>) -> String
where
    Task: ActionOf<A>,
{
    let energy = actor.part().cast.energy;
    let Some(action) = actor.current_action() else {
        return format!("{energy} idle");
    };
    let label = action
        .data::<Task>()
        .map_or(&actor.part().starting, |task| &task.label);
    let (state, progress, priority) = (spell(action.state()), action.progress(), action.priority());
    let (remaining, elapsed) = (action.remaining_time(), action.elapsed_time());
    format!("{energy} busy {label} {state} {progress} {remaining} {elapsed} {priority}")
}

fn create(stage: &mut Live<Stage>, op: &Op, target: Option<usize>) -> Option<String> {
    let callback = stage.case.callbacks[op.callback.unwrap()].clone();
    match callback.scope {
        Scope::Model => Some(book(stage, op, callback.ops, None)),
        Scope::Agent => with_actor!(stage, target.unwrap(), |actor| book(
            actor,
            op,
            callback.ops,
            target
        )),
    }
}

fn book<H: Host<Model = Stage>>(
    host: &mut Live<H>,
    op: &Op,
    ops: Ops,
    owner: Option<usize>,
) -> String
where
    Firing: EventOf<H>,
{
    let priority = match op.priority.as_deref() {
        Some("high") => Priority::High,
        Some("low") => Priority::Low,
        _ => Priority::Default,
    };
    let schedule = op.interval.map(|_| host.model().firings.len());
    let event = host.model().events_made;
    let label = schedule.map_or_else(|| format!("e{event}"), |number| format!("r{number}"));
    let firing = Firing {
        label: label.clone(),
        schedule,
        owner,
        ops,
    };

    let booked = if let Some((number, interval)) = schedule.zip(op.interval) {
        let mut plan = every(interval).priority(priority);
        plan = op.start.into_iter().fold(plan, modelly::Every::start);
        plan = op.end.into_iter().fold(plan, modelly::Every::end);
        plan = op.count.into_iter().fold(plan, modelly::Every::count);
        host.try_schedule(plan, firing).map(|handle| {
            let mut stage = host.model_mut();
            stage.firings.push(0);
            stage
                .schedules
                .extend(op.handle.map(|key| (key, (number, handle, owner))));
        })
    } else {
        let when = op.at.map_or_else(|| after(op.after.unwrap()), at);
        host.try_schedule(when.priority(priority), firing)
            .map(|handle| {
                let mut stage = host.model_mut();
                stage.events_made += 1;
                stage
                    .events
                    .extend(op.handle.map(|key| (key, (event, handle))));
            })
    };
    match booked.as_ref().map_err(modelly::Error::kind) {
        Ok(()) => label,
        Err(ErrorKind::InThePast { .. } | ErrorKind::BadValue { what: "delay", .. }) => {
            "past".into()
        }
        Err(ErrorKind::BadParameter(_)) => "invalid".into(),
        Err(other) => other.to_string(),
    }
}

fn control(stage: &mut Live<Stage>, op: &Op) -> Option<String> {
    let key = op.handle.unwrap();
    if op.name == "cancel_event" {
        return Some(
            stage
                .events
                .get(&key)
                .copied()
                .map_or("none".into(), |(number, handle)| {
                    handle.cancel(stage);
                    format!("e{number}")
                }),
        );
    }
    let Some(&(number, handle, owner)) = stage.schedules.get(&key) else {
        return Some("none".into());
    };
    if let Some(owner) = owner {
        with_actor!(stage, owner, |_actor| ())?;
    }
    match op.name.as_str() {
        "pause" => handle.pause(stage),
        "unpause" => handle.resume(stage),
        "stop" => handle.stop(stage),
        _ => {
            // The library forgets a schedule that is over, so that count is the model's.
            let firings = handle.firings(stage).unwrap_or(stage.firings[number]);
            let next = handle
                .next_time(stage)
                .map_or("none".into(), |time| time.to_string());
            return Some(format!(
                "r{number} {} {firings} {next}",
                handle.is_active(stage)
            ));
        }
    }
    Some(format!("r{number}"))
}
