//! Conversions for the engine's small values, which are stored field by field.
//!
//! Without the `checkpoints` feature these macros expand to nothing.

/// Stores a struct as one with the same fields. Any that follow the `;` are left out, and load as
/// their defaults.
macro_rules! stored_struct {
    ($([$($generics:tt)*])? $name:ident $(<$($argument:tt),*>)? as $stored:ident {
        $($field:ident),* $(; $($unstored:ident),*)?
    }) => {
        #[cfg(feature = "checkpoints")]
        impl<$($($generics)*)?> $crate::checkpoint::format::Stored for $name<$($($argument),*)?> {
            type As = $crate::checkpoint::format::$stored;

            #[inline]
            fn store(self) -> Self::As {
                let Self { $($field,)* $($($unstored: _),*)? } = self;
                Self::As { $($field: $crate::checkpoint::format::Stored::store($field)),* }
            }

            #[inline]
            fn load(stored: Self::As) -> $crate::checkpoint::format::Loaded<Self> {
                Ok(Self {
                    $($field: $crate::checkpoint::format::Stored::load(stored.$field)?,)*
                    $($($unstored: Default::default()),*)?
                })
            }
        }
    };
}

/// Stores an enum as one with the same variants, each of which may have one value.
macro_rules! stored_enum {
    ($name:ident as $stored:ident { $($variant:ident $(($value:ident))?),* }) => {
        #[cfg(feature = "checkpoints")]
        impl $crate::checkpoint::format::Stored for $name {
            type As = $crate::checkpoint::format::$stored;

            #[inline]
            fn store(self) -> Self::As {
                match self {
                    $(Self::$variant $(($value))? => {
                        $crate::checkpoint::format::$stored::$variant $(($crate::checkpoint::format::Stored::store($value)))?
                    })*
                }
            }

            #[inline]
            fn load(stored: Self::As) -> $crate::checkpoint::format::Loaded<Self> {
                Ok(match stored {
                    $($crate::checkpoint::format::$stored::$variant $(($value))? => {
                        Self::$variant $(($crate::checkpoint::format::Stored::load($value)?))?
                    })*
                })
            }
        }
    };
}

/// Gives a public type serde's traits, so that a model can have it in a field.
macro_rules! serialize_as_stored {
    ($([$($generics:tt)*])? $name:ident $(<$($argument:tt),*>)?) => {
        #[cfg(feature = "checkpoints")]
        impl<$($($generics)*)?> serde::Serialize for $name<$($($argument),*)?> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::checkpoint::format::Stored::store(Clone::clone(self)).serialize(serializer)
            }
        }

        #[cfg(feature = "checkpoints")]
        impl<'de, $($($generics)*)?> serde::Deserialize<'de> for $name<$($($argument),*)?> {
            fn deserialize<R: serde::Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
                let loaded = $crate::checkpoint::format::Stored::load(serde::Deserialize::deserialize(deserializer)?);
                loaded.map_err(|why| serde::de::Error::custom(format!("a value {why}")))
            }
        }
    };
}

pub(crate) use serialize_as_stored;
pub(crate) use stored_enum;
pub(crate) use stored_struct;
