//! Findings as named values, for CSV and JSON.

use std::borrow::Cow;
use std::path::Path;

use gridswarm::{ALGORITHM_VERSION, Status};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Findings;
use super::survey::Survey;
use super::trial::{Detail, Group, Sample, Summary};

/// What a scenario's query can end as.
const STATUSES: [Status; 5] = [
    Status::Found,
    Status::Unreachable,
    Status::StartBlocked,
    Status::OutOfBounds,
    Status::OverLimit,
];

/// Values in a fixed order. Each kind is built from an `Option`, and has the same names with null
/// values for `None`, which gives a CSV header and the blanks of a row from one definition.
#[derive(Clone, Default)]
pub struct Record(pub Vec<(Cow<'static, str>, Value)>);

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl Record {
    fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.0.push((name.into(), value.into()));
        self
    }

    pub fn and(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn provenance(findings: &Findings) -> Self {
        Self::default()
            .with("version", env!("CARGO_PKG_VERSION"))
            .with("algorithm_version", ALGORITHM_VERSION)
            .with("threads", findings.threads)
            .with("flags", findings.flags.as_str())
    }

    pub fn map_name(path: Option<&Path>) -> Self {
        Self::default().with("map", path.map(Path::to_string_lossy))
    }

    pub fn map(map: Option<&Survey>, sides: &[u32]) -> Self {
        let record = Self::map_name(map.map(|map| &*map.path))
            .with("width", map.map(|map| map.bounds.width))
            .with("height", map.map(|map| map.bounds.height))
            .with("open_cells", map.map(|map| map.ground.positions))
            .with("open_share", map.map(Survey::open_share))
            .with("regions", map.map(|map| map.ground.count))
            .with("largest_region", map.map(|map| map.ground.largest))
            .with("largest_share", map.map(Survey::largest_share));
        sides.iter().enumerate().fold(record, |record, (index, side)| {
            let unit = map.map(|map| (map, &map.larger_units[index]));
            record
                .with(format!("regions_{side}x{side}"), unit.map(|(_, unit)| unit.count))
                .with(format!("reach_{side}x{side}"), unit.map(|(map, unit)| map.reach(unit)))
        })
    }

    pub fn run_name(run: Option<&Summary>) -> Self {
        Self::default()
            .with("scenario", run.map(|run| run.scenario.to_string_lossy()))
            .with("algorithm", run.map(|run| run.method.to_string()))
            .with("corners", run.map(|run| run.corners.to_string()))
    }

    pub fn run(run: Option<&Summary>) -> Self {
        let tally = run.map(|run| &run.tally);
        let record = Self::run_name(run).and(Self::group(run.map(|run| &run.all)));
        (STATUSES.into_iter())
            .fold(record, |record, status| {
                record.with(status.as_str(), run.map(|run| run.count(status)))
            })
            .with("compared", tally.map(|tally| tally.compared))
            .with("differences", tally.map(|tally| tally.differences))
            .with("solid_ends", tally.map(|tally| tally.solid_ends))
            .with("edits", tally.map(|tally| tally.edits))
            .with("solve_seconds", tally.map(|tally| tally.solve_time.as_secs_f64()))
            .with("edit_seconds", tally.map(|tally| tally.edit_time.as_secs_f64()))
            .with("prepare_seconds", tally.map(|tally| tally.prepare_time.as_secs_f64()))
            .with("grid_bytes", tally.map(|tally| tally.grid_bytes))
            .with("index_bytes", tally.map(|tally| tally.index_bytes))
            .with("search_bytes", run.map(|run| run.search_bytes))
    }

    pub fn bucket(bucket: Option<&(u32, Group)>) -> Self {
        let record = Self::default().with("bucket", bucket.map(|(bucket, _)| *bucket));
        record.and(Self::group(bucket.map(|(_, group)| group)))
    }

    fn group(group: Option<&Group>) -> Self {
        let record = Self::default()
            .with("queries", group.map(|group| group.queries))
            .with("mean_cost", group.and_then(|group| group.mean_cost))
            .with("work", group.map(|group| group.work));
        let names = ["p50_nanoseconds", "p90_nanoseconds", "p99_nanoseconds", "max_nanoseconds"];
        names.into_iter().enumerate().fold(record, |record, (index, name)| {
            record.with(name, group.and_then(|group| Some(group.times?[index].as_nanos() as u64)))
        })
    }

    pub fn query(row: Option<(&Sample, &Detail)>) -> Self {
        let (sample, detail) = row.unzip();
        let (query, stats) = detail.map(|detail| (detail.query, detail.stats)).unzip();
        Self::default()
            .with("line", detail.map(|detail| detail.line))
            .with("bucket", query.map(|query| query.bucket()))
            .with("start_x", query.map(|query| query.start().x))
            .with("start_y", query.map(|query| query.start().y))
            .with("goal_x", query.map(|query| query.goal().x))
            .with("goal_y", query.map(|query| query.goal().y))
            .with("status", detail.map(|detail| detail.status.as_str()))
            .with("cost", sample.and_then(|sample| sample.cost))
            .with("published", query.and_then(|query| query.published()?.length()))
            .with("method", stats.and_then(|stats| Some(stats.method?.to_string())))
            .with("work", sample.map(|sample| sample.work))
            .with("expanded", stats.map(|stats| stats.expanded))
            .with("generated", stats.map(|stats| stats.generated))
            .with("scanned", stats.map(|stats| stats.scanned))
            .with("nanoseconds", sample.map(|sample| sample.nanos))
    }
}
