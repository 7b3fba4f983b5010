//! Requests and edits whose time would follow the map or the goal, if nothing saw to it.

use gridswarm::{Cell, Goal, Grid, Link, Method, Mover, Rect, Request};

use super::land::Land;

pub struct Case {
    pub grid: Grid,
    /// All are submitted before the first tick.
    pub requests: Vec<Request<'static>>,
    /// Made before each tick, whose number it is given.
    pub edit: fn(&mut Grid, usize),
    pub is_pool_busy: bool,
}

impl Case {
    pub fn new(grid: Grid, requests: impl IntoIterator<Item = Request<'static>>) -> Self {
        // The edits that made the map are no part of any tick.
        grid.movers().for_each(|(mover, _)| _ = grid.region(mover, (0, 0)));
        Self {
            grid,
            requests: requests.into_iter().collect(),
            edit: |_, _| {},
            is_pool_busy: false,
        }
    }
}

type Make = fn(&Land) -> Case;

pub const CASES: &[(&str, Make)] = &[
    ("a busy pool", |land| Case {
        is_pool_busy: true,
        ..Case::new(land.grid.clone(), land.trips(3000))
    }),
    ("walled in, a layer", |land| walled_in(land, Goal::layer(land.trees))),
    ("walled in, a list of 5,000", |land| walled_in(land, Goal::cells(land.eastern_list()))),
    ("a layer behind a river, partial", |land| across_river(land, Goal::layer(land.trees))),
    ("a list behind a river, partial", |land| across_river(land, Goal::cells(land.eastern_list()))),
    ("a flood towards a layer, partial", |land| {
        let flood =
            |start| Request::new(start, Goal::layer(land.trees)).partial(true).max_cost(150.0);
        Case::new(land.divided(), land.westerners(20).map(flood))
    }),
    ("at least 100 from every tree, partial", |land| {
        let goal = Goal::layer(land.trees).at_least(100.0);
        let flee = |start| Request::new(land.free(start), goal.clone()).partial(true);
        Case::new(land.grid.clone(), land.places(10, 4).map(flee))
    }),
    ("a band of 300 to 301 round a list", |land| {
        let goal = Goal::cells(land.eastern_list()).at_least(300.0).within(301.0);
        Case::new(land.divided(), land.westerners(20).map(|at| Request::new(at, goal.clone())))
    }),
    ("a group of 1,000, an unreachable list", |land| {
        let group = Request::group(land.westerners(1000), Goal::cells(land.eastern_list()));
        Case::new(land.divided(), [group.clone(), group.partial(true)])
    }),
    ("a group of 10,000", |land| {
        let goal = land.free(Cell::new(land.side / 2, land.side / 2));
        Case::new(land.grid.clone(), [Request::group(land.westerners(10_000), goal)])
    }),
    ("a group of 10,000, with edits elsewhere", |land| {
        let goal = land.free(Cell::new(land.side / 2 - 10, land.side / 2));
        let edit = |grid: &mut Grid, tick: usize| {
            let side = grid.bounds().width as i32;
            grid.fill_solid(Rect::new(side * 3 / 4, tick as i32 / 2 % side, 3, 3), tick % 2 == 1);
        };
        Case { edit, ..Case::new(land.divided(), [Request::group(land.westerners(10_000), goal)]) }
    }),
    ("sight of a walled town", |land| {
        let (mut grid, town) = (land.grid.clone(), Rect::new(500, 500, 40, 40));
        grid.fill_solid(Rect::new(498, 498, 44, 44), true);
        let goal = Goal::rect(town).within(40.0).sight(true);
        Case::new(grid, [Request::new(land.free(Cell::new(300, 300)), goal)])
    }),
    ("cliffs and links, edited each tick", |land| {
        let mut grid = land.grid.clone();
        for Cell { x, y } in land.places(11, 2000) {
            grid.fill_height(Rect::new(x, y, 20, 20), 2.0).expect("a height");
        }
        for (from, to) in land.places(12, 500).zip(land.places(13, 500)) {
            grid.add_link(Link::new(from, to, 5000.0)).expect("a link");
        }
        let climber = grid.add_mover(Mover::new().max_climb(1.0)).expect("a mover");
        let edit =
            |grid: &mut Grid, tick: usize| grid.fill_solid(Rect::new(9, 9, 3, 3), tick % 2 == 1);
        let requests = land.trips(100).into_iter().map(|trip| trip.mover(climber));
        Case { edit, ..Case::new(grid, requests) }
    }),
    ("rough heights, edited each tick", |land| {
        let mut grid = land.grid.clone();
        let height = |Cell { x, y }| ((x * 7919 + y * 104_729 + x * y) % 301) as f32 / 100.0;
        let heights = Vec::from_iter(grid.bounds().cells().map(height));
        grid.paste_heights(grid.bounds(), &heights).expect("heights");
        let goat = grid.add_mover(Mover::new().max_climb(1.0).max_drop(2.0)).expect("a mover");
        let edit =
            |grid: &mut Grid, tick: usize| grid.fill_solid(Rect::new(9, 9, 4, 4), tick % 2 == 1);
        Case { edit, ..Case::new(grid, land.trips(30).into_iter().map(|trip| trip.mover(goat))) }
    }),
    ("2,000 scattered links", |land| {
        let mut grid = land.grid.clone();
        for (from, to) in land.places(12, 2000).zip(land.places(13, 2000)) {
            grid.add_link(Link::new(from, to, 500.0)).expect("a link");
        }
        Case::new(grid, land.trips(30))
    }),
    ("60,000 links at one cell", |land| {
        let (mut grid, hub) = (land.grid.clone(), land.free(Cell::new(9, 9)));
        for exit in land.places(12, 60_000).filter(|&exit| exit != hub) {
            grid.add_link(Link::new(hub, exit, 500.0)).expect("a link");
        }
        Case::new(grid, land.places(13, 5).map(|goal| Request::new(hub, land.free(goal))))
    }),
    ("a growing table, beside small searches", |land| {
        let (mut grid, side) = (land.grid.clone(), land.side);
        grid.fill_solid(Rect::new(side - 100, 40, 1, side as u32), true);
        let long = land.map_wide().method(Method::Jump);
        let mut requests = vec![long];
        requests.extend(land.trips(500));
        Case::new(grid, requests)
    }),
    ("a map-wide search, weighted", |land| Case::new(land.weighted(), [land.map_wide()])),
    ("a map-wide search, Dijkstra", |land| {
        Case::new(land.weighted(), [land.map_wide().method(Method::Dijkstra)])
    }),
    ("a map-wide search, bounded", |land| {
        Case::new(land.weighted(), [land.map_wide().method(Method::WeightedAStar(1.2))])
    }),
    ("the best path so far", |land| {
        let request = Request::new(land.free(Cell::new(0, 0)), Goal::cells(land.eastern_list()));
        Case::new(land.weighted(), [request.max_work(1_000_000).best_so_far(true)])
    }),
    ("a gate that cuts the map in two", |land| {
        let mut requests = vec![land.map_wide()];
        requests.extend(land.trips(3000));
        let edit = |grid: &mut Grid, tick: usize| {
            let middle = grid.bounds().width as i32 / 2;
            grid.fill_solid(Rect::new(middle, middle, 4, 30), tick % 2 == 1);
        };
        Case { edit, ..Case::new(land.divided(), requests) }
    }),
    ("a map-wide edit that changes nothing", |land| {
        let mut requests = vec![land.map_wide()];
        requests.extend(land.trips(3000));
        let edit = |grid: &mut Grid, _| grid.fill_weight(grid.bounds(), 1.0).expect("a weight");
        Case { edit, ..Case::new(land.grid.clone(), requests) }
    }),
];

fn walled_in(land: &Land, goal: Goal<'static>) -> Case {
    let (grid, units) = land.penned(2000);
    let request =
        |(number, start)| Request::new(start, goal.clone().within(1.5)).partial(number >= 1500);
    Case::new(grid, units.into_iter().enumerate().map(request))
}

fn across_river(land: &Land, goal: Goal<'static>) -> Case {
    let request = |start| Request::new(start, goal.clone().within(1.5)).partial(true);
    Case::new(land.divided(), land.westerners(20).map(request))
}
