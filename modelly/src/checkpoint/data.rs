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

/// The variables of a pathway at one step. Each is stored with its name, so that a file from before an
/// edit cannot fill the wrong one.
#[doc(hidden)]
impl Blob {
    #[must_use]
    pub fn of_variables(variables: &[(&str, Self)]) -> Self {
        let pieces = variables
            .iter()
            .flat_map(|(name, value)| [name.as_bytes(), &value.0]);
        let framed = pieces.flat_map(|piece| {
            (piece.len() as u64)
                .to_le_bytes()
                .into_iter()
                .chain(piece.iter().copied())
        });
        Self(framed.collect())
    }

    pub fn variable(&self, name: &str) -> Result<Self, String> {
        let mut rest = &self.0[..];
        let mut next = || {
            let (length, after) = rest.split_first_chunk()?;
            let piece;
            (piece, rest) = after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
            Some(piece)
        };
        let mut pairs = std::iter::from_fn(|| Some((next()?, next()?)));
        let value =
            pairs.find_map(|(own, value)| (own == name.as_bytes()).then(|| Self(value.into())));
        value.ok_or_else(|| format!("a pathway was saved without `{name}`"))
    }
}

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
