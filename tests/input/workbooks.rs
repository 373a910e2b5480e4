use std::time::Duration;

use modelly::{LogFormat, TableFormat};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet};

use crate::assert_refused;
use crate::forms::{assert_all_read, read_each_way};

/// The table starts at B3, below a title of two lines.
fn roads(workbook: &mut Workbook) -> &mut Worksheet {
    let sheet = workbook.add_worksheet();
    sheet.write(0, 1, "Roads\n\"2024\"").unwrap();
    sheet
        .write_row_matrix(
            2,
            1,
            [["from", "to"], ["Leeds", "York"], ["York", "Zürich"]],
        )
        .unwrap();
    sheet.write(2, 3, "km").unwrap();
    sheet.write_column(3, 3, [39.5, 1200.0]).unwrap()
}

#[test]
fn a_workbook_serves_every_kind_of_table() {
    let mut workbook = Workbook::new();
    roads(&mut workbook);
    workbook.add_worksheet();
    assert_all_read(&workbook.save_to_buffer().unwrap(), "utf-8", "");
}

#[test]
fn one_of_several_sheets_must_be_chosen() {
    let mut workbook = Workbook::new();
    roads(&mut workbook)
        .set_name("Draft")
        .unwrap()
        .write(4, 3, "far")
        .unwrap();
    roads(&mut workbook).set_name("Final roads").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    assert_all_read(&bytes, "utf-8", "final_roads");
    for (sheet, line, words) in [
        ("", None, "choose one, as in `.sheet(\"Draft\")`"),
        ("Rails", None, "[\"Draft\", \"Final roads\"]"),
        ("Draft", Some(5), "`far` in column `km`"),
    ] {
        for read in read_each_way(&bytes, "utf-8", sheet) {
            assert_refused(read, line, words);
        }
    }
    assert_refused(
        TableFormat::new().parse::<()>(&bytes[..bytes.len() / 2]),
        None,
        "damaged",
    );
}

#[derive(Debug, PartialEq, serde::Deserialize)]
struct Visit {
    stay: f64,
    urgent: bool,
}

#[test]
fn dates_times_and_durations_are_read_whatever_their_format() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["day", "at", "stamp", "stay", "urgent"])
        .unwrap();
    let format = |pattern| Format::new().set_num_format(pattern);
    let time = |text| ExcelDateTime::parse_from_str(text).unwrap();
    sheet
        .write_with_format(1, 0, time("2024-03-05"), &format("dd/mm/yy"))
        .unwrap();
    sheet
        .write_with_format(1, 1, time("09:30"), &format("h:mm AM/PM"))
        .unwrap();
    sheet
        .write_with_format(1, 2, time("2024-03-05 09:30"), &format("m/d/yy h:mm"))
        .unwrap();
    sheet
        .write_with_format(1, 3, 1.25, &format("[h]:mm"))
        .unwrap();
    sheet.write(1, 4, true).unwrap();
    let bytes = workbook.save_to_buffer().unwrap();

    let hour = Duration::from_hours(1);
    let log = |column| LogFormat::timestamps(column, "2024-03-04[UTC]", hour).clock_unit(hour);
    for format in [log("stamp"), log("day").time_of_day("at")] {
        let visit = Visit {
            stay: 30.0,
            urgent: true,
        };
        assert_eq!(format.parse(&bytes).unwrap().rows(), [(33.5, visit)]);
    }
}

#[test]
fn a_stray_cell_far_away_costs_no_memory_for_those_between() {
    let mut workbook = Workbook::new();
    roads(&mut workbook).write(1_048_575, 16_383, "x").unwrap();
    let bytes = workbook.save_to_buffer().unwrap();
    let used = allocation_counter::measure(|| {
        assert_refused(
            TableFormat::new().parse::<(String, String, f64)>(&bytes),
            Some(1_048_576),
            "16384 cells",
        );
    });
    assert!(used.bytes_max < 10_000_000, "{}", used.bytes_max);
}
