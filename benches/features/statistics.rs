//! Tallies, counters and time-weighted values, in many groups and periods.

use modelly::prelude::*;

use crate::{Cost, Feature, SEED, UNITS, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("tally-record", "values", 100_000, "value", record),
    ("tally-mean-so-far", "values", 1_000, "reading", mean_so_far),
    ("tally-groups", "tallies", 2_000, "value", groups),
    ("tally-pooled", "tallies", 200, "summary", pooled),
    ("period-tally", "periods", 2_000, "value", |n| by_period(n, exponential_mean(1.0))),
    ("period-both-signs", "periods", 1_000, "value", |n| by_period(n, uniform(-1.0, 3.0))),
    ("period-counter", "periods", 10_000, "count", counter),
    ("period-stock-level", "periods", 1_000, "change", stock_level),
];

/// Values in each group or period.
const EACH: u32 = 10;

#[model]
struct Ledger;

fn ledger<P: Part>(part: P) -> (Simulation<Ledger>, P) {
    let mut sim = Simulation::new(Ledger, SEED);
    let part = sim.add("part", part);
    (sim, part)
}

fn observe(sim: &mut Simulation<Ledger>, tally: Tally, values: u32) {
    for _ in 0..values {
        let value = sim.draw(exponential_mean(1.0));
        tally.record(sim, value);
    }
}

fn record(values: u32) -> Cost {
    let (mut sim, tally) = ledger(Tally::new());
    timed(|| {
        observe(&mut sim, tally, values);
        about(tally.summary(&sim).quantile(0.5), std::f64::consts::LN_2);
        values
    })
}

/// A model that steers by a running mean reads a summary as often as it records.
fn mean_so_far(values: u32) -> Cost {
    const READINGS: u32 = 1_000;
    let (mut sim, tally) = ledger(Tally::new());
    observe(&mut sim, tally, values);
    timed(|| {
        let means = (0..READINGS).map(|_| {
            observe(&mut sim, tally, 1);
            tally.summary(&sim).mean()
        });
        about(means.sum::<f64>(), READINGS)
    })
}

fn groups(count: u32) -> Cost {
    timed(|| {
        let (mut sim, tallies) = ledger(vec![Tally::new(); count as usize]);
        for &tally in &tallies {
            observe(&mut sim, tally, EACH);
        }
        let totals = tallies.iter().map(|tally| tally.summary(&sim).total());
        about(totals.sum::<f64>(), count * EACH)
    })
}

fn pooled(count: u32) -> Cost {
    let (mut sim, tallies) = ledger(vec![Tally::new(); count as usize]);
    for &tally in &tallies {
        observe(&mut sim, tally, EACH);
    }
    timed(|| {
        let all: Summary = tallies.iter().map(|tally| tally.summary(&sim)).sum();
        about(all.weight() / f64::from(EACH), count)
    })
}

fn by_period(periods: u32, values: Distribution) -> Cost {
    let (mut sim, tally) = ledger(Tally::new().by_period(EACH.into()));
    timed(|| {
        for time in 0..periods * EACH {
            let value = sim.draw(values);
            tally.record_at(&mut sim, time.into(), value);
        }
        let totals = tally
            .periods(&sim)
            .into_iter()
            .map(|(_, period)| period.total());
        about(totals.sum::<f64>(), periods * EACH)
    })
}

fn counter(periods: u32) -> Cost {
    let (mut sim, counter) = ledger(Counter::new().by_period((UNITS / periods).into()));
    sim.schedule_fn(every(1.0).count(UNITS.into()), move |ledger| {
        counter.add(ledger, 1);
    });
    timed(|| {
        sim.run().unwrap();
        about(counter.periods(&sim).len() as f64, periods);
        UNITS
    })
}

/// Whole numbers in the thousands.
fn stock_level(periods: u32) -> Cost {
    let (mut sim, stock) = ledger(TimeWeighted::new(3_000.0).by_period(EACH.into()));
    sim.schedule_fn(every(1.0), move |ledger| {
        let level = ledger.draw(uniform(2_000.0, 4_000.0)).round();
        stock.set(ledger, level);
    });
    timed(|| {
        sim.run_for((periods * EACH).into()).unwrap();
        let means = stock
            .periods(&sim)
            .into_iter()
            .map(|(_, period)| period.mean());
        about(means.sum::<f64>() / 3_000.0, periods) * f64::from(EACH)
    })
}
