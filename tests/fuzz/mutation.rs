use std::fmt;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// What any reader of text might stumble on, between bars.
const AWKWARD: &str = "0|1|9|-|+|.|,|;|:|=|_|/|%|\"|'|\\| |\t|\r|\n|\r\n|\0|é|İ|\u{feff}|\u{a0}|\u{2212}|\
    \u{1f411}|e308|e-320|NaN|inf|-0|4294967296|9223372036854775807|-9223372036854775808|\
    18446744073709551615|1.7976931348623157e308";

/// The ends of varints, and the top bytes of floats that are infinite, NaN, huge and negative.
const AWKWARD_BYTES: &[&[u8]] = &[
    b"\x80",
    b"\xff\xfe",
    b"\xff\xff\xff\xff\x0f",
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
    b"\0\0\0\0\0\0\xf0\x7f",
    b"\xff\xff",
    b"\xef\x7f",
    b"\xef\xff",
    b"\xf0\xbf",
];

#[derive(Clone)]
pub struct Mutant(pub Vec<u8>);

impl Mutant {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl fmt::Debug for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b\"{}\"", self.0.escape_ascii())
    }
}

#[derive(Clone, Debug)]
pub enum Change {
    Delete(usize),
    Repeat {
        length: usize,
        times: usize,
    },
    Insert(Vec<u8>),
    Overwrite(Vec<u8>),
    /// In place of the letters and digits that stand here.
    Substitute(Vec<u8>),
}

#[derive(Clone, Debug, Default)]
pub struct Edits(Vec<(Index, Change)>);

impl Edits {
    pub fn apply(&self, valid: &[u8]) -> Vec<u8> {
        let mut bytes = valid.to_vec();
        for (at, change) in &self.0 {
            let at = at.index(bytes.len() + 1);
            let (before, rest) = bytes.split_at(at);
            let ahead = |length: usize| &rest[..length.min(rest.len())];
            let in_word = |byte: &&u8| byte.is_ascii_alphanumeric();
            let (start, removed, added) = match change {
                Change::Delete(length) => (at, ahead(*length).len(), Vec::new()),
                Change::Repeat { length, times } => (at, 0, ahead(*length).repeat(*times)),
                Change::Insert(word) => (at, 0, word.clone()),
                Change::Overwrite(word) => (at, ahead(word.len()).len(), word.clone()),
                Change::Substitute(word) => {
                    let back = before.iter().rev().take_while(in_word).count();
                    let on = rest.iter().take_while(in_word).count();
                    (at - back, back + on, word.clone())
                }
            };
            bytes.splice(start..start + removed, added);
        }
        bytes
    }
}

/// A few changes, which bring in awkward bytes or some of a format's own `words`.
pub fn edits(words: &'static [&str]) -> impl Strategy<Value = Edits> {
    let own = words.iter().copied();
    let texts = AWKWARD.split('|').chain(own).map(str::as_bytes);
    let word = prop_oneof![
        8 => select(texts.collect::<Vec<_>>()).prop_map(<[u8]>::to_vec),
        1 => select(AWKWARD_BYTES).prop_map(<[u8]>::to_vec),
        1 => vec(any::<u8>(), 1),
    ];
    let times = prop_oneof![4 => 1..3_usize, 1 => 3..400_usize];
    let change = prop_oneof![
        prop_oneof![9 => 1..5_usize, 1 => 5..200_usize].prop_map(Change::Delete),
        (1..12_usize, times).prop_map(|(length, times)| Change::Repeat { length, times }),
        word.clone().prop_map(Change::Insert),
        word.clone().prop_map(Change::Overwrite),
        word.prop_map(Change::Substitute),
    ];
    vec((any::<Index>(), change), 1..4).prop_map(Edits)
}

/// One of the `valid` inputs, changed.
pub fn mutants(valid: &'static [&str], words: &'static [&str]) -> impl Strategy<Value = Mutant> {
    (select(valid), edits(words)).prop_map(|(valid, edits)| Mutant(edits.apply(valid.as_bytes())))
}
