//! What must be true between events, worked out from the agents alone.

use modelly::prelude::*;

use super::script::{BERTHS, Rules, Stage, TANK};
use crate::site::{Job, Person, Sim, WhenOpen};

/// A job that is under way or waiting.
struct Case<'a> {
    id: Id<Person>,
    name: char,
    job: &'a Job,
    is_ready: bool,
}

impl Case<'_> {
    fn partners(&self) -> Vec<Id<Person>> {
        let mut partners = self.job.with.clone();
        partners.retain(|&partner| partner != self.id);
        partners.sort();
        partners.dedup();
        partners
    }

    fn seeks_agents(&self) -> bool {
        self.job.crew.is_some() || !self.partners().is_empty()
    }

    fn needs(&self) -> Vec<(Stock, f64)> {
        let units = |&(resource, count): &(Resource, u32)| (Stock::Units(resource), count.into());
        let mut needs: Vec<_> = self.job.uses.iter().map(units).collect();
        if !self.job.has_begun {
            needs.extend(self.job.keeps.iter().map(units));
            needs.extend(self.job.moves.map(|(_, amount)| {
                (
                    if amount < 0.0 {
                        Stock::Contents
                    } else {
                        Stock::Room
                    },
                    amount.abs(),
                )
            }));
        }
        needs
    }

    fn yields_to(&self, job: &Job) -> bool {
        job.preempts && !self.job.firm && self.job.priority < job.priority
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stock {
    Units(Resource),
    Contents,
    Room,
}

struct Scene<'a> {
    sim: &'a Sim,
    stage: &'a Stage,
    active: Vec<Case<'a>>,
    waiting: Vec<Case<'a>>,
    /// Those who are busy with a job of another's.
    joined: Vec<Id<Person>>,
}

pub fn check(sim: &mut Sim, stage: &Stage) {
    sim.for_each::<Person>(|person| {
        assert!(
            person.is_busy() || person.queued_actions() == 0,
            "{} idles",
            person.name
        );
    });
    let (mut active, mut waiting, mut joined) = (Vec::new(), Vec::new(), Vec::new());
    for person in sim.agents::<Person>() {
        let Some(action) = person.current_action() else {
            continue;
        };
        let gated = action.data::<WhenOpen>().map(|gated| &gated.0);
        let Some(job) = gated.or(action.data()) else {
            joined.push(person.id());
            continue;
        };
        let is_ready = gated.is_none() || sim.model().open;
        let case = Case {
            id: person.id(),
            name: person.name,
            job,
            is_ready,
        };
        match action.state() {
            ActionState::Waiting => waiting.push(case),
            _ => active.push(case),
        }
    }
    let scene = Scene {
        sim,
        stage,
        active,
        waiting,
        joined,
    };
    scene.units_are_conserved();
    scene.each_participant_is_in_one_action();
    scene.nobody_waits_while_able();
}

