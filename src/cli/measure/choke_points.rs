//! `gridswarm choke-points`: the gaps of a map, ranked by the trips through them.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use gridswarm::measure::{ChokePoint, ChokePoints};
use serde_json::{Value, json};

use super::{Format, object, print_csv, print_json, row};
use crate::cli::analyze::tables::{Table, percent};
use crate::cli::files::check_standard_output;
use crate::cli::map_args::MapArgs;
use crate::cli::messages::warn;
use crate::cli::options::OptionArgs;
use crate::cli::text::counted;
use crate::cli::trips::{TripArgs, Trips};
use crate::cli::units::Units;
use crate::cli::{ThreadArgs, tell};

const EXAMPLES: &str = "Examples:
  gridswarm choke-points rts.map --top 10
  gridswarm choke-points rts.map --base 30,30 --base 225,225 --size 2
  gridswarm choke-points rooms.map.scen --format csv > doors.csv

The most crowded comes first: by trips divided by width. `gridswarm render --choke-points` draws them.";

const COLUMNS: &str = "rank,x,y,width,trips,share,from_x,from_y,to_x,to_y";

/// List a map's choke points: place, width, and the share of trips through each
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ChokePointArgs {
    #[command(flatten)]
    trips: TripArgs,

    /// List only the first N
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// How to print the list
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: &ChokePointArgs) -> Result<ExitCode> {
    let (mut survey, trips) = args.trips.open(&args.map_args, &args.options)?;
    check_standard_output()?;
    args.options.warn_of_idle("here, as no index is built", |key| key.name() == "indexed");
    if !args.trips.bases.is_empty() && !matches!(trips, Trips::Between(_)) {
        warn("--base does nothing unless it is given twice, for a map, and without --trips");
    }
    let mover = survey.grid.add_mover(survey.options.mover(&survey.grid)?)?;
    let mut found = ChokePoints::new(&survey.grid, mover);
    let mut solver = args.threads.solver()?;
    trips.solve((&mut survey, &args.options), &mut solver, true, &mut |_, trip| {
        found.add_trip(trip)
    })?;

    let ranked = found.ranked();
    let listed = &ranked[..args.top.unwrap_or(usize::MAX).min(ranked.len())];
    let rows = listed.iter().enumerate().map(|(index, point)| values(index, point, &survey.units));
    match args.format {
        Format::Table => print_table(listed, &survey.units)?,
        Format::Csv => print_csv(COLUMNS, rows)?,
        Format::Json => {
            let objects: Value = rows.map(|row| object(COLUMNS, row)).collect();
            print_json(&json!({ "trips": found.trips(), "choke_points": objects }))?;
        }
    }
    let (points, trips) =
        (counted(ranked.len() as u64, "choke point"), counted(found.trips(), "trip"));
    tell(&format!("{points}, ranked by {trips}"));
    Ok(ExitCode::SUCCESS)
}

fn values(index: usize, point: &ChokePoint, units: &Units) -> Vec<Value> {
    let ChokePoint { place, ends: [from, to], width, trips, share, .. } = *point;
    let [[x, y], [from_x, from_y], [to_x, to_y]] =
        [place, from, to].map(|at| units.coordinates(at));
    row![index + 1, x, y, units.length(width), trips, share, from_x, from_y, to_x, to_y]
}

fn print_table(points: &[ChokePoint], units: &Units) -> Result<()> {
    let row = |index: usize| {
        let ChokePoint { place, ends: [from, to], width, trips, share, .. } = points[index];
        let [place, from, to] = [place, from, to].map(|cell| units.text(cell));
        let (rank, across) = ((index + 1).to_string(), format!("{from} to {to}"));
        let width = units.rounded_length(width);
        vec![rank, place, across, width, format!("{trips:.1}"), percent(share)]
    };
    let mut out = BufWriter::new(io::stdout().lock());
    Table::new("rank,place,across", "width,trips,share", points.len(), row).print(&mut out)?;
    Ok(out.flush()?)
}
