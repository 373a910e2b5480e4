//! The draws that take more than a formula. Each takes a bounded expected time, whatever its parameters.

use rand::RngExt;

use super::Rng;
use super::incomplete::{IncompleteBeta, IncompleteGamma};
use super::ziggurat::{open_unit, standard_normal, unit_exponential};

/// Below this mean a count is found by a search from zero. Hörmann's constants hold from here up.
const LEAST_MEAN_FOR_REJECTION: f64 = 10.0;

/// Draws by inverting the distribution function.
#[inline]
pub(super) fn draw_triangular(min: f64, mode: f64, max: f64, rng: &mut Rng) -> f64 {
    let (range, rising) = (max - min, mode - min);
    let mark = range * rng.random::<f64>();
    if mark < rising {
        min + (mark * rising).sqrt()
    } else {
        max - ((range - mark) * (max - mode)).sqrt()
    }
}

/// Draws with a scale of 1, by the method of Marsaglia and Tsang (2000).
pub(super) fn draw_gamma(shape: f64, rng: &mut Rng) -> f64 {
    if shape == 1.0 {
        return unit_exponential(rng);
    }
    if shape < 1.0 {
        let factor = libm::pow(open_unit(rng), shape.recip());
        return factor * draw_gamma(shape + 1.0, rng);
    }
    let centre = shape - 1.0 / 3.0;
    let spread = (9.0 * centre).sqrt().recip();
    loop {
        let score = standard_normal(rng);
        let root = 1.0 + spread * score;
        if root <= 0.0 {
            continue;
        }
        let (cube, square, mark) = (root * root * root, score * score, open_unit(rng));
        // The first test accepts nearly all, and saves both logarithms.
        if mark < 1.0 - 0.0331 * square * square
            || libm::log(mark) < square / 2.0 + centre * (1.0 - cube + libm::log(cube))
        {
            return centre * cube;
        }
    }
}

/// Draws the first of two gamma variates' share of their sum.
pub(super) fn draw_beta(alpha: f64, beta: f64, rng: &mut Rng) -> f64 {
    if alpha >= 1.0 && beta >= 1.0 {
        let first = draw_gamma(alpha, rng);
        return (1.0 + draw_gamma(beta, rng) / first).recip();
    }
    // With small shapes both variates can underflow, so their small factors stay as logarithms.
    let ratio = draw_gamma(beta + 1.0, rng) / draw_gamma(alpha + 1.0, rng);
    let ln_factor = (unit_exponential(rng) - unit_exponential(rng) * (alpha / beta)) / alpha;
    (1.0 + libm::exp(libm::log(ratio) + ln_factor)).recip()
}

/// Draws by algorithm PTRS of Hörmann (1993), "The transformed rejection method for generating Poisson
/// random variables".
pub(super) fn draw_poisson(mean: f64, rng: &mut Rng) -> f64 {
    if mean < LEAST_MEAN_FOR_REJECTION {
        return search_from_zero(libm::exp(-mean), |count| mean / (count + 1.0), rng);
    }
    let width = 0.931 + 2.53 * mean.sqrt();
    let hat = CountHat {
        centre: (mean, 0.43),
        width,
        flare: -0.059 + 0.02483 * width,
        squeeze: 0.9277 - 3.6224 / (width - 2.0),
        height: 1.1239 + 1.1328 / (width - 3.4),
    };
    let ln_mass = |count: f64| {
        IncompleteGamma::new(count + 1.0).ln_kernel(mean, mean - count - 1.0) - libm::log(mean)
    };
    hat.draw(f64::INFINITY, ln_mass, rng)
}

/// Draws by algorithm BTRS of Hörmann (1993), "The generation of binomial random variates".
pub(super) fn draw_binomial(n: f64, p: f64, rng: &mut Rng) -> f64 {
    if p > 0.5 {
        return n - draw_binomial(n, 1.0 - p, rng);
    }
    let mean = n * p;
    if mean < LEAST_MEAN_FOR_REJECTION {
        let odds = p / (1.0 - p);
        let ratio = |count: f64| odds * (n - count) / (count + 1.0);
        return search_from_zero(libm::exp(n * libm::log1p(-p)), ratio, rng);
    }
    let sd = (mean * (1.0 - p)).sqrt();
    let width = 1.15 + 2.53 * sd;
    let hat = CountHat {
        centre: (mean, 0.5),
        width,
        flare: -0.0873 + 0.0248 * width + 0.01 * p,
        squeeze: 0.92 - 4.2 / width,
        height: (2.83 + 5.1 / width) * sd,
    };
    let ln_kernel = |count: f64| IncompleteBeta::new(count + 1.0, n - count + 1.0).ln_kernel(p);
    let mode = (mean + p).floor();
    hat.draw(n, |count| ln_kernel(count) - ln_kernel(mode), rng)
}

/// `first` is the probability of zero, and `ratio` takes that of a count to that of the next.
fn search_from_zero(first: f64, ratio: impl Fn(f64) -> f64, rng: &mut Rng) -> f64 {
    // Rounding can leave the probabilities just short of the mark, and then another is drawn.
    loop {
        let (mut mark, mut count, mut mass) = (rng.random::<f64>(), 0.0, first);
        while mass > 0.0 {
            if mark < mass {
                return count;
            }
            (mark, mass, count) = (mark - mass, mass * ratio(count), count + 1.0);
        }
    }
}

/// The curve that lies over the probabilities of a count in Hörmann's transformed rejection.
struct CountHat {
    /// The mean, and how far above it the curve is centred.
    centre: (f64, f64),
    /// The papers call these `b`, `a`, `v_r` and `α` or its inverse.
    width: f64,
    flare: f64,
    squeeze: f64,
    height: f64,
}

impl CountHat {
    fn draw(&self, most: f64, ln_mass: impl Fn(f64) -> f64, rng: &mut Rng) -> f64 {
        // The whole part is added last, so that a huge mean does not round the rest away.
        let (mean, offset) = self.centre;
        let (whole, fraction) = (mean.floor(), mean.fract() + offset);
        loop {
            let (across, up) = (open_unit(rng) - 0.5, open_unit(rng));
            let margin = 0.5 - across.abs();
            let distance = (2.0 * self.flare / margin + self.width) * across;
            let count = whole + (distance + fraction).floor();
            if !(0.0..=most).contains(&count) {
                continue;
            }
            if margin >= 0.07 && up <= self.squeeze {
                return count;
            }
            let hat = self.height / (self.flare / (margin * margin) + self.width);
            if libm::log(up * hat) <= ln_mass(count) {
                return count;
            }
        }
    }
}
