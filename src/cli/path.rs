//! `gridswarm path`: one question, with the answer drawn in the terminal.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use gridswarm::formats::GeoJsonWriter;
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, Rect, Request, Route, Status, Tile};
use serde_json::json;

use super::files::{OutputFile, check_standard_output};
use super::map_args::MapArgs;
use super::options::OptionArgs;
use super::requests::Ask;
use super::tell;
use super::terrain_args::TerrainArgs;
use super::text::counted;
use super::units::{Location, UnitArgs, Units};

const EXAMPLES: &str = "Examples:
  gridswarm path rts.map 30,30 70,52
  gridswarm path level.tmx -8,3 12,20 --solid-layer walls --size 2 --partial
  gridswarm path friction.tif 501200,4209300 508750,4203100 --units map -o route.geojson

In the drawing, S is the start, G the goal and * the path; # is solid, and ~ and , are open ground
that weighs more and less than 1.";

/// The most columns and rows that are drawn.
const DRAWING: (u32, u32) = (100, 64);
/// The cells shown round a route when the whole map is too large.
const MARGIN: u32 = 3;

/// Find one path, and draw it in the terminal if it fits
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PathArgs {
    /// The map
    map: PathBuf,

    /// The start, as X,Y
    #[arg(allow_hyphen_values = true)]
    start: Location,

    /// The goal, as X,Y
    #[arg(allow_hyphen_values = true)]
    goal: Location,

    /// Also save the route as a GeoJSON file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    units: UnitArgs,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &PathArgs) -> Result<ExitCode> {
    let mut grid = args.terrain.load(&args.map, &args.map_args)?;
    check_standard_output()?;
    args.terrain.warn_of_idle(&grid, &args.options, Default::default());
    args.options.warn_of_idle("here, as no index is built", |key| key.name() == "indexed");
    let units = args.units.of(Some(&args.map), &grid, &args.map_args)?;
    let ends @ [start, goal] = [units.cell(args.start)?, units.cell(args.goal)?];
    let output = args.output.as_deref().map(OutputFile::reserve).transpose()?;
    let request = ask(start, goal, &units.options(&args.options), &mut grid)?;
    let route = grid.solve(&request);
    if let Some(output) = output {
        output.write(|out| write_routes(out, std::slice::from_ref(&route), &units))?;
    }

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", describe(&route, &units))?;
    if route.cost().is_some() {
        let waypoints = route.waypoints().iter().map(|&cell| units.text(cell));
        writeln!(out, "waypoints: {}", waypoints.collect::<Vec<_>>().join(" "))?;
    }
    if route.status() == Status::OutOfBounds {
        writeln!(out, "the map is {}", units.extent(grid.bounds()))?;
    } else if let Some(window) = window(&grid, &route, ends) {
        if window != grid.bounds() {
            writeln!(out, "showing {window}")?;
        }
        draw(&mut out, &grid, window, &route, ends)?;
    } else {
        out.flush()?;
        tell("too large to draw here; `gridswarm render` with --from and --to makes a picture");
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// The request with these options, or why it makes no sense.
pub fn ask(
    start: Cell,
    goal: Cell,
    options: &Options,
    grid: &mut Grid,
) -> Result<Request<'static>> {
    Ask::between(start, goal, options.clone().into()).valid_request(grid)
}

/// A route's status, and its cost and length if it has a path.
pub fn describe(route: &Route, units: &Units) -> String {
    let (status, mut steps) = (route.status(), counted(route.steps().count() as u64, "step"));
    if let links @ 1.. = route.hops().count() {
        steps += &format!(" and {}", counted(links as u64, "link"));
    }
    let cost = route.cost().map(|cost| units.length(cost));
    cost.map_or(status.to_string(), |cost| format!("{status}, cost {cost:.4} in {steps}"))
}

/// Writes a GeoJSON file.
pub fn write_routes(out: impl Write, routes: &[Route], units: &Units) -> Result<()> {
    let mut writer = GeoJsonWriter::new(out, &units.place_of_routes()?)?;
    for route in routes {
        let cost = route.cost().map(|cost| units.length(cost));
        writer.add(route.waypoints(), &json!({"status": route.status().as_str(), "cost": cost}))?;
    }
    Ok(writer.finish()?)
}

/// The whole map if that fits, or else the part round the route if that does.
fn window(grid: &Grid, route: &Route, ends: [Cell; 2]) -> Option<Rect> {
    let span = |axis: fn(&Cell) -> i32| {
        let places = route.waypoints().iter().chain(&ends).map(axis);
        let (least, most) = (places.clone().min()?, places.max()?);
        Some((least.saturating_sub_unsigned(MARGIN), least.abs_diff(most) + 1 + 2 * MARGIN))
    };
    let ((x, width), (y, height)) = (span(|cell| cell.x)?, span(|cell| cell.y)?);
    [grid.bounds(), Rect::new(x, y, width, height).intersection(grid.bounds())]
        .into_iter()
        .find(|window| window.width <= DRAWING.0 && window.height <= DRAWING.1)
}

fn draw(
    out: &mut impl Write,
    grid: &Grid,
    window: Rect,
    route: &Route,
    [start, goal]: [Cell; 2],
) -> Result<()> {
    let coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let bright = if coloured { AnsiColor::Red.on_default().bold() } else { Style::new() };
    let path: HashSet<_> = route.cells().collect();
    for cell in window.cells() {
        match grid.tile(cell).unwrap_or(Tile::SOLID) {
            _ if cell == start => write!(out, "{bright}S{bright:#}"),
            _ if cell == goal => write!(out, "{bright}G{bright:#}"),
            _ if path.contains(&cell) => write!(out, "{bright}*{bright:#}"),
            Tile { solid: true, .. } => write!(out, "#"),
            Tile { weight: 1.0, .. } => write!(out, "."),
            Tile { weight: ..1.0, .. } => write!(out, ","),
            Tile { .. } => write!(out, "~"),
        }?;
        if cell.x.abs_diff(window.x) == window.width - 1 {
            writeln!(out)?;
        }
    }
    Ok(())
}
