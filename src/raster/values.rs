//! One number for each cell.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use twox_hash::XxHash3_64;

use super::digests::Digests;
use super::{Frame, Pieces, Pos, SECTOR, Sector, Span};
use crate::geometry::{Direction, Rect};

const SIDE: usize = SECTOR as usize;

/// A value for each cell of a sector, row by row.
pub(crate) type SectorValues = [f32; SIDE * SIDE];

/// An `f32` for each cell, copied by the sector. Cells past the grid's edge hold the value that
/// all had at first. No value is NaN or −0, so equal values have equal bits.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ValuePlane {
    sectors: Pieces<SectorValues, Digests>,
    frame: Frame,
    across: u32,
}

impl ValuePlane {
    /// A plane of ones, as weights are at first.
    pub fn ones(frame: Frame) -> Self {
        static ONES: LazyLock<Arc<SectorValues>> = LazyLock::new(|| Arc::new([1.0; _]));
        Self::new(frame, &ONES)
    }

    /// A plane of zeros, as heights and cost maps are at first.
    pub fn zeros(frame: Frame) -> Self {
        static ZEROS: LazyLock<Arc<SectorValues>> = LazyLock::new(|| Arc::new([0.0; _]));
        Self::new(frame, &ZEROS)
    }

    fn new(frame: Frame, blank: &Arc<SectorValues>) -> Self {
        let sectors = Pieces::new(frame.sector_count(), Arc::clone(blank));
        Self { sectors, frame, across: frame.sectors_across() }
    }

    /// A hash of its values, for which only the sectors written since the last one are read.
    pub fn digest(&self) -> u64 {
        self.sectors.digest(|values| {
            let mut bytes = [[0; 4]; SIDE * SIDE];
            bytes.iter_mut().zip(values).for_each(|(word, value)| *word = value.to_le_bytes());
            XxHash3_64::oneshot(bytes.as_flattened())
        })
    }

    pub fn memory(&self) -> usize {
        self.sectors.memory()
    }

    #[inline(always)]
    fn index(&self, sector: Sector) -> usize {
        (sector.y * self.across + sector.x) as usize
    }

    /// The value of a cell inside the grid.
    #[inline(always)]
    pub fn get(&self, pos: Pos) -> f32 {
        self.sector(pos.sector())[pos.in_sector()]
    }

    /// The values next to a cell, in the order of [`Direction::ALL`]. Those outside the grid mean
    /// nothing.
    #[inline(always)]
    pub fn around(&self, pos: Pos) -> [f32; 8] {
        let inner = 1..SECTOR - 1;
        if inner.contains(&(pos.x() % SECTOR)) && inner.contains(&(pos.y() % SECTOR)) {
            let values = self.sector(pos.sector());
            return Direction::ALL.map(|direction| values[pos.ahead(direction, 1).in_sector()]);
        }
        let Rect { width, height, .. } = self.frame.0;
        Direction::ALL.map(|direction| {
            let next = pos.ahead(direction, 1);
            self.get(if next.x() < width && next.y() < height { next } else { pos })
        })
    }

    /// The values of a sector of the grid.
    #[inline(always)]
    pub fn sector(&self, sector: Sector) -> &SectorValues {
        self.sectors.get(self.index(sector))
    }

    /// Whether a sector is known to hold what it did at first. See [`Pieces::is_blank`].
    #[inline]
    pub fn is_blank(&self, sector: Sector) -> bool {
        self.sectors.is_blank(self.index(sector))
    }

    /// Whether a sector is known to be equal in two planes over one frame.
    #[inline]
    pub fn shares(&self, other: &Self, sector: Sector) -> bool {
        self.sectors.shares(&other.sectors, self.index(sector))
    }

    /// Whether every value of a sector is what it was at first.
    pub fn is_as_at_first(&self, sector: Sector) -> bool {
        self.is_blank(sector) || self.sector(sector) == self.sectors.blank()
    }

    /// Whether every value is what it was at first.
    pub fn is_untouched(&self) -> bool {
        self.frame.all().sectors().all(|sector| self.is_as_at_first(sector))
    }

    /// The values of the `columns` of row `y`, in one slice for each sector.
    pub fn row(&self, y: u32, columns: Range<u32>) -> impl Iterator<Item = &[f32]> {
        (columns.start / SECTOR..columns.end.div_ceil(SECTOR)).map(move |x| {
            let (first, end) = (columns.start.max(x * SECTOR), columns.end.min((x + 1) * SECTOR));
            let first_pos = Pos::new(first, y);
            &self.sector(first_pos.sector())[first_pos.in_sector()..][..(end - first) as usize]
        })
    }

    /// Sets `span`, which is inside the grid, from `values`, which are its own row by row. Says
    /// whether any changed.
    pub fn copy_from(&mut self, span: Span, values: &[f32]) -> bool {
        self.copy_part(span, self.frame.rect(span), values)
    }

    /// The same from the values of `whole`, of which `span` is a part.
    pub fn copy_part(&mut self, span: Span, whole: Rect, values: &[f32]) -> bool {
        debug_assert!(span.is_empty() || values.len() as u64 == whole.area());
        let Span { left, top, .. } = self.frame.span(whole);
        let offset = |first: Pos| {
            let (x, y) = (i64::from(first.x()) - left, i64::from(first.y()) - top);
            (y * i64::from(whole.width) + x) as usize
        };
        self.write(span, |first, length| &values[offset(first)..][..length])
    }

    /// Sets every value of `span`, which is inside the grid, and says whether any changed.
    pub fn fill(&mut self, span: Span, value: f32) -> bool {
        let row = [value; SIDE];
        self.write(span, |_, length| &row[..length])
    }

    /// Sets `span`, which is inside the grid, from `value`, in no stated order. Says whether any
    /// changed.
    pub fn paste(&mut self, span: Span, mut value: impl FnMut(Pos) -> f32) -> bool {
        let mut values = Vec::new();
        span.sectors().fold(false, |changed, sector| {
            let part = span.intersection(sector.span());
            values.clear();
            part.positions().for_each(|pos| values.push(value(pos)));
            self.copy_from(part, &values) | changed
        })
    }

    /// Takes each row of each sector from `source`, given its first cell and its length. A sector
    /// in which nothing changes is only read.
    fn write<'a>(&mut self, span: Span, source: impl Fn(Pos, usize) -> &'a [f32]) -> bool {
        let mut changed = false;
        for sector in span.sectors() {
            let part = span.intersection(sector.span());
            let (length, old) = (part.columns().len(), self.sector(sector));
            let mut firsts = part.rows().map(|y| Pos::new(part.left as u32, y)).peekable();
            let bytes = bytemuck::cast_slice::<f32, u8>;
            let same = |&first: &Pos| {
                bytes(&old[first.in_sector()..][..length]) == bytes(source(first, length))
            };
            while firsts.next_if(same).is_some() {}
            if firsts.peek().is_some() {
                let new = self.sectors.get_mut(self.index(sector));
                for first in firsts {
                    new[first.in_sector()..][..length].copy_from_slice(source(first, length));
                }
                changed = true;
            }
        }
        changed
    }
}
