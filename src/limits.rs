//! The stated limits, which errors name.

/// The most cells along one side of a grid.
pub const MAX_SIDE: u32 = 16_384;
/// The greatest weight, and the greatest cost of a layer.
pub const MAX_WEIGHT: f32 = 1e6;
/// The most different movers on one grid, the default one included.
pub const MAX_MOVERS: usize = 64;
/// The most layers on one grid.
pub const MAX_LAYERS: usize = 256;
/// The most cost maps on one grid.
pub const MAX_COST_MAPS: usize = 256;
/// The farthest that a height can be from 0.
pub const MAX_HEIGHT: f32 = 1e6;
/// The most links on one grid. One that leads both ways counts twice.
pub const MAX_LINKS: usize = 131_072;
/// The most kinds of link on one grid, the default one included.
pub const MAX_LINK_KINDS: usize = 256;
/// The greatest `max` of a goal with sight, or of one whose nearest targets are asked for.
pub const MAX_RANGE: f64 = 1024.0;
/// The farthest that a point of a graph, or an agent, can be from the origin along either axis.
pub const MAX_COORDINATE: f64 = 1e15;
/// The largest radius of an agent's body, in cells.
pub const MAX_RADIUS: f64 = 16.0;
/// The format that this release writes, and the newest that it reads.
pub const SNAPSHOT_VERSION: u16 = 3;
