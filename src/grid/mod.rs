//! The world: cells, layers and movers, and what is derived from them.

mod cells;
mod changes;
mod copy;
mod derived;
mod edit;
mod fingerprint;
mod layer;
mod lines;
mod loaded;
mod mover;
mod questions;
mod sight;
mod terrain;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::cells::{Cells, Weights};
pub(crate) use self::changes::Changes;
pub use self::changes::Revision;
pub use self::derived::RegionId;
pub(crate) use self::derived::*;
pub use self::layer::LayerId;
pub(crate) use self::layer::{Layer, LayerCells};
pub(crate) use self::lines::{WideCost, line_cost, to_f64};
pub(crate) use self::loaded::LoadedArea;
pub use self::mover::{Mover, MoverId};
pub(crate) use self::sight::{Opaque, Spot};
pub use self::terrain::{CostMapId, Link, LinkKindId};
pub(crate) use self::terrain::{Payment, Terrain, Values};
use crate::error::{Error, Invalid};
use crate::geometry::{Cell, Rect};
use crate::index::MoverIndex;
use crate::limits::{MAX_LAYERS, MAX_MOVERS, MAX_SIDE, MAX_WEIGHT};
use crate::raster::{Frame, ValuePlane, ensure_memory};

/// What one cell is. A solid cell keeps its weight for when it is opened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Whether it stops movers.
    pub solid: bool,
    /// What the length of a step into it is multiplied by.
    pub weight: f32,
}

impl Tile {
    /// Open ground of weight 1.
    pub const OPEN: Self = Self::weighted(1.0);
    /// A wall.
    pub const SOLID: Self = Self { solid: true, weight: 1.0 };

    /// Open ground of this weight.
    pub const fn weighted(weight: f32) -> Self {
        Self { solid: false, weight }
    }
}

/// A rectangle of cells, the layers over them and the movers on them.
///
/// Every edit keeps all derived data true, so there is nothing to rebuild by hand. A clone is
/// cheap: the two share their cells, and an edit copies only the pieces that it changes.
///
/// ```
/// use gridswarm::{Grid, Rect, Status};
///
/// let mut grid = Grid::new(32, 32)?;
/// grid.fill_solid(Rect::new(10, 0, 1, 31), true);
/// assert_eq!(grid.find_path((0, 0), (20, 0)).status(), Status::Found);
/// grid.set_solid((10, 31), true)?;
/// assert_eq!(grid.find_path((0, 0), (20, 0)).status(), Status::Unreachable);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    cells: Cells,
    mover_maps: Vec<MoverMap>,
    changes: Arc<Changes>,
    /// The last edit to anything but a cost map.
    pub(crate) ground_revision: Revision,
    /// Only the grids of a chunked world have one.
    loaded: Option<Arc<LoadedArea>>,
}

