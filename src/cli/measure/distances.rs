//! `gridswarm distances`: the cost from each point of a file to each other.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridswarm::formats::write_npy;
use gridswarm::front_end::decoded;
use gridswarm::{Cell, DistanceRequest, Distances, Grid, MoverId, Point, Raster, Rect};

use crate::cli::ThreadArgs;
use crate::cli::files::{OutputFile, has_extension, note_read};
use crate::cli::map_args::MapArgs;
use crate::cli::messages::{tell, warn};
use crate::cli::options::OptionArgs;
use crate::cli::requests::at_line;
use crate::cli::table::{self, Header, Required};
use crate::cli::terrain_args::TerrainArgs;
use crate::cli::text::counted;
use crate::cli::units::{Location, UnitArgs, Units};

const EXAMPLES: &str = "Examples:
  gridswarm distances towns.csv --map rts.map -o table.npy
  gridswarm distances depots.csv --to shops.csv --map rts.map --size 2 -o table.csv

The table has a row for each point of the first file, in order, and a column for each target.";

const COORDINATES: Required<2> = ["x", "y"];

/// Write a table of the cost from each point of a file to each other
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct DistanceArgs {
    /// A CSV file with the columns x and y
    points: PathBuf,

    /// Another such file, with the targets [default: the points themselves]
    #[arg(long, value_name = "FILE.csv")]
    to: Option<PathBuf>,

    /// The map
    #[arg(long, value_name = "FILE")]
    map: PathBuf,

    /// The table: .npy, which is infinite without a path, or .csv, which is then empty
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    units: UnitArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &DistanceArgs) -> Result<ExitCode> {
    ensure!(has_extension(&args.output, &["npy", "csv"]), "-o writes a .npy or a .csv file");
    let mut grid = args.terrain.load(&args.map, &args.map_args)?;
    let units = args.units.of(Some(&args.map), &grid, &args.map_args)?;
    let options = units.options(&args.options);
    let mover = grid.add_mover(options.mover(&grid)?)?;
    let read = |path| read_points(path, &units, &grid, mover);
    let (sources, targets) = (read(&args.points)?, args.to.as_deref().map(read).transpose()?);
    let request = DistanceRequest::new(&sources, targets.as_ref().unwrap_or(&sources));
    let request = options.distances(request, &mut grid)?;
    let file = OutputFile::reserve(&args.output)?;
    args.terrain.warn_of_idle(&grid, &args.options, Default::default());
    args.options.warn_of_idle("in a table", |key| key.name() == "indexed");

    let table = args.threads.solver()?.distances(&grid, &request)?;
    let (rows, columns) = table.shape();
    let missing = table.values().iter().filter(|cost| cost.is_infinite()).count();
    file.write(|out| match has_extension(&args.output, &["csv"]) {
        true => write_csv(out, &table, &sources, &units),
        false => {
            let bounds = Rect::new(0, 0, columns.try_into()?, rows.try_into()?);
            let costs = table.into_values().into_iter().map(|cost| units.length(cost));
            Ok(write_npy(out, &Raster::new(bounds, costs.collect())?)?)
        }
    })?;
    let (name, missing) = (args.output.display(), counted(missing as u64, "pair"));
    tell(&format!("wrote {name}: {rows} by {columns}, {missing} without a path"));
    Ok(ExitCode::SUCCESS)
}

fn read_points(path: &Path, units: &Units, grid: &Grid, mover: MoverId) -> Result<Vec<Cell>> {
    note_read(path);
    let file = File::open(path).with_context(|| path.display().to_string())?;
    let (mut points, mut blocked) = (Vec::new(), Vec::new());
    let columns_of = |header: &mut Header| header.take_required(COORDINATES);
    table::read(&mut decoded(file), path, COORDINATES, columns_of, |&[x, y], row, line| {
        let point = || {
            let point = match units.are_cells() {
                true => Cell::new(row.whole("x", x)?, row.whole("y", y)?),
                false => {
                    units.cell(Location(Point::new(row.number("x", x)?, row.number("y", y)?)))?
                }
            };
            ensure!(
                grid.bounds().contains(point),
                "the point {} is outside the map, which is {}",
                units.text(point),
                units.extent(grid.bounds())
            );
            Ok(point)
        };
        let point = *points.push_mut(at_line(point(), path, line)?);
        blocked.extend((!grid.can_stand(mover, point)).then_some(line));
        Ok(())
    })?;
    ensure!(!points.is_empty(), "{}: the file has no points", path.display());
    if let Some(first) = blocked.first() {
        let (name, count) = (path.display(), counted(blocked.len() as u64, "point"));
        warn(&format!("{name}: the unit cannot stand on {count}, the first on line {first}"));
    }
    Ok(points)
}

fn write_csv(
    out: &mut dyn Write,
    table: &Distances,
    sources: &[Cell],
    units: &Units,
) -> Result<()> {
    let targets = 0..table.shape().1;
    write!(out, "x,y")?;
    targets.clone().try_for_each(|to| write!(out, ",to_{to}"))?;
    for (from, &source) in sources.iter().enumerate() {
        write!(out, "\n{}", units.text(source))?;
        targets.clone().try_for_each(|to| match table.get(from, to) {
            Some(cost) => write!(out, ",{}", units.length(cost)),
            None => write!(out, ","),
        })?;
    }
    Ok(writeln!(out)?)
}
