use std::collections::BTreeMap;
use std::time::Duration;

use modelly::{Header, TableError, TableFormat};
use proptest::prelude::*;
use proptest::sample::select;
use serde::Deserialize;

use crate::mutation::{Mutant, mutants};
use crate::{in_little_memory, seeded};

const TABLES: &[&str] = &[
    "Staff, by shift\n\nfrom,nurses\n06:00,5\n# night\n20:00,NA\n",
    ";;Saw;Mill\n;Saw;0;1,5\n;Mill;\"2.000\";15%\n",
    "sep=|\n\"from\"|nurses\n1|2\n",
    "# from nurses\n1  2\n3 4\n",
];
const WORDS: &[&str] = &["from", "#", "\"", "NA", ":", "%", "é"];

#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields are only to be read into")]
struct Shift {
    from: f64,
    nurses: Option<u32>,
}

fn check(text: &[u8], rows: impl FnOnce() -> Result<usize, TableError>) {
    let lines = text.split(|byte| b"\r\n".contains(byte)).count();
    match in_little_memory(rows) {
        Ok(rows) => assert!(rows <= lines),
        Err(error) => assert!(error.line().is_none_or(|line| (1..=lines).contains(&line))),
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_table_gives_rows_or_an_error(
        Mutant(text) in mutants(TABLES, WORDS),
        header in select(&[Header::Detect, Header::Present, Header::Absent]),
    ) {
        let format = TableFormat::new().header(header).clock_unit(Duration::from_hours(1));
        let named = format.clone().columns(["from", "nurses"]);
        check(&text, || Ok(format.parse::<Shift>(&text)?.len()));
        check(&text, || Ok(named.parse::<Shift>(&text)?.len()));
        check(&text, || Ok(format.parse::<(String, Option<f32>)>(&text)?.len()));
        check(&text, || Ok(format.parse::<Vec<String>>(&text)?.len()));
        check(&text, || Ok(format.parse::<String>(&text)?.len()));
        check(&text, || Ok(format.parse::<BTreeMap<String, String>>(&text)?.len()));
        check(&text, || Ok(format.parse_matrix::<String, String, f64>(&text)?.len()));
        check(&text, || Ok(named.parse_matrix::<String, String, f64>(&text)?.len()));
    }
}
