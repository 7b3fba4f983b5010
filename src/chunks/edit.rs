//! Changing a world's loaded cells.

use std::collections::BTreeMap;

use super::world::ClusterId;
use super::{ChunkCoord, ChunkError, ChunkWorld};
use crate::error::Error;
use crate::geometry::{Cell, Rect};
use crate::grid::{CostMapId, Grid, LayerId, Link, Tile, checked_weight};
use crate::limits::MAX_LINKS;
use crate::sorting::inserted;
use crate::vocabulary::Edit;

/// Writes the values of a rectangle to a grid.
type Paste<'a, T> = &'a dyn Fn(&mut Grid, Rect, &[T]) -> Result<(), Error>;

/// Where a cell of `rect` comes among them all, row by row.
fn index_in(rect: Rect, cell: Cell) -> usize {
    cell.y.abs_diff(rect.y) as usize * rect.width as usize + cell.x.abs_diff(rect.x) as usize
}

/// Edits, as on a [`Grid`]. A rectangle is clipped to the loaded chunks, while a single cell
/// outside them is an error.
impl ChunkWorld {
    /// Makes any edit. A link's ends must be loaded, in chunks that are connected. The world keeps
    /// the link, and it can be taken whenever they are so.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), ChunkError> {
        match *edit {
            Edit::Link { from, to, cost, one_way, ref kind } => {
                let cluster = self.cluster_of(from)?;
                if cluster != self.cluster_of(to)? {
                    return Err(ChunkError::NotConnected(from, to));
                } else if 2 * self.links.len() >= MAX_LINKS {
                    return Err(Error::TooMany { what: "links", most: MAX_LINKS / 2 }.into());
                }
                // It is tried here first, so that a refusal leaves no kind on the other grids.
                self.clusters.get_mut(&cluster).expect("it was just found").grid.apply(edit)?;
                let kind =
                    self.add(|grid| grid.add_link_kind(kind.as_deref().unwrap_or("link")))?;
                let link = Link::new(from, to, cost).one_way(one_way).kind(kind);
                self.clusters.values_mut().for_each(|cluster| cluster.take_link(link));
                self.links.push(link);
            }
            Edit::Unlink(one, other) => {
                let ends = [(one, other), (other, one)];
                self.links.retain(|link| !ends.contains(&(link.from, link.to)));
                // A grid that lacks an end refuses, and has no such link.
                self.clusters.values_mut().for_each(|cluster| _ = cluster.grid.apply(edit));
            }
            _ => {
                if matches!(edit, Edit::Mark { .. } | Edit::Paint { .. } | Edit::Stamp { .. }) {
                    // Every grid gains the name, also those that the rectangle misses.
                    self.add(|grid| grid.apply_within(edit, Rect::default()))?;
                }
                let rect = edit.rect().unwrap_or_default();
                self.each_part(rect, &|grid, part| grid.apply_within(edit, part))?;
            }
        }
        Ok(())
    }

    /// Every link that was added and not removed. No chunk holds them, so a game saves them itself.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// Makes one cell solid or open. It keeps its weight.
    pub fn set_solid(&mut self, cell: impl Into<Cell>, solid: bool) -> Result<(), ChunkError> {
        self.fill_solid(self.inside(cell.into())?, solid);
        Ok(())
    }

    /// Sets one cell's weight.
    pub fn set_weight(&mut self, cell: impl Into<Cell>, weight: f32) -> Result<(), ChunkError> {
        self.fill_weight(self.inside(cell.into())?, weight)
    }

    /// Puts one cell in a layer, or takes it out.
    pub fn set_layer(
        &mut self,
        layer: LayerId,
        cell: impl Into<Cell>,
        marked: bool,
    ) -> Result<(), ChunkError> {
        self.fill_layer(layer, self.inside(cell.into())?, marked)
    }

    /// Sets one cell's height.
    pub fn set_height(&mut self, cell: impl Into<Cell>, height: f32) -> Result<(), ChunkError> {
        self.fill_height(self.inside(cell.into())?, height)
    }

    /// Sets one cell's value in a cost map.
    pub fn set_cost(
        &mut self,
        map: CostMapId,
        cell: impl Into<Cell>,
        value: f32,
    ) -> Result<(), ChunkError> {
        self.fill_cost(map, self.inside(cell.into())?, value)
    }

    /// Makes a rectangle solid or open. Its cells keep their weights.
    pub fn fill_solid(&mut self, rect: Rect, solid: bool) {
        let edit = if solid { Edit::Block(rect) } else { Edit::Open(rect) };
        self.apply(&edit).expect("no grid refuses these");
    }

    /// Sets the weight of a rectangle, solid cells included.
    pub fn fill_weight(&mut self, rect: Rect, weight: f32) -> Result<(), ChunkError> {
        self.apply(&Edit::Weigh { rect, weight })
    }

    /// Puts a rectangle in a layer, or takes it out.
    pub fn fill_layer(
        &mut self,
        layer: LayerId,
        rect: Rect,
        marked: bool,
    ) -> Result<(), ChunkError> {
        self.each_part(rect, &|grid, part| grid.fill_layer(layer, part, marked))
    }

    /// Sets the height of a rectangle, solid cells included.
    pub fn fill_height(&mut self, rect: Rect, height: f32) -> Result<(), ChunkError> {
        self.apply(&Edit::Level { rect, height })
    }

    /// Sets the value of a rectangle in a cost map.
    pub fn fill_cost(&mut self, map: CostMapId, rect: Rect, value: f32) -> Result<(), ChunkError> {
        self.each_part(rect, &|grid, part| grid.fill_cost(map, part, value))
    }

    /// Replaces the loaded cells of a rectangle, chunk by chunk from `tile`.
    pub fn paste(&mut self, rect: Rect, tile: impl FnMut(Cell) -> Tile) -> Result<(), ChunkError> {
        let tiles = self.gather(rect, tile);
        tiles.values().flatten().try_for_each(|tile| checked_weight(tile.weight).map(drop))?;
        self.each_gathered(rect, &tiles, &|grid, part, tiles| {
            grid.paste(part, |cell| tiles[index_in(part, cell)])
        })
    }

    /// Sets which loaded cells of a rectangle are in a layer, chunk by chunk from `marked`.
    pub fn paste_layer(
        &mut self,
        layer: LayerId,
        rect: Rect,
        marked: impl FnMut(Cell) -> bool,
    ) -> Result<(), ChunkError> {
        self.each_gathered(rect, &self.gather(rect, marked), &|grid, part, marks| {
            grid.paste_layer(layer, part, |cell| marks[index_in(part, cell)])
        })
    }

    /// Sets the heights of a rectangle from a slice that has one for each of its cells, row by row.
    pub fn paste_heights(&mut self, rect: Rect, heights: &[f32]) -> Result<(), ChunkError> {
        self.paste_values(rect, heights, &|grid, part, heights| grid.paste_heights(part, heights))
    }

    /// The same for its values in a cost map.
    pub fn paste_costs(
        &mut self,
        map: CostMapId,
        rect: Rect,
        values: &[f32],
    ) -> Result<(), ChunkError> {
        self.paste_values(rect, values, &|grid, part, values| grid.paste_costs(map, part, values))
    }

    fn paste_values(
        &mut self,
        rect: Rect,
        values: &[f32],
        paste: Paste<f32>,
    ) -> Result<(), ChunkError> {
        paste(&mut self.template, rect, values)?;
        self.each_gathered(rect, &self.gather(rect, |cell| values[index_in(rect, cell)]), paste)
    }

    /// The values of the part of `rect` in each loaded chunk, by that part's first cell. A paste has
    /// them all before it writes any, so that a refusal or a panic changes nothing.
    fn gather<T>(&self, rect: Rect, mut value: impl FnMut(Cell) -> T) -> BTreeMap<Cell, Vec<T>> {
        let parts = self.loaded.keys().map(|&chunk| rect.intersection(self.tiling.rect(chunk)));
        let with_values = |part: Rect| (part.origin(), part.cells().map(&mut value).collect());
        inserted(parts.filter(|part| !part.is_empty()).map(with_values))
    }

    fn each_gathered<T>(
        &mut self,
        rect: Rect,
        gathered: &BTreeMap<Cell, Vec<T>>,
        paste: Paste<T>,
    ) -> Result<(), ChunkError> {
        self.each_part(rect, &|grid, part| {
            paste(grid, part, if part.is_empty() { &[] } else { &gathered[&part.origin()] })
        })
    }

    fn inside(&self, cell: Cell) -> Result<Rect, ChunkError> {
        self.cluster_of(cell).map(|_| cell.into())
    }

    fn cluster_of(&self, cell: Cell) -> Result<ClusterId, ChunkError> {
        self.cluster_at(cell).ok_or(ChunkError::NotLoaded(cell))
    }

    /// Calls `edit` for the part of `rect` in each loaded chunk.
    fn each_part(
        &mut self,
        rect: Rect,
        edit: &dyn Fn(&mut Grid, Rect) -> Result<(), Error>,
    ) -> Result<(), ChunkError> {
        // The template has no cells to change, but refuses whatever any grid would.
        edit(&mut self.template, Rect::default())?;
        if rect.is_empty() {
            return Ok(());
        }
        let last = |end: i64| i32::try_from(end - 1).unwrap_or(i32::MAX);
        let corners = [rect.origin(), Cell::new(last(rect.right()), last(rect.bottom()))];
        let [low, high]: [ChunkCoord; 2] = corners.map(|corner| self.tiling.chunk(corner));
        for (&chunk, held) in self.loaded.range_mut(low..=high) {
            let part = rect.intersection(self.tiling.rect(chunk));
            if let Some(cluster) = self.clusters.get_mut(&held.cluster).filter(|_| !part.is_empty())
            {
                edit(&mut cluster.grid, part)?;
                held.edited = true;
            }
        }
        Ok(())
    }
}
