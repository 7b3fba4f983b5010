//! The first phase: where each body would go if it were alone.

use super::super::Agent;
use super::super::motion::Ending;
use super::super::squad::Place;
use super::super::unit::Activity;
use super::following::Follower;
use super::state::BodyState;
use super::{GridGround, Tick, position_in_cells};
use crate::crowd::{self, Body, LONGEST_STRIDE, Vector, Walls};
use crate::geometry::Cell;
use crate::layout::Layout;
use crate::status::Status;

/// A thinner disc could come to lie on a wall's edge, where there is no way out to push it.
const LEAST_RADIUS: f64 = 0.01;
/// Added to the rank of a body that lets others go first.
const MEEK_RANK: f64 = 1e9;
/// A body walks at most this many cells to get out of a wall.
const FARTHEST_WAY_OUT: f64 = 64.0;

/// What a body is about in this step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Intent {
    #[default]
    Stand,
    /// Its trip is over before it moves.
    End(Ending),
    /// It steers for `aim`, on a way that ends at `finish`, or takes a `link` there.
    Walk {
        aim: Vector,
        remaining: f64,
        finish: Vector,
        link: Option<[Cell; 2]>,
    },
    /// It goes back to where it arrived, or out of a wall.
    Return(Vector),
    WalkOut(Vector),
}

pub(super) fn radius_in_cells(agent: &Agent, layout: &Layout) -> f64 {
    (agent.options.radius / layout.narrowest_cell()).max(LEAST_RADIUS)
}

/// The agent as the crowd sees it in this step.
#[inline]
pub(super) fn sense(agent: &mut Agent, ground: &GridGround, tick: &Tick) -> (Body, Intent) {
    let (layout, options) = (&tick.layout, agent.options);
    let (position, radius) =
        (position_in_cells(layout, agent.position), radius_in_cells(agent, layout));
    let slowing = if options.slowed_by_weights { ground.weight(agent.cell).max(1.0) } else { 1.0 };
    let stride_at = |speed: f64| (speed * tick.stride_a_speed).min(LONGEST_STRIDE) / slowing;
    let stride = stride_at(options.max_speed);

    let mut walls = ground.limits(position, radius, crowd::wall_reach(stride));
    agent.body.way_out =
        if walls.is_some() { None } else { way_out(agent, ground, position, radius, tick) };
    let intent = match agent.body.way_out {
        _ if stride == 0.0 => Intent::Stand,
        Some(place) => Intent::WalkOut(place),
        None if walls.is_none() && agent.activity.is_trip() => {
            Intent::End(Err(Status::StartBlocked))
        }
        None => Follower { ground, position, radius, stride, tick }.intend(agent),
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
    if let Some(walls) = &mut walls {
        ground.limit_by_cliffs(position, radius, aim, walls);
    }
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
