//! The distribution function of greatest likelihood among all there are (Turnbull 1976). With only
//! right-censoring it is that of Kaplan and Meier (1958), and with none it is the empirical one.

use std::cmp::Ordering;

use super::observation::Tie;

/// An end of a tie. At one value, an exact tie opens, then any tie closes, and then a censored tie opens.
#[derive(Clone, Copy)]
struct TieEnd(f64, u8);

impl TieEnd {
    const CLOSES: u8 = 1;

    fn of(tie: &Tie) -> [Self; 2] {
        let opens = if tie.is_exact() { 0 } else { 2 };
        [Self(tie.low, opens), Self(tie.high, Self::CLOSES)]
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0).then(self.1.cmp(&other.1))
    }
}

/// A tie as the rises that it may lie in, from `first` up to but not including `end`.
struct RiseSpan {
    first: usize,
    end: usize,
    count: f64,
}

impl RiseSpan {
    fn share(&self, levels: &[f64]) -> f64 {
        levels[self.end] - levels[self.first]
    }
}

pub(super) struct Staircase {
    /// The only ranges in which it can rise: from the opening of one tie to the very next closing.
    rises: Vec<[TieEnd; 2]>,
    /// Its height before each rise, and after the last.
    levels: Vec<f64>,
}

impl Staircase {
    pub fn of(ties: &[Tie]) -> Self {
        let side = |side: usize| ties.iter().map(move |tie| TieEnd::of(tie)[side]);
        let mut ends: Vec<_> = side(0).chain(side(1)).collect();
        ends.sort_by(TieEnd::compare);
        let is_rise = |[from, to]: &[TieEnd; 2]| from.1 != TieEnd::CLOSES && to.1 == TieEnd::CLOSES;
        let rises: Vec<_> = ends.array_windows().copied().filter(is_rise).collect();
        let span = |tie: &Tie| {
            let [from, to] = TieEnd::of(tie);
            RiseSpan {
                first: rises.partition_point(|rise| rise[0].compare(&from).is_lt()),
                end: rises.partition_point(|rise| rise[1].compare(&to).is_le()),
                count: tie.count,
            }
        };
        let spans: Vec<_> = ties.iter().map(span).collect();
        let is_simple = |span: &RiseSpan| span.end == span.first + 1 || span.end == rises.len();
        let levels = if spans.iter().all(is_simple) {
            product_limit(&spans, rises.len())
        } else {
            iterated(&spans, rises.len())
        };
        Self { rises, levels }
    }

    /// The greatest gap from a continuous distribution function. Within a rise the data do not say how
    /// high the staircase is, so only its two ends count.
    pub fn distance_from(&self, share_up_to: impl Fn(f64) -> f64) -> f64 {
        let steps = self.rises.iter().zip(self.levels.array_windows());
        let gaps = steps.map(|(&[TieEnd(from, _), TieEnd(to, _)], &[before, after])| {
            let start = share_up_to(from);
            let end = if to == from { start } else { share_up_to(to) };
            (start - before).abs().max((end - after).abs())
        });
        gaps.fold(0.0, f64::max)
    }
}

/// Each span is one rise, or runs to the last.
fn product_limit(spans: &[RiseSpan], rises: usize) -> Vec<f64> {
    let (mut ended, mut lost) = (vec![0.0; rises], vec![0.0; rises]);
    for span in spans {
        let is_single = span.end == span.first + 1;
        (if is_single { &mut ended } else { &mut lost })[span.first] += span.count;
    }
    let mut at_risk: f64 = spans.iter().map(|span| span.count).sum();
    let (mut levels, mut surviving) = (vec![0.0], 1.0);
    for (ended, lost) in ended.into_iter().zip(lost) {
        surviving *= 1.0 - ended / (at_risk - lost);
        at_risk -= ended + lost;
        levels.push(1.0 - surviving);
    }
    levels
}

/// Alternates two steps, as Wellner and Zhan (1997) do. Turnbull's alone can take thousands of rounds.
fn iterated(spans: &[RiseSpan], rises: usize) -> Vec<f64> {
    const MOST_ROUNDS: usize = 1_000;
    // Large data stop sooner, but still far within the sampling error of the distance.
    let tolerance = (1e-11 * spans.len() as f64).min(1e-5);
    let mut levels: Vec<_> = (0..=rises).map(|rise| rise as f64 / rises as f64).collect();
    for _ in 0..MOST_ROUNDS {
        let next = convex_minorant_step(spans, self_consistent_step(spans, &levels));
        let is_settled = (next.iter().zip(&levels)).all(|(new, old)| (new - old).abs() < tolerance);
        levels = next;
        if is_settled {
            break;
        }
    }
    levels
}

/// Shares each tie among its rises in proportion to their present heights.
fn self_consistent_step(spans: &[RiseSpan], levels: &[f64]) -> Vec<f64> {
    let mut next = vec![0.0; levels.len()];
    for span in spans {
        let weight = span.count / span.share(levels);
        next[span.first] += weight;
        next[span.end] -= weight;
    }
    // Each entry is read as a change of weight, and then replaced by the new level.
    let (mut weight, mut level) = (0.0, 0.0);
    let rises = levels.array_windows().map(|[before, after]| after - before);
    for (entry, rise) in next.iter_mut().zip(rises.chain([0.0])) {
        weight += std::mem::replace(entry, level);
        level += rise * weight.max(0.0);
    }
    next.into_iter().map(|entry| entry / level).collect()
}

/// Takes a Newton step in each level alone, pools neighbours that would then fall, and goes as much of
/// the way there as raises the likelihood.
fn convex_minorant_step(spans: &[RiseSpan], levels: Vec<f64>) -> Vec<f64> {
    let mut slopes_and_bends = vec![(0.0, 0.0); levels.len()];
    for span in spans {
        let inverse = span.share(&levels).recip();
        let (slope, bend) = (span.count * inverse, span.count * inverse * inverse);
        for (level, slope) in [(span.first, -slope), (span.end, slope)] {
            slopes_and_bends[level].0 += slope;
            slopes_and_bends[level].1 += bend;
        }
    }
    // Each pool has its level, its weight and its length.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    for (level, &(slope, bend)) in (levels[1..].iter()).zip(&slopes_and_bends[1..levels.len() - 1])
    {
        let mut pool = (level + slope / bend, bend, 1);
        while let Some(last) = pools.pop_if(|last| last.0 >= pool.0) {
            let weight = last.1 + pool.1;
            pool = (
                (last.0 * last.1 + pool.0 * pool.1) / weight,
                weight,
                last.2 + pool.2,
            );
        }
        pools.push(pool);
    }
    let mut next = vec![0.0];
    for (level, _, length) in pools {
        next.resize(next.len() + length, level.clamp(0.0, 1.0));
    }
    next.push(1.0);
    for _ in 0..10 {
        let gain =
            |span: &RiseSpan| span.count * libm::log(span.share(&next) / span.share(&levels));
        if spans.iter().map(gain).sum::<f64>() > 0.0 {
            return next;
        }
        (next.iter_mut().zip(&levels)).for_each(|(new, &old)| *new = new.midpoint(old));
    }
    levels
}
