//! Godot's `AStarGrid2D`, with its names and its rules, on this engine.

mod jump;
mod nearest;
mod paths;
mod points;
mod policy;
mod query;

use std::fmt;

pub use self::points::PointData;
pub use self::policy::DiagonalMode;
use self::policy::Policy;
use crate::error::Error;
use crate::geometry::{Cell, Point, Rect};
use crate::grid::{Grid, MoverId, Revision, open_cells};
use crate::layout::{CellShape, Layout};

/// A grid with the properties, methods and life cycle of Godot's class of this name.
///
/// Set the geometry, call [`update`](Self::update), add obstacles and weights, then ask for paths.
/// Where the original logs an error and returns a fallback, this returns an [`Error`]. Any number
/// of threads may search it at once, and [`grid`](Self::grid) opens the rest of the library.
///
/// ```
/// use gridswarm::{AStarGrid2D, Cell, Point, Rect};
///
/// let mut astar = AStarGrid2D::new();
/// astar.set_region(Rect::new(0, 0, 32, 32));
/// astar.set_cell_size((16.0, 16.0))?;
/// astar.update()?;
/// astar.set_point_solid((1, 0), true)?;
/// assert_eq!(astar.get_id_path((0, 0), (2, 0), false)?[1], Cell::new(1, 1));
/// assert_eq!(astar.get_point_path((0, 0), (2, 0), false)?[1], Point::new(16.0, 16.0));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone)]
pub struct AStarGrid2D {
    region: Rect,
    layout: Layout,
    dirty: bool,
    policy: Policy,
    /// The cells as of the last update.
    grid: Grid,
    /// The mover on `grid` that follows `policy`.
    mover: MoverId,
}

impl Default for AStarGrid2D {
    fn default() -> Self {
        Self::new()
    }
}

/// Geometry and life cycle.
impl AStarGrid2D {
    /// A clean grid with an empty region, square cells of 1×1, diagonals always allowed, both
    /// heuristics Euclidean and no jumping.
    pub fn new() -> Self {
        let mut astar = Self {
            region: Rect::default(),
            layout: Layout::default(),
            dirty: false,
            policy: Policy::default(),
            grid: Grid::new(0, 0).expect("an empty grid is within every limit"),
            mover: MoverId::DEFAULT,
        };
        astar.follow_policy();
        astar
    }

    /// The rectangle of cell ids.
    pub fn get_region(&self) -> Rect {
        self.region
    }

    /// Sets the rectangle of cell ids, whose origin may be negative. A change makes it dirty.
    pub fn set_region(&mut self, region: Rect) {
        self.dirty |= region != self.region;
        self.region = region;
    }

    /// The region's width and height.
    pub fn get_size(&self) -> (u32, u32) {
        (self.region.width, self.region.height)
    }

    /// Resizes the region and keeps its origin: the legacy form of
    /// [`set_region`](Self::set_region).
    pub fn set_size(&mut self, width: u32, height: u32) {
        self.set_region(Rect { width, height, ..self.region });
    }

    /// The size of a cell in positions.
    pub fn get_cell_size(&self) -> Point {
        self.layout.cell_size()
    }

    /// Sets the size of a cell, finite and not 0; a negative height has `y` point up. It scales
    /// positions and never costs. A change makes it dirty, but a nearly equal size is no change, as
    /// for the [offset](Self::set_offset).
    pub fn set_cell_size(&mut self, cell_size: impl Into<Point>) -> Result<(), Error> {
        let layout = Layout::new(cell_size)?.with_offset(self.get_offset())?;
        if !is_nearly_equal(self.get_cell_size(), layout.cell_size()) {
            self.set_layout(layout.with_shape(self.get_cell_shape()));
        }
        Ok(())
    }

    /// What is added to every position.
    pub fn get_offset(&self) -> Point {
        self.layout.offset()
    }

    /// Sets what is added to every position. A change makes it dirty, but an offset within one
    /// part in 100,000 of the present one (or 0.00001, near 0) is no change.
    pub fn set_offset(&mut self, offset: impl Into<Point>) -> Result<(), Error> {
        let layout = self.layout.with_offset(offset)?;
        if !is_nearly_equal(self.get_offset(), layout.offset()) {
            self.set_layout(layout);
        }
        Ok(())
    }

    /// How ids are mapped to positions.
    pub fn get_cell_shape(&self) -> CellShape {
        self.layout.shape()
    }

    /// Sets how ids are mapped to positions, which leaves ids and neighbours as they are. A change
    /// makes it dirty.
    pub fn set_cell_shape(&mut self, shape: CellShape) {
        self.set_layout(self.layout.with_shape(shape));
    }

    /// Whether the geometry has changed since the last [`update`](Self::update). Until the next,
    /// every call about cells or paths gives [`Error::Dirty`].
    pub fn is_dirty(&self) -> bool {
        self.dirty
    }

    /// If it is dirty, makes the region's cells afresh: all open and of weight 1. A region past
    /// the limits of a [`Grid`] is refused.
    pub fn update(&mut self) -> Result<(), Error> {
        if self.dirty {
            self.reset_cells(self.region)?;
            self.dirty = false;
        }
        Ok(())
    }

    /// Drops every cell and empties the region. All other settings stay.
    pub fn clear(&mut self) {
        self.region = Rect::default();
        self.reset_cells(self.region).expect("an empty grid is within every limit");
    }

    /// Whether the region holds this cell, be the grid dirty or the cell solid.
    pub fn is_in_bounds(&self, x: i32, y: i32) -> bool {
        self.is_in_boundsv((x, y))
    }

    /// [`is_in_bounds`](Self::is_in_bounds) for an id.
    pub fn is_in_boundsv(&self, id: impl Into<Cell>) -> bool {
        self.region.contains(id)
    }

    /// The cells, for batches, queues, flow fields and richer goals. Give each request
    /// [`mover`](Self::mover). Such requests are always exact: they pay weights, and know nothing
    /// of jumping, the estimate or the overrides.
    pub fn grid(&self) -> Result<&Grid, Error> {
        if self.dirty { Err(Error::Dirty) } else { Ok(&self.grid) }
    }

    /// The mover of [`grid`](Self::grid) that has the diagonal mode and the compute heuristic.
    /// Ask again after changing either.
    pub fn mover(&self) -> MoverId {
        self.mover
    }

    /// The cell size, offset and shape together, which also turn a position back into an id.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    fn set_layout(&mut self, layout: Layout) {
        self.dirty |= layout != self.layout;
        self.layout = layout;
    }

    /// Revisions go on counting, so that a route kept from before sees everything as changed.
    fn reset_cells(&mut self, region: Rect) -> Result<(), Error> {
        self.grid =
            Grid::try_from_cells(open_cells(region)?, Revision(self.grid.revision().0 + 1))?;
        self.follow_policy();
        Ok(())
    }
}

/// Whether Godot would take `new` for `old`.
fn is_nearly_equal(old: Point, new: Point) -> bool {
    let near = |old: f64, new: f64| (old - new).abs() < 1e-5 * old.abs().max(1.0);
    near(old.x, new.x) && near(old.y, new.y)
}

impl fmt::Debug for AStarGrid2D {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("AStarGrid2D").field("region", &self.region))
            .field("layout", &self.layout)
            .field("dirty", &self.dirty)
            .finish_non_exhaustive()
    }
}
