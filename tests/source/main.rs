//! Rules that the library's own source keeps.

mod clashes;
mod files;
mod layers;
