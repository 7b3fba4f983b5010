//! The flags that say how to read a map, shared by every command that reads one.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::formats::{
    Legend, MapOptions, MapWarning, RasterValues, load_georeference, load_map, load_raster,
};
use gridswarm::{Grid, Raster};

use super::files::note_read;
use super::messages::warn;

const HEADING: &str = "Map options";

#[derive(Args, Clone, Debug, Default)]
pub struct MapArgs {
    /// Meanings of map symbols or PNG colours, such as 'F=1.5,W=solid' or '#40a040=2'; wins over NAME.legend beside NAME.map
    #[arg(long, help_heading = HEADING, value_name = "LEGEND", allow_hyphen_values = true)]
    legend: Option<Legend>,

    /// A layer of tiles or objects, or a group of layers, that is solid in a Tiled map (repeatable)
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    solid_layer: Vec<String>,

    /// A property that makes a tile or an object solid in a Tiled map (repeatable)
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    solid_property: Vec<String>,

    /// The global ids of the tiles that are solid in a Tiled map, such as 2,7-9
    #[arg(long, help_heading = HEADING, value_name = "IDS", value_delimiter = ',', value_parser = tile_ids)]
    solid_tiles: Vec<RangeInclusive<u32>>,

    /// A class, or type, of tiles, objects or layers that is solid in a Tiled map (repeatable)
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    solid_class: Vec<String>,

    /// Make the collision shapes of a Tiled map's tiles solid
    #[arg(long, help_heading = HEADING)]
    solid_shapes: bool,

    /// What the numbers of a raster or grey image are: weights, heights, or a mask that is not 0 where it is open, or has walls
    #[arg(long, help_heading = HEADING, value_name = "MEANING")]
    values: Option<RasterValues>,

    /// The band of a raster map, from 1
    #[arg(long, help_heading = HEADING, value_name = "N")]
    band: Option<u16>,

    /// The width and height of a cell, or one size for both [default: as the map says]
    #[arg(long, help_heading = HEADING, value_name = "W,H", value_parser = cell_size)]
    cell_size: Option<(f64, f64)>,
}

impl MapArgs {
    pub fn options(&self) -> MapOptions {
        let mut options = MapOptions::new().on_read(note_read).on_warning(tell_warning);
        options = options.legend(self.legend.clone().unwrap_or_default());
        options = self.solid_layer.iter().fold(options, MapOptions::solid_layer);
        options = self.solid_property.iter().fold(options, MapOptions::solid_property);
        options = self.solid_tiles.iter().cloned().fold(options, MapOptions::solid_tiles);
        options = self.solid_class.iter().fold(options, MapOptions::solid_class);
        options = options.solid_shapes(self.solid_shapes);
        options = self.band.into_iter().fold(options, MapOptions::band);
        options =
            self.cell_size.iter().fold(options, |options, size| options.cell_size(size.0, size.1));
        self.values.into_iter().fold(options, MapOptions::values)
    }

    /// Reads `FILE` or `FILE:BAND`, which is to lie over `grid`. That came from the file `map`.
    pub fn load_over(&self, file: &Path, grid: &Grid, map: Option<&Path>) -> Result<Raster> {
        let parts = file.to_str().and_then(|text| text.rsplit_once(':'));
        let with_band = parts.and_then(|(path, band)| Some((Path::new(path), band.parse().ok()?)));
        let (path, band) = with_band.filter(|_| !file.exists()).unzip();
        let (path, options) = (path.unwrap_or(file), MapOptions::new().on_read(note_read));
        let raster = load_raster(path, &band.into_iter().fold(options.clone(), MapOptions::band))?;
        let (own, size) = (raster.bounds(), grid.bounds());
        ensure!(
            (own.width, own.height) == (size.width, size.height),
            "{}: the raster is {}×{}, but the map is {}×{}",
            path.display(),
            own.width,
            own.height,
            size.width,
            size.height
        );
        let place = map.map_or(Ok(None), |map| load_georeference(map, &options))?;
        if let Some((place, own)) = place.zip(load_georeference(path, &options)?) {
            place.check_aligned(&own, size).with_context(|| path.display().to_string())?;
        }
        Ok(Raster::new(size, raster.into_values())?)
    }

    pub fn load(&self, path: &Path) -> Result<Grid> {
        Ok(load_map(path, &self.options())?)
    }
}

fn tell_warning(map: &Path, warning: &MapWarning) {
    match warning {
        // Without the map's name, so that it is said once for a whole folder.
        MapWarning::UnusedOption { option, format } => {
            warn(&format!("this --{} does not apply to a {format} map", option.replace('_', "-")));
        }
        _ => warn(&format!("{}: {warning}", map.display())),
    }
}

fn tile_ids(text: &str) -> Result<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let id =
        |text: &str| text.trim().parse::<u32>().context("expected ids and ranges, such as 2,7-9");
    let ids = id(first)?..=id(last)?;
    ensure!(
        *ids.start() > 0,
        "global ids start at 1: add the tileset's `firstgid` to a tile's own id"
    );
    ensure!(!ids.is_empty(), "a range runs from its lowest id to its highest");
    Ok(ids)
}

fn cell_size(text: &str) -> Result<(f64, f64)> {
    let (width, height) = text.split_once([',', 'x']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side: &f64| *side > 0.0);
    side(width).zip(side(height)).context("expected a width and a height above 0, such as 10,30")
}
