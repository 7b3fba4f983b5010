//! Searches, held against the naive model.

mod batches;
mod blocks;
mod cases;
mod extremes;
mod flow;
mod large_goals;
mod mending;
mod prepared;
mod regressions;
mod routes;
mod search;
