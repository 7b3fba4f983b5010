//! Grids that show the loaded part of an endless world.

use std::sync::Arc;

use super::{Cells, Grid, Layer, Revision, Terrain, Touched, open_cells};
use crate::error::Error;
use crate::geometry::Rect;
use crate::raster::{BitPlane, Frame, SECTOR, Span, ValuePlane};

/// Which cells of a grid are loaded. The others are solid and in no layer, so that no mover can
/// stand on one, and count as outside the grid.
#[derive(Clone, Debug)]
pub(crate) struct LoadedArea {
    pub loaded: BitPlane,
    /// The loaded cells that are next to an unloaded one, inside the grid or not.
    pub rim: Vec<Span>,
}

impl LoadedArea {
    /// An area in which nothing is loaded.
    pub fn new(frame: Frame) -> Self {
        Self { loaded: BitPlane::new(frame), rim: Vec::new() }
    }

    pub fn set_loaded(&mut self, span: Span, loaded: bool) {
        self.loaded.fill(span, loaded);
    }

    /// Whether every cell of `span`, which is inside the grid, is loaded.
    pub fn shows(&self, span: Span) -> bool {
        span.sectors().all(|sector| {
            let (columns, part) = (span.columns_in(sector), span.intersection(sector.span()));
            part.rows().all(|y| self.loaded.word(sector.x, y) & columns == columns)
        })
    }
}

impl Cells {
    /// Open cells over `bounds`, with the same layers and cost maps as these, empty.
    pub fn blank_like(&self, bounds: Rect) -> Result<Self, Error> {
        let frame = Frame(bounds);
        let open = open_cells(bounds)?;
        let layers = self.layers.iter().enumerate();
        let layers = layers.map(|(index, layer)| Layer::new(index, &layer.name, frame)).collect();
        Ok(Self { layers, terrain: self.terrain.blank_like(frame), ..open })
    }

    /// Makes `rect`, which is inside, solid and of height 0, and takes it out of every layer.
    pub fn erase(&mut self, rect: Rect) {
        let span = self.frame.span(rect);
        self.solid.fill(span, true);
        self.terrain.heights.iter_mut().for_each(|heights| _ = heights.fill(span, 0.0));
        for layer in &mut self.layers {
            layer.edit(span, |plane| plane.fill(span, false));
        }
    }

    /// Copies `rect`, which is inside both and here in no layer.
    pub fn copy_from(&mut self, other: &Self, rect: Rect) {
        let (to, from) = (self.frame.span(rect), other.frame.span(rect));
        copy_bits(&mut self.solid, to, &other.solid, from);
        for layer in &mut self.layers {
            let plane = other.layer(layer.id).map(|layer| layer.cells.plane());
            if let Some(bits) = plane.filter(|plane| plane.any(from)) {
                layer.edit(to, |plane| copy_bits(plane, to, bits, from));
            }
        }
        let values = |given: &ValuePlane| {
            let mut values = Vec::with_capacity(rect.area() as usize);
            let rows = from.rows().flat_map(|y| given.row(y, from.columns()));
            rows.for_each(|part| values.extend_from_slice(part));
            values
        };
        match &other.weights {
            Some(given) => _ = self.edit_weights(|weights| weights.copy_from(to, &values(given))),
            None => _ = self.weights.as_mut().map(|weights| weights.fill(to, 1.0)),
        }
        let (Terrain { heights, cost_maps, .. }, given) = (&mut self.terrain, &other.terrain);
        if given.heights.is_some() {
            heights.get_or_insert_with(|| ValuePlane::zeros(self.frame));
        }
        let maps = cost_maps
            .iter_mut()
            .map(|map| (&mut map.values, given.cost_map(map.id).map(|given| &given.values)));
        for (plane, given) in maps.chain(heights.as_mut().map(|all| (all, given.heights.as_ref())))
        {
            match given {
                Some(given) => plane.copy_from(to, &values(given)),
                None => plane.fill(to, 0.0),
            };
        }
    }
}

/// Copies a word at a time between spans of one size, however each is aligned.
fn copy_bits(target: &mut BitPlane, to: Span, source: &BitPlane, from: Span) -> bool {
    target.write(to, |column, y| {
        let left = i64::from(column * SECTOR) - to.left + from.left;
        // A column of −1 wraps to one outside the plane, which reads as clear.
        let (column, shift) =
            (left.div_euclid(SECTOR.into()) as u32, left.rem_euclid(SECTOR.into()));
        let row = (i64::from(y) - to.top + from.top) as u32;
        let pair = u128::from(source.word(column, row))
            | u128::from(source.word(column.wrapping_add(1), row)) << SECTOR;
        (pair >> shift) as u64
    })
}

impl Grid {
    /// Which cells are loaded, if it is a grid of a chunked world.
    pub(crate) fn loaded_area(&self) -> Option<&LoadedArea> {
        self.loaded.as_deref()
    }

    /// The same to change. It makes this a grid of a chunked world, with nothing loaded.
    pub(crate) fn loaded_area_mut(&mut self) -> &mut LoadedArea {
        let frame = self.cells.frame;
        Arc::make_mut(self.loaded.get_or_insert_with(|| Arc::new(LoadedArea::new(frame))))
    }

    /// Fills the unloaded `rect` from `cells`, or unloads it without any, as the edit `revision`.
    /// That is later than the grid's own.
    pub(crate) fn replace(&mut self, rect: Rect, cells: Option<&Cells>, revision: Revision) {
        match cells {
            Some(cells) => self.cells.copy_from(cells, rect),
            None => self.cells.erase(rect),
        }
        let touched =
            Touched { passage: true, weights: cells.is_some(), heights: true, links: false };
        self.commit_as(revision, self.cells.frame.span(rect), |_| touched);
        self.cells.layers.iter_mut().for_each(|layer| layer.revision = revision);
        self.cells.terrain.cost_maps.iter_mut().for_each(|map| map.revision = revision);
    }
}
