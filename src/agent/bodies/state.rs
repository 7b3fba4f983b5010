//! What a body remembers from step to step. Lengths and times are in cells, as in [`crate::crowd`].

use serde::{Deserialize, Serialize};

use crate::crowd::{Gait, Lookahead, Vector};
use crate::geometry::Cell;

/// Coming this much nearer to the goal is progress.
const PROGRESS: f64 = 0.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agent) struct BodyState {
    /// In cells for each unit of time.
    pub velocity: Vector,
    pub gait: Gait,
    pub progress: Progress,
    /// Where it came to rest, until it has a new order or a whole path.
    pub home: Option<Home>,
    /// Where it makes for, while it is inside a wall.
    pub way_out: Option<Vector>,
    /// How it steers down a flow field.
    pub on_field: Option<Pursuit>,
}

impl BodyState {
    /// Makes it ready for another goal.
    pub fn forget_progress(&mut self) {
        (self.progress, self.gait.jammed) = (Progress::default(), 0.0);
        (self.home, self.on_field) = (None, None);
    }

    /// Makes it ready for another path to the same goal, which may be longer.
    pub fn begin_path(&mut self) {
        let progress = &mut self.progress;
        (progress.lately, progress.on_this_path) = (None, None);
        progress.fruitless_paths = progress.fruitless_paths.saturating_add(1);
    }

    pub fn is_walking_out(&self) -> bool {
        self.way_out.is_some()
    }

    pub fn is_sound(&self) -> bool {
        let home = self.home.map(|home| home.point);
        let directions =
            [self.gait.heading].into_iter().chain(self.gait.giving_way.map(|way| way.direction));
        [self.velocity].into_iter().chain(home).chain(self.way_out).all(Vector::is_finite)
            && directions.into_iter().all(|direction| direction.length() <= 1.001)
            && self.on_field.as_ref().is_none_or(Pursuit::is_sound)
    }
}

/// How a walk is going, by the length that remains.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agent) struct Progress {
    /// The length to beat for now. It grows when the body is pushed back.
    lately: Option<f64>,
    /// The time since it was beaten.
    pub stuck: f64,
    /// The least that there has been on this path, and the time since then.
    on_this_path: Option<f64>,
    pub futile: f64,
    /// The least that there has been on any path, and the paths since then.
    ever: Option<f64>,
    pub fruitless_paths: u8,
    /// The time until it may ask for another detour, and how many it has asked for in this jam.
    pub until_detour: f64,
    pub detours: u8,
    /// The time for which it lets every other walker go first.
    pub meek: f64,
}

impl Progress {
    /// Notes a step that took `time`, and says whether the body is nearer than ever on this path.
    pub fn record(&mut self, remaining: f64, time: f64) -> bool {
        let beats = |least: &mut Option<f64>, by: f64| {
            let beaten = least.is_some_and(|least| remaining < least - by);
            *least = if beaten { Some(remaining) } else { least.or(Some(remaining)) };
            beaten
        };
        self.stuck = if beats(&mut self.lately, PROGRESS) { 0.0 } else { self.stuck + time };
        self.lately = self.lately.map(|lately| lately.max(remaining));
        if beats(&mut self.ever, 1.0) {
            (self.fruitless_paths, self.detours) = (0, 0);
        }
        self.until_detour = (self.until_detour - time).max(0.0);
        self.meek = (self.meek - time).max(0.0);
        let is_nearest = beats(&mut self.on_this_path, PROGRESS);
        self.futile = if is_nearest { 0.0 } else { self.futile + time };
        is_nearest
    }
}

/// The goal that a body reached. Pushed too far from it, the body walks back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agent) struct Home {
    pub point: Vector,
    /// The squad whose blob it is part of.
    pub squad: Option<u64>,
    /// It sets off from beyond the first distance, and stops at the second.
    pub leash: (f64, f64),
    pub returns_left: u8,
    /// The time that it has been left in peace.
    pub still: f64,
    pub is_returning: bool,
}

impl Home {
    /// The same, with leave to stand anywhere in a blob of this radius.
    pub fn in_blob(self, radius: f64) -> Self {
        Self { leash: (self.leash.0.max(1.4 * radius), self.leash.1.max(1.1 * radius)), ..self }
    }
}

/// How a body steers along a path.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::agent) struct Pursuit {
    pub lookahead: Lookahead,
    /// Where the path ends, or takes a link. Then that link's ends, and the length after it.
    pub finish: Vector,
    pub link: Option<[Cell; 2]>,
    pub beyond: f64,
    /// The steps of the path of cells that it has passed.
    pub steps_taken: u32,
    pub until_look: f64,
    /// The looks in a row that found none of the path in sight.
    pub blind_looks: u8,
}

impl Pursuit {
    pub fn new(lookahead: Lookahead, finish: Vector) -> Self {
        Self {
            lookahead,
            finish,
            link: None,
            beyond: 0.0,
            steps_taken: 0,
            until_look: 0.0,
            blind_looks: 0,
        }
    }

    pub fn is_sound(&self) -> bool {
        self.finish.is_finite() && self.beyond.is_finite() && self.lookahead.is_sound()
    }
}
