//! What a body steers for until it next looks along its way, and how its walk is going. Lengths and
//! times are in cells, as in [`crate::crowd`].

use serde::{Deserialize, Serialize};

use crate::crowd::Vector;
use crate::geometry::Cell;

/// Coming this much nearer to the goal is progress.
const PROGRESS: f32 = 0.25;
/// A length that has not been measured yet.
const UNKNOWN: f32 = -1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Mode {
    #[default]
    Stand,
    /// The finish is the end of its way.
    Walk,
    /// The way will go on from the finish.
    Pass,
    /// The finish is the first of these ends of a link.
    ToLink([Cell; 2]),
    /// The aim moves at this velocity.
    Follow(Vector),
    /// It goes back to the place that it was pushed from, or out of a wall.
    Return,
    WalkOut,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Course {
    pub mode: Mode,
    pub aim: Vector,
    /// The length of its way after the aim.
    pub beyond: f64,
    pub finish: Vector,
    pub until_look: f32,
    /// The share of its speed that it gives up to stay with its squad.
    pub held_back: f32,
    pub progress: Progress,
}

impl Course {
    #[inline]
    pub fn remaining(&self, position: Vector) -> f64 {
        if self.mode == Mode::Stand { 0.0 } else { self.beyond + position.distance(self.aim) }
    }

    /// Whether it is on the way to where its order sends it.
    pub fn is_under_way(&self) -> bool {
        matches!(self.mode, Mode::Walk | Mode::Pass | Mode::ToLink(_) | Mode::Follow(_))
    }

    pub fn is_sound(&self, position: Vector) -> bool {
        let is_near = |point: Vector| self.mode == Mode::Stand || point.distance(position) < 1e10;
        let Progress { lately, stuck, on_this_path, futile, ever, fruitless, .. } = self.progress;
        let Progress { until_detour, until_seeking, seeks_within, deferring, .. } = self.progress;
        let numbers = [lately, stuck, on_this_path, futile, ever, fruitless, until_detour];
        let velocity = if let Mode::Follow(velocity) = self.mode { velocity } else { Vector::ZERO };
        let others = [until_seeking, seeks_within, deferring, self.until_look];
        (is_near(self.aim) && self.aim.is_sound() && self.finish.is_sound())
            && velocity.length() < 1e300
            && (0.0..1e30).contains(&self.beyond)
            && (0.0..=1.0).contains(&self.held_back)
            && numbers.iter().chain(&others).all(|number| number.is_finite())
    }
}

/// How a walk is going, by the length that remains.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The length to beat for now, which grows when the body is pushed back, and the time since.
    lately: f32,
    pub stuck: f32,
    /// The least that there has been on this path, and the time since then.
    on_this_path: f32,
    pub futile: f32,
    /// The least that there has been on any path, and the time and the paths since then.
    ever: f32,
    pub fruitless: f32,
    pub fruitless_paths: u8,
    /// How many detours it has asked for in this jam, and the time until it may ask for another.
    pub detours: u8,
    pub until_detour: f32,
    /// It asks for a place once no more than this remains, and the time until it may ask again.
    pub seeks_within: f32,
    pub until_seeking: f32,
    /// The time for which it lets every other walker go first.
    pub deferring: f32,
    /// How often it has set off back to its place.
    pub returns: u8,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            lately: UNKNOWN,
            stuck: 0.0,
            on_this_path: UNKNOWN,
            futile: 0.0,
            ever: UNKNOWN,
            fruitless: 0.0,
            fruitless_paths: 0,
            detours: 0,
            until_detour: 0.0,
            seeks_within: f32::MAX,
            until_seeking: 0.0,
            deferring: 0.0,
            returns: 0,
        }
    }
}

impl Progress {
    /// Notes a step that took `time`, and says whether the body is nearer than ever on this path.
    #[inline]
    pub fn record(&mut self, remaining: f64, time: f64) -> bool {
        let (remaining, time) = (remaining as f32, time as f32);
        let beats = |least: &mut f32, since: &mut f32, by: f32| {
            let beaten = remaining < *least - by;
            *least = if beaten || *least == UNKNOWN { remaining } else { *least };
            *since = if beaten { 0.0 } else { *since + time };
            beaten
        };
        beats(&mut self.lately, &mut self.stuck, PROGRESS);
        self.lately = self.lately.max(remaining);
        if beats(&mut self.ever, &mut self.fruitless, 1.0) {
            (self.fruitless_paths, self.detours) = (0, 0);
        }
        for timer in [&mut self.until_detour, &mut self.until_seeking, &mut self.deferring] {
            *timer = (*timer - time).max(0.0);
        }
        beats(&mut self.on_this_path, &mut self.futile, PROGRESS)
    }

    /// Makes it ready for another path to the same goal. One that leads round standing bodies, or a
    /// new wall, may be any amount longer.
    pub fn begin_path(&mut self, is_comparable: bool) {
        (self.lately, self.on_this_path) = (UNKNOWN, UNKNOWN);
        self.fruitless_paths = self.fruitless_paths.saturating_add(1);
        self.ever = if is_comparable { self.ever } else { UNKNOWN };
    }

    /// Makes it ready for another goal on the same order.
    pub fn begin_leg(&mut self) {
        *self = Self { seeks_within: self.seeks_within, returns: self.returns, ..Self::default() };
    }
}
