//! Exponential and normal draws by the ziggurat method of Marsaglia and Tsang (2000).
//!
//! The density is covered by layers of equal area, and nearly every draw falls in the part of a layer
//! that lies wholly under it. The rest use `libm`, never the platform's maths library, whose last
//! bits differ between systems and even between processors.

use rand::{Rng as _, RngExt};

use super::Rng;

const LAYERS: usize = 256;

/// From the base up: each layer's width, and the density there. Layer 0 includes the tail.
struct Ziggurat {
    widths: [f64; LAYERS + 1],
    heights: [f64; LAYERS + 1],
}

/// Where the tails begin. These values make the top layer end exactly at the density's peak.
const EXPONENTIAL_TAIL: f64 = 7.697_117_470_131_05;
const NORMAL_TAIL: f64 = 3.654_152_885_361_009;

static EXPONENTIAL: Ziggurat = Ziggurat::new(EXPONENTIAL_TAIL, 0.003_949_659_822_581_557, false);
static NORMAL: Ziggurat = Ziggurat::new(NORMAL_TAIL, 0.004_928_673_233_99, true);

impl Ziggurat {
    /// For the density `exp(-x)` or, if it `is_normal`, `exp(-x² / 2)`. Each layer has this `area`.
    const fn new(tail: f64, area: f64, is_normal: bool) -> Self {
        let mut table = Self {
            widths: [0.0; LAYERS + 1],
            heights: [1.0; LAYERS + 1],
        };
        table.heights[1] = 1.0 / exp(if is_normal { tail * tail / 2.0 } else { tail });
        (table.widths[0], table.widths[1]) = (area / table.heights[1], tail);
        let mut layer = 2;
        while layer < LAYERS {
            let height = table.heights[layer - 1] + area / table.widths[layer - 1];
            // Newton's method, from the width of the layer below.
            let (mut width, mut rounds) = (table.widths[layer - 1], 0);
            while rounds < 8 {
                let (power, slope) = if is_normal {
                    (width * width / 2.0, width)
                } else {
                    (width, 1.0)
                };
                width += (1.0 - height * exp(power)) / slope;
                rounds += 1;
            }
            (table.widths[layer], table.heights[layer]) = (width, height);
            layer += 1;
        }
        table
    }

    /// Whether a point at a random height within a layer lies under the `density`.
    fn is_under(&self, layer: usize, density: f64, rng: &mut Rng) -> bool {
        let (top, bottom) = (self.heights[layer + 1], self.heights[layer]);
        top + (bottom - top) * rng.random::<f64>() < density
    }
}

/// Computes the exponential of a small positive power by its Taylor series, since `libm` cannot be
/// called at compile time.
const fn exp(power: f64) -> f64 {
    let (mut sum, mut term, mut order) = (1.0, 1.0, 1.0);
    while sum + term != sum {
        term *= power / order;
        (sum, order) = (sum + term, order + 1.0);
    }
    sum
}

/// A layer, and a number from 1 up to 2, from different bits of one draw.
#[inline(always)]
#[expect(
    clippy::cast_possible_truncation,
    reason = "only the low bits are wanted"
)]
fn layer_and_fraction(rng: &mut Rng) -> (usize, f64) {
    let bits = rng.next_u64();
    (
        bits as usize % LAYERS,
        f64::from_bits(bits >> 12 | 1.0_f64.to_bits()),
    )
}

/// A draw with mean 1. It is never zero.
#[inline(always)]
pub(crate) fn unit_exponential(rng: &mut Rng) -> f64 {
    loop {
        let (layer, fraction) = layer_and_fraction(rng);
        let value = (fraction - (1.0 - f64::EPSILON / 2.0)) * EXPONENTIAL.widths[layer];
        if value < EXPONENTIAL.widths[layer + 1] {
            return value;
        }
        if let Some(value) = exponential_edge(layer, value, rng) {
            return value;
        }
    }
}

#[cold]
fn exponential_edge(layer: usize, value: f64, rng: &mut Rng) -> Option<f64> {
    if layer == 0 {
        return Some(EXPONENTIAL_TAIL - libm::log(open_unit(rng)));
    }
    EXPONENTIAL
        .is_under(layer, libm::exp(-value), rng)
        .then_some(value)
}

/// A draw with mean 0 and standard deviation 1.
#[inline]
pub(crate) fn standard_normal(rng: &mut Rng) -> f64 {
    loop {
        let (layer, fraction) = layer_and_fraction(rng);
        let value = (2.0 * fraction - 3.0) * NORMAL.widths[layer];
        if value.abs() < NORMAL.widths[layer + 1] {
            return value;
        }
        if let Some(value) = normal_edge(layer, value, rng) {
            return value;
        }
    }
}

#[cold]
fn normal_edge(layer: usize, value: f64, rng: &mut Rng) -> Option<f64> {
    if layer > 0 {
        return NORMAL
            .is_under(layer, libm::exp(-value * value / 2.0), rng)
            .then_some(value);
    }
    loop {
        let excess = -libm::log(open_unit(rng)) / NORMAL_TAIL;
        if excess * excess <= -2.0 * libm::log(open_unit(rng)) {
            return Some((NORMAL_TAIL + excess).copysign(value));
        }
    }
}

/// A uniform draw that is neither 0 nor 1, and so has a logarithm.
#[inline]
pub(super) fn open_unit(rng: &mut Rng) -> f64 {
    rng.sample(rand::distr::Open01)
}
