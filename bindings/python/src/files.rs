//! Maps, rasters and scenarios in files, and a picture's bytes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use gridswarm::formats::{self, MapOptions, Scenario, ScenarioStep};
use gridswarm::{Cell, Rect, Tile};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;

use crate::arrays::{Array, Point, bounds_of, point, points, raster, values};
use crate::error::{Failure, Result};
use crate::georeference::Georeference;
use crate::grid::Grid;

/// How to read maps, and the warnings of those that it has read. One call uses it, on one thread.
#[pyclass(frozen, module = "gridswarm._native")]
pub struct MapReader {
    pub options: MapOptions,
    warnings: Arc<Mutex<Vec<String>>>,
}

/// The grid and its origin, the starts, the goals, the published lengths and the buckets.
type Queries<'py> = (Grid, Point, Array<'py, i64>, Array<'py, i64>, Vec<f64>, Vec<u32>);

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Given {
    legend: String,
    solid_layer: Vec<String>,
    solid_property: Vec<String>,
    solid_class: Vec<String>,
    solid_tiles: Vec<u32>,
    solid_shapes: bool,
    values: Option<String>,
    band: Option<u16>,
    /// The width first.
    cell_size: Option<(f64, f64)>,
}

#[pymethods]
impl MapReader {
    #[new]
    fn new(given: Given) -> Result<Self> {
        let warnings = Arc::<Mutex<Vec<_>>>::default();
        let heard = warnings.clone();
        let mut options =
            MapOptions::new().legend(given.legend.parse()?).on_warning(move |map, warning| {
                heard
                    .lock()
                    .iter_mut()
                    .for_each(|all| all.push(format!("{}: {warning}", map.display())));
            });
        options = given.solid_layer.into_iter().fold(options, MapOptions::solid_layer);
        options = given.solid_property.into_iter().fold(options, MapOptions::solid_property);
        options =
            given.solid_tiles.into_iter().fold(options, |options, id| options.solid_tiles(id..=id));
        options = given
            .values
            .as_deref()
            .map(str::parse)
            .transpose()?
            .into_iter()
            .fold(options, MapOptions::values);
        options = given.solid_class.into_iter().fold(options, MapOptions::solid_class);
        options = given.band.into_iter().fold(options, MapOptions::band);
        options =
            given.cell_size.iter().fold(options, |options, size| options.cell_size(size.0, size.1));
        Ok(Self { options: options.solid_shapes(given.solid_shapes), warnings })
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.lock().map(|all| all.clone()).unwrap_or_default()
    }

    /// The grid, and the file's own coordinates of its first cell.
    fn load(&self, py: Python, path: PathBuf) -> Result<(Grid, Point)> {
        py.detach(|| at_origin(formats::load_map(path, &self.options)?))
    }

    fn load_georeference(&self, path: PathBuf) -> Result<Option<Georeference>> {
        Ok(formats::load_georeference(path, &self.options)?.map(Georeference))
    }

    fn load_raster<'py>(&self, py: Python<'py>, path: PathBuf) -> Result<Array<'py, f32>> {
        Ok(raster(py, py.detach(|| formats::load_raster(path, &self.options))?))
    }

    fn load_scenario<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        map: Option<PathBuf>,
    ) -> Result<Queries<'py>> {
        let scenario = Scenario::open(&path, &self.options)?;
        if scenario.is_dynamic() {
            let why = "this scenario edits its map between queries; `analyze` can run it";
            return Err(Failure::value(format!("{}: {why}", path.display())));
        }
        let (grid, origin) =
            at_origin(map.map_or_else(|| scenario.grid(), |map| scenario.grid_from(map))?)?;
        let mut queries = Vec::new();
        for step in scenario {
            if let ScenarioStep::Query(query) = step? {
                queries.push(query);
            }
        }
        let lengths = queries.iter().map(|query| {
            query
                .published()
                .map_or(f64::NAN, |published| published.length().unwrap_or(f64::INFINITY))
        });
        Ok((
            grid,
            origin,
            points(py, queries.iter().map(|query| query.start())),
            points(py, queries.iter().map(|query| query.goal())),
            lengths.collect(),
            queries.iter().map(|query| query.bucket()).collect(),
        ))
    }
}

/// Moves a map so that its first cell is (0, 0). One that is elsewhere has only tiles and layers.
fn at_origin(loaded: gridswarm::Grid) -> Result<(Grid, Point)> {
    let Rect { x, y, width, height } = loaded.bounds();
    if (x, y) == (0, 0) {
        return Ok((loaded.into(), (0, 0)));
    }
    let (bounds, there) = (Rect::new(0, 0, width, height), |cell: Cell| (cell.x + x, cell.y + y));
    let mut grid =
        gridswarm::Grid::from_fn(bounds, |cell| loaded.tile(there(cell)).unwrap_or(Tile::SOLID))?;
    grid.set_cell_aspect(loaded.cell_aspect())?;
    for (old, name) in loaded.layers() {
        let new = grid.add_layer(name)?;
        grid.paste_layer(new, bounds, |cell| loaded.in_layer(old, there(cell)))?;
    }
    Ok((grid.into(), point(loaded.bounds().origin())))
}

/// `pixels` has a row of red, green and blue bytes for each row of the picture.
#[pyfunction]
pub fn encode_png(pixels: PyReadonlyArray2<u8>) -> Result<Vec<u8>> {
    let (Rect { width, height, .. }, mut file) = (bounds_of(&pixels, (0, 0)), Vec::new());
    let mut encoder = png::Encoder::new(&mut file, width / 3, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(Failure::value)?;
    writer
        .write_image_data(values(&pixels)?)
        .and_then(|()| writer.finish())
        .map_err(Failure::value)?;
    Ok(file)
}
