//! Resources, stores, pools, teams and joint actions. Every service takes a mean time of 1.

use modelly::prelude::*;

use crate::{Cost, Feature, SEED, about, timed};

#[rustfmt::skip]
pub const FEATURES: &[Feature] = &[
    ("queue-priorities", "waiting", 10_000, "grant", |n| jobs(n, 10, |job| _ = job.start_action(Ranked))),
    ("queue-two-resources", "waiting", 1_000, "grant", |n| jobs(n, 10, |job| _ = job.start_action(Both))),
    ("queue-overtaking", "waiting", 1_000, "grant", overtaking),
    ("queue-many-resources", "resources", 1_000, "grant", many_resources),
    ("queue-preemption", "holders", 200, "pre-emption", preemption),
    ("queue-eviction", "holders", 200, "eviction", eviction),
    ("queue-waits-for", "waiting", 10_000, "grant", gate),
    ("store-long", "items", 10_000, "item", |n| store(n, |job| _ = job.start_action(Take))),
    ("store-matching", "items", 300, "item", |n| store(n, |job| _ = job.start_action(Find))),
    ("store-mailboxes", "mailboxes", 2_000, "message", mailboxes),
    ("container-waiting", "waiting", 10_000, "grant", container),
    ("pool-any", "units", 1_000, "grant", |n| pool(n, |job| _ = job.start_action(Moor))),
    ("pool-preferring", "units", 100, "grant", |n| pool(n, |job| _ = job.start_action(MoorNear))),
    ("team-any", "members", 1_000, "grant", team),
    ("joint-one-partner", "waiting", 1_000, "meeting", one_partner),
    ("joint-large-party", "partners", 1_000, "partner", large_party),
];

const GRANTS: u32 = 20_000;

#[model(agents(Job, Helper))]
struct Works {
    ranked: Resource,
    plain: Resource,
    bays: Resource,
    shelf: Store<u32>,
    tank: Container,
    berths: Pool<u32>,
    helpers: Team<Helper>,
    #[watch]
    open: bool,
    done: u32,
}

#[agent]
struct Helper;

#[agent(actions(
    Ranked, Both, Park, Use, Hold, Seize, Pass, Take, Find, Read, Draw, Moor, MoorNear, Consult,
    Meet
))]
struct Job {
    number: u32,
}

#[action(agent = Job, uses = ranked, priority = |job| job.now() % 17.0 - job.now() / 10.0,
         duration = exponential_mean(1.0), then = Ranked)]
struct Ranked;

#[action(agent = Job, uses = (ranked, plain), duration = exponential_mean(1.0), then = Both)]
struct Both;

#[action(agent = Job, uses = bays.units(self.0), duration = exponential_mean(1.0), then = Park(self.0))]
struct Park(u32);

#[action(agent = Job, uses = self.0, duration = exponential_mean(1.0), then = Use(self.0))]
struct Use(Resource);

#[action(agent = Job, uses = ranked, duration = f64::INFINITY, if_interrupted = resume)]
struct Hold;

#[action(agent = Job, uses = ranked, priority = 1, preempts = true, duration = 0.5, then = leave)]
struct Seize;

#[action(agent = Job, uses = plain, waits_for = |job| job.model().open(), duration = 1.0, then = leave)]
struct Pass;

#[action(agent = Job, takes = shelf, duration = 1.0, then = Take)]
struct Take;

/// Asks for the newest item.
#[action(agent = Job, duration = 1.0, then = Find,
         takes = |job| job.model().shelf.matching(job.model().shelf.count(job), |&count, &item| item as usize + 1 == count))]
struct Find;

#[action(agent = Job, takes = self.own, duration = exponential_mean(1.0), then = *self)]
#[derive(Clone, Copy)]
struct Read {
    own: Store<u32>,
    next: Store<u32>,
}

impl Action<Job> for Read {
    fn on_complete(&mut self, job: &mut Live<Job>) {
        let hops = self.own.collect(job).unwrap();
        self.next.try_put(job, hops + 1).unwrap();
    }
}

#[action(agent = Job, takes = |job| job.model().tank.amount(1.0 + f64::from(job.number) * 1e-9),
         duration = 1.0, then = leave)]
struct Draw;

#[action(agent = Job, uses = berths, duration = exponential_mean(1.0), then = Moor)]
struct Moor;

#[action(agent = Job, duration = exponential_mean(1.0), then = MoorNear,
         uses = |job| job.model().berths.preferring(job.number, |&near, berth| berth.abs_diff(near).into()))]
struct MoorNear;

#[action(agent = Job, uses = helpers, duration = exponential_mean(1.0), then = Consult)]
struct Consult;

#[action(agent = Job, with = self.0.clone(), duration = 1.0)]
struct Meet(Vec<Id<Helper>>);

impl Action<Job> for Meet {
    fn on_complete(&mut self, job: &mut Live<Job>) {
        job.model_mut().done += 1;
    }
}

type Start = fn(&mut Live<Job>);

fn works(units: u32) -> Simulation<Works> {
    let works = Works {
        ranked: Resource::new(units).by_priority().evicting(),
        plain: Resource::new(units),
        bays: Resource::new(units).overtaking(),
        shelf: Store::default(),
        tank: Container::new(1e9),
        berths: Pool::new(),
        helpers: Team::new(),
        open: false,
        done: 0,
    };
    Simulation::new(works, SEED)
}

