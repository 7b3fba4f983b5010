//! One shortest path from the labels.
//!
//! Jump point search finds a shortest path from the start, so either the line to the goal is clear,
//! or one begins with a line to a *jump point* of the start: a corner at which a scan stops. The same
//! holds from the goal to that jump point. So the path is the best of three kinds:
//!
//! 1. the line from the start to the goal;
//! 2. a line from each end to one jump point of the start, which need not be one of the goal's;
//! 3. a line from each end to a jump point of its own, and the labels' path between those two.

use super::corners::Stop;
use super::draw::{StepCounts, draw};
use super::{FAR, HubLabels, Length, Waypoint};
use crate::cpu::{prefetch, with_best_instructions};
use crate::raster::Pos;

/// The effort of taking up a jump point, of reading an entry and of a corner on the path, in cells
/// scanned.
const JUMP_EFFORT: u64 = 192;
const ENTRY_EFFORT: u64 = 4;
const CORNER_EFFORT: u64 = 32;
/// A query cannot pause, so one that would take more effort than this is left to a search.
const MOST_EFFORT: u64 = 1500 * 128;

#[derive(Clone, Copy, Debug)]
struct JumpPoint {
    corner: u32,
    length: Length,
    /// At most the length of a path through it.
    bound: Length,
}

/// The best way through a hub so far: its stamp and length as in [`LabelScratch::hubs`], and the
/// entry on the goal's side.
type Meeting = (u64, usize);

/// The memory of a query, which the next one reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct LabelScratch {
    /// For each hub: a stamp, the start's length to it and the jump point that gives that. Stamps
    /// count down, so that what an earlier query has left is never the least.
    hubs: Vec<u64>,
    stamp: u16,
    /// Those of the start, and of the goal.
    stops: [Vec<Stop>; 2],
    jump_points: [Vec<JumpPoint>; 2],
    corners: Vec<Pos>,
    /// The ends and the turns of the path that was found.
    pub path: Vec<Pos>,
}

impl LabelScratch {
    pub fn memory(&self) -> usize {
        size_of_val(&*self.hubs) + (self.corners.capacity() + self.path.capacity()) * 4
    }
}

impl HubLabels {
    /// Leaves a shortest path between two open positions in `scratch`, unless there is none or
    /// finding it would take too long. The effort is added to `scanned`.
    #[inline(never)]
    pub fn find(
        &self,
        ends: [Pos; 2],
        scratch: &mut LabelScratch,
        scanned: &mut u64,
    ) -> Option<StepCounts> {
        with_best_instructions(
            #[inline(always)]
            || {
                let mut effort = u64::from(self.corners.distance(ends[0], ends[1]) >> 12);
                scratch.corners.clear();
                let found = self.corners.is_clear(ends[0], ends[1])
                    || self.join(ends, scratch, &mut effort).is_some();
                *scanned += effort.min(MOST_EFFORT) + JUMP_EFFORT;
                found.then_some(())?;
                Some(draw(self.corners.rule, ends, &mut scratch.corners, &mut scratch.path))
            },
        )
    }

    /// Lists the corners of the path, which has some.
    #[inline(always)]
    fn join(&self, ends: [Pos; 2], scratch: &mut LabelScratch, effort: &mut u64) -> Option<()> {
        let LabelScratch { hubs, stamp, stops, jump_points, corners, .. } = scratch;
        let (ground, scans) = (&self.corners, &self.corners.scans);
        let mut reach = None;
        for (end, stops) in ends.into_iter().zip(&mut *stops) {
            reach = Some(ground.sweep(scans, end, stops));
            *effort += JUMP_EFFORT * stops.len() as u64;
        }
        (*effort < MOST_EFFORT).then_some(())?;
        for stops in &mut *stops {
            *effort += ground.cast(scans, stops) / 4;
        }
        self.rank_jump_points(ends, stops, jump_points);
        if *stamp == 0 || hubs.len() < self.starts.len() {
            (*hubs, *stamp) = (vec![u64::MAX >> 1; self.starts.len()], u16::MAX >> 1);
        }
        *stamp -= 1;
        let (best, last) = self.meet(jump_points, hubs, u64::from(*stamp) << 48, effort)?;
        let (mut length, reach) = ((best >> 16) as Length, reach?);
        for stop in &stops[0] {
            // Of equally short paths, that with the fewest turns.
            let by_lines = stop.length + ground.distance(stop.pos, ends[1]);
            if by_lines < length + Length::from(corners.is_empty())
                && ground.is_within(&reach, stop.pos)
            {
                length = by_lines;
                corners.clear();
                corners.push(stop.pos);
            }
        }
        if corners.is_empty() {
            let hub = self.entries.get(last)?.hub;
            let label = self.span(jump_points[0][usize::from(hubs[hub as usize] as u16)].corner);
            let first = label.start + self.entries[label].partition_point(|entry| entry.hub < hub);
            let slots = [first, last].map(|entry| self.slots[entry]);
            prefetch(&self.waypoints, slots[1] as usize);
            self.walk_to_hub(slots[0], corners);
            corners.pop();
            let middle = corners.len();
            self.walk_to_hub(slots[1], corners);
            corners[middle..].reverse();
        }
        *effort += CORNER_EFFORT * corners.len() as u64;
        Some(())
    }

