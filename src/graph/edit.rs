//! Changing a graph. Each edit keeps the spatial index and the summaries true.

use super::{Graph, Indexed, Record, Slot, Waypoint};
use crate::error::Error;
use crate::geometry::Point;
use crate::grid::checked_weight;
use crate::ids::PointId;

/// Edits. Each takes time for the links that it touches, not for the whole graph.
impl Graph {
    /// Adds a point of weight 1. An id that exists is moved instead, and keeps its links, its
    /// weight and whether it is disabled.
    pub fn add_point(
        &mut self,
        id: impl Into<PointId>,
        position: impl Into<Point>,
    ) -> Result<(), Error> {
        let id = id.into();
        self.add_weighted_point(id, position, self.weight(id).unwrap_or(1.0))
    }

    /// Like [`add_point`](Self::add_point), with a weight from 0 to
    /// [`MAX_WEIGHT`](crate::MAX_WEIGHT).
    pub fn add_weighted_point(
        &mut self,
        id: impl Into<PointId>,
        position: impl Into<Point>,
        weight: f32,
    ) -> Result<(), Error> {
        let (id, position, weight) =
            (id.into(), position.into().in_range()?, checked_weight(weight)?);
        match self.slots.get(&id) {
            Some(&slot) => self.change(slot, position, weight),
            None => self.insert(id, Waypoint { position, weight, ..Waypoint::default() }),
        }
        Ok(())
    }

    /// Sets what the links into a point cost for each unit of length.
    pub fn set_weight(&mut self, id: impl Into<PointId>, weight: f32) -> Result<(), Error> {
        let (slot, weight) = (self.slot(id.into())?, checked_weight(weight)?);
        self.change(slot, self.points[slot.index()].position, weight);
        Ok(())
    }

    /// A disabled point can be left but not entered, and is never the closest. It keeps its links.
    pub fn set_enabled(&mut self, id: impl Into<PointId>, enabled: bool) -> Result<(), Error> {
        let slot = self.slot(id.into())?;
        self.unlist(slot);
        self.points[slot.index()].disabled = !enabled;
        self.cuts += u64::from(!enabled);
        self.list(slot);
        Ok(())
    }

    /// Removes a point, and the links into and out of it.
    pub fn remove_point(&mut self, id: impl Into<PointId>) -> Result<(), Error> {
        let id = id.into();
        let slot = self.slot(id)?;
        // Last first, which moves the least within the point's own lists.
        for (from, to) in self.touching(slot).rev().collect::<Vec<_>>() {
            self.unlink(from, to);
        }
        self.cuts += 1;
        self.unlist(slot);
        self.slots.remove(&id);
        self.free.push(slot);
        Ok(())
    }

    /// Links two different points both ways.
    pub fn connect(&mut self, a: impl Into<PointId>, b: impl Into<PointId>) -> Result<(), Error> {
        let (a, b) = (a.into(), b.into());
        self.connect_one_way(a, b)?;
        self.connect_one_way(b, a)
    }

    /// Links one point to a different one. A link the other way stays as it is.
    pub fn connect_one_way(
        &mut self,
        from: impl Into<PointId>,
        to: impl Into<PointId>,
    ) -> Result<(), Error> {
        let (from, to) = (self.slot(from.into())?, self.slot(to.into())?);
        if from == to {
            return Err(Error::LinkToItself(self.id(from)));
        }
        self.link(from, to);
        Ok(())
    }

    /// Removes the links between two points, if there are any.
    pub fn disconnect(
        &mut self,
        a: impl Into<PointId>,
        b: impl Into<PointId>,
    ) -> Result<(), Error> {
        let (a, b) = (a.into(), b.into());
        self.disconnect_one_way(a, b)?;
        self.disconnect_one_way(b, a)
    }

    /// Removes the link from one point to another, if there is one.
    pub fn disconnect_one_way(
        &mut self,
        from: impl Into<PointId>,
        to: impl Into<PointId>,
    ) -> Result<(), Error> {
        let (from, to) = (self.slot(from.into())?, self.slot(to.into())?);
        self.unlink(from, to);
        Ok(())
    }

    fn insert(&mut self, id: PointId, point: Waypoint) {
        let record = Record { id, rank: self.added, entering: Vec::new() };
        let slot = if let Some(slot) = self.free.pop() {
            (self.points[slot.index()], self.records[slot.index()]) = (point, record);
            slot
        } else {
            let slot = u32::try_from(self.points.len()).expect("memory ends before 2³² points");
            self.points.push(point);
            self.records.push(record);
            Slot(slot)
        };
        self.added += 1;
        self.slots.insert(id, slot);
        self.list(slot);
    }

    fn change(&mut self, slot: Slot, position: Point, weight: f32) {
        let magnitudes =
            |graph: &Self| graph.touching(slot).map(|link| graph.magnitude(link)).sum::<u64>();
        self.unlist(slot);
        self.magnitudes -= magnitudes(self);
        let point = &mut self.points[slot.index()];
        (point.position, point.weight) = (position, weight);
        self.magnitudes += magnitudes(self);
        self.list(slot);
    }

    /// Enters a point, if it is enabled, in the spatial index and the count of weights.
    fn list(&mut self, slot: Slot) {
        if let Some((indexed, weight)) = self.listing(slot) {
            self.enabled.insert(indexed);
            *self.weights.entry(weight).or_default() += 1;
        }
    }

    /// Undoes [`Self::list`].
    fn unlist(&mut self, slot: Slot) {
        if let Some((indexed, weight)) = self.listing(slot) {
            self.enabled.remove(&indexed);
            if let Some(count @ 2..) = self.weights.remove(&weight) {
                self.weights.insert(weight, count - 1);
            }
        }
    }

    fn listing(&self, slot: Slot) -> Option<(Indexed, u32)> {
        let Waypoint { position, weight, disabled, .. } = self.points[slot.index()];
        let Record { id, rank, .. } = self.records[slot.index()];
        let indexed = Indexed::new(position.into(), (rank, id));
        (!disabled).then_some((indexed, weight.to_bits()))
    }
}
