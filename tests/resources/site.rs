//! A model with one action whose every option is data, and a log of what becomes of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use modelly::prelude::*;
use modelly::{Pick, Units};

pub type Sim = Simulation<Site>;

#[model(agents(Person))]
#[derive(Default)]
pub struct Site {
    #[watch]
    pub open: bool,
    pub log: Vec<(f64, char, What)>,
    /// The berths and the crew of each person's latest job.
    pub granted: BTreeMap<char, (Vec<u32>, Vec<Id<Person>>)>,
    pub kept: Vec<(Id<Person>, Resource, u32)>,
    pub members: BTreeSet<Id<Person>>,
    /// What has been put, less what has been taken.
    pub stored: f64,
    /// The tag of each job that has asked. Only an option sees that happen, and it cannot write.
    pub asked: Mutex<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum What {
    Started,
    Completed,
    Interrupted(f64),
    Failed(Failure),
    Woken,
}

#[agent(actions(Job, WhenOpen))]
pub struct Person {
    pub name: char,
    pub skill: u32,
    pub stubborn: bool,
}

impl Behaviour for Person {
    fn on_idle(person: &mut Live<Self>, _: Option<Ended<Self>>) {
        note(person, What::Woken);
    }

    fn should_interrupt(
        person: &Live<Self>,
        current: ActionRef<Self>,
        incoming: ActionRef<Self>,
    ) -> bool {
        !person.stubborn && incoming.priority() >= current.priority()
    }
}

#[action(agent = Person, duration = self.time, priority = self.priority, interruptible = !self.firm,
         uses = (units(&self.uses), self.berth_pick(), self.crew_pick()), keeps = units(&self.keeps),
         if_evicted = never, releases = self.releases, with = &self.with, takes = self.amount(-1.0), puts = self.amount(1.0),
         preempts = self.preempts, patience = |person| self.ask(person),
         if_interrupted = if self.resumes { resume } else { idle })]
#[derive(Clone, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Job {
    pub tag: usize,
    pub time: f64,
    pub priority: f64,
    pub patience: Option<f64>,
    pub firm: bool,
    pub preempts: bool,
    pub resumes: bool,
    pub has_begun: bool,
    pub uses: Vec<(Resource, u32)>,
    pub keeps: Vec<(Resource, u32)>,
    pub releases: Option<Resource>,
    /// The least length, and how many.
    pub berths: Option<(Pool<u32>, u32, u32)>,
    /// The least skill, and how many.
    pub crew: Option<(Team<Person>, u32, u32)>,
    pub with: Vec<Id<Person>>,
    /// Put if positive, and taken if negative.
    pub moves: Option<(Container, f64)>,
    /// What one of its hooks does to somebody, once.
    pub meddles: Option<(Hook, Id<Person>, Upset)>,
}

#[action(agent = Person, duration = self.0.time, priority = self.0.priority, interruptible = !self.0.firm,
         uses = (units(&self.0.uses), self.0.berth_pick(), self.0.crew_pick()), keeps = units(&self.0.keeps),
         if_evicted = never, releases = self.0.releases, with = &self.0.with, takes = self.0.amount(-1.0), puts = self.0.amount(1.0),
         preempts = self.0.preempts, patience = |person| self.0.ask(person),
         if_interrupted = if self.0.resumes { resume } else { idle },
         waits_for = |person| person.model().open())]
#[derive(Clone)]
pub struct WhenOpen(pub Job);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Start,
    Complete,
    Interrupt,
    Fail,
}

#[derive(Clone, Copy, Debug)]
pub enum Upset {
    Cancel,
    Finish,
    Remove,
}

impl Upset {
    pub fn befall(self, context: &mut impl Context<Model = Site>, id: Id<Person>) {
        match (context.get_mut(id), self) {
            (Some(mut person), Self::Cancel) => _ = person.cancel_action(),
            (Some(mut person), Self::Finish) => _ = person.finish_action(),
            (Some(mut person), Self::Remove) => person.remove(),
            (None, _) => {}
        }
    }
}

pub fn job(time: f64) -> Job {
    Job {
        time,
        ..Job::default()
    }
}

impl Job {
    pub fn using(mut self, resource: Resource, count: u32) -> Self {
        self.uses.push((resource, count));
        self
    }

