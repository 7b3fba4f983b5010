//! `gridswarm analyze`: how the maps in a folder play, and how the solver does on them.
//!
//! Maps are surveyed several at a time. Scenarios then run one at a time, each on every thread, so
//! that one's times do not depend on another. Only a summary of each file outlives it.

mod baseline;
mod comparison;
mod findings;
mod names;
mod output;
mod report;
pub mod tables;
mod views;

use std::collections::BTreeSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use gridswarm::analysis::{Analysis, Entry, Grain};
use gridswarm::formats::{FormatError, load_map};
use gridswarm::{Corners, Method};
use rayon::prelude::*;

use super::files::check_standard_output;
use super::flamegraph::FlamegraphArgs;
use super::map_args::MapArgs;
use super::messages::{note, warn};
use super::progress::Progress;
use super::text::{counted, printable};
use super::{BAD_INPUT, DIFFERENCES, ThreadArgs, tell};
use baseline::Baseline;
use findings::Findings;
use output::{Format, Output};
use report::Report;

const EXAMPLES: &str = "Examples:
  gridswarm analyze datasets
  gridswarm analyze datasets --algorithm auto,astar --also-prepared --repeat 3 --report report.html
  gridswarm analyze maps/ scenarios/ --baseline before.json --work-tolerance 2
  gridswarm analyze maps/ --corners strict,never --format csv --stats > queries.csv

A file NAME.bases beside a map, with x,y on each line, adds its fairness and rush distances.

Exit status: 0 when all is well, 1 when a cost differs from a published length or the baseline, or
work has grown past its tolerance, 2 when a file is bad. The other files are analyzed all the same.";

/// Measure folders of maps and scenarios: regions, reach, statuses, work and time
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct AnalyzeArgs {
    /// Maps, scenarios (.scen), and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Take maps of every format from folders, not only .map, .png and .tmx
    #[arg(long)]
    all_formats: bool,

    /// The methods to run: auto, astar, jump, blocks, dijkstra, best-first, bounded:FACTOR, greedy or
    /// weighted-astar:FACTOR
    #[arg(long, visible_alias = "method", value_name = "NAME,…", value_delimiter = ',', default_value = "auto", value_parser = |text: &str| text.trim().parse::<Method>())]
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

    /// Run each method twice: without an index, and with one
    #[arg(long, conflicts_with = "prepare")]
    also_prepared: bool,

    /// Give each index hub labels too. It implies --prepare, unless --also-prepared is given
    #[arg(long)]
    labels: bool,

    /// Make N passes of each run, and report each query's least time [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    repeat: Option<u32>,

    /// Run at most N queries of each scenario, evenly spaced through it
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    sample: Option<u64>,

    /// Do not compare costs with published lengths
    #[arg(long)]
    no_check: bool,

    /// Show what has changed since an earlier run with --format json
    #[arg(long, value_name = "OLD.json")]
    baseline: Option<PathBuf>,

    /// By how much a run's work may exceed the baseline's
    #[arg(long, value_name = "PERCENT", default_value = "5", requires = "baseline", value_parser = share)]
    work_tolerance: f64,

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

impl AnalyzeArgs {
    fn grain(&self) -> Grain {
        match (self.stats, self.buckets) {
            (true, _) => Grain::Query,
            (_, true) => Grain::Bucket,
            _ => Grain::Run,
        }
    }

    fn analysis(&self) -> Analysis {
        let prepared =
            if self.also_prepared { vec![false, true] } else { vec![self.prepare || self.labels] };
        Analysis::new()
            .map_options(self.map_args.options())
            .all_formats(self.all_formats)
            .methods(self.algorithm.iter().copied())
            .corners(self.corners.iter().copied())
            .prepared(prepared)
            .labels(self.labels)
            .sizes(self.sizes.iter().copied())
            .check(!self.no_check)
            .repeat(self.repeat.unwrap_or(1))
            .sample(self.sample.unwrap_or(u64::MAX))
            .grain(self.grain())
            .flags(flags())
    }

    fn warn_of_idle_flags(&self, entries: &[Entry]) {
        let for_scenarios = [
            ("algorithm", self.algorithm != [Method::Auto]),
            ("prepare", self.prepare),
            ("also-prepared", self.also_prepared),
            ("labels", self.labels),
            ("repeat", self.repeat.is_some()),
            ("sample", self.sample.is_some()),
            ("no-check", self.no_check),
        ];
        if entries.iter().all(|entry| entry.scenario.is_none()) {
            for (flag, _) in for_scenarios.iter().filter(|(_, is_given)| *is_given) {
                warn(&format!("--{flag} does nothing without a scenario"));
            }
        }
        if self.all_formats && !self.paths.iter().any(|path| path.is_dir()) {
            warn("--all-formats does nothing without a folder");
        }
    }
}

pub fn run(args: &AnalyzeArgs) -> Result<ExitCode> {
    let pool = args.threads.pool()?;
    let analysis = args.analysis().pool(pool.clone());
    analysis.validate()?;
    let dataset = analysis.find(&args.paths);
    let provenance = analysis.provenance();
    let baseline = |path| Baseline::read(path, args.work_tolerance, &provenance);
    let baseline = args.baseline.as_deref().map(baseline).transpose()?;
    let mut findings = Findings::new(provenance, &dataset, baseline);
    if let Some(first) = dataset.previews.first() {
        let pictures = counted(dataset.previews.len() as u64, "preview picture");
        note(&format!(
            "passed over {pictures}, such as {}; name one to have it read as a map",
            first.display()
        ));
    }
    let entries = dataset.entries;
    dataset.problems.into_iter().for_each(|problem| findings.note(problem));
    args.warn_of_idle_flags(&entries);
    let report = args.report.as_deref().map(Report::create).transpose()?;

    let mut study = Study { args, analysis: &analysis, pool, findings, report };
    study.survey_maps(&entries)?;
    // Only now are the maps' legends and tilesets known as inputs.
    check_standard_output()?;
    study.report.iter().try_for_each(|report| report.file.check_again())?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut output = Output::begin(&mut out, args, &analysis, &study.findings)?;
    study.run_scenarios(&entries, &mut output)?;

    let Study { mut findings, report, .. } = study;
    let has_runs = !findings.scenarios.is_empty();
    findings.problems.extend(findings.baseline.as_ref().and_then(|it| it.problem(has_runs)));
    report.map(|report| report.finish(&findings)).transpose()?;
    output.finish(&findings)?;
    out.flush()?;
    findings.differences.iter().for_each(|line| tell(line));
    findings.problems.iter().for_each(|problem| tell(&format!("error: {problem}")));
    tell(&findings.verdict());
    if let Some(baseline) = &findings.baseline {
        if matches!(args.format, Format::Csv) {
            views::changes(&findings).print(&mut io::stderr()).ok();
        }
        tell(&baseline.verdict());
    }
    Ok(if !findings.problems.is_empty() {
        BAD_INPUT.into()
    } else if !findings.differences.is_empty()
        || findings.baseline.is_some_and(|it| it.failures() > 0)
    {
        DIFFERENCES.into()
    } else {
        ExitCode::SUCCESS
    })
}

struct Study<'a> {
    args: &'a AnalyzeArgs,
    analysis: &'a Analysis,
    pool: Arc<rayon::ThreadPool>,
    findings: Findings,
    report: Option<Report>,
}

