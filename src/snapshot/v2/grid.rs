//! A grid, and a chunk, in format 2.

use serde::{Deserialize, Serialize, Serializer};

use super::values::{Cell, NamedId, Rect};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grid<'a> {
    bounds: Rect,
    revision: u64,
    #[serde(borrow)]
    solid: Plane<'a>,
    weight_planes: Vec<Plane<'a>>,
    /// An index into `weight_planes`.
    weights: Option<u8>,
    layers: Vec<(&'a str, Plane<'a>)>,
    movers: Vec<(Mover, Option<Basis<'a>>)>,
    /// For a grid of a chunked world, the loaded cells and their rim.
    loaded: Option<(Plane<'a>, Vec<Rect>)>,
    #[serde(default)]
    terrain: Terrain<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Chunk<'a> {
    coord: [i32; 3],
    edited: bool,
    #[serde(borrow)]
    cells: Grid<'a>,
}

/// A bit or a little-endian `f32` for each cell, row by row.
#[derive(Serialize, Deserialize)]
struct Plane<'a>(#[serde(serialize_with = "with_no_sector_left_out")] &'a [u8]);

fn with_no_sector_left_out<S: Serializer>(rows: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    struct Bytes<'a>(&'a [u8]);
    impl Serialize for Bytes<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_bytes(self.0)
        }
    }
    (Bytes(&[]), Bytes(rows)).serialize(serializer)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Terrain<'a> {
    #[serde(borrow)]
    cost_maps: Vec<(&'a str, Plane<'a>)>,
    heights: Option<Plane<'a>>,
    /// All but the default one.
    link_kinds: Vec<&'a str>,
    links: Vec<Link>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    from: Cell,
    to: Cell,
    cost: f64,
    one_way: bool,
    kind: NamedId,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mover {
    size: (u32, u32),
    corners: Corners,
    metric: Metric,
    blocked_by: Vec<NamedId>,
    crosses: Vec<NamedId>,
    confined_to: Vec<NamedId>,
    layer_costs: Vec<(NamedId, f32)>,
    indexed: bool,
    #[serde(default)]
    charge: Charge,
    #[serde(default)]
    max_climb: Option<f32>,
    #[serde(default)]
    max_drop: Option<f32>,
    #[serde(default)]
    climb_cost: f32,
    #[serde(default)]
    drop_cost: f32,
    #[serde(default)]
    skips: Vec<NamedId>,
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

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Charge {
    #[default]
    Entered,
    Mean,
}

/// What one mover's landmarks were measured on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Basis<'a> {
    #[serde(borrow)]
    stand: Plane<'a>,
    weights: Option<u8>,
    lanes: u8,
    /// Format 1 has none.
    #[serde(default)]
    landmarks: Option<Landmarks>,
    /// The steps that are too steep, for each direction.
    #[serde(default)]
    steep: Option<[Plane<'a>; 8]>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Landmarks {
    design: Design,
    units: f32,
    lanes: Vec<Lane>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Design {
    kind: IndexKind,
    lanes: u8,
}

#[derive(Serialize, Deserialize)]
enum IndexKind {
    Positions,
    Edges,
    OneWayEdges,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Lane {
    /// Columns and rows, counted from the grid's top-left cell.
    landmarks: Vec<(u16, u16)>,
    repair: Option<Repair>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Repair {
    /// The blocks that its flood has yet to visit.
    calls: Vec<(u64, bool)>,
    visits: u32,
    /// The top and then the left edge of each block, row by row.
    edges: Vec<[u32; 16]>,
}
