//! Changing a grid's cells.

use std::sync::Arc;

use super::{Grid, LayerId, Mover, Revision, Tile, Touched, checked_weight};
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Rect};
use crate::raster::{BitPlane, Span, ensure_memory};

/// Edits. A rectangle is clipped to the grid, while a single cell outside it is an error.
impl Grid {
    /// Makes one cell solid or open. It keeps its weight.
    pub fn set_solid(&mut self, cell: impl Into<Cell>, solid: bool) -> Result<(), Error> {
        self.fill_solid(self.inside(cell.into())?, solid);
        Ok(())
    }

    /// Sets one cell's weight, from 0 to [`MAX_WEIGHT`](crate::MAX_WEIGHT).
    pub fn set_weight(&mut self, cell: impl Into<Cell>, weight: f32) -> Result<(), Error> {
        self.fill_weight(self.inside(cell.into())?, weight)
    }

    /// Puts one cell in a layer, or takes it out.
    pub fn set_layer(
        &mut self,
        layer: LayerId,
        cell: impl Into<Cell>,
        marked: bool,
    ) -> Result<(), Error> {
        self.fill_layer(layer, self.inside(cell.into())?, marked)
    }

    /// Makes a rectangle solid or open. Its cells keep their weights.
    pub fn fill_solid(&mut self, rect: Rect, solid: bool) {
        if let Some(span) = self.clipped(rect) {
            let passage = self.cells.solid.fill(span, solid);
            self.commit(span, |_| Touched { passage, ..Touched::default() });
        }
    }

    /// Sets the weight of a rectangle, solid cells included.
    pub fn fill_weight(&mut self, rect: Rect, weight: f32) -> Result<(), Error> {
        let weight = checked_weight(weight)?;
        if let Some(span) = self.clipped(rect) {
            ensure_memory(span.area() * size_of::<f32>() as u64)?;
            let weights = self.cells.edit_weights(|weights| weights.fill(span, weight));
            self.commit(span, |_| Touched { weights, ..Touched::default() });
        }
        Ok(())
    }

    /// Replaces the cells of a rectangle, row by row from `tile`, as one edit.
    pub fn paste(&mut self, rect: Rect, tile: impl FnMut(Cell) -> Tile) -> Result<(), Error> {
        let Some(span) = self.clipped(rect) else { return Ok(()) };
        let touched = self.cells.paste(span, tile)?;
        self.commit(span, |_| touched);
        Ok(())
    }

    /// Puts a rectangle in a layer, or takes it out.
    pub fn fill_layer(&mut self, layer: LayerId, rect: Rect, marked: bool) -> Result<(), Error> {
        self.edit_layer(layer, rect, |plane, span| plane.fill(span, marked))
    }

    /// Sets which cells of a rectangle are in a layer, row by row from `marked`, as one edit.
    pub fn paste_layer(
        &mut self,
        layer: LayerId,
        rect: Rect,
        mut marked: impl FnMut(Cell) -> bool,
    ) -> Result<(), Error> {
        let frame = self.cells.frame;
        self.edit_layer(layer, rect, |plane, span| plane.paste(span, |pos| marked(frame.cell(pos))))
    }

    /// Runs an edit that may add a layer, cost map or kind of link before it is refused.
    pub(crate) fn without_new_names_on_error(
        &mut self,
        edit: &dyn Fn(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (layers, terrain) = (self.cells.layers.len(), &self.cells.terrain);
        let (cost_maps, link_kinds) = (terrain.cost_maps.len(), terrain.link_kinds.len());
        edit(self).inspect_err(|_| {
            self.cells.layers.truncate(layers);
            self.cells.terrain.cost_maps.truncate(cost_maps);
            self.cells.terrain.link_kinds.truncate(link_kinds);
        })
    }

    fn edit_layer(
        &mut self,
        id: LayerId,
        rect: Rect,
        edit: impl FnOnce(&mut BitPlane, Span) -> bool,
    ) -> Result<(), Error> {
        self.cells.layer(id).ok_or(Invalid::ForeignLayer)?;
        if let Some(span) = self.clipped(rect) {
            ensure_memory(span.area() / 4)?;
            let index = usize::from(id.index);
            let changed = self.cells.layers[index].edit(span, |plane| edit(plane, span));
            self.commit(span, |mover| Touched {
                passage: changed
                    && [&mover.blocked_by, &mover.crosses, &mover.confined_to]
                        .iter()
                        .any(|set| set.contains(&id)),
                weights: changed && mover.layer_costs.contains_key(&id),
                ..Touched::default()
            });
            self.cells.layers[index].revision = self.revision();
        }
        Ok(())
    }

    pub(super) fn commit(&mut self, span: Span, touched: impl Fn(&Mover) -> Touched) {
        self.commit_as(Revision(self.revision().0 + 1), span, touched);
    }

    pub(super) fn commit_as(
        &mut self,
        revision: Revision,
        span: Span,
        touched: impl Fn(&Mover) -> Touched,
    ) {
        Arc::make_mut(&mut self.changes).record(revision, span);
        self.ground_revision = revision;
        for mover_map in &mut self.mover_maps {
            mover_map.refresh(&self.cells, span, touched(&mover_map.mover), revision);
        }
    }

    pub(super) fn clipped(&self, rect: Rect) -> Option<Span> {
        let frame = self.cells.frame;
        Some(frame.clip(frame.span(rect))).filter(|span| !span.is_empty())
    }

    pub(super) fn inside(&self, cell: Cell) -> Result<Rect, Error> {
        if self.bounds().contains(cell) { Ok(cell.into()) } else { Err(Error::OutOfBounds(cell)) }
    }
}
