//! Choosing a move: sampled headings, priced by the time to a collision.
//!
//! Sampling is from Detour's obstacle avoidance, with a fixed fan of nine headings. Backing off
//! for a stuck friend is the priority inheritance of PIBT (Okumura, Machida, Défago and Tamura,
//! 2019), passed on by one body a step.

use super::bodies::{Body, Gait, GivingWay};
use super::neighbours::{ALWAYS_NOTICED, Neighbour, SAME_WAY};
use super::{Bodies, HalfPlane, Slot, Stance, Vector, Wish};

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
/// A body that is stuck for this long makes the friends in its way back off.
const INSISTS_AFTER: f64 = 3.0;
/// How long they do, and at what share of their speed.
const BACK_OFF_TIME: f64 = 1.6;
const BACK_OFF_PACE: f64 = 0.6;
/// Bodies with less than this between them touch.
const TOUCH: f64 = 0.1;
/// The room that a lone body leaves between itself and a wall, and how hard it turns for that.
const WALL_ROOM: f64 = 0.35;
const ROOM_TURN: f64 = 0.6;
/// An idle body steps aside at this share of its speed.
const SIDESTEP_PACE: f64 = 0.6;
/// How long after the last overlap nearby a body still counts as part of a heap.
const HEAP_TIME: f32 = 8.0;

/// What a body found round it, and chose to do.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// The move that it tries to make.
    pub shift: Vector,
    pub gait: Gait,
    /// Whether a body that stands still and cannot be pushed is right in its way.
    pub obstructed: bool,
    /// The same, or an enemy that walks is.
    pub thwarted: bool,
    /// One with whom a swap of places would leave both less to walk.
    pub swaps_with: Option<Slot>,
    /// Whether it or a neighbour is on the move, so that it must not sleep.
    pub restless: bool,
    /// The share of this step that does not count as being stuck.
    pub excused: f64,
}

/// One body among its neighbours.
pub(super) struct Steering<'a> {
    pub body: Body<'a>,
    pub walls: &'a [HalfPlane],
    pub neighbours: &'a [Neighbour],
    pub bodies: &'a Bodies,
    pub wishes: &'a [Wish],
}

