//! A few cells that a request names.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::geometry::Cell;
use crate::raster::{Frame, Pos, Span};
use crate::sorting::{find_in_rows, sort_in_rows};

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

    pub fn contains(&self, cell: Cell) -> bool {
        find_in_rows(self.cells(), cell).is_some()
    }

    /// These cells and `more`.
    pub fn with(&self, more: impl IntoIterator<Item = impl Into<Cell>>) -> Self {
        let more = more.into_iter().map(Into::into);
        self.cells().iter().copied().chain(more).collect::<Vec<_>>().into()
    }

    /// Its cells in `span`, which is inside the grid, row by row.
    pub fn within(&self, frame: Frame, span: Span) -> impl Iterator<Item = Pos> {
        sorted_cells_in(self.cells(), frame, span).filter_map(move |cell| frame.pos(cell))
    }
}

/// Those of `cells`, which are sorted row by row, that lie in `span`.
pub(crate) fn sorted_cells_in(
    mut cells: &[Cell],
    frame: Frame,
    span: Span,
) -> impl Iterator<Item = Cell> {
    let place = move |cell: Cell| (frame.span(cell).top, frame.span(cell).left);
    let mut wanted = (span.top, span.left);
    cells = &cells[..cells.partition_point(|&cell| place(cell).0 <= span.bottom)];
    std::iter::from_fn(move || {
        loop {
            if place(*cells.first()?) < wanted {
                cells = &cells[cells.partition_point(|&cell| place(cell) < wanted)..];
            }
            let cell = *cells.first()?;
            match place(cell) {
                (y, x) if x < span.left => wanted = (y, span.left),
                (y, x) if x > span.right => wanted = (y + 1, span.left),
                _ => {
                    cells = &cells[1..];
                    return Some(cell);
                }
            }
        }
    })
}

impl From<Vec<Cell>> for CellSet {
    fn from(mut cells: Vec<Cell>) -> Self {
        sort_in_rows(&mut cells);
        Self((!cells.is_empty()).then(|| cells.into()))
    }
}

impl From<CellSet> for Vec<Cell> {
    fn from(set: CellSet) -> Self {
        set.cells().to_vec()
    }
}
