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
    pub(crate) max_speed: f64,
    pub(crate) waypoint_distance: f64,
    pub(crate) mover: MoverId,
    pub(crate) grid: u32,
    pub(crate) tag: u64,
    pub(crate) radius: f64,
    pub(crate) team: u32,
    pub(crate) collision_group: u32,
    pub(crate) hold: bool,
    pub(crate) slowed_by_weights: bool,
    #[serde(default = "one")]
    pub(crate) mass: f32,
    #[serde(default)]
    pub(crate) turn_rate: Option<f32>,
    #[serde(default)]
    pub(crate) acceleration: Option<f32>,
    #[serde(default)]
    pub(crate) collides_with: Option<u32>,
}

fn one() -> f32 {
    1.0
}

/// The lightest and the heaviest that a body can be.
const MASSES: std::ops::RangeInclusive<f32> = 0.001..=1000.0;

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
            mass: 1.0,
            turn_rate: None,
            acceleration: None,
            collides_with: None,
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

    /// A body is not pushed by a lighter one, and has right of way over it. It is 1 at first, and
    /// from 0.001 to 1,000.
    pub const fn mass(mut self, mass: f32) -> Self {
        self.mass = mass;
        self
    }

    /// Makes a body a vehicle, whose [heading](crate::Agent::heading) changes by at most this many
    /// degrees in each unit of time, and which drives only forwards along it.
    pub const fn turn_rate(mut self, degrees: f32) -> Self {
        self.turn_rate = Some(degrees);
        self
    }

    /// The most that a body's speed rises in each unit of time. It can always stop at once.
    pub const fn acceleration(mut self, acceleration: f32) -> Self {
        self.acceleration = Some(acceleration);
        self
    }

    /// Has a body keep out of the walls of this grid too, such as the true map while it plans on
    /// its team's view. Its mover must have the same id on both.
    pub const fn collides_with(mut self, number: u32) -> Self {
        self.collides_with = Some(number);
        self
    }

    /// The same settings on the grid that it collides with, if that is another.
    #[inline]
    pub(super) fn on_true_grid(&self) -> Option<Self> {
        self.collides_with.filter(|&grid| grid != self.grid).map(|grid| self.grid(grid))
    }

    pub(super) fn has_body(&self) -> bool {
        self.radius > 0.0
    }

    /// Every setting, as words to hash.
    #[inline]
    pub(super) fn words(&self) -> [u64; 8] {
        let Self { max_speed, waypoint_distance, mover, grid, tag, radius, .. } = *self;
        let Self { team, collision_group, hold, slowed_by_weights, .. } = *self;
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let switches =
            u32::from(mover.index) << 2 | u32::from(hold) << 1 | u32::from(slowed_by_weights);
        let [speed, distance, radius] = [max_speed, waypoint_distance, radius].map(f64::to_bits);
        let [turn_rate, acceleration] =
            [self.turn_rate, self.acceleration].map(|it| it.map_or(0, f32::to_bits));
        let build = pair(self.mass.to_bits(), self.collides_with.map_or(0, |grid| !grid));
        [
            speed,
            distance,
            radius,
            tag,
            pair(team, collision_group),
            pair(grid, switches),
            pair(turn_rate, acceleration),
            build,
        ]
    }

    pub(crate) fn checked(self, layout: &Layout) -> Result<Self, Error> {
        let radius = checked_amount("radius", self.radius)?;
        if radius / layout.narrowest_cell() > MAX_RADIUS {
            return Err(Error::RadiusTooLarge(radius));
        }
        let refuse =
            |key, expected, given: f32| Err(Error::value(key, expected, &given.to_string()));
        let rates = [("turn_rate", self.turn_rate), ("acceleration", self.acceleration)];
        if !MASSES.contains(&self.mass) {
            return refuse("mass", "from 0.001 to 1000", self.mass);
        } else if let Some((key, Some(rate))) =
            rates.into_iter().find(|it| it.1.is_some_and(|rate| !(rate > 0.0 && rate.is_finite())))
        {
            return refuse(key, "a number above 0", rate);
        } else if radius == 0.0
            && (rates.iter().any(|it| it.1.is_some()) || self.collides_with.is_some())
        {
            return Err(Error::Unusable(
                "turn_rate, acceleration and collides_with need a radius".into(),
            ));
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
pub(crate) fn checked_amount(what: &'static str, given: f64) -> Result<f64, Error> {
    let sound = given.is_finite() && given >= 0.0;
    if sound { Ok(given + 0.0) } else { Err(Error::Amount { what, given }) }
}

pub(crate) fn checked_heading(degrees: f64) -> Result<f64, Error> {
    let refusal = || Error::value("heading", "a number of degrees", &degrees.to_string());
    Some(degrees).filter(|degrees| degrees.is_finite()).ok_or_else(refusal)
}
