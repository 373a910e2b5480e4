//! A model whose hooks log themselves, and then do whatever a test has put in them.

use std::fmt::Display;
use std::sync::Arc;

use modelly::prelude::*;

pub type Script = fn(&mut Live<Worker>);

/// Its count of references tells whether the simulation still holds a copy.
pub type Token = Arc<()>;

#[model(agents(Worker), events(Note, Parcel))]
#[derive(Default)]
pub struct Lab {
    pub log: Vec<String>,
}

#[agent(actions(Job), events(Note, Parcel))]
#[derive(Default)]
pub struct Worker {
    /// No job can start.
    pub unfit: bool,
    pub on_idle: Option<Script>,
    pub on_remove: Option<Script>,
    pub token: Option<Token>,
}

#[action(agent = Worker, duration = self.duration, priority = self.priority,
         requires = |worker| !worker.unfit, completes_if = !self.doomed)]
#[derive(Default)]
pub struct Job {
    pub label: &'static str,
    pub duration: f64,
    pub priority: f64,
    /// It fails at its end.
    pub doomed: bool,
    pub on_start: Option<Script>,
    pub on_complete: Option<Script>,
    pub on_interrupt: Option<Script>,
    pub token: Option<Token>,
}

pub fn job(label: &'static str, duration: f64) -> Job {
    Job {
        label,
        duration,
        ..Job::default()
    }
}

impl Job {
    pub fn priority(self, priority: f64) -> Self {
        Self { priority, ..self }
    }

    pub fn starting(self, script: Script) -> Self {
        Self {
            on_start: Some(script),
            ..self
        }
    }

    pub fn completing(self, script: Script) -> Self {
        Self {
            on_complete: Some(script),
            ..self
        }
    }

    pub fn interrupted(self, script: Script) -> Self {
        Self {
            on_interrupt: Some(script),
            ..self
        }
    }

    pub fn holding(mut self, token: &Token) -> Self {
        self.token = Some(token.clone());
        self
    }
}

fn perform(script: Option<Script>, worker: &mut Live<Worker>) {
    if let Some(script) = script {
        script(worker);
    }
}

impl Action<Worker> for Job {
    fn on_start(&mut self, worker: &mut Live<Worker>) {
        note(worker, format!("start {}", self.label));
        perform(self.on_start, worker);
    }

    fn on_resume(&mut self, worker: &mut Live<Worker>) {
        note(worker, format!("resume {}", self.label));
    }

    fn on_complete(&mut self, worker: &mut Live<Worker>) {
        note(worker, format!("complete {}", self.label));
        perform(self.on_complete, worker);
    }

    fn on_interrupt(&mut self, worker: &mut Live<Worker>, progress: f64) {
        note(worker, format!("interrupt {} {progress}", self.label));
        perform(self.on_interrupt, worker);
    }

    fn on_fail(&mut self, worker: &mut Live<Worker>, reason: Failure, progress: f64) {
        note(worker, format!("fail {} {reason:?} {progress}", self.label));
    }
}

impl Behaviour for Worker {
    /// Silent unless the worker has a script for it.
    fn on_idle(worker: &mut Live<Self>, previous: Option<Ended<Self>>) {
        if let Some(script) = worker.on_idle {
            let previous = previous.map_or_else(
                || "nothing".to_owned(),
                |ended| {
                    let label = ended.data::<Job>().map_or("-", |job| job.label);
                    format!("{label} {:?}", ended.state())
                },
            );
            note(worker, format!("idle after {previous}"));
            script(worker);
        }
    }

    fn on_remove(worker: &mut Live<Self>) {
        perform(worker.on_remove, worker);
    }
}

/// Logs its text.
pub struct Note(pub &'static str);

impl Event<Lab> for Note {
    fn fire(&mut self, lab: &mut Live<Lab>) {
        note(lab, self.0);
    }
}

impl Event<Worker> for Note {
    fn fire(&mut self, worker: &mut Live<Worker>) {
        let id = worker.id();
        note(worker, format!("{} for {id}", self.0));
    }
}

/// Only holds a token.
pub struct Parcel(#[expect(dead_code, reason = "only its drop matters")] pub Token);

impl<H: modelly::bounds::Host> Event<H> for Parcel {
    fn fire(&mut self, _: &mut Live<H>) {}
}

pub fn note(context: &mut impl Context<Model = Lab>, text: impl Display) {
    let line = format!("{} {text}", context.now());
    context.model_mut().log.push(line);
}

pub fn lab() -> Simulation<Lab> {
    Simulation::new(Lab::default(), 1)
}

pub fn lab_with_worker() -> (Simulation<Lab>, Id<Worker>) {
    let mut sim = lab();
    let id = sim.spawn(Worker::default()).id();
    (sim, id)
}

/// A lab whose one worker has just started this job.
pub fn lab_doing(job: Job) -> (Simulation<Lab>, Id<Worker>) {
    let (mut sim, id) = lab_with_worker();
    sim.get_mut(id).unwrap().start_action(job);
    (sim, id)
}

/// Runs until no event is left, and gives the whole log.
#[track_caller]
pub fn finish(sim: &mut Simulation<Lab>) -> Vec<String> {
    sim.run().unwrap();
    sim.model().log.clone()
}

/// How many copies of the token the simulation holds.
pub fn held(token: &Token) -> usize {
    Arc::strong_count(token) - 1
}
