//! Reading the files that users bring: logs of arrivals, and edge lists.

mod arrival_log;
mod edge_list;

pub use arrival_log::{ArrivalLog, LogError, LogFormat};
pub use edge_list::{EdgeListError, Header, Weight};
