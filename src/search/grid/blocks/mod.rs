//! Block search: A* whose vertices are blocks, each relaxed whole by the [kernel](crate::block).
//!
//! A block waits under the least cost and estimate of the positions on its edges that have become
//! cheaper. A visit hands each edge that it improves to the neighbour, as in Block A* (Yap, Burch,
//! Holte and Schaeffer, 2011), and the search ends when no block waits under the best end's cost.

mod descent;
mod flood;
mod ground;
mod parallel;
mod store;

pub(crate) use self::descent::{Descent, Way};
pub(crate) use self::flood::{flood, flood_to};
pub(crate) use self::ground::BlockView;
pub(crate) use self::parallel::flood_in_parallel;
pub(crate) use self::store::BlockStore;
pub(crate) use self::store::Hop;
use super::links;
use crate::block::{Block, EdgeId, Improvement, Kernel, Mask, STRIDE, Scale, Side};
use crate::cost::Cost;
use crate::grid::View;
use crate::profile::part;
use crate::raster::Pos;
use crate::search::{
    BestCosts, Effort, Expander, Frontier, Node, NodeId, SearchGoal, Sequel, Vertex, Via, Visit,
};

/// The cost that buckets of blocks are sized by.
pub(crate) fn typical_stride(view: &View) -> Option<Cost> {
    super::typical_step(view).map(|step| step * STRIDE)
}

/// The side whose edge called for a visit. Any will do for a seed or a link.
#[inline(always)]
fn entry_side(node: &Node) -> Side {
    Side::ALL[node.via.0 as usize % 4]
}

/// What a block search is looking for. Left as it is, that is nothing, and the search a flood.
pub(crate) trait BlockGoal {
    /// Whether [`Self::inspect`] can look at `block` now. If not, it has come a step nearer to that.
    fn is_ready_for(&mut self, _block: Block, _scanned: &mut u64) -> bool {
        true
    }

    /// Sees the costs of a block after each visit.
    fn inspect(&mut self, _: &mut Inspection, _scanned: &mut u64) {}

    /// The least cost and estimate among the improved positions of an edge, unless the search
    /// should not go on from any.
    #[inline(always)]
    fn edge_key(&mut self, _: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        Some(scale.cost(improved.least()))
    }

    /// As [`SearchGoal::estimate`].
    fn estimate_at(&mut self, _: Pos) -> Option<Cost> {
        Some(Cost::ZERO)
    }
}

/// A block that is shown to a goal, and what the goal has seen there.
pub(crate) struct Inspection<'a> {
    pub block: Block,
    pub kernel: &'a Kernel,
    pub scale: Scale,
    /// Only costs under this matter.
    pub limit: Cost,
    /// Only paths that cost less than this still matter.
    pub cutoff: Cost,
    /// Whether a position that it looks for is reached, but not under the limit.
    pub is_over_limit: bool,
}

/// A block goal as the loop sees it. A block's cost there is its key, so nothing is added to it.
pub(crate) struct AtBlocks<G>(pub G);

impl<G: BlockGoal> SearchGoal for AtBlocks<G> {
    #[inline(always)]
    fn estimate(&mut self, _: Vertex) -> Option<Cost> {
        Some(Cost::ZERO)
    }

    #[inline(always)]
    fn visit(&mut self, _: NodeId, node: &Node, scanned: &mut u64) -> Visit {
        if self.0.is_ready_for(node.vertex.into(), scanned) { Visit::Expand } else { Visit::Later }
    }
}

impl From<Block> for Vertex {
    #[inline(always)]
    fn from(block: Block) -> Self {
        Self(block.number())
    }
}

impl From<Vertex> for Block {
    #[inline(always)]
    fn from(vertex: Vertex) -> Self {
        Self { x: vertex.0 as u16, y: (vertex.0 >> 16) as u16 }
    }
}

/// What the store keeps of a visit to a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeps {
    Edges,
    /// Also the costs within the first few blocks, for a path to be traced.
    SomeCosts,
    /// Also every cost, and the steps that it comes by.
    All,
}

pub(crate) struct Blocks<'a, 'b> {
    pub ground: &'a BlockView<'b>,
    pub kernel: &'a mut Kernel,
    pub keeps: Keeps,
    /// Whether any path will do. The cost so far then counts for an eighth, a block is visited again only
    /// for positions that are newly reached, and the first end is the last.
    pub is_greedy: bool,
}

