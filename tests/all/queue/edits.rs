//! Searches that outlive a tick, on a world that changes meanwhile.

use gridswarm::{
    Budget, Cell, Context, Goal, Grid, Method, Progress, Rect, Request, RequestQueue, Route, Rule,
    Status, Ticket,
};

use super::{Server, map_wide, only};

/// A server on a grid of 40×3 cells that has begun `request`.
fn begun(prepare: impl FnOnce(&mut Grid) -> Request<'static>) -> (Server, Ticket) {
    let mut server = Server { grid: Grid::new(40, 3).unwrap(), ..Server::new(RequestQueue::new()) };
    let request = prepare(&mut server.grid).method(Method::Dijkstra);
    let ticket = server.submit(request);
    server.tick(10);
    assert_eq!(server.queue.poll(ticket), Progress::Searching);
    (server, ticket)
}

fn along_the_top(_: &mut Grid) -> Request<'static> {
    Request::new((0, 0), (39, 0))
}

/// Ticks until the first search has ended and the second has begun.
fn until_searched_again(server: &mut Server, ticket: Ticket) {
    while server.queue.poll(ticket) == Progress::Searching {
        server.tick(1);
    }
    server.tick(1);
    assert_eq!(server.queue.poll(ticket), Progress::Searching);
}

#[test]
fn a_search_goes_on_over_the_grid_that_it_began_on() {
    let (mut server, ticket) = begun(along_the_top);
    let before =
        server.grid.solve(&along_the_top(&mut server.grid.clone()).method(Method::Dijkstra));
    server.grid.fill_solid(Rect::new(5, 1, 30, 2), true);
    server.grid.fill_weight(Rect::new(20, 0, 1, 1), 9.0).unwrap();
    assert_eq!(*only(&server.finish(ticket, 10)), before);
}

#[test]
fn a_broken_path_is_searched_for_once_more() {
    let (mut server, ticket) = begun(along_the_top);
    server.grid.fill_solid(Rect::new(20, 0, 1, 3), true);
    let done = server.finish(ticket, 10);
    assert_eq!(only(&done).status(), Status::Unreachable);
    assert_eq!(only(&done).revision(), server.grid.revision());
}

#[test]
fn a_corner_that_closes_breaks_a_path() {
    let (mut server, ticket) = begun(|_| Request::new((0, 0), (2, 2)));
    server.grid.set_solid((2, 1), true).unwrap();
    let cost = only(&server.finish(ticket, 1)).cost().unwrap();
    assert!((cost - (2.0 + 2_f64.sqrt())).abs() < 1e-5);
}

#[test]
fn a_path_that_breaks_twice_is_stale_and_keeps_what_can_be_walked() {
    let stale = |wall: i32| -> Route {
        let (mut server, ticket) = begun(along_the_top);
        server.grid.set_solid((30, 0), true).unwrap();
        until_searched_again(&mut server, ticket);
        server.grid.set_solid((30, 0), false).unwrap();
        server.grid.fill_weight(server.grid.bounds(), 2.0).unwrap();
        server.grid.fill_solid(Rect::new(wall, 0, 1, 3), true);
        let route = only(&server.finish(ticket, 10)).clone();
        assert_eq!((route.status(), route.target()), (Status::Stale, None));
        assert_eq!(route.revision(), server.grid.revision());
        route
    };
    assert_eq!(stale(10).cells().map(|cell| cell.x).collect::<Vec<_>>(), Vec::from_iter(0..10));
    assert_eq!((stale(1).waypoints(), stale(1).cost()), (&[Cell::new(0, 0)][..], Some(0.0)));
    assert_eq!((stale(0).waypoints(), stale(0).cost()), (&[][..], None));
}

#[test]
fn a_stale_escape_that_cannot_take_its_first_step_has_no_path() {
    let (mut server, ticket) = begun(|grid| along_the_top(grid).escape(true));
    server.grid.set_solid((30, 0), true).unwrap();
    until_searched_again(&mut server, ticket);
    server.grid.fill_solid(Rect::new(0, 0, 2, 3), true);
    let route = only(&server.finish(ticket, 10)).clone();
    assert_eq!((route.status(), route.waypoints(), route.cost()), (Status::Stale, &[][..], None));
}

#[test]
fn a_tree_that_is_felled_meanwhile_is_not_delivered() {
    let (mut server, ticket) = begun(|grid| {
        let trees = grid.add_layer("trees").unwrap();
        grid.paste_layer(trees, grid.bounds(), |cell| cell.x == 30 && cell.y < 2).unwrap();
        Request::new((0, 0), Goal::layer(trees).within(1.5))
    });
    let trees = server.grid.layer("trees").unwrap();
    server.grid.fill_layer(trees, Rect::new(30, 0, 1, 1), false).unwrap();
    assert_eq!(only(&server.finish(ticket, 10)).target(), Some(Cell::new(30, 1)));
}

struct Game {
    ore: Cell,
    fence: Option<i32>,
}

impl Context for Game {
    fn is_goal(&self, _: u64, cell: Cell) -> bool {
        cell == self.ore
    }

    fn rules(&self, _: u64) -> Vec<Rule<'_>> {
        self.fence.iter().map(|&x| Rule::filter(move |step| step.to != Cell::new(x, 0))).collect()
    }
}

#[test]
fn a_path_is_checked_against_the_context_of_its_last_tick() {
    for (first, last) in [(Some(35), Some(2)), (None, Some(2)), (Some(2), None)] {
        let Server { mut solver, mut queue, .. } = Server::new(RequestQueue::new());
        let grid = Grid::new(40, 2).unwrap();
        let ticket = queue.submit(Request::new((0, 0), Goal::context_predicate())).unwrap();
        let game = Game { ore: Cell::new(39, 0), fence: first };
        queue.tick(&mut solver, &grid, &game, Budget::work(40));
        let game = Game { ore: Cell::new(30, 0), fence: last };
        let done = queue.run_until(ticket, &mut solver, &grid, &game, Budget::work(10)).unwrap();
        assert_eq!(only(&done).target(), Some(game.ore));
        assert_eq!(only(&done).cells().any(|cell| cell == Cell::new(2, 0)), last.is_none());
    }
}

#[test]
fn a_path_is_checked_even_if_the_grid_was_swapped_for_another() {
    let (mut server, ticket) = begun(along_the_top);
    server.grid = Grid::new(5, 1).unwrap();
    assert_eq!(only(&server.finish(ticket, 10)).status(), Status::OutOfBounds);
}

#[test]
fn a_long_search_ends_on_a_grid_that_is_edited_every_tick() {
    for (row_length, status) in [(1, Status::Found), (Server::SIDE as u32 - 1, Status::Stale)] {
        let mut server = Server::new(RequestQueue::new());
        let (ticket, needs) = (server.submit(map_wide()), server.grid.solve(&map_wide()).work());
        let mut wall = Rect::default();
        // A wall that moves down the map, with a gap at one end or the other.
        for tick in 0..=2 * needs as i32 / 1000 + 2 {
            if let Progress::Finished(_) = server.queue.poll(ticket) {
                break;
            }
            server.grid.fill_solid(wall, false);
            wall = Rect::new(i32::from(tick > 0), 10 + tick, row_length, 1);
            server.grid.fill_solid(wall, true);
            server.tick(1000);
        }
        let done = server.queue.take(ticket).unwrap();
        assert_eq!(only(&done).status(), status);
        assert!(only(&done).cells().all(|cell| !server.grid.is_solid(cell)));
    }
}
