//! A flow field in format 2.

use serde::{Deserialize, Serialize};

use super::values::{Cell, MoverId, NamedId, Payment, Rect};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FlowField {
    /// Those of the grid.
    bounds: Rect,
    /// Row by row.
    runs: Vec<Run>,
    /// The positions whose way is a link, each with its other end.
    links: Vec<[Cell; 2]>,
    /// Its left, top, right and bottom, counted from the grid's first cell.
    watched: [i64; 4],
    mover: MoverId,
    layer: Option<NamedId>,
    paid: Vec<Payment>,
    sight: bool,
    revision: u64,
}

/// Positions side by side that have a cost.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    first: Cell,
    /// In units of 2⁻²⁴.
    costs: Vec<u64>,
    /// East, south, west, north, south-east, south-west, north-west, north-east, or 8 for none.
    steps: Vec<u8>,
}
