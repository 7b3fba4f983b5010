//! A few cells that a request names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Cell;
use crate::raster::{Frame, Pos, Span};

/// Distinct cells, sorted row by row. An empty set allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Cell>", into = "Vec<Cell>")]
pub(crate) struct CellSet(Option<Arc<[Cell]>>);

impl CellSet {
    pub fn cells(&self) -> &[Cell] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// These cells and `more`.
    pub fn with(&self, more: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let more = more.into_iter().map(Into::into);
        self.cells().iter().copied().chain(more).collect::<Vec<_>>().into()
    }

    /// Its cells in `span`, which is inside the grid, row by row.
    pub fn within(&self, frame: Frame, span: Span) -> impl Iterator<Item = Pos> {
        let corner = |x: i64, y: i64| frame.cell(Pos::new(x as u32, y as u32));
        let (first, last) = (corner(span.left, span.top), corner(span.right, span.bottom));
        let mut rest = if span.is_empty() { &[] } else { self.cells() };
        let mut wanted = (first.y, first.x);
        std::iter::from_fn(move || {
            loop {
                rest = &rest[rest.partition_point(|cell| (cell.y, cell.x) < wanted)..];
                let cell = *rest.first().filter(|cell| cell.y <= last.y)?;
                if cell.x < first.x {
                    wanted = (cell.y, first.x);
                } else if cell.x > last.x {
                    wanted = (cell.y.checked_add(1)?, first.x);
                } else {
                    rest = &rest[1..];
                    return frame.pos(cell);
                }
            }
        })
    }
}

impl From<Vec<Cell>> for CellSet {
    fn from(mut cells: Vec<Cell>) -> Self {
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells.dedup();
        Self((!cells.is_empty()).then(|| cells.into()))
    }
}

impl From<CellSet> for Vec<Cell> {
    fn from(set: CellSet) -> Self {
        set.cells().to_vec()
    }
}
