//! Agents in format 1.

use serde::{Deserialize, Serialize};

use super::values::{Cell, MoverId, Request, Status, Ticket};

type Point = [f64; 2];

#[derive(Serialize, Deserialize)]
pub(super) struct Agents {
    layout: Layout,
    added: u64,
    steps: u64,
    all: Vec<Agent>,
    abandoned: Vec<Ticket>,
}

#[derive(Serialize, Deserialize)]
struct Layout {
    cell_size: Point,
    offset: Point,
    shape: CellShape,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum CellShape {
    Square,
    IsometricRight,
    IsometricDown,
}

#[derive(Serialize, Deserialize)]
struct Agent {
    id: u64,
    options: AgentOptions,
    position: Point,
    velocity: Point,
    cell: Cell,
    activity: Activity,
}

#[derive(Serialize, Deserialize)]
struct AgentOptions {
    max_speed: f64,
    waypoint_distance: f64,
    mover: MoverId,
    grid: u32,
    tag: u64,
}

#[derive(Serialize, Deserialize)]
enum Activity {
    Idle,
    Arrived,
    Failed(Status),
    Grid(OnGrid),
    Graph(OnGraph),
    Field(OnField),
}

#[derive(Serialize, Deserialize)]
struct OnGrid {
    order: Box<Order>,
    stage: Stage,
    setbacks: u8,
}

#[derive(Serialize, Deserialize)]
struct Order {
    request: Request,
    priority: i32,
    point: Option<Point>,
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Due(u64),
    Queued(Ticket),
    Walking(Trail),
}

#[derive(Serialize, Deserialize)]
struct Trail {
    waypoints: Vec<Cell>,
    first: u64,
    partial: bool,
    target: Option<Cell>,
}

#[derive(Serialize, Deserialize)]
struct OnGraph {
    goal: GraphGoal,
    path: Vec<u64>,
    next: u64,
    resume: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum GraphGoal {
    Closest(Point),
    Exactly(u64),
}

#[derive(Serialize, Deserialize)]
struct OnField {
    number: u32,
    step: Option<(Cell, Direction)>,
    moving: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    East,
    South,
    West,
    North,
    SouthEast,
    SouthWest,
    NorthWest,
    NorthEast,
}
