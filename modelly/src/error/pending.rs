//! An error that a run has yet to return.

use std::cell::RefCell;

use super::Error;

/// The first error since one was last returned. It is in a cell because a read-only query can report
/// an error too.
#[derive(Default)]
pub(crate) struct PendingError(RefCell<Option<Error>>);

impl PendingError {
    /// Keeps the first error, and counts the rest.
    pub fn add(&self, error: Error) {
        match &mut *self.0.borrow_mut() {
            Some(first) => first.count_another(),
            none => *none = Some(error),
        }
    }

    #[inline]
    pub fn is_some(&mut self) -> bool {
        self.0.get_mut().is_some()
    }

    #[inline]
    pub fn take(&self) -> Result<(), Error> {
        self.0.take().map_or(Ok(()), Err)
    }
}

/// Panics if an error was never returned, since results may have been read from a simulation that
/// skipped a faulty call.
impl Drop for PendingError {
    fn drop(&mut self) {
        if let Err(error) = self.take() {
            assert!(
                std::thread::panicking(),
                "{error}; no run followed that could return this error"
            );
        }
    }
}
