//! Cells that are not square.

use gridswarm::{
    Cell, Charge, Corners, FlowRequest, Goal, Grid, Invalid, Link, Method, Metric, Mover, MoverId,
    Rect, Request, Solver, Tile, measure,
};

use crate::reference::{Random, close, same_cost, seeds};

/// Weights, walls and heights, with a Bellman-Ford search that knows nothing of the engine.
struct Model {
    grid: Grid,
    aspect: f64,
    corners: Corners,
    metric: Metric,
    charge: Charge,
    climb_cost: f64,
    link: Option<(Cell, Cell, f64)>,
}

impl Model {
    fn random(random: &mut Random) -> Self {
        let weights = random.pick(&[
            &[1.0][..],
            &[0.0, 1.0, 1.0],
            &[0.3, 1.0, 1.0, 1.0, 7.5],
            &[1e-3, 2.0, 9e5],
        ]);
        let walls = random.pick(&[0.0, 0.2]);
        let tile = |_| Tile { solid: random.chance(walls), weight: random.pick(weights) };
        let mut grid = Grid::from_fn(Rect::new(-3, 2, 34, 21), tile).unwrap();
        let heights: Vec<_> = grid.bounds().cells().map(|_| random.fraction() as f32).collect();
        grid.paste_heights(grid.bounds(), &heights).unwrap();
        let aspect = random.pick(&[0.01_f32, 0.4, 0.999, 1.7, 3.0, 100.0]);
        grid.set_cell_aspect(aspect).unwrap();
        let link = random.chance(0.3).then_some((Cell::new(0, 3), Cell::new(28, 20), 2.5));
        link.inspect(|&(from, to, cost)| grid.add_link(Link::new(from, to, cost)).unwrap());
        Self {
            grid,
            aspect: aspect.into(),
            corners: random.pick(&Corners::ALL),
            metric: random.pick(&Metric::ALL),
            charge: random.pick(Charge::ALL),
            climb_cost: random.pick(&[0.0, 0.0, 2.0]),
            link,
        }
    }

    fn step(&self, from: Cell, to: Cell) -> Option<f64> {
        let weight = |cell: Cell| {
            self.grid.tile(cell).filter(|tile| !tile.solid).map(|tile| f64::from(tile.weight))
        };
        let (left, entered) = (weight(from)?, weight(to)?);
        let (dx, dy) =
            (f64::from(from.x.abs_diff(to.x)), f64::from(from.y.abs_diff(to.y)) * self.aspect);
        let sides = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)]
            .into_iter()
            .filter_map(weight)
            .count();
        let needed = [2, 1, 0, 3][self.corners as usize];
        (dx * dy == 0.0 || sides >= needed).then_some(())?;
        let length = match self.metric {
            Metric::Manhattan => dx + dy,
            Metric::Chebyshev => dx.max(dy),
            _ => dx.hypot(dy),
        };
        let rise = f64::from(self.grid.height(to)) - f64::from(self.grid.height(from));
        let paid = if self.charge == Charge::Mean { (left + entered) / 2.0 } else { entered };
        Some(length * paid + rise.max(0.0) * self.climb_cost)
    }

    fn costs_to(&self, goal: Cell) -> impl Fn(Cell) -> Option<f64> + use<> {
        let index = |cell: Cell| ((cell.y - 2) * 34 + cell.x + 3) as usize;
        let mut moves = Vec::new();
        for from in self.grid.bounds().cells() {
            let around = Rect::new(from.x - 1, from.y - 1, 3, 3).cells();
            moves.extend(around.filter_map(|to| Some((from, to, self.step(from, to)?))));
        }
        let link = self.link.filter(|&(a, b, _)| !self.grid.is_solid(a) && !self.grid.is_solid(b));
        moves.extend(link.into_iter().flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]));
        let (mut costs, mut changed) = (vec![f64::INFINITY; 34 * 21], true);
        costs[index(goal)] = 0.0;
        while std::mem::take(&mut changed) {
            for &(from, to, cost) in &moves {
                changed |= costs[index(to)] + cost < costs[index(from)];
                costs[index(from)] = costs[index(from)].min(costs[index(to)] + cost);
            }
        }
        move |cell| Some(costs[index(cell)]).filter(|cost| cost.is_finite())
    }
}

