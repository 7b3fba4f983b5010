//! What a tick costs follows its budget, whatever else is going on.

use std::sync::{Arc, Barrier};

use gridswarm::{
    Budget, Cell, Goal, Grid, Link, Method, Mover, MoverId, QueueOptions, Rect, Request,
    RequestQueue, Rule, Solver, Status,
};

use super::{Server, keyed, map_wide, short};
use crate::reference::{Random, seeds};

#[test]
fn a_tick_ends_while_every_thread_of_the_pool_is_held_by_the_host() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let gate = Arc::new(Barrier::new(3));
    for gate in [Arc::clone(&gate), Arc::clone(&gate)] {
        pool.spawn(move || (0..2).for_each(|_| _ = gate.wait()));
    }
    gate.wait();
    let mut server = Server { solver: Solver::with_pool(pool), ..Server::new(RequestQueue::new()) };
    (0..50).for_each(|key| _ = server.submit(keyed(short(), key)));
    server.tick(1_000_000);
    assert_eq!(server.drain_keys().len(), 50);
    assert_eq!(server.solver.solve(&server.grid, &[short(), short()]).len(), 2);
    gate.wait();
}

#[test]
fn a_search_that_outgrows_the_memory_limit_holds_no_other_up() {
    let options = QueueOptions::new().max_suspended_bytes(4 << 20);
    let grid = Grid::new(600, 600).unwrap();
    let mut server = Server { grid, ..Server::new(RequestQueue::with_options(options)) };
    let huge = server.submit(Request::new((0, 0), (599, 599)).method(Method::Dijkstra));
    while server.queue.stats().suspended_bytes < 4 << 20 {
        server.tick(30_000);
    }
    let trip = Request::new((0, 0), (60, 50)).method(Method::Dijkstra);
    let needs = server.grid.solve(&trip).work();
    let ticket = server.submit(trip);
    assert!(server.finish(ticket, 5000).waited() <= 3 * needs / 5000 + 1);
    assert!(server.queue.cancel(huge).is_some());
}

#[test]
fn planes_count_as_suspended_memory_only_once_edits_have_replaced_them() {
    let bytes = |side, edit: Rect| {
        let mut server =
            Server { grid: Grid::new(side, side).unwrap(), ..Server::new(RequestQueue::new()) };
        server.submit(map_wide());
        server.tick(500);
        server.grid.fill_solid(edit, true);
        server.tick(0);
        server.queue.stats().suspended_bytes
    };
    let unedited = bytes(128, Rect::default());
    assert_eq!(bytes(1024, Rect::default()), unedited);
    assert!((1..20_000).contains(&(bytes(1024, Rect::new(9, 9, 3, 3)) - unedited)));
    assert!(bytes(1024, Rect::new(0, 0, 1024, 1024)) > 1 << 20);
}

#[test]
fn the_blocks_of_a_suspended_search_count_as_its_memory() {
    let mut grid = Grid::new(600, 600).unwrap();
    grid.fill_solid(Rect::new(500, 1, 1, 600), true);
    let (mut solver, request) =
        (Solver::with_threads(1).unwrap(), Request::new((0, 599), (599, 599)));
    let request = request.method(Method::Blocks);
    let work = solver.solve(&grid, std::slice::from_ref(&request)).get(0).unwrap().work();
    let mut server = Server { grid, ..Server::new(RequestQueue::new()) };
    server.submit(request);
    server.tick(work * 3 / 4);
    let (reckoned, real) = (server.queue.stats().suspended_bytes, solver.memory() as u64);
    assert!((real / 5..2 * real).contains(&reckoned), "{reckoned} against {real}");
}

#[test]
fn scratch_shrinks_again_after_a_huge_search() {
    let (grid, mut solver) = (Grid::new(640, 640).unwrap(), Solver::with_threads(1).unwrap());
    solver.solve(&grid, &[Request::new((0, 0), (639, 639)).method(Method::Dijkstra)]);
    let huge = solver.memory();
    solver.solve(&grid, &vec![short(); 40]);
    assert!(huge > 8 << 20 && solver.memory() < huge / 20, "{huge}, {}", solver.memory());
}

