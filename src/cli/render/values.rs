//! The numbers behind a picture.

use std::io::{self, Write};

use gridswarm::Raster;
use gridswarm::formats::{Georeference, RasterValue, write_geotiff, write_npy};
use gridswarm::measure::Bases;

pub enum Values {
    /// How many searches made a node for each cell.
    Explored(Raster<u32>),
    Traffic(Raster<f64>),
    Regions(Raster<i32>),
    Territories(Bases),
    /// The label of the nearest source.
    Allocation(Raster<i32>),
    Clearance(Raster),
    /// With the words that say where they are measured from or to.
    Costs(Raster<f64>, String),
    /// With the words that name them.
    CostMaps(Raster, String),
}

impl Values {
    /// Writes a NumPy array, or else a GeoTIFF that lies at `place`.
    pub fn write(
        &self,
        out: &mut dyn Write,
        is_npy: bool,
        place: Option<&Georeference>,
    ) -> io::Result<()> {
        let file = (out, is_npy, place);
        match self {
            Self::Explored(counts) => write(file, counts),
            Self::Regions(labels) | Self::Allocation(labels) => write(file, labels),
            Self::Territories(bases) => write(file, bases.territories()),
            Self::Clearance(values) | Self::CostMaps(values, _) => write(file, values),
            Self::Costs(values, _) | Self::Traffic(values) => write(file, values),
        }
    }
}

fn write<T: RasterValue>(
    (out, is_npy, place): (&mut dyn Write, bool, Option<&Georeference>),
    raster: &Raster<T>,
) -> io::Result<()> {
    if is_npy { write_npy(out, raster) } else { write_geotiff(out, raster, place) }
}
