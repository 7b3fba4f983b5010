//! Values that more than one kind of snapshot holds in format 1.

use serde::{Deserialize, Serialize};

pub(super) type Cell = [i32; 2];
/// x, y, width and height.
pub(super) type Rect = (i32, i32, u32, u32);

#[derive(Serialize, Deserialize)]
pub(super) struct LayerId {
    index: u16,
    name: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct MoverId {
    index: u16,
    definition: u32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ticket {
    key: u64,
    tick: u64,
    serial: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    starts: Starts,
    target: Target,
    min: Option<f64>,
    max: Option<f64>,
    hint: Option<Cell>,
    options: Options,
    avoided: Vec<LayerId>,
}

#[derive(Serialize, Deserialize)]
enum Starts {
    One(Cell),
    Group(Vec<Cell>),
}

#[derive(Serialize, Deserialize)]
enum Target {
    Cell(Cell),
    Cells(Vec<Cell>),
    Rect(Rect),
    Layer(LayerId),
    Context { next_to: bool },
}

#[derive(Serialize, Deserialize)]
struct Options {
    mover: MoverId,
    method: Method,
    partial: bool,
    escape: bool,
    max_cost: Option<f64>,
    max_work: Option<u64>,
    max_nodes: Option<u64>,
    area: Option<Rect>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Method {
    Auto,
    #[serde(rename = "astar")]
    AStar,
    Jump,
    Dijkstra,
    #[serde(rename = "best-first")]
    BestFirst,
    Bounded(f64),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Found,
    Partial,
    Invalid,
    OutOfBounds,
    StartBlocked,
    OverLimit,
    Unreachable,
    Cancelled,
    Stale,
}
