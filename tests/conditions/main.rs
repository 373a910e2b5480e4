//! Conditional events, rates and levels, through the public API.

mod cost;
mod deadlines;
mod distributions;
mod epidemic;
mod levels;
mod random_models;
mod rates;
mod reactions;
mod reads;
mod rules;
mod splitting;
mod statistics;
mod tables;
mod trace;
mod tram;
