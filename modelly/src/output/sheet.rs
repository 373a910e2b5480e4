//! Tables as files, and CSV in particular.

use std::fs::File;

use super::folder::Draft;
use super::row::Cell;
use super::{AtPath, Result};

pub(super) trait Sheet {
    fn write(&mut self, row: &[Cell<'_>]) -> Result<()>;
    fn publish(self: Box<Self>) -> Result<()>;
}

pub(super) struct Csv {
    draft: Draft,
    writer: csv::Writer<File>,
    row: csv::ByteRecord,
}

impl Csv {
    pub fn new<'a>(draft: Draft, header: impl Iterator<Item = &'a str>) -> Result<Box<Self>> {
        let file = draft.file.try_clone().at(&draft.path)?;
        let writer = csv::WriterBuilder::new()
            .buffer_capacity(64 << 10)
            .from_writer(file);
        let row = csv::ByteRecord::new();
        let mut sheet = Box::new(Self { draft, writer, row });
        sheet.write(&header.map(Cell::Text).collect::<Vec<_>>())?;
        Ok(sheet)
    }
}

impl Sheet for Csv {
    fn write(&mut self, row: &[Cell<'_>]) -> Result<()> {
        let (mut integers, mut numbers) = (itoa::Buffer::new(), zmij::Buffer::new());
        self.row.clear();
        for &cell in row {
            let text = match cell {
                Cell::Flag(true) => "true",
                Cell::Flag(false) => "false",
                Cell::Integer(integer) => integers.format(integer),
                Cell::Count(count) => integers.format(count),
                Cell::Number(number) if number.is_nan() => "",
                Cell::Number(number) => numbers.format(number),
                Cell::Text(text) if is_formula(text) => &format!("'{text}"),
                Cell::Text(text) => text,
            };
            self.row.push_field(text.as_bytes());
        }
        (self.writer.write_byte_record(&self.row)).at(&self.draft.path)
    }

    fn publish(mut self: Box<Self>) -> Result<()> {
        self.writer.flush().at(&self.draft.path)?;
        self.draft.publish()
    }
}

/// Whether a spreadsheet might evaluate this text. Quotes do not stop that, but an apostrophe does.
#[inline]
fn is_formula(text: &str) -> bool {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    !text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(SIGNS))
}
