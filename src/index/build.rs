//! Choosing landmarks and measuring the distances from them.

use std::collections::BTreeMap;

use crossbeam::queue::SegQueue;
use rayon::prelude::*;

use super::{Landmarks, Ranks};
use crate::cost::Cost;
use crate::grid::{Cells, Mover, Planes, Regions, Revision, View, Weights};
use crate::raster::{BitPlane, Frame, Pos};
use crate::search::grid::Scratch;
use crate::search::grid::{Charge, Heuristic, flood};

/// About how many positions landmarks are chosen from.
const CANDIDATES: usize = 8192;
/// A region with fewer candidates is searched quickly enough without landmarks.
const LEAST_CANDIDATES: usize = 8;
/// The landmarks that are measured at once. It is fixed, so that the thread count has no say.
const ROUND: usize = 4;

/// A position that could become a landmark.
struct Candidate {
    pos: Pos,
    /// Its distance from each position measured from so far.
    distances: Vec<Cost>,
    /// Its distance from the nearest landmark that has been measured.
    remoteness: Cost,
}

/// Measures `lanes` landmarks for `mover`, which can `stand` on these `weights`.
///
/// Each landmark is the position farthest from those before it. Regions never meet, so every
/// region has its own landmark in each lane, and one flood measures them all.
pub(crate) fn build_landmarks(
    frame: Frame,
    mover: &Mover,
    stand: BitPlane,
    weights: Weights,
    lanes: usize,
) -> Landmarks {
    let (planes, regions) =
        (Planes::derive(frame, mover.corners, stand, &weights), Regions::new(frame, mover.corners));
    let view = View {
        frame,
        revision: Revision::default(),
        mover,
        planes: &planes,
        weights: weights.as_ref(),
        landmarks: None,
        regions: &regions,
        cells: &Cells::new(frame),
        pays: &[],
        loaded: None,
    };
    let ranks = Ranks::new(frame, mover.corners, &planes);
    let mut regions = candidates(&view, &ranks);
    let mut search = Scratch::default();
    let unit = take_bearings(&view, &mut regions, &mut search);
    let spare_searches = SegQueue::new();
    spare_searches.push(search);
    let mut columns = Vec::new();
    while columns.len() < lanes {
        let round = ROUND.min(lanes - columns.len());
        let chosen: Vec<_> = regions.iter().map(|region| choose(&view, region, round)).collect();
        let measured = (0..round).into_par_iter().map(|lane| {
            let mut search = spare_searches.pop().unwrap_or_default();
            flood(
                &mut search,
                view,
                chosen.iter().map(|landmarks| landmarks[lane]),
                Charge::Lesser,
                Cost::CEILING,
                |_, _, _| {},
            );
            let mut column = vec![0; ranks.count()];
            ranks.for_each(|pos, rank| {
                column[rank] = (search.pages.get(pos).unwrap_or(Cost::NONE).0 / unit.0)
                    .min(u16::MAX.into()) as u16
            });
            spare_searches.push(search);
            column
        });
        for column in measured.collect::<Vec<_>>() {
            for candidate in regions.iter_mut().flatten() {
                let distance = unit * column[ranks.of(candidate.pos)].into();
                candidate.distances.push(distance);
                candidate.remoteness =
                    if columns.is_empty() { distance } else { candidate.remoteness.min(distance) };
            }
            columns.push(column);
        }
    }
    Landmarks::new(frame, ranks, weights.clone(), &columns, unit)
}

/// An even sample of the open positions, for each region that is worth landmarks.
fn candidates(view: &View, ranks: &Ranks) -> Vec<Vec<Candidate>> {
    let (mut regions, mut seen) = (BTreeMap::<_, Vec<_>>::new(), 0);
    // An odd stride does not fall in step with the usual widths.
    let stride = (ranks.count() / CANDIDATES) | 1;
    ranks.for_each(|pos, _| {
        if seen % stride == 0 {
            let candidate = Candidate { pos, distances: Vec::new(), remoteness: Cost::ZERO };
            regions.entry(view.labels().region(pos)).or_default().push(candidate);
        }
        seen += 1;
    });
    regions.into_values().filter(|region| region.len() >= LEAST_CANDIDATES).collect()
}

/// Measures from the middle of each region, to find its far ends and the unit in which sixteen
/// bits span it. The farthest hundredth may saturate, so that a few dear cells do not coarsen it.
fn take_bearings(view: &View, regions: &mut [Vec<Candidate>], search: &mut Scratch) -> Cost {
    let middles = regions.iter().map(|region| region[region.len() / 2].pos);
    flood(search, *view, middles, Charge::Lesser, Cost::CEILING, |_, _, _| {});
    let mut distances = Vec::new();
    for candidate in regions.iter_mut().flatten() {
        candidate.remoteness =
            search.pages.get(candidate.pos).unwrap_or(Cost::NONE).min(Cost::CEILING);
        candidate.distances.push(candidate.remoteness);
        distances.push(candidate.remoteness);
    }
    distances.sort_unstable();
    let far = distances.get(distances.len() * 99 / 100).map_or(0, |far| far.0);
    Cost((2 * far).min(Cost::CEILING.0) / u64::from(u16::MAX)).max(Cost(1))
}

/// The next `count` landmarks of a region. How far a candidate is from those chosen in this round
/// is not measured yet, so a lower bound stands in.
fn choose(view: &View, region: &[Candidate], count: usize) -> Vec<Pos> {
    let least = Heuristic::least_steps(view);
    let mut remoteness: Vec<_> = region.iter().map(|candidate| candidate.remoteness).collect();
    let mut next = || {
        let farthest =
            &region[(0..region.len()).max_by_key(|&index| remoteness[index]).unwrap_or(0)];
        for (remoteness, candidate) in remoteness.iter_mut().zip(region) {
            let (pos, other) = (candidate.pos, farthest.pos);
            let over_ground =
                least.across(pos.x().abs_diff(other.x()), pos.y().abs_diff(other.y()));
            let gaps = candidate
                .distances
                .iter()
                .zip(&farthest.distances)
                .map(|(one, other)| Cost(one.0.abs_diff(other.0)));
            *remoteness = gaps.fold(over_ground, Cost::max).min(*remoteness);
        }
        farthest.pos
    };
    (0..count).map(|_| next()).collect()
}