impl Grid {
    /// An open grid whose top-left cell is (0, 0).
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::with_bounds(Rect::new(0, 0, width, height))
    }

    /// An open grid over `bounds`, whose origin may be negative.
    pub fn with_bounds(bounds: Rect) -> Result<Self, Error> {
        Self::try_from_cells(open_cells(bounds)?, Revision::default())
    }

    /// A grid over `bounds` whose cells come from `tile`, row by row.
    pub fn from_fn(bounds: Rect, tile: impl FnMut(Cell) -> Tile) -> Result<Self, Error> {
        let mut cells = open_cells(bounds)?;
        cells.paste(cells.frame.all(), tile)?;
        Self::try_from_cells(cells, Revision::default())
    }

    /// A grid over `bounds` whose cells are `tiles`, row by row.
    pub fn from_slice(bounds: Rect, tiles: &[Tile]) -> Result<Self, Error> {
        if tiles.len() as u64 != bounds.area() {
            return Err(Error::ValueCount { given: tiles.len(), cells: bounds.area() });
        }
        let mut tiles = tiles.iter().copied();
        Self::from_fn(bounds, |_| tiles.next().unwrap_or(Tile::OPEN))
    }

    /// The same as [`Self::from_cells`], if there is memory for it.
    pub(crate) fn try_from_cells(cells: Cells, revision: Revision) -> Result<Self, Error> {
        ensure_memory(MoverMap::estimate(&Mover::new(), cells.frame))?;
        Ok(Self::from_cells(cells, revision))
    }

    /// A grid with the default mover alone.
    pub(crate) fn from_cells(cells: Cells, revision: Revision) -> Self {
        let mover_maps = vec![MoverMap::new(MoverId::DEFAULT, Mover::new(), &cells, revision)];
        Self {
            changes: Arc::new(Changes::new(cells.frame, revision)),
            ground_revision: revision,
            cells,
            mover_maps,
            loaded: None,
        }
    }

    /// The cells it covers.
    pub fn bounds(&self) -> Rect {
        self.cells.frame.0
    }

    /// Rises with every edit that touches a cell.
    pub fn revision(&self) -> Revision {
        self.changes.latest()
    }

    /// Adds an empty layer, or finds the one that has this name.
    pub fn add_layer(&mut self, name: &str) -> Result<LayerId, Error> {
        if let Some(id) = self.layer(name) {
            return Ok(id);
        }
        if self.cells.layers.len() == MAX_LAYERS {
            return Err(Error::TOO_MANY_LAYERS);
        }
        let layer = Layer::new(self.cells.layers.len(), name, self.cells.frame);
        Ok(self.cells.layers.push_mut(layer).id)
    }

    /// The layer that has this name.
    pub fn layer(&self, name: &str) -> Option<LayerId> {
        self.layers().find_map(|(id, other)| (other == name).then_some(id))
    }

    /// Every layer and its name, oldest first.
    pub fn layers(&self) -> impl Iterator<Item = (LayerId, &str)> {
        self.cells.layers.iter().map(|layer| (layer.id, &*layer.name))
    }

    /// Adds a mover, or finds an equal one. Each costs about 2.5 bytes a cell, up to 4 more with
    /// layer costs, and its share of every edit that concerns it.
    pub fn add_mover(&mut self, mut mover: Mover) -> Result<MoverId, Error> {
        mover.cell_aspect = mover.cell_aspect.or(self.mover_maps[0].mover.cell_aspect);
        if let Some((id, _)) = self.movers().find(|&(_, other)| *other == mover) {
            return Ok(id);
        }
        if mover.size.0 == 0 || mover.size.1 == 0 {
            return Err(Error::EmptyUnit);
        }
        if mover.layers().any(|layer| self.cells.layer(layer).is_none()) {
            return Err(Invalid::ForeignLayer.into());
        }
        mover.layer_costs.values().try_for_each(|&factor| checked_weight(factor).map(drop))?;
        mover.check_climbing()?;
        mover.check_cell_aspect()?;
        if !mover.skips.iter().all(|&kind| self.cells.terrain.has_link_kind(kind)) {
            return Err(Invalid::ForeignLinkKind.into());
        }
        if self.mover_maps.len() == MAX_MOVERS {
            return Err(Error::TooMany { what: "different movers", most: MAX_MOVERS });
        }
        ensure_memory(MoverMap::estimate(&mover, self.cells.frame))?;
        let id = MoverId::new(self.mover_maps.len(), &mover);
        self.mover_maps.push(MoverMap::new(id, mover, &self.cells, self.revision()));
        Ok(id)
    }

    /// Drops every mover but the default one, with its memory and its part of the index. Their ids
    /// are then as those of another grid.
    #[doc(hidden)]
    pub fn forget_movers(&mut self) {
        self.mover_maps.truncate(1);
    }

    /// The height of a cell divided by its width, for every mover that does not have
    /// [its own](Mover::cell_aspect). It is 1 unless it is set, as loading a raster does.
    pub fn cell_aspect(&self) -> f32 {
        self.mover_maps[0].mover.vertical() as f32
    }

    /// Sets that. It belongs before movers are added: a change drops the index and every mover but
    /// the default one, and fields that were computed before do not notice it.
    pub fn set_cell_aspect(&mut self, aspect: f32) -> Result<(), Error> {
        let mut mover = Mover::new();
        mover.cell_aspect = Some(aspect).filter(|&aspect| aspect != 1.0);
        mover.check_cell_aspect()?;
        if aspect != self.cell_aspect() {
            self.mover_maps.truncate(1);
            (self.mover_maps[0].mover, self.mover_maps[0].index) = (Arc::new(mover), None);
        }
        Ok(())
    }

    /// The definition of a mover of this grid.
    pub fn mover(&self, id: MoverId) -> Option<&Mover> {
        self.mover_map(id).ok().map(|mover_map| &*mover_map.mover)
    }

    /// Every mover, the default one first.
    pub fn movers(&self) -> impl Iterator<Item = (MoverId, &Mover)> {
        self.mover_maps.iter().map(|mover_map| (mover_map.id, &*mover_map.mover))
    }

    /// The bytes that its planes take, shared or not, without the prepared index.
    pub fn memory(&self) -> usize {
        let Cells { solid, weights, layers, terrain, .. } = &self.cells;
        let weights = weights.as_ref().map_or(0, ValuePlane::memory);
        solid.memory()
            + layers.iter().map(|layer| layer.cells.plane().memory()).sum::<usize>()
            + weights
            + terrain.memory()
            + self.mover_maps.iter().map(MoverMap::memory).sum::<usize>()
    }
}

