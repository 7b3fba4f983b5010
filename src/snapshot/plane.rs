//! The stored form of a plane, which leaves out the sectors that hold nothing.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use super::{Purpose, ensure};
use crate::error::SnapshotError;
use crate::raster::{BitPlane, Frame, Sector, Span, ValuePlane, bit_range};

type Checked = Result<(), SnapshotError>;

const MISFIT: &str = "a plane does not fit the grid";

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct StoredPlane<'a>(
    /// A bit for each sector, set if it is left out. Without any bytes, none is.
    #[serde(borrow, serialize_with = "whole")]
    Cow<'a, [u8]>,
    /// The grid's rows through the other sectors, in little-endian order: a word of bits for each
    /// sector, or an `f32` for each cell. For a digest it is a hash of those.
    #[serde(borrow, serialize_with = "whole")]
    Cow<'a, [u8]>,
);

fn whole<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// How a grid's planes are to be stored.
#[derive(Clone, Copy)]
pub(super) struct Packer {
    pub frame: Frame,
    pub purpose: Purpose,
}

impl Packer {
    pub fn bits(self, plane: &BitPlane) -> StoredPlane<'static> {
        self.bits_without(plane, &|sector| plane.is_blank(sector))
    }

    /// With every sector, so that a snapshot's length vouches for the size that it claims.
    pub fn all_bits(self, plane: &BitPlane) -> StoredPlane<'static> {
        self.bits_without(plane, &|_| false)
    }

    fn bits_without(
        self,
        plane: &BitPlane,
        omits: &dyn Fn(Sector) -> bool,
    ) -> StoredPlane<'static> {
        self.pack(&|| plane.digest(), omits, &|sector, y, bytes| {
            bytes.extend(plane.word(sector.x, y).to_le_bytes());
        })
    }

    pub fn values(self, plane: &ValuePlane) -> StoredPlane<'static> {
        self.pack(
            &|| plane.digest(),
            &|sector| plane.is_as_at_first(sector),
            &|sector, y, bytes| {
                for part in plane.row(y, self.frame.clip(sector.span()).columns()) {
                    bytes.extend(part.iter().flat_map(|value| value.to_le_bytes()));
                }
            },
        )
    }

    fn pack(
        self,
        digest: &dyn Fn() -> u64,
        omits: &dyn Fn(Sector) -> bool,
        append_row: &dyn Fn(Sector, u32, &mut Vec<u8>),
    ) -> StoredPlane<'static> {
        if self.purpose == Purpose::Digest {
            return StoredPlane(Cow::default(), digest().to_le_bytes().to_vec().into());
        }
        let (mut omitted, mut bytes) = (Vec::new(), Vec::new());
        for band in self.frame.all().bands() {
            let (left_out, kept): (Vec<_>, Vec<_>) = band.sectors().partition(|&it| omits(it));
            for index in left_out.into_iter().map(|sector| self.frame.sector_index(sector)) {
                omitted.resize(self.frame.sector_count().div_ceil(8), 0);
                omitted[index / 8] |= 1 << (index % 8);
            }
            for y in band.rows() {
                kept.iter().for_each(|&sector| append_row(sector, y, &mut bytes));
            }
        }
        StoredPlane(omitted.into(), bytes.into())
    }
}

impl StoredPlane<'_> {
    /// Refuses it unless it has a word for every row of every sector of `frame`, which is unchecked.
    pub fn ensure_all_bits(&self, frame: Frame) -> Result<u64, SnapshotError> {
        let bytes = u64::from(frame.sectors_across()) * u64::from(frame.0.height) * 8;
        ensure(self.0.is_empty() && self.1.len() as u64 == bytes, MISFIT).map(|()| bytes)
    }

    pub fn bits(&self, frame: Frame) -> Result<BitPlane, SnapshotError> {
        let mut plane = BitPlane::new(frame);
        self.unpack(frame, |_| 8, &mut |span, bytes| {
            let word = |row: usize| u64::from_le_bytes(bytes.as_chunks().0[row]);
            let outside = !bit_range(0, span.right - span.left);
            ensure((0..span.rows().len()).all(|row| word(row) & outside == 0), MISFIT)?;
            plane.write(span, |_, y| word((y - span.top as u32) as usize));
            Ok(())
        })?;
        Ok(plane)
    }

    /// Hands `accept` each sector that is stored and its numbers, which are as yet unchecked.
    /// Refuses it for `fault` unless all are accepted.
    pub fn values(
        &self,
        frame: Frame,
        fault: &'static str,
        accept: &mut dyn FnMut(Span, &[f32]) -> bool,
    ) -> Checked {
        self.unpack(frame, |span| 4 * span.columns().len(), &mut |span, bytes| {
            let words = bytes.as_chunks().0.iter();
            ensure(accept(span, &Vec::from_iter(words.map(|&it| f32::from_le_bytes(it)))), fault)
        })
    }

    fn unpack(
        &self,
        frame: Frame,
        row_length: fn(Span) -> usize,
        visit: &mut dyn FnMut(Span, &[u8]) -> Checked,
    ) -> Checked {
        let (Self(omitted, bytes), mut own) = (self, Vec::new());
        ensure([0, frame.sector_count().div_ceil(8)].contains(&omitted.len()), MISFIT)?;
        let is_kept = |&sector: &Sector| {
            let index = frame.sector_index(sector);
            omitted.get(index / 8).is_none_or(|byte| byte >> (index % 8) & 1 == 0)
        };
        let mut rest = &**bytes;
        for band in frame.all().bands() {
            let kept = || band.sectors().filter(is_kept).map(|sector| frame.clip(sector.span()));
            let (stride, mut offset) = (kept().map(row_length).sum::<usize>(), 0);
            let rows = rest.split_off(..stride * band.rows().len());
            let rows = rows.ok_or(SnapshotError::Malformed(MISFIT))?;
            for span in kept() {
                let part = offset..offset + row_length(span);
                own.clear();
                rows.chunks(stride).for_each(|row| own.extend_from_slice(&row[part.clone()]));
                visit(span, &own)?;
                offset = part.end;
            }
        }
        ensure(rest.is_empty(), MISFIT)
    }
}
