//! Runs the favourite of a race and its rivals afresh, and names the winner.

use super::best::{Best, Finalist};
use super::evidence::{Confidence, Evidence, RACING, REPORTED, SHARED};
use super::race::{Race, RaceStanding};
use crate::experiment::error::Result;
use crate::experiment::results::{Estimate, Named, add_finite};
use crate::experiment::study::lab::Lab;
use crate::experiment::study::sampling::seed_for;
use crate::stats::state::Moments;

/// In two rounds, and with a reserve and a last resort in the second, this keeps to the tests that `SHARED` allows.
const MOST_RIVALS: usize = 8;
/// Fewer fresh runs than this would show little, so a rival that cannot have them has none.
const TELLING: usize = 15;

/// The fresh runs of one design.
struct Heat {
    design: usize,
    /// By column of the goal and then by replication, turned so that less is better.
    values: Vec<Vec<f64>>,
    metrics: Named<Moments>,
    is_feasible: bool,
    is_infeasible: bool,
}

impl Heat {
    fn differences(&self, other: &Self) -> impl Iterator<Item = f64> {
        self.values[0]
            .iter()
            .zip(&other.values[0])
            .map(|(own, other)| own - other)
    }

    fn against(&self, other: &Self) -> Evidence {
        Evidence::of(self.differences(other), None)
    }
}

pub(super) struct FinalRound {
    /// The favourite's comes first.
    heats: Vec<Heat>,
    /// How many rivals there was no room for.
    untested: usize,
}

impl FinalRound {
    pub fn first(lab: &mut Lab<'_>, race: &Race<'_>, budget: usize, fewest: usize) -> Result<Self> {
        let standings = race.standings();
        let favourite = race.favourite(&standings);
        let rivals = rivals(race, &standings, favourite);
        let is_close = !rivals.is_empty() && race.grains[0].size().is_some();
        let compared = if is_close {
            race.runs(favourite.design)
        } else {
            0
        };
        let runs = runs_to_confirm(favourite, 4.5)
            .max(compared)
            .min(race.fresh)
            .max(fewest);
        // Where there are constraints, half of what is left is kept for a second round.
        let allowance = (budget - lab.spent()) / if favourite.limits.is_empty() { 1 } else { 2 };
        let designs = [
            &[favourite.design],
            &rivals[..rivals.len().min(MOST_RIVALS)],
        ]
        .concat();
        let heats = hold(
            lab,
            race,
            &designs,
            (runs, allowance),
            ("fresh runs", &REPORTED),
        )?;
        Ok(Self::new(heats, &rivals))
    }

    /// There is no third round, so this one is cautious and spares no runs. None if no design looks feasible.
    pub fn second(
        lab: &mut Lab<'_>,
        race: &Race<'_>,
        budget: usize,
        fewest: usize,
    ) -> Result<Option<Self>> {
        const NAME: &str = "second fresh runs";

        let (standings, left) = (race.standings(), budget - lab.spent());
        let kept = (2 * fewest).min(left.saturating_sub(fewest) / 4);
        let allowance = left - kept;
        let most = (allowance * 2 / 3).max(fewest.min(allowance));
        let Some(favourite) = race.safe_choice(&standings, most) else {
            return Ok(None);
        };
        let runs = runs_to_confirm(favourite, 10.0).max(4 * fewest).min(most);
        let (mut designs, rivals) = (vec![favourite.design], rivals(race, &standings, favourite));
        let share = runs.min(allowance - runs) / (rivals.len().min(MOST_RIVALS) + 1);
        let reserve = race
            .safe_choice(&standings, share / 2)
            .map(|one| one.design);
        for &design in reserve.iter().chain(rivals.iter().take(MOST_RIVALS)) {
            if !designs.contains(&design) {
                designs.push(design);
            }
        }
        let mut heats = hold(lab, race, &designs, (runs, allowance), (NAME, &RACING))?;
        // A dear design that is sure to do is a better answer than none.
        let tried: Vec<_> = heats.iter().map(|heat| heat.design).collect();
        if kept > 1
            && !heats.iter().any(|heat| heat.is_feasible)
            && let Some(design) = race.last_resort(&standings, &tried)
        {
            heats.extend(hold(lab, race, &[design], (kept, kept), (NAME, &SHARED))?);
        }
        Ok(Some(Self::new(heats, &rivals)))
    }

    fn new(heats: Vec<Heat>, rivals: &[usize]) -> Self {
        let untested = rivals
            .iter()
            .filter(|&&rival| heats.iter().all(|heat| heat.design != rival));
        Self {
            untested: untested.count(),
            heats,
        }
    }

    pub fn confirms_favourite(&self) -> bool {
        self.heats[0].is_feasible
    }

    pub fn has_winner(&self) -> bool {
        self.heats.iter().any(|heat| heat.is_feasible)
    }

    pub fn inform(&self, race: &mut Race<'_>) {
        for heat in &self.heats {
            race.learn(heat.design, &heat.values);
        }
    }

