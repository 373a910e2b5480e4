//! The source keeps the rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};

use crate::files::{SourceFile, source_files};

const ARCHITECTURE: &str = include_str!("../../docs/architecture.md");

/// The modules of the table, each with the number of its row.
fn rows() -> BTreeMap<&'static str, usize> {
    let table = (ARCHITECTURE.lines()).skip_while(|line| !line.starts_with("| Modules |"));
    let cells = table.map_while(|row| row.split('|').nth(1)).enumerate();
    cells
        .flat_map(|(row, cell)| (cell.split('`').skip(1).step_by(2)).map(move |name| (name, row)))
        .collect()
}

/// The longest entry of the table that a path lies within.
fn layer_of<'t>(path: &[String], rows: &BTreeMap<&'t str, usize>) -> Option<(&'t str, usize)> {
    let prefixes = (1..=path.len())
        .rev()
        .map(|length| path[..length].join("::"));
    let mut found = prefixes.filter_map(|prefix| rows.get_key_value(&*prefix));
    found.next().map(|(&name, &row)| (name, row))
}

#[test]
fn the_table_lists_every_module_and_no_other() {
    let rows = rows();
    let layer = |file: &SourceFile| layer_of(&file.module, &rows).expect("it is in the table").0;
    let found: BTreeSet<_> = source_files().iter().map(layer).collect();
    assert_eq!(found, rows.keys().copied().collect());
}

#[test]
fn a_module_imports_only_from_rows_above_its_own() {
    let rows = rows();
    // A model's traits and the handles that their methods take have to name each other.
    let is_core = |name| rows[name] == rows["world"];
    let mut violations = BTreeSet::new();
    for file in source_files() {
        let (own, own_row) = layer_of(&file.module, &rows).unwrap();
        for path in file.imports() {
            // A name from the crate's root could be anything.
            let (other, row) = layer_of(&path, &rows).unwrap_or(("the root", usize::MAX));
            let is_within = other.starts_with(own);
            if row >= own_row && !is_within && !(is_core(own) && is_core(other)) {
                violations.insert(format!("{} imports {other}", file.name()));
            }
        }
    }
    assert_eq!(violations, BTreeSet::new());
}

#[test]
fn the_state_of_a_feature_never_names_the_world_or_its_handles() {
    let files = source_files();
    let states = files
        .iter()
        .filter(|file| file.module.get(1).is_some_and(|name| name == "state"));
    let states: Vec<_> = states
        .filter(|file| file.module[0] != "checkpoint")
        .collect();
    assert!(states.len() > 20);
    for file in states {
        for name in ["World", "Live", "View", "Context", "world"] {
            assert!(
                !file.words().any(|word| word == name),
                "{} names {name}",
                file.name()
            );
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let files = source_files();
    let file_of = |path: &[String]| {
        let within = files.iter().filter(|file| path.starts_with(&file.module));
        within.max_by_key(|file| file.module.len())
    };
    let is_nested = |a: &[String], b: &[String]| a.starts_with(b) || b.starts_with(a);
    let mut imports: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for file in &files {
        let others = file.imports().filter_map(|path| file_of(&path));
        let others = others.filter(|other| !is_nested(&other.module, &file.module));
        imports.insert(file.name(), others.map(SourceFile::name).collect());
    }
    // Files that import nothing that is left are struck off, until only cycles remain.
    while let Some(leaf) = imports.iter().find(|(_, others)| others.is_empty()) {
        let leaf = leaf.0.clone();
        imports.remove(&leaf);
        for others in imports.values_mut() {
            others.remove(&leaf);
        }
    }
    assert_eq!(imports, BTreeMap::new());
}

#[test]
fn no_two_types_have_one_name() {
    let mut homes: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in source_files() {
        for name in file.type_names() {
            homes.entry(name.to_owned()).or_default().push(file.name());
        }
    }
    homes.retain(|_, files| files.len() > 1);
    // Experiments have errors of their own, under the usual names.
    assert_eq!(
        homes.keys().collect::<Vec<_>>(),
        ["Error", "Result"],
        "{homes:?}"
    );
}
