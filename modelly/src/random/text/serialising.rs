//! Serde's traits. A format for people has the text, and any other has what a checkpoint stores.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

#[cfg(feature = "checkpoints")]
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, Visitor};

use super::ParseDistributionError;
#[cfg(feature = "checkpoints")]
use crate::checkpoint::format::Stored;
#[cfg(feature = "checkpoints")]
use crate::random::BadParameter;
use crate::random::{Distribution, Empirical, Mixture};

/// A table knows its own way of writing numbers, and sees from this name that one will do.
pub(crate) const NUMBER_OR_TEXT: &str = "Distribution";

trait Textual: FromStr<Err = ParseDistributionError> {
    #[cfg(feature = "checkpoints")]
    fn from_stored<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error>;
}

struct TextVisitor<T>(PhantomData<T>);

impl<'de, T: Textual> Visitor<'de> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a distribution as text")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<T, D::Error> {
        inner.deserialize_any(self)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    // Serde buffers the contents of tagged enums and flattened fields. Its buffer claims to be for
    // people even when it holds part of a checkpoint, so the stored form must be taken here too.
    #[cfg(feature = "checkpoints")]
    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        T::from_stored(MapAccessDeserializer::new(map))
    }

    #[cfg(feature = "checkpoints")]
    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<T, A::Error> {
        T::from_stored(SeqAccessDeserializer::new(items))
    }
}

macro_rules! textual {
    ($($type:ident: $store:expr,)+) => {$(
        impl Textual for $type {
            #[cfg(feature = "checkpoints")]
            fn from_stored<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let loaded = Self::load(Deserialize::deserialize(deserializer)?);
                loaded.map_err(|why| de::Error::custom(format!("a value {why}")))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[cfg(feature = "checkpoints")]
                if !deserializer.is_human_readable() {
                    return Self::from_stored(deserializer);
                }
                deserializer.deserialize_newtype_struct(NUMBER_OR_TEXT, TextVisitor(PhantomData))
            }
        }

        #[cfg(feature = "checkpoints")]
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let stored: Result<_, BadParameter> = $store(self);
                let stored = stored.map_err(serde::ser::Error::custom)?;
                if serializer.is_human_readable() {
                    return serializer.serialize_newtype_struct(NUMBER_OR_TEXT, &self.to_string());
                }
                stored.serialize(serializer)
            }
        }
    )+};
}

textual! {
    Distribution: |distribution: &Distribution| Ok(distribution.store()),
    Empirical: Empirical::store,
    Mixture: Mixture::store,
}
