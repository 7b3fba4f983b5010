//! Choosing a move among neighbours: a heading for a walker, a sidestep for one who stands.
//!
//! Backing off for a stuck friend is the priority inheritance of PIBT (Okumura, Machida, Défago and
//! Tamura, 2019), passed on by one body a step.

use std::hint::select_unpredictable;

use super::bodies::{Body, Columns, Gait, GivingWay};
use super::fan::{Fan, Obstacle, steepest_approach};
use super::neighbours::{Neighbour, Separation};
use super::vicinity::{ALWAYS_NOTICED, SAME_WAY};
use super::{HalfPlane, Slot, Stance, Vector, Wish};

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
#[derive(Clone, Copy)]
pub(super) struct Steering<'a> {
    pub body: Body<'a>,
    pub walls: &'a [HalfPlane],
    /// As [`Noticed`](super::vicinity::Noticed) has them.
    pub near: &'a [Separation],
    pub far: &'a [Separation],
    pub columns: Columns<'a>,
}

/// What a body learns from its neighbours, one by one.
struct Outlook<'a> {
    obstacles: &'a mut Vec<Obstacle>,
    obstructed: bool,
    thwarted: bool,
    /// Whether a walker nearby may push it.
    is_stirred: bool,
    /// Whether one that it touches may want it to back off.
    is_pressed: bool,
    is_alone: bool,
    meets_enemy: bool,
    jammed: f32,
    heaped: f32,
    /// The best swap of places so far, and what it saves.
    swap: (Option<Slot>, f64),
    /// How far it is in the lanes of those who come towards it.
    sidestep: Vector,
}

impl Outlook<'_> {
    /// Notes what matters only of one that it is close to.
    #[inline(always)]
    fn feel(&mut self, Body { build, wish, gait, .. }: Body, near: Neighbour, other: Body) {
        let (touches, is_close) = (near.gap < TOUCH, near.gap < 3.0 * TOUCH);
        let insists = (other.wish.stuck > INSISTS_AFTER) | other.gait.giving_way.is_some();
        self.is_pressed |= touches & insists;
        self.is_alone &= near.gap > ALWAYS_NOTICED;
        let is_less_jammed = other.wish.walks() & is_close & (other.gait.jammed < self.jammed);
        self.jammed = select_unpredictable(is_less_jammed, other.gait.jammed, self.jammed);
        self.is_pressed |= is_close & (other.build.mass > build.mass);
        if !near.yields && is_close && near.normal.dot(wish.direction) > 0.3 {
            self.obstructed |= !other.wish.walks();
            self.thwarted |= !(other.wish.walks() & near.is_friend);
        }
        if near.is_stacked {
            self.heaped = HEAP_TIME;
        } else if gait.heaped > 0.0 && touches {
            self.heaped = self.heaped.max(other.gait.heaped);
        }
    }

    #[inline(always)]
    fn see(&mut self, body: Body, near: Neighbour, other: Body) {
        match body.wish.walks() {
            true => self.see_walking(body, near, other),
            false => self.see_standing(body, near, other),
        }
    }

    /// Notes whether a walker must steer round it, or would gain by a swap.
    #[inline(always)]
    fn see_walking(&mut self, body: Body, near: Neighbour, other: Body) {
        let Body { position: &position, build, wish, .. } = body;
        let offset = *other.position - position;
        if !near.is_friend && other.wish.walks() {
            self.meets_enemy |= (near.normal.dot(wish.direction) > 0.5)
                & (other.wish.direction.dot(wish.direction) < SAME_WAY);
        }
        let is_passed = near.is_friend & (other.wish.flow().dot(wish.direction) > SAME_WAY)
            || near.yields & (!other.wish.walks() | (other.build.mass < build.mass))
            // What lies beyond its goal is not in its way.
            || near.gap + TOUCH >= wish.remaining
            || other.build.quarry == Some(body.slot)
                && (near.yields || near.normal.dot(wish.direction) <= 0.0);
        if !is_passed {
            let summed_radii = build.radius + other.build.radius;
            self.obstacles.push(Obstacle {
                offset,
                last_shift: other.wish.last_shift,
                summed_radii,
            });
        }
        if (build.stance, other.build.stance) == (Stance::Approaching, Stance::Approaching)
            && (build.site, build.radius) == (other.build.site, other.build.radius)
            && near.is_friend
        {
            // Half the fall in the sum of their squared distances. Its least has no paths cross.
            let way = |wish: &Wish| wish.direction * wish.remaining;
            let saved = offset.dot(way(wish) - way(other.wish) - offset);
            if saved > self.swap.1 {
                self.swap = (Some(near.slot), saved);
            }
        }
    }

    /// An idle body steps out of the lanes of the friends that come towards it.
    #[inline(always)]
    fn see_standing(&mut self, Body { position, build, .. }: Body, near: Neighbour, other: Body) {
        if other.wish.walks() && near.pushes {
            let (offset, side) = (*position - *other.position, other.wish.direction.right());
            let (ahead, aside) = (offset.dot(other.wish.direction), offset.dot(side));
            let depth = build.radius + other.build.radius - aside.abs();
            if ahead > 0.0 && depth > 0.0 && near.gap < other.wish.remaining {
                self.sidestep += if aside > 0.0 { side } else { -side } * depth;
            }
            self.is_stirred = true;
        }
    }
}

