//! Deserialising a row: into a struct by the names of its columns, or into a tuple by their order.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::cell::InputCell;
use super::error::{TableError, TableResult};
use super::layout::Wanted;
use super::names::is_nearly;
use super::names::spelt;
use super::records::Records;
use super::sheet::InputSheet;

/// What a type of row takes from a table.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the shape of a row")]
pub(super) enum Shape {
    /// `()` takes nothing.
    Nothing,
    Struct(&'static [&'static str]),
    /// A map, or a struct with a flattened field, takes every column by name.
    Map,
    Tuple(usize),
    List,
    /// A number, a text or an enum is a table of one column.
    Single,
}

impl Shape {
    /// Serde tells a deserializer what it wants, so this asks with one that only listens.
    pub fn of<R: DeserializeOwned>() -> Self {
        R::deserialize(Listener).err().unwrap_or(Self::Nothing)
    }

    pub fn wanted(self) -> Wanted<'static> {
        match self {
            Self::Struct(fields) => Wanted::Named(fields),
            Self::Map => Wanted::InOrder(2, &|_| true),
            Self::Tuple(width) => Wanted::InOrder(width, &|_| false),
            Self::List | Self::Nothing => Wanted::InOrder(2, &|_| false),
            Self::Single => Wanted::InOrder(1, &|_| false),
        }
    }
}

impl de::Error for Shape {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Single
    }
}

struct Listener;

macro_rules! answer {
    ($($method:ident($($argument:tt: $type:ty),*) => $shape:expr,)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* _: V) -> Result<V::Value, Shape> {
            Err($shape)
        }
    )*};
}

impl<'de> Deserializer<'de> for Listener {
    type Error = Shape;

    answer! {
        deserialize_any() => Shape::Single,
        deserialize_unit() => Shape::Nothing,
        deserialize_unit_struct(_: &'static str) => Shape::Nothing,
        deserialize_struct(_: &'static str, fields: &'static [&'static str]) => Shape::Struct(fields),
        deserialize_map() => Shape::Map,
        deserialize_tuple(width: usize) => Shape::Tuple(width),
        deserialize_tuple_struct(_: &'static str, width: usize) => Shape::Tuple(width),
        deserialize_seq() => Shape::List,
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        newtype_struct enum identifier ignored_any
    }
}

/// Which columns go where in a row. It is worked out once for a table.
pub(super) struct RowReader<'a> {
    sheet: &'a InputSheet<'a>,
    shape: Shape,
    /// Each column that is read, with its name as the row's type spells it.
    columns: Vec<(usize, &'a str)>,
}

impl<'a> RowReader<'a> {
    pub fn new(sheet: &'a InputSheet<'a>, shape: Shape) -> TableResult<Self> {
        let has_names = sheet.layout.header.is_some() || sheet.options.columns.is_some();
        let (shape, fields) = match shape {
            Shape::Struct(fields) if has_names => (shape, fields),
            Shape::Struct(fields) => (Shape::Tuple(fields.len()), &[][..]),
            _ => (shape, &[][..]),
        };
        let named = |column| (column, spelt(sheet.name(column), fields));
        let columns: Vec<_> = sheet.named_columns().into_iter().map(named).collect();
        refuse_misspelt(&columns, fields)?;
        let width = match shape {
            Shape::Tuple(width) => width,
            Shape::Single => 1,
            _ => columns.len(),
        };
        if width != columns.len() && !columns.is_empty() {
            return Err(TableError::new(format_args!(
                "the table has {} columns, {}, but a row takes {width} in order; to choose among them, \
                 read a struct whose fields have their names",
                columns.len(),
                sheet.list_columns()
            )));
        }
        Ok(Self {
            sheet,
            shape,
            columns,
        })
    }

    #[inline]
    pub fn read<R: DeserializeOwned>(&self, row: &Records<'_>) -> TableResult<R> {
        let cell = |&(column, _): &(usize, &str)| InputCell::of(self.sheet, row, column);
        match self.shape {
            Shape::Nothing => R::deserialize(de::value::UnitDeserializer::new()),
            Shape::Struct(_) | Shape::Map => {
                let present = self
                    .columns
                    .iter()
                    .take_while(|&&(column, _)| column < row.len());
                let read =
                    R::deserialize(MapDeserializer::new(present.map(|own| (own.1, cell(own)))));
                read.map_err(|error| self.explain(error))
            }
            Shape::Tuple(_) | Shape::List => {
                R::deserialize(SeqDeserializer::new(self.columns.iter().map(cell)))
            }
            Shape::Single => R::deserialize(cell(&self.columns[0])),
        }
    }

    /// Blames the header for a field that no row can have.
    #[cold]
    fn explain(&self, error: TableError) -> TableError {
        let missing = error.column().map(|name| self.sheet.column_named(name));
        missing.and_then(Result::err).unwrap_or(error)
    }
}

/// A field that is optional or has a default needs no column. Without this, one whose column is named a
/// little differently would be missing from every row, and nothing would say so.
fn refuse_misspelt(columns: &[(usize, &str)], fields: &[&str]) -> TableResult {
    let absent = fields
        .iter()
        .filter(|&field| columns.iter().all(|(_, name)| name != field));
    for field in absent {
        let mut unread = columns.iter().filter(|(_, name)| !fields.contains(name));
        if let Some((_, name)) = unread.find(|(_, name)| is_nearly(name, field)) {
            return Err(TableError::new(format_args!(
                "no column is named `{field}`, but one is named `{name:.60}`; rename it, or write \
                 `#[serde(rename = {name:?})]` above the field"
            )));
        }
    }
    Ok(())
}
