//! The prepared index: exact answers, and when it stays in use.

use gridswarm::{
    Budget, Cell, Corners, IndexOptions, Method, Mover, MoverId, Rect, Request, Solver,
};

use crate::reference::{ModelGoal, ModelRequest, ModelRule, Random, Scene, Unit, World, seeds};

#[test]
fn answers_stay_exact_through_any_edits() {
    let mut prepared = 0;
    for mut random in seeds(50) {
        let mut scene = Scene::random(&mut random);
        let units = [0, scene.add_random(&mut random)];
        let mut options = IndexOptions::new();
        if random.chance(0.5) {
            options = options.removable(random.pick(&scene.layers));
        }
        if random.chance(0.3) {
            options = options.max_bytes(random.below(40 * scene.world.tiles.len()));
        }
        let index = scene.grid.build_index(&options).unwrap();
        scene.grid.install_index(index.clone()).unwrap();
        for _ in 0..6 {
            let unit = random.pick(&units);
            let mut question = ModelRequest::random(&mut random, &scene, unit);
            question.rules.extend(random.chance(0.2).then(|| ModelRule::random(&mut random)));
            question.check(&scene);
            ModelRequest::plain(&mut random, &scene, unit).check(&scene);
            prepared += usize::from(scene.grid.is_prepared(scene.mover(unit)));
            scene.edit(&mut random);
            if random.chance(0.3) {
                scene.grid.install_index(index.clone()).unwrap();
            }
        }
    }
    assert!(prepared > 150);
}

/// Walls with a gap at alternate ends, which mislead an estimate by distance. They are layer 0.
fn switchbacks() -> Scene {
    let mut scene = Scene::new(World::open(Rect::new(0, 0, 80, 60)));
    for wall in 1..8 {
        let rect = Rect::new(10 * wall, 3 * (wall % 2), 1, 57);
        scene.fill_solid(rect, true);
        scene.fill_layer(0, rect, true);
    }
    scene
}

#[test]
fn an_index_saves_work_and_survives_building_and_demolition() {
    let (mut scene, mut random) = (switchbacks(), Random::new(1));
    let request = Request::new((1, 30), (78, 30)).method(Method::AStar);
    let before = scene.grid.solve(&request);
    scene.grid.prepare();
    let after = scene.grid.solve(&request);
    assert!(after.cost() == before.cost() && after.work() < before.work());
    let site = Rect::new(22, 20, 6, 6);
    for (solid, weight) in [(true, 1.0), (false, 1.0), (false, 9.0), (false, 1.0)] {
        scene.fill_solid(site, solid);
        scene.fill_weight(site, weight);
        assert!(scene.grid.is_prepared(MoverId::DEFAULT));
        ModelRequest::plain(&mut random, &scene, 0).check(&scene);
    }
    assert_eq!(scene.grid.solve(&request).stats(), after.stats());
}

#[test]
fn a_trip_and_its_return_are_searched_from_the_same_end() {
    let (mut scene, mut random) = (switchbacks(), Random::new(2));
    scene.grid.prepare();
    let same_search = (0..100).filter(|_| {
        let [one, other] = [(); 2].map(|()| scene.place(&mut random, 0));
        let [there, back] = [(one, other), (other, one)].map(|(from, to)| {
            let route = scene.grid.find_path(from, to);
            assert!(route.waypoints().first().is_none_or(|&first| first == from));
            route
        });
        assert_eq!(there.cost(), back.cost());
        there.waypoints().iter().eq(back.waypoints().iter().rev()) && there.waypoints().len() > 3
    });
    // Where landmarks on both sides bound a trip equally well, it is searched from its start.
    assert!(same_search.count() > 20);
}

#[test]
fn clearing_a_removable_layer_needs_no_mending() {
    let (mut scene, mut random) = (switchbacks(), Random::new(2));
    let unit = scene.add(Unit { size: (2, 2), blocked_by: vec![0], ..Unit::default() });
    let index = scene.grid.build_index(&IndexOptions::new().removable(scene.layers[0])).unwrap();
    scene.grid.install_index(index).unwrap();
    for wall in 1..4 {
        let gap = Rect::new(20 * wall, 30, 1, 2);
        scene.fill_solid(gap, false);
        scene.fill_layer(0, gap, false);
        for unit in [0, unit] {
            assert!(scene.grid.is_prepared(scene.mover(unit)));
            assert!(scene.grid.mend_index(Budget::work(0)));
            ModelRequest::plain(&mut random, &scene, unit).check(&scene);
        }
    }
}

#[test]
fn it_keeps_to_its_memory_cap_and_to_movers_that_want_it() {
    let mut grid = switchbacks().grid;
    let unwanted = grid.add_mover(Mover::new().size(2, 1).indexed(false)).unwrap();
    for (cap, fits) in [(0, false), (2_000, false), (30_000, true), (usize::MAX, true)] {
        grid.install_index(grid.build_index(&IndexOptions::new().max_bytes(cap)).unwrap()).unwrap();
        assert_eq!((grid.is_prepared(MoverId::DEFAULT), grid.is_prepared(unwanted)), (fits, false));
        assert!(grid.index_memory() <= cap.min(32 * 80 * 60));
    }
}

#[test]
fn it_is_the_same_on_any_number_of_threads() {
    let mut random = Random::new(5);
    let scene = Scene::sized(&mut random, 90, 70);
    let request =
        |_| ModelRequest::plain(&mut random, &scene, 0).request(&scene).method(Method::AStar);
    let requests: Vec<_> = (0..30).map(request).collect();
    let answers = [1, 2, 3, 8].map(|threads| {
        let (mut solver, mut grid) = (Solver::with_threads(threads).unwrap(), scene.grid.clone());
        solver.install(|| grid.prepare());
        (grid.index_memory(), solver.solve(&grid, &requests).clone())
    });
    assert!(answers.iter().all(|answer| *answer == answers[0] && answer.0 > 0));
}

#[test]
fn an_escape_from_a_cell_that_was_never_measured_is_exact() {
    for mut random in seeds(6) {
        let mut scene = switchbacks();
        let unit = scene.add(Unit { corners: random.pick(&Corners::ALL), ..Unit::default() });
        scene.grid.prepare();
        let (start, goal) = (Cell::new(10, random.between(4, 58)), Cell::new(3, 30));
        let (question, near) = (ModelRequest::new(start, ModelGoal::Cell(goal), unit), Some(45.0));
        for max_cost in [None, near] {
            ModelRequest { escape: true, max_cost, ..question.clone() }.check(&scene);
        }
    }
}
