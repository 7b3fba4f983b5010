//! One body's place at an enemy, among several that it could turn on.

use super::flood::Flood;
use super::ledger::{Ledger, Tenure};
use super::shapes::{ELBOW_ROOM, Rings};
use crate::agent::ground::Ground;
use crate::crowd::{Bodies, Slot, Vector, Walls};

/// How many spots are tried to either side of the nearest, and the most of a turn between two.
const SPOTS_A_SIDE: u32 = 8;
const WIDEST_STEP: f64 = 1.0 / 16.0;

pub(in crate::agent) struct Assault<'a> {
    pub ground: Ground<'a>,
    pub bodies: &'a Bodies,
    pub slot: Slot,
    /// Those nearby that it cannot push.
    pub standing: &'a mut [Slot],
}

impl Assault<'_> {
    /// The nearest free spot in range of the enemy at `centre` that it can go straight to.
    pub fn straight(&mut self, ledger: &Ledger, centre: Vector, rings: Rings) -> Option<Vector> {
        let (from, radius) = (self.bodies.position[self.slot], self.bodies.build[self.slot].radius);
        let nearest = (from - centre).unit() * rings.first();
        let turn = Vector::at_angle((0.08 * radius / rings.first()).min(WIDEST_STEP));
        let both_ways = |&(right, left): &(Vector, Vector)| {
            Some((right.turned(turn), left.turned(Vector::new(turn.x, -turn.y))))
        };
        let pairs =
            std::iter::successors(Some((nearest, nearest)), both_ways).take(SPOTS_A_SIDE as usize);
        pairs.flat_map(|(right, left)| [centre + right, centre + left]).skip(1).find(|&point| {
            !self.is_barred(point)
                && self.is_free(ledger, point)
                && self.ground.is_direct(from, point, 0.9 * radius)
        })
    }

    /// Whether one who stands is in the way to `point`. That one is then put first, since it is
    /// likely to bar the next way too.
    fn is_barred(&mut self, point: Vector) -> bool {
        let (from, radius) = (self.bodies.position[self.slot], self.bodies.build[self.slot].radius);
        let (way, length) = ((point - from).unit(), from.distance(point));
        let bars = |&other: &Slot| {
            let offset = self.bodies.position[other] - from;
            let least = radius + self.bodies.build[other].radius - ELBOW_ROOM / 2.0;
            (offset - way * offset.dot(way).clamp(0.0, length)).length_squared() < least * least
        };
        let barring = self.standing.iter().position(bars);
        barring.inspect(|&index| self.standing[..=index].rotate_right(1)).is_some()
    }

    /// Of the free spots in range of any of the `enemies`, the one with the shortest walk of about
    /// `reach` or less, round walls and those who stand.
    pub fn round_about(
        &self,
        ledger: &mut Ledger,
        enemies: &[(Slot, Rings)],
        reach: f64,
    ) -> Option<(Slot, Vector)> {
        let (bodies, from, radius) =
            (self.bodies, self.bodies.position[self.slot], self.bodies.build[self.slot].radius);
        let (mut walks, entries) =
            (Flood::new(Flood::window(from, [].into_iter(), reach), self.ground), ledger.len());
        for &other in &*self.standing {
            ledger.enter(bodies, other, bodies.position[other], Tenure::Standing);
            walks.block(bodies.position[other], bodies.build[other].radius + 0.9 * radius);
        }
        walks.spread(&mut [self.ground.locate(from)].into_iter(), &mut |_, walk| {
            walk <= 1.5 * reach
        });
        let mut best = (f64::INFINITY, None);
        for &(enemy, rings) in enemies {
            let centre = bodies.position[enemy];
            if from.distance(centre) - rings.first() > best.0 {
                continue;
            }
            for point in Rings::round(rings.first(), 2.0 * radius).map(|offset| centre + offset) {
                if from.distance(point) < best.0 + 1.0
                    && let Some(walk) = walks.length(self.ground.locate(point))
                    && let walk = 0.8 * walk + 0.2 * from.distance(point)
                    && walk < best.0
                    && self.is_free(ledger, point)
                {
                    best = (walk, Some((enemy, point)));
                }
            }
        }
        ledger.truncate(entries);
        best.1
    }

    fn is_free(&self, ledger: &Ledger, point: Vector) -> bool {
        let radius = self.bodies.build[self.slot].radius;
        ledger.is_free(self.bodies, (self.slot, Tenure::Own), point, radius)
            && self.ground.fits(point, radius)
            && self.ground.is_back_from_cliffs(point, radius)
    }
}
