//! Maps, rasters and scenarios in files.
//!
//! [`load_map`] turns a map file of any [`MapFormat`] into a [`Grid`], [`load_raster`] gives a
//! file's numbers, [`load_georeference`] says where either lies, and a [`Scenario`] reads the queries and edits that go with a map.
//! Every reader takes files as people save them (CRLF, a byte-order mark, blank lines, headers in
//! any order or letter case) and names the file, place and cause of what it refuses.

#[cfg(feature = "analysis")]
pub(crate) mod bases;
mod error;
mod format;
mod georeference;
mod header;
mod image;
mod legend;
mod lines;
mod options;
mod raster;
#[cfg(feature = "ros")]
mod ros;
mod scenario;
mod symbol_map;
#[cfg(feature = "tiled")]
mod tiled;
mod warning;
#[cfg(any(feature = "tiff", feature = "tiled"))]
mod xml;

use std::path::Path;

use crate::Grid;
use error::unsupported;

pub use error::{FormatError, FormatErrorKind};
pub use format::MapFormat;
pub use georeference::{GeoJsonWriter, Georeference};
pub use legend::Legend;
pub use options::{MapOptions, RasterValues};
#[cfg(any(feature = "npy", feature = "tiff"))]
pub use raster::RasterValue;
pub use raster::load_raster;
#[cfg(feature = "tiff")]
pub use raster::write_geotiff;
#[cfg(feature = "npy")]
pub use raster::write_npy;
pub use scenario::{
    Patch, Published, Query, Scenario, ScenarioStep, write_dynamic_scenario, write_scenario,
};
pub use symbol_map::SymbolMap;
pub use warning::MapWarning;

/// Reads the map file at `path`, in the [`MapFormat`] that its extension names. A file with any
/// other extension is tried as a Moving AI map. The grid has the [shape](Grid::cell_aspect) of the
/// file's cells.
pub fn load_map(path: impl AsRef<Path>, options: &MapOptions) -> Result<Grid, FormatError> {
    let path = path.as_ref();
    let format = MapFormat::of(path).unwrap_or(MapFormat::MovingAi);
    let mut grid = read_grid(path, format, options).map_err(|error| error.in_file(path))?;
    if let Some(place) = load_georeference(path, options)? {
        place.shape_cells(&mut grid).map_err(|error| error.in_file(path))?;
    }
    options.warn_of_unused(path, format);
    if grid.bounds().cells().all(|cell| grid.is_solid(cell)) {
        options.warn(path, MapWarning::NoOpenCell);
    }
    Ok(grid)
}

/// Where the raster, image or ROS map at `path` lies, if it or a file beside it says so, or the
/// options state a [cell size](MapOptions::cell_size).
pub fn load_georeference(
    path: impl AsRef<Path>,
    options: &MapOptions,
) -> Result<Option<Georeference>, FormatError> {
    let path = path.as_ref();
    let own = match MapFormat::of(path) {
        #[cfg(feature = "ros")]
        Some(MapFormat::Ros) => ros::georeference(path, options),
        format => raster::georeference(path, format.unwrap_or(MapFormat::MovingAi), options),
    };
    let own = own.map_err(|error| error.in_file(path))?;
    match options.cell_size {
        Some(size) => Georeference::with_cell_size(own, size).map(Some),
        None => Ok(own),
    }
}

fn read_grid(path: &Path, format: MapFormat, options: &MapOptions) -> Result<Grid, FormatError> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("scen")) {
        return Err(unsupported!("this is a scenario, not a map").into());
    }
    match format {
        MapFormat::MovingAi => symbol_map::load(path, options),
        MapFormat::Png | MapFormat::Pgm | MapFormat::Bmp if !options.reads_image_as_raster() => {
            image::load(path, options)
        }
        #[cfg(feature = "ros")]
        MapFormat::Ros => ros::load(path, options),
        #[cfg(feature = "tiled")]
        MapFormat::Tiled => tiled::load(path, options),
        _ => raster::load(path, options),
    }
}
