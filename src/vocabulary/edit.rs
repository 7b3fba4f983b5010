//! Edits as plain values: how JSON spells each, and what it does to a grid. A new edit is a variant,
//! a row of `VERBS`, and an arm of each match in this file.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::names::layer;
use super::value::Value;
use super::{JsonLine, JsonObject, deserialize_line, serialize_line};
use crate::error::Error;
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, Link, LinkKindId};

/// One change to a grid, for [`Grid::apply`]. It names layers, cost maps and kinds of link, so it
/// means the same on any grid, and can be sent to a peer or kept in a replay.
///
/// It parses from, displays as and serializes as a line of a request file.
///
/// ```
/// use gridswarm::{Edit, Grid, Rect};
///
/// let edit: Edit = r#"{"weigh": [0, 0, 8, 2], "weight": 2.5}"#.parse()?;
/// assert_eq!(edit, Edit::Weigh { rect: Rect::new(0, 0, 8, 2), weight: 2.5 });
/// let mut grid = Grid::new(8, 2)?;
/// grid.apply(&edit)?;
/// assert_eq!(grid.find_path((0, 0), (4, 0)).cost(), Some(10.0));
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Edit {
    /// Makes a rectangle solid. Its cells keep their weights.
    Block(Rect),
    /// Opens a rectangle.
    Open(Rect),
    /// Sets the weight of a rectangle, solid cells included.
    Weigh { rect: Rect, weight: f32 },
    /// Puts a rectangle in a layer, which it creates if need be.
    Mark { rect: Rect, layer: String },
    /// Takes a rectangle out of a layer.
    Unmark { rect: Rect, layer: String },
    /// Sets the value of a rectangle in a cost map, which it creates if need be.
    Paint { rect: Rect, cost_map: String, value: f32 },
    /// `{"stamp": [12, 9], "radius": 6, "cost_map": "threat", "value": 4}` adds a disc that falls off
    /// from its centre to a cost map, which it creates if need be. See [`Grid::stamp_cost`].
    Stamp { centre: Cell, radius: f64, cost_map: String, value: f32 },
    /// Sets the height of a rectangle.
    Level { rect: Rect, height: f32 },
    /// Adds a [`Link`], and its kind if that is new. `None` is the default kind.
    Link { from: Cell, to: Cell, cost: f64, one_way: bool, kind: Option<String> },
    /// Removes every link between two cells, either way round.
    Unlink(Cell, Cell),
}

/// The key that says which edit an object is, and the other keys that it takes.
const VERBS: [(&str, &str); 10] = [
    ("block", "no other key"),
    ("open", "no other key"),
    ("weigh", "a weight"),
    ("mark", "a layer"),
    ("unmark", "a layer"),
    ("paint", "a cost_map and a value"),
    ("stamp", "a radius, a cost_map and a value"),
    ("level", "a height"),
    ("link", "a cost, one_way and a kind"),
    ("unlink", "no other key"),
];

impl Edit {
    /// The keys that make an object an edit, with commas between them.
    pub fn verbs() -> String {
        VERBS.map(|(verb, _)| verb).join(", ")
    }

    /// Reads `object` if it is an edit, and otherwise leaves it as it is and gives `None`.
    pub fn from_object(object: &mut JsonObject) -> Result<Option<Self>, Error> {
        const ENDS: &str = "two cells, as [[x, y], [x, y]] in whole numbers";
        const NAME: &str = "a name";
        const NUMBER: &str = "a number";
        let Some((verb, others)) = VERBS.into_iter().find(|(verb, _)| object.has(verb)) else {
            return Ok(None);
        };
        let rect = |object: &mut JsonObject| object.need(verb, verb, Rect::JSON);
        let edit = match verb {
            "block" => Self::Block(rect(object)?),
            "open" => Self::Open(rect(object)?),
            "weigh" => {
                Self::Weigh { rect: rect(object)?, weight: object.need(verb, "weight", NUMBER)? }
            }
            "mark" => Self::Mark { rect: rect(object)?, layer: object.need(verb, "layer", NAME)? },
            "unmark" => {
                Self::Unmark { rect: rect(object)?, layer: object.need(verb, "layer", NAME)? }
            }
            "paint" => Self::Paint {
                rect: rect(object)?,
                cost_map: object.need(verb, "cost_map", NAME)?,
                value: object.need(verb, "value", NUMBER)?,
            },
            "stamp" => Self::Stamp {
                centre: object.need(verb, verb, "[x, y] in whole numbers")?,
                radius: object.need(verb, "radius", NUMBER)?,
                cost_map: object.need(verb, "cost_map", NAME)?,
                value: object.need(verb, "value", NUMBER)?,
            },
            "level" => {
                Self::Level { rect: rect(object)?, height: object.need(verb, "height", NUMBER)? }
            }
            "link" => {
                let [from, to] = object.need(verb, verb, ENDS)?;
                let cost = object.need(verb, "cost", NUMBER)?;
                let one_way = object.take("one_way", bool::JSON)?.unwrap_or(false);
                Self::Link { from, to, cost, one_way, kind: object.take("kind", NAME)? }
            }
            _ => object
                .need(verb, verb, ENDS)
                .map(|[one, other]: [_; 2]| Self::Unlink(one, other))?,
        };
        object.refuse_rest(format_args!("a line holds one edit, and `{verb}` takes {others}"))?;
        Ok(Some(edit))
    }

