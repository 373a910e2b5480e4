//! All that is different about a folder of format 1.
//!
//! Such a folder knows nothing of stalls, warm-ups or the final values of series, so its files are
//! written again without them. The `Schema` and the `Portrait` have not changed since.

use serde::Deserialize;

use super::{Estimate, Name, Named, Portrait, Precision, SampledSeries, Schema, record};

#[derive(Deserialize)]
struct OldRunRecord {
    failure: Option<String>,
    metrics: Named<f64>,
    /// The samples here are incomplete, so those of the `series` table are used.
    series: Vec<(Name, Vec<(f64, f64)>)>,
    tables: Vec<Schema>,
    rows: (u64, u64),
    statistics: Option<OldStatistics>,
    portrait: Option<Box<Portrait>>,
}

#[derive(Deserialize)]
struct OldStatistics {
    resources: Vec<(String, [f64; 4])>,
    tallies: Vec<(String, Vec<(f64, f64)>)>,
}

/// Reads a frame of a `.runs` file.
pub(crate) fn read_run(payload: &[u8]) -> postcard::Result<(u64, record::RunRecord)> {
    let (run, old): (u64, OldRunRecord) = postcard::from_bytes(payload)?;
    let series = (old.series.into_iter()).map(|(name, _)| (name, SampledSeries::default()));
    let statistics = old
        .statistics
        .map(|OldStatistics { resources, tallies }| record::Statistics { resources, tallies });
    let record = record::RunRecord {
        failure: old.failure,
        metrics: old.metrics,
        series: series.collect(),
        tables: old.tables,
        rows: old.rows,
        statistics: statistics.map(Box::new),
        portrait: old.portrait,
        ..record::RunRecord::default()
    };
    Ok((run, record))
}

/// The checksum covered the number of replications too.
pub(crate) fn fingerprint(manifest: &[u8]) -> [u8; 4] {
    crc32fast::hash(manifest).to_le_bytes()
}

/// The runs stopped by this rule, so a merge must stop by it too.
pub(super) fn meets(target: &Precision, estimate: Estimate) -> bool {
    estimate.n >= 30 && !target.is_too_wide(estimate)
}
