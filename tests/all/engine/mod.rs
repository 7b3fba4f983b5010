//! Searches, held against the naive model.

mod batches;
mod blocks;
mod cases;
mod distances;
mod extremes;
mod flow;
pub mod labels;
mod large_goals;
mod mending;
mod prepared;
mod regressions;
mod routes;
mod search;
mod stored_jumps;
