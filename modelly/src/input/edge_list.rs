//! Edge lists as people and programs save them.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::cache::read_once;
use super::cell::InputCell;
use super::edge_columns::{EdgeColumns, usual_ends};
use super::error::{TableError, TableResult};
use super::graph_formats::Preamble;
use super::layout::Wanted;
use super::names::is_alike;
use super::options::{Header, ReadOptions, table_options};
use super::sheet::InputSheet;
use super::source::{Text, read_all};
use crate::space::state::{EdgeList, MOST_EDGES};

/// What is read for each edge: `()` for nothing, or a number or anything else that one cell can hold.
pub trait Weight: DeserializeOwned {}

impl<E: DeserializeOwned> Weight for E {}

/// Reads a file with an edge on each row: two ids, and unless `E` is `()` a weight.
///
/// The file may be any that [`read_table`](crate::read_table) reads, or in the Matrix Market, TNTP or
/// KONECT format. If it has more columns than an edge needs, its header must make plain which is which,
/// or an [`EdgeFormat`] must name them.
///
/// Ids are compared as text, except that `7.0` is `7`. Nodes are numbered as they first appear.
///
/// # Errors
/// If the file cannot be read, has no edges or over 2^28, or leaves its columns in doubt, or at the
/// first cell that is bad.
pub fn read_edges<E: Weight + Clone + Send + Sync + 'static>(
    path: impl AsRef<Path>,
) -> Result<EdgeList<E>, TableError> {
    EdgeFormat::new().read(path)
}

/// The options of [`read_edges`], for a file that needs any.
///
/// ```
/// let text = "call,caller,callee,seconds,cost\n1,ann,bob,35,0.2\n";
/// let format = modelly::EdgeFormat::new().ends("caller", "callee").weight("seconds");
/// let calls = format.parse::<f64>(text)?;
/// assert_eq!((calls.names(), calls.edges()), (&["ann".into(), "bob".into()][..], &[(0, 1, 35.0)][..]));
/// # Ok::<(), modelly::TableError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct EdgeFormat {
    chosen: EdgeColumns,
    options: ReadOptions,
}

impl EdgeFormat {
    /// The format that [`read_edges`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the columns that an edge leads from and to. Without a header they are `1`, `2` and so on.
    pub fn ends(mut self, source: &str, target: &str) -> Self {
        self.chosen.ends = Some([source, target].map(str::to_owned));
        self
    }

    /// Names the column of the weights.
    pub fn weight(mut self, column: &str) -> Self {
        self.chosen.weight = Some(column.to_owned());
        self
    }

    table_options!();

    /// Reads a file. In an experiment, a file that is a parameter is read once for all runs.
    ///
    /// # Errors
    /// As [`read_edges`].
    pub fn read<E: Weight + Clone + Send + Sync + 'static>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<EdgeList<E>, TableError> {
        read_once(path.as_ref(), self, |bytes| self.parse(bytes))
    }

    /// Reads an edge list that is in memory.
    ///
    /// # Errors
    /// As [`read_edges`].
    pub fn parse<E: Weight>(&self, bytes: impl AsRef<[u8]>) -> Result<EdgeList<E>, TableError> {
        let mut options = self.options.clone();
        let mut text = Text::decode(bytes.as_ref(), &options)?;
        let preamble = Preamble::take(&mut text, &mut options)?;
        let is_header = |names: &[String]| match &self.chosen.ends {
            // A file without a header has its columns named by number.
            Some(ends) => ends.iter().all(|end| {
                end.parse::<usize>().is_err() && names.iter().any(|name| is_alike(name, end))
            }),
            None => usual_ends(names).is_some(),
        };
        let sheet = InputSheet::new(text, &options, Wanted::InOrder(2, &is_header))?;
        if sheet.columns().is_empty() {
            return Err(TableError::new("there are no edges"));
        }
        let (ends, weight) = self.chosen.find(&sheet, size_of::<E>() > 0)?;

        let (mut nodes, mut edges) = (Nodes::new(preamble.nodes), Vec::new());
        sheet.for_each_row(|row| {
            if edges.len() == MOST_EDGES as usize {
                return Err(TableError::new("there are more than 2^28 edges"));
            }
            let cell = |column| InputCell::of(&sheet, row, column);
            let (source, target) = (nodes.number(cell(ends[0]))?, nodes.number(cell(ends[1]))?);
            let data = match weight {
                Some(column) => E::deserialize(cell(column))?,
                None => E::deserialize(serde::de::value::UnitDeserializer::<TableError>::new())?,
            };
            edges.push((source, target, data));
            Ok(())
        })?;
        match (edges.len(), preamble.edges) {
            (0, _) => Err(TableError::new("there are no edges")),
            (found, Some(declared)) if found != declared => Err(TableError::new(format_args!(
                "the file declares {declared} edges, but has {found}"
            ))),
            _ => Ok(EdgeList {
                is_symmetric: preamble.is_symmetric,
                ..EdgeList::new(nodes.names, edges)
            }),
        }
    }
}

