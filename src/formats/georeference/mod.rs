//! Where a map's cells lie in the world, and how large they are.

mod crs;
mod geojson;

use serde::{Deserialize, Serialize};

use super::error::{FormatError, FormatErrorKind, malformed, unsupported};
use crate::{Cell, Grid, Point, Rect};
pub(super) use crs::Crs;
#[cfg(feature = "tiff")]
pub(super) use crs::GeoKeys;
pub use geojson::GeoJsonWriter;

/// Cells in degrees have one shape if their width differs by less than this share across a raster.
const MAX_WIDTH_CHANGE: f64 = 0.02;
/// Sides that differ by less are equal, and corners that are off by less are right angles.
const ROUNDING: f64 = 1e-6;

/// Where the cells of a raster or a ROS map lie, in the map's own units.
///
/// ```
/// use gridswarm::{Cell, Point, Rect, formats::Georeference};
///
/// let place = Georeference::new([500_000.0, 10.0, 0.0, 4_000_000.0, 0.0, -30.0])?;
/// assert_eq!(place.point((2, 0)), Point::new(500_025.0, 3_999_985.0));
/// assert_eq!(place.cell((500_021.0, 3_999_950.0)), Some(Cell::new(2, 1)));
/// assert_eq!(place.cell_size(Rect::new(0, 0, 9, 5))?, (10.0, 30.0));
/// # Ok::<(), gridswarm::formats::FormatError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    transform: [f64; 6],
    pub(super) crs: Option<Crs>,
    stated_cell_size: Option<(f64, f64)>,
}

impl Georeference {
    /// From six numbers in GDAL's order. The corner before column `c` and row `r` lies at
    /// `t[0] + c·t[1] + r·t[2]` and `t[3] + c·t[4] + r·t[5]`.
    pub fn new(transform: [f64; 6]) -> Result<Self, FormatError> {
        let place = Self { transform, crs: None, stated_cell_size: None };
        if !transform.iter().all(|number| number.is_finite()) || !place.cell_area().is_normal() {
            return Err(malformed!("the georeference {transform:?} gives cells no area").into());
        }
        Ok(place)
    }

    /// Names its coordinate system, in well-known text (WKT).
    #[must_use]
    pub fn with_crs(self, wkt: &str) -> Self {
        Self { crs: Crs::of_text(wkt), ..self }
    }

    /// `place` with the width and height that its cells have on the ground, whatever its
    /// coordinates say. Without a `place`, x and y run right and down from the top left corner.
    pub fn with_cell_size(place: Option<Self>, size: (f64, f64)) -> Result<Self, FormatError> {
        let (width, height) = size;
        if ![width, height].iter().all(|&side| side > 0.0 && side.is_finite()) {
            return Err(malformed!("a cell's size must be above 0, not {width} by {height}").into());
        }
        let place = place.map_or_else(|| Self::new([0.0, width, 0.0, 0.0, 0.0, height]), Ok)?;
        Ok(Self { stated_cell_size: Some(size), ..place })
    }

    /// The numbers of [`new`](Self::new).
    pub fn transform(&self) -> [f64; 6] {
        self.transform
    }

    /// Its coordinate system as `EPSG:32633` or in well-known text, if it has either.
    pub fn crs(&self) -> Option<String> {
        self.crs.as_ref()?.name()
    }

    /// The centre of a cell.
    pub fn point(&self, cell: impl Into<Cell>) -> Point {
        let Cell { x, y } = cell.into();
        self.at(f64::from(x) + 0.5, f64::from(y) + 0.5)
    }

    /// The cell that holds a point, which may lie outside the map. `None` if it has no coordinates.
    pub fn cell(&self, point: impl Into<Point>) -> Option<Cell> {
        let whole = |at: f64| (at.abs() < f64::from(i32::MAX)).then(|| at.floor() as i32);
        let (column, row) = self.column_and_row(point.into());
        Some(Cell::new(whole(column)?, whole(row)?))
    }

