//! Loading a map from bytes, and showing its cells.

use std::sync::{Arc, Mutex};

use gridswarm::formats::{FormatError, MapOptions, MapWarning, load_map};
use gridswarm::{Cell, Grid};

use crate::cli::folder::Folder;

pub fn load(
    name: &str,
    content: impl AsRef<[u8]>,
    options: &MapOptions,
) -> Result<Grid, FormatError> {
    let folder = Folder::new();
    folder.write(name, content);
    load_map(folder.path().join(name), options)
}

/// Rows separated by `/`, with `#` where `test` holds.
pub fn picture(grid: &Grid, test: impl Fn(Cell) -> bool) -> String {
    let cells: Vec<_> = grid.bounds().cells().map(|at| if test(at) { "#" } else { "." }).collect();
    cells.chunks(grid.bounds().width as usize).map(<[_]>::concat).collect::<Vec<_>>().join("/")
}

pub fn walls(grid: &Grid) -> String {
    picture(grid, |cell| grid.is_solid(cell))
}

pub fn layer_cells(grid: &Grid, name: &str) -> String {
    picture(grid, |cell| grid.in_layer(grid.layer(name).unwrap(), cell))
}

/// The map, which must load, and what was said of it.
#[track_caller]
pub fn load_with_warnings(
    name: &str,
    content: impl AsRef<[u8]>,
    options: MapOptions,
) -> (Grid, Vec<MapWarning>) {
    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&warnings);
    let options = options.on_warning(move |_, warning| heard.lock().unwrap().push(warning.clone()));
    let grid = load(name, content, &options).unwrap();
    (grid, warnings.lock().unwrap().clone())
}

#[track_caller]
pub fn assert_refused(outcome: Result<Grid, FormatError>, message: &str) {
    let error = outcome.expect_err(message).to_string();
    assert!(error.contains(message), "{message:?} is not in: {error}");
}
