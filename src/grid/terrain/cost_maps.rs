//! Named arrays of extra cost, which only the requests that pay them read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Allowed, Terrain, Values};
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Point, Rect};
use crate::grid::fingerprint::Fingerprint;
use crate::grid::{Cells, Grid, Revision};
use crate::limits::{MAX_COST_MAPS, MAX_SIDE, MAX_WEIGHT};
use crate::raster::{Frame, ValuePlane};

/// Names one cost map of a grid and of its clones.
///
/// An id is the map's place and a hash of its name, so grids that add the same cost maps in the
/// same order agree on ids, on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CostMapId {
    pub(crate) index: u16,
    name: Fingerprint,
}

/// A cost map that a request pays, and the factor.
pub(crate) type Payment = (CostMapId, f32);

#[derive(Clone, Debug)]
pub(crate) struct CostMap {
    pub id: CostMapId,
    pub name: Arc<str>,
    /// The last edit to it.
    pub revision: Revision,
    pub values: ValuePlane,
}

impl CostMap {
    pub(super) fn blank_like(&self, frame: Frame) -> Self {
        Self { values: ValuePlane::zeros(frame), ..self.clone() }
    }
}

impl Terrain {
    #[inline]
    pub fn cost_map(&self, id: CostMapId) -> Option<&CostMap> {
        self.cost_maps.get(usize::from(id.index)).filter(|map| map.id == id)
    }
}

impl Cells {
    pub fn cost_map_named(&self, name: &str) -> Option<CostMapId> {
        self.terrain.cost_maps.iter().find(|map| *map.name == *name).map(|map| map.id)
    }

    pub fn add_cost_map(&mut self, name: &str) -> Result<CostMapId, Error> {
        if let Some(id) = self.cost_map_named(name) {
            return Ok(id);
        }
        let maps = &mut self.terrain.cost_maps;
        if maps.len() == MAX_COST_MAPS {
            return Err(Error::TooMany { what: "cost maps", most: MAX_COST_MAPS });
        }
        let id = CostMapId { index: maps.len() as u16, name: Fingerprint::of(&name) };
        let values = ValuePlane::zeros(self.frame);
        maps.push(CostMap { id, name: name.into(), revision: Revision::default(), values });
        Ok(id)
    }

    pub fn cost_at(&self, map: CostMapId, cell: Cell) -> Option<f32> {
        Some(self.terrain.cost_map(map)?.values.get(self.frame.pos(cell)?))
    }

    /// Says whether a value changed.
    pub fn write_costs(
        &mut self,
        map: CostMapId,
        rect: Rect,
        values: Values,
    ) -> Result<bool, Error> {
        const COSTS: Allowed = Allowed { signed: false, most: MAX_WEIGHT, refusal: Error::Weight };
        self.terrain.cost_map(map).ok_or(Invalid::ForeignCostMap)?;
        let plane = &mut self.terrain.cost_maps[usize::from(map.index)].values;
        values.write(&COSTS, plane, self.frame, rect)
    }
}

/// Cost maps: threat, influence, nearness to walls. Each cell has a value from 0 to
/// [`MAX_WEIGHT`](crate::MAX_WEIGHT), which only a request that [pays](crate::Request::pays) the map
/// adds to the cell's weight. Writing one is a copy: nothing is derived from it, and the index stays
/// in use. A rectangle is clipped to the grid, while a single cell outside it is an error.
impl Grid {
    /// Adds a cost map of zeros, or finds the one that has this name.
    pub fn add_cost_map(&mut self, name: &str) -> Result<CostMapId, Error> {
        self.cells.add_cost_map(name)
    }

    /// The cost map that has this name.
    pub fn cost_map(&self, name: &str) -> Option<CostMapId> {
        self.cells.cost_map_named(name)
    }

    /// Every cost map and its name, oldest first.
    pub fn cost_maps(&self) -> impl Iterator<Item = (CostMapId, &str)> {
        self.cells.terrain.cost_maps.iter().map(|map| (map.id, &*map.name))
    }

