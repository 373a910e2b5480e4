use std::io::{Cursor, Read, Write};
use std::sync::LazyLock;

use modelly::TableFormat;
use proptest::prelude::*;
use proptest::sample::select;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::mutation::{Edits, edits};
use crate::{in_little_memory, seeded};

const PARTS: &[&str] = &[
    "xl/worksheets/sheet1.xml",
    "xl/sharedStrings.xml",
    "xl/styles.xml",
    "xl/workbook.xml",
    "xl/_rels/workbook.xml.rels",
];
const WORDS: &[&str] = &[
    "<",
    "/>",
    "A0",
    "ZZZZZZZZ1",
    "A4294967296",
    "s",
    "d",
    "e",
    "&#0;",
];

static VALID: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let day = ExcelDateTime::from_ymd(2024, 2, 29).unwrap();
    sheet.write_row(0, 0, ["day", "nurses", "open"]).unwrap();
    sheet
        .write_with_format(1, 0, day, &Format::new().set_num_format("yyyy-mm-dd"))
        .unwrap();
    sheet.write(1, 1, 2.5).unwrap().write(1, 2, true).unwrap();
    workbook.save_to_buffer().unwrap()
});

/// The archive stays sound, so that the damage reaches the reader of that part.
fn altered(part: &str, edits: &Edits) -> Vec<u8> {
    let mut valid = ZipArchive::new(Cursor::new(&*VALID)).unwrap();
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for name in PARTS.iter().chain(&["_rels/.rels", "[Content_Types].xml"]) {
        let mut bytes = Vec::new();
        valid
            .by_name(name)
            .unwrap()
            .read_to_end(&mut bytes)
            .unwrap();
        archive.start_file(name, options).unwrap();
        archive
            .write_all(&if *name == part {
                edits.apply(&bytes)
            } else {
                bytes
            })
            .unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn the_workbook_is_read_when_no_part_is_altered() {
    let file = altered("", &Edits::default());
    let rows = TableFormat::new().parse::<(String, f64, bool)>(&file);
    assert_eq!(rows.unwrap(), [("2024-02-29".to_owned(), 2.5, true)]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_workbook_gives_rows_or_an_error(part in select(PARTS), edits in edits(WORDS)) {
        let file = altered(part, &edits);
        let rows = in_little_memory(|| TableFormat::new().parse::<Vec<String>>(&file));
        prop_assert!(rows.is_err() || rows.is_ok_and(|rows| rows.len() <= file.len()));
    }
}
