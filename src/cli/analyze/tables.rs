//! Findings as tables for people, in a terminal or on a page.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use gridswarm::Status;
use indicatif::HumanBytes;

use super::Findings;
use super::survey::Survey;
use super::trial::{Detail, Group, Sample, Summary, Trial};
use crate::cli::text::printable;

const NOTHING: &str = "-";

/// Rows are made when they are wanted, so that a long table takes no memory.
pub struct Table<'a> {
    pub header: Vec<String>,
    /// How many of the first columns are words. The rest are numbers.
    pub word_columns: usize,
    length: usize,
    row: Box<dyn Fn(usize) -> Vec<String> + 'a>,
}

impl<'a> Table<'a> {
    /// `words` and `numbers` name the columns, with commas between.
    pub fn new(
        words: &str,
        numbers: &str,
        length: usize,
        row: impl Fn(usize) -> Vec<String> + 'a,
    ) -> Self {
        let words = words.split_terminator(',');
        let header = words.clone().chain(numbers.split(',')).map(str::to_owned).collect();
        Self { header, word_columns: words.count(), length, row: Box::new(row) }
    }

    pub fn maps(findings: &'a Findings) -> Self {
        let reach: String = findings.sizes.iter().map(|n| format!(",reach {n}×{n}")).collect();
        let numbers = format!("size,open,regions,largest{reach}");
        Self::new("map", &numbers, findings.maps.len(), |index| map_row(&findings.maps[index]))
    }

    pub fn runs(runs: &'a [Summary]) -> Self {
        let numbers = "queries,found,unreachable,other,differ,mean cost,mean work,p50,p90,p99,max,total,prepare,memory";
        Self::new("scenario,algorithm,corners", numbers, runs.len(), |index| run_row(&runs[index]))
    }

    pub fn buckets(trial: &Trial) -> Self {
        let (buckets, numbers) =
            (trial.buckets(), "bucket,queries,mean cost,mean work,p50,p90,p99,max");
        Self::new("", numbers, buckets.len(), move |index| {
            let (bucket, group) = &buckets[index];
            [bucket.to_string(), group.queries.to_string()]
                .into_iter()
                .chain(effort(group))
                .collect()
        })
    }

    pub fn queries(trial: &'a Trial) -> Self {
        let numbers = "line,bucket,cost,published,work,expanded,generated,scanned,time";
        Self::new("start,goal,status,method", numbers, trial.details.len(), |index| {
            query_row(&trial.samples[index], &trial.details[index])
        })
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        (0..self.length).map(&self.row)
    }

    /// Prints it in columns, and a blank line after it. Without rows it prints nothing.
    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let lines = || [self.header.clone()].into_iter().chain(self.rows());
        let mut widths = vec![0; self.header.len()];
        for line in lines() {
            let columns = widths.iter_mut().zip(line);
            columns.for_each(|(width, text)| *width = text.chars().count().max(*width));
        }
        for line in lines() {
            for (column, (text, &width)) in line.iter().zip(&widths).enumerate() {
                let gap = if column == 0 { "" } else { "  " };
                if column < self.word_columns {
                    write!(out, "{gap}{text:<width$}")?;
                } else {
                    write!(out, "{gap}{text:>width$}")?;
                }
            }
            writeln!(out)?;
        }
        writeln!(out)
    }
}

fn map_row(map: &Survey) -> Vec<String> {
    let mut row = vec![
        name(&map.path),
        format!("{}×{}", map.bounds.width, map.bounds.height),
        percent(map.open_share()),
        map.ground.count.to_string(),
        percent(map.largest_share()),
    ];
    row.extend(map.larger_units.iter().map(|unit| percent(map.reach(unit))));
    row
}

fn run_row(run: &Summary) -> Vec<String> {
    let (tally, queries) = (&run.tally, run.all.queries);
    let (found, unreachable) = (run.count(Status::Found), run.count(Status::Unreachable));
    let mut row = vec![name(&run.scenario), run.method.to_string(), run.corners.to_string()];
    row.extend([queries, found, unreachable, queries - found - unreachable].map(|n| n.to_string()));
    row.push(or_nothing(tally.compares.then_some(tally.differences)));
    row.extend(effort(&run.all));
    row.push(time(tally.solve_time));
    row.push(or_nothing((tally.preparations > 0).then(|| time(tally.prepare_time))));
    row.push(
        HumanBytes((tally.grid_bytes + tally.index_bytes + run.search_bytes) as u64).to_string(),
    );
    row
}

fn effort(group: &Group) -> impl Iterator<Item = String> {
    let cost = or_nothing(group.mean_cost.map(|cost| format!("{cost:.1}")));
    let times = (0..4).map(|index| or_nothing(group.times.map(|times| time(times[index]))));
    [cost, or_nothing(group.work.checked_div(group.queries))].into_iter().chain(times)
}

fn query_row(sample: &Sample, Detail { line, query, status, stats }: &Detail) -> Vec<String> {
    let lengths = [sample.cost, query.published().and_then(|published| published.length())];
    let mut row =
        [query.start(), query.goal()].map(|cell| format!("{},{}", cell.x, cell.y)).to_vec();
    row.extend([
        status.to_string(),
        or_nothing(stats.method),
        line.to_string(),
        sample.bucket.to_string(),
    ]);
    row.extend(lengths.map(|length| or_nothing(length.map(|length| format!("{length:.4}")))));
    row.extend(
        [sample.work, stats.expanded, stats.generated, stats.scanned].map(|n| n.to_string()),
    );
    row.push(time(Duration::from_nanos(sample.nanos)));
    row
}

pub fn name(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

pub fn time(time: Duration) -> String {
    format!("{time:.1?}")
}

fn or_nothing(value: Option<impl ToString>) -> String {
    value.map_or(NOTHING.into(), |value| value.to_string())
}
