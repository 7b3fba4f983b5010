//! Finding the neighbours that matter to each body.

use super::bodies::{Body, MOST_STRIDES};
use super::{Bins, Bodies, Circle, Slot, Stance, Vector, Wish};

/// A walker steers round the bodies whose edge is this near to its own, and an idle body steps
/// aside for a friend that comes this near.
const NOTICED_GAP: f64 = 1.2;
const NOTICED_GAP_IDLE: f64 = 0.6;
/// A body notices every other that is this near.
pub(super) const ALWAYS_NOTICED: f64 = 0.35;
/// Two bodies go the same way if the cosine between their directions is above this.
pub(super) const SAME_WAY: f64 = 0.5;
/// A body comes apart from this many at a time, so that a heap needs no more memory than a crowd.
const MOST_STACKED: usize = 12;
/// In a heap it looks at no more of a longer run of discs, so that time follows the count too.
const LONGEST_RUN: usize = 256;
/// In cells. A walker of the usual size then looks into three by three bins.
const BIN_WIDTH: f64 = 2.0;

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

/// What a search for neighbours reads of each, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
struct Disc {
    centre: Vector,
    flow: Vector,
    radius: f64,
    stride: f64,
    slot: Slot,
    team: u32,
    group: u32,
    walks: bool,
    /// Whether it stands, awake, where any friend may push it.
    makes_way: bool,
}

impl Circle for Disc {
    fn centre(&self) -> Vector {
        self.centre
    }

    fn radius(&self) -> f64 {
        self.radius
    }
}

/// Some of the bodies, by where they are as a step begins.
#[derive(Debug, Default)]
pub(super) struct Vicinity {
    unsorted: Vec<Disc>,
    bins: Bins<Disc>,
    longest_stride: f64,
}

impl Vicinity {
    pub fn fill(&mut self, bodies: &Bodies, wishes: &[Wish], slots: impl Iterator<Item = Slot>) {
        self.unsorted.clear();
        self.longest_stride = 0.0;
        self.unsorted.extend(slots.map(|slot| {
            let Body { position: &centre, build, wish, .. } = bodies.row(slot, wishes);
            let (radius, team, group) = (build.radius, build.team, build.group);
            let (flow, stride, walks) = (wish.flow(), wish.stride, wish.walks());
            let makes_way = !walks & (stride > 0.0) & (build.stance == Stance::Free);
            self.longest_stride = self.longest_stride.max(stride);
            Disc { centre, flow, radius, stride, slot, team, group, walks, makes_way }
        }));
        self.bins.fill(BIN_WIDTH, &self.unsorted);
    }

    /// Adds to `found` those that the body could touch in this step, and farther off those that it
    /// may steer by. The test has no branch, since no processor could predict one.
    #[inline]
    pub fn notice(&self, body: Body, found: &mut Vec<Slot>) {
        let Body { slot, position: &position, build, wish, .. } = body;
        let (walks, approaches) = (wish.walks(), build.stance == Stance::Approaching);
        let noticed = if walks { NOTICED_GAP } else { NOTICED_GAP_IDLE };
        let within_reach = |stride: f64| MOST_STRIDES * (wish.stride + stride) + 1e-6;
        let (reach, mut count) = (noticed.max(within_reach(self.longest_stride)), found.len());
        self.bins.visit_bins(position, build.radius + reach, |mut discs| {
            if discs.len() > LONGEST_RUN && body.gait.heaped > 0.0 {
                discs = &discs[build.seed as usize % (discs.len() - LONGEST_RUN)..][..LONGEST_RUN];
            }
            found.resize(found.len().max(count + discs.len()), slot);
            for disc in discs {
                let is_friend = disc.team == build.team;
                let flows = !approaches & (disc.flow.dot(wish.direction) > SAME_WAY);
                let is_obstacle = !(is_friend & (disc.makes_way | flows));
                let matters = if walks { is_obstacle } else { disc.walks };
                let (gap, least) =
                    ([ALWAYS_NOTICED, noticed][usize::from(matters)], within_reach(disc.stride));
                let most = build.radius + disc.radius + if gap > least { gap } else { least };
                let is_near = (disc.centre - position).length_squared() <= most * most;
                found[count] = disc.slot;
                count += usize::from(is_near & (disc.group == build.group) & (disc.slot != slot));
            }
        });
        found.truncate(count);
    }
}

/// How `body` lies to each of those that it has `found`.
#[inline]
pub(super) fn relate(body: Body, found: &[Slot], bodies: &Bodies, all: &mut Vec<Neighbour>) {
    let mut stacked = 0;
    all.clear();
    for &slot in found {
        let other = &bodies.build[slot];
        let (offset, summed_radii) =
            (bodies.position[slot] - *body.position, body.build.radius + other.radius);
        let distance = offset.length();
        let gap = distance - summed_radii;
        let is_stacked = gap < -0.1 * summed_radii;
        stacked += usize::from(is_stacked);
        if is_stacked && stacked > MOST_STACKED {
            continue;
        }
        let normal = match distance > 1e-9 {
            true => offset * (1.0 / distance),
            false => (scattered(other.seed) - scattered(body.build.seed)).unit(),
        };
        let in_heap = body.gait.heaped > 0.0 && bodies.gait[slot].heaped > 0.0;
        let gives = |stance| in_heap && matches!(stance, Stance::Free | Stance::Approaching);
        all.push(Neighbour {
            normal,
            gap,
            slot,
            is_friend: bodies.are_friends(body.build, other),
            yields: bodies.may_push(body.slot, slot) || gives(other.stance),
            pushes: bodies.may_push(slot, body.slot) || gives(body.build.stance),
            is_stacked,
        });
    }
}

/// Bodies on one spot part as if each lay at a point of its own in an evenly scattered (R2)
/// sequence, so that a heap opens out in every direction.
fn scattered(seed: u32) -> Vector {
    let share = |step: u32| f64::from(seed.wrapping_mul(step)) / f64::from(u32::MAX);
    Vector::new(share(0xc13f_a9a9), share(0x91e1_0da5))
}
