//! Block search: the choice of method, requests that only blocks make fast, and mending.

use gridswarm::{Budget, Cell, Direction, Goal, Grid, Method, Rect, Request, Rule};

use crate::common::{Case, seconds};
use crate::{Random, prepared, race, report};

/// `Auto` against the faster of the two methods that it chooses from.
pub fn methods(case: &Case) {
    let [auto, jump, blocks] = [Method::Auto, Method::Jump, Method::Blocks].map(|method| {
        case.requests()
            .into_iter()
            .step_by(5)
            .map(|request| request.method(method))
            .collect::<Vec<_>>()
    });
    for (what, grid) in [("", &case.grid), (", prepared", &prepared(&case.grid))] {
        let [auto, jump, blocks] = race([(grid, &auto), (grid, &jump), (grid, &blocks)]);
        report(&format!("auto / the faster of jumping and blocks{what}"), auto, jump.min(blocks));
    }
}

/// Avoided cells and predicates, against the same requests cell by cell.
pub fn rules(case: &Case) {
    let (mut grid, mut random) = (case.grid.clone(), Random(5));
    let units = grid.add_layer("units").expect("a layer");
    for _ in 0..2000 {
        grid.set_layer(units, random.open_cell(&case.grid), true).expect("a cell");
    }
    let avoiding = |start, goal| Request::new(start, goal).rule(Rule::avoid(units));
    let asking = |start, goal: Cell| Request::new(start, Goal::predicate(move |cell| cell == goal));
    let kinds: [(_, &dyn Fn(Cell, Cell) -> Request<'static>); 2] =
        [("avoiding 2,000 cells", &avoiding), ("a predicate", &asking)];
    for (what, request) in kinds {
        let [steps, auto] = [Method::AStar, Method::Auto].map(|method| {
            let queries = case.queries.iter().step_by(20);
            queries.map(|&(start, goal)| request(start, goal).method(method)).collect::<Vec<_>>()
        });
        let [steps, auto] = race([(&grid, &steps), (&grid, &auto)]);
        report(&format!("{what}: cell by cell / auto"), steps, auto);
    }
}

/// An index after 200 rocks are opened and six long roads are laid.
pub fn mending(case: &Case) {
    let (mut indexed, mut random, batch) = (case.grid.clone(), Random(7), case.requests());
    let preparing = seconds(|| indexed.prepare());
    let Rect { width, height, .. } = indexed.bounds();
    let beside_open =
        |_| random.open_cell(&case.grid).step(Direction::ALL[random.below(4) as usize]);
    let is_rock = |&cell: &Cell| case.grid.bounds().contains(cell) && case.grid.is_solid(cell);
    let rocks: Vec<_> = (0..100_000).filter_map(beside_open).filter(is_rock).take(200).collect();

    let mut one_by_one = indexed.clone();
    let open = |&rock| {
        seconds(|| (one_by_one.set_solid(rock, false), one_by_one.mend_index(Budget::UNLIMITED)))
    };
    let mut times: Vec<_> = rocks.iter().map(open).collect();
    times.sort_unstable_by(f64::total_cmp);
    report(
        "the median rock, opened and mended / preparing",
        times.get(times.len() / 2).copied().unwrap_or(0.0),
        preparing,
    );

    let edit = |grid: &mut Grid| {
        rocks.iter().for_each(|&rock| grid.set_solid(rock, false).expect("a cell"));
        for quarter in 1..4 {
            let (x, y) = ((quarter * width / 4) as i32, (quarter * height / 4) as i32);
            for road in [Rect::new(0, y, width, 2), Rect::new(x, 0, 2, height)] {
                grid.fill_weight(road, 0.5).expect("a weight");
            }
        }
    };
    let mut plain = case.grid.clone();
    edit(&mut plain);
    edit(&mut indexed);
    let pending = indexed.clone();
    report(
        "mending rocks and roads / preparing",
        seconds(|| indexed.mend_index(Budget::UNLIMITED)),
        preparing,
    );
    let [mended, fresh, pending, plain] = race([
        (&indexed, &batch),
        (&prepared(&plain), &batch),
        (&pending, &batch),
        (&plain, &batch),
    ]);
    report("requests once mended / freshly prepared", mended, fresh);
    report("requests meanwhile / unprepared", pending, plain);
}
