//! What can be asked of a route: where it breaks, and its smoothed form.

use gridswarm::{Cell, Corners, Grid, Metric, Mover, MoverId, Rect, Request, Route};

use crate::reference::{ModelRequest, Scene, Unit, Walker, World, close, seeds};

#[test]
fn a_route_breaks_at_its_first_step_that_is_no_longer_allowed() {
    let mut broken = 0;
    for mut random in seeds(150) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let question = ModelRequest::plain(&mut random, &scene, unit);
        let route = scene.grid.solve(&question.request(&scene).partial(true).escape(true));
        let cells: Vec<_> = route.cells().collect();
        assert_eq!(route.first_break(&scene.grid, scene.mover(unit), 0), None);
        for _ in 0..3 {
            scene.edit(&mut random);
            scene.fill_solid(random.cell(scene.world.bounds).into(), true);
            let walker = scene.walker(unit);
            for from in (0..cells.len() + 2).chain([usize::MAX]) {
                let mut steps = from..cells.len().saturating_sub(1);
                let right = steps.find(|&at| walker.walk(&cells[at..at + 2]).is_none());
                assert_eq!(route.first_break(&scene.grid, scene.mover(unit), from), right);
                broken += usize::from(right.is_some());
            }
        }
    }
    assert!(broken > 100);
}

#[test]
fn a_long_straight_leg_breaks_at_any_cell_in_any_direction() {
    for (start, end) in
        [((0, 0), (179, 0)), ((179, 0), (0, 0)), ((0, 0), (0, 179)), ((0, 179), (0, 0))]
    {
        let mut grid = Grid::new(180, 180).unwrap();
        let route = grid.find_path(start, end);
        assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), None);
        for (index, cell) in route.cells().enumerate().skip(1).collect::<Vec<_>>().into_iter().rev()
        {
            grid.set_solid(cell, true).unwrap();
            assert_eq!(route.first_break(&grid, MoverId::DEFAULT, 0), Some(index - 1));
        }
    }
}

#[test]
fn a_route_is_broken_on_another_grid_and_for_its_movers() {
    let (grid, mut small) = (Grid::new(9, 9).unwrap(), Grid::new(4, 4).unwrap());
    let (route, foreign) =
        (grid.find_path((0, 0), (8, 8)), small.add_mover(Mover::new().size(2, 2)).unwrap());
    assert_eq!(route.first_break(&small, MoverId::DEFAULT, 0), Some(3));
    assert_eq!(route.first_break(&small, MoverId::DEFAULT, 6), Some(6));
    assert_eq!(route.first_break(&grid, foreign, 2), Some(2));
    assert_eq!(route.smooth(&small, MoverId::DEFAULT), None);
    assert_eq!(route.smooth(&grid, foreign), None);
    assert!(
        !grid.line_of_sight(foreign, (0, 0), (1, 0))
            && !grid.line_of_sight(MoverId::DEFAULT, (0, 0), (9, 0))
    );
}

/// What a line costs, found by sampling it between all the borders that it could cross.
fn sampled_line(walker: &Walker, from: Cell, to: Cell) -> Option<f64> {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
    let length = match walker.unit.metric {
        _ if short > 0 && walker.unit.corners == Corners::Never => return None,
        Metric::Euclidean => f64::from(dx).hypot(f64::from(dy)),
        Metric::Octile => f64::from(long) + f64::from(short) * (2.0_f64.sqrt() - 1.0),
        Metric::Manhattan => f64::from(long + short),
        Metric::Chebyshev => f64::from(long),
    };
    let (mut at, mut cost, per_stride) = (from, 0.0, 2 * short.max(1));
    for stride in 0..long {
        let mut weight = 0.0_f64;
        for sample in 1..=per_stride {
            let part =
                (f64::from(stride * per_stride + sample) + 0.01) / f64::from(long * per_stride);
            let [x, y] = [dx, dy].map(|whole| (f64::from(whole) * part).round() as i32);
            let next = Cell::new(from.x + x, from.y + y);
            if next != at {
                walker.walk(&[at, next])?;
                (at, weight) = (next, weight.max(walker.weight(next)));
            }
        }
        cost += weight * length / f64::from(long);
    }
    Some(cost)
}

#[test]
fn lines_are_clear_and_cost_what_sampling_says() {
    let mut clear = 0;
    for mut random in seeds(100) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let (walker, mover) = (scene.walker(unit), scene.mover(unit));
        for _ in 0..40 {
            let (from, to) = (scene.place(&mut random, unit), scene.place(&mut random, unit));
            let right = sampled_line(&walker, from, to).filter(|_| walker.stands(from));
            let cost = scene.grid.line_cost(mover, from, to);
            assert_eq!(cost.is_some(), right.is_some(), "{from} to {to}");
            assert!(
                cost.zip(right).is_none_or(|(cost, right)| close(cost, right)),
                "{from} to {to}"
            );
            assert_eq!(scene.grid.line_of_sight(mover, to, from), right.is_some());
            clear += usize::from(right.is_some());
        }
    }
    assert!(clear > 500);
}

fn check_smoothed(scene: &Scene, unit: usize, route: &Route) -> bool {
    let smooth = route.smooth(&scene.grid, scene.mover(unit));
    assert_eq!(smooth.is_some(), route.cost().is_some());
    let Some(smooth) = smooth else { return false };
    let (waypoints, walker, mut cells) = (smooth.waypoints(), scene.walker(unit), route.cells());
    assert_eq!(waypoints.first(), route.waypoints().first());
    assert_eq!(waypoints.last(), route.waypoints().last());
    assert!(waypoints.iter().all(|&waypoint| cells.any(|cell| cell == waypoint)));
    let lines =
        waypoints.array_windows().map(|&[from, to]| sampled_line(&walker, from, to).unwrap());
    assert!(close(smooth.cost(), lines.sum()));
    assert!(Some(smooth.cost()) <= route.cost());
    Some(smooth.cost() + 0.01) < route.cost()
}

#[test]
fn a_smoothed_path_is_walkable_and_never_dearer() {
    let mut shortened = 0;
    for mut random in seeds(200) {
        let mut scene = Scene::random(&mut random);
        for unit in [0, scene.add_random(&mut random)] {
            let question = ModelRequest::plain(&mut random, &scene, unit);
            let request = question.request(&scene).partial(true).escape(true);
            let route = scene.grid.solve(&request.method(random.pick(&question.methods(&scene))));
            shortened += usize::from(check_smoothed(&scene, unit, &route));
        }
    }
    assert!(shortened > 80);
}

#[test]
fn open_ground_is_crossed_in_one_line_under_every_metric() {
    let mut scene = Scene::new(World::open(Rect::new(-50, -50, 100, 100)));
    for (metric, mut random) in Metric::ALL.into_iter().cycle().zip(seeds(40)) {
        let unit = scene.add(Unit { metric, ..Unit::default() });
        let ends = [random.cell(scene.world.bounds), Cell::new(49, 3)];
        let route = scene.grid.solve(&Request::new(ends[0], ends[1]).mover(scene.mover(unit)));
        let smooth = route.smooth(&scene.grid, scene.mover(unit)).unwrap();
        assert!(smooth.waypoints().len() <= 2, "{smooth:?}");
    }
}

#[test]
fn smoothing_keeps_off_dear_ground() {
    let grid = World::parse("......./.99999./.99999.").grid();
    let route = grid.find_path((0, 2), (6, 2));
    assert!(grid.line_of_sight(MoverId::DEFAULT, (0, 2), (6, 2)));
    assert_eq!(route.smooth(&grid, MoverId::DEFAULT).unwrap().waypoints(), route.waypoints());
}
