//! Pathways, arrival logs, and the examples that are built on resources and joint work.

mod call_centre;
mod equals;
mod harbour;
mod machine_shop;
mod replay;
mod steps;
