//! The model's data is stored as CBOR, which names fields and variants, and keeps infinities.

use std::any::type_name;

use postcard::ser_flavors::Size;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Blob, Saved};

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned> Saved for T {
    /// The value is read back at once, since it would be too late to fail when it is needed.
    fn save(&self) -> Result<Blob, String> {
        let mut blob = Blob(Vec::with_capacity(24));
        ciborium::into_writer(self, &mut blob.0).map_err(|error| match error {
            ciborium::ser::Error::Value(why) => format!("`{}`: {why}", type_name::<T>()),
            ciborium::ser::Error::Io(why) => why.to_string(),
        })?;
        if size(&Self::load(&blob)?) != size(self) {
            return Err(format!(
                "`{}` does not read back as it was written; `Some(None)`, and `Some` of a unit \
                 struct, would come back as `None`, so give such a field an enum of its own",
                type_name::<T>()
            ));
        }
        Ok(blob)
    }

    fn load(blob: &Blob) -> Result<Self, String> {
        ciborium::from_reader(&blob.0[..]).map_err(|error| {
            let why = match error {
                ciborium::de::Error::Semantic(_, why) => why,
                ciborium::de::Error::RecursionLimitExceeded => "it is nested too deep".to_owned(),
                _ => "it is not CBOR".to_owned(),
            };
            format!("`{}` cannot be read: {why}", type_name::<T>())
        })
    }
}

/// In a format that does mark each `Some`.
fn size(value: &impl Serialize) -> Option<usize> {
    postcard::serialize_with_flavor(value, Size::default()).ok()
}
