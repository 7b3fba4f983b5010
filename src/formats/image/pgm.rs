//! Decoding Netpbm's grey format, in its binary (`P5`) and plain (`P2`) forms.
//!
//! Image libraries stretch these values to fill a byte or two. Here they may be weights or
//! heights, so they are kept as they are stored.

use std::io::{BufRead, Read};
use std::num::NonZeroU16;

use super::Image;
use crate::formats::error::{FormatErrorKind, malformed, unsupported};
use crate::formats::header::{checked_bounds, whole};

/// Longer than any number of the format, so that only a file of another kind reaches it.
const MAX_WORD_BYTES: usize = 32;

pub(super) fn read(mut file: impl BufRead) -> Result<Image, FormatErrorKind> {
    let is_plain = match word(&mut file)?.trim_start_matches('\u{feff}') {
        "P2" => true,
        "P5" => false,
        _ => return Err(unsupported!("this is no PGM image: it must open with P2 or P5")),
    };
    let width = whole("the width", &word(&mut file)?)?;
    let bounds = checked_bounds(width, whole("the height", &word(&mut file)?)?)?;
    let last_word = word_and_space(&mut file)?;
    let white = whole::<NonZeroU16>("the greatest grey", last_word.trim_end())?.get();
    let value_bytes = if white > 255 { 2 } else { 1 };
    let size = bounds.area() as usize * value_bytes;
    let too_bright = |cell| malformed!("the pixel at {cell} is above the greatest grey, {white}");

    // Memory grows with the pixels that are really there.
    let mut bytes = Vec::new();
    if is_plain {
        for cell in bounds.cells() {
            let grey: u16 = whole("a pixel", &word(&mut file)?)
                .map_err(|cause| malformed!("at {cell}: {cause}"))?;
            if grey > white {
                return Err(too_bright(cell));
            }
            bytes.extend(&grey.to_be_bytes()[2 - value_bytes..]);
        }
        if !word(&mut file)?.is_empty() {
            return Err(malformed!("there are too many pixels for {width}×{}", bounds.height));
        }
    } else {
        file.take(size as u64 + 1).read_to_end(&mut bytes)?;
        // The header ends in one byte, but in two if it was written with CRLF.
        if last_word.ends_with('\r') && bytes.len() > size && bytes[0] == b'\n' {
            bytes.remove(0);
        }
        if bytes.len() < size {
            let pixels = bytes.len() / value_bytes;
            return Err(malformed!("the file ends after {pixels} of {} pixels", bounds.area()));
        }
    }
    let image = Image { bounds, white, channels: 1, bytes };
    bounds
        .cells()
        .find(|&cell| image.pixel(cell)[0] > white)
        .map_or(Ok(image), |cell| Err(too_bright(cell)))
}

/// The next word, which is empty at the end of the file.
fn word(file: &mut impl BufRead) -> Result<String, FormatErrorKind> {
    Ok(word_and_space(file)?.trim_end().to_owned())
}

/// The next word with the one space that ends it. A comment counts as a line end.
fn word_and_space(file: &mut impl BufRead) -> Result<String, FormatErrorKind> {
    let mut word = Vec::new();
    while word.len() < MAX_WORD_BYTES && !word.last().is_some_and(u8::is_ascii_whitespace) {
        let Some(mut byte) = file.bytes().next().transpose()? else { break };
        if byte == b'#' {
            file.bytes().find(|byte| matches!(byte, Ok(b'\n' | b'\r') | Err(_))).transpose()?;
            byte = b'\n';
        }
        if !word.is_empty() || !byte.is_ascii_whitespace() {
            word.push(byte);
        }
    }
    Ok(String::from_utf8_lossy(&word).into_owned())
}
