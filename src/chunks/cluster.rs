//! Chunks that touch, and the one grid that holds them.

use std::collections::{BTreeMap, BTreeSet};

use super::tiling::Tiling;
use super::{ChunkCoord, ChunkError};
use crate::geometry::Rect;
use crate::grid::{Cells, Grid, Link, Revision};
use crate::limits::MAX_SIDE;
use crate::raster::SECTOR;
use crate::sorting::{inserted, sort_by_number};

/// Chunks that are connected by sides or corners, and fit one grid.
#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub chunks: BTreeSet<ChunkCoord>,
    /// The least rectangle round their cells.
    pub hull: Rect,
}

impl Shape {
    /// Divides chunks into connected shapes, the largest first.
    pub fn divide(
        mut chunks: BTreeSet<ChunkCoord>,
        tiling: Tiling,
    ) -> Result<Vec<Self>, ChunkError> {
        let mut shapes = Vec::new();
        while let Some(first) = chunks.pop_first() {
            let (mut members, mut next, mut low, mut high) = (vec![first], 0, first, first);
            while let Some(&chunk) = members.get(next) {
                (low.z, high.x, high.z) =
                    (low.z.min(chunk.z), high.x.max(chunk.x), high.z.max(chunk.z));
                members.extend(chunk.neighbours().filter(|neighbour| chunks.remove(neighbour)));
                next += 1;
            }
            let width = (high.x.abs_diff(low.x) + 1) * tiling.columns;
            let height = (high.z.abs_diff(low.z) + 1) * tiling.rows;
            if width.max(height) > MAX_SIDE {
                return Err(ChunkError::ClusterTooLarge(first));
            }
            let hull = Rect { width, height, ..tiling.rect(low) };
            shapes.push(Self { chunks: inserted(members), hull });
        }
        sort_by_number(&mut shapes, |shape| u64::MAX - shape.chunks.len() as u64);
        Ok(shapes)
    }

    /// Bounds with room to move: a quarter of the hull all round, and the whole of it on each side
    /// that has advanced from `earlier`. That keeps the cost of rebuilding, spread over the chunks
    /// loaded meanwhile, the same for a cluster of any size.
    pub fn roomy_bounds(&self, earlier: Rect, tiling: Tiling) -> Rect {
        let axis = |first: i32, length: u32, chunk: u32, advanced: [bool; 2]| {
            let [before, after] =
                advanced.map(|far| if far { length } else { (length / 4).max(chunk) });
            // Chunks of whole sectors then lie on the grid's sectors, and a load touches fewest.
            let before = before + (first - before as i32).rem_euclid(SECTOR as i32) as u32;
            let spare = MAX_SIDE - length;
            let before = before.min(spare - after.min(spare / 2));
            (first - before as i32, before + length + after.min(spare - before))
        };
        let hull = self.hull;
        let across = [hull.x < earlier.x, hull.right() > earlier.right()];
        let down = [hull.y < earlier.y, hull.bottom() > earlier.bottom()];
        let (x, width) = axis(hull.x, hull.width, tiling.columns, across);
        let (y, height) = axis(hull.y, hull.height, tiling.rows, down);
        Rect { x, y, width, height }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Cluster {
    pub grid: Grid,
    pub chunks: BTreeSet<ChunkCoord>,
    /// The hull of its chunks when the grid was made.
    pub built_for: Rect,
}

/// The cells of chunks that are about to enter a grid.
pub(super) type Arrivals = BTreeMap<ChunkCoord, Cells>;

impl Cluster {
    /// A grid this many times the size that a shape would get afresh is given up for a smaller one.
    /// Room to move alone never comes to that.
    const MOST_WASTE: u64 = 5;

    /// A new grid for `shape`, with the layers and movers of `template`.
    pub fn build(
        shape: Shape,
        earlier: Option<Rect>,
        arrivals: &Arrivals,
        template: &Grid,
        tiling: Tiling,
        revision: Revision,
    ) -> Self {
        let bounds = shape.roomy_bounds(earlier.unwrap_or(shape.hull), tiling);
        let mut cells = template.cells().blank_like(bounds).expect("a shape fits a grid");
        cells.erase(bounds);
        for chunk in &shape.chunks {
            cells.copy_from(&arrivals[chunk], tiling.rect(*chunk));
        }
        cells.layers.iter_mut().for_each(|layer| layer.revision = revision);
        cells.terrain.cost_maps.iter_mut().for_each(|map| map.revision = revision);
        let mut grid = Grid::from_cells(cells, revision);
        for (_, mover) in template.movers() {
            grid.add_mover(mover.clone()).expect("the template took it");
        }
        let mut cluster = Self { grid, chunks: BTreeSet::new(), built_for: shape.hull };
        cluster.show(shape.chunks, tiling);
        cluster
    }

    /// Gives its grid a link of the world, if both ends are within its bounds.
    pub fn take_link(&mut self, link: Link) {
        if [link.from, link.to].iter().all(|&end| self.grid.bounds().contains(end)) {
            self.grid.add_link(link).expect("the world took it");
        }
    }

    /// Whether its grid can go on as that of `shape`.
    pub fn suits(&self, shape: &Shape, tiling: Tiling) -> bool {
        let (bounds, fresh) = (self.grid.bounds(), shape.roomy_bounds(shape.hull, tiling));
        bounds.intersection(shape.hull) == shape.hull
            && bounds.area() <= Self::MOST_WASTE * fresh.area()
    }

    /// Edits the grid to hold a shape that it suits.
    pub fn reshape(
        &mut self,
        shape: Shape,
        arrivals: &Arrivals,
        tiling: Tiling,
        revision: Revision,
    ) {
        for chunk in self.chunks.symmetric_difference(&shape.chunks) {
            let cells = shape.chunks.contains(chunk).then(|| &arrivals[chunk]);
            self.grid.replace(tiling.rect(*chunk), cells, revision);
        }
        self.show(shape.chunks, tiling);
    }

    /// Tells the grid which of its cells are loaded.
    fn show(&mut self, chunks: BTreeSet<ChunkCoord>, tiling: Tiling) {
        let frame = self.grid.cells().frame;
        let loaded = self.grid.loaded_area_mut();
        for chunk in self.chunks.symmetric_difference(&chunks) {
            loaded.set_loaded(frame.span(tiling.rect(*chunk)), chunks.contains(chunk));
        }
        loaded.rim.clear();
        for &chunk in &chunks {
            let unloaded = chunk.neighbours().filter(|neighbour| !chunks.contains(neighbour));
            loaded
                .rim
                .extend(unloaded.map(|neighbour| frame.span(tiling.border(chunk, neighbour))));
        }
        self.chunks = chunks;
    }
}
