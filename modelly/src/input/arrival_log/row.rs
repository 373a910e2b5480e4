//! Deserialising a row. The csv crate's own way knows only Rust's spelling of names and values.

use std::any::type_name;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::number::Mark;
use super::sheet::is_alike;
use super::{LogError, number};

pub(super) struct LogRow<I>(pub I);

#[derive(Clone, Copy)]
pub(super) struct LogCell<'a> {
    pub column: &'a str,
    pub text: &'a str,
    pub mark: Option<Mark>,
    pub is_comma_separated: bool,
}

impl LogCell<'_> {
    pub fn blame(self, fault: impl Display) -> LogError {
        LogError::in_cell(self.column, self.text, fault)
    }

    pub fn float<T: FromStr>(self) -> Result<T, LogError> {
        // Where commas part the cells, `1.234` is the ordinary way to write a fraction.
        let is_ordinary = self.is_comma_separated && !self.text.contains(',');
        let mark = self.mark.or(is_ordinary.then_some(Mark::Point));
        Self { mark, ..self }.number()
    }

    fn number<T: FromStr>(self) -> Result<T, LogError> {
        let plain = number::plain(self.text, self.mark).map_err(|fault| self.blame(fault))?;
        let misfit = |_| self.blame(format_args!("this does not fit `{}`", type_name::<T>()));
        plain.parse().map_err(misfit)
    }
}

/// The one of a struct's fields or an enum's variants that is meant, or else the text as it is.
fn spelt<'a>(text: &'a str, names: &[&'a str]) -> &'a str {
    let mut alike = names.iter().filter(|name| is_alike(name, text));
    match (alike.next(), alike.next()) {
        (Some(name), None) => name,
        _ => text,
    }
}

impl<'de, 'a, I: Iterator<Item = LogCell<'a>>> Deserializer<'de> for LogRow<I> {
    type Error = LogError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
        self.deserialize_struct("", &[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, LogError> {
        let entries = self.0.map(|cell| (spelt(cell.column, fields), cell));
        visitor.visit_map(MapDeserializer::new(entries))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl IntoDeserializer<'_, LogError> for LogCell<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! numbers {
    ($read:ident: $($method:ident $visit:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
            visitor.$visit(self.$read()?).map_err(|fault: LogError| self.blame(fault))
        }
    )*};
}

impl<'de> Deserializer<'de> for LogCell<'_> {
    type Error = LogError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
        let value = visitor.visit_str(self.text);
        value.map_err(|fault: LogError| self.blame(fault))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
        match self.text.to_lowercase().as_str() {
            "true" | "yes" | "y" | "1" => visitor.visit_bool(true),
            "false" | "no" | "n" | "0" => visitor.visit_bool(false),
            _ => Err(self.blame("expected true or false, yes or no, or 1 or 0")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LogError> {
        if self.text.is_empty() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, LogError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, LogError> {
        let value = visitor.visit_enum(StrDeserializer::new(spelt(self.text, variants)));
        value.map_err(|fault: LogError| self.blame(fault))
    }

    numbers! { number:
        deserialize_i8 visit_i8,
        deserialize_i16 visit_i16,
        deserialize_i32 visit_i32,
        deserialize_i64 visit_i64,
        deserialize_i128 visit_i128,
        deserialize_u8 visit_u8,
        deserialize_u16 visit_u16,
        deserialize_u32 visit_u32,
        deserialize_u64 visit_u64,
        deserialize_u128 visit_u128,
    }

    numbers! { float:
        deserialize_f32 visit_f32,
        deserialize_f64 visit_f64,
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct
        identifier ignored_any
    }
}
