//! Changes of priority, kept units, hand-overs, batches and breakdowns.

use modelly::prelude::*;

use crate::plant::Errand::{Hold, Keep, KeepUnsaid, Receive, Seize, Send, Use};
use crate::plant::{Sim, plant, send, story};

const EVER: f64 = f64::INFINITY;

fn first(sim: &Sim) -> Resource {
    sim.model().units[0]
}

#[test]
fn a_wait_whose_priority_rises_keeps_its_time_and_its_patience() {
    for (limit, expected) in [
        (EVER, "a done@10, c done@11, b done@12"),
        (6.0, "c reneged@8, a done@10, b done@11"),
    ] {
        let mut sim = plant(Resource::new(1));
        send(&mut sim, 0.0, 'a', 0, Use(10.0, EVER));
        send(&mut sim, 1.0, 'b', 0, Use(1.0, EVER));
        let late = send(&mut sim, 2.0, 'c', 0, Use(1.0, limit));
        sim.run_until(5.0).unwrap();
        let mut late = sim.get_mut(late).unwrap();
        late.rank = 1;
        assert!(late.requeue());
        assert_eq!(story(&mut sim), expected);
        let usage = first(&sim).usage(&sim);
        let expected = if limit == EVER { (18.0, 0) } else { (9.0, 1) };
        assert_eq!((usage.waits.total(), usage.reneged), expected);
    }
}

#[test]
fn a_wait_moves_to_another_queue() {
    let mut sim = plant(Resource::new(1));
    send(&mut sim, 0.0, 'a', 0, Use(10.0, EVER));
    let mover = send(&mut sim, 1.0, 'b', 0, Use(1.0, EVER));
    sim.run_until(4.0).unwrap();
    let mut mover = sim.get_mut(mover).unwrap();
    mover.choice = 1;
    mover.requeue();
    assert_eq!(story(&mut sim), "b done@5, a done@10");
    assert_eq!(sim.model().units[1].usage(&sim).waits.mean(), 3.0);
}

#[test]
fn a_kept_unit_is_preempted_and_its_holder_waits_to_have_it_back() {
    let mut sim = plant(Resource::new(1));
    send(&mut sim, 0.0, 'a', 0, Keep(1, 10.0));
    send(&mut sim, 2.0, 'b', 1, Seize(4.0));
    assert_eq!(story(&mut sim), "b done@6, a done@14");
}

#[test]
fn needing_a_kept_unit_of_which_nothing_was_said_is_an_error() {
    let mut sim = plant(Resource::new(1));
    send(&mut sim, 0.0, 'a', 0, KeepUnsaid(10.0));
    send(&mut sim, 2.0, 'b', 1, Seize(4.0));
    assert!(sim.run().unwrap_err().to_string().contains("if_evicted"));
}

#[test]
fn kept_units_are_given_back_in_part() {
    let mut sim = plant(Resource::new(2));
    send(&mut sim, 0.0, 'a', 0, Keep(2, 10.0));
    send(&mut sim, 0.0, 'b', 0, Use(20.0, EVER));
    send(&mut sim, 0.0, 'c', 0, Use(20.0, EVER));
    assert_eq!(story(&mut sim), "a done@10, b done@25, c done@30");
}

#[test]
fn a_new_shift_starts_on_time_while_the_old_one_finishes_or_hands_back() {
    let staff = Resource::new(1).handing_over();
    for (staff, expected, overtime) in [
        (staff, "b done@9, a done@11", 3.0),
        (staff.evicting(), "a done@11, b done@12", 0.0),
    ] {
        let mut sim = plant(staff);
        first(&sim).follow_shifts(&mut sim, [(0.0, 1), (8.0, 1)], 100.0);
        send(&mut sim, 6.0, 'a', 0, Use(5.0, EVER));
        send(&mut sim, 7.0, 'b', 0, Use(1.0, EVER));
        assert_eq!(story(&mut sim), expected);
        assert_eq!(first(&sim).usage(&sim).overtime, overtime);
    }
}

#[test]
fn work_that_is_handed_back_counts_as_preempted_and_goes_before_the_more_urgent() {
    let mut sim = plant(Resource::new(1).handing_over().evicting());
    first(&sim).follow_shifts(&mut sim, [(0.0, 1), (8.0, 1)], 100.0);
    send(&mut sim, 6.0, 'a', 0, Use(5.0, EVER));
    send(&mut sim, 7.0, 'b', 3, Use(1.0, EVER));
    assert_eq!(story(&mut sim), "a done@11, b done@12");
    assert_eq!(first(&sim).usage(&sim).preempted, 1);
}

