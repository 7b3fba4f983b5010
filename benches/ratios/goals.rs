//! Goals, movers and groups against plain requests.

use gridswarm::{Cell, Goal, Grid, Mover, MoverId, Rect, Request, Solver, Status};

use crate::common::{Case, requests};
use crate::{Random, prepared, race, report};

/// Makes a request from a start and the middle of a building.
type Asking<'a> = &'a dyn Fn(Cell, Cell) -> Request<'static>;

fn square(centre: Cell, radius: u32) -> Rect {
    Rect::new(centre.x - radius as i32, centre.y - radius as i32, 2 * radius + 1, 2 * radius + 1)
}

/// Each kind of request against a plain one that ends where it does.
pub fn kinds(case: &Case) {
    let mut grid = case.grid.clone();
    let tank = grid.add_mover(Mover::new().size(3, 3)).expect("a mover");
    let roomy = case
        .queries
        .iter()
        .filter(|(_, goal)| square(*goal, 4).cells().all(|cell| !case.grid.is_solid(cell)));
    let queries: Vec<_> = roomy.step_by(3).copied().collect();
    // A hollow building round each goal: its middle is walled in, and its ring is solid.
    for &(_, goal) in &queries {
        grid.fill_solid(square(goal, 2), true);
        grid.fill_solid(goal.into(), false);
    }
    let kinds: [(&str, Status, Asking); 4] = [
        ("next to a building", Status::Found, &|start, goal| {
            Request::new(start, Goal::rect(square(goal, 2)).within(1.5))
        }),
        ("a 3×3 unit", Status::Found, &|start, goal| {
            Request::new(start, (goal.x - 5, goal.y)).mover(tank)
        }),
        ("partial, to a walled-in goal", Status::Partial, &|start, goal| {
            Request::new(start, goal).partial(true)
        }),
        ("partial, to a solid goal", Status::Partial, &|start, goal| {
            Request::new(start, (goal.x + 1, goal.y)).partial(true)
        }),
    ];
    for (state, grid) in [("unprepared", grid.clone()), ("prepared", prepared(&grid))] {
        for (what, status, request) in kinds {
            let (special, plain): (Vec<_>, Vec<_>) = (queries.iter())
                .filter_map(|&(start, goal)| {
                    let route = grid.solve(&request(start, goal));
                    let end = route.waypoints().last().filter(|_| route.status() == status)?;
                    Some((request(start, goal), Request::new(start, *end)))
                })
                .unzip();
            if !special.is_empty() {
                let [special, plain] = race([(&grid, &special), (&grid, &plain)]);
                report(&format!("{what} / plain, {state}"), special, plain);
            }
        }
    }
}

/// The nearest of 10,000 solid trees, scattered and in groves, when one is within 32 cells.
pub fn trees(case: &Case) {
    for (what, per_grove, spread) in [("scattered", 1, 1), ("in groves", 100, 12)] {
        let (mut grid, mut random) = (case.grid.clone(), Random(2));
        let layer = grid.add_layer("bench trees").expect("a layer");
        let wanted = 10_000.min(grid.bounds().area() / 64);
        let mut planted = 0;
        while planted < wanted {
            let centre = random.open_cell(&grid);
            for _ in 0..per_grove {
                let tree = Cell::new(
                    centre.x + random.below(spread) as i32,
                    centre.y + random.below(spread) as i32,
                );
                if planted < wanted && !grid.is_solid(tree) {
                    grid.fill_solid(tree.into(), true);
                    grid.fill_layer(layer, tree.into(), true).expect("its own layer");
                    planted += 1;
                }
            }
        }
        let felling = (0..2000)
            .map(|_| Request::new(random.open_cell(&grid), Goal::layer(layer).within(1.5)));
        let felling: Vec<_> = felling
            .filter(|request| grid.solve(request).cost().is_some_and(|cost| cost <= 32.0))
            .collect();
        let [felling, plain] = race([(&grid, &felling), (&case.grid, &case.requests())]);
        report(&format!("nearest of {planted} trees {what} / mean request"), felling, plain);
    }
}

/// Fifty units within 16×16 cells sent on the scenario's longest trips.
pub fn group(case: &Case) {
    let squad = |grid: &Grid, start: Cell, goal: Cell| {
        let spots = Rect::new(start.x - 8, start.y - 8, 16, 16).cells();
        let spots: Vec<_> =
            spots.filter(|&spot| grid.connected(MoverId::DEFAULT, spot, goal)).collect();
        (spots.len() >= 50)
            .then(|| (0..50).map(|unit| spots[unit * spots.len() / 50]).collect::<Vec<_>>())
    };
    let mut solver = Solver::new();
    let costs = solver.solve(&case.grid, &case.requests()).iter().filter_map(|route| route.cost());
    let mut trips: Vec<_> = costs.zip(&case.queries).collect();
    trips.sort_by(|one, other| other.0.total_cmp(&one.0));
    let squads = trips
        .iter()
        .filter_map(|&(_, &(start, goal))| Some((squad(&case.grid, start, goal)?, goal)));
    let squads: Vec<_> = squads.take(4).collect();
    let singles: Vec<_> = squads
        .iter()
        .flat_map(|(starts, goal)| starts.iter().map(|&start| (start, *goal)))
        .collect();
    let groups: Vec<_> =
        squads.iter().map(|(starts, goal)| Request::group(starts.clone(), *goal)).collect();
    for (state, grid) in [("unprepared", case.grid.clone()), ("prepared", prepared(&case.grid))] {
        let [singles, groups] = race([(&grid, &requests(&singles)), (&grid, &groups)]);
        report(&format!("50 units one by one / as a group, {state}"), singles, groups);
    }
}
