//! One scheduled agent steps all the birds, which spares the schedule's queue and gives a fresh
//! order. A field is double-buffered, and birds must see those that have already moved, so it holds
//! their numbers, and the search reaches one step further than they see.
//!
//! The field is told that it is not toroidal, since only then does its search wrap. Its quick
//! search gives whole cells, and the distance is tested here.

#![expect(
    clippy::cast_possible_truncation,
    reason = "a field's coordinates are f32"
)]

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{
    Field2D, Location2D, toroidal_distance, toroidal_transform,
};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;

use super::{Sky, Steering};
use crate::workloads::stepped::Dice;

#[derive(Clone, Copy)]
struct Bird {
    position: Real2D,
    velocity: [f32; 2],
}

/// A bird as the field knows it.
#[derive(Clone, Copy)]
struct Marker {
    number: u32,
    position: Real2D,
}

struct Flock {
    field: Field2D<Marker>,
    birds: Vec<Bird>,
    order: Vec<u32>,
    sight: f32,
    dice: Dice,
    sightings: u64,
}

#[derive(Clone)]
struct Flight;

impl Agent for Flight {
    fn step(&mut self, state: &mut dyn State) {
        let flock: &mut Flock = state
            .as_any_mut()
            .downcast_mut()
            .expect("it is the only state");
        let (side, sight) = (flock.field.width, flock.sight);
        let reach = flock.field.discretization;
        flock.dice.shuffle(&mut flock.order);
        for &number in &flock.order {
            let (here, mut steering) = (flock.birds[number as usize].position, Steering::default());
            for marker in flock.field.get_neighbors_within_relax_distance(here, reach) {
                let other = &flock.birds[marker.number as usize];
                let dx = toroidal_distance(other.position.x, here.x, side);
                let dy = toroidal_distance(other.position.y, here.y, side);
                if dx * dx + dy * dy <= sight * sight && marker.number != number {
                    steering.see([dx.into(), dy.into()], other.velocity.map(f64::from));
                }
            }
            flock.sightings += u64::from(steering.seen);
            let bird = &mut flock.birds[number as usize];
            bird.velocity = steering
                .turn(bird.velocity.map(f64::from))
                .map(|part| part as f32);
            bird.position = Real2D {
                x: toroidal_transform(here.x + bird.velocity[0], side),
                y: toroidal_transform(here.y + bird.velocity[1], side),
            };
            let position = bird.position;
            flock
                .field
                .set_object_location(Marker { number, position }, position);
        }
    }
}

pub fn run(sky: &Sky, seed: u64) -> f64 {
    let (side, sight, mut dice) = (sky.side as f32, sky.sight as f32, Dice::new(seed));
    // The narrowest cells that tile the sky, rounded up so that there is no sliver of another.
    let cell = (side / (side / (sight + 1.0)).floor()).next_up();
    let hatch = |_| {
        let [x, y, across, up] = [(); 4].map(|()| dice.unit() as f32);
        Bird {
            position: Real2D {
                x: x * side,
                y: y * side,
            },
            velocity: [2.0 * across - 1.0, 2.0 * up - 1.0],
        }
    };
    let mut flock = Flock {
        field: Field2D::new(side, side, cell, false),
        order: (0..sky.birds).collect(),
        birds: (0..sky.birds).map(hatch).collect(),
        sight,
        dice,
        sightings: 0,
    };
    let mut schedule = Schedule::new();
    flock.init(&mut schedule);
    for _ in 0..sky.steps {
        schedule.step(&mut flock);
    }
    sky.answer(flock.sightings)
}

impl State for Flock {
    fn init(&mut self, schedule: &mut Schedule) {
        for (number, &Bird { position, .. }) in (0..).zip(&self.birds) {
            self.field
                .set_object_location(Marker { number, position }, position);
        }
        schedule.schedule_repeating(Box::new(Flight), 0.0, 0);
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }

    fn reset(&mut self) {
        self.sightings = 0;
    }

    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn as_state(&self) -> &dyn State {
        self
    }

    fn as_state_mut(&mut self) -> &mut dyn State {
        self
    }
}

impl Location2D<Real2D> for Marker {
    fn get_location(self) -> Real2D {
        self.position
    }

    fn set_location(&mut self, position: Real2D) {
        self.position = position;
    }
}

impl PartialEq for Marker {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Marker {}

impl Hash for Marker {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bird {}", self.number)
    }
}
