//! `gridswarm analyze`: how the maps in a folder play, and how the solver does on them.
//!
//! Maps are surveyed several at a time. Scenarios then run one at a time, each on every thread, so
//! that one's times do not depend on another. Only a summary of each file outlives it.

mod dataset;
mod output;
mod records;
mod report;
mod runner;
mod survey;
pub mod tables;
mod trial;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Error, Result};
use clap::{Args, value_parser};
use gridswarm::{Corners, Grid, Method, Request};
use rayon::prelude::*;

use super::files::{check_standard_output, note_read};
use super::flamegraph::FlamegraphArgs;
use super::map_args::MapArgs;
use super::progress::Progress;
use super::text::{counted, printable};
use super::{BAD_INPUT, DIFFERENCES, ThreadArgs, explain, tell};
use dataset::{Dataset, ScenarioFile};
use output::{Format, Output};
use report::Report;
use runner::Runner;
use survey::Survey;
use trial::Summary;

const EXAMPLES: &str = "Examples:
  gridswarm analyze datasets
  gridswarm analyze datasets --algorithm auto,astar --prepare --report report.html
  gridswarm analyze maps/ --corners strict,never --format csv --stats > queries.csv

Exit status: 0 when all is well, 1 when a cost differs from a published length, 2 when a file is
bad. The other files are analyzed all the same.";

/// Measure folders of maps and scenarios: regions, reach, statuses, work and time
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct AnalyzeArgs {
    /// Maps (.map, .png, .tmx), scenarios (.scen), and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The methods to run: auto, astar, jump, dijkstra, best-first or bounded:FACTOR
    #[arg(long, visible_alias = "method", value_name = "NAME,…", value_delimiter = ',', default_value = "auto", value_parser = method)]
    algorithm: Vec<Method>,

    /// The corner rules to run: strict, relaxed, always or never. Maps are measured by the first
    #[arg(long, value_name = "RULE,…", value_delimiter = ',', default_value = "strict", value_parser = |text: &str| text.trim().parse::<Corners>())]
    corners: Vec<Corners>,

    /// The sides of the larger units whose reach is measured
    #[arg(long, value_name = "N,…", value_delimiter = ',', default_value = "2,4", value_parser = value_parser!(u32).range(2..))]
    sizes: Vec<u32>,

    /// Build an index for each run, and report its time and memory
    #[arg(long)]
    prepare: bool,

    /// Do not compare costs with published lengths
    #[arg(long)]
    no_check: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    format: Format,

    /// Print a row for each bucket of each scenario (JSON always has them)
    #[arg(long, conflicts_with = "stats")]
    buckets: bool,

    /// Print a row for each query
    #[arg(long)]
    stats: bool,

    /// Also write one self-contained page, with thumbnails and plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    #[command(flatten)]
    map_args: MapArgs,

    #[command(flatten)]
    threads: ThreadArgs,

    #[command(flatten)]
    pub flamegraph: FlamegraphArgs,
}

/// What outlives the files, and how it came about.
struct Findings {
    /// The command's arguments.
    flags: String,
    threads: usize,
    /// The sides of the larger units, each once.
    sizes: Vec<u32>,
    /// In order of path.
    maps: Vec<Survey>,
    runs: Vec<Summary>,
    problems: Vec<String>,
}

