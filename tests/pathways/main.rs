//! Arrival logs, and the examples that are built on resources, pathways and joint work.

mod call_centre;
mod harbour;
mod machine_shop;
mod replay;
