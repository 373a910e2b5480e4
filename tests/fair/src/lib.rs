//! A fair whose visitors do, at random, all that the library allows. The seed also decides its rules,
//! and in half of all fairs times are whole, so that much happens at once.
//!
//! The frozen files in `tests/checkpoints` are of this model, so its declarations must stay as they are.

#![expect(clippy::must_use_candidate)]

mod deeds;
mod description;
mod events;
mod work;

use modelly::prelude::*;
use modelly::rand::RngExt;
use modelly::{Delay, Rng, Stream, Trace};

use events::{Bell, Catch, Crowded, Ebb, Lonely, Nudge, Recover, Storm, Tire};
use work::{Carry, Fetch, Job, Rest, Row, WhenOpen};

pub use deeds::meddle;
pub use description::describe;

#[model(agents(Visitor, Porter, Statue), events(Bell, Storm, Ebb))]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Fair {
    #[watch]
    open: bool,
    #[watch]
    season: RateTable,
    #[watch]
    tide: Level,
    whole_times: bool,
    /// A hash of all that the agents have seen.
    digest: u64,
    bell: Option<ScheduleHandle>,
    #[watch]
    booths: [Resource; 2],
    boats: Pool<u32>,
    crew: Team<Visitor>,
    depot: Depot,
    #[watch]
    lawn: Grid<Visitor>,
    #[watch]
    seats: Grid<Visitor>,
    litter: Layer<u32>,
    #[watch]
    friends: Network<Visitor, f64>,
    follows: Network<Visitor>,
    #[watch]
    lake: Continuous<Visitor>,
    stays: Tally,
    bells: Counter,
    sick: TimeWeighted,
}

#[derive(Clone, Copy, Part)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
struct Depot {
    shelf: Store<String>,
    cask: Container,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub enum Health {
    Well,
    Sick,
}

#[agent(
    actions(Rest, Job, WhenOpen, Row),
    events(Nudge, Tire, Catch, Recover, Crowded, Lonely)
)]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Visitor {
    #[count]
    pub health: Health,
    arrived: f64,
    skill: u32,
    energy: Level,
    admired: Option<Id<Visitor>>,
    nudge: Option<EventHandle>,
    paused: Option<Interrupted<Visitor>>,
    mailbox: Option<Store<u64>>,
}

#[agent(actions(Fetch, Carry), starts = Fetch, own_streams = true)]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Porter;

/// It has no actions, but is drawn into those of others.
#[agent]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Statue;

/// An interval of the model's own type, which a checkpoint cannot hold.
struct Die;

impl Delay for Die {
    fn sample(&self, rng: &mut Rng) -> Result<f64, modelly::BadParameter> {
        Ok(rng.random_range(1..=6).into())
    }
}

/// Applies each of some builder methods, or not, by the toss of a coin.
macro_rules! maybe {
    ($rng:ident, $part:expr, $($method:ident($($argument:expr)?)),*) => {{
        let part = $part;
        $(let part = if $rng.random_bool(0.4) { part.$method($($argument)?) } else { part };)*
        part
    }};
}

impl Fair {
    fn new(rng: &mut Rng) -> Self {
        let mut booth = || {
            let booth = Resource::new(rng.random_range(2..=3));
            maybe!(
                rng,
                booth,
                by_priority(),
                last_first(),
                overtaking(),
                evicting(),
                queue_limit(3)
            )
        };
        let booths = [booth(), booth()];
        let lawn = if rng.random() {
            Grid::torus(4, 4)
        } else {
            Grid::bounded(5, 3)
        };
        Self {
            open: true,
            season: RateTable::new([(0.0, 0.2), (3.0, 0.0), (4.0, 1.5)]).repeating(7.0),
            tide: Level::new(2.0),
            whole_times: rng.random(),
            digest: 0,
            bell: None,
            booths,
            boats: maybe!(rng, Pool::new(), by_priority(), last_first()),
            crew: maybe!(rng, Team::new(), by_priority(), queue_limit(4)),
            depot: Depot {
                shelf: maybe!(rng, Store::new(3), by_priority()),
                cask: maybe!(rng, Container::new(4.0), holding(2.0), overtaking()),
            },
            lawn,
            seats: Grid::bounded(3, 2).one_per_cell(),
            litter: Layer::over(lawn, 0),
            friends: Network::undirected(),
            follows: Network::directed(),
            lake: Continuous::torus([8.0, 6.0]),
            stays: maybe!(rng, Tally::new(), by_period(10.0)),
            bells: Counter::new().by_period_of_cycle(2.0, 3),
            sick: TimeWeighted::new(0.0),
        }
    }
}

