//! Values that more than one kind of snapshot holds in format 2.

use serde::{Deserialize, Serialize};

pub(crate) type Cell = [i32; 2];
pub(crate) type Point = [f64; 2];
/// x, y, width and height.
pub(crate) type Rect = (i32, i32, u32, u32);
/// A cost map and its factor.
pub(crate) type Payment = (NamedId, f32);

/// The id of a layer, a cost map or a kind of link.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NamedId {
    pub(crate) index: u16,
    /// A hash of its name.
    pub(crate) name: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MoverId {
    pub(crate) index: u16,
    /// A hash of the mover.
    pub(crate) definition: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ticket {
    pub(crate) key: u64,
    pub(crate) tick: u64,
    pub(crate) serial: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Request {
    pub(crate) starts: Starts,
    pub(crate) target: Target,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
    pub(crate) hint: Option<Cell>,
    pub(crate) options: Options,
    /// Layers, as in `see_through`.
    pub(crate) avoided: Vec<NamedId>,
    #[serde(default)]
    pub(crate) avoided_cells: Vec<Cell>,
    /// Target cells that do not count.
    #[serde(default)]
    pub(crate) skipped: Vec<Cell>,
    #[serde(default)]
    pub(crate) pays: Vec<Payment>,
    #[serde(default)]
    pub(crate) sight: bool,
    #[serde(default)]
    pub(crate) see_through: Vec<NamedId>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Starts {
    One(Cell),
    Group(Vec<Cell>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Target {
    Cell(Cell),
    Cells(Vec<Cell>),
    Rect(Rect),
    Layer(NamedId),
    Context { next_to: bool },
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    pub(crate) mover: MoverId,
    pub(crate) method: Method,
    pub(crate) partial: bool,
    pub(crate) escape: bool,
    pub(crate) max_cost: Option<f64>,
    pub(crate) max_work: Option<u64>,
    pub(crate) max_nodes: Option<u64>,
    pub(crate) area: Option<Rect>,
    #[serde(default)]
    pub(crate) best_so_far: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    Auto,
    #[serde(rename = "astar")]
    AStar,
    Jump,
    Dijkstra,
    #[serde(rename = "best-first")]
    BestFirst,
    Bounded(f64),
    Blocks,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Status {
    Found,
    Partial,
    Invalid,
    OutOfBounds,
    StartBlocked,
    OverLimit,
    Unreachable,
    Cancelled,
    Stale,
    Blocked,
}
