//! The points of a graph as a search reads them, and the links between them.

use smallvec::SmallVec;

use super::{Graph, Slot};
use crate::cost::Cost;
use crate::geometry::Point;
use crate::ids::PointId;

/// The links that a waypoint holds in place.
pub(super) const LINKS_IN_PLACE: usize = 8;

/// All that a search reads of a point, in one cache line. On a large graph, pricing each link
/// afresh is much faster than fetching a stored cost from somewhere else.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(super) struct Waypoint {
    pub position: Point,
    pub weight: f32,
    pub disabled: bool,
    /// Sorted by id, so that the order in which links were made leaves no trace.
    pub leaving: SmallVec<[Slot; LINKS_IN_PLACE]>,
}

impl Waypoint {
    /// Rounded up, so that no path costs less than the straight line is estimated to.
    #[inline(always)]
    pub fn cost_from(&self, from: Point) -> Cost {
        Cost::ceil(from.distance(self.position) * f64::from(self.weight))
    }
}

/// The rest of a point.
#[derive(Clone, Debug)]
pub(super) struct Record {
    pub id: PointId,
    /// How many points had been added before it.
    pub rank: u64,
    /// Sorted by id.
    pub entering: Vec<Slot>,
}

impl Graph {
    /// Roughly the geometric mean of the links' costs, which a few huge ones hardly move.
    pub(super) fn typical_cost(&self) -> Cost {
        Cost(1 << (self.magnitudes / self.link_count.max(1)))
    }

    /// The binary logarithm of what a link costs.
    pub(super) fn magnitude(&self, (from, to): (Slot, Slot)) -> u64 {
        let cost = self.points[to.index()].cost_from(self.points[from.index()].position);
        cost.0.max(1).ilog2().into()
    }

    /// Where `slot` is, or belongs, in a list that is sorted by id.
    pub(super) fn place(&self, list: &[Slot], slot: Slot) -> Result<usize, usize> {
        list.binary_search_by_key(&self.id(slot), |&other| self.id(other))
    }

    pub(super) fn link(&mut self, from: Slot, to: Slot) {
        if let (Err(leaving), Err(entering)) = self.places(from, to) {
            self.points[from.index()].leaving.insert(leaving, to);
            self.records[to.index()].entering.insert(entering, from);
            self.magnitudes += self.magnitude((from, to));
            self.link_count += 1;
        }
    }

    pub(super) fn unlink(&mut self, from: Slot, to: Slot) {
        if let (Ok(leaving), Ok(entering)) = self.places(from, to) {
            self.points[from.index()].leaving.remove(leaving);
            self.records[to.index()].entering.remove(entering);
            self.magnitudes -= self.magnitude((from, to));
            self.link_count -= 1;
            self.cuts += 1;
        }
    }

    /// Both ends of every link into or out of `slot`.
    pub(super) fn touching(&self, slot: Slot) -> impl DoubleEndedIterator<Item = (Slot, Slot)> {
        let leaving = self.points[slot.index()].leaving.iter().map(move |&to| (slot, to));
        leaving.chain(self.records[slot.index()].entering.iter().map(move |&from| (from, slot)))
    }

    fn places(&self, from: Slot, to: Slot) -> (Result<usize, usize>, Result<usize, usize>) {
        let leaving = self.place(&self.points[from.index()].leaving, to);
        (leaving, self.place(&self.records[to.index()].entering, from))
    }
}