    /// The cells that it covers, unless it is about links.
    pub fn rect(&self) -> Option<Rect> {
        match *self {
            Self::Block(rect)
            | Self::Open(rect)
            | Self::Weigh { rect, .. }
            | Self::Mark { rect, .. }
            | Self::Unmark { rect, .. }
            | Self::Paint { rect, .. }
            | Self::Level { rect, .. } => Some(rect),
            Self::Stamp { centre, radius, .. } => Some(Rect::round(centre, radius as u32)),
            Self::Link { .. } | Self::Unlink(..) => None,
        }
    }
}

impl Grid {
    /// Makes an edit. A rectangle is clipped to the grid, while a link's end outside it is an error.
    /// A refused edit changes nothing, and creates no layer, cost map or kind of link.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), Error> {
        self.apply_within(edit, self.bounds())
    }

    /// The same, with the edit's rectangle clipped to `area`.
    pub(crate) fn apply_within(&mut self, edit: &Edit, area: Rect) -> Result<(), Error> {
        let rect = edit.rect().unwrap_or_default().intersection(area);
        self.without_new_names_on_error(&|grid| match edit {
            Edit::Block(_) | Edit::Open(_) => {
                grid.fill_solid(rect, matches!(edit, Edit::Block(_)));
                Ok(())
            }
            Edit::Weigh { weight, .. } => grid.fill_weight(rect, *weight),
            Edit::Mark { layer, .. } => {
                grid.add_layer(layer).and_then(|layer| grid.fill_layer(layer, rect, true))
            }
            Edit::Unmark { layer: name, .. } => grid.fill_layer(layer(grid, name)?, rect, false),
            Edit::Paint { cost_map, value, .. } => {
                grid.add_cost_map(cost_map).and_then(|map| grid.fill_cost(map, rect, *value))
            }
            Edit::Stamp { centre, radius, cost_map, value } => grid
                .add_cost_map(cost_map)
                .and_then(|map| grid.stamp_within(area, map, (*centre, *radius), *value)),
            Edit::Level { height, .. } => grid.fill_height(rect, *height),
            Edit::Link { from, to, cost, one_way, kind } => {
                let kind =
                    kind.as_ref().map_or(Ok(LinkKindId::DEFAULT), |it| grid.add_link_kind(it));
                grid.add_link(Link::new(*from, *to, *cost).one_way(*one_way).kind(kind?))
            }
            Edit::Unlink(one, other) => grid.remove_links(*one, *other),
        })
    }
}

impl Edit {
    pub(crate) fn json_line(&self) -> JsonLine {
        match self {
            Self::Block(rect) => JsonLine::new("block", rect),
            Self::Open(rect) => JsonLine::new("open", rect),
            Self::Weigh { rect, weight } => JsonLine::new("weigh", rect).with("weight", weight),
            Self::Mark { rect, layer } => JsonLine::new("mark", rect).with("layer", layer),
            Self::Unmark { rect, layer } => JsonLine::new("unmark", rect).with("layer", layer),
            Self::Paint { rect, cost_map, value } => {
                JsonLine::new("paint", rect).with("cost_map", cost_map).with("value", value)
            }
            Self::Stamp { centre, radius, cost_map, value } => JsonLine::new("stamp", centre)
                .with("radius", radius)
                .with("cost_map", cost_map)
                .with("value", value),
            Self::Level { rect, height } => JsonLine::new("level", rect).with("height", height),
            Self::Link { from, to, cost, one_way, kind } => JsonLine::new("link", &[from, to])
                .with("cost", cost)
                .with_some("one_way", one_way.then_some(true))
                .with_some("kind", kind.as_ref()),
            Self::Unlink(one, other) => JsonLine::new("unlink", &[one, other]),
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.json_line().fmt(f)
    }
}

impl FromStr for Edit {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        let mut object = JsonObject::parse(json)?;
        let edit = Self::from_object(&mut object)?;
        edit.ok_or_else(|| object.refusal(format_args!("an edit has one of {}", Self::verbs())))
    }
}

impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_line(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Edit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_line(deserializer)
    }
}
