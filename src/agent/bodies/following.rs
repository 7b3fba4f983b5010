//! Choosing an aim on a path, a flow field or a graph.

use super::super::on_field::OnField;
use super::super::on_graph::OnGraph;
use super::super::on_grid::{OnGrid, Stage};
use super::super::trail::Trail;
use super::super::unit::Activity;
use super::super::{Agent, Surroundings};
use super::intent::{Intent, radius_in_cells};
use super::state::Pursuit;
use super::{GridGround, Tick, position_in_cells};
use crate::crowd::{Ground, Lookahead, Vector, Walls};
use crate::geometry::Cell;
use crate::grid::MoverId;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::route::PathValidator;
use crate::status::Status;

/// The time between two looks along the path, and the same while the aim is `FAR_AIM` away.
const LOOK_TIME: f64 = 0.8;
const FAR_LOOK_TIME: f64 = 1.6;
const FAR_AIM: f64 = 8.0;
/// The steps of a flow field that are read at each look.
const FIELD_STEPS: usize = 12;

impl Pursuit {
    /// Lets a stride pass, and says whether it is time to look along the path again.
    #[inline]
    fn is_due(&mut self, position: Vector, stride: f64) -> bool {
        self.until_look -= stride;
        let aim = self.lookahead.aim.point;
        self.until_look <= 0.0
            || (aim != self.finish && (aim - position).length_squared() < 4.0 * stride * stride)
    }

    fn plan_look(&mut self, position: Vector) {
        let is_far = position.distance(self.lookahead.aim.point) > FAR_AIM;
        self.until_look = if is_far { FAR_LOOK_TIME } else { LOOK_TIME };
    }

    #[inline]
    fn intent(&self, position: Vector) -> Intent {
        let Self { finish, link, beyond, ref lookahead, .. } = *self;
        let remaining = lookahead.remaining(position) + beyond;
        Intent::Walk { aim: lookahead.aim.point, remaining, finish, link }
    }
}

/// A body that is free to walk.
pub(super) struct Follower<'a> {
    pub ground: &'a GridGround<'a>,
    pub position: Vector,
    pub radius: f64,
    pub stride: f64,
    pub tick: &'a Tick<'a>,
}

impl Follower<'_> {
    #[inline]
    pub fn intend(&self, agent: &mut Agent) -> Intent {
        match &mut agent.activity {
            Activity::Grid(trip) => {
                let Some(trail) = trip.trail_mut().filter(|trail| !trail.used_up) else {
                    return Intent::Stand;
                };
                if let Some(pursuit) = &mut trail.pursuit
                    && !pursuit.is_due(self.position, self.stride)
                {
                    return pursuit.intent(self.position);
                }
                self.look_along_path(agent).unwrap_or_default()
            }
            Activity::Field(trip) => {
                self.down_field(trip, &mut agent.body.on_field, agent.options.mover, agent.cell)
            }
            Activity::Graph(trip) => {
                let near = agent.options.waypoint_distance / self.tick.layout.narrowest_cell();
                along_graph(
                    trip,
                    self.position,
                    near.max(2.0 * self.radius + self.stride),
                    self.tick,
                )
            }
            Activity::Idle | Activity::Arrived | Activity::Failed(_) => {
                let returning = agent.body.home.filter(|home| home.is_returning);
                returning.map_or(Intent::Stand, |home| Intent::Return(home.point))
            }
        }
    }

    /// Of the trip's path as far as its first link.
    fn new_pursuit(&self, trip: &OnGrid) -> Option<Pursuit> {
        let (ground, trail) = (self.ground, trip.trail()?);
        let link = trail.link_ahead();
        let start = ground.centre(trail.passed());
        let end = ground.centre(link.map_or(trail.end(), |[entrance, _]| entrance));
        let leads_to_point = link.is_none() && !trail.partial && !trail.provisional;
        let point = trip.order.point.filter(|_| leads_to_point);
        let wanted = point.map_or(end, |point| position_in_cells(&self.tick.layout, point));
        let finish = ground.pushed_out(wanted, self.radius).unwrap_or(end);
        let length = trail.length_to_link();
        let pursuit = Pursuit::new(Lookahead::new(start, length + end.distance(finish)), finish);
        Some(Pursuit { link, beyond: trail.length() - length, ..pursuit })
    }

    fn look_along_path(&self, agent: &mut Agent) -> Option<Intent> {
        let Self { position, radius, tick, .. } = *self;
        let trip = agent.activity.on_grid_mut()?;
        let mut pursuit = trip.trail_mut()?.pursuit.take().or_else(|| self.new_pursuit(trip))?;

        let ground = self.ground.under_order(agent, tick.surroundings.context);
        let Pursuit { finish, steps_taken, .. } = pursuit;
        let trail = agent.activity.on_grid()?.trail()?;
        let points_after = |steps: usize| {
            let points = trail.cells_to_link().map(|cell| ground.centre(cell)).chain([finish]);
            points.skip(steps.saturating_sub(steps_taken as usize))
        };
        let sees_path = pursuit.lookahead.look(&ground, position, radius, points_after);
        pursuit.blind_looks = if sees_path { 0 } else { pursuit.blind_looks.saturating_add(1) };
        let is_lost = pursuit.blind_looks >= 2 || !pursuit.lookahead.is_open(&ground);
        pursuit.plan_look(position);

        let (intent, trip) = (pursuit.intent(position), agent.activity.on_grid_mut()?);
        let trail = trip.trail_mut()?;
        while f64::from(pursuit.steps_taken) + 1.0 <= pursuit.lookahead.marks[0].steps
            && !trail.is_at_link()
            && trail.advance().is_some()
        {
            pursuit.steps_taken = pursuit.steps_taken.saturating_add(1);
        }
        let has_passed_a_cell = pursuit.steps_taken > steps_taken;
        trail.pursuit = Some(pursuit);
        if has_passed_a_cell {
            trip.setbacks = 0;
        }
        if is_lost {
            trip.renew_after_setback(tick.now);
        }
        Some(intent)
    }

    fn down_field(
        &self,
        trip: &mut OnField,
        pursuit: &mut Option<Pursuit>,
        mover: MoverId,
        cell: Cell,
    ) -> Intent {
        let Self { ground, position, radius, stride, tick } = *self;
        let field = tick.surroundings.fields.get(trip.number as usize);
        let Some((field, view)) = field.filter(|field| field.mover() == mover).zip(ground.view)
        else {
            return Intent::End(Err(Status::Invalid));
        };
        if let Some(pursuit) = pursuit
            && !pursuit.is_due(position, stride)
        {
            return pursuit.intent(position);
        }
        let validator = PathValidator::new(view);
        let onward = |&cell: &Cell| {
            cell.step(
                field.direction(cell).filter(|&way| validator.step_cost(cell, way).is_some())?,
            )
        };
        let cells: Vec<_> = std::iter::successors(Some(cell), onward).take(FIELD_STEPS).collect();
        let last = cells[cells.len() - 1];
        let Some(cost) = field.cost(last) else { return Intent::End(Err(Status::Unreachable)) };
        let is_source = field.next(last).is_none();
        let is_link = |&exit: &Cell| {
            field.direction(last).is_none() && validator.link_cost(last, exit).is_some()
        };
        let link = field.next(last).filter(is_link).map(|exit| [last, exit]);
        trip.moving = is_source || link.is_some() || cells.len() > 1;
        if !trip.moving {
            *pursuit = None;
            return Intent::Stand;
        }
        let points: Vec<_> = cells.iter().map(|&cell| ground.centre(cell)).collect();
        let length: f64 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
        // Where steps are free, the cost that is left does not tell that there is still a way to go.
        let left = if is_source { 0.0 } else { cost.max(FIELD_STEPS as f64) };
        let (walked, beyond) = if link.is_some() { (0.0, left) } else { (left, 0.0) };
        let mut lookahead = Lookahead::new(points[0], length + walked);
        let ground = ground.paying(field.pays());
        lookahead.look(&ground, position, radius, |steps| points.iter().copied().skip(steps + 1));
        let pursuit = pursuit.insert(Pursuit {
            link,
            beyond,
            ..Pursuit::new(lookahead, ground.centre(last))
        });
        pursuit.plan_look(position);
        pursuit.intent(position)
    }
}

