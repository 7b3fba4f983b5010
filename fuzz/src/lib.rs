//! What the fuzz targets share.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::LazyLock;

use gridswarm::{Cell, Goal, Grid, Method, Rect, Request};
use tempfile::TempDir;

/// Larger grids are loaded but not searched, which would only slow the fuzzer down.
pub const MAX_SEARCHED_AREA: u64 = 1 << 14;

/// Cuts an input into `N` files at its form feeds. Those that are missing are empty.
pub fn files<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut parts = input.splitn(N, |&byte| byte == b'\x0c');
    [(); N].map(|()| parts.next().unwrap_or_default())
}

/// Puts a file in this process's own folder.
pub fn write(name: &str, content: &[u8]) -> PathBuf {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let path = FOLDER.path().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

/// The value, or `None` for an error, which must have something to say.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// The corners and the middle of `rect`.
pub fn landmarks(rect: Rect) -> [Cell; 5] {
    let (right, bottom) = (rect.width.saturating_sub(1), rect.height.saturating_sub(1));
    [(0, 0), (right, bottom), (right / 2, bottom / 2), (right, 0), (0, bottom)]
        .map(|(x, y)| Cell::new(rect.x + x as i32, rect.y + y as i32))
}

/// Panics unless the fastest method and the plainest agree on a few trips across `grid`.
pub fn search(grid: &Grid) {
    if grid.bounds().area() > MAX_SEARCHED_AREA {
        return;
    }
    let [first, last, middle, right, bottom] = landmarks(grid.bounds());
    let mut trips = vec![(first, Goal::cell(last)), (right, Goal::cell(middle))];
    trips.extend(grid.layers().last().map(|(layer, _)| (bottom, Goal::layer(layer).within(1.5))));
    for (mover, _) in grid.movers().take(4) {
        for (start, goal) in &trips {
            let start = grid.nearest_free(mover, *start).unwrap_or(*start);
            let request = Request::new(start, goal.clone()).mover(mover).partial(true);
            let fast = grid.solve(&request);
            let plain = grid.solve(&request.method(Method::Dijkstra));
            assert_eq!((fast.status(), fast.cost()), (plain.status(), plain.cost()));
            assert!(fast.cost().is_none() || fast.first_break(grid, mover, 0).is_none());
        }
    }
}
