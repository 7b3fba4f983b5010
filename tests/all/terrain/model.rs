//! Everything that knows of terrain, against the naive model.

use std::collections::BTreeMap;

use gridswarm::{
    Budget, Cell, FlowRequest, Grid, IndexOptions, Link, Method, Move, RequestQueue, Route, Solver,
    Status,
};

use crate::reference::{ModelGoal, ModelRequest, ModelRule, Random, Scene, close, seeds, sees};

fn scene(random: &mut Random) -> (Scene, usize) {
    let mut scene = Scene::random(random);
    let unit = scene.add_terrain(random);
    (scene, unit)
}

fn question(random: &mut Random, scene: &Scene, unit: usize) -> ModelRequest {
    let make = random.pick(&[ModelRequest::plain, ModelRequest::random, ModelRequest::random]);
    make(random, scene, unit).with_terrain(random)
}

#[test]
fn every_method_is_exact_with_and_without_an_index() {
    for mut random in seeds(120) {
        let (mut scene, unit) = scene(&mut random);
        for round in 0..4 {
            let mut question = question(&mut random, &scene, unit);
            question.rules.extend(random.chance(0.2).then(|| ModelRule::random(&mut random)));
            question.check(&scene);
            match round {
                0 => scene.grid.prepare(),
                _ => scene.edit_terrain(&mut random),
            }
        }
    }
}

#[test]
fn maps_of_many_sectors_are_searched_exactly_while_they_change() {
    for mut random in seeds(6) {
        let mut scene = Scene::sized(&mut random, 135, 70);
        let unit = scene.add_terrain(&mut random);
        for round in 0..5 {
            let question = ModelRequest::plain(&mut random, &scene, unit).with_terrain(&mut random);
            question
                .judge(&scene)
                .check(Method::Auto, &scene.grid.solve(&question.request(&scene)));
            if round == 0 {
                let index = scene.grid.build_index(&IndexOptions::new()).unwrap();
                scene.edit_terrain(&mut random);
                _ = scene.grid.install_index(index);
            }
            (0..3).for_each(|_| scene.edit_terrain(&mut random));
            if random.chance(0.5) {
                scene.grid.mend_index(Budget::UNLIMITED);
                scene.grid.validate();
            }
        }
        scene.grid.validate();
    }
}

#[test]
fn steps_regions_and_connections_follow_edits() {
    for mut random in seeds(60) {
        let (mut scene, unit) = scene(&mut random);
        for _ in 0..3 {
            scene.edit(&mut random);
            scene.edit_terrain(&mut random);
            // Asking brings the passages up to date, so that the next edit may keep them.
            let somewhere = scene.place(&mut random, unit);
            scene.grid.region(scene.mover(unit), somewhere);
        }
        scene.fill_solid(random.cell(scene.world.bounds).into(), random.chance(0.5));
        scene.grid.validate();
        let (grid, mover, walker) = (&scene.grid, scene.mover(unit), scene.walker(unit));
        let start = scene.place(&mut random, unit);
        let (costs, mut names) = (walker.costs_from(start), BTreeMap::new());
        for (cell, first) in scene.world.cells().zip(walker.regions()) {
            let reached = walker.stands(start) && costs.get(cell).is_some();
            assert_eq!(grid.connected(mover, start, cell), reached, "{start} to {cell}");
            assert_eq!(*names.entry(grid.region(mover, cell)).or_insert(first), first, "{cell}");
            let direction = random.pick(&gridswarm::Direction::ALL);
            let (dx, dy) = direction.offset();
            match (grid.step_cost(mover, cell, direction), walker.step(cell, dx, dy)) {
                (Some(cost), Some(right)) => assert!(close(cost, right), "{cell} {direction:?}"),
                (cost, right) => assert_eq!(cost, right, "{cell} {direction:?}"),
            }
        }
        let mut firsts: Vec<_> = names.values().collect();
        firsts.sort();
        assert!(firsts.is_sorted_by(|one, next| one < next), "one region has two names");
    }
}

#[test]
fn groups_get_each_start_its_own_answer() {
    let mut solver = Solver::with_threads(1).unwrap();
    for mut random in seeds(60) {
        let (mut scene, unit) = scene(&mut random);
        if random.chance(0.5) {
            scene.grid.prepare();
        }
        let question = question(&mut random, &scene, unit);
        let starts: Vec<_> = (0..5).map(|_| scene.place(&mut random, unit)).collect();
        let routes = solver.solve(&scene.grid, &[question.group(&scene, &starts)]);
        for (route, &start) in routes.iter().zip(&starts) {
            ModelRequest { start, ..question.clone() }.judge(&scene).check(Method::Auto, &route);
        }
    }
}

