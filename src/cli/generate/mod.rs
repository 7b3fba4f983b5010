//! `gridswarm generate`: seeded maps, and scenarios for any map.

mod dice;
mod lattice;
mod queries;
mod rts;
mod sketch;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, value_parser};
use gridswarm::MAX_SIDE;
use gridswarm::formats::{Legend, SymbolMap, write_scenario};

use super::files::{OutputFile, has_extension};
use super::map_args::MapArgs;
use super::text::{counted, printable};
use super::{ThreadArgs, tell};
use dice::Dice;
use sketch::{GROUND, Sketch, WALL};

const EXAMPLES: &str = "Examples:
  gridswarm generate rts --size 512 --seed 7 -o valley.map
  gridswarm generate maze --size 300x200 --corridor 4 -o maze.map
  gridswarm generate scenario valley.map --queries 2000 -o valley.map.scen

The same flags give the same files on every machine.";

const QUERIES_WORTH_AN_INDEX: u32 = 100;

/// Make a seeded map, or a scenario for any map, in Moving AI format
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct GenerateArgs {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(Subcommand)]
enum Kind {
    /// A symmetric battlefield with lakes, cliffs, forests and slow ground, and its legend file
    #[command(after_help = "Example:\n  gridswarm generate rts --size 512 --seed 7 -o valley.map")]
    Rts(NewMap),

    /// Square rooms joined by doors
    #[command(after_help = "Example:\n  gridswarm generate rooms --room 8 -o rooms.map")]
    Rooms {
        #[command(flatten)]
        map: NewMap,
        /// The cells along a room's side
        #[arg(long, value_name = "N", default_value_t = 15, value_parser = side)]
        room: u32,
    },

    /// A maze without loops
    #[command(after_help = "Example:\n  gridswarm generate maze --corridor 4 -o maze.map")]
    Maze {
        #[command(flatten)]
        map: NewMap,
        /// The width of the corridors
        #[arg(long, value_name = "N", default_value_t = 2, value_parser = side)]
        corridor: u32,
    },

    /// Single solid cells, scattered evenly
    #[command(after_help = "Example:\n  gridswarm generate random --solid 30 -o random.map")]
    Random {
        #[command(flatten)]
        map: NewMap,
        /// The chance that a cell is solid
        #[arg(long, value_name = "PERCENT", default_value_t = 20, value_parser = value_parser!(u32).range(..=100))]
        solid: u32,
    },

    /// Queries of all lengths on a map, each with the length of its cheapest path
    #[command(after_help = "Example:\n  gridswarm generate scenario rts.map -o rts.map.scen")]
    Scenario(NewScenario),
}

#[derive(Args)]
struct NewMap {
    /// The map file to write
    #[arg(short, long, value_name = "FILE.map")]
    output: PathBuf,

    /// The width and height in cells, or one number for both
    #[arg(long, value_name = "W,H", default_value = "256", value_parser = map_size)]
    size: (u32, u32),

    /// Another seed gives another map
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(Args)]
struct NewScenario {
    /// The map
    map: PathBuf,

    /// The scenario file to write
    #[arg(short, long, value_name = "FILE.scen")]
    output: PathBuf,

    /// How many queries to write
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    queries: u32,

    /// Start every query from one of this many cells, as orders from a few bases do
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    starts: Option<u32>,

    /// Another seed gives other queries
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    threads: ThreadArgs,
}

pub fn run(args: &GenerateArgs) -> Result<ExitCode> {
    match &args.kind {
        Kind::Rts(map) => map.write(&rts::LEGEND.parse()?, rts::draw),
        Kind::Rooms { map, room } => {
            map.write(&Legend::new(), |sketch, dice| lattice::draw_rooms(sketch, dice, *room))
        }
        Kind::Maze { map, corridor } => {
            map.write(&Legend::new(), |sketch, dice| lattice::draw_maze(sketch, dice, *corridor))
        }
        Kind::Random { map, solid } => map.write(&Legend::new(), |sketch, dice| {
            sketch.repaint(sketch.bounds(), |_, _| if dice.chance(*solid) { WALL } else { GROUND });
        }),
        Kind::Scenario(scenario) => scenario.write(),
    }?;
    Ok(ExitCode::SUCCESS)
}

impl NewMap {
    fn write(&self, legend: &Legend, draw: impl FnOnce(&mut Sketch, &mut Dice)) -> Result<()> {
        ensure!(
            has_extension(&self.output, &["map"]),
            "{}: the map is written in Moving AI format, so its name ends in .map",
            self.output.display()
        );
        let (map_file, legend_path) =
            (OutputFile::reserve(&self.output)?, self.output.with_extension("legend"));
        let legend_file =
            (*legend != Legend::new()).then(|| OutputFile::reserve(&legend_path)).transpose()?;
        let (width, height) = self.size;
        let mut sketch = Sketch::of_walls(width, height);
        draw(&mut sketch, &mut Dice::new(self.seed));
        let map = SymbolMap::from_fn(width, height, legend, |cell| sketch.symbol(cell).into())?;
        // The map needs its legend, so neither is replaced until both are whole.
        let map_draft = map_file.draft(|out| Ok(write!(out, "{map}")?))?;
        if let Some(file) = legend_file {
            file.write(|out| Ok(writeln!(out, "{legend}")?))?;
            report(&legend_path, &legend.to_string());
        }
        map_draft.finish()?;
        report(&self.output, &format!("{width}×{height} cells"));
        Ok(())
    }
}

impl NewScenario {
    fn write(&self) -> Result<()> {
        let mut grid = self.map_args.load(&self.map)?;
        let file = OutputFile::reserve(&self.output)?;
        let name = name_from(&self.output, &self.map)?;
        let (mut solver, mut dice) = (self.threads.solver()?, Dice::new(self.seed));
        if self.queries >= QUERIES_WORTH_AN_INDEX {
            solver.install(|| grid.prepare());
        }
        let queries =
            queries::draw(&grid, self.queries as usize, self.starts, &mut solver, &mut dice)
                .with_context(|| self.map.display().to_string())?;
        let size = (grid.bounds().width, grid.bounds().height);
        file.write(|out| Ok(write_scenario(out, &name, size, queries)?))?;
        report(&self.output, &counted(self.queries.into(), "row"));
        Ok(())
    }
}

/// The path that leads from the scenario's folder to the map, so that the two can move together.
fn name_from(scenario: &Path, map: &Path) -> Result<String> {
    // The map's own name is kept even if it is a link, since its legend lies beside that name.
    let folder_of = |file: &Path| {
        let folder = Path::new(".").join(file.parent().unwrap_or(file));
        fs::canonicalize(folder).with_context(|| file.display().to_string())
    };
    let (from, to) = (folder_of(scenario)?, folder_of(map)?);
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let up = from.iter().skip(shared).map(|_| Some(".."));
    let down = to.iter().skip(shared).chain(map.file_name()).map(|part| part.to_str());
    let parts: Option<Vec<_>> = up.chain(down).collect();
    Ok(parts.context("a scenario can only name a map whose path is Unicode")?.join("/"))
}

fn report(path: &Path, content: &str) {
    tell(&format!("wrote {}: {content}", printable(&path.to_string_lossy())));
}

fn map_size(text: &str) -> Result<(u32, u32)> {
    let (width, height) = text.split_once([',', 'x', 'X', '×']).unwrap_or((text, text));
    Ok((side(width)?, side(height)?))
}

fn side(text: &str) -> Result<u32> {
    (text.trim().parse().ok())
        .filter(|side| (1..=MAX_SIDE).contains(side))
        .with_context(|| format!("expected a whole number from 1 to {MAX_SIDE}"))
}
