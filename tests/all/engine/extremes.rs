//! Requests at the limits, requests that make no sense, and callbacks that misbehave.

use std::panic::{AssertUnwindSafe, catch_unwind};

use gridswarm::{
    Cell, Error, FlowRequest, Goal, Grid, Invalid, Limit, MAX_LAYERS, MAX_MOVERS, MAX_SIDE,
    MAX_WEIGHT, Method, Mover, MoverId, Rect, Request, Route, Rule, Solver, Status, Tile,
};
use rayon::prelude::*;

use crate::reference::{ModelGoal, ModelRequest, Scene, Unit, World, seeds};

const EVERYWHERE: Rect = Rect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX);
const METHODS: [Method; 7] = [
    Method::Auto,
    Method::AStar,
    Method::Jump,
    Method::Dijkstra,
    Method::BestFirst,
    Method::Greedy,
    Method::WeightedAStar(f64::MAX),
];

#[test]
fn an_empty_grid_takes_every_call() {
    for (width, height) in [(0, 0), (0, 70), (70, 0)] {
        let mut grid = Grid::new(width, height).unwrap();
        let layer = grid.add_layer("trees").unwrap();
        let mover = grid.add_mover(Mover::new().size(2, 2).layer_cost(layer, 2.0)).unwrap();
        grid.fill_solid(EVERYWHERE, true);
        grid.fill_weight(EVERYWHERE, 3.0).unwrap();
        grid.fill_layer(layer, EVERYWHERE, true).unwrap();
        grid.prepare();
        assert_eq!(grid.find_path((0, 0), (0, 0)).status(), Status::OutOfBounds);
        assert_eq!((grid.nearest_free(mover, (0, 0)), grid.region(mover, (0, 0))), (None, None));
        for goal in [Goal::layer(layer), Goal::rect(EVERYWHERE), Goal::next_to(|_| true)] {
            assert!(grid.flow_field(&FlowRequest::towards(goal)).unwrap().bounds().is_empty());
        }
        assert!(grid.memory() < 100_000);
    }
}

#[test]
fn a_grid_of_one_cell_answers_as_the_model_does() {
    for mut random in seeds(60) {
        let mut scene = Scene::sized(&mut random, 1, 1);
        let unit = scene.add_random(&mut random);
        scene.grid.prepare();
        ModelRequest::random(&mut random, &scene, unit).check(&scene);
    }
}

#[test]
fn a_grid_past_a_limit_is_refused() {
    for (width, height) in [(MAX_SIDE + 1, 1), (1, u32::MAX), (u32::MAX, u32::MAX)] {
        assert_eq!(Grid::new(width, height).err(), Some(Error::GridTooLarge { width, height }));
    }
    let past = Rect::new(i32::MAX, 0, 2, 1);
    assert_eq!(Grid::with_bounds(past).err(), Some(Error::PastLastCoordinate(past)));
    let mut grid = Grid::new(2, 2).unwrap();
    let layers = (0..).map_while(|name| grid.add_layer(&name.to_string()).ok()).count();
    let movers = (1..).map_while(|width| grid.add_mover(Mover::new().size(width, 1)).ok()).count();
    assert_eq!((layers, movers), (MAX_LAYERS, MAX_MOVERS));
    assert_eq!(grid.add_mover(Mover::new().size(0, 1)), Err(Error::EmptyUnit));
}

#[test]
fn the_longest_sides_are_crossed() {
    let last = MAX_SIDE as i32 - 1;
    for (width, height, end) in [(MAX_SIDE, 2, (last, 1)), (2, MAX_SIDE, (1, last))] {
        let mut grid = Grid::new(width, height).unwrap();
        grid.fill_weight(EVERYWHERE, MAX_WEIGHT).unwrap();
        for method in &METHODS[..4] {
            let route = grid.solve(&Request::new(end, (0, 0)).method(*method));
            let length = f64::from(last - 1) + 2.0_f64.sqrt();
            assert!((route.cost().unwrap() - length * 1e6).abs() < 1e-3);
            assert_eq!(route.smooth(&grid, MoverId::DEFAULT).unwrap().waypoints().len(), 2);
        }
    }
}

