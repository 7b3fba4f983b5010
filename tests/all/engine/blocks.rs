//! Block search on maps many blocks wide, and paths that do not wander.

use gridswarm::{
    Cell, Charge, Corners, FlowRequest, Goal, Grid, Invalid, Method, Metric, Mover, Rect, Request,
    Rule, Solver, Status, Tile,
};

use crate::reference::{
    ModelGoal, ModelRequest, ModelRule, Random, Scene, Unit, World, close, seeds,
};

#[test]
fn every_goal_and_option_is_exact_across_many_blocks() {
    for mut random in seeds(40) {
        let mut scene = Scene::sized(&mut random, 100, 80);
        for round in 0..4 {
            if round == 2 {
                scene.grid.prepare();
            }
            let unit = scene.add_random(&mut random);
            let mut question = ModelRequest::random(&mut random, &scene, unit);
            question.rules.extend(random.chance(0.3).then(|| ModelRule::Avoid(random.below(2))));
            let route = scene.grid.solve(&question.request(&scene).method(Method::Blocks));
            question.judge(&scene).check(Method::Blocks, &route);
        }
    }
}

#[test]
fn costs_too_far_apart_for_a_narrow_sweep_stay_exact() {
    for mut random in seeds(8) {
        let mut world = World::open(Rect::new(-9, 4, 70, 50));
        let palette = random.pick(&[[1.0, 1e6], [1e-3, 900.0], [0.0, 1e6], [1e-7, 1.0]]);
        for tile in &mut world.tiles {
            *tile = Tile {
                solid: random.chance(0.1),
                weight: palette[usize::from(random.chance(0.6))],
            };
        }
        let mut scene = Scene::new(world);
        for corners in Corners::ALL {
            let unit = scene.add(Unit { corners, ..Unit::default() });
            let question = ModelRequest::plain(&mut random, &scene, unit);
            let route = scene.grid.solve(&question.request(&scene).method(Method::Blocks));
            question.judge(&scene).check(Method::Blocks, &route);
        }
        let start = scene.place(&mut random, 0);
        let field = scene.grid.flow_field(&FlowRequest::from_start(start)).unwrap();
        let exact = scene.walker(0).costs_from(start);
        for cell in scene.world.cells().filter(|_| scene.walker(0).stands(start)).take(3500) {
            match (field.cost(cell), exact.get(cell)) {
                (Some(cost), Some(exact)) => assert!(close(cost, exact), "{cost} {exact}"),
                (cost, exact) => assert_eq!(cost, exact),
            }
        }
    }
}

#[test]
fn a_group_that_avoids_cells_shares_a_search_and_each_start_may_leave_its_own() {
    let mut shared = 0;
    for mut random in seeds(20) {
        let mut scene = Scene::sized(&mut random, 60, 50);
        let unit = scene.add_random(&mut random);
        let question = ModelRequest {
            rules: vec![ModelRule::Avoid(0)],
            partial: random.chance(0.3),
            ..ModelRequest::plain(&mut random, &scene, unit)
        };
        let starts: Vec<_> = (0..8).map(|_| scene.place(&mut random, unit)).collect();
        let avoided =
            scene.world.cells().filter(|&cell| scene.grid.in_layer(scene.layers[0], cell));
        let listed = ModelRequest { rules: Vec::new(), ..question.clone() }
            .group(&scene, &starts)
            .avoid_cells(avoided);
        let mut solver = Solver::with_threads(1).unwrap();
        for request in [question.group(&scene, &starts), listed] {
            let routes = solver.solve(&scene.grid, &[request]);
            let mut alone = 0;
            for (route, &start) in routes.iter().zip(&starts) {
                let question = ModelRequest { start, ..question.clone() };
                question.judge(&scene).check(Method::Auto, &route);
                alone += scene.grid.solve(&question.request(&scene)).work();
            }
            shared += usize::from(routes.iter().map(|route| route.work()).sum::<u64>() < alone);
        }
    }
    assert!(shared > 10, "{shared}");
}

