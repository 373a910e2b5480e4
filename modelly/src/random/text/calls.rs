//! The names of the families and methods, and the matching of arguments to their parameters.

use super::scanner::{POINTS, Scanned, TextScanner, excerpt, has_tight_comma};
use crate::random::family::MOST_TRIALS;
use crate::random::{self, Check, Distribution};

const FAMILIES: &str = "beta, binomial, constant, erlang, exponential, gamma, lognormal, normal, \
                        pert, poisson, triangular, uniform and weibull";

/// `at_least`, `At least` and `at-least` are one name. A sign before it is not passed over.
pub(super) fn is_named(word: &str, name: &str) -> bool {
    let is_gap = |c: char| c == '_' || c == '-' || c.is_whitespace();
    let letters = word.chars().filter(|&c| !is_gap(c));
    let name = name.chars().filter(|&c| c != '_');
    word.trim_matches(is_gap) == word && letters.map(|c| c.to_ascii_lowercase()).eq(name)
}

/// A name and the arguments that follow it.
pub(super) struct WrittenCall<'t> {
    name: &'t str,
    arguments: Vec<(Option<&'t str>, f64)>,
    /// A comma between digits may be why the arguments do not fit.
    has_tight_comma: bool,
}

impl<'t> WrittenCall<'t> {
    /// Reads on from the opening bracket.
    pub fn read(name: &'t str, scanner: &mut TextScanner<'t>) -> Scanned<Self> {
        // No call takes nearly so many, and the rest would only take up memory.
        const MOST_KEPT: usize = 8;
        let (mut arguments, text) = (Vec::new(), scanner.up_to_close());
        scanner.items(')', |scanner| {
            let key = scanner.word_before('=');
            let value = scanner.number().map_err(|problem| match key {
                Some(key) => format!("for `{}`, {problem}", excerpt(key)),
                None => problem,
            })?;
            arguments.truncate(MOST_KEPT);
            arguments.push((key, value));
            Ok(())
        })?;
        Ok(Self {
            name,
            arguments,
            has_tight_comma: !scanner.has_decimal_commas() && has_tight_comma(text),
        })
    }

    pub fn family(&self) -> Scanned<Distribution> {
        let is = |name| is_named(self.name, name);
        let has = |name| {
            let mut keys = self.arguments.iter().filter_map(|&(key, _)| key);
            keys.any(|key| is_named(key, name))
        };
        let one = |name, key, make: fn(f64) -> Distribution| {
            self.values(name, [key]).map(|[value]| make(value))
        };
        let two = |name, keys, make: fn(f64, f64) -> Distribution| {
            self.values(name, keys).map(|[one, other]| make(one, other))
        };
        let peaked = |name, make: fn(f64, f64, f64) -> Distribution| {
            let values = self.values(name, ["min", "mode", "max"]);
            values.map(|[min, mode, max]| make(min, mode, max))
        };
        let noting = |note| move |problem| format!("{problem}; {note}");
        match () {
            () if is("constant") => one("constant", "value", random::constant),
            () if is("exponential_mean") => {
                one("exponential_mean", "mean", random::exponential_mean)
            }
            () if is("exponential_rate") => {
                one("exponential_rate", "rate", random::exponential_rate)
            }
            () if is("exponential") => match (has("mean"), has("rate")) {
                (true, false) => one("exponential", "mean", random::exponential_mean),
                (false, true) => one("exponential", "rate", random::exponential_rate),
                _ => Err(self.mean_or_rate()),
            },
            () if is("uniform") => two("uniform", ["min", "max"], random::uniform),
            () if is("normal") => two("normal", ["mean", "sd"], random::normal),
            () if is("lognormal") => two("lognormal", ["mean", "sd"], random::lognormal)
                .map_err(noting("these are of the values, not their logarithms")),
            () if is("triangular") => peaked("triangular", random::triangular),
            () if is("weibull") => two("weibull", ["shape", "scale"], random::weibull),
            () if is("gamma") => two("gamma", ["shape", "scale"], random::gamma)
                .map_err(noting("the scale is 1 / rate")),
            () if is("erlang") => {
                let values = self.values("erlang", ["k", "mean"]);
                let [k, mean] = values.map_err(noting("the mean is of all `k` stages together"))?;
                let k = whole("erlang", "k", k).and_then(|k| {
                    u32::try_from(k).map_err(|_| "`k` of `erlang` must be below 2^32".to_owned())
                })?;
                Ok(random::erlang(k, mean))
            }
            () if is("beta") => two("beta", ["alpha", "beta"], random::beta),
            () if is("pert") => peaked("pert", random::pert),
            () if is("poisson") || is("poisson_mean") => {
                one("poisson", "mean", random::poisson_mean)
            }
            () if is("binomial") => {
                let [n, p] = self.values("binomial", ["n", "p"])?;
                Ok(random::binomial(whole("binomial", "n", n)?, p))
            }
            () if self.name.contains(['+', '*', '/']) => Err(format!(
                "`{}` has arithmetic; put `.shifted(..)` or `.scaled(..)` after the distribution",
                excerpt(self.name)
            )),
            () => Err(format!(
                "unknown distribution `{}`; the families are {FAMILIES}",
                excerpt(self.name)
            )),
        }
    }

