//! A row for each of some agents, with a bar for each action.

use maud::{Markup, html};

use super::chart::{Scale, colour, legend, px};
use crate::experiment::results::{Span, Track, brief};

const WIDTH: f64 = 1080.0;
const LEFT: f64 = 120.0;
const ROW: f64 = 20.0;
/// More bars than this in a row would be too thin to read.
const MOST_BARS: usize = 30;

pub fn timeline(tracks: &[Track]) -> Markup {
    let crowded = tracks.iter().filter_map(|track| track.spans.get(MOST_BARS));
    let end = crowded.map(|span| span.end).fold(f64::INFINITY, f64::min);
    let spans = tracks
        .iter()
        .flat_map(|track| &track.spans)
        .filter(|span| span.start <= end);
    let events = tracks
        .iter()
        .flat_map(|track| &track.events)
        .filter(|event| event.0 <= end);

    let mut names = Vec::new();
    for name in spans
        .clone()
        .map(|span| &span.action)
        .chain(events.clone().map(|event| &event.1))
    {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let class = |name| colour(names.iter().position(|&known| known == name).unwrap_or(0));
    let times = spans.flat_map(|span| [span.start, span.end.min(end)]);
    let scale = Scale::covering(
        times.chain(events.map(|event| event.0)),
        [LEFT, WIDTH - 16.0],
        90.0,
    );
    let height = ROW * tracks.len() as f64;
    html! {
        @if !names.is_empty() {
            (legend(&names))
            figure {
                svg viewBox={ "0 0 " (WIDTH) " " (height + 24.0) } role="img" aria-label="timeline" {
                    @for tick in scale.ticks() {
                        line.grid x1=(scale.at(tick)) x2=(scale.at(tick)) y1="0" y2=(height) {}
                        text x=(scale.at(tick)) y=(height + 16.0) { (brief(tick)) }
                    }
                    @for (row, track) in tracks.iter().enumerate() {
                        g transform={ "translate(0 " (ROW * row as f64) ")" } {
                            text.end x=(LEFT - 10.0) y="14" { (track.agent) }
                            @for span in track.spans.iter().filter(|span| span.start <= end) {
                                g class=(class(&span.action)) { (bar(span, scale)) }
                            }
                            @for (time, name) in track.events.iter().filter(|event| event.0 <= end) {
                                circle class={ "event " (class(name)) } cx=(scale.at(*time)) cy="10" r="3.5" {
                                    title { (name) " at " (brief(*time)) }
                                }
                            }
                        }
                    }
                }
                p.note {
                    "Thin bars are waits and dots are events. A black stroke ends what was interrupted or given up."
                }
            }
        }
    }
}

fn bar(span: &Span, scale: Scale) -> Markup {
    let (left, right) = (scale.at(span.start), scale.at(span.end.min(scale.high)));
    let (top, height) = if span.waiting { (8, 4) } else { (3, 14) };
    let is_cut_short = span
        .ending
        .as_ref()
        .is_some_and(|ending| ending != "completed");
    html! {
        rect class=(if span.waiting { "wait" } else { "bar" })
            x=(left) y=(top) width=(px((right - left - 0.5).max(1.0))) height=(height) rx="1.5" {
            title {
                @if span.waiting { "waiting for " }
                (span.action) ", " (brief(span.start)) " to " (brief(span.end))
                @if let Some(ending) = &span.ending { ", " (ending) }
            }
        }
        @if is_cut_short && span.end <= scale.high { line.cut x1=(right) x2=(right) y1="1" y2="19" {} }
    }
}