#[test]
fn auto_jumps_over_even_ground_and_takes_blocks_elsewhere() {
    let method = |tile: fn(f64) -> Tile| {
        let mut grid =
            Grid::from_fn(Rect::new(0, 0, 200, 200), |cell| tile(Random::at(1, cell).fraction()))
                .unwrap();
        grid.fill_solid(Rect::new(100, 20, 1, 160), true);
        [(0, 100), (190, 100)]
            .into_iter()
            .for_each(|(x, y)| grid.fill_solid(Rect::new(x, y, 10, 10), false));
        grid.find_path((5, 105), (195, 105)).stats().method
    };
    assert_eq!(method(|_| Tile::OPEN), Some(Method::Jump));
    assert_eq!(method(|odds| Tile::weighted(1.0 + odds as f32)), Some(Method::Blocks));
    assert_eq!(
        method(|odds| if odds < 0.25 { Tile::SOLID } else { Tile::OPEN }),
        Some(Method::Blocks)
    );
}

#[test]
fn a_cheap_cell_in_a_far_corner_adds_little_work() {
    let mut grid = Grid::from_fn(Rect::new(0, 0, 300, 300), |cell| {
        let pillar = Random::at(2, Cell::new(cell.x / 5, cell.y / 5)).chance(0.1);
        if pillar && cell.x > 10 && cell.x < 290 { Tile::SOLID } else { Tile::OPEN }
    })
    .unwrap();
    let before = grid.find_path((5, 100), (295, 200));
    grid.set_weight((0, 0), 0.5).unwrap();
    let after = grid.find_path((5, 100), (295, 200));
    assert_eq!(after.cost(), before.cost());
    assert!(after.work() < before.work() * 3 / 2, "{} against {}", after.work(), before.work());
}

#[test]
fn only_a_step_callback_rules_blocks_out() {
    let grid = Grid::new(64, 64).unwrap();
    let invalid = |rule| {
        grid.solve(&Request::new((0, 0), (60, 9)).rule(rule).method(Method::Blocks)).invalid()
    };
    assert_eq!(invalid(Rule::filter(|_| true)), Some(Invalid::CannotUseBlocks));
    assert_eq!(invalid(Rule::estimate(|_| 1.0)), None);
    assert_eq!(invalid(Rule::estimate(|_| f64::NAN)), Some(Invalid::CallbackCost));
}

#[test]
fn a_guess_that_is_too_high_does_not_put_a_path_over_its_cost_limit() {
    let request = Request::new((0, 0), (60, 0)).rule(Rule::estimate(|_| 1e3)).max_cost(70.0);
    let route = Grid::new(64, 4).unwrap().solve(&request.method(Method::Blocks));
    assert_eq!((route.status(), route.cost()), (Status::Found, Some(60.0)));
}

#[test]
fn a_predicate_is_asked_once_about_each_position() {
    let grid = Grid::from_fn(Rect::new(0, 0, 90, 90), |cell| {
        Tile::weighted(1.0 + 6.0 * Random::at(3, cell).fraction() as f32)
    })
    .unwrap();
    let asked = std::sync::Mutex::new(Vec::new());
    let goal = Goal::predicate(|cell| {
        asked.lock().unwrap().push((cell.x, cell.y));
        false
    });
    assert_eq!(grid.solve(&Request::new((40, 40), goal)).status(), Status::Unreachable);
    let mut asked = asked.lock().unwrap().clone();
    asked.sort_unstable();
    assert!(asked.len() == 90 * 90 && asked.array_windows().all(|[one, next]| one != next));
}

#[test]
fn an_escape_onto_free_ground_pays_half_the_weight_of_its_start() {
    for (weight, max_cost, cost) in [(1.0, 0.0, None), (2.25, 1.5, Some(1.125))] {
        let tile = |cell: Cell| {
            if cell.x == 0 { Tile { solid: true, weight } } else { Tile::weighted(0.0) }
        };
        let mut grid = Grid::from_fn(Rect::new(0, 0, 3, 1), tile).unwrap();
        let mover = grid.add_mover(Mover::new().charge(Charge::Mean)).unwrap();
        let request = Request::new((0, 0), (2, 0)).mover(mover).escape(true).max_cost(max_cost);
        assert_eq!(grid.solve(&request.method(Method::Blocks)).cost(), cost);
    }
}

#[test]
fn an_escape_from_the_edge_of_a_block_reads_no_landmarks() {
    let mut grid = Grid::new(64, 32).unwrap();
    grid.fill_solid(Rect::new(0, 15, 64, 1), true);
    grid.set_solid((20, 15), false).unwrap();
    let plain = grid.clone();
    grid.prepare();
    for (x, goal) in (1..19).flat_map(|x| [(x, (16, 10)), (x, (16, 20))]) {
        let request = Request::new((x, 15), goal).escape(true).method(Method::Blocks);
        for request in [request.clone(), request.rule(Rule::estimate(|_| 0.0))] {
            assert_eq!(grid.solve(&request).cost(), plain.solve(&request).cost());
        }
    }
}

