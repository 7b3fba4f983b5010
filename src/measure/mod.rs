//! How a map plays, as arrays and lists: for a level designer, or for an AI's map analysis.
//!
//! | Question | Call |
//! | --- | --- |
//! | What does it cost to get anywhere from here? | [`costs`] |
//! | Which of many sources is nearest? | [`Sources`] |
//! | Which parts are cut off from each other? | [`regions`] |
//! | How far is the nearest wall? | [`clearance`] |
//! | Where do units walk? | [`Traffic`], [`SharedTrip`], [`spread_trips`] |
//! | Where must they squeeze through? | [`ChokePoints`] |
//! | Are the bases placed fairly? | [`Bases`] |
//!
//! Each array is a [`Raster`] over the whole grid, with a value for each position of the mover.

mod allocation;
mod bases;
mod choke_points;
mod clearance;
mod regions;
mod shared_trip;
mod trips;

use crate::{FlowField, Grid, Raster};

pub use allocation::Sources;
pub use bases::{Bases, Fairness};
pub use choke_points::{ChokePoint, ChokePoints};
pub use clearance::clearance;
pub use regions::regions;
pub use shared_trip::SharedTrip;
pub use trips::{Traffic, spread_trips};

/// The label of a cell that is in no region, or in no base's territory.
pub const NO_LABEL: i32 = -1;

/// The costs of a field that was computed on `grid`. They are infinite where there is no path.
pub fn costs(grid: &Grid, field: &FlowField) -> Raster<f64> {
    let bounds = grid.bounds();
    let by_cell = || bounds.cells().map(|cell| field.cost(cell).unwrap_or(f64::INFINITY)).collect();
    let costs = field.all_costs(bounds).unwrap_or_else(by_cell);
    Raster::new(bounds, costs).expect("a value for each cell")
}
