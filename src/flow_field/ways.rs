//! The costs that a flood of blocks has left, and each position's way to the source.

use std::collections::{BTreeMap, VecDeque};

use crate::block::{Block, InBlock, Mask, SIDE, STRIDE, Scale, Settled};
use crate::cost::Cost;
use crate::cpu::prefetch_part;
use crate::geometry::Direction;
use crate::raster::{Frame, Pos, Span};
use crate::search::grid::{BlockView, Hop, Way};
use crate::sorting::inserted;

/// How a flood first came to a position, where costs alone do not tell.
#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Unknown,
    Source,
    Step(Direction),
    Link,
}

/// Only the blocks that were reached, so that memory follows the area.
#[derive(Clone)]
pub(super) struct Ways {
    blocks: Vec<(Block, Settled)>,
    /// The place of each in `blocks`, row by row.
    order: Vec<(Block, u32)>,
    /// Where each row of blocks from the first on begins in `order`, and where the last ends.
    rows: Vec<u32>,
    scale: Scale,
    /// Positions that cost this many units are left out.
    limit: u64,
    /// The positions that are reached by a link, and its other end.
    hops: BTreeMap<Pos, Pos>,
    /// For each of `blocks`, if some steps are free or it was restored.
    arrivals: Vec<[[Arrival; SIDE]; SIDE]>,
}

impl Ways {
    /// Takes the blocks and the hops that a flood from `sources` has left.
    pub fn new(
        ground: &BlockView,
        (mut blocks, hops): (Vec<(Block, Settled)>, BTreeMap<Pos, Hop>),
        sources: &[Pos],
        cap: Cost,
    ) -> Self {
        if blocks.capacity() > 2 * blocks.len() {
            blocks.shrink_to_fit();
        }
        let mut ways = Self::over(blocks, ground.scale(), cap);
        let cheapest = hops.into_iter().filter(|&(to, hop)| ways.units(to) == Some(hop.units));
        ways.hops = inserted(cheapest.map(|(to, hop)| (to, hop.from)));
        for source in sources {
            ways.hops.remove(source);
        }
        if ground.has_free_steps() {
            ways.cross_plateaus(sources);
        }
        ways
    }

    /// Each of these positions, which are distinct, with its cost and its way.
    pub fn from_positions(mut positions: Vec<(Pos, Cost, Option<Way>)>) -> Self {
        positions.sort_unstable_by_key(|&(pos, ..)| Block::owning(pos));
        let (mut blocks, mut arrivals, mut hops) = (Vec::new(), Vec::new(), BTreeMap::new());
        for owned in positions.chunk_by(|one, next| Block::owning(one.0) == Block::owning(next.0)) {
            let (block, square) =
                (Block::owning(owned[0].0), arrivals.push_mut([[Arrival::Unknown; SIDE]; SIDE]));
            let costs = owned.iter().filter_map(|&(pos, cost, way)| {
                let local @ (column, row) = block.locate(pos)?;
                square[row][column] = match way {
                    None => Arrival::Source,
                    Some(Way::Step(direction)) => Arrival::Step(direction),
                    Some(Way::Link { from }) => {
                        hops.insert(pos, from);
                        Arrival::Link
                    }
                };
                Some((local, cost.0))
            });
            blocks.push((block, Settled::with_costs(costs)));
        }
        // The finest scale, whose units are those of a cost.
        Self { hops, arrivals, ..Self::over(blocks, Scale::for_search(0.0), Cost::CEILING) }
    }

    fn over(blocks: Vec<(Block, Settled)>, scale: Scale, cap: Cost) -> Self {
        let mut order: Vec<_> = blocks.iter().map(|kept| kept.0).zip(0..).collect();
        order.sort_unstable_by_key(|(block, _)| block.number());
        let span =
            order.first().zip(order.last()).map_or(0..0, |(first, last)| first.0.y..last.0.y + 2);
        let rows = span.map(|y| order.partition_point(|(block, _)| block.y < y) as u32).collect();
        let limit = scale.ceil(cap);
        Self { blocks, order, rows, scale, limit, hops: BTreeMap::new(), arrivals: Vec::new() }
    }

