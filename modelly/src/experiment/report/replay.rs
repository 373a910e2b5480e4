//! Every still of a film is in the page, and a slider chooses which is shown.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};

use super::chart::{colour, legend, px};
use crate::experiment::results::{Film, brief};

pub fn replays(films: &[Film]) -> Markup {
    let films: Vec<_> = films
        .iter()
        .filter(|film| !film.labels.is_empty())
        .collect();
    html! {
        @for film in &films { (figure(film)) }
        @if !films.is_empty() { script type="module" { (PreEscaped(include_str!("replay.js"))) } }
    }
}

fn figure(film: &Film) -> Markup {
    let [width, height] = film.size.map(px);
    let crowds = film
        .stills
        .iter()
        .map(|still| still.dots.iter().map(Vec::len).sum::<usize>());
    let spacing = (width * height / crowds.max().unwrap_or(1) as f64).sqrt();
    let diameter = px((0.6 * spacing).clamp(4.0, 18.0));
    html! {
        (legend(&film.labels))
        figure.replay {
            svg viewBox={ "-10 -10 " (width + 20.0) " " (height + 20.0) }
                stroke-width=(diameter) role="img" aria-label="replay" {
                rect.track x="-10" y="-10" width=(width + 20.0) height=(height + 20.0) rx="8" {}
                @for (position, still) in film.stills.iter().enumerate() {
                    g.still.shown[position == 0] data-time=(brief(still.time)) {
                        @for (label, dots) in still.dots.iter().enumerate() {
                            path class=(colour(label)) d=(path(dots)) {}
                        }
                    }
                }
            }
            label {
                "Time"
                input type="range" min="0" max=(film.stills.len().saturating_sub(1))
                    value="0" autocomplete="off";
                output { (film.stills.first().map(|still| brief(still.time)).unwrap_or_default()) }
            }
            @if film.cropped {
                p.note { "Some agents are not drawn, since there are too many of them or of their labels." }
            }
        }
    }
}

/// A line of no length with round ends is a dot, in a third of the bytes of a `circle`.
fn path(dots: &[[u16; 2]]) -> String {
    dots.iter().fold(String::new(), |mut data, [x, y]| {
        _ = write!(data, "M{x} {y}h0");
        data
    })
}
