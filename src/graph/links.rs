//! The links of a graph, each with its cost worked out.

use super::{Slot, Waypoint};
use crate::cost::Cost;

#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub cost: Cost,
    pub to: Slot,
}

impl Link {
    /// Costs are rounded up, so that no path costs less than the straight line is estimated to.
    fn between(points: &[Waypoint], from: Slot, to: Slot) -> Self {
        let (left, entered) = (&points[from.index()], &points[to.index()]);
        let exact = left.position.distance(entered.position) * f64::from(entered.weight);
        let below = Cost::floor(exact);
        let cost = Cost(below.0 + u64::from(below.to_f64() < exact)).min(Cost::CEILING);
        Self { cost, to }
    }

    fn magnitude(self) -> u64 {
        self.cost.0.max(1).ilog2().into()
    }
}

/// Both lists of a slot are sorted by the id at the other end, so that the order in which links
/// were made leaves no trace.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    leaving: Vec<Vec<Link>>,
    entering: Vec<Vec<Slot>>,
    count: u64,
    /// The sum of the links' magnitudes.
    magnitudes: u64,
}

impl Links {
    pub fn add_slot(&mut self) {
        self.leaving.push(Vec::new());
        self.entering.push(Vec::new());
    }

    #[inline(always)]
    pub fn leaving(&self, from: Slot) -> &[Link] {
        &self.leaving[from.index()]
    }

    /// Roughly the geometric mean of the links' costs, which a few huge ones hardly move.
    pub fn typical_cost(&self) -> Cost {
        Cost(1 << (self.magnitudes / self.count.max(1)))
    }

    pub fn contains(&self, points: &[Waypoint], from: Slot, to: Slot) -> bool {
        self.find_leaving(points, from, to).is_ok()
    }

    /// Makes the link, or prices it afresh if it exists.
    pub fn set(&mut self, points: &[Waypoint], from: Slot, to: Slot) {
        let link = Link::between(points, from, to);
        self.magnitudes += link.magnitude();
        match self.find_leaving(points, from, to) {
            Ok(at) => {
                let old = std::mem::replace(&mut self.leaving[from.index()][at], link);
                self.magnitudes -= old.magnitude();
            }
            Err(at) => {
                self.leaving[from.index()].insert(at, link);
                let at = self.place_entering(points, from, to);
                self.entering[to.index()].insert(at, from);
                self.count += 1;
            }
        }
    }

    pub fn remove(&mut self, points: &[Waypoint], from: Slot, to: Slot) {
        if let Ok(at) = self.find_leaving(points, from, to) {
            self.magnitudes -= self.leaving[from.index()].remove(at).magnitude();
            let at = self.place_entering(points, from, to);
            self.entering[to.index()].remove(at);
            self.count -= 1;
        }
    }

    /// Both ends of every link into or out of `slot`, last first, which is cheapest to remove.
    pub fn touching(&self, slot: Slot) -> Vec<(Slot, Slot)> {
        let leaving = self.leaving(slot).iter().map(|link| (slot, link.to));
        leaving.chain(self.entering[slot.index()].iter().map(|&from| (from, slot))).rev().collect()
    }

    fn find_leaving(&self, points: &[Waypoint], from: Slot, to: Slot) -> Result<usize, usize> {
        let id = points[to.index()].id;
        self.leaving(from).binary_search_by_key(&id, |link| points[link.to.index()].id)
    }

    fn place_entering(&self, points: &[Waypoint], from: Slot, to: Slot) -> usize {
        let id = points[from.index()].id;
        self.entering[to.index()].partition_point(|other| points[other.index()].id < id)
    }
}
