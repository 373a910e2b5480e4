//! What a `#[pathway]` can say.

use modelly::prelude::*;
use serde::{Deserialize, Serialize};

#[model(agents(Guest))]
#[derive(Clone, Serialize, Deserialize)]
struct Inn {
    desk: Resource,
    beds: Resource,
    log: Vec<(f64, String)>,
}

#[agent(actions(
    wander,
    queue,
    hold,
    sleep_lightly,
    share,
    move_on,
    chores,
    outer,
    dine,
    Phone
))]
#[derive(Clone, Serialize, Deserialize)]
struct Guest;

#[action(duration = 5.0, priority = 9, then = resume)]
struct Phone;

#[action(duration = self.0)]
#[derive(Clone, Serialize, Deserialize)]
struct Nap(f64);

fn say(guest: &mut Live<Guest>, text: impl std::fmt::Display) {
    let entry = (guest.now(), text.to_string());
    guest.model_mut().log.push(entry);
}

fn inn() -> Simulation<Inn> {
    let (desk, beds) = (Resource::new(1).queue_limit(1), Resource::new(1));
    Simulation::new(
        Inn {
            desk,
            beds,
            log: Vec::new(),
        },
        1,
    )
}

fn log(sim: &mut Simulation<Inn>) -> String {
    sim.run().unwrap();
    let lines = sim
        .model()
        .log
        .iter()
        .map(|(time, text)| format!("{text}@{time}"));
    lines.collect::<Vec<_>>().join(" ")
}

#[pathway]
fn wander(guest: &mut Live<Guest>, rounds: u32) {
    let mut path: Vec<u32> = Vec::new();
    'rounds: for round in 1..=rounds {
        match round % 3 {
            0 => continue,
            1 => _ = step!(Stroll, duration = round),
            _ => {
                let mut left: u32 = 2;
                while left > 0 {
                    step!(Nap(0.5));
                    left -= 1;
                    if round == 5 {
                        break 'rounds;
                    }
                }
            }
        }
        path.push(round);
    }
    say(guest, format!("{path:?}"));
}

#[test]
fn control_flow_and_variables_go_across_steps() {
    for (rounds, expected) in [(0, "[]@0"), (4, "[1, 2, 4]@6"), (9, "[1, 2, 4]@6.5")] {
        let mut sim = inn();
        sim.spawn(Guest).start_action(wander(rounds));
        assert_eq!(log(&mut sim), expected);
    }
}

#[pathway]
fn queue(guest: &mut Live<Guest>, limit: f64) {
    let turn = step!(
        CheckIn,
        uses = desk,
        duration = 4,
        patience = limit,
        if_failed = go_on
    );
    let how = [turn.completed(), turn.reneged(), turn.balked()].map(u8::from);
    say(guest, format!("{how:?} after {}", turn.waited));
}

#[test]
fn the_next_line_knows_how_a_step_ended_and_how_long_it_waited() {
    let mut sim = inn();
    for _ in 0..3 {
        sim.spawn(Guest).start_action(queue(3.0));
    }
    sim.run_until(3.5).unwrap();
    sim.spawn(Guest).start_action(queue(3.0));
    let expected =
        "[0, 0, 1] after 0@0 [0, 1, 0] after 3@3 [1, 0, 0] after 0@4 [1, 0, 0] after 0.5@8";
    assert_eq!(log(&mut sim), expected);
}

#[pathway]
fn hold(guest: &mut Live<Guest>, way_out: u8) {
    loop {
        step!(TakeBed, uses = beds, {
            say(guest, "in");
            step!(Sleep, duration = 2);
            match way_out {
                0 => break,
                1 => return,
                2 => return guest.remove(),
                _ => {}
            }
            step!(Doze, duration = 1);
        });
        if way_out == 3 {
            break;
        }
    }
    step!(Linger, duration = 100);
}

#[test]
fn a_block_gives_its_units_back_however_it_is_left() {
    let mut sim = inn();
    for way_out in [0, 1, 2, 3, 0] {
        sim.spawn(Guest).start_action(hold(way_out));
    }
    assert_eq!(log(&mut sim), "in@0 in@2 in@4 in@6 in@9");
    assert_eq!(sim.model().beds.in_use(&sim), 0);
}

