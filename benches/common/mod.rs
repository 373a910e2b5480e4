//! What the benchmarks share.

use std::env;

/// The user's words after `cargo bench`. There are none to act on under `cargo test --all-targets`,
/// which runs a benchmark too, without the switch.
pub fn arguments() -> Option<impl Iterator<Item = String>> {
    let is_bench = env::args().any(|word| word == "--bench");
    is_bench.then(|| env::args().skip(1).filter(|word| word != "--bench"))
}
