//! Decoding a PNG file.

use std::fs::File;
use std::io::{self, BufReader};

use png::{BitDepth, ColorType, Decoder, DecodingError, Transformations};

use super::Image;
use crate::formats::error::{FormatErrorKind, malformed};
use crate::formats::header::checked_bounds;

pub(super) fn read(file: BufReader<File>) -> Result<Image, FormatErrorKind> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let bounds = checked_bounds(header.width.into(), header.height.into())?;
    let depth =
        if header.color_type == ColorType::Indexed { BitDepth::Eight } else { header.bit_depth };
    let white = u16::MAX >> (16 - depth as u8);

    let mut reader = decoder.read_info().map_err(damaged)?;
    // Zeroed pages cost nothing until they are filled, so a header cannot claim memory.
    let mut bytes: Vec<u8> = (reader.output_buffer_size())
        .and_then(|size| bytemuck::allocation::try_zeroed_vec(size).ok())
        .ok_or(io::Error::from(io::ErrorKind::OutOfMemory))?;
    let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
    if (frame.width, frame.height) != (bounds.width, bounds.height) {
        return Err(malformed!("the image's first frame does not fill it"));
    }
    if white < 255 {
        // The decoder has stretched values of fewer than 8 bits to fill a byte.
        bytes.iter_mut().for_each(|value| *value /= 255 / white as u8);
    }
    Ok(Image { bounds, white, channels: frame.color_type.samples(), bytes })
}

fn damaged(error: DecodingError) -> FormatErrorKind {
    malformed!("the file cannot be read as a PNG image: {error}")
}
