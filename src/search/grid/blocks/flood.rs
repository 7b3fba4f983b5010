//! Block search with no goal: the cheapest cost of every position.

use super::{AtBlocks, BlockGoal, BlockView, Blocks};
use crate::block::{EdgeId, Improvement, Scale, Tiling};
use crate::cost::Cost;

use crate::error::Error;
use crate::raster::Pos;
use crate::search::grid::{GroundBound, Scratch};
use crate::search::{Halt, Settings};

pub(super) struct Everywhere;

impl BlockGoal for Everywhere {}

/// With a bound, it goes only where a way to that bound's end may stay under the cap.
struct Towards(Option<GroundBound>);

impl BlockGoal for Towards {
    #[inline(always)]
    fn edge_key(&mut self, edge: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        Some(match &self.0 {
            Some(bound) => bound.edge_key(None, edge, improved, scale),
            None => scale.cost(improved.least()),
        })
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
    /// The work between two checks that there is memory to go on.
    const SLICE: u64 = 1 << 14;
    let view = &ground.view;
    let step = super::typical_stride(view);
    let settings = Settings { keep_nodes: false, step, cap, ..Settings::default() };
    scratch.begin(settings, view.frame);
    let Scratch { search, blocks, kernel, .. } = scratch;
    search.tally.effort = Default::default();
    if cap == Cost::CEILING {
        let open = view.planes.boundaries.total().open as usize;
        blocks.reserve(Tiling::new(view.frame).len().min(open / 64));
    }

    blocks.ensure_room(seeds.len())?;
    seeds.iter().for_each(|&seed| blocks.seed(search, seed));
    // A link may be cheaper than any way over the ground.
    let end = towards.filter(|_| !view.has_links());
    let bound = end.map(|end| GroundBound::new(end.into(), GroundBound::least_steps(view)));
    loop {
        let expander = Blocks { ground, kernel: kernel.get(), keeps_blocks: true };
        let pause_at = search.tally.effort.work() + SLICE;
        if search.run_at_best(blocks, expander, AtBlocks(Towards(bound)), pause_at) != Halt::Paused
        {
            return Ok(());
        }
        // No visit to a block is less work than this.
        blocks.ensure_room(SLICE as usize / 8)?;
    }
}
