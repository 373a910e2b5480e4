//! The best design, where results are noisy.
//!
//! 1. `lattice` gives designs that are spread over the ranges, and then those around the leader, at
//!    ever shorter steps.
//! 2. `race` gives more replications to those that might still beat the leader. All designs have the
//!    same seeds, so their differences are far less noisy than their values.
//! 3. `final_round` runs the leader and its rivals afresh. The race favours whatever was lucky, so only
//!    these runs are reported, and they decide whether the constraints are met. If the leader fails,
//!    the race goes on, and there is one more such round, which falls back on the safest design.

mod best;
mod evidence;
mod final_round;
mod goal;
mod lattice;
mod race;
mod uncertainty;

use serde::{Deserialize, Serialize};

pub use self::best::{Best, Finalist};
use self::final_round::FinalRound;
use self::goal::SearchGoal;
use self::lattice::DesignSpace;
use self::race::Race;
use self::uncertainty::UncertainRows;
use super::forecast::ForecastPlan;
use super::lab::Lab;
use crate::experiment::design::Axis;
use crate::experiment::error::Result;

const BUDGET: usize = 20_000;
const LEAST_BUDGET: usize = 200;
/// A search that may have stalled starts again, until this many passes in a row have found nothing better.
const MOST_FRUITLESS: u32 = 8;

#[derive(Serialize, Deserialize)]
pub(crate) struct SearchPlan {
    goal: SearchGoal,
    pub(super) axes: Vec<Axis>,
    pub(super) budget: usize,
    /// The fewest fresh replications of the winner.
    replications: usize,
    /// Each replication draws one of its rows.
    pub(super) table: Option<ForecastPlan>,
}

impl SearchPlan {
    pub(super) fn new(
        (metric, maximises): (&str, bool),
        constraints: &[String],
        axes: Vec<Axis>,
        budget: Option<usize>,
        replications: Option<usize>,
    ) -> Result<Self, String> {
        const REPLICATIONS: usize = 30;
        let replications = replications.unwrap_or(REPLICATIONS).max(2);
        let budget = budget.unwrap_or(BUDGET.max(replications.saturating_mul(20)));
        let least = LEAST_BUDGET.max(replications.saturating_mul(5));
        if budget < least {
            return Err(format!(
                "this search needs a budget of at least {least} runs"
            ));
        }
        Ok(Self {
            goal: SearchGoal::new(metric, maximises, constraints)?,
            axes: axes.into_iter().map(Axis::stepped).collect(),
            budget,
            replications,
            table: None,
        })
    }

    pub(super) fn search(&self, lab: &mut Lab<'_>) -> Result<Best> {
        let lattice = DesignSpace::new(
            &self.axes,
            lab.manifest.seed,
            !self.goal.constraints.is_empty(),
        );
        let uncertain = self.table.as_ref().map(UncertainRows::new);
        let mut race = Race::new(&self.goal, &lattice, uncertain, self.budget);
        race.start(lab, lattice.spread(self.budget / 20))?;
        // The rest is kept for the fresh runs.
        let end = self.budget * 3 / 5;
        let coarsest = if race.has_all() {
            0
        } else {
            lattice.stages() - 1
        };
        let mut is_settled = climb(lab, &mut race, (coarsest, 0), end)?;
        let (mut pass, mut fruitless) = (0, 0);
        while is_settled && lattice.may_stall() && fruitless < MOST_FRUITLESS {
            let before = race.centre();
            pass += 1;
            is_settled = climb(lab, &mut race, (coarsest, pass), end)?;
            fruitless = if race.centre() == before {
                fruitless + 1
            } else {
                0
            };
        }
        let first = FinalRound::first(lab, &race, self.budget, self.replications)?;
        let left = self.budget - lab.spent();
        if first.confirms_favourite()
            || self.goal.constraints.is_empty()
            || left < self.replications
        {
            return Ok(first.best(lab, &race, is_settled));
        }
        // The race may have been misled, and then has passed over designs that now matter.
        first.inform(&mut race);
        is_settled = climb(lab, &mut race, (0, pass), lab.spent() + left / 4)?;
        let second = FinalRound::second(lab, &race, self.budget, self.replications)?;
        let round = second.filter(|round| round.has_winner() || !first.has_winner());
        Ok(round.unwrap_or(first).best(lab, &race, is_settled))
    }
}

/// Races the designs around the leader, at each length of step from that of a `stage` down, until the lab
/// comes to an `end`. Each `pass` tries other directions. True if no design is left in doubt.
fn climb(
    lab: &mut Lab<'_>,
    race: &mut Race<'_>,
    (mut stage, pass): (usize, u64),
    end: usize,
) -> Result<bool> {
    let left = |lab: &Lab<'_>| end.saturating_sub(lab.spent());
    let untried = |race: &Race<'_>, centre, stage| {
        (race.lattice).around(race.place(centre), (stage, pass), |place| race.has(place))
    };
    loop {
        race.run(lab, left(lab) / (3 * stage + 3))?;
        let centre = race.centre();
        let mut around = untried(race, centre, stage);
        // A noisy design needs several runs before anything is known of it.
        let runs_each = if race.is_noisy() { 6 } else { 2 };
        around.truncate(left(lab) / (runs_each * (stage + 1)));
        if !around.is_empty() {
            race.enter(lab, around)?;
        } else if stage > 0 {
            stage -= 1;
        } else {
            let is_settled = race.run(lab, left(lab))?;
            if race.centre() == centre || left(lab) < 2 {
                return Ok(is_settled && untried(race, race.centre(), 0).is_empty());
            }
        }
    }
}
