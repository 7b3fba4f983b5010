//! The answer without a search when nothing is in the way.

use crate::cost::Cost;
use crate::geometry::{Cell, Direction};
use crate::grid::View;
use crate::movement::{Charge, Corners};
use crate::raster::Pos;
use crate::search::grid::GroundBound;

/// A step here takes about as long as scanning this many cells.
pub(super) const STEP_EFFORT: u64 = 8;

/// The turn and the cost of the canonical path over open ground from `from` to `to`, if it can be
/// walked and costs the least that any path could. It is not tried if it would cost under `least`.
pub(super) fn direct_path(
    view: &View,
    from: Pos,
    to: Pos,
    least: Cost,
    scanned: &mut u64,
) -> Option<(Cell, Cost)> {
    let (dx, dy) = (from.x().abs_diff(to.x()), from.y().abs_diff(to.y()));
    let cost = GroundBound::least_steps(view).across(dx, dy);
    // Cliffs and cost maps show in the steps that are walked. The rest of terrain does not.
    let is_plain = view.mover.charge == Charge::Entered
        && !view.mover.has_slope_costs()
        && view.mover.has_square_cells();
    if cost < least || !is_plain || view.has_links() {
        return None;
    }
    let (start, goal) = (view.frame.cell(from), view.frame.cell(to));
    let (heading, steps) = match view.mover.corners {
        Corners::Never => (Direction::towards(start, Cell { x: start.x, ..goal }), dy),
        _ => (Direction::towards(start, goal), dx.min(dy)),
    };
    let least_weight = view.planes.boundaries.least_weight();
    let mut walk = |mut at: Pos, heading: Option<Direction>, steps: u32| {
        let Some(heading) = heading else { return Some(at) };
        if view.weights.is_none() && !view.has_terrain() && view.can_stand(at) {
            let open = view.planes.scans.open_run(view.mover.corners, at, heading, steps);
            // The same effort as below, since equal grids may differ in having weights at all.
            *scanned += u64::from(steps.min(open + 1)) * STEP_EFFORT;
            return (open == steps).then(|| at.ahead(heading, steps));
        }
        for _ in 0..steps {
            *scanned += STEP_EFFORT;
            let next = at.ahead(heading, 1);
            (view.legal_moves(at).contains(heading) && view.weight(next) == least_weight)
                .then_some(())?;
            at = next;
        }
        Some(at)
    };
    let turn = walk(from, heading, steps)?;
    let rest = turn.x().abs_diff(to.x()) + turn.y().abs_diff(to.y());
    walk(turn, Direction::towards(view.frame.cell(turn), goal), rest)?;
    Some((view.frame.cell(turn), cost))
}
