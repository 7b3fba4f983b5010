//! An agent's settings.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::grid::MoverId;
use crate::layout::Layout;
use crate::limits::MAX_RADIUS;

/// How an agent moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct AgentOptions {
    pub(super) max_speed: f64,
    pub(super) waypoint_distance: f64,
    pub(super) mover: MoverId,
    pub(super) grid: u32,
    pub(super) tag: u64,
    #[serde(default)]
    pub(super) radius: f64,
    #[serde(default)]
    pub(super) team: u32,
    #[serde(default)]
    pub(super) collision_group: u32,
    #[serde(default)]
    pub(super) hold: bool,
    #[serde(default)]
    pub(super) slowed_by_weights: bool,
}

impl AgentOptions {
    /// The default mover on grid 0, covering `max_speed` world units in each unit of time.
    pub const fn new(max_speed: f64) -> Self {
        Self {
            max_speed,
            waypoint_distance: 0.0,
            mover: MoverId::DEFAULT,
            grid: 0,
            tag: 0,
            radius: 0.0,
            team: 0,
            collision_group: 0,
            hold: false,
            slowed_by_weights: false,
        }
    }

    /// How near a waypoint it turns to the next, which rounds its corners; 0 at first. On a grid
    /// it always enters the waypoint's cell first, and it always ends exactly on its target. An
    /// agent with a [radius](Self::radius) finds its own line across a grid instead.
    pub const fn waypoint_distance(mut self, distance: f64) -> Self {
        self.waypoint_distance = distance;
        self
    }

    /// The kind of unit.
    pub const fn mover(mut self, mover: MoverId) -> Self {
        self.mover = mover;
        self
    }

    /// Which of the [`Grids`](crate::Grids) it plans on, such as its team's view.
    pub const fn grid(mut self, number: u32) -> Self {
        self.grid = number;
        self
    }

    /// Any number: a [`Context`](crate::Context)'s callbacks are given it.
    pub const fn tag(mut self, tag: u64) -> Self {
        self.tag = tag;
        self
    }

    /// Gives it a body: a disc round its position, in world units, that keeps clear of walls and
    /// of other bodies. Its mover should be at least as wide as the disc. 0, as at first, is no
    /// body, and the most is [`MAX_RADIUS`](crate::MAX_RADIUS) cells.
    pub const fn radius(mut self, radius: f64) -> Self {
        self.radius = radius;
        self
    }

    /// Its side; 0 at first. A body pushes its friends aside, and walks round its enemies.
    pub const fn team(mut self, team: u32) -> Self {
        self.team = team;
        self
    }

    /// Bodies collide only within a group, so aircraft can have their own; 0 at first.
    pub const fn collision_group(mut self, group: u32) -> Self {
        self.collision_group = group;
        self
    }

    /// Whether its body holds position: not even its friends push it. It still follows orders.
    pub const fn hold(mut self, hold: bool) -> Self {
        self.hold = hold;
        self
    }

    /// Whether its speed is divided by the weight that its mover pays where it is, if above 1.
    pub const fn slowed_by_weights(mut self, slowed: bool) -> Self {
        self.slowed_by_weights = slowed;
        self
    }

    pub(super) fn has_body(&self) -> bool {
        self.radius > 0.0
    }

    pub(super) fn checked(self, layout: &Layout) -> Result<Self, Error> {
        let radius = checked_amount("radius", self.radius)?;
        if radius / layout.narrowest_cell() > MAX_RADIUS {
            return Err(Error::RadiusTooLarge(radius));
        }
        Ok(Self {
            max_speed: checked_amount("maximum speed", self.max_speed)?,
            waypoint_distance: checked_amount("waypoint distance", self.waypoint_distance)?,
            radius,
            ..self
        })
    }
}

/// The amount, with −0 turned into 0.
pub(super) fn checked_amount(what: &'static str, given: f64) -> Result<f64, Error> {
    let sound = given.is_finite() && given >= 0.0;
    if sound { Ok(given + 0.0) } else { Err(Error::Amount { what, given }) }
}
