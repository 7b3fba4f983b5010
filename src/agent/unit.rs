//! One agent: its settings, where it is and what it is doing.

use std::fmt;
use std::sync::Arc;

use super::ground::Ground;
use super::options::AgentOptions;
use super::order::{Objective, Order, Phase, Task};
use super::route::{OnField, OnGraph, Target, Trip, Way};
use super::surroundings::Surroundings;
use crate::crowd::Vector;
use crate::geometry::{Cell, Point};
use crate::grid::{Grid, MoverId};
use crate::ids::{AgentId, PointId};
use crate::layout::Layout;
use crate::queue::{Context, Ticket};
use crate::request::{self, Goal};
use crate::status::Status;

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AgentState {
    /// It has no target.
    Idle,
    /// It stands still until it has a path, until its flow field is brought up to date, until a
    /// place comes free, or, on a [persistent](crate::Destination::persist) order, until it can go on.
    Waiting,
    /// It is on its way.
    Moving,
    /// It stands within range of the [enemy](Agent::enemy) that it is after.
    Engaged,
    /// It has reached its target.
    Arrived,
    /// It has given up, with the status that stopped it.
    Failed(Status),
}

impl AgentState {
    /// Whether it has an order that has yet to end.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Waiting | Self::Moving | Self::Engaged)
    }
}

impl fmt::Display for AgentState {
    /// Its name in lower case, without any status.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::Waiting => "waiting",
            Self::Moving => "moving",
            Self::Engaged => "engaged",
            Self::Arrived => "arrived",
            Self::Failed(_) => "failed",
        })
    }
}

/// One of the [`Agents`](crate::Agents).
#[derive(Clone, Debug)]
#[repr(C)] // What every step reads and writes comes first.
pub struct Agent {
    pub(super) position: Point,
    pub(super) velocity: Point,
    /// A direction in the world.
    pub(super) heading: Vector,
    pub(super) cell: Cell,
    pub(super) options: AgentOptions,
    pub(super) trip: Trip,
    pub(super) task: Task,
}

impl Agent {
    pub(super) fn new(position: Point, cell: Cell, options: AgentOptions) -> Self {
        let (trip, task) = Default::default();
        Self {
            position,
            velocity: Point::ZERO,
            heading: Vector::new(1.0, 0.0),
            cell,
            options,
            trip,
            task,
        }
    }

    /// Points its trip at what its task is now for. Returns a ticket that it no longer waits for.
    #[must_use]
    pub(super) fn resume(&mut self, layout: &Layout, now: u64) -> Option<Ticket> {
        let objective =
            self.task.waypoint().map_or(self.task.in_hand()?.objective, Objective::Point);
        let (objective, trip) =
            (self.task.chase().map_or(objective, Objective::Chase), &mut self.trip);
        let place = self.task.place.map(|place| place.centre + place.offset);
        (trip.detour, self.task.tracking) = (None, None);
        match (objective, place) {
            (Objective::Chase(_) | Objective::Flee(_), _) => {}
            (Objective::Point(point), _) if place.is_none_or(|at| at == layout.in_cells(point)) => {
                trip.retarget(Target::Point(point), now);
            }
            (_, Some(place)) => trip.retarget(Target::Point(layout.in_world(place)), now),
            (Objective::Field(number), _) => return trip.take_up(Way::Field(OnField::new(number))),
            (Objective::Graph(goal), _) => {
                return trip.take_up(Way::Graph(OnGraph::new(goal).into()));
            }
            (Objective::Point(_) | Objective::Goal, _) => trip.retarget(Target::Goal, now),
        }
        None
    }

    pub(super) fn grid_in<'a>(&self, surroundings: &Surroundings<'a>) -> Option<&'a Grid> {
        surroundings.grid_at(&self.options, self.cell)
    }

    /// Its ground, with what its requests pay and go round.
    pub(super) fn ground<'a>(&'a self, surroundings: &Surroundings<'a>) -> Ground<'a> {
        let ground = Ground::of(&self.options, self.cell, surroundings);
        let avoided = self.trip.detour.as_ref().map_or(&[][..], |detour| &detour.cells);
        let is_ruled = !surroundings.context.rules(self.options.tag).is_empty();
        self.task.in_hand().map_or(ground, |order| ground.under(&order.request, avoided, is_ruled))
    }

    /// The goal of its order, cut down to the target that it has claimed.
    pub(super) fn goal<'a>(&self, context: &'a dyn Context) -> Option<Goal<'a>> {
        let goal = self.task.order.as_ref()?.request.goal(context, self.options.tag);
        let Some(claim) = self.task.claim else { return Some(goal) };
        Some(match goal.target {
            request::Target::Predicate { test, next_to } => {
                let test = Arc::new(move |cell| cell == claim && test(cell));
                Goal { target: request::Target::Predicate { test, next_to }, ..goal }
            }
            _ => {
                let max = Some(goal.band().1).filter(|max| max.is_finite());
                Goal { target: request::Target::Cell(claim), max, ..goal }
            }
        })
    }

    /// Where it is: the middle of its body, if it has one.
    pub fn position(&self) -> Point {
        self.position
    }

    /// How far the last step moved it, divided by that step's time.
    pub fn velocity(&self) -> Point {
        self.velocity
    }

    /// The way that it faces, in degrees from +x towards +y, from 0 up to 360: that of its last move
    /// of its own, or towards the enemy that it has engaged. A vehicle turns only as it drives.
    pub fn heading(&self) -> f64 {
        self.heading.angle() * 360.0
    }

    /// Its order, unless that has ended.
    pub fn order(&self) -> Option<&Order> {
        self.task.in_hand()
    }

    /// The orders that are queued [after](crate::Destination::after) that, the next first.
    pub fn queued_orders(&self) -> impl ExactSizeIterator<Item = &Order> {
        self.task.later.iter().map(|order| &**order)
    }

    /// The enemy that it is after, on an order to [engage](crate::Destination::engage).
    pub fn enemy(&self) -> Option<AgentId> {
        self.task.foe
    }

    /// The cell that its next path starts from: the one it is in, unless it is cutting the corner
    /// of one that it cannot stand on. For a body of several cells, it is the top-left one.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// What it is doing.
    pub fn state(&self) -> AgentState {
        match self.task.phase {
            Phase::Idle => AgentState::Idle,
            Phase::Arrived => AgentState::Arrived,
            Phase::Engaged => AgentState::Engaged,
            Phase::Failed(status) => AgentState::Failed(status),
            _ if self.trip.is_moving() => AgentState::Moving,
            _ => AgentState::Waiting,
        }
    }

    /// What is left of its path on a grid: the last cell it passed, each turn and the end.
    pub fn waypoints(&self) -> &[Cell] {
        self.trip.trail().map_or(&[], |trail| trail.rest())
    }

    /// The points that it has yet to pass on a graph.
    pub fn graph_points(&self) -> &[PointId] {
        if let Way::Graph(way) = &self.trip.way { way.ahead() } else { &[] }
    }

    /// The target cell that it has [claimed](crate::Destination::claim).
    pub fn claim(&self) -> Option<Cell> {
        self.task.claim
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
