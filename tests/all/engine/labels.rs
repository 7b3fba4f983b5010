//! Hub labels against the naive model, on ground as it was labelled and after edits.

use gridswarm::{
    Budget, Cell, Corners, Grid, IndexOptions, Invalid, Method, Metric, Mover, MoverId, Rect,
    Request, RequestQueue, Solver,
};

use crate::reference::{ModelRequest, Random, Scene, Unit, World, seeds};

/// Even ground with specks, or blocks, or both, and a unit of any size and corner rule.
pub fn even_scene(random: &mut Random) -> (Scene, usize) {
    let (width, height) = random.pick(&[(24, 20), (70, 40), (20, 140), (135, 30)]);
    let bounds = Rect::new(random.between(-50, 50), random.between(-50, 50), width, height);
    let mut scene = Scene::new(World::open(bounds));
    for _ in 0..random.pick(&[1, 4, 30, 90]) {
        let side = random.pick(&[1, 1, 2, 5, 12]);
        scene.fill_solid(random.rect(bounds, side), true);
    }
    let (size, corners) =
        (random.pick(&[(1, 1), (1, 1), (2, 2), (1, 3)]), random.pick(&Corners::ALL));
    let unit = scene.add(Unit { size, corners, ..Unit::default() });
    (scene, unit)
}

pub fn label(grid: &mut Grid) {
    let options = IndexOptions::new().labels(true).max_bytes(1 << 26);
    grid.install_index(grid.build_index(&options).unwrap()).unwrap();
}

/// Judges some trips, and counts those that the labels answered.
fn check_trips(random: &mut Random, scene: &Scene, unit: usize, count: usize) -> usize {
    let by_labels = |_: &usize| {
        let mut question = ModelRequest::plain(random, scene, unit);
        question.max_cost = random.chance(0.1).then_some(25.0);
        question.area = random.chance(0.1).then(|| random.rect(scene.world.bounds, 90));
        let route = scene.grid.solve(&question.request(scene));
        question.judge(scene).check(Method::Auto, &route);
        route.stats().method == Some(Method::Labels)
    };
    (0..count).filter(by_labels).count()
}

#[test]
fn they_give_the_cheapest_path_under_every_corner_rule_and_size() {
    let (mut answered, mut asked) = (0, 0);
    for mut random in seeds(60) {
        let (mut scene, unit) = even_scene(&mut random);
        if random.chance(0.3) {
            scene.fill_weight(scene.world.bounds, random.pick(&[0.25, 7.0]));
        }
        label(&mut scene.grid);
        assert!(scene.grid.has_labels(scene.mover(unit)));
        (answered, asked) = (answered + check_trips(&mut random, &scene, unit, 12), asked + 12);
    }
    assert!(2 * answered > asked, "{answered} of {asked}");
}

/// This has the paths with one turn, at a jump point of one end alone.
#[test]
fn they_join_every_pair_of_positions_as_a_search_does() {
    for mut random in seeds(24) {
        let bounds = Rect::new(0, 0, 11, 9);
        let mut plain = Grid::with_bounds(bounds).unwrap();
        (0..random.pick(&[1, 3, 12, 25]))
            .for_each(|_| plain.set_solid(random.cell(bounds), true).unwrap());
        let mover = plain.add_mover(Mover::new().corners(random.pick(&Corners::ALL))).unwrap();
        let mut labelled = plain.clone();
        label(&mut labelled);
        for (from, to) in bounds.cells().flat_map(|from| bounds.cells().map(move |to| (from, to))) {
            let request = Request::new(from, to).mover(mover);
            let route = labelled.solve(&request);
            assert_eq!(route.cost(), plain.solve(&request.method(Method::Dijkstra)).cost());
            assert_eq!(route.stats().method == Some(Method::Labels), route.cost().is_some());
            assert_eq!(route.first_break(&plain, mover, 0), None);
        }
    }
}

#[test]
fn no_edit_makes_an_answer_wrong_and_a_restored_grid_gives_the_same() {
    let (mut answered, mut ended) = (0, 0);
    for mut random in seeds(30) {
        let (mut scene, unit) = even_scene(&mut random);
        label(&mut scene.grid);
        for round in 0..5 {
            let rect = random.rect(scene.world.bounds, 5);
            match round {
                0 | 1 => scene.fill_solid(rect, true),
                2 => scene.fill_weight(rect, random.pick(&[3.0, 3.0, 0.5, 0.0])),
                3 => scene.fill_solid(random.rect(scene.world.bounds, 30), false),
                _ => _ = scene.edit(&mut random),
            }
            let (mover, restored) = (scene.mover(unit), Grid::restore(&scene.grid.save()).unwrap());
            assert!(scene.grid.has_labels(mover) || round > 2);
            assert_eq!(restored.has_labels(mover), scene.grid.has_labels(mover));
            ended += usize::from(!scene.grid.has_labels(mover));
            answered += check_trips(&mut random, &scene, unit, 4);
            let request = ModelRequest::plain(&mut random, &scene, unit).request(&scene);
            assert_eq!(restored.solve(&request), scene.grid.solve(&request));
        }
    }
    assert!(answered > 100 && ended > 10, "{answered} and {ended}");
}