fn spawn(sim: &mut Simulation<Works>, jobs: u32, mut start: impl FnMut(&mut Live<Job>)) {
    (0..jobs).for_each(|number| start(&mut sim.spawn(Job { number })));
    sim.run_for(0.0).unwrap();
}

/// Times a run in which so many are being served at any time.
fn serve(mut sim: Simulation<Works>, busy: u32) -> Cost {
    let time = f64::from(GRANTS) / f64::from(busy);
    timed(|| about(sim.run_for(time).unwrap().events as f64, GRANTS))
}

fn jobs(waiting: u32, units: u32, start: Start) -> Cost {
    let mut sim = works(units);
    spawn(&mut sim, waiting + units, start);
    serve(sim, units)
}

/// Of eleven bays, the large leave one, which a single small job keeps taking past them all.
fn overtaking(waiting: u32) -> Cost {
    let mut sim = works(11);
    spawn(&mut sim, waiting, |job| _ = job.start_action(Park(10)));
    spawn(&mut sim, 1, |job| _ = job.start_action(Park(1)));
    serve(sim, 2)
}

fn many_resources(resources: u32) -> Cost {
    let mut sim = works(0);
    for _ in 0..resources {
        let machine = sim.add("machine", Resource::new(1));
        spawn(&mut sim, 3, |job| _ = job.start_action(Use(machine)));
    }
    serve(sim, resources)
}

fn preemption(holders: u32) -> Cost {
    let mut sim = works(holders);
    spawn(&mut sim, holders, |job| _ = job.start_action(Hold));
    sim.schedule_fn(every(1.0).count(GRANTS.into()), |works| {
        works.spawn(Job { number: 0 }).start_action(Seize);
    });
    timed(|| {
        sim.run().unwrap();
        about(sim.model().ranked.usage(&sim).preempted as f64, GRANTS)
    })
}

fn eviction(holders: u32) -> Cost {
    let mut sim = works(holders);
    spawn(&mut sim, holders, |job| _ = job.start_action(Hold));
    let ranked = sim.model().ranked;
    ranked.follow_shifts(&mut sim, [(0.0, holders), (0.5, 0)], 1.0);
    timed(|| {
        sim.run_for((GRANTS / holders).into()).unwrap();
        about(ranked.usage(&sim).preempted as f64, GRANTS)
    })
}

fn gate(waiting: u32) -> Cost {
    let mut sim = works(10);
    spawn(&mut sim, waiting, |job| _ = job.start_action(Pass));
    timed(|| {
        sim.model_mut().open = true;
        sim.run().unwrap();
        about(10.0 * sim.now(), waiting)
    })
}

fn store(items: u32, start: Start) -> Cost {
    let mut sim = works(0);
    let shelf = sim.model().shelf;
    timed(|| {
        (0..items).for_each(|item| shelf.try_put(&mut sim, item).unwrap());
        spawn(&mut sim, 1, start);
        sim.run().unwrap();
        about(sim.now(), items)
    })
}

/// Each agent of a ring passes messages on to the next. Making the mailboxes is timed too.
fn mailboxes(agents: u32) -> Cost {
    let mut sim = works(0);
    timed(|| {
        let boxes: Vec<_> = (0..agents)
            .map(|_| sim.add("mailbox", Store::default()))
            .collect();
        spawn(&mut sim, agents, |job| {
            let [own, next] = [0, 1].map(|step| boxes[((job.number + step) % agents) as usize]);
            own.try_put(job, 0).unwrap();
            job.start_action(Read { own, next });
        });
        let messages = sim.run_for(10.0).unwrap().events as f64;
        assert!((5.0..10.0).contains(&(messages / f64::from(agents))));
        messages
    })
}

fn container(waiting: u32) -> Cost {
    let mut sim = works(0);
    spawn(&mut sim, waiting, |job| _ = job.start_action(Draw));
    sim.schedule_fn(every(1.0).count(waiting.into()), |works| {
        assert!(works.tank.try_put(works, 1.01));
    });
    timed(|| {
        sim.run().unwrap();
        assert_eq!(sim.count::<Job>(), 0);
        waiting
    })
}

/// Half of the units are free.
fn pool(units: u32, start: Start) -> Cost {
    let mut sim = works(0);
    let berths = sim.model().berths;
    (0..units).for_each(|berth| berths.add(&mut sim, berth));
    spawn(&mut sim, units / 2, start);
    serve(sim, units / 2)
}

fn team(members: u32) -> Cost {
    let mut sim = works(0);
    let helpers = sim.model().helpers;
    (0..members).for_each(|_| helpers.enlist(&mut sim.spawn(Helper)));
    spawn(&mut sim, 2 * members, |job| _ = job.start_action(Consult));
    serve(sim, members)
}

fn one_partner(waiting: u32) -> Cost {
    let mut sim = works(0);
    let helper = sim.spawn(Helper).id();
    timed(|| {
        spawn(&mut sim, waiting, |job| {
            _ = job.start_action(Meet(vec![helper]));
        });
        sim.run().unwrap();
        about(sim.model().done, waiting)
    })
}

fn large_party(partners: u32) -> Cost {
    let mut sim = works(0);
    let party: Vec<_> = (0..partners).map(|_| sim.spawn(Helper).id()).collect();
    timed(|| {
        spawn(&mut sim, 2, |job| _ = job.start_action(Meet(party.clone())));
        sim.run().unwrap();
        assert_eq!((sim.now(), sim.model().done), (2.0, 2));
        2 * partners
    })
}
