//! Actions that name other participants.

use modelly::prelude::*;

use crate::site::{Hook, Job, Scene, Upset, What, job, site, site_with};

#[test]
fn a_joint_action_waits_for_all_and_has_one_clock() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(1.0));
    let b = sim.ask(0.0, 'b', job(2.0));
    let c = sim.ask(0.0, 'c', job(4.0).with(a).with(b));
    sim.run_until(1.5).unwrap();
    assert!(!sim.get(a).unwrap().is_busy());
    sim.run_until(3.0).unwrap();
    for id in [a, b, c] {
        let action = sim.get(id).unwrap().current_action().unwrap();
        assert!(action.is::<Job>());
        assert_eq!(action.progress(), 0.25);
    }
    assert_eq!(sim.starts(), "a@0 b@0 c@2");
    assert_eq!(sim.times(What::Woken), "a@1 c@6 a@6 b@6");
    assert_eq!(sim.get_mut(c).unwrap().who_left(), None);
}

#[test]
fn when_anyone_leaves_the_rest_are_freed_woken_and_told_who() {
    for (leaver, upset) in
        (0..3).flat_map(|leaver| [(leaver, Upset::Cancel), (leaver, Upset::Remove)])
    {
        let mut sim = site();
        let [a, b] = ['a', 'b'].map(|name| sim.person(name));
        let all = [a, b, sim.ask(0.0, 'c', job(4.0).with(a).with(b))];
        sim.schedule_fn(at(1.0), move |site| upset.befall(site, all[leaver]));
        sim.run().unwrap();
        assert_eq!(sim.now(), 1.0);
        for id in all.into_iter().filter(|&id| id != all[leaver]) {
            let woken = sim.times(What::Woken);
            let other = sim.get_mut(id).unwrap();
            assert!(!other.is_busy() && woken.contains(other.name));
            assert_eq!(other.who_left().unwrap(), all[leaver]);
        }
    }
}

#[test]
fn resuming_gathers_the_partners_again() {
    let mut sim = site();
    let a = sim.person('a');
    sim.ask(0.0, 'b', job(4.0).with(a).resuming());
    sim.act(1.0, a, |a| assert!(a.interrupt_for(job(2.0))));
    assert_eq!(sim.starts(), "b@0 a@1 b@3");
    assert_eq!(sim.times(What::Completed), "a@3 b@6");
}

#[test]
fn any_participant_can_finish_an_open_ended_action() {
    let mut sim = site();
    let a = sim.person('a');
    sim.ask(0.0, 'b', job(f64::INFINITY).with(a));
    sim.act(2.0, a, |a| assert!(a.finish_action() && !a.is_busy()));
    sim.run().unwrap();
    assert_eq!(sim.times(What::Completed), "b@2");
}

#[test]
fn an_action_fails_if_its_partner_is_gone_and_never_gets_the_heir_to_its_slot() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(9.0));
    sim.ask(1.0, 'b', job(1.0).with(a));
    sim.act(2.0, a, |a| a.remove());
    sim.run().unwrap();
    sim.person('h');
    sim.ask(3.0, 'c', job(1.0).with(a));
    assert_eq!(sim.starts(), "a@0");
    assert_eq!(sim.times(What::Failed(Failure::PartnerGone)), "b@2 c@3");
}

#[test]
fn a_partner_removed_by_the_starting_hook_breaks_the_action_up() {
    let mut sim = site();
    let [a, b] = ['a', 'b'].map(|name| sim.person(name));
    let meddles = Some((Hook::Start, a, Upset::Remove));
    sim.ask(
        0.0,
        'c',
        Job {
            meddles,
            ..job(4.0).with(a).with(b)
        },
    );
    sim.run().unwrap();
    assert_eq!(sim.times(What::Interrupted(0.0)), "c@0");
    assert!(!sim.get(b).unwrap().is_busy());
}

#[test]
fn agents_that_ask_for_each_other_take_turns() {
    let mut sim = site();
    let ring = ['a', 'b', 'c'].map(|name| sim.person(name));
    for (place, &id) in ring.iter().enumerate() {
        sim.get_mut(id)
            .unwrap()
            .start_action(job(1.0).with(ring[(place + 1) % 3]));
    }
    assert_eq!(sim.starts(), "a@0 c@1 b@2");

    let mut sim = site();
    let [a, b] = ['a', 'b'].map(|name| sim.person(name));
    sim.get_mut(a).unwrap().start_action(job(1.0).with(b));
    sim.get_mut(b).unwrap().start_action(job(1.0).with(a));
    assert_eq!(sim.starts(), "a@0 b@1");
}

#[test]
fn an_agent_that_is_drawn_in_keeps_its_patience() {
    let mut sim = site();
    let vet = sim.ask(0.0, 'v', job(9.0));
    let a = sim.ask(0.0, 'a', job(1.0).with(vet).patient_for(5.0));
    sim.ask(1.0, 'b', job(2.0).with(a));
    assert_eq!(sim.starts(), "v@0 b@1");
    assert_eq!(sim.times(What::Failed(Failure::Reneged)), "a@5");
}