    pub fn method(&self, of: Distribution) -> Scanned<Distribution> {
        let is = |name| is_named(self.name, name);
        if is("shifted") {
            self.values("shifted", ["by"]).map(|[by]| of.shifted(by))
        } else if is("scaled") {
            self.values("scaled", ["by"]).map(|[by]| of.scaled(by))
        } else if is("at_least") {
            (self.values("at_least", ["floor"])).map(|[floor]| of.at_least(floor))
        } else if is("truncated") {
            let [min, max] = match self.arguments[..] {
                [(Some(key), min)] if is_named(key, "min") => [min, f64::INFINITY],
                [(Some(key), max)] if is_named(key, "max") => [f64::NEG_INFINITY, max],
                _ => (self.values("truncated", ["min", "max"]))
                    .map_err(|problem| format!("{problem}; one end alone must be named"))?,
            };
            Ok(of.truncated(min, max))
        } else {
            Err(format!(
                "unknown method `{}`; the methods are shifted, scaled, truncated and at_least",
                excerpt(self.name)
            ))
        }
    }

    fn mean_or_rate(&self) -> String {
        let value = match self.arguments[..] {
            [(None, value)] => excerpt(&value.to_string()),
            _ => "..".to_owned(),
        };
        format!(
            "`exponential` takes either a mean or a rate, by name; write \
             `exponential(mean={value})` or `exponential(rate={value})`"
        )
    }

    /// The value of each parameter. As in Python, arguments without names come first.
    fn values<const N: usize>(&self, name: &str, keys: [&str; N]) -> Scanned<[f64; N]> {
        let refuse = |problem: String| {
            let form = keys.map(|key| format!("{key}=..")).join(", ");
            let hint = if self.has_tight_comma {
                format!(", and {POINTS}")
            } else {
                String::new()
            };
            Err(format!("`{name}` {problem}; write `{name}({form})`{hint}"))
        };
        let (mut values, mut has_names) = ([None; N], false);
        for (position, &(key, value)) in self.arguments.iter().enumerate() {
            has_names |= key.is_some();
            let position = match key {
                Some(key) => match keys.iter().position(|known| is_named(key, known)) {
                    Some(position) => position,
                    None => return refuse(format!("has no `{}`", excerpt(key))),
                },
                None if position >= N => return refuse("has too many arguments".to_owned()),
                None if has_names => {
                    return refuse("has an argument without a name after one with".to_owned());
                }
                None => position,
            };
            if values[position].replace(value).is_some() {
                return refuse(format!("is given `{}` twice", keys[position]));
            }
        }
        match values.iter().position(Option::is_none) {
            Some(missing) => refuse(format!("needs `{}`", keys[missing])),
            None => Ok(values.map(Option::unwrap_or_default)),
        }
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is checked"
)]
fn whole(of: &'static str, name: &'static str, value: f64) -> Scanned<u64> {
    let holds = value.fract() == 0.0 && (0.0..=MOST_TRIALS as f64).contains(&value);
    let checked = Check(of).that(name, value, holds, "a whole number, from 0 to 2^53");
    (checked.map(|()| value as u64)).map_err(|bad| bad.to_string())
}
