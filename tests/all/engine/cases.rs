//! Small cases that other pathfinders have got wrong.

use gridswarm::{
    Cell, Corners, FlowRequest, Goal, Grid, Method, Mover, MoverId, Rect, Request, Solver, Status,
};

use crate::reference::World;

fn grid(picture: &str) -> Grid {
    World::parse(picture).grid()
}

/// Checks the status, the end and the cost by every exact method.
#[track_caller]
fn expect(grid: &Grid, request: Request, status: Status, end: (i32, i32), cost: f64) {
    for method in [Method::Auto, Method::AStar, Method::Jump, Method::Dijkstra] {
        let route = grid.solve(&request.clone().method(method));
        assert_eq!(
            (route.status(), route.waypoints().last()),
            (status, Some(&end.into())),
            "{method}"
        );
        assert!((route.cost().unwrap() - cost).abs() < 1e-4, "{method}: {route:?}");
    }
}

fn with_corners(grid: &mut Grid, corners: Corners) -> MoverId {
    grid.add_mover(Mover::new().corners(corners)).unwrap()
}

#[test]
fn a_partial_path_ends_beside_a_solid_goal() {
    expect(&grid("...#"), Request::new((0, 0), (3, 0)).partial(true), Status::Partial, (2, 0), 2.0);
}

#[test]
fn a_partial_path_takes_the_cheapest_of_the_nearest_ends() {
    let (wide, tall) = (grid("...../..#../....."), grid(".../.../.#./.../..."));
    let turns = [
        (&wide, (4, 1), (2, 1), (3, 1)),
        (&wide, (0, 1), (2, 1), (1, 1)),
        (&tall, (1, 4), (1, 2), (1, 3)),
        (&tall, (1, 0), (1, 2), (1, 1)),
    ];
    for (grid, start, goal, end) in turns {
        expect(grid, Request::new(start, goal).partial(true), Status::Partial, end, 1.0);
    }
}

#[test]
fn an_escape_reaches_the_regions_on_both_sides() {
    for end in [(0, 0), (4, 0)] {
        expect(&grid("..#.."), Request::new((2, 0), end).escape(true), Status::Found, end, 2.0);
        assert_eq!(grid("..#..").find_path((2, 0), end).status(), Status::StartBlocked);
    }
}

#[test]
fn a_step_pays_for_the_cell_entered_however_it_is_searched() {
    let grid = grid(".5");
    for (from, to, cost) in [((0, 0), (1, 0), 5.0), ((1, 0), (0, 0), 1.0)] {
        expect(&grid, Request::new(from, to), Status::Found, to, cost);
        assert_eq!(grid.flow_field(&FlowRequest::towards(to)).unwrap().cost(from), Some(cost));
        assert_eq!(grid.flow_field(&FlowRequest::from_start(from)).unwrap().cost(to), Some(cost));
        let (mut solver, group) = (Solver::new(), [Request::group([from, to], to)]);
        let costs: Vec<_> = solver.solve(&grid, &group).iter().map(|route| route.cost()).collect();
        assert_eq!(costs, [Some(cost), Some(0.0)]);
    }
}

#[test]
fn a_start_on_the_goal_is_a_path_of_one_cell() {
    let request = Request::new((1, 0), Goal::cells([(1, 0), (2, 0)]));
    assert_eq!(grid("...").solve(&request).waypoints(), [Cell::new(1, 0)]);
    expect(&grid("..."), request, Status::Found, (1, 0), 0.0);
}

#[test]
fn jumping_heeds_weights() {
    expect(&grid(".9./..."), Request::new((0, 0), (2, 0)), Status::Found, (2, 0), 2.8284);
}

#[test]
fn each_corner_rule_goes_round_a_pillar() {
    let mut grid = grid(".../.#./...");
    for (corners, cost) in Corners::ALL.into_iter().zip([4.0, 3.4142, 3.4142, 4.0]) {
        let request = Request::new((0, 0), (2, 2)).mover(with_corners(&mut grid, corners));
        expect(&grid, request, Status::Found, (2, 2), cost);
    }
}

