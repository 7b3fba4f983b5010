//! Small maps whose answers are plain to see.

use gridswarm::{
    Budget, Cell, Charge, Direction, Goal, Grid, Link, Method, Move, Mover, MoverId, Rect, Request,
    RequestQueue, Solver, Status,
};

/// A plateau on the right half that can be left but not climbed, and a unit that minds.
fn plateau() -> (Grid, MoverId) {
    let mut grid = Grid::new(200, 200).unwrap();
    grid.fill_height(Rect::new(100, 0, 100, 200), 2.0).unwrap();
    let mover = grid.add_mover(Mover::new().max_climb(1.0)).unwrap();
    (grid, mover)
}

#[test]
fn a_goal_up_a_cliff_costs_no_search_and_a_ramp_opens_it() {
    let (mut grid, mover) = plateau();
    let (low, high) = (Cell::new(10, 100), Cell::new(190, 100));
    let up = Request::new(low, high).mover(mover);
    let route = grid.solve(&up);
    assert_eq!((route.status(), route.work()), (Status::Unreachable, 0));
    assert!(grid.connected(mover, high, low) && !grid.connected(mover, low, high));
    assert_eq!(grid.region(mover, low), grid.region(mover, high));
    let partial = grid.solve(&up.clone().partial(true));
    assert_eq!(partial.waypoints(), [low, Cell::new(99, 100)]);
    assert!(partial.work() < 400, "{}", partial.work());
    grid.set_height((99, 100), 1.0).unwrap();
    assert_eq!(grid.solve(&up).cost(), Some(180.0));
}

#[test]
fn even_ground_between_cliffs_is_jumped_over() {
    let (grid, mover) = plateau();
    let route = grid.solve(&Request::new((190, 100), (10, 130)).mover(mover).method(Method::Jump));
    assert_eq!(route.status(), Status::Found);
    assert!(route.stats().expanded < 100, "{:?}", route.stats());
}

#[test]
fn a_route_names_its_links_even_one_between_neighbours() {
    let mut grid = Grid::new(12, 1).unwrap();
    grid.set_solid((5, 0), true).unwrap();
    grid.add_link(Link::new((2, 0), (9, 0), 3.0)).unwrap();
    grid.add_link(Link::new((9, 0), (10, 0), 0.5).one_way(true)).unwrap();
    let route = grid.find_path((0, 0), (11, 0));
    assert_eq!(route.waypoints(), [0, 2, 9, 10, 11].map(|x| Cell::new(x, 0)));
    assert_eq!((route.cost(), route.hops().collect()), (Some(6.5), vec![1, 2]));
    let (east, link) = (Move::Step(Direction::East), |x| Move::Link(Cell::new(x, 0)));
    assert!(route.moves().eq([east, east, link(9), link(10), east]));
    assert!(route.cells().map(|cell| cell.x).eq([0, 1, 2, 9, 10, 11]));
    let sent = serde_json::to_string(&route).unwrap();
    assert_eq!(serde_json::from_str::<gridswarm::Route>(&sent).unwrap(), route);
    grid.remove_links((10, 0), (9, 0)).unwrap();
    assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), Some(3));
}

#[test]
fn the_mean_charge_costs_the_same_both_ways() {
    let mut grid = Grid::new(3, 1).unwrap();
    grid.set_weight((2, 0), 5.0).unwrap();
    let mover = grid.add_mover(Mover::new().charge(Charge::Mean)).unwrap();
    let cost = |from, to| grid.solve(&Request::new((from, 0), (to, 0)).mover(mover)).cost();
    assert_eq!([cost(0, 2), cost(2, 0)], [Some(4.0); 2]);
}

