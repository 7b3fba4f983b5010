//! Maps and scenarios in the Moving AI benchmark formats.
//!
//! [`load_map`] turns a map file into a [`Grid`], and a [`Scenario`] reads the queries and edits
//! that go with one. Every reader takes files as people save them (any line ending, a byte-order
//! mark, blank lines, headers in any order or letter case) and names the file, line and cause of
//! what it refuses.

mod error;
mod header;
mod legend;
mod lines;
mod scenario;
mod symbol_map;

use std::ffi::OsStr;
use std::path::Path;

use crate::Grid;

pub use error::{FormatError, FormatErrorKind};
pub use legend::Legend;
pub use scenario::{
    Patch, Published, Query, Scenario, ScenarioStep, write_dynamic_scenario, write_scenario,
};
pub use symbol_map::SymbolMap;

/// How the content of a map file becomes cells.
#[derive(Clone, Debug, Default)]
pub struct MapOptions {
    legend: Legend,
}

impl MapOptions {
    /// Each format's own reading of its files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives symbols a meaning. It wins over a `.legend` file beside the map.
    #[must_use]
    pub fn legend(mut self, legend: Legend) -> Self {
        self.legend = legend;
        self
    }
}

/// Reads the map file at `path`, in the format that its extension names.
///
/// A file with any other extension is read as a Moving AI map (see [`SymbolMap`]).
pub fn load_map(path: impl AsRef<Path>, options: &MapOptions) -> Result<Grid, FormatError> {
    let path = path.as_ref();
    let extension = path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase);
    match extension.as_deref() {
        Some("scen") => {
            Err(FormatErrorKind::Unsupported("this is a scenario, not a map".into()).into())
        }
        _ => SymbolMap::open(path, &options.legend).and_then(|map| map.to_grid()),
    }
    .map_err(|error| error.in_file(path))
}