impl Grid {
    /// Panics unless everything that edits have kept up equals what is derived afresh from the
    /// cells. It is for tests, and takes as long as building the grid.
    #[doc(hidden)]
    pub fn validate(&self) {
        self.cells.layers.iter().for_each(|layer| layer.cells.validate(self.cells.frame));
        self.mover_maps.iter().for_each(|mover_map| mover_map.validate(&self.cells));
        for view in self.movers().filter_map(|(id, _)| self.view(id).ok()) {
            let fresh =
                Passages::new(view.region_map(), view.links().map(|(from, to, _)| [from, to]));
            assert!(view.passages().is_none_or(|kept| *kept == fresh), "the passages");
        }
    }
}

/// What the rest of the crate may read and replace.
impl Grid {
    pub(crate) fn cells(&self) -> &Cells {
        &self.cells
    }

    pub(crate) fn mover_maps(&self) -> &[MoverMap] {
        &self.mover_maps
    }

    /// The index of each mover, which must be true of its ground.
    pub(crate) fn indexes_mut(&mut self) -> impl Iterator<Item = &mut Option<Arc<MoverIndex>>> {
        self.mover_maps.iter_mut().map(|mover_map| &mut mover_map.index)
    }

    pub(crate) fn set_index(&mut self, mover: usize, index: MoverIndex) {
        self.mover_maps[mover].index = Some(Arc::new(index));
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Grid").field("bounds", &self.bounds()))
            .field("revision", &self.revision())
            .finish_non_exhaustive()
    }
}

/// Open cells without layers, or why there can be none over `bounds`.
pub(crate) fn open_cells(bounds: Rect) -> Result<Cells, Error> {
    if bounds.width > MAX_SIDE || bounds.height > MAX_SIDE {
        return Err(Error::GridTooLarge { width: bounds.width, height: bounds.height });
    }
    if bounds.right().max(bounds.bottom()) > i64::from(i32::MAX) + 1 {
        return Err(Error::PastLastCoordinate(bounds));
    }
    Ok(Cells::new(Frame(bounds)))
}

/// The weight, with −0 turned into 0.
pub(crate) fn checked_weight(weight: f32) -> Result<f32, Error> {
    if (0.0..=MAX_WEIGHT).contains(&weight) { Ok(weight + 0.0) } else { Err(Error::Weight(weight)) }
}
