//! `Summary` against computation from all the values.

use modelly::Summary;
use modelly::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::lab::lab;

fn summarise(values: impl IntoIterator<Item = f64>) -> Summary {
    let mut sim = lab();
    let tally = sim.add("tally", Tally::new());
    for value in values {
        tally.record(&mut sim, value);
    }
    tally.summary(&sim)
}

/// Of a value that stays at each level for a whole length of time.
fn summarise_levels(levels: &[(f64, u8)]) -> Summary {
    let mut sim = lab();
    let value = sim.add("value", TimeWeighted::new(0.0));
    for &(level, time) in levels {
        value.set(&mut sim, level);
        sim.run_for(time.into()).unwrap();
    }
    value.summary(&sim)
}

#[test]
fn with_no_data_all_but_the_weight_and_total_are_nan() {
    let empty = summarise([]);
    assert_eq!((empty.weight(), empty.total()), (0.0, 0.0));
    let others = [
        empty.mean(),
        empty.sd(),
        empty.min(),
        empty.max(),
        empty.quantile(0.5),
        empty.share_at(0),
    ];
    assert!(others.iter().all(|value| value.is_nan()), "{others:?}");
    assert!(summarise([1.0]).variance().is_nan());
    assert!(summarise([1.0]).quantile(1.5).is_nan());
}

#[test]
fn a_small_spread_survives_beside_a_large_mean() {
    assert_eq!(
        summarise([1e12 + 1.0, 1e12 + 2.0, 1e12 + 3.0]).variance(),
        1.0
    );
}

#[test]
fn percentiles_of_one_to_a_hundred_are_themselves() {
    let summary = summarise((1..=100).map(f64::from));
    for percent in (1..=100).map(f64::from) {
        assert_eq!(summary.quantile(percent / 100.0), percent);
    }
}

#[test]
fn negative_whole_numbers_are_exact_too() {
    let stock = summarise_levels(&[(-3.0, 1), (-1.0, 2), (-2.0, 4), (5.0, 1)]);
    assert_eq!(
        [-3, -2, -1, 0].map(|level| stock.share_at(level)),
        [0.125, 0.5, 0.25, 0.0]
    );
    assert_eq!(stock.quantile(0.5), -2.0);
}

#[test]
fn a_kept_summary_of_many_values_ignores_later_ones() {
    let values = |from: u32| (from..from + 3000).map(|index| f64::from(index) * 0.37);
    let mut sim = lab();
    let tally = sim.add("tally", Tally::new());
    values(0).for_each(|value| tally.record(&mut sim, value));
    let earlier = tally.summary(&sim);
    values(3000).for_each(|value| tally.record(&mut sim, value));
    assert_eq!(earlier, summarise(values(0)));
    assert_eq!(
        tally.summary(&sim),
        summarise(values(0).chain(values(3000)))
    );
}

#[test]
fn a_sum_over_no_groups_does_not_turn_times_into_counts() {
    let levels = summarise_levels(&[(0.0, 1), (2.0, 1)]);
    let both: Summary = [levels, std::iter::empty().sum()].into_iter().sum();
    assert_eq!(both.variance(), 1.0);
}

#[test]
fn a_histograms_bins_hold_their_upper_edge_and_the_first_its_lower_too() {
    let summary = summarise([-1.0, 0.0, 1.0, 2.0, 2.5, 7.5, 9.0]);
    assert_eq!(summary.histogram([0.0, 2.0, 7.5]), [3.0, 2.0]);
}

/// Sums of a few hundred terms are good to far better than this share of their scale.
const ROUNDING: f64 = 1e-10;

/// The stated accuracy of values that are not small whole numbers.
const PLACING: f64 = 0.004;

/// `values` has each value as often as it weighs, and `degrees` divides the squares.
fn check(summary: &Summary, mut values: Vec<f64>, degrees: f64, placing: f64) {
    values.sort_by(f64::total_cmp);
    let (count, total) = (values.len() as f64, values.iter().sum::<f64>());
    let (min, max) = (values[0], values[values.len() - 1]);
    assert_eq!(
        (summary.weight(), summary.min(), summary.max()),
        (count, min, max)
    );

    let (mean, scale) = (total / count, max.max(-min));
    let variance = values
        .iter()
        .map(|value| (value - mean).powi(2))
        .sum::<f64>()
        / degrees;
    assert!((summary.total() - total).abs() <= ROUNDING * scale * count);
    assert!((summary.mean() - mean).abs() <= ROUNDING * scale);
    assert!(
        (summary.variance() - variance).abs() <= ROUNDING * (variance + ROUNDING * scale * scale)
    );

    let share_up_to = |limit: f64| values.partition_point(|&value| value <= limit) as f64 / count;
    for (rank, &value) in (1..).zip(&values) {
        let slack = placing * value.abs();
        let quantile = summary.quantile(f64::from(rank) / count);
        assert!((quantile - value).abs() <= slack, "{quantile} for {value}");
        let shares = share_up_to(value - slack) - ROUNDING..=share_up_to(value + slack) + ROUNDING;
        assert!(shares.contains(&summary.share_at_most(value)), "at {value}");
    }
}

fn whole() -> impl Strategy<Value = f64> {
    prop_oneof![-5..=5, -4096..=4096].prop_map(f64::from)
}

fn any_value() -> impl Strategy<Value = f64> {
    prop_oneof![whole(), -1e-3..1e-3, 0.0..10.0, 1000.0..1050.0, -1e9..1e9]
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_tally_of_whole_numbers_is_exact(values in vec(whole(), 2..200)) {
        let degrees = values.len() as f64 - 1.0;
        check(&summarise(values.clone()), values, degrees, 0.0);
    }

    #[test]
    fn a_tally_of_any_numbers_is_as_near_as_stated(values in vec(any_value(), 2..200)) {
        let degrees = values.len() as f64 - 1.0;
        check(&summarise(values.clone()), values, degrees, PLACING);
    }

    #[test]
    fn groups_add_up_to_the_whole(groups in vec(vec(any_value(), 0..50), 2..6)) {
        let values = groups.concat();
        prop_assume!(values.len() > 1);
        let degrees = values.len() as f64 - 1.0;
        check(&groups.into_iter().map(summarise).sum(), values, degrees, PLACING);
    }

    #[test]
    fn a_summary_is_the_same_however_often_the_tally_was_read(
        steps in vec((prop_oneof![whole(), any_value(), (-99..99).prop_map(f64::from)], 0..100_u8), 1..300),
        eagerness in 0..100_u8,
    ) {
        let mut sim = lab();
        let tally = sim.add("tally", Tally::new());
        let mut kept = Vec::new();
        for (count, &(value, reluctance)) in (1..).zip(&steps) {
            tally.record(&mut sim, value);
            if reluctance < eagerness {
                let summary = tally.summary(&sim);
                kept.extend((reluctance % 8 == 0).then_some((count, summary)));
            }
        }
        kept.push((steps.len(), tally.summary(&sim)));
        for (count, summary) in kept {
            assert_eq!(summary, summarise(steps[..count].iter().map(|step| step.0)));
        }
    }

    #[test]
    fn levels_weigh_as_their_times(levels in vec((any_value(), 1..6_u8), 1..60)) {
        let repeat = |&(level, time): &(f64, u8)| std::iter::repeat_n(level, time.into());
        let values: Vec<_> = levels.iter().flat_map(repeat).collect();
        let degrees = values.len() as f64;
        check(&summarise_levels(&levels), values, degrees, PLACING);
    }
}
