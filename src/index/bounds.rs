//! Lower bounds on the cost of a trip, by the triangle inequality.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use super::rows::Rows;
use super::{FAR, FRACTION_BITS, LANES, Landmarks, MoverIndex};
use crate::block::{
    Block, Charge, EdgeId, Kernel, Line, Mask, SIDE, Seeds, Side, Square, UNREACHED,
};
use crate::cost::Cost;
use crate::cpu::baseline;
use crate::geometry::Direction;
use crate::movement::Heading;
use crate::raster::Pos;

/// What an index knows of the ends of a search: for each lane, their least and greatest distance.
/// A side that bounds nothing is as wide as can be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    low: [u16; LANES],
    high: [u16; LANES],
}

impl Aim {
    const EMPTY: Self = Self { low: [u16::MAX; LANES], high: [0; LANES] };

    #[inline(always)]
    fn hull(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|lane| self.low[lane].min(other.low[lane])),
            high: std::array::from_fn(|lane| self.high[lane].max(other.high[lane])),
        }
    }

    /// The most by which any lane lies above that of `other`.
    #[inline(always)]
    fn beyond(&self, other: &Self) -> u16 {
        (0..LANES).fold(0, |gap, lane| self.low[lane].saturating_sub(other.high[lane]).max(gap))
    }
}

/// Two lower bounds on the cost of a trip.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DirectionalBounds {
    /// By the landmarks nearer to its start.
    pub behind: Cost,
    /// By those nearer to its end.
    pub ahead: Cost,
}

impl MoverIndex {
    /// Whether it bounds anything now: on the edges of blocks, and for single positions.
    pub fn bounds_edges(&self) -> bool {
        self.landmarks.lanes.iter().any(|lane| lane.repair.is_none())
    }

    pub fn bounds_positions(&self) -> bool {
        self.landmarks.has_rows() && self.bounds_edges()
    }

    /// Aims at `ends`, which are open, for a search with this `heading`. Without rows it takes a few
    /// visits of the `kernel`, and fails if the ends are too scattered for that.
    pub fn aim(&self, ends: &[Pos], heading: Heading, kernel: &mut Kernel) -> Option<Aim> {
        Some(self.landmarks.narrowed_to_what_holds(self.landmarks.range(ends, kernel)?, heading))
    }

    /// The least that a trip can cost, by the landmarks on either side of it. Without rows it takes
    /// a few visits of the `kernel`, which a short trip is not worth, and gets 0.
    pub fn directional_bounds(&self, from: Pos, to: Pos, kernel: &mut Kernel) -> DirectionalBounds {
        const SHORT: u32 = 3 * SIDE as u32;
        let is_short = from.x().abs_diff(to.x()).max(from.y().abs_diff(to.y())) < SHORT;
        let is_worth_it = self.landmarks.has_rows() || !is_short;
        let mut range = |pos| is_worth_it.then(|| self.landmarks.range(&[pos], kernel))?;
        let (Some(from), Some(to)) = (range(from), range(to)) else {
            return DirectionalBounds::default();
        };
        let to = self.landmarks.narrowed_to_what_holds(to, Heading::Forwards);
        DirectionalBounds {
            behind: self.cost(to.beyond(&from)),
            ahead: self.cost(from.beyond(&to)),
        }
    }

    /// At most the cost between an open position and any of the ends that it can reach. Without
    /// rows, 0.
    #[inline(always)]
    pub fn bound(&self, pos: Pos, ends: &Aim) -> Cost {
        let Some(rows) = &self.landmarks.rows else { return Cost::ZERO };
        let ((row, is_own), simd) = (rows.get(pos), baseline());
        let distances = u16x16::load_array_ref(simd, row);
        let below = u16x16::load_array_ref(simd, &ends.low).saturating_sub(distances);
        let above = distances.saturating_sub(u16x16::load_array_ref(simd, &ends.high));
        let gap = (below | above).to_array().into_iter().fold(0, u16::max);
        self.cost(gap.saturating_sub(self.landmarks.step * u16::from(!is_own)))
    }

    /// The same for each open position of `edge`, in [quanta](Self::quantum).
    #[inline(always)]
    pub fn bounds_along<S: Simd>(&self, simd: S, edge: EdgeId, ends: &Aim) -> u16x16<S> {
        let (lanes, mut gaps) = (self.landmarks.edges.quanta(edge), u16x16::splat(simd, 0));
        for (distances, (&low, &high)) in lanes.iter().zip(ends.low.iter().zip(&ends.high)) {
            let distances = u16x16::load_array_ref(simd, &distances.0);
            let below = u16x16::splat(simd, low).saturating_sub(distances);
            gaps = gaps.max(below | distances.saturating_sub(high));
        }
        gaps.saturating_sub(1)
    }

    /// At most the cost from one position to any of `ends`. It is aimed at for the opposite heading.
    #[inline(always)]
    pub fn between(&self, from: &Aim, ends: &Aim) -> Cost {
        self.cost(ends.beyond(from).max(from.beyond(ends)))
    }

    pub fn quantum(&self) -> Cost {
        self.landmarks.quantum
    }

    /// Rounding both distances down can widen their gap by almost one quantum.
    #[inline(always)]
    fn cost(&self, gap: u16) -> Cost {
        self.landmarks.quantum * u32::from(gap.saturating_sub(1))
    }

