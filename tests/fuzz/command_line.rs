use std::process::Command;

use proptest::prelude::*;
use proptest::sample::select;

use crate::mutation::edits;
use crate::seeded;

const SWITCHES: &[(&str, &str)] = &[
    ("set", "gap=1.5"),
    ("sweep", "tellers=1..=4:2"),
    ("latin", "5"),
    ("scenario", "more staff:tellers=2,order=last-come"),
    ("baseline", "baseline"),
    ("replications", "10"),
    ("replay", "3"),
    ("shard", "2/8"),
    ("trace-agent", "Customer:1..=20"),
    ("trace-time", "-1.5..=200"),
];

proptest! {
    #![proptest_config(seeded(100))]

    /// No number of threads is checked until all else is read, and zero keeps the model from running.
    #[test]
    fn any_value_of_a_switch_is_read_or_refused(
        (switch, value) in select(SWITCHES),
        edits in edits(&["..", "..=", "gap", "label"]),
    ) {
        // No argument can hold a NUL.
        let value = String::from_utf8_lossy(&edits.apply(value.as_bytes())).replace('\0', "");
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_subject"));
        command.args(["--threads=0", &format!("--{switch}={value}"), "--out"]).arg(folder.path());
        let output = command.output().unwrap();
        prop_assert!(output.status.code() == Some(2) && output.stderr.starts_with(b"error: "), "{output:?}");
    }
}
