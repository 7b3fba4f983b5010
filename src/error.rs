//! What a call can refuse, and why.

use serde::{Deserialize, Serialize};

use crate::geometry::{Cell, Point, Rect};
use crate::ids::{AgentId, PointId};
use crate::limits::{MAX_LAYERS, SNAPSHOT_VERSION};
use crate::status::Status;
use crate::text::excerpt;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side is longer than [`MAX_SIDE`](crate::MAX_SIDE).
    #[error("a grid of {width}×{height} cells is too large: a side is at most {}", crate::MAX_SIDE)]
    GridTooLarge {
        /// The columns asked for.
        width: u32,
        /// The rows asked for.
        height: u32,
    },
    /// Some cells of the rectangle would have no coordinates.
    #[error("the rectangle {0} reaches past the largest coordinate")]
    PastLastCoordinate(Rect),
    /// A slice does not hold one tile or value for each cell.
    #[error("{given} values were given for {cells} cells")]
    ValueCount {
        /// The length of the slice.
        given: usize,
        /// The cells of the rectangle.
        cells: u64,
    },
    /// The allocator cannot give the memory that the call may need.
    #[error("there is not enough memory: {bytes} bytes cannot be allocated")]
    OutOfMemory {
        /// What was asked for.
        bytes: u64,
    },
    /// The cell is outside the grid.
    #[error("the cell {0} is outside the grid")]
    OutOfBounds(Cell),
    /// A weight, layer cost or value of a cost map is NaN, negative or above
    /// [`MAX_WEIGHT`](crate::MAX_WEIGHT).
    #[error("the weight or cost {0} is not a number from 0 to {max}", max = crate::MAX_WEIGHT)]
    Weight(f32),
    /// A height is NaN or beyond [`MAX_HEIGHT`](crate::MAX_HEIGHT).
    #[error("the height {0} is not a number within ±{max}", max = crate::MAX_HEIGHT)]
    Height(f32),
    /// Both ends of a link are the same cell.
    #[error("the cell {0} cannot be linked to itself")]
    LinkGoesNowhere(Cell),
    /// A coordinate of a world position is NaN or infinite.
    #[error("the position {0} is not finite")]
    NotFinite(Point),
    /// A side of a layout's cells is 0 or not a finite number.
    #[error("the cell size {0} is not two finite numbers other than 0")]
    CellSize(Point),
    /// The cell at a world position would have a coordinate that `i32` cannot hold.
    #[error("the position {0} lies beyond the last cell there can be")]
    NoSuchCell(Point),
    /// A coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[error("the position {0} is too far out: a coordinate is within ±{max:e}", max = crate::MAX_COORDINATE)]
    TooFar(Point),
    /// The graph has no point with this id.
    #[error("the graph has no point {0}")]
    UnknownPoint(PointId),
    /// Both ends of a link are the same point.
    #[error("the point {0} cannot be linked to itself")]
    LinkToItself(PointId),
    /// There is no agent with this id: it was removed, or is one of other agents.
    #[error("there is no agent {0}")]
    UnknownAgent(AgentId),
    /// A simulation has no grid with this number.
    #[error("there is no grid {0}")]
    UnknownGrid(u32),
    /// A speed, distance or time is NaN, infinite or negative.
    #[error("the {what} {given} is not a finite number from 0 up")]
    Amount {
        /// What the number was to be.
        what: &'static str,
        /// The number.
        given: f64,
    },
    /// An agent's radius is above [`MAX_RADIUS`](crate::MAX_RADIUS) cells.
    #[error("the radius {0} is too large: a body's is at most {max} cells", max = crate::MAX_RADIUS)]
    RadiusTooLarge(f64),
    /// A line or a box was sent to a goal that is not one point or cell.
    #[error("a line or a box needs a point or a plain cell to stand round")]
    FormationWithoutCentre,
    /// A line or a box was to face (0, 0).
    #[error("a formation cannot face (0, 0): give it a direction")]
    NoFacing,
    /// A route that was to be followed has no path.
    #[error("the route has no path to follow: it is {0}")]
    NoPath(Status),
    /// A unit has no width or no height.
    #[error("a unit is at least 1×1 cells")]
    EmptyUnit,
    /// The grid would have too many movers, layers, cost maps, links or kinds of link.
    #[error("a grid has at most {most} {what}")]
    TooMany {
        /// What there would be too many of.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// The index was built for a grid of other bounds, or for a mover that this grid lacks.
    #[error("the index does not fit: it was built for a grid with other bounds or other movers")]
    IndexOutdated,
    /// The geometry of an [`AStarGrid2D`](crate::AStarGrid2D) has changed since its last update.
    #[error("the region, cell size, offset or cell shape has changed: call `update` first")]
    Dirty,
    /// An [`AStarGrid2D`](crate::AStarGrid2D) has a path, but its cost is too large to hold.
    #[error("every path costs 2³⁸ or more, which is too much to hold")]
    CostOverflow,
    /// A word is none of those allowed, or the grid has no layer, cost map or kind of this name.
    #[error("unknown {what} {given:?}; use {expected}")]
    UnknownName {
        /// What the word was to name.
        what: &'static str,
        /// The start of the word.
        given: String,
        /// The words allowed.
        expected: String,
    },
    /// No option, or no key of this kind of JSON object, has this name.
    #[error("unknown key `{given}`; {known}")]
    UnknownKey {
        /// The start of the name.
        given: String,
        /// Which keys there are, in words.
        known: String,
    },
    /// The value of an option or a key is of the wrong kind, or out of range.
    #[error("`{key}` must be {expected}, not {given}")]
    Value {
        /// The option or key.
        key: &'static str,
        /// What its values look like.
        expected: &'static str,
        /// The start of the value.
        given: String,
    },
    /// A text is no JSON object, a key is missing or repeated, or options do not go together.
    #[error("{0}")]
    Unusable(String),
    /// The operating system would not start the threads.
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
    /// Every slot of a queue is taken.
    #[error("all {slots} slots of the queue are taken")]
    QueueFull {
        /// The slots that it has.
        slots: u32,
    },
    /// A request that is to wait has closures of its own.
    #[error("a queued request cannot have closures: its predicate and rules come from a `Context`")]
    QueuedClosure,
    /// A [`Submitter`](crate::Submitter) has outlived its queue.
    #[error("the queue no longer exists")]
    QueueDropped,
    /// The ticket's request was taken, cancelled, released or replaced.
    #[error("the ticket's request is no longer in the queue")]
    StaleTicket,
    /// Ticks without a budget would never finish a request.
    #[error("a budget of 0 never finishes a request")]
    NoBudget,
    /// Bytes cannot be restored.
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    /// A request, or an id in a call, makes no sense.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// The shape of a cell is out of range.
    #[error("a cell's height is from 1/100 to 100 times its width, not {0} times")]
    CellAspect(f32),
    /// The unit can stand nowhere on the source that has this cell.
    #[error("the unit cannot stand at the source {0}")]
    SourceBlocked(Cell),
}