impl Findings {
    /// A map's fault is also its scenarios', and is noted once.
    fn note(&mut self, error: &Error) {
        let problem = explain(error);
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    fn map(&self, path: &Path) -> Option<&Survey> {
        self.maps.binary_search_by_key(&path, |map| &map.path).ok().map(|at| &self.maps[at])
    }

    fn provenance(&self) -> String {
        let threads = counted(self.threads as u64, "thread");
        format!("gridswarm {} on {threads}: {}", env!("CARGO_PKG_VERSION"), self.flags)
    }

    fn verdict(&self) -> String {
        let total = |count: fn(&Summary) -> u64| self.runs.iter().map(count).sum();
        format!(
            "{}, {} with {}; {} compared, {}; {}",
            counted(self.maps.len() as u64, "map"),
            counted(self.runs.len() as u64, "scenario run"),
            counted(total(|run| run.tally.answers()), "answer"),
            counted(total(|run| run.tally.compared), "published length"),
            counted(total(|run| run.tally.differences), "difference"),
            counted(self.problems.len() as u64, "bad file"),
        )
    }
}

pub fn run(args: &AnalyzeArgs) -> Result<ExitCode> {
    let pool = args.threads.pool()?;
    let mut sizes = args.sizes.clone();
    sizes.sort_unstable();
    sizes.dedup();
    let (maps, runs, problems) = Default::default();
    let threads = pool.current_num_threads();
    let mut findings = Findings { flags: flags(), threads, sizes, maps, runs, problems };
    let dataset = Dataset::find(&args.paths, &args.map_args, |error| findings.note(&error));
    dataset.maps.iter().for_each(|map| note_read(map));
    dataset.scenarios.iter().for_each(|scenario| note_read(&scenario.path));
    check_standard_output()?;
    let report = args.report.as_deref().map(Report::create).transpose()?;

    let mut analysis = Analysis { args, pool, findings, report };
    analysis.survey_maps(&dataset.maps)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut output = Output::begin(&mut out, args, &analysis.findings)?;
    analysis.run_scenarios(&dataset.scenarios, &mut output)?;

    let Analysis { findings, report, .. } = analysis;
    report.map(|report| report.finish(&findings)).transpose()?;
    output.finish(&findings)?;
    out.flush()?;
    findings.runs.iter().filter_map(Summary::first_difference).for_each(|line| tell(&line));
    findings.problems.iter().for_each(|problem| tell(&format!("error: {problem}")));
    tell(&findings.verdict());
    Ok(if !findings.problems.is_empty() {
        BAD_INPUT.into()
    } else if findings.runs.iter().any(|run| run.tally.differences > 0) {
        DIFFERENCES.into()
    } else {
        ExitCode::SUCCESS
    })
}

struct Analysis<'a> {
    args: &'a AnalyzeArgs,
    pool: Arc<rayon::ThreadPool>,
    findings: Findings,
    report: Option<Report>,
}

impl Analysis<'_> {
    fn survey_maps(&mut self, paths: &[PathBuf]) -> Result<()> {
        let progress = Progress::new(paths.len() as u64, "maps");
        let (args, sizes, mut done) = (self.args, self.findings.sizes.clone(), 0);
        let survey = |path: &PathBuf| {
            let grid = args.map_args.load(path)?;
            let thumbnail = args.report.is_some().then(|| report::thumbnail(&grid)).transpose()?;
            anyhow::Ok((Survey::of(path, &grid, args.corners[0], &sizes)?, thumbnail))
        };
        // A few at a time, so that thumbnails do not pile up.
        for paths in paths.chunks(16 * self.findings.threads) {
            let surveys = || paths.par_iter().with_max_len(1).map(survey).collect::<Vec<_>>();
            for outcome in self.pool.install(surveys) {
                match outcome {
                    Ok((survey, thumbnail)) => {
                        if let Some((report, thumbnail)) = self.report.as_mut().zip(thumbnail) {
                            report.add_map(&survey, &thumbnail)?;
                        }
                        self.findings.maps.push(survey);
                    }
                    Err(error) => self.findings.note(&error),
                }
            }
            done += paths.len() as u64;
            progress.set(done);
        }
        Ok(())
    }

    fn run_scenarios(&mut self, files: &[ScenarioFile], output: &mut Output) -> Result<()> {
        // Rows that scroll past show progress already, and would tear the bar.
        let is_watched =
            io::stderr().is_terminal() && !(output.streams() && io::stdout().is_terminal());
        let progress = is_watched.then(|| {
            let queries: u64 = files.iter().map(|file| file.queries(&self.args.map_args)).sum();
            let runs = self.args.algorithm.len() * self.args.corners.len();
            Progress::new(queries * runs as u64, "queries")
        });
        let mut runner = Runner { args: self.args, pool: &self.pool, progress, answers: 0 };
        for file in files {
            match runner.run_all(file) {
                Ok(trials) => {
                    trials.iter().try_for_each(|trial| output.trial(trial, &self.findings))?;
                    self.report.iter_mut().try_for_each(|report| report.add_scenario(&trials))?;
                    self.findings.runs.extend(trials.into_iter().map(|trial| trial.summary));
                }
                Err(error) => self.findings.note(&error),
            }
        }
        Ok(())
    }
}

/// The arguments as they were given, quoted where they hold a space.
fn flags() -> String {
    let words = std::env::args_os().skip(1).map(|word| {
        let word = printable(&word.to_string_lossy()).into_owned();
        if word.contains(' ') { format!("{word:?}") } else { word }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Refuses a bad bound here, where it would otherwise be blamed on every file.
fn method(text: &str) -> Result<Method> {
    let method = text.trim().parse()?;
    Request::new((0, 0), (0, 0)).method(method).validate(&Grid::new(1, 1)?)?;
    Ok(method)
}
