//! The flags that say how to read a map, shared by every command that reads one.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use gridswarm::Grid;
use gridswarm::formats::{Legend, MapOptions, load_map};

#[derive(Args, Clone, Debug, Default)]
pub struct MapArgs {
    /// Meanings of map symbols or PNG colours, such as 'F=1.5,W=solid' or '#40a040=2'; wins over NAME.legend beside NAME.map
    #[arg(long, value_name = "LEGEND", allow_hyphen_values = true)]
    legend: Option<Legend>,

    /// The layer, or group of layers, whose tiles are solid in a Tiled map (repeatable)
    #[arg(long, value_name = "NAME")]
    solid_layer: Vec<String>,
}

impl MapArgs {
    pub fn options(&self) -> MapOptions {
        let options = MapOptions::new().legend(self.legend.clone().unwrap_or_default());
        self.solid_layer.iter().fold(options, MapOptions::solid_layer)
    }

    pub fn load(&self, path: &Path) -> Result<Grid> {
        super::files::note_read(path);
        Ok(load_map(path, &self.options())?)
    }
}
