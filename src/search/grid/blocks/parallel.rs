//! One flood on many threads.
//!
//! The cheapest costs are the same in whatever order blocks are visited, so the order here is only
//! roughly that of their costs, as in Δ-stepping (Meyer and Sanders, 2003). A round takes the
//! cheapest blocks that wait, first those on the black squares of a chessboard and then those on the
//! white. Blocks of one colour share no edge.

use std::slice::from_ref;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::BlockView;
use crate::block::{Block, Edge, EdgeId, Kernel, Mask, Seeds, Settled, Side, Tiling};
use crate::cpu::{prefetch_part, with_best_instructions};
use crate::error::Error;
use crate::raster::{Pos, ensure_memory};

/// A round takes one in so many of the blocks that wait. With more, it visits more of them too early.
const ROUND_SHARE: usize = 3;
/// Fewer visits than this are not worth handing to another thread.
const LEAST_JOB: usize = 12;

/// The units that a block waits under, and the side that called for it.
type Call = (u64, Side);
const IDLE: Call = (u64::MAX, Side::Top);

/// What the threads share of a block. No two ever want one edge, so none waits for a lock.
struct State {
    /// Its top and left edges.
    edges: [Mutex<Edge>; 2],
    seeds: Mask,
}

struct Flood<'a, 'b> {
    ground: &'a BlockView<'b>,
    tiling: Tiling,
    states: Vec<State>,
    /// They are apart from the states, so that they stay in the cache of the thread that leads.
    calls: Vec<Call>,
    waiting: Vec<Block>,
}

/// Spreads from `seeds` over ground without links, on the current rayon pool. Returns the blocks that
/// it reaches, row by row.
pub(crate) fn flood_in_parallel(
    ground: &BlockView,
    seeds: &[Pos],
) -> Result<Vec<(Block, Settled)>, Error> {
    let tiling = Tiling::new(ground.view.frame);
    ensure_memory(tiling.len() as u64 * size_of::<(State, Call)>() as u64)?;
    let unreached = |_| State { edges: [Edge::UNREACHED; 2].map(Mutex::new), seeds: Mask::EMPTY };
    let (states, calls) =
        ((0..tiling.len()).into_par_iter().map(unreached).collect(), vec![IDLE; tiling.len()]);
    let mut flood = Flood { ground, tiling, states, calls, waiting: Vec::new() };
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
    let kernels =
        Vec::from_iter((0..rayon::current_num_threads()).map(|_| Mutex::new(Kernel::new())));
    while !flood.waiting.is_empty() {
        let round = flood.take_round();
        for colour in 0..2 {
            let (mut visits, mut rest, mut next) = (Vec::new(), kept.iter_mut(), 0);
            for &block in round.iter().filter(|block| (block.x + block.y) % 2 == colour) {
                let (_, entry) = std::mem::replace(&mut flood.calls[tiling.index(block)], IDLE);
                // A block past the grid's last column or row has nothing of its own.
                let Some(slot) = slots[tiling.index(block)].map(|slot| slot as usize) else {
                    continue;
                };
                visits.extend(rest.nth(slot - next).map(|kept| (kept, entry)));
                (is_reached[slot], next) = (true, slot + 1);
            }
            let job = visits.len().div_ceil(4 * kernels.len()).max(LEAST_JOB);
            let calls = visits.par_chunks_mut(job).map(|visits| {
                let thread = rayon::current_thread_index().unwrap_or(0);
                flood.visit(visits, &mut kernels[thread].lock())
            });
            for (block, call) in calls.collect::<Vec<_>>().into_iter().flatten() {
                flood.call(block, call);
            }
        }
    }
    let mut is_reached = is_reached.into_iter();
    kept.retain(|_| is_reached.next() == Some(true));
    Ok(kept)
}

impl Flood<'_, '_> {
    fn call(&mut self, block: Block, call: Call) {
        let known = &mut self.calls[self.tiling.index(block)];
        self.waiting.extend((known.0 == IDLE.0).then_some(block));
        if call.0 < known.0 {
            *known = call;
        }
    }

    /// The blocks of the next round, row by row.
    fn take_round(&mut self) -> Vec<Block> {
        let key = |&block: &Block| (self.calls[self.tiling.index(block)].0, block);
        let mut keys: Vec<_> = self.waiting.iter().map(key).collect();
        let last = keys.len() / ROUND_SHARE;
        keys.select_nth_unstable(last);
        self.waiting = keys.drain(last + 1..).map(|(_, block)| block).collect();
        let mut round: Vec<_> = keys.into_iter().map(|(_, block)| block).collect();
        round.sort_unstable();
        round
    }

    #[inline(always)]
    fn edge(&self, EdgeId { owner, is_vertical }: EdgeId) -> &Mutex<Edge> {
        &self.states[self.tiling.index(owner)].edges[usize::from(is_vertical)]
    }

    /// Returns the calls on the neighbours whose edges have become cheaper.
    fn visit(
        &self,
        visits: &mut [(&mut (Block, Settled), Side)],
        kernel: &mut Kernel,
    ) -> Vec<(Block, Call)> {
        let mut calls = Vec::with_capacity(3 * visits.len());
        with_best_instructions(
            #[inline(always)]
            || {
                for at in 0..visits.len() {
                    if let Some((next, _)) = visits.get(at + 1) {
                        self.prefetch(next);
                    }
                    let (&mut (block, ref mut settled), entry) = (&mut *visits[at].0, visits[at].1);
                    let mut edges = Side::ALL.map(|side| self.edge(block.edge(side)).lock());
                    let seeds =
                        Seeds { free: self.states[self.tiling.index(block)].seeds, priced: &[] };
                    kernel.load(&self.ground.pricing, block, self.ground.open(block));
                    kernel.relax(edges.each_ref().map(|edge| &**edge), &seeds, entry);
                    kernel.settle(settled);
                    kernel.take_work();
                    for side in kernel.improved_sides() {
                        kernel.write_edge(side, &mut edges[side as usize]);
                        let call = (kernel.improvement(side).least(), side.opposite());
                        calls.extend(block.beyond(side).map(|next| (next, call)));
                    }
                }
            },
        );
        calls
    }

    #[inline(always)]
    fn prefetch(&self, kept: &(Block, Settled)) {
        self.ground.prefetch(kept.0);
        prefetch_part(from_ref(kept), 0, size_of_val(kept));
        for side in Side::ALL {
            prefetch_part(from_ref(self.edge(kept.0.edge(side))), 0, size_of::<Mutex<Edge>>());
        }
    }
}
