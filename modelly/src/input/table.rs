//! Tables of rows, and matrices.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::cache::read_once;
use super::cell::InputCell;
use super::error::{TableError, TableResult};
use super::layout::Wanted;
use super::names::is_alike;
use super::number::looks_numeric;
use super::options::{Header, ReadOptions, table_options};
use super::row::{RowReader, Shape};
use super::sheet::InputSheet;
use super::source::Text;

/// Reads a CSV file or a workbook, with one `R` for each row.
///
/// A struct takes the columns that are named like its fields, and a tuple or `Vec` takes all of them in
/// order. In an experiment, a file that is a parameter is read once and copied for each run. For the
/// options that an error may ask for, see [`TableFormat`].
///
/// ```
/// #[derive(Clone, serde::Deserialize)]
/// struct Station {
///     name: String,
///     machines: u32,
/// }
///
/// # let folder = std::env::temp_dir().join(format!("modelly-read-table-{}", std::process::id()));
/// # std::fs::create_dir_all(&folder)?;
/// # let path = folder.join("stations.csv");
/// std::fs::write(&path, "Name,Machines\nSaw,1\nMill,2\n")?;
/// let stations = modelly::read_table::<Station>(&path)?;
/// assert_eq!((&*stations[1].name, stations[1].machines), ("Mill", 2));
/// # std::fs::remove_dir_all(folder)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read or lacks a column, or at the first cell that is bad or ambiguous.
pub fn read_table<R: DeserializeOwned + Clone + Send + Sync + 'static>(
    path: impl AsRef<Path>,
) -> Result<Vec<R>, TableError> {
    TableFormat::new().read(path)
}

/// Values by the label of their row and then of their column: `minutes[&from][&to]`.
pub type Matrix<Row = String, Column = Row, T = f64> = BTreeMap<Row, BTreeMap<Column, T>>;

/// Reads a table whose first row and first column are labels. They may be texts, numbers or enums.
///
/// # Errors
/// As [`read_table`], and if a label comes twice.
pub fn read_matrix<R, C, T>(path: impl AsRef<Path>) -> Result<Matrix<R, C, T>, TableError>
where
    R: DeserializeOwned + Ord + Clone + Send + Sync + 'static,
    C: DeserializeOwned + Ord + Clone + Send + Sync + 'static,
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    TableFormat::new().read_matrix(path)
}

/// The options of [`read_table`] and [`read_matrix`], for a file that needs any.
///
/// ```
/// use std::time::Duration;
///
/// let rota = modelly::TableFormat::new()
///     .clock_unit(Duration::from_hours(1))
///     .parse::<(f64, u32)>("From;Nurses\n07:30;5\n20:00;2\n")?;
/// assert_eq!(rota, [(7.5, 5), (20.0, 2)]);
/// # Ok::<(), modelly::TableError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct TableFormat {
    options: ReadOptions,
}

impl TableFormat {
    /// The format that [`read_table`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    table_options!();

    /// Reads a file.
    ///
    /// # Errors
    /// As [`read_table`].
    pub fn read<R: DeserializeOwned + Clone + Send + Sync + 'static>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Vec<R>, TableError> {
        read_once(path.as_ref(), self, |bytes| self.parse(bytes))
    }

    /// Reads a table that is in memory, as from `include_bytes!`.
    ///
    /// # Errors
    /// As [`read_table`].
    pub fn parse<R: DeserializeOwned>(
        &self,
        bytes: impl AsRef<[u8]>,
    ) -> Result<Vec<R>, TableError> {
        let (text, shape) = (
            Text::decode(bytes.as_ref(), &self.options)?,
            Shape::of::<R>(),
        );
        let sheet = InputSheet::new(text, &self.options, shape.wanted())?;
        let (reader, mut rows) = (RowReader::new(&sheet, shape)?, Vec::new());
        sheet.for_each_row(|row| reader.read(row).map(|row| rows.push(row)))?;
        Ok(rows)
    }

    /// Reads a file of a matrix.
    ///
    /// # Errors
    /// As [`read_matrix`].
    pub fn read_matrix<R, C, T>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<Matrix<R, C, T>, TableError>
    where
        R: DeserializeOwned + Ord + Clone + Send + Sync + 'static,
        C: DeserializeOwned + Ord + Clone + Send + Sync + 'static,
        T: DeserializeOwned + Clone + Send + Sync + 'static,
    {
        read_once(path.as_ref(), self, |bytes| self.parse_matrix(bytes))
    }

    /// Reads a matrix that is in memory.
    ///
    /// # Errors
    /// As [`read_matrix`].
    pub fn parse_matrix<R, C, T>(
        &self,
        bytes: impl AsRef<[u8]>,
    ) -> Result<Matrix<R, C, T>, TableError>
    where
        R: DeserializeOwned + Ord,
        C: DeserializeOwned + Ord + Clone,
        T: DeserializeOwned,
    {
        let mut options = self.options.clone();
        if options.header == Header::Detect && options.columns.is_none() {
            options.header = Header::Present;
        }
        let text = Text::decode(bytes.as_ref(), &options)?;
        let sheet = InputSheet::new(text, &options, Wanted::InOrder(2, &|_| false))?;
        let (labels, columns) = (sheet.columns().start, column_labels::<C>(&sheet)?);
        let mut matrix = Matrix::new();
        sheet.for_each_row(|row| {
            let label = InputCell::of(&sheet, row, labels);
            if label.text.is_empty()
                || label
                    .text
                    .parse::<f64>()
                    .is_ok_and(|number| number.fract() != 0.0)
                    && !sheet.name(labels).is_empty()
            {
                return Err(label.blame(format_args!("expected the row's label; {UNLABELLED}")));
            }
            refuse_total(label)?;
            let value = |(own, &column): (&C, _)| {
                Ok((
                    own.clone(),
                    T::deserialize(InputCell::of(&sheet, row, column))?,
                ))
            };
            let values = columns.iter().map(value).collect::<TableResult<_>>()?;
            match matrix.insert(R::deserialize(label)?, values) {
                Some(_) => Err(label.blame(format_args!(
                    "an earlier row has this label too; {UNLABELLED}"
                ))),
                None => Ok(()),
            }
        })?;
        Ok(matrix)
    }
}

const UNLABELLED: &str = "a matrix without labels is read with `read_table::<Vec<f64>>`";

/// The column of each label in the header.
fn column_labels<C: DeserializeOwned + Ord>(
    sheet: &InputSheet<'_>,
) -> TableResult<BTreeMap<C, usize>> {
    let mut columns = sheet.columns();
    if columns
        .next()
        .is_none_or(|corner| looks_numeric(sheet.name(corner)))
        || columns.is_empty()
    {
        return Err(TableError::new(format_args!(
            "expected a header of labels, after a corner that is empty or a word; {UNLABELLED}"
        )));
    }
    let mut labels = BTreeMap::new();
    for column in columns {
        let label = InputCell {
            sheet,
            column,
            text: sheet.name(column),
        };
        refuse_total(label)?;
        if label.text.is_empty() || labels.insert(C::deserialize(label)?, column).is_some() {
            return Err(TableError::new(format_args!(
                "each column needs a label of its own, but they are {}",
                sheet.list_columns()
            )));
        }
    }
    Ok(labels)
}

/// A spreadsheet's sums would be taken for one more place or group.
fn refuse_total(label: InputCell<'_>) -> TableResult {
    if ["total", "totals", "grand total", "sum"]
        .iter()
        .any(|word| is_alike(label.text, word))
    {
        return Err(
            label.blame("this looks like a sum of the others; delete it, or give it another name")
        );
    }
    Ok(())
}
