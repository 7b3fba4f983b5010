//! Cost maps, heights, links and sight.

mod cases;
mod model;
mod refusals;
