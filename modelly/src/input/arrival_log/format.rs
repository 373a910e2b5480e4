use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::number::Mark;
use super::row::{LogCell, LogRow};
use super::sheet::LogSheet;
use super::timestamp::{Calendar, DateOrder};
use super::{ArrivalLog, LogError};

/// Which column of a CSV log holds the times, and how they become simulated times.
///
/// Each row is deserialised by column name into a struct, which may leave out any column, or into
/// `()`. Rows may be in any order. One before the origin is an error.
///
/// ```
/// use std::time::Duration;
///
/// #[derive(serde::Deserialize)]
/// struct Order {
///     items: u32,
/// }
///
/// let minute = Duration::from_secs(60);
/// let log = modelly::LogFormat::timestamps("placed", "2024-03-04 09:00[Europe/Paris]", minute)
///     .parse::<Order>("placed,items\n2024-03-04 09:01:30,3\n")?;
/// let (time, order) = &log.rows()[0];
/// assert_eq!((*time, order.items), (1.5, 3));
/// # Ok::<(), modelly::LogError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LogFormat {
    column: String,
    /// A bad origin or unit is reported by the read.
    clock: Result<TimeColumn, LogError>,
    mark: Option<Mark>,
    date_format: Option<String>,
}

#[derive(Clone, Debug)]
enum TimeColumn {
    Numbers { origin: f64, unit: f64 },
    Timestamps(Calendar),
}

impl LogFormat {
    /// The size of the largest log, 100 MB. A log is held in memory.
    pub const MAX_BYTES: u64 = 100_000_000;

    /// A column of numbers, each of which stands for the time `(number - origin) / unit`.
    pub fn numbers(column: &str, origin: f64, unit: f64) -> Self {
        let clock = if origin.is_finite() && unit.is_finite() && unit > 0.0 {
            Ok(TimeColumn::Numbers { origin, unit })
        } else {
            Err(LogError::new(format_args!(
                "the origin must be finite and the unit positive, but they are {origin} and {unit}"
            )))
        };
        Self::new(column, clock)
    }

    /// A column of timestamps, counted in `unit`s from `origin`.
    ///
    /// The origin names a time zone, as in `2024-03-04 09:00[Europe/Paris]` or `2024-03-04[UTC]`.
    /// Timestamps without an offset are in that zone, and one that a clock change skips or repeats
    /// is an error.
    pub fn timestamps(column: &str, origin: &str, unit: Duration) -> Self {
        Self::new(
            column,
            Calendar::new(origin, unit).map(TimeColumn::Timestamps),
        )
    }

    fn new(column: &str, clock: Result<TimeColumn, LogError>) -> Self {
        Self {
            column: column.to_owned(),
            clock,
            mark: None,
            date_format: None,
        }
    }

    /// Reads `1.234` as a fraction and `1,234` as a whole number, for a log that leaves it in doubt.
    pub fn decimal_point(self) -> Self {
        let mark = Some(Mark::Point);
        Self { mark, ..self }
    }

    /// Reads `1,234` as a fraction and `1.234` as a whole number, for a log that leaves it in doubt.
    pub fn decimal_comma(self) -> Self {
        let mark = Some(Mark::Comma);
        Self { mark, ..self }
    }

    /// Reads timestamps by a [`strptime`](jiff::fmt::strtime) pattern such as `%d/%m/%Y %H:%M`, for
    /// a log that leaves the order of day and month in doubt or has a form of its own.
    pub fn date_format(self, pattern: &str) -> Self {
        let date_format = Some(pattern.to_owned());
        Self {
            date_format,
            ..self
        }
    }

    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, and as [`parse`](Self::parse).
    pub fn read<R: DeserializeOwned>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<ArrivalLog<R>, LogError> {
        let path = path.as_ref();
        load(path)
            .and_then(|bytes| self.parse(bytes))
            .map_err(|error| error.in_file(path))
    }

    /// Reads a log that is in memory: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// If the origin or unit is bad, the log is over [`MAX_BYTES`](Self::MAX_BYTES) or lacks the
    /// time column, or at the first row that is bad or ambiguous.
    pub fn parse<R: DeserializeOwned>(
        &self,
        bytes: impl AsRef<[u8]>,
    ) -> Result<ArrivalLog<R>, LogError> {
        let clock = self.clock.as_ref().map_err(LogError::clone)?;
        check_size(bytes.as_ref().len() as u64)?;
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes.as_ref());
        if is_garbled {
            let place = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(
                LogError::new("this is not UTF-8; save the log as CSV UTF-8").at(&text, place),
            );
        }
        let sheet = LogSheet::find(&text, &self.column)?;

        // Any cell can show how the others of its column are meant, so that takes a pass of its own.
        let (mut marks, mut order) = (vec![self.mark; sheet.names.len()], None);
        sheet.for_each_row(|cells| {
            for (mark, cell) in marks.iter_mut().zip(cells) {
                *mark = mark.or_else(|| Mark::shown_by(cell));
            }
            order = order.or_else(|| DateOrder::shown_by(cells.get(sheet.time_column)?));
            Ok(())
        })?;

        let mut rows = Vec::new();
        sheet.for_each_row(|cells| {
            let cell = |column: usize| LogCell {
                column: &sheet.names[column],
                text: cells.get(column).unwrap_or_default(),
                mark: marks[column],
                is_comma_separated: sheet.delimiter == b',',
            };
            let time = self.time(clock, cell(sheet.time_column), order)?;
            let present = cells.len().min(sheet.names.len());
            rows.push((time, R::deserialize(LogRow((0..present).map(cell)))?));
            Ok(())
        })?;
        rows.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Ok(ArrivalLog(rows.into()))
    }

    fn time(
        &self,
        clock: &TimeColumn,
        cell: LogCell,
        order: Option<DateOrder>,
    ) -> Result<f64, LogError> {
        let time = match clock {
            TimeColumn::Numbers { origin, unit } => (cell.float::<f64>()? - origin) / unit,
            TimeColumn::Timestamps(calendar) => calendar
                .time(cell.text, self.date_format.as_deref(), order)
                .map_err(|fault| cell.blame(fault))?,
        };
        match time {
            ..0.0 => Err(cell.blame("this is before the origin; choose an earlier one")),
            f64::INFINITY => Err(cell.blame("this is too many units from the origin")),
            // The sum makes -0 into +0, which would otherwise be sorted apart.
            _ => Ok(time + 0.0),
        }
    }
}

fn load(path: &Path) -> Result<Vec<u8>, LogError> {
    let file = File::open(path).map_err(LogError::new)?;
    check_size(file.metadata().map_err(LogError::new)?.len())?;
    // A pipe has no length to check.
    let (mut limited, mut bytes) = (file.take(LogFormat::MAX_BYTES + 1), Vec::new());
    limited.read_to_end(&mut bytes).map_err(LogError::new)?;
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<(), LogError> {
    if bytes <= LogFormat::MAX_BYTES {
        return Ok(());
    }
    Err(LogError::new(format_args!(
        "the log is over the limit of {} MB; split it, or drop the columns that are not used",
        LogFormat::MAX_BYTES / 1_000_000
    )))
}
