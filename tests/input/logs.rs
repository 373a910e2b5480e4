use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use modelly::{ArrivalLog, LogError, LogFormat};
use serde::Deserialize;

use crate::assert_refused;

const MINUTE: Duration = Duration::from_mins(1);
const CLEAN: &str = "time,kind,net_weight,urgent,note\n\
                     1.5,SmallParcel,0.25,true,Zoë\n\
                     1200,Letter,1234.5,false,\n";

#[derive(Debug, PartialEq, Deserialize)]
enum Kind {
    Letter,
    SmallParcel,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Item {
    kind: Kind,
    net_weight: f64,
    urgent: bool,
    note: Option<String>,
}

fn numbers() -> LogFormat {
    LogFormat::numbers("time", 0.0, 1.0)
}

fn london(date: &str) -> LogFormat {
    LogFormat::timestamps("time", &format!("{date}[Europe/London]"), MINUTE)
}

fn times(format: &LogFormat, text: &str) -> Result<Vec<f64>, LogError> {
    let log = format.parse::<()>(text)?;
    Ok(log.rows().iter().map(|&(time, ())| time).collect())
}

#[test]
fn columns_become_fields() {
    let log: ArrivalLog<Item> = numbers().parse(CLEAN).unwrap();
    let parcel = Item {
        kind: Kind::SmallParcel,
        net_weight: 0.25,
        urgent: true,
        note: Some("Zoë".into()),
    };
    let letter = Item {
        kind: Kind::Letter,
        net_weight: 1234.5,
        urgent: false,
        note: None,
    };
    assert_eq!(log.rows(), [(1.5, parcel), (1200.0, letter)]);
}

#[test]
fn saved_and_typed_forms_read_as_the_clean_one() {
    let clean = numbers().parse::<Item>(CLEAN).unwrap();
    let forms = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\n\n,,,\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN
            .replace("1234.5", "\"1,234.50\"")
            .replace("1200", "1 200"),
        CLEAN.replace("true", "TRUE").replace("false,", "no"),
        CLEAN
            .replace("time", "Time")
            .replace("net_weight", "Net Weight"),
        CLEAN.replace("SmallParcel", "small parcel"),
        CLEAN.replace("1200", "time,kind,net_weight,urgent,note\n1200"),
        format!("\u{feff}{CLEAN}"),
        format!("sep=,\nPost by time, March\n\n{CLEAN}"),
    ];
    for form in forms {
        assert_eq!(numbers().parse(&form).as_ref(), Ok(&clean), "{form:?}");
    }
    let marked = format!("\u{feff}{CLEAN}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(numbers().parse(utf16), Ok(clean));
}

#[test]
fn a_bad_row_is_named_by_its_line_whatever_ends_the_lines() {
    let start = "Post\n\ntime,kind,net_weight,urgent,note\n1,Letter,1,true,\"two\nlines\"\n\n";
    for (row, words) in [
        ("soon,Letter,1,true,", "`soon` in column `time`"),
        (",Letter,1,true,", "column `time` is empty"),
        ("-1,Letter,1,true,", "before the origin"),
        ("NaN,Letter,1,true,", "expected a number"),
        ("2,Crate,1,true,", "expected `Letter` or `SmallParcel`"),
        ("2,Letter,1 kg,true,", "`1 kg` in column `net_weight`"),
        ("2,Letter,1,maybe,", "expected true or false"),
        ("2,Letter,1", "no cell in a column `urgent`"),
        (
            "2,Letter,1,true,a,b",
            "6 cells, but the table has 5 columns",
        ),
        ("2,Letter,1,true,\"open", "never closed"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("{start}{row}\n3,Letter,1,true,\n").replace('\n', ending);
            assert_refused(numbers().parse::<Item>(text), Some(7), words);
        }
    }
}

#[test]
fn a_bad_header_or_encoding_is_refused() {
    assert_refused(
        times(&numbers(), "when,kind\n1,a"),
        None,
        "starts `when,kind`",
    );
    assert_refused(times(&numbers(), ""), None, "the file is empty");
    assert_refused(times(&numbers(), "time,Time\n1,2"), None, "two columns");
    assert_refused(
        numbers().parse::<()>(b"time,name\n1,Zo\xeb"),
        Some(2),
        "UTF-8",
    );
}

#[test]
fn numbers_count_units_from_the_origin() {
    let format = LogFormat::numbers("time", 1_700_000_000.0, 60.0);
    assert_eq!(times(&format, "time\n1700000090"), Ok(vec![1.5]));
}

#[test]
fn a_decimal_mark_is_shown_by_the_column_or_asked_for() {
    assert_eq!(times(&numbers(), "time,x\n1.234,a"), Ok(vec![1.234]));
    assert_eq!(
        times(&numbers(), "time,x\n1.234,a\n\"0,5\",a"),
        Ok(vec![0.5, 1234.0])
    );
    assert_eq!(
        times(&numbers(), "time;x\n1.234;a\n0.5;a"),
        Ok(vec![0.5, 1.234])
    );
    assert_eq!(
        times(&numbers(), "time;x\n1.234;a\n0,5;a"),
        Ok(vec![0.5, 1234.0])
    );
    assert_refused(
        times(&numbers(), "time;x\n0.5;a\n1,5;a"),
        Some(3),
        "decimal point",
    );
    for (text, by_point, by_comma) in [
        ("time;x\n1.234;a", 1.234, 1234.0),
        ("time,x\n\"1,234\",a", 1234.0, 1.234),
    ] {
        assert_refused(times(&numbers(), text), Some(2), "`decimal_comma`");
        assert_eq!(times(&numbers().decimal_point(), text), Ok(vec![by_point]));
        assert_eq!(times(&numbers().decimal_comma(), text), Ok(vec![by_comma]));
    }
}

#[test]
fn whole_numbers_keep_every_digit() {
    #[derive(Deserialize)]
    struct Row {
        id: u64,
    }
    let id = |cell| {
        let log = numbers().parse::<Row>(format!("time,id\n0,{cell}"));
        log.map(|log| log.rows()[0].1.id)
    };
    assert_eq!(id("9007199254740993"), Ok(9_007_199_254_740_993));
    assert_eq!(id("3.0"), Ok(3));
    assert_refused(id("3.5"), Some(2), "does not fit `u64`");
    assert_refused(id("3.000"), Some(2), "a fraction or thousands");
}

#[test]
fn timestamps_of_many_forms_give_one_time() {
    for form in [
        "2024-06-13T14:30:00",
        "2024-06-13 14:30",
        "2024-06-13T13:30:00.000Z",
        "2024-06-13T15:30+02:00",
        "2024-06-13 13:30:00 UTC",
        "2024-06-13 09:30:00 -0400",
        "2024/6/13 14:30",
        "13.06.2024 14:30:00",
        "13/06/2024 14:30",
        "6/13/2024 2:30 PM",
        "13 Jun 2024 14:30",
        "2024-06-13 22:30[Asia/Tokyo]",
        "2024-06-13 09:30 America/New_York",
    ] {
        let read = times(&london("2024-06-13"), &format!("time\n{form}"));
        assert_eq!(read, Ok(vec![870.0]), "{form}");
    }
}

#[test]
fn a_timestamp_that_cannot_be_placed_is_refused() {
    for (form, words) in [
        ("2024-02-30 09:00", "a real date"),
        (
            "01/02/24 09:00",
            "two digits, so it could be the day; give a `date_format` with `%y`",
        ),
        ("2024-02-01 09:00 EST", "`date_format`"),
        ("2024-02-01 09:00 Mars/Olympus", "no time zone is named"),
        ("09:00", "`time_of_day`"),
        ("45355.375", "`LogFormat::numbers`"),
        ("2023-12-31 23:59", "before the origin"),
    ] {
        let read = times(&london("2024-01-01"), &format!("time\n{form}"));
        assert_refused(read, Some(2), words);
    }
}

#[test]
fn the_order_of_day_and_month_is_shown_by_the_column_or_asked_for() {
    let days = LogFormat::timestamps("time", "2024-01-01[UTC]", Duration::from_hours(24));
    assert_eq!(
        times(&days, "time\n01/02/2024\n13/02/2024"),
        Ok(vec![31.0, 43.0])
    );
    assert_eq!(
        times(&days, "time\n01/02/2024\n01/13/2024"),
        Ok(vec![1.0, 12.0])
    );
    assert_refused(
        times(&days, "time\n13/01/2024\n01/13/2024"),
        Some(3),
        "order",
    );
    let doubtful = "time\n01/01/2024\n01/02/2024";
    assert_refused(times(&days, doubtful), Some(3), "the day or the month");
    assert_eq!(
        times(&days.date_format("%d/%m/%Y"), doubtful),
        Ok(vec![0.0, 31.0])
    );
}

#[test]
fn time_runs_evenly_through_a_clock_change() {
    let (spring, autumn) = (london("2024-03-31"), london("2024-10-27"));
    assert_eq!(
        times(&spring, "time\n2024-03-31 00:59\n2024-03-31 02:00"),
        Ok(vec![59.0, 60.0])
    );
    assert_refused(times(&spring, "time\n2024-03-31 01:30"), Some(2), "skipped");
    assert_refused(times(&autumn, "time\n2024-10-27 01:30"), Some(2), "twice");
    let settled = "time\n2024-10-27 01:30+01:00\n2024-10-27 01:30+00:00";
    assert_eq!(times(&autumn, settled), Ok(vec![90.0, 150.0]));
}

#[test]
fn a_bad_origin_or_unit_is_refused() {
    for (format, words) in [
        (LogFormat::numbers("time", f64::NAN, 1.0), "finite"),
        (LogFormat::numbers("time", 0.0, 0.0), "positive"),
        (
            LogFormat::timestamps("time", "2024-01-01", MINUTE),
            "named zone",
        ),
        (london("2024-10-27 01:30"), "one time"),
        (
            LogFormat::timestamps("time", "2024-01-01[UTC]", Duration::ZERO),
            "unit",
        ),
    ] {
        assert_refused(times(&format, "time\n"), None, words);
    }
}

#[test]
fn a_file_that_is_too_large_or_missing_is_refused_by_name() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("large.csv");
    let file = File::create(&path).unwrap();
    file.set_len(LogFormat::MAX_BYTES + 1).unwrap();
    let refusal = "large.csv: the table is over the limit of 4 GB";
    assert_refused(numbers().read::<()>(&path), None, refusal);
    fs::remove_file(&path).unwrap();
    assert_refused(numbers().read::<()>(&path), None, "large.csv: ");
}

