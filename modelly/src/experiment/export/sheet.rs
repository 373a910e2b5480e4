//! Tables as files, and CSV in particular.

use std::borrow::Cow;

use crate::experiment::error::Result;
use crate::experiment::folder::{Datum, Draft};

const BUFFER: usize = 64 << 10;

pub(crate) trait Sheet {
    fn write(&mut self, row: &[Datum<'_>]) -> Result<()>;
    fn publish(self: Box<Self>) -> Result<()>;
}

/// The title of a column that modelly adds. It gives way to a column of the model's own.
pub(crate) fn own_column(name: &str, taken: &[&str]) -> String {
    let mut title = name.to_owned();
    while taken.contains(&&*title) {
        title.insert_str(0, "run_");
    }
    title
}

/// Quoted as RFC 4180 has it. The `csv` crate copies each cell twice and searches numbers for
/// commas, which took nearly half the time of recording a row.
pub(crate) struct Csv {
    recipient: Recipient,
    lines: Vec<u8>,
}

enum Recipient {
    File(Draft),
    /// It is given this name, and the whole text.
    Function(String, fn(&str, &[u8])),
}

impl Csv {
    pub fn new<'a>(draft: Draft, header: impl Iterator<Item = &'a str>) -> Result<Box<Self>> {
        Self::start(Recipient::File(draft), header)
    }

    pub(super) fn in_memory<'a>(
        name: &str,
        deliver: fn(&str, &[u8]),
        header: impl Iterator<Item = &'a str>,
    ) -> Result<Box<Self>> {
        Self::start(Recipient::Function(name.to_owned(), deliver), header)
    }

    fn start<'a>(recipient: Recipient, header: impl Iterator<Item = &'a str>) -> Result<Box<Self>> {
        let lines = Vec::new();
        let mut sheet = Box::new(Self { recipient, lines });
        sheet.write(&header.map(Datum::Text).collect::<Vec<_>>())?;
        Ok(sheet)
    }

    fn flush(&mut self) -> Result<()> {
        if let Recipient::File(draft) = &self.recipient {
            draft.write(&self.lines)?;
            self.lines.clear();
        }
        Ok(())
    }
}

impl Sheet for Csv {
    fn write(&mut self, row: &[Datum<'_>]) -> Result<()> {
        let (mut integers, mut numbers) = (itoa::Buffer::new(), zmij::Buffer::new());
        for &cell in row {
            let escaped;
            let text = match cell {
                Datum::Flag(true) => "true",
                Datum::Flag(false) => "false",
                Datum::Integer(integer) => integers.format(integer),
                Datum::Count(count) => integers.format(count),
                Datum::Number(number) if number.is_nan() => "",
                Datum::Number(number) => numbers.format(number),
                Datum::Text(text) => match guarded(text) {
                    Cow::Borrowed(plain) if !needs_quotes(plain) => plain,
                    other => {
                        escaped = quoted(&other);
                        &escaped
                    }
                },
            };
            self.lines.extend_from_slice(text.as_bytes());
            self.lines.push(b',');
        }
        self.lines.pop();
        self.lines.push(b'\n');
        if self.lines.len() >= BUFFER {
            self.flush()?;
        }
        Ok(())
    }

    fn publish(mut self: Box<Self>) -> Result<()> {
        self.flush()?;
        match self.recipient {
            Recipient::File(draft) => draft.publish(),
            Recipient::Function(name, deliver) => {
                deliver(&name, &self.lines);
                Ok(())
            }
        }
    }
}

/// Some spreadsheets also split at a semicolon or a tab, which could set a formula free.
#[inline]
fn needs_quotes(text: &str) -> bool {
    (text.bytes()).any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'))
}

/// Whether a spreadsheet might evaluate this text. Quotes do not stop that, but an apostrophe does.
#[inline]
fn is_formula(text: &str) -> bool {
    const SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    !text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && (text.starts_with(['\t', '\r', '\n']) || text.trim_start().starts_with(SIGNS))
}

/// Whether pandas would read this text as a missing value, even in quotes.
#[inline]
fn looks_missing(text: &str) -> bool {
    matches!(
        text,
        "None"
            | "NA"
            | "N/A"
            | "n/a"
            | "NULL"
            | "null"
            | "NaN"
            | "nan"
            | "<NA>"
            | "#N/A"
            | "#NA"
            | "#N/A N/A"
            | "1.#IND"
            | "1.#QNAN"
    )
}

/// The text as a reader of a CSV file gets it: with an apostrophe before it, if it would otherwise
/// not be taken for text.
#[inline]
pub(crate) fn guarded(text: &str) -> Cow<'_, str> {
    if is_formula(text) || looks_missing(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
