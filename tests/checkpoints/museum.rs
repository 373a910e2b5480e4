//! A model with one of every value that can be saved, and with the states that a fair seldom has.
//! Frozen checkpoints are of this model, so its declarations must stay as they are.

use std::collections::BTreeMap;

use modelly::prelude::*;
use modelly::rand::RngExt;
use modelly::{Empirical, EventStatus, Neighbourhood, Rng, Selection, Stream, TraceKind, Usage};
use serde::{Deserialize, Serialize};

#[model(agents(Guide, Moth), events(Chime))]
#[derive(Serialize, Deserialize)]
pub struct Museum {
    pub keys: Pool<String>,
    pub desk: Resource,
    pub oil: Container,
    pub air: Continuous<Moth, 3>,
    pub visitors: TimeWeighted,
    pub cabinet: Option<Cabinet>,
    pub log: Vec<(f64, String)>,
}

/// Values that no simulation has state for.
#[derive(Serialize, Deserialize)]
pub struct Cabinet {
    pub distributions: Vec<Distribution>,
    pub listed: Empirical,
    pub rates: RateTable,
    pub level: Level,
    pub rng: Rng,
    pub stream: Stream,
    pub summary: Summary,
    pub usage: Usage,
    pub moths: Selection<Moth>,
    pub rooms: BTreeMap<Id<Guide>, Neighbourhood>,
    pub words: (Priority, ActionState, Failure, EventStatus, TraceKind),
    pub trace: Trace,
    pub never: EventHandle,
    pub cancelled: EventHandle,
    pub paused: ScheduleHandle,
    /// Handles that have yet to join a simulation.
    pub spare: (Resource, Store<u8>, Tally, Grid<Moth>),
}

#[derive(Serialize, Deserialize)]
pub struct Chime;

impl Event<Museum> for Chime {
    fn fire(&mut self, museum: &mut Live<Museum>) {
        museum.visitors.add(museum, 1);
    }
}

#[agent(actions(Unlock, Dust, Meet, Serve))]
#[derive(Serialize, Deserialize)]
pub struct Guide;

#[agent(actions(Blink))]
#[derive(Serialize, Deserialize)]
pub struct Moth;

#[action(agent = Guide, keeps = keys, takes = oil.amount(0.25), duration = 8.0, releases = keys)]
pub struct Unlock;

#[action(agent = Guide, duration = 6.0, if_interrupted = resume)]
pub struct Dust;

#[action(agent = Guide, with = self.0, preempts = self.1, priority = 1, duration = 4.0)]
#[derive(Serialize, Deserialize)]
pub struct Meet(Id<Guide>, bool);

#[action(agent = Guide, uses = desk, priority = self.0, duration = 5.0)]
#[derive(Serialize, Deserialize)]
pub struct Serve(u8);

#[action(duration = 0)]
pub struct Blink;

macro_rules! logged {
    ($($action:ident),*) => {$(
        impl Action<Guide> for $action {
            fn on_complete(&mut self, guide: &mut Live<Guide>) {
                let entry = (guide.now(), format!("{} {}", guide.id(), stringify!($action)));
                guide.model_mut().log.push(entry);
            }
        }
    )*};
}

logged!(Unlock, Dust, Meet, Serve);

/// It stalls at its first wake.
impl Behaviour for Moth {
    fn on_idle(moth: &mut Live<Self>, _: Option<Ended<Self>>) {
        moth.start_action(Blink);
    }
}

pub fn empty() -> Simulation<Museum> {
    let museum = Museum {
        keys: Pool::new(),
        desk: Resource::new(1).by_priority().last_first(),
        oil: Container::new(2.0).holding(1.0),
        air: Continuous::bounded([4.0, 5.0, 6.0]),
        visitors: TimeWeighted::new(0).by_period(2.0).periods_from(1.0),
        cabinet: None,
        log: Vec::new(),
    };
    Simulation::new(museum, 1)
}

/// The museum as it was frozen: at time 3, with a request to stop.
pub fn furnished() -> Simulation<Museum> {
    let mut sim = empty();
    let Museum { keys, air, .. } = *sim.model();
    keys.add(&mut sim, "brass".to_owned());
    for height in [1.0, 2.0] {
        let mut moth = sim.spawn(Moth);
        air.place(&mut moth, [0.5, 1.5, height]);
        moth.wake();
    }
    let guides = [(); 11].map(|()| sim.spawn(Guide).id());
    let mut guide = |number: usize, deed: &dyn Fn(&mut Live<Guide>)| {
        deed(&mut sim.get_mut(guides[number - 1]).unwrap());
    };
    guide(1, &|guide| _ = guide.start_action(Unlock));
    guide(2, &|guide| _ = guide.start_action(Unlock));
    guide(1, &|guide| guide.enqueue(Dust));
    // The third is called away by the fourth.
    guide(3, &|guide| _ = guide.start_action(Dust));
    guide(4, &|guide| _ = guide.start_action(Meet(guides[2], true)));
    // The fifth waits for the first, and is meanwhile drawn into a meeting by the sixth.
    guide(5, &|guide| _ = guide.start_action(Meet(guides[0], false)));
    guide(6, &|guide| _ = guide.start_action(Meet(guides[4], false)));
    for (number, priority) in [(7, 0), (8, 0), (9, 1), (10, 0)] {
        guide(number, &|guide| _ = guide.start_action(Serve(priority)));
    }
    guide(11, &|guide| guide.remove());
    sim.schedule(every(1.0 / 3.0).end(4.0), Chime);
    sim.run_until(3.0).unwrap();
    sim.model_mut().cabinet = Some(cabinet(&mut sim, guides[0]));
    sim.stop();
    sim
}

