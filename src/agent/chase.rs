//! Following another agent until it is within range.

use serde::{Deserialize, Serialize};

use super::Agent;
use super::bodies::{self, position_in_cells};
use super::on_grid::Stage;
use super::step::{Roster, StepInProgress};
use super::unit::Activity;
use crate::crowd::floor;
use crate::geometry::{Cell, Point};
use crate::ids::AgentId;
use crate::limits::MAX_RANGE;
use crate::request::Goal;
use crate::status::Status;

/// Bodies never quite touch, so a range is at least this many cells.
const LEAST_RANGE: f64 = 0.05;
/// A path is renewed once the quarry has moved by the distance to it, divided by this.
const DISTANCE_A_DRIFT: u32 = 8;
/// A body goes straight for a quarry that is this near, in cells, if nothing is in the way.
const STRAIGHT_WITHIN: f64 = 8.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Chase {
    pub quarry: AgentId,
    /// Between their edges, in world units.
    pub range: f64,
    pub needs_sight: bool,
    /// The quarry's cell, as the order's request has it.
    pub sought: Option<Cell>,
    /// Whether the request is for that very cell: a path into range fell short by rounding.
    pub closes_in: bool,
}

fn cells_apart(one: Cell, other: Cell) -> u32 {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y))
}

impl StepInProgress<'_> {
    /// Ends, pauses or redirects the chase of the agent at `index`, if it is on one.
    pub fn chase(&mut self, roster: &mut Roster, index: usize) {
        let Activity::Grid(trip) = &roster[index].1.activity else { return };
        let Some(chase) = trip.order.chase else { return };
        let found = roster.binary_search_by_key(&chase.quarry, |&(id, _)| id).ok();
        let quarry = found.map(|at| (roster[at].1.position, roster[at].1.options.radius));
        let (id, agent) = &mut roster[index];
        let Some((position, radius)) = quarry else {
            return self.end(*id, agent, Err(Status::Cancelled));
        };
        let gap = agent.position.distance(position) - agent.options.radius - radius;
        let range = chase.range.max(LEAST_RANGE * self.layout.narrowest_cell());
        if gap > range || (chase.needs_sight && !self.sees(agent, position)) {
            return self.pursue(*id, agent, chase, position, radius);
        }
        match &mut agent.activity {
            Activity::Grid(trip) if trip.order.persists => {
                self.abandoned.extend(trip.enter(Stage::InRange));
                agent.body.forget_progress();
            }
            _ => self.end(*id, agent, Ok(())),
        }
    }

    fn sees(&self, agent: &Agent, point: Point) -> bool {
        let (Some(trip), Some(grid)) = (agent.activity.on_grid(), self.surroundings.grid_of(agent))
        else {
            return false;
        };
        let ends = self.layout.cell_at(agent.position).ok().zip(self.layout.cell_at(point).ok());
        let see_through = trip.order.request.goal(&(), 0).see_through;
        ends.is_some_and(|(from, to)| grid.cast_ray(from, to, &see_through) == Ok(None))
    }

    fn pursue(&mut self, id: AgentId, agent: &mut Agent, mut chase: Chase, at: Point, radius: f64) {
        let (layout, now) = (&self.layout, self.now);
        let (from, to) = (position_in_cells(layout, agent.position), position_in_cells(layout, at));
        let cell = Cell::new(floor(to.x) as i32, floor(to.y) as i32);
        let Activity::Grid(trip) = &mut agent.activity else { return };
        let drift = chase.sought.map_or(u32::MAX, |sought| cells_apart(sought, cell));
        let used_up = trip.trail().filter(|trail| trail.used_up).map(|trail| trail.partial);
        if let Stage::Stalled(wait) = &mut trip.stage {
            wait.revision = wait.revision.filter(|_| drift == 0);
            return;
        }
        if used_up == Some(true) && drift == 0 && !trip.is_asking() {
            return self.end(id, agent, Err(Status::Partial));
        }

        trip.order.point = Some(at);
        let strayed = drift > cells_apart(agent.cell, cell) / DISTANCE_A_DRIFT;
        let needs_path = strayed || used_up.is_some() || matches!(trip.stage, Stage::InRange);
        if needs_path && trip.ticket().is_none() {
            chase.closes_in = drift == 0 && (chase.closes_in || used_up.is_some());
            chase.sought = Some(cell);
            // A cell less than the range makes up for where in its cell the quarry is.
            let band = (chase.range / layout.widest_cell() - 1.0).max(0.0);
            let band = if chase.needs_sight { band.min(MAX_RANGE) } else { band };
            let goal = Goal::cell(cell).within(if chase.closes_in { 0.0 } else { band });
            let see_through = trip.order.request.goal(&(), 0).see_through;
            trip.order.request.retarget(Goal { see_through, ..goal.sight(chase.needs_sight) });
            trip.order.chase = Some(chase);
            trip.renew(now);
            if drift > 0 {
                trip.detour = None;
                agent.body.forget_progress();
            }
        }
        if trip.detour.is_none() && from.distance(to) < STRAIGHT_WITHIN {
            let touching = (agent.options.radius + radius) / layout.narrowest_cell();
            let edge = to - (to - from).capped(touching);
            self.abandoned.extend(bodies::go_straight(agent, edge, &self.surroundings, layout));
        }
    }
}
