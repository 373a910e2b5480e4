//! Submits an experiment to Slurm: a job array of shards, and a merge that waits for them.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{self, Path};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::builder::program;
use crate::output::{AtPath, Error, Result, quote};

/// Returns the ids of the two jobs. Other settings, such as the partition, come from sbatch's own
/// `SBATCH_*` variables.
pub(super) fn submit(folder: &Path, shards: u32, threads: Option<usize>) -> Result<[String; 2]> {
    let folder = path::absolute(folder).at(folder)?;
    let logs = folder.join("slurm");
    // In sbatch's file names `%` starts a pattern, and a backslash turns all patterns off.
    let pattern = text(logs.as_os_str())?.replace('%', "%%");
    if pattern.contains('\\') {
        return Err(Error::Invalid(
            "Slurm cannot log to a path with a backslash in it".to_owned(),
        ));
    }
    fs::create_dir_all(&logs).at(&logs)?;
    let program = quote(text(program()?.as_os_str())?).into_owned();

    let mut arguments = own_arguments()?;
    if threads.is_none() {
        arguments.push("--threads=1".to_owned());
    }
    let array = sbatch(
        &logs.join("shard.sh"),
        &format!(
            "{program} {} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"",
            arguments.join(" ")
        ),
        &[
            format!("--array=1-{shards}"),
            format!("--cpus-per-task={}", threads.unwrap_or(1)),
            format!("--output={pattern}/shard-%a.log"),
        ],
    )?;
    // After any ending, so that a lost shard is named in the log and no job is left pending.
    let merge = sbatch(
        &logs.join("merge.sh"),
        &format!(
            "{program} --merge --out {}",
            quote(text(folder.as_os_str())?)
        ),
        &[
            format!("--dependency=afterany:{array}"),
            format!("--output={pattern}/merge.log"),
        ],
    );
    let merge = merge.map_err(|error| {
        Error::System(format!(
            "{error}; job {array} is running the shards, so use `--merge` after it"
        ))
    })?;
    Ok([array, merge])
}

/// This program's arguments without `--slurm`, each quoted. Jobs start in the current directory.
fn own_arguments() -> Result<Vec<String>> {
    let mut kept = Vec::new();
    let mut arguments = env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match text(&argument)? {
            "--slurm" => _ = arguments.next(),
            word if word.starts_with("--slurm=") || word == "--" => {}
            word => kept.push(quote(word).into_owned()),
        }
    }
    Ok(kept)
}

fn text(word: &OsStr) -> Result<&str> {
    let problem = || Error::Invalid(format!("{} is not Unicode, as Slurm needs", word.display()));
    word.to_str().ok_or_else(problem)
}

fn sbatch(script: &Path, command: &str, options: &[String]) -> Result<String> {
    // sbatch stops looking for `#SBATCH` lines at the first command, so no argument can pass for one.
    let mut file = fs::File::create(script).at(script)?;
    writeln!(file, "#!/bin/sh\nexec {command}").at(script)?;
    let output = Command::new("sbatch")
        .arg("--parsable")
        .args(options)
        .arg(script)
        .stdin(Stdio::null())
        .output()
        .map_err(|why| {
            Error::System(format!(
                "cannot run `sbatch`, which submits to Slurm: {why}"
            ))
        })?;
    // The answer is the job's id, perhaps with `;` and the cluster's name.
    let answer = String::from_utf8_lossy(&output.stdout);
    let id = answer
        .lines()
        .last()
        .and_then(|line| line.split(';').next());
    match id.map(str::trim) {
        Some(id) if output.status.success() && id.parse::<u64>().is_ok() => Ok(id.to_owned()),
        _ => {
            let complaint = String::from_utf8_lossy(&output.stderr);
            Err(Error::System(format!(
                "Slurm refused the job: {}",
                complaint.trim()
            )))
        }
    }
}
