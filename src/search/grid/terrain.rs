//! The successors of a position on which terrain has a say: beside a cliff, at the end of a link,
//! or where steps are priced one by one.

use smallvec::SmallVec;

use crate::cost::Cost;
use crate::geometry::Direction;
use crate::grid::{Directions, Heading, JUMPABLE, Moves, Neighbourhood, Relief, View};
use crate::raster::{Pos, Span};
use crate::search::Via;

/// A unit with more cells is not compared with its neighbouring positions cell by cell.
const MOST_COMPARED: u64 = 16;

/// Where a step leads, what it costs, and which it is.
pub(super) type Offers = SmallVec<[(Pos, Cost, Via); 8]>;

/// Whether `pos` needs more than the rules of even ground.
#[inline]
pub(super) fn has_a_say(view: &View, pos: Pos) -> bool {
    let planes = view.planes;
    view.has_surcharges()
        || planes.cliffs.as_ref().is_some_and(|cliffs| cliffs.beside.get(pos))
        || planes.boundaries.uneven().get(pos)
        || !view.can_stand(pos)
}

/// Returns the directions that lead over ground of one weight and that a canonical path may take
/// after `arrival`, and all other steps.
#[inline(never)]
pub(super) fn split(
    view: &View,
    pos: Pos,
    arrival: Option<Direction>,
    heading: Heading,
) -> (Directions, Offers) {
    let free = view.planes.scans.rays.neighbourhood(pos);
    let (mut level, mut around) = (Directions(0), Neighbourhood(Neighbourhood::bit((0, 0))));
    let (weight, mover) = (view.weight(pos), view.mover);
    let minds_heights = view.planes.cliffs.is_some() && mover.size == (1, 1);
    let heights = view.cells.terrain.heights.as_ref().filter(|_| minds_heights);
    let relief = heights.map(|heights| Relief::at(heights, pos));
    if !view.has_surcharges() && JUMPABLE.contains(&weight) {
        for direction in Direction::ALL.into_iter().filter(|step| free.contains(step.offset())) {
            let flat = || match &relief {
                Some(relief) => relief.is_flat(direction),
                None => is_flat(view, pos, direction),
            };
            if view.weights.is_none() || view.weight(pos.ahead(direction, 1)) == weight {
                // The scan tables know of no cliff round a position where the mover cannot stand.
                let is_flat = flat();
                level.0 |= u8::from(is_flat || free.contains((0, 0))) << direction as u8;
                around.0 |= u16::from(is_flat) * Neighbourhood::bit(direction.offset());
            }
        }
    }
    let needless = Moves::under(view.mover.corners).needless(arrival, around);
    let legal = match &relief {
        Some(relief) => relief.moves(mover, free, heading),
        None => view.moves_among(pos, free, heading),
    };
    let wanted = legal.without(needless);
    let mut others = Offers::new();
    for direction in wanted.without(level).iter() {
        let next = pos.ahead(direction, 1);
        let cost = match heading {
            Heading::Forwards => view.step_cost(pos, direction),
            Heading::Backwards => view.step_cost(next, direction.opposite()),
        };
        others.push((next, cost, direction.into()));
    }
    (Directions(wanted.0 & level.0), others)
}

/// Whether a step is known to leave every cell of the unit at its height, or heights do not matter.
fn is_flat(view: &View, pos: Pos, direction: Direction) -> bool {
    let unit = Span::from(pos).covered_by(view.mover.size);
    let height = |cell| view.cells.terrain.heights.as_ref().map_or(0.0, |all| all.get(cell));
    view.planes.cliffs.is_none()
        || (view.can_stand(pos) || unit.area() == 1)
            && unit.area() <= MOST_COMPARED
            && unit.positions().all(|cell| height(cell) == height(cell.ahead(direction, 1)))
}
