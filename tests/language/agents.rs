//! Spawning, finding, changing and removing agents.

use modelly::prelude::*;

use crate::lab::{Parcel, Token, Worker, finish, held, job, lab, lab_doing, lab_with_worker, note};

/// Neither it nor its action has any hook, and its model is private and elsewhere.
mod flock {
    use modelly::prelude::*;

    #[agent(actions(Rest))]
    pub struct Hen {
        pub name: String,
    }

    #[action(duration = 3)]
    pub struct Rest;
}

use flock::{Hen, Rest};

#[model(agents(Hen, Fox))]
struct Farm;

#[agent(actions(Rest, Hunt))]
#[derive(Default)]
struct Fox {
    eaten: Vec<String>,
}

#[action(duration = 1)]
struct Hunt {
    prey: Id<Hen>,
}

impl Action<Fox> for Hunt {
    fn on_complete(&mut self, fox: &mut Live<Fox>) {
        let Some(mut hen) = fox.get_mut(self.prey) else {
            return;
        };
        let name = std::mem::take(&mut hen.name);
        hen.remove();
        fox.eaten.push(name);
    }
}

impl Behaviour for Fox {
    fn on_spawn(fox: &mut Live<Self>) {
        let prey = fox.agents::<Hen>().next().map(|hen| hen.id());
        match prey {
            Some(prey) => fox.start_action(Hunt { prey }),
            None => fox.start_action(Rest),
        };
    }
}

fn hen(name: &str) -> Hen {
    Hen {
        name: name.to_owned(),
    }
}

fn farm(hens: &[&str]) -> (Simulation<Farm>, Vec<Id<Hen>>) {
    let mut sim = Simulation::new(Farm, 1);
    let ids = hens.iter().map(|name| sim.spawn(hen(name)).id()).collect();
    (sim, ids)
}

fn names(sim: &Simulation<Farm>) -> Vec<&str> {
    sim.agents::<Hen>()
        .map(|hen| hen.data().name.as_str())
        .collect()
}

#[test]
fn each_type_is_counted_listed_and_numbered_apart() {
    let (mut sim, hens) = farm(&["a", "b"]);
    let fox = sim.spawn(Fox::default()).id();
    assert_eq!((sim.count::<Hen>(), sim.count::<Fox>()), (2, 1));
    assert_eq!(names(&sim), ["a", "b"]);
    assert_eq!(format!("{}, {fox}", hens[1]), "Hen 2, Fox 1");
}

#[test]
fn one_action_serves_several_types_of_agent() {
    let (mut sim, _) = farm(&[]);
    assert!(sim.spawn(Fox::default()).is_doing::<Rest>());
    assert_eq!(sim.spawn(hen("a")).start_action(Rest), ActionState::Active);
    sim.run().unwrap();
    assert_eq!(sim.now(), 3.0);
    assert!(sim.agents::<Hen>().all(|hen| !hen.is_busy()));
}

#[test]
fn a_hook_changes_and_removes_an_agent_of_another_type() {
    let (mut sim, _) = farm(&["a", "b"]);
    let foxes = [(); 2].map(|()| sim.spawn(Fox::default()).id());
    sim.run().unwrap();
    let eaten = foxes.map(|fox| sim.get(fox).unwrap().eaten.concat());
    assert_eq!(eaten, ["a", ""]);
    assert_eq!(names(&sim), ["b"]);
}

#[test]
fn a_stale_id_never_finds_the_agent_that_took_its_slot() {
    let (mut sim, hens) = farm(&["a", "b"]);
    sim.get_mut(hens[0]).unwrap().remove();
    let heir = sim.spawn(hen("c")).id();
    assert_eq!(names(&sim), ["c", "b"], "the slot is reused");
    assert!(sim.get(hens[0]).is_none());
    assert!(sim.get_mut(hens[0]).is_none());
    assert!(hens[0] < hens[1] && hens[1] < heir);
}

#[test]
fn a_removed_agent_is_gone_to_others_but_readable_through_its_handle() {
    let (mut sim, hens) = farm(&["a"]);
    let mut removed = sim.get_mut(hens[0]).unwrap();
    removed.remove();
    removed.remove();
    assert!(removed.is_removed() && removed.get(hens[0]).is_none());
    assert_eq!(
        (removed.count::<Hen>(), removed.agents::<Hen>().count()),
        (0, 0)
    );
    removed.spawn(hen("b"));
    assert_eq!(removed.name, "a");
}

#[test]
fn for_each_skips_agents_spawned_or_removed_meanwhile() {
    let (mut sim, hens) = farm(&["a", "b", "c", "d"]);
    sim.get_mut(hens[3]).unwrap().remove();
    let mut visited = Vec::new();
    sim.for_each::<Hen>(|visitor| {
        visited.push(visitor.name.clone());
        if let Some(mut second) = visitor.get_mut(hens[1]) {
            second.remove();
        }
        visitor.spawn(hen("chick"));
    });
    assert_eq!(visited, ["a", "c"]);
    assert_eq!(sim.count::<Hen>(), 4);
}

#[test]
fn on_remove_runs_once_and_may_cancel_the_action() {
    let (mut sim, id) = lab_doing(job("work", 4.0));
    sim.run_until(1.0).unwrap();
    let mut worker = sim.get_mut(id).unwrap();
    worker.on_idle = Some(|_| {});
    worker.on_remove = Some(|worker| {
        note(worker, "leaving");
        worker.cancel_action();
        worker.remove();
    });
    worker.remove();
    assert_eq!(
        finish(&mut sim),
        ["0 start work", "1 leaving", "1 interrupt work 0.25"]
    );
    assert_eq!(sim.count::<Worker>(), 0);
}

#[test]
fn removal_releases_everything_that_the_agent_held() {
    let ((mut sim, id), token) = (lab_with_worker(), Token::default());
    let mut worker = sim.get_mut(id).unwrap();
    worker.token = Some(token.clone());
    worker.start_action(job("kept", 9.0).holding(&token));
    worker.interrupt_for(job("current", 9.0).holding(&token));
    worker.schedule(at(9.0), Parcel(token.clone()));
    worker
        .schedule(every(9.0), Parcel(token.clone()))
        .pause(&mut worker);
    worker.schedule_fn(at(1.0), |worker| {
        note(worker, "leaving");
        worker.remove();
    });
    assert_eq!(held(&token), 5);
    sim.run_until(1.0).unwrap();
    assert_eq!(held(&token), 0);
}

#[test]
fn an_heir_to_a_slot_inherits_no_action() {
    let (mut sim, id) = lab_doing(job("kept", 1.0));
    let mut worker = sim.get_mut(id).unwrap();
    worker.interrupt_for(job("current", 2.0));
    worker.remove();
    let mut heir = sim.spawn(Worker::default());
    assert!(!heir.is_busy() && !heir.resume());
    heir.start_action(job("own", 5.0));
    assert_eq!(finish(&mut sim)[3..], ["0 start own", "5 complete own"]);
}

#[test]
fn a_loop_over_a_selection_gives_ids_and_leaves_the_simulation_free() {
    let mut sim = lab();
    let ids = [(); 3].map(|()| sim.spawn(Worker::default()).id());
    for id in sim.agents::<Worker>().select().take(2) {
        sim.get_mut(id).unwrap().remove();
    }
    assert!(sim.agents::<Worker>().select().into_iter().eq([ids[2]]));
}
