//! Runs scripts whose traces were recorded on Python Modelly, and expects the same traces.
//!
//! `MODELLY_CASES=file.jsonl` runs another corpus. `README.md` beside this file has the format.

mod interpreter;
mod model;
mod script;

use std::{env, fs};

use script::Case;

#[test]
fn traces_match_python_modelly() {
    let corpus = match env::var("MODELLY_CASES") {
        Ok(path) => fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}")),
        Err(_) => include_str!("cases.jsonl").to_owned(),
    };
    let cases: Vec<Case> = serde_json::Deserializer::from_str(&corpus)
        .into_iter()
        .collect::<Result<_, _>>()
        .expect("the corpus is well formed");
    assert!(!cases.is_empty(), "the corpus has no cases");

    let failures: Vec<_> = cases.iter().filter_map(first_difference).collect();
    assert!(
        failures.is_empty(),
        "{} cases failed:\n{}",
        failures.len(),
        failures.join("\n")
    );
    println!("{} cases passed", cases.len());
}

fn first_difference(case: &Case) -> Option<String> {
    let trace = interpreter::run(case);
    (0..trace.len().max(case.trace.len())).find_map(|line| {
        let (expected, got) = (case.trace.get(line), trace.get(line));
        let same = expected == got || !case.exact && expected.zip(got).is_some_and(nearly_equal);
        (!same).then(|| {
            format!(
                "{}, line {line}: expected {expected:?}, got {got:?}",
                case.name
            )
        })
    })
}

fn nearly_equal((expected, got): (&String, &String)) -> bool {
    let near = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 1e-9,
        _ => a == b,
    };
    expected.split(' ').count() == got.split(' ').count()
        && expected.split(' ').zip(got.split(' ')).all(near)
}