#[test]
fn a_unit_larger_than_the_map_stands_nowhere() {
    let mut grid = Grid::new(70, 70).unwrap();
    for (width, height) in [(71, 1), (1, 71), (u32::MAX, 1), (1, u32::MAX), (u32::MAX, u32::MAX)] {
        let mover = grid.add_mover(Mover::new().size(width, height)).unwrap();
        grid.fill_solid(Rect::new(69, 69, 1, 1), false);
        let request = Request::new((0, 0), Goal::rect(EVERYWHERE)).mover(mover).escape(true);
        assert_eq!(
            grid.solve(&request.rule(Rule::permit(|_| true))).status(),
            Status::StartBlocked
        );
        assert_eq!(grid.nearest_free(mover, (5, 5)), None);
        for goal in [Goal::rect(EVERYWHERE).at_least(1e9), Goal::cells([(3, 3)]).within(2.0)] {
            let field = grid.flow_field(&FlowRequest::towards(goal).mover(mover)).unwrap();
            assert!(field.bounds().is_empty());
        }
    }
    grid.prepare();
    let mut scene = Scene::new(World::parse(".../..."));
    let unit = scene.add(Unit { size: (3, 2), ..Unit::default() });
    let question = ModelRequest::new(Cell::new(0, 0), ModelGoal::Cell(Cell::new(0, 0)), unit);
    assert_eq!(question.check(&scene).cost(), Some(0.0));
}

#[test]
fn targets_at_the_other_end_of_the_coordinates_are_headed_for() {
    let (low, high) = (i32::MIN, i32::MAX);
    for (origin, far, start, end) in [(low, high, low, low + 69), (high - 69, low, high, high - 69)]
    {
        let grid = Grid::with_bounds(Rect::new(origin, origin, 70, 70)).unwrap();
        let target = || Goal::cells([(far, far)]);
        let cases = [
            (target(), Status::Partial, end),
            (Goal::rect(Rect::new(far, far, 1, 1)).within(1e9), Status::Partial, end),
            (Goal::predicate(|_| false).hint((far, far)), Status::Partial, end),
            (target().within(f64::INFINITY), Status::Found, start),
            (target().within(1e300).at_least(4e9), Status::Found, start),
            (Goal::cell((start, start)).at_least(f64::MAX), Status::Partial, end),
            (Goal::cell((start, start)).at_least(1e18), Status::Partial, end),
        ];
        for (goal, status, end) in cases {
            let request = Request::new((start, start), goal).partial(true);
            for method in [
                Method::Auto,
                Method::Dijkstra,
                Method::BestFirst,
                Method::Greedy,
                Method::WeightedAStar(1e300),
            ] {
                let route = grid.solve(&request.clone().method(method));
                let right = (status, Some(&Cell::new(end, end)));
                assert_eq!((route.status(), route.waypoints().last()), right, "{request:?}");
            }
        }
        assert_eq!(grid.nearest_free(MoverId::DEFAULT, (far, far)), Some(Cell::new(end, end)));
        let whole = Request::new((origin, origin), Goal::rect(EVERYWHERE)).area(EVERYWHERE);
        assert_eq!(grid.solve(&whole).cost(), Some(0.0));
    }
}

#[test]
fn a_total_too_large_to_hold_is_over_the_limit() {
    let mut grid = Grid::new(40, 3).unwrap();
    let mut mover = Mover::new();
    for name in 0..8 {
        let layer = grid.add_layer(&name.to_string()).unwrap();
        grid.fill_layer(layer, Rect::new(5, 0, 35, 3), true).unwrap();
        mover = mover.layer_cost(layer, MAX_WEIGHT);
    }
    let mover = grid.add_mover(mover).unwrap();
    for _ in 0..2 {
        for method in METHODS {
            let request = Request::new((0, 1), (39, 1)).mover(mover).method(method);
            assert_eq!(grid.solve(&request).limit(), Some(Limit::Overflow), "{method}");
            let partial = grid.solve(&request.partial(true));
            assert_eq!((partial.status(), partial.cost()), (Status::Partial, Some(4.0)));
            let group = Request::group([(0, 1), (39, 1)], (39, 1)).mover(mover).method(method);
            let mut solver = Solver::new();
            let routes = solver.solve(&grid, &[group.clone(), group.partial(true)]);
            let costs: Vec<_> = routes.iter().map(|route| route.cost()).collect();
            assert_eq!(costs, [None, Some(0.0), Some(4.0), Some(0.0)]);
        }
        grid.prepare();
    }
    let endless = Request::new((0, 0), (3, 0)).rule(Rule::cost(|_, _| f64::INFINITY));
    assert_eq!(grid.solve(&endless).limit(), Some(Limit::Overflow));
    assert!(grid.line_cost(mover, (0, 0), (39, 2)) > Some(1e12));
}

