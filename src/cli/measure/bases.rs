//! `gridswarm bases`: how far bases are from each other, what ground each has, and how even it is.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use gridswarm::measure::{Bases, NO_LABEL};
use gridswarm::vocabulary::{Options, Scope};
use gridswarm::{Cell, FlowRequest, Grid, Solver};
use serde_json::{Value, json};

use super::{Format, object, print_csv, print_json, row};
use crate::cli::ThreadArgs;
use crate::cli::analyze::tables::{Table, percent};
use crate::cli::files::check_standard_output;
use crate::cli::map_args::MapArgs;
use crate::cli::options::OptionArgs;
use crate::cli::terrain_args::TerrainArgs;
use crate::cli::trips::check_bases;
use crate::cli::units::{Location, UnitArgs, Units};

const EXAMPLES: &str = "Examples:
  gridswarm bases rts.map --base 30,30 --base 225,225 --base 128,40
  gridswarm bases level.tmx --solid-layer walls --base 3,4 --base 60,41 --size 2 --format json

A base's territory is the ground that it reaches more cheaply than any other does; `gridswarm render
--territories` draws it. Fairness is the least value of any base over the greatest, so 100% is even.";

const COLUMNS: &str = "base,x,y,territory,territory_share,nearest,nearest_distance,mean_distance";

/// Measure a set of bases: the distance matrix, each one's territory, and how fair the spread is
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct BaseArgs {
    /// The map
    map: PathBuf,

    /// A base; they are numbered from 0 (repeatable)
    #[arg(long = "base", required = true, value_name = "X,Y", allow_hyphen_values = true)]
    bases: Vec<Location>,

    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,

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
    let mut grid = args.terrain.load(&args.map, &args.map_args)?;
    check_standard_output()?;
    args.terrain.warn_of_idle(&grid, &args.options, Default::default());
    args.options.warn_of_idle("between bases", |key| match key.scope() {
        Scope::Mover => key.name() == "indexed",
        _ => !["max_cost", "pays"].contains(&key.name()),
    });
    let units = args.units.of(Some(&args.map), &grid, &args.map_args)?;
    let (cells, options) = (units.cells(&args.bases)?, units.options(&args.options));
    let length = |cost: Option<f64>| cost.map(|cost| units.length(cost));
    let bases = measure(&cells, &options, &mut grid, &mut args.threads.solver()?)?;
    let reached = bases.territories().values().iter().filter(|&&label| label != NO_LABEL).count();
    let share = |base| bases.territory_size(base) as f64 / reached as f64;
    let (numbers, fairness) = (0..args.bases.len(), bases.fairness());
    let distances = |from| {
        numbers.clone().map(|to| json!(length(bases.distance(from, to)))).collect::<Vec<_>>()
    };
    let values = |base: usize| {
        let ([x, y], (nearest, cost)) =
            (units.coordinates(cells[base]), bases.nearest(base).unzip());
        let (size, mean) = (bases.territory_size(base), bases.mean_distance(base));
        row![base, x, y, size, share(base), nearest, length(cost), length(mean)]
    };
    match args.format {
        Format::Table => print_table(&bases, share, &units)?,
        Format::Csv => {
            let to: String = numbers.clone().map(|to| format!(",to_{to}")).collect();
            let rows = numbers.clone().map(|base| [values(base), distances(base)].concat());
            print_csv(&format!("{COLUMNS}{to}"), rows)?;
        }
        Format::Json => print_json(&json!({
            "bases": numbers.clone().map(|base| object(COLUMNS, values(base))).collect::<Value>(),
            "distances": numbers.clone().map(distances).collect::<Value>(),
            "fairness": {
                "territory": fairness.territory,
                "nearest_distance": fairness.nearest,
                "mean_distance": fairness.mean_distance,
            },
        }))?,
    }
    Ok(ExitCode::SUCCESS)
}

fn print_table(bases: &Bases, share: impl Fn(usize) -> f64, units: &Units) -> Result<()> {
    let (count, fairness) = (bases.cells().len(), bases.fairness());
    let cost = |cost: Option<f64>| cost.map_or("-".into(), |cost| units.rounded_length(cost));
    let summary = |base: usize| {
        let (nearest, distance) = bases.nearest(base).unzip();
        vec![
            base.to_string(),
            units.text(bases.cells()[base]),
            bases.territory_size(base).to_string(),
            percent(share(base)),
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