#[test]
fn a_date_format_may_have_a_zone_a_short_year_or_seconds_since_1970() {
    let hours = LogFormat::timestamps("time", "2024-03-04[UTC]", Duration::from_hours(1));
    let read = |pattern, cell| {
        times(
            &hours.clone().date_format(pattern),
            &format!("time\n{cell}"),
        )
    };
    assert_eq!(
        read("%Y-%m-%d %H:%M %Q", "2024-03-04 09:00 America/New_York"),
        Ok(vec![14.0])
    );
    assert_eq!(read("%d/%m/%y %H:%M", "04/03/24 09:00"), Ok(vec![9.0]));
    assert_eq!(read("%s", "1709542800"), Ok(vec![9.0]));
    assert_refused(
        read("%d/%m/%Y %H:%M", "04/03/24 09:00"),
        Some(2),
        "write `%y`",
    );
}

#[test]
fn the_date_and_the_time_may_be_two_columns() {
    let days = LogFormat::timestamps("Arrival date", "2024-01-13[UTC]", Duration::from_hours(24));
    let text = "arrival_time,x,arrival_date\n6:00 PM,a,14/01/2024\n06:00,b,01/02/2024 00:00\n";
    let joined = days.clone().time_of_day("arrival time");
    assert_eq!(times(&joined, text), Ok(vec![1.75, 19.25]));
    assert_refused(
        times(&joined, "arrival_date,arrival_time\n2024-01-14,\n"),
        Some(2),
        "column `arrival_time` is empty",
    );
    assert_refused(
        times(&days, text),
        None,
        "add `.time_of_day(\"arrival_time\")`",
    );
    let midnight = days.date_format("%Y-%m-%d");
    assert_eq!(
        times(&midnight, "arrival_date,stay\n2024-01-14,06:00\n"),
        Ok(vec![1.0])
    );
}

#[test]
fn a_log_may_have_no_header() {
    let log = numbers()
        .columns(["kind", "net weight", "urgent", "time"])
        .parse::<Item>("Letter,2,no,7\n")
        .unwrap();
    assert_eq!((log.rows()[0].0, log.rows()[0].1.net_weight), (7.0, 2.0));
    let second = LogFormat::numbers("2", 0.0, 1.0).header(modelly::Header::Absent);
    assert_eq!(times(&second, "a,4\nb,3\n"), Ok(vec![3.0, 4.0]));
}
