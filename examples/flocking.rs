//! Reynolds's boids: birds that keep together, keep apart and match course come to fly as one.

use std::process::ExitCode;

use modelly::experiment::Scenario;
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
    bird.heading = [x, y].map(|part| part / length(x, y));
    air.move_by(bird, bird.heading);
}

pub(crate) fn sky(birds: u32, seed: u64) -> Simulation<Sky> {
    let air = Continuous::torus([100.0, 100.0]);
    let mut sim = Simulation::new(Sky { air }, seed);
    let air = sim.model().air;
    for _ in 0..birds {
        let heading = [(); 2].map(|()| sim.draw(uniform(-1.0, 1.0)));
        air.scatter(&mut sim.spawn(Bird { heading }));
    }
    sim.schedule_fn(every(1.0), |sky| sky.for_each_shuffled(fly));
    sim
}

/// The length of the mean heading: 0 in disorder, and 1 if all fly one way.
pub(crate) fn alignment(sim: &Simulation<Sky>) -> f64 {
    let birds = sim.agents::<Bird>();
    let total = |i: usize| birds.clone().map(|bird| bird.heading[i]).sum::<f64>();
    length(total(0), total(1)) / sim.count::<Bird>() as f64
}

/// Unlike `hypot`, a square root is the same on every platform.
fn length(x: f64, y: f64) -> f64 {
    (x * x + y * y).sqrt()
}

const STEPS: [f64; 3] = [1.0, 100.0, 500.0];

/// Birds that come to fly as one
#[parameters]
struct Flock {
    /// Birds in the sky
    #[parameter(default = 200, range = 1..=100_000)]
    birds: u32,
}

fn flight(flock: &Flock, run: &Run) -> modelly::Result<()> {
    let mut sim = run.observe(sky(flock.birds, run.seed()));
    let air = sim.model().air;
    sim.series("alignment", 5.0, alignment);
    sim.animate(5.0, move |scene| scene.show(air, |_| "bird"));
    for step in STEPS {
        sim.run_until(step)?;
        run.metric(format!("alignment_{step}"), alignment(&sim));
    }
    Ok(())
}

fn show(results: &Scenario) {
    for step in STEPS {
        let alignment = results.mean(&format!("alignment_{step}"));
        println!("after step {step}, the alignment is {alignment:.2}");
    }
}

fn main() -> ExitCode {
    Experiment::new(flight).replications(1).prints(show).main()
}
