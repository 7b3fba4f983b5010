//! One chunk's cells, on their way between a source and a world.

use super::ChunkCoord;
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Rect};
use crate::grid::{Cells, CostMapId, LayerId, Tile, Values};

/// The tiles, layers, heights and cost maps of one chunk, addressed by the world's own cells. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Chunk {
    pub(super) coord: ChunkCoord,
    pub(super) cells: Cells,
    pub(super) edited: bool,
}

impl Chunk {
    /// Which chunk it is.
    pub fn coord(&self) -> ChunkCoord {
        self.coord
    }

    /// The cells it covers.
    pub fn bounds(&self) -> Rect {
        self.cells.frame.0
    }

    /// Whether an edit to the world has covered any of its cells since it was last loaded.
    pub fn is_edited(&self) -> bool {
        self.edited
    }

    /// What a cell is, or `None` outside the chunk.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<Tile> {
        self.cells.tile(cell.into())
    }

    /// Every layer of the world, and its name.
    pub fn layers(&self) -> impl Iterator<Item = (LayerId, &str)> {
        self.cells.layers.iter().map(|layer| (layer.id, &*layer.name))
    }

    /// The layer that has this name.
    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.layers().find(|&(_, other)| other == name).map(|(id, _)| id)
    }

    /// Whether a cell is in the chunk and in a layer.
    pub fn in_layer(&self, layer: LayerId, cell: impl Into<Cell>) -> bool {
        self.cells.in_layer(layer, cell.into())
    }

    /// A cell's height, which is 0 at first and outside the chunk.
    pub fn height(&self, cell: impl Into<Cell>) -> f32 {
        self.cells.height(cell.into())
    }

    /// A cell's value, or `None` outside the chunk and for a cost map that the world does not have.
    pub fn cost_at(&self, map: CostMapId, cell: impl Into<Cell>) -> Option<f32> {
        self.cells.cost_at(map, cell.into())
    }

    /// Replaces every height from a slice that has one for each cell, row by row.
    pub fn paste_heights(&mut self, heights: &[f32]) -> Result<(), Error> {
        self.cells.write_heights(self.bounds(), Values::Each(heights)).map(drop)
    }

    /// Replaces every value of a cost map from a slice that has one for each cell, row by row.
    pub fn paste_costs(&mut self, map: CostMapId, values: &[f32]) -> Result<(), Error> {
        self.cells.write_costs(map, self.bounds(), Values::Each(values)).map(drop)
    }

    /// Replaces every tile, row by row from `tile`.
    pub fn paste(&mut self, tile: impl FnMut(Cell) -> Tile) -> Result<(), Error> {
        let mut cells = Cells { weights: None, ..self.cells.clone() };
        cells.paste(cells.frame.all(), tile)?;
        self.cells = cells;
        Ok(())
    }

    /// Sets which cells are in a layer, row by row from `marked`.
    pub fn paste_layer(
        &mut self,
        layer: LayerId,
        mut marked: impl FnMut(Cell) -> bool,
    ) -> Result<(), Error> {
        let frame = self.cells.frame;
        self.cells.layer(layer).ok_or(Invalid::ForeignLayer)?;
        self.cells.layers[usize::from(layer.index)]
            .edit(frame.all(), |plane| plane.paste(frame.all(), |pos| marked(frame.cell(pos))));
        Ok(())
    }
}
