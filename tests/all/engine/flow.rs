//! Flow fields against the model.

use gridswarm::{Cell, Error, FlowField, FlowRequest, Goal, Grid, Rect, Solver, Tile, measure};

use crate::reference::{Costs, ModelGoal, ModelRequest, Random, Scene, close, seeds};

/// A field's request as plain data.
struct Flow {
    question: ModelRequest,
    outwards: bool,
}

impl Flow {
    fn random(random: &mut Random, scene: &Scene, unit: usize) -> Self {
        let (start, outwards) = (scene.place(random, unit), random.chance(0.3));
        let aim = match ModelGoal::random(random, scene, unit) {
            aim if outwards || matches!(aim, ModelGoal::Cell(_)) => ModelGoal::Cell(start),
            aim => aim,
        };
        let max_cost = random.chance(0.5).then(|| random.fraction() * 12.0);
        Self {
            question: ModelRequest { max_cost, ..ModelRequest::new(start, aim, unit) },
            outwards,
        }
    }

    fn request(&self, scene: &Scene) -> FlowRequest<'static> {
        let ModelRequest { start, aim, unit, max_cost, .. } = &self.question;
        let request = if self.outwards {
            FlowRequest::from_start(*start)
        } else {
            FlowRequest::towards(aim.goal(scene))
        };
        max_cost.iter().copied().fold(request.mover(scene.mover(*unit)), FlowRequest::max_cost)
    }

    fn check(&self, scene: &Scene, field: &FlowField) {
        let (walker, judge) = (scene.walker(self.question.unit), self.question.judge(scene));
        let is_source = |at| walker.stands(at) && judge.meets(at);
        let right: Costs = if self.outwards && is_source(self.question.start) {
            walker.costs_from(self.question.start)
        } else {
            walker.costs_to(scene.world.cells().filter(|&at| is_source(at)))
        };
        let cap = self.question.max_cost.unwrap_or(f64::INFINITY);
        for at in scene.world.cells() {
            let Some(cost) = field.cost(at) else {
                assert!(right.get(at).is_none_or(|right| right > cap), "no cost at {at}");
                assert_eq!(field.direction(at), None);
                continue;
            };
            assert!(close(cost, right.get(at).unwrap()) && cost <= cap * 1.00001 + 1e-6, "at {at}");
            assert!(field.bounds().contains(at));
            // Steps cost nothing on some ground, where only following them shows they lead home.
            let next = |at: &Cell| at.step(field.direction(*at)?);
            let mut path: Vec<_> =
                std::iter::successors(Some(at), next).take(scene.world.tiles.len() + 1).collect();
            assert!(
                is_source(path[path.len() - 1]) && field.direction(path[path.len() - 1]).is_none()
            );
            if self.outwards {
                path.reverse();
            }
            assert!(close(cost, walker.walk(&path).unwrap()), "from {at}");
        }
    }
}

#[test]
fn fields_hold_the_cheapest_costs_and_steps_both_ways() {
    let mut solver = Solver::with_threads(3).unwrap();
    for mut random in seeds(40) {
        let mut scene = Scene::random(&mut random);
        let units = [0, scene.add_random(&mut random), scene.add_random(&mut random)];
        let flows = units.map(|unit| Flow::random(&mut random, &scene, unit));
        let fields =
            solver.flow_fields(&scene.grid, &flows.each_ref().map(|flow| flow.request(&scene)));
        assert_eq!(fields.len(), flows.len());
        flows.iter().zip(fields).for_each(|(flow, field)| flow.check(&scene, &field.unwrap()));
    }
}

#[test]
fn a_field_that_says_it_is_current_is_still_right() {
    let mut survived = 0;
    for mut random in seeds(80) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        let flow = Flow::random(&mut random, &scene, unit);
        let field = scene.grid.flow_field(&flow.request(&scene)).unwrap();
        assert!(field.is_current(&scene.grid));
        for _ in 0..6 {
            scene.edit(&mut random);
            if field.is_current(&scene.grid) {
                flow.check(&scene, &field);
                survived += 1;
            }
        }
    }
    assert!(survived > 40);
}

#[test]
fn only_edits_that_could_matter_outdate_a_field() {
    let mut grid = Grid::new(100, 100).unwrap();
    let (trees, units) = (grid.add_layer("trees").unwrap(), grid.add_layer("units").unwrap());
    let range = grid.flow_field(&FlowRequest::from_start((10, 10)).max_cost(3.0)).unwrap();
    let forest = grid.flow_field(&FlowRequest::towards(Goal::layer(trees))).unwrap();
    assert_eq!((range.bounds(), forest.bounds()), (Rect::new(7, 7, 7, 7), Rect::default()));
    grid.fill_layer(units, grid.bounds(), true).unwrap();
    assert!(range.is_current(&grid) && forest.is_current(&grid));
    grid.fill_layer(trees, Rect::new(9, 9, 1, 1), true).unwrap();
    grid.set_solid((50, 50), true).unwrap();
    assert!(range.is_current(&grid) && !forest.is_current(&grid));
    grid.set_weight((14, 10), 0.0).unwrap();
    assert!(!range.is_current(&grid));
    let outside = grid.flow_field(&FlowRequest::from_start((-1, 0)));
    assert_eq!(outside.err(), Some(Error::OutOfBounds(Cell::new(-1, 0))));
}

#[test]
fn a_large_field_is_the_same_on_many_threads_and_as_an_array() {
    let bounds = Rect::new(-3, 7, 1650, 1351);
    let weights = [0.5, 2.5, 7.0, 1e6];
    let tile = |cell: Cell| match Random::at(1, Cell::new(cell.x / 9, cell.y / 7)).below(400) {
        ..12 => Tile { solid: true, weight: 1.0 },
        lot => Tile::weighted(*weights.get(lot - 12).unwrap_or(&1.0)),
    };
    let grid = Grid::from_fn(bounds, tile).unwrap();
    let request = FlowRequest::towards(Goal::cells([(5, 20), (900, 700), (901, 800)]));
    let alone = grid.flow_field(&request).unwrap();
    let shared = Solver::with_threads(3).unwrap().flow_fields(&grid, &[request]).remove(0).unwrap();
    let costs = measure::costs(&grid, &shared);
    assert!(costs == measure::costs(&grid, &alone) && shared.bounds() == alone.bounds());
    assert!(costs.values().iter().filter(|cost| cost.is_finite()).count() > 1 << 21);
    for (cell, cost) in costs.iter().step_by(97) {
        assert_eq!(alone.cost(cell).unwrap_or(f64::INFINITY), cost);
        assert_eq!(shared.next(cell), alone.next(cell));
    }
}
