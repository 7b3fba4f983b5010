//! Tiled's XML: maps (`.tmx`), tilesets (`.tsx`) and templates (`.tx`).

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde::de::IgnoredAny;

use super::MAX_GROUP_DEPTH;
use super::document::{
    Chunk, Layer, LayerKind, Map, Object, Point, Property, Template, TileDetails, TileText, Tileset,
};
use crate::formats::error::{FormatError, FormatErrorKind, malformed};
use crate::formats::header::whole;

pub(super) type Parsed<T = ()> = Result<T, FormatErrorKind>;

/// What `read` makes of the root of `text`, which must be called `root`.
pub(super) fn parse<'a, T>(
    text: &'a str,
    root: &str,
    read: impl FnOnce(&mut Xml<'a>, &BytesStart) -> Parsed<T>,
) -> Result<T, FormatError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut xml = Xml { reader, text, counted: 0, line: 1 };
    let outcome = xml.next_child(|_| {}).and_then(|tag| match tag {
        Some(tag) if tag.name().0 == root => read(&mut xml, &tag),
        _ => Err(malformed!("this is no Tiled {root}: it must open with <{root}>")),
    });
    outcome.map_err(|kind| FormatError::from(kind).at_line(xml.line))
}

/// Each method takes the tag that opens an element, and reads to that element's end.
pub(super) struct Xml<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    /// Where the last tag begins, which is on `line`.
    counted: usize,
    line: u64,
}

impl<'a> Xml<'a> {
    pub fn map(&mut self, tag: &BytesStart) -> Parsed<Map> {
        let mut map = Map {
            orientation: text(tag, "orientation")?,
            infinite: text(tag, "infinite")? == "1",
            width: integer(tag, "width")?,
            height: integer(tag, "height")?,
            tilewidth: number(tag, "tilewidth")?,
            tileheight: number(tag, "tileheight")?,
            skewx: number(tag, "skewx")?,
            skewy: number(tag, "skewy")?,
            line: self.line,
            ..Map::default()
        };
        self.children(|xml, child| match child.name().0 {
            "tileset" => xml.tileset(child).map(|tileset| map.tilesets.push(tileset)),
            _ => xml.layer(child, 0).map(|layer| map.layers.extend(layer)),
        })?;
        Ok(map)
    }

    pub fn tileset(&mut self, tag: &BytesStart) -> Parsed<Tileset> {
        let mut tileset = Tileset {
            firstgid: integer(tag, "firstgid")?,
            source: attribute(tag, "source")?.map(Cow::into_owned),
            tilewidth: number(tag, "tilewidth")?,
            tileheight: number(tag, "tileheight")?,
            objectalignment: text(tag, "objectalignment")?,
            ..Tileset::default()
        };
        self.children_called("tile", |xml, tile| {
            let (id, mut properties) = (integer(tile, "id")?, Vec::new());
            xml.children_called("properties", |xml, _| {
                xml.children_called("property", |xml, property| {
                    let (name, mut value) = (text(property, "name")?, text(property, "value")?);
                    // A value of several lines is the element's text.
                    while let Some(member) = xml.next_child(|text| value.push_str(text))? {
                        value.push_str(member.name().0);
                        xml.skip(&member)?;
                    }
                    properties.push(Property { name, value: value.into() });
                    Ok(())
                })
            })?;
            tileset.tiles.push(TileDetails { id, properties });
            Ok(())
        })?;
        Ok(tileset)
    }

    pub fn template(&mut self, _: &BytesStart) -> Parsed<Template> {
        let mut template = Template::default();
        self.children(|xml, child| match child.name().0 {
            "tileset" => xml.tileset(child).map(|tileset| template.tileset = Some(tileset)),
            "object" => xml.object(child).map(|object| template.object = object),
            _ => xml.skip(child),
        })?;
        Ok(template)
    }

    /// `None` for an element that holds no cells.
    fn layer(&mut self, tag: &BytesStart, depth: usize) -> Parsed<Option<Layer>> {
        let kind = match tag.name().0 {
            "layer" => LayerKind::Tiles,
            "objectgroup" => LayerKind::Objects,
            "group" if depth == MAX_GROUP_DEPTH => return Err(super::nested_too_deep()),
            "group" => LayerKind::Group,
            _ => return self.skip(tag).map(|()| None),
        };
        let (offsetx, offsety) = (number(tag, "offsetx")?, number(tag, "offsety")?);
        let mut layer = Layer {
            kind,
            name: text(tag, "name")?,
            offsetx,
            offsety,
            line: self.line,
            ..Layer::default()
        };
        match kind {
            LayerKind::Tiles => {
                (layer.width, layer.height) = (integer(tag, "width")?, integer(tag, "height")?);
                self.children_called("data", |xml, data| {
                    layer.encoding = text(data, "encoding")?;
                    layer.compression = text(data, "compression")?;
                    layer.line = xml.line;
                    layer.data = Some(xml.tiles(Some(&mut layer.chunks))?);
                    Ok(())
                })
            }
            LayerKind::Objects => self.children_called("object", |xml, object| {
                xml.object(object).map(|object| layer.objects.push(object))
            }),
            _ => self.children(|xml, child| {
                xml.layer(child, depth + 1).map(|inner| layer.layers.extend(inner))
            }),
        }?;
        Ok(Some(layer))
    }

