use std::path::PathBuf;

use super::{Field, Kind, list};
use crate::experiment::results::Value;
use crate::random::{Distribution, Empirical, Mixture};

/// The settings of a model. [`#[parameters]`](macro@crate::parameters) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a set of parameters",
    note = "write `#[parameters]` above the definition of `{Self}`"
)]
pub trait Parameters: Sync {
    /// The doc comment, or else the name.
    #[doc(hidden)]
    const ABOUT: &'static str;

    /// That of the model's crate.
    #[doc(hidden)]
    const VERSION: &'static str;

    #[doc(hidden)]
    fn fields() -> Vec<Field>;

    /// `value` gives the checked value of each field by name.
    #[doc(hidden)]
    fn from_values<'v>(value: impl Fn(&str) -> &'v Value) -> Self;
}

/// The type of one parameter: an integer, `f64`, `bool`, `String`, a `PathBuf` that names an input
/// file, an enum marked [`#[parameters]`](macro@crate::parameters), a [`Distribution`], [`Mixture`] or
/// [`Empirical`], or a `Vec` of any of these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter",
    note = "use an integer, `f64`, `bool`, `String`, `PathBuf`, `Distribution`, `Mixture`, `Empirical`, an enum marked `#[parameters]`, or a `Vec` of one of these"
)]
pub trait Parameter {
    #[doc(hidden)]
    const KIND: Kind;

    /// What a `range` is written in: the type itself, or that of a list's items.
    #[doc(hidden)]
    type RangeEnd: Parameter;

    /// As it would be typed.
    #[doc(hidden)]
    fn written(&self) -> String;

    /// The value has been checked against the kind.
    #[doc(hidden)]
    fn from_value(value: &Value) -> Self;
}

macro_rules! parsed_parameters {
    ($($type:ty => $kind:expr,)+) => {$(
        impl Parameter for $type {
            const KIND: Kind = $kind;
            type RangeEnd = Self;

            fn written(&self) -> String {
                self.to_string()
            }

            fn from_value(value: &Value) -> Self {
                value.to_string().parse().expect("the value was checked")
            }
        }
    )+};
}

macro_rules! integer_parameters {
    ($($type:ty),+) => {
        parsed_parameters! {
            $($type => Kind::Integer { min: <$type>::MIN as i128, max: <$type>::MAX as i128 },)+
        }
    };
}

integer_parameters!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

parsed_parameters! {
    f64 => Kind::Number,
    bool => Kind::Flag,
    String => Kind::Text,
    Distribution => Kind::Distribution,
    Mixture => Kind::Mixture,
    Empirical => Kind::Empirical,
}

impl Parameter for PathBuf {
    const KIND: Kind = Kind::File;
    type RangeEnd = Self;

    fn written(&self) -> String {
        self.display().to_string()
    }

    fn from_value(value: &Value) -> Self {
        value.to_string().into()
    }
}

impl<T: Parameter> Parameter for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);
    type RangeEnd = T::RangeEnd;

    fn written(&self) -> String {
        list::join(self.iter().map(T::written), T::KIND.is_free_text())
    }

    fn from_value(value: &Value) -> Self {
        let text = value.to_string();
        let items = list::items(&text).expect("the value was checked");
        (items
            .into_iter()
            .map(|item| T::from_value(&Value::Text(item.into()))))
        .collect()
    }
}
