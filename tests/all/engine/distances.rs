//! Tables of distances, by each of their three ways, against single searches.

use gridswarm::{Cell, DistanceRequest, Grid, Method, Request, Solver};

use super::labels::{even_scene, label};
use crate::reference::{Random, Scene, seeds};

fn check(random: &mut Random, scene: &Scene, unit: usize, shape: (usize, usize)) {
    let mut points = |count| -> Vec<Cell> {
        (0..count).map(|_| random.cell_near(scene.world.bounds, 1)).collect()
    };
    let (sources, mut targets) = (points(shape.0), points(shape.1));
    targets[0] = sources[0];
    let (mover, most) = (scene.mover(unit), random.chance(0.2).then_some(20.5));
    let request = DistanceRequest::new(&sources, &targets).mover(mover);
    let request = most.into_iter().fold(request, DistanceRequest::max_cost);
    let [table, other] = [1, 3].map(|threads| {
        Solver::with_threads(threads).unwrap().distances(&scene.grid, &request).unwrap()
    });
    assert!(table == other && table.shape() == shape);
    for turn in 0..60 {
        let (from, to) =
            if turn == 0 { (0, 0) } else { (random.below(shape.0), random.below(shape.1)) };
        let single = Request::new(sources[from], targets[to]).mover(mover).method(Method::Dijkstra);
        let right = scene.grid.solve(&single).cost();
        let is_near = |one: f64, other: f64| (one - other).abs() <= 1e-5 * (other + 1.0);
        match (table.get(from, to), right) {
            (Some(cost), Some(right)) => {
                assert!(is_near(cost, right) && most.is_none_or(|most| cost < most + 1e-3))
            }
            (None, Some(right)) => assert!(most.is_some_and(|most| right > most - 1e-3), "{right}"),
            (cost, None) => assert_eq!(cost, None),
        }
    }
}

#[test]
fn floods_either_way_round_and_searches_give_the_costs_of_single_requests() {
    for mut random in seeds(60) {
        let mut scene = Scene::random(&mut random);
        let (unit, shape) =
            (scene.add_random(&mut random), random.pick(&[(3, 4), (3, 30), (30, 3)]));
        check(&mut random, &scene, unit, shape);
    }
}

#[test]
fn labels_give_them_too_and_are_left_aside_after_an_edit() {
    for mut random in seeds(40) {
        let (mut scene, unit) = even_scene(&mut random);
        if random.chance(0.2) {
            check(&mut random, &scene, unit, (256, 260));
        }
        scene.fill_weight(scene.world.bounds, random.pick(&[1.0, 1.0, 2.5]));
        label(&mut scene.grid);
        check(&mut random, &scene, unit, (20, 40));
        scene.fill_solid(random.rect(scene.world.bounds, 12), true);
        check(&mut random, &scene, unit, (10, 12));
    }
}

#[test]
fn a_table_may_be_empty_be_stopped_or_be_refused() {
    let (grid, mut solver) = (Grid::new(9, 9).unwrap(), Solver::new());
    let empty = DistanceRequest::new([(0, 0)], Vec::<Cell>::new());
    assert_eq!(solver.distances(&grid, &empty).unwrap().shape(), (1, 0));
    let wide = DistanceRequest::new([(0, 0)], grid.bounds().cells());
    assert_eq!(solver.distances_while(&grid, &wide, &mut || false).unwrap(), None);
    assert!(solver.distances(&grid, &wide.max_cost(f64::NAN)).is_err());
}
