//! The bases of a map, in a file `NAME.bases` beside it.

use std::path::Path;

use super::MapOptions;
use super::error::{FormatError, FormatErrorKind, malformed};
use super::lines::Lines;
use crate::text::excerpt;
use crate::vocabulary::value::doubtful_mark;
use crate::{Cell, Grid, Rect};

/// Each takes a flow field to measure.
const MAX_BASES: usize = 256;
/// How far a base is moved to open ground, in cells. A town hall is far smaller.
const MAX_SNAP: u32 = 32;

/// A base on open ground.
pub(crate) struct Base {
    pub cell: Cell,
    /// How far that is from the cell that the file gives.
    pub moved: f64,
}

/// The bases of `grid`, which is the map at `map`, or `None` if it has no such file.
pub(crate) fn load_bases(
    map: &Path,
    grid: &Grid,
    options: &MapOptions,
) -> Result<Option<Vec<Base>>, FormatError> {
    let path = map.with_extension("bases");
    if !path.exists() {
        return Ok(None);
    }
    let (mut lines, mut columns, mut bases) = (Lines::open(&path, options)?, None, Vec::new());
    while lines.advance()? {
        let is_comment = lines.text().starts_with('#');
        let fields = fields(lines.text().trim_start_matches('#'));
        let column = |name| fields.iter().position(|field| field.eq_ignore_ascii_case(name));
        if let (Some(x), Some(y), true) = (column("x"), column("y"), bases.is_empty())
            && (!is_comment || fields.len() == 2)
        {
            columns = Some(([x, y], fields.len()));
        } else if !is_comment && fields.iter().any(|field| !field.is_empty()) {
            let base = cell(&fields, columns).and_then(|cell| snapped(cell, grid, &bases));
            bases.push(base.map_err(|cause| lines.error(cause))?);
        }
    }
    match bases.is_empty() {
        true => Err(lines.error_at(0, malformed!("the file has no base; a line holds x and y"))),
        false => Ok(Some(bases)),
    }
}

fn fields(line: &str) -> Vec<&str> {
    let fields: Vec<_> = match [';', '\t', ','].into_iter().find(|&mark| line.contains(mark)) {
        Some(separator) => line.split(separator).collect(),
        None => line.split_whitespace().collect(),
    };
    fields.into_iter().map(|field| field.trim().trim_matches('"')).collect()
}

/// `header` has the columns of x and y, and how many there are.
fn cell(fields: &[&str], header: Option<([usize; 2], usize)>) -> Result<Cell, FormatErrorKind> {
    let (columns, width) = header.unwrap_or(([0, 1], 2));
    if fields.iter().skip(width).any(|field| !field.is_empty()) {
        return Err(malformed!("a line holds x and y, or the columns of a header that names them"));
    }
    let [x, y] = columns.map(|at| {
        let text = fields.get(at).copied().unwrap_or_default();
        let number = text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        match number {
            _ if doubtful_mark(text) == Some(',') => {
                Err(malformed!("the comma in {text} may mark thousands"))
            }
            Some(number) => Ok(number.floor() as i32),
            None => Err(malformed!("x and y must be numbers, not {:?}", excerpt(text))),
        }
    });
    Ok(Cell::new(x?, y?))
}

/// The nearest open cell; of equally near ones, the first by row.
fn snapped(given: Cell, grid: &Grid, earlier: &[Base]) -> Result<Base, FormatErrorKind> {
    if earlier.len() == MAX_BASES {
        return Err(malformed!("a map has at most {MAX_BASES} bases"));
    } else if !grid.bounds().contains(given) {
        return Err(malformed!("the base {given} is outside the map, which is {}", grid.bounds()));
    }
    let [x, y] = [given.x, given.y].map(|at| at.saturating_sub_unsigned(MAX_SNAP));
    let near = Rect::new(x, y, 2 * MAX_SNAP + 1, 2 * MAX_SNAP + 1).intersection(grid.bounds());
    let square = |cell: &Cell| (cell.x - given.x).pow(2) + (cell.y - given.y).pow(2);
    let nearest = near.cells().filter(|&cell| !grid.is_solid(cell)).min_by_key(square);
    let base = nearest.map(|cell| Base { cell, moved: f64::from(square(&cell)).sqrt() });
    match base.filter(|base| base.moved <= MAX_SNAP.into()) {
        None => Err(malformed!("the base {given} has no open ground within {MAX_SNAP} cells")),
        Some(base) if earlier.iter().any(|other| other.cell == base.cell) => {
            Err(malformed!("the base {given} comes to stand on {}, as another does", base.cell))
        }
        Some(base) => Ok(base),
    }
}