    #[inline]
    fn find(&self, block: Block) -> Option<usize> {
        let row = usize::from(block.y.checked_sub(self.order.first()?.0.y)?);
        let row = &self.order[*self.rows.get(row)? as usize..*self.rows.get(row + 1)? as usize];
        // A row seldom has a gap.
        let guess = row.get(usize::from(block.x.checked_sub(row.first()?.0.x)?));
        let found = match guess.filter(|guess| guess.0 == block) {
            Some(found) => found,
            None => &row[row.binary_search_by_key(&block.x, |(block, _)| block.x).ok()?],
        };
        Some(found.1 as usize)
    }

    /// Where the block that owns `pos` is in `blocks`, and where `pos` is in that.
    #[inline]
    fn locate(&self, pos: Pos) -> Option<(usize, InBlock)> {
        let block = Block::owning(pos);
        self.find(block).zip(block.locate(pos))
    }

    #[inline]
    fn units(&self, pos: Pos) -> Option<u64> {
        let (index, local) = self.locate(pos)?;
        self.blocks[index].1.costs.get(local).filter(|&units| units < self.limit)
    }

    #[inline]
    pub fn cost(&self, pos: Pos) -> Option<Cost> {
        self.units(pos).map(|units| self.scale.cost(units))
    }

    /// Writes the costs that the blocks of row `y` own into `band`, whose rows have this `width`.
    #[inline(always)]
    pub fn write_band(&self, y: u16, width: usize, band: &mut [f64]) {
        let (unit, first) =
            (self.scale.cost(1).to_f64(), self.order.partition_point(|it| it.0.y < y));
        for (at, &(block, slot)) in
            (first..).zip(&self.order[first..]).take_while(|it| it.1.0.y == y)
        {
            // Blocks lie in the order of the flood, which is not that of rows.
            if let Some(&(_, next)) = self.order.get(at + 1) {
                prefetch_part(&self.blocks, next as usize, size_of::<(Block, Settled)>());
            }
            let (left, costs) = (block.origin().x() as usize, &self.blocks[slot as usize].1.costs);
            for (row, line) in band.chunks_mut(width).enumerate() {
                let (line, costs) =
                    (&mut line[left.min(width)..], costs.row(row, self.limit, unit));
                // Only the last block is cut short, and a copy of known length is several times as quick.
                match line.first_chunk_mut::<{ STRIDE as usize }>() {
                    Some(owned) => *owned = std::array::from_fn(|column| costs[column]),
                    None => line.iter_mut().zip(costs).for_each(|(slot, cost)| *slot = cost),
                }
            }
        }
    }

    /// Every position that has a cost, block by block in rows, however the flood came to them.
    pub fn costs(&self) -> impl Iterator<Item = (Pos, Cost)> {
        self.order.iter().map(|&(_, slot)| &self.blocks[slot as usize]).flat_map(
            |(block, settled)| {
                self.reached(settled).ones().filter_map(|local| {
                    Some((block.pos(local.0, local.1), self.scale.cost(settled.costs.get(local)?)))
                })
            },
        )
    }

    fn reached(&self, settled: &Settled) -> Mask {
        settled.costs.below(self.limit).and(Mask::OWNED)
    }

    /// The smallest span round the positions that have a cost.
    pub fn bounds(&self) -> Option<Span> {
        let within = |block: Block, settled| {
            let rows = self.reached(settled).0;
            let columns = rows.iter().fold(0, |all, row| all | row);
            let top = rows.iter().position(|&row| row != 0)?;
            let bottom = rows.iter().rposition(|&row| row != 0)?;
            let first = block.pos(columns.trailing_zeros() as usize, top);
            Some(Span::from(first).hull(block.pos(columns.ilog2() as usize, bottom).into()))
        };
        // The last blocks lie farthest out, so most of the others need not be read.
        self.blocks.iter().rev().fold(None, |bounds: Option<Span>, (block, settled)| {
            let is_inside = bounds.is_some_and(|bounds| bounds.hull(block.span()) == bounds);
            let more = if is_inside { None } else { within(*block, settled) };
            bounds.into_iter().chain(more).reduce(Span::hull)
        })
    }

    /// The directions of the steps that reach `pos` at its cost, as bits.
    fn steps(&self, pos: Pos) -> u8 {
        let within =
            |block: Block| Some(self.blocks[self.find(block)?].1.steps(block.locate(pos)?));
        Block::holding(pos).filter_map(within).fold(0, |all, steps| all | steps)
    }