impl Steering<'_> {
    #[inline]
    fn other(&self, near: &Neighbour) -> Body<'_> {
        self.bodies.row(near.slot, self.wishes)
    }

    #[inline]
    pub fn choose(&self) -> Choice {
        let (Body { wish, gait, .. }, mut choice) = (self.body, self.look_round());
        let wanted = match choice.gait.giving_way {
            Some(way) => way.direction * if way.hurries { 1.0 } else { BACK_OFF_PACE },
            None if !wish.walks() => self.sidestep(),
            // The last stride to a goal is made exactly.
            None if wish.remaining <= wish.stride => {
                let gait = Gait { chosen: Vector::ZERO, ..choice.gait };
                return Choice { shift: wish.direction * wish.pace, gait, ..choice };
            }
            None => self.best_heading() * (wish.pace / wish.stride),
        };
        // Near its goal it turns at once, or it would circle round it.
        let eased = gait.chosen != Vector::ZERO && wanted != Vector::ZERO && wish.remaining > 1.0;
        let share = if eased { (wish.stride / TURN_TIME).min(1.0) } else { 1.0 };
        choice.gait.chosen = gait.chosen.towards(wanted, share);
        choice.shift = choice.gait.chosen * wish.stride;
        choice
    }

    /// All of a choice but the move.
    #[inline]
    fn look_round(&self) -> Choice {
        let Body { position: &position, build, wish, gait: &gait, .. } = self.body;
        let mut choice = Choice { gait, restless: wish.walks(), ..Choice::default() };
        let (mut is_pressed, mut most_saved) = (false, 0.05);
        for near in self.neighbours {
            let other = self.other(near);
            let (touches, is_close) = (near.gap < TOUCH, near.gap < 3.0 * TOUCH);
            let insists = (other.wish.stuck > INSISTS_AFTER) | other.gait.giving_way.is_some();
            is_pressed |= touches & insists | is_close & (other.build.mass > build.mass);
            let bars = is_close & !near.yields & (near.normal.dot(wish.direction) > 0.3);
            choice.obstructed |= bars & !other.wish.walks();
            choice.thwarted |= bars & !(other.wish.walks() & near.is_friend);
            choice.restless |= other.wish.walks() & near.pushes;
            if other.wish.walks() & is_close {
                choice.gait.jammed = choice.gait.jammed.min(other.gait.jammed);
            }
            if near.is_stacked {
                choice.gait.heaped = HEAP_TIME;
            } else if touches & (gait.heaped > 0.0) {
                choice.gait.heaped = choice.gait.heaped.max(other.gait.heaped);
            }
            if (build.stance, other.build.stance) == (Stance::Approaching, Stance::Approaching)
                && (build.site, build.radius) == (other.build.site, other.build.radius)
                && near.is_friend
            {
                // Half the fall in the sum of their squared distances. Its least has no paths cross.
                let end = |at: Vector, wish: &Wish| at + wish.direction * wish.remaining;
                let ends_apart = end(position, wish) - end(*other.position, other.wish);
                let saved = (*other.position - position).dot(ends_apart);
                if saved > most_saved {
                    (most_saved, choice.swaps_with) = (saved, Some(near.slot));
                }
            }
        }
        choice.gait.jammed += wish.stride as f32;
        choice.gait.heaped = (choice.gait.heaped - wish.stride as f32).max(0.0);
        choice.gait.giving_way = self.give_way(if is_pressed { self.neighbours } else { &[] });
        choice.restless |= wish.stride > 0.0 && choice.gait.heaped > 0.0;
        choice.restless |= choice.gait.giving_way.is_some();
        choice
    }

    fn best_heading(&self) -> Vector {
        let (Body { position, build, wish, gait, .. }, neighbours) = (self.body, self.neighbours);
        let mut direction = wish.direction;
        let is_obstacle = |near: &&Neighbour| {
            let other = self.other(near).wish;
            let flows = other.flow().dot(wish.direction) > SAME_WAY;
            // What lies beyond its goal is not in its way.
            near.gap + TOUCH < wish.remaining
                && !(near.yields && (!other.walks() || self.other(near).build.mass < build.mass)
                    || near.is_friend && flows)
                && self.other(near).build.quarry.is_none_or(|quarry| {
                    quarry != self.body.slot
                        || !near.yields && near.normal.dot(wish.direction) > 0.0
                })
        };
        let meets_enemy = |near: &Neighbour| {
            let other = self.other(near).wish;
            !near.is_friend
                && other.walks()
                && near.normal.dot(direction) > 0.5
                && other.direction.dot(direction) < SAME_WAY
        };
        let is_alone = || neighbours.iter().all(|near| near.gap > ALWAYS_NOTICED);
        // Enemies cannot push through each other, so they all keep right, as on a roundabout.
        if build.quarry.is_none() && neighbours.iter().any(meets_enemy) {
            direction = (direction + direction.right()).unit();
        } else if !self.walls.is_empty() && wish.remaining > 1.5 && is_alone() {
            direction = self.off_walls();
        }
        let mut obstacles = neighbours.iter().filter(is_obstacle).peekable();
        if obstacles.peek().is_none() {
            return direction;
        }

        let headings = FAN.map(|turn| direction.turned(turn));
        let horizon = HORIZON.min(wish.remaining);
        let mut soonest = [horizon; FAN.len()];
        for other in obstacles.map(|near| self.other(near)) {
            let (offset, drift) =
                (*other.position - *position, other.wish.last_shift * (1.0 / wish.stride));
            let touching = build.radius + other.build.radius;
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
        let last = gait.chosen.unit();
        let price = |index: usize| {
            let (turn, heading) = (FAN[index], headings[index]);
            let free = if self.meets_wall(heading) { 0.0 } else { soonest[index] / horizon };
            (1.0 - turn.x)
                + TURN_PRICE * (1.0 - heading.dot(last))
                + COLLISION_PRICE * (1.0 - free)
                + if turn.y < 0.0 { LEFT_PRICE } else { 0.0 }
        };
        headings[cheapest(FAN.len(), price)]
    }

    /// Its direction, bent away from the walls that it would pass closely.
    fn off_walls(&self) -> Vector {
        let direction = self.body.wish.direction;
        let push = |wall: &HalfPlane| {
            let room = wall.room - wall.normal.dot(direction) * WALL_ROOM;
            -wall.normal.dot(direction.right()) * (1.0 - room / WALL_ROOM).clamp(0.0, 1.0)
        };
        (direction + direction.right() * (self.walls.iter().map(push).sum::<f64>() * ROOM_TURN))
            .unit()
    }

    fn meets_wall(&self, heading: Vector) -> bool {
        self.walls.iter().any(|wall| heading.dot(wall.normal) * WALL_PROBE > wall.room + 0.05)
    }

    /// An idle body steps out of the lanes of the friends that come towards it. In strides.
    fn sidestep(&self) -> Vector {
        let (Body { position, build, wish, .. }, mut away) = (self.body, Vector::ZERO);
        for near in self.neighbours.iter().filter(|near| near.pushes) {
            let other = self.other(near);
            let (offset, side) = (*position - *other.position, other.wish.direction.right());
            let (ahead, aside) = (offset.dot(other.wish.direction), offset.dot(side));
            let depth = build.radius + other.build.radius - aside.abs();
            if other.wish.walks() && ahead > 0.0 && depth > 0.0 && near.gap < other.wish.remaining {
                away += if aside > 0.0 { side } else { -side } * depth;
            }
        }
        if wish.stride > 0.0 {
            (away * (1.0 / wish.stride)).capped(SIDESTEP_PACE)
        } else {
            Vector::ZERO
        }
    }

    /// Goes on backing off, or begins to for the best-ranked friend that is stuck against it.
    fn give_way(&self, neighbours: &[Neighbour]) -> Option<GivingWay> {
        let Body { wish, gait, build, .. } = self.body;
        let stands_firm = matches!(build.stance, Stance::Planted | Stance::Holding);
        let mut giving_way = (gait.giving_way)
            .map(|way| GivingWay { time_left: way.time_left - wish.stride, ..way })
            .filter(|way| way.time_left > 0.0 && wish.stride > 0.0 && !stands_firm);
        for near in neighbours.iter().filter(|near| near.gap < 3.0 * TOUCH && near.pushes) {
            let other = self.other(near);
            let hurries = other.build.mass > self.body.build.mass;
            let Wish { direction, rank, stuck, .. } = *other.wish;
            let insisting = GivingWay { direction, rank, time_left: BACK_OFF_TIME, hurries };
            let insisting =
                Some(insisting).filter(|_| (hurries || stuck > INSISTS_AFTER) && rank.is_finite());
            let Some(theirs) = other.gait.giving_way.or(insisting) else { continue };
            // A borrowed rank is a little worse than the lender's, so that it is never lent back.
            let rank = theirs.rank + 1e-3;
            if rank < giving_way.map_or(wish.rank, |way| way.rank)
                && theirs.direction.dot(near.normal) < -0.3
                && (near.gap < TOUCH || theirs.hurries)
                && wish.direction.dot(near.normal) >= 0.0
            {
                // It would be driven along for as long as it stayed in the lane of a heavier one.
                let lane_price = if theirs.hurries { 1.6 } else { 0.5 };
                let price = |index: usize| {
                    let heading = Vector::COMPASS[index];
                    heading.dot(near.normal) + lane_price * heading.dot(theirs.direction).abs()
                        - 0.3 * heading.dot(gait.chosen)
                        + if self.meets_wall(heading) { 4.0 } else { 0.0 }
                };
                let direction = Vector::COMPASS[cheapest(Vector::COMPASS.len(), price)];
                let time_left = theirs.time_left - wish.stride;
                giving_way =
                    Some(GivingWay { direction, rank, time_left, hurries: theirs.hurries });
            }
        }
        giving_way
    }
}

/// The first index below `count` with the lowest price.
fn cheapest(count: usize, price: impl Fn(usize) -> f64) -> usize {
    let lower = |best: (usize, f64), next: (usize, f64)| if next.1 < best.1 { next } else { best };
    (0..count).map(|index| (index, price(index))).fold((0, f64::INFINITY), lower).0
}
