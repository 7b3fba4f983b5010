//! What a block search remembers.

use std::collections::BTreeMap;

use super::AtBlocks;
use super::flood::Watched;
use crate::block::{
    Block, BlockCosts, Edge, EdgeId, Kernel, Mask, Settled, Side, Square, Tiling, WideSquare,
};
use crate::cost::Cost;
use crate::cpu::prefetch_part;
use crate::error::Error;
use crate::raster::{Frame, Pos, ensure_memory};
use crate::search::{BestCosts, Node, Paged, Search, Vertex};

#[derive(Clone, Debug)]
pub(super) struct BlockState {
    /// Its top and left edges.
    edges: [Edge; 2],
    /// What it waits under, or [`Cost::NONE`].
    key: Cost,
    /// Where paths begin.
    pub seeds: Mask,
    /// The positions that the request may enter, once they are worked out.
    pub open: Option<Mask>,
    /// Its slot among the blocks that are kept.
    kept: Option<u32>,
    /// The same among those whose costs are noted.
    noted: Option<u8>,
}

impl BlockState {
    const UNREACHED: Self = Self {
        edges: [Edge::UNREACHED; 2],
        key: Cost::NONE,
        seeds: Mask::EMPTY,
        open: None,
        kept: None,
        noted: None,
    };
}

/// The cheapest known arrival at a position by a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hop {
    pub from: Pos,
    pub units: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockStore {
    tiling: Tiling,
    states: Paged<BlockState>,
    kept: Vec<(Block, Settled)>,
    /// The costs that the first 256 blocks were last found to have, each above its base. Edges may
    /// have become cheaper since, but every cost is still that of a path.
    noted: Vec<Square>,
    /// Apart from `noted`, since a square is aligned to 64 bytes and a base would take that many.
    bases: Vec<u64>,
    hops: BTreeMap<Pos, Hop>,
}

impl BlockStore {
    pub fn reset(&mut self, frame: Frame) {
        self.tiling = Tiling::new(frame);
        self.states.reset(self.tiling.len());
        self.kept.clear();
        self.noted.clear();
        self.bases.clear();
        self.hops.clear();
    }

    pub fn memory(&self) -> usize {
        self.states.memory()
            + self.kept.capacity() * size_of::<(Block, Settled)>()
            + self.noted.capacity() * size_of::<Square>()
    }

    #[inline(always)]
    pub(super) fn state(&mut self, block: Block) -> &mut BlockState {
        self.states.page(self.tiling.index(block), || BlockState::UNREACHED)
    }

    /// Lets the paths of `search` begin at `pos`.
    pub fn seed(&mut self, search: &mut Search, pos: Pos) {
        let block = Block::owning(pos);
        self.state(block).seeds.set(block.locate(pos).expect("a block holds what it owns"));
        search.seed(self, &mut AtBlocks(&mut Watched::default()), block.into());
    }

    pub(super) fn is_seed(&self, pos: Pos) -> bool {
        let block = Block::owning(pos);
        let state = self.states.get(self.tiling.index(block));
        state.zip(block.locate(pos)).is_some_and(|(state, local)| state.seeds.get(local))
    }

    #[inline(always)]
    pub(super) fn edge(&self, block: Block, side: Side) -> &Edge {
        static UNREACHED: Edge = Edge::UNREACHED;
        let EdgeId { owner, is_vertical } = block.edge(side);
        self.states
            .get(self.tiling.index(owner))
            .map_or(&UNREACHED, |state| &state.edges[usize::from(is_vertical)])
    }

    #[inline(always)]
    pub(super) fn edge_mut(&mut self, edge: EdgeId) -> &mut Edge {
        &mut self.state(edge.owner).edges[usize::from(edge.is_vertical)]
    }

    /// The positions that are reached on the edge that a block's `node` came by, and their units.
    pub fn entered(&self, node: &Node) -> impl Iterator<Item = (Pos, u64)> {
        let (block, side) = (Block::from(node.vertex), super::entry_side(node));
        self.edge(block, side)
            .reached()
            .map(move |(along, units)| (block.edge(side).pos(along), units))
    }

