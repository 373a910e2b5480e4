//! Recorded tables as Parquet files.

use std::fs::File;

use ::parquet::file::reader::{FileReader, SerializedFileReader};
use ::parquet::record::{Field, Row, RowAccessor};
use modelly::experiment::Format;
use modelly::prelude::*;

use crate::bank::day;
use crate::harness::{Sandbox, column, experiment};

fn open(sandbox: &Sandbox, name: &str) -> SerializedFileReader<File> {
    SerializedFileReader::new(File::open(sandbox.path(name)).unwrap()).unwrap()
}

fn rows(sandbox: &Sandbox, name: &str) -> Vec<Row> {
    open(sandbox, name)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn parquet_holds_what_csv_holds() {
    let sandbox = Sandbox::new();
    for (name, format) in [("csv", Format::Csv), ("parquet", Format::Parquet)] {
        // Enough for two row groups.
        let experiment = Experiment::new(day)
            .set("label", "=".repeat(2_000))
            .replications(200);
        experiment
            .format(format)
            .out(sandbox.path(name))
            .run()
            .unwrap();
    }
    assert!(open(&sandbox, "parquet/visits.parquet").num_row_groups() > 1);
    let rows = rows(&sandbox, "parquet/visits.parquet");
    let expected = sandbox.rows("csv/visits.csv");
    assert_eq!(rows.len(), expected.len());
    for (row, expected) in rows.iter().zip(expected) {
        assert_eq!(
            row.get_long(1).unwrap().to_string(),
            expected["replication"]
        );
        assert_eq!(row.get_double(2).ok(), expected["time"].parse().ok());
        assert_eq!(row.get_bool(4).unwrap().to_string(), expected["served"]);
        assert_eq!(row.get_string(5).unwrap(), &expected["label"][1..]);
    }
}

#[test]
fn every_scenario_of_a_table_joins_to_the_list_of_runs() {
    let sandbox = Sandbox::new();
    let one_row = experiment(|run| run.table("t", ["x"]).record((1,)));
    let named =
        (["-10%", "+1 till", "None"].into_iter()).fold(one_row, |all, name| all.scenario(name, ""));
    let named = named.replications(1).format(Format::Parquet);
    named.out(sandbox.path("out")).run().unwrap();
    let rows = rows(&sandbox, "out/t.parquet");
    let in_table: Vec<_> = rows.iter().map(|row| row.get_string(0).unwrap()).collect();
    assert_eq!(in_table, column(&sandbox.rows("out/runs.csv"), "scenario"));
}

#[test]
fn nan_is_null_and_counts_are_signed_unless_one_is_too_large() {
    let sandbox = Sandbox::new();
    let model = experiment(|run| {
        let table = run.table("t", ["some", "none", "count", "seed"]);
        table.record((f64::NAN, f64::NAN, 3_usize, 7_u64));
        table.record((1.5, f64::NAN, 4, u64::MAX));
    });
    let model = model.replications(1).format(Format::Parquet);
    model.out(sandbox.path("out")).run().unwrap();
    let cells = |row: Row| row.into_columns().into_iter().skip(2).map(|(_, cell)| cell);
    let cells: Vec<_> = rows(&sandbox, "out/t.parquet")
        .into_iter()
        .flat_map(cells)
        .collect();
    let expected = [
        [Field::Null, Field::Null, Field::Long(3), Field::ULong(7)],
        [
            Field::Double(1.5),
            Field::Null,
            Field::Long(4),
            Field::ULong(u64::MAX),
        ],
    ];
    assert_eq!(cells, expected.concat());
}
