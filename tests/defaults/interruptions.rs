//! `resume` returns to what an action interrupted, at any depth.

use std::sync::Arc;

use modelly::ErrorKind;
use modelly::prelude::*;

#[model(agents(Machine, Clerk))]
#[derive(Default)]
struct Shop {
    parts: u64,
    done: Vec<u32>,
}

#[agent(actions(Work, Repair, Diagnose, Mend, Scrap), events(Break))]
struct Machine {
    /// Each job holds a copy, so the copies count the jobs that are kept.
    token: Arc<()>,
}

#[action(agent = Machine, duration = 1.0, then = |machine| Work(machine.token.clone()))]
struct Work(#[expect(dead_code, reason = "it is only counted")] Arc<()>);

#[action(agent = Machine, duration = 5.0, priority = 1, then = resume)]
struct Repair;

#[action(agent = Machine, duration = 2.0, priority = 1, then = Mend)]
struct Diagnose;

#[action(agent = Machine, duration = 3.0, priority = 1, then = resume)]
struct Mend;

#[action(agent = Machine, duration = 0.25, priority = 1,
         then = |machine| [(resume, 1), (Work(machine.token.clone()), 1)])]
struct Scrap;

impl Action<Machine> for Work {
    fn on_complete(&mut self, machine: &mut Live<Machine>) {
        machine.model_mut().parts += 1;
    }
}

conditional_event! {
    Break for Machine { rate: 0.02, repeat: true, then: |machine| machine.interrupt_for(Repair) }
}

fn working_machine(sim: &mut Simulation<Shop>) -> Live<'_, Machine> {
    let token = Arc::new(());
    let mut machine = sim.spawn(Machine {
        token: token.clone(),
    });
    machine.start_action(Work(token));
    machine
}

#[test]
fn a_breakdown_during_a_repair_loses_no_job() {
    let mut sim = Simulation::new(Shop::default(), 0);
    working_machine(&mut sim);
    sim.run_until(10_000.0).unwrap();
    // Repairs take a tenth of the time, with a standard deviation of 5 × √200.
    assert!(
        sim.model().parts.abs_diff(9_000) < 300,
        "{}",
        sim.model().parts
    );
}

#[test]
fn declared_detours_of_one_step_or_several_nest_to_any_depth() {
    for has_two_steps in [false, true] {
        let mut sim = Simulation::new(Shop::default(), 0);
        let mut machine = working_machine(&mut sim);
        machine.detach(Break);
        machine.schedule_fn(every(2.5).start(0.5).count(1_000), move |machine| {
            assert!(if has_two_steps {
                machine.interrupt_for(Diagnose)
            } else {
                machine.interrupt_for(Repair)
            });
        });
        sim.run_until(5_010.0).unwrap();
        assert_eq!(sim.model().parts, 10);
    }
}

#[test]
fn a_job_that_is_started_afresh_replaces_the_one_that_was_given_up() {
    let mut sim = Simulation::new(Shop::default(), 0);
    let mut machine = working_machine(&mut sim);
    machine.detach(Break);
    machine.schedule_fn(every(0.7), |machine| {
        machine.interrupt_for(Scrap);
        assert!(Arc::strong_count(&machine.token) <= 2);
    });
    sim.run_until(1_000.0).unwrap();
    assert!(sim.model().parts > 100);
}

#[agent(actions(Task))]
struct Clerk;

#[action(duration = 5.0)]
struct Task(u32);

impl Action<Clerk> for Task {
    fn on_complete(&mut self, clerk: &mut Live<Clerk>) {
        clerk.model_mut().done.push(self.0);
    }
}

impl Behaviour for Clerk {
    fn on_idle(clerk: &mut Live<Self>, _: Option<Ended<Self>>) {
        clerk.resume();
    }
}

fn pile_up(sim: &mut Simulation<Shop>, clerk: Id<Clerk>, tasks: u32) -> modelly::Result<()> {
    for task in (0..tasks).rev() {
        sim.get_mut(clerk).unwrap().interrupt_for(Task(task));
        sim.run_for(1.0)?;
    }
    sim.run()?;
    assert_eq!(
        std::mem::take(&mut sim.model_mut().done),
        (0..tasks).collect::<Vec<_>>()
    );
    Ok(())
}

#[test]
fn a_hook_that_calls_resume_goes_back_through_every_interruption() {
    let mut sim = Simulation::new(Shop::default(), 0);
    let clerk = sim.spawn(Clerk).id();
    pile_up(&mut sim, clerk, 60).unwrap();
    pile_up(&mut sim, clerk, 5_000).unwrap();
}

#[test]
fn a_pile_that_was_dropped_as_unwanted_is_an_error_to_resume() {
    let mut sim = Simulation::new(Shop::default(), 0);
    let clerk = sim.spawn(Clerk).id();
    let error = pile_up(&mut sim, clerk, 100).unwrap_err();
    assert_eq!(error.kind(), &ErrorKind::TooManyInterrupted);
}
