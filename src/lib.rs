//! Exact, deterministic pathfinding on changing 2D grids, in parallel batches.

mod geometry;

pub use geometry::{Cell, Direction, Rect};
