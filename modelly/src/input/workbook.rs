//! Turns one sheet of an `.xlsx` workbook into CSV, so that the same reader serves both.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::error::{TableError, TableResult};
use super::names::is_alike;

/// Excel's own limits. A cell beyond them would have a small file written out as a huge one.
const ROWS: u32 = 1 << 20;
const COLUMNS: u32 = 1 << 14;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn unreadable(cause: XlsxError) -> TableError {
    TableError::new(format_args!(
        "this is not an .xlsx workbook, or is damaged: {cause}"
    ))
}

pub(super) fn to_csv(
    bytes: &[u8],
    wanted: Option<&str>,
    check_size: fn(u64) -> TableResult,
) -> TableResult<String> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheet = choose(&mut workbook, wanted)?;
    // Cells are streamed, since a whole range takes memory for every empty cell too.
    let mut cells = workbook
        .worksheet_cells_reader(&sheet)
        .map_err(unreadable)?;
    let (mut text, mut next) = (String::new(), (0, 0));
    let (mut row, mut column) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let place @ (to_row, to_column) = cell.get_position();
        if place < next || to_row >= ROWS || to_column >= COLUMNS {
            return Err(TableError::new(
                "the workbook is damaged: a cell is out of place",
            ));
        }
        next = (to_row, to_column + 1);
        if *cell.get_value() == DataRef::Empty {
            continue;
        }
        while row < to_row {
            text.push('\n');
            (row, column) = (row + 1, 0);
        }
        text.extend((column..to_column).map(|_| ','));
        column = to_column;
        write_cell(&mut text, cell.get_value());
        check_size(text.len() as u64)?;
    }
    Ok(text)
}

/// The sheet of this name, or else the only visible one that has anything in it.
fn choose(workbook: &mut Workbook<'_>, wanted: Option<&str>) -> TableResult<String> {
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let mut matches = Vec::new();
    for sheet in &sheets {
        let is_match = match wanted {
            Some(wanted) if sheets.iter().any(|other| other.name == wanted) => sheet.name == wanted,
            Some(wanted) => is_alike(&sheet.name, wanted),
            None => sheet.visible == SheetVisible::Visible && has_cells(workbook, &sheet.name)?,
        };
        matches.extend(is_match.then_some(&sheet.name));
    }
    if let [only] = matches[..] {
        return Ok(only.clone());
    }
    let names: Vec<_> = sheets.iter().map(|sheet| &sheet.name).collect();
    Err(TableError::new(match (wanted, matches.first()) {
        (Some(wanted), _) => format!("no one sheet is named `{wanted}`; the sheets are {names:?}"),
        (None, Some(first)) => {
            format!("the sheets are {names:?}; choose one, as in `.sheet({first:?})`")
        }
        (None, None) => "the workbook is empty".to_owned(),
    }))
}

fn has_cells(workbook: &mut Workbook<'_>, sheet: &str) -> TableResult<bool> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        if *cell.get_value() != DataRef::Empty {
            return Ok(true);
        }
    }
    Ok(false)
}

fn write_cell(text: &mut String, value: &DataRef<'_>) {
    let mut quoted = |words: &str| write!(text, "\"{}\"", words.replace('"', "\"\""));
    _ = match value {
        DataRef::SharedString(words) => quoted(words),
        DataRef::String(words) | DataRef::DateTimeIso(words) | DataRef::DurationIso(words) => {
            quoted(words)
        }
        DataRef::Error(error) => quoted(&error.to_string()),
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Bool(flag) => write!(text, "{flag}"),
        DataRef::DateTime(time) => write!(text, "{}", written(time)),
        DataRef::Empty => Ok(()),
    };
}

/// A date as ISO 8601, and a duration or a time of day as hours, minutes and seconds.
fn written(time: &ExcelDateTime) -> String {
    if time.is_duration() || time.as_f64() < 1.0 {
        let seconds = (time.as_f64() * 86_400_000.0).round() / 1_000.0;
        let (hours, minutes) = ((seconds / 3_600.0).floor(), (seconds / 60.0).floor() % 60.0);
        return format!("{hours:02}:{minutes:02}:{:06.3}", seconds % 60.0);
    }
    match time.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, 0) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, milli) => {
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
    }
}