    /// The order of the race stands unless the fresh runs clearly overturn it. To take the least of their
    /// means would flatter the winner.
    pub fn best(&self, lab: &Lab<'_>, race: &Race<'_>, is_settled: bool) -> Best {
        let winner = self
            .heats
            .iter()
            .filter(|heat| heat.is_feasible)
            .reduce(|best, heat| {
                let gap = heat.against(best);
                if gap.mean < 0.0 && gap.is_below(&SHARED) {
                    heat
                } else {
                    best
                }
            });
        let first = winner.unwrap_or(&self.heats[0]);
        let is_rival = |heat: &&Heat| {
            heat.design != first.design
                && !heat.is_infeasible
                && !heat.against(first).is_above(&REPORTED)
        };
        let mut rivals: Vec<_> = self.heats.iter().filter(is_rival).collect();
        rivals.sort_by(|a, b| a.against(first).mean.total_cmp(&b.against(first).mean));
        let finalists = [first].into_iter().chain(rivals);
        Best {
            finalists: finalists
                .map(|heat| finalist(lab, race, heat, first))
                .collect(),
            goal: race.goal.clone(),
            varied: race
                .lattice
                .axes
                .iter()
                .map(|axis| axis.name.clone())
                .collect(),
            designs: race.tried(),
            runs: lab.spent(),
            is_averaged: race.uncertain.is_some(),
            is_exhaustive: race.has_all(),
            is_settled,
            untested: self.untested,
        }
    }
}

/// The likeliest come first. A twin of an earlier one would waste a place among those that are run.
fn rivals(race: &Race<'_>, standings: &[RaceStanding], favourite: &RaceStanding) -> Vec<usize> {
    let (mut firsts, mut rest) = (Vec::new(), Vec::new());
    for (&RaceStanding { design, .. }, _) in race.rivals(standings, Some(favourite)) {
        let is_twin = |&earlier: &usize| race.is_noisy() && race.are_twins(earlier, design);
        if firsts.len() < MOST_RIVALS && !firsts.iter().any(is_twin) {
            firsts.push(design);
        } else {
            rest.push(design);
        }
    }
    [firsts, rest].concat()
}

/// Enough to put each constraint so many standard errors within its limit, if the race was right about it.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it saturates"
)]
fn runs_to_confirm(favourite: &RaceStanding, errors: f64) -> usize {
    let met = favourite.limits.iter().filter(|limit| limit.mean < 0.0);
    let ratios = met.map(|limit| errors * limit.sd / limit.mean);
    ratios
        .map(|ratio| (ratio * ratio) as usize)
        .max()
        .unwrap_or(0)
}

/// The first design has its `runs` and is tested at its `confidence`. The others share what that leaves
/// of the `allowance`.
fn hold(
    lab: &mut Lab<'_>,
    race: &Race<'_>,
    designs: &[usize],
    (runs, allowance): (usize, usize),
    (name, confidence): (&str, &Confidence),
) -> Result<Vec<Heat>> {
    let spare = allowance.saturating_sub(runs);
    let others = (designs.len() - 1).min(spare / runs.clamp(1, TELLING));
    let counts = [runs]
        .into_iter()
        .chain(vec![runs.min(spare / others.max(1)); others]);
    let counts: Vec<_> = designs.iter().copied().zip(counts).collect();
    let all = counts
        .iter()
        .flat_map(|&(design, count)| (1..=count as u64).map(move |number| (design, number)));
    let (all, seed): (Vec<_>, _) = (all.collect(), seed_for(name, lab.manifest.seed));
    let trial = |run: usize| race.trial(all[run].0, seed, all[run].1);
    let outcomes = lab.step(all.len(), trial, |run| {
        let named = |name: &str| (name.to_owned().into(), run.number(name).unwrap_or(f64::NAN));
        Ok(race
            .goal
            .names()
            .map(named)
            .chain(run.metrics())
            .collect::<Named<f64>>())
    })?;
    let mut outcomes = outcomes.into_iter();
    let heat = |&(design, count): &(usize, usize)| {
        let (mut values, mut metrics) = (vec![Vec::new(); race.grains.len()], Named::default());
        for run in outcomes.by_ref().take(count) {
            for (column, name) in race.goal.names().enumerate() {
                values[column].push(race.goal.turned(column, run[name]));
            }
            for (name, value) in run {
                add_finite(metrics.entry(name).or_default(), value);
            }
        }
        let limits = race.limits(&values);
        let confidence = if design == designs[0] {
            confidence
        } else {
            &SHARED
        };
        let has_value = values[0].iter().any(|value| !value.is_nan());
        Heat {
            design,
            is_feasible: has_value && limits.iter().all(|limit| limit.is_below(confidence)),
            is_infeasible: !has_value
                || limits
                    .iter()
                    .any(|limit| limit.n == 0 || limit.is_above(&REPORTED)),
            values,
            metrics,
        }
    };
    Ok(counts.iter().map(heat).collect())
}

fn finalist(lab: &Lab<'_>, race: &Race<'_>, heat: &Heat, first: &Heat) -> Finalist {
    let mut parameters = lab.manifest.scenarios[0].parameters.clone();
    let values = race.lattice.values(race.place(heat.design)).into_iter();
    parameters.extend(values.map(|(name, value)| (name.to_owned(), value)));
    let mut differences = Moments::default();
    for difference in heat.differences(first) {
        add_finite(&mut differences, race.goal.turned(0, difference));
    }
    let metrics = heat
        .metrics
        .iter()
        .map(|(name, &sums)| (name.to_string(), Estimate::of(sums)));
    Finalist {
        parameters,
        metrics: metrics.collect(),
        replications: heat.values[0].len(),
        difference: (heat.design != first.design).then(|| Estimate::of(differences)),
        is_feasible: heat.is_feasible,
    }
}