    pub fn keeping(mut self, resource: Resource, count: u32) -> Self {
        self.keeps.push((resource, count));
        self
    }

    pub fn releasing(mut self, resource: Resource) -> Self {
        self.releases = Some(resource);
        self
    }

    pub fn at_berths(mut self, pool: Pool<u32>, length: u32, count: u32) -> Self {
        self.berths = Some((pool, length, count));
        self
    }

    pub fn served_by(mut self, team: Team<Person>, skill: u32, count: u32) -> Self {
        self.crew = Some((team, skill, count));
        self
    }

    pub fn with(mut self, partner: Id<Person>) -> Self {
        self.with.push(partner);
        self
    }

    pub fn moving(mut self, container: Container, amount: f64) -> Self {
        self.moves = Some((container, amount));
        self
    }

    pub fn ranked(self, priority: f64) -> Self {
        Self { priority, ..self }
    }

    pub fn preempting(mut self, priority: f64) -> Self {
        self.preempts = true;
        self.ranked(priority)
    }

    pub fn patient_for(mut self, time: f64) -> Self {
        self.patience = Some(time);
        self
    }

    pub fn firm(self) -> Self {
        Self { firm: true, ..self }
    }

    pub fn resuming(mut self) -> Self {
        self.resumes = true;
        self
    }

    fn ask(&self, person: &Live<Person>) -> f64 {
        person.model().asked.lock().unwrap().push(self.tag);
        self.patience.unwrap_or(f64::INFINITY)
    }

    fn amount(&self, sign: f64) -> Option<modelly::Amount> {
        let (container, amount) = self.moves?;
        Some(container.amount((sign * amount).max(0.0)))
    }

    fn berth_pick(&self) -> Option<Pick<Pool<u32>, u32, u32>> {
        let (pool, least, count) = self.berths?;
        Some(
            pool.matching(least, |least, length| length >= least)
                .units(count),
        )
    }

    fn crew_pick(&self) -> Option<Pick<Team<Person>, u32, Person>> {
        let (team, least, count) = self.crew?;
        Some(
            team.matching(least, |least, member| member.skill >= *least)
                .units(count),
        )
    }

    fn meddle(&mut self, hook: Hook, person: &mut Live<Person>) {
        if let Some((_, id, upset)) = self.meddles.take_if(|(when, ..)| *when == hook) {
            upset.befall(person, id);
        }
    }
}

fn units(needs: &[(Resource, u32)]) -> Vec<Units> {
    needs
        .iter()
        .map(|&(resource, count)| resource.units(count))
        .collect()
}

fn note(person: &mut Live<Person>, what: What) {
    let entry = (person.now(), person.name, what);
    person.model_mut().log.push(entry);
}

impl Action<Person> for Job {
    fn on_start(&mut self, person: &mut Live<Person>) {
        self.has_begun = true;
        let id = person.id();
        for &(resource, count) in &self.keeps {
            assert!(resource.in_use(person) <= resource.capacity(person));
            person.model_mut().kept.push((id, resource, count));
        }
        person.model_mut().stored += self.moves.map_or(0.0, |(_, amount)| amount);
        self.on_resume(person);
    }

    fn on_resume(&mut self, person: &mut Live<Person>) {
        for (resource, _) in &self.uses {
            assert!(resource.in_use(person) <= resource.capacity(person));
        }
        let berths = self
            .berths
            .iter()
            .flat_map(|(pool, ..)| pool.granted(person));
        let crew = self.crew.iter().flat_map(|(team, ..)| team.granted(person));
        let (name, granted) = (person.name, (berths.copied().collect(), crew.collect()));
        person.model_mut().granted.insert(name, granted);
        note(person, What::Started);
        self.meddle(Hook::Start, person);
    }

    fn on_complete(&mut self, person: &mut Live<Person>) {
        let released = (person.id(), self.releases);
        person
            .model_mut()
            .kept
            .retain(|&(id, resource, _)| (id, Some(resource)) != released);
        note(person, What::Completed);
        self.meddle(Hook::Complete, person);
    }

    fn on_interrupt(&mut self, person: &mut Live<Person>, progress: f64) {
        note(person, What::Interrupted(progress));
        self.meddle(Hook::Interrupt, person);
    }

