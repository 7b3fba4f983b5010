//! What is worked out from the cells and kept for each mover. Every edit keeps it true.

mod cliffs;
mod indexing;
mod mover_map;
mod planes;
mod regions;
mod steps;
mod summaries;
mod view;
mod weight_boundaries;

pub(crate) use self::cliffs::{Cliffs, Relief};
pub(crate) use self::mover_map::{MoverMap, Touched};
pub(crate) use self::planes::Planes;
pub use self::regions::RegionId;
pub(crate) use self::regions::{Passages, RegionMap, Regions, Spread};
pub(crate) use self::steps::{Heading, Toll};
pub(crate) use self::summaries::Summary;
pub(crate) use self::view::{Pinned, View};
pub(crate) use self::weight_boundaries::JUMPABLE;
pub(crate) use crate::jps::{
    Directions, MAX_SWEEP, Moves, Neighbourhood, SCAN_WINDOW, ScanTables, Sweep, sides,
};
