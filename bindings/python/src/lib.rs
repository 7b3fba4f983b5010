//! `gridswarm._native`: the library's calls for the Python package, which checks their arguments.
//!
//! Points cross this boundary as (row, column), and every grid here has its origin at (0, 0).

mod analysis;
mod arrays;
mod batch;
mod crowd;
mod error;
mod files;
mod georeference;
mod grid;
mod measure;
mod options;
mod planes;
mod threads;

use pyo3::prelude::*;

// Locks are taken only while the GIL is held, so none is ever waited for, or inherited by a fork.
#[pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::analysis::Analysis;
    #[pymodule_export]
    use crate::batch::solve;
    #[pymodule_export]
    use crate::crowd::simulate;
    #[pymodule_export]
    use crate::files::{MapReader, encode_png};
    #[pymodule_export]
    use crate::georeference::{Georeference, encode_geotiff};
    #[pymodule_export]
    use crate::grid::Grid;
    #[pymodule_export]
    use crate::measure::{
        Field, allocation, bases, choke_points, clearance, distances, regions, spread_trips,
        traffic,
    };
    #[pymodule_export]
    use crate::options::{Options, option_keys};
    #[pymodule_export]
    use crate::planes::{Plane, read_plane, write_plane};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let statuses = gridswarm::Status::ALL.iter().map(|status| status.as_str());
        module.add("STATUSES", statuses.collect::<Vec<_>>())?;
        module.add("MAX_SIDE", gridswarm::MAX_SIDE)?;
        module.add("MAX_WEIGHT", gridswarm::MAX_WEIGHT)?;
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }
}
