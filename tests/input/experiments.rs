use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use modelly::prelude::*;
use modelly::{TableError, read_table};
use serde::{Deserialize, Deserializer};

static ROWS_READ: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Deserialize)]
struct Ward {
    #[serde(deserialize_with = "counted")]
    beds: u32,
}

fn counted<'de, D: Deserializer<'de>>(cell: D) -> Result<u32, D::Error> {
    ROWS_READ.fetch_add(1, Ordering::Relaxed);
    u32::deserialize(cell)
}

#[parameters]
struct Inputs {
    #[parameter(default = PathBuf::new())]
    wards: PathBuf,
}

#[test]
fn a_file_that_is_a_parameter_is_read_once_in_each_experiment() {
    let folder = tempfile::tempdir().unwrap();
    let [wards, other] = ["wards.csv", "other.csv"].map(|name| folder.path().join(name));
    fs::write(&other, "beds\n100\n").unwrap();
    let model = |inputs: &Inputs, run: &Run| -> Result<(), TableError> {
        run.metric("beds", read_table::<Ward>(&inputs.wards)?[0].beds);
        run.metric("as a number", read_table::<u32>(&inputs.wards)?[0]);
        read_table::<Ward>(&other).map(drop)
    };
    for beds in [12, 30] {
        fs::write(&wards, format!("beds\n{beds}\n")).unwrap();
        let experiment = Experiment::new(model)
            .set("wards", wards.display())
            .replications(20)
            .threads(2);
        let results = experiment.run().unwrap();
        for metric in ["beds", "as a number"] {
            assert_eq!(
                results.scenarios()[0].metric(metric).unwrap().mean,
                f64::from(beds)
            );
        }
        assert_eq!(ROWS_READ.swap(0, Ordering::Relaxed), 1 + 20);
    }
}
