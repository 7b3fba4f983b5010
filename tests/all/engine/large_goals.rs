//! Goals of many cells, wide bands, skipped targets and paths that only get near.

use std::collections::BTreeSet;

use gridswarm::{Cell, Goal, Grid, Limit, Method, Rect, Request, Solver, Status};

use crate::reference::{ModelGoal, ModelRequest, Random, Scene, Shape, World, seeds};

/// Open land of several sectors with a river down it, and woods and single trees in layer 0.
fn wooded(random: &mut Random) -> Scene {
    let mut scene = Scene::new(World::open(Rect::new(-70, 5, 200, 135)));
    let bounds = scene.world.bounds;
    scene.fill_solid(Rect::new(random.between(-60, 100), 5, 2, 135), true);
    for _ in 0..8 {
        scene.fill_solid(random.rect(bounds, 20), true);
    }
    let land = random.pick(&[bounds, Rect::new(100, 5, 30, 135), Rect::new(-70, 5, 40, 40)]);
    for _ in 0..random.between(1, 30) {
        let side = random.pick(&[1, 1, 1, 3]);
        scene.fill_layer(0, random.rect(land, side), true);
    }
    if random.chance(0.3) {
        scene.fill_layer(0, Rect::new(land.x + 20, 5, 1, 135), true);
    }
    scene
}

#[test]
fn wide_bands_round_many_targets_are_met_or_approached_as_the_model_says() {
    let (mut solver, mut statuses) = (Solver::new(), BTreeSet::new());
    for mut random in seeds(14) {
        let mut scene = wooded(&mut random);
        let unit = scene.add_random(&mut random);
        let trees: Vec<_> = scene.world.cells().filter(|&at| scene.world.in_layer(0, at)).collect();
        let share = random.pick(&[0.0, 0.5]);
        let (skipped, kept): (Vec<_>, Vec<_>) = trees.iter().partition(|_| random.chance(share));
        let (min, max) = random.pick(&[
            (None, None),
            (None, Some(1.5)),
            (None, Some(30.5)),
            (Some(14.0), Some(15.0)),
            (Some(45.0), None),
            (Some(400.0), None),
        ]);
        let aim = |shape| ModelGoal::Target { shape, min, max };
        let start = scene.place(&mut random, unit);
        let question = ModelRequest {
            partial: random.chance(0.8),
            max_cost: random.chance(0.15).then_some(30.0),
            ..ModelRequest::new(start, aim(Shape::Cells(kept)), unit)
        };
        let judge = question.judge(&scene);
        for shape in [Shape::Layer(0), Shape::Cells(trees.clone())] {
            let asked = ModelRequest { aim: aim(shape), ..question.clone() };
            let requests = [asked.request(&scene), asked.group(&scene, &[start, start])];
            let requests = requests.map(|request| request.skip_targets(skipped.iter().copied()));
            for route in solver.solve(&scene.grid, &requests) {
                judge.check(Method::Auto, &route);
                statuses.insert(route.status());
            }
        }
    }
    assert!(statuses.contains(&Status::Found) && statuses.contains(&Status::Partial));
}

#[test]
fn skipped_cells_fail_a_predicate_and_can_empty_a_target() {
    let grid = Grid::new(9, 1).unwrap();
    let skipping =
        |goal| grid.solve(&Request::new((0, 0), goal).skip_targets([(2, 0)]).partial(true));
    let even = Goal::predicate(|cell| cell.x > 0 && cell.x % 2 == 0).hint((8, 0));
    assert_eq!(skipping(even).target(), Some(Cell::new(4, 0)));
    assert_eq!(skipping(Goal::cells([(2, 0)])).status(), Status::Unreachable);
}

#[test]
fn a_partial_path_to_a_wood_behind_a_river_is_little_more_work_than_to_a_rectangle() {
    for wood in [Rect::new(532, 496, 32, 32), Rect::new(532, 0, 100, 1024)] {
        let mut grid = Grid::new(1024, 1024).unwrap();
        let trees = grid.add_layer("trees").unwrap();
        grid.fill_solid(Rect::new(512, 0, 4, 1024), true);
        grid.fill_layer(trees, wood, true).unwrap();
        let goals = [Goal::rect(wood), Goal::layer(trees), Goal::cells(wood.cells())];
        let routes =
            goals.map(|goal| grid.solve(&Request::new((502, 512), goal.within(1.5)).partial(true)));
        for route in &routes {
            assert_eq!((route.status(), route.cost()), (Status::Partial, Some(9.0)));
            assert!(route.work() <= 5 * routes[0].work(), "{}", route.work());
        }
    }
}

#[test]
fn what_a_walled_in_unit_costs_does_not_follow_the_map() {
    let work = |side: i32| {
        let mut grid = Grid::new(side as u32, side as u32).unwrap();
        grid.fill_solid(Rect::new(8, 8, 5, 5), true);
        grid.fill_solid(Rect::new(9, 9, 3, 3), false);
        let spots =
            (20..side).step_by(50).flat_map(|x| (20..side).step_by(50).map(move |y| (x, y)));
        let route = grid.solve(&Request::new((10, 10), Goal::cells(spots).within(1.5)));
        assert_eq!(route.status(), Status::Unreachable);
        route.work()
    };
    assert!(work(2048) <= 2 * work(256), "{} against {}", work(2048), work(256));
}

#[test]
fn a_stopped_search_gives_its_best_path_so_far_on_request() {
    let mut limits = Vec::new();
    for mut random in seeds(150) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let question = ModelRequest::random(&mut random, &scene, unit);
        let request = question.request(&scene).method(random.pick(&question.methods(&scene)));
        let most = random.below(60) as u64;
        let request =
            if random.chance(0.5) { request.max_work(most) } else { request.max_nodes(most) };
        let (plain, best) =
            (scene.grid.solve(&request), scene.grid.solve(&request.best_so_far(true)));
        if !matches!(plain.limit(), Some(Limit::Work | Limit::Nodes)) {
            assert_eq!(best, plain);
            continue;
        }
        assert_eq!(best.limit(), plain.limit());
        if best.status() == Status::Partial {
            assert_eq!(best.waypoints()[0], question.start);
            assert_eq!(best.first_break(&scene.grid, scene.mover(unit), 0), None);
            limits.extend(best.limit());
        } else {
            assert!(!scene.grid.can_stand(scene.mover(unit), question.start));
        }
    }
    assert!(limits.contains(&Limit::Work) && limits.contains(&Limit::Nodes));

    // Down a corridor, each node that is allowed brings the unit one step nearer.
    let grid = Grid::new(100, 1).unwrap();
    let request = Request::new((0, 0), (99, 0)).method(Method::AStar).max_nodes(10);
    let route = grid.solve(&request.best_so_far(true));
    assert_eq!(
        (route.waypoints(), route.cost()),
        (&[Cell::new(0, 0), Cell::new(10, 0)][..], Some(10.0))
    );
}
