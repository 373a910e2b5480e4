//! Conditional events, rates and levels, through the public API.

mod cost;
mod deadlines;
mod distributions;
mod epidemic;
mod groups;
mod hazards;
mod households;
mod levels;
mod networks;
mod pairing;
mod pauses;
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
mod transitions;
