//! Reading tables, matrices, arrival logs and edge lists.

mod edge_lists;
mod experiments;
mod forms;
mod logs;
mod matrices;
mod networks;
mod tables;
mod workbooks;

use std::fmt::Debug;

use modelly::TableError;

#[track_caller]
fn assert_refused(result: Result<impl Debug, TableError>, line: Option<usize>, words: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.line(), line, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}
