//! How the content of a map file becomes cells, and who hears of what happens meanwhile.

use std::fmt;
use std::fs::File;
use std::ops::RangeInclusive;
use std::panic::RefUnwindSafe;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::error::malformed;
use super::{FormatError, Legend, MapFormat, MapWarning};

/// How the content of a map file becomes cells.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MapOptions {
    pub(super) legend: Legend,
    pub(super) solid_layers: Vec<String>,
    pub(super) solid_properties: Vec<String>,
    pub(super) solid_tiles: Vec<RangeInclusive<u32>>,
    pub(super) solid_classes: Vec<String>,
    pub(super) solid_shapes: bool,
    pub(super) values: Option<RasterValues>,
    pub(super) band: Option<u16>,
    pub(super) cell_size: Option<(f64, f64)>,
    listeners: Listeners,
}

/// What the numbers of a raster stand for, when it is read as a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RasterValues {
    /// Each is its cell's weight.
    Weights,
    /// Each is its cell's height, and every open cell weighs 1.
    Heights,
    /// A mask, in which any number but 0 is open ground.
    Open,
    /// A mask, in which any number but 0 is a wall.
    Walls,
}

impl FromStr for RasterValues {
    type Err = FormatError;

    fn from_str(text: &str) -> Result<Self, FormatError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "weights" => Ok(Self::Weights),
            "heights" => Ok(Self::Heights),
            "open" => Ok(Self::Open),
            "walls" => Ok(Self::Walls),
            _ => {
                Err(malformed!("values must be weights, heights, open or walls, not {text:?}")
                    .into())
            }
        }
    }
}

type OnRead = dyn Fn(&Path) + Send + Sync + RefUnwindSafe;
type OnWarning = dyn Fn(&Path, &MapWarning) + Send + Sync + RefUnwindSafe;

#[derive(Clone, Default)]
struct Listeners {
    on_read: Option<Arc<OnRead>>,
    on_warning: Option<Arc<OnWarning>>,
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

    /// Makes a layer, or a group of layers, solid in a Tiled map. Each call adds one.
    ///
    /// That means their tiles, and the cells whose centres are in their objects. A Tiled map needs
    /// this or another of the `solid_` options.
    pub fn solid_layer(mut self, name: impl Into<String>) -> Self {
        self.solid_layers.push(name.into());
        self
    }

    /// Makes the tiles and objects of a Tiled map solid if they have this property and it is not
    /// false, 0 or empty. Each call adds one.
    pub fn solid_property(mut self, name: impl Into<String>) -> Self {
        self.solid_properties.push(name.into());
        self
    }

    /// Makes the tiles with these global ids solid, in every layer of a Tiled map. Each call adds a
    /// range.
    pub fn solid_tiles(mut self, ids: RangeInclusive<u32>) -> Self {
        self.solid_tiles.push(ids);
        self
    }

    /// Makes the tiles, objects and layers of a Tiled map solid if they are of this class, which
    /// older maps call a type. Each call adds one.
    pub fn solid_class(mut self, name: impl Into<String>) -> Self {
        self.solid_classes.push(name.into());
        self
    }

    /// Whether the collision shapes of the tiles of a Tiled map are solid.
    pub fn solid_shapes(mut self, solid: bool) -> Self {
        self.solid_shapes = solid;
        self
    }

    /// Says what a raster's numbers are. A grey image is then a raster too.
    pub fn values(mut self, values: RasterValues) -> Self {
        self.values = Some(values);
        self
    }

    /// Chooses a band of a raster, counting from 1 as GDAL does. An image is then a raster too,
    /// whose bands are red, green and blue.
    pub fn band(mut self, band: u16) -> Self {
        self.band = Some(band);
        self
    }

    /// States the width and height of a cell, whatever the file says.
    pub fn cell_size(mut self, width: f64, height: f64) -> Self {
        self.cell_size = Some((width, height));
        self
    }

    /// Tells `listener` of each file that is opened: a map or scenario, and the legend, patches,
    /// tilesets, templates or image that go with it.
    pub fn on_read(
        mut self,
        listener: impl Fn(&Path) + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.listeners.on_read = Some(Arc::new(listener));
        self
    }

    /// Tells `listener` of each warning, and of the map that it is about.
    pub fn on_warning(
        mut self,
        listener: impl Fn(&Path, &MapWarning) + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.listeners.on_warning = Some(Arc::new(listener));
        self
    }

    /// Every reader opens its files here, so that the listener misses none.
    pub(super) fn open(&self, path: &Path) -> Result<File, FormatError> {
        let file = File::open(path).map_err(|error| FormatError::from(error).in_file(path))?;
        self.listeners.on_read.iter().for_each(|listener| listener(path));
        Ok(file)
    }

    pub(super) fn reads_image_as_raster(&self) -> bool {
        self.values.is_some() || self.band.is_some()
    }

    pub(super) fn warn(&self, map: &Path, warning: MapWarning) {
        self.listeners.on_warning.iter().for_each(|listener| listener(map, &warning));
    }

    pub(super) fn warn_of_unused(&self, map: &Path, format: MapFormat) {
        use MapFormat::{Bmp, MovingAi, Pgm, Png, Ros, Tiled};
        let is_raster = !matches!(format, MovingAi | Ros | Tiled);
        let legend_applies = match format {
            MovingAi => self.legend.names_symbols(),
            Png | Pgm | Bmp => {
                !self.reads_image_as_raster() && self.legend.colours().next().is_some()
            }
            _ => false,
        };
        for (option, is_set, applies) in [
            ("legend", self.legend != Legend::new(), legend_applies),
            ("solid_layer", !self.solid_layers.is_empty(), format == Tiled),
            ("solid_property", !self.solid_properties.is_empty(), format == Tiled),
            ("solid_tiles", !self.solid_tiles.is_empty(), format == Tiled),
            ("solid_class", !self.solid_classes.is_empty(), format == Tiled),
            ("solid_shapes", self.solid_shapes, format == Tiled),
            ("values", self.values.is_some(), is_raster),
            ("band", self.band.is_some(), is_raster),
        ] {
            if is_set && !applies {
                self.warn(map, MapWarning::UnusedOption { option, format });
            }
        }
    }
}

impl fmt::Debug for Listeners {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listeners").finish_non_exhaustive()
    }
}
