//! Single requests against the model: every method, mover, goal, option and rule.

use std::collections::BTreeSet;

use gridswarm::{Cell, Corners, Limit, Method, Metric, Rect, Rule, Status};

use crate::reference::{
    ModelGoal, ModelRequest, ModelRule, Random, Scene, Shape, Unit, World, seeds,
};

#[test]
fn every_corner_rule_and_metric_finds_cheapest_paths_after_edits() {
    for mut random in seeds(24) {
        let mut scene = Scene::random(&mut random);
        for (corners, metric) in Corners::ALL.into_iter().flat_map(|c| Metric::ALL.map(|m| (c, m)))
        {
            let unit = scene.add(Unit { corners, metric, ..Unit::default() });
            scene.edit(&mut random);
            ModelRequest::plain(&mut random, &scene, unit).check(&scene);
        }
    }
}

#[test]
fn every_goal_and_option_is_answered_for_every_mover() {
    let mut statuses = BTreeSet::new();
    for mut random in seeds(100) {
        let mut scene = Scene::random(&mut random);
        for _ in 0..8 {
            let unit = scene.add_random(&mut random);
            scene.edit(&mut random);
            statuses.insert(ModelRequest::random(&mut random, &scene, unit).check(&scene).status());
        }
    }
    use Status::{Found, OutOfBounds, OverLimit, Partial, StartBlocked, Unreachable};
    assert_eq!(
        statuses,
        [Found, Partial, OutOfBounds, StartBlocked, OverLimit, Unreachable].into()
    );
}

#[test]
fn grids_of_several_blocks_are_searched_exactly() {
    for mut random in seeds(4) {
        let mut scene = Scene::sized(&mut random, 135, 70);
        for corners in Corners::ALL {
            let unit = scene.add(Unit { corners, ..Unit::default() });
            scene.edit(&mut random);
            ModelRequest::plain(&mut random, &scene, unit).check(&scene);
            ModelRequest::random(&mut random, &scene, unit).check(&scene);
        }
    }
}

#[test]
fn scans_that_are_cut_short_carry_on() {
    for mut random in seeds(4) {
        let (width, height) = random.pick(&[(1100, 3), (3, 1100)]);
        let mut scene = Scene::new(World::open(Rect::new(-500, -500, width, height)));
        for _ in 0..3 {
            scene.fill_solid(random.cell(scene.world.bounds).into(), true);
        }
        for corners in Corners::ALL {
            let unit = scene.add(Unit { corners, ..Unit::default() });
            ModelRequest::plain(&mut random, &scene, unit).check(&scene);
        }
    }
}

#[test]
fn rules_compose_in_order() {
    for mut random in seeds(50) {
        let mut scene = Scene::random(&mut random);
        for _ in 0..4 {
            let unit = scene.add_random(&mut random);
            let rules = (0..random.between(1, 3)).map(|_| ModelRule::random(&mut random)).collect();
            ModelRequest { rules, ..ModelRequest::random(&mut random, &scene, unit) }.check(&scene);
        }
    }
}

#[test]
fn an_estimate_that_is_never_too_high_keeps_the_search_exact() {
    for mut random in seeds(80) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let question =
            ModelRequest { area: None, ..ModelRequest::random(&mut random, &scene, unit) };
        let (judge, walker) = (question.judge(&scene), scene.walker(unit));
        let ends = scene.world.cells().filter(|&at| walker.stands(at) && judge.meets(at));
        let (left, salt) = (walker.costs_to(ends), random.bits());
        // It is far from consistent: neighbours guess anything from nothing to the whole.
        let guess = |at| left.get(at).unwrap_or(0.0) * Random::at(salt, at).fraction() * 0.999;
        for method in question.methods(&scene) {
            let request = question.request(&scene).method(method).rule(Rule::estimate(guess));
            if method != Method::Dijkstra {
                judge.check(method, &scene.grid.solve(&request));
            }
        }
    }
}

#[test]
fn limits_on_work_and_nodes_stop_a_search_or_change_nothing() {
    let mut stopped = [0; 2];
    for mut random in seeds(120) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let question = ModelRequest::random(&mut random, &scene, unit);
        let method = random.pick(&question.methods(&scene));
        let (judge, request) = (question.judge(&scene), question.request(&scene).method(method));
        let ample = scene.grid.solve(&request.clone().max_work(1 << 40).max_nodes(1 << 40));
        judge.check(method, &ample);
        let most = random.below(2 * ample.work() as usize + 1) as u64;
        let limited = [
            (Limit::Work, request.clone().max_work(most), ample.work()),
            (Limit::Nodes, request.max_nodes(most), ample.stats().generated),
        ];
        for (limit, request, needed) in limited {
            let route = scene.grid.solve(&request);
            if route.limit() == Some(limit) {
                assert_eq!((route.status(), route.waypoints()), (Status::OverLimit, &[][..]));
                assert!(most <= needed && route.work() <= ample.work(), "{route:?}");
                stopped[usize::from(limit == Limit::Nodes)] += 1;
            } else {
                assert_eq!(route, ample);
                assert!(limit == Limit::Nodes || route.stats().expanded <= most, "{route:?}");
            }
        }
    }
    assert!(stopped.iter().all(|&count| count > 5), "{stopped:?}");
}

#[test]
fn a_search_stops_soon_after_it_holds_its_most_nodes() {
    let grid = gridswarm::Grid::new(100, 100).unwrap();
    let flood = gridswarm::Request::new((0, 0), (99, 99)).method(Method::Dijkstra);
    for most in [0, 10, 1000] {
        let route = grid.solve(&flood.clone().max_nodes(most));
        assert_eq!((route.status(), route.limit()), (Status::OverLimit, Some(Limit::Nodes)));
        assert!((most..=most + 8).contains(&route.stats().generated), "{route:?}");
    }
}

