//! Folders of maps and scenarios in numbers: the rows that `gridswarm analyze --format csv` prints.
//!
//! An [`Analysis`] says what to measure. It finds a [`Dataset`], and gives the rows of each
//! [`Entry`] on its own, so entries can be spread over processes. Only times and memory depend on
//! the machine.
//!
//! ```
//! use gridswarm::Method;
//! use gridswarm::analysis::Analysis;
//!
//! let analysis = Analysis::new().methods([Method::Auto, Method::BestFirst]).sample(10);
//! let dataset = analysis.find(["datasets/rooms.map.scen"]);
//! let rows = analysis.rows(&dataset.entries[0])?;
//! assert_eq!(rows[0].get("found").number(), Some(10.0));
//! println!("best-first costs {} more on average", rows[1].get("mean_excess"));
//! # Ok::<(), gridswarm::formats::FormatError>(())
//! ```

mod columns;
pub(crate) mod dataset;
mod family;
mod preparing;
mod record;
pub(crate) mod replay;
pub(crate) mod run;
mod runner;
mod settings;
mod survey;
pub(crate) mod tally;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use crate::formats::{FormatError, load_map};
use crate::{ALGORITHM_VERSION, Grid};
use replay::Replay;
use run::Run;
use survey::Survey;
use tally::Tally;

pub use dataset::{Dataset, Entry};
pub use record::{Record, Value};
pub use settings::{Analysis, Grain};

impl Analysis {
    /// The names of the columns that every row has, in order.
    pub fn columns(&self) -> Vec<String> {
        let blanks = match self.grain {
            Grain::Run => columns::map(None, &self.sizes).overlaid(columns::run(None)),
            Grain::Bucket => columns::run_name(None).and(columns::bucket(None)),
            Grain::Query => columns::run_name(None).and(columns::query(None)),
        };
        blanks.and(self.provenance()).iter().map(|(name, _)| name.to_owned()).collect()
    }

    /// Measures an entry's map, runs its scenario, and gives its rows.
    pub fn rows(&self, entry: &Entry) -> Result<Vec<Record>, FormatError> {
        self.rows_with_progress(entry, &mut |_| {})
    }
}

/// The steps of [`Analysis::rows`], for the front ends.
#[doc(hidden)]
impl Analysis {
    /// `progress` hears how many more answers were given.
    pub fn rows_with_progress(
        &self,
        entry: &Entry,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<Record>, FormatError> {
        let survey = |path: &Path| self.survey(path, &load_map(path, &self.map_options)?);
        let map = entry.map.as_deref().map(survey).transpose()?;
        if entry.scenario.is_none() {
            return Ok(self.rows_of(map.as_ref(), None).collect());
        }
        let runs = self.runs(entry, progress)?;
        Ok(runs.iter().flat_map(|run| self.rows_of(map.as_ref(), Some(run))).collect())
    }

    /// The columns that describe `grid`, which is the map at `path`.
    pub fn survey(&self, path: &Path, grid: &Grid) -> Result<Record, FormatError> {
        let survey = Survey::of(path, grid, self).map_err(|error| error.in_file(path))?;
        Ok(columns::map(Some(&survey), &self.sizes))
    }

    /// The rows for a map's [survey](Self::survey) and one of its [runs](Self::runs).
    pub fn rows_of<'a>(
        &self,
        map: Option<&Record>,
        run: Option<&'a Run>,
    ) -> impl Iterator<Item = Record> + use<'a> {
        let named = move |record| columns::run_name(run).and(record);
        let rows: Box<dyn Iterator<Item = Record>> = match self.grain {
            Grain::Run => {
                let map = map.cloned().unwrap_or_else(|| columns::map(None, &self.sizes));
                Box::new([map.overlaid(columns::run(run))].into_iter())
            }
            Grain::Bucket => Box::new(run.into_iter().flat_map(Run::buckets).map(named)),
            Grain::Query => Box::new(run.into_iter().flat_map(Run::queries).map(named)),
        };
        let provenance = self.provenance();
        rows.map(move |row| row.and(provenance.clone()))
    }

    /// How the rows are made. Each row ends in these columns, so that merged tables still say it.
    pub fn provenance(&self) -> Record {
        Record::default()
            .with("version", env!("CARGO_PKG_VERSION"))
            .with("algorithm_version", ALGORITHM_VERSION)
            .with("threads", self.solver().threads())
            .with("processor", processor())
            .with("flags", self.flags.as_str())
    }
}

/// The processor's model where the system tells it, and otherwise its architecture.
fn processor() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let listing = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let line = listing.lines().find(|line| line.starts_with("model name"));
        let model = line.and_then(|line| Some(line.split_once(':')?.1.trim().to_owned()));
        model.or_else(|| env::var("PROCESSOR_IDENTIFIER").ok()).unwrap_or(env::consts::ARCH.into())
    });
    &NAME
}
