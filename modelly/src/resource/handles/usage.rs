//! `Usage`: the statistics of a stock, as a model sees them.

use std::fmt;

use crate::checkpoint::format::{serialize_as_stored, stored_struct};
use crate::declare::Model;
use crate::resource::state::StepName;
use crate::resource::state::StockKind;
use crate::stats::state::Summary;
use crate::support::PartKey;
use crate::world::Context;
use std::collections::BTreeMap;

/// What a resource, pool, team, store or container records of itself. For the last two, the queue
/// is of those who take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// The time that units were in use, as a share of the time that they were there. Work that runs
    /// on after the capacity falls counts as both, so it never exceeds 1. For a store or container,
    /// how full it was on average.
    pub utilisation: f64,
    /// The units in use, or the contents, over time.
    pub occupancy: Summary,
    /// The number waiting, over time.
    pub queue_length: Summary,
    /// The wait before each grant, zero or not. Its weight is the number of grants. The longest
    /// waits are often those that never led to one, so read it beside the next two.
    pub waits: Summary,
    /// Those who left the queue with no grant: they reneged or failed, or were interrupted or removed.
    pub gave_up: Unserved,
    /// Those who are in the queue now, and how long they have waited so far.
    pub still_waiting: Unserved,
    /// How many actions found the queue at its limit.
    pub balked: u64,
    /// How many ran out of patience.
    pub reneged: u64,
    /// How many actions were interrupted for another's sake, or by a fall in capacity.
    pub preempted: u64,
    /// The time that units worked on after their shift, or beyond the capacity, added over the units.
    pub overtime: f64,
    /// How many times a unit broke down.
    pub breakdowns: u64,
    /// For a resource that serves in batches, the number in each.
    pub batches: Summary,
}

/// Waits that have not led to a grant. See [`Usage`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Unserved {
    /// How many there are.
    pub count: u64,
    /// Their lengths added together.
    pub total_wait: f64,
}

impl Unserved {
    /// The mean of their lengths; NaN if there are none.
    #[must_use]
    pub fn mean_wait(&self) -> f64 {
        self.total_wait / self.count as f64
    }
}

/// One line, such as `80% in use; 90 served after a mean wait of 2.5; 4 gave up after 10.0`.
impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (digits, served) = (f.precision().unwrap_or(1), self.waits.weight());
        write!(
            f,
            "{:.0}% in use; {served} served",
            100.0 * self.utilisation
        )?;
        if served > 0.0 {
            write!(f, " after a mean wait of {:.digits$}", self.waits.mean())?;
        }
        for (unserved, fate) in [
            (self.gave_up, "gave up"),
            (self.still_waiting, "still waiting"),
        ] {
            if unserved.count > 0 {
                write!(
                    f,
                    "; {} {fate} after {:.digits$}",
                    unserved.count,
                    unserved.mean_wait()
                )?;
            }
        }
        if self.balked > 0 {
            write!(f, "; {} turned away", self.balked)?;
        }
        Ok(())
    }
}

impl Usage {
    #[track_caller]
    pub(crate) fn of(context: &impl Context, key: PartKey) -> Self {
        let stock = context.world().parts.ledger.stocks.get(key);
        let (statistics, uncounted) = (&stock.statistics, stock.uncounted(context.now()));
        let is_contents = matches!(stock.kind, StockKind::Contents(_));
        let level = if is_contents {
            stock.capacity()
        } else {
            stock.used()
        };
        let occupancy = statistics.level.summary_with(level, uncounted, true);
        Self {
            utilisation: match stock.kind {
                StockKind::Contents(_) => occupancy.mean() / stock.most,
                _ => occupancy.total() / stock.staffed(context.now()),
            },
            occupancy,
            queue_length: statistics
                .queue
                .summary_with(stock.waiting() as f64, uncounted, true),
            waits: statistics.waits.summary(false),
            gave_up: Unserved {
                count: statistics.gave_up.0,
                total_wait: statistics.gave_up.1,
            },
            still_waiting: Unserved {
                count: stock.waiting() as u64,
                total_wait: stock.time_waited(context.now()),
            },
            balked: statistics.balked,
            reneged: statistics.reneged,
            preempted: statistics.preempted,
            overtime: statistics.overtime + uncounted * stock.overtime(),
            breakdowns: statistics.breakdowns,
            batches: (stock.batching())
                .map_or_else(Summary::default, |batching| batching.sizes.summary(false)),
        }
    }
}

#[track_caller]
pub(super) fn by_step<C: Context>(context: &C, key: PartKey) -> BTreeMap<String, f64> {
    let (ledger, now) = (&context.world().parts.ledger, context.now());
    let (stock, mut shares) = (ledger.stocks.get(key), BTreeMap::new());
    for time in &stock.statistics.steps {
        let name = match time.step.name() {
            StepName::Action { host, kind } => {
                let outlines = (host < C::Model::HOSTS)
                    .then(|| C::Model::with_host(host, |host| host.pathways().outlines));
                outlines
                    .and_then(|all| all.get(usize::from(kind)))
                    .map(|outline| outline.name)
            }
            StepName::Label(label) => ledger.labels.name(label),
            StepName::Idle => Some("idle"),
            StepName::Repair => Some("repair"),
        };
        // A checkpoint of format 1 does not say what its units were held for.
        let name = name.unwrap_or("unknown");
        let blocked = if time.step.is_blocked() {
            "blocked before "
        } else {
            ""
        };
        let share = (time.offset + time.units * now) / stock.staffed(now);
        // Holders pass through some steps in no time, which leaves only rounding.
        if share > 1e-12 {
            *shares.entry(format!("{blocked}{name}")).or_default() += share;
        }
    }
    shares
}

stored_struct! {
    Usage as StoredUsage {
        utilisation, occupancy, queue_length, waits, gave_up, still_waiting,
        balked, reneged, preempted, overtime, breakdowns, batches
    }
}
serialize_as_stored! { Usage }
stored_struct! { Unserved as StoredUnserved { count, total_wait } }
serialize_as_stored! { Unserved }