#[test]
fn a_huge_group_keeps_to_the_overshoot_and_gets_the_answers_of_a_batch() {
    let mut server = Server::new(RequestQueue::new());
    server.grid.fill_solid(Rect::new(60, 0, 1, 120), true);
    let starts = server.grid.bounds().cells().cycle().take(34_000);
    let group = Request::group(starts, Cell::new(127, 64));
    let ticket = server.submit(group.clone());
    let done = loop {
        assert!(server.tick(2000) <= 2000 + Budget::OVERSHOOT);
        if let Some(done) = server.queue.take(ticket) {
            break done;
        }
    };
    let batch = server.solver.solve(&server.grid, &[group]);
    assert!(batch.iter().map(|route| route.to_route()).eq(done.into_routes()));
    assert_eq!(batch.get(2 * 128 * 128 + 127).unwrap().cost(), Some(64.0));
}

#[test]
fn no_goal_makes_one_start_overshoot_by_more_than_a_step() {
    let mut grid = Grid::new(600, 600).unwrap();
    let trees = grid.add_layer("trees").unwrap();
    let spots: Vec<_> =
        Rect::new(0, 0, 70, 70).cells().map(|at| (at.x * 4 + 310, at.y * 8)).collect();
    spots.iter().for_each(|&spot| grid.set_layer(trees, spot, true).unwrap());
    let town = Rect::new(100, 100, 40, 40);
    grid.fill_solid(Rect::new(300, 0, 2, 600), true);
    grid.fill_solid(Rect::new(98, 98, 44, 44), true);
    let mut server = Server { grid, ..Server::new(RequestQueue::new()) };
    for goal in [
        Goal::layer(trees).within(1.5),
        Goal::layer(trees).at_least(900.0),
        Goal::layer(trees).at_least(100.0).within(100.5),
        Goal::cells(spots).at_least(100.0).within(100.5),
        Goal::rect(town).within(40.0).sight(true),
    ] {
        let request = Request::new((20, 300), goal).partial(true).max_work(100_000);
        let ticket = server.submit(request.clone());
        while server.queue.stats().pending > 0 {
            assert!(server.tick(100) <= 100 + 3000, "{request:?}");
        }
        assert_eq!(server.queue.take(ticket).unwrap().routes(), [server.grid.solve(&request)]);
    }
}

#[test]
fn a_group_that_takes_many_ticks_to_hand_over_is_right_on_delivery() {
    let mut statuses = Vec::new();
    for mut random in seeds(24) {
        let mut server = Server::new(RequestQueue::new());
        let starts: Vec<_> = (0..60).map(|_| random.cell(Rect::new(0, 0, 20, 128))).collect();
        let ticket = server.submit(Request::group(starts, Cell::new(127, 64)));
        let chance = random.pick(&[0.02, 0.2, 1.0]);
        let done = loop {
            let spot = Rect::from(random.cell(Rect::new(25, 0, 95, 128)));
            if random.chance(chance) {
                server.grid.fill_solid(spot, true);
            }
            server.queue.tick(&mut server.solver, &server.grid, &(), Budget::work(150));
            if let Some(done) = server.queue.take(ticket) {
                break done;
            }
        };
        assert!(done.waited() > 5);
        for route in done.routes() {
            assert_eq!(route.first_break(&server.grid, MoverId::DEFAULT, 0), None);
            statuses.push(route.status());
        }
    }
    assert!(statuses.contains(&Status::Found) && statuses.contains(&Status::Stale));
}

/// Answers `request` in ticks of 1,000, none of which may overshoot by more than is stated.
fn within_the_overshoot(grid: &Grid, request: Request<'static>) -> Option<f64> {
    let mut server = Server { grid: grid.clone(), ..Server::new(RequestQueue::new()) };
    let ticket = server.submit(request.clone());
    loop {
        let work = server.tick(1000);
        assert!(work <= 1000 + 3000, "a tick of {work} for {request:?}");
        if let Some(done) = server.queue.take(ticket) {
            assert_eq!(done.routes(), [grid.solve(&request)]);
            return done.routes()[0].cost();
        }
    }
}

