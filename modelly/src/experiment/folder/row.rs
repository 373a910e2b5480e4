//! Rows as tuples, as bytes in the journal, and as cells on their way to a file.

use crate::experiment::error::Result;
use crate::experiment::results::{Schema, Type, Value};
use crate::world::Id;

/// What a cell of a [`Table`](crate::experiment::Table) can hold: a number, `bool`, text, or an agent's [`Id`],
/// which is written as its number.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a column of a table",
    note = "record a number, `bool`, `&str`, `String` or `Id`"
)]
pub trait Column {
    #[doc(hidden)]
    const TYPE: Type;

    #[doc(hidden)]
    fn encode(&self, bytes: &mut Vec<u8>);
}

macro_rules! numeric_columns {
    ($($type:ident as $wide:ty: $($narrow:ty),+;)+) => {$($(
        impl Column for $narrow {
            const TYPE: Type = Type::$type;

            #[inline]
            #[allow(clippy::cast_lossless, reason = "`usize` has no `From`")]
            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&(*self as $wide).to_le_bytes());
            }
        }
    )+)+};
}

numeric_columns! {
    Flag as u8: bool;
    Integer as i64: i8, i16, i32, i64, isize, u8, u16, u32;
    Count as u64: u64, usize;
    Number as f64: f32, f64;
}

impl<A> Column for Id<A> {
    const TYPE: Type = Type::Integer;

    #[inline]
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.number().encode(bytes);
    }
}

impl Column for &str {
    const TYPE: Type = Type::Text;

    #[inline]
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.len().encode(bytes);
        bytes.extend_from_slice(self.as_bytes());
    }
}

impl Column for String {
    const TYPE: Type = Type::Text;

    #[inline]
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.as_str().encode(bytes);
    }
}

/// A tuple of up to twelve [`Column`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a row",
    note = "a row is a tuple of up to twelve numbers, `bool`s, texts and ids; for one, write `(value,)`"
)]
pub trait Row {
    /// An array with a name for each column.
    type Names<'a>: AsRef<[&'a str]>;

    #[doc(hidden)]
    const TYPES: &'static [Type];

    #[doc(hidden)]
    fn encode(&self, bytes: &mut Vec<u8>);
}

macro_rules! tuple_rows {
    ([$($done:tt)*]) => {};
    ([$($column:ident $position:tt)*] $next:ident $last:tt $($rest:tt)*) => {
        impl<$($column: Column,)* $next: Column> Row for ($($column,)* $next,) {
            type Names<'a> = [&'a str; $last + 1];
            const TYPES: &'static [Type] = &[$($column::TYPE,)* $next::TYPE];

            #[inline]
            fn encode(&self, bytes: &mut Vec<u8>) {
                $(self.$position.encode(bytes);)*
                self.$last.encode(bytes);
            }
        }

        tuple_rows!([$($column $position)* $next $last] $($rest)*);
    };
}

tuple_rows!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

#[derive(Clone, Copy)]
pub(crate) enum Datum<'a> {
    Flag(bool),
    Integer(i64),
    Count(u64),
    /// NaN stands for no value.
    Number(f64),
    Text(&'a str),
}

impl<'a> Datum<'a> {
    /// Takes a cell from the front of `bytes`.
    #[inline]
    pub fn decode(of: Type, bytes: &mut &'a [u8]) -> Option<Self> {
        let mut word = || bytes.split_off(..8)?.try_into().ok();
        Some(match of {
            Type::Flag => Self::Flag(*bytes.split_off_first()? != 0),
            Type::Integer => Self::Integer(i64::from_le_bytes(word()?)),
            Type::Count => Self::Count(u64::from_le_bytes(word()?)),
            Type::Number => Self::Number(f64::from_le_bytes(word()?)),
            Type::Text => {
                let length = usize::try_from(u64::from_le_bytes(word()?)).ok()?;
                Self::Text(str::from_utf8(bytes.split_off(..length)?).ok()?)
            }
        })
    }
}

/// Calls `visit` with each row of a chunk, after the cells of `key`. False if the chunk is damaged.
#[inline]
pub(crate) fn decode_rows<'a>(
    schema: &Schema,
    mut chunk: &'a [u8],
    key: &[Datum<'a>],
    mut visit: impl FnMut(&mut Vec<Datum<'a>>) -> Result<()>,
) -> Result<bool> {
    let mut row = key.to_vec();
    while !chunk.is_empty() {
        row.truncate(key.len());
        for &(_, of) in &schema.columns {
            let Some(cell) = Datum::decode(of, &mut chunk) else {
                return Ok(false);
            };
            row.push(cell);
        }
        visit(&mut row)?;
    }
    Ok(true)
}

impl<'a> From<&'a Value> for Datum<'a> {
    fn from(value: &'a Value) -> Self {
        match *value {
            Value::Flag(flag) => Self::Flag(flag),
            Value::Integer(integer) => Self::Integer(integer),
            Value::Number(number) => Self::Number(number),
            Value::Text(ref text) => Self::Text(text),
        }
    }
}
