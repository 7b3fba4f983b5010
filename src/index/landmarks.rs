//! Distances from a few far-flung cells, which bound any other distance from below.
//!
//! The bound is the triangle inequality. It stays true while every position that is open was
//! open when the distances were measured, and no cheaper.

use bytemuck::{Pod, Zeroable};

use super::Ranks;
use crate::cost::Cost;
use crate::cpu::prefetch;
use crate::grid::Weights;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Span, ones};

/// The most landmarks a position has: one vector register, half a cache line.
pub(crate) const LANES: usize = 16;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
struct AlignedRow([u16; LANES]);

/// For each landmark, the least and greatest distance of a set of positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LandmarkRange {
    low: [u16; LANES],
    high: [u16; LANES],
}

/// Two lower bounds on the cost of a trip.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DirectionalBounds {
    /// By the landmarks nearer to its start.
    pub behind: Cost,
    /// By those nearer to its end.
    pub ahead: Cost,
}

#[derive(Clone, Debug)]
pub(crate) struct Landmarks {
    frame: Frame,
    ranks: Ranks,
    /// The weights measured on.
    weights: Weights,
    /// `lanes` distances for each open position, in `unit`s rounded down, and a spare row so
    /// that a full register can be read anywhere.
    rows: Vec<AlignedRow>,
    lanes: usize,
    unit: Cost,
}

impl Landmarks {
    /// Takes one column of distances for each landmark.
    pub fn new(
        frame: Frame,
        ranks: Ranks,
        weights: Weights,
        columns: &[Vec<u16>],
        unit: Cost,
    ) -> Self {
        let lanes = columns.len();
        let mut rows = bytemuck::zeroed_vec((ranks.count() * lanes).div_ceil(LANES) + 1);
        let distances: &mut [u16] = bytemuck::cast_slice_mut(&mut rows);
        for (rank, row) in distances.chunks_exact_mut(lanes).take(ranks.count()).enumerate() {
            for (distance, column) in row.iter_mut().zip(columns) {
                *distance = column[rank];
            }
        }
        Self { frame, ranks, weights, rows, lanes, unit }
    }

    /// How many landmarks fit in `bytes`, with so many `open` positions.
    pub fn lanes_within(bytes: usize, frame: Frame, open: usize, weights: &Weights) -> usize {
        let fixed =
            Ranks::memory(frame) + weights_memory(frame, weights) + 2 * size_of::<AlignedRow>();
        (bytes.saturating_sub(fixed) / (2 * open.max(1))).min(LANES)
    }

    /// The bytes held, counting the weights, which the grid shares until it changes one.
    pub fn memory(&self) -> usize {
        Ranks::memory(self.frame)
            + weights_memory(self.frame, &self.weights)
            + size_of_val(&*self.rows)
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    /// What they can be measured from again: the words of the open positions, the weights and
    /// the count of landmarks.
    pub fn basis(&self) -> (impl Iterator<Item = u64>, &Weights, usize) {
        let row =
            move |y| (0..self.frame.sectors_across()).map(move |column| self.ranks.open(column, y));
        (self.frame.all().rows().flat_map(row), &self.weights, self.lanes)
    }

    /// Whether the bounds are still true of `span`.
    pub fn holds(&self, span: Span, stand: &BitPlane, weights: &Weights) -> bool {
        let weight = |weights: &Weights, pos| weights.as_ref().map_or(1.0, |all| all.get(pos));
        span.sectors().all(|sector| {
            let same_weights = match (weights, &self.weights) {
                (Some(now), Some(measured)) => now.shares(measured, sector),
                (now, measured) => now.is_none() && measured.is_none(),
            };
            span.intersection(sector.span()).rows().all(|y| {
                let open = stand.word(sector.x, y) & span.columns_in(sector);
                let mut positions = ones(open).map(|x| Pos::new(sector.x * SECTOR + x, y));
                open & !self.ranks.open(sector.x, y) == 0
                    && (same_weights
                        || positions.all(|pos| weight(weights, pos) >= weight(&self.weights, pos)))
            })
        })
    }

    #[inline]
    fn row(&self, pos: Pos) -> &[u16; LANES] {
        let (distances, first): (&[u16], _) =
            (bytemuck::cast_slice(&self.rows), self.ranks.of(pos) * self.lanes);
        distances[first..first + LANES].try_into().expect("a full row")
    }

    /// Starts loading what says where the row of `pos` is.
    #[inline(always)]
    pub fn prefetch_rank(&self, pos: Pos) {
        self.ranks.prefetch(pos);
    }

    #[inline(always)]
    pub fn prefetch_row(&self, pos: Pos) {
        prefetch::<u16>(bytemuck::cast_slice(&self.rows), self.ranks.of(pos) * self.lanes);
    }

    /// The least that a trip can cost, by the landmarks on either side of it.
    pub fn directional_bounds(&self, from: Pos, to: Pos) -> DirectionalBounds {
        let (row, LandmarkRange { low, high }) = (self.row(from), self.range([to]));
        let widest = |far: &[u16; LANES], near: &[u16; LANES]| {
            (0..LANES).fold(0, |gap, lane| far[lane].saturating_sub(near[lane]).max(gap))
        };
        DirectionalBounds {
            behind: self.cost(widest(&low, row)),
            ahead: self.cost(widest(row, &high)),
        }
    }

    /// The range of `ends`. Lanes not in use get the widest, which bounds nothing.
    pub fn range(&self, ends: impl IntoIterator<Item = Pos>) -> LandmarkRange {
        let mut range = LandmarkRange { low: [u16::MAX; LANES], high: [0; LANES] };
        for row in ends.into_iter().map(|pos| self.row(pos)) {
            range.low = std::array::from_fn(|lane| range.low[lane].min(row[lane]));
            range.high = std::array::from_fn(|lane| range.high[lane].max(row[lane]));
        }
        range.low[self.lanes..].fill(0);
        range.high[self.lanes..].fill(u16::MAX);
        range
    }

    /// At most the cost from `pos` to any of the ends that it can reach.
    #[inline(always)]
    pub fn bound(&self, pos: Pos, ends: &LandmarkRange) -> Cost {
        let row = self.row(pos);
        let mut gap = 0;
        for (lane, &distance) in row.iter().enumerate() {
            gap = gap.max(
                ends.low[lane].saturating_sub(distance) | distance.saturating_sub(ends.high[lane]),
            );
        }
        self.cost(gap)
    }

    /// Rounding both distances down can widen their gap by almost one unit.
    #[inline(always)]
    fn cost(&self, gap: u16) -> Cost {
        self.unit * u32::from(gap.saturating_sub(1))
    }
}

fn weights_memory(frame: Frame, weights: &Weights) -> usize {
    weights.as_ref().map_or(0, |_| frame.cell_count() * size_of::<f32>())
}