#[test]
fn a_cost_limit_includes_its_own_value() {
    let grid = World::parse("00.3").grid();
    for (goal, cost) in [(1, 0.0), (2, 1.0), (3, 4.0)] {
        let request = Request::new((0, 0), (goal, 0));
        assert_eq!(grid.solve(&request.clone().max_cost(cost)).cost(), Some(cost));
        assert_eq!(grid.solve(&request.max_cost(f64::INFINITY)).cost(), Some(cost));
    }
    assert_eq!(grid.solve(&Request::new((0, 0), (2, 0)).max_cost(0.0)).limit(), Some(Limit::Cost));
}

#[test]
fn a_request_that_makes_no_sense_says_why_and_spares_its_batch() {
    let (grid, mut other) = (Grid::new(9, 9).unwrap(), Grid::new(9, 9).unwrap());
    let (layer, mover) =
        (other.add_layer("trees").unwrap(), other.add_mover(Mover::new().size(2, 2)).unwrap());
    let (to, cell, never) =
        (|goal| Request::new((0, 0), goal), || Goal::cell((8, 8)), || Goal::predicate(|_| false));
    let cases = [
        (to(cell()).mover(mover), Invalid::ForeignMover),
        (to(Goal::layer(layer)), Invalid::ForeignLayer),
        (to(cell()).rule(Rule::avoid(layer)), Invalid::ForeignLayer),
        (to(cell().within(f64::NAN)), Invalid::Distance),
        (to(cell().at_least(-1.0)), Invalid::Distance),
        (to(cell().at_least(3.0).within(2.0)), Invalid::MinAboveMax),
        (to(never().within(2.0)), Invalid::BandOnPredicate),
        (to(cell().hint((1, 1))), Invalid::HintWithoutPredicate),
        (to(never()).partial(true), Invalid::PartialWithoutHint),
        (to(cell()).max_cost(f64::NAN), Invalid::MaxCost),
        (to(cell()).method(Method::Bounded(0.9)), Invalid::Factor),
        (to(cell()).method(Method::WeightedAStar(f64::NAN)), Invalid::Factor),
        (to(never()).method(Method::Jump), Invalid::CannotJump),
        (
            to(cell()).method(Method::Dijkstra).rule(Rule::estimate(|_| 0.0)),
            Invalid::EstimateWithDijkstra,
        ),
        (to(cell()).rule(Rule::occupation(|_| 0.0, f64::NAN, 1.0)), Invalid::RuleParameter),
        (
            to(cell()).rule(Rule::cost(|step, cost| cost - f64::from(step.to.x))),
            Invalid::CallbackCost,
        ),
        (to(cell()).rule(Rule::cost(|_, _| f64::NAN)).partial(true), Invalid::CallbackCost),
        (
            to(cell()).rule(Rule::estimate(|at| f64::from(3 - at.x))).method(Method::AStar),
            Invalid::CallbackCost,
        ),
    ];
    let mut solver = Solver::with_threads(1).unwrap();
    for (request, why) in cases {
        let refusal = (why != Invalid::CallbackCost).then_some(Error::Invalid(why));
        assert_eq!(request.validate(&grid).err(), refusal);
        let routes = solver.solve(&grid, &[request, to(cell())]);
        let outcomes: Vec<_> =
            routes.iter().map(|route| (route.status(), route.invalid())).collect();
        assert_eq!(outcomes, [(Status::Invalid, Some(why)), (Status::Found, None)]);
    }
}

/// Columns joined at alternate ends: one path through every open cell.
fn serpentine(side: u32) -> Grid {
    let tile = |Cell { x, y }| {
        let gap = if x % 4 == 1 { side as i32 - 1 } else { 0 };
        if x % 2 == 1 && y != gap { Tile::SOLID } else { Tile::OPEN }
    };
    Grid::from_fn(Rect::new(0, 0, side, side), tile).unwrap()
}

fn rows(count: i32) -> Vec<Request<'static>> {
    (0..count).map(|n| Request::new((0, n % 20), (2 + n % 5 * 2, n % 17))).collect()
}

