//! What a file cannot hold: closures, the filters of waiting actions, and some data.

use modelly::prelude::*;
use serde::{Deserialize, Serialize};

use crate::post::{Clerk, Drive, Post, assert_refused, post, scratch};

fn logging(tag: u32) -> impl Fn(&mut Live<Post>) {
    move |post| {
        let now = post.now();
        post.log.push((now, tag));
    }
}

#[test]
fn closures_of_the_set_up_are_taken_over_with_their_progress() {
    let (_directory, path) = scratch();
    let set_up = || {
        let mut sim = post();
        sim.schedule_fn(at(1.0), logging(1));
        sim.schedule_fn(every(2.0).count(3), logging(2));
        sim.schedule_fn(at(5.0), logging(3));
        sim
    };
    let (mut saved, mut loaded) = (set_up(), set_up());
    saved.run_until(3.0).unwrap();
    saved.save(&path).unwrap();
    loaded.load(&path).unwrap();
    loaded.run().unwrap();
    assert_eq!(
        loaded.model().log,
        [(1.0, 1), (2.0, 2), (4.0, 2), (5.0, 3), (6.0, 2)]
    );
}

#[test]
fn agents_need_not_be_spawned_before_loading() {
    let (_directory, path) = scratch();
    let [mut saved, mut loaded] = [3, 0].map(|clerks| {
        let mut sim = post();
        for load in 0..clerks {
            sim.spawn(Clerk { load });
        }
        sim.arrivals(every(exponential_mean(1.0)), |post| Clerk {
            load: post.chance(0.5).into(),
        });
        sim
    });
    saved.run_until(5.0).unwrap();
    saved.save(&path).unwrap();
    loaded.load(&path).unwrap();
    let [saved, loaded] = [saved, loaded].map(|mut sim| {
        sim.run_until(50.0).unwrap();
        sim.agents::<Clerk>()
            .map(|clerk| clerk.load)
            .collect::<Vec<_>>()
    });
    assert!(saved.len() > 30 && saved == loaded);
}

#[test]
fn a_closure_that_the_set_up_lacks_or_times_otherwise_is_refused_by_its_line() {
    let (_directory, path) = scratch();
    let mut saved = post();
    let (line, _) = (line!(), saved.schedule_fn(every(2.0), logging(1)));
    saved.save(&path).unwrap();

    let set_ups: [&[f64]; 3] = [&[], &[3.0], &[2.0, 2.0]];
    for intervals in set_ups {
        let mut other = post();
        for &interval in intervals {
            other.schedule_fn(every(interval), logging(2));
        }
        assert_refused(
            other.load(&path),
            &format!("scheduled at {}:{line}:", file!()),
        );
        assert_eq!(other.upcoming().count(), intervals.len());
    }
}

#[test]
fn a_pending_closure_from_a_hook_is_blamed_and_the_earlier_file_stays() {
    let (_directory, path) = scratch();
    let mut sim = post();
    sim.save(&path).unwrap();
    let line = line!() + 1;
    sim.schedule_fn(at(1.0), |post| _ = post.schedule_fn(at(5.0), logging(1)));
    sim.run_until(2.0).unwrap();
    let error = assert_refused(sim.save(&path), "a hook scheduled a closure");
    assert_eq!(
        (error.location().file(), error.location().line()),
        (file!(), line)
    );

    let mut earlier = post();
    earlier.load(&path).unwrap();
    assert_eq!(earlier.now(), 0.0);
    sim.run().unwrap();
    sim.save(&path).unwrap();
}

#[test]
fn a_filter_is_asked_for_again_unless_it_would_now_differ() {
    let (_directory, path) = scratch();
    let mut sim = post();
    let vans = sim.model().vans;
    let mut clerk = sim.spawn(Clerk { load: 5 });
    clerk.start_action(Drive);
    let clerk = clerk.id();
    sim.save(&path).unwrap();
    sim.get_mut(clerk).unwrap().load = 1;
    assert_refused(
        sim.save(&path),
        "Clerk 1 waits in `Drive` with a `matching`",
    );

    sim.load(&path).unwrap();
    for (size, end) in [(4, 0.0), (5, 10.0)] {
        vans.add(&mut sim, size);
        sim.run().unwrap();
        assert_eq!(sim.now(), end);
    }
}

