//! The first phase: where each body would go if it were alone.

use super::super::motion::Ending;
use super::super::on_field::OnField;
use super::super::on_graph::OnGraph;
use super::super::squad::Place;
use super::super::trail::Trail;
use super::super::unit::Activity;
use super::super::{Agent, Surroundings};
use super::state::{BodyState, Pursuit};
use super::{GridGround, Tick, position_in_cells};
use crate::crowd::{self, Body, Ground, LONGEST_STRIDE, Lookahead, Vector, Walls};
use crate::geometry::Cell;
use crate::layout::Layout;
use crate::queue::Ticket;
use crate::status::Status;

/// A thinner disc could come to lie on a wall's edge, where there is no way out to push it.
const LEAST_RADIUS: f64 = 0.01;
/// The time between two looks along the path.
const LOOK_TIME: f64 = 0.8;
/// Added to the rank of a body that lets others go first.
const MEEK_RANK: f64 = 1e9;
/// A body walks at most this many cells to get out of a wall.
const FARTHEST_WAY_OUT: f64 = 64.0;
/// The steps of a flow field that are read at each look.
const FIELD_STEPS: usize = 12;

/// What a body is about in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Intent {
    #[default]
    Stand,
    /// Its trip is over before it moves.
    End(Ending),
    /// It steers for `aim`, on a way that ends at `finish`.
    Walk {
        aim: Vector,
        remaining: f64,
        finish: Vector,
    },
    /// It goes back to where it arrived, or out of a wall.
    Return(Vector),
    WalkOut(Vector),
}

pub(super) fn radius_in_cells(agent: &Agent, layout: &Layout) -> f64 {
    (agent.options.radius / layout.narrowest_cell()).max(LEAST_RADIUS)
}

/// The agent as the crowd sees it in this step.
pub(super) fn sense(agent: &mut Agent, tick: &Tick) -> (Body, Intent) {
    let (layout, options) = (&tick.layout, agent.options);
    let ground = GridGround::of(agent, &tick.surroundings);
    let (position, radius) =
        (position_in_cells(layout, agent.position), radius_in_cells(agent, layout));
    let slowing = if options.slowed_by_weights { ground.weight(agent.cell).max(1.0) } else { 1.0 };
    let stride_at =
        |speed: f64| (speed * tick.dt / layout.widest_cell()).min(LONGEST_STRIDE) / slowing;
    let stride = stride_at(options.max_speed);

    let walls = ground.limits(position, radius, crowd::wall_reach(stride));
    agent.body.way_out =
        if walls.is_some() { None } else { way_out(agent, &ground, position, radius, tick) };
    let intent = match agent.body.way_out {
        _ if stride == 0.0 => Intent::Stand,
        Some(place) => Intent::WalkOut(place),
        None => intend(agent, &ground, position, radius, stride, tick),
    };
    let BodyState { velocity, gait, progress, home, way_out, .. } = agent.body;
    let (aim, remaining, rank) = match intent {
        Intent::Stand | Intent::End(_) => (position, 0.0, f64::INFINITY),
        Intent::Walk { aim, remaining, .. } if progress.meek > 0.0 => {
            (aim, remaining, MEEK_RANK + remaining)
        }
        Intent::Walk { aim, remaining, .. } => (aim, remaining, remaining),
        Intent::Return(aim) => {
            (aim, position.distance(aim), 2.0 * MEEK_RANK + position.distance(aim))
        }
        Intent::WalkOut(aim) => (aim, position.distance(aim), position.distance(aim) - MEEK_RANK),
    };
    let shared_pace = agent.squad().and_then(|squad| squad.pace);
    let pace = shared_pace.map_or(stride, stride_at);
    // Shut in with no way out, it stays where it is.
    let stride = if walls.is_none() && way_out.is_none() { 0.0 } else { stride };
    let squad = match &agent.activity {
        Activity::Grid(trip) => trip
            .order
            .squad
            .filter(|squad| !matches!(squad.place, Place::Own))
            .map(|squad| squad.number),
        // Those on one field make a blob like a squad's. Squads count up from 0.
        Activity::Field(trip) => Some(u64::MAX - u64::from(trip.number)),
        _ => home.and_then(|home| home.squad),
    };
    let body = Body {
        position,
        radius,
        stride,
        direction: (aim - position).unit(),
        pace: pace.min(stride).min(position.distance(aim)),
        remaining,
        last_shift: (velocity * tick.dt).capped(LONGEST_STRIDE),
        rank,
        stuck: progress.stuck,
        gait,
        team: options.team,
        group: options.collision_group,
        holds: options.hold || stride == 0.0,
        squad,
        keeps_together: shared_pace.is_some(),
        settled: home.is_some_and(|home| home.squad.is_some()),
        walls: walls.unwrap_or_default(),
    };
    (body, intent)
}

