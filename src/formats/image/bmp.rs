//! Decoding a Windows bitmap.

use std::io::Read;

use zune_bmp::zune_core::bytestream::ZCursor;
use zune_bmp::zune_core::options::DecoderOptions;
use zune_bmp::{BmpDecoder, BmpDecoderErrors};

use super::Image;
use crate::formats::error::{FormatErrorKind, malformed, unsupported};
use crate::formats::header::checked_bounds;

pub(super) fn read(mut file: impl Read) -> Result<Image, FormatErrorKind> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let bits = bytes.get(if bytes.get(14) == Some(&12) { 24 } else { 28 }).copied();
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder =
        BmpDecoder::new_with_options(ZCursor::new(bytes), options.set_strict_mode(true));
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let bounds = checked_bounds(width as u64, height as u64)?;
    // zune-bmp 0.5.2 loses the padding of such rows, and would scramble the image.
    if let Some(bits @ ..8) = bits {
        return Err(unsupported!(
            "a bitmap needs 8 bits a pixel or more, not {bits}; save it as PNG"
        ));
    }
    let channels = decoder.colorspace().map_or(3, |colours| colours.num_components());
    let mut bytes = decoder.decode().map_err(damaged)?;
    // Many programs leave the fourth byte of each pixel 0, and mean no transparency by it.
    if channels == 4 && bytes.iter().skip(3).step_by(4).all(|&alpha| alpha == 0) {
        bytes.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 255);
    }
    Ok(Image { bounds, white: 255, channels, bytes })
}

fn damaged(error: BmpDecoderErrors) -> FormatErrorKind {
    malformed!("the file cannot be read as a BMP image: {}", format!("{error:?}").trim())
}