#[test]
fn an_agent_that_is_drawn_in_keeps_its_place_though_the_queue_fills() {
    let (mut sim, team) = site_with(Team::new().queue_limit(1));
    let vet = sim.member('v', team, 0);
    sim.start(0.0, vet, job(5.0));
    let a = sim.ask(0.0, 'a', job(1.0).served_by(team, 0, 1));
    sim.ask(1.0, 'b', job(2.0).with(a));
    sim.ask(2.0, 'c', job(1.0).served_by(team, 0, 1));
    assert_eq!(sim.starts(), "v@0 b@1 a@5 c@6");
}

#[test]
fn partners_freed_together_go_to_the_earliest_request_for_each() {
    let mut sim = site();
    let [x, y] = ['x', 'y'].map(|name| sim.person(name));
    sim.ask(0.0, 'a', job(3.0).with(x).with(y));
    sim.ask(1.0, 'b', job(1.0).with(y));
    sim.ask(2.0, 'c', job(1.0).with(x).with(y));
    assert_eq!(sim.starts(), "a@0 b@3 c@4");
}

#[test]
fn a_request_that_waits_for_a_partner_blocks_nobody() {
    let (mut sim, room) = site_with(Resource::new(1));
    let vet = sim.ask(0.0, 'v', job(5.0));
    sim.ask(1.0, 'a', job(1.0).with(vet).using(room, 1));
    sim.ask(2.0, 'b', job(1.0).using(room, 1));
    assert_eq!(sim.starts(), "v@0 b@2 a@5");
}

#[model(agents(Farmer, Vet))]
struct Parish {
    blamed: Option<modelly::AgentName>,
}

#[agent(actions(TestHerd))]
struct Farmer;

#[agent]
struct Vet;

#[action(agent = Farmer, with = self.0, duration = 4.0)]
struct TestHerd(Id<Vet>);

impl Action<Farmer> for TestHerd {
    fn on_interrupt(&mut self, farmer: &mut Live<Farmer>, _: f64) {
        farmer.model_mut().blamed = farmer.who_left();
    }
}

#[test]
fn a_partner_may_be_of_another_type_and_the_hook_learns_that_it_left() {
    let mut sim = Simulation::new(Parish { blamed: None }, 1);
    let vet = sim.spawn(Vet).id();
    sim.spawn(Farmer).start_action(TestHerd(vet));
    sim.run_until(1.0).unwrap();
    assert_eq!(
        sim.get(vet).unwrap().current_action().unwrap().name(),
        "TestHerd"
    );
    sim.get_mut(vet).unwrap().remove();
    assert_eq!(sim.model().blamed.unwrap(), vet);
}

#[test]
fn a_freed_unit_passes_a_request_whose_partner_is_busy_for_one_whose_partner_is_free() {
    let (mut sim, room) = site_with(Resource::new(1));
    let (busy, free) = (sim.ask(0.0, 'x', job(9.0)), sim.person('y'));
    sim.ask(0.0, 'a', job(3.0).using(room, 1));
    sim.ask(1.0, 'b', job(1.0).using(room, 1).with(busy));
    sim.ask(2.0, 'c', job(1.0).using(room, 1).with(free));
    assert_eq!(sim.starts(), "x@0 a@0 c@3 b@9");
}

#[model(agents(Guest))]
struct Party;

#[agent(actions(Greet, Dine))]
struct Guest;

#[action(agent = Guest, with = self.0, duration = 1.0, if_interrupted = Dine)]
struct Greet(Id<Guest>);

#[action(duration = 5.0)]
struct Dine;

impl Action<Guest> for Greet {
    fn on_fail(&mut self, guest: &mut Live<Guest>, _: Failure, _: f64) {
        guest.for_each::<Guest>(|other| _ = other.cancel_action());
    }
}

#[test]
fn a_partners_removal_spares_one_whom_an_earlier_hook_has_moved_on() {
    let mut sim = Simulation::new(Party, 1);
    let [host, first, second] = [(); 3].map(|()| sim.spawn(Guest).id());
    sim.get_mut(host).unwrap().start_action(Dine);
    for guest in [first, second] {
        sim.get_mut(guest).unwrap().start_action(Greet(host));
    }
    sim.run_until(1.0).unwrap();
    sim.get_mut(host).unwrap().remove();
    sim.run().unwrap();
    assert_eq!(sim.now(), 6.0);
}

#[test]
fn the_successor_of_an_action_that_was_called_away_is_not_given_to_a_later_one() {
    let mut sim = site();
    let a = sim.ask(0.0, 'a', job(9.0).resuming());
    sim.ask(1.0, 'b', job(9.0).with(a).preempting(1.0));
    sim.act(2.0, a, |a| {
        assert!(a.interrupt_for(job(9.0).ranked(2.0).resuming()));
    });
    sim.act(3.0, a, |a| assert!(a.interrupt_for(job(1.0).ranked(3.0))));
    assert_eq!(sim.starts(), "a@0 b@1 a@2 a@3");
}
