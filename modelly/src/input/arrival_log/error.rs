use std::fmt;
use std::path::{Path, PathBuf};

/// Why a log could not be read, and where.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct LogError {
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

impl LogError {
    /// The line on which the bad row starts, counting from 1. None if no one row is at fault.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self {
            path: None,
            line: None,
            message: message.to_string(),
        }
    }

    /// Blames the line of the text that holds this byte.
    pub(super) fn at(self, text: &str, byte: usize) -> Self {
        let before = &text[..byte];
        let breaks = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
        let line = Some(breaks + 1);
        Self { line, ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        let path = Some(path.to_owned());
        Self { path, ..self }
    }

    pub(super) fn in_cell(column: &str, cell: &str, fault: impl fmt::Display) -> Self {
        if cell.is_empty() {
            return Self::new(format_args!("column `{column}` is empty: {fault}"));
        }
        // A cell can be as long as the file.
        Self::new(format_args!("`{cell:.60}` in column `{column}`: {fault}"))
    }
}

impl fmt::Display for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.message)
    }
}

/// The same as `Display`, since this is what `main` and `unwrap` print.
impl fmt::Debug for LogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::de::Error for LogError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format_args!("the row has no cell in a column `{field}`"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(format_args!("two columns are named `{field}`"))
    }
}
