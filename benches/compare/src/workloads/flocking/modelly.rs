use modelly::prelude::*;

use super::{Sky, Steering};

#[model(agents(Bird))]
struct Flock {
    air: Continuous<Bird>,
    sightings: u64,
}

#[agent]
struct Bird {
    velocity: [f64; 2],
}

pub fn run(sky: &Sky, seed: u64) -> f64 {
    let air = Continuous::torus([sky.side; 2]);
    let mut sim = Simulation::new(Flock { air, sightings: 0 }, seed);
    let (air, sight) = (sim.model().air, sky.sight);
    for _ in 0..sky.birds {
        let velocity = [(); 2].map(|()| sim.draw(uniform(-1.0, 1.0)));
        air.scatter(&mut sim.spawn(Bird { velocity }));
    }
    sim.schedule_fn(every(1.0), move |flock| {
        flock.for_each_shuffled::<Bird>(|bird| {
            let mut steering = Steering::default();
            for other in air.neighbours(bird, sight) {
                steering.see(other.offset(), other.velocity);
            }
            bird.velocity = steering.turn(bird.velocity);
            air.move_by(bird, bird.velocity);
            bird.model_mut().sightings += u64::from(steering.seen);
        });
    });
    sim.run_until(sky.steps.into()).expect("the model is sound");
    sky.answer(sim.model().sightings)
}
