//! The rows of `analyze`, an entry at a time.

use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use gridswarm::analysis::{self, Entry, Grain, Record, Value};
use pyo3::prelude::*;

use crate::error::{Failure, Result};
use crate::files::MapReader;
use crate::threads::{Signals, with_team};

#[pyclass(frozen, module = "gridswarm._native")]
pub struct Analysis(analysis::Analysis);

/// The keywords of `analyze`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    algorithm: Vec<String>,
    corners: Vec<String>,
    sizes: Vec<u32>,
    prepare: Vec<bool>,
    labels: bool,
    no_check: bool,
    buckets: bool,
    stats: bool,
    repeat: u32,
    sample: Option<u64>,
    all_formats: bool,
    flags: String,
}

#[derive(IntoPyObject)]
enum Field {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
}

type File = Option<OsString>;
/// Each entry's scenario and map, and each bad file with its fault.
type Found = (Vec<(File, File)>, Vec<(File, String)>);

#[pymethods]
impl Analysis {
    #[new]
    fn new(settings: Settings, reader: &MapReader) -> Result<Self> {
        let methods = settings.algorithm.iter().map(|name| Ok(name.parse()?));
        let corners = settings.corners.iter().map(|name| Ok(name.parse()?));
        let grain = match (settings.stats, settings.buckets) {
            (true, _) => Grain::Query,
            (_, true) => Grain::Bucket,
            _ => Grain::Run,
        };
        let analysis = analysis::Analysis::new()
            .map_options(reader.options.clone())
            .all_formats(settings.all_formats)
            .methods(methods.collect::<Result<Vec<_>>>()?)
            .corners(corners.collect::<Result<Vec<_>>>()?)
            .sizes(settings.sizes)
            .prepared(settings.prepare)
            .labels(settings.labels)
            .check(!settings.no_check)
            .repeat(settings.repeat)
            .sample(settings.sample.unwrap_or(u64::MAX))
            .grain(grain)
            .flags(settings.flags);
        analysis.validate()?;
        Ok(Self(analysis))
    }

    fn columns(&self, py: Python) -> Result<Vec<String>> {
        with_team(py, 1, |team| Ok(self.0.clone().pool(team.pool.clone()).columns()))
    }

    fn find(&self, py: Python, paths: Vec<PathBuf>) -> Found {
        let dataset = py.detach(|| self.0.find(paths));
        let name = |path: Option<&Path>| path.map(|path| path.as_os_str().to_owned());
        let entries = dataset.entries.iter();
        (
            entries
                .map(|entry| (name(entry.scenario.as_deref()), name(entry.map.as_deref())))
                .collect(),
            dataset.problems.iter().map(|error| (name(error.file()), error.to_string())).collect(),
        )
    }

    fn rows(
        &self,
        py: Python,
        scenario: Option<PathBuf>,
        map: Option<PathBuf>,
        threads: usize,
    ) -> Result<Vec<Vec<Field>>> {
        let entry = Entry::new(scenario, map);
        let records = with_team(py, threads, |team| {
            let analysis = self.0.clone().pool(team.pool.clone());
            until_signal(|progress| Ok(analysis.rows_with_progress(&entry, progress)?))
        })?;
        Ok(records.iter().map(fields).collect())
    }
}

/// Runs `work`, whose reports of progress cannot stop it, except by unwinding.
fn until_signal<T>(work: impl FnOnce(&mut dyn FnMut(u64)) -> Result<T>) -> Result<T> {
    let mut signals = Signals::new();
    let mut progress = |_| signals.check().unwrap_or_else(|raised| resume_unwind(Box::new(raised)));
    catch_unwind(AssertUnwindSafe(|| work(&mut progress))).unwrap_or_else(|payload| {
        Err(*payload.downcast::<Failure>().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// A column that does not apply is NaN, as when pandas reads the CSV.
fn fields(record: &Record) -> Vec<Field> {
    let field = |value: &Value| match value {
        Value::Bool(value) => Field::Bool(*value),
        Value::Integer(value) => Field::Integer(*value),
        Value::Text(value) => Field::Text(value.clone()),
        _ => Field::Number(value.number().unwrap_or(f64::NAN)),
    };
    record.iter().map(|(_, value)| field(value)).collect()
}
