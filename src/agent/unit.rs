//! One agent: its settings, where it is and what it is doing.

use serde::{Deserialize, Serialize};

use super::on_field::OnField;
use super::on_graph::OnGraph;
use super::on_grid::{OnGrid, Stage};
use crate::error::Error;
use crate::geometry::{Cell, Point};
use crate::grid::MoverId;
use crate::ids::PointId;
use crate::queue::Ticket;
use crate::status::Status;

/// How an agent moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct AgentOptions {
    pub(super) max_speed: f64,
    pub(super) waypoint_distance: f64,
    pub(super) mover: MoverId,
    pub(super) grid: u32,
    pub(super) tag: u64,
}

impl AgentOptions {
    /// The default mover on grid 0, covering `max_speed` world units in each unit of time.
    pub const fn new(max_speed: f64) -> Self {
        Self { max_speed, waypoint_distance: 0.0, mover: MoverId::DEFAULT, grid: 0, tag: 0 }
    }

    /// How near a waypoint it turns to the next, which rounds its corners; 0 at first. On a grid
    /// it always enters the waypoint's cell first, and it always ends exactly on its target.
    pub const fn waypoint_distance(mut self, distance: f64) -> Self {
        self.waypoint_distance = distance;
        self
    }

    /// The kind of unit.
    pub const fn mover(mut self, mover: MoverId) -> Self {
        self.mover = mover;
        self
    }

    /// Which of the [`Grids`](crate::Grids) it plans on, such as its team's view.
    pub const fn grid(mut self, number: u32) -> Self {
        self.grid = number;
        self
    }

    /// Any number: a [`Context`](crate::Context)'s callbacks are given it.
    pub const fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    pub(super) fn checked(self) -> Result<Self, Error> {
        Ok(Self {
            max_speed: checked_amount("maximum speed", self.max_speed)?,
            waypoint_distance: checked_amount("waypoint distance", self.waypoint_distance)?,
            ..self
        })
    }
}

/// The amount, with −0 turned into 0.
pub(super) fn checked_amount(what: &'static str, given: f64) -> Result<f64, Error> {
    let sound = given.is_finite() && given >= 0.0;
    if sound { Ok(given + 0.0) } else { Err(Error::Amount { what, given }) }
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no target.
    Idle,
    /// It stands still until it has a path, or until its flow field is brought up to date.
    Waiting,
    /// It is on its way.
    Moving,
    /// It has reached its target.
    Arrived,
    /// It has given up, with the status that stopped it.
    Failed(Status),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
        if let Self::Grid(OnGrid { stage: Stage::Queued(ticket), .. }) = self {
            Some(*ticket)
        } else {
            None
        }
    }

    /// Keeps the target and forgets the way there. Returns the ticket that it waited for.
    pub fn restart(&mut self, now: u64) -> Option<Ticket> {
        let ticket = self.ticket();
        match self {
            Self::Grid(trip) => trip.stage = Stage::Due(now),
            Self::Graph(trip) => *trip = OnGraph::new(trip.goal),
            Self::Field(trip) => *trip = OnField::new(trip.number),
            Self::Idle | Self::Arrived | Self::Failed(_) => {}
        }
        ticket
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
}

impl Agent {
    pub(super) fn new(position: Point, cell: Cell, options: AgentOptions) -> Self {
        Self { options, position, velocity: Point::ZERO, cell, activity: Activity::Idle }
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.position
    }

    /// How far the last step moved it, divided by that step's time.
    pub fn velocity(&self) -> Point {
        self.velocity
    }

    /// The cell that its next path starts from: the one it is in, unless it is cutting the corner
    /// of one that it cannot stand on.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        let moving = match &self.activity {
            Activity::Idle => return AgentState::Idle,
            Activity::Arrived => return AgentState::Arrived,
            Activity::Failed(status) => return AgentState::Failed(*status),
            Activity::Grid(trip) => trip.trail().is_some(),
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
