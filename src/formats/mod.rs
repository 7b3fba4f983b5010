//! Maps and scenarios in the Moving AI benchmark formats, and maps from PNG and Tiled files.
//!
//! [`load_map`] turns a map file into a [`Grid`], and a [`Scenario`] reads the queries and edits
//! that go with one. Every reader takes files as people save them (CRLF, a byte-order
//! mark, blank lines, headers in any order or letter case) and names the file, line and cause of
//! what it refuses.

mod error;
mod header;
#[cfg(feature = "png")]
mod image;
mod legend;
mod lines;
mod scenario;
mod symbol_map;
#[cfg(feature = "tiled")]
mod tiled;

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
#[must_use]
pub struct MapOptions {
    legend: Legend,
    solid_layers: Vec<String>,
}

impl MapOptions {
    /// Each format's own reading of its files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives symbols and colours a meaning. It wins over a `.legend` file beside the map.
    pub fn legend(mut self, legend: Legend) -> Self {
        self.legend = legend;
        self
    }

    /// Makes the tiles of this layer, or group of layers, solid in a Tiled map, which needs at
    /// least one. Each call adds one.
    pub fn solid_layer(mut self, name: impl Into<String>) -> Self {
        self.solid_layers.push(name.into());
        self
    }
}

/// Reads the map file at `path`, in the format that its extension names.
///
/// - `.png`, with the `png` feature: dark pixels are solid, unless the [`Legend`] names colours.
/// - `.tmx`, with the `tiled` feature: see [`MapOptions::solid_layer`].
/// - Any other: a Moving AI map (see [`SymbolMap`]).
pub fn load_map(path: impl AsRef<Path>, options: &MapOptions) -> Result<Grid, FormatError> {
    let path = path.as_ref();
    let extension = path.extension().and_then(OsStr::to_str).map(str::to_ascii_lowercase);
    match extension.as_deref() {
        Some("scen") => {
            Err(FormatErrorKind::Unsupported("this is a scenario, not a map".into()).into())
        }
        #[cfg(feature = "png")]
        Some("png") => image::load(path, &options.legend),
        #[cfg(not(feature = "png"))]
        Some("png") => {
            Err(FormatErrorKind::Unsupported("this needs the `png` feature".into()).into())
        }
        #[cfg(feature = "tiled")]
        Some("tmx") => tiled::load(path, &options.solid_layers),
        #[cfg(not(feature = "tiled"))]
        Some("tmx") => {
            Err(FormatErrorKind::Unsupported("this needs the `tiled` feature".into()).into())
        }
        _ => SymbolMap::open(path, &options.legend).and_then(|map| map.to_grid()),
    }
    .map_err(|error| error.in_file(path))
}
