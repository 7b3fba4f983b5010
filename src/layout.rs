//! World positions, and where the cells of a grid lie among them.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::geometry::{Cell, Point};
use crate::limits::MAX_COORDINATE;

impl Point {
    /// The point itself, if distances between it and others like it cannot overflow.
    pub(crate) fn in_range(self) -> Result<Self, Error> {
        let farthest = self.finite()?.x.abs().max(self.y.abs());
        if farthest <= MAX_COORDINATE { Ok(self) } else { Err(Error::TooFar(self)) }
    }

    /// The point itself, unless a coordinate is NaN or infinite.
    pub(crate) fn finite(self) -> Result<Self, Error> {
        if self.x.is_finite() && self.y.is_finite() {
            Ok(self)
        } else {
            Err(Error::NotFinite(self))
        }
    }
}

/// How cells are drawn in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CellShape {
    /// Rectangles: `x` runs right and `y` down.
    #[default]
    Square,
    /// Diamonds: `x` runs up and to the right, `y` down and to the right.
    IsometricRight,
    /// Diamonds: `x` runs down and to the right, `y` down and to the left.
    IsometricDown,
}

/// Turns cells into world positions and back. The default has square cells of 1×1 and no offset.
///
/// In every shape, cell (0, 0) fits the box of one cell size whose top-left corner is the offset.
/// Godot's point position is the [`corner`](Self::corner) of a square cell and the
/// [`centre`](Self::centre) of an isometric one.
///
/// ```
/// use gridswarm::{Cell, CellShape, Layout, Point};
///
/// let square = Layout::new((64.0, 32.0))?;
/// assert_eq!(square.corner((2, 1)), Point::new(128.0, 32.0));
/// assert_eq!(square.cell_at((130.0, 63.9))?, Cell::new(2, 1));
/// let diamonds = square.with_shape(CellShape::IsometricDown);
/// assert_eq!(diamonds.centre((2, 1)), Point::new(64.0, 64.0));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedLayout")]
pub struct Layout {
    cell_size: Point,
    offset: Point,
    shape: CellShape,
}

#[derive(Deserialize)]
struct UncheckedLayout {
    cell_size: Point,
    offset: Point,
    shape: CellShape,
}

impl TryFrom<UncheckedLayout> for Layout {
    type Error = Error;

    fn try_from(stored: UncheckedLayout) -> Result<Self, Error> {
        Self::new(stored.cell_size)?.with_shape(stored.shape).with_offset(stored.offset)
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self { cell_size: Point::new(1.0, 1.0), offset: Point::ZERO, shape: CellShape::Square }
    }
}

impl Layout {
    /// Square cells of this width and height, which must be finite and not 0. A negative one
    /// mirrors its axis, as for a world whose `y` points up.
    pub fn new(cell_size: impl Into<Point>) -> Result<Self, Error> {
        let cell_size = cell_size.into();
        if cell_size.finite().is_err() || cell_size.x == 0.0 || cell_size.y == 0.0 {
            return Err(Error::CellSize(cell_size));
        }
        Ok(Self { cell_size, ..Self::default() })
    }

    /// Moves every cell by `offset`, which must be finite.
    pub fn with_offset(self, offset: impl Into<Point>) -> Result<Self, Error> {
        Ok(Self { offset: offset.into().finite()?, ..self })
    }

    /// Gives the cells another shape.
    #[must_use]
    pub fn with_shape(self, shape: CellShape) -> Self {
        Self { shape, ..self }
    }

    /// The width and height of one cell.
    pub fn cell_size(&self) -> Point {
        self.cell_size
    }

    /// What is added to every world position.
    pub fn offset(&self) -> Point {
        self.offset
    }

    /// The shape of the cells.
    pub fn shape(&self) -> CellShape {
        self.shape
    }

    /// The corner of `cell` towards smaller cell coordinates: the top-left one of a square, the
    /// left one of an isometric right diamond and the top one of an isometric down diamond.
    pub fn corner(&self, cell: impl Into<Cell>) -> Point {
        let cell = cell.into();
        self.project(f64::from(cell.x), f64::from(cell.y))
    }

