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
/// The top four bits of a global id say how the tile is flipped and turned.
pub(super) const ID_BITS: u32 = u32::MAX >> 4;

/// A rectangle of tiles that are still to be decoded.
pub(super) struct Block<'a> {
    area: Rect,
    text: &'a TileText,
    layer: &'a Layer,
    line: u64,
}

/// The blocks of a tile layer: its chunks, or the whole of it. `tiles` counts those of all layers.
pub(super) fn blocks<'a>(
    map: &Map,
    layer: &'a Layer,
    tiles: &mut u64,
) -> Result<Vec<Block<'a>>, FormatError> {
    let mut block = |[x, y]: [i64; 2], [width, height]: [u64; 2], text, line| {
        let mut area = || {
            if let Some((key, _)) =
                [("x", x), ("y", y)].iter().find(|(_, at)| at.unsigned_abs() > MAX_COORDINATE)
            {
                return Err(malformed!("a chunk's {key} is past ±{MAX_COORDINATE}"));
            }
            let area = Rect { x: x as i32, y: y as i32, ..checked_bounds(width, height)? };
            *tiles += area.area();
            if *tiles > MAX_TILES {
                return Err(malformed!("the layers have more than {MAX_TILES} cells in all"));
            }
            Ok(area)
        };
        let area = area().map_err(|kind| FormatError::from(kind).at_line(line))?;
        Ok(Block { area, text, layer, line })
    };
    let whole_layer = layer
        .data
        .iter()
        .filter(|text| layer.chunks.is_empty() && !(map.infinite && text.0.trim().is_empty()));
    let size = if layer.width == 0 { [map.width, map.height] } else { [layer.width, layer.height] };
    let chunks = layer
        .chunks
        .iter()
        .map(|chunk| ([chunk.x, chunk.y], [chunk.width, chunk.height], &chunk.data, chunk.line));
    (whole_layer.map(|text| ([0, 0], size, text, layer.line)).chain(chunks))
        .map(|(origin, size, text, line)| block(origin, size, text, line))
        .collect()
}

impl Block<'_> {
    /// Each cell's global tile id, which is 0 where there is no tile.
    pub fn decode(&self) -> Result<Raster<u32>, FormatError> {
        let Rect { width, height, .. } = self.area;
        let cells = self.area.area() as usize;
        let decoded = self.ids(cells + 1).and_then(|mut ids| match ids.len() {
            count if count < cells => {
                Err(malformed!("{count} tiles are too few for {width}×{height}"))
            }
            count if count > cells => {
                Err(malformed!("there are too many tiles for {width}×{height}"))
            }
            _ => {
                ids.iter_mut().for_each(|id| *id &= ID_BITS);
                Ok(Raster::new(self.area, ids)?)
            }
        });
        decoded.map_err(|kind| {
            let kind = match kind {
                FormatErrorKind::Malformed(cause) => {
                    malformed!("{cause}, in the layer {}", quoted(&self.layer.name))
                }
                other => other,
            };
            FormatError::from(kind).at_line(self.line)
        })
    }

    /// It stops at `most`, so data that inflates without end costs nothing.
    fn ids(&self, most: usize) -> Result<Vec<u32>, FormatErrorKind> {
        let text = self.text.0.trim();
        match self.layer.encoding.as_str() {
            "" | "csv" => {
                return text
                    .split_terminator(',')
                    .take(most)
                    .map(|id| whole("a tile", id.trim()))
                    .collect();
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
