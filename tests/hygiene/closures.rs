//! An option's closure may be written in any way that a closure can.

use modelly::prelude::*;

#[model(agents(Walker))]
struct Park {
    benches: Resource,
    finished: Vec<f64>,
}

#[agent(actions(Walk, Sit), events(Stumble), starts = Walk)]
struct Walker {
    pace: f64,
    tired: bool,
}

#[action(
    agent = Walker,
    duration = |walker: &Walker| -> f64 { 6.0 / walker.pace },
    requires = |walker: &Live<Walker>| walker.now() < 100.0,
    interruptible = |_| true,
    priority = |walker| {
        if walker.tired {
            return 1;
        }
        2
    },
    then = |walker: &mut Live<Walker>| {
        if !walker.tired {
            return leave;
        }
        let minutes = walker.pace * 10.0;
        Sit(minutes)
    },
)]
struct Walk;

#[action(
    agent = Walker,
    duration = move |_| self.0,
    uses = |walker| {
        if walker.pace > 5.0 {
            return None;
        }
        Some(walker.model().benches)
    },
    then = leave,
)]
struct Sit(f64);

conditional_event! {
    Stumble for Walker {
        when: |walker: &View<Walker>| {
            if walker.tired {
                return false;
            }
            walker.pace != 2.0
        },
        rate: |walker| {
            if walker.pace < 0.5 {
                return -1;
            }
            0
        },
        then: |walker| {
            if walker.is_busy() {
                return false;
            }
            walker.interrupt_for(Walk)
        },
    }
}

impl Behaviour for Walker {
    fn on_remove(walker: &mut Live<Self>) {
        let now = walker.now();
        walker.model_mut().finished.push(now);
    }
}

fn park() -> Simulation<Park> {
    Simulation::new(
        Park {
            benches: Resource::new(1),
            finished: Vec::new(),
        },
        1,
    )
}

#[test]
fn closures_may_have_types_blocks_and_returns() -> modelly::Result<()> {
    let mut sim = park();
    for (tired, priority) in [(false, 2.0), (true, 1.0), (true, 1.0)] {
        let walker = sim.spawn(Walker { pace: 2.0, tired });
        assert_eq!(walker.current_action().unwrap().priority(), priority);
    }
    sim.run()?;
    assert_eq!(sim.model().finished, [3.0, 23.0, 43.0]);
    Ok(())
}

#[test]
fn a_returned_rate_is_checked_like_any_other() {
    let mut sim = park();
    sim.spawn(Walker {
        pace: 0.1,
        tired: false,
    });
    let error = sim.run().unwrap_err().to_string();
    assert!(error.contains("rate"), "{error}");
}

#[model(agents(Runner))]
struct Track;

#[agent(actions(Lap), starts = Lap)]
struct Runner {
    tired: bool,
}

#[action(agent = Runner, duration = |runner| if runner.tired { 2.0 } else { 1.0 } * 3.0)]
struct Lap;

#[test]
fn a_body_that_starts_like_a_statement_is_one_expression() -> modelly::Result<()> {
    let mut sim = Simulation::new(Track, 1);
    sim.spawn(Runner { tired: true });
    sim.run()?;
    assert_eq!(sim.now(), 6.0);
    Ok(())
}
