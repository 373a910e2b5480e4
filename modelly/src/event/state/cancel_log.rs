//! The record that lets a handle tell a cancelled event from one that fired.

use std::collections::VecDeque;

use crate::checkpoint::format::stored_struct;

/// Gives scheduled events their serial numbers, and remembers which of the latest were cancelled.
///
/// Handles are `Copy`, so there is no telling when an event's last handle is gone. To bound memory,
/// the log covers a fixed number of events, at one bit each.
#[derive(Clone, Default)]
pub(crate) struct CancelLog {
    issued: u64,
    cancelled: VecDeque<u64>,
    forgotten_words: u64,
}

impl CancelLog {
    const WORDS: usize = (1 << 23) / 64;

    #[inline]
    pub fn issue(&mut self) -> u64 {
        let serial = self.issued;
        self.issued += 1;
        if serial.is_multiple_of(64) {
            if self.cancelled.len() == Self::WORDS {
                self.cancelled.pop_front();
                self.forgotten_words += 1;
            }
            self.cancelled.push_back(0);
        }
        serial
    }

    #[inline]
    pub fn note_cancelled(&mut self, serial: u64) {
        if let Some(word) = self.word(serial) {
            self.cancelled[word] |= 1 << (serial % 64);
        }
    }

    #[cfg(feature = "checkpoints")]
    pub fn is_sound(&self) -> bool {
        let words = self.issued.div_ceil(64).checked_sub(self.forgotten_words);
        words == Some(self.cancelled.len() as u64) && self.cancelled.len() <= Self::WORDS
    }

    /// Returns `None` if the event is too old to be in the log.
    pub fn was_cancelled(&self, serial: u64) -> Option<bool> {
        Some(self.cancelled.get(self.word(serial)?)? & 1 << (serial % 64) != 0)
    }

    #[inline]
    fn word(&self, serial: u64) -> Option<usize> {
        (serial / 64)
            .checked_sub(self.forgotten_words)?
            .try_into()
            .ok()
    }
}

stored_struct! { CancelLog as StoredOutcomes { issued, cancelled, forgotten_words } }
