use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use modelly::experiment::Error;
use modelly::prelude::*;
use tempfile::TempDir;

pub const SUBJECT: &str = env!("CARGO_BIN_EXE_subject");

#[parameters]
pub struct Nothing;

/// An experiment whose model cannot fail.
pub fn experiment<'m>(model: impl Fn(&Run) + Sync + 'm) -> Experiment<'m, Nothing> {
    Experiment::new(move |_: &Nothing, run: &Run| {
        model(run);
        modelly::Result::<()>::Ok(())
    })
}

pub fn refusal<P: modelly::experiment::Parameters>(experiment: &Experiment<P>) -> String {
    match experiment.run() {
        Err(Error::Invalid(message)) => message,
        other => panic!("{other:?}"),
    }
}

#[derive(Debug)]
pub struct Exit {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Exit {
    #[track_caller]
    pub fn ok(self) -> Self {
        self.fails(0, "")
    }

    #[track_caller]
    pub fn fails(self, code: i32, message: &str) -> Self {
        assert!(
            self.code == Some(code) && self.err.contains(message),
            "{self:#?}"
        );
        self
    }
}

/// A directory in which to run the subject.
pub struct Sandbox(TempDir);

pub type Rows = Vec<BTreeMap<String, String>>;

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A shell command, in which `$0` is the subject.
    pub fn command(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, SUBJECT]).current_dir(&self.0);
        command
    }

    pub fn shell(&self, script: &str) -> Exit {
        let output = self.command(script).output().unwrap();
        Exit {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn run(&self, arguments: &str) -> Exit {
        self.shell(&format!("exec \"$0\" {arguments}"))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Rows {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// The names and contents of the files in a folder, without its journal.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let named = |path: PathBuf| {
            let name = path.file_name().unwrap().to_str().unwrap().to_owned();
            (name, fs::read(path).unwrap())
        };
        let files = entries(&self.path(folder)).into_iter();
        files.filter(|path| path.is_file()).map(named).collect()
    }

    #[track_caller]
    pub fn assert_same(&self, one: &str, other: &str) {
        let (one, other) = (self.files(one), self.files(other));
        assert!(one.contains_key("summary.csv") && one.keys().eq(other.keys()));
        for (name, bytes) in &one {
            assert!(*bytes == other[name], "{name} differs");
        }
    }

    /// The files of a folder's journal that have this extension.
    pub fn journal(&self, folder: &str, extension: &str) -> Vec<PathBuf> {
        let mut files = entries(&self.path(folder).join("journal"));
        files.retain(|path| path.extension().is_some_and(|own| own == extension));
        files
    }
}

fn entries(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

pub fn column<'r>(rows: &'r Rows, name: &str) -> Vec<&'r str> {
    rows.iter().map(|row| &*row[name]).collect()
}

pub fn numbers(rows: &Rows, name: &str) -> Vec<f64> {
    rows.iter().map(|row| row[name].parse().unwrap()).collect()
}
