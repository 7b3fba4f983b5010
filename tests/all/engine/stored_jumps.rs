//! Stored jumps against the naive model, on ground as it was prepared and after edits.

use gridswarm::{Budget, Corners, Grid, IndexOptions, Method, Rect, Request, Solver};

use crate::reference::{ModelRequest, Random, Scene, Unit, World, seeds};

/// Rooms, so that few extents hold the goal, on enough ground that the jumps outlast a few edits.
fn prepared_town(random: &mut Random, corners: Corners) -> (Scene, usize) {
    let (width, height) = random.pick(&[(200, 150), (97, 300)]);
    let bounds = Rect::new(random.between(-50, 50), random.between(-50, 50), width, height);
    let mut scene = Scene::new(World::open(bounds));
    let side = random.pick(&[16, 19, 23]);
    for room in bounds.cells().filter(|cell| cell.x % side == 0 && cell.y % side == 0) {
        let length = side as u32 - random.pick(&[3, 4, 8]);
        scene.fill_solid(Rect::new(room.x, room.y, length, 1), true);
        scene.fill_solid(Rect::new(room.x, room.y, 1, length), true);
    }
    (0..25).for_each(|_| scene.fill_solid(random.rect(bounds, 7), true));
    let size = random.pick(&[(1, 1), (1, 1), (2, 2)]);
    let unit = scene.add(Unit { size, corners, ..Unit::default() });
    scene.grid.prepare();
    (scene, unit)
}

fn trips(random: &mut Random, scene: &Scene, unit: usize) -> Vec<Request<'static>> {
    let mut trip = || ModelRequest::plain(random, scene, unit).request(scene);
    (0..40).map(|_| trip().method(Method::Jump)).collect()
}

#[test]
fn they_give_the_cheapest_path_across_edits_and_a_restored_grid_gives_the_same() {
    for (mut random, corners) in seeds(8).zip(Corners::ALL.into_iter().cycle()) {
        let (mut scene, unit) = prepared_town(&mut random, corners);
        let (requests, mut solver) = (trips(&mut random, &scene, unit), Solver::new());
        for _ in 0..4 {
            let question = ModelRequest::random(&mut random, &scene, unit);
            let route = scene.grid.solve(&question.request(&scene));
            question.judge(&scene).check(Method::Auto, &route);

            let (restored, plain) = (Grid::restore(&scene.grid.save()).unwrap(), scene.rebuilt());
            let routes = solver.solve(&scene.grid, &requests).clone();
            assert_eq!(solver.solve(&restored, &requests), &routes);
            for (request, route) in requests.iter().zip(routes.iter()) {
                let cheapest = plain.grid.solve(&request.clone().method(Method::Blocks)).cost();
                let [one, other] = [route.cost(), cheapest].map(|cost| cost.unwrap_or(-1.0));
                assert!((one - other).abs() < 1e-4, "{one} and {other}");
                assert_eq!(route.first_break(&scene.grid, scene.mover(unit), 0), None);
            }
            // Paths turn beside walls, so an edit there changes them.
            let turns: Vec<_> =
                routes.iter().flat_map(|route| route.waypoints().to_vec()).collect();
            let (turn, side) = (random.pick(&turns), random.pick(&[2, 3, 5]));
            let rect = Rect::new(turn.x - 1, turn.y - 1, side, side);
            match random.below(3) {
                0 => scene.fill_weight(rect, random.pick(&[0.25, 9.0])),
                kind => scene.fill_solid(rect, kind == 1),
            }
            scene.grid.mend_index(Budget::UNLIMITED);
            scene.grid.validate();
        }
    }
}

#[test]
fn they_spare_scans_until_much_has_changed_and_again_once_that_is_undone() {
    for corners in Corners::ALL {
        let mut random = Random::new(1);
        let (scene, unit) = prepared_town(&mut random, corners);
        let (requests, mut grid) = (trips(&mut random, &scene, unit), scene.grid);
        let scanned = |grid: &Grid| -> u64 {
            requests.iter().map(|request| grid.solve(request).stats().scanned).sum()
        };
        let at_first = scanned(&grid);
        grid.fill_weight(grid.bounds(), 1.001).unwrap();
        assert!(3 * scanned(&grid) > 4 * at_first, "{} and {at_first}", scanned(&grid));
        grid.fill_weight(grid.bounds(), 1.0).unwrap();
        assert_eq!(scanned(&grid), at_first);
    }
}

#[test]
fn they_keep_within_the_bytes_allowed() {
    let (Scene { mut grid, .. }, _) = prepared_town(&mut Random::new(2), Corners::Strict);
    let whole = grid.index_memory();
    for cap in (1..=8).map(|step| whole - step * whole / 64) {
        grid.install_index(grid.build_index(&IndexOptions::new().max_bytes(cap)).unwrap()).unwrap();
        assert!(grid.index_memory() <= cap);
    }
}