fn one_by_one(grid: &Grid, requests: &[Request]) -> Vec<Route> {
    requests.iter().map(|request| grid.solve(request)).collect()
}

#[track_caller]
fn check_batch(solver: &mut Solver, grid: &Grid, requests: &[Request]) {
    let routes = solver.solve(grid, requests).iter().map(|route| route.to_route());
    assert!(routes.eq(one_by_one(grid, requests)));
}

#[test]
fn sixty_four_threads_answer_as_one_does() {
    let mut solver = Solver::with_threads(64).unwrap();
    for count in [1, 63, 500] {
        check_batch(&mut solver, &serpentine(20), &rows(count));
    }
}

#[test]
fn the_grid_and_the_solver_outlive_a_panicking_callback() {
    let (mut grid, requests) = (serpentine(20), rows(40));
    let right = one_by_one(&grid, &requests);
    let fails = |at: Cell| at.x > 3 && panic!("the callback fails");
    let faulty = [
        Request::new((0, 0), Goal::predicate(fails)),
        Request::new((0, 0), (18, 0)).rule(Rule::filter(move |step| !fails(step.to))),
    ];
    for (threads, faulty) in [1, 3].into_iter().zip(faulty) {
        let mut solver = Solver::with_threads(threads).unwrap();
        let batch = [&requests[..20], std::slice::from_ref(&faulty), &requests[20..]].concat();
        assert!(catch_unwind(AssertUnwindSafe(|| solver.solve(&grid, &batch).len())).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| grid.solve(&faulty))).is_err());
        let paste = || grid.paste(EVERYWHERE, |at| Tile { solid: !fails(at), weight: 2.0 });
        assert!(catch_unwind(AssertUnwindSafe(paste)).is_err());
        assert_eq!(one_by_one(&grid, &requests), right);
        check_batch(&mut solver, &grid, &requests);
    }
}

#[test]
fn a_callback_may_use_rayon_and_search() {
    let (mut grid, inner) = (serpentine(20), rows(3));
    grid.set_solid((19, 0), true).unwrap();
    let is_goal = |at: Cell| {
        let nested = Solver::new().solve(&grid, &inner).len();
        let sum: i32 = (0..at.y).into_par_iter().map(|_| 1).sum();
        nested == 3 && grid.find_path((0, 0), at).cost() == Some(sum.into()) && sum == 6
    };
    let requests = vec![Request::new((0, 0), Goal::predicate(is_goal)); 12];
    assert_eq!(grid.solve(&requests[0]).cost(), Some(6.0));
    for mut solver in
        [Solver::new(), Solver::with_threads(1).unwrap(), Solver::with_threads(3).unwrap()]
    {
        assert!(solver.solve(&grid, &requests).iter().all(|route| route.cost() == Some(6.0)));
    }
}

#[test]
#[ignore = "a path of two million steps: too slow for every run"]
fn the_longest_path_of_a_large_maze_is_exact() {
    let mut grid = serpentine(2048);
    let (request, steps) = (Request::new((0, 0), (2046, 0)), 1024 * 2047 + 2046);
    for weight in [1.0, 0.0, 0.125, 120_000.0] {
        grid.fill_weight(EVERYWHERE, weight).unwrap();
        for method in [Method::Auto, Method::AStar] {
            let route = grid.solve(&request.clone().method(method));
            assert_eq!(route.cost(), Some(f64::from(weight) * steps as f64));
            assert_eq!(
                (route.steps().count(), route.first_break(&grid, MoverId::DEFAULT, 0)),
                (steps, None)
            );
        }
    }
    grid.fill_weight(EVERYWHERE, MAX_WEIGHT).unwrap();
    assert_eq!(grid.solve(&request).limit(), Some(Limit::Overflow));
    grid.fill_weight(EVERYWHERE, 1.0).unwrap();
    grid.prepare();
    let route = grid.solve(&request);
    assert_eq!(route.cost(), Some(steps as f64));
    assert_eq!(route.smooth(&grid, MoverId::DEFAULT).unwrap().waypoints(), route.waypoints());
}

#[test]
#[ignore = "a million requests: too slow for every run"]
fn a_million_requests_come_back_in_order() {
    check_batch(&mut Solver::new(), &serpentine(20), &rows(1_000_000));
}