    pub(super) fn hop(&self, to: Pos) -> Option<Hop> {
        self.hops.get(&to).copied()
    }

    /// Notes `hop` unless one as cheap is known, and says whether it did.
    pub(super) fn offer_hop(&mut self, to: Pos, hop: Hop) -> bool {
        let is_cheaper = self.hop(to).is_none_or(|known| hop.units < known.units);
        self.hops.extend(is_cheaper.then_some((to, hop)));
        is_cheaper
    }

    /// Starts loading the memory in which `block` will be kept, which a large flood has not in cache.
    #[inline(always)]
    pub(super) fn prefetch_kept(&mut self, block: Block) {
        let slot = self.state(block).kept.map_or(self.kept.len(), |slot| slot as usize);
        prefetch_part(&self.kept, slot, size_of::<(Block, Settled)>());
    }

    /// Keeps what `kernel` has found in `block`.
    #[inline(always)]
    pub(super) fn keep(&mut self, block: Block, kernel: &mut Kernel) {
        let next = self.kept.len() as u32;
        let slot = *self.state(block).kept.get_or_insert(next);
        if slot == next {
            // Unlike a push, this makes the value where it will lie.
            self.kept.extend(std::iter::once_with(|| (block, Settled::UNREACHED)));
        }
        kernel.settle(&mut self.kept[slot as usize].1);
    }

    #[inline]
    pub(super) fn kept(&self, block: Block) -> Option<&Settled> {
        let slot = self.states.get(self.tiling.index(block))?.kept?;
        Some(&self.kept[slot as usize].1)
    }

    /// Notes the `costs` of a visit while there is room, which spares tracing the sweeps.
    #[inline(always)]
    pub(super) fn note(&mut self, block: Block, costs: BlockCosts<&Square, &WideSquare>) {
        let (next, slot) = (u8::try_from(self.noted.len()).ok(), self.state(block).noted);
        match (costs, slot.map(usize::from)) {
            (BlockCosts::Narrow { base, offsets }, Some(slot)) => {
                (self.noted[slot], self.bases[slot]) = (*offsets, base);
            }
            (BlockCosts::Narrow { base, offsets }, None) if next.is_some() => {
                self.noted.push(*offsets);
                self.bases.push(base);
                self.state(block).noted = next;
            }
            _ => self.state(block).noted = None,
        }
    }

    #[inline]
    pub(super) fn noted(&self, block: Block) -> Option<(u64, &Square)> {
        let slot = usize::from(self.states.get(self.tiling.index(block))?.noted?);
        Some((self.bases[slot], &self.noted[slot]))
    }

    /// How many blocks the search has come to.
    pub fn count(&self) -> usize {
        self.states.count()
    }

    /// How many of them have their costs noted.
    pub fn noted_count(&self) -> usize {
        self.noted.len()
    }

    /// Makes room for keeping so many blocks, if it can. They may never be needed.
    pub fn reserve(&mut self, blocks: usize) {
        _ = self.kept.try_reserve(blocks);
    }

    /// Refuses if there is no memory for coming to so many `more` blocks and keeping them.
    pub fn ensure_room(&self, more: usize) -> Result<(), Error> {
        let most = (self.count() + more).min(self.tiling.len());
        // A list that grows may double.
        let kept = if most > self.kept.capacity() { size_of::<(Block, Settled)>() } else { 0 };
        ensure_memory(2 * most as u64 * (size_of::<BlockState>() + kept) as u64)
    }

    /// Ends the search, and hands over the blocks that were kept and the hops.
    pub fn take(&mut self) -> (Vec<(Block, Settled)>, BTreeMap<Pos, Hop>) {
        (std::mem::take(&mut self.kept), std::mem::take(&mut self.hops))
    }
}

impl BestCosts for BlockStore {
    #[inline(always)]
    fn slot(&mut self, vertex: Vertex) -> &mut Cost {
        &mut self.state(vertex.into()).key
    }

    #[inline(always)]
    fn is_crowded(&self) -> bool {
        self.states.pages.len() >= self.states.pages.due
    }

    fn make_room(&mut self) -> u64 {
        self.states.pages.make_room()
    }
}
