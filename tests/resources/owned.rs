//! Parts in the fields of agents.

use modelly::prelude::*;

use crate::plant::Errand::Send;
use crate::plant::{hand, plant, send, story};

#[test]
fn those_who_wait_for_a_part_fail_when_its_owner_goes() {
    let mut sim = plant(Resource::new(1));
    let owner = sim.spawn(hand('o', 0)).id();
    for name in "abcde".chars() {
        send(&mut sim, 0.0, name, 0, Send(owner));
    }
    sim.run_until(5.0).unwrap();
    sim.get_mut(owner).unwrap().remove();
    assert_eq!(
        story(&mut sim),
        "a done@0, b done@0, c done@0, d gone@5, e gone@5"
    );
}

#[test]
fn one_who_waits_alone_for_a_part_fails_when_its_owner_goes() {
    let mut sim = plant(Resource::new(1));
    let [owner, other] = ['o', 'p'].map(|name| sim.spawn(hand(name, 0)).id());
    for to in [other, owner] {
        for name in "abcd".chars() {
            send(&mut sim, 0.0, name, 0, Send(to));
        }
    }
    sim.run_until(5.0).unwrap();
    sim.get_mut(owner).unwrap().remove();
    let story = story(&mut sim);
    assert!(story.ends_with("c done@0, d gone@5"), "{story}");
    assert_eq!(sim.run().unwrap().waiting.len(), 1);
}

#[test]
fn an_old_handle_never_reaches_the_part_that_has_taken_its_place() {
    let mut sim = plant(Resource::new(1));
    let mut old = Vec::new();
    for _ in 0..200 {
        let mut owner = sim.spawn(hand('o', 0));
        let (id, mail) = (owner.id(), owner.mail);
        assert_eq!(mail.count(&owner), 0);
        mail.try_put(&mut owner, 1).unwrap();
        for earlier in &old {
            assert_eq!(Store::try_put(*earlier, &mut sim, 2), Err(2));
        }
        assert_eq!(mail.count(&sim), 1);
        sim.get_mut(id).unwrap().remove();
        old.push(mail);
    }
}

#[test]
#[should_panic(expected = "went with the agent that owned it")]
fn reading_a_part_that_has_gone_says_so() {
    let mut sim = plant(Resource::new(1));
    let mut owner = sim.spawn(hand('o', 0));
    let mail = owner.mail;
    owner.remove();
    let _ = mail.count(&sim);
}

#[test]
fn a_copy_of_an_agent_has_parts_of_its_own_but_shares_those_that_were_added() {
    let mut sim = plant(Resource::new(1));
    let mut parent = sim.spawn(hand('p', 0));
    let (own, child) = (parent.mail, parent.spawn_clone().mail);
    assert_ne!(own, child);

    let mail = sim.add("shared", Store::new(1));
    let mut parent = sim.spawn(crate::plant::Hand {
        mail,
        ..hand('p', 0)
    });
    assert_eq!(parent.spawn_clone().mail, mail);
    parent.remove();
    assert_eq!(mail.try_put(&mut sim, 1), Ok(()));
}

#[test]
fn a_checkpoint_does_not_grow_with_the_number_of_owners_that_have_gone() {
    let folder = tempfile::tempdir().unwrap();
    let size = |owners| {
        let (mut sim, file) = (plant(Resource::new(1)), folder.path().join("plant"));
        sim.schedule_fn(every(1.0), |plant| plant.spawn(hand('o', 0)).remove());
        sim.run_until(owners).unwrap();
        sim.save(&file).unwrap();
        std::fs::metadata(file).unwrap().len()
    };
    assert!(size(32_000.0) < 2 * size(320.0));
}
