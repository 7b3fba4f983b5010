//! From a request to its answers: which searches to run, and in what order.

mod arena;
mod best_so_far;
mod block_goal;
mod by_labels;
mod direct;
mod driver;
mod expanders;
mod group;
mod nearest_targets;
mod phase;
mod search_goal;
mod single_start;
mod straighten;
mod strategy;
mod surveys;
mod tracing;

pub(crate) use self::driver::Driver;
pub(crate) use self::nearest_targets::nearest_targets;
pub(crate) use self::search_goal::passing_cells;
pub(crate) use self::strategy::{block_cap, cap};
