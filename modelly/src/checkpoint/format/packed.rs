//! A long list that is kept encoded, since as structs it would take twice the memory.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Loaded, damaged};
use crate::checkpoint::data::Blob;

/// The items one after another, in postcard.
#[derive(Serialize, Deserialize)]
pub(crate) struct Packed<T>(Blob, PhantomData<T>);

impl<T: Serialize> FromIterator<T> for Packed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let encode =
            |bytes, item| postcard::to_extend(&item, bytes).expect("every length is known");
        let bytes: Vec<u8> = items.into_iter().fold(Vec::new(), encode);
        Self(Blob(bytes.into()), PhantomData)
    }
}

impl<T: DeserializeOwned> Packed<T> {
    /// The items, up to and including the first that is damaged.
    pub fn iter(&self) -> impl Iterator<Item = Loaded<T>> {
        let mut rest = &self.0.0[..];
        std::iter::from_fn(move || {
            let bytes = Some(std::mem::take(&mut rest)).filter(|bytes| !bytes.is_empty())?;
            let Ok((item, later)) = postcard::take_from_bytes(bytes) else {
                return Some(Err(damaged("its contents cannot be read")));
            };
            rest = later;
            Some(Ok(item))
        })
    }
}
