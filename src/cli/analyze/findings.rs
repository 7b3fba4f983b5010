//! What is kept of the files once they are measured.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gridswarm::analysis::{Dataset, Record, Value};
use gridswarm::formats::{FormatError, FormatErrorKind};
use gridswarm::front_end::{Run, Tally};

use super::baseline::Baseline;
use super::names::ShortNames;
use crate::cli::explain;
use crate::cli::text::{counted, printable};

pub struct Findings {
    pub provenance: Record,
    pub names: ShortNames,
    pub maps: BTreeMap<PathBuf, Record>,
    /// The summaries of each scenario's runs. Every scenario has the same runs in the same order.
    pub scenarios: Vec<Vec<Record>>,
    /// Where to look, for each run in which a cost differs from its published length.
    pub differences: Vec<String>,
    pub problems: Vec<String>,
    pub baseline: Option<Baseline>,
}

impl Findings {
    pub fn new(provenance: Record, dataset: &Dataset, baseline: Option<Baseline>) -> Self {
        let paths =
            dataset.entries.iter().flat_map(|entry| entry.scenario.iter().chain(&entry.map));
        let (maps, scenarios, differences, problems) = Default::default();
        Self {
            provenance,
            names: ShortNames::of(paths),
            maps,
            scenarios,
            differences,
            problems,
            baseline,
        }
    }

    /// A map's fault is also its scenarios', and is noted once.
    pub fn note(&mut self, error: FormatError) {
        let problem = match error.kind() {
            // Bare, since the advice on a missing map names a flag of `solve`.
            FormatErrorKind::MapNotFound(_) => printable(&error.to_string()).into_owned(),
            _ => explain(&error.into()),
        };
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub fn add_map(&mut self, path: PathBuf, map: Record) {
        self.baseline.iter_mut().for_each(|baseline| baseline.add_map(&map));
        self.maps.insert(path, map);
    }

    pub fn add_scenario(&mut self, runs: &[Run]) {
        if let Some(baseline) = &mut self.baseline {
            runs.iter().for_each(|run| baseline.add_run(run));
        }
        self.differences.extend(runs.iter().filter_map(first_difference));
        self.scenarios.extend((!runs.is_empty()).then(|| runs.iter().map(Run::summary).collect()));
    }

    pub fn runs(&self) -> impl Iterator<Item = &Record> + Clone {
        self.scenarios.iter().flatten()
    }

    /// How the findings came about, in a line.
    pub fn origin(&self) -> String {
        let [version, processor, flags] =
            ["version", "processor", "flags"].map(|name| self.provenance.get(name));
        let threads = counted(count(&self.provenance, "threads"), "thread");
        format!("gridswarm {version} on {threads} of {processor}: {flags}")
    }

    pub fn verdict(&self) -> String {
        let total = |name| self.runs().map(|run| count(run, name)).sum();
        format!(
            "{}, {} with {}; {} compared, {}; {}",
            counted(self.maps.len() as u64, "map"),
            counted(self.runs().count() as u64, "scenario run"),
            counted(total("queries"), "answer"),
            counted(total("compared"), "published length"),
            counted(total("differences"), "difference"),
            counted(self.problems.len() as u64, "bad file"),
        )
    }
}

pub fn count(record: &Record, name: &str) -> u64 {
    record.get(name).number().unwrap_or(0.0) as u64
}

/// What sets a run apart from the others of its scenario.
pub fn label(run: &Record) -> String {
    let prepared = if is_prepared(run) { ", prepared" } else { "" };
    format!("{}, {}{prepared}", run.get("algorithm"), run.get("corners"))
}

pub fn is_prepared(run: &Record) -> bool {
    *run.get("prepared") == Value::Bool(true)
}

fn first_difference(run: &Run) -> Option<String> {
    let (tally, first) = (run.tally(), run.tally().first_differences.first()?);
    let (summary, Tally { differences, compared, .. }) = (run.summary(), tally);
    let [file, method] = ["scenario", "algorithm"].map(|name| summary.get(name).to_string());
    let (file, line) = (printable(&file), first.line);
    Some(format!("{file}:{line}: {method} {first}; {differences} of {compared} differ"))
}
