//! Choosing landmarks: each is the position farthest from those before it.

use std::collections::BTreeMap;

use super::build::Column;
use super::landmarks::Lane;
use super::{Basis, Design, FAR, Landmarks, MoverIndex};
use crate::block::{Charge, STRIDE, Scale, UNREACHED};
use crate::raster::{Pos, SECTOR, ones};
use crate::sorting::{rising, sort_by_number};

/// About how many positions landmarks are chosen from.
const CANDIDATES: usize = 4096;
/// A region with fewer candidates is searched quickly enough without landmarks.
const LEAST_CANDIDATES: usize = 4;
/// The landmarks that are measured at once. It is fixed, so that the thread count has no say.
const ROUND: usize = 4;
/// The units that a cost of 1 may have: no finer than costs are, nor so coarse that a quantum
/// could overflow.
pub(super) const UNITS: std::ops::RangeInclusive<f32> = 1.0 / 4096.0..=(1 << 24) as f32;

/// A position that could become a landmark.
struct Candidate {
    pos: Pos,
    /// Its distance from each position measured from so far.
    distances: Vec<u32>,
    /// Its distance from the nearest landmark that has been measured.
    remoteness: u32,
}

impl MoverIndex {
    /// Chooses and measures landmarks on `basis`, on the current rayon pool. `region` names the
    /// connected component of an open position, and `two_way_part` the part of that between cliffs.
    pub fn build<R: Ord>(
        basis: Basis,
        design: Design,
        region: impl Fn(Pos) -> R,
        two_way_part: impl Fn(Pos) -> R,
    ) -> Self {
        let mut regions = candidates(&basis, region);
        if basis.steep.is_some() {
            regions.iter_mut().for_each(|region| keep_largest_two_way_part(region, &two_way_part));
        }
        let typical = typical_weight(&basis, &regions);
        let units = measure_extent(&basis, design.charge(0, &basis), typical, &mut regions);
        let (mut built, mut columns) =
            (Landmarks::unmeasured(basis, design, units, Vec::new()), Vec::new());
        while columns.len() < design.lanes() {
            let (round, each) = (ROUND.min(design.lanes() - columns.len()), design.lanes_each());
            let chosen: Vec<_> = regions
                .iter()
                .map(|region| choose(region, typical * units, round.div_ceil(each)))
                .collect();
            let lane = |turn: usize| Lane {
                landmarks: chosen.iter().map(|some| some[turn / each]).collect(),
                repair: None,
            };
            built.lanes.extend((0..round).map(lane));
            for column in built.columns(columns.len()..built.lanes.len()) {
                for candidate in regions.iter_mut().flatten() {
                    let distance = column.distance(candidate.pos);
                    candidate.distances.push(distance);
                    candidate.remoteness = if columns.is_empty() {
                        distance
                    } else {
                        candidate.remoteness.min(distance)
                    };
                }
                columns.push(column);
            }
        }
        built.take_columns(&columns);
        Self { landmarks: built, jumps: None, labels: None }
    }
}

/// An even sample of the open positions on the top edges of blocks, for each region that is worth
/// landmarks.
fn candidates<R: Ord>(basis: &Basis, region: impl Fn(Pos) -> R) -> Vec<Vec<Candidate>> {
    let positions = || {
        let rows = basis.frame.all().rows().step_by(STRIDE as usize);
        let words =
            rows.flat_map(|y| (0..basis.frame.sectors_across()).map(move |column| (column, y)));
        words.flat_map(|(column, y)| {
            ones(basis.stand.word(column, y)).map(move |x| Pos::new(column * SECTOR + x, y))
        })
    };
    let mut regions = BTreeMap::<_, Vec<_>>::new();
    // An odd stride does not fall in step with the usual widths.
    for pos in positions().step_by((positions().count() / CANDIDATES) | 1) {
        regions.entry(region(pos)).or_default().push(Candidate {
            pos,
            distances: Vec::new(),
            remoteness: 0,
        });
    }
    // In the order of their first positions: what names a region may follow from history.
    let mut regions: Vec<_> =
        regions.into_values().filter(|region| region.len() >= LEAST_CANDIDATES).collect();
    sort_by_number(&mut regions, |region| region[0].pos.0.into());
    regions
}

