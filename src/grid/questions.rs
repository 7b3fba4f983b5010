//! What a grid can tell without a search.

use super::{Grid, Heading, LayerId, MoverId, Passages, RegionId, Revision, Tile, View};
use crate::geometry::{Cell, Direction, Rect};
use crate::raster::Pos;

/// Questions. A mover or layer of another grid can stand nowhere and holds no cell.
impl Grid {
    /// What a cell is, or `None` outside the grid.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<Tile> {
        self.cells.tile(cell.into())
    }

    /// Whether a cell is solid or outside the grid.
    pub fn is_solid(&self, cell: impl Into<Cell>) -> bool {
        self.cells.frame.pos(cell.into()).is_none_or(|pos| self.cells.solid.get(pos))
    }

    /// Whether a cell is in a layer.
    pub fn in_layer(&self, layer: LayerId, cell: impl Into<Cell>) -> bool {
        self.cells.in_layer(layer, cell.into())
    }

    /// Whether a mover fits with its top-left cell at `position`.
    pub fn can_stand(&self, mover: MoverId, position: impl Into<Cell>) -> bool {
        self.locate(mover, position.into()).is_some_and(|(view, pos)| view.can_stand(pos))
    }

    /// What one step costs a mover, or `None` if it cannot take it. Whether it can stand at
    /// `from` is not asked.
    pub fn step_cost(
        &self,
        mover: MoverId,
        from: impl Into<Cell>,
        direction: Direction,
    ) -> Option<f64> {
        let (view, from) = self.locate(mover, from.into())?;
        let cost = || view.step_cost(from, direction);
        view.legal_moves(from).contains(direction).then(|| cost().to_f64())
    }

    /// The region of a position, or `None` if the mover cannot stand there. Links join regions, and
    /// direction is ignored: a plateau and the ground that it drops to are one.
    pub fn region(&self, mover: MoverId, position: impl Into<Cell>) -> Option<RegionId> {
        let (view, pos) = self.locate(mover, position.into())?;
        let region = view.region_map().region(pos)?;
        Some(view.passages().map_or(region, |passages| passages.joined(region)))
    }

    /// Whether a mover can stand at both positions and get from the first to the second.
    pub fn connected(&self, mover: MoverId, one: impl Into<Cell>, other: impl Into<Cell>) -> bool {
        let Ok(view) = self.view(mover) else { return false };
        let region = |cell| view.region_map().region(view.frame.pos(cell)?);
        region(one.into()).zip(region(other.into())).is_some_and(|(from, to)| {
            let leads = |passages: &Passages| {
                passages.includes(&passages.spread(&[from], Heading::Forwards), to)
            };
            from == to || view.passages().is_some_and(leads)
        })
    }

    /// The position nearest to `cell`, as the crow flies, where a mover can stand. The cell may
    /// be outside the grid. Ties go to the topmost, then the leftmost.
    pub fn nearest_free(&self, mover: MoverId, cell: impl Into<Cell>) -> Option<Cell> {
        let View { frame, planes, .. } = self.view(mover).ok()?;
        planes.stand.nearest(frame, frame.span(cell.into())).map(|pos| frame.cell(pos))
    }

    /// Rectangles that cover every cell edited after `revision`, in any layer too: the edits
    /// themselves if there were at most 256, and squares of 64×64 cells otherwise.
    pub fn changes_since(&self, revision: Revision) -> Vec<Rect> {
        self.changes.since(revision)
    }

    /// Like [`changes_since`](Self::changes_since), but the positions where a mover's footing,
    /// weights, slopes or links may have changed. Edits to layers that it does not use are left out.
    pub fn mover_changes_since(&self, mover: MoverId, revision: Revision) -> Vec<Rect> {
        self.mover_map(mover)
            .map_or_else(|_| vec![self.bounds()], |mover_map| mover_map.changes.since(revision))
    }

    fn locate(&self, mover: MoverId, cell: Cell) -> Option<(View<'_>, Pos)> {
        self.view(mover).ok().zip(self.cells.frame.pos(cell))
    }
}