#[test]
fn smoothing_for_the_request_does_not_cut_through_a_threat() {
    let mut grid = Grid::new(21, 21).unwrap();
    let threat = grid.add_cost_map("threat").unwrap();
    grid.prepare();
    grid.fill_cost(threat, Rect::new(8, 5, 5, 11), 50.0).unwrap();
    assert!(grid.is_prepared(MoverId::DEFAULT));
    let request = Request::new((0, 10), (20, 10)).pays(threat, 1.0);
    let route = grid.solve(&request);
    assert_eq!(route.smooth(&grid, MoverId::DEFAULT).unwrap().cost(), 20.0);
    let smooth = route.smooth_for(&grid, &request).unwrap();
    assert!((24.0..route.cost().unwrap()).contains(&smooth.cost()), "{smooth:?}");
}

#[test]
fn a_worker_does_not_chop_through_a_closed_corner() {
    let mut grid = Grid::new(4, 4).unwrap();
    for wall in [(1, 1), (0, 1), (1, 0)] {
        grid.set_solid(wall, true).unwrap();
    }
    let tree = Goal::cell((1, 1)).within(1.5);
    assert_eq!(grid.find_path((0, 0), tree.clone()).status(), Status::Found);
    assert_eq!(grid.find_path((0, 0), tree.sight(true)).status(), Status::Unreachable);
}

#[test]
fn a_ray_from_very_far_away_is_followed_only_across_the_grid() {
    let mut grid = Grid::new(4, 4).unwrap();
    grid.set_solid((2, 2), true).unwrap();
    let hit = grid.cast_ray((i32::MIN, i32::MIN), (i32::MAX, i32::MAX), &[]);
    assert_eq!(hit, Ok(Some(Cell::new(2, 2))));
}

#[test]
fn a_queued_path_whose_link_is_gone_is_searched_again() {
    let mut grid = Grid::new(300, 3).unwrap();
    grid.add_link(Link::new((100, 1), (200, 1), 1.0)).unwrap();
    let (mut queue, mut solver) = (RequestQueue::new(), Solver::with_threads(1).unwrap());
    let ticket = queue.submit(Request::new((0, 1), (299, 1)).method(Method::Dijkstra)).unwrap();
    queue.tick(&mut solver, &grid, &(), Budget::work(20));
    grid.remove_links((100, 1), (200, 1)).unwrap();
    let finished = queue.run_until(ticket, &mut solver, &grid, &(), Budget::work(500)).unwrap();
    assert_eq!(finished.routes()[0].cost(), Some(299.0));
}

#[test]
fn a_search_heads_for_the_stairs_and_for_a_portal() {
    let mut grid = Grid::new(256, 256).unwrap();
    grid.fill_solid(Rect::new(128, 0, 1, 256), true);
    grid.add_link(Link::new((5, 250), (250, 250), 1.0)).unwrap();
    grid.add_link(Link::new((250, 245), (135, 8), 1.0)).unwrap();
    for method in [Method::AStar, Method::Blocks] {
        let request = Request::new((120, 5), (135, 5));
        let route = grid.solve(&request.clone().method(method));
        let blind = grid.solve(&request.method(Method::Dijkstra));
        assert_eq!(route.hops().count(), 2);
        assert!(route.work() * 8 < blind.work(), "{} of {}", route.work(), blind.work());
    }
}

#[test]
fn the_index_knows_of_cliffs_and_follows_a_new_ramp() {
    let (mut grid, mover) = plateau();
    grid.set_height((99, 199), 1.0).unwrap();
    let up = Request::new((90, 10), (110, 10)).mover(mover).method(Method::AStar);
    let unprepared = grid.solve(&up);
    grid.prepare();
    let route = grid.solve(&up);
    assert_eq!(route.cost(), unprepared.cost());
    assert!(route.work() * 3 < unprepared.work(), "{} of {}", route.work(), unprepared.work());
    grid.set_height((99, 10), 1.0).unwrap();
    assert_eq!(grid.solve(&up).cost(), Some(20.0));
    grid.mend_index(Budget::UNLIMITED);
    grid.validate();
    assert_eq!(Grid::restore(&grid.save()).unwrap().solve(&up), grid.solve(&up));
}