    /// Starts loading the distances on the edges of `block`.
    #[inline(always)]
    pub fn prefetch_edges(&self, block: Block) {
        for side in Side::ALL {
            self.landmarks.edges.prefetch(block.edge(side));
        }
    }
}

impl Landmarks {
    /// Leaves out the lanes under repair, and the side of a one-way lane that says nothing.
    fn narrowed_to_what_holds(&self, mut range: Aim, heading: Heading) -> Aim {
        let is_two_way = |lane| !matches!(self.charge(lane), Charge::Entered | Charge::Left);
        let is_whole = self.lanes.len() == LANES && self.lanes.iter().all(|it| it.repair.is_none());
        if is_whole && is_two_way(0) {
            return range;
        }
        for lane in 0..LANES {
            let sound = self.lanes.get(lane).is_some_and(|lane| lane.repair.is_none());
            // A lane of distances from its landmark rises in the direction of travel.
            let (charge, forwards) = (self.charge(lane), heading == Heading::Forwards);
            let rises = (charge == Charge::Entered) == forwards;
            let [low, high] = [rises, !rises].map(|holds| sound && (holds || is_two_way(lane)));
            range.low[lane] = if low { range.low[lane] } else { 0 };
            range.high[lane] = if high { range.high[lane] } else { u16::MAX };
        }
        range
    }

    #[inline]
    fn range(&self, ends: &[Pos], kernel: &mut Kernel) -> Option<Aim> {
        let Some(rows) = &self.rows else { return self.range_by_edges(ends, kernel) };
        Some(ends.iter().fold(Aim::EMPTY, |all, &end| all.hull(self.range_by_rows(rows, end))))
    }

    fn range_by_rows(&self, rows: &Rows, pos: Pos) -> Aim {
        let (&before, false) = rows.get(pos) else {
            return Aim { low: *rows.get(pos).0, high: *rows.get(pos).0 };
        };
        let (after, _) = rows.get(pos.ahead(Direction::East, 1));
        let low =
            std::array::from_fn(|lane| before[lane].max(after[lane]).saturating_sub(self.step));
        let high =
            std::array::from_fn(|lane| before[lane].min(after[lane]).saturating_add(self.step));
        Aim { low, high }
    }

    /// Works one end out from the edges of its block, and bounds the ends near it by their
    /// distance from that one.
    fn range_by_edges(&self, ends: &[Pos], kernel: &mut Kernel) -> Option<Aim> {
        const MOST_BLOCKS: usize = 24;
        let mut left = smallvec::SmallVec::<[Pos; 16]>::from_slice(ends);
        let mut range = Aim::EMPTY;
        for _ in 0..MOST_BLOCKS {
            let Some(&end) = left.first() else { break };
            let block = Block::owning(end);
            // How far each position is from `end`, by the charge of the even and of the odd lanes.
            let mut spread = |lane: usize| self.spread(end, self.charge(lane), kernel);
            let even = spread(0);
            let apart = [even, if self.charge(1) == self.charge(0) { even } else { spread(1) }];
            let mut radius = 0;
            left.retain(|&mut other| {
                let at = |(column, row): (usize, usize)| {
                    apart[0].0[row][column].max(apart[1].0[row][column])
                };
                let near = block.locate(other).map(at).filter(|&distance| distance < UNREACHED);
                radius = radius.max(near.unwrap_or(0));
                near.is_none()
            });
            let edges = apart.each_ref().map(edges_of);
            for lane in 0..self.lanes.len() {
                // A way from the landmark to `end` is one from `end` by the opposite charge.
                let distance = self.least_sum(lane, block, &edges[1 - lane % 2]);
                let quanta = |units: u32| (units.min(FAR) >> FRACTION_BITS) as u16;
                range.low[lane] = range.low[lane].min(quanta(distance.saturating_sub(radius)));
                range.high[lane] = range.high[lane].max(quanta(distance + radius));
            }
        }
        left.is_empty().then_some(range)
    }

    /// The distances from `pos` within its block.
    fn spread(&self, pos: Pos, charge: Charge, kernel: &mut Kernel) -> Square {
        let (block, mut seeds) = (Block::owning(pos), Seeds::default());
        block.locate(pos).into_iter().for_each(|local| seeds.free.set(local));
        kernel.load(
            &self.basis.pricing(charge, self.scale),
            block,
            Mask::of_plane(block, &self.basis.stand),
        );
        kernel.relax_lines([[UNREACHED; SIDE]; 4], &seeds, Side::Top);
        *kernel.square()
    }

    /// The least sum of a lane's distance and of `onward` over the edges of `block`.
    fn least_sum(&self, lane: usize, block: Block, onward: &[Line; 4]) -> u32 {
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                let mut least = [FAR; SIDE];
                for side in Side::ALL {
                    let (distances, onward) =
                        (self.edges.get(lane, block.edge(side)), &onward[side as usize]);
                    (0..SIDE).for_each(|at| least[at] = least[at].min(distances[at] + onward[at]));
                }
                least.into_iter().fold(FAR, u32::min)
            },
        )
    }
}

/// By [`Side`].
fn edges_of(square: &Square) -> [Line; 4] {
    let column = |at: usize| square.0.map(|row| row[at]);
    [square.0[0], square.0[SIDE - 1], column(0), column(SIDE - 1)]
}