/// The fair of this seed at time 0, with a trace.
pub fn set_up(seed: u64) -> Simulation<Fair> {
    #[model]
    struct Rules;

    let fair = Fair::new(Simulation::new(Rules, seed).rng());
    let mut sim = Simulation::new(fair, seed);
    sim.start_trace(Trace::all());
    sim.allow_deadlock();
    let Fair {
        booths,
        boats,
        whole_times,
        ..
    } = *sim.model();
    for length in [1, 3, 2] {
        boats.add(&mut sim, length);
    }
    booths[1].follow_shifts(&mut sim, [(0.0, 2), (5.0, 0), (6.0, 3)], 9.0);
    sim.spawn(Statue);
    sim.spawn(Porter);
    let gaps = if whole_times {
        every(weighted([(0.0, 1.0), (1.0, 2.0)]))
    } else {
        poisson(sim.model().season.clone())
    };
    sim.arrivals(gaps, visitor);
    sim.arrivals(at_times([0.0, 0.0, 2.5, 30.0, 31.0]), visitor);
    sim.schedule_fn(every(Die), |fair| meddle(fair));
    sim.schedule_fn(at(25.0), |fair| _ = fair.spawn(Porter));
    sim.model_mut().bell = Some(sim.schedule(every(0.5), Bell(0)));
    sim
}

fn visitor(fair: &mut Live<Fair>) -> Visitor {
    let skill = fair.stream(Stream::named("skill")).rng().random_range(0..3);
    Visitor {
        health: Health::Well,
        arrived: fair.now(),
        skill,
        energy: Level::new(3.0),
        admired: None,
        nudge: None,
        paused: None,
        mailbox: None,
    }
}

/// Mixes what an agent sees into the digest.
fn note(context: &mut impl Context<Model = Fair>, seen: u64) {
    let mut fair = context.model_mut();
    fair.digest = hash(fair.digest, &seen.to_le_bytes());
}

/// FNV-1a, which unlike the standard library's hasher never changes.
pub fn hash(start: u64, bytes: &[u8]) -> u64 {
    (bytes.iter()).fold(start, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// The digest, and every statistic to the last bit.
pub fn results(sim: &Simulation<Fair>) -> String {
    let fair = sim.model();
    let usage = [
        fair.booths[0].usage(sim),
        fair.booths[1].usage(sim),
        fair.boats.usage(sim),
    ];
    let more = [
        fair.crew.usage(sim),
        fair.depot.shelf.usage(sim),
        fair.depot.cask.usage(sim),
    ];
    let summaries = usage
        .iter()
        .chain(&more)
        .flat_map(|usage| [&usage.waits, &usage.occupancy, &usage.queue_length]);
    let own = [fair.stays.summary(sim), fair.sick.summary(sim)];
    let figures: Vec<_> = (summaries.chain(&own))
        .map(|one| [one.weight(), one.mean(), one.max(), one.quantile(0.7)])
        .collect();
    let unserved: Vec<_> = (usage.iter().chain(&more))
        .map(|usage| (usage.gave_up, usage.still_waiting))
        .collect();
    let (digest, bells) = (fair.digest, fair.bells.periods(sim));
    format!("{digest} {figures:?} {unserved:?} {bells:?}")
}