    /// Bounds the paths through each of `stops`, and puts the most promising of each end first.
    #[inline(always)]
    fn rank_jump_points(
        &self,
        ends: [Pos; 2],
        stops: &[Vec<Stop>; 2],
        points: &mut [Vec<JumpPoint>; 2],
    ) {
        for side in 0..2 {
            points[side].clear();
            for &Stop { pos, length, .. } in &stops[side] {
                let (corner, bound) =
                    (self.corners.number(pos), self.corners.distance(pos, ends[1 - side]));
                prefetch(&self.bounds.rows, corner as usize);
                prefetch(&self.starts, corner as usize);
                points[side].push(JumpPoint { corner, length, bound });
            }
        }
        for side in 0..2 {
            if points[0].is_empty() || points[1].is_empty() {
                return;
            }
            let target =
                self.bounds.target(points[1 - side].iter().map(|it| (it.corner, it.length)));
            let mut least = u64::MAX;
            for (number, point) in (0..).zip(&mut points[side]) {
                point.bound =
                    point.length + point.bound.max(self.bounds.bound(point.corner, &target));
                least = least.min(u64::from(point.bound) << 32 | number);
            }
            points[side].swap(0, least as u32 as usize);
            self.prefetch_label(points[side][0].corner);
        }
    }

    #[inline(always)]
    fn prefetch_label(&self, corner: u32) {
        let first = self.starts[corner as usize] as usize;
        (0..4).for_each(|line| prefetch(&self.entries, first + 8 * line));
    }

    /// The best hub between two sets of jump points, unless that takes too long. The first of each
    /// give a length that rules out most of the others.
    #[inline(always)]
    fn meet(
        &self,
        points: &mut [Vec<JumpPoint>; 2],
        hubs: &mut [u64],
        now: u64,
        effort: &mut u64,
    ) -> Option<Meeting> {
        let mut best = (now | u64::from(3 * FAR) << 16, usize::MAX);
        let (Some(near), Some(far)) = (points[0].first(), points[1].first()) else {
            return Some(best);
        };
        *effort += self.scatter(near, now, hubs) + self.gather(far, hubs, &mut best);
        for points in &mut *points {
            let mut kept = 1;
            for number in 1..points.len() {
                points[kept] = points[number];
                kept += usize::from(points[kept].bound < (best.0 >> 16) as Length);
            }
            points.truncate(kept);
            points[1..].iter().for_each(|point| self.prefetch_label(point.corner));
        }
        for (number, point) in (0..).zip(&points[0]).skip(1) {
            *effort += self.scatter(point, now | number, hubs);
            (*effort < MOST_EFFORT).then_some(())?;
        }
        for point in &points[1][usize::from(points[0].len() == 1)..] {
            if point.bound < (best.0 >> 16) as Length {
                *effort += self.gather(point, hubs, &mut best);
                (*effort < MOST_EFFORT).then_some(())?;
            }
        }
        Some(best)
    }

    /// Lowers `hubs` by the label of a jump point of the start, with this `mark`. Returns the effort.
    #[inline(always)]
    fn scatter(&self, point: &JumpPoint, mark: u64, hubs: &mut [u64]) -> u64 {
        let (label, base) =
            (&self.entries[self.span(point.corner)], mark | u64::from(point.length) << 16);
        for entry in label {
            let known = &mut hubs[entry.hub as usize];
            *known = (base + (u64::from(entry.length) << 16)).min(*known);
        }
        ENTRY_EFFORT * label.len() as u64
    }

    /// Improves on `best` by the label of a jump point of the goal. Returns the effort.
    #[inline(always)]
    fn gather(&self, point: &JumpPoint, hubs: &[u64], best: &mut Meeting) -> u64 {
        let (label, mut least) = (self.span(point.corner), u64::MAX >> 1);
        for (number, entry) in (0..).zip(&self.entries[label.clone()]) {
            least = least.min(
                (hubs[entry.hub as usize] & !0xffff) + (u64::from(entry.length) << 16 | number),
            );
        }
        let sum = (least & !0xffff) + (u64::from(point.length) << 16);
        *best = std::hint::select_unpredictable(
            sum < best.0,
            (sum, label.start + usize::from(least as u16)),
            *best,
        );
        ENTRY_EFFORT * label.len() as u64
    }

    #[inline(always)]
    fn walk_to_hub(&self, mut slot: u32, corners: &mut Vec<Pos>) {
        loop {
            let Waypoint { pos, next } = self.waypoints[slot as usize];
            corners.push(pos);
            if next == slot {
                return;
            }
            slot = next;
        }
    }
}
