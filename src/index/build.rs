//! What an index holds, and measuring all of it at once.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::edges::EdgeDistances;
use super::flood::{Distances, Flood};
use super::rows::{Rows, SectorRows};
use super::{Basis, FAR, LANES, Landmarks, Quanta};
use crate::block::{
    Block, Charge, EdgeId, Kernel, Line, Mask, SIDE, STRIDE, Scale, Side, Square, Tiling,
};
use crate::cpu::{prefetch, with_best_instructions};
use crate::geometry::Direction;
use crate::raster::{Pieces, Pos, Span};

/// What an index holds, which is fixed when it is built.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    kind: Kind,
    lanes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// For jumping: every step counts as its cheaper direction, so a lane bounds trips towards its
    /// landmark and away from it. Positions have rows.
    Positions,
    /// The same on the edges of blocks alone.
    Edges,
    /// For ground on which the two directions of most steps differ: true distances on edges, from
    /// the landmark in even lanes and to it in odd ones.
    OneWayEdges,
}

impl Design {
    pub fn new(kind: Kind, lanes: usize) -> Self {
        Self { kind, lanes: lanes.min(LANES) as u8 }
    }

    /// Edges, with the kind of lane that suits `basis`. Where the lesser of two neighbours' weights
    /// is well below their mean, it bounds too little.
    pub fn kind_for_edges(basis: &Basis) -> Kind {
        const NOISY: f64 = 0.9;
        let (mut lesser, mut entered) = (0.0, 0.0);
        for pos in Tiling::new(basis.frame).blocks().map(Block::origin) {
            for next in [Direction::East, Direction::South].map(|direction| pos.ahead(direction, 1))
            {
                if basis.stand.get(pos) && basis.stand.get(next) {
                    let (here, there) =
                        (f64::from(basis.weight(pos)), f64::from(basis.weight(next)));
                    (lesser, entered) = (lesser + here.min(there), entered + here.midpoint(there));
                }
            }
        }
        if lesser < NOISY * entered && !basis.charges_mean {
            Kind::OneWayEdges
        } else {
            Kind::Edges
        }
    }

    /// How many lanes one landmark has.
    pub(super) fn lanes_each(self) -> usize {
        if self.kind == Kind::OneWayEdges { 2 } else { 1 }
    }

    /// As many lanes of `kind` as fit in `bytes`, if any do, and about the most that building takes.
    pub fn within(bytes: usize, kind: Kind, basis: &Basis) -> Option<(Self, u64)> {
        let tiling = Tiling::new(basis.frame);
        let is_open = |&block: &Block| !Mask::of_plane(block, &basis.stand).is_empty();
        let blocks = tiling.blocks().filter(is_open).count();
        let (rows, row_lane) = if kind == Kind::Positions { Rows::size(basis) } else { (0, 0) };
        let fixed = basis.memory() + Pieces::<()>::table_memory(tiling.len()) + rows;
        let lane = (blocks * EdgeDistances::LANE_BYTES + row_lane).max(1);
        let design =
            Self::new(kind, Some(bytes.saturating_sub(fixed) / lane).filter(|&it| it > 0)?);
        let square = if design.has_rows() { size_of::<[Quanta; SIDE]>() } else { 0 };
        let column = tiling.len() as u64 * (size_of::<[Line; 2]>() + square) as u64;
        Some((design, fixed as u64 + design.lanes() as u64 * (lane as u64 + column)))
    }

    pub fn lanes(self) -> usize {
        self.lanes.into()
    }

    pub(super) fn has_rows(self) -> bool {
        self.kind == Kind::Positions
    }

    pub(super) fn charge(self, lane: usize, basis: &Basis) -> Charge {
        match self.kind {
            _ if basis.charges_mean => Charge::Mean,
            Kind::Positions | Kind::Edges if basis.steep.is_none() => Charge::Lesser,
            _ => [Charge::Entered, Charge::Left][lane % 2],
        }
    }
}

/// One lane's distances, apart from the others' so that lanes can be measured in parallel.
pub(super) struct Column {
    tiling: Tiling,
    /// The top and the left edge of each block.
    edges: Vec<[Line; 2]>,
    /// Where each block is in `squares`, if rows are wanted. 0 is a square that is all far.
    slots: Vec<u32>,
    squares: Vec<[Quanta; SIDE]>,
}