impl Study<'_> {
    fn survey_maps(&mut self, entries: &[Entry]) -> Result<()> {
        let paths: BTreeSet<_> = entries.iter().flat_map(|entry| &entry.map).collect();
        let paths = Vec::from_iter(paths);
        let progress = Progress::new(paths.len() as u64, "maps");
        let (args, analysis, mut done) = (self.args, self.analysis, 0);
        let survey = |path: &&PathBuf| {
            let grid = load_map(path, &args.map_args.options())?;
            let thumbnail = args.report.is_some().then(|| report::thumbnail(&grid));
            Ok::<_, FormatError>((analysis.survey(path, &grid)?, thumbnail))
        };
        // A few at a time, so that thumbnails do not pile up.
        for paths in paths.chunks(16 * self.pool.current_num_threads()) {
            let surveys = || paths.par_iter().with_max_len(1).map(survey).collect::<Vec<_>>();
            for (&path, outcome) in paths.iter().zip(self.pool.install(surveys)) {
                match outcome {
                    Ok((survey, thumbnail)) => {
                        if let Some((report, thumbnail)) = self.report.as_mut().zip(thumbnail) {
                            report.add_map(&survey, &thumbnail?, &self.findings.names)?;
                        }
                        self.findings.add_map(path.clone(), survey);
                    }
                    Err(error) => self.findings.note(error),
                }
            }
            done += paths.len() as u64;
            progress.set(done);
        }
        Ok(())
    }

    fn run_scenarios(&mut self, entries: &[Entry], output: &mut Output) -> Result<()> {
        // Rows that scroll past show progress already, and would tear the bar.
        let is_watched =
            io::stderr().is_terminal() && !(output.streams() && io::stdout().is_terminal());
        let total = || entries.iter().map(|entry| self.analysis.answers(entry)).sum();
        let (progress, mut done) = (is_watched.then(|| Progress::new(total(), "queries")), 0);
        let mut advance = |answers| {
            done += answers;
            progress.iter().for_each(|progress| progress.set(done));
        };
        for entry in entries {
            match self.analysis.runs(entry, &mut advance) {
                Ok(runs) => {
                    output.entry(entry, &runs, &self.findings)?;
                    if let Some(report) = &mut self.report {
                        report.add_scenario(&runs, &self.findings.names)?;
                    }
                    self.findings.add_scenario(&runs);
                }
                Err(error) => self.findings.note(error),
            }
        }
        Ok(())
    }
}

fn share(percent: &str) -> Result<f64> {
    let number = percent.trim().trim_end_matches('%').parse().ok().filter(|it: &f64| *it >= 0.0);
    Ok(number.context("expected a percentage from 0 up")? / 100.0)
}

/// The arguments as they were given, quoted where they hold a space.
fn flags() -> String {
    let words = std::env::args_os().skip(1).map(|word| {
        let word = printable(&word.to_string_lossy()).into_owned();
        if word.contains(' ') { format!("{word:?}") } else { word }
    });
    words.collect::<Vec<_>>().join(" ")
}
