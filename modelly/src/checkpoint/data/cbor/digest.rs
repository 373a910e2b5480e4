//! Two hashes of all that serde shows of a value: one of its contents, and one of its shape.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use serde::de::value::Error;
use serde::{Serialize, Serializer, ser};

use super::inspection;

#[derive(Default)]
pub(super) struct Digest {
    /// By this a copy is compared with its original. Unlike CBOR, it marks each `Some`. It is a sum, so
    /// the order of a hash map does not change it.
    pub checksum: u64,
    /// Values have the same shape if they differ only in the digits of their numbers. They have the
    /// same variants, lengths and text, and their numbers have the same signs and sizes in bytes.
    pub shape: u64,
}

pub(super) fn digest(value: &impl Serialize) -> Result<Digest, String> {
    let mut digest = Digest::default();
    value
        .serialize(&mut digest)
        .map_err(|why| why.to_string())?;
    Ok(digest)
}

#[expect(
    clippy::unnecessary_wraps,
    reason = "serde's methods return what these do"
)]
impl Digest {
    /// The tag makes a zero count too, since zero alone hashes to zero.
    #[inline]
    fn add_as(&mut self, value: impl Hash, shape: impl Hash) -> Result<(), Error> {
        self.checksum = self
            .checksum
            .wrapping_add(FxBuildHasher.hash_one((1_u8, value)));
        self.shape = FxBuildHasher.hash_one((self.shape, 1_u8, shape));
        Ok(())
    }

    #[inline]
    fn add(&mut self, value: impl Hash) -> Result<(), Error> {
        self.add_as(&value, &value)
    }

    /// Adds to the shape alone.
    #[inline]
    fn mark(&mut self, mark: &str) -> Result<(), Error> {
        self.shape = FxBuildHasher.hash_one((self.shape, mark));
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

macro_rules! integers {
    ($($method:ident: $type:ty),+) => {$(
        #[inline]
        fn $method(self, value: $type) -> Result<(), Error> {
            // An untagged enum takes a number for the first variant that it fits, signed or not.
            let spare_bits = value.leading_zeros().max(value.leading_ones());
            let size = (value.leading_zeros() == 0, spare_bits / 8, spare_bits % 8 == 0, value == 0);
            self.add_as(value, (<$type>::BITS, size))
        }
    )+};
}

impl Serializer for &mut Digest {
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
    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    hashed!(serialize_i128: i128, serialize_u128: u128, serialize_unit_struct: &'static str);

    fn serialize_f32(self, value: f32) -> Result<(), Error> {
        self.serialize_f64(value.into())
    }

    /// One NaN is as good as another.
    fn serialize_f64(self, value: f64) -> Result<(), Error> {
        let shape = (value.classify() as u8, value.is_sign_negative());
        self.add_as((!value.is_nan()).then_some(value.to_bits()), shape)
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
        impl ser::$trait for &mut Digest {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Result<(), Error> {
                value.serialize(&mut **self)
            })+

            fn end(self) -> Result<(), Error> {
                self.mark("")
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

        fn skip_field(&mut self, name: &'static str) -> Result<(), Error> {
            inspection::allow_absent_fields();
            self.mark(name)
        }
    }
}