/// With thousands of links or drops, searches do without the regions' passages. The links that are
/// added here join cells where the unit cannot stand, so the model need not know of them.
#[test]
fn answers_are_exact_where_there_are_too_many_passages_to_follow() {
    let (mut solver, mut tried) = (Solver::with_threads(1).unwrap(), 0);
    for mut random in seeds(20) {
        let (mut scene, unit) = scene(&mut random);
        let is_shut = |&cell: &Cell| !scene.grid.can_stand(scene.mover(unit), cell);
        let shut: Vec<_> = scene.world.cells().filter(is_shut).take(12).collect();
        if shut.len() < 12 {
            continue;
        }
        for name in 0..64 {
            let kind = scene.grid.add_link_kind(&format!("unused {name}")).unwrap();
            for (&from, &to) in (0..12).flat_map(|at| std::iter::repeat(&shut[at]).zip(&shut[..at]))
            {
                scene.grid.add_link(Link::new(from, to, 1.0).kind(kind)).unwrap();
            }
        }
        for round in 0..6 {
            let question = question(&mut random, &scene, unit);
            question.check(&scene);
            let starts: Vec<_> = (0..5).map(|_| scene.place(&mut random, unit)).collect();
            let routes = solver.solve(&scene.grid, &[question.group(&scene, &starts)]);
            for (route, &start) in routes.iter().zip(&starts) {
                ModelRequest { start, ..question.clone() }
                    .judge(&scene)
                    .check(Method::Auto, &route);
            }
            if round == 2 {
                scene.grid.prepare();
            }
        }
        tried += 1;
    }
    assert!(tried > 6, "{tried}");
}

#[test]
fn flow_fields_lead_the_cheapest_way_and_know_when_they_are_outdated() {
    for mut random in seeds(80) {
        let (mut scene, unit) = scene(&mut random);
        let mut question =
            ModelRequest::random(&mut random, &scene, unit).with_terrain(&mut random);
        let outwards = random.chance(0.3) || matches!(question.aim, ModelGoal::Cell(_));
        if outwards {
            (question.aim, question.sight) =
                (ModelGoal::Cell(scene.place(&mut random, unit)), None);
        }
        let flow = match question.aim {
            ModelGoal::Cell(start) if random.chance(0.5) => (FlowRequest::from_start(start), true),
            _ => (FlowRequest::towards(question.goal(&scene)), false),
        };
        let (cap, outwards) = (random.pick(&[7.3, 1e9, 1e9]), flow.1);
        let pay =
            |flow: FlowRequest<'static>, &(map, factor)| flow.pays(scene.cost_map(map), factor);
        let flow = question.pays.iter().fold(flow.0, pay).mover(scene.mover(unit)).max_cost(cap);
        let field = scene.grid.flow_field(&flow).unwrap();
        let walker = scene.walker(unit).paying(&scene.world, &question.pays);
        let judge = question.judge(&scene);
        let sources: Vec<_> =
            scene.world.cells().filter(|&at| walker.stands(at) && judge.meets(at)).collect();
        let right = match sources[..] {
            [start] if outwards => walker.costs_from(start),
            _ => walker.costs_to(sources.iter().copied()),
        };
        for at in scene.world.cells() {
            let Some(cost) = right.get(at).filter(|&cost| cost <= cap) else {
                assert_eq!((field.cost(at), field.next(at)), (None, None), "{at}");
                continue;
            };
            assert!(close(field.cost(at).unwrap(), cost), "{at}");
            let Some(next) = field.next(at) else {
                assert!(sources.contains(&at), "{at} leads nowhere");
                continue;
            };
            let (from, to) = if outwards { (next, at) } else { (at, next) };
            let way = match field.direction(at) {
                Some(_) => walker.walk(&[from, to]),
                None => walker.link(from, to),
            };
            assert!(close(way.unwrap() + right.get(next).unwrap(), cost), "{at}");
            let mut onwards = std::iter::successors(Some(at), |&at| field.next(at));
            assert!(onwards.nth(scene.world.tiles.len()).is_none(), "{at} leads in a circle");
        }
        if random.chance(0.5) {
            scene.edit_terrain(&mut random)
        } else {
            _ = scene.edit(&mut random)
        }
        if field.is_current(&scene.grid) {
            let fresh = scene.grid.flow_field(&flow).unwrap();
            assert!(scene.world.cells().all(|at| fresh.cost(at) == field.cost(at)));
        }
    }
}

/// The index of the last position that the model's unit gets to along a route.
fn model_break(scene: &Scene, unit: usize, route: &Route) -> Option<usize> {
    let (walker, cells) = (scene.walker(unit), route.cells().collect::<Vec<_>>());
    route.moves().zip(cells.array_windows()).position(|(one, &[from, to])| match one {
        Move::Link(_) => walker.link(from, to).is_none(),
        _ => walker.walk(&[from, to]).is_none(),
    })
}

