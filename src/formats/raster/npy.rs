//! NumPy's `.npy` arrays. The first index is the row.
//!
//! Only arrays of plain numbers are read, so the header needs no parser of Python. `npyz` brings
//! one, which needs a C compiler, and takes the sizes in a header on trust.

use std::io::{self, Read, Write};

use half::f16;

use super::coding::narrowed;
use super::{Band, RasterValue, chosen_band};
use crate::formats::MapOptions;
use crate::formats::error::{FormatErrorKind, malformed, quoted, unsupported};
use crate::formats::header::{checked_bounds, whole};
use crate::{Raster, Rect};

const MAGIC: &[u8] = b"\x93NUMPY";
/// How many values are converted at a time.
const BATCH: usize = 1 << 14;
const MAX_BANDS: u64 = u16::MAX as u64;

pub(super) fn read(mut file: impl Read, options: &MapOptions) -> Result<Band, FormatErrorKind> {
    let header = read_header(&mut file)?;
    let descr = entry(&header, "descr", ['\'', '\''])
        .ok_or_else(|| unsupported!("the array holds records, not plain numbers"))?;
    let shape =
        entry(&header, "shape", ['(', ')']).ok_or_else(|| malformed!("the header has no shape"))?;
    let sides = shape.split_terminator(',').map(|side| whole("a side", side.trim_end_matches('L')));
    let (bands, bounds) = match *sides.collect::<Result<Vec<u64>, _>>()? {
        [height, width] | [1, height, width] | [height, width, 1] => {
            (1, checked_bounds(width, height)?)
        }
        // A last side of 3 or 4 is rather that of the colours of an image.
        [bands @ ..=MAX_BANDS, height, width] if !matches!(width, 3 | 4) || bands < width => {
            (bands as usize, checked_bounds(width, height)?)
        }
        ref sides => {
            return Err(unsupported!("the array's shape is {sides:?}, not rows and columns"));
        }
    };

    let code = descr.trim_start_matches(['<', '>', '|', '=']);
    let by_columns = header.contains("'fortran_order':True");
    if !by_columns && !header.contains("'fortran_order':False") {
        return Err(malformed!("the header does not say in which order the values are"));
    }
    let (band, cells) = (chosen_band(options, bands, None)? as u64, bounds.area());
    let (first, stride) = if by_columns { (band, bands) } else { (band * cells, 1) };
    let is_big_endian = descr.starts_with('>');
    let data = Data { file, first, stride, count: cells as usize, is_big_endian };
    let mut values = match code {
        "b1" => data.values(|[byte]| f32::from(byte != 0)),
        "u1" => data.values(|bytes| u8::from_le_bytes(bytes).into()),
        "u2" => data.values(|bytes| u16::from_le_bytes(bytes).into()),
        "u4" => data.values(|bytes| u32::from_le_bytes(bytes) as f32),
        "u8" => data.values(|bytes| u64::from_le_bytes(bytes) as f32),
        "i1" => data.values(|bytes| i8::from_le_bytes(bytes).into()),
        "i2" => data.values(|bytes| i16::from_le_bytes(bytes).into()),
        "i4" => data.values(|bytes| i32::from_le_bytes(bytes) as f32),
        "i8" => data.values(|bytes| i64::from_le_bytes(bytes) as f32),
        "f2" => data.values(|bytes| f16::from_le_bytes(bytes).into()),
        "f4" => data.values(f32::from_le_bytes),
        "f8" => data.values(|bytes| narrowed(f64::from_le_bytes(bytes))),
        _ => Err(unsupported!(
            "the array's type is {}; only booleans, integers and floats of up to 64 bits are read",
            quoted(descr)
        )),
    }?;
    if by_columns {
        values = by_rows(&values, bounds);
    }
    Ok(Band { raster: Raster::new(bounds, values)?, is_mask: code == "b1" })
}

