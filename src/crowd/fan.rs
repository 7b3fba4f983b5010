//! Choosing a heading: a fixed fan of nine, each priced by the time to a collision.
//!
//! Sampling is from Detour's obstacle avoidance. Each loop here is over all the headings and has no
//! branch, so it becomes vector code.

use super::{HalfPlane, Vector};

/// The headings, and as many more as fill vector registers.
const HEADINGS: usize = 9;
type Lanes = [f32; 12];

/// The cosine and sine of each: 0°, 16°, 37°, 53° and 74° to either side.
const COSINES: Lanes = [1.0, 0.96, 0.96, 0.8, 0.8, 0.6, 0.6, 0.28, 0.28, 1.0, 1.0, 1.0];
const SINES: Lanes = [0.0, 0.28, -0.28, 0.6, -0.6, 0.8, -0.8, 0.96, -0.96, 0.0, 0.0, 0.0];
/// The prices of a heading: for turning from the last one, for a collision, and for going left.
const TURN_PRICE: f32 = 0.6;
const COLLISION_PRICE: f32 = 1.5;
const LEFT_PRICE: f32 = 0.05;
/// A collision later than this costs nothing.
const HORIZON: f64 = 2.4;
/// A heading that meets a wall within this distance, by more than the slack, collides at once.
const WALL_PROBE: f64 = 0.3;
const WALL_SLACK: f64 = 0.05;

/// A body to steer round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub offset: Vector,
    pub last_shift: Vector,
    pub summed_radii: f64,
}

/// A walker that looks for the best heading near a `direction`.
pub(super) struct Fan<'a> {
    pub direction: Vector,
    /// The last one that it chose.
    pub last: Vector,
    pub stride: f64,
    pub remaining: f64,
    pub walls: &'a [HalfPlane],
}

/// The cosine to a wall's normal above which a heading meets it.
#[inline(always)]
pub(super) fn steepest_approach(wall: &HalfPlane) -> f64 {
    (wall.room + WALL_SLACK) * (1.0 / WALL_PROBE)
}

impl Fan<'_> {
    #[inline(always)]
    pub fn best_heading(&self, obstacles: &[Obstacle]) -> Vector {
        let (horizon, per_stride) = (HORIZON.min(self.remaining) as f32, 1.0 / self.stride);
        let mut soonest: Lanes = [horizon; _];
        for &Obstacle { offset, last_shift, summed_radii } in obstacles {
            let clearance = (offset.length_squared() - summed_radii * summed_radii) as f32;
            let ([ahead, aside], drift) = (self.own(offset), self.own(last_shift * per_stride));
            for lane in 0..soonest.len() {
                let closing = [COSINES[lane] - drift[0], SINES[lane] - drift[1]];
                let approach = closing[0] * ahead + closing[1] * aside;
                let speed_squared = closing[0] * closing[0] + closing[1] * closing[1];
                let discriminant = approach * approach - speed_squared * clearance;
                let time = clearance / (approach + discriminant.abs().sqrt());
                let is_sooner = (approach > 0.0) & (discriminant > 0.0) & (time < soonest[lane]);
                soonest[lane] = if is_sooner { time } else { soonest[lane] };
            }
        }
        for wall in self.walls {
            let ([ahead, aside], most) = (self.own(wall.normal), steepest_approach(wall) as f32);
            for lane in 0..soonest.len() {
                let meets = COSINES[lane] * ahead + SINES[lane] * aside > most;
                soonest[lane] = if meets { 0.0 } else { soonest[lane] };
            }
        }
        let ([ahead, aside], mut least) = (self.own(self.last), u32::MAX);
        for lane in 0..soonest.len() {
            let free = if soonest[lane] > 0.0 { soonest[lane] / horizon } else { 0.0 };
            let price = (2.0 - COSINES[lane])
                + TURN_PRICE * (1.0 - (COSINES[lane] * ahead + SINES[lane] * aside))
                + COLLISION_PRICE * (1.0 - free)
                + if SINES[lane] < 0.0 { LEFT_PRICE } else { 0.0 };
            // Prices are above 0, so they order as their bits do. The last bits tell whose it is.
            least = least.min(price.to_bits() & !15 | lane as u32);
        }
        let best = (least as usize % 16).min(HEADINGS - 1);
        self.direction.turned(Vector::new(COSINES[best].into(), SINES[best].into()))
    }

    /// How far a vector goes along the direction, and to its right.
    #[inline(always)]
    fn own(&self, vector: Vector) -> [f32; 2] {
        [vector.dot(self.direction) as f32, vector.dot(self.direction.right()) as f32]
    }
}
