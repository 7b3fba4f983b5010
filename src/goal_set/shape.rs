//! A target's cells.

use crate::geometry::Cell;
use crate::grid::LayerCells;
use crate::raster::{Frame, SECTOR, Span, ones};

#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Span(Span),
    /// Sorted row by row.
    Cells(&'a [Cell]),
    Layer(&'a LayerCells),
}

impl Shape<'_> {
    pub fn is_empty(self) -> bool {
        match self {
            Self::Span(span) => span.is_empty(),
            Self::Cells(cells) => cells.is_empty(),
            Self::Layer(layer) => layer.occupied_count() == 0,
        }
    }

    /// Gives `cover` spans that together hold every cell, at most `most` of them, and says
    /// whether they hold nothing else.
    pub fn outline(self, frame: Frame, most: usize, mut cover: impl FnMut(Span)) -> bool {
        match self {
            Self::Span(span) => cover(span),
            Self::Cells(cells) => {
                let spans = cells.iter().map(|&cell| frame.span(cell));
                if cells.len() > most {
                    spans.reduce(Span::hull).into_iter().for_each(cover);
                    return false;
                }
                spans.for_each(cover);
            }
            Self::Layer(layer) if layer.occupied_count() > most => cover(frame.all()),
            Self::Layer(layer) => layer.occupied_sectors().for_each(|sector| {
                let (rows, Span { left, top, .. }) = (layer.plane().sector(sector), sector.span());
                let columns = rows.iter().fold(0, |all, row| all | row);
                let filled =
                    (0..).zip(rows).fold(0u64, |all, (y, &row)| all | u64::from(row != 0) << y);
                let ends = |bits: u64, first: i64| {
                    (first + i64::from(bits.trailing_zeros()), first + i64::from(bits.ilog2()))
                };
                let ((left, right), (top, bottom)) = (ends(columns, left), ends(filled, top));
                cover(Span { left, top, right, bottom });
            }),
        }
        !matches!(self, Self::Layer(_))
    }

    /// Gives `part` spans of its cells that include all those within `near`.
    pub fn parts_near(self, frame: Frame, near: Span, mut part: impl FnMut(Span)) {
        match self {
            Self::Span(span) => part(span),
            Self::Cells(cells) => {
                let first = cells.partition_point(|&cell| frame.span(cell).top < near.top);
                let runs = cells[first..]
                    .chunk_by(|one, next| one.y == next.y && one.x.abs_diff(next.x) == 1);
                runs.map(|run| frame.span(run[0]).hull(frame.span(run[run.len() - 1])))
                    .take_while(|span| span.top <= near.bottom)
                    .filter(|span| span.gaps(near).0 == 0)
                    .for_each(part);
            }
            Self::Layer(layer) => {
                for sector in frame.clip(near).sectors().filter(|&sector| layer.is_occupied(sector))
                {
                    let (columns, left) = (near.columns_in(sector), i64::from(sector.x * SECTOR));
                    for y in near.intersection(sector.span()).rows() {
                        let row = layer.plane().word(sector.x, y) & columns;
                        for (first, last) in ones(row & !(row << 1)).zip(ones(row & !(row >> 1))) {
                            part(Span {
                                right: left + i64::from(last),
                                ..Span::point(left + i64::from(first), y.into())
                            });
                        }
                    }
                }
            }
        }
    }

    /// Its cell nearest to `from`, and the square of the distance. Ties go to the first row by row.
    /// One that is not `within` this distance may be missed. Adds its effort to `scanned`.
    pub fn nearest(
        self,
        frame: Frame,
        from: Span,
        within: f64,
        scanned: &mut u64,
    ) -> Option<(f64, Cell)> {
        *scanned += 64;
        match self {
            Self::Span(span) if span.is_empty() => None,
            Self::Span(span) => {
                let cell = Span::point(
                    from.left.clamp(span.left, span.right),
                    from.top.clamp(span.top, span.bottom),
                );
                Some((from.distance_squared(span), frame.rect(cell).origin()))
            }
            Self::Cells(cells) => {
                let (above, below) =
                    cells.split_at(cells.partition_point(|&cell| frame.span(cell).top < from.top));
                let mut best = (f64::INFINITY, 0, 0);
                let mut in_reach = |&cell: &Cell| {
                    *scanned += 8;
                    let (span, limit) = (frame.span(cell), best.0);
                    let candidate = (from.distance_squared(span), cell.y, cell.x);
                    best = if candidate < best { candidate } else { best };
                    let rows = from.gaps(span).1 as f64;
                    rows * rows <= limit
                };
                below.iter().all(&mut in_reach);
                above.iter().rev().all(&mut in_reach);
                (!cells.is_empty()).then_some((best.0, Cell::new(best.2, best.1)))
            }
            Self::Layer(layer) => layer
                .nearest(from, within, scanned)
                .map(|(distance, pos)| (distance, frame.cell(pos))),
        }
    }
}
