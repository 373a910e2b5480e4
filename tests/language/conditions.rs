//! Conditional events that read their own host's fields and action.

use std::sync::atomic::{AtomicU32, Ordering};

use modelly::prelude::*;
use modelly::{Delay, ErrorKind};

#[model(agents(Cell, Spy), events(Vent))]
#[derive(Default)]
struct Dish {
    #[watch]
    pressure: u32,
    log: Vec<(f64, &'static str)>,
    fired_on: Vec<u64>,
}

#[agent(actions(Swim), events(Burst, Pulse, Flash, Urgent, Tire))]
#[derive(Clone)]
#[expect(
    clippy::struct_excessive_bools,
    reason = "each event has its own switch"
)]
struct Cell {
    ripe: bool,
    delay: Distribution,
    beating: bool,
    lit: bool,
    alarmed: bool,
}

#[action(duration = self.0)]
struct Swim(f64);

fn log(context: &mut impl Context<Model = Dish>, what: &'static str) {
    let now = context.now();
    context.model_mut().log.push((now, what));
}

conditional_event! {
    Burst for Cell {
        when: |cell| cell.ripe,
        after: |cell| cell.delay,
        then: |cell| log(cell, "burst"),
    }

    Pulse for Cell {
        when: |cell| cell.beating,
        after: 2,
        repeat: true,
        then: |cell| log(cell, "pulse"),
    }

    Flash for Cell {
        when: |cell| cell.lit,
        repeat: on_rise,
        then: |cell| {
            log(cell, "flash");
            let number = cell.id().number();
            cell.model_mut().fired_on.push(number);
        },
    }

    Urgent for Cell {
        when: |cell| cell.alarmed,
        priority: Priority::High,
        then: |cell| log(cell, "urgent"),
    }

    Tire for Cell {
        when: |cell| cell.is_doing::<Swim>(),
        after: 3,
        repeat: true,
        then: |cell| {
            log(cell, "tire");
            cell.cancel_action();
        },
    }

    Vent for Dish {
        when: |dish| dish.pressure() > 2,
        after: 1,
        repeat: true,
        then: |dish| {
            dish.pressure -= 1;
            log(dish, "vent");
        },
    }
}

const RANDOM: Distribution = uniform(10.0, 20.0);

fn cell(ripe: bool, delay: Distribution) -> Cell {
    Cell {
        ripe,
        delay,
        beating: false,
        lit: false,
        alarmed: false,
    }
}

fn dish(ripe: bool, delay: Distribution) -> (Simulation<Dish>, Id<Cell>) {
    let mut sim = Simulation::new(Dish::default(), 3);
    let id = sim.spawn(cell(ripe, delay)).id();
    (sim, id)
}

/// The first delays that `Burst` draws from `RANDOM`, whichever cells draw them.
fn draws() -> [f64; 3] {
    let mut sim = Simulation::new(Dish::default(), 3);
    [(); 3].map(|()| sim.spawn(cell(true, RANDOM)).next_occurrence(Burst))
}

fn next_burst(sim: &mut Simulation<Dish>, id: Id<Cell>) -> f64 {
    sim.get_mut(id).unwrap().next_occurrence(Burst)
}

fn change_at(sim: &mut Simulation<Dish>, id: Id<Cell>, time: f64, change: fn(&mut Live<Cell>)) {
    sim.get_mut(id).unwrap().schedule_fn(at(time), change);
}

