//! TIFF and GeoTIFF files of one band.

use std::fs::File;
use std::io::BufReader;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{PhotometricInterpretation, Tag};
use tiff::{ColorType, TiffError};

use super::{Band, narrowed};
use crate::Raster;
use crate::formats::error::{FormatErrorKind, malformed, quoted, unsupported};
use crate::formats::header::{checked_bounds, checked_side};

/// No-data is often the least or greatest `f32`, written with too few digits to match it exactly.
const NEAR_F32_MAX: f64 = 3.4e38;

pub(super) fn read(file: File) -> Result<Band, FormatErrorKind> {
    let file_bytes = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    let mut decoder = Decoder::new(BufReader::new(file)).map_err(refused)?;
    let (width, height) = decoder.dimensions().map_err(refused)?;
    let bounds = checked_bounds(width.into(), height.into())?;
    let bits = bits_of_a_value(&mut decoder)?;
    let no_data = no_data(&mut decoder)?;

    // The crate's own limits are below what the largest map needs.
    let mut limits = Limits::default();
    limits.decoding_buffer_size = limits.decoding_buffer_size.max(8 * bounds.area() as usize);
    limits.intermediate_buffer_size = limits.intermediate_buffer_size.max(file_bytes);
    let mut decoder = decoder.with_limits(limits);

    // Each strip or tile is decoded with its padding, in one piece. `read_image` takes tiles a row
    // at a time, and in tiff 0.11.3 then refuses sound LZW data.
    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let row_bytes = (checked_side("a tile's width", chunk_width.into())? as usize
        * usize::from(bits))
    .div_ceil(8);
    let padded_width = row_bytes * 8 / usize::from(bits);
    let (mut values, mut index) = (Vec::new(), 0);
    for top in (0..height).step_by(chunk_height.max(1) as usize) {
        for left in (0..width as usize).step_by(chunk_width as usize) {
            let mut chunk = DecodingResult::U8(Vec::new());
            decoder.read_chunk_to_buffer(&mut chunk, index, row_bytes).map_err(refused)?;
            index += 1;
            // Memory grows with the rows that are really there.
            values.resize((top + chunk_height.min(height - top)) as usize * width as usize, 0.0);
            let rows = values[top as usize * width as usize..].chunks_mut(width as usize);
            for (row, decoded) in rows.zip(numbers_of(chunk, bits, no_data).chunks(padded_width)) {
                row[left..].iter_mut().zip(decoded).for_each(|(value, number)| *value = *number);
            }
        }
    }
    Ok(Band { raster: Raster::new(bounds, values)?, is_mask: bits == 1 })
}

fn numbers_of(chunk: DecodingResult, bits: u8, no_data: f64) -> Vec<f32> {
    match chunk {
        DecodingResult::U8(bytes) if bits == 1 => {
            let bits =
                bytes.into_iter().flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
            numbers(bits, f64::from, no_data)
        }
        DecodingResult::U8(values) => numbers(values, f64::from, no_data),
        DecodingResult::U16(values) => numbers(values, f64::from, no_data),
        DecodingResult::U32(values) => numbers(values, f64::from, no_data),
        DecodingResult::U64(values) => numbers(values, |value| value as f64, no_data),
        DecodingResult::I8(values) => numbers(values, f64::from, no_data),
        DecodingResult::I16(values) => numbers(values, f64::from, no_data),
        DecodingResult::I32(values) => numbers(values, f64::from, no_data),
        DecodingResult::I64(values) => numbers(values, |value| value as f64, no_data),
        DecodingResult::F16(values) => numbers(values, f64::from, no_data),
        DecodingResult::F32(values) => numbers(values, f64::from, narrowed(no_data).into()),
        DecodingResult::F64(values) => numbers(values, f64::from, no_data),
    }
}

/// Refuses a file whose pixels are not plain numbers.
fn bits_of_a_value(decoder: &mut Decoder<BufReader<File>>) -> Result<u8, FormatErrorKind> {
    let meaning = decoder.find_tag_unsigned(Tag::PhotometricInterpretation).map_err(refused)?;
    match meaning.and_then(PhotometricInterpretation::from_u16) {
        Some(PhotometricInterpretation::WhiteIsZero) => {
            return Err(unsupported!("0 is white in this image; save it with 0 as black"));
        }
        Some(PhotometricInterpretation::RGBPalette) => {
            return Err(unsupported!("the image has a colour table; save its values without one"));
        }
        _ => {}
    }
    match decoder.colortype().map_err(refused)? {
        ColorType::Gray(bits @ (1 | 8 | 16 | 32 | 64)) => Ok(bits),
        ColorType::Gray(bits) => Err(unsupported!("values of {bits} bits cannot be read")),
        other => Err(unsupported!("the image has {} bands; save one alone", other.num_samples())),
    }
}

/// The value that GDAL's tag marks as missing, or NaN, which equals no value.
fn no_data(decoder: &mut Decoder<BufReader<File>>) -> Result<f64, FormatErrorKind> {
    let Some(tag) = decoder.find_tag(Tag::GdalNodata).map_err(refused)? else {
        return Ok(f64::NAN);
    };
    let text = tag.into_string().map_err(refused)?;
    text.trim().parse().map_err(|_| malformed!("the no-data value {} is no number", quoted(&text)))
}

fn numbers<T>(
    values: impl IntoIterator<Item = T>,
    widen: impl Fn(T) -> f64,
    no_data: f64,
) -> Vec<f32> {
    let capped = |value: f64| value.clamp(-NEAR_F32_MAX, NEAR_F32_MAX);
    let number = |value| if capped(value) == capped(no_data) { f32::NAN } else { narrowed(value) };
    values.into_iter().map(widen).map(number).collect()
}

fn refused(error: TiffError) -> FormatErrorKind {
    match error {
        TiffError::UnsupportedError(cause) => unsupported!(
            "this TIFF file cannot be read: {cause}; save it with Deflate, LZW or no compression"
        ),
        _ => malformed!("the file cannot be read as a TIFF image: {error}"),
    }
}
