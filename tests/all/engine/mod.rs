//! Searches, held against the naive model.

mod batches;
mod cases;
mod extremes;
mod flow;
mod large_goals;
mod prepared;
mod regressions;
mod routes;
mod search;
