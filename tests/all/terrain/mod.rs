//! Cost maps, heights, links and sight.

mod cases;
mod cliffs;
mod model;
mod oblong_cells;
mod refusals;
