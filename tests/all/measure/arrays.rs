//! Clearance, regions, costs, traffic and evenly spread trips.

use std::collections::HashMap;

use gridswarm::measure::{self, NO_LABEL, spread_trips};
use gridswarm::{Cell, FlowRequest, Goal, Grid, MoverId, Rect, Request};

use super::shared_trips::traffic;
use crate::reference::{Scene, close, seeds};

#[test]
fn clearance_is_the_distance_to_the_nearest_place_that_is_barred() {
    for mut random in seeds(40) {
        let (width, height) = (random.between(1, 24) as u32, random.between(1, 24) as u32);
        let mut scene = Scene::sized(&mut random, width, height);
        let unit = scene.add_random(&mut random);
        let (walker, Rect { x, y, .. }) = (scene.walker(unit), scene.world.bounds);
        let offsets = Rect::new(-1, -1, width + 2, height + 2).cells();
        let stands = |at: &Cell| {
            let cell = x.checked_add(at.x).zip(y.checked_add(at.y));
            cell.is_some_and(|cell| walker.stands(cell.into()))
        };
        let walls: Vec<_> = offsets.filter(|offset| !stands(offset)).collect();
        for (cell, clearance) in measure::clearance(&scene.grid, scene.mover(unit)).iter() {
            let square = |wall: &Cell| (cell.x - x - wall.x).pow(2) + (cell.y - y - wall.y).pow(2);
            let least = walls.iter().map(square).min().unwrap();
            assert_eq!(clearance, f64::from(least).sqrt() as f32, "at {cell}");
        }
    }
}

#[test]
fn regions_are_the_models_and_the_largest_is_first() {
    for mut random in seeds(40) {
        let mut scene = Scene::sized(&mut random, 30, 20);
        let unit = scene.add_random(&mut random);
        let labels = measure::regions(&scene.grid, scene.mover(unit));
        let mut sizes = HashMap::<_, u32>::new();
        for (&label, region) in labels.values().iter().zip(scene.walker(unit).regions()) {
            assert_eq!(label == NO_LABEL, region.is_none());
            region.inspect(|&region| *sizes.entry((label, region)).or_default() += 1);
        }
        let mut sizes: Vec<_> = sizes.into_iter().collect();
        sizes.sort_unstable();
        assert!(sizes.iter().zip(0..).all(|(((label, _), _), rank)| *label == rank));
        assert!(sizes.is_sorted_by(|a, b| a.1 >= b.1));
        let regions: HashMap<_, _> =
            sizes.iter().map(|&((label, region), _)| (region, label)).collect();
        assert_eq!(regions.len(), sizes.len());
    }
}

#[test]
fn costs_cover_the_grid_and_are_infinite_without_a_path() {
    for mut random in seeds(20) {
        let mut scene = Scene::sized(&mut random, 30, 20);
        let unit = scene.add_random(&mut random);
        let start = scene.place(&mut random, unit);
        let request = FlowRequest::from_start(start).mover(scene.mover(unit));
        let costs = measure::costs(&scene.grid, &scene.grid.flow_field(&request).unwrap());
        let walker = scene.walker(unit);
        let exact = walker.costs_from(start);
        assert_eq!(costs.bounds(), scene.world.bounds);
        for (cell, cost) in costs.iter() {
            let exact = exact.get(cell).filter(|_| walker.stands(start));
            assert!(exact.map_or(cost == f64::INFINITY, |exact| close(cost, exact)));
        }
    }
}

#[test]
fn costs_from_several_sources_charge_for_the_cell_entered() {
    let mut grid = Grid::new(5, 1).unwrap();
    grid.set_weight((1, 0), 7.0).unwrap();
    let field = grid.flow_field(&FlowRequest::from_sources(Goal::cells([(0, 0), (4, 0)])));
    assert_eq!(measure::costs(&grid, &field.unwrap()).values(), [0.0, 7.0, 2.0, 1.0, 0.0]);
}

#[test]
fn traffic_counts_the_routes_through_each_cell() {
    let grid = Grid::new(4, 1).unwrap();
    let requests = [((0, 0), (2, 0)), ((2, 0), (1, 0)), ((0, 0), (9, 9))]
        .map(|(start, goal)| Request::new(start, goal));
    assert_eq!(traffic(&grid, &requests).values(), [1.0, 2.0, 2.0, 0.0]);
}

#[test]
fn trips_stay_in_a_region_and_start_in_each_by_its_size() {
    let mut grid = Grid::new(41, 10).unwrap();
    grid.fill_solid(Rect::new(10, 0, 1, 10), true);
    let trips: Vec<_> = spread_trips(&grid, MoverId::DEFAULT).take(1000).collect();
    assert!(trips.iter().all(|&(start, goal)| grid.find_path(start, goal).cost().is_some()));
    assert!(trips.iter().filter(|(start, _)| start.x < 10).count().abs_diff(250) <= 5);

    grid.fill_solid(grid.bounds(), true);
    assert_eq!(spread_trips(&grid, MoverId::DEFAULT).next(), None);
}
