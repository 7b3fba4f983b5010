//! Maps that change: what edits cost, and what they leave of the speed.

use gridswarm::{Grid, MoverId, Rect, Solver, Tile};

use crate::common::{Case, fastest, requests};
use crate::{ROUNDS, Random, prepared, race, report};

/// The index after 400 buildings of 3 to 8 cells a side have gone up.
pub fn buildings(case: &Case) {
    let (mut online, mut indexed, mut random) =
        (case.grid.clone(), prepared(&case.grid), Random(3));
    for _ in 0..400 {
        let corner = random.open_cell(&online);
        let building = Rect::new(corner.x, corner.y, 3 + random.below(6), 3 + random.below(6));
        online.fill_solid(building, true);
        indexed.fill_solid(building, true);
    }
    assert!(indexed.is_prepared(MoverId::DEFAULT));
    let possible = case
        .queries
        .iter()
        .filter(|&&(start, goal)| online.connected(MoverId::DEFAULT, start, goal));
    let batch = requests(&possible.copied().collect::<Vec<_>>());
    let [online, indexed] = race([(&online, &batch), (&indexed, &batch)]);
    report("unprepared / prepared before 400 buildings", online, indexed);
}

/// One 32×32 swamp, in the middle and on the open ground nearest to the middle.
pub fn swamp(case: &Case) {
    let (bounds, batch) = (case.grid.bounds(), case.requests());
    let middle = (bounds.width as i32 / 2 - 16, bounds.height as i32 / 2 - 16);
    let mut probe = case.grid.clone();
    let footprint = probe.add_mover(gridswarm::Mover::new().size(32, 32)).expect("a mover");
    for (what, corner) in [
        ("the middle", Some(middle.into())),
        ("open ground", probe.nearest_free(footprint, middle)),
    ] {
        let (Some(corner), mut swampy) = (corner, case.grid.clone()) else { continue };
        swampy.fill_weight(Rect::new(corner.x, corner.y, 32, 32), 3.0).expect("a weight");
        let [swampy, plain] = race([(&swampy, &batch), (&case.grid, &batch)]);
        report(&format!("with a swamp on {what} / without"), swampy, plain);
    }
}

/// Blocking and opening 8×8 cells of open ground, with the region upkeep that follows each.
pub fn edit(case: &Case) {
    let size = case.grid.bounds();
    let tile = |cell: gridswarm::Cell| {
        case.grid.tile((cell.x % size.width as i32, cell.y % size.height as i32))
    };
    let tiled =
        Grid::from_fn(Rect::new(0, 0, 4096, 4096), |cell| tile(cell).unwrap_or(Tile::SOLID));
    let grids = [case.grid.clone(), tiled.expect("a grid"), Grid::new(4096, 4096).expect("a grid")];
    let sites = grids.each_ref().map(|grid| {
        let mut random = Random(4);
        let corners = std::iter::repeat_with(|| random.open_cell(grid)).take(100_000);
        // With open ground all round it, a building neither splits nor joins a region.
        let clear = corners
            .filter(|at| Rect::new(at.x, at.y, 10, 10).cells().all(|cell| !grid.is_solid(cell)));
        clear.map(|at| Rect::new(at.x + 1, at.y + 1, 8, 8)).take(200).collect::<Vec<_>>()
    });
    if sites.iter().any(Vec::is_empty) {
        return;
    }
    let mut sites_of = sites.iter();
    let [mut own, mut tiled, mut open] = grids.map(|mut grid| {
        let sites = sites_of.next().expect("sites for each grid");
        move || {
            for &site in sites {
                for solid in [true, false] {
                    grid.fill_solid(site, solid);
                    std::hint::black_box(grid.region(MoverId::DEFAULT, (0, 0)));
                }
            }
        }
    });
    let (mut solver, batch) = (Solver::with_threads(1).expect("a thread"), case.requests());
    let [own, tiled, open, queries] = fastest(
        ROUNDS,
        [&mut own, &mut tiled, &mut open, &mut || _ = solver.solve(&case.grid, &batch)],
    );
    let [own, tiled, open] =
        [(own, 0), (tiled, 1), (open, 2)].map(|(time, grid)| time / (2 * sites[grid].len()) as f64);
    report("an 8×8 edit / mean request", own, queries / batch.len() as f64);
    report("an 8×8 edit on this map tiled to 4096² / here", tiled, own);
    report("an 8×8 edit on an open 4096² map / here", open, own);
}
