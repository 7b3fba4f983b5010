//! Block search with no goal: the cheapest cost of every position.

use super::{AtBlocks, BlockGoal, BlockView, Blocks, Inspection};
use crate::block::{Block, EdgeId, Improvement, Kernel, Scale, Tiling};
use crate::cost::Cost;
use crate::cpu::with_best_instructions;
use crate::raster::Pos;
use crate::search::Settings;
use crate::search::grid::Scratch;

struct Everywhere;

impl BlockGoal for Everywhere {
    #[inline(always)]
    fn is_ready_for(&mut self, _: Block, _: &mut u64) -> bool {
        true
    }

    #[inline(always)]
    fn inspect(&mut self, _: Block, _: &Kernel, _: Scale, _: Cost, _: &mut u64) -> Inspection {
        Inspection::default()
    }

    #[inline(always)]
    fn edge_key(&mut self, _: EdgeId, improved: &Improvement, scale: Scale) -> Option<Cost> {
        Some(scale.cost(improved.least()))
    }

    fn estimate_at(&mut self, _: Pos) -> Option<Cost> {
        Some(Cost::ZERO)
    }
}

/// Spreads from `seeds` to every position cheaper than `cap`, and keeps the blocks in `scratch`.
pub(crate) fn flood(scratch: &mut Scratch, ground: &BlockView, seeds: &[Pos], cap: Cost) {
    let view = &ground.view;
    let settings = Settings {
        keep_nodes: false,
        step: super::typical_stride(view),
        cap,
        ..Settings::default()
    };
    scratch.begin_blocks(settings, view.frame);
    let Scratch { search, blocks, kernel, .. } = scratch;
    search.tally.effort = Default::default();
    if cap == Cost::CEILING {
        let open = view.planes.boundaries.total().open as usize;
        blocks.reserve(Tiling::new(view.frame).len().min(open / 64));
    }
    let mut goal = AtBlocks(Everywhere);
    for &seed in seeds {
        let block = blocks.seed(seed);
        search.seed(blocks, &mut goal, block.into());
    }
    let mut expander = Blocks { ground, kernel: kernel.get(), keeps_blocks: true };
    with_best_instructions(
        #[inline(always)]
        || search.run(blocks, &mut expander, &mut goal, u64::MAX),
    );
}