    /// The content of `<data>`, whose chunks go to `chunks`, or of one `<chunk>`.
    fn tiles(&mut self, mut chunks: Option<&mut Vec<Chunk>>) -> Parsed<TileText> {
        let mut ids = String::new();
        while let Some(child) = self.next_child(|text| ids.push_str(text))? {
            match (child.name().0, &mut chunks) {
                ("tile", _) => {
                    ids.extend([&attribute(&child, "gid")?.unwrap_or("0".into()), ","]);
                    self.skip(&child)?;
                }
                ("chunk", Some(chunks)) => chunks.push(Chunk {
                    x: integer(&child, "x")?,
                    y: integer(&child, "y")?,
                    width: integer(&child, "width")?,
                    height: integer(&child, "height")?,
                    line: self.line,
                    data: self.tiles(None)?,
                }),
                _ => self.skip(&child)?,
            }
        }
        Ok(TileText(ids))
    }

    fn object(&mut self, tag: &BytesStart) -> Parsed<Object> {
        let optional = |key| Parsed::Ok(attribute(tag, key)?.as_deref().map(number_or_nan));
        let mut object = Object {
            x: number(tag, "x")?,
            y: number(tag, "y")?,
            width: optional("width")?,
            height: optional("height")?,
            rotation: optional("rotation")?,
            // Some programs write the flag in an id's top bit as a sign.
            gid: optional("gid")?.map(|gid| gid as i64 as u32),
            template: attribute(tag, "template")?.map(Cow::into_owned),
            line: self.line,
            ..Object::default()
        };
        self.children(|xml, shape| {
            match shape.name().0 {
                "ellipse" => object.ellipse = true,
                "capsule" => object.capsule = true,
                "point" => object.point = true,
                "polyline" => object.polyline = Some(IgnoredAny),
                "text" => object.text = Some(IgnoredAny),
                "polygon" => {
                    object.polygon =
                        Some(text(shape, "points")?.split_whitespace().map(point).collect());
                }
                _ => {}
            }
            xml.skip(shape)
        })?;
        Ok(object)
    }

    fn children(&mut self, mut read: impl FnMut(&mut Self, &BytesStart) -> Parsed) -> Parsed {
        while let Some(child) = self.next_child(|_| {})? {
            read(self, &child)?;
        }
        Ok(())
    }

    fn children_called(
        &mut self,
        name: &str,
        mut read: impl FnMut(&mut Self, &BytesStart) -> Parsed,
    ) -> Parsed {
        self.children(
            |xml, child| if child.name().0 == name { read(xml, child) } else { xml.skip(child) },
        )
    }

    /// The next element inside the present one, or `None` at that one's end.
    fn next_child(&mut self, mut on_text: impl FnMut(&str)) -> Parsed<Option<BytesStart<'a>>> {
        loop {
            let position = self.reader.buffer_position() as usize;
            let passed = self.text.as_bytes().get(self.counted..position).unwrap_or_default();
            self.line += passed.iter().filter(|&&byte| byte == b'\n').count() as u64;
            self.counted = position;
            match self.reader.read_event().map_err(damaged)? {
                Event::Start(child) => return Ok(Some(child)),
                Event::End(_) => return Ok(None),
                Event::Text(text) => on_text(&text.into_inner()),
                Event::CData(text) => on_text(&text.into_inner()),
                Event::Eof => return Err(malformed!("the file ends before its last closing tag")),
                _ => {}
            }
        }
    }

    fn skip(&mut self, tag: &BytesStart) -> Parsed {
        self.reader.read_to_end(tag.name()).map(drop).map_err(damaged)
    }
}

fn attribute<'t>(tag: &'t BytesStart, key: &str) -> Parsed<Option<Cow<'t, str>>> {
    let found = tag.try_get_attribute(key).map_err(damaged)?;
    found.map(|found| found.normalized_value(XmlVersion::Implicit1_0).map_err(damaged)).transpose()
}

fn text(tag: &BytesStart, key: &str) -> Parsed<String> {
    Ok(attribute(tag, key)?.unwrap_or_default().into_owned())
}

fn integer<T: FromStr + Default>(tag: &BytesStart, key: &str) -> Parsed<T> {
    attribute(tag, key)?.map_or(Ok(T::default()), |text| whole(key, text.trim()))
}

fn number(tag: &BytesStart, key: &str) -> Parsed<f64> {
    Ok(attribute(tag, key)?.as_deref().map_or(0.0, number_or_nan))
}

/// A bad number is refused only where it is used, so one in a layer of spawn points does no harm.
fn number_or_nan(text: &str) -> f64 {
    text.trim().parse().unwrap_or(f64::NAN)
}

fn point(text: &str) -> Point {
    let (x, y) = text.split_once(',').unwrap_or_default();
    Point { x: number_or_nan(x), y: number_or_nan(y) }
}

fn damaged(error: impl std::fmt::Display) -> FormatErrorKind {
    malformed!("the XML is damaged: {error}")
}
