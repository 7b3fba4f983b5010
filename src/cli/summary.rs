//! The summary of a run, for people and as JSON.

use std::path::Path;
use std::time::Duration;

use gridswarm::front_end::Tally;
use serde_json::{Map, Value, json};

use super::text::{counted, printable};

pub struct Summary {
    /// Of the fastest pass.
    pub tally: Tally,
    pub threads: usize,
    pub passes: u32,
    pub load_time: Duration,
}

impl Summary {
    pub fn to_json(&self) -> Value {
        let tally = &self.tally;
        let statuses: Map<_, _> = tally
            .statuses
            .iter()
            .map(|(status, count)| (status.to_string(), json!(count)))
            .collect();
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "algorithm_version": gridswarm::ALGORITHM_VERSION,
            "requests": tally.answers(),
            "statuses": statuses,
            "work": tally.work,
            "edits": tally.edits,
            "preparations": tally.preparations,
            "compared": tally.compared,
            "differences": tally.differences,
            "solid_ends": tally.solid_ends,
            "threads": self.threads,
            "passes": self.passes,
            "load_seconds": self.load_time.as_secs_f64(),
            "solve_seconds": tally.solve_time.as_secs_f64(),
            "edit_seconds": tally.edit_time.as_secs_f64(),
            "prepare_seconds": tally.prepare_time.as_secs_f64(),
            "grid_bytes": tally.grid_bytes,
            "index_bytes": tally.index_bytes,
        })
    }

    /// A few lines on the run of the file at `path`.
    pub fn for_people(&self, path: &Path, is_scenario: bool) -> String {
        let mut lines = vec![self.outcomes()];
        if self.tally.answers() + self.tally.edits > 0 {
            lines.push(self.times());
        }
        if is_scenario {
            lines.extend(self.comparison(path));
        }
        lines.join("\n")
    }

    fn outcomes(&self) -> String {
        let requests = counted(self.tally.answers(), "request");
        let statuses: Vec<_> =
            self.tally.statuses.iter().map(|(status, count)| format!("{count} {status}")).collect();
        if statuses.is_empty() { requests } else { format!("{requests}: {}", statuses.join(", ")) }
    }

    fn times(&self) -> String {
        let tally = &self.tally;
        let each = tally.solve_time.div_f64(tally.answers().max(1) as f64);
        let threads = counted(self.threads as u64, "thread");
        let mut line =
            format!("searched in {:.2?} on {threads} ({each:.2?} a request)", tally.solve_time);
        if tally.edits > 0 {
            line += &format!(", {} in {:.2?}", counted(tally.edits, "edit"), tally.edit_time);
        }
        if tally.preparations > 0 {
            line += &format!(
                ", {} in {:.2?}",
                counted(tally.preparations, "preparation"),
                tally.prepare_time
            );
        }
        if self.passes > 1 {
            line += &format!("; the fastest of {} passes", self.passes);
        }
        line
    }

    fn comparison(&self, path: &Path) -> Vec<String> {
        let Tally { compared, differences, solid_ends, .. } = self.tally;
        let mut lines = vec![match (self.tally.compares, differences) {
            (false, _) => {
                "published lengths not compared: that needs the default rules and an exact \
                algorithm, without --no-check"
                    .into()
            }
            (true, 0) => {
                format!("{} compared, none differs", counted(compared, "published length"))
            }
            (true, _) => {
                format!("{differences} of {compared} costs differ from the published lengths:")
            }
        }];
        let path = printable(&path.to_string_lossy()).into_owned();
        lines.extend(
            self.tally.first_differences.iter().map(|it| format!("  {path}:{}: {it}", it.line)),
        );
        if differences > 0 {
            lines.push(
                "the scenario may be for another version of the map, or for another legend; \
                --no-check skips the comparison"
                    .into(),
            );
        }
        if solid_ends > 0 {
            lines.push(format!(
                "{} with a solid start or goal, counted apart",
                counted(solid_ends, "row")
            ));
        }
        lines
    }
}