#[test]
fn smoothing_keeps_links_and_costs_no_more_and_breaks_are_found() {
    for mut random in seeds(100) {
        let (mut scene, unit) = scene(&mut random);
        let question = ModelRequest::plain(&mut random, &scene, unit).with_terrain(&mut random);
        let (request, mover) = (question.request(&scene), scene.mover(unit));
        let route = scene.grid.solve(&request);
        let Some(cost) = route.cost() else { continue };
        let smooth = route.smooth_for(&scene.grid, &request).unwrap();
        let links = |points: &[Cell], hops: Vec<usize>| -> Vec<_> {
            hops.into_iter().map(|hop| (points[hop], points[hop + 1])).collect()
        };
        assert_eq!(
            links(smooth.waypoints(), smooth.hops().collect()),
            links(route.waypoints(), route.hops().collect())
        );
        assert_eq!(route.steps().count() + route.hops().count() + 1, route.cells().count());
        assert!(smooth.cost() <= cost + 1e-5, "{} for {cost}", smooth.cost());
        let walker = scene.walker(unit);
        for (leg, &[from, to]) in smooth.waypoints().array_windows().enumerate() {
            let is_link = smooth.hops().any(|hop| hop == leg);
            assert!(is_link || scene.grid.line_of_sight(mover, from, to));
            assert!(walker.costs_from(from).get(to).is_some());
        }
        for _ in 0..4 {
            scene.edit_terrain(&mut random);
            assert_eq!(route.first_break(&scene.grid, mover, 0), model_break(&scene, unit, &route));
        }
    }
}

#[test]
fn a_restored_grid_and_queue_give_the_unsliced_answers() {
    let mut solver = Solver::with_threads(1).unwrap();
    for mut random in seeds(40) {
        let (mut scene, unit) = scene(&mut random);
        if random.chance(0.5) {
            scene.grid.prepare();
            scene.edit_terrain(&mut random);
        }
        let question = std::iter::repeat_with(|| question(&mut random, &scene, unit))
            .find(|question| !matches!(question.aim, ModelGoal::Predicate { .. }));
        let request = question.unwrap().request(&scene);
        let mut queue = RequestQueue::new();
        let ticket = queue.submit(request.clone()).unwrap();
        let grid = Grid::restore(&scene.grid.save()).unwrap();
        let mut queue = RequestQueue::restore(&queue.save()).unwrap();
        grid.validate();
        assert_eq!(grid.digest(), scene.grid.digest());
        assert!(grid.links().eq(scene.grid.links()));
        let finished = queue.run_until(ticket, &mut solver, &grid, &(), Budget::work(50)).unwrap();
        assert_eq!(finished.routes()[0], scene.grid.solve(&request));
        scene.edit_terrain(&mut random);
        assert_eq!(grid.digest() == scene.grid.digest(), grid.save() == scene.grid.save());
    }
}

#[test]
fn the_nearest_targets_are_the_cheapest_of_all() {
    for mut random in seeds(100) {
        let (scene, unit) = scene(&mut random);
        let mut question = question(&mut random, &scene, unit);
        (question.partial, question.max_cost) = (false, None);
        match &mut question.aim {
            ModelGoal::Predicate { hint, .. } => *hint = None,
            ModelGoal::Target { min: Some(min), max: max @ None, .. } => *max = Some(*min + 2.0),
            _ => {}
        }
        let (judge, count) = (question.judge(&scene), random.pick(&[1, 3, 10]));
        let (routes, right) =
            (scene.grid.nearest_targets(&question.request(&scene), count), judge.target_costs());
        assert_eq!(routes.len(), count.min(right.len() + 1), "{question:?}");
        let mut targets = Vec::new();
        for (route, &(_, cheapest)) in routes.iter().zip(&right) {
            let (target, (_, cost)) = (route.target().unwrap(), judge.follow(route).unwrap());
            assert!(close(cost, cheapest) && !targets.contains(&target), "{question:?}");
            assert!(right.iter().any(|&(cell, own)| cell == target && close(cost, own)));
            targets.push(target);
        }
        assert!(routes[targets.len()..].iter().all(|last| last.status() != Status::Found));
    }
}

#[test]
fn a_ray_hits_the_first_cell_that_blocks_it() {
    for mut random in seeds(60) {
        let scene = Scene::random(&mut random);
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| random.cell_near(scene.world.bounds, 9));
            let clear: Vec<_> = (0..2).filter(|_| random.chance(0.3)).collect();
            let layers: Vec<_> = clear.iter().map(|&layer| scene.layers[layer]).collect();
            let hit = scene.grid.cast_ray(from, to, &layers).unwrap();
            assert_eq!(hit.is_none(), sees(&scene.world, from, to, &clear), "{from} to {to}");
            // With all that is no nearer than the hit opened, the line is clear.
            let away = |cell: Cell| from.x.abs_diff(cell.x) + from.y.abs_diff(cell.y);
            if let Some(hit) = hit {
                let mut world = scene.world.clone();
                assert!(scene.grid.is_solid(hit));
                for (tile, cell) in world.tiles.iter_mut().zip(scene.world.cells()) {
                    tile.solid &= away(cell) < away(hit);
                }
                assert!(sees(&world, from, to, &clear), "{from} to {to} hits {hit}");
            }
        }
    }
}
