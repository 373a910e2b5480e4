//! Whatever one kind of file accepts, all accept.

use modelly::{EdgeFormat, LogFormat, TableError, TableFormat};
use serde::Deserialize;

use crate::assert_refused;

const CLEAN: &str = "from,to,km\nLeeds,York,39.5\nYork,Zürich,1200\n";

#[derive(Debug, PartialEq, Deserialize)]
struct Road {
    from: String,
    to: String,
    km: f64,
}

pub type Roads = Vec<(String, String, f64)>;

/// The roads as a table of structs, a table of tuples, an edge list and a log give them.
pub fn read_each_way(bytes: &[u8], encoding: &str, sheet: &str) -> [Result<Roads, TableError>; 4] {
    macro_rules! with_options {
        ($format:expr) => {{
            let format = $format.encoding(encoding);
            if sheet.is_empty() {
                format
            } else {
                format.sheet(sheet)
            }
        }};
    }
    let table = with_options!(TableFormat::new());
    let edges = with_options!(EdgeFormat::new()).parse::<f64>(bytes);
    let log = with_options!(LogFormat::numbers("km", 0.0, 1.0)).parse::<Road>(bytes);
    let tuple = |road: &Road| (road.from.clone(), road.to.clone(), road.km);
    [
        table
            .parse::<Road>(bytes)
            .map(|roads| roads.iter().map(tuple).collect()),
        table.parse(bytes),
        edges.map(|list| {
            let name = |node: usize| list.names()[node].clone();
            list.edges()
                .iter()
                .map(|&(from, to, km)| (name(from), name(to), km))
                .collect()
        }),
        log.map(|log| log.rows().iter().map(|(_, road)| tuple(road)).collect()),
    ]
}

#[track_caller]
pub fn assert_all_read(bytes: &[u8], encoding: &str, sheet: &str) {
    let roads = [("Leeds", "York", 39.5), ("York", "Zürich", 1200.0)];
    let roads: Roads = roads
        .map(|(from, to, km)| (from.into(), to.into(), km))
        .into();
    for (way, read) in read_each_way(bytes, encoding, sheet)
        .into_iter()
        .enumerate()
    {
        assert_eq!(
            read.as_ref(),
            Ok(&roads),
            "way {way} of {:?}",
            String::from_utf8_lossy(bytes)
        );
    }
}

#[test]
fn saved_and_typed_forms_read_as_the_clean_one() {
    for form in [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " ,\u{a0}"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace("1200", "\"1,200.00\""),
        CLEAN.replace("1200", "1.2E+03"),
        CLEAN.replace("York", "\"York\""),
        CLEAN.replace(",York", ", \"York\""),
        CLEAN.replace("from,to,km", "From,TO,Km"),
        CLEAN.replace("\nYork", "\n# the long one\n% and the last\nYork"),
        CLEAN.replace("\nYork", "\nfrom,to,km\nYork"),
        format!(",{}", CLEAN.replace('\n', "\n,")),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\nRoads from Leeds, in km\n\n{CLEAN}"),
        format!("Roads, rails, and canals\n\n{CLEAN}"),
        format!("# Made in 2024, by hand, in km\n{CLEAN}"),
        ",from,to,km\n0,Leeds,York,39.5\n1,York,Zürich,1200\n".to_owned(),
    ] {
        assert_all_read(form.as_bytes(), "utf-8", "");
    }
}

#[test]
fn text_is_utf_8_or_has_a_byte_order_mark_or_a_named_encoding() {
    let utf16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    assert_all_read(&utf16(&format!("\u{feff}{CLEAN}")), "utf-8", "");
    let western: Vec<_> = CLEAN
        .chars()
        .map(|letter| u8::try_from(letter).unwrap())
        .collect();
    assert_all_read(&western, "windows-1252", "");
    for read in read_each_way(&western, "utf-8", "") {
        assert_refused(read, Some(3), "`.encoding(\"windows-1252\")`");
    }
    for read in read_each_way(&utf16(CLEAN), "utf-8", "") {
        assert_refused(read, None, "`.encoding(\"utf-16le\")`");
    }
    for read in read_each_way(CLEAN.as_bytes(), "morse", "") {
        assert_refused(read, None, "not a known encoding");
    }
}

#[test]
fn a_bad_cell_is_named_by_its_line_and_column() {
    for read in read_each_way(CLEAN.replace("1200", "far").as_bytes(), "utf-8", "") {
        assert_eq!(read.as_ref().unwrap_err().column(), Some("km"));
        assert_refused(read, Some(3), "`far` in column `km`: expected a number");
    }
}
