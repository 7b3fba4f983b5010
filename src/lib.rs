//! Exact, deterministic pathfinding on changing 2D grids, in parallel batches.
//!
//! A path is exactly the cheapest unless its request asks otherwise. An answer depends only on the
//! request, the grid's cells and the index in use: never on the thread count, the order of a batch
//! or the machine. Calls return typed errors, and do not panic on a caller's data.
//!
//! ```
//! use gridswarm::{Grid, Rect};
//!
//! let mut grid = Grid::new(64, 64)?;
//! grid.fill_solid(Rect::new(10, 0, 1, 5), true);
//! let route = grid.find_path((9, 0), (11, 0));
//! assert_eq!(route.cost(), Some(12.0));
//! # Ok::<(), gridswarm::Error>(())
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | Hold and edit a map | [`Grid`], [`Edit`], [`Mover`], [`formats`] |
//! | Ask for paths | [`Request`], [`Goal`], [`Rule`], [`Route`] |
//! | Add threats, cliffs and portals | [`Request::pays`], [`Mover::max_climb`], [`Link`], [`Goal::sight`] |
//! | Take options by name | [`vocabulary`] |
//! | Answer many at once | [`Solver`], [`Request::group`], [`FlowField`], [`Distances`], [`Grid::prepare`] |
//! | Spread them over ticks | [`RequestQueue`] |
//! | Run a whole game by commands | [`Simulation`], [`Command`] |
//! | Move units | [`Agents`], [`Formation`], [`Layout`] |
//! | Measure a map | [`measure`], [`Raster`] |
//! | Measure folders of maps and scenarios | `analysis`, a feature |
//! | Search other worlds | [`Graph`], [`chunks`], [`AStarGrid2D`] |
//!
//! The manual is in the `docs` folder of the package.

mod agent;
mod astar_grid;
mod block;
mod budget;
mod cost;
mod cpu;
mod crowd;
mod distances;
mod error;
mod flow_field;
mod gallop;
mod geometry;
mod goal_set;
mod graph;
mod grid;
mod grid_api;
mod ids;
mod index;
mod jps;
mod layout;
mod limits;
mod movement;
mod planner;
mod portions;
mod profile;
mod queue;
mod raster;
mod request;
mod route;
mod search;
mod simulation;
mod snapshot;
mod solver;
mod sorting;
mod status;
mod text;
mod union_find;

#[cfg(feature = "analysis")]
pub mod analysis;
pub mod chunks;
pub mod formats;
#[doc(hidden)]
pub mod front_end;
pub mod measure;
pub mod vocabulary;

pub use agent::{
    Agent, AgentEvent, AgentOptions, AgentState, Agents, Destination, Engagement, Formation, Order,
    Planner, Surroundings,
};
pub use astar_grid::{AStarGrid2D, DiagonalMode, PointData};
pub use distances::{DistanceRequest, Distances};
pub use error::{Error, Invalid, SnapshotError};
pub use flow_field::{FlowField, FlowRequest};
pub use geometry::{Cell, Direction, Point, Rect};
pub use graph::{Graph, GraphRoute};
pub use grid::{
    CostMapId, Grid, LayerId, Link, LinkKindId, Mover, MoverId, RegionId, Revision, Tile,
};
pub use grid_api::{Index, IndexOptions};
pub use ids::{AgentId, PointId};
pub use layout::{CellShape, Layout};
pub use limits::{
    MAX_COORDINATE, MAX_COST_MAPS, MAX_HEIGHT, MAX_LAYERS, MAX_LINK_KINDS, MAX_LINKS, MAX_MOVERS,
    MAX_RADIUS, MAX_RANGE, MAX_SIDE, MAX_WEIGHT, SNAPSHOT_VERSION,
};
pub use movement::{Charge, Corners, Metric};
pub use queue::{
    Budget, Context, Finished, Grids, Priority, Progress, QueueOptions, QueueStats, RequestQueue,
    Submission, Submitter, TickReport, Ticket,
};
pub use raster::Raster;
pub use request::{Goal, Method, Request, Rule, Step};
pub use route::{Move, Route, RouteRef, Routes, RoutesIter, SmoothPath, Stats};
pub use simulation::{
    Aim, Command, Dispatch, Playback, Recruit, ScriptLine, Simulation, UnitRecord,
};
pub use solver::Solver;
pub use status::{Limit, Status};
pub use vocabulary::Edit;

/// Changes whenever the choice among equally cheap paths, or the count of work, does. Peers in a
/// lockstep game must agree on it. Exact searches give the same statuses and costs in every version.
pub const ALGORITHM_VERSION: u32 = 3;

/// The pages of the manual, so that their Rust samples run as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/agents.md")]
    mod agents {}
    #[doc = include_str!("../docs/battles.md")]
    mod battles {}
    #[doc = include_str!("../docs/first-battle.md")]
    mod first_battle {}
    #[doc = include_str!("../docs/chunks.md")]
    mod chunks {}
    #[doc = include_str!("../docs/crowds.md")]
    mod crowds {}
    #[doc = include_str!("../docs/guide.md")]
    mod guide {}
    #[doc = include_str!("../docs/godot.md")]
    mod godot {}
    #[doc = include_str!("../docs/formats.md")]
    mod formats {}
    #[doc = include_str!("../docs/goals-and-movers.md")]
    mod goals_and_movers {}
    #[doc = include_str!("../docs/graph.md")]
    mod graph {}
    #[doc = include_str!("../docs/server.md")]
    mod server {}
    #[doc = include_str!("../docs/terrain.md")]
    mod terrain {}
}
