//! Agents in format 2.
//!
//! A [`Point`] is in world units. A [`Vector`] is in cells, and a body's times are in the cells that
//! it could have walked meanwhile.

use serde::{Deserialize, Serialize};

use super::values::{Cell, MoverId, Point, Request, Status, Ticket};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Agents {
    pub(crate) layout: Layout,
    /// How many were ever added, which is the next id.
    pub(crate) added: u64,
    /// The steps so far.
    pub(crate) steps: u64,
    /// In the order of their ids.
    pub(crate) all: Vec<Agent>,
    /// Queued requests that no agent waits for, which the next step releases.
    pub(crate) abandoned: Vec<Ticket>,
    /// How many squads were ever sent, which is the next one's number.
    #[serde(default)]
    pub(crate) squads: u64,
    /// How many searches were ever asked for.
    #[serde(default)]
    pub(crate) searches: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Layout {
    pub(crate) cell_size: Point,
    pub(crate) offset: Point,
    pub(crate) shape: CellShape,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CellShape {
    Square,
    IsometricRight,
    IsometricDown,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Agent {
    pub(crate) id: u64,
    pub(crate) options: AgentOptions,
    pub(crate) position: Point,
    /// In world units a second.
    pub(crate) velocity: Point,
    /// The position on the grid that it plans from.
    pub(crate) cell: Cell,
    pub(crate) activity: Activity,
    /// The target cell that it has claimed.
    #[serde(default)]
    pub(crate) claim: Option<Cell>,
    /// There if it has a radius.
    #[serde(default)]
    pub(crate) body: Option<Body>,
}

/// Each field is what the builder of its name was given.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AgentOptions {
    pub(crate) max_speed: f64,
    pub(crate) waypoint_distance: f64,
    pub(crate) mover: MoverId,
    pub(crate) grid: u32,
    pub(crate) tag: u64,
    #[serde(default)]
    pub(crate) radius: f64,
    #[serde(default)]
    pub(crate) team: u32,
    #[serde(default)]
    pub(crate) collision_group: u32,
    #[serde(default)]
    pub(crate) hold: bool,
    #[serde(default)]
    pub(crate) slowed_by_weights: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Activity {
    Idle,
    Arrived,
    Failed(Status),
    Grid(Box<OnGrid>),
    Graph(OnGraph),
    Field(OnField),
}

/// A trip over a grid.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnGrid {
    pub(crate) order: Order,
    pub(crate) stage: Stage,
    /// The paths that have broken since it last passed a cell.
    pub(crate) setbacks: u8,
    /// The answers in a row that it passed over, because an edit may have opened the way.
    #[serde(default)]
    pub(crate) outdated_answers: u8,
    /// The path that it keeps walking while a new one is due or queued.
    #[serde(default)]
    pub(crate) interim: Option<Trail>,
    /// Which start of the queued request is its own.
    #[serde(default)]
    pub(crate) start_number: u32,
    /// Whether the queued request is for a goal that it no longer has.
    #[serde(default)]
    pub(crate) superseded: bool,
    /// What its next search avoids.
    #[serde(default)]
    pub(crate) detour: Option<Detour>,
    /// The times that a persistent order has stalled since it last had a whole path.
    #[serde(default)]
    pub(crate) stalls: u8,
    /// When a persistent order next replans, in case there is a better way.
    #[serde(default)]
    pub(crate) review: Option<Wait>,
    /// The work of the last search, all members' shares together.
    #[serde(default)]
    pub(crate) last_work: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Order {
    /// Its start stands in for wherever the agent is when it searches.
    pub(crate) request: Request,
    pub(crate) priority: i32,
    /// Where in the goal's cell to stop, if not at its centre.
    pub(crate) point: Option<Point>,
    #[serde(default)]
    pub(crate) squad: Option<Squad>,
    #[serde(default)]
    pub(crate) chase: Option<Chase>,
    /// Whether it waits and tries again where it would fail.
    #[serde(default)]
    pub(crate) persists: bool,
    /// Whether it takes a target cell for itself.
    #[serde(default)]
    pub(crate) claims: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It asks at the step with this number, or as soon after as the queue has room.
    Due(u64),
    Queued(Ticket),
    Walking(Box<Trail>),
    /// A persistent order has no way on for now.
    Stalled(Wait),
    /// A persistent order's agent was built over, and makes for this position.
    WalkingOut(Cell),
    /// A persistent chase is within range.
    InRange,
}

/// A way round other bodies.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Detour {
    /// The cells to avoid, row by row.
    pub(crate) cells: Vec<Cell>,
    pub(crate) max_work: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wait {
    /// The number of a step.
    pub(crate) until: u64,
    /// The grid's revision that is known to be of no use, unless time alone may help.
    pub(crate) revision: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Squad {
    pub(crate) number: u64,
    /// The speed of the slowest member, if they keep together.
    pub(crate) pace: Option<f64>,
    pub(crate) place: Place,
}

/// Where in its squad a member ends.
#[derive(Serialize, Deserialize)]
pub(crate) enum Place {
    InBlob,
    /// The next step deals the formation's places out, in the order of `rank`.
    Undealt {
        lattice: Lattice,
        rank: u32,
    },
    /// It takes the shared path until it is `within` this many cells of the end.
    Later {
        point: Point,
        within: f64,
    },
    /// The order's goal is now its own place.
    Own,
}

/// The rows and columns of a formation.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lattice {
    pub(crate) centre: Vector,
    /// From one row to the one in front of it.
    pub(crate) forward: Vector,
    pub(crate) columns: u32,
    pub(crate) members: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Chase {
    /// An agent's id.
    pub(crate) quarry: u64,
    /// Between their edges, in world units.
    pub(crate) range: f64,
    pub(crate) needs_sight: bool,
    /// The quarry's cell, as the order's request has it.
    pub(crate) sought: Option<Cell>,
    /// Whether the request is for that very cell: a path into range fell short by rounding.
    pub(crate) closes_in: bool,
}

/// What is left of a path.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trail {
    /// From `first` on: the last cell passed, then the turns that are ahead and the end.
    pub(crate) waypoints: Vec<Cell>,
    pub(crate) first: u64,
    /// The waypoints that links ahead leave, counted back from the end, so the next is the last.
    #[serde(default)]
    pub(crate) links: Vec<u64>,
    /// Whether it ends short of the goal.
    pub(crate) partial: bool,
    /// The cell of the goal that its end meets.
    pub(crate) target: Option<Cell>,
    /// Whether its end is not the end of the trip: the goal has moved, or may.
    #[serde(default)]
    pub(crate) provisional: bool,
    /// Whether such an end is reached.
    #[serde(default)]
    pub(crate) used_up: bool,
    /// How a body steers along it.
    #[serde(default)]
    pub(crate) pursuit: Option<Pursuit>,
}

/// A trip over a graph, whose points go by their ids.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnGraph {
    pub(crate) goal: GraphGoal,
    /// The points to come, from `next` on. Without any it needs a path.
    pub(crate) path: Vec<u64>,
    pub(crate) next: u64,
    /// Where that path begins, if not at the closest point.
    pub(crate) resume: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum GraphGoal {
    /// Whichever enabled point is closest when a path is searched for.
    Closest(Point),
    Exactly(u64),
}

/// A trip down a flow field.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnField {
    /// Which of the fields that a step is given.
    pub(crate) number: u32,
    /// The step in hand: the cell that it leaves, and its direction.
    pub(crate) step: Option<(Cell, Direction)>,
    /// Whether it has set off.
    pub(crate) moving: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    East,
    South,
    West,
    North,
    SouthEast,
    SouthWest,
    NorthWest,
    NorthEast,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vector {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

/// What a disc remembers from step to step.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Body {
    pub(crate) velocity: Vector,
    pub(crate) gait: Gait,
    pub(crate) progress: Progress,
    /// Where it came to rest, until it has a new order or a whole path.
    pub(crate) home: Option<Home>,
    /// Where it makes for, while it is inside a wall.
    pub(crate) way_out: Option<Vector>,
    /// How it steers down a flow field.
    pub(crate) on_field: Option<Pursuit>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gait {
    /// The last move that it chose, as a share of the longest that it could make.
    pub(crate) heading: Vector,
    /// The time since it, or any walker that it is pressed up with, came nearer to its goal.
    pub(crate) jammed: f64,
    pub(crate) giving_way: Option<GivingWay>,
}

/// Backing off for another body, whose right of way it borrows.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GivingWay {
    pub(crate) direction: Vector,
    pub(crate) rank: f64,
    pub(crate) time_left: f64,
}

/// How a walk is going, by the length that remains.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Progress {
    /// The length to beat for now, and the time since it was beaten.
    pub(crate) lately: Option<f64>,
    pub(crate) stuck: f64,
    /// The least that there has been on this path, and the time since then.
    pub(crate) on_this_path: Option<f64>,
    pub(crate) futile: f64,
    /// The least that there has been on any path, and the paths since then.
    pub(crate) ever: Option<f64>,
    pub(crate) fruitless_paths: u8,
    /// The time until it may ask for another detour, and how many it has asked for in this jam.
    pub(crate) until_detour: f64,
    pub(crate) detours: u8,
    /// The time for which it lets every other walker go first.
    pub(crate) meek: f64,
}

/// The goal that a body reached. Pushed too far from it, the body walks back.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Home {
    pub(crate) point: Vector,
    /// The number of the squad whose blob it is part of.
    pub(crate) squad: Option<u64>,
    /// It sets off from beyond the first distance, and stops at the second.
    pub(crate) leash: (f64, f64),
    pub(crate) returns_left: u8,
    /// The time that it has been left in peace.
    pub(crate) still: f64,
    pub(crate) is_returning: bool,
}

/// How a body steers along a path.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pursuit {
    pub(crate) lookahead: Lookahead,
    /// Where the path ends, or takes a link. Then that link's ends, and the length after it.
    pub(crate) finish: Vector,
    pub(crate) link: Option<[Cell; 2]>,
    pub(crate) beyond: f64,
    /// The steps of the path of cells that it has passed.
    pub(crate) steps_taken: u32,
    /// The time until it next looks ahead.
    pub(crate) until_look: f64,
    /// The looks in a row that found none of the path in sight.
    pub(crate) blind_looks: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lookahead {
    /// The point abreast of the body, and then the corners ahead.
    pub(crate) marks: Vec<Mark>,
    /// What the body steers for: a mark, perhaps moved aside into its lane.
    pub(crate) aim: Mark,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mark {
    pub(crate) point: Vector,
    /// The steps of the path of cells that lead up to it.
    pub(crate) steps: f64,
    /// The length of the path of cells after it.
    pub(crate) remaining: f64,
}
