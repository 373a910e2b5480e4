//! What the benchmarks share.

use std::env;

/// The user's words after `cargo bench`. There are none to act on under `cargo test --all-targets`,
/// which runs a benchmark too, without the switch.
pub fn arguments() -> Option<impl Iterator<Item = String>> {
    let is_bench = env::args().any(|word| word == "--bench");
    is_bench.then(|| env::args().skip(1).filter(|word| word != "--bench"))
}

/// Only Linux tells it this way.
#[allow(dead_code, reason = "not every benchmark reports it")]
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.map_or_else(String::new, |peak| format!(", peak memory {}", peak.trim()))
}
