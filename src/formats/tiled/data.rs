//! Decoding the tiles of a layer, held to its stated size.

use std::fmt::Display;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::document::{Layer, Map, TileText};
use crate::formats::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use crate::formats::header::{checked_bounds, whole};
use crate::{Raster, Rect};

/// In all layers together.
const MAX_TILES: u64 = 1 << 26;
/// Keeps the arithmetic on chunks far from the ends of `i32`.
const MAX_COORDINATE: u64 = 1 << 30;

/// A rectangle of tiles that are still to be decoded.
pub(super) struct Encoded<'a> {
    area: Rect,
    text: &'a TileText,
    layer: &'a Layer,
    line: u64,
}

/// A tile layer's chunks, or the whole of it, moved by `shift` cells. `tiles` counts those of all layers.
pub(super) fn encoded<'a>(
    map: &Map,
    layer: &'a Layer,
    shift: [i64; 2],
    tiles: &mut u64,
) -> Result<Vec<Encoded<'a>>, FormatError> {
    let size = if layer.width == 0 { [map.width, map.height] } else { [layer.width, layer.height] };
    let whole_layer = (layer.data.iter())
        .filter(|text| layer.chunks.is_empty() && !(map.infinite && text.0.trim().is_empty()))
        .map(|text| ([0, 0], size, text, layer.line));
    let chunks = (layer.chunks.iter())
        .map(|chunk| ([chunk.x, chunk.y], [chunk.width, chunk.height], &chunk.data, chunk.line));
    let checked = |([x, y], [width, height], text, line): ([i64; 2], [u64; 2], _, _)| {
        let bounds = checked_bounds(width, height).map_err(|kind| kind.at_line(line))?;
        let (x, y) = (x.saturating_add(shift[0]), y.saturating_add(shift[1]));
        *tiles += bounds.area();
        if x.unsigned_abs().max(y.unsigned_abs()) > MAX_COORDINATE {
            Err(malformed!("a chunk's x or y, or a layer's offset, is past ±{MAX_COORDINATE}")
                .at_line(line))
        } else if *tiles > MAX_TILES {
            Err(malformed!("the layers have more than {MAX_TILES} cells in all").at_line(line))
        } else {
            Ok(Encoded { area: Rect { x: x as i32, y: y as i32, ..bounds }, text, layer, line })
        }
    };
    whole_layer.chain(chunks).map(checked).collect()
}

impl Encoded<'_> {
    /// Each cell's global tile id with its flips, which is 0 where there is no tile.
    pub fn decode(&self) -> Result<Raster<u32>, FormatError> {
        let Rect { width, height, .. } = self.area;
        let cells = self.area.area() as usize;
        let cause = match self.ids(cells + 1) {
            Ok(ids) if ids.len() == cells => {
                return Ok(Raster::new(self.area, ids)?);
            }
            Ok(ids) if ids.len() < cells => {
                format!("{} tiles are too few for {width}×{height}", ids.len())
            }
            Ok(_) => format!("there are too many tiles for {width}×{height}"),
            Err(FormatErrorKind::Malformed(cause)) => cause,
            Err(other) => return Err(other.at_line(self.line)),
        };
        Err(malformed!("{cause}, in the layer {}", quoted(&self.layer.name)).at_line(self.line))
    }

    /// It stops at `most`, so data that inflates without end costs nothing.
    fn ids(&self, most: usize) -> Result<Vec<u32>, FormatErrorKind> {
        let text = self.text.0.trim();
        match self.layer.encoding.as_str() {
            "" | "csv" => {
                let ids = text.split_terminator(',').take(most);
                return ids.map(|id| whole("a tile", id.trim())).collect();
            }
            "base64" => {}
            other => return Err(unsupported!("tiles encoded as {} cannot be read", quoted(other))),
        }
        let packed =
            BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).map_err(damaged)?;
        let reader: Box<dyn Read> = match self.layer.compression.as_str() {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(GzDecoder::new(&packed[..])),
            "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(damaged)?),
            other => {
                return Err(unsupported!("tiles compressed as {} cannot be read", quoted(other)));
            }
        };
        let mut bytes = Vec::new();
        reader.take(4 * most as u64).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    }
}

fn damaged(error: impl Display) -> FormatErrorKind {
    malformed!("the data is damaged: {error}")
}
