//! Cuts a Tiled file down to its tile layers, and holds them to their stated sizes.
//!
//! The `tiled` crate inflates data without a limit, panics on a layer with too few tiles, recurses
//! into groups, and opens every tileset and template that a map names. So it is only given what
//! has passed through here.

use std::fmt::Display;
use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};
use tiled::ChunkData;

use crate::MAX_LAYERS;
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted};
use crate::formats::header::{side, whole};

/// In all layers together. The `tiled` crate takes 16 bytes for each.
const MAX_TILES: u64 = 1 << 26;
const MAX_GROUP_DEPTH: usize = 32;
/// Keeps the arithmetic on chunks far from the ends of `i32`.
const MAX_COORDINATE: u32 = 1 << 30;
/// Whether a cell has a tile is all that matters, so one tileset stands in for the map's own.
const ANY_TILE: &str =
    r#"<tileset firstgid="1" name="" tilewidth="1" tileheight="1" tilecount="1" columns="1"/>"#;

/// A Tiled document with the same tile layers and groups as `text`, and nothing else.
pub(super) fn tile_layers_of(text: &str) -> Result<Vec<u8>, FormatError> {
    let mut reader = Reader::from_str(text);
    reader.expand_empty_elements(true);
    let mut vet = Vet {
        reader,
        out: Writer::new(Vec::new()),
        position: 0,
        infinite: false,
        layers: 0,
        tiles: 0,
    };
    match vet.map() {
        Ok(()) => Ok(vet.out.into_inner()),
        Err(kind) => {
            let line = 1 + text.bytes().take(vet.position).filter(|&byte| byte == b'\n').count();
            Err(FormatError::from(kind).at_line(line as u64))
        }
    }
}

type Vetted<T = ()> = Result<T, FormatErrorKind>;

struct Vet<'a> {
    reader: Reader<&'a [u8]>,
    out: Writer<Vec<u8>>,
    /// Where the tag that was read last begins.
    position: usize,
    infinite: bool,
    layers: usize,
    tiles: u64,
}

impl<'a> Vet<'a> {
    fn map(&mut self) -> Vetted {
        let map = self.next_child()?.filter(|root| root.name().as_ref() == b"map");
        let map = map.ok_or_else(|| malformed!("this is no Tiled map: it must open with <map>"))?;
        self.infinite = attribute(&map, "infinite")? == "1";
        if !self.infinite {
            size(&map)?;
        }
        let keys =
            ["version", "orientation", "infinite", "width", "height", "tilewidth", "tileheight"];
        self.copy(&map, &keys, |vet| {
            vet.out.get_mut().extend(ANY_TILE.as_bytes());
            vet.layers(0)
        })
    }

    fn layers(&mut self, depth: usize) -> Vetted {
        while let Some(child) = self.next_child()? {
            match child.name().as_ref() {
                b"layer" if self.layers == MAX_LAYERS => {
                    return Err(crate::Error::TooManyLayers.into());
                }
                b"layer" => {
                    self.copy(&child, &["name", "width", "height"], |vet| vet.layer(&child))?
                }
                b"group" if depth == MAX_GROUP_DEPTH => {
                    return Err(malformed!("groups are nested more than {MAX_GROUP_DEPTH} deep"));
                }
                b"group" => self.copy(&child, &["name"], |vet| vet.layers(depth + 1))?,
                _ => self.skip(&child)?,
            }
        }
        Ok(())
    }

    fn layer(&mut self, layer: &BytesStart) -> Vetted {
        self.layers += 1;
        while let Some(data) = self.next_child()? {
            if data.name().as_ref() != b"data" {
                self.skip(&data)?;
            } else if self.infinite {
                self.copy(&data, &["encoding", "compression"], |vet| vet.chunks(&data))?;
            } else {
                self.copy(&data, &["encoding", "compression"], |vet| {
                    vet.tiles(&data, &data, layer)
                })?;
            }
        }
        Ok(())
    }

    fn chunks(&mut self, data: &BytesStart) -> Vetted {
        while let Some(chunk) = self.next_child()? {
            for key in ["x", "y"] {
                if whole::<i32>(key, &attribute(&chunk, key)?)?.unsigned_abs() > MAX_COORDINATE {
                    return Err(malformed!("a chunk's {key} is past ±{MAX_COORDINATE}"));
                }
            }
            self.copy(&chunk, &["x", "y", "width", "height"], |vet| {
                vet.tiles(&chunk, data, &chunk)
            })?;
        }
        Ok(())
    }

