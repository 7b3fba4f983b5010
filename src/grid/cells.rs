//! What the caller has put on the grid, and what it means to a mover.

use super::layer::{Layer, LayerId};
use super::mover::Mover;
use super::{Terrain, Tile, Touched, checked_weight};
use crate::error::Error;
use crate::geometry::Cell;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Span, ValuePlane, bit_range, ensure_memory};

/// A weight for each cell. It exists only once some weight differs from 1.
pub(crate) type Weights = Option<ValuePlane>;

/// The planes that everything else is derived from.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub frame: Frame,
    pub solid: BitPlane,
    pub weights: Weights,
    pub layers: Vec<Layer>,
    pub terrain: Terrain,
}

impl Cells {
    /// Open cells of weight 1, without layers.
    pub fn new(frame: Frame) -> Self {
        let (solid, terrain) = (BitPlane::new(frame), Terrain::default());
        Self { frame, solid, weights: None, layers: Vec::new(), terrain }
    }

    pub fn layer(&self, id: LayerId) -> Option<&Layer> {
        self.layers.get(usize::from(id.index)).filter(|layer| layer.id == id)
    }

    fn plane(&self, id: LayerId) -> &BitPlane {
        self.layers[usize::from(id.index)].cells.plane()
    }

    pub fn tile(&self, cell: Cell) -> Option<Tile> {
        let pos = self.frame.pos(cell)?;
        Some(Tile { solid: self.solid.get(pos), weight: self.weight(pos) })
    }

    pub fn in_layer(&self, id: LayerId, cell: Cell) -> bool {
        let (layer, pos) = (self.layer(id), self.frame.pos(cell));
        layer.zip(pos).is_some_and(|(layer, pos)| layer.cells.plane().get(pos))
    }

    pub fn weight(&self, pos: Pos) -> f32 {
        self.weights.as_ref().map_or(1.0, |weights| weights.get(pos))
    }

    /// Replaces the tiles of `span`, which is inside, row by row from `tile`, and says what changed.
    /// An error, or a `tile` that panics, changes nothing.
    pub fn paste(
        &mut self,
        span: Span,
        mut tile: impl FnMut(Cell) -> Tile,
    ) -> Result<Touched, Error> {
        if span.rows().len() <= SECTOR as usize {
            return self.paste_band(span, tile);
        }
        // Band by band on a clone, so that no second copy of all the weights is held.
        let (solid, weights) = (self.solid.clone(), self.weights.clone());
        let (mut pasted, mut touched) = (Self::new(self.frame), Touched::default());
        (pasted.solid, pasted.weights) = (solid, weights);
        let mut reserved = false;
        for band in span.bands() {
            let Touched { passage, weights, .. } = pasted.paste_band(band, &mut tile)?;
            touched.passage |= passage;
            touched.weights |= weights;
            if weights && band.bottom < span.bottom && !reserved {
                ensure_memory(span.area() * size_of::<f32>() as u64)?;
                reserved = true;
            }
        }
        (self.solid, self.weights) = (pasted.solid, pasted.weights);
        Ok(touched)
    }

    fn paste_band(
        &mut self,
        span: Span,
        mut tile: impl FnMut(Cell) -> Tile,
    ) -> Result<Touched, Error> {
        let mut weights = Vec::with_capacity(span.area() as usize);
        let solid = BitPlane::pack(span, |pos| {
            let Tile { solid, weight } = tile(self.frame.cell(pos));
            weights.push(weight);
            solid
        });
        let weighted = self.weights.is_some() || weights.iter().any(|&weight| weight != 1.0);
        for weight in weights.iter_mut().filter(|_| weighted) {
            *weight = checked_weight(*weight)?;
        }
        Ok(Touched {
            passage: self.solid.unpack(span, &solid),
            weights: weighted && self.edit_weights(|plane| plane.copy_from(span, &weights)),
            ..Touched::default()
        })
    }

    /// Applies `edit`, which says whether it changed a weight, and says the same.
    pub fn edit_weights(&mut self, edit: impl FnOnce(&mut ValuePlane) -> bool) -> bool {
        if let Some(weights) = &mut self.weights {
            return edit(weights);
        }
        let mut weights = ValuePlane::ones(self.frame);
        self.weights = edit(&mut weights).then_some(weights);
        self.weights.is_some()
    }

    /// A cell's weight times `mover`'s costs for the layers on it.
    pub fn weight_for(&self, mover: &Mover, pos: Pos) -> f32 {
        let factors = mover.layer_costs.iter().filter(|&(&id, _)| self.plane(id).get(pos));
        let product = factors.fold(
            if mover.flies { 1.0 } else { f64::from(self.weight(pos)) },
            |product, (_, &factor)| (product * f64::from(factor)).min(f64::MAX),
        );
        (product as f32).min(f32::MAX)
    }

    /// Writes where `mover` can stand within `span`, and says whether that changed.
    pub fn derive_stand(&self, mover: &Mover, span: Span, stand: &mut BitPlane) -> bool {
        let height = mover.size.1 as usize;
        let (mut changed, mut wide_enough) = (false, Vec::new());
        for sector in span.sectors() {
            let part = span.intersection(sector.span());
            let covered = self.frame.clip(part.covered_by(mover.size));
            wide_enough.clear();
            wide_enough.extend(covered.rows().map(|y| self.row_fits(mover, sector.x, y)));
            let mut footprints = wide_enough.windows(height);
            changed |= stand.write(part, |_, _| {
                footprints.next().map_or(0, |rows| rows.iter().fold(!0, |a, b| a & b))
            });
        }
        changed
    }

    /// The positions in one word from which a whole row of the unit is passable.
    fn row_fits(&self, mover: &Mover, mut column: u32, y: u32) -> u64 {
        let (mut fits, mut width) = (self.passable(mover, column, y), mover.size.0);
        while width > 1 && fits != 0 {
            // Each round checks up to 64 more cells of the unit's width, by doubling.
            let mut run = u128::from(self.passable(mover, column, y))
                | u128::from(self.passable(mover, column + 1, y)) << 64;
            let (mut length, wanted) = (1, width.min(SECTOR + 1));
            while length < wanted {
                let more = length.min(wanted - length);
                run &= run >> more;
                length += more;
            }
            fits &= run as u64;
            (column, width) = (column + 1, width - (wanted - 1));
        }
        fits
    }

    fn passable(&self, mover: &Mover, column: u32, y: u32) -> u64 {
        let union = |layers: &std::collections::BTreeSet<LayerId>| {
            layers.iter().fold(0, |word, &id| word | self.plane(id).word(column, y))
        };
        let inside = bit_range(0, self.frame.all().right - i64::from(column * SECTOR));
        let allowed = if mover.confined_to.is_empty() { inside } else { union(&mover.confined_to) };
        let solid = if mover.flies { 0 } else { self.solid.word(column, y) };
        allowed & (!solid | union(&mover.crosses)) & !union(&mover.blocked_by)
    }
}
