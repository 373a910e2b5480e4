//! Spends replications on the designs that might still be the best.

use std::collections::BTreeSet;

use super::evidence::{Evidence, Grain, RACING, REPORTED};
use super::goal::SearchGoal;
use super::lattice::{DesignSpace, LatticePlace};
use super::uncertainty::UncertainRows;
use crate::experiment::error::Result;
use crate::experiment::study::lab::{Lab, Readings, StudyRun};

/// A leader has at least this many replications, which also show whether a metric is noisy.
const LEADING: usize = 10;
/// A design is dropped if a metric has no value in this many replications.
const PATIENCE: usize = 4;
/// A difference that is known to within this share of the spread of single runs is not pursued.
const INDIFFERENCE: f64 = 0.05;

struct Entrant {
    place: LatticePlace,
    /// By column of the goal and then by replication, turned so that less is better.
    values: Vec<Vec<f64>>,
    /// The same of any fresh runs. They share no seed with the others, so only the constraints use them.
    fresh: Vec<Vec<f64>>,
}

impl Entrant {
    fn runs(&self) -> usize {
        self.values[0].len()
    }
}

/// What is known of a design so far.
pub(super) struct RaceStanding {
    pub design: usize,
    /// Its objective less that of the most replicated design, in the same replications. Plain means
    /// would favour a design whose few replications were easy ones for all.
    score: f64,
    pub limits: Vec<Evidence>,
    is_out: bool,
}

impl RaceStanding {
    fn is_feasible(&self) -> bool {
        self.limits
            .iter()
            .all(|limit| limit.is_below(&RACING) && (limit.se == 0.0 || limit.n >= LEADING))
    }

    /// Whether its means leave enough room for so many fresh runs to show that it is feasible.
    fn has_room(&self, runs: usize) -> bool {
        let room = |limit: &Evidence| 3.5 * limit.sd / (runs as f64).sqrt();
        !self.is_out
            && self
                .limits
                .iter()
                .all(|limit| limit.mean + room(limit) <= 0.0)
    }

    /// By how many standard errors it misses the limit that it is nearest to missing.
    fn worst_limit(&self) -> f64 {
        self.limits
            .iter()
            .map(|limit| limit.score())
            .fold(f64::NEG_INFINITY, f64::max)
    }
}

pub(super) struct Race<'a> {
    pub goal: &'a SearchGoal,
    pub lattice: &'a DesignSpace<'a>,
    pub uncertain: Option<UncertainRows<'a>>,
    entrants: Vec<Entrant>,
    places: BTreeSet<LatticePlace>,
    pub grains: Vec<Grain>,
    /// The most fresh replications that the leader can have at first.
    pub fresh: usize,
}

impl<'a> Race<'a> {
    pub fn new(
        goal: &'a SearchGoal,
        lattice: &'a DesignSpace<'a>,
        uncertain: Option<UncertainRows<'a>>,
        budget: usize,
    ) -> Self {
        Self {
            goal,
            lattice,
            uncertain,
            entrants: Vec::new(),
            places: BTreeSet::new(),
            grains: goal.names().map(|_| Grain::default()).collect(),
            fresh: budget / 6,
        }
    }

    pub fn has(&self, place: &[u64]) -> bool {
        self.places.contains(place)
    }

    pub fn has_all(&self) -> bool {
        self.places.len() as u64 == self.lattice.size()
    }

    pub fn is_noisy(&self) -> bool {
        self.grains.iter().any(|grain| grain.size().is_some())
    }

    pub fn tried(&self) -> usize {
        self.entrants.len()
    }

    pub fn place(&self, design: usize) -> &[u64] {
        &self.entrants[design].place
    }

    pub fn runs(&self, design: usize) -> usize {
        self.entrants[design].runs()
    }

    /// The first designs have two runs each, to show which metrics are noisy.
    pub fn start(&mut self, lab: &mut Lab<'_>, places: Vec<LatticePlace>) -> Result<()> {
        let runs = self.enter(lab, places)?;
        for (position, name) in self.goal.names().enumerate() {
            Readings::check_name(&runs, position, ["metric", name])?;
        }
        let all: Vec<_> = (0..self.entrants.len()).map(|design| (design, 2)).collect();
        self.replicate(lab, &all, usize::MAX).map(drop)
    }