fn walled() -> Grid {
    let mut grid = Grid::new(64, 64).unwrap();
    grid.fill_solid(Rect::new(30, 0, 1, 60), true);
    grid
}

#[test]
fn they_outlast_a_building_and_a_removable_layer_but_not_a_new_gap() {
    let (mut grid, request) = (walled(), Request::new((5, 5), (60, 5)));
    let method = |grid: &Grid| grid.solve(&request).stats().method;
    let (gate, door) = (grid.add_layer("gate").unwrap(), Rect::new(30, 5, 1, 1));
    let old = grid.build_index(&IndexOptions::new().labels(true)).unwrap();
    grid.install_index(old.clone()).unwrap();
    for solid in [true, false] {
        grid.fill_solid(Rect::new(30, 60, 1, 2), solid);
        assert_eq!(method(&grid) == Some(Method::Labels), !solid);
    }
    grid.fill_layer(gate, door, true).unwrap();
    grid.install_index(
        grid.build_index(&IndexOptions::new().labels(true).removable(gate)).unwrap(),
    )
    .unwrap();
    assert!(method(&grid) != Some(Method::Labels) && grid.solve(&request).cost() > Some(100.0));
    grid.fill_solid(door, false);
    assert_eq!((method(&grid), grid.solve(&request).cost()), (Some(Method::Labels), Some(55.0)));
    grid.install_index(old).unwrap();
    assert!(grid.is_prepared(MoverId::DEFAULT) && !grid.has_labels(MoverId::DEFAULT));
}

#[test]
fn they_are_left_out_where_they_do_not_suit_or_fit() {
    let mut grid = walled();
    let movers = [Mover::new().metric(Metric::Chebyshev), Mover::new().max_climb(1.0)];
    let movers = movers.map(|mover| grid.add_mover(mover).unwrap());
    label(&mut grid);
    assert!(movers.iter().all(|&mover| grid.is_prepared(mover) && !grid.has_labels(mover)));
    let refused = grid.solve(&Request::new((0, 0), (1, 1)).method(Method::Labels));
    assert_eq!(refused.invalid(), Some(Invalid::LabelsAsMethod));

    let (bounds, mut random) = (Rect::new(0, 0, 96, 96), Random::new(4));
    let mut grid = Grid::with_bounds(bounds).unwrap();
    (0..1200).for_each(|_| grid.set_solid(random.cell(bounds), true).unwrap());
    let options = IndexOptions::new().labels(true);
    for (options, cap, fits) in [
        (options.clone(), 64 * 96 * 96, false),
        (options.clone().max_bytes(1_500_000), 1_500_000, false),
        (options.max_bytes(1 << 24), 1 << 24, true),
    ] {
        grid.install_index(grid.build_index(&options).unwrap()).unwrap();
        assert!(grid.is_prepared(MoverId::DEFAULT) && grid.index_memory() <= cap);
        assert_eq!(grid.has_labels(MoverId::DEFAULT), fits);
    }
}

#[test]
fn they_are_the_same_on_any_number_of_threads_and_in_a_queue() {
    let (bounds, mut random) = (Rect::new(0, 0, 120, 90), Random::new(6));
    let mut grid = Grid::with_bounds(bounds).unwrap();
    (0..150).for_each(|_| grid.fill_solid(random.rect(bounds, 5), true));
    let mut trip = |_| -> (Cell, Cell) { (random.cell(bounds), random.cell(bounds)) };
    let requests: Vec<_> =
        (0..60).map(&mut trip).map(|(from, to)| Request::new(from, to)).collect();
    let answers = [1, 2, 5].map(|threads| {
        let mut solver = Solver::with_threads(threads).unwrap();
        solver.install(|| label(&mut grid));
        (grid.index_memory(), solver.solve(&grid, &requests).clone())
    });
    assert!(answers.iter().all(|answer| *answer == answers[0]));
    for (request, route) in requests.iter().zip(&answers[0].1) {
        let (mut queue, mut solver) = (RequestQueue::new(), Solver::new());
        let ticket = queue.submit(request.clone()).unwrap();
        let done = queue.run_until(ticket, &mut solver, &grid, &(), Budget::work(3)).unwrap();
        assert_eq!(done.routes(), [route.to_route()]);
    }
    assert!(answers[0].1.iter().any(|route| route.stats().method == Some(Method::Labels)));
}
