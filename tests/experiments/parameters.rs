use std::fs;
use std::path::PathBuf;

use modelly::prelude::*;

use crate::bank::day;
use crate::harness::{Sandbox, column, refusal};

const FILE: &str = "gap = 2 # minutes\nlabel = \"Zürich\"\n\n[sweep]\ntellers = [1, 3]\n\n\
                    [scenario.stack]\norder = \"last_come\"\n";

#[test]
fn help_gives_defaults_ranges_and_doc_comments() {
    let help = Sandbox::new().run("--help").ok().out;
    for expected in [
        "A bank with <b>impatient</b> customers",
        "tellers=1  (a whole number from 1 to 20)\n      Tellers on duty.",
        "gap=1  (a number, at least 0.1)",
        "order=FirstCome  (one of FirstCome, LastCome)",
        "stalls=0  (a whole number, at least 0)",
    ] {
        assert!(help.contains(expected), "{help}");
    }
    assert!(help.find("tellers=1") < help.find("--set"), "{help}");
}

#[test]
fn a_bad_setting_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (arguments, message) in [
        (
            "--set teller=2",
            "unknown parameter `teller`; did you mean `tellers`?",
        ),
        ("--set zzz=2", "choose from `tellers`, `gap`"),
        (
            "--set tellers=21",
            "`tellers` cannot be `21`: it is a whole number from 1 to 20",
        ),
        ("--set tellers=1.5", "whole number"),
        ("--set errs=1.000", "whole number"),
        ("--set errs=-1", "at least 0"),
        ("--set errs=18446744073709551615", "below 2^63"),
        ("--set errs=1e18", "written in full"),
        ("--set gap=1,5", "it is a number"),
        ("--set gap=nan", "it is a number"),
        ("--set order=random", "one of FirstCome, LastCome"),
        ("--set tellers", "needs `=` and a value"),
        ("--sweep tellers=18..=21", "cannot be `21`"),
        ("--set tellers=2 --sweep tellers=1,2", "keep one"),
        ("--replications 0", "at least 1 replication"),
        ("--replications 99999999999", "at most a billion runs"),
        (
            "--replications 18446744073709551615 --sweep tellers=1,2",
            "at most a billion runs",
        ),
        ("--replay 18446744073709551615", "from 1 to a billion"),
        ("--threads 1025", "from 1 to 1024 threads"),
        ("--threads 0", "from 1 to 1024 threads"),
        ("--precision=-1", "not a positive half-width"),
        ("--parameters absent.toml", "absent.toml"),
    ] {
        sandbox
            .run(&format!("{arguments} --out out"))
            .fails(2, message);
        assert!(!sandbox.path("out").exists(), "{arguments}");
    }
}

#[test]
fn a_file_gives_what_the_switches_give_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let switches =
        "--set gap=2.0 --set label=Zürich --sweep tellers=1,3 --scenario stack:order=LastCome";
    sandbox.run(&format!("{switches} --out switches")).ok();
    let windows = format!("\u{feff}{}", FILE.replace('\n', "\r\n"));
    let wide: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (name, bytes) in [
        ("plain", FILE.as_bytes()),
        ("windows", windows.as_bytes()),
        ("wide", &wide),
    ] {
        fs::write(sandbox.path("file.toml"), bytes).unwrap();
        sandbox
            .run(&format!("--parameters file.toml --out {name}"))
            .ok();
        sandbox.assert_same("switches", name);
    }
}

#[test]
fn switches_override_a_file() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("file.toml"), FILE).unwrap();
    sandbox
        .run("--set tellers=7 --parameters file.toml --out out")
        .ok();
    let mut summary = sandbox.rows("out/summary.csv");
    summary.retain(|row| row["metric"] == "stay");
    assert_eq!(column(&summary, "scenario"), ["baseline", "stack"]);
    assert!(sandbox.read("out/manifest.json").contains("\"tellers\": 7"));
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    let path = Sandbox::new();
    for (bytes, message) in [
        (&b"tellers = 2\ngap = 1,5"[..], "line 2"),
        (b"", "is empty"),
        ("tellers =\u{a0}2".as_bytes(), "no-break space"),
        (b"tellers = [1, 2]", "belongs under `[sweep]`"),
        (b"label = 1.10", "put its value in quotes"),
        (b"[scenarios.a]\ntellers = 2", "did you mean `scenario`?"),
        (
            b"[scenario.a]\ntellers = 0",
            "in the scenario `a`, `tellers` cannot be `0`",
        ),
        (b"tellers = 1\n[sweep]\ntellers = [2]", "both set and swept"),
        (b"label = \"Z\xfcrich\"", "save it as UTF-8"),
        (&[&b"gap = "[..], &vec![b'['; 100_000]].concat(), "recurs"),
        (&vec![b' '; 5 << 20], "at most 4 MiB"),
    ] {
        fs::write(path.path("bad.toml"), bytes).unwrap();
        let refusal = refusal(&Experiment::new(day).parameters(path.path("bad.toml")));
        assert!(
            refusal.contains("bad.toml: ") && refusal.contains(message),
            "{refusal}"
        );
    }
}

#[test]
fn a_default_out_of_its_own_range_is_refused() {
    #[parameters]
    struct Wrong {
        #[parameter(default = 1.0, range = 0.0..1.0)]
        share: f64,
    }

    let experiment = Experiment::new(|wrong: &Wrong, _: &Run| Err(wrong.share));
    assert_eq!(
        refusal(&experiment),
        "a default is wrong: `share` cannot be `1`: it is a number, at least 0, below 1"
    );
}

#[test]
fn a_changed_input_file_makes_another_experiment() {
    #[parameters]
    struct Input {
        #[parameter(default = "input.txt")]
        file: PathBuf,
    }

    let sandbox = Sandbox::new();
    let size = |input: &Input, run: &Run| {
        fs::read(&input.file).map(|bytes| run.metric("size", bytes.len()))
    };
    let file = sandbox.path("input.txt");
    let experiment = Experiment::new(size)
        .set("file", file.display())
        .out(sandbox.path("out"));
    fs::write(&file, "one").unwrap();
    assert_eq!(experiment.run().unwrap().baseline().mean("size"), 3.0);
    fs::write(&file, "two").unwrap();
    let refusal = experiment.run().unwrap_err().to_string();
    assert!(refusal.contains("an input file has changed"), "{refusal}");
}

#[test]
fn any_number_will_do_for_a_float_a_metric_and_a_series() {
    #[parameters]
    struct Lab {
        #[parameter(default = -1, range = -2..=0.5)]
        shift: f64,
    }

    #[model]
    struct Empty;

    let lab = || {
        Experiment::new(|lab: &Lab, run: &Run| {
            let mut sim = run.observe(Simulation::new(Empty, run.seed()));
            sim.series("size", 1.0, |_| usize::from(true));
            run.metric("shift", lab.shift);
            run.metric("events", sim.run_until(0.0)?.events);
            modelly::Result::<()>::Ok(())
        })
    };
    let results = lab().run().unwrap();
    let means = ["shift", "events"].map(|name| results.baseline().mean(name));
    assert_eq!(means, [-1.0, 0.0]);
    assert_eq!(results.baseline().series("size").unwrap()[0].1.mean, 1.0);
    assert!(refusal(&lab().set("shift", 1)).ends_with("a number from -2 to 0.5"));
}
