//! Options and targets, by the library's vocabulary.

use gridswarm::vocabulary::{self, Key, Target};
use pyo3::prelude::*;

use crate::arrays::{Point, Points, Window, cell, cells, rect};
use crate::error::Result;

#[pyclass(frozen, module = "gridswarm._native")]
pub struct Options(pub vocabulary::Options);

#[pymethods]
impl Options {
    /// From each option's name and its value as JSON.
    #[new]
    fn new(values: Vec<(String, String)>) -> Result<Self> {
        let mut options = vocabulary::Options::new();
        for (name, json) in &values {
            match json.as_str() {
                // Python writes this, though JSON has no such number.
                "Infinity" => options.set_text(name, &["inf"])?,
                _ => options.set_json(name, json)?,
            }
        }
        options.method()?;
        Ok(Self(options))
    }

    fn in_cell_widths(&self, width: f64) -> Self {
        Self(self.0.in_cell_widths(width))
    }
}

/// The name, alias, scope, placeholder and help of each option.
#[pyfunction]
pub fn option_keys() -> Vec<(&'static str, Option<&'static str>, String, &'static str, &'static str)>
{
    let scope = |key: &Key| format!("{:?}", key.scope()).to_lowercase();
    Key::all()
        .iter()
        .map(|key| (key.name(), key.alias(), scope(key), key.placeholder(), key.help()))
        .collect()
}

#[derive(FromPyObject)]
pub enum TargetArgument<'py> {
    Cell(Point),
    Rect(Window),
    Layer(String),
    Cells(Points<'py>),
}

impl TargetArgument<'_> {
    pub fn into_target(self) -> Result<Target> {
        Ok(match self {
            Self::Cell(point) => Target::Cell(cell(point)),
            Self::Rect(window) => Target::Rect(rect(window)),
            Self::Layer(name) => Target::Layer(name),
            Self::Cells(points) => Target::Cells(cells(&points)?),
        })
    }
}