    /// The middle of `cell`.
    #[doc(alias = "center")]
    pub fn centre(&self, cell: impl Into<Cell>) -> Point {
        let cell = cell.into();
        self.project(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5)
    }

    /// The cell that covers `point`. A border belongs to the cell with the larger coordinate,
    /// as far as rounding allows. NaN, and a point beyond the last cell there can be, are refused.
    pub fn cell_at(&self, point: impl Into<Point>) -> Result<Cell, Error> {
        let point = point.into().finite()?;
        let (x, y) = self.unproject(point);
        let coordinate = |value: f64| {
            let whole = value.floor();
            let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&whole);
            if fits { Ok(whole as i32) } else { Err(Error::NoSuchCell(point)) }
        };
        Ok(Cell::new(coordinate(x)?, coordinate(y)?))
    }

    /// A path in world coordinates, through the middle of each cell. Pass a route's `cells()`,
    /// or its `waypoints()` for the turns alone.
    pub fn centres(
        &self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> impl Iterator<Item = Point> {
        cells.into_iter().map(|cell| self.centre(cell))
    }

    /// A path in world coordinates, through the [`corner`](Self::corner) of each cell.
    pub fn corners(
        &self,
        cells: impl IntoIterator<Item = impl Into<Cell>>,
    ) -> impl Iterator<Item = Point> {
        cells.into_iter().map(|cell| self.corner(cell))
    }

    /// How far the middle of a cell is from its nearest edge.
    pub(crate) fn inner_radius(&self) -> f64 {
        let (width, height) = (self.cell_size.x.abs(), self.cell_size.y.abs());
        let (short, long) = (width.min(height), width.max(height));
        match self.shape {
            CellShape::Square => short / 2.0,
            _ => short / 2.0 / (1.0 + (short / long) * (short / long)).sqrt(),
        }
    }

    /// The least that a move of one cell's length measures in the world, over all directions.
    pub(crate) fn narrowest_cell(&self) -> f64 {
        self.cell_size.x.min(self.cell_size.y) * self.slant()
    }

    /// The most that it does.
    pub(crate) fn widest_cell(&self) -> f64 {
        self.cell_size.x.max(self.cell_size.y) * self.slant()
    }

    /// A diamond's sides are shorter than its diagonals, which the cell size gives.
    fn slant(&self) -> f64 {
        if self.shape == CellShape::Square { 1.0 } else { std::f64::consts::FRAC_1_SQRT_2 }
    }

    /// The fractional cell coordinates of a world position.
    pub(crate) fn unproject(&self, point: Point) -> (f64, f64) {
        let (x, y) =
            self.direction_in_cells(Point::new(point.x - self.offset.x, point.y - self.offset.y));
        match self.shape {
            CellShape::Square => (x, y),
            CellShape::IsometricRight => (x + 0.5, y - 0.5),
            CellShape::IsometricDown => (x - 0.5, y + 0.5),
        }
    }

    /// A move in the world, in cells.
    pub(crate) fn direction_in_cells(&self, shift: Point) -> (f64, f64) {
        let (across, down) = (shift.x / self.cell_size.x, shift.y / self.cell_size.y);
        match self.shape {
            CellShape::Square => (across, down),
            CellShape::IsometricRight => (across - down, across + down),
            CellShape::IsometricDown => (down + across, down - across),
        }
    }

    /// The world position of fractional cell coordinates.
    pub(crate) fn project(&self, x: f64, y: f64) -> Point {
        let (across, down) = match self.shape {
            CellShape::Square => (x, y),
            CellShape::IsometricRight => ((x + y) / 2.0, (y - x + 1.0) / 2.0),
            CellShape::IsometricDown => ((x - y + 1.0) / 2.0, (x + y) / 2.0),
        };
        let Self { cell_size, offset, .. } = self;
        Point::new(offset.x + across * cell_size.x, offset.y + down * cell_size.y)
    }
}