/// The header's dictionary, without spaces and with one kind of quote.
fn read_header(file: &mut impl Read) -> Result<String, FormatErrorKind> {
    let mut next = |count: usize| {
        let mut bytes = Vec::new();
        file.take(count as u64).read_to_end(&mut bytes)?;
        (bytes.len() == count)
            .then_some(bytes)
            .ok_or_else(|| malformed!("the file ends within its header"))
    };
    let length_bytes = match next(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        _ => return Err(unsupported!("this is no .npy array, as numpy.save writes one")),
    };
    let length = match next(length_bytes)?[..] {
        [low, high] | [low, high, 0, 0] => u16::from_le_bytes([low, high]),
        _ => return Err(malformed!("the header is too long for an array of numbers")),
    };
    let header = next(length.into())?;
    Ok(String::from_utf8_lossy(&header).replace(char::is_whitespace, "").replace('"', "'"))
}

/// The value of `key`, if it stands between these two marks.
fn entry<'a>(header: &'a str, key: &str, [open, close]: [char; 2]) -> Option<&'a str> {
    let (_, rest) = header.split_once(&format!("'{key}':{open}"))?;
    Some(rest.split_once(close)?.0)
}

/// What follows the header.
struct Data<R> {
    file: R,
    /// The values that are wanted: the place of the first, the step to the next, and how many.
    first: u64,
    stride: usize,
    count: usize,
    is_big_endian: bool,
}

impl<R: Read> Data<R> {
    /// `convert` gets each value's low byte first. Memory grows with the values that are there.
    fn values<const BYTES: usize>(
        mut self,
        convert: impl Fn([u8; BYTES]) -> f32,
    ) -> Result<Vec<f32>, FormatErrorKind> {
        let (mut values, mut batch) = (Vec::new(), Vec::with_capacity(BATCH * BYTES));
        io::copy(&mut (&mut self.file).take(self.first * BYTES as u64), &mut io::sink())?;
        while values.len() < self.count {
            let (left, most) = (self.count - values.len(), BATCH.div_ceil(self.stride));
            let wanted =
                BYTES * if left > most { most * self.stride } else { (left - 1) * self.stride + 1 };
            batch.clear();
            let found = (&mut self.file).take(wanted as u64).read_to_end(&mut batch)?;
            let (numbers, _) = batch.as_chunks_mut::<BYTES>();
            if self.is_big_endian {
                numbers.iter_mut().for_each(|bytes| bytes.reverse());
            }
            values.extend(numbers.iter().step_by(self.stride).map(|&bytes| convert(bytes)));
            if found < wanted {
                let (read, count) = (values.len(), self.count);
                return Err(malformed!("the file ends after {read} of {count} values"));
            }
        }
        Ok(values)
    }
}

/// Turns values that are listed column by column. It takes a few columns at a time, which stay in
/// the cache from one row to the next.
fn by_rows(by_columns: &[f32], bounds: Rect) -> Vec<f32> {
    const COLUMNS: usize = 8;
    let (width, height) = (bounds.width as usize, bounds.height as usize);
    let mut values = vec![0.0; by_columns.len()];
    for (strip, columns) in by_columns.chunks(COLUMNS * height).enumerate() {
        for (y, row) in values.chunks_mut(width).enumerate() {
            let pairs = row[strip * COLUMNS..].iter_mut().zip(columns[y..].iter().step_by(height));
            pairs.for_each(|(to, from)| *to = *from);
        }
    }
    values
}

/// Writes `raster` as a `.npy` array of its rows, so that `array[0, 0]` is its top-left cell.
pub fn write_npy<T: RasterValue>(mut out: impl Write, raster: &Raster<T>) -> io::Result<()> {
    /// With the 10 bytes before it, this puts the values on a multiple of 64, as NumPy does.
    const HEADER_BYTES: u8 = 118;
    let Rect { width, height, .. } = raster.bounds();
    let (order, code) = (if cfg!(target_endian = "big") { '>' } else { '<' }, T::CODE);
    let header = format!(
        "{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({height}, {width}), }}"
    );
    out.write_all(&[MAGIC, &[1, 0, HEADER_BYTES, 0]].concat())?;
    writeln!(out, "{header:0$}", usize::from(HEADER_BYTES) - 1)?;
    out.write_all(bytemuck::cast_slice(raster.values()))
}
