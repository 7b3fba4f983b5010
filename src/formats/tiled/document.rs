//! What is read of Tiled's files. The fields are named as in its JSON, and `xml` fills the same.

use std::rc::Rc;

use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Map {
    pub orientation: String,
    pub infinite: bool,
    pub width: u64,
    pub height: u64,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub skewx: f64,
    pub skewy: f64,
    pub tilesets: Vec<Rc<Tileset>>,
    pub layers: Vec<Layer>,
    #[serde(skip)]
    pub line: u64,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub(super) enum LayerKind {
    #[serde(rename = "tilelayer")]
    Tiles,
    #[serde(rename = "objectgroup")]
    Objects,
    #[serde(rename = "group")]
    Group,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: u64,
    pub height: u64,
    pub encoding: String,
    pub compression: String,
    /// The tiles of a finite map.
    pub data: Option<TileText>,
    /// The tiles of an infinite map.
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    #[serde(skip)]
    pub line: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Chunk {
    pub x: i64,
    pub y: i64,
    pub width: u64,
    pub height: u64,
    pub data: TileText,
    #[serde(skip)]
    pub line: u64,
}

/// Tile ids with commas between them, or Base64. They stay text until their number is known to be
/// within the limit.
#[derive(Default)]
pub(super) struct TileText(pub String);

impl<'de> Deserialize<'de> for TileText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(deserializer)?.get();
        match json.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            Some(ids) => Ok(Self(ids.to_owned())),
            None => serde_json::from_str(json).map(Self).map_err(D::Error::custom),
        }
    }
}

/// Lengths are in pixels. What an object leaves out comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// In degrees, clockwise.
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub ellipse: bool,
    pub capsule: bool,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub text: Option<IgnoredAny>,
    pub point: bool,
    #[serde(flatten)]
    pub traits: Traits,
    #[serde(skip)]
    pub line: u64,
}

impl Object {
    /// This object with what its template adds. The tile is left to the caller.
    pub fn over(&self, template: &Self) -> Self {
        let is_rectangle = !(self.ellipse || self.capsule || self.point)
            && (self.polygon.is_none() && self.polyline.is_none() && self.text.is_none());
        Self {
            x: self.x,
            y: self.y,
            width: self.width.or(template.width),
            height: self.height.or(template.height),
            rotation: self.rotation.or(template.rotation),
            traits: self.traits.over(&template.traits),
            line: self.line,
            ..if is_rectangle { template } else { self }.clone()
        }
    }
}

/// The class and the properties of a tile or an object.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Traits {
    #[serde(alias = "type")]
    pub class: String,
    /// Each name, and whether its value is other than false, 0 or empty.
    #[serde(deserialize_with = "properties")]
    pub properties: Vec<(String, bool)>,
}

impl Traits {
    /// These, and of `base` what they do not replace.
    pub fn over(&self, base: &Self) -> Self {
        let is_new = |(name, _): &&(String, bool)| self.properties.iter().all(|own| own.0 != *name);
        let properties = self.properties.iter().chain(base.properties.iter().filter(is_new));
        let class = if self.class.is_empty() { &base.class } else { &self.class };
        Self { class: class.clone(), properties: properties.cloned().collect() }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Template {
    pub tileset: Option<Rc<Tileset>>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    /// The file that holds all the rest, if the tileset is external.
    pub source: Option<String>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub objectalignment: String,
    pub tileoffset: Point,
    /// `grid` if tiles are drawn at the size of the map's cells.
    pub tilerendersize: String,
    pub grid: TileGrid,
    #[serde(deserialize_with = "tiles")]
    pub tiles: Vec<TileDetails>,
    /// Where Tiled before 1.2 kept properties in JSON, by tile and name.
    pub tileproperties: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileGrid {
    pub orientation: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileDetails {
    pub id: u32,
    /// These are 0 unless the tile has an image of its own.
    pub imagewidth: f64,
    pub imageheight: f64,
    pub objectgroup: CollisionShapes,
    #[serde(flatten)]
    pub traits: Traits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct CollisionShapes {
    pub objects: Vec<Object>,
}

/// Before Tiled 1.2 they were an object, by id.
fn tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TileDetails>, D::Error> {
    let with_id = |(id, tile): (String, Value)| {
        Ok(TileDetails { id: serde_json::from_str(&id)?, ..serde_json::from_value(tile)? })
    };
    match Value::deserialize(deserializer)? {
        Value::Object(by_id) => by_id.into_iter().map(with_id).collect(),
        list => serde_json::from_value(list),
    }
    .map_err(D::Error::custom)
}

fn properties<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, bool)>, D::Error> {
    Ok(properties_in(&Value::deserialize(deserializer)?))
}

/// Before Tiled 1.2 they were an object, by name.
pub(super) fn properties_in(json: &Value) -> Vec<(String, bool)> {
    let listed = json.as_array().into_iter().flatten();
    let listed =
        listed.filter_map(|property| Some((property["name"].as_str()?, &property["value"])));
    let keyed = json.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value));
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    listed.chain(keyed).map(|(name, value)| (name.to_owned(), is_set(&text(value)))).collect()
}

pub(super) fn is_set(value: &str) -> bool {
    let text = value.trim().to_lowercase();
    !matches!(text.as_str(), "" | "false" | "null") && text.parse() != Ok(0.0)
}
