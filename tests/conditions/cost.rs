//! Work follows what changed, and memory what is alive.

use std::cell::Cell;

use modelly::prelude::*;

thread_local! {
    static EVALUATIONS: Cell<usize> = const { Cell::new(0) };
}

fn counted<T>(value: T) -> T {
    EVALUATIONS.set(EVALUATIONS.get() + 1);
    value
}

#[model(agents(Ship, Beacon, Person))]
#[derive(Default)]
struct Coast {
    #[watch]
    tide: u32,
    #[watch]
    wind: u32,
    visitors: u32,
}

#[agent]
struct Beacon {
    #[count]
    colour: u32,
}

#[agent(events(Sail))]
struct Ship {
    reads: Reads,
}

#[derive(Clone, Copy)]
enum Reads {
    Nothing,
    Tide,
    Beacon(Id<Beacon>),
    Colour(u32),
    Fuel(Level),
}

#[agent(events(Infection))]
struct Person {
    #[count]
    infected: bool,
}

conditional_event! {
    Sail for Ship {
        when: |ship| counted(match ship.reads {
            Reads::Nothing => false,
            Reads::Tide => ship.model().tide() > 100,
            Reads::Beacon(id) => ship.get(id).is_some_and(|beacon| beacon.colour == u32::MAX),
            Reads::Colour(colour) => ship.count_where::<Beacon>(colour) > 100,
            Reads::Fuel(fuel) => ship.is_above(fuel, 1e9),
        }),
        then: |ship| ship.remove(),
    }
    Infection for Person {
        when: |person| counted(!person.infected),
        shared_rate: |coast| {
            counted(0.3 * coast.count_where::<Person>(true) as f64 / coast.count::<Person>() as f64)
        },
        then: |person| person.infected = true,
    }
}

/// How many conditions and rates are looked at because of `change`.
fn cost(
    sim: &mut Simulation<Coast>,
    change: impl Fn(&mut Live<Coast>) + Send + Sync + 'static,
) -> usize {
    sim.run_for(1.0).unwrap();
    EVALUATIONS.set(0);
    sim.schedule_fn(after(1.0), change);
    sim.run_for(1.0).unwrap();
    EVALUATIONS.get()
}

fn launch(sim: &mut Simulation<Coast>, ships: usize, reads: Reads) {
    for _ in 0..ships {
        sim.spawn(Ship { reads });
    }
}

fn rising() -> Level {
    let mut fuel = Level::new(0.0);
    fuel.set_rate(0.0, 1.0);
    fuel
}

#[test]
fn only_a_real_change_to_a_field_that_was_read_wakes_anything() {
    let mut sim = Simulation::new(Coast::default(), 1);
    launch(&mut sim, 1_000, Reads::Nothing);
    launch(&mut sim, 7, Reads::Tide);
    assert_eq!(cost(&mut sim, |coast| coast.visitors += 1), 0);
    assert_eq!(cost(&mut sim, |coast| coast.wind += 1), 0);
    assert_eq!(cost(&mut sim, |coast| coast.tide = 0), 0);
    // Nobody subscribes to a field until it has changed once.
    assert_eq!(cost(&mut sim, |coast| coast.tide = 9), 1_007);
    assert_eq!(
        cost(&mut sim, |coast| (1..9).for_each(|tide| coast.tide = tide)),
        7
    );
}

#[test]
fn a_change_to_an_agent_wakes_its_own_readers_and_those_of_its_two_counts() {
    let mut sim = Simulation::new(Coast::default(), 1);
    let [near, far] = [0, 0].map(|colour| sim.spawn(Beacon { colour }).id());
    launch(&mut sim, 1, Reads::Beacon(near));
    launch(&mut sim, 10, Reads::Colour(0));
    launch(&mut sim, 100, Reads::Colour(1));
    launch(&mut sim, 1_000, Reads::Colour(2));
    launch(&mut sim, 1_000, Reads::Beacon(far));
    let paint = move |coast: &mut Live<Coast>| coast.get_mut(near).unwrap().colour = 1;
    assert_eq!(cost(&mut sim, paint), 111);
    assert_eq!(cost(&mut sim, paint), 1);
    assert_eq!(
        cost(&mut sim, move |coast| assert_eq!(
            coast.get_mut(far).unwrap().colour,
            0
        )),
        0
    );
}

#[test]
fn what_is_no_longer_read_is_no_longer_followed() {
    let mut sim = Simulation::new(Coast::default(), 1);
    launch(&mut sim, 5, Reads::Tide);
    assert_eq!(cost(&mut sim, |coast| coast.tide += 1), 5);
    assert_eq!(
        cost(&mut sim, |coast| coast
            .for_each::<Ship>(|ship| ship.reads = Reads::Nothing)),
        5
    );
    assert_eq!(cost(&mut sim, |coast| coast.tide += 1), 0);
}

