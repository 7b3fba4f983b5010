//! Choosing a move: sampled headings, priced by the time to a collision.
//!
//! Sampling is from Detour's obstacle avoidance, with a fixed fan of nine headings. Backing off
//! for a stuck friend is the priority inheritance of PIBT (Okumura, Machida, Défago and Tamura,
//! 2019), passed on by one body a step.

use super::body::{Choice, Gait, GivingWay, Neighbour};
use super::{Body, Vector};

/// The cosine and sine of each heading tried: 0°, 16°, 37°, 53° and 74° to either side.
const FAN: [Vector; 9] = [
    Vector::new(1.0, 0.0),
    Vector::new(0.96, 0.28),
    Vector::new(0.96, -0.28),
    Vector::new(0.8, 0.6),
    Vector::new(0.8, -0.6),
    Vector::new(0.6, 0.8),
    Vector::new(0.6, -0.8),
    Vector::new(0.28, 0.96),
    Vector::new(0.28, -0.96),
];
/// The prices of a heading: for turning from the last one, for a collision, and for going left.
const TURN_PRICE: f64 = 0.6;
const COLLISION_PRICE: f64 = 1.5;
const LEFT_PRICE: f64 = 0.05;
/// A collision later than this costs nothing.
const HORIZON: f64 = 2.4;
/// A heading that meets a wall within this distance collides at once.
const WALL_PROBE: f64 = 0.3;
/// The time in which a body takes up a new heading.
const TURN_TIME: f64 = 0.4;
/// Two bodies go the same way if the cosine between their directions is above this.
pub(super) const SAME_WAY: f64 = 0.5;
/// A body that is stuck for this long makes the friends in its way back off.
const INSISTS_AFTER: f64 = 3.0;
/// How long they do, and at what share of their speed.
const BACK_OFF_TIME: f64 = 1.6;
const BACK_OFF_PACE: f64 = 0.6;
/// Bodies with less than this between them touch.
const TOUCH: f64 = 0.1;
/// A body notices every other that is this near.
pub(super) const ALWAYS_NOTICED: f64 = 0.35;
/// The room that a lone body leaves between itself and a wall, and how hard it turns for that.
const WALL_ROOM: f64 = 0.35;
const ROOM_TURN: f64 = 0.6;
/// An idle body steps aside at this share of its speed.
const SIDESTEP_PACE: f64 = 0.6;

/// What `body` does about its `neighbours`.
pub(super) fn steer(body: &Body, neighbours: &[Neighbour], bodies: &[Body]) -> Choice {
    let mut choice = Choice { gait: body.gait, ..Choice::default() };
    let mut is_pressed = false;
    for near in neighbours {
        let other = &bodies[near.index as usize];
        let (touches, is_close) = (near.gap < TOUCH, near.gap < 3.0 * TOUCH);
        choice.touches |= touches;
        is_pressed |= touches & ((other.stuck > INSISTS_AFTER) | other.gait.giving_way.is_some());
        if other.walks() {
            let theirs = [f64::INFINITY, other.gait.jammed][usize::from(is_close)];
            choice.gait.jammed = choice.gait.jammed.min(theirs);
        } else {
            choice.obstructed |=
                is_close && !body.may_push(other) && near.normal.dot(body.direction) > 0.3;
        }
        choice.touches_settled_mate |= other.settled && touches && other.squad == body.squad;
    }
    choice.gait.jammed += body.stride;
    choice.gait.giving_way = give_way(body, if is_pressed { neighbours } else { &[] }, bodies);

    let wanted = match choice.gait.giving_way {
        Some(way) => way.direction * BACK_OFF_PACE,
        None if !body.walks() => sidestep(body, neighbours, bodies),
        // The last stride to a goal is made exactly.
        None if body.remaining <= body.pace => {
            let gait = Gait { heading: Vector::ZERO, ..choice.gait };
            return Choice { shift: body.direction * body.pace, gait, ..choice };
        }
        None => best_heading(body, neighbours, bodies) * (body.pace / body.stride),
    };
    // Near its goal it turns at once, or it would circle round it.
    let eased = body.gait.heading != Vector::ZERO && wanted != Vector::ZERO && body.remaining > 1.0;
    let share = if eased { (body.stride / TURN_TIME).min(1.0) } else { 1.0 };
    choice.gait.heading = body.gait.heading.towards(wanted, share);
    choice.shift = choice.gait.heading * body.stride;
    choice
}

