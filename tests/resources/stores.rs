//! Stores of items and containers of an amount.

use modelly::ErrorKind;
use modelly::prelude::*;

use crate::site::{Scene, What, job, site_with};

#[model(agents(Clerk))]
struct Office {
    tray: Store<u32>,
    read: Vec<(f64, u32)>,
}

#[agent(actions(Post, Read, Shred))]
struct Clerk;

#[action(agent = Clerk, puts = tray.item(self.0), duration = 0.0, then = leave)]
struct Post(u32);

/// Takes so many of any letters, and so many even ones.
#[action(agent = Clerk, duration = 0.0, then = leave,
         takes = (tray.units(self.0), tray.matching((), |(), letter| letter.is_multiple_of(2)).units(self.1)))]
struct Read(u32, u32);

impl Action<Clerk> for Read {
    fn on_start(&mut self, clerk: &mut Live<Clerk>) {
        let (tray, now) = (clerk.model().tray, clerk.now());
        while let Some(&letter) = tray.granted(clerk) {
            assert_eq!(tray.collect(clerk), Some(letter));
            clerk.model_mut().read.push((now, letter));
        }
    }
}

/// An office with these letters posted and these readings begun, each at its time.
fn office(room: u32, posts: &[(f64, u32)], reads: &[(f64, u32, u32)]) -> Simulation<Office> {
    let mut sim = Simulation::new(
        Office {
            tray: Store::new(room),
            read: Vec::new(),
        },
        1,
    );
    for &(time, letter) in posts {
        sim.schedule_fn(at(time), move |office| {
            _ = office.spawn(Clerk).start_action(Post(letter));
        });
    }
    for &(time, any, even) in reads {
        sim.schedule_fn(at(time), move |office| {
            _ = office.spawn(Clerk).start_action(Read(any, even));
        });
    }
    sim
}

fn letters_read(mut sim: Simulation<Office>) -> Vec<(f64, u32)> {
    sim.run().unwrap();
    sim.model().read.clone()
}

#[test]
fn a_reader_waits_for_a_message_and_gets_the_oldest() {
    let sim = office(
        9,
        &[(1.0, 7), (2.0, 8), (3.0, 9)],
        &[(0.0, 1, 0), (4.0, 1, 0)],
    );
    assert_eq!(letters_read(sim), [(1.0, 7), (4.0, 8)]);
}

#[test]
fn a_put_waits_for_room() {
    let mut sim = office(
        1,
        &[(0.0, 1), (0.0, 2), (0.0, 3)],
        &[(5.0, 1, 0), (6.0, 1, 0), (7.0, 1, 0)],
    );
    sim.run_until(4.0).unwrap();
    assert_eq!((sim.model().tray.count(&sim), sim.count::<Clerk>()), (1, 2));
    assert_eq!(letters_read(sim), [(5.0, 1), (6.0, 2), (7.0, 3)]);
}

#[test]
fn a_filtered_take_blocks_nobody() {
    let sim = office(
        9,
        &[(0.0, 1), (0.0, 3), (3.0, 4)],
        &[(1.0, 0, 1), (2.0, 1, 0)],
    );
    assert_eq!(letters_read(sim), [(2.0, 1), (3.0, 4)]);
}

#[test]
fn one_item_does_not_meet_both_a_filtered_and_a_plain_need() {
    let sim = office(9, &[(0.0, 2), (2.0, 3)], &[(1.0, 1, 1)]);
    assert_eq!(letters_read(sim), [(2.0, 2), (2.0, 3)]);
}

#[test]
fn taking_more_items_than_a_store_can_hold_is_an_error() {
    for (any, even) in [(3, 0), (0, 3), (2, 1)] {
        let error = office(2, &[], &[(0.0, any, even)]).run().unwrap_err();
        assert!(matches!(
            error.kind(),
            ErrorKind::NeverEnough { amount: 3.0, .. }
        ));
    }
}

#[test]
fn trying_a_store_neither_waits_nor_jumps_the_queue() {
    let mut sim = office(1, &[], &[(0.0, 1, 0)]);
    let tray = sim.model().tray;
    sim.run().unwrap();
    assert_eq!(tray.try_put(&mut sim, 1), Ok(()));
    assert_eq!(tray.try_put(&mut sim, 2), Err(2));
    assert_eq!(tray.try_take(&mut sim), None);
    sim.run().unwrap();
    assert_eq!(tray.try_put(&mut sim, 3), Ok(()));
    assert_eq!(tray.try_take(&mut sim), Some(3));
    assert_eq!(sim.model().read, [(0.0, 1)]);
}

#[test]
fn a_container_makes_takers_wait_for_contents_and_putters_for_room() {
    let (mut sim, tank) = site_with(Container::new(10.0).holding(4.0));
    sim.ask(0.0, 'a', job(1.0).moving(tank, -6.0));
    sim.ask(1.0, 'b', job(1.0).moving(tank, -1.0));
    sim.ask(2.0, 'c', job(1.0).moving(tank, 5.0));
    sim.ask(3.0, 'd', job(1.0).moving(tank, 9.0));
    sim.schedule_fn(at(4.0), move |site| {
        assert!(!tank.try_put(site, 1.0) && !tank.try_take(site, 3.0));
        assert!(tank.try_take(site, 1.5));
    });
    assert_eq!(sim.starts(), "c@2 a@2 b@2 d@4");
    assert_eq!(tank.level(&sim), 9.5);
}

