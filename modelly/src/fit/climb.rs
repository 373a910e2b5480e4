//! Finds the location and spread of greatest likelihood, by Newton's method.

/// A location and a spread on some axis.
#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub location: f64,
    pub spread: f64,
}

impl Trial {
    /// Takes each standard score `z` to `z * (1 + stretch) - slide`.
    ///
    /// Such steps are of one size for any data. The log-likelihood of every family but the gamma is also
    /// concave in them, under any censoring (Burridge 1981), so it has no false summit.
    fn stepped(self, [slide, stretch]: [f64; 2]) -> Self {
        let spread = self.spread / (1.0 + stretch);
        let location = self.location + slide * spread;
        Self { location, spread }
    }
}

/// The summit of `height`, or none if it cannot be found.
pub(super) fn climb(
    height: impl Fn(Trial) -> f64,
    start: Trial,
    has_location: bool,
) -> Option<Trial> {
    const MOST_STEPS: usize = 500;
    let (mut trial, mut here) = widened(&height, start)?;
    for _ in 0..MOST_STEPS {
        let around = |step| height(trial.stepped(step)) - here;
        let (step, is_concave) = newton_step(around, has_location)?;
        let length = step[0].abs().max(step[1].abs());
        // The step squares the error, so one this short is the last that is needed.
        if is_concave && length < 1e-5 {
            return Some(trial.stepped(step));
        }
        // The spread must stay positive, and changes by at most a factor of four.
        let longest = (step[1].clamp(-0.75, 3.0) / step[1]).min(1.0);
        let shares = std::iter::successors(Some(longest), |share| Some(share / 2.0));
        let mut tries = shares.take(60).map(|share| {
            let next = trial.stepped(step.map(|part| part * share));
            (next, height(next))
        });
        match tries.find(|&(_, there)| there > here) {
            Some(higher) => (trial, here) = higher,
            // What is left to gain is below the rounding error.
            None => return (is_concave && length < 1e-3).then_some(trial),
        }
    }
    None
}

/// Doubles the spread for as long as that helps. From too narrow a start, one outlier can make the
/// likelihood underflow, or so steep that Newton's method crawls.
fn widened(height: impl Fn(Trial) -> f64, start: Trial) -> Option<(Trial, f64)> {
    let (mut trial, mut here) = (start, height(start));
    for _ in 0..100 {
        let spread = 2.0 * trial.spread;
        let there = height(Trial { spread, ..trial });
        if here.is_finite() && (there <= here || there.is_nan()) {
            break;
        }
        (trial.spread, here) = (spread, there);
    }
    here.is_finite().then_some((trial, here))
}

/// The step to the top of the parabola through nearby points, and whether it has a top. If not, the
/// step still leads uphill. `rise` gives the gain of a step.
fn newton_step(rise: impl Fn([f64; 2]) -> f64, has_location: bool) -> Option<([f64; 2], bool)> {
    // This balances the rounding error of the differences against their bias.
    const NUDGE: f64 = 2e-5;
    let slope_and_bend = |direction: [f64; 2]| {
        let [on, back] = [NUDGE, -NUDGE].map(|by| rise(direction.map(|part| part * by)));
        ((on - back) / (2.0 * NUDGE), -(on + back) / (NUDGE * NUDGE))
    };
    let (stretch_slope, stretch_bend) = slope_and_bend([0.0, 1.0]);
    let (slide_slope, slide_bend, twist) = if has_location {
        let (slope, bend) = slope_and_bend([1.0, 0.0]);
        let both = slope_and_bend([1.0, 1.0]).1;
        (slope, bend, (both - bend - stretch_bend) / 2.0)
    } else {
        (0.0, stretch_bend, 0.0)
    };
    let half_gap = libm::hypot((slide_bend - stretch_bend) / 2.0, twist);
    let least_bend = slide_bend.midpoint(stretch_bend) - half_gap;
    // This is Levenberg's damping, by just enough to leave a top.
    let damping = if least_bend > 0.0 {
        0.0
    } else {
        0.1 * libm::hypot(slide_slope, stretch_slope) - 2.0 * least_bend
    };
    let (slide_bend, stretch_bend) = (slide_bend + damping, stretch_bend + damping);
    let determinant = slide_bend * stretch_bend - twist * twist;
    let step = [
        (slide_slope * stretch_bend - stretch_slope * twist) / determinant,
        (stretch_slope * slide_bend - slide_slope * twist) / determinant,
    ];
    (step.iter().all(|part| part.is_finite())).then_some((step, least_bend > 0.0))
}
