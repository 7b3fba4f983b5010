//! Budgets, slices and the limits on suspended searches.

use gridswarm::{
    Budget, Goal, Priority, Progress, QueueOptions, Rect, Request, RequestQueue, Solver, Submission,
};

use super::{Asked, Server, keyed, map_wide, only, short};
use crate::reference::{ModelRequest, ModelRule, Scene, seeds};

#[test]
fn slices_of_any_size_give_the_unsliced_answer_for_the_same_work() {
    let mut solver = Solver::new();
    for mut random in seeds(60) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        if random.chance(0.3) {
            scene.grid.prepare();
        }
        let mut question = ModelRequest::random(&mut random, &scene, unit);
        question.rules.extend(random.chance(0.3).then(|| ModelRule::random(&mut random)));
        let count = random.pick(&[1, 1, 4]);
        let starts: Vec<_> = (0..count).map(|_| scene.place(&mut random, unit)).collect();
        let batch = solver.solve(&scene.grid, &[question.group(&scene, &starts)]);
        let unsliced: Vec<_> = batch.iter().map(|route| route.to_route()).collect();
        let work: u64 = unsliced.iter().map(|route| route.work()).sum();
        // Handing over and checking cost at most a few units a route and two a cell.
        let cells = unsliced.iter().map(|route| 6 + 2 * route.cells().count() as u64);
        let most_handling = 8 + cells.sum::<u64>();
        let asked = Asked(std::slice::from_ref(&question), &scene);
        for budget in [Budget::work(1), Budget::work(7), Budget::UNLIMITED] {
            let mut queue = RequestQueue::new();
            let ticket = queue.submit(asked.submission(0, &starts)).unwrap();
            let done = queue.run_until(ticket, &mut solver, &scene.grid, &asked, budget).unwrap();
            assert_eq!(done.routes(), unsliced);
            let handling = queue.stats().work - work;
            assert!((8..=most_handling).contains(&handling), "a search is resumed, not restarted");
            assert!(budget != Budget::UNLIMITED || done.waited() == 0);
        }
    }
}

#[test]
fn a_tick_spends_its_budget_and_at_most_the_overshoot_more() {
    for mut random in seeds(2) {
        let scene = Scene::sized(&mut random, 330, 330);
        for (plain, overshoot) in [(true, 3000), (false, Budget::OVERSHOOT)] {
            let mut server =
                Server { grid: scene.grid.clone(), ..Server::new(RequestQueue::new()) };
            for _ in 0..30 {
                let [start, other, end] = [(); 3].map(|()| scene.place(&mut random, 0));
                let goal = match random.below(3) {
                    0 => Goal::rect(Rect::new(end.x, end.y, 1, 1)).at_least(500.0),
                    1 => Goal::layer(scene.layers[0]).within(1.5),
                    _ => Goal::cell(end).at_least(30.0).within(32.0),
                };
                server.submit(match random.chance(0.5) {
                    _ if plain => Request::new(start, end),
                    true => Request::new(start, goal).partial(true),
                    false => Request::group([start, other], goal).partial(true),
                });
            }
            for _ in 0..40 {
                let budget = random.pick(&[1, 100, 3000, 10_000, 40_000]);
                let spent = server.tick(budget);
                assert!(spent <= budget + overshoot, "{spent} of {budget}");
                assert!(spent >= budget || server.queue.stats().pending == 0);
            }
        }
    }
}

#[test]
fn requests_that_need_no_search_are_budgeted_too() {
    let mut server = Server::new(RequestQueue::new());
    for _ in 0..100 {
        server.submit(Request::new((0, 0), (-1, -1)));
    }
    let report = server.queue.tick(&mut server.solver, &server.grid, &(), Budget::work(80));
    assert_eq!((report.work, report.delivered, report.pending), (80, 10, 90));
    let stats = server.queue.stats();
    assert_eq!((stats.ticks, stats.work, stats.pending), (1, 80, 90));
    assert_eq!((stats.finished, stats.longest_wait), (10, 1));
}

#[test]
fn suspended_searches_are_limited_in_number_and_memory() {
    const BYTES: u64 = 2 << 20;
    let most = |options| {
        let mut server = Server::new(RequestQueue::with_options(options));
        let (mut count, mut bytes) = (0, 0);
        for key in 0..8 {
            server.submit(keyed(map_wide(), key));
        }
        while server.tick(9000) > 0 {
            let stats = server.queue.stats();
            (count, bytes) = (stats.suspended.max(count), stats.suspended_bytes.max(bytes));
        }
        let right = server.grid.solve(&map_wide());
        assert_eq!(server.queue.drain().filter(|done| *only(done) == right).count(), 8);
        (count, bytes)
    };
    let (count, bytes) = most(QueueOptions::new());
    assert!(count == 8 && bytes > 2 * BYTES);
    assert_eq!(most(QueueOptions::new().max_suspended(3)).0, 3);
    assert!(most(QueueOptions::new().max_suspended_bytes(BYTES)).1 <= BYTES);
    assert!(most(QueueOptions::new().max_suspended(0).max_suspended_bytes(0)).0 <= 2);
}

#[test]
fn an_urgent_search_takes_the_place_of_a_humble_one() {
    let mut server = Server::new(RequestQueue::with_options(QueueOptions::new().max_suspended(2)));
    let humble = [0, 1].map(|key| server.submit(keyed(map_wide(), key)));
    server.tick(20_000);
    assert_eq!(humble.map(|ticket| server.queue.poll(ticket)), [Progress::Searching; 2]);
    let urgent = server.submit(Submission::new(map_wide()).priority(Priority(11)));
    let needs = server.grid.solve(&map_wide()).work();
    assert!(server.finish(urgent, 5000).waited() <= needs / 5000);
    let ticket = server.submit(short());
    assert!(server.finish(ticket, 5000).waited() <= 1);
}
