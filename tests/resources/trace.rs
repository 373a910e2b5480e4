//! How waits and joint actions show in the trace.

use modelly::Trace;
use modelly::TraceKind::{
    self, Balked, Completed, Failed, Granted, Joined, Reneged, Started, Waiting,
};
use modelly::prelude::*;

#[model(agents(Student))]
struct College {
    room: Resource,
}

#[agent(actions(Study, Present, Nap))]
struct Student;

#[action(agent = Student, uses = room, duration = 5.0, patience = 2.0)]
struct Study;

#[action(agent = Student, with = self.partner, duration = 1.0, completes_if = self.goes_well)]
struct Present {
    partner: Id<Student>,
    goes_well: bool,
}

#[action(duration = 1.0)]
struct Nap;

fn college() -> Simulation<College> {
    let room = Resource::new(1).queue_limit(1);
    let mut sim = Simulation::new(College { room }, 1);
    sim.start_trace(Trace::all());
    sim
}

/// Runs to the end, and gives what became of one student's actions.
fn story(sim: &mut Simulation<College>, id: Id<Student>) -> Vec<(f64, TraceKind)> {
    sim.run().unwrap();
    let entries = sim.trace().unwrap().entries.iter();
    entries
        .filter(|entry| entry.name.is_some() && entry.agent.is_some_and(|agent| agent == id))
        .map(|entry| (entry.time, entry.kind))
        .collect()
}

#[test]
fn a_grant_a_reneging_and_a_balk_are_told_apart() {
    let mut sim = college();
    let [a, b, c] = [(); 3].map(|()| sim.spawn(Student).id());
    sim.for_each::<Student>(|student| _ = student.start_action(Study));
    assert_eq!(
        story(&mut sim, a),
        [(0.0, Granted), (0.0, Started), (5.0, Completed)]
    );
    assert_eq!(story(&mut sim, b), [(0.0, Waiting), (2.0, Reneged)]);
    assert_eq!(story(&mut sim, c), [(0.0, Waiting), (0.0, Balked)]);
}

#[test]
fn an_action_that_needs_nothing_has_no_grant() {
    let mut sim = college();
    let id = sim.spawn(Student).id();
    sim.get_mut(id).unwrap().start_action(Nap);
    assert_eq!(story(&mut sim, id), [(0.0, Started), (1.0, Completed)]);
}

#[test]
fn a_partner_joins_and_shares_the_leaders_ending() {
    for (goes_well, ending) in [(true, Completed), (false, Failed)] {
        let mut sim = college();
        let [leader, partner] = [(); 2].map(|()| sim.spawn(Student).id());
        sim.get_mut(leader)
            .unwrap()
            .start_action(Present { partner, goes_well });
        assert_eq!(story(&mut sim, partner), [(0.0, Joined), (1.0, ending)]);
        assert_eq!(story(&mut sim, leader).last(), Some(&(1.0, ending)));
    }
}
