//! A small sorted map that puts off allocating a table.

/// A weight for each of a few keys. It stands in for a table until that is worth its room, since a
/// statistic for each group or period may never see more than a handful of values.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse<K> {
    /// Sorted by key.
    pub weights: Vec<(K, f64)>,
    additions: u8,
}

impl<K: Copy + Ord> Sparse<K> {
    const MOST_ADDITIONS: u8 = 128;

    /// Adds a weight. Returns false, with nothing added, once it has been used so often that a table
    /// would be quicker.
    pub fn add(&mut self, key: K, weight: f64) -> bool {
        if self.additions == Self::MOST_ADDITIONS {
            return false;
        }
        self.additions += 1;
        match self.weights.binary_search_by_key(&key, |&(key, _)| key) {
            Ok(found) => self.weights[found].1 += weight,
            Err(place) => self.weights.insert(place, (key, weight)),
        }
        true
    }
}
