//! What blocks the view from the centre of one cell to the centre of another.
//!
//! The line is followed cell by cell, as by Amanatides and Woo (1987), but in integers, so that
//! passing exactly through a corner is told from passing near it.

use super::{Cells, Grid, LayerId, LoadedArea};
use crate::error::{Error, Invalid};
use crate::geometry::Cell;
use crate::raster::{Pos, Span};

/// A cell counted from the grid's top-left one, which may be far outside the grid.
pub(crate) type Spot = [i64; 2];

/// The solid cells of a grid, but for those of some layers.
#[derive(Clone, Copy)]
pub(crate) struct Opaque<'a> {
    pub cells: &'a Cells,
    pub loaded: Option<&'a LoadedArea>,
    pub see_through: &'a [LayerId],
}

impl Opaque<'_> {
    #[inline]
    fn blocks(&self, [x, y]: Spot) -> bool {
        let (pos, bounds) = (Pos::new(x as u32, y as u32), self.cells.frame.0);
        let is_clear = |layer: &super::Layer| {
            self.see_through.contains(&layer.id) && layer.cells.plane().get(pos)
        };
        (x as u64) < bounds.width.into()
            && (y as u64) < bounds.height.into()
            && self.cells.solid.get(pos)
            && (self.see_through.is_empty() || !self.cells.layers.iter().any(is_clear))
            && self.loaded.is_none_or(|area| area.loaded.get(pos))
    }

    /// The first cell that blocks the line. Adds the cells passed to `passed`.
    pub fn first_hit(&self, from: Spot, to: Spot, passed: &mut u64) -> Option<Spot> {
        let lengths = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
        let signs = [0, 1].map(|axis| (to[axis] - from[axis]).signum());
        let (long, bounds) = (usize::from(lengths[1] > lengths[0]), self.cells.frame.0);
        // Only the part of the line whose longer axis is beside the grid is followed.
        let side = i64::from([bounds.width, bounds.height][long]);
        let to_edge = |edge: i64| ((edge - from[long]) * signs[long]).clamp(0, lengths[long]);
        let (first, last) = (to_edge(-1).min(to_edge(side)), to_edge(-1).max(to_edge(side)));
        let (along, across) = (i128::from(lengths[long]), i128::from(lengths[1 - long]));
        let aside = match first {
            0 => 0,
            _ => (2 * i128::from(first) * across + along - 1) / (2 * along),
        };
        let mut at = from;
        at[long] += first * signs[long];
        at[1 - long] += aside as i64 * signs[1 - long];
        // Below 0, the line next crosses a border along its longer axis; above 0, one across it.
        let mut lead = ((2 * i128::from(first) + 1) * across - (2 * aside + 1) * along) as i64;
        let moved = |mut at: Spot, axis: usize| {
            at[axis] += signs[axis];
            at
        };
        let end = from[long] + last * signs[long];
        while at[long] != end {
            *passed += 1;
            if lead == 0 && self.blocks(moved(at, 0)) && self.blocks(moved(at, 1)) {
                return Some(moved(at, 0));
            }
            let (goes_along, goes_across) = (lead <= 0, lead >= 0);
            if goes_along {
                (at, lead) = (moved(at, long), lead + 2 * across as i64);
            }
            if goes_across {
                (at, lead) = (moved(at, 1 - long), lead - 2 * along as i64);
            }
            if at != to && self.blocks(at) {
                return Some(at);
            }
        }
        None
    }
}

/// Sight.
impl Grid {
    /// The first solid cell that blocks the view from the centre of one cell to the centre of
    /// another, or `None` if the view is clear.
    ///
    /// A cell blocks if the line crosses its inside. The two ends never do, nor do cells outside
    /// the grid or in a layer of `see_through`. Exactly through a corner, the line is blocked if both
    /// cells beside the corner are solid, and the one in the row that it comes from is named.
    ///
    /// ```
    /// use gridswarm::{Cell, Grid, Rect};
    ///
    /// let mut grid = Grid::new(8, 8)?;
    /// grid.fill_solid(Rect::new(4, 0, 2, 8), true);
    /// assert_eq!(grid.cast_ray((0, 0), (7, 3), &[])?, Some(Cell::new(4, 2)));
    /// assert_eq!(grid.cast_ray((0, 2), (4, 2), &[])?, None);
    /// # Ok::<(), gridswarm::Error>(())
    /// ```
    pub fn cast_ray(
        &self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        see_through: &[LayerId],
    ) -> Result<Option<Cell>, Error> {
        let (cells, frame) = (&self.cells, self.cells.frame);
        if see_through.iter().any(|&layer| cells.layer(layer).is_none()) {
            return Err(Invalid::ForeignLayer.into());
        }
        let spot = |cell: Cell| {
            let Span { left, top, .. } = frame.span(cell);
            [left, top]
        };
        let opaque = Opaque { cells, loaded: self.loaded_area(), see_through };
        let hit = opaque.first_hit(spot(from.into()), spot(to.into()), &mut 0);
        Ok(hit.map(|[x, y]| frame.cell(Pos::new(x as u32, y as u32))))
    }
}
