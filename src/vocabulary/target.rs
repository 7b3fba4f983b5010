//! Where a unit wants to be, by name.

use serde::Serialize;

use super::names::layer;
use super::value::{Value, from_json};
use crate::error::Error;
use crate::text::excerpt;
use crate::{Cell, Goal, Grid, Rect};

/// What a goal aims at. [`Options::goal`](super::Options::goal) says how near the unit must come.
///
/// It serializes as an object of one key, such as `{"rect": [0, 0, 4, 3]}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// One position.
    Cell(Cell),
    /// Any of these cells.
    Cells(Vec<Cell>),
    /// Any cell of a rectangle.
    Rect(Rect),
    /// Any cell of the layer with this name.
    Layer(String),
}

impl Target {
    /// The names of the kinds of target.
    pub const KEYS: &'static [&'static str] = &["cell", "cells", "rect", "layer"];

    /// The target of the kind that `key` names, from its value as JSON.
    pub fn from_json(key: &str, json: &str) -> Result<Self, Error> {
        let (key, target, expected) = match key {
            "cell" => ("cell", from_json(json).map(Self::Cell), "[x, y] in whole numbers"),
            "cells" => {
                let expected = "a list of [x, y] in whole numbers of 32 bits";
                ("cells", from_json(json).map(Self::Cells), expected)
            }
            "rect" => ("rect", from_json(json).map(Self::Rect), Rect::JSON),
            "layer" => ("layer", from_json(json).map(Self::Layer), "a layer's name"),
            _ => {
                let known = format!("the keys are {}", Self::KEYS.join(", "));
                return Err(Error::UnknownKey { given: excerpt(key), known });
            }
        };
        target.ok_or_else(|| Error::value(key, expected, json))
    }

    pub(super) fn goal(&self, grid: &Grid) -> Result<Goal<'static>, Error> {
        Ok(match self {
            Self::Cell(cell) => Goal::cell(*cell),
            Self::Cells(cells) => Goal::cells(cells.iter().copied()),
            Self::Rect(rect) => Goal::rect(*rect),
            Self::Layer(name) => Goal::layer(layer(grid, name)?),
        })
    }
}
