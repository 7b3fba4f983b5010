//! Where a partial path may end, read from the region labels without a search.

use super::policy::Formula;
use crate::error::Invalid;
use crate::grid::{RegionId, View};
use crate::raster::Pos;

/// The positions of `region` whose estimate to `goal` is lowest, row by row.
pub(super) fn lowest_estimates(
    view: &View,
    region: RegionId,
    goal: Pos,
    estimate: &Formula,
) -> Result<Vec<Pos>, Invalid> {
    let (frame, mut lowest, mut ends) = (view.frame, f64::INFINITY, Vec::new());
    for (_, sector) in frame.all().sectors_around(goal.x().into(), goal.y().into()) {
        // A heuristic grows with distance, while an override must be asked about every cell.
        let (dx, dy) = sector.span().gaps(goal.into());
        if estimate.metric().is_some_and(|metric| metric.length(dx as u32, dy as u32) > lowest) {
            continue;
        }
        let Some(bits) = view.region_map().within(sector, |other| other == region) else {
            continue;
        };
        for pos in sector.positions(&bits) {
            let guess = estimate.between(frame.cell(pos), frame.cell(goal))?;
            if guess < lowest {
                lowest = guess;
                ends.clear();
            }
            if guess == lowest {
                ends.push(pos);
            }
        }
    }
    ends.sort_unstable();
    Ok(ends)
}
