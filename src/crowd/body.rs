//! What the phases know of a body, and what they hand back.

use serde::{Deserialize, Serialize};

use super::{Disc, Vector, WallLimits};

/// A body moves at most this many times its stride, pushes included. The promise is 1.25, and the
/// rest is left for rounding.
pub(super) const MOST_STRIDES: f64 = 1.249;
/// A body that is stuck for less than this is making progress.
const FLOWING: f64 = 1.0;

/// One disc at the start of a step. Lengths are in cells. So are times: each is the distance that
/// the body could have walked, so that a crowd acts alike at any speed and any rate of steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub position: Vector,
    pub radius: f64,
    /// What its speed covers in this step.
    pub stride: f64,
    /// The direction that it would take if it were alone, or zero if it has nowhere to go.
    pub direction: Vector,
    /// How far it would go that way in this step.
    pub pace: f64,
    /// The length of its whole way.
    pub remaining: f64,
    /// Its last move, as if that step had been as long as this one.
    pub last_shift: Vector,
    /// The lower rank has right of way. It is infinite for a body with nowhere to go.
    pub rank: f64,
    /// The time since it last came nearer to its goal.
    pub stuck: f64,
    pub gait: Gait,
    pub team: u32,
    /// Bodies of different groups pass through each other.
    pub group: u32,
    /// Whether not even its friends may push it.
    pub holds: bool,
    pub squad: Option<u64>,
    pub keeps_together: bool,
    /// Whether it has come to rest at its squad's goal.
    pub settled: bool,
    pub walls: WallLimits,
}

impl Body {
    #[inline]
    pub fn walks(&self) -> bool {
        self.pace > 0.0
    }

    /// Its direction while it makes progress, and otherwise zero.
    #[inline]
    pub fn flow(&self) -> Vector {
        self.direction * f64::from(self.stuck < FLOWING)
    }

    #[inline]
    pub fn disc(&self) -> Disc {
        let Self { position: centre, radius, stride, team, group, holds, .. } = *self;
        Disc {
            centre,
            radius,
            stride,
            flow: self.flow(),
            index: 0,
            team,
            group,
            walks: self.walks(),
            holds,
        }
    }

    /// Whether this body may push `other`.
    #[inline]
    pub fn may_push(&self, other: &Self) -> bool {
        self.team == other.team && !other.holds
    }
}

/// What steering remembers from step to step.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Gait {
    /// The last move that it chose, in strides.
    pub heading: Vector,
    /// The time since it, or any walker that it is pressed up with, came nearer to its goal.
    pub jammed: f64,
    pub giving_way: Option<GivingWay>,
}

/// A body backs off for a friend that is stuck behind it, and has that friend's rank meanwhile.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GivingWay {
    pub direction: Vector,
    pub rank: f64,
    pub time_left: f64,
}

/// What a body found round it, and chose to do.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Choice {
    /// The move that it tries to make.
    pub shift: Vector,
    pub gait: Gait,
    /// Whether it touches any body, and whether one of its squad that has arrived.
    pub touches: bool,
    pub touches_settled_mate: bool,
    /// Whether a body that stands still and cannot be pushed is right in its way.
    pub obstructed: bool,
}

/// Another body nearby.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub index: u32,
    /// Towards it, at length 1.
    pub normal: Vector,
    /// Between the two edges: negative for an overlap.
    pub gap: f64,
}
