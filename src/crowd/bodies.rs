//! The columns that bodies live in, an array each, from step to step.
//!
//! Lengths are in cells. So are times: each is the distance that the body could have walked, so
//! that a crowd acts alike at any speed and any rate of steps.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::Vector;

/// A body moves at most this many times its stride, pushes included. The promise is 1.25, and the
/// rest is left for rounding.
pub(super) const MOST_STRIDES: f64 = 1.249;
/// A body that is stuck for less than this is making progress.
const FLOWING: f64 = 1.0;

/// A row of the columns. Rows are in the order of adding, and no result depends on more than that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl<T> Index<Slot> for Vec<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        &self[slot.0 as usize]
    }
}

impl<T> IndexMut<Slot> for Vec<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self[slot.0 as usize]
    }
}

/// Names the spot that some bodies gather at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site(pub std::num::NonZeroU64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub position: Vec<Vector>,
    /// In cells for each unit of time.
    pub velocity: Vec<Vector>,
    pub build: Vec<Build>,
    pub gait: Vec<Gait>,
    /// One that sleeps is only an obstacle, until a neighbour wakes it.
    pub awake: Vec<bool>,
    /// The pairs of teams that are allies, the lower first, in order.
    pub alliances: Vec<[u32; 2]>,
}

/// What a body is to the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Build {
    /// 0 in a row without a body.
    pub radius: f64,
    /// In cells for each unit of time.
    pub speed: f64,
    /// In whole turns, and in cells, for each unit of time. Each is infinite but for a vehicle.
    pub turn_rate: f32,
    pub acceleration: f32,
    pub mass: f32,
    pub team: u32,
    /// Bodies of different groups pass through each other.
    pub group: u32,
    pub stance: Stance,
    pub site: Option<Site>,
    pub quarry: Option<Slot>,
    /// Differs from body to body, and decides which way it leaves a heap.
    pub seed: u32,
}

/// How firmly a body stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Stance {
    /// Friends push it.
    #[default]
    Free,
    /// The same, on its way to a place at its site, which it would swap for another.
    Approaching,
    /// Friends push it, but for those who have yet to settle at the same site.
    Settled,
    /// Only its quarry pushes it.
    Planted,
    /// Nobody does.
    Holding,
}

/// What steering remembers from step to step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gait {
    /// The way that it faces, at length 1.
    pub heading: Vector,
    /// The last move that it chose, in strides.
    pub chosen: Vector,
    /// The time since it, or any walker that it is pressed up with, came nearer to its goal.
    pub jammed: f32,
    /// The time for which it still counts as part of a heap, where even enemies push each other.
    pub heaped: f32,
    pub giving_way: Option<GivingWay>,
}

impl Default for Gait {
    fn default() -> Self {
        Self::facing(Vector::new(1.0, 0.0))
    }
}

impl Gait {
    pub fn facing(heading: Vector) -> Self {
        Self { heading, chosen: Vector::ZERO, jammed: 0.0, heaped: 0.0, giving_way: None }
    }
    pub fn is_sound(&self) -> bool {
        let is_time = |time: f32| (0.0..1e30).contains(&time);
        let gives_way = |way: GivingWay| {
            way.direction.length() <= 1.001 && way.rank.is_finite() && way.time_left.abs() < 1e3
        };
        (self.chosen.length() <= 1.001 && is_time(self.jammed) && is_time(self.heaped))
            && (self.heading.length() - 1.0).abs() < 1e-3
            && self.giving_way.is_none_or(gives_way)
    }
}

/// A body backs off for a friend that is stuck behind it, and has that friend's rank meanwhile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GivingWay {
    pub direction: Vector,
    pub rank: f64,
    pub time_left: f64,
    /// Whether it is for a heavier body, which is not to be slowed.
    pub hurries: bool,
}

