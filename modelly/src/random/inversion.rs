//! Finds the value at which a distribution has given tails.

use super::incomplete::{IncompleteBeta, IncompleteGamma};
use super::standard::StandardShape;
use super::tails::{Tails, ln_normal_density};

/// The least value from `low` to `high` whose lower tail reaches the `target`'s. For a count, `low` is
/// one short of the least that may be given.
pub(super) fn invert(shape: StandardShape, target: Tails, low: f64, high: f64) -> f64 {
    let Tails { below, above } = target;
    let search = Inversion { shape, target };
    match shape {
        StandardShape::Uniform => libm::exp(below),
        StandardShape::Triangular(mode) if below <= libm::log(mode) => {
            libm::exp(below.midpoint(libm::log(mode)))
        }
        StandardShape::Triangular(mode) => -libm::expm1(above.midpoint(libm::log1p(-mode))),
        StandardShape::Weibull(1.0) => -above,
        // So small a probability equals the power itself, which may underflow.
        StandardShape::Weibull(shape) if above > -f64::EPSILON => libm::exp(below / shape),
        StandardShape::Weibull(shape) => libm::pow(-above, shape.recip()),
        StandardShape::Normal => search.solve(low, high, ln_normal_density),
        StandardShape::Lognormal(log_sd) => {
            let score = |x| libm::log(x) / log_sd + log_sd / 2.0;
            let score = invert(StandardShape::Normal, target, score(low), score(high));
            libm::exp(log_sd * (score - log_sd / 2.0))
        }
        StandardShape::Gamma(shape) => {
            let gamma = IncompleteGamma::new(shape);
            search.solve(low, high, |x| gamma.ln_kernel(x, x - shape) - libm::log(x))
        }
        StandardShape::Beta(alpha, beta) => {
            let beta = IncompleteBeta::new(alpha, beta);
            search.solve(low, high, |x| beta.ln_kernel(x) - libm::log(x * (1.0 - x)))
        }
        StandardShape::Poisson(_) | StandardShape::Binomial(..) => search.count(low, high),
    }
}

struct Inversion {
    shape: StandardShape,
    target: Tails,
}

impl Inversion {
    /// The smaller tail is the one that has digits to spare.
    fn is_lower(&self) -> bool {
        self.target.below < self.target.above
    }

    /// The logarithm of that tail at `x`, and its distance from the target's, which rises with `x`.
    fn excess(&self, x: f64) -> (f64, f64) {
        let Tails { below, above } = self.shape.tails(x);
        if self.is_lower() {
            (below, below - self.target.below)
        } else {
            (above, self.target.above - above)
        }
    }

    /// Newton's method on the logarithm of the tail, with bisection wherever that leaves the bracket.
    fn solve(&self, mut low: f64, mut high: f64, ln_density: impl Fn(f64) -> f64) -> f64 {
        // After these, bisection alone ends within 64 more.
        const NEWTON_STEPS: u32 = 30;
        let (least, greatest) = self.shape.support();
        let end = if self.is_lower() { least } else { greatest };
        let (mut x, mut steps) = (self.shape.centre().clamp(low, high), 0);
        loop {
            let (tail, excess) = self.excess(x);
            *(if excess > 0.0 { &mut high } else { &mut low }) = x;
            let step = -excess * libm::exp(tail - ln_density(x));
            // Near a finite end a tail is a power of the distance, so the step is in its logarithm.
            let next = if end == 0.0 {
                x * libm::exp(step / x)
            } else if end.is_finite() {
                x + (x - end) * libm::expm1(step / (x - end))
            } else {
                x + step
            };
            // The step squares the error, which leaves nothing that an `f64` would show.
            if excess.abs() < 1e-7 && next.is_finite() {
                return next;
            }
            steps += 1;
            let is_useful = steps < NEWTON_STEPS && low < next && next < high;
            x = if is_useful { next } else { halfway(low, high) };
            if !(low < x && x < high) {
                return x;
            }
        }
    }

    /// Strides out from the bulk in doubling steps, and bisects once it has passed the answer.
    fn count(&self, mut low: f64, mut high: f64) -> f64 {
        let mut x = self.shape.centre().floor().max(low + 1.0).min(high);
        let mut stride = (x * f64::EPSILON).ceil().max(1.0);
        loop {
            let next = if self.excess(x).1 >= 0.0 {
                high = x;
                x - stride
            } else {
                low = x;
                x + stride
            };
            stride *= 2.0;
            let is_useful = low < next && next < high;
            x = if is_useful {
                next
            } else {
                low.midpoint(high).floor()
            };
            if !(low < x && x < high) {
                return high;
            }
        }
    }
}

/// The number that has as many `f64`s between it and `low` as between it and `high`. Either may be infinite.
fn halfway(low: f64, high: f64) -> f64 {
    if low < 0.0 && high > 0.0 {
        return 0.0;
    }
    let bits = low.abs().to_bits().midpoint(high.abs().to_bits());
    f64::from_bits(bits).copysign(low + high)
}