impl<E: Weight> EdgeList<E> {
    /// Reads an edge list from a stream, as [`read_edges`] does from a file.
    ///
    /// ```
    /// use modelly::{EdgeList, Header};
    ///
    /// let text = "from;to;km\nLeeds;York;39\nYork;Hull;61\n";
    /// let roads: EdgeList<f64> = EdgeList::read_csv(text.as_bytes(), Header::Detect)?;
    /// assert_eq!(roads.names(), ["Leeds", "York", "Hull"]);
    /// assert_eq!(roads.edges(), [(0, 1, 39.0), (1, 2, 61.0)]);
    /// # Ok::<(), modelly::TableError>(())
    /// ```
    ///
    /// # Errors
    /// As [`read_edges`].
    pub fn read_csv(reader: impl Read, header: Header) -> Result<Self, TableError> {
        EdgeFormat::new().header(header).parse(read_all(reader)?)
    }
}

/// Numbers the ids of nodes. The maps are never iterated, so their order cannot affect a result.
#[derive(Default)]
struct Nodes {
    names: Vec<String>,
    /// Whether the file has declared its nodes, so that there can be no others.
    is_closed: bool,
    /// Most ids are whole numbers, which are found without a second fetch from memory for their text.
    by_number: FxHashMap<u32, u32>,
    by_text: FxHashMap<Box<str>, u32>,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "edges and declared nodes are limited"
)]
impl Nodes {
    fn new(declared: Option<usize>) -> Self {
        let numbers = 1..=declared.unwrap_or(0) as u32;
        Self {
            names: numbers.clone().map(|number| number.to_string()).collect(),
            is_closed: declared.is_some(),
            by_number: numbers.zip(0..).collect(),
            ..Self::default()
        }
    }

    #[inline]
    fn number(&mut self, cell: InputCell<'_>) -> TableResult<usize> {
        // A data frame writes one column of whole numbers with a point if it ever had a gap.
        let whole = cell
            .text
            .strip_suffix(".0")
            .filter(|whole| whole.parse::<i64>().is_ok());
        let id = whole.unwrap_or(cell.text);
        // `07` and `+7` are other ids than `7`.
        let number = id
            .parse::<u32>()
            .ok()
            .filter(|_| id == "0" || !id.starts_with(['0', '+']));
        let known = match number {
            Some(number) => self.by_number.get(&number),
            None => self.by_text.get(id),
        };
        if let Some(&known) = known {
            return Ok(known as usize);
        }
        if self.is_closed {
            return Err(cell.blame(format_args!(
                "the file declares nodes from 1 to {}",
                self.names.len()
            )));
        }
        // `NA` is an id like any other, since it is also a place and a name.
        if ["", "#N/A", "N/A", "NULL", "NaN", "<NA>"].contains(&id) || id.contains(char::is_control)
        {
            return Err(cell.blame("expected the id of a node"));
        }
        let next = self.names.len();
        match number {
            Some(number) => self.by_number.insert(number, next as u32),
            None => self.by_text.insert(id.into(), next as u32),
        };
        self.names.push(id.to_owned());
        Ok(next)
    }
}
