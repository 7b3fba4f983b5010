//! The flags that say how to read a map, shared by every command that reads one.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::Grid;
use gridswarm::formats::{Legend, MapOptions, MapWarning, RasterValues, load_map};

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

    /// A property that makes a tile solid in a Tiled map (repeatable)
    #[arg(long, help_heading = HEADING, value_name = "NAME")]
    solid_property: Vec<String>,

    /// The global ids of the tiles that are solid in a Tiled map, such as 2,7-9
    #[arg(long, help_heading = HEADING, value_name = "IDS", value_delimiter = ',', value_parser = tile_ids)]
    solid_tiles: Vec<RangeInclusive<u32>>,

    /// What the numbers of a raster map are, a grey PNG or PGM too: weights or heights
    #[arg(long, help_heading = HEADING, value_name = "MEANING")]
    values: Option<RasterValues>,
}

impl MapArgs {
    pub fn options(&self) -> MapOptions {
        let mut options = MapOptions::new().on_read(note_read).on_warning(tell_warning);
        options = options.legend(self.legend.clone().unwrap_or_default());
        options = self.solid_layer.iter().fold(options, MapOptions::solid_layer);
        options = self.solid_property.iter().fold(options, MapOptions::solid_property);
        options = self.solid_tiles.iter().cloned().fold(options, MapOptions::solid_tiles);
        self.values.into_iter().fold(options, MapOptions::values)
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
