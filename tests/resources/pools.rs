//! Picking items from pools and members from teams.

use modelly::prelude::*;

use crate::site::{Scene, Upset, job, site, site_with};

#[test]
fn a_request_learns_its_unit_and_blocks_nobody_while_nothing_matches() {
    let mut sim = site();
    let berths = sim.berths(&[100, 200]);
    sim.ask(0.0, 'a', job(5.0).at_berths(berths, 150, 1));
    sim.ask(1.0, 'b', job(1.0).at_berths(berths, 150, 1));
    sim.ask(1.0, 'c', job(1.0).at_berths(berths, 250, 1));
    sim.ask(2.0, 'd', job(1.0).at_berths(berths, 50, 1));
    sim.schedule_fn(at(7.0), move |site| berths.add(site, 300));
    assert_eq!(sim.starts(), "a@0 d@2 b@5 c@7");
    let lengths = ['a', 'b', 'c', 'd'].map(|name| sim.model().granted[&name].0[0]);
    assert_eq!(lengths, [200, 200, 300, 100]);
}

#[test]
fn the_longest_idle_match_is_chosen_and_joins_the_action() {
    let (mut sim, team) = site_with(Team::new());
    let [_, y, z] =
        [('x', 0), ('y', 1), ('z', 1)].map(|(name, skill)| sim.member(name, team, skill));
    sim.start(0.0, y, job(1.0));
    sim.ask(2.0, 'a', job(2.0).served_by(team, 1, 1));
    sim.run_until(3.0).unwrap();
    assert_eq!(sim.model().granted[&'a'].1, [z]);
    assert_eq!(
        sim.get(z).unwrap().current_action().unwrap().progress(),
        0.5
    );
    assert_eq!(team.free_units(&sim), 2);
}

#[test]
fn priorities_and_patience_come_with_a_team() {
    let (mut sim, team) = site_with(Team::new().by_priority());
    sim.member('x', team, 5);
    sim.ask(0.0, 'a', job(2.0).served_by(team, 0, 1));
    sim.ask(0.0, 'b', job(1.0).served_by(team, 1, 1));
    sim.ask(0.0, 'c', job(1.0).served_by(team, 2, 1).ranked(1.0));
    sim.ask(
        0.0,
        'd',
        job(1.0).served_by(team, 3, 1).ranked(2.0).patient_for(1.0),
    );
    assert_eq!(sim.starts(), "a@0 c@2 b@3");
    assert_eq!(team.usage(&sim).reneged, 1);
}

#[test]
fn a_member_who_comes_to_match_is_granted() {
    let (mut sim, team) = site_with(Team::new());
    let x = sim.member('x', team, 0);
    sim.ask(0.0, 'a', job(1.0).served_by(team, 1, 1));
    sim.act(3.0, x, |x| x.skill = 1);
    assert_eq!(sim.starts(), "a@3");
}

#[test]
fn a_member_of_two_teams_serves_one_at_a_time() {
    let (mut sim, sales) = site_with(Team::new());
    let support = sim.add("support", Team::new());
    let x = sim.member('x', sales, 0);
    support.enlist(&mut sim.get_mut(x).unwrap());
    sim.ask(0.0, 'a', job(2.0).served_by(sales, 0, 1));
    sim.ask(0.0, 'b', job(1.0).served_by(support, 0, 1));
    assert_eq!(sim.starts(), "a@0 b@2");
}

#[test]
fn a_member_who_leaves_is_replaced_on_resuming() {
    let (mut sim, team) = site_with(Team::new());
    let [x, y] = ['x', 'y'].map(|name| sim.member(name, team, 0));
    sim.ask(0.0, 'a', job(4.0).served_by(team, 0, 1).resuming());
    sim.act(1.0, x, |x| x.remove());
    assert_eq!(sim.starts(), "a@0 a@1");
    assert_eq!((sim.now(), &sim.model().granted[&'a'].1), (4.0, &vec![y]));
}

#[test]
fn a_waiter_who_enlists_serves_those_behind_it_but_never_itself() {
    let (mut sim, team) = site_with(Team::new());
    let [a, _] = ['a', 'b'].map(|name| sim.ask(0.0, name, job(1.0).served_by(team, 0, 1)));
    sim.act(1.0, a, move |a| team.enlist(a));
    assert_eq!(sim.starts(), "b@1");
}

#[test]
fn a_unit_freed_later_in_the_event_of_a_request_goes_to_the_queue() {
    let mut sim = site();
    let berths = sim.berths(&[100]);
    let [a, _] = ['a', 'b'].map(|name| sim.ask(0.0, name, job(5.0).at_berths(berths, 0, 1)));
    let c = sim.person('c');
    sim.act(1.0, c, move |c| {
        c.start_action(job(1.0).at_berths(berths, 0, 1));
        Upset::Cancel.befall(c, a);
    });
    assert_eq!(sim.starts(), "a@0 b@1 c@6");
}

#[test]
fn things_freed_together_go_to_the_earliest_request_for_each() {
    let (mut sim, tug) = site_with(Resource::new(1));
    let berths = sim.berths(&[100]);
    sim.ask(0.0, 'a', job(3.0).using(tug, 1).at_berths(berths, 0, 1));
    sim.ask(1.0, 'b', job(1.0).at_berths(berths, 0, 1));
    sim.ask(2.0, 'c', job(1.0).using(tug, 1).at_berths(berths, 0, 1));
    assert_eq!(sim.starts(), "a@0 b@3 c@4");
}

