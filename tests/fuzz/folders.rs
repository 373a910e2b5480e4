use std::fs::{self, File};
use std::path::Path;
use std::sync::LazyLock;

use modelly::experiment::{Error, Results, merge};
use modelly::prelude::{Context, Experiment, Run, Simulation, at, model, parameters};
use proptest::prelude::*;
use proptest::sample::Index;
use tempfile::TempDir;

use crate::mutation::edits;
use crate::{in_little_memory, seeded};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/experiments/format-1");
const FILES: [&str; 3] = [
    "manifest.json",
    "journal/svqzpk7bqeLB.runs",
    "journal/svqzpk7bqeLB.rows",
];
const WORDS: &[&str] = &[
    "null", "true", "[]", "{}", "\\u0000", "parquet", "gap", "999999",
];

type Files = [Vec<u8>; 3];

fn fixture() -> Files {
    FILES.map(|name| fs::read(Path::new(FIXTURE).join(name)).unwrap())
}

/// The same files in today's format, with a warm-up and with runs that end at different times.
fn current() -> Files {
    #[parameters]
    struct Nothing;

    #[model]
    struct Empty;

    let folder = tempfile::tempdir().unwrap();
    let model = |_: &Nothing, run: &Run| {
        let mut sim = run.observe(Simulation::new(Empty, run.seed()));
        sim.schedule_fn(at(1.5 * run.replication() as f64), |_| {});
        sim.series("now", 1.0, |sim| sim.now());
        sim.warm_up(1.0)?;
        sim.run().map(drop)
    };
    let experiment = Experiment::new(model).replications(3).threads(1);
    experiment.out(folder.path()).run().unwrap();
    let mut journal = fs::read_dir(folder.path().join("journal")).unwrap();
    let stem = journal.next().unwrap().unwrap().path();
    let [runs, rows] = ["runs", "rows"].map(|ending| stem.with_extension(ending));
    [folder.path().join(FILES[0]), runs, rows].map(|path| fs::read(path).unwrap())
}

static FORMATS: LazyLock<[Files; 2]> = LazyLock::new(|| [fixture(), current()]);

fn folder(files: Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("journal")).unwrap();
    for (name, bytes) in FILES.iter().zip(files) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// The results, unless the folder is refused. One of the fixture's runs failed.
fn merged(files: Files) -> Option<Results> {
    let folder = folder(files);
    let results = match in_little_memory(|| merge(&folder)) {
        Ok(results) => Some(results),
        Err(Error::Failed(results) | Error::Imprecise(results)) => Some(*results),
        Err(Error::Folder { .. } | Error::Missing { .. } | Error::Invalid(_)) => None,
        Err(unclear) => panic!("{unclear}"),
    };
    let is_complete = folder.path().join("summary.csv").exists();
    assert_eq!(is_complete, results.is_some());
    results
}

/// Changes the payload of one frame of a file, and gives it the right length and checksum.
fn forge(file: &mut Vec<u8>, choose: impl Fn(usize) -> usize, change: impl Fn(&[u8]) -> Vec<u8>) {
    let (mut payloads, mut rest) = (Vec::new(), &file[..]);
    while let Some(header) = rest.split_off(..8) {
        let length = u32::from_le_bytes(*header.first_chunk().unwrap());
        payloads.push(rest.split_off(..length as usize).unwrap().to_vec());
    }
    let chosen = choose(payloads.len());
    payloads[chosen] = change(&payloads[chosen]);
    file.clear();
    for payload in payloads {
        file.extend(u32::try_from(payload.len()).unwrap().to_le_bytes());
        file.extend(crc32fast::hash(&payload).to_le_bytes());
        file.extend(payload);
    }
}

#[track_caller]
fn assert_refused(folder: &TempDir, message: &str) {
    let error = in_little_memory(|| merge(folder)).unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn a_large_damaged_file_is_refused_without_being_held() {
    let messages = [
        "is not an experiment's manifest",
        "is not finished",
        "is not finished",
    ];
    for (position, message) in messages.into_iter().enumerate() {
        let mut files = fixture();
        // In the journal, this is the length of the first frame.
        files[position][..4].fill(0xff);
        let folder = folder(files);
        let file = File::options()
            .write(true)
            .open(folder.path().join(FILES[position]));
        file.unwrap().set_len(17 << 20).unwrap();
        assert_refused(&folder, message);
    }
}

#[test]
fn a_tally_that_is_not_finite_is_damage() {
    for value in [f64::INFINITY, f64::from_bits(u64::MAX >> 1)] {
        let mut files = fixture();
        forge(
            &mut files[1],
            |_| 1,
            |record| {
                // The name is followed by the number of values, and then by the first.
                let name = record.windows(5).position(|name| name == b"stays").unwrap();
                let mut record = record.to_vec();
                record[name + 6..][..8].copy_from_slice(&value.to_le_bytes());
                record
            },
        );
        assert_refused(&folder(files), ".runs is damaged; move it away");
    }
}

#[test]
fn a_journal_without_its_rows_is_unfinished() {
    let folder = folder(fixture());
    fs::remove_file(folder.path().join(FILES[2])).unwrap();
    assert_refused(&folder, "is not finished");
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn damage_is_refused_or_changes_no_result(file in 0..FILES.len(), edits in edits(WORDS)) {
        let mut files = fixture();
        files[file] = edits.apply(&files[file]);
        if let Some(results) = merged(files) {
            prop_assert_eq!(format!("{results:?}"), format!("{:?}", merged(fixture()).unwrap()));
        }
    }

    /// A checksum stops nearly all damage, so these two get past it to what reads the contents.
    #[test]
    fn a_forged_manifest_is_merged_or_refused(edits in edits(WORDS)) {
        let [manifest, mut runs, rows] = fixture();
        let manifest = edits.apply(&manifest);
        forge(&mut runs, |_| 0, |_| crc32fast::hash(&manifest).to_le_bytes().into());
        if let Some(results) = merged([manifest, runs, rows]) {
            prop_assert!(results.to_string().starts_with("Means of"));
        }
    }

    #[test]
    fn a_forged_journal_is_merged_or_refused(
        format in 0..FORMATS.len(),
        file in 1..FILES.len(),
        frame: Index,
        edits in edits(&[]),
    ) {
        let mut files = FORMATS[format].clone();
        forge(&mut files[file], |frames| frame.index(frames), |payload| edits.apply(payload));
        if let Some(results) = merged(files) {
            prop_assert!(results.to_string().starts_with("Means of 3 replications"));
        }
    }
}
