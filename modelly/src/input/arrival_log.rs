//! Arrivals replayed from a log.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::cache::read_once;
use super::cell::InputCell;
use super::error::{TableError, TableResult};
use super::layout::Wanted;
use super::names::{is_alike, simplified};
use super::number::seconds;
use super::options::{Header, ReadOptions, table_options};
use super::row::{RowReader, Shape};
use super::sheet::InputSheet;
use super::source::{MOST_BYTES, Text};
use super::timestamp::{Calendar, DateOrder};
use crate::declare::{Agent, Model};
use crate::event::ScheduleHandle;
use crate::simulation::Simulation;
use crate::time::at_times;
use crate::world::{Context, Live};

/// Which column of a log holds the times, and how they become simulated times.
///
/// Each row is read as by [`read_table`](crate::read_table), into a struct that may leave out any
/// column, or into `()`. Rows may be in any order. One before the origin is an error.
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
/// # Ok::<(), modelly::TableError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct LogFormat {
    column: String,
    time_of_day: Option<String>,
    /// A bad origin or unit is reported by the read.
    scale: TableResult<TimeScale>,
    date_format: Option<String>,
    options: ReadOptions,
}

#[derive(Clone, Debug)]
enum TimeScale {
    Numbers { origin: f64, unit: f64 },
    Timestamps(Calendar),
}

impl LogFormat {
    /// The size of the largest log or other table, 4 GB. A table is held in memory.
    pub const MAX_BYTES: u64 = MOST_BYTES;

    /// A column of numbers, each of which stands for the time `(number - origin) / unit`.
    pub fn numbers(column: &str, origin: f64, unit: f64) -> Self {
        let scale = if origin.is_finite() && unit.is_finite() && unit > 0.0 {
            Ok(TimeScale::Numbers { origin, unit })
        } else {
            Err(TableError::new(format_args!(
                "the origin must be finite and the unit positive, but they are {origin} and {unit}"
            )))
        };
        Self::new(column, scale)
    }

    /// A column of timestamps, counted in `unit`s from `origin`.
    ///
    /// The origin names a time zone, as in `2024-03-04 09:00[Europe/Paris]` or `2024-03-04[UTC]`.
    /// Timestamps without an offset or a zone of their own are in that zone, and one that a clock
    /// change skips or repeats is an error.
    pub fn timestamps(column: &str, origin: &str, unit: Duration) -> Self {
        Self::new(
            column,
            Calendar::new(origin, unit).map(TimeScale::Timestamps),
        )
    }

    fn new(column: &str, scale: TableResult<TimeScale>) -> Self {
        Self {
            column: column.to_owned(),
            time_of_day: None,
            scale,
            date_format: None,
            options: ReadOptions::default(),
        }
    }

    /// Takes the time of day from this column, for a log whose timestamps are only dates. A
    /// `date_format` then describes the date, a space and the time.
    pub fn time_of_day(mut self, column: &str) -> Self {
        self.time_of_day = Some(column.to_owned());
        self
    }

    /// Reads timestamps by a [`strptime`](jiff::fmt::strtime) pattern such as `%d/%m/%Y %H:%M`, for
    /// a log that leaves the order of day and month in doubt or has a form of its own.
    pub fn date_format(mut self, pattern: &str) -> Self {
        self.date_format = Some(pattern.to_owned());
        self
    }

    table_options!();