#[test]
fn a_block_that_is_set_aside_gives_its_units_back_and_queues_for_them_again() {
    let mut sim = inn();
    let first = sim.spawn(Guest).id();
    sim.get_mut(first).unwrap().start_action(hold(1));
    sim.spawn(Guest).start_action(hold(3));
    sim.run_until(0.5).unwrap();
    assert!(sim.get(first).unwrap().is_doing::<Sleep>());
    sim.get_mut(first).unwrap().interrupt_for(Phone);
    sim.run_until(6.9).unwrap();
    assert_eq!(sim.model().beds.in_use(&sim), 1);
    sim.run_until(7.0).unwrap();
    assert_eq!(sim.model().beds.in_use(&sim), 0);
    assert_eq!(log(&mut sim), "in@0 in@0.5");
}

#[pathway]
fn sleep_lightly(guest: &mut Live<Guest>) {
    step!(TakeCot, uses = beds, {
        let nap = step!(Drowse, duration = 2, if_interrupted = go_on);
        say(guest, nap.interrupted());
        step!(Dream, duration = 9, if_interrupted = idle);
    });
}

#[test]
fn a_block_gives_its_units_back_when_a_step_in_it_is_cancelled() {
    for (is_light, expected) in [(true, "true@1 in@2"), (false, "in@0 in@1")] {
        let mut sim = inn();
        let mut first = sim.spawn(Guest);
        if is_light {
            first.start_action(sleep_lightly());
        } else {
            first.start_action(hold(1));
        }
        first.schedule_fn(at_times([1.0, 2.0]), |guest| _ = guest.cancel_action());
        sim.spawn(Guest).start_action(hold(1));
        assert_eq!(log(&mut sim), expected);
    }
}

#[pathway]
fn share(guest: &mut Live<Guest>) {
    step!(TakeBoth, keeps = beds.units(2));
    let beds = guest.model().beds;
    for _ in 0..3 {
        let was_kept = beds.units(1).release(guest);
        say(guest, format_args!("{was_kept}:{}", beds.in_use(guest)));
    }
}

#[test]
fn kept_units_go_back_one_at_a_time_until_there_are_none() {
    let mut sim = inn();
    sim.model().beds.set_capacity(&mut sim, 2);
    sim.spawn(Guest).start_action(share());
    assert_eq!(log(&mut sim), "true:1@0 true:0@0 false:0@0");
}

#[pathway]
fn move_on(guest: &mut Live<Guest>) {
    step!(Arrive, keeps = desk);
    let bed = step!(Settle, keeps = beds, releases = desk);
    say(guest, format!("waited {}", bed.waited));
    step!(Stay, duration = 10, releases = beds);
}

#[test]
fn one_unit_is_let_go_at_the_moment_of_getting_the_next() {
    let mut sim = inn();
    sim.arrivals(at_times([0.0, 1.0, 2.0]), |_| Guest);
    sim.schedule_fn(at_times([0.5, 1.5, 2.5]), |inn| {
        inn.for_each::<Guest>(|guest| {
            if !guest.is_busy() {
                guest.start_action(move_on());
            }
        });
    });
    assert_eq!(log(&mut sim), "waited 0@0.5 waited 9@10.5 waited 10@20.5");
}

#[pathway]
fn chores(guest: &mut Live<Guest>, list: Vec<String>) {
    for chore in list {
        step!(Chore, name = chore, uses = desk, duration = chore.len());
    }
}

#[test]
fn a_name_given_at_run_time_shows_in_the_trace_and_the_statistics() {
    let mut sim = inn();
    sim.start_trace(modelly::Trace::all());
    let list = ["mop", "sweep", "mop"].map(String::from);
    sim.spawn(Guest).start_action(chores(list.into()));
    sim.run().unwrap();
    let trace = sim.trace().unwrap().to_string();
    assert_eq!(
        (trace.contains("sweep"), trace.contains("Chore")),
        (true, false),
        "{trace}"
    );
    let shares = sim.model().desk.use_by_step(&sim);
    assert_eq!(shares.keys().collect::<Vec<_>>(), ["mop", "sweep"]);
    assert!((shares["mop"] / shares["sweep"] - 1.2).abs() < 1e-12);
}

#[pathway]
fn inner(guest: &mut Live<Guest>, limit: f64) -> Option<f64> {
    let turn = step!(
        Ask,
        uses = desk,
        duration = 2,
        patience = limit,
        if_reneged = return None
    );
    Some(turn.waited)
}

#[pathway]
fn twice(guest: &mut Live<Guest>) -> Option<f64> {
    let first: f64 = step!(inner(5.0))?;
    let second: f64 = step!(inner(1.0))?;
    Some(first + second)
}

#[pathway]
fn outer(guest: &mut Live<Guest>) {
    let waited = step!(twice());
    say(guest, format!("{waited:?}"));
}

