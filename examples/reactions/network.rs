//! Reads a network from TOML.
//!
//! - `[species]` gives each `name = initial count`.
//! - A `[[reaction]]` has a `rate`, and what it `takes` and `gives`. It fires at its rate times the
//!   number of ways to pick what it takes.
//! - A `[[reset]]` will `set` counts, either `at` a time or whenever a count rises `above` a limit.

use std::collections::BTreeMap;
use std::ops::Range;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;

pub struct Network {
    /// Names and initial counts, in the order of the file.
    pub species: Vec<(String, i64)>,
    pub reactions: Vec<Reaction>,
    pub resets: Vec<Reset>,
}

/// Numbers of molecules, each with the position of its species.
pub type Amounts = Vec<(usize, i64)>;

pub struct Reaction {
    pub rate: f64,
    pub takes: Amounts,
    pub gives: Amounts,
}

pub struct Reset {
    pub trigger: Trigger,
    pub set: Amounts,
}

pub enum Trigger {
    At(f64),
    Above(usize, i64),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    species: Counts,
    #[serde(default)]
    reaction: Vec<ReactionEntry>,
    #[serde(default)]
    reset: Vec<Spanned<ResetEntry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ReactionEntry {
    rate: NotNegative,
    #[serde(default)]
    takes: Counts,
    #[serde(default)]
    gives: Counts,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ResetEntry {
    at: Option<NotNegative>,
    above: Option<Counts>,
    set: Counts,
}

type Counts = BTreeMap<Spanned<String>, Count>;

/// Read as a float, so that `1e6` will do.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Count(i64);

impl TryFrom<f64> for Count {
    type Error = String;

    #[expect(clippy::cast_possible_truncation, reason = "it is whole and in range")]
    fn try_from(count: f64) -> Result<Self, String> {
        ((0.0..=1e12).contains(&count) && count.fract() == 0.0)
            .then_some(Self(count as i64))
            .ok_or_else(|| format!("a count is a whole number from 0 to 1e12, not {count}"))
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct NotNegative(f64);

impl TryFrom<f64> for NotNegative {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        (value >= 0.0 && value.is_finite())
            .then_some(Self(value))
            .ok_or_else(|| format!("a rate or a time is finite and not negative, unlike {value}"))
    }
}

/// What is wrong, and at which bytes of the file.
type Mistake = (String, Range<usize>);

impl FromStr for Network {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        toml::from_str(text)
            .map_err(|error| (error.message().to_owned(), error.span().unwrap_or_default()))
            .and_then(Self::resolve)
            .map_err(|(message, span)| {
                let breaks = text.bytes().take(span.start).filter(|&byte| byte == b'\n');
                format!("line {}: {message}", breaks.count() + 1)
            })
    }
}

impl Network {
    fn resolve(file: File) -> Result<Self, Mistake> {
        let mut declared = Vec::from_iter(file.species);
        declared.sort_by_key(|(name, _)| name.span().start);
        let mut species = Vec::new();
        for (name, Count(count)) in declared {
            if name.get_ref().contains([',', '"', '\r', '\n']) {
                let message = "a species' name cannot hold a comma, a quote or a line break";
                return Err((message.into(), name.span()));
            }
            species.push((name.into_inner(), count));
        }
        let amounts = |counts: Counts| -> Result<Amounts, Mistake> {
            let find = |(name, Count(count)): (Spanned<String>, _)| {
                let position = species
                    .iter()
                    .position(|(known, _)| known == name.get_ref());
                let unknown = || format!("unknown species `{name}`; add it to [species]");
                Ok((position.ok_or_else(|| (unknown(), name.span()))?, count))
            };
            counts.into_iter().map(find).collect()
        };

        let mut reactions = Vec::new();
        for ReactionEntry { rate, takes, gives } in file.reaction {
            let (rate, takes, gives) = (rate.0, amounts(takes)?, amounts(gives)?);
            reactions.push(Reaction { rate, takes, gives });
        }
        let mut resets = Vec::new();
        for entry in file.reset {
            let span = entry.span();
            let ResetEntry { at, above, set } = entry.into_inner();
            let trigger = match (at, above.map(amounts).transpose()?.as_deref()) {
                (Some(NotNegative(time)), None) => Trigger::At(time),
                (None, Some(&[(position, limit)])) => Trigger::Above(position, limit),
                _ => {
                    return Err((
                        "a reset has either `at`, or `above` with one species".into(),
                        span,
                    ));
                }
            };
            let set = amounts(set)?;
            resets.push(Reset { trigger, set });
        }
        Ok(Self {
            species,
            reactions,
            resets,
        })
    }
}
