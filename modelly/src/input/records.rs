//! Splitting text into records, with the place of each in the text.

use csv::{Reader, ReaderBuilder, StringRecord};

/// A cursor over the records that have any cell that is not empty.
pub(super) struct Records<'t> {
    text: &'t str,
    /// Where in the text the reader began.
    origin: usize,
    reader: Reader<&'t [u8]>,
    is_spaced: bool,
    cells: StringRecord,
    spare: StringRecord,
    /// Where the present record starts and ends.
    pub start: usize,
    pub end: usize,
}

impl<'t> Records<'t> {
    /// With a space as the delimiter, any number of spaces part two cells.
    pub fn new(text: &'t str, origin: usize, delimiter: u8) -> Self {
        let mut reader = ReaderBuilder::new();
        reader
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true);
        Self {
            text,
            origin,
            reader: reader.from_reader(&text.as_bytes()[origin..]),
            is_spaced: delimiter == b' ',
            cells: StringRecord::new(),
            spare: StringRecord::new(),
            start: origin,
            end: origin,
        }
    }

    /// Moves on to the next record. False at the end of the text.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "the text is in memory")]
    pub fn advance(&mut self) -> bool {
        // Valid UTF-8 in memory, with records of any length, gives the reader no cause to fail.
        while self.reader.read_record(&mut self.cells).unwrap_or(false) {
            let end = self.origin + self.reader.position().byte() as usize;
            // The reader counts the line breaks before a record as part of it.
            let breaks = self.text.as_bytes()[self.end..end].iter();
            self.start = self.end + breaks.take_while(|byte| b"\r\n".contains(byte)).count();
            self.end = end;
            if self.is_spaced && self.cells.iter().any(str::is_empty) {
                self.spare.clear();
                self.spare
                    .extend(self.cells.iter().filter(|cell| !cell.is_empty()));
                std::mem::swap(&mut self.cells, &mut self.spare);
            }
            if self.width() > 0 {
                return true;
            }
        }
        false
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The number of cells, up to the last that is not empty.
    #[inline]
    pub fn width(&self) -> usize {
        let last = (0..self.len()).rfind(|&column| !self.cell(column).is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// A cell without the spaces around it. One beyond the end of the record is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        match cell.as_bytes() {
            [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
            [only] if only.is_ascii_graphic() => cell,
            _ => trimmed(cell),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The record as it is in the text.
    #[inline]
    pub fn written(&self) -> &'t str {
        &self.text[self.start..self.end]
    }

    /// Whether the line starts with `#` or `%`. A spreadsheet's `#N/A` is a missing value.
    #[inline]
    pub fn is_marked(&self) -> bool {
        self.cell(0).starts_with(['#', '%'])
            && self.cell(0) != "#N/A"
            && !self.written().trim_start().starts_with('"')
    }

    /// Whether a quotation mark that was never closed has swallowed the following lines.
    #[inline]
    pub fn has_open_quote(&self) -> bool {
        let bytes = self.cells.as_slice().as_bytes();
        let spans_lines = || {
            bytes
                .trim_ascii_end()
                .iter()
                .any(|byte| b"\r\n".contains(byte))
        };
        // Without quotes, the text is the cells, their delimiters and one line break.
        let has_quotes =
            self.end - self.start != bytes.len() + self.len() || self.end == self.text.len();
        has_quotes && spans_lines() && self.written().matches('"').count() % 2 == 1
    }
}

/// The reader leaves the quotes on a cell that has a space before it.
#[inline(never)]
fn trimmed(cell: &str) -> &str {
    let trimmed = cell.trim();
    let inside = trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside
        .filter(|_| !cell.starts_with('"'))
        .map_or(trimmed, str::trim)
}
