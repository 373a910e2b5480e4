//! A model in steady state allocates nothing for an event, and its memory follows what is live.
//!
//! The allocator counts for each thread apart, so the tests can run side by side.

#[path = "../benches/endurance/churn.rs"]
mod churn;

use allocation_counter::measure;
use modelly::EventStatus;
use modelly::prelude::*;

#[model(agents(Holder, Sheep, Visitor), events(Ping, Arrive, Timeout))]
struct World;

#[agent(actions(Hold))]
struct Holder;

#[action(duration = exponential_mean(1.0))]
struct Hold;

impl Behaviour for Holder {
    fn on_idle(holder: &mut Live<Self>, _: Option<Ended<Self>>) {
        holder.start_action(Hold);
    }
}

#[agent(actions(Hold, Flee), events(Startle, Tire))]
struct Sheep {
    flights: u32,
}

#[action(duration = 0.25, priority = 1, interruptible = false)]
struct Flee;

impl Action<Sheep> for Flee {
    fn on_complete(&mut self, sheep: &mut Live<Sheep>) {
        sheep.flights += 1;
    }
}

impl Behaviour for Sheep {
    fn on_idle(sheep: &mut Live<Self>, _: Option<Ended<Self>>) {
        if !sheep.resume() {
            sheep.start_action(Hold);
        }
    }
}

conditional_event! {
    Startle for Sheep {
        after: exponential_rate(0.5),
        repeat: true,
        then: |sheep| sheep.interrupt_for(Flee),
    }

    Tire for Sheep {
        when: |sheep| sheep.flights % 2 == 1,
        after: uniform(1.0, 5.0),
        repeat: true,
        then: |sheep| sheep.flights = 0,
    }

    Leave for Visitor {
        after: exponential_mean(1.0),
        then: |visitor| visitor.remove(),
    }
}

struct Ping(u64);

impl Event<World> for Ping {
    fn fire(&mut self, world: &mut Live<World>) {
        world.schedule(after(exponential_mean(1.0)), Ping(self.0 + 1));
    }
}

#[agent(actions(Hold), events(Leave, Timeout))]
struct Visitor;

struct Arrive;

impl Event<World> for Arrive {
    fn fire(&mut self, world: &mut Live<World>) {
        let mut visitor = world.spawn(Visitor);
        visitor.start_action(Hold);
        visitor.schedule(after(1e6), Timeout);
    }
}

struct Timeout;

impl<H: modelly::bounds::Host> Event<H> for Timeout {
    fn fire(&mut self, _: &mut Live<H>) {
        unreachable!("every timeout is cancelled");
    }
}

/// Runs a model of a thousand events or so per unit of time into its steady state, and on.
#[track_caller]
fn assert_steady(mut sim: Simulation<World>) {
    // A buffer still doubles when chance sets a new record, but a few doublings are all there can be.
    const DOUBLINGS: u64 = 8;
    let warming = measure(|| _ = sim.run_until(300.0).unwrap());
    assert!(warming.count_total > 0, "the allocator is counting");

    let mut events = 0;
    let steady = measure(|| events = sim.run_until(550.0).unwrap().events);
    assert!(events > 200_000);
    assert!(
        steady.count_total <= DOUBLINGS,
        "{steady:?} in {events} events"
    );
}

#[test]
fn holding_allocates_nothing_per_event() {
    let mut sim = Simulation::new(World, 1);
    for _ in 0..1_000 {
        sim.spawn(Holder).wake();
    }
    assert_steady(sim);
}

#[test]
fn interrupting_resuming_and_rearming_allocate_nothing_per_event() {
    let mut sim = Simulation::new(World, 1);
    for _ in 0..1_000 {
        sim.spawn(Sheep { flights: 0 }).wake();
    }
    assert_steady(sim);
}

#[test]
fn typed_events_allocate_nothing_per_event() {
    let mut sim = Simulation::new(World, 1);
    for _ in 0..1_000 {
        sim.schedule(at(0.0), Ping(0));
    }
    assert_steady(sim);
}

#[test]
fn spawning_and_removing_allocate_nothing_per_event() {
    let mut sim = Simulation::new(World, 1);
    sim.schedule(every(exponential_rate(1_000.0)), Arrive);
    assert_steady(sim);
}

#[test]
fn memory_stays_flat_while_events_are_scheduled_and_cancelled() {
    /// How many events' fates are remembered, at a bit each.
    const REMEMBERED: u32 = 1 << 23;
    let churn = |sim: &mut Simulation<World>, count| {
        for step in 0..count {
            sim.schedule(after(1 + step % 1_000), Timeout).cancel(sim);
        }
    };
    let mut sim = Simulation::new(World, 1);
    let oldest = sim.schedule(at(0.0), Timeout);
    oldest.cancel(&mut sim);

    // The record of fates takes a megabyte, and half as much again while it last doubles.
    let filling = measure(|| churn(&mut sim, REMEMBERED));
    assert!(filling.bytes_max < 2 << 20, "{filling:?}");
    let full = measure(|| churn(&mut sim, 1_000_000));
    assert_eq!(full.bytes_total, 0);
    assert_eq!(oldest.status(&sim), EventStatus::Forgotten);
    assert_eq!(sim.run().unwrap().events, 0);
}

/// `cargo bench --bench endurance` runs the same model for a billion events.
#[test]
fn memory_stays_flat_while_agents_come_queue_give_up_and_go() {
    let mut sim = churn::shop();
    let mut run = || {
        let mut events = 0;
        let memory = measure(|| events = sim.run_for(300.0).unwrap().events);
        assert!(events > 100_000, "{events}");
        memory
    };
    let warming = run();
    // The event list may yet double its wheel once, but a leak would show in both spans.
    let steady = std::cmp::min_by_key(run(), run(), |span| span.bytes_current);
    assert!(warming.bytes_current > 0, "the allocator is counting");
    // Two bytes for each of these 30,000 customers would be too many. The fates take a bit an event.
    assert!(steady.bytes_current < 60_000, "{steady:?}");
    churn::check(&sim);
}

#[test]
fn a_period_of_few_values_takes_little_room() {
    #[model]
    struct Ledger {
        balances: Tally,
    }

    const PERIODS: u32 = 100;
    let balances = Tally::new().by_period(1.0);
    let mut sim = Simulation::new(Ledger { balances }, 1);
    let balances = sim.model().balances;
    let values = [-7.5, 0.001, 2.5, 3.0, 4_000.0, 1e9];
    let used = measure(|| {
        for period in 0..PERIODS {
            for value in values {
                balances.record_at(&mut sim, period.into(), value);
            }
        }
    });
    assert!(used.bytes_max < u64::from(PERIODS) * 1_000, "{used:?}");
    let (_, last) = balances.periods(&sim).pop().unwrap();
    assert_eq!((last.quantile(0.6), last.quantile(0.8)), (3.0, 4_000.0));
}
