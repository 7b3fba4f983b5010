//! The last phase: moving each agent, and judging whether it has arrived or is stuck.

use super::super::Agent;
use super::super::motion::Ending;
use super::super::squad::Place;
use super::super::unit::Activity;
use super::intent::Intent;
use super::state::Home;
use super::{GridGround, Tick, position_in_cells, position_in_world};
use crate::crowd::{Body, Choice, Vector};
use crate::geometry::Cell;
use crate::status::Status;

/// The share of a blob's circle that its bodies fill.
const PACKING: f64 = 0.7;
/// Nearer to its goal than this, in cells, a body is on it.
const ON_THE_SPOT: f64 = 1e-6;
/// The times, in cells that it could have walked, for which a body is stuck before it makes do
/// with where it is: a body's width from its goal, near its blob, and farther off.
const MOMENT: f64 = 1.0;
const PATIENCE: f64 = 4.0;
const LONG_PATIENCE: f64 = 12.0;
/// The same before it asks for a way round those who cannot be pushed, and round a jam.
const DETOUR_AFTER: f64 = 0.8;
const JAM_DETOUR_AFTER: f64 = 6.0;
/// A squad's member asks only when the whole jam has stood for this long: it is mostly in a queue.
const SQUAD_JAM_DETOUR_AFTER: f64 = 10.0;
/// A body that is stuck for this long lets others go first for a while.
const MEEK_AFTER: f64 = 8.0;
const MEEK_TIME: f64 = 14.0;
/// A body gives up when nobody in its jam has got anywhere for this long, when it alone has not for
/// the second time, or when this many new paths have brought it no nearer.
const GIVE_UP: (f64, f64, u8) = (60.0, 600.0, 24);
/// How often a body that is pushed from its goal walks back.
const RETURNS: u8 = 4;
/// It gives that up when it is stuck for this long, before it would make others back off.
const RETURN_PATIENCE: f64 = 2.8;

/// What a blob's members add up to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blob {
    /// The sum of the squares of their radii: of all, and of those that have arrived.
    pub all: f64,
    pub settled: f64,
    /// The longest way that one of them has still to go.
    pub rear: f64,
}

impl Blob {
    pub fn of(body: &Body) -> Self {
        let all = body.radius * body.radius;
        let rear = if body.keeps_together { body.remaining } else { 0.0 };
        Self { all, settled: if body.settled { all } else { 0.0 }, rear }
    }

    pub fn add(&mut self, other: Self) {
        (self.all, self.settled) = (self.all + other.all, self.settled + other.settled);
        self.rear = self.rear.max(other.rear);
    }

    pub fn radius(&self) -> f64 {
        (self.all / PACKING).sqrt()
    }
}

/// What a body needs the step to do for it, one at a time.
#[derive(Clone, Copy, Debug)]
pub(super) enum Notice {
    /// Its trip is over. It stays near the home, if it has one.
    End(Ending, Option<Home>),
    /// Bodies that it cannot push stand in its way, or it is in a jam.
    Obstructed { finish: Vector, by_jam: bool },
    /// It stands at the first of these ends of a link.
    AtLink([Cell; 2]),
}

/// Moves the agent as the crowd has decided.
#[inline]
pub(super) fn settle(
    agent: &mut Agent,
    ground: &GridGround,
    (body, intent, outcome): (&Body, Intent, Choice),
    blob: impl Fn() -> Blob,
    tick: &Tick,
) -> Option<Notice> {
    let position = body.position + outcome.shift;
    (agent.body.velocity, agent.body.gait) = (outcome.shift * (1.0 / tick.dt), outcome.gait);
    if outcome.shift != Vector::ZERO {
        agent.position =
            position_in_world(&tick.layout, position).in_range().unwrap_or(agent.position);
        agent.cell = ground.locate(position);
    }
    let (aim, remaining, finish, link) = match intent {
        Intent::Walk { aim, remaining, finish, link } => (aim, remaining, finish, link),
        Intent::End(ending) => return Some(Notice::End(ending, None)),
        Intent::Stand | Intent::Return(_) => {
            rest(agent, ground, body, &outcome);
            return None;
        }
        Intent::WalkOut(place) => {
            agent.body.progress.record(place.distance(position), body.stride);
            let gives_up = agent.body.progress.stuck > GIVE_UP.0 && agent.activity.is_trip();
            return gives_up.then_some(Notice::End(Err(Status::Blocked), None));
        }
    };
    let remaining = remaining - body.position.distance(aim) + position.distance(aim);
    let progress = &mut agent.body.progress;
    if progress.record(remaining, body.pace.max(body.stride / 4.0)) {
        agent.body.gait.jammed = 0.0;
    }

    let stuck = progress.stuck;
    if let Some(link @ [entrance, _]) = link {
        let is_there = agent.cell == entrance;
        return struggle(agent, body, &outcome, finish)
            .or(is_there.then_some(Notice::AtLink(link)));
    }
    let has_arrived = remaining <= ON_THE_SPOT
        || (remaining <= body.radius && (outcome.touches || stuck > MOMENT))
        || (stuck > MOMENT && !outcome.obstructed && remaining <= 2.0 * body.radius + 0.4)
        || (body.squad.is_some() && joins_blob(body, &outcome, remaining, stuck, blob));
    if has_arrived {
        return arrive(agent, body, finish, remaining, tick);
    }
    struggle(agent, body, &outcome, finish)
}

