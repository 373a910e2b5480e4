//! All that is different about a folder of format 2: its records end before the automatic metrics.

use super::RunRecord;

/// Reads a frame of a `.runs` file.
pub(crate) fn read_run(payload: &[u8]) -> postcard::Result<(u64, RunRecord)> {
    const NO_AUTOMATIC_METRICS: &[u8] = &[0];
    postcard::from_bytes(&[payload, NO_AUTOMATIC_METRICS].concat())
}
