//! Axes, marks and legends.

use std::fmt::Write;

use maud::{Markup, html};

use crate::experiment::results::brief;

/// How many figures of one sort a page has, at most.
pub const MOST_FIGURES: usize = 48;

/// The class that gives a mark one of the style sheet's eight colours.
pub fn colour(position: usize) -> String {
    format!("c{}", position % 8)
}

/// A coordinate, to a tenth of a pixel.
pub fn px(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Maps values to pixels.
#[derive(Clone, Copy)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    step: f64,
    pixels: [f64; 2],
}

impl Scale {
    /// One that just covers the finite values, with a tick about every `gap` pixels.
    pub fn covering(values: impl IntoIterator<Item = f64>, pixels: [f64; 2], gap: f64) -> Self {
        let values = values.into_iter().filter(|value| value.is_finite());
        let extent = values
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = extent.unwrap_or((0.0, 1.0));
        if high - low <= high.abs() * 1e-9 {
            let margin = if high == 0.0 { 1.0 } else { high.abs() / 10.0 };
            (low, high) = (if low == 0.0 { 0.0 } else { low - margin }, high + margin);
        }
        let step = round_step((high - low) * gap / (pixels[1] - pixels[0]).abs());
        Self {
            low,
            high,
            step,
            pixels,
        }
    }

    /// Stretched to the next tick at each end.
    pub fn rounded(self) -> Self {
        Self {
            low: (self.low / self.step).floor() * self.step,
            high: (self.high / self.step).ceil() * self.step,
            ..self
        }
    }

    /// With no ticks between whole numbers.
    pub fn whole(self) -> Self {
        let step = self.step.max(1.0);
        Self { step, ..self }
    }

    pub fn at(self, value: f64) -> f64 {
        let [start, end] = self.pixels;
        px(start + (end - start) * (value - self.low) / (self.high - self.low))
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        let first = (self.low / self.step - 1e-9).ceil();
        let ticks = (0..100).map(move |count| (first + f64::from(count)) * self.step);
        ticks.take_while(move |&tick| tick <= self.high + self.step * 1e-9)
    }
}

/// The nearest of 1, 2, 5, 10, 20 and so on.
pub fn round_step(rough: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(rough).floor());
    power
        * match rough / power {
            ..1.5 => 1.0,
            ..3.5 => 2.0,
            ..7.5 => 5.0,
            _ => 10.0,
        }
}

/// A plot area with two axes.
pub struct Chart {
    pub x: Scale,
    pub y: Scale,
    size: [f64; 2],
}

impl Chart {
    pub const SMALL: [f64; 2] = [340.0, 200.0];
    pub const WIDE: [f64; 2] = [530.0, 230.0];
    pub const FULL: [f64; 2] = [1_080.0, 280.0];

    pub fn new(
        size: [f64; 2],
        xs: impl IntoIterator<Item = f64>,
        ys: impl IntoIterator<Item = f64>,
    ) -> Self {
        Self {
            x: Scale::covering(xs, [56.0, size[0] - 16.0], 65.0),
            y: Scale::covering(ys, [size[1] - 38.0, 10.0], 40.0).rounded(),
            size,
        }
    }

    /// Path data through these points, leaving out any that are not finite.
    pub fn path(&self, points: impl IntoIterator<Item = (f64, f64)>) -> String {
        let mut data = String::new();
        for (x, y) in points.into_iter().filter(|(_, y)| y.is_finite()) {
            let command = if data.is_empty() { 'M' } else { 'L' };
            _ = write!(data, "{command}{} {}", self.x.at(x), self.y.at(y));
        }
        data
    }

    pub fn figure(&self, title: &str, [x_label, y_unit]: [&str; 2], marks: &Markup) -> Markup {
        let ([width, height], [left, right]) = (self.size, self.x.pixels);
        html! {
            figure {
                figcaption { (title) }
                svg viewBox={ "0 0 " (width) " " (height) } role="img" aria-label=(title) {
                    @for tick in self.y.ticks() {
                        @let y = self.y.at(tick);
                        line.grid x1=(left) x2=(right) y1=(y) y2=(y) {}
                        text.end x=(left - 8.0) y=(px(y + 4.0)) { (brief(tick)) (y_unit) }
                    }
                    @for tick in self.x.ticks() {
                        text x=(self.x.at(tick)) y=(height - 21.0) { (brief(tick)) }
                    }
                    text x=(f64::midpoint(left, right)) y=(height - 4.0) { (x_label) }
                    (marks)
                }
            }
        }
    }
}

pub fn legend<T: maud::Render>(names: impl IntoIterator<Item = T>) -> Markup {
    html! {
        p.legend {
            @for (position, name) in names.into_iter().enumerate() {
                span { i class=(colour(position)) {} (name) }
            }
        }
    }
}

/// Lays figures out in columns, under a legend. It is empty if they are.
pub fn gallery(class: &str, legend: &Markup, mut figures: impl Iterator<Item = Markup>) -> Markup {
    let shown: Vec<_> = figures.by_ref().take(MOST_FIGURES).collect();
    html! {
        @if !shown.is_empty() {
            (legend)
            div class={ "gallery " (class) } { @for figure in shown { (figure) } }
            @if figures.next().is_some() { p.note { "Only the first " (MOST_FIGURES) " are drawn." } }
        }
    }
}
