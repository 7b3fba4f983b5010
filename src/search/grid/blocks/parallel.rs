//! One flood on many threads.
//!
//! The cheapest costs are the same in whatever order blocks are visited, so the order here is only
//! roughly that of their costs, as in Δ-stepping (Meyer and Sanders, 2003). A round takes the
//! cheapest blocks that wait, first those on the black squares of a chessboard and then those on the
//! white. Blocks of one colour share no edge.

use rayon::prelude::*;

use super::BlockView;
use crate::block::{Block, Edge, EdgeId, Kernel, Mask, Seeds, Settled, Side, Tiling};
use crate::cpu::with_best_instructions;
use crate::error::Error;
use crate::raster::{Pos, ensure_memory};

/// A round takes one in so many of the blocks that wait. With more, it visits more of them too early.
const ROUND_SHARE: usize = 3;
/// Fewer visits than this are not worth handing to another thread.
const LEAST_JOB: usize = 12;
const IDLE: u64 = u64::MAX;

#[derive(Clone)]
struct State {
    /// Its top and left edges.
    edges: [Edge; 2],
    /// The units that it waits under, and the side that called for it.
    call: (u64, Side),
    seeds: Mask,
}

/// An edge that a visit has improved: the block, its side, the edge and its least improved cost.
type News = (Block, Side, Edge, u64);

struct Flood<'a, 'b> {
    ground: &'a BlockView<'b>,
    tiling: Tiling,
    states: Vec<State>,
    waiting: Vec<Block>,
}

/// Spreads from `seeds` over ground without links, on the current rayon pool. Returns the blocks that
/// it reaches, row by row.
pub(crate) fn flood_in_parallel(
    ground: &BlockView,
    seeds: &[Pos],
) -> Result<Vec<(Block, Settled)>, Error> {
    let tiling = Tiling::new(ground.view.frame);
    ensure_memory(tiling.len() as u64 * size_of::<State>() as u64)?;
    let idle = State { edges: [Edge::UNREACHED; 2], call: (IDLE, Side::Top), seeds: Mask::EMPTY };
    let states = rayon::iter::repeat_n(idle, tiling.len()).collect();
    let mut flood = Flood { ground, tiling, states, waiting: Vec::new() };
    for &seed in seeds {
        let block = Block::owning(seed);
        let local = block.locate(seed).expect("a block holds what it owns");
        flood.states[tiling.index(block)].seeds.set(local);
        flood.call(block, (0, Side::Top));
    }
    let all: Vec<_> = tiling.blocks().collect();
    let blocks: Vec<_> =
        all.into_par_iter().filter(|&block| !ground.open(block).is_empty()).collect();
    let mut slots = vec![None; tiling.len()];
    (0_u32..).zip(&blocks).for_each(|(slot, &block)| slots[tiling.index(block)] = Some(slot));
    ensure_memory(blocks.len() as u64 * size_of::<(Block, Settled)>() as u64)?;
    let mut kept: Vec<_> = blocks.par_iter().map(|&block| (block, Settled::UNREACHED)).collect();
    let mut is_reached = vec![false; kept.len()];
    while !flood.waiting.is_empty() {
        let round = flood.take_round();
        for colour in 0..2 {
            let (mut visits, mut rest, mut next) = (Vec::new(), kept.iter_mut(), 0);
            for &block in round.iter().filter(|block| (block.x + block.y) % 2 == colour) {
                let entry = std::mem::replace(
                    &mut flood.states[tiling.index(block)].call,
                    (IDLE, Side::Top),
                )
                .1;
                // A block past the grid's last column or row has nothing of its own.
                let Some(slot) = slots[tiling.index(block)].map(|slot| slot as usize) else {
                    continue;
                };
                visits.extend(rest.nth(slot - next).map(|kept| (kept, entry)));
                (is_reached[slot], next) = (true, slot + 1);
            }
            let job = visits.len().div_ceil(4 * rayon::current_num_threads()).max(LEAST_JOB);
            let news = visits
                .par_chunks_mut(job)
                .map_init(Kernel::new, |kernel, visits| flood.visit(visits, kernel));
            for (block, side, edge, least) in news.collect::<Vec<_>>().into_iter().flatten() {
                let EdgeId { owner, is_vertical } = block.edge(side);
                flood.states[tiling.index(owner)].edges[usize::from(is_vertical)] = edge;
                block
                    .beyond(side)
                    .into_iter()
                    .for_each(|next| flood.call(next, (least, side.opposite())));
            }
        }
    }
    let mut is_reached = is_reached.into_iter();
    kept.retain(|_| is_reached.next() == Some(true));
    Ok(kept)
}

impl Flood<'_, '_> {
    fn call(&mut self, block: Block, call: (u64, Side)) {
        let known = &mut self.states[self.tiling.index(block)].call;
        self.waiting.extend((known.0 == IDLE).then_some(block));
        if call.0 < known.0 {
            *known = call;
        }
    }

    /// The blocks of the next round, row by row.
    fn take_round(&mut self) -> Vec<Block> {
        let key = |&block: &Block| (self.states[self.tiling.index(block)].call.0, block);
        let mut keys: Vec<_> = self.waiting.iter().map(key).collect();
        let last = keys.len() / ROUND_SHARE;
        keys.select_nth_unstable(last);
        self.waiting = keys.drain(last + 1..).map(|(_, block)| block).collect();
        let mut round: Vec<_> = keys.into_iter().map(|(_, block)| block).collect();
        round.sort_unstable();
        round
    }

    fn visit(
        &self,
        visits: &mut [(&mut (Block, Settled), Side)],
        kernel: &mut Kernel,
    ) -> Vec<News> {
        let mut news = Vec::with_capacity(3 * visits.len());
        with_best_instructions(
            #[inline(always)]
            || {
                for at in 0..visits.len() {
                    visits
                        .get(at + 1)
                        .into_iter()
                        .for_each(|(next, _)| self.ground.prefetch(next.0));
                    let (&mut (block, ref mut settled), entry) = (&mut *visits[at].0, visits[at].1);
                    let edges = Side::ALL.map(|side| {
                        let EdgeId { owner, is_vertical } = block.edge(side);
                        &self.states[self.tiling.index(owner)].edges[usize::from(is_vertical)]
                    });
                    let seeds =
                        Seeds { free: self.states[self.tiling.index(block)].seeds, priced: &[] };
                    kernel.load(&self.ground.pricing, block, self.ground.open(block));
                    kernel.relax(edges, &seeds, entry);
                    *settled = kernel.settled();
                    kernel.take_work();
                    for side in kernel.improved_sides() {
                        let mut edge = Edge::UNREACHED;
                        kernel.write_edge(side, &mut edge);
                        news.push((block, side, edge, kernel.improvement(side).least()));
                    }
                }
            },
        );
        news
    }
}