/// The nearest place that a body inside a wall fits in.
fn way_out(
    agent: &Agent,
    ground: &GridGround,
    position: Vector,
    radius: f64,
    tick: &Tick,
) -> Option<Vector> {
    let kept = agent.body.way_out.filter(|&place| ground.fits(place, radius));
    kept.or_else(|| ground.pushed_out(position, radius)).or_else(|| {
        let (view, under) = (ground.view?, ground.position_at(position));
        let middle = Cell::new(crowd::floor(position.x) as i32, crowd::floor(position.y) as i32);
        let grid =
            tick.surroundings.grid_of(agent).filter(|_| view.covers(view.frame.span(middle)))?;
        let free = ground.centre(grid.nearest_free(agent.options.mover, under)?);
        ground.pushed_out(free, radius).filter(|place| place.distance(position) <= FARTHEST_WAY_OUT)
    })
}

fn intend(
    agent: &mut Agent,
    ground: &GridGround,
    position: Vector,
    radius: f64,
    stride: f64,
    tick: &Tick,
) -> Intent {
    match &mut agent.activity {
        Activity::Grid(_) => along_path(agent, ground, position, radius, stride, tick),
        Activity::Field(trip) => {
            let walker = (agent.cell, position, radius, stride);
            down_field(trip, &mut agent.body.on_field, agent.options.mover, ground, walker, tick)
        }
        Activity::Graph(trip) => {
            let near = agent.options.waypoint_distance / tick.layout.narrowest_cell();
            along_graph(trip, position, near.max(2.0 * radius + stride), tick)
        }
        Activity::Idle | Activity::Arrived | Activity::Failed(_) => {
            let returning = agent.body.home.filter(|home| home.is_returning);
            returning.map_or(Intent::Stand, |home| Intent::Return(home.point))
        }
    }
}

impl Pursuit {
    /// Lets a stride pass, and says whether it is time to look along the path again.
    fn is_due(&mut self, position: Vector, stride: f64) -> bool {
        self.until_look -= stride;
        let aim = self.lookahead.aim.point;
        let is_due =
            self.until_look <= 0.0 || (aim != self.finish && position.distance(aim) < 2.0 * stride);
        if is_due {
            self.until_look = LOOK_TIME;
        }
        is_due
    }

    fn intent(&self, position: Vector) -> Intent {
        let (aim, remaining) = (self.lookahead.aim.point, self.lookahead.remaining(position));
        Intent::Walk { aim, remaining, finish: self.finish }
    }
}