fn log_until(sim: &mut Simulation<Dish>, end: f64) -> &[(f64, &'static str)] {
    sim.run_until(end).unwrap();
    &sim.model().log
}

#[test]
fn nothing_is_drawn_until_the_condition_rises_and_then_one_delay_is() {
    let (mut sim, id) = dish(false, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| cell.ripe = false);
    change_at(&mut sim, id, 4.0, |cell| cell.ripe = true);
    sim.run_until(3.0).unwrap();
    assert!(!sim.get_mut(id).unwrap().can_execute(Burst));
    assert_eq!(next_burst(&mut sim, id), f64::INFINITY);

    sim.run_until(4.0).unwrap();
    assert!(sim.get_mut(id).unwrap().can_execute(Burst));
    assert_eq!(next_burst(&mut sim, id), 4.0 + draws()[0]);
    assert_eq!(
        sim.spawn(cell(true, RANDOM)).next_occurrence(Burst),
        4.0 + draws()[1]
    );
}

#[test]
fn true_at_spawn_arms_each_host_apart() {
    let (mut sim, _) = dish(true, constant(5.0));
    sim.run_until(1.0).unwrap();
    sim.spawn(cell(true, constant(2.0)));
    assert_eq!(log_until(&mut sim, 99.0), [(3.0, "burst"), (5.0, "burst")]);
}

#[test]
fn staying_true_never_redraws_though_the_delay_changes() {
    let (mut sim, id) = dish(true, constant(5.0));
    change_at(&mut sim, id, 1.0, |cell| cell.delay = constant(0.5));
    assert_eq!(log_until(&mut sim, 99.0), [(5.0, "burst")]);
}

#[test]
fn a_fall_discards_the_occurrence_and_the_next_rise_draws_afresh() {
    let (mut sim, id) = dish(true, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| cell.ripe = false);
    change_at(&mut sim, id, 30.0, |cell| cell.ripe = true);
    assert_eq!(log_until(&mut sim, 99.0), [(30.0 + draws()[1], "burst")]);
}

#[test]
fn a_dip_within_one_event_keeps_the_occurrence_even_if_queried() {
    let (mut sim, id) = dish(true, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| {
        cell.ripe = false;
        assert!(!cell.can_execute(Burst));
        cell.ripe = true;
    });
    assert_eq!(log_until(&mut sim, 99.0), [(draws()[0], "burst")]);
}

#[test]
fn a_dip_across_two_events_of_one_instant_redraws() {
    let (mut sim, id) = dish(true, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| cell.ripe = false);
    change_at(&mut sim, id, 1.0, |cell| cell.ripe = true);
    assert_eq!(log_until(&mut sim, 99.0), [(1.0 + draws()[1], "burst")]);
}

#[test]
fn a_change_between_runs_is_seen_by_a_query_and_by_the_next_event() {
    let (mut sim, id) = dish(false, constant(5.0));
    sim.run_until(1.0).unwrap();
    sim.get_mut(id).unwrap().ripe = true;
    assert_eq!(next_burst(&mut sim, id), 6.0);
    sim.get_mut(id).unwrap().ripe = false;
    assert_eq!(sim.upcoming().count(), 0);
    sim.get_mut(id).unwrap().ripe = true;
    sim.run_until(2.0).unwrap();
    sim.get_mut(id).unwrap().ripe = false;
    assert_eq!(log_until(&mut sim, 99.0), []);
}

#[test]
fn hosts_are_looked_at_in_the_order_in_which_they_changed() {
    let (mut sim, _) = dish(false, RANDOM);
    let ids = [(); 3].map(|()| sim.spawn(cell(false, RANDOM)).id());
    sim.schedule_fn(at(1.0), move |dish| {
        for index in [2, 0, 1, 2] {
            dish.get_mut(ids[index]).unwrap().lit = true;
        }
    });
    sim.run().unwrap();
    assert_eq!(sim.model().fired_on, [4, 2, 3]);
}

#[test]
fn an_event_fires_once_and_again_only_if_attached_again() {
    let (mut sim, id) = dish(true, constant(1.0));
    change_at(&mut sim, id, 2.0, |cell| cell.ripe = false);
    change_at(&mut sim, id, 3.0, |cell| cell.ripe = true);
    sim.run_until(10.0).unwrap();
    let mut cell = sim.get_mut(id).unwrap();
    assert!(!cell.is_attached(Burst) && !cell.can_execute(Burst));
    cell.attach(Burst);
    assert_eq!(log_until(&mut sim, 99.0), [(1.0, "burst"), (11.0, "burst")]);
}

#[test]
fn attaching_twice_keeps_the_draw_and_detaching_discards_it() {
    let (mut sim, id) = dish(true, RANDOM);
    let mut cell = sim.get_mut(id).unwrap();
    assert_eq!(cell.next_occurrence(Burst), draws()[0]);
    cell.attach(Burst);
    assert_eq!(cell.next_occurrence(Burst), draws()[0]);
    cell.detach(Burst);
    assert_eq!(cell.next_occurrence(Burst), f64::INFINITY);
    change_at(&mut sim, id, 30.0, |cell| cell.attach(Burst));
    assert_eq!(log_until(&mut sim, 99.0), [(30.0 + draws()[1], "burst")]);
}

#[test]
fn repeat_rearms_while_the_condition_holds() {
    let (mut sim, id) = dish(false, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| cell.beating = true);
    change_at(&mut sim, id, 6.0, |cell| cell.beating = false);
    assert_eq!(log_until(&mut sim, 99.0), [(3.0, "pulse"), (5.0, "pulse")]);
}

#[test]
fn repeat_on_rise_waits_for_a_fall() {
    let (mut sim, id) = dish(false, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| cell.lit = true);
    change_at(&mut sim, id, 2.0, |cell| cell.lit = true);
    change_at(&mut sim, id, 3.0, |cell| cell.lit = false);
    change_at(&mut sim, id, 4.0, |cell| cell.lit = true);
    assert_eq!(log_until(&mut sim, 99.0), [(1.0, "flash"), (4.0, "flash")]);
}

#[test]
fn without_a_delay_it_fires_after_the_current_event_at_its_priority() {
    let (mut sim, id) = dish(false, RANDOM);
    sim.schedule_fn(at(1.0).priority(Priority::Low), |dish| log(dish, "low"));
    change_at(&mut sim, id, 1.0, |cell| {
        (cell.lit, cell.alarmed) = (true, true);
        log(cell, "cause");
    });
    sim.schedule_fn(at(1.0), |dish| log(dish, "queued"));
    let expected = ["cause", "urgent", "queued", "flash", "low"].map(|what| (1.0, what));
    assert_eq!(log_until(&mut sim, 99.0), expected);
}

#[test]
fn a_condition_follows_the_current_action() {
    let (mut sim, id) = dish(false, RANDOM);
    change_at(&mut sim, id, 1.0, |cell| _ = cell.start_action(Swim(2.0)));
    change_at(&mut sim, id, 10.0, |cell| _ = cell.start_action(Swim(5.0)));
    change_at(&mut sim, id, 20.0, |cell| _ = cell.resume());
    assert_eq!(log_until(&mut sim, 99.0), [(13.0, "tire")]);
}

#[test]
fn the_model_is_a_host_too() {
    let (mut sim, _) = dish(false, RANDOM);
    sim.schedule_fn(at(1.0), |dish| dish.pressure = 4);
    assert_eq!(log_until(&mut sim, 99.0), [(2.0, "vent"), (3.0, "vent")]);
}

#[test]
fn an_occurrence_dies_with_its_host() {
    let (mut sim, id) = dish(true, constant(5.0));
    sim.run_until(1.0).unwrap();
    sim.get_mut(id).unwrap().remove();
    sim.spawn(cell(true, constant(9.0)));
    assert_eq!(log_until(&mut sim, 99.0), [(10.0, "burst")]);
}

#[test]
fn a_clone_is_idle_and_has_the_remaining_events_with_fresh_draws() {
    let (mut sim, id) = dish(true, RANDOM);
    sim.run_until(1.0).unwrap();
    let mut original = sim.get_mut(id).unwrap();
    original.detach(Pulse);
    original.start_action(Swim(1.0));
    let mut clone = original.spawn_clone();
    assert!(!clone.is_busy() && !clone.is_attached(Pulse));
    assert_eq!(clone.next_occurrence(Burst), 1.0 + draws()[1]);
    assert_eq!(original.next_occurrence(Burst), draws()[0]);

    sim.run().unwrap();
    assert!(!sim.get_mut(id).unwrap().spawn_clone().is_attached(Burst));
}

#[test]
fn mean_delay_follows_the_state_and_not_the_time_remaining() {
    let (mut sim, id) = dish(true, RANDOM);
    sim.run_until(9.0).unwrap();
    let mut cell = sim.get_mut(id).unwrap();
    assert_eq!(cell.mean_delay(Burst), RANDOM.mean());
    cell.delay = exponential_rate(0.25);
    assert_eq!(cell.checked_mean_delay(Burst), Ok(4.0));
    assert_eq!(cell.next_occurrence(Burst), draws()[0]);
}

#[test]
fn the_checked_mean_delay_must_be_known_finite_and_positive() {
    let cause = |delay| {
        let (mut sim, id) = dish(false, delay);
        let error = sim
            .get_mut(id)
            .unwrap()
            .checked_mean_delay(Burst)
            .unwrap_err();
        assert_eq!(error.action(), Some("Burst"));
        error.kind().clone()
    };
    assert_eq!(cause(RANDOM.at_least(12.0)), ErrorKind::UnknownMean);
    for (delay, value) in [(constant(0.0), "0"), (exponential_rate(0.0), "inf")] {
        let expected = format!("the mean delay is {value}, but must be positive and finite");
        assert_eq!(cause(delay).to_string(), expected);
    }
}

#[agent(events(Looked))]
#[derive(Default)]
struct Spy {
    looks: AtomicU32,
    moves: u32,
}

conditional_event! {
    Looked for Spy {
        when: |spy| spy.looks.fetch_add(1, Ordering::Relaxed) == u32::MAX,
        then: |spy| spy.remove(),
    }
}

#[test]
fn a_condition_is_looked_at_once_for_each_event_that_changes_its_host() {
    let mut sim = Simulation::new(Dish::default(), 1);
    let [moved, _] = [(); 2].map(|()| sim.spawn(Spy::default()).id());
    sim.schedule_fn(every(1.0).count(100), |dish| log(dish, "elsewhere"));
    sim.get_mut(moved)
        .unwrap()
        .schedule_fn(every(1.0).count(3), |spy| {
            spy.moves += 1;
            spy.moves += 1;
        });
    sim.run().unwrap();
    let looks = sim
        .agents::<Spy>()
        .map(|spy| spy.looks.load(Ordering::Relaxed));
    // Since a spy has an atomic, each is looked at once more when the run ends.
    assert_eq!(looks.collect::<Vec<_>>(), [5, 2]);
}
