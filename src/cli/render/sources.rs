//! The file of `--sources`.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridswarm::Point;
use gridswarm::front_end::decoded;
use gridswarm::measure::Sources;

use super::RenderArgs;
use crate::cli::files::{has_extension, note_read};
use crate::cli::requests::at_line;
use crate::cli::table::{self, Header};
use crate::cli::trips::Survey;
use crate::cli::units::Location;

/// The greatest whole number that a raster's `f32` tells from the next.
const MAX_LABEL: f32 = 16_777_215.0;

pub fn read(path: &Path, args: &RenderArgs, survey: &Survey) -> Result<Sources> {
    let sources = if has_extension(path, &["csv", "tsv"]) {
        points(path, survey)?
    } else {
        let labels = args.map_args.load_over(path, &survey.grid, args.trips.map())?;
        for (cell, label) in labels.iter().filter(|&(_, label)| label > 0.0) {
            ensure!(
                label.fract() == 0.0 && label <= MAX_LABEL,
                "{}: the label {label} at {cell} is no whole number up to {MAX_LABEL}",
                path.display()
            );
        }
        Sources::patches(&labels.map(|label| label as i32))
    };
    ensure!(!sources.cells().is_empty(), "{}: there is no source in it", path.display());
    Ok(sources)
}

fn points(path: &Path, survey: &Survey) -> Result<Sources> {
    const COLUMNS: [&str; 2] = ["x", "y"];
    note_read(path);
    let file = File::open(path).with_context(|| path.display().to_string())?;
    let (columns, mut cells) = (|header: &mut Header| header.take_required(COLUMNS), Vec::new());
    table::read(&mut decoded(file), path, COLUMNS, columns, |&[x, y], row, line| {
        let cell =
            || survey.units.cell(Location(Point::new(row.number("x", x)?, row.number("y", y)?)));
        at_line(cell(), path, line).map(|cell| cells.push(cell))
    })?;
    Ok(Sources::points(cells))
}
