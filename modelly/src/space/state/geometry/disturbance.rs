//! The cells of a grid whose surroundings have changed since conditions were last reviewed.

/// A set of cells. It holds each once, so that many changes in one event cost no more than the grid has cells.
#[derive(Clone, Default)]
pub(crate) struct Disturbance {
    cells: Vec<u32>,
    /// A bit for each cell. It grows on demand.
    listed: Vec<u64>,
}

impl Disturbance {
    #[inline(always)]
    pub fn insert(&mut self, cell: u32) {
        let (word, bit) = Self::bit(cell);
        if self.listed.len() <= word {
            self.listed.resize(word + 1, 0);
        }
        if self.listed[word] & bit == 0 {
            self.listed[word] |= bit;
            self.cells.push(cell);
        }
    }

    #[inline(always)]
    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        for &cell in &self.cells {
            self.listed[Self::bit(cell).0] = 0;
        }
        self.cells.clear();
    }

    #[inline(always)]
    fn bit(cell: u32) -> (usize, u64) {
        ((cell / u64::BITS) as usize, 1 << (cell % u64::BITS))
    }
}
