//! The ways in which a strip or tile is packed.

use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use ruzstd::decoding::StreamingDecoder;
use weezl::BitOrder;

use crate::formats::error::{FormatErrorKind, unsupported};

#[derive(Clone, Copy)]
pub(super) enum Compression {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstandard,
}

impl Compression {
    pub fn of(code: u64) -> Result<Self, FormatErrorKind> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 => return Ok(Self::Zstandard),
            2..=4 => "CCITT".into(),
            6 | 7 => "JPEG".into(),
            34887 => "LERC".into(),
            34925 => "LZMA".into(),
            50001 => "WebP".into(),
            _ => format!("method {code}"),
        };
        Err(unsupported!(
            "the image is compressed by {name}; save it with Deflate, LZW, Zstandard or no compression"
        ))
    }

    /// With the others, the tag of a predictor means nothing.
    pub fn has_predictor(self) -> bool {
        !matches!(self, Self::None | Self::PackBits)
    }

    /// Fills `out` and stops there, so data that inflates without end costs nothing.
    pub fn inflate(self, mut packed: impl Read, mut out: &mut [u8]) -> io::Result<()> {
        match self {
            Self::None => packed.read_exact(out),
            Self::Deflate => ZlibDecoder::new(packed).read_exact(out),
            Self::Zstandard => {
                StreamingDecoder::new(packed).map_err(io::Error::other)?.read_exact(out)
            }
            Self::Lzw => {
                let mut bytes = Vec::new();
                packed.read_to_end(&mut bytes)?;
                let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
                let mut rest = &bytes[..];
                while !out.is_empty() {
                    let step = decoder.decode_bytes(rest, out);
                    (rest, out) = (&rest[step.consumed_in..], &mut out[step.consumed_out..]);
                    if !out.is_empty() {
                        step.status.map_err(io::Error::other)?;
                    }
                    if step.consumed_in + step.consumed_out == 0 {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    }
                }
                Ok(())
            }
            Self::PackBits => {
                while !out.is_empty() {
                    let mut byte = [0];
                    packed.read_exact(&mut byte)?;
                    let count = byte[0].cast_signed();
                    if count == i8::MIN {
                        continue;
                    }
                    let run;
                    (run, out) =
                        out.split_at_mut((1 + usize::from(count.unsigned_abs())).min(out.len()));
                    packed.read_exact(if count < 0 { &mut byte } else { run })?;
                    if count < 0 {
                        run.fill(byte[0]);
                    }
                }
                Ok(())
            }
        }
    }
}
