//! Block search with no goal: the cheapest cost of every position.

use super::{AtBlocks, BlockGoal, BlockView, Blocks};
use crate::block::Tiling;
use crate::cost::Cost;

use crate::error::Error;
use crate::raster::Pos;
use crate::search::grid::Scratch;
use crate::search::{Halt, Settings};

pub(super) struct Everywhere;

impl BlockGoal for Everywhere {}

/// Spreads from `seeds` to every position cheaper than `cap`, and keeps the blocks in `scratch`.
pub(crate) fn flood(
    scratch: &mut Scratch,
    ground: &BlockView,
    seeds: &[Pos],
    cap: Cost,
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
    loop {
        let expander = Blocks { ground, kernel: kernel.get(), keeps_blocks: true };
        let pause_at = search.tally.effort.work() + SLICE;
        if search.run_at_best(blocks, expander, AtBlocks(Everywhere), pause_at) != Halt::Paused {
            return Ok(());
        }
        // No visit to a block is less work than this.
        blocks.ensure_room(SLICE as usize / 8)?;
    }
}