const EXACT: [Method; 4] = [Method::Auto, Method::AStar, Method::Dijkstra, Method::Blocks];

#[test]
fn no_method_zigzags_over_open_ground() {
    for mut random in seeds(12) {
        let mut grid = Grid::new(150, 60).unwrap();
        grid.fill_weight(grid.bounds(), random.pick(&[1.0, 0.0, 2.5])).unwrap();
        for (corners, metric) in Corners::ALL.into_iter().flat_map(|c| Metric::ALL.map(|m| (c, m)))
        {
            let mover = grid.add_mover(Mover::new().corners(corners).metric(metric)).unwrap();
            let request =
                Request::new(random.cell(grid.bounds()), random.cell(grid.bounds())).mover(mover);
            let ruled = request.clone().rule(Rule::filter(|_| true));
            for request in EXACT.map(|method| request.clone().method(method)).iter().chain([&ruled])
            {
                let route = grid.solve(request);
                assert!(route.waypoints().len() <= 3, "{request:?}: {:?}", route.waypoints());
            }
        }
    }
}

#[test]
fn a_path_keeps_close_to_a_rock_and_crosses_free_ground_once() {
    let mut scene = Scene::new(World::open(Rect::new(0, 0, 40, 15)));
    let king = scene.add(Unit { metric: Metric::Chebyshev, ..Unit::default() });
    scene.fill_solid(Rect::new(31, 7, 1, 1), true);
    let question = ModelRequest::new(Cell::new(0, 7), ModelGoal::Cell(Cell::new(39, 7)), king);
    for method in EXACT {
        let route = scene.grid.solve(&question.request(&scene).method(method));
        assert_eq!(route.cost(), Some(39.0));
        assert!(route.waypoints().len() <= 5, "{method}: {:?}", route.waypoints());
    }
    scene.fill_solid(scene.world.bounds, false);
    scene.fill_weight(scene.world.bounds, 50.0);
    scene.fill_weight(Rect::new(0, 3, 40, 9), 0.0);
    for method in EXACT {
        let route = scene.grid.solve(&Request::new((2, 0), (37, 14)).method(method));
        assert_eq!(route.cost(), Some(250.0));
        assert!(route.steps().count() <= 42, "{method}: {:?}", route.waypoints());
    }
}

#[test]
fn asking_for_less_than_the_cheapest_path_never_takes_more_work() {
    let (bounds, mut random) = (Rect::new(0, 0, 300, 300), Random::new(8));
    let mut grid = Grid::with_bounds(bounds).unwrap();
    (0..60).for_each(|_| grid.fill_solid(random.rect(bounds, 30), true));
    let trips: Vec<_> =
        (0..30).map(|_| Request::new(random.cell(bounds), random.cell(bounds))).collect();
    let answers = |grid: &Grid, method| -> Vec<_> {
        trips.iter().map(|trip| grid.solve(&trip.clone().method(method))).collect()
    };
    assert_eq!(answers(&grid, Method::BestFirst), answers(&grid, Method::Auto));
    (0..2000).for_each(|_| {
        grid.fill_weight(random.rect(bounds, 12), random.pick(&[1.0, 3.0, 6.0])).unwrap()
    });
    let (exact, greedy) = (answers(&grid, Method::Auto), answers(&grid, Method::BestFirst));
    assert_eq!(answers(&grid, Method::Bounded(1.5)), exact);
    for (exact, greedy) in exact.iter().zip(&greedy) {
        assert_eq!((greedy.status(), greedy.target()), (exact.status(), exact.target()));
        assert_eq!(greedy.first_break(&grid, gridswarm::MoverId::DEFAULT, 0), None);
        assert_eq!(greedy.waypoints().last(), exact.waypoints().last());
    }
    let [exact, greedy] =
        [exact, greedy].map(|all| all.iter().map(|route| route.work()).sum::<u64>());
    assert!(2 * greedy < exact, "{greedy} against {exact}");
    grid.prepare();
    assert_eq!(answers(&grid, Method::BestFirst), answers(&grid, Method::Auto));
}
