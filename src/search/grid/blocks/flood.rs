//! Block search with no goal: the cheapest cost of every position.

use super::{AtBlocks, BlockGoal, BlockView, Blocks, Inspection, Keeps};
use crate::block::{Block, EdgeId, Improvement, Scale, Tiling};
use crate::cost::Cost;
use crate::error::Error;
use crate::raster::Pos;
use crate::search::grid::{GroundBound, Scratch};
use crate::search::{Halt, Settings};

/// The positions that a flood is wanted for, after which it stops. With none it goes everywhere.
#[derive(Default)]
pub(super) struct Watched<'a> {
    /// In the order of the blocks that own them.
    positions: &'a [Pos],
    costs: &'a mut [Cost],
    missing: usize,
    /// With a bound, it goes only where a way to that bound's end may stay under the cap.
    bound: Option<GroundBound>,
}

impl Watched<'_> {
    #[inline(never)]
    fn note(&mut self, seen: &mut Inspection) {
        let (block, missing) = (seen.block, self.missing);
        let first = self.positions.partition_point(|&pos| Block::owning(pos) < block);
        let owned = self.positions[first..].iter().take_while(|&&pos| Block::owning(pos) == block);
        for (&pos, cost) in owned.zip(&mut self.costs[first..]) {
            if let Some(units) = block.locate(pos).and_then(|local| seen.kernel.costs().get(local))
            {
                self.missing -= usize::from(*cost == Cost::NONE);
                *cost = seen.scale.cost(units);
            }
        }
        if self.missing == 0 && missing > 0 {
            seen.cutoff = self.costs.iter().copied().fold(Cost::ZERO, Cost::max);
        }
    }
}

impl BlockGoal for &mut Watched<'_> {
    #[inline(always)]
    fn edge_key(&mut self, edge: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        Some(match &self.bound {
            Some(bound) => bound.edge_key(None, edge, improved, scale),
            None => scale.cost(improved.least()),
        })
    }

    #[inline(always)]
    fn inspect(&mut self, seen: &mut Inspection, _: &mut u64) {
        if !self.positions.is_empty() {
            self.note(seen);
        }
    }
}

/// Spreads from `seeds` to every position cheaper than `cap`, and keeps the blocks in `scratch`.
/// With a position to go `towards`, only those on a way there that is cheaper need be right.
pub(crate) fn flood(
    scratch: &mut Scratch,
    ground: &BlockView,
    seeds: &[Pos],
    cap: Cost,
    towards: Option<Pos>,
) -> Result<(), Error> {
    // A link may be cheaper than any way over the ground.
    let end = towards.filter(|_| !ground.has_links());
    let bound = end.map(|end| GroundBound::new(end.into(), GroundBound::least_steps(&ground.view)));
    spread(scratch, ground, seeds, cap, &mut Watched { bound, ..Watched::default() })
}

/// What `positions` cost from `seed`, which is `cap` or more for any that is not under it. There are
/// some, in the order of the blocks that own them.
pub(crate) fn flood_to(
    scratch: &mut Scratch,
    ground: &BlockView,
    seed: Pos,
    cap: Cost,
    positions: &[Pos],
) -> Result<Vec<Cost>, Error> {
    let (mut costs, missing) = (vec![Cost::NONE; positions.len()], positions.len());
    spread(
        scratch,
        ground,
        &[seed],
        cap,
        &mut Watched { positions, costs: &mut costs, missing, bound: None },
    )?;
    Ok(costs)
}

fn spread(
    scratch: &mut Scratch,
    ground: &BlockView,
    seeds: &[Pos],
    cap: Cost,
    goal: &mut Watched,
) -> Result<(), Error> {
    /// The work between two checks that there is memory to go on.
    const SLICE: u64 = 1 << 14;
    let (view, keeps) =
        (&ground.view, if goal.positions.is_empty() { Keeps::All } else { Keeps::Edges });
    let step = super::typical_stride(view);
    scratch.begin(Settings { keep_nodes: false, step, cap, ..Settings::default() }, view.frame);
    let Scratch { search, blocks, kernel, .. } = scratch;
    search.tally.effort = Default::default();
    if keeps == Keeps::All && cap == Cost::CEILING {
        let open = view.planes.boundaries.total().open as usize;
        blocks.reserve(Tiling::new(view.frame).len().min(open / 64));
    }
    blocks.ensure_room(seeds.len())?;
    seeds.iter().for_each(|&seed| blocks.seed(search, seed));
    loop {
        let expander = Blocks { ground, kernel: kernel.get(), keeps, is_greedy: false };
        let pause_at = search.tally.effort.work() + SLICE;
        if search.run_at_best(blocks, expander, AtBlocks(&mut *goal), pause_at) != Halt::Paused {
            return Ok(());
        }
        // No visit to a block is less work than this.
        blocks.ensure_room(SLICE as usize / 8)?;
    }
}
