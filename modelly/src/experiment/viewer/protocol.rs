//! The messages, each of which is one line of JSON. `web/src/protocol.ts` has the same types.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::experiment::results::{Diagram, Value};
use crate::experiment::run::{Clip, LiveFrame};

/// Parameters as they would be typed. Any that are left out have the program's own values.
pub(super) type Typed = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
pub(super) enum Query {
    Describe,
    /// Runs replications, beside those of a `baseline` if that differs.
    Run {
        set: Typed,
        baseline: Option<Typed>,
        replications: u64,
    },
    /// Runs one replication, to find its length, its diagrams and its series.
    Outline {
        set: Typed,
        replication: u64,
    },
    /// Runs one replication from its start to the end of a stretch.
    Show {
        set: Typed,
        replication: u64,
        #[serde(flatten)]
        stretch: Clip,
    },
    /// Does what the command line would. A page may not ask for this.
    Experiment(Commission),
}

#[derive(Deserialize)]
pub(crate) struct Commission {
    pub arguments: Vec<String>,
    /// As in a parameter file.
    pub parameters: toml::Table,
}

/// Any number of `Results`, `Frame`s or `File`s are followed by one of the others.
#[derive(Serialize)]
#[serde(tag = "is", rename_all = "lowercase")]
pub(crate) enum Reply<'a> {
    Description(&'a Description),
    /// What so many replications have found, as HTML.
    Results {
        replications: u64,
        headlines: String,
        sections: String,
    },
    Frame(&'a LiveFrame),
    Outline {
        span: [f64; 2],
        #[serde(rename = "typicalAction")]
        typical_action: Option<f64>,
        diagrams: Vec<&'a Diagram>,
        series: String,
        failure: Option<&'a str>,
    },
    /// The run has more to show after this time.
    Paused {
        time: f64,
    },
    Done,
    /// A table of an experiment that has no folder. So many bytes follow this line as they are, since to
    /// escape a large table and read it back would take as long as the experiment.
    File {
        name: &'a str,
        bytes: usize,
    },
    /// What the command line would print, and why it would exit with 1.
    Finished {
        text: String,
        shortfall: Option<String>,
    },
    /// A setting was wrong, and nothing was run.
    Refused {
        message: String,
    },
    Error {
        message: String,
    },
}

#[derive(Serialize)]
pub(crate) struct Description {
    pub parameters: Vec<Control>,
    /// The program's own scenarios, with its baseline first.
    pub scenarios: Vec<(String, Typed)>,
    pub replications: u64,
}

#[derive(Serialize)]
pub(crate) struct Control {
    pub name: &'static str,
    pub help: &'static str,
    pub unit: Option<String>,
    pub default: Value,
    /// What it may be, in words.
    pub allowed: String,
    #[serde(flatten)]
    pub input: Widget,
}

#[derive(Serialize)]
#[serde(tag = "input", rename_all = "lowercase")]
pub(crate) enum Widget {
    Flag,
    /// An end that is null has no limit.
    Number {
        whole: bool,
        ends: (f64, f64),
    },
    Choice {
        choices: Vec<String>,
    },
    /// A distribution or a list.
    Text,
}

impl Reply<'_> {
    /// Returns the size of the message.
    pub fn send(&self) -> usize {
        let line = serde_json::to_string(self).expect("its keys are text");
        super::transmit(&line);
        line.len()
    }
}
