//! The program that the tests of the command line run.

mod bank;

fn main() -> std::process::ExitCode {
    let mut experiment = modelly::experiment::Experiment::new(bank::day);
    if std::env::var_os("OWN_TABLE").is_some() {
        experiment = experiment.prints(|results| println!("{} visits", results.mean("visits")));
    }
    experiment.main()
}