#[test]
fn a_request_is_not_hidden_by_its_like_that_is_held_up_in_another_queue() {
    let (mut sim, tugs) = site_with(Resource::new(2).by_priority());
    let berths = sim.berths(&[100]);
    sim.ask(0.0, 'a', job(9.0).using(tugs, 1));
    sim.ask(0.0, 'b', job(3.0).at_berths(berths, 0, 1));
    sim.ask(1.0, 'h', job(1.0).using(tugs, 2).ranked(1.0));
    sim.ask(1.0, 'c', job(1.0).using(tugs, 1).at_berths(berths, 0, 1));
    sim.ask(
        2.0,
        'd',
        job(1.0).using(tugs, 1).at_berths(berths, 0, 1).ranked(2.0),
    );
    assert_eq!(sim.starts(), "a@0 b@0 d@3 h@9 c@10");
}

#[model(agents(Ship))]
struct Harbour {
    berths: Pool<u32>,
}

#[agent(actions(Moor, Raft, Call, Dock, Sail))]
struct Ship {
    length: u32,
}

#[action(agent = Ship, duration = 1.0, keeps = |ship| ship.model().berths
    .matching(ship.length, |ship, berth| berth >= ship).preferring(|ship, berth| f64::from(berth - ship)))]
struct Moor;

#[action(agent = Ship, duration = 1.0, uses = (berths, berths.matching(300, |least, berth| berth >= least)))]
struct Raft;

#[action(agent = Ship, duration = 1.0, releases = berths)]
struct Sail;

fn harbour() -> (Simulation<Harbour>, Pool<u32>) {
    let mut sim = Simulation::new(
        Harbour {
            berths: Pool::new(),
        },
        1,
    );
    let berths = sim.model().berths;
    for length in [300, 100, 200] {
        berths.add(&mut sim, length);
    }
    (sim, berths)
}

#[test]
fn the_preferred_match_is_kept_until_it_is_released() {
    let (mut sim, berths) = harbour();
    let ship = sim.spawn(Ship { length: 150 }).id();
    sim.get_mut(ship).unwrap().start_action(Moor);
    sim.run().unwrap();
    assert_eq!(berths.free_units(&sim), 2);
    let mut ship = sim.get_mut(ship).unwrap();
    assert!(berths.granted(&ship).eq(&[200]));
    ship.start_action(Sail);
    sim.run().unwrap();
    assert_eq!(berths.free_units(&sim), 3);
}

#[test]
fn a_loose_need_leaves_the_only_match_to_a_strict_one() {
    let (mut sim, berths) = harbour();
    let ship = sim.spawn(Ship { length: 0 }).id();
    sim.get_mut(ship).unwrap().start_action(Raft);
    sim.run_until(0.5).unwrap();
    assert!(berths.granted(&sim.get_mut(ship).unwrap()).eq(&[100, 300]));
}

#[test]
fn a_hook_releases_what_is_kept_once() {
    let (mut sim, berths) = harbour();
    let ship = sim.spawn(Ship { length: 150 }).id();
    sim.get_mut(ship).unwrap().start_action(Moor);
    sim.run().unwrap();
    let mut ship = sim.get_mut(ship).unwrap();
    assert!(berths.release(&mut ship));
    assert!(!berths.release(&mut ship));
    assert_eq!(berths.free_units(&sim), 3);
}

#[action(agent = Ship, duration = 1.0,
         uses = berths.preferring((), |(), &berth| if berth == 100 { -0.0 } else { 0.0 }))]
struct Call;

#[test]
fn costs_of_zero_and_negative_zero_are_equal_and_the_longest_idle_is_chosen() {
    let (mut sim, berths) = harbour();
    let ship = sim.spawn(Ship { length: 0 }).id();
    sim.get_mut(ship).unwrap().start_action(Call);
    sim.run_until(0.5).unwrap();
    assert!(berths.granted(&sim.get_mut(ship).unwrap()).eq(&[300]));
}

#[action(agent = Ship, duration = 1.0, uses = berths.matching((), |(), &berth| berth > 300))]
struct Dock;

#[test]
fn a_request_with_only_a_preference_is_not_hidden_by_one_with_a_filter() {
    let (mut sim, berths) = harbour();
    sim.spawn(Ship { length: 0 }).start_action(Dock);
    for _ in 0..4 {
        sim.spawn(Ship { length: 0 }).start_action(Call);
    }
    sim.run().unwrap();
    assert_eq!((sim.now(), berths.queue_length(&sim)), (2.0, 1));
}

#[test]
fn a_request_for_any_unit_does_not_wait_behind_one_with_a_filter() {
    #[model(agents(Ship))]
    #[derive(Default)]
    struct Port {
        berths: Pool<u32>,
    }

    #[agent(actions(Moor), starts = Moor)]
    struct Ship(Option<u32>);

    #[action(agent = Ship, duration = 1.0, then = leave, uses = |ship| {
        let berths = ship.model().berths;
        let fitting = ship.0.map(|length| berths.matching(length, |ship, berth| berth >= ship));
        (fitting, ship.0.is_none().then_some(berths))
    })]
    struct Moor;

    let mut sim = Simulation::new(Port::default(), 1);
    sim.model().berths.add(&mut sim, 1);
    for length in [None, Some(5), None] {
        sim.spawn(Ship(length));
    }
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.count::<Ship>()), (2.0, 1));
}
