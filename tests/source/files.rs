//! The library's source files, as far as these tests need to read them.

use std::fs;
use std::path::{Path, PathBuf};

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/modelly/src");

pub struct SourceFile {
    /// The path of its module from the crate's root.
    pub module: Vec<String>,
    pub text: String,
    /// The text without its comments and tests, and without the paths in its visibilities.
    code: String,
}

/// Every file but the crate's root.
pub fn source_files() -> Vec<SourceFile> {
    let paths = paths(SOURCE.into()).into_iter();
    paths.map(|path| SourceFile::read(&path)).collect()
}

fn paths(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries
            .flat_map(|entry| paths(entry.unwrap().path()))
            .collect();
    }
    let is_module = path.extension() == Some("rs".as_ref()) && !path.ends_with("lib.rs");
    is_module.then_some(path).into_iter().collect()
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl SourceFile {
    fn read(path: &Path) -> Self {
        let module = path.strip_prefix(SOURCE).unwrap().with_extension("");
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|&line| line != "#[cfg(test)]");
        let lines = lines.map(|line| line.split("//").next().unwrap().replace("(in crate::", "("));
        Self {
            module: module
                .iter()
                .map(|name| name.display().to_string())
                .collect(),
            code: lines.collect::<Vec<_>>().join("\n"),
            text,
        }
    }

    pub fn name(&self) -> String {
        self.module.join("/")
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.code.split(|character| !is_in_a_name(character))
    }

    /// Each path that starts with `crate` or `super`, from the crate's root and up to any brace. A
    /// macro's `$crate` is resolved where the macro is used, and is no import.
    pub fn imports(&self) -> impl Iterator<Item = Vec<String>> {
        let paths =
            (self.code).split(|character| !is_in_a_name(character) && !":$".contains(character));
        paths.filter_map(|path| {
            let (first, rest) = path.split_once("::")?;
            let start = match first {
                "crate" => &[],
                "super" => self.module.split_last()?.1,
                _ => return None,
            };
            let rest = rest.split("::").map(str::to_owned);
            Some(start.iter().cloned().chain(rest).collect())
        })
    }

    /// The types and traits that it defines outside any block.
    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.code.lines().filter_map(|line| {
            let line = if line.starts_with("pub") {
                line.split_once(' ')?.1
            } else {
                line
            };
            let (keyword, rest) = line.split_once(' ')?;
            let name = rest.split(|character| !is_in_a_name(character)).next();
            name.filter(|_| ["struct", "enum", "trait", "type"].contains(&keyword))
        })
    }
}
