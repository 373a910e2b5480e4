//! A handle or an id of one simulation reaches nothing else in another.

use modelly::EventStatus;
use modelly::prelude::*;

use crate::panic_of;

#[model(agents(Nurse))]
#[derive(Clone)]
struct Ward {
    bays: Vec<Resource>,
    tallies: Vec<Tally>,
    crew: Resource,
    waits: Tally,
}

#[agent(actions(Muster))]
#[derive(Clone)]
struct Nurse;

#[action(agent = Nurse, uses = self.0, duration = 1.0)]
#[derive(Clone)]
struct Muster(Resource);

fn ward(bays: usize) -> Simulation<Ward> {
    let (tallies, bays) = (vec![Tally::new(); bays], vec![Resource::new(99); bays]);
    Simulation::new(
        Ward {
            bays,
            tallies,
            crew: Resource::new(10),
            waits: Tally::new(),
        },
        1,
    )
}

#[test]
fn a_handle_finds_its_own_part_or_is_refused() {
    let Ward { crew, waits, .. } = *ward(0).model();
    assert_eq!(crew.capacity(&ward(0)), 10);
    let messages = [
        panic_of(|| _ = crew.capacity(&ward(3))),
        panic_of(|| waits.record(&mut ward(3), 1)),
        panic_of(|| _ = ward(3).spawn(Nurse).start_action(Muster(crew))),
    ];
    assert!(
        messages
            .iter()
            .all(|message| message.contains("belongs to another simulation"))
    );
}

#[test]
fn a_part_that_is_added_after_a_fork_is_not_in_the_fork() {
    let mut sim = ward(0);
    let mut fork = sim.fork().unwrap();
    let lifts = sim.add("lifts", Resource::new(3));
    _ = fork.add("stairs", Resource::new(7));
    assert!(panic_of(|| _ = lifts.capacity(&fork)).contains("added to a fork"));
}

#[test]
fn an_id_finds_nobody_in_another_simulation() {
    let (mut sim, mut other) = (ward(0), ward(0));
    let first = sim.spawn(Nurse).id();
    other.spawn(Nurse);
    let mut fork = sim.fork().unwrap();
    let second = sim.spawn(Nurse).id();
    fork.spawn(Nurse);
    let found = [other.get(first), fork.get(first), fork.get(second)];
    assert_eq!(found.map(|nurse| nurse.is_some()), [false, true, false]);
}

#[test]
fn an_event_handle_cancels_nothing_in_another_simulation() {
    let (mut sim, mut other) = (ward(0), ward(0));
    let stranger = sim.schedule_fn(at(1.0), |_| {});
    let own = other.schedule_fn(at(2.0), |_| {});
    assert!(!stranger.cancel(&mut other));
    assert_eq!(own.status(&other), EventStatus::Pending);
}
