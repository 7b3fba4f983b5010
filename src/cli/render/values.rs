//! The numbers behind a picture.

use std::io::{self, Write};

use gridswarm::Raster;
use gridswarm::formats::write_npy;
use gridswarm::measure::Bases;

pub enum Values {
    /// How many searches made a node for each cell.
    Explored(Raster<u32>),
    Traffic(Raster<u32>),
    Regions(Raster<i32>),
    Territories(Bases),
    Clearance(Raster),
    /// With the words that say where they are measured from or to.
    Costs(Raster<f64>, String),
    /// With the words that name them.
    CostMaps(Raster, String),
}

impl Values {
    pub fn write_npy(&self, out: impl Write) -> io::Result<()> {
        match self {
            Self::Explored(counts) | Self::Traffic(counts) => write_npy(out, counts),
            Self::Regions(labels) => write_npy(out, labels),
            Self::Territories(bases) => write_npy(out, bases.territories()),
            Self::Clearance(values) | Self::CostMaps(values, _) => write_npy(out, values),
            Self::Costs(costs, _) => write_npy(out, costs),
        }
    }
}
