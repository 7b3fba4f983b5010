//! What is read of Tiled's files. The fields are named as in its JSON, and `xml` fills the same.

use std::collections::BTreeMap;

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
    pub tilesets: Vec<Tileset>,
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
    pub polyline: Option<IgnoredAny>,
    pub text: Option<IgnoredAny>,
    pub point: bool,
    #[serde(skip)]
    pub line: u64,
}

impl Object {
    /// Whether it is anything but a rectangle.
    pub fn states_shape(&self) -> bool {
        self.ellipse || self.capsule || self.polygon.is_some() || self.has_no_area()
    }

    pub fn has_no_area(&self) -> bool {
        self.point || self.polyline.is_some() || self.text.is_some()
    }
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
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
    #[serde(deserialize_with = "listed_tiles")]
    pub tiles: Vec<TileDetails>,
    /// Where Tiled before 1.2 kept properties in JSON, by tile and name.
    pub tileproperties: BTreeMap<u32, serde_json::Map<String, Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct TileDetails {
    pub id: u32,
    pub properties: Vec<Property>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    pub value: Value,
}

/// Before Tiled 1.2, `tiles` was an object, and held no properties.
fn listed_tiles<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TileDetails>, D::Error> {
    match Value::deserialize(deserializer)? {
        list @ Value::Array(_) => serde_json::from_value(list).map_err(D::Error::custom),
        _ => Ok(Vec::new()),
    }
}

impl Tileset {
    /// Each tile's id within the set, with each of its properties that is not false, 0 or empty.
    pub fn set_properties(&self) -> impl Iterator<Item = (u32, &str)> {
        let listed = self.tiles.iter().flat_map(|tile| {
            tile.properties.iter().map(|property| (tile.id, &property.name, &property.value))
        });
        let keyed = (self.tileproperties.iter()).flat_map(|(&id, properties)| {
            properties.iter().map(move |(name, value)| (id, name, value))
        });
        listed
            .chain(keyed)
            .filter(|(.., value)| is_set(value))
            .map(|(id, name, _)| (id, name.as_str()))
    }
}

fn is_set(value: &Value) -> bool {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
    !matches!(text.as_str(), "" | "false" | "null") && text.parse() != Ok(0.0)
}
