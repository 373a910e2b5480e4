//! The settings that every kind of table has.

use std::time::Duration;

use super::number::Mark;

/// Whether the first row of a table names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It does if it has the names that are wanted, or words above a column of numbers. It does not if
    /// it has a number, or if its cells come again below. Anything else is an error.
    #[default]
    Detect,
    /// It does.
    Present,
    /// It is data. The columns are then named `1`, `2` and so on.
    Absent,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ReadOptions {
    pub header: Header,
    pub columns: Option<Vec<String>>,
    pub mark: Option<Mark>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    pub comments: Option<bool>,
    pub clock_unit: Option<Duration>,
}

/// The builder methods of a format that has a field of `options`.
macro_rules! table_options {
    () => {
        /// Says whether the file has a header, where it leaves that in doubt.
        pub fn header(mut self, header: $crate::Header) -> Self {
            self.options.header = header;
            self
        }

        /// Names the columns of a file that has no header. With `header(Header::Present)`, these
        /// names replace the file's own.
        pub fn columns(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
            self.options.columns = Some(names.into_iter().map(Into::into).collect());
            self
        }

        /// Reads `1.234` as a fraction and `1,234` as a whole number, where a file leaves it in doubt.
        pub fn decimal_point(mut self) -> Self {
            self.options.mark = Some($crate::input::number::Mark::Point);
            self
        }

        /// Reads `1,234` as a fraction and `1.234` as a whole number, where a file leaves it in doubt.
        pub fn decimal_comma(mut self) -> Self {
            self.options.mark = Some($crate::input::number::Mark::Comma);
            self
        }

        /// Reads text in another encoding than UTF-8, such as `windows-1252`. The names are those of
        /// the [Encoding Standard](https://encoding.spec.whatwg.org/#names-and-labels).
        pub fn encoding(mut self, name: &str) -> Self {
            self.options.encoding = Some(name.to_owned());
            self
        }

        /// Chooses the sheet of a workbook that has several. A text file ignores it.
        pub fn sheet(mut self, name: &str) -> Self {
            self.options.sheet = Some(name.to_owned());
            self
        }

        /// Says whether lines that start with `#` or `%` are comments, where some look like rows.
        pub fn comments(mut self, are_comments: bool) -> Self {
            self.options.comments = Some(are_comments);
            self
        }

        /// Reads a time of day or a duration, such as `06:30`, as a number of this unit.
        pub fn clock_unit(mut self, unit: ::std::time::Duration) -> Self {
            self.options.clock_unit = Some(unit);
            self
        }
    };
}

pub(super) use table_options;
