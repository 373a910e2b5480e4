use std::thread;

use modelly::prelude::*;

use crate::post::{Clerk, Letter, Post, Sort, assert_refused, post};

fn sorting_until(time: f64) -> Simulation<Post> {
    let mut sim = post();
    sim.spawn(Clerk { load: 1 }).start_action(Sort);
    sim.run_until(time).unwrap();
    sim
}

#[test]
fn a_fork_and_its_source_do_not_affect_each_other() {
    let (mut source, mut alone) = (fair::set_up(3), fair::set_up(3));
    source.run_until(20.0).unwrap();
    let mut fork = source.fork().unwrap();
    fork.for_each::<fair::Visitor>(|visitor| visitor.remove());
    for sim in [&mut fork, &mut source, &mut alone] {
        sim.run_until(60.0).unwrap();
    }
    assert_eq!(fair::results(&source), fair::results(&alone));
    assert_ne!(fair::results(&fork), fair::results(&alone));
}

#[test]
fn each_fork_takes_its_own_copy_of_an_item_on_its_own_thread() {
    let mut source = post();
    let (tray, letter) = (source.model().tray, Letter("dear sir".to_owned()));
    tray.try_put(&mut source, letter.clone()).unwrap();
    let sims = vec![source.fork().unwrap(), source.fork().unwrap(), source];
    let take = |mut sim| thread::spawn(move || [tray.try_take(&mut sim), tray.try_take(&mut sim)]);
    let takers: Vec<_> = sims.into_iter().map(take).collect();
    for taker in takers {
        assert_eq!(taker.join().unwrap(), [Some(letter.clone()), None]);
    }
}

#[test]
fn reseeding_keeps_what_was_drawn_and_changes_the_rest() {
    let source = sorting_until(10.0);
    let [same, one, twin, other] = [None, Some(7), Some(7), Some(8)].map(|seed| {
        let mut fork = source.fork().unwrap();
        if let Some(seed) = seed {
            fork.reseed(seed);
        }
        fork.run_until(30.0).unwrap();
        fork.model().log[source.model().log.len()..].to_vec()
    });
    assert_eq!(one, twin);
    assert_eq!((one[0], other[0]), (same[0], same[0]));
    assert!(one[1] != same[1] && other[1] != same[1] && one[1] != other[1]);
}

#[test]
fn reseeding_with_the_first_seed_does_not_repeat_the_first_draws() {
    let mut sim = post();
    let first = sim.draw(uniform(0.0, 1.0));
    sim.reseed(1);
    assert_ne!(sim.draw(uniform(0.0, 1.0)), first);
}

#[test]
fn reseeded_forks_draw_rate_events_independently() {
    #[model(agents(Atom))]
    #[derive(Clone)]
    struct Sample;

    #[agent(events(Decay))]
    #[derive(Clone)]
    struct Atom;

    conditional_event! {
        Decay for Atom { rate: 1.0, then: |atom| atom.remove() }
    }

    let mut source = Simulation::new(Sample, 1);
    for _ in 0..1_000 {
        source.spawn(Atom);
    }
    source.run_until(0.01).unwrap();
    let [one, other] = [1, 2].map(|seed| {
        let mut fork = source.fork().unwrap();
        fork.reseed(seed);
        fork.start_trace(modelly::Trace::all());
        fork.step().unwrap();
        fork.trace().unwrap().entries[0]
    });
    assert!(one.time != other.time && one.agent != other.agent);
}

#[test]
fn parts_may_hold_more_of_their_own_kind() {
    #[derive(Clone, Default, Part)]
    struct Office {
        tray: Store<u8>,
        branches: Vec<Office>,
    }

    #[model]
    #[derive(Clone)]
    struct Firm(Office);

    let branches = vec![Office::default()];
    let mut sim = Simulation::new(
        Firm(Office {
            branches,
            ..Office::default()
        }),
        1,
    );
    let tray = sim.model().0.branches[0].tray;
    tray.try_put(&mut sim, 7).unwrap();
    assert_eq!(tray.try_take(&mut sim.fork().unwrap()), Some(7));
}

#[test]
fn items_that_cannot_be_copied_or_saved_are_named_and_bar_nothing_else() {
    #[model]
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    struct Vault {
        #[serde(skip)]
        keys: Store<Key>,
    }

    struct Key;

    let mut sim = Simulation::new(
        Vault {
            keys: Store::new(1),
        },
        1,
    );
    let keys = sim.model().keys;
    assert!(keys.try_put(&mut sim, Key).is_ok());
    assert_refused(sim.fork(), "`keys` cannot be forked");
    assert_refused(
        sim.save(crate::post::scratch().1),
        "what `keys` holds must derive serde's traits",
    );
    assert!(keys.try_take(&mut sim).is_some());
}
