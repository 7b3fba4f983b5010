//! The edits of a request file: how JSON spells each, and what it does to a grid.

use anyhow::{Result, bail};
use gridswarm::formats::Patch;
use gridswarm::vocabulary::{cost_map, layer, link_kind};
use gridswarm::{Cell, Grid, Link, Rect};

use super::json_object::{BOOL, JsonObject, NUMBER};

const RECT: &str = "[x, y, width, height] in whole numbers, with no negative side";
const ENDS: &str = "two cells, as [[x, y], [x, y]] in whole numbers";
const NAME: &str = "a name";

/// The key that says which edit a line is, and the other keys that it takes.
const VERBS: [(&str, &str); 9] = [
    ("block", "no other key"),
    ("open", "no other key"),
    ("weigh", "a weight"),
    ("mark", "a layer"),
    ("unmark", "a layer"),
    ("paint", "a cost_map and a value"),
    ("level", "a height"),
    ("link", "a cost, one_way and a kind"),
    ("unlink", "no other key"),
];

pub enum Edit {
    Solid(Rect, bool),
    Weigh(Rect, f32),
    Mark(Rect, String),
    Unmark(Rect, String),
    Paint(Rect, String, f32),
    Level(Rect, f32),
    /// With the name of its kind, unless that is the default.
    Link(Link, Option<String>),
    Unlink([Cell; 2]),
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
        let edit = match verb {
            "link" => Self::link(&mut object)?,
            "unlink" => Self::Unlink(object.need(verb, verb, ENDS)?),
            _ => Self::of_rect(verb, &mut object)?,
        };
        object.refuse_rest(format_args!("a line holds one edit, and `{verb}` takes {others}"))?;
        Ok(edit)
    }

    fn of_rect(verb: &str, object: &mut JsonObject) -> Result<Self> {
        let rect = object.need(verb, verb, RECT)?;
        Ok(match verb {
            "weigh" => Self::Weigh(rect, object.need(verb, "weight", NUMBER)?),
            "mark" => Self::Mark(rect, object.need(verb, "layer", NAME)?),
            "unmark" => Self::Unmark(rect, object.need(verb, "layer", NAME)?),
            "paint" => {
                let name = object.need(verb, "cost_map", NAME)?;
                Self::Paint(rect, name, object.need(verb, "value", NUMBER)?)
            }
            "level" => Self::Level(rect, object.need(verb, "height", NUMBER)?),
            _ => Self::Solid(rect, verb == "block"),
        })
    }

    fn link(object: &mut JsonObject) -> Result<Self> {
        let [from, to]: [Cell; 2] = object.need("link", "link", ENDS)?;
        let link = Link::new(from, to, object.need("link", "cost", NUMBER)?);
        let link = link.one_way(object.take("one_way", BOOL)?.unwrap_or(false));
        Ok(Self::Link(link, object.take("kind", NAME)?))
    }

    /// Whether only applying it shows if it is right: its ends must be inside, and links are limited.
    pub fn changes_links(&self) -> bool {
        matches!(self, Self::Link(..) | Self::Unlink(_))
    }

    /// Creates the layer, cost map or kind that it brings. But for [links](Self::changes_links), it
    /// refuses what `apply` would refuse. It changes no cell.
    pub fn check(&self, grid: &mut Grid) -> Result<()> {
        let nowhere = Rect::default();
        match self {
            Self::Weigh(_, weight) => grid.fill_weight(nowhere, *weight)?,
            Self::Mark(_, name) => _ = grid.add_layer(name)?,
            Self::Unmark(_, name) => _ = layer(grid, name)?,
            Self::Paint(_, name, value) => {
                let map = grid.add_cost_map(name)?;
                grid.fill_cost(map, nowhere, *value)?;
            }
            Self::Level(_, height) => grid.fill_height(nowhere, *height)?,
            Self::Link(_, Some(kind)) => _ = grid.add_link_kind(kind)?,
            Self::Solid(..) | Self::Link(_, None) | Self::Unlink(_) | Self::Patch(_) => {}
        }
        Ok(())
    }

    pub fn apply(&self, grid: &mut Grid) -> Result<()> {
        match self {
            Self::Solid(rect, solid) => grid.fill_solid(*rect, *solid),
            Self::Weigh(rect, weight) => grid.fill_weight(*rect, *weight)?,
            Self::Mark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, true)?,
            Self::Unmark(rect, name) => grid.fill_layer(layer(grid, name)?, *rect, false)?,
            Self::Paint(rect, name, value) => {
                grid.fill_cost(cost_map(grid, name)?, *rect, *value)?
            }
            Self::Level(rect, height) => grid.fill_height(*rect, *height)?,
            Self::Link(link, None) => grid.add_link(*link)?,
            Self::Link(link, Some(kind)) => grid.add_link(link.kind(link_kind(grid, kind)?))?,
            Self::Unlink([one, other]) => grid.remove_links(*one, *other)?,
            Self::Patch(patch) => patch.apply(grid)?,
        }
        Ok(())
    }
}