fn best_heading(body: &Body, neighbours: &[Neighbour], bodies: &[Body]) -> Vector {
    let mut direction = body.direction;
    let is_obstacle = |near: &&Neighbour| {
        let other = &bodies[near.index as usize];
        let flows = other.flow().dot(body.direction) > SAME_WAY;
        // What lies beyond its goal is not in its way.
        near.gap + TOUCH < body.remaining
            && !(body.may_push(other) && !other.walks() || body.team == other.team && flows)
    };
    let meets_enemy = |near: &Neighbour| {
        let other = &bodies[near.index as usize];
        other.team != body.team
            && other.walks()
            && near.normal.dot(direction) > 0.5
            && other.direction.dot(direction) < SAME_WAY
    };
    let is_alone = || neighbours.iter().all(|near| near.gap > ALWAYS_NOTICED);
    // Enemies cannot push through each other, so they all keep right, as on a roundabout.
    if neighbours.iter().any(meets_enemy) {
        direction = (direction + direction.right()).unit();
    } else if !body.walls.is_empty() && body.remaining > 1.5 && is_alone() {
        direction = off_walls(body);
    }
    let mut obstacles = neighbours.iter().filter(is_obstacle).peekable();
    if obstacles.peek().is_none() {
        return direction;
    }

    let headings = FAN.map(|turn| direction.turned(turn));
    let mut soonest = [HORIZON; FAN.len()];
    for near in obstacles {
        let other = &bodies[near.index as usize];
        let (offset, drift) =
            (other.position - body.position, other.last_shift * (1.0 / body.stride));
        let touching = body.radius + other.radius;
        let clearance = offset.length_squared() - touching * touching;
        for (soonest, &heading) in soonest.iter_mut().zip(&headings) {
            let closing = heading - drift;
            let (approach, speed_squared) = (closing.dot(offset), closing.length_squared());
            let discriminant = approach * approach - speed_squared * clearance;
            if approach > 0.0 && discriminant > 0.0 {
                *soonest = soonest.min((clearance / (approach + discriminant.sqrt())).max(0.0));
            }
        }
    }
    let last = body.gait.heading.unit();
    let price = |index: usize| {
        let (turn, heading) = (FAN[index], headings[index]);
        let free = if meets_wall(body, heading) { 0.0 } else { soonest[index] / HORIZON };
        (1.0 - turn.x)
            + TURN_PRICE * (1.0 - heading.dot(last))
            + COLLISION_PRICE * (1.0 - free)
            + if turn.y < 0.0 { LEFT_PRICE } else { 0.0 }
    };
    headings[cheapest(FAN.len(), price)]
}

/// Its direction, bent away from the walls that it would pass closely.
fn off_walls(body: &Body) -> Vector {
    let side = body.direction.right();
    let push = |wall: &super::HalfPlane| {
        let ahead = wall.normal.dot(body.direction);
        let room = wall.room - ahead * WALL_ROOM;
        -wall.normal.dot(side) * (1.0 - room / WALL_ROOM).clamp(0.0, 1.0)
    };
    (body.direction + side * (body.walls.iter().map(push).sum::<f64>() * ROOM_TURN)).unit()
}

fn meets_wall(body: &Body, heading: Vector) -> bool {
    body.walls.iter().any(|wall| heading.dot(wall.normal) * WALL_PROBE > wall.room + 0.05)
}

/// The first index below `count` with the lowest price.
fn cheapest(count: usize, price: impl Fn(usize) -> f64) -> usize {
    let lower = |best: (usize, f64), next: (usize, f64)| if next.1 < best.1 { next } else { best };
    (0..count).map(|index| (index, price(index))).fold((0, f64::INFINITY), lower).0
}

/// An idle body steps out of the lanes of the friends that come towards it. In strides.
fn sidestep(body: &Body, neighbours: &[Neighbour], bodies: &[Body]) -> Vector {
    let mut away = Vector::ZERO;
    for near in neighbours {
        let other = &bodies[near.index as usize];
        let (offset, side) = (body.position - other.position, other.direction.right());
        let (ahead, aside) = (offset.dot(other.direction), offset.dot(side));
        let joins = body.settled && body.squad == other.squad;
        let depth = body.radius + other.radius - aside.abs();
        if other.walks()
            && other.may_push(body)
            && !joins
            && ahead > 0.0
            && depth > 0.0
            && near.gap < other.remaining
        {
            away += if aside > 0.0 { side } else { -side } * depth;
        }
    }
    if body.stride > 0.0 {
        (away * (1.0 / body.stride)).capped(SIDESTEP_PACE)
    } else {
        Vector::ZERO
    }
}

/// Goes on backing off, or begins to for the best-ranked friend that is stuck against it.
fn give_way(body: &Body, neighbours: &[Neighbour], bodies: &[Body]) -> Option<GivingWay> {
    let mut giving_way = (body.gait.giving_way)
        .map(|way| GivingWay { time_left: way.time_left - body.stride, ..way })
        .filter(|way| way.time_left > 0.0);
    for near in neighbours.iter().filter(|near| near.gap < TOUCH) {
        let other = &bodies[near.index as usize];
        let insisting =
            GivingWay { direction: other.direction, rank: other.rank, time_left: BACK_OFF_TIME };
        let Some(theirs) =
            other.gait.giving_way.or((other.stuck > INSISTS_AFTER).then_some(insisting))
        else {
            continue;
        };
        // A borrowed rank is a little worse than the lender's, so that it is never lent back.
        let rank = theirs.rank + 1e-3;
        if other.may_push(body)
            && rank < giving_way.map_or(body.rank, |way| way.rank)
            && theirs.direction.dot(near.normal) < -0.3
            && body.direction.dot(near.normal) >= 0.0
            && !(body.settled && body.squad == other.squad)
        {
            let last = body.gait.heading;
            let price = |index: usize| {
                let heading = Vector::COMPASS[index];
                heading.dot(near.normal) + 0.5 * heading.dot(theirs.direction).abs()
                    - 0.3 * heading.dot(last)
                    + if meets_wall(body, heading) { 4.0 } else { 0.0 }
            };
            let direction = Vector::COMPASS[cheapest(Vector::COMPASS.len(), price)];
            giving_way =
                Some(GivingWay { direction, rank, time_left: theirs.time_left - body.stride });
        }
    }
    giving_way
}
