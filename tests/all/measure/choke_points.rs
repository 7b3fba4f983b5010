//! Doors are choke points, and corners are not.

use std::collections::HashSet;

use gridswarm::formats::{MapOptions, load_map};
use gridswarm::measure::{ChokePoints, SharedTrip, spread_trips};
use gridswarm::{Cell, Corners, Grid, Mover, MoverId, Rect, Request, Solver};

use crate::reference::{Scene, seeds};

/// Each choke point's place and width, the narrowest first.
fn gaps(grid: &Grid, mover: MoverId) -> Vec<(i32, i32, f64)> {
    let points = ChokePoints::new(grid, mover).ranked();
    points.iter().map(|point| (point.place.x, point.place.y, point.width)).collect()
}

/// Two halls with a door of 1 cell and a door of 5 in the wall between them.
fn halls() -> Grid {
    let mut grid = Grid::new(61, 30).unwrap();
    grid.fill_solid(Rect::new(30, 0, 1, 30), true);
    grid.fill_solid(Rect::new(30, 4, 1, 1), false);
    grid.fill_solid(Rect::new(30, 20, 1, 5), false);
    grid
}

#[test]
fn both_doors_between_two_halls_are_found_for_the_units_that_fit() {
    let mut grid = halls();
    assert_eq!(gaps(&grid, MoverId::DEFAULT), [(30, 4, 1.0), (30, 22, 5.0)]);
    let tank = grid.add_mover(Mover::new().size(3, 3)).unwrap();
    let [(x, y, width)] = gaps(&grid, tank)[..] else { panic!("not one gap") };
    assert!((28..=30).contains(&x) && (y, width) == (21, 3.0));
}

#[test]
fn open_ground_and_the_inside_of_a_bend_have_none() {
    let mut grid = Grid::new(40, 40).unwrap();
    assert_eq!(gaps(&grid, MoverId::DEFAULT), []);
    grid.fill_solid(Rect::new(12, 12, 28, 28), true);
    assert_eq!(gaps(&grid, MoverId::DEFAULT), []);
}

#[test]
fn a_squeeze_between_corners_counts_only_for_those_who_can_pass() {
    let mut grid = Grid::new(20, 20).unwrap();
    grid.fill_solid(Rect::new(10, 0, 10, 10), true);
    grid.fill_solid(Rect::new(0, 10, 10, 10), true);
    let slim = grid.add_mover(Mover::new().corners(Corners::Always)).unwrap();
    assert_eq!((gaps(&grid, MoverId::DEFAULT).len(), gaps(&grid, slim).len()), (0, 1));
}

#[test]
fn each_trip_between_the_halls_is_counted_at_one_door() {
    let grid = halls();
    let mut points = ChokePoints::new(&grid, MoverId::DEFAULT);
    let in_halls = |&(start, goal): &(Cell, Cell)| start.x != 30 && goal.x != 30;
    let trips: Vec<_> = spread_trips(&grid, MoverId::DEFAULT).filter(in_halls).take(300).collect();
    let with_pathless = trips.iter().copied().chain([(Cell::new(0, 0), Cell::new(30, 0))]);
    let requests: Vec<_> = with_pathless.map(|(start, goal)| Request::new(start, goal)).collect();
    SharedTrip::for_each(&grid, &mut Solver::new(), &requests, |_, trip| points.add_trip(trip));
    let crossings = trips.iter().filter(|(start, goal)| (start.x < 30) != (goal.x < 30)).count();
    let [narrow, wide] = points.ranked()[..] else { panic!("not two doors") };
    assert!(points.trips() == 300 && (narrow.trips + wide.trips - crossings as f64).abs() < 1e-9);
    assert!(narrow.width == 1.0 && narrow.trips < wide.trips);
    assert_eq!(wide.share, wide.trips / 300.0);
    assert_eq!(wide.ends.map(|end| end.y).into_iter().collect::<HashSet<_>>(), [20, 24].into());
}

#[test]
fn the_choke_points_of_the_rooms_map_are_its_doors() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/datasets/rooms.map");
    let grid = load_map(path, &MapOptions::new()).unwrap();
    let in_a_wall = |cell: &Cell| [cell.x, cell.y].iter().any(|at| at % 16 == 15 && *at < 255);
    let doors = grid.bounds().cells().filter(|cell| in_a_wall(cell) && !grid.is_solid(*cell));
    let points = ChokePoints::new(&grid, MoverId::DEFAULT).ranked();
    let across = points.iter().flat_map(|point| {
        let [a, b] = point.ends;
        Rect::new(a.x.min(b.x), a.y.min(b.y), a.x.abs_diff(b.x) + 1, a.y.abs_diff(b.y) + 1).cells()
    });
    assert_eq!(across.collect::<HashSet<_>>(), doors.collect());
}

#[test]
fn on_any_map_a_choke_point_is_where_its_unit_can_stand() {
    let mut found = 0;
    for mut random in seeds(60) {
        let mut scene = Scene::sized(&mut random, 40, 30);
        let unit = scene.add_random(&mut random);
        let walker = scene.walker(unit);
        for point in ChokePoints::new(&scene.grid, scene.mover(unit)).ranked() {
            assert!(
                [point.place, point.ends[0], point.ends[1]].iter().all(|&at| walker.stands(at))
            );
            assert!(point.width >= 1.0);
            found += 1;
        }
    }
    assert!(found > 50, "{found}");
}
