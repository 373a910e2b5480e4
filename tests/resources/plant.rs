//! A model with kept units, batches, breakdowns, hand-overs and mailboxes, whose jobs are data.

use modelly::prelude::*;
use serde::{Deserialize, Serialize};

pub type Sim = Simulation<Plant>;

#[model(agents(Hand))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Plant {
    pub units: [Resource; 2],
    pub log: Vec<(f64, char, String)>,
}

#[agent(actions(errand))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Hand {
    pub name: char,
    pub rank: u8,
    pub choice: usize,
    pub mail: Store<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Errand {
    /// For so long, with so much patience.
    Use(f64, f64),
    Seize(f64),
    /// A set-up and then work, of these lengths, in one block.
    Hold(f64, f64),
    /// So many units, of which one is given back half way through this time.
    Keep(u32, f64),
    /// The same for one unit, with nothing said of its eviction.
    KeepUnsaid(f64),
    Send(Id<Hand>),
    /// Up to so many items, with so much patience.
    Receive(u32, f64),
}

pub fn say(hand: &mut Live<Hand>, text: impl std::fmt::Display) {
    let entry = (hand.now(), hand.name, text.to_string());
    hand.model_mut().log.push(entry);
}

#[pathway(priority = 0)]
pub fn errand(hand: &mut Live<Hand>, what: Errand) {
    let (choice, own): (usize, Resource) = (hand.choice, hand.model().units[hand.choice]);
    match what {
        Errand::Use(time, limit) => {
            let (time, limit): (f64, f64) = (time, limit);
            step!(
                Use,
                uses = units[hand.choice],
                priority = hand.rank,
                duration = time,
                patience = limit,
                if_reneged = return say(hand, "reneged")
            );
        }
        Errand::Seize(time) => {
            let time: f64 = time;
            step!(
                Seize,
                uses = units[choice],
                priority = hand.rank,
                preempts = true,
                duration = time
            );
        }
        Errand::Hold(set_up, work) => {
            let (set_up, work): (f64, f64) = (set_up, work);
            step!(Load, uses = own, {
                step!(SetUp, duration = set_up, wears = false);
                step!(Work, duration = work);
            });
        }
        Errand::Keep(count, time) => {
            let (count, time): (u32, f64) = (count, time);
            step!(Keep, keeps = own.units(count), if_evicted = resume);
            step!(FirstHalf, duration = time / 2.0, releases = own.units(1));
            step!(SecondHalf, duration = time / 2.0, releases = own);
        }
        Errand::KeepUnsaid(time) => {
            let time: f64 = time;
            step!(KeepUnsaid, keeps = own);
            step!(Linger, duration = time, releases = own);
        }
        Errand::Send(to) => {
            let Some(mail) = hand.get(to).map(|other| other.mail) else {
                return say(hand, "nobody");
            };
            let mail: Store<u32> = mail;
            step!(
                Post,
                puts = mail.item(7),
                if_failed = return say(hand, "gone")
            );
        }
        Errand::Receive(most, limit) => {
            let (most, limit): (u32, f64) = (most, limit);
            step!(
                Receive,
                takes = hand.mail.units(most).or_fewer(),
                patience = limit,
                if_reneged = return say(hand, "none")
            );
            let count = hand.mail.collect_all(hand).len();
            return say(hand, count);
        }
    }
    say(hand, "done");
}

pub fn plant(first: Resource) -> Sim {
    let (units, log) = ([first, Resource::new(1)], Vec::new());
    Simulation::new(Plant { units, log }, 1)
}

pub fn hand(name: char, rank: u8) -> Hand {
    Hand {
        name,
        rank,
        choice: 0,
        mail: Store::new(3),
    }
}

/// Runs to a time, and then has a new hand start an errand.
pub fn send(sim: &mut Sim, time: f64, name: char, rank: u8, what: Errand) -> Id<Hand> {
    sim.run_until(time).unwrap();
    let mut hand = sim.spawn(hand(name, rank));
    hand.start_action(errand(what));
    hand.id()
}

/// Runs to the end, and gives the log, as in `a done@5`.
#[track_caller]
pub fn story(sim: &mut Sim) -> String {
    sim.run().unwrap();
    let lines = sim
        .model()
        .log
        .iter()
        .map(|(time, name, text)| format!("{name} {text}@{time}"));
    lines.collect::<Vec<_>>().join(", ")
}
