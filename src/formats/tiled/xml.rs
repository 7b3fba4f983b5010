//! Tiled's XML: maps (`.tmx`), tilesets (`.tsx`) and templates (`.tx`).

use std::rc::Rc;

use serde::de::IgnoredAny;

use super::MAX_GROUP_DEPTH;
use super::document::{
    Chunk, CollisionShapes, Layer, LayerKind, Map, Object, Point, Template, TileDetails, TileGrid,
    TileText, Tileset, Traits, is_set,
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
        tilesets: map
            .all("tileset")
            .map(|set| tileset(set).map(Rc::new))
            .collect::<Result<_, _>>()?,
        layers: layers(map, 0)?,
        line: map.line(),
    })
}

pub(super) fn tileset(set: Element) -> Result<Tileset, FormatError> {
    let offset = |at: Element| Point { x: at.number("x"), y: at.number("y") };
    let orientation = set.first("grid").map(|grid| grid.text_of("orientation"));
    Ok(Tileset {
        firstgid: set.whole("firstgid")?,
        source: set.get("source").map(Into::into),
        tilewidth: set.number("tilewidth"),
        tileheight: set.number("tileheight"),
        objectalignment: set.text_of("objectalignment"),
        tileoffset: set.first("tileoffset").map(offset).unwrap_or_default(),
        tilerendersize: set.text_of("tilerendersize"),
        grid: TileGrid { orientation: orientation.unwrap_or_default() },
        tiles: set.all("tile").map(tile).collect::<Result<_, _>>()?,
        ..Tileset::default()
    })
}

pub(super) fn template(template: Element) -> Result<Template, FormatError> {
    Ok(Template {
        tileset: template.first("tileset").map(tileset).transpose()?.map(Rc::new),
        object: template.first("object").map(object).unwrap_or_default(),
    })
}

fn tile(tile: Element) -> Result<TileDetails, FormatError> {
    // The tile states its size if it is only part of its image.
    let image = tile.first("image").filter(|_| tile.get("width").is_none()).unwrap_or(tile);
    let shapes = tile.all("objectgroup").flat_map(|group| group.all("object"));
    Ok(TileDetails {
        id: tile.whole("id")?,
        imagewidth: image.number("width"),
        imageheight: image.number("height"),
        objectgroup: CollisionShapes { objects: shapes.map(object).collect() },
        traits: traits(tile),
    })
}

fn traits(owner: Element) -> Traits {
    let listed = owner.all("properties").flat_map(|list| list.all("property"));
    let properties = listed.map(|property| {
        // A value of several lines is the element's text, and that of a class is its members.
        let value = property.text_of("value") + &property.text();
        (property.text_of("name"), is_set(&value) || property.children().next().is_some())
    });
    let class = owner.get("class").or(owner.get("type")).unwrap_or_default();
    Traits { class: class.into(), properties: properties.collect() }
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
            class: layer.text_of("class"),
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
    let points = |line: Element| line.text_of("points").split_whitespace().map(point).collect();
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
        polygon: object.first("polygon").map(points),
        polyline: object.first("polyline").map(points),
        traits: traits(object),
        text: object.first("text").map(|_| IgnoredAny),
        line: object.line(),
    }
}
