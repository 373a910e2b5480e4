//! The model's data is stored as CBOR, which names fields and variants, and keeps infinities.

mod bytes;
mod digest;
mod inspection;
mod inspector;

use std::any::type_name;
use std::cell::RefCell;

use ciborium::{Value, de, ser, value};
#[cfg(feature = "experiments")]
pub(crate) use inspection::{Inspection, is_on, skipped};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::digest::digest;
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

/// Beyond this many, values of a new shape are all read back.
const MOST_SHAPES: usize = 1 << 16;

thread_local! {
    /// The types and shapes of the values that have been read back whole while this checkpoint is made.
    static READ_BACK: RefCell<FxHashSet<(*const u8, u64)>> = RefCell::default();
}

/// Begins a checkpoint, so that what is checked does not depend on what was saved before.
pub(crate) fn forget_shapes() {
    READ_BACK.take();
}

/// The first value of each shape is read back at once, since it would be too late to fail when it is
/// needed. Reading takes several times as long as writing, and a million agents have few shapes.
fn write<T: Serialize>(value: &T, load: fn(&Blob) -> Result<T, String>) -> Result<Blob, String> {
    // A vector is much quicker than a blob to write a few bytes at a time to.
    let mut bytes = Vec::with_capacity(128);
    ciborium::into_writer(value, &mut bytes).map_err(|error| match error {
        ser::Error::Value(why) => format!("`{}`: {why}", type_name::<T>()),
        ser::Error::Io(why) => why.to_string(),
    })?;
    let blob = Blob(bytes[..].into());
    // The original comes first, since its digest tells the inspection of absent fields.
    let original = digest(value)?;
    let shape = (type_name::<T>().as_ptr(), original.shape);
    if READ_BACK.with_borrow(|shapes| shapes.contains(&shape)) {
        return Ok(blob);
    }
    if original.checksum != digest(&load(&blob)?)?.checksum {
        return Err(format!(
            "`{}` does not read back as it was written; `Some(None)`, and `Some` of a unit \
             struct, would come back as `None`, so give such a field an enum of its own",
            type_name::<T>()
        ));
    }
    READ_BACK.with_borrow_mut(|shapes| _ = shapes.len() < MOST_SHAPES && shapes.insert(shape));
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
