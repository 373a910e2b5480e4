//! The summary, resource use and parameters.

use maud::{Markup, html};

use super::chart::{Scale, colour, gallery, px};
use super::figures::{detailed, limit_note, spark};
use crate::experiment::results::{Estimate, Manifest, Results, Scenario, brief, names};

const MOST_ROWS: usize = 12;

pub fn summary(results: &Results) -> Markup {
    let names = results.shown_names().into_iter();
    // With one scenario, that is all of them.
    let (same, affected): (Vec<_>, Vec<_>) = names.partition(|name| results.is_unaffected(name));
    let shown = &results.scenarios[..results.scenarios.len().min(MOST_ROWS)];
    let remark = html! {
        @if shown.len() < results.scenarios.len() {
            p.note { "The first " (MOST_ROWS) " scenarios are shown." }
        }
    };
    html! {
        (gallery("wide", &remark, affected.iter().map(|name| comparison(shown, name, results.replications()))))
        @if !same.is_empty() {
            @if shown.len() > 1 { p.note { "These are the same in every scenario." } }
            (metrics(results.baseline(), &same, results.replications() > 1))
        }
    }
}

fn metrics(scenario: &Scenario, names: &[&str], is_replicated: bool) -> Markup {
    html! {
        div.card { table {
            tr {
                th.name { "Metric" }
                @if is_replicated {
                    th { "Mean" } th { "95% interval" } th { "Replications" }
                    th { "Least" } th.middle { "Spread" } th.name { "Most" }
                } @else {
                    th { "Value" }
                }
            }
            @for (name, metric) in scenario.metrics.iter().chain(&scenario.automatic).filter(|(name, _)| names.contains(&name.as_ref())) {
                @let estimate = Estimate::of(metric.values);
                tr {
                    td.name { (name) }
                    td { b { (estimate.rounded(estimate.mean)) } }
                    @if is_replicated {
                        td { (estimate.rounded(estimate.low())) " to " (estimate.rounded(estimate.high())) }
                        td { (estimate.n) }
                        @if let Some(values) = metric.spread.as_ref().map(|all| all.summary(false)) {
                            @let extreme = |value: f64|
                                if value.fract() == 0.0 { brief(value) } else { estimate.rounded(value) };
                            td.faint { (extreme(values.min())) }
                            td.middle { (spark(&values)) }
                            td.faint.name { (extreme(values.max())) }
                        }
                    }
                }
            }
        } }
    }
}

fn comparison(scenarios: &[Scenario], name: &str, replications: u64) -> Markup {
    let estimates = scenarios
        .iter()
        .filter_map(|scenario| scenario.metric(name));
    let ends = estimates.flat_map(|estimate| [estimate.low(), estimate.mean, estimate.high()]);
    let scale = Scale::covering(ends, [5.0, 85.0], 100.0);
    html! {
        figure {
            table.compact {
                tr { th.title { (name) } th {} th { "Mean" } th { "Change" } }
                @for (position, scenario) in scenarios.iter().enumerate() {
                    @let estimate = scenario.metric(name).filter(|estimate| estimate.n > 0);
                    tr {
                        td.name { (scenario.name) }
                        td { @if let Some(estimate) = estimate { (interval(estimate, scale, position)) } }
                        td {
                            (estimate.map_or("–".to_owned(), |estimate| estimate.to_string()))
                            @if let Some(few) = estimate.filter(|estimate| estimate.n < replications) {
                                " from " (few.n) " of " (replications)
                            }
                        }
                        @if let Some(change) = scenario.difference(name) {
                            @let is_clear = change.low() > 0.0 || change.high() < 0.0;
                            td class=(if is_clear { "clear" } else { "faint" }) { (format!("{change:+}")) }
                        } @else {
                            td {}
                        }
                    }
                }
            }
        }
    }
}

fn interval(estimate: Estimate, scale: Scale, position: usize) -> Markup {
    html! {
        svg class=(colour(position)) width="90" height="12" {
            line.grid x1="0" x2="90" y1="6" y2="6" {}
            @if estimate.half_width.is_finite() {
                line.line x1=(scale.at(estimate.low())) x2=(scale.at(estimate.high())) y1="6" y2="6" {}
            }
            circle.dot cx=(scale.at(estimate.mean)) cy="6" r="3.5" {}
        }
    }
}

pub fn resources(results: &Results) -> Markup {
    let scenarios = detailed(results);
    let names = names(scenarios.iter().map(|scenario| &scenario.resources));
    html! {
        (limit_note(names.len()))
        @if !names.is_empty() {
            div.card { table {
                tr {
                    th.name { "Resource" }
                    @if scenarios.len() > 1 { th.name { "Scenario" } }
                    th.name { "Utilisation" } th { "In use" } th { "Queue length" } th { "Wait" }
                    th { "Gave up" } th { "Still waiting" }
                }
                @for name in names {
                    @for (position, scenario) in scenarios.iter().enumerate() {
                        @let figures = scenario.resources.get(name).copied().unwrap_or_default();
                        @let [utilisation, others @ ..] = figures.map(Estimate::of);
                        tr.continued[position > 0] {
                            td.name { @if position == 0 { (name) } }
                            @if scenarios.len() > 1 { td.name.faint { (scenario.name) } }
                            td.name { (meter(utilisation.mean, position)) }
                            @for estimate in others { td { (estimate.to_string()) } }
                            @let waits = scenario.queues.get(name).copied().unwrap_or_default();
                            @for group in [waits.gave_up, waits.still_waiting] {
                                td {
                                    @match group.figures(results.replications() - scenario.failed) {
                                        Some([count, wait]) => { (count) " after " (wait) },
                                        None => "–",
                                    }
                                }
                            }
                        }
                    }
                }
            } }
        }
    }
}

fn meter(share: f64, position: usize) -> Markup {
    html! {
        // That of an unlimited resource is zero, and means nothing.
        @if share > 0.0 {
            svg class=(colour(position)) width="160" height="10" {
                rect.track width="160" height="10" rx="2" {}
                rect.dot width=(px(160.0 * share)) height="10" rx="2" {}
            }
            (format!(" {:.0}%", 100.0 * share))
        } @else {
            "–"
        }
    }
}

pub fn parameters(manifest: &Manifest) -> Markup {
    let values = |name: &str| {
        let mut distinct = Vec::new();
        let all = manifest
            .scenarios
            .iter()
            .map(|point| &point.parameters[name]);
        for value in all.clone() {
            if distinct.len() <= MOST_ROWS && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        let numbers = all.filter_map(crate::experiment::results::Value::number);
        match numbers
            .clone()
            .reduce(f64::min)
            .zip(numbers.reduce(f64::max))
        {
            Some((low, high)) if distinct.len() > MOST_ROWS => {
                format!("{} to {}", brief(low), brief(high))
            }
            _ => {
                let mut texts: Vec<_> = distinct.iter().map(ToString::to_string).collect();
                texts
                    .iter_mut()
                    .skip(MOST_ROWS)
                    .for_each(|more| *more = "…".into());
                texts.join(", ")
            }
        }
    };
    html! {
        @if !manifest.parameters.is_empty() {
            div.card { table {
                tr { th.name { "Parameter" } th.name { "Value" } th.name { "Meaning" } }
                @for parameter in &manifest.parameters {
                    tr {
                        td.name { code { (parameter.name) } }
                        td.name { (values(&parameter.name)) }
                        td.name.faint { (parameter.help) }
                    }
                }
            } }
        }
    }
}
