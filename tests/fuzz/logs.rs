use std::time::Duration;

use modelly::LogFormat;
use proptest::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::mutation::{Mutant, mutants};
use crate::{in_little_memory, seeded};

const NUMBERS: &[&str] = &[
    "time,kind,weight,count,urgent\n1.5,Letter,0.25,3,true\n1200,SmallParcel,\"1,234.5\",,no\n",
    "\u{feff}Post\r\n\r\nTime;Weight;Kind\r\n1.234,5;\u{2212}0,25;small parcel\r\n;;\r\n2 000;1e3;letter",
    "time\tnote\tweight\n0\t\"two\nlines\"\t1'000\ntime\tnote\tweight\n78\t\t2\n",
];
const TIMESTAMPS: &[&str] = &[
    "time\n2024-03-31T00:59:59.123456789Z\n2024-10-27 01:30+01:00[Europe/London]\n2024-03-05\n",
    "time;note\n13/03/2024 9:05 PM;a\n01/04/2024, 09:05:07.5 +0100;b\n4 March 2024 23:00 UTC;c\n",
    "time\n\"Mar 4, 2024\"\n04-Mar-2024 1:02:03 AM\n9999-12-30 21:00\n31.03.2024 02:00\n",
];
const PATTERN: &str = "%d/%m/%Y %H:%M";
const DATED: &str = "time\n05/03/2024 09:30";
const WORDS: &[&str] = &[
    "time", "|", "60", "24", "29", "9999", "-009999", "Z", "T", "PM", "[UTC]", "+25:59",
];
const DIRECTIVES: &[&str] = &[
    "%s", "%Q", "%:z", "%j", "%G", "%V", "%U", "%u", "%C", "%y", "%f", "%.f", "%N", "%255", "%A",
];

#[derive(Deserialize)]
enum Kind {
    Letter,
    SmallParcel,
}

#[derive(Deserialize)]
#[expect(dead_code, reason = "the fields are only to be read into")]
struct Item {
    kind: Option<Kind>,
    weight: Option<f32>,
    count: Option<u8>,
    urgent: Option<bool>,
    note: Option<String>,
}

fn check<R: DeserializeOwned>(format: &LogFormat, log: &[u8]) {
    match in_little_memory(|| format.parse::<R>(log)) {
        Ok(log) => {
            let mut times = log.rows().iter().map(|&(time, _)| time);
            assert!(times.clone().is_sorted());
            assert!(times.all(|time| time.is_finite() && time.is_sign_positive()));
        }
        Err(error) => {
            let lines = log.split(|byte| b"\r\n".contains(byte)).count();
            assert!(error.line().is_none_or(|line| (1..=lines).contains(&line)));
        }
    }
}

fn from(origin: &str) -> LogFormat {
    LogFormat::timestamps("time", origin, Duration::from_mins(1))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn numbers_give_times_in_order_or_an_error(Mutant(log) in mutants(NUMBERS, WORDS)) {
        let format = LogFormat::numbers("time", -1.0, 0.5);
        check::<Item>(&format, &log);
        check::<()>(&format.decimal_comma(), &log);
    }

    #[test]
    fn timestamps_give_times_in_order_or_an_error(Mutant(log) in mutants(TIMESTAMPS, WORDS)) {
        check::<()>(&from("2024-03-04[Europe/London]"), &log);
    }

    #[test]
    fn any_origin_gives_times_in_order_or_an_error(
        origin in mutants(&["2024-03-04 09:00:00.5+01:00[Europe/Paris]", "2024-03-04[-08:00]"], WORDS),
    ) {
        check::<()>(&from(&origin.text()), b"time\n2024-03-31 02:30\n9999-12-30 21:00\n");
    }

    #[test]
    fn any_date_format_gives_times_in_order_or_an_error(
        pattern in mutants(&[PATTERN], DIRECTIVES),
        Mutant(log) in mutants(&[DATED], WORDS),
    ) {
        let format = from("2024-03-04[UTC]");
        check::<()>(&format.clone().date_format(&pattern.text()), DATED.as_bytes());
        check::<()>(&format.date_format(PATTERN), &log);
    }
}
