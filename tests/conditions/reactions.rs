#[expect(dead_code, reason = "`main` is not called")]
#[path = "../../examples/reactions/main.rs"]
mod example;

use example::network::Network;
use example::vessel::simulate;

use crate::statistics::{assert_moments, by_hazard};

const SAMPLE: &str = include_str!("../../examples/reactions/enzyme.toml");

/// The first species' count at `time` in each of many runs.
fn counts(text: &str, time: usize) -> Vec<f64> {
    let (network, mut counts) = (text.parse().unwrap(), Vec::new());
    for run in 0..3_000 {
        let observe =
            |at, species, count| counts.extend(((at, species) == (time, 0)).then_some(count));
        simulate(&network, (1, run), observe).unwrap();
    }
    counts
}

fn csv(text: &str) -> String {
    let mut out = Vec::new();
    example::report(&text.parse().unwrap(), 5, 1, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn birth_and_death_match_their_closed_form() {
    let text = "species = { X = 20 }
        reaction = [
            { rate = 0.04, takes = { X = 1 }, gives = { X = 2 } },
            { rate = 0.06, takes = { X = 1 } },
        ]";
    let left = f64::exp(-0.02 * 30.0);
    assert_moments(&counts(text, 30), 20.0 * left, 100.0 * left * (1.0 - left));
}

#[test]
fn immigration_and_death_give_a_poisson_count() {
    let text = "species = { X = 0 }
        reaction = [{ rate = 1, gives = { X = 1 } }, { rate = 0.1, takes = { X = 1 } }]";
    let mean = 10.0 * by_hazard(0.1 * 12.0);
    assert_moments(&counts(text, 12), mean, mean);
}

#[test]
fn a_reaction_fires_once_for_each_way_to_pick_its_reactants() {
    let text = "species = { Done = 0, A = 3, B = 2 }
        reaction = [{ rate = 0.01, takes = { A = 2, B = 1 }, gives = { Done = 1 } }]";
    let chance = by_hazard(0.01 * 3.0 * 2.0 * 10.0);
    assert_moments(&counts(text, 10), chance, chance * (1.0 - chance));
}

#[test]
fn a_count_is_never_seen_above_the_limit_of_its_reset() {
    let text = "species = { X = 0 }
        reaction = [{ rate = 1, gives = { X = 1 } }]
        reset = [{ above = { X = 3 }, set = { X = 0 } }]";
    // By then the count is spread evenly over 0 to 3.
    let counts = counts(text, 50);
    assert!(counts.iter().all(|&count| count <= 3.0));
    assert_moments(&counts, 1.5, 1.25);
}

#[test]
fn the_table_keeps_the_files_order_and_shows_a_reset_at_its_time() {
    let table = csv("species = { Z = 1e3, A = 2 }\nreset = [{ at = 1, set = { A = 7 } }]");
    let lines: Vec<_> = table.lines().collect();
    let start = [
        "time,species,mean,sd",
        "0,Z,1000.000000,0.000000",
        "0,A,2.000000,0.000000",
        "1,Z,1000.000000,0.000000",
        "1,A,7.000000,0.000000",
    ];
    assert_eq!(lines[..5], start);
    assert_eq!(lines[102..], ["50,A,7.000000,0.000000"]);
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    assert_eq!(
        csv(&format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"))),
        csv(SAMPLE)
    );
}

#[test]
fn a_bad_file_gets_a_message_with_its_line() {
    for (good, bad, expected) in [
        (
            "Enzyme = 20",
            "Enzyme = -20",
            "line 4: a count is a whole number",
        ),
        (
            "Enzyme = 20",
            "Enzyme = 2.5",
            "line 4: a count is a whole number",
        ),
        (
            "Enzyme = 20",
            "\"E,1\" = 20",
            "line 4: a species' name cannot",
        ),
        ("Complex = 0", "Enzyme = 0", "line 6: duplicate key"),
        (
            "rate = 0.01",
            "rate = -0.01",
            "line 10: a rate or a time is finite",
        ),
        (
            "rate = 0.01",
            "rate = nan",
            "line 10: a rate or a time is finite",
        ),
        ("rate = 0.01", "rate = 0,01", "line 10: "),
        ("rate = 0.01", "", "line 9: missing field `rate`"),
        ("rate = 0.01", "rte = 0.01", "line 10: unknown field `rte`"),
        (
            "{ Complex = 1 }",
            "{ Complx = 1 }",
            "line 12: unknown species `Complx`",
        ),
        ("{ Complex = 1 }", "{ Complex = -1 }", "line 12: a count is"),
        ("[[reset]]", "[[resets]]", "line 24: unknown field `resets`"),
        (
            "[[reset]]",
            "[[reset]]\nat = 1",
            "line 24: a reset has either",
        ),
        (
            "above = { Product = 90 }",
            "",
            "line 24: a reset has either",
        ),
        (
            "above = { Product = 90 }",
            "at = -1",
            "line 25: a rate or a time",
        ),
        (
            "{ Product = 90 }",
            "{ P = 90 }",
            "line 25: unknown species `P`",
        ),
    ] {
        let message = SAMPLE
            .replacen(good, bad, 1)
            .parse::<Network>()
            .err()
            .unwrap();
        assert!(message.starts_with(expected), "{bad}: {message}");
    }
}