/// What a body would do in this step if it were alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wish {
    /// Zero if it has nowhere to go.
    pub direction: Vector,
    /// How far it would go that way.
    pub pace: f64,
    /// What its speed covers in this step.
    pub stride: f64,
    /// That of the step, in the caller's unit.
    pub time: f64,
    /// The length of its whole way.
    pub remaining: f64,
    /// The lower rank has right of way. It is infinite for a body with nowhere to go.
    pub rank: f64,
    /// The time since it last came nearer to its goal.
    pub stuck: f64,
    /// Its last move, as if that step had been as long as this one.
    pub last_shift: Vector,
}

impl Wish {
    pub const ASLEEP: Self = Self {
        direction: Vector::ZERO,
        pace: 0.0,
        stride: 0.0,
        time: 0.0,
        remaining: 0.0,
        rank: f64::INFINITY,
        stuck: 0.0,
        last_shift: Vector::ZERO,
    };

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.time == 0.0
    }

    #[inline]
    pub fn walks(&self) -> bool {
        self.pace > 0.0
    }

    /// Its direction while it makes progress, and otherwise zero.
    #[inline]
    pub fn flow(&self) -> Vector {
        self.direction * f64::from(self.stuck < FLOWING)
    }
}

/// One row of the columns, with its wish.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub slot: Slot,
    pub position: &'a Vector,
    pub build: &'a Build,
    pub gait: &'a Gait,
    pub wish: &'a Wish,
}

/// The columns that steering reads. They are cut to one length, so one check of a slot serves all.
#[derive(Clone, Copy)]
pub(super) struct Columns<'a> {
    pub bodies: &'a Bodies,
    position: &'a [Vector],
    build: &'a [Build],
    gait: &'a [Gait],
    wishes: &'a [Wish],
}

impl<'a> Columns<'a> {
    #[inline(always)]
    pub fn new(bodies: &'a Bodies, wishes: &'a [Wish]) -> Self {
        let (Bodies { position, build, gait, .. }, rows) = (bodies, ..wishes.len());
        let (position, build, gait) = (&position[..][rows], &build[..][rows], &gait[..][rows]);
        Self { bodies, position, build, gait, wishes }
    }

    #[inline(always)]
    pub fn row(self, slot: Slot) -> Body<'a> {
        let (Self { position, build, gait, wishes, .. }, row) = (self, slot.0 as usize);
        let wish = &wishes[row];
        Body { slot, position: &position[row], build: &build[row], gait: &gait[row], wish }
    }
}

impl Build {
    /// Whether it pushes, and is pushed by, every friend of its mass that is loose too.
    #[inline(always)]
    pub(super) fn is_loose(&self) -> bool {
        matches!(self.stance, Stance::Free | Stance::Approaching) & self.quarry.is_none()
    }

    /// Whether a friend may push it. The slots are its own and the friend's.
    #[inline(always)]
    pub(super) fn yields_to(&self, pusher: &Self, [own, theirs]: [Slot; 2]) -> bool {
        let yields = match self.stance {
            Stance::Free | Stance::Approaching => true,
            Stance::Settled => pusher.stance == Stance::Settled || pusher.site != self.site,
            Stance::Planted => self.quarry == Some(theirs),
            Stance::Holding => false,
        };
        yields && pusher.mass >= self.mass && pusher.quarry != Some(own)
    }
}

impl Bodies {
    #[inline]
    pub fn are_friends(&self, one: &Build, other: &Build) -> bool {
        one.team == other.team || self.are_allies(one.team, other.team)
    }

    #[inline]
    pub fn are_allies(&self, one: u32, other: u32) -> bool {
        !self.alliances.is_empty()
            && self.alliances.binary_search(&[one.min(other), one.max(other)]).is_ok()
    }

    /// Whether one body may push the other.
    #[inline]
    pub fn may_push(&self, one: Slot, other: Slot) -> bool {
        let (pusher, pushed) = (&self.build[one], &self.build[other]);
        self.are_friends(pusher, pushed) && pushed.yields_to(pusher, [other, one])
    }
}
