//! Experiments that another program asks for. It gives the command line's switches, and is sent the tables.

use std::cell::RefCell;

use clap::{CommandFactory, FromArgMatches};

use super::arguments::Arguments;
use crate::experiment::builder::Experiment;
use crate::experiment::design::{Parameters, file};
use crate::experiment::error::{Error, Result};
use crate::experiment::results::FailedRun;
use crate::experiment::run::Run;
use crate::experiment::runner::{Audience, Runner};
use crate::experiment::study::Answer;
use crate::experiment::viewer::{Commission, Reply, pipes};

/// What carries out each commission, starting from the program's own experiment.
pub(super) fn clerk<'m, P: Parameters>() -> impl Fn(&Experiment<'m, P>, Commission) -> Result<()> {
    // To build the parser takes longer than a small experiment does.
    let parser = RefCell::new(Arguments::command().no_binary_name(true));
    move |own,
          Commission {
              arguments,
              parameters,
          }| {
        let matches = parser.borrow_mut().try_get_matches_from_mut(arguments);
        let arguments = matches
            .and_then(|matches| Arguments::from_arg_matches(&matches))
            .map_err(|error| {
                let text = error.to_string();
                Error::Invalid(
                    text.split("\n\n")
                        .next()
                        .unwrap_or_default()
                        .replacen("error: ", "", 1),
                )
            })?;
        let model = &own.model;
        let mut experiment = Experiment::new(|parameters: &P, run: &Run| model(parameters, run));
        experiment.options = own.options.clone();
        let mut experiment = arguments.apply(experiment)?;
        experiment.options.shows_progress = false;
        file::apply_sweeping_lists(parameters, &P::fields(), &mut experiment.options.design)
            .map_err(Error::Invalid)?;
        let (text, shortfall) = carry_out(&experiment)?;
        Reply::Finished { text, shortfall }.send();
        Ok(())
    }
}

/// Returns what is printed, and any reason why it is not all that was asked for.
fn carry_out<P: Parameters>(experiment: &Experiment<'_, P>) -> Result<(String, Option<String>)> {
    let replay = |run: &FailedRun| format!("\nreplay it with: {}", run.replay);
    if experiment.options.request.question.is_some() {
        return match experiment.answer(None) {
            Ok(Answer::Best(best)) if best.winner().is_none() => {
                Ok((best.to_string(), Some(best.to_string())))
            }
            Ok(answer) => Ok((answer.to_string(), None)),
            Err(ref error @ Error::Stopped(ref run)) => {
                Err(Error::System(format!("{error}{}", replay(run))))
            }
            Err(error) => Err(error),
        };
    }
    let outcome = match experiment.options.out {
        Some(_) => experiment.run(),
        None => experiment.with_runner(|runner| {
            let audience = Audience::Client;
            Runner { audience, ..runner }.run_for_client(pipes::send_file)
        }),
    };
    match outcome {
        Ok(results) => Ok((results.to_string(), None)),
        Err(ref error @ (Error::Failed(ref results) | Error::Imprecise(ref results))) => {
            let replay = results.failures().first().map(replay).unwrap_or_default();
            Ok((results.to_string(), Some(format!("{error}{replay}"))))
        }
        Err(error) => Err(error),
    }
}
