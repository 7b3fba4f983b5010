//! The numbers in the strips or tiles of one image.

use std::io::{self, Read, Seek, SeekFrom};

use half::f16;
use tiff::tags::{ByteOrder, Tag};

use super::TiffFile;
use super::compression::Compression;
use crate::formats::error::{FormatErrorKind, malformed, unsupported};
use crate::formats::header::{checked_bounds, checked_side};
use crate::{Raster, Rect};

#[derive(Clone, Copy, PartialEq)]
enum NumberKind {
    Unsigned,
    Signed,
    Float,
}

/// What is stored in place of each number of a row.
#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    /// Its difference from the one before.
    Numbers,
    /// The row's highest bytes come first, and each byte is such a difference.
    Bytes,
}

pub(super) struct Image {
    bounds: Rect,
    pub bands: usize,
    pub alpha: Option<usize>,
    pub bits: usize,
    kind: NumberKind,
    is_big_endian: bool,
    /// Whether each band has chunks of its own.
    is_planar: bool,
    /// The width and height of a strip or tile.
    chunk: (usize, usize),
    /// Where each is in the file, and its length there.
    chunks: Vec<(u64, u64)>,
    compression: Compression,
    predictor: Predictor,
}

impl Image {
    /// The image that `file` has in hand.
    pub fn of(file: &mut TiffFile) -> Result<Self, FormatErrorKind> {
        const Y_CB_CR: u64 = 6;
        let (width, height) = (file.number(Tag::ImageWidth, 0)?, file.number(Tag::ImageLength, 0)?);
        let bounds = checked_bounds(width, height)?;
        let compression = Compression::of(file.number(Tag::Compression, 1)?)?;
        let bits = file.number(Tag::BitsPerSample, 1)?;
        let kind = match (file.number(Tag::SampleFormat, 1)?, bits) {
            (1 | 4, 1..=16 | 32 | 64) => NumberKind::Unsigned,
            (2, 8 | 16 | 32 | 64) => NumberKind::Signed,
            (3, 16 | 32 | 64) => NumberKind::Float,
            (5 | 6, _) => return Err(unsupported!("complex numbers cannot be read")),
            _ => return Err(unsupported!("these values of {bits} bits cannot be read")),
        };
        let predictor = match (file.number(Tag::Predictor, 1)?, bits) {
            _ if !compression.has_predictor() => Predictor::None,
            (1, _) => Predictor::None,
            (2, 8 | 16 | 32 | 64) => Predictor::Numbers,
            (3, _) if kind == NumberKind::Float => Predictor::Bytes,
            (other, _) => return Err(unsupported!("predictor {other} does not suit these values")),
        };
        if file.number(Tag::PhotometricInterpretation, 1)? == Y_CB_CR {
            return Err(unsupported!("the image is in YCbCr colour, and not in bands of numbers"));
        }
        if file.number(Tag::FillOrder, 1)? != 1 {
            return Err(unsupported!("the bits of each byte are stored in reverse"));
        }
        let (chunk, tags) = match file.number(Tag::TileWidth, 0)? {
            0 => {
                let rows = file.number(Tag::RowsPerStrip, height)?.min(height);
                ([width, rows], [Tag::StripOffsets, Tag::StripByteCounts])
            }
            width => {
                ([width, file.number(Tag::TileLength, 0)?], [Tag::TileOffsets, Tag::TileByteCounts])
            }
        };
        let side = |cells| checked_side("a tile's side", cells).map(|side| side as usize);
        let bands = file.number(Tag::SamplesPerPixel, 1)?.clamp(1, u16::MAX.into()) as usize;
        let extras = file.numbers(Tag::ExtraSamples)?;
        let from_last = extras.iter().rev().position(|meaning| matches!(meaning, 1 | 2));
        Ok(Self {
            bounds,
            bands,
            alpha: from_last.and_then(|place| bands.checked_sub(place + 1)).filter(|&at| at > 0),
            bits: bits as usize,
            kind,
            is_big_endian: file.decoder.byte_order() == ByteOrder::BigEndian,
            is_planar: file.number(Tag::PlanarConfiguration, 1)? == 2,
            chunk: (side(chunk[0])?, side(chunk[1])?),
            chunks: file.numbers(tags[0])?.into_iter().zip(file.numbers(tags[1])?).collect(),
            compression,
            predictor,
        })
    }

    pub fn is_float(&self) -> bool {
        self.kind == NumberKind::Float
    }

    /// Whether GDAL takes its alpha band for a mask.
    pub fn has_mask_in_alpha(&self) -> bool {
        matches!((self.bands, self.alpha), (2, Some(1)) | (4, Some(3)))
            && (self.kind == NumberKind::Unsigned && self.bits <= 16)
    }

