//! Jumping along cliffs, over them and into them.

use gridswarm::{Cell, Corners, Grid, Method, Mover, Rect, Request, Route, Solver};

use crate::reference::{Climbing, Random, Scene, Unit, World, close, seeds};

/// Raises a plateau or digs a pit: round, square or rough.
fn reshape(scene: &mut Scene, random: &mut Random) {
    let (centre, radius) = (random.cell(scene.world.bounds), random.between(1, 14));
    let (height, shape) = (random.pick(&[-2.0, 1.0, 1.0, 2.0, 3.0]), random.below(4));
    let (side, before) = (2 * radius as u32 + 1, scene.world.terrain.clone());
    scene.set_heights(
        Rect::new(centre.x - radius, centre.y - radius, side, side),
        |Cell { x, y }| {
            let is_inside = match shape {
                0 => true,
                1 => random.chance(0.3),
                _ => (x - centre.x).pow(2) + (y - centre.y).pow(2) <= radius * radius,
            };
            if is_inside { height } else { before.height(x.into(), y.into()) as f32 }
        },
    );
}

#[test]
fn jumps_are_exact_both_ways_under_every_rule_while_cliffs_change() {
    let mut solver = Solver::with_threads(1).unwrap();
    for (mut random, corners) in seeds(32).zip(Corners::ALL.into_iter().cycle()) {
        let (width, height) = random.pick(&[(72, 30), (30, 72), (24, 24)]);
        let mut scene = Scene::new(World::open(Rect::new(0, 0, width, height)));
        let (max_climb, max_drop) =
            random.pick(&[(Some(1.0), None), (None, Some(1.0)), (Some(0.0), Some(2.0))]);
        let climbing = Climbing { max_climb, max_drop, ..Climbing::default() };
        let size = random.pick(&[(1, 1), (1, 1), (2, 2)]);
        let unit = scene.add(Unit { corners, size, climbing, ..Unit::default() });
        for round in 0..3 {
            for _ in 0..4 {
                reshape(&mut scene, &mut random);
                scene.fill_solid(random.rect(scene.world.bounds, 4), true);
            }
            match round {
                1 => scene.grid.prepare(),
                2 => scene.fill_weight(random.rect(scene.world.bounds, 12), 2.0),
                _ => {}
            }
            let (walker, mover) = (scene.walker(unit), scene.mover(unit));
            let mut places: Vec<_> = (0..40).map(|_| scene.place(&mut random, unit)).collect();
            places.retain(|&place| walker.stands(place));
            let (hub, jump) =
                (places[0], |one: Request<'static>| one.mover(mover).method(Method::Jump));
            let check = |route: Route, right: Option<f64>| {
                let walked = route.cost().and_then(|_| walker.walk(&Vec::from_iter(route.cells())));
                assert_eq!(
                    (route.cost().is_some(), walked.is_some()),
                    (right.is_some(), right.is_some())
                );
                let mut costs = route.cost().into_iter().chain(walked);
                assert!(costs.all(|cost| close(cost, right.unwrap())), "{route:?} for {right:?}");
            };
            let (outwards, inwards) = (walker.costs_from(hub), walker.costs_to([hub]));
            for &goal in &places {
                check(scene.grid.solve(&jump(Request::new(hub, goal))), outwards.get(goal));
            }
            // A group is searched from its goal.
            for starts in places.chunks(4) {
                let routes =
                    solver.solve(&scene.grid, &[jump(Request::group(starts.iter().copied(), hub))]);
                for (route, &start) in routes.iter().zip(starts) {
                    check(route.to_route(), inwards.get(start));
                }
            }
        }
        scene.grid.validate();
    }
}

#[test]
fn a_cliff_that_cannot_be_climbed_costs_a_search_what_a_wall_does() {
    let (mut hilly, mut walled) = (Grid::new(200, 200).unwrap(), Grid::new(200, 200).unwrap());
    let obstacle = Rect::new(60, 20, 80, 160);
    hilly.fill_height(obstacle, 2.0).unwrap();
    walled.fill_solid(obstacle, true);
    let [round_cliff, round_wall] = [hilly, walled].map(|mut grid| {
        let mover = grid.add_mover(Mover::new().max_climb(1.0)).unwrap();
        let route = grid.solve(&Request::new((10, 100), (190, 110)).mover(mover));
        (route.cost(), route.stats().expanded)
    });
    assert_eq!(round_cliff, round_wall);
}