/// Makes for each point of the graph until it is `near` it.
fn along_graph(trip: &mut OnGraph, position: Vector, near: f64, tick: &Tick) -> Intent {
    let Some(graph) = tick.surroundings.graph else { return Intent::Stand };
    let place = |id| graph.position(id).map(|point| position_in_cells(&tick.layout, point));
    while let &[next, _, ..] = trip.ahead()
        && place(next).is_some_and(|next| next.distance(position) <= near)
    {
        trip.pass();
    }
    let mut places = trip.ahead().iter().copied().map_while(place);
    let Some(aim) = places.next() else { return Intent::End(Err(Status::Unreachable)) };
    let onward = |(length, from): (f64, Vector), to| (length + from.distance(to), to);
    let (remaining, finish) = places.fold((position.distance(aim), aim), onward);
    Intent::Walk { aim, remaining, finish, link: None }
}

/// Sends a body on a grid straight to `finish` without a search, if nothing is in the way and no
/// detour could be cheaper than a few cells' worth. Returns the ticket that it waited for.
pub(in crate::agent) fn go_straight(
    agent: &mut Agent,
    finish: Vector,
    surroundings: &Surroundings,
    layout: &Layout,
) -> Option<Ticket> {
    let ground = GridGround::of(agent, surroundings).under_order(agent, surroundings.context);
    let (position, radius) =
        (position_in_cells(layout, agent.position), radius_in_cells(agent, layout));
    let end = ground.position_over(finish).filter(|_| agent.options.has_body())?;
    let ends_cost = ground.weight(agent.cell).max(ground.weight(end)) * position.distance(finish);
    let is_cheap =
        || ground.line_cost(position, finish).is_some_and(|cost| cost <= 1.5 * ends_cost + 1e-6);
    let is_direct =
        ground.lets_through(position, finish, 0.9 * radius) && (ground.is_plain() || is_cheap());
    let Activity::Grid(trip) = &mut agent.activity else { return None };
    let in_area = trip.order.request.options.area.is_none_or(|area| area.contains(end));
    (is_direct && in_area).then(|| {
        let mut trail = Trail::at(end);
        trail.provisional = trip.order.chase.is_some();
        trail.pursuit = Some(Pursuit::new(Lookahead::straight(position, finish), finish));
        trip.enter(Stage::Walking(trail))
    })?
}
