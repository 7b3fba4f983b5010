//! Block search with no goal: the cheapest cost of every position.

use super::{AtBlocks, BlockGoal, BlockView, Blocks};
use crate::block::Tiling;
use crate::cost::Cost;

use crate::raster::Pos;
use crate::search::Settings;
use crate::search::grid::Scratch;

pub(super) struct Everywhere;

impl BlockGoal for Everywhere {}

/// Spreads from `seeds` to every position cheaper than `cap`, and keeps the blocks in `scratch`.
pub(crate) fn flood(scratch: &mut Scratch, ground: &BlockView, seeds: &[Pos], cap: Cost) {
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

    seeds.iter().for_each(|&seed| blocks.seed(search, seed));
    let expander = Blocks { ground, kernel: kernel.get(), keeps_blocks: true };
    search.run_at_best(blocks, expander, AtBlocks(Everywhere), u64::MAX);
}
