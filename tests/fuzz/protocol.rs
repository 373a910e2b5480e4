use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use serde_json::Value;

use crate::mutation::mutants;
use crate::seeded;

const QUERIES: &[&str] = &[
    r#"{"ask": "outline", "set": {"order": "LastCome", "tellers": "2"}, "replication": 3}"#,
    r#"{"ask": "show", "set": {}, "replication": 1, "from": {"time": 2.5, "every": 1}, "frames": 3}"#,
    r#"{"ask": "show", "set": {}, "replication": 1, "from": {"event": 4}, "frames": 2, "agent": {"kind": "Customer", "number": 2}}"#,
    r#"{"ask": "experiment", "arguments": ["--seed=4"], "parameters": {"tellers": [1, 2], "scenario": {"a": {"order": "LastCome"}}}}"#,
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_query_has_one_last_reply(query in mutants(QUERIES, &["null", "[", "{}", "describe", "1e-300"])) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_subject"));
        command.args(["--stdio", "--set=minutes=10", "--replications=1"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line: Vec<_> = query.0.iter().copied().filter(|&byte| byte != b'\n').chain(*b"\n").collect();
        child.stdin.take().unwrap().write_all(&line).unwrap();
        let output = child.wait_with_output().unwrap();
        let (mut replies, mut lasts) = (&output.stdout[..], Vec::new());
        while let Some(end) = replies.iter().position(|&byte| byte == b'\n') {
            let reply: Value = serde_json::from_slice(&replies[1..end]).unwrap();
            lasts.push(!["results", "frame", "file"].contains(&reply["is"].as_str().unwrap()));
            replies = &replies[end + 1 + usize::try_from(reply["bytes"].as_u64().unwrap_or(0)).unwrap()..];
        }
        prop_assert!(output.status.success());
        prop_assert_eq!(lasts.iter().position(|&last| last), Some(lasts.len() - 1));
    }
}
