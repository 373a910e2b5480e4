//! Edge lists as people save them.

use std::io::{self, BufRead, BufReader, Read};

use csv::{ReaderBuilder, StringRecord, Terminator, Trim};
use rustc_hash::FxHashMap;

use crate::space::state::{EdgeList, MOST_EDGES};

/// In bytes. A file of something else may have no line break at all.
const LONGEST_LINE: u64 = 1 << 20;

/// Whether the first row of an edge list names its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    /// It does if it has usual names, such as `source` and `target`, or words above columns of
    /// numbers. It does not if its ids are numbers or come again. Anything else is an error.
    Detect,
    /// It does.
    Present,
    /// It is an edge.
    Absent,
}

/// What is read for each edge: `()` for nothing, or `f64` for its weight.
pub trait Weight: Sized {
    /// None if the field will not do.
    #[doc(hidden)]
    fn parse(field: &str) -> Option<Self>;
}

impl Weight for () {
    fn parse(_: &str) -> Option<()> {
        Some(())
    }
}

impl Weight for f64 {
    fn parse(field: &str) -> Option<f64> {
        field.parse().ok().filter(|weight: &f64| weight.is_finite())
    }
}

/// Why an edge list could not be read, and on which line.
#[derive(thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct EdgeListError {
    line: usize,
    cause: Cause,
}

impl EdgeListError {
    /// The line, counting from 1.
    #[must_use]
    pub fn line(&self) -> usize {
        self.line
    }
}

/// The same as `Display`, since this is what `main` and `unwrap` print.
impl std::fmt::Debug for EdgeListError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("{0}")]
    Unreadable(io::Error),
    #[error("{0}")]
    Malformed(csv::Error),
    #[error(
        "a field holds a line break or a control character; \
         close any open quote, and save the file as UTF-8 with LF or CRLF"
    )]
    Control,
    #[error(
        "an edge needs two ids, with a comma, semicolon, tab or space between; \
         start a title or comment with `#`"
    )]
    TooFew,
    #[error(
        "there are {found} fields, but {expected} on line {first}; \
         quote an id that holds the separator, and start a title or comment with `#`"
    )]
    Ragged {
        found: usize,
        expected: usize,
        first: usize,
    },
    #[error("an id is empty")]
    EmptyId,
    #[error("the weight is `{0}`, but must be a finite number, such as 0.5")]
    BadWeight(String),
    #[error(
        "`{0}` and `{1}` could be a header or an edge; \
         name the columns `source` and `target`, or pass `Header::Present` or `Header::Absent`"
    )]
    Ambiguous(String, String),
    #[error("the header comes again")]
    SecondHeader,
    #[error("there are no edges")]
    Empty,
    #[error("there are more than 2^28 edges")]
    TooMany,
    #[error("the line is over the limit of 1 MiB; put each edge on its own, ended by LF or CRLF")]
    TooLong,
}

impl Cause {
    fn at(self, line: usize) -> EdgeListError {
        EdgeListError { line, cause: self }
    }
}

const SOURCES: &[&str] = &[
    "source",
    "from",
    "src",
    "node1",
    "id1",
    "sourceid",
    "fromnodeid",
];
const TARGETS: &[&str] = &[
    "target", "to", "dst", "node2", "id2", "targetid", "tonodeid",
];

impl<E: Weight> EdgeList<E> {
    /// Reads UTF-8 text with an edge on each line: two ids, and for an `EdgeList<f64>` a weight.
    ///
    /// Ids are names or numbers, and are compared as text, except that `7.0` is `7`. Nodes are
    /// numbered as they first appear.
    ///
    /// Fields are separated by tabs, semicolons, commas or spaces. Blank lines are skipped, and so
    /// are those that start with `#` or `%`. A header may put the columns `source`, `target` and
    /// `weight` in any order, among others.
    ///
    /// ```
    /// use modelly::{EdgeList, Header};
    ///
    /// let text = "from;to;km\nLeeds;York;39\nYork;Hull;61\n";
    /// let roads: EdgeList<f64> = EdgeList::read_csv(text.as_bytes(), Header::Detect)?;
    /// assert_eq!(roads.names(), ["Leeds", "York", "Hull"]);
    /// assert_eq!(roads.edges(), [(0, 1, 39.0), (1, 2, 61.0)]);
    /// # Ok::<(), modelly::EdgeListError>(())
    /// ```
    ///
    /// # Errors
    /// With the line and the cause, if the text is not such a list, or has no edges, over 2^28 of them,
    /// or a line of over 1 MiB.
    pub fn read_csv(reader: impl Read, header: Header) -> Result<Self, EdgeListError> {
        let table = EdgeTable::read(reader)?;
        let mut rows = table.rows();
        let has_header = match header {
            Header::Detect => table.has_header()?,
            known => known == Header::Present,
        };
        let titles = if has_header {
            rows.next().transpose()?
        } else {
            None
        };
        let titles = titles.map(|(_, titles)| titles);
        let [source, target, weight] = titles.as_ref().and_then(named_columns).unwrap_or([0, 1, 2]);

        let (mut names, mut edges) = (Vec::new(), Vec::new());
        // Only ever looked up, so its order cannot affect a result.
        let mut numbers = FxHashMap::<String, usize>::default();
        let mut number = |id: &str| {
            // A data frame writes one column of whole numbers with a point if it ever had a gap.
            let whole = id
                .strip_suffix(".0")
                .filter(|whole| whole.parse::<i64>().is_ok());
            let id = whole.unwrap_or(id);
            numbers.get(id).copied().unwrap_or_else(|| {
                numbers.insert(id.to_owned(), names.len());
                names.push(id.to_owned());
                names.len() - 1
            })
        };
        for row in rows {
            let (line, row) = row?;
            if Some(&row) == titles.as_ref() {
                return Err(Cause::SecondHeader.at(line));
            }
            if row[source].is_empty() || row[target].is_empty() {
                return Err(Cause::EmptyId.at(line));
            }
            let field = row.get(weight).unwrap_or_default();
            let data = E::parse(field).ok_or_else(|| Cause::BadWeight(field.into()).at(line))?;
            edges.push((number(&row[source]), number(&row[target]), data));
        }
        if edges.is_empty() {
            return Err(Cause::Empty.at(1));
        }
        Ok(Self { names, edges })
    }
}

