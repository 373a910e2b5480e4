//! Sorts a handful of entries without the branches that random times would mispredict.

use super::buckets::CHUNK;
use super::{Entry, Key};

const INDEX_BITS: u32 = CHUNK.ilog2();
const MARK_BITS: u32 = i16::BITS - 1 - INDEX_BITS;

/// Fills `sorted` with `entries`, latest first. They are at most `CHUNK`, from `first` to `last`.
///
/// An entry's place is the number of entries after it. That count is taken on a 16-bit digest of
/// the key, which the compiler does eight at a time; a last pass orders the few that it leaves tied.
#[inline]
#[expect(clippy::cast_possible_truncation, clippy::cast_possible_wrap)]
pub(super) fn rank_sort<T: Copy>(
    entries: &[Entry<T>],
    (first, last): (Key, Key),
    sorted: &mut Vec<Entry<T>>,
) {
    let shift = (((last.0 - first.0) | 1).ilog2() + 1).saturating_sub(MARK_BITS);
    let mut digests = [0_i16; CHUNK];
    for (index, (digest, entry)) in digests.iter_mut().zip(entries).enumerate() {
        *digest = (((entry.key.0 - first.0) >> shift) as i16) << INDEX_BITS | index as i16;
    }
    let mut places = [0_u16; CHUNK];
    for &other in &digests[..entries.len()] {
        for (place, &digest) in places.iter_mut().zip(&digests) {
            *place += u16::from(other > digest);
        }
    }
    sorted.extend_from_slice(entries);
    for (&place, entry) in places.iter().zip(entries) {
        sorted[usize::from(place)] = *entry;
    }
    for index in 1..sorted.len() {
        if sorted[index - 1].order() < sorted[index].order() {
            let entry = sorted[index];
            sink(&mut sorted[..=index], entry);
        }
    }
}

/// Puts `entry` in its place in `run`, which is sorted latest first but for a spare last place.
#[inline(always)]
pub(super) fn sink<T: Copy>(run: &mut [Entry<T>], entry: Entry<T>) {
    let mut place = run.len() - 1;
    while place > 0 && run[place - 1].order() < entry.order() {
        run[place] = run[place - 1];
        place -= 1;
    }
    run[place] = entry;
}
