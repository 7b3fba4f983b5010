//! How one body lies to another, and which may push which.

use super::bodies::{Body, Columns};
use super::{Slot, Stance, Vector};

/// A body comes apart from this many at a time, so that a heap needs no more memory than a crowd.
const MOST_STACKED: usize = 12;
/// No neighbour's edge is this far off.
const OUT_OF_REACH: f64 = 8.0;

/// Another body nearby.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    /// Towards it, at length 1.
    pub normal: Vector,
    /// Between the two edges: negative for an overlap.
    pub gap: f64,
    pub slot: Slot,
    pub is_friend: bool,
    /// Whether this body may push it, and whether it may push this one.
    pub yields: bool,
    pub pushes: bool,
    /// Whether they overlap by more than any step would let them: they were put there.
    pub is_stacked: bool,
}

/// Which way another body lies, and how far off its middle is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Separation {
    normal: Vector,
    distance: f64,
    slot: Slot,
}

impl<'a> Columns<'a> {
    /// It is a loop of its own so that the roots and divisions, which are slow, overlap.
    #[inline(always)]
    pub fn measure(self, from: Vector, noticed: &[Slot], all: &mut Vec<Separation>) {
        all.clear();
        for &slot in noticed {
            let offset = *self.row(slot).position - from;
            let distance = offset.length();
            all.push(Separation { normal: offset * (1.0 / distance), distance, slot });
        }
    }

    /// Visits those of the `noticed` that are neighbours of `body`.
    #[inline(always)]
    pub fn relate(
        self,
        body: Body,
        noticed: &[Separation],
        mut visit: impl FnMut(Neighbour, Body<'a>),
    ) {
        let (own, mut stacked) = (body.build, 0);
        let is_loose = own.is_loose();
        for &Separation { mut normal, distance, slot } in noticed {
            let other = self.row(slot);
            let (theirs, summed_radii) = (other.build, own.radius + other.build.radius);
            let gap = distance - summed_radii;
            let is_stacked = gap < -0.1 * summed_radii;
            if gap > OUT_OF_REACH || own.group != theirs.group {
                continue;
            } else if is_stacked {
                stacked += 1;
                if stacked > MOST_STACKED {
                    continue;
                } else if distance <= 1e-9 {
                    normal = (scattered(theirs.seed) - scattered(own.seed)).unit();
                }
            }
            let are_peers = own.team == theirs.team && own.mass == theirs.mass;
            let [is_friend, yields, pushes] = match is_loose && are_peers && theirs.is_loose() {
                true => [true; 3],
                false => self.pushing(body, other),
            };
            visit(Neighbour { normal, gap, slot, is_friend, yields, pushes, is_stacked }, other);
        }
    }

    /// Whether they are friends, whether `one` may push the `other`, and whether that may push it.
    #[inline(always)]
    fn pushing(self, one: Body, other: Body) -> [bool; 3] {
        let is_friend = self.bodies.are_friends(one.build, other.build);
        let in_heap = one.gait.heaped > 0.0 && other.gait.heaped > 0.0;
        let may_push = |pusher: Body, pushed: Body| {
            is_friend && pushed.build.yields_to(pusher.build, [pushed.slot, pusher.slot])
                || in_heap && matches!(pushed.build.stance, Stance::Free | Stance::Approaching)
        };
        [is_friend, may_push(one, other), may_push(other, one)]
    }
}

/// Bodies on one spot part as if each lay at a point of its own in an evenly scattered (R2)
/// sequence, so that a heap opens out in every direction.
fn scattered(seed: u32) -> Vector {
    let share = |step: u32| f64::from(seed.wrapping_mul(step)) / f64::from(u32::MAX);
    Vector::new(share(0xc13f_a9a9), share(0x91e1_0da5))
}