#[test]
fn units_wider_or_taller_than_a_block_fit_where_the_model_says() {
    for (size, mut random) in
        [(64, 1), (65, 2), (66, 1), (130, 1), (1, 65), (2, 130)].into_iter().zip(seeds(6))
    {
        let (width, height) = if size.0 > size.1 { (200, 7) } else { (7, 200) };
        let mut scene = Scene::new(World::open(Rect::new(-9, -9, width, height)));
        let unit = scene.add(Unit { size, ..Unit::default() });
        for _ in 0..3 {
            scene.fill_solid(random.cell(scene.world.bounds).into(), true);
            let walker = scene.walker(unit);
            for at in scene.world.cells() {
                assert_eq!(scene.grid.can_stand(scene.mover(unit), at), walker.stands(at), "{at}");
            }
            ModelRequest::random(&mut random, &scene, unit).check(&scene);
        }
    }
}

#[test]
fn far_targets_and_wide_bands_are_measured_rightly() {
    for mut random in seeds(60) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let (start, reach) =
            (scene.place(&mut random, unit), random.pick(&[300, 20_000, 1_000_000]));
        let target = random.cell_near(start.into(), reach);
        let away = (f64::from(target.x - start.x)).hypot(f64::from(target.y - start.y));
        let low = (away + random.fraction() * 30.0 - 15.0).abs();
        let (low, high) = (Some(low), Some(low + random.fraction() * 3.0));
        let (min, max) = random.pick(&[(None, None), (None, low), (low, None), (low, high)]);
        let shape = random
            .pick(&[Shape::Cells(vec![target]), Shape::Rect(Rect::new(target.x, target.y, 3, 2))]);
        let question = ModelRequest::new(start, ModelGoal::Target { shape, min, max }, unit);
        ModelRequest { partial: random.chance(0.5), ..question }.check(&scene);
    }
}

#[test]
fn a_hint_breaks_ties_and_never_costs_an_exact_search_anything() {
    let scene = Scene::new(World::parse("........."));
    let passing = vec![Cell::new(1, 0), Cell::new(7, 0)];
    for (start, hint, end) in [(4, 0, 1), (4, 8, 7), (3, 8, 1), (5, 0, 7)] {
        let hint = Some(Cell::new(hint, 0));
        let aim = ModelGoal::Predicate { passing: passing.clone(), next_to: false, hint };
        let route = ModelRequest::new(Cell::new(start, 0), aim, 0).check(&scene);
        assert_eq!(route.target(), Some(Cell::new(end, 0)));
    }
    let aim = ModelGoal::Predicate { passing, next_to: true, hint: None };
    assert_eq!(ModelRequest::new(Cell::new(5, 0), aim, 0).check(&scene).cost(), Some(1.0));
}

#[test]
fn the_model_refuses_wrong_answers() {
    let scene = Scene::new(World::parse("...../..#../....."));
    let question = ModelRequest::new(Cell::new(0, 1), ModelGoal::Cell(Cell::new(4, 1)), 0);
    let (judge, request) = (question.judge(&scene), question.request(&scene));
    let wrong = [
        request.clone().rule(Rule::permit(|_| true)),
        request.clone().rule(Rule::filter(|step| !step.direction.is_diagonal())),
        request.clone().rule(Rule::cost(|_, cost| cost * 0.9999)),
        request.clone().max_cost(3.0),
        gridswarm::Request::new((0, 1), (4, 0)),
    ];
    judge.check(Method::Auto, &scene.grid.solve(&request));
    for route in wrong.map(|request| scene.grid.solve(&request)) {
        let check = std::panic::AssertUnwindSafe(|| judge.check(Method::Auto, &route));
        assert!(std::panic::catch_unwind(check).is_err(), "{route:?}");
    }
}

/// The judge also refuses a search that expands its cells over and over.
#[test]
fn steps_far_cheaper_than_usual_are_not_searched_over_and_over() {
    for (weight, mut random) in [1e-7, 1e-4].into_iter().cycle().zip(seeds(4)) {
        let mut world = World::open(Rect::new(0, 0, 60, 40));
        for tile in &mut world.tiles {
            (tile.solid, tile.weight) =
                (random.chance(0.1), weight * random.pick(&[1.0, 1.0, 3.0]));
        }
        let scene = Scene::new(world);
        ModelRequest::plain(&mut random, &scene, 0).check(&scene);
    }
}

/// Runs pass even cells without nodes. Passing one again must not look like reaching a new one.
#[test]
fn very_cheap_even_ground_between_uneven_is_not_run_over_and_over() {
    let layouts: [fn(Cell) -> bool; 2] =
        [|at| at.y % 6 >= 3, |at| Rect::new(11, 11, 79, 39).contains(at)];
    for (is_even, mut random) in layouts.into_iter().cycle().zip(seeds(4)) {
        let mut world = World::open(Rect::new(0, 0, 100, 60));
        for (at, tile) in world.cells().zip(&mut world.tiles) {
            let uneven = random.pick(&[1e-5, 1e-4, 5e-4, 1e-3, 2e-3]);
            tile.weight = if is_even(at) { 5e-4 } else { uneven };
        }
        ModelRequest::new(Cell::new(0, 0), ModelGoal::Cell(Cell::new(99, 59)), 0)
            .check(&Scene::new(world));
    }
}
