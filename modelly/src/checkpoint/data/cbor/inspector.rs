//! Passes a value's deserialization through unchanged, and shows each type in it to the inspection.

use std::any::type_name;
use std::fmt;

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::inspection;
use super::inspection::FieldsRead;

/// A `T` that is inspected as it is read, if an inspection is under way.
pub(super) struct Inspected<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Inspected<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if inspection::is_on() {
            T::deserialize(Inspector(deserializer)).map(Self)
        } else {
            T::deserialize(deserializer).map(Self)
        }
    }
}

/// Wraps a deserializer, a seed, or the access to an enum.
struct Inspector<X>(X);

/// Wraps a visitor. For a struct that derives `Deserialize`, it has the number of fields listed.
struct Visiting<V>(V, Option<usize>);

/// Wraps the access to a sequence or a map, and counts its values.
struct Counting<A>(A, FieldsRead);

impl<V> Visiting<V> {
    /// A visitor written by hand may build its value from anything, so its size tells nothing.
    fn of_struct(visitor: V, fields: usize) -> Self {
        let is_derived = type_name::<V>().contains("::__Visitor");
        Self(visitor, is_derived.then_some(fields))
    }
}

macro_rules! deserialize {
    ($($method:ident($($argument:ident: $type:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.0.$method($($argument,)* Visiting(visitor, None))
        }
    )+};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Inspector<D> {
    type Error = D::Error;

    deserialize! {
        deserialize_any() deserialize_ignored_any() deserialize_identifier() deserialize_bool()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_char() deserialize_str()
        deserialize_string() deserialize_bytes() deserialize_byte_buf() deserialize_option()
        deserialize_unit() deserialize_seq() deserialize_map() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let visitor = Visiting::of_struct(visitor, fields.len());
        self.0.deserialize_struct(name, fields, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: usize,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let visitor = Visiting::of_struct(visitor, fields);
        self.0.deserialize_tuple_struct(name, fields, visitor)
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

macro_rules! visit {
    ($($method:ident($($value:ident: $type:ty)?))+) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<V::Value, E> {
            self.0.$method($($value)?)
        }
    )+};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Visiting<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    visit! {
        visit_none() visit_unit() visit_bool(v: bool) visit_char(v: char)
        visit_i8(v: i8) visit_i16(v: i16) visit_i32(v: i32) visit_i64(v: i64) visit_i128(v: i128)
        visit_u8(v: u8) visit_u16(v: u16) visit_u32(v: u32) visit_u64(v: u64) visit_u128(v: u128)
        visit_f32(v: f32) visit_f64(v: f64)
        visit_str(v: &str) visit_borrowed_str(v: &'de str) visit_string(v: String)
        visit_bytes(v: &[u8]) visit_borrowed_bytes(v: &'de [u8]) visit_byte_buf(v: Vec<u8>)
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(Inspector(inner))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<V::Value, D::Error> {
        self.0.visit_newtype_struct(Inspector(inner))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(Inspector(access))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        let mut access = Counting(access, FieldsRead::default());
        checked(self.0.visit_seq(&mut access)?, self.1, &access.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, access: A) -> Result<V::Value, A::Error> {
        let mut access = Counting(access, FieldsRead::default());
        checked(self.0.visit_map(&mut access)?, self.1, &access.1)
    }
}

fn checked<T, E: Error>(value: T, listed: Option<usize>, read: &FieldsRead) -> Result<T, E> {
    let verdict = match listed {
        Some(listed) => inspection::check_struct::<T>(listed, read),
        None => inspection::check_collection::<T>(),
    };
    verdict.map(|()| value).map_err(E::custom)
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Inspector<S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        inspection::check_value::<S::Value>().map_err(D::Error::custom)?;
        self.0.deserialize(Inspector(deserializer))
    }
}

impl<A> Counting<A> {
    fn count<T>(&mut self, _: &T) {
        self.1.count += 1;
        self.1.bytes += size_of::<T>();
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Counting<A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        let element = self.0.next_element_seed(Inspector(seed))?;
        Ok(element.inspect(|element| self.count(element)))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Counting<A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.0.next_key_seed(Inspector(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        let value = self.0.next_value_seed(Inspector(seed));
        value.inspect(|value| self.count(value))
    }
}

impl<'de, A: EnumAccess<'de>> EnumAccess<'de> for Inspector<A> {
    type Error = A::Error;
    type Variant = Inspector<A::Variant>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Self::Variant), A::Error> {
        let (variant, access) = self.0.variant_seed(seed)?;
        Ok((variant, Inspector(access)))
    }
}

impl<'de, A: VariantAccess<'de>> VariantAccess<'de> for Inspector<A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        self.0.unit_variant()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        self.0.newtype_variant_seed(Inspector(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.tuple_variant(length, Visiting(visitor, None))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, A::Error> {
        self.0.struct_variant(fields, Visiting(visitor, None))
    }
}
