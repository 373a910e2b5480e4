//! Reynolds's boids: birds that keep together, keep apart and match course come to fly as one.

use modelly::prelude::*;

#[model(agents(Bird))]
struct Sky {
    air: Continuous<Bird>,
}

#[agent]
struct Bird {
    heading: [f64; 2],
}

fn fly(bird: &mut Live<Bird>) {
    let air = bird.model().air;
    let (mut pull, mut seen) = ([0.0; 2], 0.0);
    for other in air.neighbours(bird, 10.0) {
        let attraction = if other.distance() < 2.0 {
            -0.015
        } else {
            0.003
        };
        pull = [0, 1].map(|i| pull[i] + attraction * other.offset()[i] + 0.1 * other.heading[i]);
        seen += 1.0;
    }
    let [x, y] = [0, 1].map(|i| bird.heading[i] + pull[i] / f64::max(seen, 1.0));
    bird.heading = [x, y].map(|part| part / x.hypot(y));
    air.move_by(bird, bird.heading);
}

/// The length of the mean heading after so many steps: 0 in disorder, and 1 if all fly one way.
pub(crate) fn simulate(steps: f64, seed: u64) -> modelly::Result<f64> {
    let air = Continuous::torus([100.0, 100.0]);
    let mut sim = Simulation::new(Sky { air }, seed);
    let air = sim.model().air;
    for _ in 0..200 {
        let heading = [(); 2].map(|()| sim.draw(uniform(-1.0, 1.0)));
        air.scatter(&mut sim.spawn(Bird { heading }));
    }
    sim.schedule_fn(every(1.0), |sky| sky.for_each_shuffled(fly));
    sim.run_until(steps)?;
    let total = |i: usize| {
        sim.agents::<Bird>()
            .map(|bird| bird.heading[i])
            .sum::<f64>()
    };
    Ok(total(0).hypot(total(1)) / 200.0)
}

fn main() -> modelly::Result<()> {
    for steps in [1.0, 100.0, 500.0] {
        println!(
            "after step {steps}, the alignment is {:.2}",
            simulate(steps, 42)?
        );
    }
    Ok(())
}
