//! Equally cheap ways share a trip.

use std::collections::HashMap;

use gridswarm::measure::{ChokePoints, SharedTrip, Traffic};
use gridswarm::{Cell, Corners, Goal, Grid, Link, Mover, MoverId, Raster, Rect, Request, Solver};

use crate::reference::{Scene, Walker, seeds};

pub fn traffic(grid: &Grid, requests: &[Request]) -> Raster<f64> {
    let mut traffic = Traffic::new(grid);
    SharedTrip::for_each(grid, &mut Solver::new(), requests, |_, trip| traffic.add(trip));
    traffic.into_raster()
}

/// Every cheapest way, one by one, unless there are too many, a step is free, or another way is all but as cheap.
fn all_ways(walker: &Walker, start: Cell, goal: Cell) -> Option<Vec<Vec<Cell>>> {
    let to_goal = walker.costs_to([goal]);
    let (mut open, mut ways) = (vec![vec![start]], Vec::new());
    while let Some(way) = open.pop() {
        let here = *way.last().unwrap();
        for Cell { x: dx, y: dy } in
            Rect::new(-1, -1, 3, 3).cells().filter(|at| (at.x, at.y) != (0, 0))
        {
            let Some(step) = walker.step(here, dx, dy).filter(|_| here != goal) else { continue };
            let next = Cell::new(here.x + dx, here.y + dy);
            (step > 0.01 && step < 100.0).then_some(())?;
            let slack =
                to_goal.get(next).map_or(1.0, |rest| rest + step - to_goal.get(here).unwrap());
            (!(1e-9..1e-4).contains(&slack)).then_some(())?;
            if slack < 1e-9 {
                open.push([&way[..], &[next]].concat());
            }
        }
        ways.extend((here == goal).then_some(way));
        (ways.len() < 3000).then_some(())?;
    }
    Some(ways)
}

#[test]
fn a_cells_share_is_that_of_the_cheapest_ways_that_cross_it() {
    let mut with_ties = 0;
    for mut random in seeds(150) {
        let mut scene = Scene::sized(&mut random, 20, 18);
        let unit = scene.add_random(&mut random);
        let (start, goal) = (scene.place(&mut random, unit), scene.place(&mut random, unit));
        let walker = scene.walker(unit);
        let ways = all_ways(&walker, start, goal)
            .filter(|_| walker.stands(start) && walker.links().is_empty());
        let Some(ways) = ways else { continue };
        with_ties += usize::from(ways.len() > 1);
        let mut crossing = HashMap::<Cell, usize>::new();
        ways.iter().flatten().for_each(|&cell| *crossing.entry(cell).or_default() += 1);
        let request = Request::new(start, goal).mover(scene.mover(unit));
        for (cell, share) in traffic(&scene.grid, &[request]).iter() {
            match crossing.get(&cell) {
                None => assert_eq!(share, 0.0, "at {cell}"),
                Some(&all) if all == ways.len() => assert_eq!(share, 1.0, "at {cell}"),
                Some(&some) => assert!(
                    (share - some as f64 / ways.len() as f64).abs() < 1e-12,
                    "{share} at {cell}: {some} of {ways:?}"
                ),
            }
        }
    }
    assert!(with_ties > 25, "{with_ties}");
}

#[test]
fn ways_of_other_weights_tie_too() {
    // Round the wall by weights 1 and 3, or by 2 and 2, whose steps are rounded differently.
    let mut grid = Grid::new(4, 5).unwrap();
    grid.fill_solid(grid.bounds(), true);
    for (cell, weight) in [
        ((0, 2), 1.0),
        ((1, 1), 1.0),
        ((2, 0), 3.0),
        ((3, 1), 1.0),
        ((1, 3), 2.0),
        ((2, 4), 2.0),
        ((3, 3), 1.0),
        ((3, 2), 1.0),
    ] {
        grid.set_solid(cell, false).unwrap();
        grid.set_weight(cell, weight).unwrap();
    }
    let slim = grid.add_mover(Mover::new().corners(Corners::Always)).unwrap();
    let shares = traffic(&grid, &[Request::new((0, 2), (3, 2)).mover(slim)]);
    assert_eq!([(2, 0), (2, 4)].map(|cell| shares.get(cell).unwrap()), [0.5; 2]);
}

#[test]
fn more_ways_than_a_float_can_count_are_shared_symmetrically() {
    let mut grid = Grid::new(1401, 701).unwrap();
    grid.fill_solid(Rect::new(1398, 0, 1, 700), true);
    let shares = traffic(&grid, &[Request::new((0, 0), (1400, 700))]);
    assert_eq!([(0, 0), (1398, 700), (1400, 700)].map(|cell| shares.get(cell).unwrap()), [1.0; 3]);
    let column: Vec<_> = (0..701).map(|y| shares.get((600, y)).unwrap()).collect();
    assert!((column.iter().sum::<f64>() - 1.0).abs() < 1e-9);
    // The ways to (1397, 700) look the same from both ends.
    assert!((column[300] - shares.get((797, 400)).unwrap()).abs() < 1e-12 && column[300] > 0.02);
}

#[test]
fn free_ground_links_and_a_goals_cells_are_shared_alike() {
    let mut grid = Grid::new(5, 3).unwrap();
    grid.set_solid((2, 1), true).unwrap();
    let (across, row) = (Request::new((0, 1), (4, 1)), |shares: Raster<f64>| {
        [0, 2].map(|y| shares.get((2, y)).unwrap())
    });
    let mut free = grid.clone();
    free.fill_weight(grid.bounds(), 0.0).unwrap();
    assert_eq!(row(traffic(&free, std::slice::from_ref(&across))), [0.5; 2]);
    assert_eq!(
        row(traffic(&grid, &[Request::new((0, 1), Goal::cells([(2, 0), (2, 2)]))])),
        [0.5; 2]
    );
    assert_eq!(row(traffic(&grid, &[across.clone().avoid_cells([(2, 0)])])), [0.0, 1.0]);
    assert_eq!(row(traffic(&grid, &[Request::group([(0, 1), (1, 1)], (4, 1))])), [1.0; 2]);
    for y in [0, 2] {
        grid.add_link(Link::new((0, 1), (2, y), 0.25)).unwrap();
    }
    let shares = traffic(&grid, &[across]);
    assert_eq!((shares.get((1, 0)), row(shares)), (Some(0.0), [0.5; 2]));
}

#[test]
fn twin_gaps_take_half_each() {
    let mut grid = Grid::new(21, 21).unwrap();
    grid.fill_solid(Rect::new(9, 0, 3, 21), true);
    [3, 15].into_iter().for_each(|y| grid.fill_solid(Rect::new(9, y, 3, 3), false));
    let mut points = ChokePoints::new(&grid, MoverId::DEFAULT);
    let requests = [Request::new((1, 10), (19, 10)), Request::new((19, 10), (1, 10))];
    SharedTrip::for_each(&grid, &mut Solver::new(), &requests, |_, trip| points.add_trip(trip));
    let shares: Vec<_> = points.ranked().iter().map(|point| point.share).collect();
    assert!(
        shares.len() == 2 && shares.iter().all(|share| (share - 0.5).abs() < 1e-12),
        "{shares:?}"
    );
}
