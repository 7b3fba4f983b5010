//! Files that hold one number a cell.

mod ascii_grid;
mod coding;
mod csv;
#[cfg(feature = "npy")]
mod npy;
mod sidecars;
mod terrain;
#[cfg(feature = "tiff")]
mod tiff;
#[cfg(any(feature = "npy", feature = "tiff"))]
mod value;

use std::ops::RangeInclusive;
use std::path::Path;

use super::error::{FormatError, FormatErrorKind, malformed, unsupported};
use super::image::Image;
use super::lines::Lines;
use super::{Georeference, MapFormat, MapOptions, RasterValues};
use crate::{Grid, MAX_WEIGHT, Raster, Tile};
use ascii_grid::AsciiGrid;
pub(super) use coding::Coding;
use sidecars::Metadata;

#[cfg(feature = "npy")]
pub use npy::write_npy;
#[cfg(feature = "tiff")]
pub use tiff::write_geotiff;
#[cfg(any(feature = "npy", feature = "tiff"))]
pub use value::RasterValue;

/// A file's numbers.
struct Band {
    raster: Raster,
    /// Whether they were stored as booleans.
    is_mask: bool,
}

/// Reads the numbers of a raster or a grey image, or of the [band](MapOptions::band) that is chosen.
///
/// Cells count from (0, 0) at the first value, and [`load_georeference`](super::load_georeference)
/// says where they lie. A scale and an offset are applied, and a boolean is 1 or 0. No-data, a
/// masked cell and a wholly transparent pixel are NaN.
pub fn load_raster(path: impl AsRef<Path>, options: &MapOptions) -> Result<Raster, FormatError> {
    let path = path.as_ref();
    Ok(read(path, options).map_err(|error| error.in_file(path))?.raster)
}

fn read(path: &Path, options: &MapOptions) -> Result<Band, FormatError> {
    let coding = |band| Metadata::beside(path, options).map(|metadata| metadata.coding(band));
    let raster = match MapFormat::of(path) {
        Some(MapFormat::Png | MapFormat::Pgm | MapFormat::Bmp) => {
            let band = options.band.map(|_| chosen_band(options, 3, None)).transpose()?;
            let decode = coding(band.unwrap_or(0))?.decoder(false);
            let greys = Image::open(path, options)?.greys(band)?;
            masked(greys.map(|grey| decode(grey.into())), band.unwrap_or(0), path, options)?
        }
        Some(MapFormat::AsciiGrid) => {
            let coding = coding(chosen_band(options, 1, None)?)?;
            masked(AsciiGrid::open(Lines::open(path, options)?)?.read(coding)?, 0, path, options)?
        }
        Some(MapFormat::Csv) => {
            chosen_band(options, 1, None)?;
            csv::read(Lines::open(path, options)?)?
        }
        #[cfg(feature = "npy")]
        Some(MapFormat::Npy) => return Ok(npy::read(options.open(path)?, options)?),
        #[cfg(feature = "tiff")]
        Some(MapFormat::Tiff) => return tiff::read(path, options),
        Some(format) if !format.is_built() => return Err(format.missing_feature().into()),
        _ => {
            let cause =
                unsupported!("a raster is a .tif, .npy, .asc, .csv, .png, .pgm or .bmp file");
            return Err(cause.into());
        }
    };
    Ok(Band { raster, is_mask: false })
}

/// `raster` under the mask that lies beside its file, if one does.
#[cfg(feature = "tiff")]
fn masked(
    mut raster: Raster,
    band: usize,
    path: &Path,
    options: &MapOptions,
) -> Result<Raster, FormatError> {
    tiff::sidecar(path, band, options)?.map_or(Ok(()), |mask| tiff::hide(&mut raster, &mask))?;
    Ok(raster)
}

