//! `gridswarm bases`: how far bases are from each other, what ground each has, and how even it is.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use gridswarm::measure::{Bases, Fairness, NO_LABEL};
use gridswarm::vocabulary::{Options, Scope};
use gridswarm::{Cell, FlowRequest, Grid, Solver};
use serde_json::{Value, json};

use super::{Format, print_csv, print_json};
use crate::cli::ThreadArgs;
use crate::cli::analyze::tables::{Table, percent};
use crate::cli::files::check_standard_output;
use crate::cli::map_args::MapArgs;
use crate::cli::options::OptionArgs;
use crate::cli::path::cell;
use crate::cli::terrain_args::TerrainArgs;
use crate::cli::trips::check_bases;

const EXAMPLES: &str = "Examples:
  gridswarm bases rts.map --base 30,30 --base 225,225 --base 128,40
  gridswarm bases level.tmx --solid-layer walls --base 3,4 --base 60,41 --size 2 --format json

A base's territory is the ground that it reaches more cheaply than any other does; `gridswarm render
--territories` draws it. Fairness is the least value of any base over the greatest, so 100% is even.";

const COLUMNS: [&str; 8] = [
    "base",
    "x",
    "y",
    "territory",
    "territory_share",
    "nearest",
    "nearest_distance",
    "mean_distance",
];

/// Measure a set of bases: the distance matrix, each one's territory, and how fair the spread is
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BaseArgs {
    /// The map
    map: PathBuf,

    /// A base; they are numbered from 0 (repeatable)
    #[arg(long = "base", required = true, value_name = "X,Y", value_parser = cell, allow_hyphen_values = true)]
    bases: Vec<Cell>,

    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    options: OptionArgs,
}

/// Measures from each of `cells`, with a cost field under `options`.
pub fn measure(
    cells: &[Cell],
    options: &Options,
    grid: &mut Grid,
    solver: &mut Solver,
) -> Result<Bases> {
    let mover = grid.add_mover(options.mover(grid)?)?;
    check_bases(cells, grid, mover)?;
    let field = |&cell: &Cell| Ok((cell, options.flow(FlowRequest::from_start(cell), grid)?));
    let fields = cells.iter().map(field).collect::<Result<Vec<_>>>()?;
    Ok(Bases::from_fields(grid, solver, fields)?)
}

pub fn run(args: &BaseArgs) -> Result<ExitCode> {
    let mut grid = args.terrain.lay(args.map_args.load(&args.map)?, &args.map_args)?;
    check_standard_output()?;
    args.terrain.warn_of_idle(&grid, &args.options, Default::default());
    args.options.warn_of_idle("between bases", |key| match key.scope() {
        Scope::Mover => key.name() == "indexed",
        _ => !["max_cost", "pays"].contains(&key.name()),
    });
    let bases = measure(&args.bases, &args.options, &mut grid, &mut args.threads.solver()?)?;
    let reached = bases.territories().values().iter().filter(|&&label| label != NO_LABEL).count();
    let listing = Listing { bases, reached: reached as u64 };
    let (numbers, fairness) = (0..args.bases.len(), listing.bases.fairness());
    match args.format {
        Format::Table => listing.print_table(fairness)?,
        Format::Csv => {
            let to = numbers.clone().map(|to| format!("to_{to}"));
            let header: Vec<_> = COLUMNS.map(String::from).into_iter().chain(to).collect();
            let row = |base| [listing.values(base), listing.distances(base)].concat();
            print_csv(&header, numbers.map(row))?;
        }
        Format::Json => {
            let object = |base| COLUMNS.into_iter().zip(listing.values(base)).collect::<Value>();
            print_json(&json!({
                "bases": numbers.clone().map(object).collect::<Value>(),
                "distances": numbers.map(|base| listing.distances(base)).collect::<Value>(),
                "fairness": {
                    "territory": fairness.territory,
                    "nearest_distance": fairness.nearest,
                    "mean_distance": fairness.mean_distance,
                },
            }))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

struct Listing {
    bases: Bases,
    /// How many positions any base reaches.
    reached: u64,
}

impl Listing {
    fn share(&self, base: usize) -> f64 {
        self.bases.territory_size(base) as f64 / self.reached as f64
    }

    fn values(&self, base: usize) -> Vec<Value> {
        let (Cell { x, y }, (nearest, cost)) =
            (self.bases.cells()[base], self.bases.nearest(base).unzip());
        let mut row = vec![json!(base), json!(x), json!(y)];
        row.extend([json!(self.bases.territory_size(base)), json!(self.share(base))]);
        row.extend([json!(nearest), json!(cost), json!(self.bases.mean_distance(base))]);
        row
    }

    fn distances(&self, from: usize) -> Vec<Value> {
        (0..self.bases.cells().len()).map(|to| json!(self.bases.distance(from, to))).collect()
    }

    fn print_table(&self, fairness: Fairness) -> Result<()> {
        let (bases, count) = (&self.bases, self.bases.cells().len());
        let cost = |cost: Option<f64>| cost.map_or("-".into(), |cost| format!("{cost:.1}"));
        let summary = |base: usize| {
            let (Cell { x, y }, (nearest, distance)) =
                (bases.cells()[base], bases.nearest(base).unzip());
            vec![
                base.to_string(),
                format!("{x},{y}"),
                bases.territory_size(base).to_string(),
                percent(self.share(base)),
                nearest.map_or("-".into(), |other| other.to_string()),
                cost(distance),
                cost(bases.mean_distance(base)),
            ]
        };
        let distances = |from: usize| {
            let costs = (0..count).map(|to| cost(bases.distance(from, to)));
            [from.to_string()].into_iter().chain(costs).collect()
        };
        let columns: Vec<_> = (0..count).map(|to| format!("to {to}")).collect();

        let mut out = BufWriter::new(io::stdout().lock());
        let numbers = "territory,share,nearest,its distance,mean distance";
        Table::new("base,place", numbers, count, summary).print(&mut out)?;
        Table::new("from", &columns.join(","), count, distances).print(&mut out)?;
        let [territory, nearest, mean] =
            [fairness.territory, fairness.nearest, fairness.mean_distance].map(percent);
        writeln!(
            out,
            "fairness: territory {territory}, nearest distance {nearest}, mean distance {mean}"
        )?;
        Ok(out.flush()?)
    }
}