    /// Copies the text of `element`, if as `data` encodes it there is one tile a cell of `sized`.
    fn tiles(&mut self, element: &BytesStart, data: &BytesStart, sized: &BytesStart) -> Vetted {
        let (width, height) = size(sized)?;
        // A small chunk takes as much memory as a whole one.
        let stored = |side: u32| u64::from(side.max(ChunkData::WIDTH));
        self.tiles += stored(width) * stored(height);
        if self.tiles > MAX_TILES {
            return Err(malformed!("the layers have more than {MAX_TILES} cells in all"));
        }
        let text = self.reader.read_text(element.name()).map_err(bad_xml)?;
        let text = text.trim().trim_start_matches("<![CDATA[").trim_end_matches("]]>").trim();
        let cells = u64::from(width) * u64::from(height);
        match count_tiles(text, data, cells)? {
            count if count == cells => self.write(Event::Text(BytesText::new(text))),
            count if count < cells => {
                Err(malformed!("{count} tiles are too few for {width}×{height}"))
            }
            _ => Err(malformed!("there are too many tiles for {width}×{height}")),
        }
    }

    /// The next element inside the present one, or `None` at that one's end.
    fn next_child(&mut self) -> Vetted<Option<BytesStart<'a>>> {
        loop {
            self.position = self.reader.buffer_position();
            match self.reader.read_event().map_err(bad_xml)? {
                Event::Start(child) => return Ok(Some(child)),
                Event::End(_) => return Ok(None),
                Event::Eof => return Err(malformed!("the file ends before </map>")),
                _ => {}
            }
        }
    }

    fn skip(&mut self, element: &BytesStart) -> Vetted {
        self.reader.read_to_end(element.name()).map(drop).map_err(bad_xml)
    }

    /// Writes `element` with only the attributes `keys`, and with what `content` writes.
    fn copy(
        &mut self,
        element: &BytesStart,
        keys: &[&str],
        content: impl FnOnce(&mut Self) -> Vetted,
    ) -> Vetted {
        let name = String::from_utf8_lossy(element.name().into_inner());
        let mut copy = BytesStart::new(&*name);
        for &key in keys {
            let value = attribute(element, key)?;
            copy.extend_attributes((!value.is_empty()).then_some((key, value.as_str())));
        }
        self.write(Event::Start(copy))?;
        content(self)?;
        self.write(Event::End(BytesEnd::new(name)))
    }

    fn write(&mut self, event: Event) -> Vetted {
        self.out.write_event(event).map_err(bad_xml)
    }
}

/// How many tiles `text` holds, without inflating it much past `enough`.
fn count_tiles(text: &str, data: &BytesStart, enough: u64) -> Vetted<u64> {
    let (encoding, compression) = (attribute(data, "encoding")?, attribute(data, "compression")?);
    let bytes = || BASE64_STANDARD.decode(text).map_err(bad_data);
    let count = |bytes: &mut dyn Read| {
        Ok(io::copy(&mut bytes.take(4 * (enough + 1)), &mut io::sink()).map_err(bad_data)? / 4)
    };
    match (encoding.as_str(), compression.as_str()) {
        ("csv", "") => (text.split(','))
            .try_fold(0, |count, tile| whole::<u32>("a tile", tile.trim()).map(|_| count + 1)),
        ("base64", "") => count(&mut bytes()?.as_slice()),
        ("base64", "zlib") => count(&mut ZlibDecoder::new(bytes()?.as_slice())),
        ("base64", "gzip") => count(&mut GzDecoder::new(bytes()?.as_slice())),
        (encoding, compression) => {
            let format = [compression, encoding].into_iter().find(|name| !name.is_empty());
            Err(FormatErrorKind::Unsupported(format!(
                "tiles stored as {} cannot be read; in Tiled's map properties, set the tile layer \
                format to CSV, or to Base64 with gzip, zlib or no compression",
                quoted(format.unwrap_or("XML"))
            )))
        }
    }
}

/// Empty if there is no such attribute.
fn attribute(element: &BytesStart, key: &str) -> Vetted<String> {
    let Some(found) = element.try_get_attribute(key).map_err(bad_xml)? else {
        return Ok(String::new());
    };
    Ok(found.unescape_value().map_err(bad_xml)?.into_owned())
}

fn size(element: &BytesStart) -> Vetted<(u32, u32)> {
    let read = |key| side(key, &attribute(element, key)?);
    Ok((read("width")?, read("height")?))
}

fn bad_xml(error: quick_xml::Error) -> FormatErrorKind {
    malformed!("the XML is damaged: {error}")
}

fn bad_data(error: impl Display) -> FormatErrorKind {
    malformed!("the layer's data is damaged: {error}")
}
