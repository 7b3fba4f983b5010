//! A planar world, and what it can tell without a search.

use std::collections::BTreeMap;
use std::fmt;

use super::cluster::Cluster;
use super::tiling::Tiling;
use super::{ChunkCoord, ChunkError, ChunkGridDefinition, LeaseAllocator, LeaseOptions};
use crate::budget::Budget;
use crate::error::Error;
use crate::geometry::Cell;
use crate::grid::{CostMapId, Grid, LayerId, Link, Mover, MoverId, Revision, Tile};
use crate::layout::Layout;

/// An endless grid, of which the leased chunks are loaded.
///
/// Columns run along x and rows along z. Paths cross seams as if there were none, and nothing can
/// walk on a chunk that is not loaded. Memory follows the loaded chunks, however far apart.
///
/// ```
/// use gridswarm::chunks::{ChunkGridDefinition, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn};
/// use gridswarm::{Request, Status, Tile};
///
/// let mut world = ChunkWorld::new(ChunkGridDefinition::default(), LeaseOptions::new(), (64, 64))?;
/// let mut source = GeneratedChunks::new(|chunk| Ok(chunk.paste(|_| Tile::OPEN)?));
/// world.update(0.0, &[Pawn::at([0.0, 0.0, 0.0])], &mut source)?;
///
/// assert_eq!(world.solve(&Request::new((-50, 0), (100, 0))).cost(), Some(150.0));
/// let far = world.solve(&Request::new((0, 0), (9_000, 0)).partial(true));
/// assert_eq!((far.status(), far.touches_unloaded()), (Status::Partial, true));
/// # Ok::<(), gridswarm::chunks::ChunkError>(())
/// ```
#[derive(Clone)]
pub struct ChunkWorld {
    pub(super) leases: LeaseAllocator,
    pub(super) tiling: Tiling,
    layout: Layout,
    /// A grid of no cells, with the layers and movers of every cluster's in the same order.
    pub(super) template: Grid,
    pub(super) loaded: BTreeMap<ChunkCoord, LoadedChunk>,
    pub(super) clusters: BTreeMap<ClusterId, Cluster>,
    /// Each grid has those whose ends are within its bounds. Where one is not loaded, it is solid.
    pub(super) links: Vec<Link>,
    /// No chunk has left a grid at a later revision, so one that enters any grid after it makes
    /// that grid newer than every route across the chunk.
    pub(super) revision: Revision,
}

/// A cluster's least chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ClusterId(pub ChunkCoord);

/// What is known of a loaded chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct LoadedChunk {
    pub cluster: ClusterId,
    pub edited: bool,
}

impl ChunkWorld {
    /// A world whose chunks each have this many columns and rows of cells. Nothing is loaded, not
    /// even the anchor, until the first [`update`](Self::update).
    pub fn new(
        definition: ChunkGridDefinition,
        options: LeaseOptions,
        (columns, rows): (u32, u32),
    ) -> Result<Self, ChunkError> {
        let leases = LeaseAllocator::new(definition, options)?;
        if !definition.planar {
            return Err(ChunkError::NotPlanar);
        }
        let ([x, _, z], tiling) = (definition.cell_size, Tiling::new(columns, rows)?);
        let mut template = Grid::new(0, 0)?;
        template.loaded_area_mut();
        Ok(Self {
            leases,
            tiling,
            layout: Layout::new((x / f64::from(columns), z / f64::from(rows)))?,
            template,
            loaded: BTreeMap::new(),
            clusters: BTreeMap::new(),
            links: Vec::new(),
            revision: Revision::default(),
        })
    }

    /// The leases: its definition, and which chunks are loaded.
    pub fn leases(&self) -> &LeaseAllocator {
        &self.leases
    }

    /// Turns cells into positions in metres and back. A point's `y` is the world's z.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The chunk that a cell is in, loaded or not.
    pub fn chunk_of(&self, cell: impl Into<Cell>) -> ChunkCoord {
        self.tiling.chunk(cell.into())
    }

    /// What a cell is, or `None` if it is not loaded.
    pub fn tile(&self, cell: impl Into<Cell>) -> Option<Tile> {
        let cell = cell.into();
        self.grid_at(cell)?.tile(cell)
    }

    /// The grid that holds a loaded cell, and all the loaded chunks connected to it. Use it for
    /// whatever else takes a [`Grid`], and ask again after an update. Its other cells are solid.
    pub fn grid_at(&self, cell: impl Into<Cell>) -> Option<&Grid> {
        self.cluster_at(cell.into()).map(|cluster| &self.clusters[&cluster].grid)
    }

    /// One grid for each set of loaded chunks that are connected by sides or corners.
    pub fn grids(&self) -> impl ExactSizeIterator<Item = &Grid> {
        self.clusters.values().map(|cluster| &cluster.grid)
    }

    /// Adds a layer, as [`Grid::add_layer`] does. It is empty on chunks that are already loaded.
    pub fn add_layer(&mut self, name: &str) -> Result<LayerId, ChunkError> {
        self.add(|grid| grid.add_layer(name))
    }

    /// Adds a cost map, as [`Grid::add_cost_map`] does. It is 0 on chunks that are already loaded.
    pub fn add_cost_map(&mut self, name: &str) -> Result<CostMapId, ChunkError> {
        self.add(|grid| grid.add_cost_map(name))
    }

    /// Adds a mover, as [`Grid::add_mover`] does. Its id holds on every grid of the world.
    pub fn add_mover(&mut self, mover: Mover) -> Result<MoverId, ChunkError> {
        self.add(|grid| grid.add_mover(mover.clone()))
    }

    /// [Prepares](Grid::prepare) every grid. Loading a chunk leaves its grid's index to be
    /// [mended](Self::mend_index), and a grid that is built anew has none.
    pub fn prepare(&mut self) {
        self.clusters.values_mut().for_each(|cluster| cluster.grid.prepare());
    }

    /// [Mends](Grid::mend_index) every grid's index with an equal share of `budget`, and says whether
    /// all are whole.
    pub fn mend_index(&mut self, budget: Budget) -> bool {
        let grids = self.clusters.values_mut().map(|cluster| &mut cluster.grid);
        let worn: Vec<_> =
            grids.filter_map(|grid| (!grid.mend_index(Budget::work(0))).then_some(grid)).collect();
        let share = Budget::work(budget.0.div_ceil(worn.len().max(1) as u64));
        let share = if budget == Budget::UNLIMITED { budget } else { share };
        worn.into_iter().fold(true, |are_whole, grid| grid.mend_index(share) & are_whole)
    }

    /// The bytes that its grids take.
    pub fn memory(&self) -> usize {
        self.grids().map(Grid::memory).sum()
    }

    pub(super) fn cluster_at(&self, cell: Cell) -> Option<ClusterId> {
        self.loaded.get(&self.tiling.chunk(cell)).map(|held| held.cluster)
    }

    /// Every grid takes what the template takes, and gives it the same id.
    pub(super) fn add<Id>(
        &mut self,
        add: impl Fn(&mut Grid) -> Result<Id, Error>,
    ) -> Result<Id, ChunkError> {
        let id = add(&mut self.template)?;
        self.clusters.values_mut().try_for_each(|cluster| add(&mut cluster.grid).map(drop))?;
        Ok(id)
    }
}

impl fmt::Debug for ChunkWorld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("ChunkWorld").field("chunks", &self.loaded.len()))
            .field("clusters", &self.clusters.len())
            .finish_non_exhaustive()
    }
}