#[test]
fn a_pathway_calls_another_and_gets_its_value() {
    let mut sim = inn();
    sim.spawn(Guest).start_action(outer());
    sim.spawn(Guest).start_action(outer());
    assert_eq!(log(&mut sim), "None@3 Some(2.0)@6");
}

#[pathway]
fn dine(guest: &mut Live<Guest>) {
    step!(Order, uses = desk, duration = 4, patience = 1);
    say(guest, "fed");
}

#[test]
fn a_failure_that_nothing_handles_is_an_error_that_names_the_option() {
    let mut sim = inn();
    sim.spawn(Guest).start_action(dine());
    sim.spawn(Guest).start_action(dine());
    let error = sim.run().unwrap_err().to_string();
    assert!(
        error.contains("Order") && error.contains("if_reneged"),
        "{error}"
    );
}

#[test]
fn each_step_has_its_place_in_the_diagram() {
    let diagram = modelly::state_diagram::<Guest>();
    let state = |name: &str| {
        let line = diagram
            .lines()
            .find(|line| line.contains(&format!("\"{name}\"")));
        line.unwrap().rsplit(' ').next().unwrap().to_owned()
    };
    for (from, to) in [
        ("Arrive", "Settle"),
        ("Settle", "Stay"),
        ("Sleep", "Doze"),
        ("Doze", "TakeBed"),
    ] {
        assert!(
            diagram.contains(&format!("{} --> {}", state(from), state(to))),
            "{diagram}"
        );
    }
}

#[test]
fn a_fork_and_a_checkpoint_go_on_from_the_middle_of_any_pathway() {
    let busy = || {
        let mut sim = inn();
        sim.spawn(Guest).start_action(wander(9));
        sim.spawn(Guest).start_action(hold(3));
        sim.spawn(Guest).start_action(hold(0));
        sim.spawn(Guest).start_action(outer());
        sim.spawn(Guest)
            .start_action(chores(vec!["dust".into(), "mop".into()]));
        sim.schedule_fn(at(1.0), |inn| {
            inn.for_each::<Guest>(|guest| {
                if guest.is_doing::<Sleep>() {
                    guest.interrupt_for(Phone);
                }
            });
        });
        sim
    };
    let expected = log(&mut busy());
    let folder = tempfile::tempdir().unwrap();
    let (file, mut sim) = (folder.path().join("inn"), busy());
    while sim.step().unwrap() {
        sim.save(&file).unwrap();
        let mut loaded = busy();
        loaded.load(&file).unwrap();
        assert_eq!(log(&mut loaded), expected);
        assert_eq!(log(&mut sim.fork().unwrap()), expected);
    }
}

/// Actions that do not name their agent, and a successor that a function chooses.
mod inferred {
    use modelly::prelude::*;

    #[model(agents(Job))]
    struct Shop {
        lathe: Resource,
    }

    #[agent(actions(Turn), starts = Turn(1))]
    struct Job {
        pace: f64,
    }

    #[action(uses = lathe, duration = |job| job.pace * f64::from(self.0), then = |job| next(job, self.0))]
    struct Turn(u32);

    fn next(job: &mut Live<Job>, pass: u32) -> Option<Turn> {
        (job.now() < 10.0).then_some(Turn(pass + 1))
    }

    #[test]
    fn an_action_finds_the_agent_that_lists_it() {
        let mut sim = Simulation::new(
            Shop {
                lathe: Resource::new(1),
            },
            1,
        );
        sim.spawn(Job { pace: 2.0 });
        sim.run().unwrap();
        assert_eq!(sim.now(), 12.0);
    }
}

#[test]
fn an_error_names_the_line_of_its_own_step() {
    #[model(agents(Clerk))]
    struct Desk {
        is_late: Tally,
    }

    #[agent(starts = file)]
    struct Clerk;

    const LINE: u32 = line!() + 5;
    #[pathway]
    fn file(clerk: &mut Live<Clerk>) {
        step!(Sort, duration = 1.0);
        clerk.model().is_late.record(clerk, clerk.now() > 0.5);
        step!(Shelve, duration = -clerk.now());
    }

    let mut sim = Simulation::new(
        Desk {
            is_late: Tally::new(),
        },
        1,
    );
    sim.spawn(Clerk);
    let message = sim.run().unwrap_err().to_string();
    assert!(message.contains(&format!("steps.rs:{LINE}:")), "{message}");
    assert_eq!(sim.model().is_late.summary(&sim).mean(), 1.0);
}