#[test]
fn the_nearest_goal_is_the_nearest_on_foot() {
    let mut grid = grid(".#.../.#.../.....");
    let request = Request::new((0, 0), Goal::cells([(2, 0), (3, 2)]));
    let request = request.mover(with_corners(&mut grid, Corners::Never));
    expect(&grid, request, Status::Found, (3, 2), 5.0);
}

#[test]
fn a_road_is_worth_a_detour() {
    let mut grid = Grid::new(5, 2).unwrap();
    grid.fill_weight(Rect::new(0, 1, 5, 1), 0.25).unwrap();
    let request = Request::new((0, 0), (4, 0)).mover(with_corners(&mut grid, Corners::Never));
    expect(&grid, request, Status::Found, (4, 0), 2.25);
}

#[test]
fn a_wall_beside_a_strict_diagonal_breaks_it() {
    let mut grid = grid("../..");
    let (route, relaxed) =
        (grid.find_path((0, 0), (1, 1)), with_corners(&mut grid, Corners::Relaxed));
    grid.set_solid((1, 0), true).unwrap();
    assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), Some(0));
    assert_eq!(route.first_break(&grid, relaxed, 0), None);
}

#[test]
fn smoothing_keeps_the_corner_of_a_wall() {
    let grid = grid(".../.#.");
    let smooth = grid.find_path((0, 0), (2, 1)).smooth(&grid, MoverId::DEFAULT).unwrap();
    assert_eq!(smooth.waypoints(), [(0, 0), (2, 0), (2, 1)].map(Cell::from));
}

#[test]
fn a_larger_unit_needs_a_wider_gap() {
    let mut grid = grid("..#../...../..#../...../.....");
    let [small, medium, large] = [1, 2, 3].map(|side| {
        Request::new((0, 0), (3, 0)).mover(grid.add_mover(Mover::new().size(side, side)).unwrap())
    });
    expect(&grid, small, Status::Found, (3, 0), 4.4142);
    expect(&grid, medium, Status::Found, (3, 0), 9.0);
    assert_eq!(grid.solve(&large).status(), Status::StartBlocked);
}

#[test]
fn fleeing_goes_away_from_the_threat() {
    let request = Request::new((3, 0), Goal::cell((2, 0)).at_least(3.0));
    expect(&grid("......."), request, Status::Found, (5, 0), 2.0);
}

#[test]
fn a_walled_in_goal_needs_no_search_and_a_partial_path_no_flood() {
    let mut grid = Grid::new(1024, 1024).unwrap();
    let (empty, yard) = (grid.add_layer("empty").unwrap(), Rect::new(900, 900, 9, 9));
    assert_eq!(grid.find_path((5, 90), (904, 904)).status(), Status::Found);
    grid.fill_solid(Rect::new(899, 899, 11, 11), true);
    grid.fill_solid(yard, false);
    for goal in
        [Goal::cell((904, 904)), Goal::cell((899, 899)), Goal::rect(yard), Goal::layer(empty)]
    {
        let route = grid.find_path((5, 90), goal);
        let stats = route.stats();
        assert_eq!((route.status(), stats.method, stats.generated), (Status::Unreachable, None, 0));
    }
    let ordinary = grid.solve(&Request::new((5, 90), (910, 904)).method(Method::Jump));
    let partial = grid.solve(&Request::new((5, 90), (904, 904)).partial(true));
    assert_eq!(partial.status(), Status::Partial);
    assert!(partial.work() <= 5 * ordinary.work(), "{partial:?} against {ordinary:?}");
    // An area makes it flood, which that bound must catch by far.
    let flood = grid.solve(&Request::new((5, 90), (904, 904)).partial(true).area(grid.bounds()));
    assert!(flood.cost() == partial.cost() && flood.work() > 10 * 5 * ordinary.work());
}

#[test]
fn a_short_trip_takes_the_same_work_on_any_map() {
    let [small, large] = [128, 4096].map(|side| {
        Grid::with_bounds(Rect::new(-side / 2, -side / 2, side as u32, side as u32)).unwrap()
    });
    for method in [Method::Auto, Method::Jump, Method::AStar] {
        let request = Request::new((0, 0), (3, 1)).method(method);
        assert_eq!(large.solve(&request), small.solve(&request));
        assert!(large.solve(&request).work() < 50);
    }
}
