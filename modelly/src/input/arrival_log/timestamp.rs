//! Timestamps: ISO 8601, and the forms into which spreadsheets turn it.

use std::time::Duration;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::{DateTimeParser, Pieces};
use jiff::tz::{AmbiguousOffset, Disambiguation, Offset};
use jiff::{Timestamp, Zoned};

use super::LogError;

/// Dates whose day cannot be taken for their month.
const DATES: &[&str] = &[
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
];
const TIMES: &[&str] = &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p"];

#[derive(Clone, Debug)]
pub(super) struct Calendar {
    origin: Zoned,
    unit: Duration,
}

/// How to read `01/02/2024`.
#[derive(Clone, Copy)]
pub(super) enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// What a clock showed, and its offset from UTC if that is written.
type Reading = (DateTime, Option<Offset>);

impl Calendar {
    pub fn new(origin: &str, unit: Duration) -> Result<Self, LogError> {
        if unit.is_zero() {
            return Err(LogError::new("the unit of time must be more than zero"));
        }
        let parser = DateTimeParser::new().disambiguation(Disambiguation::Reject);
        let origin = parser.parse_zoned(origin).map_err(|cause| {
            LogError::new(format_args!(
                "the origin `{origin}` must be one time in a named zone, as in \
                 `2024-03-04 09:00[Europe/Paris]` or `2024-03-04[UTC]`: {cause}"
            ))
        })?;
        Ok(Self { origin, unit })
    }

    /// The simulated time of a timestamp.
    pub fn time(
        &self,
        text: &str,
        pattern: Option<&str>,
        order: Option<DateOrder>,
    ) -> Result<f64, String> {
        let reading = match pattern {
            Some(pattern) => by_pattern(text, pattern)
                .map_err(|cause| format!("expected the form `{pattern}`: {cause}"))?,
            None => in_any_form(text, order)?,
        };
        let elapsed = self
            .instant(reading)?
            .duration_since(self.origin.timestamp());
        Ok(elapsed.as_secs_f64() / self.unit.as_secs_f64())
    }

    fn instant(&self, (local, offset): Reading) -> Result<Timestamp, String> {
        let zone = self.origin.time_zone();
        let name = zone.iana_name().unwrap_or("the origin's zone");
        let offset = match (offset, zone.to_ambiguous_timestamp(local).offset()) {
            (Some(offset), _) | (None, AmbiguousOffset::Unambiguous { offset }) => offset,
            (None, AmbiguousOffset::Gap { .. }) => {
                return Err(format!(
                    "the clocks of {name} skipped this time; check the origin's zone"
                ));
            }
            (None, AmbiguousOffset::Fold { before, after }) => {
                return Err(format!(
                    "the clocks of {name} showed this time twice; \
                     add its offset, {before} or {after}"
                ));
            }
        };
        offset
            .to_timestamp(local)
            .map_err(|cause| cause.to_string())
    }
}

impl DateOrder {
    /// The order of a date that can be read in only one way, as `13/02/2024` can.
    pub fn shown_by(text: &str) -> Option<Self> {
        match (Self::DayFirst.read(text), Self::MonthFirst.read(text)) {
            (Some(_), None) => Some(Self::DayFirst),
            (None, Some(_)) => Some(Self::MonthFirst),
            _ => None,
        }
    }

    fn read(self, text: &str) -> Option<Reading> {
        match self {
            Self::DayFirst => written(text, &["%d/%m/%Y", "%d-%m-%Y"]),
            Self::MonthFirst => written(text, &["%m/%d/%Y", "%m-%d-%Y"]),
        }
    }
}

fn by_pattern(text: &str, pattern: &str) -> Result<Reading, jiff::Error> {
    let parts = BrokenDownTime::parse(pattern, text)?;
    Ok((parts.to_datetime()?, parts.offset()))
}

/// Reads any of the customary forms, given the order of the column's dates if that is known.
fn in_any_form(text: &str, order: Option<DateOrder>) -> Result<Reading, &'static str> {
    if let Some(reading) = iso(text).or_else(|| written(text, DATES)) {
        return Ok(reading);
    }
    let readings = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| order.read(text));
    match (order, readings) {
        _ if text.parse::<f64>().is_ok() => {
            Err("this is a number; save the column as dates, or read it with `LogFormat::numbers`")
        }
        (_, [None, None]) => Err(
            "expected a real date and time, such as `2024-03-04 09:30:00`; \
             for another form, give a `date_format`",
        ),
        (Some(order), _) => order
            .read(text)
            .ok_or("its day and month are not in the order of an earlier row's"),
        (None, [Some(one), other]) if Some(one) == other => Ok(one),
        (None, _) => Err("the day or the month may be first; \
                          say which with a `date_format` such as `%d/%m/%Y %H:%M`"),
    }
}

fn iso(text: &str) -> Option<Reading> {
    let pieces = Pieces::parse(text).ok()?;
    let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    match (pieces.to_numeric_offset(), pieces.time_zone_annotation()) {
        // It would be read in the origin's zone, and not in its own.
        (None, Some(_)) => None,
        (offset, _) => Some((local, offset)),
    }
}

/// A date in one of these forms, then perhaps a time, and then perhaps an offset.
fn written(text: &str, dates: &[&str]) -> Option<Reading> {
    let (date, rest) = dates
        .iter()
        .find_map(|pattern| date_at_start(text, pattern))?;
    if rest.is_empty() {
        return Some((date.to_datetime(Time::midnight()), None));
    }
    let rest = rest.trim_start_matches([',', 'T']).trim_start();
    TIMES.iter().find_map(|pattern| {
        let (parts, length) = BrokenDownTime::parse_prefix(pattern, rest).ok()?;
        let offset = match rest[length..].trim_start() {
            "" => None,
            "Z" | "UTC" => Some(Offset::UTC),
            offset => ["%:z", "%z"]
                .iter()
                .find_map(|pattern| BrokenDownTime::parse(pattern, offset).ok())?
                .offset(),
        };
        Some((date.to_datetime(parts.to_time().ok()?), offset))
    })
}

fn date_at_start<'a>(text: &'a str, pattern: &str) -> Option<(Date, &'a str)> {
    let (parts, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
    // A year of two digits could be a day.
    let date = parts.to_date().ok().filter(|date| date.year() >= 1_000)?;
    Some((date, &text[length..]))
}