    /// What `decode` makes of each number of a band. A chunk that is not in the file is all `left_out`.
    pub fn read(
        &self,
        file: &mut TiffFile,
        band: usize,
        left_out: f64,
        decode: impl Fn(f64) -> f32,
    ) -> Result<Raster, FormatErrorKind> {
        let (width, height) = (self.bounds.width as usize, self.bounds.height as usize);
        let (chunk_width, chunk_height) = self.chunk;
        let in_plane = width.div_ceil(chunk_width) * height.div_ceil(chunk_height);
        let (first_chunk, first_number, stride) =
            if self.is_planar { (band * in_plane, 0, 1) } else { (0, band, self.bands) };
        let chunks =
            self.chunks.get(first_chunk..first_chunk + in_plane).filter(|_| band < self.bands);
        let mut chunks =
            chunks.ok_or_else(|| malformed!("the image has too few strips or tiles"))?;
        let row_bytes = (chunk_width as u64 * (stride * self.bits) as u64).div_ceil(8);

        let (mut values, mut stored) = (Vec::new(), Vec::new());
        for top in (0..height).step_by(chunk_height) {
            let rows = chunk_height.min(height - top);
            for left in (0..width).step_by(chunk_width) {
                let &(offset, length) = chunks.split_off_first().expect("they were counted");
                let mut bytes = Vec::new();
                if offset != 0 && length != 0 {
                    let reader = file.decoder.inner();
                    reader.seek(SeekFrom::Start(offset))?;
                    bytes = self.inflated(reader.take(length), row_bytes * rows as u64)?;
                }
                // Memory grows with the rows that are really there.
                values.resize((top + rows) * width, decode(left_out));
                let lines = values[top * width..].chunks_mut(width);
                for (line, row) in lines.zip(bytes.chunks_mut(row_bytes as usize)) {
                    self.unpack(row, first_number, stride, &mut stored);
                    for (value, &bits) in line[left..].iter_mut().zip(&stored[..chunk_width]) {
                        *value = decode(self.number(bits));
                    }
                }
            }
        }
        Ok(Raster::new(self.bounds, values)?)
    }

    fn inflated(&self, packed: impl Read, size: u64) -> Result<Vec<u8>, FormatErrorKind> {
        // Zeroed pages cost nothing until they are filled, so a header cannot claim memory.
        let mut bytes = (usize::try_from(size).ok())
            .and_then(|size| bytemuck::allocation::try_zeroed_vec(size).ok())
            .ok_or(io::Error::from(io::ErrorKind::OutOfMemory))?;
        (self.compression.inflate(packed, &mut bytes))
            .map_err(|error| malformed!("a strip or tile is damaged or cut short: {error}"))?;
        Ok(bytes)
    }

    /// Puts in `stored` the bits of every `stride`th number of a row, from the `first` on.
    fn unpack(&self, row: &mut [u8], first: usize, stride: usize, stored: &mut Vec<u64>) {
        let (size, count) = (self.bits / 8, self.chunk.0 * stride);
        let places = (first..count).step_by(stride);
        let join = |number: u64, byte: &u8| number << 8 | u64::from(*byte);
        stored.clear();
        if !self.bits.is_multiple_of(8) {
            let bit = |at: usize| u64::from(row[at / 8] >> (7 - at % 8) & 1);
            let bits_of = |at: usize| at * self.bits..(at + 1) * self.bits;
            stored.extend(places.map(|at| bits_of(at).fold(0, |number, at| number << 1 | bit(at))));
        } else if self.predictor == Predictor::Bytes {
            (stride..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - stride]));
            stored.extend(places.map(|at| row[at..].iter().step_by(count).fold(0, join)));
        } else if self.is_big_endian {
            stored.extend(places.map(|at| row[at * size..][..size].iter().fold(0, join)));
        } else {
            stored.extend(places.map(|at| row[at * size..][..size].iter().rfold(0, join)));
        }
        if self.predictor == Predictor::Numbers {
            let (mut sum, all_bits) = (0_u64, u64::MAX >> (64 - self.bits));
            for number in stored {
                sum = sum.wrapping_add(*number) & all_bits;
                *number = sum;
            }
        }
    }

    #[inline]
    fn number(&self, bits: u64) -> f64 {
        match (self.kind, self.bits) {
            (NumberKind::Unsigned, _) => bits as f64,
            (NumberKind::Signed, size) => ((bits as i64) << (64 - size) >> (64 - size)) as f64,
            (NumberKind::Float, 16) => f16::from_bits(bits as u16).into(),
            (NumberKind::Float, 32) => f32::from_bits(bits as u32).into(),
            (NumberKind::Float, _) => f64::from_bits(bits),
        }
    }
}
