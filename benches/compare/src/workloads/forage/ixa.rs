//! Two plans per sheep: its next alarm, and the end of its action, which an alarm cancels.

use ixa::{Context, PlanId, define_data_plugin};
use rand::{RngExt, SeedableRng};
use rand_distr::Exp1;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{CALM, FLEE, FORAGE, horizon, outcome};
use crate::side::Outcome;
use crate::workloads::SEED;

/// A forage under way.
#[derive(Clone, Copy)]
struct Forage {
    plan: PlanId,
    end: f64,
}

struct Flock {
    rng: Xoshiro256PlusPlus,
    /// By sheep; `None` while it flees.
    forages: Vec<Option<Forage>>,
    starts: u64,
    flees: u64,
}

define_data_plugin!(
    FlockPlugin,
    Flock,
    Flock {
        rng: Xoshiro256PlusPlus::seed_from_u64(SEED),
        forages: Vec::new(),
        starts: 0,
        flees: 0,
    }
);

pub fn run(size: u32) -> Outcome {
    let mut context = Context::new();
    context.get_data_mut(FlockPlugin).forages = vec![None; size as usize];
    for sheep in 0..size {
        forage_anew(&mut context, sheep);
        plan_alarm(&mut context, sheep);
    }
    context.schedule_shutdown(horizon(size));
    context.execute();

    let flock = context.get_data(FlockPlugin);
    outcome(size, flock.starts, flock.flees)
}

fn forage_anew(context: &mut Context, sheep: u32) {
    let duration = context.get_data_mut(FlockPlugin).rng.random_range(FORAGE);
    forage_for(context, sheep, duration);
}

fn forage_for(context: &mut Context, sheep: u32, duration: f64) {
    let end = context.get_current_time() + duration;
    let plan = context.add_plan(end, move |context| forage_anew(context, sheep));
    let flock = context.get_data_mut(FlockPlugin);
    flock.forages[sheep as usize] = Some(Forage { plan, end });
    flock.starts += 1;
}

fn plan_alarm(context: &mut Context, sheep: u32) {
    let wait: f64 = context.get_data_mut(FlockPlugin).rng.sample(Exp1);
    let time = context.get_current_time() + wait * CALM;
    context.add_plan(time, move |context| {
        flee(context, sheep);
        plan_alarm(context, sheep);
    });
}

fn flee(context: &mut Context, sheep: u32) {
    let now = context.get_current_time();
    let flock = context.get_data_mut(FlockPlugin);
    let Some(forage) = flock.forages[sheep as usize].take() else {
        return;
    };
    flock.starts += 1;
    flock.flees += 1;
    let end = now + flock.rng.random_range(FLEE);
    let remainder = forage.end - now;
    context.cancel_plan(&forage.plan);
    context.add_plan(end, move |context| forage_for(context, sheep, remainder));
}