#[test]
fn a_batch_goes_when_it_is_full_or_its_time_is_up() {
    let mut sim = plant(Resource::new(1).in_batches(2, 5.0));
    for (time, name) in [(0.0, 'a'), (1.0, 'b'), (2.0, 'c')] {
        send(&mut sim, time, name, 0, Use(10.0, EVER));
    }
    assert_eq!(story(&mut sim), "a done@11, b done@11, c done@26");
    assert_eq!(first(&sim).usage(&sim).batches.mean(), 1.5);
}

#[test]
fn as_many_items_are_taken_as_have_come_by_a_time() {
    for (letters, expected) in [(0, "a none@5"), (2, "a 2@5"), (3, "a 3@3")] {
        let mut sim = plant(Resource::new(1));
        let to = send(&mut sim, 0.0, 'a', 0, Receive(3, 5.0));
        for time in 1..=letters {
            send(&mut sim, time.into(), 's', 0, Send(to));
        }
        let story = story(&mut sim);
        assert!(story.contains(expected), "{story}");
    }
}

#[test]
fn a_machine_wears_only_at_work_and_its_use_is_split_by_step() {
    let mut sim = plant(Resource::new(1));
    first(&sim).breaks_down(&mut sim, Uptime::Busy(constant(4.0)), constant(10.0));
    send(&mut sim, 100.0, 'a', 0, Hold(3.0, 7.0));
    assert_eq!(story(&mut sim), "a done@120");
    assert_eq!(first(&sim).usage(&sim).breakdowns, 1);
    let shares = first(&sim).use_by_step(&sim);
    let times = ["SetUp", "Work", "repair"].map(|step| (shares[step] * 120.0).round());
    assert_eq!(times, [3.0, 7.0, 10.0], "{shares:?}");
}

#[test]
fn breakdowns_by_the_calendar_delay_work_but_do_not_keep_a_run_going() {
    let mut sim = plant(Resource::new(1));
    first(&sim).breaks_down(&mut sim, Uptime::Calendar(constant(4.0)), constant(10.0));
    send(&mut sim, 3.0, 'a', 0, Use(6.0, EVER));
    assert_eq!(story(&mut sim), "a done@29");
    assert_eq!(sim.now(), 29.0);
}

#[test]
fn machines_that_fail_by_the_calendar_have_the_textbook_availability() {
    let mut sim = plant(Resource::new(50));
    let uptime = Uptime::Calendar(exponential_mean(9.0));
    first(&sim).breaks_down(&mut sim, uptime, exponential_mean(1.0));
    sim.run_until(2_000.0).unwrap();
    // There are 10,000 cycles, so the standard error is 0.0013.
    assert!((first(&sim).use_by_step(&sim)["repair"] - 0.1).abs() < 0.005);
}

#[test]
fn a_store_gives_its_items_by_priority_and_then_by_age() {
    let mut sim = plant(Resource::new(1));
    let shelf = sim.add("shelf", Store::default());
    for (item, priority) in [('a', 0), ('b', 2), ('c', -1), ('d', 2), ('e', 0)] {
        shelf
            .with_priority(priority)
            .try_put(&mut sim, item)
            .unwrap();
    }
    let taken: String = std::iter::from_fn(|| shelf.try_take(&mut sim)).collect();
    assert_eq!(taken, "bdaec");
}

#[test]
fn a_batch_of_items_is_taken_whole_and_split_again() {
    #[model(agents(Packer))]
    struct Line {
        belts: [Store<u32>; 2],
    }

    #[agent(starts = pack)]
    struct Packer;

    #[pathway]
    fn pack(packer: &mut Live<Packer>) {
        step!(Gather, takes = belts[0].units(3), duration = 5);
        let batch: Vec<u32> = packer.model().belts[0].collect_all(packer);
        step!(Split, puts = belts[1].items(batch.clone()));
    }

    let mut sim = Simulation::new(
        Line {
            belts: [Store::new(9); 2],
        },
        1,
    );
    let [before, after] = sim.model().belts;
    sim.spawn(Packer);
    for item in 1..=4 {
        before.try_put(&mut sim, item).unwrap();
    }
    sim.run().unwrap();
    let packed: Vec<_> = std::iter::from_fn(|| after.try_take(&mut sim)).collect();
    assert_eq!(
        (sim.now(), before.count(&sim), packed),
        (5.0, 1, vec![1, 2, 3])
    );
}
