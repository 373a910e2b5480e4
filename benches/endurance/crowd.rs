//! Very many agents, each with an action under way and a conditional event that may interrupt it.

use modelly::prelude::*;

const END: f64 = 2.0;
const REST_RATE: f64 = 0.1;

#[model(agents(Walker))]
#[derive(Default)]
struct Square {
    walks: u64,
    rests: u64,
}

#[agent(actions(Walk), events(Rest), starts = Walk)]
struct Walker {
    walks: u64,
}

#[action(agent = Walker, duration = exponential_mean(1.0), then = Walk)]
struct Walk;

impl Action<Walker> for Walk {
    fn on_complete(&mut self, walker: &mut Live<Walker>) {
        walker.walks += 1;
        walker.model_mut().walks += 1;
    }
}

conditional_event! {
    Rest for Walker {
        rate: REST_RATE,
        repeat: true,
        then: |walker| {
            walker.model_mut().rests += 1;
            walker.cancel_action();
            walker.start_action(Walk);
        },
    }
}

/// Returns the number of events.
pub fn run(agents: u64) -> modelly::Result<u64> {
    let mut sim = Simulation::new(Square::default(), 1);
    for _ in 0..agents {
        sim.spawn(Walker { walks: 0 });
    }
    let events = sim.run_until(END)?.events;

    // A walk has no memory, so rests leave both counts Poisson.
    let &Square { walks, rests } = sim.model();
    for (count, rate) in [(walks, 1.0), (rests, REST_RATE)] {
        let mean = agents as f64 * END * rate;
        assert!((count as f64 - mean).abs() < 5.0 * mean.sqrt(), "{count}");
    }
    let own = sim.agents::<Walker>().map(|walker| walker.walks);
    assert_eq!(own.sum::<u64>(), walks);
    Ok(events)
}
