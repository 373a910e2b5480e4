//! One parameter's description, and the reading of its values from text.

use std::fmt::Display;
use std::ops::{Bound, RangeBounds};

use super::Parameter;
use crate::experiment::results::Value;
use crate::experiment::wording::unknown;

/// A float holds every whole number up to this.
const EXACT_BELOW: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

#[doc(hidden)]
pub struct Field {
    pub(crate) name: &'static str,
    pub(crate) help: &'static str,
    pub(crate) kind: Kind,
    pub(crate) default: String,
    range: (Bound<f64>, Bound<f64>),
}

#[derive(Clone, Copy, PartialEq)]
#[doc(hidden)]
pub enum Kind {
    Flag,
    Integer { min: i128, max: i128 },
    Number,
    Text,
    File,
    Choice(&'static [&'static str]),
}

#[doc(hidden)]
impl Kind {
    #[must_use]
    pub const fn is_numeric(self) -> bool {
        matches!(self, Self::Integer { .. } | Self::Number)
    }
}

#[doc(hidden)]
impl Field {
    pub fn new<T: Parameter>(
        name: &'static str,
        help: &'static str,
        default: &T,
        range: impl RangeBounds<T>,
    ) -> Self {
        let number = |end: &T| end.written().parse().unwrap_or(f64::NAN);
        Self {
            name,
            help,
            kind: T::KIND,
            default: default.written(),
            range: (
                range.start_bound().map(number),
                range.end_bound().map(number),
            ),
        }
    }

    pub(super) fn find<'f>(fields: &'f [Self], name: &str) -> Result<&'f Self, String> {
        let names = fields.iter().map(|field| field.name);
        (fields.iter().find(|field| field.name == name))
            .ok_or_else(|| unknown("parameter", name, names))
    }

    pub(super) fn parse(&self, text: &str) -> Result<Value, String> {
        check_length(&format_args!("`{}`", self.name), text)?;
        let word = text.trim();
        let value = match self.kind {
            Kind::Flag => word.to_lowercase().parse().ok().map(Value::Flag),
            Kind::Integer { min, max } => whole(word)
                .filter(|&integer| (min..=max).contains(&i128::from(integer)))
                .map(Value::Integer),
            Kind::Number => finite(word).map(Value::Number),
            Kind::Text | Kind::File => (!text.contains('\0')).then(|| Value::Text(text.to_owned())),
            Kind::Choice(choices) => {
                let exact = choices.iter().find(|&&choice| choice == word);
                let loose = || choices.iter().find(|choice| plain(choice) == plain(word));
                exact
                    .or_else(loose)
                    .map(|&choice| Value::Text(choice.to_owned()))
            }
        };
        let is_in_range = |value: &Value| value.number().is_none_or(|n| self.range.contains(&n));
        value.filter(is_in_range).ok_or_else(|| {
            let shown: String = text.chars().take(100).collect();
            let (name, expected) = (self.name, self.expected());
            // `expected` leaves out the limits of wide types.
            let is_wide =
                matches!(self.kind, Kind::Integer { max, .. } if max >= i128::from(i64::MAX));
            let is_huge = finite(word).is_some_and(|number| number.abs() >= EXACT_BELOW);
            let limit = if is_wide && is_huge {
                ", written in full and below 2^63 in size"
            } else {
                ""
            };
            format!(
                "`{name}` cannot be `{}`: it is {expected}{limit}",
                shown.escape_debug()
            )
        })
    }

    /// What it may be, in words.
    fn expected(&self) -> String {
        self.describe(u32::MAX.into())
    }

    /// The same for `--help`, where a limit of billions would only be noise.
    pub(crate) fn summary(&self) -> String {
        self.describe(u16::MAX.into())
    }

    /// The limits of an integer's type are left out if they are beyond `widest`.
    fn describe(&self, widest: i128) -> String {
        let (mut low, mut high) = self.range;
        let sort = match self.kind {
            Kind::Flag => return "true or false".to_owned(),
            Kind::Text => return "text".to_owned(),
            Kind::File => return "the path of a file".to_owned(),
            Kind::Choice(choices) => return format!("one of {}", choices.join(", ")),
            Kind::Number => "a number",
            Kind::Integer { min, max } => {
                if low == Bound::Unbounded && min >= -widest {
                    low = Bound::Included(min as f64);
                }
                if high == Bound::Unbounded && max <= widest {
                    high = Bound::Included(max as f64);
                }
                "a whole number"
            }
        };
        let limit = |bound, closed: &str, open: &str| match bound {
            Bound::Included(limit) => format!(", {closed} {limit}"),
            Bound::Excluded(limit) => format!(", {open} {limit}"),
            Bound::Unbounded => String::new(),
        };
        match (low, high) {
            (Bound::Included(low), Bound::Included(high)) => format!("{sort} from {low} to {high}"),
            _ => format!(
                "{sort}{}{}",
                limit(low, "at least", "above"),
                limit(high, "at most", "below")
            ),
        }
    }
}

/// Values and names are copied into each of up to ten thousand scenarios.
pub(super) fn check_length(what: &dyn Display, text: &str) -> Result<(), String> {
    const MOST_BYTES: usize = 64 << 10;
    if text.len() > MOST_BYTES {
        return Err(format!("{what} is over the limit of 64 KiB"));
    }
    Ok(())
}

/// `FirstCome`, `first_come` and `first-come` are the same choice.
fn plain(name: &str) -> String {
    name.replace(['_', '-', ' '], "").to_lowercase()
}

pub(super) fn finite(word: &str) -> Option<f64> {
    let number: f64 = word.replace('_', "").parse().ok()?;
    // Adding zero drops the sign of -0.
    number.is_finite().then_some(number + 0.0)
}

/// Also `1e6` and `4.0`, but not `1.000`, which is a thousand to half the world.
#[expect(clippy::cast_possible_truncation, reason = "it is checked")]
pub(super) fn whole(word: &str) -> Option<i64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < EXACT_BELOW;
    let from_float = || finite(word).filter(is_whole).map(|number| number as i64);
    let integer = word.replace('_', "").parse().ok().or_else(from_float);
    integer.filter(|_| !word.ends_with(".000"))
}