#[test]
fn setting_the_level_serves_takers_and_makes_room_for_putters() {
    let (mut sim, tank) = site_with(Container::new(10.0).holding(1.0));
    sim.ask(0.0, 'a', job(1.0).moving(tank, -6.0));
    sim.schedule_fn(at(2.0), move |site| tank.set_level(site, 10));
    sim.ask(3.0, 'b', job(1.0).moving(tank, 9.0));
    sim.schedule_fn(at(5.0), move |site| tank.set_level(site, 0.5));
    assert_eq!(sim.starts(), "a@2 b@5");
    for level in [10.5, -1.0, f64::NAN] {
        tank.set_level(&mut sim, level);
        let error = sim.run().unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::BadValue { .. }));
    }
    assert_eq!(tank.level(&sim), 9.5);
}

#[test]
fn a_container_may_have_no_capacity() {
    let (mut sim, tank) = site_with(Container::new(0.0));
    assert!(!tank.try_put(&mut sim, 1.0) && !tank.try_take(&mut sim, 1.0));
    sim.run().unwrap();
}

#[test]
fn decimal_amounts_add_up_as_written() {
    let (mut sim, tank) = site_with(Container::new(0.3).holding(0.3));
    for name in ['a', 'b', 'c', 'd'] {
        sim.ask(0.0, name, job(1.0).moving(tank, -0.1));
    }
    sim.ask(1.0, 'e', job(1.0).moving(tank, 0.1 + 0.2));
    assert_eq!(sim.starts(), "a@0 b@0 c@0 e@1 d@1");
}

#[test]
fn a_container_that_starts_overfull_is_an_error() {
    let (mut sim, _) = site_with(Container::new(1.0).holding(2.0));
    assert!(matches!(
        sim.run().unwrap_err().kind(),
        ErrorKind::BadParameter(_)
    ));
}

#[test]
fn a_consumer_who_waits_for_supply_does_not_keep_the_worker_from_its_producer() {
    let (mut sim, tank) = site_with(Container::new(10.0));
    let worker = sim.add("worker", Resource::new(1));
    sim.ask(0.0, 'c', job(1.0).using(worker, 1).moving(tank, -5.0));
    sim.ask(1.0, 'p', job(1.0).using(worker, 1).moving(tank, 5.0));
    assert_eq!(sim.run().unwrap().waiting, []);
    assert_eq!(sim.times(What::Started), "p@1 c@2");
}

#[test]
fn a_waiter_for_any_item_is_not_hidden_by_one_with_a_filter() {
    let sim = office(9, &[(2.0, 1)], &[(0.0, 0, 1), (1.0, 1, 0)]);
    assert_eq!(letters_read(sim), [(2.0, 1)]);
}

#[action(agent = Clerk, takes = self.0, duration = 0.0, then = leave)]
struct Shred(Store<u32>);

#[test]
fn a_plain_take_that_may_overtake_is_not_hidden_by_one_with_a_filter() {
    let (tray, read) = (Store::new(9).overtaking(), Vec::new());
    let mut sim = Simulation::new(Office { tray, read }, 1);
    let tray = sim.model().tray;
    sim.spawn(Clerk).start_action(Read(0, 1));
    sim.spawn(Clerk).start_action(Shred(tray));
    sim.run().unwrap();
    assert_eq!(tray.try_put(&mut sim, 1), Ok(()));
    sim.run().unwrap();
    assert_eq!((tray.count(&sim), tray.queue_length(&sim)), (0, 1));
}

#[test]
fn trying_a_store_passes_a_waiter_who_blocks_nobody() {
    let mut sim = office(9, &[(0.0, 1), (0.0, 3)], &[(1.0, 0, 1)]);
    let tray = sim.model().tray;
    sim.run().unwrap();
    assert_eq!((tray.count(&sim), tray.queue_length(&sim)), (2, 1));
    assert_eq!(tray.try_take(&mut sim), Some(1));
}

#[test]
fn trying_to_take_is_not_held_up_by_one_who_has_just_asked_to_put() {
    let mut sim = office(1, &[(0.0, 1)], &[]);
    let tray = sim.model().tray;
    sim.run().unwrap();
    sim.spawn(Clerk).start_action(Post(2));
    assert_eq!(tray.try_take(&mut sim), Some(1));
}

#[test]
fn a_containers_utilisation_is_how_full_it_was_on_average() {
    let (mut sim, tank) = site_with(Container::new(8.0).holding(2.0));
    sim.run_until(3.0).unwrap();
    assert!(tank.try_put(&mut sim, 4.0));
    sim.run_until(4.0).unwrap();
    assert_eq!(tank.usage(&sim).utilisation, (3.0 * 2.0 + 6.0) / 4.0 / 8.0);
}

#[test]
fn a_container_of_negative_capacity_is_an_error() {
    let (mut sim, _) = site_with(Container::new(-1.0));
    assert!(matches!(
        sim.run().unwrap_err().kind(),
        ErrorKind::BadParameter(_)
    ));
}

#[test]
fn a_level_can_be_set_up_or_down_and_leaves_the_rest_as_room() {
    let (mut sim, tank) = site_with(Container::new(10.0).holding(4.0));
    for level in [9.0, 2.0, 3.0] {
        tank.set_level(&mut sim, level);
        assert_eq!(tank.level(&sim), level);
    }
    assert!(!tank.try_put(&mut sim, 7.5) && tank.try_put(&mut sim, 7.0));
}
