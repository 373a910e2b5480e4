use std::fs;

use modelly::experiment::Error;
use modelly::prelude::*;
use proptest::prelude::*;
use proptest::sample::select;

use crate::mutation::{Mutant, mutants};
use crate::seeded;
use modelly::Delay;

const FILES: &[&str] = &[
    "# A ward\nbeds = 3\nshare = 0.5\nlabel = \"east\"\n[sweep]\nshift = \"-2..=2:2\"\norder = [\"first\", \"LastCome\"]\n",
    "\u{feff}open = true\r\n[scenario.\"more beds\"]\r\nbeds = 1_0\r\n[scenario.baseline]\r\ngap = 1e3\r\n",
    "sweep = { gap = [1, 2.5], beds = \"1, 2\" }\nscenario.a.label = '''x'''\n",
];
const SWEEPS: &[&str] = &[
    "1..=4",
    "1, 2,4",
    "0.1..=0.5:0.1",
    "-1e3..=1_000:500",
    "0..=1",
    "gamma(2, 3).shifted(1), 4, mixture((normal(mean=5, sd=1).truncated(min=0), 1), (2, 3))",
    "[1, 2], [], [20]",
];
const NAMES: &[&str] = &[
    "beds", "shift", "share", "gap", "order", "label", "stay", "bays",
];
const WORDS: &[&str] = &[
    "..",
    "..=",
    "[",
    "]",
    "{",
    "}",
    "sweep",
    "scenario",
    "beds",
    "gap",
    "1979-05-27",
    "0x7f",
    "\\u0000",
];

#[parameters]
pub struct Ward {
    #[parameter(default = 1, range = 1..=20)]
    beds: u8,
    #[parameter(default = 0)]
    shift: i64,
    #[parameter(default = 0.0, range = 0.0..1.0)]
    share: f64,
    #[parameter(default = 1.0)]
    gap: f64,
    #[parameter(default = false)]
    open: bool,
    #[parameter(default = Order::First)]
    order: Order,
    #[parameter(default = "")]
    label: String,
    #[parameter(default = constant(1.0).into())]
    stay: Mixture,
    #[parameter(default = [], range = 1..=20)]
    bays: Vec<u8>,
}

#[parameters]
pub enum Order {
    First,
    LastCome,
}

#[model]
struct Empty;

/// Its runs fail on any value that should have been refused.
pub fn ward() -> Experiment<'static, Ward> {
    let model = |ward: &Ward, run: &Run| {
        run.metric("beds", ward.beds);
        let is_sound = (1..=20).contains(&ward.beds)
            && (0.0..1.0).contains(&ward.share)
            && ward.gap.is_finite()
            && ward.stay.sample(Simulation::new(Empty, 1).rng()).is_ok()
            && ward.bays.iter().all(|bay| (1..=20).contains(bay))
            && !ward.label.contains('\0');
        is_sound.then_some(()).ok_or("a value is out of range")
    };
    Experiment::new(model).replications(1).threads(1)
}

fn check(experiment: &Experiment<Ward>) {
    match experiment.run() {
        Ok(results) => assert!((1..=10_000).contains(&results.scenarios().len())),
        Err(error) => assert!(
            matches!(error, Error::Invalid(_) | Error::Imprecise(_)),
            "{error}"
        ),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_file_gives_values_in_range_or_is_refused(Mutant(text) in mutants(FILES, WORDS)) {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        check(&ward().parameters(&file));
    }

    #[test]
    fn a_sweep_gives_values_in_range_or_is_refused(name in select(NAMES), values in mutants(SWEEPS, WORDS)) {
        check(&ward().sweep(name, &values.text()));
        check(&ward().sweep(name, &values.text()).latin(3));
    }

    #[test]
    fn a_precision_is_tried_or_refused(target in mutants(&["5%", "beds = 0.5"], WORDS)) {
        check(&ward().replications(30).precision(&target.text()));
    }
}
