//! Cost maps, heights, links and sight.

mod cases;
mod cliffs;
mod model;
mod refusals;
