//! The columns for a map, a run, a bucket and a query.
//!
//! Each kind is built from an `Option`, and has the same names with null values for `None`. So a
//! header and the blanks of a row come from one definition.

use super::family::family;
use super::run::{Detail, Group, Sample, mean};
use super::survey::{BaseSurvey, Survey};
use super::{Record, Run};
use crate::Status;

/// What a scenario's query can end as.
const STATUSES: [Status; 5] = [
    Status::Found,
    Status::Unreachable,
    Status::StartBlocked,
    Status::OutOfBounds,
    Status::OverLimit,
];

pub fn map(map: Option<&Survey>, sides: &[u32]) -> Record {
    let record = Record::default()
        .with("map", map.map(|map| map.path.to_string_lossy()))
        .with("width", map.map(|map| map.bounds.width))
        .with("height", map.map(|map| map.bounds.height))
        .with("open_cells", map.map(|map| map.ground.positions))
        .with("open_share", map.map(Survey::open_share))
        .with("regions", map.map(|map| map.ground.count))
        .with("largest_region", map.map(|map| map.ground.largest))
        .with("largest_share", map.map(Survey::largest_share));
    let record = sides.iter().enumerate().fold(record, |record, (index, side)| {
        let unit = map.map(|map| (map, &map.larger_units[index]));
        record
            .with(format!("regions_{side}x{side}"), unit.map(|(_, unit)| unit.count))
            .with(format!("reach_{side}x{side}"), unit.map(|(map, unit)| map.reach(unit)))
    });
    let record = record.and(bases(map.and_then(|map| map.bases.as_ref())));
    record.with("family", map.map(|map| family([&*map.path])))
}

fn bases(bases: Option<&BaseSurvey>) -> Record {
    let fairness = bases.and_then(|bases| bases.fairness);
    let rushes = || bases.into_iter().flat_map(|bases| bases.rushes.iter().copied());
    Record::default()
        .with("bases", bases.map(|bases| bases.count))
        .with("bases_moved", bases.map(|bases| bases.most_moved))
        .with("territory_fairness", fairness.map(|fairness| fairness.territory))
        .with("nearest_fairness", fairness.map(|fairness| fairness.nearest))
        .with("mean_fairness", fairness.map(|fairness| fairness.mean_distance))
        .with("min_rush", rushes().reduce(f64::min))
        .with("mean_rush", mean(rushes()))
        .with("max_rush", rushes().reduce(f64::max))
        .with("cut_off_rushes", bases.map(BaseSurvey::cut_off))
}

pub fn run_name(run: Option<&Run>) -> Record {
    Record::default()
        .with("scenario", run.map(|run| run.scenario.to_string_lossy()))
        .with("algorithm", run.map(|run| run.setup.method.to_string()))
        .with("corners", run.map(|run| run.setup.corners.to_string()))
        .with("prepared", run.map(|run| run.setup.is_prepared))
        .with("family", run.map(|run| run.family.as_str()))
}

pub fn run(run: Option<&Run>) -> Record {
    let tally = run.map(|run| &run.tally);
    let record = run_name(run).and(group(run.map(|run| Group::of(&run.answers)).as_ref()));
    let count = |status| tally.map(|tally| tally.statuses.get(&status).copied().unwrap_or(0));
    (STATUSES.into_iter())
        .fold(record, |record, status| record.with(status.as_str(), count(status)))
        .with(
            "methods_used",
            tally.map(|tally| {
                Vec::from_iter(tally.methods.iter().map(ToString::to_string)).join(" ")
            }),
        )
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
        .with("mean_excess", run.and_then(|run| mean(run.excesses())))
        .with("max_excess", run.and_then(|run| run.excesses().reduce(f64::max)))
        .with("passes", run.map(|run| run.pass_seconds.len()))
        .with("median_solve_seconds", run.map(Run::median_seconds))
        .with("max_solve_seconds", run.and_then(|run| run.pass_seconds.last().copied()))
        .with("spread", run.and_then(Run::spread))
}

pub fn bucket(bucket: Option<(u32, &Group)>) -> Record {
    let (number, answers) = bucket.unzip();
    Record::default().with("bucket", number).and(group(answers))
}

fn group(group: Option<&Group>) -> Record {
    let record = Record::default()
        .with("queries", group.map(|group| group.queries))
        .with("mean_cost", group.and_then(|group| group.mean_cost))
        .with("work", group.map(|group| group.work));
    let names = ["p50_nanoseconds", "p90_nanoseconds", "p99_nanoseconds", "max_nanoseconds"];
    names.into_iter().enumerate().fold(record, |record, (index, name)| {
        record.with(name, group.and_then(|group| Some(group.times?[index])))
    })
}

pub fn query(row: Option<(&Sample, Option<&Detail>)>) -> Record {
    let (answer, detail) = (row.map(|row| row.0), row.and_then(|row| row.1));
    let (query, stats) = detail.map(|detail| (detail.query, detail.stats)).unzip();
    Record::default()
        .with("line", detail.map(|detail| detail.line))
        .with("bucket", answer.map(|answer| answer.bucket))
        .with("start_x", query.map(|query| query.start().x))
        .with("start_y", query.map(|query| query.start().y))
        .with("goal_x", query.map(|query| query.goal().x))
        .with("goal_y", query.map(|query| query.goal().y))
        .with("status", detail.map(|detail| detail.status.as_str()))
        .with("cost", answer.and_then(|answer| answer.cost))
        .with("published", query.and_then(|query| query.published()?.length()))
        .with("method", stats.and_then(|stats| Some(stats.method?.to_string())))
        .with("work", answer.map(|answer| answer.work))
        .with("expanded", stats.map(|stats| stats.expanded))
        .with("generated", stats.map(|stats| stats.generated))
        .with("scanned", stats.map(|stats| stats.scanned))
        .with("nanoseconds", answer.map(|answer| answer.nanos))
        .with("cheapest", answer.and_then(|answer| answer.cheapest))
}
