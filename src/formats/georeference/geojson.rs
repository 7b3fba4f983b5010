//! Routes as GeoJSON.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Value, json};

use super::{Crs, Georeference};
use crate::Cell;

/// Without a `crs`, a reader would take any coordinates for longitude and latitude.
const UNNAMED_CRS: &str = r#"LOCAL_CS["The map's own coordinates",UNIT["unknown",1]]"#;

/// Writes routes as the lines of a GeoJSON file, one at a time.
///
/// Coordinates are the map's own, and the `crs` member, which GDAL and QGIS read, names their system.
///
/// ```
/// use gridswarm::Grid;
/// use gridswarm::formats::{GeoJsonWriter, Georeference};
///
/// let route = Grid::new(4, 1)?.find_path((0, 0), (3, 0));
/// let (place, mut file) = (Georeference::new([0.0, 10.0, 0.0, 0.0, 0.0, -10.0])?, Vec::new());
/// let mut writer = GeoJsonWriter::new(&mut file, &place)?;
/// writer.add(route.waypoints(), &serde_json::json!({"cost": route.cost()}))?;
/// writer.finish()?;
/// assert!(String::from_utf8(file)?.contains("[[5.0,-5.0],[35.0,-5.0]]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct GeoJsonWriter<W> {
    out: W,
    place: Georeference,
    is_empty: bool,
}

impl<W: Write> GeoJsonWriter<W> {
    /// Begins a file for a map at `place`.
    pub fn new(mut out: W, place: &Georeference) -> io::Result<Self> {
        let name = match place.crs.as_ref().and_then(Crs::epsg_code) {
            Some(4326) => "urn:ogc:def:crs:OGC:1.3:CRS84".into(),
            Some(code) => format!("urn:ogc:def:crs:EPSG::{code}"),
            None => place.crs().unwrap_or(UNNAMED_CRS.into()),
        };
        let crs = json!({"type": "name", "properties": {"name": name}});
        write!(out, r#"{{"type":"FeatureCollection","crs":{crs},"features":["#)?;
        Ok(Self { out, place: place.clone(), is_empty: true })
    }

    /// Adds a line through the centres of `waypoints`. Without any, the feature has no geometry.
    pub fn add(&mut self, waypoints: &[Cell], properties: &impl Serialize) -> io::Result<()> {
        // A line needs two points, even if its start is its goal.
        let cells = waypoints.iter().cycle().take(waypoints.len().max(2));
        let points: Vec<_> = cells.map(|&cell| self.place.point(cell)).collect();
        let geometry = match points.is_empty() {
            true => Value::Null,
            false => json!({"type": "LineString", "coordinates": points}),
        };
        let comma = if std::mem::take(&mut self.is_empty) { "" } else { "," };
        write!(self.out, "{comma}\n{{\"type\":\"Feature\",\"properties\":")?;
        serde_json::to_writer(&mut self.out, properties)?;
        write!(self.out, r#","geometry":{geometry}}}"#)
    }

    /// Ends the file, which is not whole before.
    pub fn finish(mut self) -> io::Result<()> {
        writeln!(self.out, "\n]}}")?;
        self.out.flush()
    }
}
