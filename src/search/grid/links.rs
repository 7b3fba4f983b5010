//! Taking the links from a position a page at a time, since it may have any number.

use smallvec::SmallVec;

use crate::cost::Cost;
use crate::grid::{Heading, View};
use crate::raster::Pos;
use crate::search::{BestCosts, Frontier, SearchGoal, Sequel};

/// The effort of looking at a link, in cells scanned.
pub(super) const READING_EFFORT: u64 = 32;

/// Leaves any links from `pos`, which was reached at `cost`, for [`next_page`].
#[inline(always)]
pub(super) fn put_off<C: BestCosts, A: SearchGoal>(
    view: &View,
    (pos, cost): (Pos, Cost),
    frontier: &mut Frontier<C, A>,
) {
    if view.has_links() && view.planes.link_ends.get(pos) {
        frontier.put_off(pos.into(), cost, Pos(0).into());
    }
}

/// The far end and the cost of the next links of `sequel`. It puts off the rest again.
#[inline(always)]
pub(super) fn next_page<C: BestCosts, A: SearchGoal>(
    view: &View,
    heading: Heading,
    Sequel { from, cost, first, .. }: Sequel,
    frontier: &mut Frontier<C, A>,
) -> SmallVec<[(Pos, Cost); 8]> {
    let (range, mut page) = (([from.into(), first.into()], from.into()), SmallVec::new());
    let (next, looked_at) =
        view.read_links(range, heading, &mut |[_, far], cost| page.push((far, cost)));
    frontier.tally.effort.scanned += READING_EFFORT * looked_at;
    if let Some([_, far]) = next {
        frontier.put_off(from, cost, far.into());
    }
    page
}
