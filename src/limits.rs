//! The stated limits, which errors name.

/// The most cells along one side of a grid.
pub const MAX_SIDE: u32 = 16_384;
/// The greatest weight, and the greatest cost of a layer.
pub const MAX_WEIGHT: f32 = 1e6;
/// The most different movers on one grid, the default one included.
pub const MAX_MOVERS: usize = 64;
/// The most layers on one grid.
pub const MAX_LAYERS: usize = 256;
/// The farthest that a point of a graph, or an agent, can be from the origin along either axis.
pub const MAX_COORDINATE: f64 = 1e15;
/// The largest radius of an agent's body, in cells.
pub const MAX_RADIUS: f64 = 16.0;
/// The format that this release writes, and the newest that it reads.
pub const SNAPSHOT_VERSION: u16 = 2;
