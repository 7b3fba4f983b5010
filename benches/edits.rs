//! Criterion benches of small edits, by the size of the map and whether a clone is alive.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use gridswarm::{Cell, Grid, Rect, Tile};

/// Builds or razes a 3×3 site, each time at the next of a few places along a diagonal.
fn edit(grid: &mut Grid, count: u32) {
    const SITES: u32 = 7;
    let (site, builds) = (count / 2 % SITES, count.is_multiple_of(2));
    let corner = ((site + 1) * grid.bounds().width / (SITES + 1) + 5 * site + 3) as i32;
    let tile = if builds { Tile { solid: true, weight: 2.0 } } else { Tile::OPEN };
    grid.paste(Rect::new(corner, corner, 3, 3), |_| tile).expect("a valid weight");
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    // Open ground is the hard case: an edit changes what rays see all along its rows and columns.
    for (name, period) in [("open", i32::MAX), ("pillars", 23)] {
        let tile = |Cell { x, y }| Tile { solid: x % period == 20 && y % period > 17, weight: 1.0 };
        let mut group = criterion.benchmark_group(name);
        for side in [512, 4096] {
            let mut grid = Grid::from_fn(Rect::new(0, 0, side, side), tile).expect("a grid");
            let mut count = 0;
            for (case, cloned) in [("alone", false), ("beside a clone", true)] {
                group.bench_function(BenchmarkId::new(case, side), |bencher| {
                    bencher.iter(|| {
                        let clone = cloned.then(|| grid.clone());
                        edit(&mut grid, count);
                        count += 1;
                        clone
                    })
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