/// Keeps the candidates of the largest part that can be walked both ways. Most positions cannot reach
/// a landmark on a plateau that has no ramp, nor be reached from one in a pit.
fn keep_largest_two_way_part<R: Ord>(region: &mut Vec<Candidate>, two_way_part: impl Fn(Pos) -> R) {
    let mut sizes = BTreeMap::<_, usize>::new();
    region.iter().for_each(|candidate| *sizes.entry(two_way_part(candidate.pos)).or_default() += 1);
    let largest =
        region.iter().map(|candidate| two_way_part(candidate.pos)).max_by_key(|one| sizes[one]);
    region.retain(|candidate| Some(two_way_part(candidate.pos)) == largest);
}

/// The median of the candidates' weights that are not 0.
fn typical_weight(basis: &Basis, regions: &[Vec<Candidate>]) -> f32 {
    let weights = regions.iter().flatten().map(|candidate| basis.weight(candidate.pos));
    let mut weights: Vec<_> = weights.filter(|&weight| weight > 0.0).collect();
    sort_by_number(&mut weights, |&weight| rising(weight.into()));
    weights.get(weights.len() / 2).copied().unwrap_or(1.0)
}

/// Measures from the middle of each region, to find its far ends and the units in which distances
/// span it. The farthest hundredth may count as far, so that a few dear cells do not coarsen it.
fn measure_extent(
    basis: &Basis,
    charge: Charge,
    typical: f32,
    regions: &mut [Vec<Candidate>],
) -> f32 {
    let middles: Vec<_> = regions.iter().map(|region| region[region.len() / 2].pos).collect();
    let in_range = |units: f32| units.clamp(*UNITS.start(), *UNITS.end());
    // Enough for a path through every cell, if they are typical.
    let mut units =
        in_range(UNREACHED as f32 / (basis.frame.cell_count().max(1 << 16) as f32 * typical));
    loop {
        let column = Column::measure(
            basis,
            &middles,
            (charge, Scale::rounding_down(units)),
            UNREACHED,
            false,
        );
        let mut distances: Vec<_> =
            regions.iter().flatten().map(|one| column.distance(one.pos)).collect();
        distances.sort_unstable();
        let far = distances.get(distances.len() * 99 / 100).map_or(1, |&far| far.max(1));
        if far == UNREACHED && units > *UNITS.start() {
            units = in_range(units / 4096.0);
            continue;
        }
        // With few bits, the units of a straight step are whole, and so lose nothing to rounding.
        let wanted = in_range(units * FAR as f32 / (2 * far) as f32);
        let wanted = f32::from_bits(wanted.to_bits() & !((1 << 19) - 1));
        for candidate in regions.iter_mut().flatten() {
            candidate.remoteness =
                (column.distance(candidate.pos) as f32 * (wanted / units)) as u32;
            candidate.distances.push(candidate.remoteness);
        }
        return wanted;
    }
}

/// The next `count` landmarks of a region, whose typical straight `step` has so many units. How
/// far a candidate is from those chosen in this round is not measured yet, so a guess stands in.
fn choose(region: &[Candidate], step: f32, count: usize) -> Vec<Pos> {
    let mut remoteness: Vec<_> = region.iter().map(|candidate| candidate.remoteness).collect();
    let mut next = || {
        let farthest =
            &region[(0..region.len()).max_by_key(|&index| remoteness[index]).unwrap_or(0)];
        for (remoteness, candidate) in remoteness.iter_mut().zip(region) {
            let (pos, other) = (candidate.pos, farthest.pos);
            let (dx, dy) = (pos.x().abs_diff(other.x()), pos.y().abs_diff(other.y()));
            let over_ground = (crate::movement::Metric::Octile.length(dx, dy) as f32 * step) as u32;
            let gaps = candidate
                .distances
                .iter()
                .zip(&farthest.distances)
                .map(|(one, other)| one.abs_diff(*other));
            *remoteness = gaps.fold(over_ground, u32::max).min(*remoteness);
        }
        farthest.pos
    };
    (0..count).map(|_| next()).collect()
}
