//! What the property tests throw at a site.

use modelly::prelude::*;
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;
use proptest::{bool, option};

use crate::site::{Hook, Job, Person, Scene, Sim, Site, Upset, WhenOpen, site};

const PEOPLE: usize = 8;
const RESOURCES: usize = 3;
pub const BERTHS: [u32; 3] = [0, 1, 2];
pub const TANK: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Script {
    rules: [Rules; RESOURCES],
    events: Vec<Moment>,
}

/// The time and priority of an event, and what each person does in it.
type Moment = (u8, Priority, Vec<(usize, Step)>);

#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Rules {
    pub by_priority: bool,
    pub last_first: bool,
    pub overtaking: bool,
    pub evicting: bool,
    limit: Option<usize>,
}

#[derive(Clone, Debug)]
enum Step {
    Enqueue(Plan),
    InterruptFor(Plan),
    Upset(Upset),
    Resume,
    Release(usize),
    SetCapacity(usize, u32),
    SetOpen(bool),
    SetSkill(u32),
    Enlist,
    Dismiss,
}

/// A job, with numbers for its handles.
#[derive(Clone, Debug)]
struct Plan {
    /// Its duration, priority and patience.
    terms: (u8, u8, Option<u8>),
    /// Whether it is firm, pre-empts, resumes, and waits for the site to open.
    manner: (bool, bool, bool, bool),
    /// For each resource, how many, and whether to keep them.
    units: [Option<(u32, bool)>; RESOURCES],
    releases: Option<usize>,
    berths: Option<(u32, u32)>,
    crew: Option<(u32, u32)>,
    with: Vec<usize>,
    moves: Option<i8>,
    meddles: Option<(Hook, usize, Upset)>,
}

fn upsets() -> impl Strategy<Value = Upset> {
    select(&[Upset::Cancel, Upset::Cancel, Upset::Finish, Upset::Remove])
}

/// `variety` is how likely a job is to need more than counted units.
fn plans(variety: f64) -> impl Strategy<Value = Plan> {
    let units = || option::weighted(0.5 - variety / 2.0, (1..=2_u32, bool::weighted(0.25)));
    let pick = || option::weighted(variety, (0..3_u32, 1..=2_u32));
    let hooks = select(&[Hook::Start, Hook::Complete, Hook::Interrupt, Hook::Fail]);
    let parts = (
        (0..4_u8, 0..3_u8, option::weighted(0.3, 0..4_u8)),
        (
            bool::weighted(0.2),
            bool::weighted(0.3),
            bool::weighted(0.5),
            bool::weighted(0.15),
        ),
        [units(), units(), units()],
        option::weighted(0.3, 0..RESOURCES),
        pick(),
        pick(),
        option::weighted(variety, vec(0..PEOPLE, 1..3)),
        option::weighted(variety / 2.0, select(&[-2, -1, 1, 3])),
        option::weighted(0.1, (hooks, 0..PEOPLE, upsets())),
    );
    parts.prop_map(
        |(terms, manner, units, releases, berths, crew, with, moves, meddles)| Plan {
            terms,
            manner,
            units,
            releases,
            berths,
            crew,
            with: with.unwrap_or_default(),
            moves,
            meddles,
        },
    )
}

fn scripts_of(variety: f64) -> impl Strategy<Value = Script> {
    let rare = || bool::weighted(0.25);
    let rules = || {
        (
            rare(),
            rare(),
            rare(),
            any::<bool>(),
            option::weighted(0.2, 0..3_usize),
        )
            .prop_map(
                |(by_priority, last_first, overtaking, evicting, limit)| Rules {
                    by_priority,
                    last_first,
                    overtaking,
                    evicting,
                    limit,
                },
            )
    };
    let step = prop_oneof![
        10 => plans(variety).prop_map(Step::Enqueue),
        4 => plans(variety).prop_map(Step::InterruptFor),
        2 => upsets().prop_map(Step::Upset),
        1 => Just(Step::Resume),
        1 => (0..RESOURCES).prop_map(Step::Release),
        2 => (0..RESOURCES, 0..4_u32).prop_map(|(resource, to)| Step::SetCapacity(resource, to)),
        2 => any::<bool>().prop_map(Step::SetOpen),
        1 => (0..3_u32).prop_map(Step::SetSkill),
        1 => select(vec![Step::Enlist, Step::Dismiss]),
    ];
    let priority = select(&[Priority::Default, Priority::High, Priority::Low]);
    let events = vec((0..8_u8, priority, vec((0..PEOPLE, step), 1..4)), 0..30);
    ([rules(), rules(), rules()], events).prop_map(|(rules, events)| Script { rules, events })
}

