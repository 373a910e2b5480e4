use crate::stats::Summary;
use crate::table::PartKey;
use crate::waiting::Sort;
use crate::world::Context;

/// What a resource, pool, team, store or container records of itself. For the last two, the queue
/// is of those who take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "checkpoints", derive(serde::Serialize, serde::Deserialize))]
pub struct Usage {
    /// The time that units were in use, as a share of the time that they were there. Work that runs
    /// on after the capacity falls counts as both, so it never exceeds 1. For a store or container,
    /// how full it was on average.
    pub utilisation: f64,
    /// The units in use, or the contents, over time.
    pub occupancy: Summary,
    /// The number waiting, over time.
    pub queue_length: Summary,
    /// The wait before each grant, zero or not. Its weight is the number of grants.
    pub waits: Summary,
    /// How many actions found the queue at its limit.
    pub balked: u64,
    /// How many ran out of patience.
    pub reneged: u64,
    /// How many actions were interrupted for another's sake, or by a fall in capacity.
    pub preempted: u64,
}

impl Usage {
    #[track_caller]
    pub(crate) fn of(context: &impl Context, key: PartKey) -> Self {
        let stock = context.world().parts.desk.stocks.get(key);
        let statistics = stock.statistics_up_to(context.now());
        let occupancy = statistics.level.summary(true);
        Self {
            utilisation: match stock.sort {
                Sort::Contents(_) => occupancy.mean() / stock.most,
                _ => occupancy.total() / statistics.staffed,
            },
            occupancy,
            queue_length: statistics.queue.summary(true),
            waits: statistics.waits.summary(false),
            balked: statistics.balked,
            reneged: statistics.reneged,
            preempted: statistics.preempted,
        }
    }
}
