//! Series with their bands, and histograms.

use maud::{Markup, html};

use super::chart::{Chart, Scale, colour, gallery, legend, px, round_step};
use crate::experiment::results::{Estimate, Named, Results, RunRecord, Scenario, names};
use crate::stats::state::Summary;

/// A line has about this many points at most, which is more than its chart has pixels.
const MOST_POINTS: usize = 1_000;

pub fn detailed(results: &Results) -> &[Scenario] {
    &results.scenarios[..results.scenarios.len().min(RunRecord::DETAILED_SCENARIOS)]
}

/// A figure for each name that any scenario has among `things`.
fn by_name<T>(
    results: &Results,
    things: fn(&Scenario) -> &Named<T>,
    figure: fn(&[Scenario], &str, [f64; 2]) -> Option<Markup>,
) -> Markup {
    let scenarios = detailed(results);
    let key = html! { @if scenarios.len() > 1 { (legend(scenarios.iter().map(Scenario::name))) } };
    let names = names(scenarios.iter().map(things)).into_iter();
    let (class, size) = match names.len() {
        1 => ("full", Chart::FULL),
        _ => ("wide", Chart::WIDE),
    };
    gallery(
        class,
        &key,
        names.filter_map(|name| figure(scenarios, name, size)),
    )
}

pub fn series(results: &Results) -> Markup {
    by_name(results, |scenario| &scenario.series, bands)
}

pub fn histograms(results: &Results) -> Markup {
    let figures = by_name(results, |scenario| &scenario.tallies, histogram);
    let count = results.scenarios.iter().map(|one| one.tallies.len()).max();
    html! { (limit_note(count.unwrap_or_default())) (figures) }
}

/// Says that there may be more resources or tallies than the `count` that were gathered.
pub fn limit_note(count: usize) -> Markup {
    html! {
        @if count >= RunRecord::MOST_PARTS {
            p.note { "Only the model's first " (RunRecord::MOST_PARTS) " are shown." }
        }
    }
}

fn bands(scenarios: &[Scenario], name: &str, size: [f64; 2]) -> Option<Markup> {
    let lines = scenarios
        .iter()
        .map(|scenario| scenario.series(name).unwrap_or_default());
    let lines: Vec<_> = lines.collect();
    let longest = lines
        .iter()
        .map(Vec::len)
        .max()
        .filter(|&longest| longest > 0)?;
    let stride = longest.div_ceil(MOST_POINTS);
    // A band over few runs can be wide enough to flatten everything else.
    let is_banded = |at: &Estimate| at.n >= 3;
    let points = lines.iter().flatten();
    let ends = points
        .clone()
        .filter(|(_, at)| is_banded(at))
        .flat_map(|(_, at)| [at.low(), at.high()]);
    let means = points.clone().map(|(_, at)| at.mean);
    let chart = Chart::new(size, points.map(|&(time, _)| time), means.chain(ends));
    let marks = html! {
        @for (position, line) in lines.iter().enumerate() {
            @let line = line.iter().step_by(stride);
            @let banded = line.clone().filter(|(_, at)| is_banded(at));
            @let upper = banded.clone().map(|(time, at)| (*time, at.high()));
            @let lower = banded.rev().map(|(time, at)| (*time, at.low()));
            g class=(colour(position)) {
                path.band d=(chart.path(upper.chain(lower))) {}
                path.line d=(chart.path(line.map(|(time, at)| (*time, at.mean)))) {}
            }
        }
    };
    let label = match stride {
        1 => "time".to_owned(),
        _ => format!("time, with 1 sample in {stride} drawn"),
    };
    Some(chart.figure(name, [&label, ""], &marks))
}

/// Round edges for about this many bins.
fn edges(all: &Summary, bins: u32) -> Vec<f64> {
    let range = Scale::covering([all.min(), all.max()], [0.0, 1.0], 1.0);
    let mut width = round_step((range.high - range.low) / f64::from(bins));
    let mut first = (range.low / width).floor() * width;
    // Bins narrower than 1 would show whole numbers as a comb.
    if all.values().iter().all(|(value, _)| value.fract() == 0.0) {
        width = width.max(1.0);
        first = (range.low / width).floor() * width - 0.5;
    }
    let edges = (0..=3 * bins).map(|count| first + f64::from(count) * width);
    edges
        .take_while(|&edge| edge < range.high + width)
        .collect()
}

fn histogram(scenarios: &[Scenario], name: &str, size: [f64; 2]) -> Option<Markup> {
    let pooled = |scenario: &Scenario| scenario.tallies.get(name).map(|all| all.summary(false));
    let tallies: Vec<_> = scenarios
        .iter()
        .map(|one| pooled(one).unwrap_or_default())
        .collect();
    let all = Some(tallies.iter().cloned().sum::<Summary>()).filter(|all| all.weight() > 0.0)?;
    let edges = edges(&all, 30);
    let shares = |tally: &Summary| -> Vec<_> {
        let counts = tally.histogram(edges.iter().copied()).into_iter();
        counts.map(|count| 100.0 * count / tally.weight()).collect()
    };
    let shares: Vec<_> = tallies.iter().map(shares).collect();
    let heights = shares.iter().flatten().copied().chain([0.0]);
    let chart = Chart::new(size, edges.iter().copied(), heights);
    let marks = html! {
        @for (position, shares) in shares.iter().enumerate() {
            @let steps = edges.windows(2).zip(shares)
                .flat_map(|(bin, &share)| [(bin[0], share), (bin[1], share)]);
            @let outline =
                chart.path([(chart.x.low, 0.0)].into_iter().chain(steps).chain([(chart.x.high, 0.0)]));
            g class=(colour(position)) { path.band d=(outline) {} path.line d=(outline) {} }
        }
    };
    Some(chart.figure(name, ["value", "%"], &marks))
}

/// A histogram to fit in a row of a table.
pub fn spark(values: &Summary) -> Markup {
    const SIZE: [f64; 2] = [160.0, 22.0];
    let counts = values.histogram(edges(values, 24));
    let tallest = counts.iter().copied().fold(1.0, f64::max);
    let width = SIZE[0] / counts.len() as f64;
    html! {
        svg.c0 width=(SIZE[0]) height=(SIZE[1]) role="img" aria-label="histogram" {
            @for (bin, count) in counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
                @let height = px((SIZE[1] * count / tallest).max(1.0));
                rect.bar x=(px(bin as f64 * width)) y=(px(SIZE[1] - height))
                    width=(px(width - 1.0)) height=(height) {}
            }
        }
    }
}
