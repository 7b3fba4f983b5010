//! Cost maps, cliffs, links, sight and slopes against requests without them.

use gridswarm::{Cell, Goal, Grid, Link, Mover, MoverId, Rect, Request, Status, Tile};

use crate::common::{Case, fastest, requests};
use crate::{ROUNDS, Random, prepared, race, report};

/// Everything, on a prepared grid.
pub fn all(case: &Case) {
    cost_map(case);
    plateaus(case);
    links(case);
    sight(case);
}

fn away(one: Cell, other: Cell) -> f32 {
    ((one.x - other.x) as f32).hypot((one.y - other.y) as f32)
}

/// Forty threats that fade over 48 cells.
fn cost_map(case: &Case) {
    let (bounds, mut random) = (case.grid.bounds(), Random(3));
    let enemies: Vec<_> = (0..40).map(|_| random.open_cell(&case.grid)).collect();
    let threat = |cell| enemies.iter().map(|&at| (6.0 - away(cell, at) / 8.0).max(0.0)).sum();
    let values: Vec<f32> = bounds.cells().map(threat).collect();
    let (mut painted, mut weighed) = (prepared(&case.grid), prepared(&case.grid));
    let map = painted.add_cost_map("threat").expect("a cost map");
    painted.paste_costs(map, bounds, &values).expect("valid costs");
    let raised = |cell| {
        let tile = painted.tile(cell).expect("a cell of the grid");
        Tile { weight: tile.weight + painted.cost_at(map, cell).unwrap_or(0.0), ..tile }
    };
    weighed.paste(bounds, raised).expect("valid weights");
    let plain: Vec<_> = case.requests().into_iter().step_by(4).collect();
    let paying: Vec<_> = plain.iter().map(|request| request.clone().pays(map, 1.0)).collect();
    let [paid, laid] = race([(&painted, &paying), (&weighed, &plain)]);
    report("paying a cost map / the same as weights", paid, laid);

    // Two sets of values take turns, so that every cell changes each time.
    let sets = [values.iter().map(|value| value + 1.0).collect(), values];
    let mut copy = vec![0.0; sets[0].len()];
    let [written, copied] = fastest(
        ROUNDS,
        [
            &mut || {
                sets.iter().for_each(|set| painted.paste_costs(map, bounds, set).expect("valid"))
            },
            &mut || {
                sets.iter().for_each(|set| std::hint::black_box(&mut copy).copy_from_slice(set))
            },
        ],
    );
    report("rewriting a cost map / memcpy", written / 2.0, copied / 2.0);
}

/// Round plateaus of 40 to 100 cells across, which can be left anywhere. All but every fourth have
/// four ramps.
fn plateaus(case: &Case) {
    let (mut grid, mut random) = (case.grid.clone(), Random(4));
    let climber = grid.add_mover(Mover::new().max_climb(1.0)).expect("a mover");
    let (bounds, mut tops) = (grid.bounds(), Vec::new());
    let mut heights = vec![0.0; bounds.area() as usize];
    for plateau in 0..bounds.area() / 24_000 {
        let (centre, radius) = (random.open_cell(&grid), 20.0 + random.below(31) as f32);
        for (height, cell) in heights.iter_mut().zip(bounds.cells()) {
            let is_ramp = (cell.x - centre.x).abs().min((cell.y - centre.y).abs()) < 4;
            match away(cell, centre) - radius {
                ..0.0 => *height = 2.0,
                0.0..3.0 if is_ramp && plateau % 4 != 0 => *height = f32::max(*height, 1.0),
                _ => {}
            }
        }
        let on_top = Rect::new(centre.x - 14, centre.y - 14, 28, 28).cells().step_by(37);
        tops.extend(on_top.filter(|_| plateau % 4 == 0));
    }
    grid.paste_heights(bounds, &heights).expect("valid heights");
    grid.prepare();
    let possible = |&&(start, goal): &&(Cell, Cell)| grid.connected(climber, start, goal);
    let plain = requests(&case.queries.iter().filter(possible).copied().collect::<Vec<_>>());
    let climbing: Vec<_> = plain.iter().map(|request| request.clone().mover(climber)).collect();
    let [climbing, plain] = race([(&grid, &climbing), (&grid, &plain)]);
    report("plateaus with ramps and drops / plain", climbing, plain);

    let clicks = case.queries.iter().map(|trip| trip.0).zip(tops.iter().copied().cycle());
    let is_shut = |&(start, top): &(Cell, Cell)| {
        grid.connected(MoverId::DEFAULT, start, top) && !grid.connected(climber, start, top)
    };
    let plain = requests(&clicks.filter(is_shut).collect::<Vec<_>>());
    let click = |request: &Request<'static>| request.clone().mover(climber).partial(true);
    let clicks: Vec<_> = plain.iter().map(click).collect();
    if !clicks.is_empty() {
        let [clicks, plain] = race([(&grid, &clicks), (&grid, &plain)]);
        report("partial, to a plateau without a ramp / plain", clicks, plain);
    }
}

/// Sixteen teleporters that lead both ways, between cells anywhere.
fn links(case: &Case) {
    let (plain, mut random) = (prepared(&case.grid), Random(5));
    let mut linked = plain.clone();
    while linked.links().count() < 16 {
        _ = linked.add_link(Link::new(random.open_cell(&plain), random.open_cell(&plain), 2.0));
    }
    let [linked, plain] = race([(&linked, &case.requests()), (&plain, &case.requests())]);
    report("16 links / plain", linked, plain);
}

fn sight(case: &Case) {
    let grid = prepared(&case.grid);
    let aim = |&(start, goal): &(Cell, Cell)| {
        Request::new(start, Goal::cell(goal).within(7.0).sight(true))
    };
    let aiming: Vec<_> = case.queries.iter().map(aim).collect();
    let [aiming, plain] = race([(&grid, &aiming), (&grid, &case.requests())]);
    report("a goal in sight, within 7 / plain", aiming, plain);
}

/// Rolling hills of 1024², paid for by the height gained, and as weights that follow their slope.
pub fn slopes() {
    let (bounds, mut random) = (Rect::new(0, 0, 1024, 1024), Random(6));
    let height = |Cell { x, y }| {
        let wave = |length: f32, turn: f32| {
            let along = x as f32 * turn.cos() + y as f32 * turn.sin();
            length * (along / length + 3.0 * turn).sin() / 4.0
        };
        wave(90.0, 0.3) + wave(55.0, 1.9) + wave(21.0, 2.8) + wave(8.0, 1.1)
    };
    let slope = |cell: Cell| {
        let rise = |dx, dy| height(Cell::new(cell.x + dx, cell.y + dy)) - height(cell);
        Tile::weighted(1.0 + rise(1, 0).hypot(rise(0, 1)))
    };
    let weighed = Grid::from_fn(bounds, slope).expect("valid weights");
    let mut hills = Grid::with_bounds(bounds).expect("a grid");
    let heights: Vec<_> = bounds.cells().map(height).collect();
    hills.paste_heights(bounds, &heights).expect("valid heights");
    let hiker = hills.add_mover(Mover::new().climb_cost(3.0)).expect("a mover");
    let trips: Vec<_> =
        (0..40).map(|_| (random.open_cell(&hills), random.open_cell(&hills))).collect();
    let plain = requests(&trips);
    let hiking: Vec<_> = plain.iter().map(|request| request.clone().mover(hiker)).collect();
    assert_eq!(hills.solve(&hiking[0]).status(), Status::Found);
    let [hiking, plain] = race([(&hills, &hiking), (&weighed, &plain)]);
    report("slope costs / plain weights, unprepared", hiking, plain);
}
