//! Batches and groups.

use std::sync::Arc;

use gridswarm::{Cell, Corners, Goal, Grid, Method, Rect, Request, Route, Routes, Solver, Status};

use crate::reference::{ModelRequest, ModelRule, Random, Scene, Unit, seeds};

fn owned(routes: &Routes) -> Vec<Vec<Route>> {
    let of_request = |index| routes.of_request(index).map(|route| route.to_route()).collect();
    (0..).map(of_request).take_while(|routes: &Vec<_>| !routes.is_empty()).collect()
}

fn mixed_batch(random: &mut Random, scene: &mut Scene, count: usize) -> Vec<Request<'static>> {
    let units = [0, scene.add_random(random), scene.add_random(random)];
    let request = |_| {
        let unit = random.pick(&units);
        let mut question = ModelRequest::random(random, scene, unit);
        question.rules.extend(random.chance(0.1).then(|| ModelRule::random(random)));
        let starts: Vec<_> =
            (0..random.pick(&[1, 1, 4])).map(|_| scene.place(random, unit)).collect();
        // Jumping is not always valid, so the batch has invalid requests too.
        let method = random.pick(&[Method::Auto, Method::Auto, Method::Jump, Method::BestFirst]);
        question.group(scene, &starts).method(method)
    };
    (0..count).map(request).collect()
}

#[test]
fn answers_do_not_depend_on_threads_order_or_earlier_batches() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let mut solvers = Vec::from([1, 2, 3, 8].map(|threads| Solver::with_threads(threads).unwrap()));
    solvers.extend([Solver::new(), Solver::with_pool(pool)]);
    for mut random in seeds(8) {
        let mut scene = Scene::random(&mut random);
        let requests = mixed_batch(&mut random, &mut scene, 60);
        if random.chance(0.5) {
            scene.grid.prepare();
        }
        // Region upkeep is left to whichever worker comes first.
        scene.fill_solid(random.rect(scene.world.bounds, 3), true);
        let alone = |request: &Request| {
            owned(Solver::new().solve(&scene.grid.clone(), std::slice::from_ref(request))).remove(0)
        };
        let mut pairs: Vec<_> =
            requests.into_iter().map(|request| (alone(&request), request)).collect();
        for solver in &mut solvers {
            random.shuffle(&mut pairs);
            let (right, requests): (Vec<_>, Vec<_>) = pairs.iter().cloned().unzip();
            assert_eq!(owned(solver.solve(&scene.grid.clone(), &requests)), right);
        }
    }
}

#[test]
fn each_start_of_a_group_gets_its_own_right_answer() {
    let mut solver = Solver::with_threads(1).unwrap();
    for mut random in seeds(150) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        if random.chance(0.3) {
            scene.grid.prepare();
        }
        let mut question = ModelRequest::random(&mut random, &scene, unit);
        question.rules.extend(random.chance(0.1).then(|| ModelRule::random(&mut random)));
        let mut starts: Vec<_> = (0..4).map(|_| scene.place(&mut random, unit)).collect();
        starts.extend([starts[0], random.cell_near(starts[1].into(), 2)]);
        starts.push(random.cell_near(scene.world.bounds, 1));
        random.shuffle(&mut starts);
        let (methods, group) = (question.methods(&scene), question.group(&scene, &starts));
        let requests: Vec<_> = methods.iter().map(|&method| group.clone().method(method)).collect();
        let routes = owned(solver.solve(&scene.grid, &requests));
        for (index, &start) in starts.iter().enumerate() {
            let single = ModelRequest { start, ..question.clone() };
            let judge = single.judge(&scene);
            methods
                .iter()
                .zip(&routes)
                .for_each(|(&method, group)| judge.check(method, &group[index]));
        }
    }
}

#[test]
fn a_group_shares_its_work() {
    let mut random = Random::new(3);
    let mut scene = Scene::new(crate::reference::World::open(Rect::new(0, 0, 200, 120)));
    (0..150).for_each(|_| scene.fill_solid(random.rect(Rect::new(20, 0, 160, 120), 6), true));
    // A wall to go round, so that searching and not tracing is most of the work.
    scene.fill_solid(Rect::new(185, 4, 2, 116), true);
    let unit = scene.add(Unit { corners: Corners::Relaxed, ..Unit::default() });
    let starts: Vec<_> = Rect::new(2, 50, 6, 6).cells().collect();
    let group = Request::group(starts.clone(), (197, 70)).mover(scene.mover(unit));
    let mut solver = Solver::new();
    let shared = solver.solve(&scene.grid, std::slice::from_ref(&group));
    let alone =
        |&start: &Cell| scene.grid.solve(&Request::new(start, (197, 70)).mover(scene.mover(unit)));
    let singles: Vec<_> = starts.iter().map(alone).collect();
    assert!(shared.iter().map(|route| route.cost()).eq(singles.iter().map(Route::cost)));
    let work: u64 = shared.iter().map(|route| route.work()).sum();
    let dearest = singles.iter().map(Route::work).max().unwrap();
    assert!(work < 3 * dearest, "{work} against {dearest}");
    // A limit on work stops the sharing, which that bound must catch by far.
    let unshared = solver.solve(&scene.grid, &[group.max_work(u64::MAX)]);
    assert!(unshared.iter().map(|route| route.work()).sum::<u64>() > 10 * 3 * dearest);
}

#[test]
fn empty_batches_and_groups_give_no_routes() {
    let (grid, mut solver) = (Grid::new(4, 4).unwrap(), Solver::new());
    assert!(solver.solve(&grid, &[]).is_empty());
    let nobody = Request::group(Vec::<Cell>::new(), Goal::cell((1, 1)));
    let routes = solver.solve(&grid, &[nobody.clone(), Request::new((0, 0), (3, 0)), nobody]);
    assert_eq!(
        [0, 1, 2, 3, usize::MAX].map(|index| routes.of_request(index).len()),
        [0, 1, 0, 0, 0]
    );
    assert_eq!(
        (routes.get(0).map(|route| route.status()), routes.get(1)),
        (Some(Status::Found), None)
    );
}