    /// Reads a file. In an experiment, a file that is a parameter is read once for all runs.
    ///
    /// # Errors
    /// If the file cannot be read, and as [`parse`](Self::parse).
    pub fn read<R: DeserializeOwned + Send + Sync + 'static>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<ArrivalLog<R>, TableError> {
        read_once(path.as_ref(), self, |bytes| self.parse(bytes))
    }

    /// Reads a log that is in memory.
    ///
    /// # Errors
    /// If the origin or unit is bad, the log is over [`MAX_BYTES`](Self::MAX_BYTES) or lacks the
    /// time column, or at the first row that is bad or ambiguous.
    pub fn parse<R: DeserializeOwned>(
        &self,
        bytes: impl AsRef<[u8]>,
    ) -> Result<ArrivalLog<R>, TableError> {
        let scale = self.scale.as_ref().map_err(TableError::clone)?;
        let text = Text::decode(bytes.as_ref(), &self.options)?;
        let wanted = match self.options.header {
            Header::Absent => Wanted::InOrder(2, &|_| false),
            _ => Wanted::Named(&[&self.column]),
        };
        let sheet = InputSheet::new(text, &self.options, wanted)?;
        let column = sheet.column_named(&self.column)?;
        let time_of_day = self
            .time_of_day
            .as_deref()
            .map(|name| sheet.column_named(name))
            .transpose()?;
        let mut order = None;
        if let (TimeScale::Timestamps(_), None) = (scale, &self.date_format) {
            order = date_order(&sheet, column);
            if time_of_day.is_none() {
                refuse_unread_times(&sheet, column)?;
            }
        }
        let (reader, mut rows) = (RowReader::new(&sheet, Shape::of::<R>())?, Vec::new());
        sheet.for_each_row(|row| {
            let cell = InputCell::of(&sheet, row, column);
            let time = self.time(
                scale,
                cell,
                time_of_day.map(|column| InputCell::of(&sheet, row, column)),
                order,
            )?;
            reader.read(row).map(|row| rows.push((time, row)))
        })?;
        rows.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        Ok(ArrivalLog(rows.into()))
    }

    fn time(
        &self,
        scale: &TimeScale,
        cell: InputCell<'_>,
        time_of_day: Option<InputCell<'_>>,
        order: Option<DateOrder>,
    ) -> TableResult<f64> {
        let joined;
        let mut cell = cell;
        if let Some(time) = time_of_day {
            if time.text.is_empty() {
                return Err(time.blame("expected a time of day"));
            }
            // A spreadsheet may save a date with a time of midnight.
            let date = [" 00:00:00", " 00:00", " 0:00"]
                .iter()
                .find_map(|midnight| cell.text.strip_suffix(midnight));
            joined = format!("{} {}", date.unwrap_or(cell.text), time.text);
            cell.text = &joined;
        }
        let time = match scale {
            TimeScale::Numbers { origin, unit } => (cell.float::<f64>()? - origin) / unit,
            TimeScale::Timestamps(calendar) => calendar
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

/// The order of day and month, as the first date that can be read in only one way shows it.
fn date_order(sheet: &InputSheet<'_>, column: usize) -> Option<DateOrder> {
    let mut row = sheet.rows();
    while row.advance() {
        if let order @ Some(_) = DateOrder::shown_by(row.cell(column)) {
            return order;
        }
    }
    None
}

/// Refuses dates that have their times in a column beside them, or everyone would arrive at midnight.
fn refuse_unread_times(sheet: &InputSheet<'_>, column: usize) -> TableResult {
    let mut row = sheet.rows();
    if !row.advance() || row.cell(column).contains(':') {
        return Ok(());
    }
    let twin = simplified(sheet.name(column)).replace("date", "time");
    let is_twin = |name: &str| is_alike(name, &twin) || is_alike(name, "time");
    let times = sheet.columns().find(|&other| {
        (other == column + 1 || is_twin(sheet.name(other))) && seconds(row.cell(other)).is_some()
    });
    times.map_or(Ok(()), |times| {
        Err(TableError::new(format_args!(
            "column `{}` has only dates; add `.time_of_day({:?})`, or to take them as midnight, give a `date_format`",
            sheet.name(column),
            sheet.name(times)
        )))
    })
}

/// The rows of a log in order of time, for [`Simulation::arrivals_from`]. A [`LogFormat`] reads one.
///
/// Clones share the rows, so one log can serve any number of runs.
#[derive(Debug, PartialEq)]
pub struct ArrivalLog<R>(Arc<[(f64, R)]>);

impl<R> ArrivalLog<R> {
    /// Each row after its simulated time. Rows of one time are in the order of the file.
    #[must_use]
    pub fn rows(&self) -> &[(f64, R)] {
        &self.0
    }
}

impl<R> Clone for ArrivalLog<R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<M: Model> Live<'_, M> {
    /// Spawns the agent that `make` returns for each row of a log, at the row's time, which must
    /// not be past. Rows whose times pass while the schedule is paused are left out.
    #[track_caller]
    pub fn arrivals_from<R: Send + Sync + 'static, A: Agent<Model = M>>(
        &mut self,
        log: &ArrivalLog<R>,
        make: impl Fn(&mut Live<'_, M>, &R) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        let times = at_times(log.rows().iter().map(|&(time, _)| time));
        let ArrivalLog(rows) = log.clone();
        self.numbered_arrivals(times, move |model, row| make(model, &rows[row].1))
    }
}

impl<M: Model> Simulation<M> {
    /// Spawns an agent for each row of a log. See [`Live::arrivals_from`].
    #[track_caller]
    pub fn arrivals_from<R: Send + Sync + 'static, A: Agent<Model = M>>(
        &mut self,
        log: &ArrivalLog<R>,
        make: impl Fn(&mut Live<'_, M>, &R) -> A + Send + Sync + 'static,
    ) -> ScheduleHandle {
        self.model_mut().arrivals_from(log, make)
    }
}
