//! The command line: its commands, and how their outcomes become exit statuses.

mod analyze;
mod files;
mod flamegraph;
mod generate;
mod job;
mod map_args;
mod measure;
mod messages;
mod options;
mod output;
mod path;
mod picture;
mod progress;
mod render;
mod requests;
mod simulate;
mod solve;
mod summary;
mod table;
mod terrain_args;
mod text;
mod trips;
mod units;

use std::io;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Error, Result};
use clap::{Args, Parser, Subcommand};
use gridswarm::Solver;
use gridswarm::formats::{FormatError, FormatErrorKind};

use messages::tell;

/// Exact, deterministic pathfinding on changing 2D grids, in parallel batches.
#[derive(Parser)]
#[command(name = "gridswarm", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::SolveArgs),
    Path(path::PathArgs),
    Analyze(analyze::AnalyzeArgs),
    Render(render::RenderArgs),
    ChokePoints(measure::choke_points::ChokePointArgs),
    Bases(measure::bases::BaseArgs),
    Distances(measure::distances::DistanceArgs),
    Generate(generate::GenerateArgs),
    Simulate(simulate::SimulateArgs),
}

/// The exit status when a cost differs from a published length.
const DIFFERENCES: u8 = 1;
/// The exit status for bad input, which is also clap's for bad arguments.
const BAD_INPUT: u8 = 2;

pub fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Solve(args) => args.flamegraph.record(|| solve::run(&args)),
        Command::Path(args) => path::run(&args),
        Command::Analyze(args) => args.flamegraph.record(|| analyze::run(&args)),
        Command::Render(args) => render::run(&args),
        Command::ChokePoints(args) => measure::choke_points::run(&args),
        Command::Bases(args) => measure::bases::run(&args),
        Command::Distances(args) => measure::distances::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Simulate(args) => simulate::run(&args),
    };
    match outcome {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {}", explain(&error)));
            ExitCode::from(BAD_INPUT)
        }
    }
}

/// The flag that sets how many threads a command uses.
#[derive(Args)]
struct ThreadArgs {
    /// Worker threads [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArgs {
    fn solver(&self) -> Result<Solver> {
        Ok(match self.threads {
            Some(threads) => Solver::with_threads(threads.into())?,
            None => Solver::new(),
        })
    }

    /// A pool for several solvers to share.
    fn pool(&self) -> Result<Arc<rayon::ThreadPool>> {
        let threads = self.threads.map_or(0, usize::from);
        Ok(Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build()?))
    }
}

/// An error with its causes, and the flag that mends it if there is one.
fn explain(error: &Error) -> String {
    let advice = match error.downcast_ref::<FormatError>().map(FormatError::kind) {
        Some(FormatErrorKind::UnknownSymbol { symbol, .. }) if symbol.is_ascii_graphic() => {
            format!("; give it a meaning with --legend '{symbol}=1' or --legend '{symbol}=solid'")
        }
        Some(FormatErrorKind::UnknownSymbol { .. }) => {
            "; --legend can give a meaning to visible ASCII characters only".into()
        }
        Some(FormatErrorKind::UnknownColour { .. }) => {
            "; once --legend names colours, it must name all but black and white".into()
        }
        Some(FormatErrorKind::SolidLayer { .. }) => {
            "; name one with --solid-layer, or use --solid-property, --solid-class, --solid-tiles or --solid-shapes"
                .into()
        }
        Some(FormatErrorKind::Ambiguous(_)) => {
            "; say what is not 0 with --values open or --values walls, or give --values weights".into()
        }
        Some(FormatErrorKind::Band { given: None, .. }) => {
            "; choose one with --band N, or as FILE:N for --heights and --cost-map".into()
        }
        Some(FormatErrorKind::CellSize(_)) => " with --cell-size W,H".into(),
        Some(FormatErrorKind::MapNotFound(_)) => "; name it with --map".into(),
        _ => String::new(),
    };
    text::printable(&format!("{error:#}{advice}")).into_owned()
}

fn is_closed_pipe(error: &Error) -> bool {
    let io_error = match error.downcast_ref::<csv::Error>().map(csv::Error::kind) {
        Some(csv::ErrorKind::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
