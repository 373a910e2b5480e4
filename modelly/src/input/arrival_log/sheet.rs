//! Finding the table in a file, and going through its rows.

use csv::{Position, Reader, ReaderBuilder, StringRecord, Trim};

use super::LogError;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows the header may be among, below a title and notes.
const HEADER_WITHIN: usize = 50;

pub(super) struct LogSheet<'a> {
    text: &'a str,
    header_row: usize,
    pub delimiter: u8,
    pub names: Vec<String>,
    pub time_column: usize,
}

impl<'a> LogSheet<'a> {
    /// The header is the first row that, split at some delimiter, names the time column.
    pub fn find(text: &'a str, time_name: &str) -> Result<Self, LogError> {
        let is_time = |name: &str| is_alike(name, time_name);
        let split_at = |delimiter| {
            let rows = reader(text, delimiter).into_records().map_while(Result::ok);
            rows.take(HEADER_WITHIN)
                .enumerate()
                .find_map(|(header_row, header)| {
                    let time_column = header.iter().position(is_time)?;
                    let mut names: Vec<_> = header.iter().map(str::to_owned).collect();
                    while names.len() > time_column + 1
                        && names.pop_if(|name| name.is_empty()).is_some()
                    {}
                    Some(Self {
                        text,
                        header_row,
                        delimiter,
                        names,
                        time_column,
                    })
                })
        };
        let sheets = DELIMITERS.into_iter().filter_map(split_at);
        let sheet = sheets.min_by_key(|sheet| sheet.header_row).ok_or_else(|| {
            let first = text
                .trim_start()
                .split(['\r', '\n'])
                .next()
                .unwrap_or_default();
            LogError::new(format_args!(
                "no header names a column `{time_name}`; the log starts `{:.100}`",
                first.replace(char::is_control, " ")
            ))
        })?;
        if sheet.names.iter().filter(|name| is_time(name)).count() > 1 {
            return Err(LogError::new(format_args!(
                "two columns are named `{time_name}`"
            )));
        }
        Ok(sheet)
    }

    /// Visits each row with data, and gives any error the row's line.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(&StringRecord) -> Result<(), LogError>,
    ) -> Result<(), LogError> {
        let (mut reader, mut cells) = (reader(self.text, self.delimiter), StringRecord::new());
        for _ in 0..=self.header_row {
            reader.read_record(&mut cells).map_err(LogError::new)?;
        }
        // Logs that have been joined end to end repeat it.
        let header = cells.clone();
        let mut start = offset(reader.position());
        while reader.read_record(&mut cells).map_err(LogError::new)? {
            let end = offset(reader.position());
            // The reader counts the line breaks before a row as part of it.
            let written = self.text[start..end].trim_start_matches(['\r', '\n']);
            if !cells.as_slice().is_empty() && cells != header {
                self.check_shape(&cells, written)
                    .and_then(|()| visit(&cells))
                    .map_err(|error| error.at(self.text, end - written.len()))?;
            }
            start = end;
        }
        Ok(())
    }

    fn check_shape(&self, cells: &StringRecord, written: &str) -> Result<(), LogError> {
        // The reader would take all the rows that follow for one cell.
        if written.trim_end().contains(['\r', '\n']) && written.matches('"').count() % 2 == 1 {
            return Err(LogError::new("a quotation mark is never closed"));
        }
        let columns = self.names.len();
        if cells.iter().skip(columns).any(|cell| !cell.is_empty()) {
            return Err(LogError::new(format_args!(
                "the row has more cells than the header's {columns}; \
                 put quotes around any that holds {:?}",
                char::from(self.delimiter)
            )));
        }
        Ok(())
    }
}

/// Whether two names differ only in case and in how their words are joined.
pub(super) fn is_alike(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        // At either end a hyphen is a sign, as in `O-`.
        let is_inside = move |place| place > 0 && place + 1 < name.len();
        let joins =
            move |place, c: char| is_inside(place) && (c.is_whitespace() || "_-".contains(c));
        let kept = name
            .char_indices()
            .filter(move |&(place, c)| !joins(place, c));
        kept.flat_map(|(_, c)| c.to_lowercase())
    }
    letters(one).eq(letters(other))
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
}

#[expect(clippy::cast_possible_truncation, reason = "the text is in memory")]
fn offset(position: &Position) -> usize {
    position.byte() as usize
}
