//! The model's data is stored as CBOR, which names fields and variants, and keeps infinities.

mod bytes;
mod checksum;
mod inspection;
mod inspector;

use std::any::type_name;

use ciborium::{Value, de, ser, value};
#[cfg(feature = "experiments")]
pub(crate) use inspection::{Inspection, is_on, skipped};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::checksum::checksum;
use self::inspector::Inspected;
use super::{Blob, Probed, Saved};

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Saved for T {
    fn save(&self) -> Result<Blob, String> {
        write(self, <Self as Saved>::load)
    }

    fn load(blob: &Blob) -> Result<Self, String> {
        let Inspected(value) = read(blob).map_err(|why| unreadable::<T>(&why))?;
        Ok(value)
    }
}

/// A probe is blind to lifetimes. It would take `&'static str` for `DeserializeOwned`, and the model
/// would then not compile, whether or not it is ever saved.
impl<T: Serialize + Deserialize<'static>> Saved<Probed> for T {
    fn save(&self) -> Result<Blob, String> {
        write(self, <Self as Saved<Probed>>::load)
    }

    fn load(blob: &Blob) -> Result<Self, String> {
        let typed = |tree: Value| tree.deserialized().map_err(|value::Error::Custom(why)| why);
        let Inspected(value) = (read(blob).and_then(typed)).map_err(|why| unreadable::<T>(&why))?;
        Ok(value)
    }
}

/// The value is read back at once, since it would be too late to fail when it is needed.
fn write<T: Serialize>(value: &T, load: fn(&Blob) -> Result<T, String>) -> Result<Blob, String> {
    let mut blob = Blob::default();
    ciborium::into_writer(value, &mut blob.0).map_err(|error| match error {
        ser::Error::Value(why) => format!("`{}`: {why}", type_name::<T>()),
        ser::Error::Io(why) => why.to_string(),
    })?;
    // The original comes first, since its checksum tells the inspection of absent fields.
    if checksum(value)? != checksum(&load(&blob)?)? {
        return Err(format!(
            "`{}` does not read back as it was written; `Some(None)`, and `Some` of a unit \
             struct, would come back as `None`, so give such a field an enum of its own",
            type_name::<T>()
        ));
    }
    Ok(blob)
}

fn read<T: DeserializeOwned>(blob: &Blob) -> Result<T, String> {
    ciborium::from_reader(&blob.0[..]).map_err(|error| match error {
        de::Error::Semantic(_, why) => why,
        de::Error::RecursionLimitExceeded => "it is nested too deep".to_owned(),
        _ => "it is not CBOR".to_owned(),
    })
}

fn unreadable<T>(why: &str) -> String {
    format!("`{}` cannot be read: {why}", type_name::<T>())
}