#[cfg(not(feature = "tiff"))]
fn masked(raster: Raster, _: usize, path: &Path, _: &MapOptions) -> Result<Raster, FormatError> {
    let mask = sidecars::appended(path, "msk");
    mask.map_or(Ok(raster), |mask| Err(MapFormat::Tiff.missing_feature().in_file(&mask)))
}

/// The index of the band to read. None need be chosen if there is only one besides `alpha`.
fn chosen_band(
    options: &MapOptions,
    bands: usize,
    alpha: Option<usize>,
) -> Result<usize, FormatErrorKind> {
    match options.band.map(usize::from) {
        None if bands - usize::from(alpha.is_some()) == 1 => Ok(0),
        Some(band) if (1..=bands).contains(&band) => Ok(band - 1),
        given => Err(FormatErrorKind::Band { given, bands }),
    }
}

/// Where a raster or an image lies, by its own file and those beside it.
pub(super) fn georeference(
    path: &Path,
    format: MapFormat,
    options: &MapOptions,
) -> Result<Option<Georeference>, FormatError> {
    let own = match format {
        MapFormat::Png | MapFormat::Pgm | MapFormat::Bmp => Metadata::default(),
        MapFormat::AsciiGrid => AsciiGrid::open(Lines::open(path, options)?)?.metadata()?,
        #[cfg(feature = "tiff")]
        MapFormat::Tiff => tiff::TiffFile::open(path, options)?.metadata()?,
        _ if !format.is_built() => return Err(format.missing_feature().into()),
        _ => return Ok(None),
    };
    own.georeference(path, options)
}

/// Reads a raster as a map.
pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let Band { raster, is_mask } = read(path, options)?;
    raster.to_grid_as(match options.values {
        None | Some(RasterValues::Weights) if is_mask => Some(RasterValues::Open),
        values => values,
    })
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
        self.tiles(Tile::weighted)
    }

    /// A grid in which these values mean what `values` says. If it says nothing they are weights,
    /// unless they look like a mask, which is refused as [ambiguous](FormatErrorKind::Ambiguous).
    pub fn to_grid_as(&self, values: Option<RasterValues>) -> Result<Grid, FormatError> {
        let open_if = |is_open| if is_open { Tile::OPEN } else { Tile::SOLID };
        match values {
            None => match [1, 255].into_iter().find(|&set| self.has_only_zero_and(set.into())) {
                Some(set) => Err(FormatErrorKind::Ambiguous(set).into()),
                None => self.to_grid(),
            },
            Some(RasterValues::Weights) => self.to_grid(),
            Some(RasterValues::Open) => self.tiles(|value| open_if(value != 0.0)),
            Some(RasterValues::Walls) => self.tiles(|value| open_if(value == 0.0)),
            Some(RasterValues::Heights) => {
                let mut grid = self.tiles(|_| Tile::OPEN)?;
                self.lay_as_heights(&mut grid).map(|()| grid)
            }
        }
    }

    fn has_only_zero_and(&self, set: f32) -> bool {
        let values = self.values();
        values.iter().all(|&value| value == 0.0 || value == set || !value.is_finite())
            && values.contains(&0.0)
            && values.contains(&set)
    }

    /// A grid that is solid where a value is not finite, and elsewhere has its `tile`.
    fn tiles(&self, tile: impl Fn(f32) -> Tile) -> Result<Grid, FormatError> {
        let mut values = self.values().iter().copied();
        let next = |_| values.next().filter(|value| value.is_finite()).map_or(Tile::SOLID, &tile);
        Ok(Grid::from_fn(self.bounds(), next)?)
    }
}

/// Refuses the first finite value outside `range`.
fn check_range(raster: &Raster, range: RangeInclusive<f32>) -> Result<(), FormatErrorKind> {
    match raster.iter().find(|(_, value)| value.is_finite() && !range.contains(value)) {
        Some((cell, value)) => {
            let (least, most) = range.into_inner();
            Err(malformed!("the value {value:?} at {cell} is outside {least} to {most}"))
        }
        None => Ok(()),
    }
}
