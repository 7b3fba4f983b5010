//! The flags that say how to read a map, shared by every command that reads one.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use gridswarm::Grid;
use gridswarm::formats::{Legend, MapOptions, load_map};

#[derive(Args, Clone, Debug, Default)]
pub struct MapArgs {
    /// Meanings of map symbols, such as 'F=1.5,W=solid'; wins over NAME.legend beside NAME.map
    #[arg(long, value_name = "LEGEND", allow_hyphen_values = true)]
    legend: Option<Legend>,
}

impl MapArgs {
    pub fn options(&self) -> MapOptions {
        MapOptions::new().legend(self.legend.clone().unwrap_or_default())
    }

    pub fn load(&self, path: &Path) -> Result<Grid> {
        Ok(load_map(path, &self.options())?)
    }
}