    pub fn enter(&mut self, lab: &mut Lab<'_>, places: Vec<LatticePlace>) -> Result<Vec<Readings>> {
        let new: Vec<_> = (self.entrants.len()..)
            .take(places.len())
            .map(|design| (design, 1))
            .collect();
        self.places.extend(places.iter().cloned());
        let values = vec![Vec::new(); self.grains.len()];
        self.entrants
            .extend(places.into_iter().map(|place| Entrant {
                place,
                values: values.clone(),
                fresh: Vec::new(),
            }));
        self.replicate(lab, &new, usize::MAX)
    }

    pub fn learn(&mut self, design: usize, fresh: &[Vec<f64>]) {
        self.entrants[design].fresh = fresh.to_vec();
    }

    pub fn trial(&self, design: usize, seed: u64, replication: u64) -> StudyRun<'a> {
        let mut values = self.lattice.values(self.place(design));
        values.extend(
            self.uncertain
                .iter()
                .flat_map(|rows| rows.draw(seed, replication)),
        );
        StudyRun {
            values,
            seed,
            replication,
        }
    }

    /// Brings each design up to a number of replications, with at most `most` runs in all.
    fn replicate(
        &mut self,
        lab: &mut Lab<'_>,
        wanted: &[(usize, usize)],
        most: usize,
    ) -> Result<Vec<Readings>> {
        let runs = (wanted.iter()).flat_map(|&(design, count)| {
            (self.runs(design)..count).map(move |earlier| (design, earlier))
        });
        let (runs, seed): (Vec<_>, _) = (runs.take(most).collect(), lab.manifest.seed);
        let trial = |run: usize| self.trial(runs[run].0, seed, runs[run].1 as u64 + 1);
        let outcomes = lab.step(runs.len(), trial, |run| {
            let values = self.goal.names().map(|name| run.number(name)).collect();
            Ok(Readings::new(values, || run.metric_names()))
        })?;
        for (&(design, _), outcome) in runs.iter().zip(&outcomes) {
            for (column, &value) in outcome.values.iter().enumerate() {
                let values = &mut self.entrants[design].values[column];
                let turned = self.goal.turned(column, value);
                self.grains[column].see(value, values.last().map(|last| turned - last));
                values.push(turned);
            }
        }
        Ok(outcomes)
    }

    /// Runs until no design is in doubt, or the allowance is spent. True if none is.
    pub fn run(&mut self, lab: &mut Lab<'_>, allowance: usize) -> Result<bool> {
        let (end, mut level) = (lab.spent() + allowance, 2);
        loop {
            let standings = self.standings();
            let leader = self.leader(&standings);
            let mut open = self.in_doubt(&standings, leader);
            let left = end.saturating_sub(lab.spent());
            // As replications grow dear, they go to ever fewer of the likeliest designs.
            open.truncate((left / (3 * level)).max(2));
            let reference = self.reference();
            // Where the doubt is mostly that of the reference, its runs serve all that lean on it.
            let to_run = |one: &RaceStanding| {
                let mut unsure = one
                    .limits
                    .iter()
                    .filter(|limit| !limit.is_below(&RACING))
                    .peekable();
                let leans = unsure.peek().is_some() && unsure.all(|limit| limit.is_leaning);
                reference
                    .filter(|_| leans && self.runs(one.design) >= LEADING)
                    .unwrap_or(one.design)
            };
            let mut designs: Vec<_> = open.iter().map(|rival| to_run(rival)).collect();
            if let Some(leader) = leader {
                let is_compared = self.grains[0].size().is_some() && !open.is_empty();
                if is_compared || !leader.is_feasible() || self.runs(leader.design) < LEADING {
                    designs.insert(0, to_run(leader));
                }
                // A rival can be compared only over the replications that the leader has too.
                let is_ahead =
                    |rival: &&RaceStanding| self.runs(rival.design) > self.runs(leader.design);
                if is_compared
                    && open
                        .iter()
                        .any(|rival| is_ahead(rival) && to_run(rival) == rival.design)
                {
                    designs.insert(0, leader.design);
                }
            }
            let mut seen = BTreeSet::new();
            designs.retain(|&design| seen.insert(design));
            let Some(fewest) = designs.iter().map(|&design| self.runs(design)).min() else {
                return Ok(true);
            };
            if left == 0 {
                return Ok(false);
            }
            level = fewest + fewest.div_ceil(3);
            let wanted: Vec<_> = designs.into_iter().map(|design| (design, level)).collect();
            self.replicate(lab, &wanted, left)?;
        }
    }

    /// The design with the most replications, with which the others are compared.
    fn reference(&self) -> Option<usize> {
        let has_values = |design: &usize| {
            self.entrants[*design].values[0]
                .iter()
                .all(|value| !value.is_nan())
        };
        (0..self.entrants.len())
            .filter(has_values)
            .max_by_key(|&design| self.runs(design))
    }

    fn own_limits(&self, design: usize) -> Vec<Evidence> {
        let Entrant { values, fresh, .. } = &self.entrants[design];
        if fresh.is_empty() {
            return self.limits(values);
        }
        let both = values
            .iter()
            .zip(fresh)
            .map(|(own, fresh)| [&own[..], fresh].concat());
        self.limits(&both.collect::<Vec<_>>())
    }

    /// All designs, the best objective first.
    pub fn standings(&self) -> Vec<RaceStanding> {
        let designs = 0..self.entrants.len();
        let reference = self
            .reference()
            .map(|design| (design, self.own_limits(design)));
        let standing = |design: usize| {
            let mut limits = self.own_limits(design);
            let score = match reference {
                Some((reference, _)) => self.difference(0, design, reference).mean,
                None => Evidence::of(self.entrants[design].values[0].iter().copied(), None).mean,
            };
            if let Some((reference, known)) = &reference {
                let is_clear = |limit: &Evidence| limit.is_above(&RACING);
                if !limits.iter().any(is_clear) {
                    for ((limit, &known), column) in limits.iter_mut().zip(known).zip(1..) {
                        *limit = limit.or_from(known, self.difference(column, design, *reference));
                    }
                }
            }
            let lacks_values = score.is_nan() || limits.iter().any(|limit| limit.n == 0);
            let is_out = lacks_values && self.runs(design) >= PATIENCE
                || limits.iter().any(|limit| limit.is_above(&RACING));
            let score = if score.is_nan() { f64::INFINITY } else { score };
            RaceStanding {
                design,
                score,
                limits,
                is_out,
            }
        };
        let mut standings: Vec<_> = designs.map(standing).collect();
        standings.sort_by(|a, b| a.score.total_cmp(&b.score));
        standings
    }

    /// What the values of each column show about the constraints.
    pub fn limits(&self, values: &[Vec<f64>]) -> Vec<Evidence> {
        let constraints = self.goal.constraints.iter().zip(1..);
        let evidence = constraints.map(|(constraint, column)| {
            Evidence::against_limit(&values[column], self.grains[column], constraint.is_strict)
        });
        evidence.collect()
    }

    fn difference(&self, column: usize, design: usize, other: usize) -> Evidence {
        let [own, others] = [design, other].map(|design| &self.entrants[design].values[column]);
        Evidence::of(
            own.iter().zip(others).map(|(own, other)| own - other),
            if column == 0 {
                self.grains[0].size()
            } else {
                self.grains[column].size_for_a_limit()
            },
        )
    }

    fn leader<'s>(&self, standings: &'s [RaceStanding]) -> Option<&'s RaceStanding> {
        let mut able = standings
            .iter()
            .filter(|one| one.score.is_finite() && one.has_room(self.fresh));
        let first = able.next()?;
        // Of designs that tie, as they do on a cost, the safest is the easiest to confirm.
        let tied = able.take_while(|one| one.score == first.score);
        Some(tied.fold(first, |best, one| {
            if one.worst_limit() < best.worst_limit() {
                one
            } else {
                best
            }
        }))
    }

    /// The designs that have not been shown to be infeasible or worse than the leader, the likeliest first.
    pub fn rivals<'s>(
        &self,
        standings: &'s [RaceStanding],
        leader: Option<&RaceStanding>,
    ) -> Vec<(&'s RaceStanding, Option<Evidence>)> {
        let others = (standings.iter())
            .filter(|one| !one.is_out && leader.is_none_or(|leader| leader.design != one.design));
        let compared = others.map(|one| {
            (
                one,
                leader.map(|leader| self.difference(0, one.design, leader.design)),
            )
        });
        let mut rivals: Vec<_> = compared
            .filter(|(_, gap)| !gap.is_some_and(|gap| gap.is_above(&RACING)))
            .collect();
        let doubt = |(one, gap): &(&RaceStanding, Option<Evidence>)| {
            one.worst_limit()
                .max(gap.map_or(f64::NEG_INFINITY, Evidence::score))
        };
        rivals.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        rivals
    }

    /// The rivals of which more replications could change the answer.
    fn in_doubt<'s>(
        &self,
        standings: &'s [RaceStanding],
        leader: Option<&RaceStanding>,
    ) -> Vec<&'s RaceStanding> {
        let values = leader
            .iter()
            .flat_map(|leader| &self.entrants[leader.design].values[0]);
        let spread = Evidence::of(values.copied(), None).sd;
        let matters = |(one, gap): &(&RaceStanding, Option<Evidence>)| match gap {
            Some(gap) if gap.is_below(&RACING) && gap.mean < 0.0 => !one.is_feasible(),
            Some(gap) if gap.se == 0.0 && gap.n > 0 => false,
            Some(gap) => gap.n < LEADING || gap.reach(&RACING) > INDIFFERENCE * spread,
            None => !one.is_feasible() || one.score.is_infinite(),
        };
        let rivals = self.rivals(standings, leader).into_iter();
        rivals.filter(matters).map(|(one, _)| one).collect()
    }

    /// The design around which to look: the leader, or else the nearest to being feasible.
    pub fn centre(&self) -> usize {
        let standings = self.standings();
        self.leader(&standings)
            .unwrap_or_else(|| self.nearest(&standings))
            .design
    }

    fn nearest<'s>(&self, standings: &'s [RaceStanding]) -> &'s RaceStanding {
        let excess = |one: &RaceStanding| -> f64 {
            let shares = one
                .limits
                .iter()
                .zip(&self.goal.constraints)
                .map(|(own, constraint)| {
                    let unit = if constraint.limit == 0.0 {
                        1.0
                    } else {
                        constraint.limit.abs()
                    };
                    if own.mean.is_nan() {
                        f64::INFINITY
                    } else {
                        own.mean.max(0.0) / unit
                    }
                });
            shares.sum()
        };
        let nearest = standings
            .iter()
            .min_by(|a, b| excess(a).total_cmp(&excess(b)));
        nearest.expect("a race has entrants")
    }

    /// The design to put forward: the best that has been shown to be feasible, if any has.
    pub fn favourite<'s>(&self, standings: &'s [RaceStanding]) -> &'s RaceStanding {
        let is_shown = |one: &&RaceStanding| {
            one.is_feasible() && one.has_room(self.fresh) && one.score.is_finite()
        };
        let leader = self.leader(standings);
        let shown = leader
            .filter(is_shown)
            .or_else(|| standings.iter().find(is_shown));
        shown.or(leader).unwrap_or_else(|| self.nearest(standings))
    }

    /// The design whose means are furthest within the limits. A few runs may show too little spread by luck, so
    /// all are measured by that of the design with the most.
    pub fn last_resort(&self, standings: &[RaceStanding], but: &[usize]) -> Option<usize> {
        let spreads = self.own_limits(self.reference()?);
        let risk = |one: &RaceStanding| {
            let limits = one.limits.iter().zip(&spreads);
            let risks = limits.map(|(own, usual)| own.mean / usual.sd);
            risks.fold(f64::NEG_INFINITY, f64::max)
        };
        let is_within = |one: &RaceStanding| one.limits.iter().all(|limit| limit.mean <= 0.0);
        let able = (standings.iter())
            .filter(|one| one.score.is_finite() && is_within(one) && !but.contains(&one.design));
        Some(able.min_by(|a, b| risk(a).total_cmp(&risk(b)))?.design)
    }

    /// Whether two designs have given the same results, as when they differ in a parameter that has no effect.
    pub fn are_twins(&self, one: usize, other: usize) -> bool {
        let mut columns = (self.entrants[one].values.iter()).zip(&self.entrants[other].values);
        columns.all(|(own, others)| own.iter().zip(others).all(|(own, other)| own == other))
    }

    /// The best design that so many fresh runs are all but sure to confirm, or else the safest.
    pub fn safe_choice<'s>(
        &self,
        standings: &'s [RaceStanding],
        runs: usize,
    ) -> Option<&'s RaceStanding> {
        let able = standings
            .iter()
            .filter(|one| one.score.is_finite() && one.has_room(self.fresh));
        let is_safe = |limit: &Evidence| {
            limit.mean + limit.reach(&REPORTED) + 4.5 * limit.sd / (runs as f64).sqrt() <= 0.0
        };
        let risk = |one: &RaceStanding| {
            let risks = one
                .limits
                .iter()
                .map(|limit| (limit.mean + limit.reach(&REPORTED) / 4.0) / limit.sd);
            risks.fold(f64::NEG_INFINITY, f64::max)
        };
        let safest = || able.clone().min_by(|a, b| risk(a).total_cmp(&risk(b)));
        able.clone()
            .find(|one| one.limits.iter().all(is_safe))
            .or_else(safest)
    }
}