const METHODS: [Method; 5] =
    [Method::Auto, Method::AStar, Method::Jump, Method::Blocks, Method::Dijkstra];

#[test]
fn thousands_of_scattered_links_do_not_make_a_tick_overshoot() {
    for count in [60, 250, 2000] {
        let (mut grid, mut random) = (Grid::new(256, 256).unwrap(), Random::new(count));
        for _ in 0..count {
            let [from, to] = [(); 2].map(|()| random.cell(Rect::new(0, 0, 256, 256)));
            _ = grid.add_link(Link::new(from, to, 30.0));
        }
        for _ in 0..2 {
            let trip = |method| Request::new((0, 0), (255, 250)).method(method);
            let costs = METHODS.map(|method| within_the_overshoot(&grid, trip(method)).unwrap());
            assert!(costs.iter().all(|cost| (cost - costs[4]).abs() < 1e-3), "{costs:?}");
            grid.prepare();
        }
    }
}

#[test]
fn sixty_thousand_links_at_one_cell_are_taken_over_many_ticks() {
    let mut grid = Grid::new(256, 256).unwrap();
    let pits = grid.add_layer("pits").unwrap();
    grid.set_layer(pits, (200, 0), true).unwrap();
    // The later a link comes, the cheaper it is, so that no page of them may be lost.
    for (number, exit) in Rect::new(0, 6, 240, 250).cells().enumerate() {
        let cost = 4.0 * f64::from(60_000 - number as u32);
        grid.add_link(Link::new((1, 0), exit, cost).one_way(true)).unwrap();
    }
    grid.fill_solid(Rect::new(0, 3, 256, 1), true);
    let trip = Request::new((0, 0), (241, 255));
    let ruled = trip.clone().method(Method::AStar).rule(Rule::avoid(pits));
    for request in METHODS.map(|method| trip.clone().method(method)).into_iter().chain([ruled]) {
        assert_eq!(within_the_overshoot(&grid, request), Some(1.0 + 4.0 + 2.0));
    }
}

#[test]
fn on_rough_heights_a_goal_in_a_pocket_costs_no_flood_and_a_group_shares_its_search() {
    let (mut grid, mut random) = (Grid::new(300, 300).unwrap(), Random::new(3));
    let heights = Vec::from_iter((0..300 * 300).map(|_| 3.0 * random.fraction() as f32));
    grid.paste_heights(grid.bounds(), &heights).unwrap();
    let goat = grid.add_mover(Mover::new().max_climb(1.0).max_drop(2.0)).unwrap();
    let (mut out_of_reach, mut work) = (0, 0);
    for _ in 0..60 {
        let [start, goal] = [(); 2].map(|()| random.cell(grid.bounds()));
        let request = Request::new(start, goal).mover(goat);
        let cost = within_the_overshoot(&grid, request.clone());
        assert_eq!(cost.is_some(), grid.connected(goat, start, goal));
        out_of_reach += u64::from(cost.is_none());
        work += cost.map_or_else(|| grid.solve(&request).work(), |_| 0);
    }
    assert!(out_of_reach > 3 && work < 1000 * out_of_reach, "{work} for {out_of_reach}");

    let squad = Vec::from_iter(Rect::new(10, 10, 6, 6).cells());
    let is_reached =
        |&goal: &Cell| squad.iter().filter(|&&at| grid.connected(goat, at, goal)).count() > 18;
    let goal = Rect::new(200, 200, 9, 9).cells().find(is_reached).unwrap();
    let alone =
        squad.iter().map(|&start| grid.solve(&Request::new(start, goal).mover(goat)).work());
    let (mut solver, group) = (Solver::new(), [Request::group(squad.clone(), goal).mover(goat)]);
    let together: u64 = solver.solve(&grid, &group).iter().map(|route| route.work()).sum();
    assert!(3 * together < alone.sum(), "{together}");
}