#[test]
fn every_search_and_field_follows_the_shape() {
    for mut random in seeds(120) {
        let mut model = Model::random(&mut random);
        let mover = Mover::new().corners(model.corners).metric(model.metric).charge(model.charge);
        let mover = model.grid.add_mover(mover.climb_cost(model.climb_cost as f32)).unwrap();
        model.grid.prepare();
        let grid = &Grid::restore(&model.grid.save()).unwrap();
        let open: Vec<_> = grid.bounds().cells().filter(|&cell| !grid.is_solid(cell)).collect();
        let (goal, starts) = (random.pick(&open), [(); 4].map(|()| random.pick(&open)));
        let exact = model.costs_to(goal);
        let field = grid.flow_field(&FlowRequest::towards(goal).mover(mover)).unwrap();
        assert!(open.iter().all(|&cell| same_cost(field.cost(cell), exact(cell))));
        for method in [Method::Auto, Method::AStar, Method::Blocks, Method::Dijkstra] {
            let mut requests =
                starts.map(|start| Request::new(start, goal).mover(mover).method(method)).to_vec();
            requests.push(Request::group(starts, goal).mover(mover).method(method));
            for (route, start) in Solver::new().solve(grid, &requests).iter().zip(starts.repeat(2))
            {
                assert!(same_cost(route.cost(), exact(start)), "{method}: {:?}", route.cost());
                let cells: Vec<_> = route.cells().collect();
                if let (Some(cost), 0) = (route.cost(), route.hops().count()) {
                    let steps = cells.windows(2).map(|pair| model.step(pair[0], pair[1]).unwrap());
                    assert!(close(cost, steps.sum()));
                }
            }
        }
        let bounded = Request::new(starts[0], goal).mover(mover).method(Method::Bounded(1.5));
        assert!(grid.solve(&bounded).cost() <= exact(starts[0]).map(|cost| 1.5001 * cost + 1e-4));
    }
}

#[test]
fn lines_and_clearance_follow_it_and_what_cannot_is_refused() {
    let mut grid = Grid::new(9, 5).unwrap();
    grid.set_cell_aspect(3.0).unwrap();
    assert_eq!(grid.find_path((0, 0), (0, 4)).cost(), Some(12.0));
    assert!(close(grid.line_cost(MoverId::DEFAULT, (0, 0), (4, 1)).unwrap(), 5.0));
    let clearance = measure::clearance(&grid, MoverId::DEFAULT);
    assert_eq!([(4, 0), (4, 2), (1, 2)].map(|cell| clearance.get(cell).unwrap()), [3.0, 5.0, 2.0]);
    let square = grid.add_mover(Mover::new().cell_aspect(1.0)).unwrap();
    assert_eq!(grid.solve(&Request::new((0, 0), (0, 4)).mover(square)).cost(), Some(4.0));

    let request = Request::new((0, 0), (4, 4));
    for (request, why) in [
        (Request::new((0, 0), Goal::cell((4, 4)).within(2.0)), Invalid::NeedsSquareCells),
        (request.clone().partial(true), Invalid::NeedsSquareCells),
        (request.method(Method::Jump), Invalid::CannotJump),
    ] {
        assert_eq!(grid.solve(&request).invalid(), Some(why));
    }
    for aspect in [0.0, f32::NAN, 101.0] {
        assert!(grid.set_cell_aspect(aspect).is_err());
        assert!(grid.add_mover(Mover::new().cell_aspect(aspect)).is_err());
    }
    assert_eq!(grid.cell_aspect(), 3.0);
}
