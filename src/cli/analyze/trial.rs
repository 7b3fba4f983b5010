//! One run of a scenario, and its statistics.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use gridswarm::formats::Query;
use gridswarm::{Corners, Method, Stats, Status};

use crate::cli::job::Tally;
use crate::cli::text::printable;

pub struct Trial {
    pub summary: Summary,
    pub samples: Vec<Sample>,
    /// One for each sample with `--stats`, and otherwise none.
    pub details: Vec<Detail>,
}

pub struct Summary {
    pub scenario: PathBuf,
    pub map: Option<PathBuf>,
    pub method: Method,
    pub corners: Corners,
    pub tally: Tally,
    pub all: Group,
    /// What the workers' arenas grew to.
    pub search_bytes: usize,
}

/// What is kept of every answer.
#[derive(Clone, Copy)]
pub struct Sample {
    pub bucket: u32,
    pub cost: Option<f64>,
    pub work: u64,
    pub nanos: u64,
}

pub struct Detail {
    pub line: u64,
    pub query: Query,
    pub status: Status,
    pub stats: Stats,
}

/// Some answers in a few numbers.
pub struct Group {
    pub queries: u64,
    /// Of those that have a path.
    pub mean_cost: Option<f64>,
    pub work: u64,
    /// The time of a query at each of `PERCENTILES`, if there is a query.
    pub times: Option<[Duration; 4]>,
}

const PERCENTILES: [usize; 4] = [50, 90, 99, 100];

impl Group {
    pub fn of(samples: &[Sample]) -> Self {
        let mut nanos: Vec<_> = samples.iter().map(|sample| sample.nanos).collect();
        nanos.sort_unstable();
        let time =
            |percent: usize| Duration::from_nanos(nanos[(nanos.len() * percent).div_ceil(100) - 1]);
        let costs = samples.iter().filter_map(|sample| sample.cost);
        let paths = costs.clone().count();
        Self {
            queries: samples.len() as u64,
            mean_cost: (paths > 0).then(|| costs.sum::<f64>() / paths as f64),
            work: samples.iter().map(|sample| sample.work).sum(),
            times: (!nanos.is_empty()).then(|| PERCENTILES.map(time)),
        }
    }
}

impl Trial {
    pub fn buckets(&self) -> Vec<(u32, Group)> {
        self.grouped_by(|sample| Some(sample.bucket))
    }

    /// The samples that have a key, in groups of equal keys.
    pub fn grouped_by(&self, key: impl Fn(&Sample) -> Option<u32>) -> Vec<(u32, Group)> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (key, sample) in self.samples.iter().filter_map(|sample| Some((key(sample)?, sample))) {
            groups.entry(key).or_default().push(*sample);
        }
        groups.into_iter().map(|(key, samples)| (key, Group::of(&samples))).collect()
    }
}

impl Summary {
    pub fn count(&self, status: Status) -> u64 {
        self.tally.statuses.get(&status).copied().unwrap_or(0)
    }

    /// The method, and the corner rule.
    pub fn label(&self) -> String {
        format!("{}, {}", self.method, self.corners)
    }

    /// Where to look, if a cost differs from its published length.
    pub fn first_difference(&self) -> Option<String> {
        let first = self.tally.first_differences.first()?;
        let length = |length: Option<f64>| length.map_or("no path".into(), |n| format!("{n:.4}"));
        Some(format!(
            "{}:{}: {} found {}, published {}; {} of {} differ",
            printable(&self.scenario.to_string_lossy()),
            first.line,
            self.method,
            length(first.cost),
            length(first.published),
            self.tally.differences,
            self.tally.compared,
        ))
    }
}
