//! Points and costs in cells, or in a map's own units.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use gridswarm::formats::{Georeference, load_georeference};
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, Point, Rect};
use serde_json::{Value, json};

use super::map_args::MapArgs;

#[derive(Args)]
pub struct UnitArgs {
    /// What points, distances and costs are in: cells, or the map units of a raster or ROS map
    #[arg(
        long,
        help_heading = "Map options",
        value_enum,
        default_value = "cells",
        ignore_case = true
    )]
    units: Kind,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Cells,
    Map,
}

impl UnitArgs {
    /// Those of `grid`, which came from the file `map` unless a scenario named it.
    pub fn of(&self, map: Option<&Path>, grid: &Grid, map_args: &MapArgs) -> Result<Units> {
        let place = map.map_or(Ok(None), |map| load_georeference(map, &map_args.options()))?;
        let mut cell_width = None;
        if self.units == Kind::Map {
            let place = place.as_ref().context(
                "--units map needs a map that says where it lies, or --cell-size for one that does not",
            )?;
            cell_width = Some(place.cell_size(grid.bounds())?.0);
        }
        Ok(Units { place, cell_width })
    }
}

#[derive(Clone, Default)]
pub struct Units {
    /// Where the map lies, which counts for files that are written, whatever the units.
    pub place: Option<Georeference>,
    /// With `--units map`.
    cell_width: Option<f64>,
}

/// `X,Y`, before it is known in which units.
#[derive(Clone, Copy)]
pub struct Location(pub Point);

impl FromStr for Location {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',');
        numbers
            .and_then(|(x, y)| {
                Some(Self(Point::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
            })
            .context("expected a column and a row, such as 12,7")
    }
}

impl Units {
    /// Where the map lies, if points are in its units.
    fn in_use(&self) -> Option<&Georeference> {
        self.cell_width.and(self.place.as_ref())
    }

    pub fn are_cells(&self) -> bool {
        self.cell_width.is_none()
    }

    pub fn cell(&self, Location(point): Location) -> Result<Cell> {
        if let Some(place) = self.in_use() {
            return place.cell(point).with_context(|| format!("{point} is far outside the map"));
        }
        let cell = Cell::new(point.x as i32, point.y as i32);
        ensure!(
            point == Point::new(cell.x.into(), cell.y.into()),
            "expected a column and a row, such as 12,7, but {point} is no cell; --units map takes coordinates"
        );
        Ok(cell)
    }

    pub fn cells(&self, locations: &[Location]) -> Result<Vec<Cell>> {
        locations.iter().map(|&location| self.cell(location)).collect()
    }

    /// A cell's x and y: whole numbers, or its centre on the map.
    pub fn coordinates(&self, cell: Cell) -> [Value; 2] {
        // Twelve digits leave out the noise of multiplying, as in 0.30000000000000004.
        let rounded = |at: f64| json!(format!("{at:.11e}").parse().unwrap_or(at));
        match self.in_use() {
            Some(place) => <[f64; 2]>::from(place.point(cell)).map(rounded),
            None => [cell.x, cell.y].map(Value::from),
        }
    }

    /// `X,Y`.
    pub fn text(&self, cell: Cell) -> String {
        let [x, y] = self.coordinates(cell);
        format!("{x},{y}")
    }

    /// What a map with these `bounds` covers, in words.
    pub fn extent(&self, bounds: Rect) -> String {
        let last = Cell::new(bounds.width as i32 - 1, bounds.height as i32 - 1);
        match self.are_cells() {
            true => bounds.to_string(),
            false => format!("from {} to {}", self.text(bounds.origin()), self.text(last)),
        }
    }

    /// A cost or a distance that is in cell widths.
    pub fn length(&self, cells: f64) -> f64 {
        cells * self.cell_width.unwrap_or(1.0)
    }

    /// The same for a table, to a tenth of a cell or better.
    pub fn rounded_length(&self, cells: f64) -> String {
        let decimals = 1 + (-self.length(1.0).log10()).ceil().max(0.0) as usize;
        format!("{:.decimals$}", self.length(cells))
    }

    /// `options` with their costs and distances in cell widths.
    pub fn options(&self, options: &Options) -> Options {
        self.cell_width.map_or_else(|| options.clone(), |width| options.in_cell_widths(width))
    }

    /// Where the lines of a GeoJSON file lie. On a map without a place, coordinates are cells.
    pub fn place_of_routes(&self) -> Result<Georeference> {
        let by_cells = || Georeference::new([-0.5, 1.0, 0.0, -0.5, 0.0, 1.0]);
        Ok(self.place.clone().map_or_else(by_cells, Ok)?)
    }
}