#[test]
fn an_action_that_joined_the_shorter_queue_stays_in_it() {
    #[model(agents(Car))]
    #[derive(Default, Serialize, Deserialize)]
    struct Station {
        pumps: [Pool<u8>; 2],
    }

    #[agent(actions(Fill), starts = Fill)]
    #[derive(Serialize, Deserialize)]
    struct Car;

    #[action(agent = Car, duration = 1.0, then = leave,
             uses = |car| car.model().pumps.into_iter().min_by_key(|pump| pump.queue_length(car)))]
    struct Fill;

    let (_directory, path) = scratch();
    let mut sim = Simulation::new(Station::default(), 1);
    sim.spawn(Car);
    sim.save(&path).unwrap();
    sim.load(&path).unwrap();
    sim.model().pumps[0].add(&mut sim, 0);
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.count::<Car>()), (1.0, 0));
}

#[test]
fn a_list_of_times_that_is_paused_at_its_last_is_loaded() {
    let (_directory, path) = scratch();
    let mut sim = post();
    let pause = |post: &mut Live<Post>| post.round.unwrap().pause(post);
    sim.model_mut().round = Some(sim.schedule_fn(at_times([1.0]), pause));
    sim.run().unwrap();
    sim.save(&path).unwrap();
    sim.load(&path).unwrap();
    assert!(sim.model().round.unwrap().is_paused(&sim));
}

#[test]
fn data_that_would_not_read_back_is_refused_when_it_is_saved() {
    let (_directory, path) = scratch();
    let mut sim = post();
    sim.model_mut().mood = Some(None);
    assert_refused(
        sim.save(&path),
        "Post` does not read back as it was written",
    );
    sim.model_mut().mood = Some(Some(1));
    sim.model_mut().log = vec![(f64::INFINITY, 0), (-0.0, 0), (0.1 + 0.2, 0)];
    sim.save(&path).unwrap();
    let mut loaded = post();
    loaded.load(&path).unwrap();
    assert_eq!(
        format!("{:?}", loaded.model().log),
        "[(inf, 0), (-0.0, 0), (0.30000000000000004, 0)]"
    );
}

#[test]
fn a_store_of_borrowed_text_compiles_and_is_refused_when_it_is_saved() {
    #[model]
    #[derive(Default, Serialize, Deserialize)]
    struct Bakery {
        shelf: Store<&'static str>,
    }

    let mut sim = Simulation::new(Bakery::default(), 1);
    sim.model().shelf.try_put(&mut sim, "rye").unwrap();
    assert_refused(sim.save(scratch().1), "`&str` cannot be read");
}

#[test]
fn a_misuse_is_returned_by_the_save_and_a_stop_is_kept() {
    let (_directory, path) = scratch();
    let mut sim = post();
    sim.draw(exponential_mean(-1.0));
    assert_refused(sim.save(&path), "`mean` of `exponential_mean`");
    sim.stop();
    sim.save(&path).unwrap();
    let mut loaded = post();
    loaded.load(&path).unwrap();
    for sim in [&mut sim, &mut loaded] {
        assert_eq!(sim.run_until(1.0).unwrap().ending, modelly::Ending::Stopped);
    }
}

#[test]
fn a_unit_that_was_in_use_is_given_back_after_loading() {
    let (_directory, path) = scratch();
    let mut sim = post();
    sim.model().vans.add(&mut sim, 5);
    for load in [1, 2] {
        sim.spawn(Clerk { load }).start_action(Drive);
    }
    sim.save(&path).unwrap();
    sim.load(&path).unwrap();
    sim.run().unwrap();
    assert_eq!((sim.now(), sim.model().vans.free_units(&sim)), (20.0, 1));
}

#[model(agents(Meter))]
#[derive(Serialize, Deserialize)]
struct Mains;

#[agent]
#[derive(Serialize, Deserialize)]
struct Meter {
    reading: Reading,
    #[expect(clippy::option_option, reason = "it is what CBOR cannot hold")]
    fault: Option<Option<u8>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Reading {
    Small(i8),
    Large(i64),
}

/// Only the first agent of each shape is read back.
#[test]
fn one_agent_among_many_that_would_not_read_back_is_refused() {
    let (_directory, path) = scratch();
    let save = |reading, fault| {
        let mut sim = Simulation::new(Mains, 1);
        for large in (128..1_000).chain(-1_000..-128) {
            let (reading, fault) = (Reading::Large(large), None);
            sim.spawn(Meter { reading, fault });
        }
        sim.spawn(Meter { reading, fault });
        sim.save(&path)
    };
    save(Reading::Small(127), Some(Some(0))).unwrap();
    assert_refused(save(Reading::Large(500), Some(None)), "does not read back");
    // It would come back as `Small`.
    assert_refused(save(Reading::Large(-128), None), "does not read back");
}