    /// A cell's value, or `None` outside the grid and for a cost map of another grid.
    pub fn cost_at(&self, map: CostMapId, cell: impl Into<Cell>) -> Option<f32> {
        self.cells.cost_at(map, cell.into())
    }

    /// Sets one cell's value.
    pub fn set_cost(
        &mut self,
        map: CostMapId,
        cell: impl Into<Cell>,
        value: f32,
    ) -> Result<(), Error> {
        self.fill_cost(map, self.inside(cell.into())?, value)
    }

    /// Sets the value of a rectangle.
    pub fn fill_cost(&mut self, map: CostMapId, rect: Rect, value: f32) -> Result<(), Error> {
        self.write_costs(map, rect, Values::Same(value))
    }

    /// Sets the values of a rectangle from a slice that has one for each of its cells, row by row.
    pub fn paste_costs(&mut self, map: CostMapId, rect: Rect, values: &[f32]) -> Result<(), Error> {
        self.write_costs(map, rect, Values::Each(values))
    }

    /// The last edit that a request could notice if it pays only `maps`: one to those, or to anything
    /// but a cost map. If an answer's revision is no earlier, asking again finds nothing cheaper.
    /// Unlike [`changes_since`](Self::changes_since), this is the same on a restored grid.
    ///
    /// ```
    /// let mut grid = gridswarm::Grid::new(9, 9)?;
    /// let (threat, before) = (grid.add_cost_map("threat")?, grid.revision());
    /// grid.set_cost(threat, (4, 4), 2.0)?;
    /// assert!(grid.revision_paying([]) <= before && grid.revision_paying([threat]) > before);
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn revision_paying(&self, maps: impl IntoIterator<Item = CostMapId>) -> Revision {
        let maps = maps.into_iter().filter_map(|map| self.cells.terrain.cost_map(map));
        maps.map(|map| map.revision).fold(self.ground_revision, Revision::max)
    }

    /// Adds a disc, such as a tower's threat: `value` at `centre`, falling off evenly to nothing at
    /// `radius` cells from it. Sums are kept from 0 to [`MAX_WEIGHT`], so the same stamp with the
    /// value negated takes it away again, but for rounding.
    pub fn stamp_cost(
        &mut self,
        map: CostMapId,
        centre: impl Into<Cell>,
        radius: f64,
        value: f32,
    ) -> Result<(), Error> {
        self.stamp_within(self.bounds(), map, (centre.into(), radius), value)
    }

    pub(crate) fn stamp_within(
        &mut self,
        area: Rect,
        map: CostMapId,
        (centre, radius): (Cell, f64),
        value: f32,
    ) -> Result<(), Error> {
        if !(radius > 0.0 && radius <= f64::from(MAX_SIDE)) {
            return Err(Error::value("radius", "above 0 and at most 16384", &radius.to_string()));
        }
        crate::grid::checked_weight(value.abs())?;
        let rect =
            Rect::round(centre, radius as u32).intersection(area).intersection(self.bounds());
        let point = |cell: Cell| Point::new(cell.x.into(), cell.y.into());
        let stamped = |cell| {
            let share = (1.0 - point(cell).distance(point(centre)) / radius).max(0.0) as f32;
            (self.cost_at(map, cell).unwrap_or(0.0) + share * value).clamp(0.0, MAX_WEIGHT)
        };
        self.paste_costs(map, rect, &rect.cells().map(stamped).collect::<Vec<_>>())
    }

    fn write_costs(&mut self, map: CostMapId, rect: Rect, values: Values) -> Result<(), Error> {
        self.cells.write_costs(map, rect, values)?;
        if let Some(span) = self.clipped(rect) {
            let revision = Revision(self.revision().0 + 1);
            Arc::make_mut(&mut self.changes).record(revision, span);
            self.cells.terrain.cost_maps[usize::from(map.index)].revision = revision;
        }
        Ok(())
    }
}