impl Scene<'_> {
    fn units_are_conserved(&self) {
        let (sim, stage) = (self.sim, self.stage);
        for (resource, rules) in stage.resources {
            let kept = sim
                .agents::<Person>()
                .map(|person| self.kept(person.id(), resource));
            let held = self.used(resource, |_| true) + kept.sum::<f64>();
            assert_eq!(resource.in_use(sim) as f64, held);
            let asks = |case: &&Case| {
                case.needs()
                    .iter()
                    .any(|need| need.0 == Stock::Units(resource))
            };
            assert_eq!(
                resource.queue_length(sim),
                self.waiting.iter().filter(asks).count()
            );
            if rules.evicting && resource.in_use(sim) > resource.capacity(sim) {
                assert_eq!(
                    self.used(resource, |case| !case.job.firm),
                    0.0,
                    "not evicted"
                );
            }
        }
        let mut taken = Vec::new();
        for case in &self.active {
            let berths = self.berths_of(case);
            let (least, count) = case
                .job
                .berths
                .map_or((0, 0), |(_, least, count)| (least, count));
            assert_eq!(berths.len(), count as usize);
            assert!(
                berths
                    .iter()
                    .all(|berth| *berth >= least && !taken.contains(berth))
            );
            taken.extend(berths);
        }
        assert_eq!(stage.berths.free_units(sim), BERTHS.len() - taken.len());
        assert_eq!(stage.tank.level(sim), TANK / 2.0 + sim.model().stored);
        let free = self.members().filter(|&member| self.is_available(member));
        assert_eq!(stage.team.free_units(sim), free.count());
    }

    fn each_participant_is_in_one_action(&self) {
        let progress = |id: Id<Person>| {
            self.sim
                .get(id)
                .unwrap()
                .current_action()
                .unwrap()
                .progress()
        };
        let mut expected = Vec::new();
        for case in &self.active {
            for participant in self.participants(case) {
                assert_eq!(progress(participant), progress(case.id));
                expected.push(participant);
            }
        }
        expected.sort();
        assert_eq!(self.joined, expected);
    }

    fn nobody_waits_while_able(&self) {
        for case in &self.waiting {
            assert!(
                !self.is_able(case) || self.is_held_up(case),
                "{} waits while able",
                case.name
            );
        }
    }

    fn berths_of(&self, case: &Case) -> &[u32] {
        &self.sim.model().granted[&case.name].0
    }

    fn participants(&self, case: &Case) -> Vec<Id<Person>> {
        [
            &case.partners()[..],
            &self.sim.model().granted[&case.name].1,
        ]
        .concat()
    }

    fn members(&self) -> impl Iterator<Item = Id<Person>> {
        let members = self.sim.model().members.iter().copied();
        members.filter(|&id| self.sim.get(id).is_some())
    }

    fn used(&self, resource: Resource, by: impl Fn(&Case) -> bool) -> f64 {
        let uses = self
            .active
            .iter()
            .filter(|case| by(case))
            .flat_map(|case| &case.job.uses);
        uses.filter(|used| used.0 == resource)
            .map(|used| f64::from(used.1))
            .sum()
    }

    fn kept(&self, id: Id<Person>, resource: Resource) -> f64 {
        let all = self.sim.model().kept.iter();
        all.filter(|kept| (kept.0, kept.1) == (id, resource))
            .map(|kept| f64::from(kept.2))
            .sum()
    }

    fn free(&self, stock: Stock) -> f64 {
        match stock {
            Stock::Units(units) => units.capacity(self.sim) as f64 - units.in_use(self.sim) as f64,
            Stock::Contents => self.stage.tank.level(self.sim),
            Stock::Room => TANK - self.stage.tank.level(self.sim),
        }
    }

    fn rules(&self, stock: Stock) -> Rules {
        let mut resources = self.stage.resources.iter();
        resources
            .find(|resource| Stock::Units(resource.0) == stock)
            .map_or_else(Rules::default, |resource| resource.1)
    }

    fn is_available(&self, id: Id<Person>) -> bool {
        !self.sim.get(id).unwrap().is_busy()
            || self
                .waiting
                .iter()
                .any(|case| case.id == id && case.seeks_agents())
    }

    /// Whether a job could have an agent. One that is named also leaves work of its own for an equal.
    fn can_have(&self, job: &Job, id: Id<Person>, by_name: bool) -> bool {
        let is_alone = !self.joined.contains(&id)
            && !self
                .active
                .iter()
                .any(|case| case.id == id && case.seeks_agents());
        self.is_available(id) || {
            let action = self.sim.get(id).unwrap().current_action().unwrap();
            let outranks = job.priority > action.priority()
                || by_name && is_alone && job.priority == action.priority();
            job.preempts && action.is_interruptible() && outranks
        }
    }

    fn is_able(&self, case: &Case) -> bool {
        let (job, partners) = (case.job, case.partners());
        let has_amounts = case.needs().into_iter().all(|(stock, amount)| match stock {
            Stock::Units(units) => {
                self.free(stock) + self.used(units, |holder| holder.yields_to(job)) >= amount
            }
            _ => self.free(stock) >= amount,
        });
        let has_berths = job.berths.is_none_or(|(_, least, count)| {
            let is_held = |berth| {
                self.active
                    .iter()
                    .any(|holder| !holder.yields_to(job) && self.berths_of(holder).contains(berth))
            };
            BERTHS
                .iter()
                .filter(|&berth| *berth >= least && !is_held(berth))
                .count()
                >= count as usize
        });
        let has_crew = job.crew.is_none_or(|(_, least, count)| {
            let fits = |&id: &Id<Person>| {
                id != case.id
                    && !partners.contains(&id)
                    && self.sim.get(id).unwrap().skill >= least
                    && self.can_have(job, id, false)
            };
            self.members().filter(fits).count() >= count as usize
        });
        let has_partners = partners.iter().all(|&id| self.can_have(job, id, true));
        case.is_ready && has_amounts && has_berths && has_crew && has_partners
    }

    fn blocks(&self, one: &Case, other: &Case) -> bool {
        let asked = self.sim.model().asked.lock().unwrap();
        // A resumed job has its old place if it was pre-empted, and a new one if it was cancelled.
        let first = |case: &Case| asked.iter().position(|&tag| tag == case.job.tag);
        let last = |case: &Case| asked.iter().rposition(|&tag| tag == case.job.tag);
        let is_ahead = |rules: Rules| {
            if rules.by_priority && one.job.priority != other.job.priority {
                one.job.priority > other.job.priority
            } else if rules.last_first {
                last(one) > first(other)
            } else {
                first(one) < last(other)
            }
        };
        let (needs, others) = (one.needs(), other.needs());
        let lets_pass = !one.is_ready
            || one.seeks_agents()
            || one.job.berths.is_some()
            || needs.len() > 1 && needs.iter().any(|need| !matches!(need.0, Stock::Units(_)))
            || needs.iter().any(|need| self.rules(need.0).overtaking);
        let mut shared = needs
            .iter()
            .filter(|need| others.iter().any(|other| other.0 == need.0));
        !lets_pass && shared.any(|need| is_ahead(self.rules(need.0)))
    }

    /// Whether a chain of places in queues leads from a job to one that cannot be served, and that
    /// lacks nothing which the first job's agent keeps.
    fn is_held_up(&self, case: &Case) -> bool {
        let waits_for_us = |other: &Case| {
            other.needs().into_iter().any(|(stock, amount)| {
                matches!(stock, Stock::Units(units) if self.kept(case.id, units) > 0.0)
                    && self.free(stock) < amount
            })
        };
        let (mut reached, mut next) = (vec![case], 0);
        while let Some(&behind) = reached.get(next) {
            next += 1;
            for other in &self.waiting {
                if reached.iter().all(|seen| seen.id != other.id) && self.blocks(other, behind) {
                    reached.push(other);
                }
            }
        }
        reached
            .iter()
            .any(|other| !self.is_able(other) && !waits_for_us(other))
    }
}
