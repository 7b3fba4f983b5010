//! Distances, territories and fairness.

use gridswarm::measure::{Bases, NO_LABEL};
use gridswarm::{Grid, MoverId, Rect, Solver};

use crate::reference::{Scene, close, seeds};

#[test]
fn distances_and_territories_are_the_models() {
    for mut random in seeds(30) {
        let mut scene = Scene::sized(&mut random, 24, 20);
        let unit = scene.add_random(&mut random);
        let cells: Vec<_> = (0..4).map(|_| scene.place(&mut random, unit)).collect();
        let mover = scene.mover(unit);
        let bases = Bases::new(&scene.grid, &mut Solver::new(), mover, &cells).unwrap();
        let walker = scene.walker(unit);
        if !cells.iter().all(|&cell| walker.stands(cell)) {
            continue;
        }
        let exact: Vec<_> = cells.iter().map(|&cell| walker.costs_from(cell)).collect();
        for (from, to) in (0..4).flat_map(|from| (0..4).map(move |to| (from, to))) {
            match (bases.distance(from, to), exact[from].get(cells[to])) {
                (Some(cost), Some(exact)) => assert!(close(cost, exact)),
                (cost, exact) => assert_eq!(cost, exact),
            }
        }
        for (cell, label) in bases.territories().iter() {
            let least = exact.iter().filter_map(|costs| costs.get(cell)).reduce(f64::min);
            let is_nearest =
                |base: &usize| exact[*base].get(cell).zip(least).is_some_and(|(a, b)| close(a, b));
            match label {
                NO_LABEL => assert_eq!(least, None),
                Bases::TIED => assert!((0..4).filter(is_nearest).count() > 1),
                base => assert!(is_nearest(&(base as usize))),
            }
        }
    }
}

#[test]
fn fairness_is_the_least_over_the_greatest() {
    let mut grid = Grid::new(11, 1).unwrap();
    let measure = |grid: &Grid, columns: &[i32]| {
        let cells = columns.iter().map(|&x| (x, 0));
        let bases = Bases::new(grid, &mut Solver::new(), MoverId::DEFAULT, cells).unwrap();
        let fairness = bases.fairness();
        [fairness.territory, fairness.nearest, fairness.mean_distance]
    };
    assert_eq!(measure(&grid, &[2, 8]), [1.0; 3]);
    assert_eq!(measure(&grid, &[0, 2, 10]), [1.0 / 4.0, 2.0 / 8.0, 5.0 / 9.0]);
    assert_eq!(measure(&grid, &[]), [1.0; 3]);
    // The third base is cut off, so it alone has no neighbour, and nobody reaches everybody.
    grid.fill_solid(Rect::new(7, 0, 1, 1), true);
    assert_eq!(measure(&grid, &[0, 2, 10]), [1.0 / 5.0, 0.0, 0.0]);
    assert_eq!(measure(&grid, &[0, 10]), [3.0 / 7.0, 0.0, 0.0]);
    assert_eq!(measure(&grid, &[0]), [1.0; 3]);
}
