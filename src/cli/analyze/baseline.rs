//! `--baseline`: what has changed since an earlier analysis.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridswarm::analysis::Record;
use gridswarm::front_end::{Run, decoded, shared_ending};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::findings::label;
use crate::cli::files::note_read;
use crate::cli::messages::{note, warn};
use crate::cli::text::{counted, printable};

/// Each of two costs may be this far from the exact one, relatively.
const COST_TOLERANCE: f64 = 1e-5;
/// A median time that moves by less than this share is taken for noise.
const TIME_NOISE: f64 = 0.1;

/// The JSON of an earlier analysis. What is compared is taken out, so what is left is gone.
pub struct Baseline {
    path: PathBuf,
    /// By their files' names.
    rows: HashMap<PathBuf, Vec<Row>>,
    /// The share by which work may grow.
    work_tolerance: f64,
    compared: u64,
    added: u64,
    has_a_run: bool,
    pub changes: Vec<Change>,
}

#[derive(Deserialize)]
struct Stored {
    processor: Option<String>,
    threads: u64,
    maps: Vec<Row>,
    scenarios: Vec<Row>,
}

type Row = Map<String, Json>;

#[derive(Serialize)]
pub struct Change {
    pub file: String,
    /// `None` for a map.
    pub method: Option<String>,
    pub measure: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// Whether it makes the exit status 1.
    pub fails: bool,
}

impl Baseline {
    pub fn read(path: &Path, work_tolerance: f64, provenance: &Record) -> Result<Self> {
        note_read(path);
        let file = File::open(path).with_context(|| path.display().to_string())?;
        let text = std::io::read_to_string(decoded(file)).map_err(anyhow::Error::from);
        let stored: Stored =
            text.and_then(|text| Ok(serde_json::from_str(&text)?)).with_context(|| {
                format!("{}: this is not what `analyze --format json` prints", path.display())
            })?;
        let (threads, processor) = (json!(stored.threads), json!(stored.processor));
        if [threads, processor] != ["threads", "processor"].map(|name| json!(provenance.get(name)))
        {
            note("the baseline's times may be of another processor or count of threads");
        }
        let mut rows = HashMap::<_, Vec<_>>::new();
        for row in stored.maps.into_iter().chain(stored.scenarios) {
            rows.entry(name_of(file_of(&row))).or_default().push(row);
        }
        let (compared, added, has_a_run, changes) = Default::default();
        Ok(Self {
            path: path.to_owned(),
            rows,
            work_tolerance,
            compared,
            added,
            has_a_run,
            changes,
        })
    }

    /// Notes each figure of a map that has changed. None of them fails.
    pub fn add_map(&mut self, map: &Record) {
        let file = map.get("map").to_string();
        let Some(old) = self.take(&file, map, &[]) else { return };
        for (name, value) in map.iter().filter(|&(name, _)| old.contains_key(name)) {
            let (before, after) = (old[name].as_f64(), value.number());
            if !agree(before, after) {
                let (file, measure) = (file.clone(), name.to_owned());
                self.changes.push(Change {
                    file,
                    method: None,
                    measure,
                    before,
                    after,
                    fails: false,
                });
            }
        }
    }

    pub fn add_run(&mut self, run: &Run) {
        let new = run.summary();
        let file = new.get("scenario").to_string();
        let Some(old) = self.take(&file, &new, &["algorithm", "corners", "prepared"]) else {
            return;
        };
        self.has_a_run = true;
        let values = |name| (old.get(name).and_then(Json::as_f64), new.get(name).number());
        let mut change = |measure: &str, (before, after), fails| {
            let (file, method, measure) = (file.clone(), Some(label(&new)), measure.to_owned());
            self.changes.push(Change { file, method, measure, before, after, fails });
        };
        if let queries @ (before, after) = values("queries")
            && before != after
        {
            // These are other queries, so nothing vouches for their costs.
            return change("queries", queries, true);
        }
        if let Some(Json::Array(costs)) = old.get("costs") {
            let pairs = costs.iter().map(Json::as_f64).zip(run.costs()).zip(1..);
            let mut differing = pairs.filter(|&((before, after), _)| !agree(before, after));
            if let Some((costs, query)) = differing.next() {
                let measure = match differing.count() {
                    0 => format!("cost of query {query}"),
                    more => format!("cost of query {query}, and {more} more"),
                };
                change(&measure, costs, true);
            }
        } else {
            warn("the baseline has no cost for each query, so only means and counts are compared");
            let differing = ["found", "mean_cost"].map(|name| (name, values(name)));
            for (name, pair) in differing.into_iter().filter(|(_, pair)| !agree(pair.0, pair.1)) {
                change(name, pair, true);
            }
        }
        if let work @ (Some(before), Some(after)) = values("work")
            && before != after
        {
            change("work", work, after > before * (1.0 + self.work_tolerance));
        }
        if let times @ (Some(before), Some(after)) = values("p50_nanoseconds")
            && (after - before).abs() > TIME_NOISE * before
        {
            change("p50_nanoseconds", times, false);
        }
    }

    /// Takes out the row that agrees with `new` in `keys`, and whose path ends most like `file`.
    fn take(&mut self, file: &str, new: &Record, keys: &[&str]) -> Option<Row> {
        let file = Path::new(file);
        let old = self.rows.get_mut(&name_of(file)).and_then(|rows| {
            let agrees = |row: &Row, key: &str| row.get(key) == Some(&json!(new.get(key)));
            let alike = (0..rows.len()).filter(|&at| keys.iter().all(|key| agrees(&rows[at], key)));
            let fit = |&at: &usize| {
                (shared_ending(file_of(&rows[at]), file), agrees(&rows[at], "family"))
            };
            // A namesake in another folder and family is another file, unless either path is bare.
            let is_same = |at: &usize| {
                let shortest = file_of(&rows[*at]).iter().count().min(file.iter().count());
                fit(at).0 >= shortest.min(2) || fit(at).1
            };
            let best = alike.filter(is_same).max_by_key(fit);
            best.map(|at| rows.swap_remove(at))
        });
        *if old.is_some() { &mut self.compared } else { &mut self.added } += 1;
        old
    }

    pub fn failures(&self) -> u64 {
        self.changes.iter().filter(|change| change.fails).count() as u64
    }

    /// Why it vouches for nothing, if it has none of the runs, or without runs none of the maps.
    pub fn problem(&self, has_runs: bool) -> Option<String> {
        let (path, what) = (
            printable(&self.path.to_string_lossy()).into_owned(),
            if has_runs { "runs" } else { "maps" },
        );
        let has_some = if has_runs { self.has_a_run } else { self.compared > 0 };
        (!has_some).then(|| format!("{path}: the baseline has none of these {what}"))
    }

    pub fn verdict(&self) -> String {
        format!(
            "against the baseline: {} compared, {} new, {} gone; {}, {} failing",
            self.compared,
            self.added,
            self.rows.values().map(Vec::len).sum::<usize>(),
            counted(self.changes.len() as u64, "change"),
            self.failures(),
        )
    }
}

fn file_of(row: &Row) -> &Path {
    Path::new(row.get("scenario").or(row.get("map")).and_then(Json::as_str).unwrap_or_default())
}

fn name_of(file: &Path) -> PathBuf {
    file.file_name().unwrap_or_default().into()
}

fn agree(one: Option<f64>, other: Option<f64>) -> bool {
    match (one, other) {
        (Some(one), Some(other)) => (one - other).abs() <= 2.0 * COST_TOLERANCE * one.max(other),
        _ => one == other,
    }
}
