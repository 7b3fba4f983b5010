//! The flags that lay rasters over a map, as its heights and cost maps.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::Grid;

use super::job::Contents;
use super::map_args::MapArgs;
use super::messages::warn;
use super::options::{CLIMBING, OptionArgs, changes_any};

const HEADING: &str = "Map options";

#[derive(Args)]
pub struct TerrainArgs {
    /// A raster of the map's size with each cell's height; FILE:N is its band N
    #[arg(long, help_heading = HEADING, value_name = "FILE")]
    heights: Option<PathBuf>,

    /// Such a raster as a cost map, for --pays to name (repeatable)
    #[arg(long, help_heading = HEADING, value_name = "NAME=FILE", value_parser = named_file)]
    cost_map: Vec<(String, PathBuf)>,
}

impl TerrainArgs {
    /// The map at `path`, with the rasters laid over it.
    pub fn load(&self, path: &Path, map_args: &MapArgs) -> Result<Grid> {
        self.lay(map_args.load(path)?, Some(path), map_args)
    }

    /// The same for a `grid` that came from the file `map`, unless a scenario named it.
    pub fn lay(&self, mut grid: Grid, map: Option<&Path>, map_args: &MapArgs) -> Result<Grid> {
        if let Some(path) = &self.heights {
            map_args
                .load_over(path, &grid, map)?
                .lay_as_heights(&mut grid)
                .with_context(|| path.display().to_string())?;
        }
        for (name, path) in &self.cost_map {
            ensure!(grid.cost_map(name).is_none(), "--cost-map {name} is given twice");
            map_args
                .load_over(path, &grid, map)?
                .lay_as_costs(&mut grid, name)
                .with_context(|| path.display().to_string())?;
        }
        Ok(grid)
    }

    /// Warns of rasters that no request uses, and of options for heights where there are none.
    /// `file` is what the request file holds, if there is one.
    pub fn warn_of_idle<const PREPARES: bool>(
        &self,
        grid: &Grid,
        options: &OptionArgs<PREPARES>,
        file: Contents,
    ) {
        let climbs = changes_any(options, CLIMBING);
        if self.heights.is_some() && !climbs && !file.has_climbing {
            warn("--heights does nothing without max_climb, max_drop, climb_cost or drop_cost");
        }
        if !self.cost_map.is_empty() && !changes_any(options, &["pays"]) && !file.has_pays {
            warn("--cost-map does nothing unless a request pays it, as with --pays NAME=1");
        }
        if climbs && !file.has_levels && grid.bounds().cells().all(|cell| grid.height(cell) == 0.0)
        {
            options.warn_of_idle("on a map without heights", |key| CLIMBING.contains(&key.name()));
        }
    }
}

fn named_file(text: &str) -> Result<(String, PathBuf)> {
    let parts = text.split_once('=').filter(|(name, path)| !name.is_empty() && !path.is_empty());
    let (name, path) = parts.context("expected a name and a file, such as threat=threat.npy")?;
    Ok((name.trim().to_owned(), path.into()))
}
