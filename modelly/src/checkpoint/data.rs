//! The model's own data, as a fork copies it and a checkpoint stores it.
//!
//! These bounds are asked for only by `fork`, `save` and `load`, so other models owe none.

#[cfg(feature = "checkpoints")]
mod cbor;

#[cfg(feature = "checkpoints")]
pub(super) use cbor::forget_shapes;
#[cfg(feature = "experiments")]
pub(crate) use cbor::{Inspection, skipped};
use smallvec::SmallVec;

/// A value as a checkpoint holds it. Most agents fit in it without an allocation.
#[derive(Clone, Default, PartialEq)]
pub struct Blob(pub(crate) SmallVec<[u8; 56]>);

/// Says that a value is copied and stored as it is.
pub struct Whole;

/// Says that it is through its [`Fields`].
pub struct ByFields;

/// Says that its type was found by a probe, and not asked for by a bound.
pub struct Probed;

/// The data of an action: `()` for a unit struct, which thus needs no derives, and otherwise itself.
#[doc(hidden)]
pub trait Fields {
    type All;

    /// The fields that serde skips, as in `Bake.loaves`.
    const SKIPPED: &'static [&'static str] = &[];

    fn all(&self) -> &Self::All;
    fn from_all(all: Self::All) -> Self;
}

#[diagnostic::on_unimplemented(
    message = "a fork cannot copy `{Self}`",
    note = "write `#[derive(Clone)]` above `{Self}`"
)]
#[doc(hidden)]
pub trait Copied<How> {
    #[must_use]
    fn copied(&self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Clone> Copied<Whole> for T {
    fn copied(&self) -> Self {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Fields<All: Clone>> Copied<ByFields> for T {
    fn copied(&self) -> Self {
        Self::from_all(self.all().clone())
    }
}

/// Both errors say what went wrong, in words.
#[diagnostic::on_unimplemented(
    message = "a checkpoint cannot hold `{Self}`",
    note = "write `#[derive(Serialize, Deserialize)]`, from serde, above `{Self}`"
)]
#[doc(hidden)]
pub trait Saved<How = Whole>: Sized {
    fn save(&self) -> Result<Blob, String>;
    fn load(blob: &Blob) -> Result<Self, String>;
}

impl<T: Fields<All: Saved>> Saved<ByFields> for T {
    fn save(&self) -> Result<Blob, String> {
        #[cfg(feature = "experiments")]
        if let Some(field) = Self::SKIPPED.first().filter(|_| cbor::is_on()) {
            return Err(skipped(&format!("`{field}`")));
        }
        Saved::<Whole>::save(self.all())
    }

    fn load(blob: &Blob) -> Result<Self, String> {
        <T::All as Saved>::load(blob).map(Self::from_all)
    }
}

/// The enum of a host's actions or events. The kind is stored beside the blob.
#[doc(hidden)]
pub trait SavedSet: Sized {
    fn save(&self) -> Result<Blob, String>;

    /// None if there is no such kind.
    fn load(kind: u16, blob: &Blob) -> Option<Result<Self, String>>;
}
