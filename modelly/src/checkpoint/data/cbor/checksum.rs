//! A checksum of all that serde shows of a value, by which a copy is compared with its original.
//!
//! Unlike CBOR, it marks each `Some`. It is a sum, so the order of a hash map does not change it.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

use super::inspection;

pub(super) fn checksum(value: &impl Serialize) -> Result<u64, String> {
    let mut sum = Sum(0);
    value.serialize(&mut sum).map_err(|why| why.to_string())?;
    Ok(sum.0)
}

struct Sum(u64);

#[expect(
    clippy::unnecessary_wraps,
    reason = "serde's methods return what these do"
)]
impl Sum {
    /// The tag makes a zero count too, since zero alone hashes to zero.
    fn add(&mut self, value: impl Hash) -> Result<(), Error> {
        self.0 = self.0.wrapping_add(FxBuildHasher.hash_one((1_u8, value)));
        Ok(())
    }

    fn open(&mut self, variant: u32) -> Result<&mut Self, Error> {
        self.add(variant).map(|()| self)
    }
}

macro_rules! hashed {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, value: $type) -> Result<(), Error> {
            self.add(value)
        }
    )+};
}

impl Serializer for &mut Sum {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    hashed!(serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_bytes: &[u8]);
    hashed!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    hashed!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    hashed!(serialize_i128: i128, serialize_u128: u128, serialize_unit_struct: &'static str);

    fn serialize_f32(self, value: f32) -> Result<(), Error> {
        self.serialize_f64(value.into())
    }

    /// One NaN is as good as another.
    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        self.add((!value.is_nan()).then_some(value.to_bits()))
    }

    fn serialize_unit(self) -> Result<(), Error> {
        self.add(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.add(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        value.serialize(self.open(1)?)
    }

    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Result<(), Error> {
        self.add(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self.open(variant)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        self.open(0)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        self.open(0)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.open(variant)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        variant: u32,
        _: &str,
        _: usize,
    ) -> Result<Self, Error> {
        self.open(variant)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($trait:ident { $($method:ident($($key:ty)?)),+ $(; $more:item)? })+) => {$(
        impl ser::$trait for &mut Sum {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<(), Error> {
                value.serialize(&mut **self)
            })+

            fn end(self) -> Result<(), Error> {
                Ok(())
            }

            $($more)?
        }
    )+};
}

compounds! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key(), serialize_value() }
    SerializeStructVariant { serialize_field(&'static str) }
    SerializeStruct {
        serialize_field(&'static str);

        fn skip_field(&mut self, _: &'static str) -> Result<(), Error> {
            inspection::allow_absent_fields();
            Ok(())
        }
    }
}
