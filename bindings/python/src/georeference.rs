//! Where a grid lies, and files that lie there too.

use gridswarm::formats::{self, GeoJsonWriter, RasterValue, write_geotiff};
use gridswarm::{Raster, Rect};
use numpy::{Element, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::arrays::{Array, Points, bounds_of, cells, points, table, values};
use crate::error::{Failure, Result};
use crate::grid::Grid;

#[pyclass(frozen, module = "gridswarm._native")]
pub struct Georeference(pub formats::Georeference);

#[pymethods]
impl Georeference {
    /// From the JSON that it pickles as.
    #[new]
    fn new(json: &str) -> Result<Self> {
        serde_json::from_str(json).map(Self).map_err(Failure::value)
    }

    fn __getnewargs__(&self) -> Result<(String,)> {
        Ok((serde_json::to_string(&self.0).map_err(Failure::value)?,))
    }

    /// `transform` is in GDAL's order, and `cell_size` has the width first.
    #[staticmethod]
    fn of(
        transform: Option<[f64; 6]>,
        wkt: &str,
        cell_size: Option<(f64, f64)>,
    ) -> Result<Option<Self>> {
        let place = transform.map(formats::Georeference::new).transpose()?;
        let place = place.map(|place| place.with_crs(wkt));
        Ok(match cell_size {
            Some(size) => Some(Self(formats::Georeference::with_cell_size(place, size)?)),
            None => place.map(Self),
        })
    }

    fn transform(&self) -> [f64; 6] {
        self.0.transform()
    }

    fn crs(&self) -> Option<String> {
        self.0.crs()
    }

    /// The width and the height.
    fn cell_size(&self, shape: (u32, u32)) -> Result<(f64, f64)> {
        Ok(self.0.cell_size(Rect::new(0, 0, shape.1, shape.0))?)
    }

    fn shape_cells(&self, grid: &Grid) -> Result<()> {
        Ok(grid.edit(|grid| self.0.shape_cells(grid))?)
    }

    fn xy<'py>(&self, py: Python<'py>, at: Points) -> Result<Array<'py, f64>> {
        let centres: Vec<[f64; 2]> =
            cells(&at)?.into_iter().map(|cell| self.0.point(cell).into()).collect();
        Ok(table(py, (centres.len(), 2), centres.into_flattened()))
    }

    fn index<'py>(&self, py: Python<'py>, xy: PyReadonlyArray2<f64>) -> Result<Array<'py, i64>> {
        let cell = |&[x, y]: &[f64; 2]| {
            self.0
                .cell((x, y))
                .ok_or_else(|| Failure::value(format!("({x}, {y}) is no place near the map")))
        };
        Ok(points(py, values(&xy)?.as_chunks().0.iter().map(cell).collect::<Result<Vec<_>>>()?))
    }

    /// Each route is its waypoints, and its properties as JSON.
    fn geojson(&self, routes: Vec<(Points, String)>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut writer = GeoJsonWriter::new(&mut file, &self.0).map_err(PyErr::from)?;
        for (waypoints, json) in &routes {
            let properties: serde_json::Value =
                serde_json::from_str(json).map_err(Failure::value)?;
            writer.add(&cells(waypoints)?, &properties).map_err(PyErr::from)?;
        }
        writer.finish().map_err(PyErr::from)?;
        Ok(file)
    }
}

#[derive(FromPyObject)]
pub enum Numbers<'py> {
    Single(PyReadonlyArray2<'py, f32>),
    Double(PyReadonlyArray2<'py, f64>),
    Labels(PyReadonlyArray2<'py, i32>),
    Counts(PyReadonlyArray2<'py, u32>),
}

#[pyfunction]
pub fn encode_geotiff(py: Python, array: Numbers, place: Option<&Georeference>) -> Result<Vec<u8>> {
    fn encode<T: Element + RasterValue>(
        py: Python,
        array: &PyReadonlyArray2<T>,
        place: Option<&Georeference>,
    ) -> Result<Vec<u8>> {
        let (raster, mut file) =
            (Raster::new(bounds_of(array, (0, 0)), values(array)?.to_vec())?, Vec::new());
        py.detach(|| write_geotiff(&mut file, &raster, place.map(|place| &place.0)))
            .map_err(PyErr::from)?;
        Ok(file)
    }
    match &array {
        Numbers::Single(array) => encode(py, array, place),
        Numbers::Double(array) => encode(py, array, place),
        Numbers::Labels(array) => encode(py, array, place),
        Numbers::Counts(array) => encode(py, array, place),
    }
}
