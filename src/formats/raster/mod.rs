//! Files that hold one number a cell.

#[cfg(feature = "npy")]
mod npy;
mod terrain;
#[cfg(feature = "tiff")]
mod tiff;

use std::ops::RangeInclusive;
use std::path::Path;

use super::error::{FormatError, FormatErrorKind, malformed, unsupported};
use super::image::Image;
use super::{MapFormat, MapOptions, MapWarning, RasterValues};
use crate::{Grid, MAX_WEIGHT, Raster, Tile};

#[cfg(feature = "npy")]
pub use npy::{NpyValue, write_npy};

/// A file's numbers.
struct Band {
    raster: Raster,
    /// Whether they were stored as booleans.
    is_mask: bool,
}

/// Reads the numbers in a `.npy` array, a TIFF file of one band, or a grey PNG or PGM image.
///
/// Cells count from (0, 0) at the first value, whatever place on earth the file names. A boolean is
/// 1 or 0. A GeoTIFF's no-data value and a wholly transparent pixel are NaN.
pub fn load_raster(path: impl AsRef<Path>, options: &MapOptions) -> Result<Raster, FormatError> {
    Ok(read(path.as_ref(), options)?.raster)
}

fn read(path: &Path, options: &MapOptions) -> Result<Band, FormatError> {
    match MapFormat::of(path) {
        Some(MapFormat::Png | MapFormat::Pgm) => {
            Image::open(path, options)?.greys().map(|raster| Band { raster, is_mask: false })
        }
        #[cfg(feature = "npy")]
        Some(MapFormat::Npy) => npy::read(options.open(path)?),
        #[cfg(not(feature = "npy"))]
        Some(MapFormat::Npy) => Err(unsupported!("this needs the `npy` feature")),
        #[cfg(feature = "tiff")]
        Some(MapFormat::Tiff) => tiff::read(options.open(path)?),
        #[cfg(not(feature = "tiff"))]
        Some(MapFormat::Tiff) => Err(unsupported!("this needs the `tiff` feature")),
        _ => Err(unsupported!("a raster is a .npy, .tif, .tiff, .png or .pgm file")),
    }
    .map_err(|kind| kind.in_file(path))
}

/// Reads a raster as a map.
pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let Band { raster, is_mask } = read(path, options)?;
    if options.values == Some(RasterValues::Heights) {
        let mut grid = grid_of(&raster, |_| Tile::OPEN)?;
        return raster.lay_as_heights(&mut grid).map(|()| grid);
    }
    if is_mask {
        return grid_of(&raster, |value| if value == 1.0 { Tile::OPEN } else { Tile::SOLID });
    }
    let values = raster.values();
    if values.iter().all(|&value| value == 0.0 || value == 1.0) && values.contains(&0.0) {
        options.warn(path, MapWarning::MaskAsWeights);
    }
    raster.to_grid()
}

impl Raster {
    /// A grid with these values as its weights. Infinity and NaN are solid, and any other value
    /// that is no weight is refused with its place.
    ///
    /// ```
    /// use gridswarm::{Raster, Rect};
    ///
    /// let grid = Raster::new(Rect::new(0, 0, 3, 1), vec![1.0, 2.5, f32::NAN])?.to_grid()?;
    /// assert_eq!(grid.find_path((0, 0), (1, 0)).cost(), Some(2.5));
    /// assert!(grid.is_solid((2, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_grid(&self) -> Result<Grid, FormatError> {
        check_range(self, 0.0..=MAX_WEIGHT)?;
        grid_of(self, |value| if value.is_finite() { Tile::weighted(value) } else { Tile::SOLID })
    }
}

fn grid_of(raster: &Raster, tile: impl Fn(f32) -> Tile) -> Result<Grid, FormatError> {
    let mut values = raster.values().iter();
    Ok(Grid::from_fn(raster.bounds(), |_| values.next().map_or(Tile::SOLID, |&value| tile(value)))?)
}

/// Refuses the first finite value outside `range`.
fn check_range(raster: &Raster, range: RangeInclusive<f32>) -> Result<(), FormatErrorKind> {
    match raster.iter().find(|(_, value)| value.is_finite() && !range.contains(value)) {
        Some((cell, value)) => Err(malformed!(
            "the value {value:?} at {cell} is outside {} to {}",
            range.start(),
            range.end()
        )),
        None => Ok(()),
    }
}

/// The nearest `f32`, except that a finite value stays finite, so that it is not taken for a wall.
#[cfg(any(feature = "npy", feature = "tiff"))]
fn narrowed(value: f64) -> f32 {
    if value.is_finite() { (value as f32).clamp(f32::MIN, f32::MAX) } else { value as f32 }
}