#[test]
fn a_level_costs_nothing_until_it_crosses() {
    let mut sim = Simulation::new(Coast::default(), 1);
    launch(&mut sim, 1, Reads::Fuel(rising()));
    EVALUATIONS.set(0);
    sim.run().unwrap();
    assert_eq!((sim.now(), EVALUATIONS.get()), (1e9, 2));
}

#[test]
fn a_shared_rate_costs_one_evaluation_per_change_whatever_the_population() {
    for people in [200, 100_000] {
        let mut sim = Simulation::new(Coast::default(), 1);
        for person in 0..people {
            sim.spawn(Person {
                infected: person == 0,
            });
        }
        sim.run_until(0.0).unwrap();
        EVALUATIONS.set(0);
        for _ in 0..100 {
            assert!(sim.step().unwrap());
        }
        // Each infection has the shared rate looked at, and the condition of the one who was infected.
        assert_eq!(EVALUATIONS.get(), 200);
    }
}

#[test]
fn a_removed_agents_reads_do_not_pass_to_the_next_in_its_place() {
    let mut sim = Simulation::new(Coast::default(), 1);
    launch(&mut sim, 50, Reads::Tide);
    assert_eq!(cost(&mut sim, |coast| coast.tide += 1), 50);
    assert_eq!(
        cost(&mut sim, |coast| coast
            .for_each::<Ship>(|ship| ship.remove())),
        0
    );
    launch(&mut sim, 50, Reads::Nothing);
    assert_eq!(cost(&mut sim, |coast| coast.tide += 1), 0);
}

#[test]
fn memory_stays_flat_while_readers_and_what_they_read_come_and_go() {
    const ROUNDS: u32 = 20_000;
    let mut sim = Simulation::new(Coast::default(), 1);
    let mut churn = |colours: std::ops::Range<u32>| {
        for colour in colours {
            let beacon = sim.spawn(Beacon { colour }).id();
            for reads in [
                Reads::Tide,
                Reads::Beacon(beacon),
                Reads::Colour(colour),
                Reads::Fuel(rising()),
            ] {
                launch(&mut sim, 1, reads);
            }
            sim.run_for(1.0).unwrap();
            sim.for_each::<Ship>(|ship| ship.remove());
            sim.get_mut(beacon).unwrap().remove();
        }
    };
    churn(0..ROUNDS);
    let growth = allocation_counter::measure(|| churn(ROUNDS..10 * ROUNDS)).bytes_current;
    // Any leak would take several bytes in each round.
    assert!(
        growth < i64::from(9 * ROUNDS),
        "memory grew by {growth} bytes"
    );
}

#[model(agents(Kite), events(Flood))]
#[derive(Default)]
struct Beach {
    #[watch]
    tide: u32,
    #[watch]
    wind: u32,
    #[watch]
    rain: u32,
    #[watch]
    sun: u32,
}

#[agent(events(Land, Tear, Fade))]
struct Kite {
    wear: f64,
}

conditional_event! {
    Flood for Beach { when: |beach| counted(beach.tide() > 100), then: |beach| beach.tide = 0 }
    Land for Kite {
        when: |kite| counted(kite.model().wind() + kite.model().rain() > 100),
        then: |kite| kite.remove(),
    }
    Tear for Kite { rate: |kite| kite.wear, shared_rate: |_| counted(1.0), then: |kite| kite.remove() }
    Fade for Kite { when: |kite| counted(kite.model().sun() > 100), then: |kite| kite.remove() }
}

/// The evaluations that `change` costs on a beach with two kites.
fn cost_on_beach(change: impl FnOnce(&mut Live<Beach>, Id<Kite>)) -> usize {
    let mut sim = Simulation::new(Beach::default(), 1);
    let [kite, _] = [1.0, 1.0].map(|wear| sim.spawn(Kite { wear }).id());
    sim.run_for(0.0).unwrap();
    EVALUATIONS.set(0);
    change(&mut sim.model_mut(), kite);
    sim.run_for(0.0).unwrap();
    EVALUATIONS.get()
}

#[test]
fn a_field_wakes_only_the_events_that_read_it_on_the_model_or_an_agent() {
    assert_eq!(cost_on_beach(|beach, _| beach.tide += 1), 1);
    assert_eq!(cost_on_beach(|beach, _| beach.sun += 1), 2);
}

#[test]
fn a_condition_is_looked_at_once_although_two_things_that_it_read_changed() {
    assert_eq!(
        cost_on_beach(|beach, _| (beach.wind, beach.rain) = (1, 1)),
        2
    );
}

#[test]
fn a_change_to_a_hosts_own_rate_costs_no_evaluation_of_the_shared_one() {
    // The two are this kite's `Land` and `Fade`.
    assert_eq!(
        cost_on_beach(|beach, kite| beach.get_mut(kite).unwrap().wear = 3.0),
        2
    );
}