pub fn scripts() -> impl Strategy<Value = Script> {
    prop_oneof![scripts_of(0.02), scripts_of(0.2), scripts_of(0.45)]
}

/// The handles of a site that a script has set up.
#[derive(Clone, Copy)]
pub struct Stage {
    pub resources: [(Resource, Rules); RESOURCES],
    pub berths: Pool<u32>,
    pub team: Team<Person>,
    pub tank: Container,
    people: [Id<Person>; PEOPLE],
}

impl Rules {
    fn resource(self) -> Resource {
        let options: [(_, fn(_) -> _); 4] = [
            (self.by_priority, Resource::by_priority),
            (self.last_first, Resource::last_first),
            (self.overtaking, Resource::overtaking),
            (self.evicting, Resource::evicting),
        ];
        let chosen = options.into_iter().filter(|&(chosen, _)| chosen);
        let resource = chosen.fold(Resource::new(3).first_come(), |resource, (_, option)| {
            option(resource)
        });
        self.limit
            .map_or(resource, |limit| resource.queue_limit(limit))
    }
}

impl Script {
    pub fn set_up(&self) -> (Sim, Stage) {
        let mut sim = site();
        sim.allow_deadlock();
        let stage = Stage {
            resources: self
                .rules
                .map(|rules| (sim.add("resource", rules.resource()), rules)),
            berths: sim.berths(&BERTHS),
            team: sim.add("team", Team::new()),
            tank: sim.add(
                "tank",
                Container::new(TANK).holding(TANK / 2.0).first_come(),
            ),
            people: ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'].map(|name| sim.person(name)),
        };
        for (skill, person) in (0..3).zip(0..) {
            stage.take(&mut sim.model_mut(), 0, person, &Step::SetSkill(skill));
            stage.take(&mut sim.model_mut(), 0, person, &Step::Enlist);
        }
        for (event, (time, priority, steps)) in self.events.iter().cloned().enumerate() {
            sim.schedule_fn(at(time.into()).priority(priority), move |site| {
                for (tag, (person, step)) in (event * 10..).zip(&steps) {
                    stage.take(site, tag, *person, step);
                }
            });
        }
        (sim, stage)
    }
}

impl Stage {
    fn take(&self, site: &mut Live<Site>, tag: usize, person: usize, step: &Step) {
        let id = self.people[person];
        let Some(mut person) = site.get_mut(id) else {
            return;
        };
        match *step {
            Step::Enqueue(ref plan) if plan.manner.3 => {
                person.enqueue(WhenOpen(self.job(tag, plan)));
            }
            Step::Enqueue(ref plan) => person.enqueue(self.job(tag, plan)),
            Step::InterruptFor(ref plan) => _ = person.interrupt_for(self.job(tag, plan)),
            Step::Upset(upset) => upset.befall(site, id),
            Step::Resume => _ = !person.is_busy() && person.resume(),
            Step::Release(resource) => {
                let (resource, _) = self.resources[resource];
                resource.release(&mut person);
                site.kept.retain(|kept| (kept.0, kept.1) != (id, resource));
            }
            Step::SetCapacity(resource, to) => self.resources[resource].0.set_capacity(site, to),
            Step::SetOpen(open) => site.open = open,
            Step::SetSkill(skill) => person.skill = skill,
            Step::Enlist => {
                self.team.enlist(&mut person);
                site.members.insert(id);
            }
            Step::Dismiss => {
                self.team.dismiss(&mut person);
                site.members.remove(&id);
            }
        }
    }

    fn job(&self, tag: usize, plan: &Plan) -> Job {
        let ((time, priority, patience), (firm, preempts, resumes, _)) = (plan.terms, plan.manner);
        let units = |kept| {
            let all = self.resources.iter().zip(plan.units);
            all.filter_map(|(&(resource, _), units)| {
                Some((resource, units.filter(|units| units.1 == kept)?.0))
            })
            .collect()
        };
        Job {
            tag,
            time: time.into(),
            priority: priority.into(),
            patience: patience.map(f64::from),
            firm,
            preempts,
            resumes,
            has_begun: false,
            uses: units(false),
            keeps: units(true),
            releases: plan.releases.map(|resource| self.resources[resource].0),
            berths: plan
                .berths
                .map(|(least, count)| (self.berths, least, count)),
            crew: plan.crew.map(|(least, count)| (self.team, least, count)),
            with: plan
                .with
                .iter()
                .map(|&person| self.people[person])
                .collect(),
            moves: plan.moves.map(|amount| (self.tank, amount.into())),
            meddles: plan
                .meddles
                .map(|(hook, person, upset)| (hook, self.people[person], upset)),
        }
    }
}
