//! Prints comparisons a row at a time, since a full run takes minutes.

use crate::compare::Comparison;

#[derive(Clone, Copy)]
pub enum Format {
    Csv,
    Table,
}

impl Format {
    pub fn print_header(self) {
        match self {
            Self::Csv => println!("workload,modelly_ns,peer,peer_ns,ratio"),
            Self::Table => println!(
                "{:<18} {:>10} {:>10}  {:<12} {:>10} {:>8} {:>7} {:>7}",
                "workload",
                "modelly ns",
                "modelly MB",
                "peer",
                "peer ns",
                "peer MB",
                "ratio",
                "target",
            ),
        }
    }

    pub fn print_row(self, comparison: &Comparison) {
        let ratio = comparison.ratio();
        let Comparison {
            workload,
            peer_name,
            target,
            modelly,
            peer,
        } = comparison;
        match self {
            Self::Csv => println!(
                "{workload},{:.1},{peer_name},{:.1},{ratio:.2}",
                modelly.ns, peer.ns,
            ),
            Self::Table => println!(
                "{workload:<18} {:>10.1} {:>10.0}  {peer_name:<12} {:>10.1} {:>8.0} {ratio:>7.2} {target:>7.1}",
                modelly.ns, modelly.peak_mb, peer.ns, peer.peak_mb,
            ),
        }
    }
}
