//! Where a unit wants to be, by name.

use serde::Serialize;

use super::key::{Key, Scope};
use super::names::layer;
use super::object::{JsonLine, JsonObject};
use super::value::{Value, from_json};
use crate::error::Error;
use crate::text::excerpt;
use crate::{Cell, Goal, Grid, Rect};

/// Options of a goal's scope, each with its value as JSON.
type GoalOptions<'a> = Vec<(&'static Key, &'a str)>;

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

    /// Reads the `goal` of a line: a cell, or an object with a target and options of a goal's scope.
    pub fn from_goal(json: &str) -> Result<(Self, GoalOptions<'_>), Error> {
        if !json.starts_with('{') {
            let refusal =
                || Error::value("goal", "[x, y] in whole numbers of 32 bits or an object", json);
            return Ok((from_json(json).map(Self::Cell).ok_or_else(refusal)?, Vec::new()));
        }
        let (mut goal, mut targets) = (JsonObject::parse(json)?, Vec::new());
        for key in Self::KEYS {
            targets
                .extend(goal.take_json(key)?.map(|json| Self::from_json(key, json)).transpose()?);
        }
        let options = goal.options(&[Scope::Goal], "a goal takes its target")?;
        let refusal =
            || Error::Unusable(format!("a goal needs exactly one of {}", Self::KEYS.join(", ")));
        Ok((targets.pop().filter(|_| targets.is_empty()).ok_or_else(refusal)?, options))
    }

    pub(crate) fn json_line(&self) -> JsonLine {
        match self {
            Self::Cell(cell) => JsonLine::new("cell", cell),
            Self::Cells(cells) => JsonLine::new("cells", cells),
            Self::Rect(rect) => JsonLine::new("rect", rect),
            Self::Layer(name) => JsonLine::new("layer", name),
        }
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