impl Blocks<'_, '_> {
    /// The key to wait under, given the sum of a `cost` and its estimate.
    #[inline(always)]
    fn key(&self, sum: Cost, cost: impl FnOnce() -> Cost) -> Cost {
        // With no share at all, paths are a tenth dearer still, and found hardly sooner.
        if self.is_greedy { sum.less(Cost(cost().0 / 8 * 7)) } else { sum }
    }

    /// Puts off the links whose near ends `block` owns. Their sequels' costs are in units.
    #[inline(never)]
    fn find_links<G: BlockGoal>(
        &mut self,
        block: Block,
        frontier: &mut Frontier<BlockStore, AtBlocks<G>>,
    ) {
        for local in self.ground.link_ends(block).and(Mask::OWNED).ones() {
            let from = block.pos(local.0, local.1);
            if let Some(units) = self.kernel.costs().get(local).filter(|_| self.ground.allows(from))
            {
                links::put_off(&self.ground.view, (from, Cost(units)), frontier);
            }
        }
    }
}

impl<G: BlockGoal> Expander<AtBlocks<G>> for Blocks<'_, '_> {
    type Costs = BlockStore;

    #[inline(never)]
    fn resume(&mut self, sequel: Sequel, frontier: &mut Frontier<BlockStore, AtBlocks<G>>) {
        let (ground, from, scale) = (self.ground, sequel.from.into(), self.ground.scale());
        for (far, price) in links::next_page(&ground.view, ground.heading, sequel, frontier) {
            frontier.tally.effort.scanned += 2 * Effort::CELLS_PER_WORK;
            let units = (sequel.cost.0 + scale.round(price)).min(Cost::CEILING.0);
            if ground.allows(far)
                && frontier.costs.offer_hop(far, Hop { from, units })
                && let Some(estimate) = frontier.goal.0.estimate_at(far)
            {
                let cost = || scale.cost(units);
                let key = frontier.key_within_cap(self.key(cost() + estimate, cost), cost);
                frontier.offer(Block::owning(far), key, Via::NONE);
            }
        }
    }

    #[inline(always)]
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<BlockStore, AtBlocks<G>>) {
        let (block, scale) = (Block::from(node.vertex), self.ground.scale());
        *frontier.costs.slot(node.vertex) = Cost::NONE;
        if self.keeps == Keeps::All {
            frontier.costs.prefetch_kept(block);
        }
        self.ground.relax(block, entry_side(node), frontier.costs, self.kernel);
        match self.keeps {
            Keeps::Edges => {}
            Keeps::SomeCosts => frontier.costs.note(block, self.kernel.costs()),
            Keeps::All => frontier.costs.keep(block, self.kernel),
        }
        let (limit, scanned) = (frontier.limit(), &mut frontier.tally.effort.scanned);
        *scanned += self.kernel.take_work() * Effort::CELLS_PER_WORK;
        let (kernel, cutoff) = (&*self.kernel, frontier.cutoff);
        let mut seen = Inspection { block, kernel, scale, limit, cutoff, is_over_limit: false };
        frontier.goal.0.inspect(&mut seen, scanned);
        frontier.tally.capped |= seen.is_over_limit;
        frontier.cutoff =
            if self.is_greedy && seen.cutoff < cutoff { Cost::ZERO } else { seen.cutoff };
        for side in self.kernel.improved_sides() {
            let (edge, improved) = (block.edge(side), self.kernel.improvement(side));
            self.kernel.write_edge(side, frontier.costs.edge_mut(edge));
            if let Some(next) = block.beyond(side)
                && (!self.is_greedy || self.kernel.reaches_more(side))
                && let Some(key) = part!(bounds, frontier.goal.0.edge_key(edge, &improved, scale))
            {
                let cost = || scale.cost(improved.least());
                let key = frontier.key_within_cap(self.key(key, cost), cost);
                if key < frontier.limit() && frontier.costs.state(next).open.is_none() {
                    self.ground.prefetch(next);
                }
                part!(open_list, frontier.offer(next, key, Via(side.opposite() as u32)));
            }
        }
        if self.ground.has_links() {
            self.find_links(block, frontier);
        }
    }
}
