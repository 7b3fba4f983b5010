//! The edits of a request file: how JSON spells each, and what it does to a grid.

use anyhow::{Result, bail};
use gridswarm::formats::Patch;
use gridswarm::vocabulary::layer;
use gridswarm::{Grid, Rect};

use super::json_object::{JsonObject, NUMBER};

const RECT: &str = "[x, y, width, height] in whole numbers, with no negative side";
const NAME: &str = "a name";

/// The key that says which edit a line is, and the other keys that it takes.
const VERBS: [(&str, &str); 5] = [
    ("block", "no other key"),
    ("open", "no other key"),
    ("weigh", "a weight"),
    ("mark", "a layer"),
    ("unmark", "a layer"),
];

pub enum Edit {
    Solid(Rect, bool),
    Weigh(Rect, f32),
    Mark(Rect, String),
    Unmark(Rect, String),
    Patch(Patch),
}

impl Edit {
    pub(super) fn from_json(mut object: JsonObject) -> Result<Self> {
        let Some((verb, others)) = VERBS.into_iter().find(|(verb, _)| object.has(verb)) else {
            let verbs = VERBS.map(|(verb, _)| verb).join(", ");
            let kinds = format!("a line has start or starts with goal, or one of {verbs}, prepare");
            object.refuse_rest(&kinds)?;
            bail!("the object is empty; {kinds}");
        };
        let rect = object.need(verb, verb, RECT)?;
        let edit = match verb {
            "weigh" => Self::Weigh(rect, object.need(verb, "weight", NUMBER)?),
            "mark" => Self::Mark(rect, object.need(verb, "layer", NAME)?),
            "unmark" => Self::Unmark(rect, object.need(verb, "layer", NAME)?),
            _ => Self::Solid(rect, verb == "block"),
        };
        object.refuse_rest(format_args!("a line holds one edit, and `{verb}` takes {others}"))?;
        Ok(edit)
    }

    /// Refuses what `apply` would refuse, and changes no cell. `mark` creates its layer here.
    pub fn check(&self, grid: &mut Grid) -> Result<()> {
        match self {
            Self::Weigh(_, weight) => grid.fill_weight(Rect::default(), *weight)?,
            Self::Mark(_, name) => _ = grid.add_layer(name)?,
            Self::Unmark(_, name) => _ = layer(grid, name)?,
            Self::Solid(..) | Self::Patch(_) => {}
        }
        Ok(())
    }

    pub fn apply(&self, grid: &mut Grid) -> Result<()> {
        match self {
            Self::Solid(rect, solid) => grid.fill_solid(*rect, *solid),
            Self::Weigh(rect, weight) => grid.fill_weight(*rect, *weight)?,
            Self::Mark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, true)?,
            Self::Unmark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, false)?,
            Self::Patch(patch) => patch.apply(grid)?,
        }
        Ok(())
    }
}
