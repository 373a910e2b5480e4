//! The table of modules in `docs/architecture.md` is true.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");
pub(super) const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/modelly/src");

/// The modules in the order of the table.
fn listed() -> Vec<&'static str> {
    ARCHITECTURE
        .lines()
        .skip_while(|line| !line.starts_with("| Modules |"))
        .map_while(|row| row.split('|').nth(1))
        .flat_map(|cell| cell.split('`').skip(1).step_by(2))
        .collect()
}

/// Each Rust file at or below a path, but for the crate's root.
pub(super) fn files(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries
            .flat_map(|entry| files(entry.unwrap().path()))
            .collect();
    }
    let is_module = path.extension() == Some("rs".as_ref()) && !path.ends_with("lib.rs");
    is_module.then_some(path).into_iter().collect()
}

fn module_of(file: &Path) -> &str {
    let top = file.strip_prefix(SOURCE).unwrap().iter().next().unwrap();
    top.to_str().unwrap().trim_end_matches(".rs")
}

/// The name after each `crate::`. That of `crate::{..}` is empty, and so is never allowed.
fn imports(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split_once("//").map_or(line, |(code, _)| code);
    // A macro's `$crate::` is resolved in the model, and is no import.
    let paths = code.split("crate::").zip(code.split("crate::").skip(1));
    let paths = paths.filter_map(|(before, path)| (!before.ends_with('$')).then_some(path));
    paths.filter_map(|path| {
        path.split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
    })
}

#[test]
fn the_table_lists_every_module_once() {
    let files = files(SOURCE.into());
    let modules: BTreeSet<_> = files.iter().map(|file| module_of(file)).collect();
    let mut listed = listed();
    listed.sort_unstable();
    assert_eq!(listed, Vec::from_iter(modules));
}

#[test]
fn a_module_imports_only_from_those_before_it() {
    let (listed, mut violations) = (listed(), Vec::new());
    for file in files(SOURCE.into()) {
        let own = module_of(&file);
        let earlier: Vec<_> = listed.iter().take_while(|&&name| name != own).collect();
        for (number, line) in (1..).zip(fs::read_to_string(&file).unwrap().lines()) {
            if imports(line).any(|name| name != own && !earlier.contains(&&name)) {
                violations.push(format!("{}:{number}: {}", file.display(), line.trim()));
            }
        }
    }
    assert!(
        violations.is_empty(),
        "these name something other than an earlier module of docs/architecture.md:\n{}",
        violations.join("\n")
    );
}
