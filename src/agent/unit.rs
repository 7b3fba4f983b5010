//! One agent: its settings, where it is and what it is doing.

use serde::{Deserialize, Serialize};

use super::AgentOptions;
use super::bodies::BodyState;
use super::on_field::OnField;
use super::on_graph::OnGraph;
use super::on_grid::{OnGrid, Stage};
use crate::geometry::{Cell, Point};
use crate::grid::MoverId;
use crate::ids::PointId;
use crate::queue::Ticket;
use crate::status::Status;

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no target.
    Idle,
    /// It stands still until it has a path, until its flow field is brought up to date, or, on a
    /// [persistent](crate::Destination::persist) order, until it can go on.
    Waiting,
    /// It is on its way.
    Moving,
    /// It has reached its target.
    Arrived,
    /// It has given up, with the status that stopped it.
    Failed(Status),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "every step reads a trip, so it lies in the agent")]
pub(super) enum Activity {
    Idle,
    Arrived,
    Failed(Status),
    Grid(OnGrid),
    Graph(OnGraph),
    Field(OnField),
}

impl Activity {
    pub fn ticket(&self) -> Option<Ticket> {
        if let Self::Grid(trip) = self { trip.ticket() } else { None }
    }

    pub fn on_grid(&self) -> Option<&OnGrid> {
        if let Self::Grid(trip) = self { Some(trip) } else { None }
    }

    pub fn on_grid_mut(&mut self) -> Option<&mut OnGrid> {
        if let Self::Grid(trip) = self { Some(trip) } else { None }
    }

    /// Whether it is an order that has yet to end.
    pub fn is_trip(&self) -> bool {
        matches!(self, Self::Grid(_) | Self::Graph(_) | Self::Field(_))
    }

    /// Keeps the target and forgets the way there. Returns the ticket that it waited for.
    pub fn restart(&mut self, now: u64) -> Option<Ticket> {
        match self {
            Self::Grid(trip) => return trip.enter(Stage::Due(now)),
            Self::Graph(trip) => *trip = OnGraph::new(trip.goal),
            Self::Field(trip) => *trip = OnField::new(trip.number),
            Self::Idle | Self::Arrived | Self::Failed(_) => {}
        }
        None
    }
}

/// One of the [`Agents`](crate::Agents).
#[derive(Clone, Debug)]
pub struct Agent {
    pub(super) options: AgentOptions,
    pub(super) position: Point,
    pub(super) velocity: Point,
    pub(super) cell: Cell,
    pub(super) activity: Activity,
    pub(super) claim: Option<Cell>,
    pub(super) body: BodyState,
}

impl Agent {
    pub(super) fn new(position: Point, cell: Cell, options: AgentOptions) -> Self {
        let (velocity, body) = (Point::ZERO, BodyState::default());
        Self { options, position, velocity, cell, activity: Activity::Idle, claim: None, body }
    }

    /// Where it is: the middle of its body, if it has one.
    pub fn position(&self) -> Point {
        self.position
    }

    /// How far the last step moved it, divided by that step's time.
    pub fn velocity(&self) -> Point {
        self.velocity
    }

    /// The cell that its next path starts from: the one it is in, unless it is cutting the corner
    /// of one that it cannot stand on. For a body of several cells, it is the top-left one.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        let moving = match &self.activity {
            Activity::Idle => return AgentState::Idle,
            Activity::Arrived => return AgentState::Arrived,
            Activity::Failed(status) => return AgentState::Failed(*status),
            Activity::Grid(trip) => {
                trip.trail().is_some_and(|trail| !trail.used_up)
                    || matches!(trip.stage, Stage::WalkingOut(_))
            }
            Activity::Graph(trip) => !trip.ahead().is_empty(),
            Activity::Field(trip) => trip.is_moving(),
        };
        if moving { AgentState::Moving } else { AgentState::Waiting }
    }

    /// What is left of its path on a grid: the last cell it passed, each turn and the end.
    pub fn waypoints(&self) -> &[Cell] {
        let Activity::Grid(trip) = &self.activity else { return &[] };
        trip.trail().map_or(&[], |trail| trail.rest())
    }

    /// The points that it has yet to pass on a graph.
    pub fn graph_points(&self) -> &[PointId] {
        if let Activity::Graph(trip) = &self.activity { trip.ahead() } else { &[] }
    }

    /// The target cell that it has [claimed](crate::Destination::claim).
    pub fn claim(&self) -> Option<Cell> {
        self.claim
    }

    /// Its settings, to change and [set](crate::Agents::set_options) again.
    pub fn options(&self) -> AgentOptions {
        self.options
    }

    /// The radius of its body, or 0 if it has none.
    pub fn radius(&self) -> f64 {
        self.options.radius
    }

    /// Its side.
    pub fn team(&self) -> u32 {
        self.options.team
    }

    /// Whether it holds position.
    pub fn holds(&self) -> bool {
        self.options.hold
    }

    /// Its greatest speed.
    pub fn max_speed(&self) -> f64 {
        self.options.max_speed
    }

    /// Its kind of unit.
    pub fn mover(&self) -> MoverId {
        self.options.mover
    }

    /// The number of the grid that it plans on.
    pub fn grid(&self) -> u32 {
        self.options.grid
    }

    /// Its tag.
    pub fn tag(&self) -> u64 {
        self.options.tag
    }
}
