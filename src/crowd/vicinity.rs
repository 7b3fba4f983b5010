//! Finding the neighbours that matter to each body, among eight at a time.
//!
//! Positions here are 32-bit fixed-point numbers that wrap round, so their differences are as fine
//! on the far side of an endless world as at its origin.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, u32x8};

use super::bodies::{Body, Columns, MOST_STRIDES};
use super::{Bins, Slot, Stance, Vector, Wish, floor};
use crate::raster::ones;

/// A walker steers round the bodies whose edge is this near to its own, and an idle body steps
/// aside for a friend that comes this near.
const NOTICED_GAP: f64 = 1.2;
const NOTICED_GAP_IDLE: f64 = 0.6;
/// A body notices every other that is this near.
pub(super) const ALWAYS_NOTICED: f64 = 0.35;
/// Two bodies go the same way if the cosine between their directions is above this.
pub(super) const SAME_WAY: f64 = 0.5;
/// In a heap it looks at no more of a longer run of discs, so that time follows the count.
const LONGEST_RUN: usize = 256;
/// In cells. A walker of the usual size then looks into three by three bins.
const BIN_WIDTH: f64 = 2.0;
/// The units in a cell, and the cells that cover all rounding to them.
const UNITS: f64 = 4096.0;
const ROUNDING: f64 = 1e-3;
const LANES: usize = 8;

/// What a search for neighbours reads of eight bodies. Lengths are in [`UNITS`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Discs {
    x: [i32; LANES],
    y: [i32; LANES],
    radius: [f32; LANES],
    /// Its radius and its [`reach`].
    near_radius: [f32; LANES],
    flow: [[f32; LANES]; 2],
    /// 0 if it walks, 1 if it stands awake where any friend may push it, and otherwise -1.
    yielding: [f32; LANES],
    team: [u32; LANES],

    slot: [u32; LANES],
}

/// The neighbours of some bodies, one body's after another's.
#[derive(Debug, Default)]
pub(super) struct Noticed {
    /// Those that it could touch in this step, or that are [`ALWAYS_NOTICED`].
    pub near: Vec<Slot>,
    /// Those beyond them that it may steer by.
    pub far: Vec<Slot>,
}

/// Some of the bodies, by where they are as a step begins.
#[derive(Debug, Default)]
pub(super) struct Vicinity {
    slots: Vec<Slot>,
    bins: Bins,
    discs: Vec<Discs>,
    largest_radius: f64,
    longest_stride: f64,
}

/// Each collision group is moved far aside.
#[inline(always)]
fn fixed(position: Vector, group: u32) -> [i32; 2] {
    let [x, y] = [position.x, position.y].map(|coordinate| floor(coordinate * UNITS) as u32);
    [x.wrapping_add(group.wrapping_mul(0x9e37_79b9)) as i32, y as i32]
}

/// Two bodies are near if the gap between them is no more than the sum of this.
#[inline(always)]
fn reach(stride: f64) -> f64 {
    (MOST_STRIDES * stride).max(ALWAYS_NOTICED / 2.0)
}

#[inline(always)]
fn noticed_gap(wish: &Wish) -> f64 {
    if wish.walks() { NOTICED_GAP } else { NOTICED_GAP_IDLE }
}

#[inline(always)]
fn units(length: f64) -> f32 {
    (length * UNITS) as f32
}

impl Vicinity {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn fill(&mut self, columns: Columns, bodies: impl Iterator<Item = Slot>) {
        let Self { slots, bins, discs, .. } = self;
        slots.clear();
        slots.extend(bodies);
        discs.resize(slots.len().div_ceil(LANES), Discs::default());
        let indices = bins.sort(BIN_WIDTH, slots.iter().map(|&slot| *columns.row(slot).position));
        let (mut largest, mut longest) = (0.0, 0.0);
        for (&slot, &index) in slots.iter().zip(indices) {
            let Body { position, build, wish, .. } = columns.row(slot);
            let (discs, lane) = (&mut discs[index as usize / LANES], index as usize % LANES);
            [discs.x[lane], discs.y[lane]] = fixed(*position, build.group);
            discs.radius[lane] = units(build.radius);
            discs.near_radius[lane] = units(build.radius + reach(wish.stride));
            (discs.flow[0][lane], discs.flow[1][lane]) =
                (wish.flow().x as f32, wish.flow().y as f32);
            discs.yielding[lane] = match build.stance {
                _ if wish.walks() => 0.0,
                Stance::Free if wish.stride > 0.0 => 1.0,
                _ => -1.0,
            };
            (discs.team[lane], discs.slot[lane]) = (build.team, slot.0);
            largest = if build.radius > largest { build.radius } else { largest };
            longest = if wish.stride > longest { wish.stride } else { longest };
        }
        (self.largest_radius, self.longest_stride) = (largest, longest);
    }