    /// The width and height of the cells of a map with these `bounds`. If its coordinates are
    /// degrees, that is in metres at its middle latitude.
    ///
    /// Cells that are sheared are refused, and so are those in degrees whose width varies by 2% or
    /// more across the map, unless their size is [stated](Self::with_cell_size).
    pub fn cell_size(&self, bounds: Rect) -> Result<(f64, f64), FormatError> {
        if let Some(size) = self.stated_cell_size {
            return Ok(size);
        }
        let [_, a, b, _, d, e] = self.transform;
        let (width, height) = ((a * a + d * d).sqrt(), (b * b + e * e).sqrt());
        let refuse = |cause: String| Err(FormatErrorKind::CellSize(cause).into());
        if (a * b + d * e).abs() > ROUNDING * width * height {
            return refuse("the cells are not rectangles".into());
        }
        if !self.crs.as_ref().is_some_and(Crs::is_in_degrees) {
            return Ok((width, height));
        }
        let [top, bottom] = [0, bounds.height].map(|row| self.at(0.0, row.into()).y);
        if b != 0.0 || d != 0.0 || top.abs().max(bottom.abs()) > 90.0 + height {
            return refuse("the rows, in degrees, do not follow lines of latitude".into());
        }
        let nearest_equator = if top * bottom < 0.0 { 0.0 } else { top.abs().min(bottom.abs()) };
        let [narrowest, widest] =
            [top.abs().max(bottom.abs()).min(90.0), nearest_equator].map(|at| degree_at(at).0);
        match 1.0 - narrowest / widest {
            change if change >= MAX_WIDTH_CHANGE => refuse(format!(
                "the cells are in degrees, and their width varies by {:.1}% across the raster",
                100.0 * change
            )),
            _ => {
                let (east, north) = degree_at((top + bottom) / 2.0);
                Ok((width * east, height * north))
            }
        }
    }

    /// Gives the cells of `grid` its shape, as [`Grid::set_cell_aspect`] does.
    pub fn shape_cells(&self, grid: &mut Grid) -> Result<(), FormatError> {
        let (width, height) = self.cell_size(grid.bounds())?;
        let aspect = if (height / width - 1.0).abs() < ROUNDING { 1.0 } else { height / width };
        Ok(grid.set_cell_aspect(aspect as f32)?)
    }

    /// Refuses a raster at `other` that is to lie over a map of these `bounds` at this place.
    pub fn check_aligned(&self, other: &Self, bounds: Rect) -> Result<(), FormatError> {
        /// Of a cell. World files and ASCII grids round their numbers.
        const MAX_SHIFT: f64 = 0.1;
        for (column, row) in [(0, 0), (bounds.width, 0), (0, bounds.height)] {
            let (column, row) = (f64::from(column), f64::from(row));
            let (x, y) = self.column_and_row(other.at(column, row));
            if (x - column).abs().max((y - row).abs()) > MAX_SHIFT {
                let (own, theirs) = (self.at(column, row), other.at(column, row));
                let cause = unsupported!(
                    "the raster has a corner at {theirs}, where the map's is at {own}; resample it to the map"
                );
                return Err(cause.into());
            }
        }
        Ok(())
    }

    fn at(&self, column: f64, row: f64) -> Point {
        let [x, a, b, y, d, e] = self.transform;
        Point::new(x + a * column + b * row, y + d * column + e * row)
    }

    fn column_and_row(&self, point: Point) -> (f64, f64) {
        let [x, a, b, y, d, e] = self.transform;
        let (x, y) = (point.x - x, point.y - y);
        ((e * x - b * y) / self.cell_area(), (a * y - d * x) / self.cell_area())
    }

    fn cell_area(&self) -> f64 {
        let [_, a, b, _, d, e] = self.transform;
        a * e - b * d
    }
}

/// The metres in a degree eastwards and northwards, on the ellipsoid of WGS 84.
fn degree_at(latitude: f64) -> (f64, f64) {
    const RADIUS: f64 = 6_378_137.0;
    const SQUARED_ECCENTRICITY: f64 = 0.006_694_379_990_14;
    let (sin, cos) = latitude.to_radians().sin_cos();
    let flattening = 1.0 - SQUARED_ECCENTRICITY * sin * sin;
    let across = RADIUS.to_radians() / flattening.sqrt();
    (across * cos, across * (1.0 - SQUARED_ECCENTRICITY) / flattening)
}
