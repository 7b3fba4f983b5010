//! `gridswarm path`: one question, with the answer drawn in the terminal.

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use gridswarm::vocabulary::Options;
use gridswarm::{Cell, Grid, Rect, Request, Route, Status, Tile};

use super::files::check_standard_output;
use super::map_args::MapArgs;
use super::options::OptionArgs;
use super::requests::Ask;
use super::tell;
use super::terrain_args::TerrainArgs;
use super::text::counted;

const EXAMPLES: &str = "Examples:
  gridswarm path rts.map 30,30 70,52
  gridswarm path level.tmx -8,3 12,20 --solid-layer walls --size 2 --partial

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
    #[arg(value_parser = cell, allow_hyphen_values = true)]
    start: Cell,

    /// The goal, as X,Y
    #[arg(value_parser = cell, allow_hyphen_values = true)]
    goal: Cell,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &PathArgs) -> Result<ExitCode> {
    let mut grid = args.terrain.lay(args.map_args.load(&args.map)?, &args.map_args)?;
    check_standard_output()?;
    args.terrain.warn_of_idle(&grid, &args.options, Default::default());
    args.options.warn_of_idle("here, as no index is built", |key| key.name() == "indexed");
    let request = ask(args.start, args.goal, &args.options, &mut grid)?;
    let route = grid.solve(&request);

    let mut out = BufWriter::new(io::stdout().lock());
    writeln!(out, "{}", describe(&route))?;
    if route.cost().is_some() {
        let waypoints = route.waypoints().iter().map(|Cell { x, y }| format!("{x},{y}"));
        writeln!(out, "waypoints: {}", waypoints.collect::<Vec<_>>().join(" "))?;
    }
    if route.status() == Status::OutOfBounds {
        writeln!(out, "the map is {}", grid.bounds())?;
    } else if let Some(window) = window(&grid, &route, args) {
        if window != grid.bounds() {
            writeln!(out, "showing {window}")?;
        }
        draw(&mut out, &grid, window, &route, args)?;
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
pub fn describe(route: &Route) -> String {
    let (status, mut steps) = (route.status(), counted(route.steps().count() as u64, "step"));
    if let links @ 1.. = route.hops().count() {
        steps += &format!(" and {}", counted(links as u64, "link"));
    }
    route.cost().map_or(status.to_string(), |cost| format!("{status}, cost {cost:.4} in {steps}"))
}

/// Reads `X,Y`.
pub fn cell(text: &str) -> Result<Cell> {
    let numbers = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',');
    numbers
        .and_then(|(x, y)| Some(Cell::new(x.trim().parse().ok()?, y.trim().parse().ok()?)))
        .context("expected a column and a row, such as 12,7")
}

/// The whole map if that fits, or else the part round the route if that does.
fn window(grid: &Grid, route: &Route, args: &PathArgs) -> Option<Rect> {
    let span = |axis: fn(&Cell) -> i32| {
        let places = route.waypoints().iter().chain([&args.start, &args.goal]).map(axis);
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
    args: &PathArgs,
) -> Result<()> {
    let coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let bright = if coloured { AnsiColor::Red.on_default().bold() } else { Style::new() };
    let path: HashSet<_> = route.cells().collect();
    for cell in window.cells() {
        match grid.tile(cell).unwrap_or(Tile::SOLID) {
            _ if cell == args.start => write!(out, "{bright}S{bright:#}"),
            _ if cell == args.goal => write!(out, "{bright}G{bright:#}"),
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
