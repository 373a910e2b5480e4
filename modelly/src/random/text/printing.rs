//! The one spelling that is printed. It names every argument that could be taken for another.

use std::fmt::{self, Display, Formatter};

use crate::random::adjustment::Adjustment;
use crate::random::family::Family;
use crate::random::{BadParameter, Distribution, Empirical, Mixture, constant};

/// Writes the fewest digits that read back exactly, or as many significant ones as the precision.
fn number(f: &mut Formatter<'_>, exact: f64) -> fmt::Result {
    let rounded = f.precision().and_then(|digits| {
        let decimals = digits.clamp(1, 17) - 1;
        format!("{exact:.decimals$e}").parse().ok()
    });
    let value: f64 = rounded.unwrap_or(exact);
    if value == 0.0 || (1e-5..1e16).contains(&value.abs()) {
        write!(f, "{value}")
    } else {
        write!(f, "{value:e}")
    }
}

/// Writes the items between brackets, after a name.
fn list<T>(
    f: &mut Formatter<'_>,
    name: &str,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    write!(f, "{name}(")?;
    for (position, item) in items.into_iter().enumerate() {
        f.write_str(if position == 0 { "" } else { ", " })?;
        write(f, item)?;
    }
    f.write_str(")")
}

fn named(f: &mut Formatter<'_>, name: &str, arguments: &[(&str, f64)]) -> fmt::Result {
    list(f, name, arguments, |f, &(key, value)| {
        write!(f, "{key}=")?;
        number(f, value)
    })
}

fn pair(f: &mut Formatter<'_>, (value, weight): (Distribution, f64)) -> fmt::Result {
    f.write_str("(")?;
    value.fmt(f)?;
    f.write_str(", ")?;
    number(f, weight)?;
    f.write_str(")")
}

/// A list with a bad parameter has not kept its items, so it can only say what was wrong.
fn refused(f: &mut Formatter<'_>, bad: BadParameter) -> fmt::Result {
    write!(f, "<{bad}>")
}

fn family(f: &mut Formatter<'_>, family: Family) -> fmt::Result {
    let peak = |min, mode, max| [("min", min), ("mode", mode), ("max", max)];
    let shaped = |shape, scale| [("shape", shape), ("scale", scale)];
    match family {
        Family::Constant(value) => list(f, "constant", [value], number),
        Family::ExponentialMean(mean) => named(f, "exponential", &[("mean", mean)]),
        Family::ExponentialRate(rate) => named(f, "exponential", &[("rate", rate)]),
        Family::Uniform { min, max } => named(f, "uniform", &[("min", min), ("max", max)]),
        Family::Normal { mean, sd } => named(f, "normal", &[("mean", mean), ("sd", sd)]),
        Family::Lognormal { mean, sd, .. } => named(f, "lognormal", &[("mean", mean), ("sd", sd)]),
        Family::Triangular { min, mode, max } => named(f, "triangular", &peak(min, mode, max)),
        Family::Weibull { shape, scale } => named(f, "weibull", &shaped(shape, scale)),
        Family::Gamma { shape, scale } => named(f, "gamma", &shaped(shape, scale)),
        Family::Erlang { k, mean } => named(f, "erlang", &[("k", k.into()), ("mean", mean)]),
        Family::Beta { alpha, beta } => named(f, "beta", &[("alpha", alpha), ("beta", beta)]),
        Family::Pert { min, mode, max } => named(f, "pert", &peak(min, mode, max)),
        Family::Poisson(mean) => named(f, "poisson", &[("mean", mean)]),
        Family::Binomial { n, p } => named(f, "binomial", &[("n", n as f64), ("p", p)]),
    }
}

impl Display for Distribution {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (adjustment, none) = (self.adjustment(), Adjustment::NONE);
        match *self.family() {
            Family::Constant(value) if adjustment.is_none() => number(f, value)?,
            other => family(f, other)?,
        }
        // In this order no method changes the numbers of those before it, so none is rounded.
        if adjustment.scale != none.scale {
            list(f, ".scaled", [adjustment.scale], number)?;
        }
        if adjustment.shift != none.shift {
            list(f, ".shifted", [adjustment.shift], number)?;
        }
        if adjustment.truncates() {
            let ends = [("min", adjustment.min), ("max", adjustment.max)];
            let first = usize::from(adjustment.min == none.min);
            let last = usize::from(adjustment.max != none.max);
            named(f, ".truncated", &ends[first..=last])?;
        }
        if adjustment.floor != none.floor {
            list(f, ".at_least", [adjustment.floor], number)?;
        }
        Ok(())
    }
}

impl Display for Mixture {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.parts() {
            Ok([only]) if only.weight == 1.0 => only.distribution.fmt(f),
            Ok(parts) => list(f, "mixture", parts, |f, part| {
                pair(f, (part.distribution, part.weight))
            }),
            Err(bad) => refused(f, bad),
        }
    }
}

impl Display for Empirical {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.table() {
            Ok(table) if table.weights.is_empty() => {
                list(f, "empirical", table.pairs(), |f, (value, _)| {
                    number(f, value)
                })
            }
            Ok(table) => list(f, "weighted", table.pairs(), |f, (value, weight)| {
                pair(f, (constant(value), weight))
            }),
            Err(bad) => refused(f, bad),
        }
    }
}
