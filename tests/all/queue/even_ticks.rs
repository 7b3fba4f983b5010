//! What a tick costs follows its budget, whatever else is going on.

use std::sync::{Arc, Barrier};

use gridswarm::{
    Budget, Cell, Goal, Grid, Method, MoverId, QueueOptions, Rect, Request, RequestQueue, Solver,
    Status,
};

use super::{Server, keyed, map_wide, short};
use crate::reference::seeds;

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