/// Those who come later press in until the blob is round, and settle for less if they cannot.
fn joins_blob(
    body: &Body,
    outcome: &Choice,
    remaining: f64,
    stuck: f64,
    blob: impl Fn() -> Blob,
) -> bool {
    if !outcome.touches_settled_mate && stuck <= LONG_PATIENCE {
        return false;
    }
    let (blob, touches) = (blob(), outcome.touches_settled_mate);
    let (whole, so_far) = (blob.radius(), (blob.settled / PACKING).sqrt());
    (touches && remaining <= so_far + body.radius)
        || (touches && stuck > PATIENCE && remaining <= 1.4 * whole)
        || (touches && stuck > LONG_PATIENCE && remaining <= 3.0 * whole + 3.0)
        || (touches && stuck > 3.0 * LONG_PATIENCE && remaining <= blob.all / body.radius * 3.0)
        || (stuck > LONG_PATIENCE && remaining <= whole + body.radius)
}

fn arrive(
    agent: &mut Agent,
    body: &Body,
    finish: Vector,
    remaining: f64,
    tick: &Tick,
) -> Option<Notice> {
    let (mut ending, mut leash) = (Ok(()), (1.0 + body.radius, body.radius));
    if let Activity::Grid(trip) = &mut agent.activity {
        let (point, squad) = (trip.order.point, trip.order.squad);
        let trail = trip.trail_mut()?;
        if trail.provisional || matches!(squad.map(|squad| squad.place), Some(Place::Later { .. }))
        {
            trail.used_up = trail.provisional
                && (remaining <= ON_THE_SPOT || agent.body.progress.stuck > MOMENT);
            return None;
        }
        ending = if trail.partial { Err(Status::Partial) } else { Ok(()) };
        if squad.is_some_and(|squad| matches!(squad.place, Place::Own)) {
            if remaining > ON_THE_SPOT && agent.body.progress.stuck <= MOMENT {
                return None;
            }
            leash = (0.1, ON_THE_SPOT);
        }
        let is_there = |&point: &_| {
            position_in_cells(&tick.layout, point) == finish && remaining <= ON_THE_SPOT
        };
        agent.position = point.filter(is_there).unwrap_or(agent.position);
    }
    let home = Home {
        point: finish,
        squad: body.squad,
        leash,
        returns_left: RETURNS,
        still: 0.0,
        is_returning: false,
    };
    Some(Notice::End(ending, Some(home)))
}

/// Has a body that makes no progress try something else, and in the end give up.
fn struggle(agent: &mut Agent, body: &Body, outcome: &Choice, finish: Vector) -> Option<Notice> {
    let progress = &mut agent.body.progress;
    let (jammed, futile, paths) = GIVE_UP;
    let is_stuck = progress.stuck > DETOUR_AFTER;
    if is_stuck
        && (agent.body.gait.jammed > jammed
            || progress.futile > futile
            || progress.fruitless_paths > paths)
    {
        return Some(Notice::End(Err(Status::Blocked), None));
    }
    if progress.stuck > MEEK_AFTER
        && progress.meek == 0.0
        && outcome.gait.giving_way.is_none()
        && progress.stuck % (MEEK_AFTER + MEEK_TIME) > MEEK_AFTER
    {
        progress.meek = MEEK_TIME;
    }
    let by_jam = !(outcome.obstructed && progress.futile > DETOUR_AFTER);
    let is_in_jam = if body.squad.is_some() {
        agent.body.gait.jammed > SQUAD_JAM_DETOUR_AFTER
    } else {
        progress.futile > JAM_DETOUR_AFTER
    };
    let wants_detour = progress.until_detour == 0.0 && (!by_jam || is_in_jam);
    wants_detour.then_some(Notice::Obstructed { finish, by_jam })
}

/// Has a body without an order walk back to its goal, once it is left in peace too far from it.
fn rest(agent: &mut Agent, ground: &GridGround, body: &Body, outcome: &Choice) {
    let Some(mut home) = agent.body.home else {
        agent.body.progress.stuck = 0.0;
        return;
    };
    let position = body.position + outcome.shift;
    let (distance, (too_far, near_enough)) = (position.distance(home.point), home.leash);
    if home.is_returning {
        agent.body.progress.record(distance, body.stride);
        home.is_returning = distance > near_enough && agent.body.progress.stuck < RETURN_PATIENCE;
    } else if outcome.shift != Vector::ZERO || distance <= too_far {
        home.still = 0.0;
    } else if home.returns_left > 0 {
        home.still += body.stride;
        if home.still > PATIENCE {
            home.is_returning = ground.is_direct(position, home.point, 0.4 * body.radius);
            (home.returns_left, home.still) = (home.returns_left - 1, 0.0);
        }
    }
    if !home.is_returning {
        agent.body.progress = Default::default();
    }
    agent.body.home = Some(home);
}