/// The columns of the source, the target and the weight, if a row names the first two.
fn named_columns(row: &StringRecord) -> Option<[usize; 3]> {
    let find = |words: &[&str]| {
        let plain = |title: &str| title.to_lowercase().replace(['_', ' '], "");
        row.iter().position(|title| words.contains(&&*plain(title)))
    };
    let (source, target) = (find(SOURCES)?, find(TARGETS)?);
    let weight = find(&["weight"]).unwrap_or(source.max(target) + 1);
    Some([source, target, weight])
}

/// The lines of a file that hold fields.
struct EdgeTable {
    text: String,
    /// Where in the file each line of `text` was.
    lines: Vec<usize>,
    separator: u8,
}

impl EdgeTable {
    fn read(reader: impl Read) -> Result<Self, EdgeListError> {
        let (mut text, mut lines) = (String::new(), Vec::new());
        let (mut reader, mut line) = (BufReader::new(reader), String::new());
        for number in 1.. {
            read_line(&mut reader, &mut line).map_err(|cause| cause.at(number))?;
            let Some(line) = line.lines().next() else {
                break;
            };
            let line = line.trim_start_matches('\u{feff}');
            // A spreadsheet saves an empty row as its separators.
            let is_blank = line
                .chars()
                .all(|each| each.is_whitespace() || ",;".contains(each));
            if is_blank || line.trim_start().starts_with(['#', '%']) {
                continue;
            }
            if lines.len() > MOST_EDGES as usize {
                return Err(Cause::TooMany.at(number));
            }
            text.extend([line, "\n"]);
            lines.push(number);
        }
        let splits = |&separator: &u8| {
            let first = records(&text, separator).next().and_then(Result::ok);
            first.is_some_and(|row| row.iter().filter(|field| !field.is_empty()).count() > 1)
        };
        let separator = [b'\t', b';', b','].into_iter().find(splits).unwrap_or(b' ');
        Ok(Self {
            text,
            lines,
            separator,
        })
    }

    /// Rows of one length, at least two, each with its line.
    fn rows(&self) -> impl Iterator<Item = Result<(usize, StringRecord), EdgeListError>> {
        let mut width = None;
        records(&self.text, self.separator)
            .zip(&self.lines)
            .map(move |(row, &line)| {
                let mut row = row.map_err(|error| Cause::Malformed(error).at(line))?;
                if self.separator == b' ' {
                    row = row.iter().filter(|field| !field.is_empty()).collect();
                }
                if row.as_slice().contains('"') {
                    row = row.iter().map(unquoted).collect();
                }
                let (found, expected, first) =
                    (row.len(), *width.get_or_insert(row.len()), self.lines[0]);
                let cause = if row.as_slice().contains(char::is_control) {
                    Cause::Control
                } else if found != expected {
                    Cause::Ragged {
                        found,
                        expected,
                        first,
                    }
                } else if found < 2 {
                    Cause::TooFew
                } else {
                    return Ok((line, row));
                };
                Err(cause.at(line))
            })
    }

    fn has_header(&self) -> Result<bool, EdgeListError> {
        let mut rows = self.rows();
        let Some((line, first)) = rows.next().transpose()? else {
            return Ok(false);
        };
        if named_columns(&first).is_some() {
            return Ok(true);
        }
        let is_number = |field: &str| field.parse::<f64>().is_ok();
        if first.iter().any(is_number) {
            return Ok(false);
        }
        let mut numeric: Option<Vec<bool>> = None;
        for row in rows {
            let (_, row) = row?;
            if row
                .iter()
                .take(2)
                .any(|id| id == &first[0] || id == &first[1])
            {
                return Ok(false);
            }
            let numeric = numeric.get_or_insert_with(|| vec![true; row.len()]);
            for (all, field) in numeric.iter_mut().zip(&row) {
                *all &= is_number(field);
            }
        }
        if numeric.is_some_and(|numeric| numeric.contains(&true)) {
            return Ok(true);
        }
        Err(Cause::Ambiguous(first[0].into(), first[1].into()).at(line))
    }
}

/// Puts the next line, with its ending, in place of the last. It is empty at the end of the text.
fn read_line(reader: &mut impl BufRead, line: &mut String) -> Result<(), Cause> {
    line.clear();
    let mut limited = reader.take(LONGEST_LINE + 1);
    let read = limited.read_line(line);
    // First, since the limit may have cut a character in two.
    if limited.limit() == 0 {
        return Err(Cause::TooLong);
    }
    read.map(drop).map_err(Cause::Unreadable)
}

/// The reader leaves the quotes on a field that has a space before it.
fn unquoted(field: &str) -> &str {
    let inside = field
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.unwrap_or(field)
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    ReaderBuilder::new()
        .delimiter(separator)
        .terminator(Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .from_reader(text.as_bytes())
        .into_records()
}