impl Error {
    pub(crate) const TOO_MANY_LAYERS: Self = Self::TooMany { what: "layers", most: MAX_LAYERS };

    pub(crate) fn unknown(what: &'static str, given: &str, expected: &str) -> Self {
        Self::UnknownName { what, given: excerpt(given), expected: expected.to_owned() }
    }

    pub(crate) fn value(key: &'static str, expected: &'static str, given: &str) -> Self {
        Self::Value { key, expected, given: excerpt(given) }
    }
}

/// Why a request makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Invalid {
    #[error("the mover belongs to another grid")]
    ForeignMover,
    #[error("the layer belongs to another grid")]
    ForeignLayer,
    #[error("a goal's `min` and `max` are numbers from 0 up, and `min` is finite")]
    Distance,
    #[error("the goal's `min` is above its `max`")]
    MinAboveMax,
    #[error("a predicate goal takes no distance band")]
    BandOnPredicate,
    #[error("only a predicate goal takes a hint")]
    HintWithoutPredicate,
    #[error("a partial path to a predicate needs a hint to head for")]
    PartialWithoutHint,
    #[error("`max_cost` is a number from 0 up")]
    MaxCost,
    #[error("the factor of a bounded search is a finite number from 1 up")]
    Factor,
    #[error(
        "jumping needs square cells, octile step lengths, and no predicate, step rule, avoided cell, cost map or cost of slopes"
    )]
    CannotJump,
    #[error("a Dijkstra search takes no estimate")]
    EstimateWithDijkstra,
    #[error("a group gives several routes, so it needs a solver or a queue")]
    NotOneStart,
    #[error("a rule was given NaN")]
    RuleParameter,
    #[error("a callback returned a negative cost or NaN")]
    CallbackCost,
    #[error("only a queue has a context to take a predicate from")]
    NoContext,
    #[error("the tick was given no grid of the request's number")]
    NoSuchGrid,
    #[error("an estimate override returned infinity")]
    InfiniteCost,
    #[error("only a list, a layer or a predicate has target cells to skip")]
    NothingToSkip,
    #[error("the cost map belongs to another grid")]
    ForeignCostMap,
    #[error("the kind of link belongs to another grid")]
    ForeignLinkKind,
    #[error("the factor of a cost map is a number from 0 to {}", crate::MAX_WEIGHT)]
    CostFactor,
    #[error("sight needs a target with a `max` of at most {}", crate::MAX_RANGE)]
    SightWithoutRange,
    #[error("only a goal with sight takes layers to see through")]
    SeeThroughWithoutSight,
    #[error(
        "the nearest targets are found by Dijkstra's method, with no partial path, hint or estimate, \
         and within a `max` of at most {}",
        crate::MAX_RANGE
    )]
    NearestTargets,
    #[error("block search takes no step callback")]
    CannotUseBlocks,
    #[error("`min`, `max` and partial paths are measured in square cells, and these are not")]
    NeedsSquareCells,
    #[error("`labels` is no method to ask for: `auto` uses them once they are prepared")]
    LabelsAsMethod,
}

/// Why bytes cannot be restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// They do not begin as a snapshot does.
    #[error("the bytes are not a gridswarm snapshot")]
    NotSnapshot,
    /// A later release wrote them.
    #[error("the snapshot is of format {0}, and this release reads up to {SNAPSHOT_VERSION}")]
    Newer(u16),
    /// They hold something else, such as a queue where a grid was asked for.
    #[error("the snapshot holds {found}, not {wanted}")]
    WrongKind {
        /// What they hold.
        found: &'static str,
        /// What was to be restored.
        wanted: &'static str,
    },
    /// Their end is missing.
    #[error("the snapshot is cut short")]
    Truncated,
    /// More bytes follow their end.
    #[error("the snapshot is followed by {0} more bytes")]
    Trailing(u64),
    /// They have changed since they were saved.
    #[error("the snapshot is damaged: its checksum does not match")]
    Checksum,
    /// Their checksum matches, but no save gives what they hold.
    #[error("the snapshot is damaged: {0}")]
    Malformed(&'static str),
}
