//! A grid in format 1.

use serde::{Deserialize, Serialize, Serializer};

use super::values::{LayerId, Rect};

#[derive(Serialize, Deserialize)]
pub(super) struct Grid<'a> {
    bounds: Rect,
    revision: u64,
    #[serde(borrow)]
    solid: Plane<'a>,
    weight_planes: Vec<Plane<'a>>,
    /// A place in `weight_planes`.
    weights: Option<u8>,
    layers: Vec<(&'a str, Plane<'a>)>,
    movers: Vec<(Mover, Option<Basis<'a>>)>,
    /// For a grid of a chunked world, the loaded cells and their rim.
    loaded: Option<(Plane<'a>, Vec<Rect>)>,
}

/// A bit or a little-endian `f32` for each cell, row by row.
#[derive(Deserialize)]
struct Plane<'a>(&'a [u8]);

impl Serialize for Plane<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

/// What one mover's landmarks were measured on.
#[derive(Serialize, Deserialize)]
struct Basis<'a> {
    #[serde(borrow)]
    stand: Plane<'a>,
    weights: Option<u8>,
    lanes: u8,
}

#[derive(Serialize, Deserialize)]
struct Mover {
    size: (u32, u32),
    corners: Corners,
    metric: Metric,
    blocked_by: Vec<LayerId>,
    crosses: Vec<LayerId>,
    confined_to: Vec<LayerId>,
    layer_costs: Vec<(LayerId, f32)>,
    indexed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Corners {
    Strict,
    Relaxed,
    Always,
    Never,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Metric {
    Euclidean,
    Octile,
    Manhattan,
    Chebyshev,
}