impl Column {
    /// Floods `basis` from `landmarks`. No distance is above `far`.
    pub fn measure(
        basis: &Basis,
        landmarks: &[Pos],
        (charge, scale): (Charge, Scale),
        far: u32,
        for_rows: bool,
    ) -> Self {
        let tiling = Tiling::new(basis.frame);
        let blocks = if for_rows { tiling.len() } else { 0 };
        let mut squares = Vec::with_capacity(blocks + 1);
        squares.push([Quanta::FAR; SIDE]);
        let mut column = Self {
            tiling,
            edges: vec![[[far; SIDE]; 2]; tiling.len()],
            slots: vec![0; blocks],
            squares,
        };
        let (mut flood, mut kernel, pricing) =
            (Flood::new(tiling), Kernel::new(), basis.pricing(charge, scale));
        landmarks.iter().for_each(|&landmark| flood.seed(landmark, &mut column));
        with_best_instructions(
            #[inline(always)]
            || {
                while !flood.is_done() {
                    flood.visit_next(&mut kernel, &pricing, &basis.stand, &mut column);
                    kernel.take_work();
                }
            },
        );
        column
    }

    /// The distance of a position on the top edge of its block.
    pub fn distance(&self, pos: Pos) -> u32 {
        self.edge(Block::owning(pos).edge(Side::Top))[(pos.x() % STRIDE) as usize]
    }
}

impl Distances for Column {
    #[inline(always)]
    fn edge(&self, edge: EdgeId) -> Line {
        self.edges[self.tiling.index(edge.owner)][usize::from(edge.is_vertical)]
    }

    #[inline(always)]
    fn set_edge(&mut self, edge: EdgeId, units: &Line) {
        self.edges[self.tiling.index(edge.owner)][usize::from(edge.is_vertical)] = *units;
    }

    #[inline(always)]
    fn prefetch(&self, block: Block) {
        for edge in Side::ALL.map(|side| block.edge(side)) {
            let line = 2 * self.tiling.index(edge.owner) + usize::from(edge.is_vertical);
            let units = self.edges.as_flattened().as_flattened();
            prefetch(units, line * SIDE);
            prefetch(units, line * SIDE + SIDE - 1);
        }
    }

    #[inline(always)]
    fn record(&mut self, block: Block, units: &Square) {
        let Some(slot) = self.slots.get_mut(self.tiling.index(block)) else { return };
        if *slot == 0 {
            *slot = self.squares.len() as u32;
            self.squares.push([Quanta::FAR; SIDE]);
        }
        Quanta::round(&units.0, &mut self.squares[*slot as usize]);
    }
}

impl Landmarks {
    /// Measures the lanes in `range`, on the current rayon pool.
    pub(super) fn columns(&self, range: std::ops::Range<usize>) -> Vec<Column> {
        let measure = |lane: usize| {
            let pricing = (self.charge(lane), self.scale);
            Column::measure(&self.basis, &self.lanes[lane].landmarks, pricing, FAR, self.has_rows())
        };
        range.into_par_iter().map(measure).collect()
    }

    /// Measures every lane afresh from the landmarks that it has.
    pub(super) fn remeasure(&mut self) {
        self.take_columns(&self.columns(0..self.lanes.len()));
    }

    /// Replaces all distances by those of one column for each lane.
    pub(super) fn take_columns(&mut self, columns: &[Column]) {
        let (basis, tiling, lanes) = (&self.basis, Tiling::new(self.basis.frame), columns.len());
        self.lanes.iter_mut().for_each(|lane| lane.repair = None);
        self.edges = EdgeDistances::new(tiling, lanes);
        with_best_instructions(
            #[inline(always)]
            || {
                for block in tiling.blocks() {
                    let edges = columns.iter().map(|column| &column.edges[tiling.index(block)]);
                    if edges.clone().any(|edges| *edges != [[FAR; SIDE]; 2]) {
                        self.edges.set_block(block, edges);
                    }
                }
            },
        );
        let Some(rows) = &mut self.rows else { return };
        let sectors: Vec<_> = basis.frame.all().sectors().collect();
        let gather = |&sector| {
            let mut rows = SectorRows::new(basis, sector, lanes);
            let span: Span = basis.frame.clip(sector.span());
            let first = Block::owning(Pos::new(span.left as u32, span.top as u32));
            for block in
                Block::touching(span).filter(|block| block.x >= first.x && block.y >= first.y)
            {
                let squares: [_; LANES] = std::array::from_fn(|lane| {
                    let column = &columns[lane.min(lanes - 1)];
                    &column.squares[column.slots[tiling.index(block)] as usize]
                });
                rows.write(sector, block, lanes, |(column, row), to| {
                    let mut all = [0; LANES];
                    for (distance, square) in all.iter_mut().zip(&squares) {
                        *distance = square[row % SIDE].0[column % SIDE];
                    }
                    match <&mut [u16; LANES]>::try_from(&mut *to) {
                        Ok(whole) => *whole = all,
                        Err(_) => to.copy_from_slice(&all[..lanes]),
                    }
                });
            }
            rows
        };
        let gathered: Vec<_> = sectors.par_iter().map(gather).collect();
        sectors.into_iter().zip(gathered).for_each(|(sector, gathered)| rows.set(sector, gathered));
    }
}
