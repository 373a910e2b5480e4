//! The program that the tests of the command line run.

mod bank;

fn main() -> std::process::ExitCode {
    modelly::experiment::Experiment::new(bank::day).main()
}