    fn on_fail(&mut self, person: &mut Live<Person>, reason: Failure, _: f64) {
        note(person, What::Failed(reason));
        self.meddle(Hook::Fail, person);
    }
}

impl Action<Person> for WhenOpen {
    fn on_start(&mut self, person: &mut Live<Person>) {
        self.0.on_start(person);
    }

    fn on_resume(&mut self, person: &mut Live<Person>) {
        self.0.on_resume(person);
    }

    fn on_complete(&mut self, person: &mut Live<Person>) {
        self.0.on_complete(person);
    }

    fn on_interrupt(&mut self, person: &mut Live<Person>, progress: f64) {
        self.0.on_interrupt(person, progress);
    }

    fn on_fail(&mut self, person: &mut Live<Person>, reason: Failure, progress: f64) {
        self.0.on_fail(person, reason, progress);
    }
}

pub fn site() -> Sim {
    Simulation::new(Site::default(), 1)
}

pub fn site_with<P: Part>(part: P) -> (Sim, P) {
    let mut sim = site();
    let part = sim.add("part", part);
    (sim, part)
}

/// Ways to set a scene, and to read what came of it.
pub trait Scene {
    fn person(&mut self, name: char) -> Id<Person>;
    fn member(&mut self, name: char, team: Team<Person>, skill: u32) -> Id<Person>;
    fn berths(&mut self, lengths: &[u32]) -> Pool<u32>;
    fn act(
        &mut self,
        time: f64,
        id: Id<Person>,
        act: impl FnOnce(&mut Live<Person>) + Clone + Send + Sync + 'static,
    );
    fn start(&mut self, time: f64, id: Id<Person>, job: Job);
    /// A new person starts a job at that time.
    fn ask(&mut self, time: f64, name: char, job: Job) -> Id<Person>;
    fn ask_when_open(&mut self, time: f64, name: char, job: Job) -> Id<Person>;
    fn set_open(&mut self, time: f64, open: bool);
    /// Who did this and when, as in `a@0 b@5`.
    fn times(&self, what: What) -> String;
    /// Runs to the end, and gives the times of starts and resumptions.
    fn starts(&mut self) -> String;
}

impl Scene for Sim {
    fn person(&mut self, name: char) -> Id<Person> {
        self.spawn(Person {
            name,
            skill: 0,
            stubborn: false,
        })
        .id()
    }

    fn member(&mut self, name: char, team: Team<Person>, skill: u32) -> Id<Person> {
        let mut member = self.spawn(Person {
            name,
            skill,
            stubborn: false,
        });
        team.enlist(&mut member);
        member.id()
    }

    fn berths(&mut self, lengths: &[u32]) -> Pool<u32> {
        let pool = self.add("berths", Pool::new());
        for &length in lengths {
            pool.add(self, length);
        }
        pool
    }

    fn act(
        &mut self,
        time: f64,
        id: Id<Person>,
        act: impl FnOnce(&mut Live<Person>) + Clone + Send + Sync + 'static,
    ) {
        self.schedule_fn(at(time), move |site| {
            act.clone()(&mut site.get_mut(id).unwrap());
        });
    }

    fn start(&mut self, time: f64, id: Id<Person>, job: Job) {
        self.act(time, id, |person| _ = person.start_action(job));
    }

    fn ask(&mut self, time: f64, name: char, job: Job) -> Id<Person> {
        let id = self.person(name);
        self.start(time, id, job);
        id
    }

    fn ask_when_open(&mut self, time: f64, name: char, job: Job) -> Id<Person> {
        let id = self.person(name);
        self.act(time, id, |person| _ = person.start_action(WhenOpen(job)));
        id
    }

    fn set_open(&mut self, time: f64, open: bool) {
        self.schedule_fn(at(time), move |site| site.open = open);
    }

    fn times(&self, what: What) -> String {
        let entries = self.model().log.iter().filter(|entry| entry.2 == what);
        let times: Vec<_> = entries
            .map(|(time, name, _)| format!("{name}@{time}"))
            .collect();
        times.join(" ")
    }

    #[track_caller]
    fn starts(&mut self) -> String {
        self.run().unwrap();
        self.times(What::Started)
    }
}
