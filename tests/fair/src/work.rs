//! The actions.

use modelly::prelude::*;
use modelly::{Amount, Item, Pick};

use crate::{Porter, Statue, Visitor, deeds, note};

fn time(context: &impl Context<Model = crate::Fair>) -> Distribution {
    if context.model().whole_times {
        constant(1.0)
    } else {
        lognormal(1.0, 0.7)
    }
}

#[action(agent = Visitor, duration = |visitor| time(visitor))]
pub struct Rest;

#[action(agent = Visitor, duration = self.time, priority = self.priority, interruptible = self.priority != 1,
         uses = |visitor| (self.booths(visitor), self.boat(visitor), self.crew(visitor)),
         keeps = self.keeps, if_evicted = never, releases = self.releases, with = (self.partner, self.statue),
         takes = |visitor| (self.drink(visitor, -1.0), self.wanted(visitor)),
         puts = |visitor| (self.drink(visitor, 1.0), self.parcel(visitor)),
         preempts = self.priority > 1, patience = self.patience, completes_if = |visitor| visitor.model().open,
         if_interrupted = [(resume, 0.3), (idle, 0.7)], if_reneged = [(Rest, 0.5), (idle, 0.5)])]
#[derive(Clone, Default)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Job {
    pub time: f64,
    pub priority: u32,
    pub patience: f64,
    pub booths: [u32; 2],
    pub keeps: Option<Resource>,
    pub releases: Option<Resource>,
    pub least_boat: Option<u32>,
    pub least_skill: Option<u32>,
    pub partner: Option<Id<Visitor>>,
    pub statue: Option<Id<Statue>>,
    /// Put if positive, and taken if negative.
    pub drink: f64,
    /// The length of a parcel to put or, if negative, the least to take.
    pub parcel: i32,
    pub meddles: bool,
}

impl Job {
    fn booths(&self, visitor: &Live<Visitor>) -> [modelly::Units; 2] {
        [0, 1].map(|booth| visitor.model().booths[booth].units(self.booths[booth]))
    }

    fn boat(&self, visitor: &Live<Visitor>) -> Option<Pick<Pool<u32>, u32, u32>> {
        let boats = visitor
            .model()
            .boats
            .matching(self.least_boat?, |least, length| length >= least);
        Some(boats.preferring(|_, &length| length.into()))
    }

    fn crew(&self, visitor: &Live<Visitor>) -> Option<Pick<Team<Visitor>, u32, Visitor>> {
        Some(
            (visitor.model().crew)
                .matching(self.least_skill?, |&least, member| member.skill >= least),
        )
    }

    fn drink(&self, visitor: &Live<Visitor>, sign: f64) -> Amount {
        visitor
            .model()
            .depot
            .cask
            .amount((sign * self.drink).max(0.0))
    }

    fn wanted(&self, visitor: &Live<Visitor>) -> Option<Pick<Store<String>, usize, String>> {
        let least = usize::try_from(-self.parcel)
            .ok()
            .filter(|&least| least > 0)?;
        Some((visitor.model().depot.shelf).matching(least, |&least, parcel| parcel.len() >= least))
    }

    fn parcel(&self, visitor: &Live<Visitor>) -> Option<Item<String>> {
        let length = usize::try_from(self.parcel)
            .ok()
            .filter(|&length| length > 0)?;
        Some(visitor.model().depot.shelf.item("x".repeat(length)))
    }

    fn look_around(&mut self, visitor: &mut Live<Visitor>) {
        let fair = visitor.model();
        let boats = fair.boats.granted(visitor).map(|&length| u64::from(length));
        let crew = fair.crew.granted(visitor).map(Id::number);
        let left = visitor.who_left().map(|agent| agent.number);
        note(visitor, boats.chain(crew).chain(left).sum());
        note(visitor, visitor.time_waited().map_or(0, f64::to_bits));
        if std::mem::take(&mut self.meddles) {
            deeds::upset_somebody(visitor);
        }
    }
}

impl Action<Visitor> for Job {
    fn on_wait(&mut self, visitor: &mut Live<Visitor>) {
        self.look_around(visitor);
    }

    fn on_resume(&mut self, visitor: &mut Live<Visitor>) {
        self.look_around(visitor);
    }

    fn on_complete(&mut self, visitor: &mut Live<Visitor>) {
        let parcel = visitor.model().depot.shelf.collect(visitor);
        note(visitor, parcel.map_or(0, |parcel| parcel.len() as u64));
        self.look_around(visitor);
    }

    fn on_interrupt(&mut self, visitor: &mut Live<Visitor>, progress: f64) {
        note(visitor, progress.to_bits());
    }
}

#[action(agent = Visitor, duration = |visitor| time(visitor), uses = booths[0], patience = 6.0,
         waits_for = |visitor| visitor.model().open() && visitor.is_above(visitor.model().tide(), self.tide))]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct WhenOpen {
    pub tide: f64,
}

#[action(agent = Visitor, travels = lake, to = self.to, speed = 2.0)]
#[derive(Clone)]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Row {
    pub to: [f64; 2],
}

#[action(agent = Porter, takes = depot.shelf, duration = |porter| time(porter), then = Carry)]
pub struct Fetch;

#[action(agent = Porter, uses = booths[1], puts = depot.cask.amount(0.3), duration = |porter| time(porter),
         patience = uniform(1.0, 5.0), then = Fetch, if_failed = Fetch, if_interrupted = resume)]
pub struct Carry;
