//! Tiled's XML: maps (`.tmx`), tilesets (`.tsx`) and templates (`.tx`).

use serde::de::IgnoredAny;

use super::MAX_GROUP_DEPTH;
use super::document::{
    Chunk, Layer, LayerKind, Map, Object, Point, Property, Template, TileDetails, TileText, Tileset,
};
use crate::formats::error::FormatError;
use crate::formats::xml::{Element, number_or_nan};

pub(super) fn map(map: Element) -> Result<Map, FormatError> {
    Ok(Map {
        orientation: map.text_of("orientation"),
        infinite: map.get("infinite") == Some("1"),
        width: map.whole("width")?,
        height: map.whole("height")?,
        tilewidth: map.number("tilewidth"),
        tileheight: map.number("tileheight"),
        skewx: map.number("skewx"),
        skewy: map.number("skewy"),
        tilesets: map.all("tileset").map(tileset).collect::<Result<_, _>>()?,
        layers: layers(map, 0)?,
        line: map.line(),
    })
}

pub(super) fn tileset(set: Element) -> Result<Tileset, FormatError> {
    Ok(Tileset {
        firstgid: set.whole("firstgid")?,
        source: set.get("source").map(Into::into),
        tilewidth: set.number("tilewidth"),
        tileheight: set.number("tileheight"),
        objectalignment: set.text_of("objectalignment"),
        tiles: set.all("tile").map(tile).collect::<Result<_, _>>()?,
        ..Tileset::default()
    })
}

pub(super) fn template(template: Element) -> Result<Template, FormatError> {
    Ok(Template {
        tileset: template.first("tileset").map(tileset).transpose()?,
        object: template.first("object").map(object).unwrap_or_default(),
    })
}

fn tile(tile: Element) -> Result<TileDetails, FormatError> {
    let listed = tile.all("properties").flat_map(|list| list.all("property"));
    let properties = listed.map(|property| {
        // A value of several lines is the element's text, and that of a class is its members.
        let members: String = property.children().map(Element::name).collect();
        let value = property.text_of("value") + &property.text() + &members;
        Property { name: property.text_of("name"), value: value.into() }
    });
    Ok(TileDetails { id: tile.whole("id")?, properties: properties.collect() })
}

fn layers(parent: Element, depth: usize) -> Result<Vec<Layer>, FormatError> {
    let layer = |layer: Element| {
        let kind = match layer.name() {
            "layer" => LayerKind::Tiles,
            "objectgroup" => LayerKind::Objects,
            "group" => LayerKind::Group,
            _ => return Ok(Layer::default()),
        };
        let data = layer.first("data");
        Ok(Layer {
            kind,
            name: layer.text_of("name"),
            offsetx: layer.number("offsetx"),
            offsety: layer.number("offsety"),
            width: data.map_or(Ok(0), |_| layer.whole("width"))?,
            height: data.map_or(Ok(0), |_| layer.whole("height"))?,
            encoding: data.unwrap_or(layer).text_of("encoding"),
            compression: data.unwrap_or(layer).text_of("compression"),
            data: data.map(tiles),
            chunks: data.unwrap_or(layer).all("chunk").map(chunk).collect::<Result<_, _>>()?,
            objects: layer.all("object").map(object).collect(),
            // A group that lies too deep is refused later, whatever it holds.
            layers: if depth < MAX_GROUP_DEPTH { layers(layer, depth + 1)? } else { Vec::new() },
            line: data.unwrap_or(layer).line(),
        })
    };
    parent.children().map(layer).collect()
}

fn chunk(chunk: Element) -> Result<Chunk, FormatError> {
    let (x, y) = (chunk.whole("x")?, chunk.whole("y")?);
    let (width, height) = (chunk.whole("width")?, chunk.whole("height")?);
    Ok(Chunk { x, y, width, height, data: tiles(chunk), line: chunk.line() })
}

fn tiles(data: Element) -> TileText {
    let mut ids = data.text();
    ids.extend(data.all("tile").flat_map(|tile| [tile.get("gid").unwrap_or("0"), ","]));
    TileText(ids)
}

fn object(object: Element) -> Object {
    let optional = |key| object.get(key).map(number_or_nan);
    let point = |text: &str| {
        let (x, y) = text.split_once(',').unwrap_or_default();
        Point { x: number_or_nan(x), y: number_or_nan(y) }
    };
    Object {
        x: object.number("x"),
        y: object.number("y"),
        width: optional("width"),
        height: optional("height"),
        rotation: optional("rotation"),
        // Some programs write the flag in an id's top bit as a sign.
        gid: optional("gid").map(|gid| gid as i64 as u32),
        template: object.get("template").map(Into::into),
        ellipse: object.first("ellipse").is_some(),
        capsule: object.first("capsule").is_some(),
        point: object.first("point").is_some(),
        polygon: (object.first("polygon"))
            .map(|polygon| polygon.text_of("points").split_whitespace().map(point).collect()),
        polyline: object.first("polyline").map(|_| IgnoredAny),
        text: object.first("text").map(|_| IgnoredAny),
        line: object.line(),
    }
}