fn along_path(
    agent: &mut Agent,
    ground: &GridGround,
    position: Vector,
    radius: f64,
    stride: f64,
    tick: &Tick,
) -> Intent {
    let Activity::Grid(trip) = &mut agent.activity else { return Intent::Stand };
    let point = trip.order.point.filter(|_| trip.order.chase.is_none());
    let Some(trail) = trip.trail_mut().filter(|trail| !trail.used_up) else { return Intent::Stand };
    if let Some(pursuit) = &mut trail.pursuit
        && !pursuit.is_due(position, stride)
    {
        return pursuit.intent(position);
    }
    let mut pursuit = trail.pursuit.take().unwrap_or_else(|| {
        let (start, end) = (ground.centre(trail.passed()), ground.centre(trail.end()));
        let point = point.filter(|_| !trail.partial && !trail.provisional);
        let wanted = point.map_or(end, |point| position_in_cells(&tick.layout, point));
        let finish = ground.pushed_out(wanted, radius).unwrap_or(end);
        Pursuit::new(Lookahead::new(start, trail.length() + end.distance(finish)), finish)
    });

    let ground = ground.under_order(agent, tick.surroundings.context);
    let Activity::Grid(trip) = &agent.activity else { return Intent::Stand };
    let (Some(trail), finish) = (trip.trail(), pursuit.finish) else { return Intent::Stand };
    let steps_taken = pursuit.steps_taken as usize;
    let points_after = |steps: usize| {
        let points = trail.cells_ahead().map(|cell| ground.centre(cell)).chain([finish]);
        points.skip(steps.saturating_sub(steps_taken))
    };
    let sees_path = pursuit.lookahead.look(&ground, position, radius, points_after);
    pursuit.blind_looks = if sees_path { 0 } else { pursuit.blind_looks.saturating_add(1) };
    let is_lost = pursuit.blind_looks >= 2 || !pursuit.lookahead.is_open(&ground);

    let intent = pursuit.intent(position);
    let Activity::Grid(trip) = &mut agent.activity else { return Intent::Stand };
    let mut has_passed_a_cell = false;
    if let Some(trail) = trip.trail_mut() {
        while f64::from(pursuit.steps_taken) + 1.0 <= pursuit.lookahead.marks[0].steps
            && trail.advance().is_some()
        {
            pursuit.steps_taken = pursuit.steps_taken.saturating_add(1);
            has_passed_a_cell = true;
        }
        trail.pursuit = Some(pursuit);
    }
    if has_passed_a_cell {
        trip.setbacks = 0;
    }
    if is_lost {
        trip.renew_after_setback(tick.now);
    }
    intent
}

fn down_field(
    trip: &mut OnField,
    pursuit: &mut Option<Pursuit>,
    mover: crate::MoverId,
    ground: &GridGround,
    (cell, position, radius, stride): (Cell, Vector, f64, f64),
    tick: &Tick,
) -> Intent {
    let field =
        tick.surroundings.fields.get(trip.number as usize).filter(|field| field.mover() == mover);
    let Some((field, view)) = field.zip(ground.view) else {
        return Intent::End(Err(Status::Invalid));
    };
    if let Some(pursuit) = pursuit
        && !pursuit.is_due(position, stride)
    {
        return pursuit.intent(position);
    }
    let validator = crate::route::PathValidator::new(view);
    let onward = |&cell: &Cell| {
        cell.step(field.direction(cell).filter(|&way| validator.step_cost(cell, way).is_some())?)
    };
    let cells: Vec<_> = std::iter::successors(Some(cell), onward).take(FIELD_STEPS).collect();
    let (last, finish) = (cells[cells.len() - 1], ground.centre(cells[cells.len() - 1]));
    let Some(beyond) = field.cost(last) else { return Intent::End(Err(Status::Unreachable)) };
    let is_source = field.direction(last).is_none();
    trip.moving = is_source || cells.len() > 1;
    if !trip.moving {
        *pursuit = None;
        return Intent::Stand;
    }
    let points: Vec<_> = cells.iter().map(|&cell| ground.centre(cell)).collect();
    let length: f64 = points.array_windows().map(|[from, to]| from.distance(*to)).sum();
    // Where steps are free, the cost that is left does not tell that there is still a way to go.
    let beyond = if is_source { 0.0 } else { beyond.max(FIELD_STEPS as f64) };
    let mut lookahead = Lookahead::new(points[0], length + beyond);
    lookahead.look(ground, position, radius, |steps| points.iter().copied().skip(steps + 1));
    let mut fresh = Pursuit::new(lookahead, finish);
    fresh.until_look = LOOK_TIME;
    pursuit.insert(fresh).intent(position)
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
    Intent::Walk { aim, remaining, finish }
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
        trip.enter(super::super::on_grid::Stage::Walking(trail))
    })?
}
