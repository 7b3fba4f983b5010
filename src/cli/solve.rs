//! `gridswarm solve`: answer every request in a file.

use std::io::{self, IsTerminal, StdoutLock};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use gridswarm::vocabulary::Scope;

use super::files::{OutputFile, check_standard_output};
use super::flamegraph::FlamegraphArgs;
use super::job::{Answer, Job, Listener, Settings};
use super::map_args::MapArgs;
use super::messages::warn;
use super::options::OptionArgs;
use super::output::{Column, Format, PathForm, Rows};
use super::progress::Progress;
use super::requests::RequestFile;
use super::summary::Summary;
use super::terrain_args::TerrainArgs;
use super::units::{UnitArgs, Units};
use super::{DIFFERENCES, ThreadArgs, tell};

const EXAMPLES: &str = r#"Examples:
  gridswarm solve arena.map.scen --prepare
  gridswarm solve trips.csv --map arena.map --legend 'F=1.5' --format csv
  echo '{"start": [3, 4], "goal": {"layer": "T", "max": 1.5}}' | gridswarm solve - --map arena.map --paths

Exit status: 0 when every request was answered, 1 when a cost differs from a published length,
2 for bad input."#;

/// The most rows of a preview, which leave room on the screen for the summary.
const PREVIEW_ROWS: u64 = 16;

/// Answer the requests in a scenario, CSV or JSON Lines file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct SolveArgs {
    /// A Moving AI scenario (.scen), a CSV or JSON Lines file, or - for standard input
    requests: PathBuf,

    /// The map [default: the one that the scenario names]
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    terrain: TerrainArgs,

    #[command(flatten)]
    units: UnitArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    /// Build an index before the first request, and in a dynamic scenario again where that pays
    #[arg(long)]
    prepare: bool,

    /// Do not compare costs with a scenario's published lengths
    #[arg(long)]
    no_check: bool,

    /// How to print the results [default: table; at a terminal, a preview of it]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Print each path's waypoints
    #[arg(long)]
    paths: bool,

    /// Print every cell of each path instead
    #[arg(long, conflicts_with = "smooth")]
    cells: bool,

    /// Print each path pulled taut into lines at any angle instead, and what that costs
    #[arg(long)]
    smooth: bool,

    /// Print each request's start and goal, and its search's method, counts and time
    #[arg(long)]
    stats: bool,

    /// Run everything N times, print the results once and report the fastest pass
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,

    /// Write counts and times to this file, as one JSON object
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,

    #[command(flatten)]
    pub flamegraph: FlamegraphArgs,

    #[command(flatten)]
    options: OptionArgs<true>,
}

impl SolveArgs {
    fn path_form(&self) -> Option<PathForm> {
        let forms = [
            (self.cells, PathForm::Cells),
            (self.smooth, PathForm::Smooth),
            (self.paths, PathForm::Waypoints),
        ];
        forms.into_iter().find(|(is_wanted, _)| *is_wanted).map(|(_, form)| form)
    }

    /// Whether a person is reading who has not said what to print.
    fn wants_preview(&self) -> bool {
        let has_chosen = self.format.is_some() || self.stats || self.path_form().is_some();
        !has_chosen && io::stdout().is_terminal()
    }
}

pub fn run(args: &SolveArgs) -> Result<ExitCode> {
    let mut solver = args.threads.solver()?;
    solver.set_timed(args.stats);

    let mut file = RequestFile::open(&args.requests, &args.map_args)?;
    let (began, map) = (Instant::now(), args.map.as_deref());
    let grid = args.terrain.lay(file.grid(map)?, map, &args.map_args)?;
    let load_time = began.elapsed();
    let units = args.units.of(map, &grid, &args.map_args)?;
    file.set_units(&units)?;

    check_standard_output()?;
    let summary_file = args.summary.as_deref().map(OutputFile::reserve).transpose()?;

    let defaults = Arc::new((*args.options).clone());
    let settings = Settings { defaults, prepare: args.prepare, no_check: args.no_check };
    let mut job = Job::check(&mut file, grid, settings)?;
    let contents = job.contents();
    if !args.prepare && !contents.has_prepare {
        let needed = "--prepare, or a `prepare` line in the file";
        ensure!(
            args.options.changed().all(|key| key.scope() != Scope::Index),
            "--labels, --removable and --max-index-bytes need {needed}"
        );
        args.options.warn_of_idle(&format!("without {needed}"), |key| key.name() == "indexed");
    }
    args.terrain.warn_of_idle(job.grid(), &args.options, contents);
    if args.no_check && !contents.has_scenario_rows {
        warn("--no-check does nothing: only a scenario's rows have published lengths");
    }

    let progress = Progress::new(contents.answers.saturating_mul(args.repeat.into()), "requests");
    let mut printer = Printer { rows: None, progress: Some(progress), answers: 0, stride: 1 };
    let mut earlier_best = None;
    for _ in 1..args.repeat {
        let tally = job.run(&mut solver, &mut printer)?;
        earlier_best = Some(tally.or_faster(earlier_best));
    }
    // The last pass is the one printed, so that the times in its rows are those of a warm run.
    if args.wants_preview() {
        let stride = contents.answers.div_ceil(PREVIEW_ROWS).max(1);
        printer.print(Format::Table, Column::preview_for(contents), stride, units)?;
    } else {
        let columns = Column::all_for(contents, args.stats, args.path_form());
        printer.print(args.format.unwrap_or(Format::Table), columns, 1, units)?;
    }
    let tally = job.run(&mut solver, &mut printer)?.or_faster(earlier_best);
    printer.finish()?;

    let summary = Summary { tally, threads: solver.threads(), passes: args.repeat, load_time };
    tell(&summary.for_people(file.path(), contents.has_scenario_rows));
    if let Some(file) = summary_file {
        file.write(|out| Ok(writeln!(out, "{}", summary.to_json())?))?;
    }
    Ok(if summary.tally.differences == 0 { ExitCode::SUCCESS } else { DIFFERENCES.into() })
}

struct Printer {
    rows: Option<Rows<StdoutLock<'static>>>,
    progress: Option<Progress>,
    answers: u64,
    /// One row in this many is printed.
    stride: u64,
}

impl Printer {
    /// Prints answers from now on.
    fn print(
        &mut self,
        format: Format,
        columns: Vec<Column>,
        stride: u64,
        units: Units,
    ) -> Result<()> {
        if io::stdout().is_terminal() && stride == 1 {
            // Rows that scroll past show progress already, and would tear the bar.
            self.progress = None;
        }
        self.rows = Some(Rows::begin(io::stdout().lock(), format, columns, units)?);
        self.stride = stride;
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.progress = None;
        self.rows.map_or(Ok(()), Rows::finish)?;
        if self.stride > 1 {
            let stride = self.stride;
            tell(&format!("(one row in {stride}; --format table, csv or jsonl prints all)\n"));
        }
        Ok(())
    }
}

impl Listener for Printer {
    fn answer(&mut self, answer: &Answer) -> Result<()> {
        let rows = self.rows.as_mut().filter(|_| self.answers.is_multiple_of(self.stride));
        self.answers += 1;
        rows.map_or(Ok(()), |rows| rows.write(answer))
    }

    fn is_impatient(&self) -> bool {
        self.progress.as_ref().is_none_or(Progress::is_visible)
    }

    fn pause(&mut self) -> Result<()> {
        if let Some(progress) = &self.progress {
            progress.set(self.answers);
        }
        // A preview's few rows wait until the bar is gone.
        self.rows.as_mut().filter(|_| self.stride == 1).map_or(Ok(()), Rows::flush)
    }
}
