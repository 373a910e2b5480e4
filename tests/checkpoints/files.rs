//! Files that are damaged or somebody else's.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use modelly::ErrorKind;
use modelly::prelude::*;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde::{Deserialize, Serialize};

use crate::post::{assert_refused, post, scratch};

const HEADER: usize = 26;

fn saved_fair(seed: u64, path: &Path) -> Vec<u8> {
    let mut sim = fair::set_up(seed);
    sim.run_until(15.0).unwrap();
    // A trace would be most of the file, and most changes to it are harmless.
    sim.start_trace(modelly::Trace::all().limit(3));
    sim.step().unwrap();
    sim.save(path).unwrap();
    fs::read(path).unwrap()
}

#[test]
fn saving_what_was_loaded_gives_the_same_bytes_and_leaves_no_draft() {
    let (directory, path) = scratch();
    for seed in 0..10 {
        let bytes = saved_fair(seed, &path);
        let mut sim = fair::set_up(seed);
        sim.load(&path).unwrap();
        sim.save(&path).unwrap();
        assert!(fs::read(&path).unwrap() == bytes);
    }
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}

#[test]
fn a_file_of_another_release_opens_whole_without_its_hints() {
    let (_directory, path) = scratch();
    // The version is followed by the hints and the experiment's progress, so it is the last.
    let release = env!("CARGO_PKG_VERSION").as_bytes();
    let mut futures_that_differ = 0;
    for seed in 0..10 {
        let mut bytes = saved_fair(seed, &path);
        let [mut same, mut other] = [(); 2].map(|()| fair::set_up(seed));
        same.load(&path).unwrap();

        let place = bytes
            .windows(release.len())
            .rposition(|window| window == release);
        bytes[place.unwrap()] = b'9';
        let checksum = crc32fast::hash(&bytes[HEADER..]).to_le_bytes();
        bytes[HEADER - 4..HEADER].copy_from_slice(&checksum);
        fs::write(&path, bytes).unwrap();
        other.load(&path).unwrap();
        assert_eq!(fair::describe(&mut other), fair::describe(&mut same));

        for _ in 0..300 {
            assert!(same.step().unwrap() && other.step().unwrap());
            assert_eq!(other.audit(), Ok(()));
        }
        futures_that_differ += u32::from(fair::results(&same) != fair::results(&other));
    }
    assert!(futures_that_differ > 0, "the hints must have been ignored");
}

#[test]
fn any_cut_or_flipped_bit_is_refused_and_changes_nothing() {
    let (_directory, path) = scratch();
    let (bytes, mut sim) = (saved_fair(1, &path), fair::set_up(1));
    for place in (0..HEADER + 5).chain((HEADER..bytes.len()).step_by(211)) {
        fs::write(&path, &bytes[..place]).unwrap();
        assert_refused(sim.load(&path), "is cut short");
        let mut flipped = bytes.clone();
        flipped[place] ^= 1 << (place % 8);
        fs::write(&path, flipped).unwrap();
        let error = sim.load(&path).unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::BadCheckpoint { .. }),
            "{error}"
        );
    }
    let mut untouched = fair::set_up(1);
    sim.run_until(10.0).unwrap();
    untouched.run_until(10.0).unwrap();
    assert!(sim.trace() == untouched.trace());
}

#[test]
fn each_kind_of_wrong_file_has_its_own_message() {
    let (directory, path) = scratch();
    let mut sim = post();
    let missing = sim.load(&path).unwrap_err();
    assert!(matches!(
        missing.kind(),
        ErrorKind::File {
            kind: io::ErrorKind::NotFound,
            ..
        }
    ));
    assert_refused(sim.load(directory.path()), "is not a modelly checkpoint");
    assert_refused(
        sim.load("Cargo.toml"),
        "Cargo.toml is not a modelly checkpoint",
    );
    assert_refused(
        sim.load("tests/checkpoints/format-1/fair-2.checkpoint"),
        "is of another model: it has the model `Fair` where this one has the model `Post`",
    );
    assert_refused(sim.save(path.join("below")), "saved/below: ");

    sim.save(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    fs::write(&path, [&bytes[..], b"\n"].concat()).unwrap();
    assert_refused(sim.load(&path), "is damaged");
    bytes[10] = 3;
    fs::write(&path, bytes).unwrap();
    assert_refused(sim.load(&path), "has format 3, which needs a later release");
}

#[test]
fn a_huge_wrong_file_is_refused_unread() {
    let (_directory, path) = scratch();
    let mut sim = post();
    sim.save(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_len(1 << 40)
        .unwrap();
    assert_refused(sim.load(&path), "is damaged");
    bytes[14..22].fill(0xff);
    fs::write(&path, bytes).unwrap();
    assert_refused(sim.load(&path), "is cut short");
}

#[test]
fn a_model_whose_fields_have_changed_is_told_how() {
    macro_rules! version {
        ($($field:ident: $ty:ty),*) => {{
            #[model]
            #[derive(Default, Serialize, Deserialize)]
            struct Farm { $($field: $ty),* }

            Simulation::new(Farm::default(), 1)
        }};
    }

    let (_directory, path) = scratch();
    version!(sheep: u32, goats: u32).save(&path).unwrap();
    let fewer = "it has the field `Farm.goats` where this one has nothing more";
    assert_refused(version!(sheep: u32).load(&path), fewer);
    assert_refused(
        version!(sheep: u32, goats: String).load(&path),
        "does not fit this model",
    );
    version!(sheep: u32, goats: u64).load(&path).unwrap();
}

/// With the checksum put right, damage reaches the checks behind it. Set `PROPTEST_CASES` to try more.
#[test]
fn no_forged_file_makes_the_loader_panic() {
    let cases = std::env::var("PROPTEST_CASES").map_or(600, |cases| cases.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let (_directory, path) = scratch();
    let files: Vec<_> = (0..8).map(|seed| saved_fair(seed, &path)).collect();
    let refused = std::cell::Cell::new(0);
    let edits = vec((any::<Index>(), 0..4, any::<u8>()), 1..3);
    let result = TestRunner::new(config).run(&(0..8_u8, edits), |(seed, edits)| {
        let (header, contents) = files[usize::from(seed)].split_at(HEADER);
        let mut contents = contents.to_vec();
        for (place, how, byte) in edits {
            let place = place.index(contents.len());
            match how {
                0 => contents[place] = byte,
                1 => contents[place] = byte % 16,
                2 => contents[place] ^= 1 << (byte % 8),
                // This makes a small number a large one.
                _ => _ = contents.splice(place..place, vec![byte | 0x80; usize::from(byte % 4)]),
            }
        }
        let (length, checksum) = (contents.len() as u64, crc32fast::hash(&contents));
        let forged = [
            &header[..14],
            &length.to_le_bytes(),
            &checksum.to_le_bytes(),
            &contents,
        ];
        fs::write(&path, forged.concat()).unwrap();
        if let Err(error) = fair::set_up(seed.into()).load(&path) {
            assert!(
                matches!(error.kind(), ErrorKind::BadCheckpoint { .. }),
                "{error}"
            );
            refused.set(refused.get() + 1);
        }
        Ok(())
    });
    result.unwrap();
    assert!(
        (1..cases).contains(&refused.get()),
        "the edits must reach both sides of the checks"
    );
}