fn cabinet(sim: &mut Simulation<Museum>, guide: Id<Guide>) -> Cabinet {
    let cancelled = sim.schedule(at(9.0), Chime);
    cancelled.cancel(sim);
    let paused = sim.schedule(every(uniform(1.0, 2.0)).count(3), Chime);
    paused.pause(sim);
    let mut level = Level::new(1.0);
    level.set_rate(1.0, 0.5);
    level.set_acceleration(2.0, 0.25);
    Cabinet {
        distributions: vec![
            constant(1.0),
            exponential_mean(2.0),
            exponential_rate(3.0),
            uniform(1.0, 4.0),
            normal(5.0, 1.0).at_least(0.5),
            lognormal(6.0, 0.0),
            triangular(1.0, 2.0, 7.0),
            weibull(2.0, 8.0),
            gamma(3.0, 9.0),
        ],
        listed: weighted([(1.0, 3.0), (2.0, 1.0)]),
        rates: RateTable::new([(0.0, 1.0), (8.0, 5.0)]).repeating(24.0),
        level,
        rng: sim.stream(Stream::named("cabinet")).rng().clone(),
        stream: Stream::named("cabinet"),
        summary: sim.model().visitors.summary(sim),
        usage: sim.model().desk.usage(sim),
        moths: sim.agents::<Moth>().select(),
        rooms: [(guide, Hexagonal(2))].into(),
        words: (
            Priority::Low,
            ActionState::Interrupted,
            Failure::Balked,
            EventStatus::Forgotten,
            TraceKind::Granted,
        ),
        trace: Trace::all().agents(Some("Moth"), 1..=2).during(1.0..=2.0),
        never: sim.schedule(at(f64::INFINITY), Chime),
        cancelled,
        paused,
        spare: (
            Resource::new(7).queue_limit(2),
            Store::new(1),
            Tally::new().by_period(5.0),
            Grid::torus(3, 2),
        ),
    }
}

/// Checks every value in the cabinet, and then runs the museum to its end, which takes no draw.
pub fn check(mut sim: Simulation<Museum>) {
    let mut fresh = furnished();
    let found = sim.model_mut().cabinet.take().unwrap();
    let made = fresh.model_mut().cabinet.take().unwrap();
    assert_eq!(found.distributions, made.distributions);
    assert_eq!((found.listed, found.rates), (made.listed, made.rates));
    assert_eq!((found.level, found.stream), (made.level, made.stream));
    assert_eq!((found.words, found.trace), (made.words, made.trace));
    assert_eq!(found.rooms, made.rooms);
    let figures = [
        found.summary.total(),
        found.summary.quantile(0.5),
        found.summary.max(),
    ];
    assert_eq!(figures, [12.0, 4.0, 8.0]);
    assert_eq!(found.usage.queue_length.mean(), 3.0);
    let draws = [found.rng, made.rng].map(|mut rng| rng.random::<u64>());
    assert_eq!(draws[0], draws[1]);

    let air = sim.model().air;
    let positions: Vec<_> = found
        .moths
        .ids()
        .map(|id| air.position_of(&sim, id))
        .collect();
    assert_eq!(positions, [Some([0.5, 1.5, 1.0]), Some([0.5, 1.5, 2.0])]);
    assert_eq!(found.never.status(&sim), EventStatus::Pending);
    assert_eq!(found.cancelled.status(&sim), EventStatus::Cancelled);
    assert!(found.paused.is_paused(&sim));
    let (beds, tray, waits, floor) = found.spare;
    assert_eq!(sim.add("beds", beds).capacity(&sim), 7);
    let tray = sim.add("tray", tray);
    assert_eq!(
        [1, 2].map(|item| tray.try_put(&mut sim, item)),
        [Ok(()), Err(2)]
    );
    let waits = sim.add("waits", waits);
    waits.record_at(&mut sim, 12.0, 1.0);
    assert_eq!(waits.periods(&sim)[0].0, 10.0);
    assert_eq!(sim.add("floor", floor).size(), [3, 2]);

    assert_eq!(sim.run().unwrap().ending, modelly::Ending::Stopped);
    assert_eq!(sim.run().unwrap().stalled, 2);
    let log = sim.model().log.iter();
    let log: Vec<_> = log.map(|(time, deed)| format!("{time} {deed}")).collect();
    assert_eq!(
        log,
        [
            "4 Guide 4 Meet",
            "4 Guide 6 Meet",
            "5 Guide 7 Serve",
            "8 Guide 1 Unlock",
            "10 Guide 3 Dust",
            "10 Guide 9 Serve",
            "14 Guide 1 Dust",
            "15 Guide 10 Serve",
            "16 Guide 2 Unlock",
            "18 Guide 5 Meet",
            "20 Guide 8 Serve",
        ]
    );
    let Museum { oil, visitors, .. } = *sim.model();
    assert_eq!((oil.level(&sim), visitors.value(&sim)), (0.5, 12.0));
    assert_eq!(visitors.periods(&sim)[1].0, 1.0);
    assert_eq!(sim.spawn(Guide).id().number(), 12);
}