impl Steering<'_> {
    /// Shows `meet` each neighbour, and whether it is one of the near.
    #[inline(always)]
    pub fn choose(
        self,
        obstacles: &mut Vec<Obstacle>,
        meet: impl FnMut(Neighbour, Body, bool),
    ) -> Choice {
        let Body { wish, gait, .. } = self.body;
        let outlook = self.look_round(obstacles, meet);
        let heaped = (outlook.heaped - wish.stride as f32).max(0.0);
        let may_give_way = outlook.is_pressed || gait.giving_way.is_some();
        let giving_way = may_give_way.then(|| self.give_way(outlook.is_pressed)).flatten();
        let is_last_stride = giving_way.is_none() && wish.walks() && wish.remaining <= wish.stride;
        let wanted = match giving_way {
            Some(way) => way.direction * if way.hurries { 1.0 } else { BACK_OFF_PACE },
            None if is_last_stride || wish.stride == 0.0 => Vector::ZERO,
            None if wish.walks() => self.best_heading(&outlook) * (wish.pace / wish.stride),
            None => (outlook.sidestep * (1.0 / wish.stride)).capped(SIDESTEP_PACE),
        };
        // Near its goal it turns at once, or it would circle round it.
        let eased = gait.chosen != Vector::ZERO && wanted != Vector::ZERO && wish.remaining > 1.0;
        let chosen = match eased && wish.stride < TURN_TIME {
            true => gait.chosen.towards(wanted, wish.stride * (1.0 / TURN_TIME)),
            false => wanted,
        };
        let jammed = outlook.jammed + wish.stride as f32;
        Choice {
            // The last stride to a goal is made exactly.
            shift: if is_last_stride { wish.direction * wish.pace } else { chosen * wish.stride },
            gait: Gait { heading: gait.heading, chosen, jammed, heaped, giving_way },
            obstructed: outlook.obstructed,
            thwarted: outlook.thwarted,
            swaps_with: outlook.swap.0,
            restless: (wish.walks() || outlook.is_stirred || giving_way.is_some())
                || wish.stride > 0.0 && heaped > 0.0,
            excused: 0.0,
        }
    }

    #[inline(always)]
    fn look_round<'a>(
        self,
        obstacles: &'a mut Vec<Obstacle>,
        mut meet: impl FnMut(Neighbour, Body, bool),
    ) -> Outlook<'a> {
        let Self { body, columns, .. } = self;
        obstacles.clear();
        let mut outlook = Outlook {
            obstacles,
            obstructed: false,
            thwarted: false,
            is_stirred: false,
            is_pressed: false,
            is_alone: true,
            meets_enemy: false,
            jammed: body.gait.jammed,
            heaped: body.gait.heaped,
            swap: (None, 0.05),
            sidestep: Vector::ZERO,
        };
        // Two loops, so that each is compiled for what it does.
        columns.relate(
            body,
            self.near,
            #[inline(always)]
            |near, other| {
                outlook.feel(body, near, other);
                outlook.see(body, near, other);
                meet(near, other, true);
            },
        );
        columns.relate(
            body,
            self.far,
            #[inline(always)]
            |far, other| {
                outlook.see(body, far, other);
                meet(far, other, false);
            },
        );
        outlook
    }

    #[inline(always)]
    fn best_heading(self, outlook: &Outlook) -> Vector {
        let (Body { build, wish, gait, .. }, walls) = (self.body, self.walls);
        let mut direction = wish.direction;
        // Enemies cannot push through each other, so they all keep right, as on a roundabout.
        if outlook.meets_enemy && build.quarry.is_none() {
            direction = (direction + direction.right()).unit();
        } else if outlook.is_alone && !walls.is_empty() && wish.remaining > 1.5 {
            direction = self.off_walls();
        }
        if outlook.obstacles.is_empty() {
            return direction;
        }
        let (last, Wish { stride, remaining, .. }) = (gait.chosen.unit(), *wish);
        Fan { direction, last, stride, remaining, walls }.best_heading(outlook.obstacles)
    }

    /// Its direction, bent away from the walls that it would pass closely.
    #[inline]
    fn off_walls(self) -> Vector {
        let direction = self.body.wish.direction;
        let push = |wall: &HalfPlane| {
            let room = wall.room - wall.normal.dot(direction) * WALL_ROOM;
            -wall.normal.dot(direction.right()) * (1.0 - room / WALL_ROOM).clamp(0.0, 1.0)
        };
        (direction + direction.right() * (self.walls.iter().map(push).sum::<f64>() * ROOM_TURN))
            .unit()
    }

    /// Goes on backing off, or begins to for the best-ranked friend that is stuck against it.
    #[inline(never)]
    fn give_way(self, is_pressed: bool) -> Option<GivingWay> {
        let Body { wish, gait, build, .. } = self.body;
        let stands_firm = matches!(build.stance, Stance::Planted | Stance::Holding);
        let mut giving_way = (gait.giving_way)
            .map(|way| GivingWay { time_left: way.time_left - wish.stride, ..way })
            .filter(|way| way.time_left > 0.0 && wish.stride > 0.0 && !stands_firm);
        self.columns.relate(self.body, if is_pressed { self.near } else { &[] }, |near, other| {
            let hurries = other.build.mass > build.mass;
            let Wish { direction, rank, stuck, .. } = *other.wish;
            let insisting = GivingWay { direction, rank, time_left: BACK_OFF_TIME, hurries };
            let insisting =
                Some(insisting).filter(|_| (hurries || stuck > INSISTS_AFTER) && rank.is_finite());
            let Some(theirs) = other.gait.giving_way.or(insisting) else { return };
            // A borrowed rank is a little worse than the lender's, so that it is never lent back.
            let rank = theirs.rank + 1e-3;
            if (near.pushes && near.gap < if theirs.hurries { 3.0 * TOUCH } else { TOUCH })
                && rank < giving_way.map_or(wish.rank, |way| way.rank)
                && theirs.direction.dot(near.normal) < -0.3
                && wish.direction.dot(near.normal) >= 0.0
            {
                let (direction, time_left) =
                    (self.way_back(near, theirs), theirs.time_left - wish.stride);
                giving_way = Some(GivingWay { direction, rank, time_left, ..theirs });
            }
        });
        giving_way
    }

    /// Where it backs off to, for a friend that comes `their` way.
    fn way_back(self, near: Neighbour, their: GivingWay) -> Vector {
        // It would be driven along for as long as it stayed in the lane of a heavier one.
        let lane_price = if their.hurries { 1.6 } else { 0.5 };
        let price = |heading: Vector| {
            let meets = |wall: &HalfPlane| heading.dot(wall.normal) > steepest_approach(wall);
            heading.dot(near.normal) + lane_price * heading.dot(their.direction).abs()
                - 0.3 * heading.dot(self.body.gait.chosen)
                + if self.walls.iter().any(meets) { 4.0 } else { 0.0 }
        };
        let priced = Vector::COMPASS.into_iter().map(|heading| (price(heading), heading));
        priced.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(Vector::ZERO, |best| best.1)
    }
}
