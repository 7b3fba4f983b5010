//! Exact, deterministic pathfinding on changing 2D grids, in parallel batches.

mod astar_grid;
mod cost;
mod error;
mod geometry;
mod graph;
mod grid;
mod layout;
mod queue;
mod request;
mod route;
mod search;
mod snapshot;
mod solver;
mod zone;

pub mod chunks;
pub mod formats;

pub use astar_grid::{AStarGrid2D, DiagonalMode, PointData};
pub use error::{Error, Invalid};
pub use geometry::{Cell, Direction, Rect};
pub use graph::{Graph, GraphRoute, PointId};
pub use grid::{
    Corners, Grid, LayerId, MAX_LAYERS, MAX_MOVERS, MAX_SIDE, MAX_WEIGHT, Metric, Mover, MoverId,
    RegionId, Revision, Tile,
};
pub use layout::{CellShape, Layout, MAX_COORDINATE, Point};
pub use queue::{
    Budget, Context, Finished, Grids, Priority, Progress, QueueOptions, QueueStats, RequestQueue,
    Submission, Submitter, TickReport, Ticket,
};
pub use request::{Goal, Method, Request, Rule, Step};
pub use route::{Limit, Route, RouteRef, Routes, SmoothPath, Stats, Status};
pub use snapshot::{SNAPSHOT_VERSION, SnapshotError};
pub use solver::{FlowField, FlowRequest, Index, IndexOptions, Solver};

/// Changes whenever the choice among equally cheap paths, or the count of work, does. Peers in a
/// lockstep game must agree on it. Statuses and costs are the same in every version.
pub const ALGORITHM_VERSION: u32 = 1;

/// The pages of the manual, so that their Rust samples run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/chunks.md")]
    mod chunks {}
    #[doc = include_str!("../docs/godot.md")]
    mod godot {}
    #[doc = include_str!("../docs/formats.md")]
    mod formats {}
    #[doc = include_str!("../docs/goals-and-movers.md")]
    mod goals_and_movers {}
    #[doc = include_str!("../docs/graph.md")]
    mod graph {}
}