    /// How the flood came to `pos`. Straight steps go before diagonal ones, in a fixed order, so
    /// that a way over open ground turns once.
    pub fn way(&self, pos: Pos) -> Option<Way> {
        self.units(pos)?;
        let link = || self.hops.get(&pos).map(|&from| Way::Link { from });
        if self.arrivals.is_empty() {
            let step = Direction::ALL.get(self.steps(pos).trailing_zeros() as usize);
            return step.map(|&direction| Way::Step(direction)).or_else(link);
        }
        let (index, (column, row)) = self.locate(pos)?;
        match self.arrivals[index][row][column] {
            Arrival::Step(direction) => Some(Way::Step(direction)),
            Arrival::Link => link(),
            Arrival::Unknown | Arrival::Source => None,
        }
    }

    /// See [`FlowField::spread`](super::FlowField::spread).
    pub fn spread(&self, labels: &mut [i32], frame: Frame, none: i32) {
        let (width, height) = (frame.0.width as usize, frame.0.height as usize);
        let index = |pos: Pos| pos.y() as usize * width + pos.x() as usize;
        // What `steps` gives, for all positions at once and far more quickly. Blocks overhang the grid.
        let stride = width + SIDE;
        let mut steps = vec![0; stride * (height + SIDE)];
        for (block, settled) in self.blocks.iter().filter(|_| self.arrivals.is_empty()) {
            let first = block.origin().y() as usize * stride + block.origin().x() as usize;
            settled.add_steps(&mut steps[first..], stride);
        }
        let mut trail = Vec::new();
        for (block, settled) in &self.blocks {
            for (column, row) in self.reached(settled).ones() {
                let mut pos = block.pos(column, row);
                while labels[index(pos)] == none {
                    let bits: u8 = steps[pos.y() as usize * stride + pos.x() as usize];
                    let step = Direction::ALL.get(bits.trailing_zeros() as usize);
                    let Some(way) = step.map(|&step| Way::Step(step)).or_else(|| self.way(pos))
                    else {
                        break;
                    };
                    trail.push(index(pos));
                    pos = way.origin(pos);
                }
                let label = labels[index(pos)];
                trail.drain(..).for_each(|passed| labels[passed] = label);
            }
        }
    }

    /// Free steps could lead in circles. So each position takes a way from a cheaper one if it has
    /// any, and the rest are found breadth first from those.
    fn cross_plateaus(&mut self, sources: &[Pos]) {
        let (mut arrivals, mut queue) =
            (vec![[[Arrival::Unknown; SIDE]; SIDE]; self.blocks.len()], VecDeque::new());
        let mut arrive = |pos, arrival, queue: &mut VecDeque<Pos>| {
            let Some((index, (column, row))) = self.locate(pos) else { return };
            let known = &mut arrivals[index][row][column];
            if *known == Arrival::Unknown {
                *known = arrival;
                queue.push_back(pos);
            }
        };
        sources.iter().for_each(|&source| arrive(source, Arrival::Source, &mut queue));
        let mut free_links = BTreeMap::<_, Vec<_>>::new();
        for (pos, cost) in self.costs() {
            let steps = self.steps(pos);
            let rises = |way: Way| self.cost(way.origin(pos)) < Some(cost);
            let mut directions =
                Direction::ALL.into_iter().filter(|&step| steps >> step as u8 & 1 != 0);
            match (directions.find(|&step| rises(Way::Step(step))), self.hops.get(&pos)) {
                (Some(step), _) => arrive(pos, Arrival::Step(step), &mut queue),
                (None, Some(&from)) if rises(Way::Link { from }) => {
                    arrive(pos, Arrival::Link, &mut queue)
                }
                (None, Some(&from)) => free_links.entry(from).or_default().push(pos),
                (None, None) => {}
            }
        }
        while let Some(pos) = queue.pop_front() {
            let cost = self.units(pos);
            for direction in Direction::ALL {
                let next = pos.ahead(direction, 1);
                if self.units(next) == cost && self.steps(next) >> direction as u8 & 1 != 0 {
                    arrive(next, Arrival::Step(direction), &mut queue);
                }
            }
            for &far in free_links.get(&pos).into_iter().flatten() {
                arrive(far, Arrival::Link, &mut queue);
            }
        }
        self.arrivals = arrivals;
    }
}