    /// Adds the neighbours of `body` to those `noticed`. Where positions wrap round, one that is a
    /// million cells away or of another group may be among them.
    #[inline(always)]
    pub fn notice<S: Simd>(&self, simd: S, body: Body, noticed: &mut Noticed) {
        let (Body { position, build, wish, gait, .. }, probe) = (body, Probe::new(body));
        let gap = noticed_gap(wish).max(reach(wish.stride) + reach(self.longest_stride));
        self.bins.visit(
            *position,
            build.radius + self.largest_radius + gap + ROUNDING,
            #[inline(always)]
            |Range { mut start, mut end }| {
                if end - start > LONGEST_RUN && gait.heaped > 0.0 {
                    start += build.seed as usize % (end - start - LONGEST_RUN);
                    end = start + LONGEST_RUN;
                }
                while start < end {
                    let (skipped, mut near, mut far) = (start % LANES, 0, 0);
                    let count = (end - start).min(64 - skipped);
                    let tested = &self.discs[start / LANES..(start + count).div_ceil(LANES)];
                    for discs in tested.iter().rev() {
                        let found = probe.test(simd, discs);
                        (near, far) = (near << LANES | found[0], far << LANES | found[1]);
                    }
                    let in_run = u64::MAX >> (64 - count) << skipped;
                    let slot = |bit| Slot(tested[bit as usize / LANES].slot[bit as usize % LANES]);
                    ones(near & in_run).for_each(|bit| noticed.near.push(slot(bit)));
                    ones(far & !near & in_run).for_each(|bit| noticed.far.push(slot(bit)));
                    start += count;
                }
            },
        );
    }
}

/// What one body looks for, in the terms of [`Discs`].
struct Probe {
    position: [i32; 2],
    near_radius: f32,
    far_radius: f32,
    /// It ignores far friends who go this way. One that stands ignores all who are far and do not walk.
    way: Option<[f32; 2]>,
    team: u32,
    slot: u32,
}

impl Probe {
    #[inline(always)]
    fn new(Body { slot, position, build, wish, .. }: Body) -> Self {
        // One that would swap places must see those who go its way too.
        let way = wish.direction * f64::from(build.stance != Stance::Approaching);
        Self {
            position: fixed(*position, build.group),
            near_radius: units(build.radius + reach(wish.stride) + ROUNDING),
            far_radius: units(build.radius + noticed_gap(wish) + ROUNDING),
            way: wish.walks().then_some([way.x as f32, way.y as f32]),
            team: build.team,
            slot: slot.0,
        }
    }

    /// A bit for each of the `discs` that is near, and for each that matters from farther off. It has
    /// no branch on them, since no processor could predict one.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, discs: &Discs) -> [u64; 2] {
        let across: f32x8<S> = (i32x8::load_array(simd, discs.x) - self.position[0]).to_float();
        let down: f32x8<S> = (i32x8::load_array(simd, discs.y) - self.position[1]).to_float();
        let squared = across * across + down * down;
        let yielding = f32x8::load_array(simd, discs.yielding);
        let is_ignored = match self.way {
            Some([x, y]) => {
                let flows = f32x8::load_array(simd, discs.flow[0]) * x
                    + f32x8::load_array(simd, discs.flow[1]) * y;
                (flows + yielding).simd_gt(SAME_WAY as f32)
                    & u32x8::load_array(simd, discs.team).simd_eq(self.team)
            }
            None => !yielding.simd_eq(0.0),
        };
        let near = f32x8::load_array(simd, discs.near_radius) + self.near_radius;
        let far = f32x8::load_array(simd, discs.radius) + self.far_radius;
        let is_other = !u32x8::load_array(simd, discs.slot).simd_eq(self.slot);
        [
            (squared.simd_le(near * near) & is_other).to_bitmask(),
            (squared.simd_le(far * far) & is_other & !is_ignored).to_bitmask(),
        ]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cpu::{Vectors, vectorized};
    use crate::crowd::{Bodies, Build, Gait};

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_walker_notices_whom_a_look_at_every_pair_finds(
            discs in prop::collection::vec((0.0..14.0, 0.0..14.0, 0.1..1.5, 0.01..0.75), 1..150),
            origin in prop::sample::select(vec![0.0, -7.0, 524_280.0, 2e9]),
        ) {
            let (mut bodies, mut wishes) = (Bodies::default(), Vec::new());
            for (team, &(x, y, radius, stride)) in (0..).zip(&discs) {
                bodies.position.push(Vector::new(origin + x, y - origin));
                bodies.build.push(Build { radius, team, group: team % 5 / 4, ..Build::default() });
                bodies.gait.push(Gait::default());
                wishes.push(Wish { stride, pace: stride, ..Wish::ASLEEP });
            }
            let (columns, mut vicinity) = (Columns::new(&bodies, &wishes), Vicinity::default());
            let slots = || (0..discs.len() as u32).map(Slot);
            vicinity.fill(columns, slots());
            for own in slots().map(|slot| columns.row(slot)) {
                let mut forms = Vectors::available().map(|vectors| {
                    let mut noticed = Noticed::default();
                    vectorized!(vectors, |simd| vicinity.notice(simd, own, &mut noticed));
                    (noticed.near, noticed.far)
                });
                let (near, far) = forms.next().unwrap();
                prop_assert!(forms.all(|form| form.0 == near && form.1 == far));
                for other in slots().map(|slot| columns.row(slot)) {
                    let gap = own.position.distance(*other.position) - own.build.radius - other.build.radius;
                    let reach = [own, other].map(|it| (1.249 * it.wish.stride).max(0.175)).iter().sum::<f64>();
                    let counts = other.slot != own.slot && other.build.group == own.build.group;
                    let times = |all: &[Slot]| all.iter().filter(|&&slot| slot == other.slot).count();
                    for (found, most) in [(times(&near), reach), (times(&near) + times(&far), reach.max(1.2))] {
                        let is_borderline = (0.0..0.002).contains(&(gap - most));
                        prop_assert!(is_borderline || found == usize::from(counts && gap <= most));
                    }
                }
            }
        }
    }
}
