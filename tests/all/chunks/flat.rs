//! Chunked worlds against the equivalent flat grid, across random loads, edits and retirements.

use std::collections::BTreeSet;

use gridswarm::chunks::{Chunk, ChunkSource, ChunkWorld, GeneratedChunks};
use gridswarm::{Budget, Cell, Rect, Request, RequestQueue, Route, Solver, Status, Tile};

use super::world::{bare_world, pawns};
use crate::reference::{
    ModelGoal, ModelRequest, ModelRule, Random, Scene, Shape, World, same_cost, seeds,
};

/// Chunks are loaded only this far from the anchor, and the flat grid has two more all round.
const REACH: (i32, i32) = (7, 3);

/// A world, and a model of all its cells, loaded or not.
struct Trial {
    world: ChunkWorld,
    source: Box<dyn ChunkSource>,
    model: Scene,
    size: (u32, u32),
    /// The chunks that pawns stand in.
    held: BTreeSet<(i32, i32)>,
}

impl Trial {
    fn new(random: &mut Random) -> Self {
        let size @ (columns, rows) =
            random.pick(&[(1, 1), (3, 3), (7, 4), (4, 9), (23, 1), (1, 23), (64, 1)]);
        let (across, down) = (REACH.0 as u32 + 2, REACH.1 as u32 + 2);
        let scene = Scene::sized(random, (2 * across + 1) * columns, (2 * down + 1) * rows);
        let (x, y) = (-((across * columns) as i32), -((down * rows) as i32));
        let cells = World { bounds: Rect { x, y, ..scene.world.bounds }, ..scene.world };
        let model = Scene { palette: scene.palette, ..Scene::new(cells.clone()) };
        let source = GeneratedChunks::new(move |chunk: &mut Chunk| {
            chunk.paste(|cell| cells.tiles[cells.index(cell).unwrap()])?;
            for number in 0..Scene::LAYERS {
                let layer = chunk.layer(&number.to_string()).unwrap();
                chunk.paste_layer(layer, |cell| cells.in_layer(number, cell))?;
            }
            Ok(())
        });
        let mut world = bare_world(size);
        for (number, &layer) in model.layers.iter().enumerate() {
            assert_eq!(world.add_layer(&number.to_string()).unwrap(), layer);
        }
        Self { world, source: Box::new(source), model, size, held: BTreeSet::new() }
    }

    /// Loads or retires a few rectangles of chunks, which merges, splits and moves clusters.
    fn shift(&mut self, random: &mut Random) {
        let all = Rect::new(-REACH.0, -REACH.1, 2 * REACH.0 as u32 + 1, 2 * REACH.1 as u32 + 1);
        for _ in 0..random.between(1, 3) {
            let (patch, load) = (random.rect(all, 7).intersection(all), random.chance(0.55));
            for Cell { x, y } in patch.cells() {
                match load {
                    true => self.held.insert((x, y)),
                    false => self.held.remove(&(x, y)),
                };
            }
        }
        self.world.update(0.0, &pawns(self.held.iter().copied()), &mut *self.source).unwrap();
    }

    fn is_loaded(&self, cell: Cell) -> bool {
        let chunk = (cell.x.div_euclid(self.size.0 as i32), cell.y.div_euclid(self.size.1 as i32));
        chunk == (0, 0) || self.held.contains(&chunk)
    }

    fn edit(&mut self, random: &mut Random) {
        let rect = random.rect(self.model.world.bounds, 9);
        let (set, weight) = (random.chance(0.4), random.pick(self.model.palette));
        let (kind, layer) = (random.below(3), random.below(Scene::LAYERS));
        match kind {
            0 => self.world.fill_solid(rect, set),
            1 => self.world.fill_weight(rect, weight).unwrap(),
            _ => self.world.fill_layer(self.model.layers[layer], rect, set).unwrap(),
        }
        for cell in rect.cells().filter(|&cell| self.is_loaded(cell)).collect::<Vec<_>>() {
            match kind {
                0 => self.model.fill_solid(cell.into(), set),
                1 => self.model.fill_weight(cell.into(), weight),
                _ => self.model.fill_layer(layer, cell.into(), set),
            }
        }
    }

    fn add_mover(&mut self, random: &mut Random) {
        let unit = self.model.add_random(random);
        let mover = self.model.units[unit].0.mover(&self.model.layers);
        assert_eq!(self.world.add_mover(mover).unwrap(), self.model.mover(unit));
    }

    /// The model with its unloaded cells solid and in no layer. Checks the world's cells too.
    fn flat(&self) -> Scene {
        let mut flat = self.model.clone();
        for (index, cell) in self.model.world.cells().enumerate() {
            let World { tiles, marks, .. } = &mut flat.world;
            assert_eq!(self.world.tile(cell), Some(tiles[index]).filter(|_| self.is_loaded(cell)));
            if !self.is_loaded(cell) {
                (tiles[index], marks[index]) = (Tile::SOLID, 0);
            }
        }
        flat.rebuilt()
    }

    /// A question that means the same to the world and to the flat grid.
    fn question(&self, random: &mut Random, flat: &Scene) -> ModelRequest {
        loop {
            let unit = random.below(flat.units.len());
            let mut question = ModelRequest::random(random, flat, unit);
            let rule = ModelRule::random(random);
            question.rules.extend(
                Some(rule)
                    .filter(|rule| !matches!(rule, ModelRule::Permit(_)) && random.chance(0.2)),
            );
            let alike = match &question.aim {
                ModelGoal::Cell(goal) => flat.world.bounds.contains(*goal),
                ModelGoal::Target { shape: Shape::Layer(_), .. } => self.world.grids().len() == 1,
                _ => true,
            };
            if alike {
                return question;
            }
        }
    }

    fn check(&self, flat: &Scene, question: &ModelRequest, start: Cell, route: &Route) {
        if !self.is_loaded(start) {
            return assert_eq!(
                (route.status(), route.touches_unloaded()),
                (Status::OutOfBounds, true)
            );
        }
        let (question, mover) =
            (ModelRequest { start, ..question.clone() }, flat.mover(question.unit));
        let expected = flat.grid.solve(&question.request(flat));
        let failed =
            |route: &Route| matches!(route.status(), Status::OverLimit | Status::Unreachable);
        let either = question.max_cost.is_some() && failed(route) && failed(&expected);
        assert!(
            either || route.status() == expected.status(),
            "{route:?} {expected:?} {question:?}"
        );
        assert!(same_cost(route.cost(), expected.cost()), "{question:?}");
        assert_eq!(route.first_break(&flat.grid, mover, 0), None);
        if route.status() != Status::Found && flat.grid.can_stand(mover, start) {
            let (width, height) = flat.units[question.unit].0.size;
            let around = |at: Cell| Rect::new(at.x - 1, at.y - 1, width + 2, height + 2).cells();
            let mut region = flat.world.cells().filter(|&at| flat.grid.connected(mover, at, start));
            let touches = region.any(|at| around(at).any(|cell| !self.is_loaded(cell)));
            assert_eq!(route.touches_unloaded(), touches, "{question:?}");
        }
    }
}

#[test]
fn single_batched_and_queued_requests_cost_what_they_do_on_the_flat_grid() {
    let (mut solver, mut found) = (Solver::with_threads(2).unwrap(), 0);
    for mut random in seeds(14) {
        let mut trial = Trial::new(&mut random);
        for round in 0..8 {
            for _ in 0..3 {
                trial.shift(&mut random);
                (0..3).for_each(|_| trial.edit(&mut random));
            }
            if round % 3 == 0 {
                trial.add_mover(&mut random);
            }
            if round % 4 == 1 {
                trial.world.prepare();
            }
            let flat = trial.flat();
            let questions = [(); 6].map(|()| trial.question(&mut random, &flat));
            let requests = questions.each_ref().map(|question| {
                let others = (0..random.below(4)).map(|_| flat.place(&mut random, question.unit));
                question.group(&flat, &Vec::from_iter(others.chain([question.start])))
            });
            let batch = solver.solve_world(&trial.world, &requests).clone();
            for (index, (question, request)) in questions.iter().zip(&requests).enumerate() {
                let single = trial.world.solve(&question.request(&flat));
                trial.check(&flat, question, question.start, &single);
                found += usize::from(single.status() == Status::Found);
                let routes: Vec<_> =
                    batch.of_request(index).map(|route| route.to_route()).collect();
                let budget = random.pick(&[Budget::work(50), Budget::UNLIMITED]);
                for routes in std::iter::once(routes).chain(queued(
                    &trial.world,
                    &mut solver,
                    request,
                    budget,
                )) {
                    assert_eq!(routes.len(), request.starts().len());
                    (request.starts().iter().zip(&routes))
                        .for_each(|(&start, route)| trial.check(&flat, question, start, route));
                }
            }
        }
    }
    assert!(found > 50, "only {found} paths");
}

/// The routes from a queue, unless the request has closures and so cannot wait in one.
fn queued(
    world: &ChunkWorld,
    solver: &mut Solver,
    request: &Request,
    budget: Budget,
) -> Option<Vec<Route>> {
    let mut queue = RequestQueue::new();
    let ticket = queue.submit(request.clone()).ok()?;
    Some(queue.run_until(ticket, solver, world, &(), budget).unwrap().routes().to_vec())
}

#[test]
fn every_queued_path_can_be_walked_on_delivery_while_chunks_come_and_go() {
    let (mut solver, mut late) = (Solver::with_threads(2).unwrap(), 0);
    for mut random in seeds(6) {
        let (mut trial, mut queue) = (Trial::new(&mut random), RequestQueue::new());
        trial.add_mover(&mut random);
        (0..6).for_each(|_| trial.shift(&mut random));
        let (flat, mover) = (trial.flat(), trial.model.mover(1));
        for _ in 0..12 {
            let [one, other, goal] = [(); 3].map(|()| flat.place(&mut random, 1));
            let request = Request::group([one, other], goal).mover(mover).partial(true);
            queue.submit(request.method(gridswarm::Method::Dijkstra)).unwrap();
        }
        while queue.stats().pending > 0 {
            queue.tick(&mut solver, &trial.world, &(), Budget::work(300));
            for done in queue.drain() {
                let flat = trial.flat();
                assert_eq!(done.routes().len(), 2);
                for route in done.routes() {
                    assert!(route.cells().all(|cell| flat.grid.can_stand(mover, cell)));
                    assert_eq!(route.first_break(&flat.grid, mover, 0), None);
                    late += usize::from(route.cost().is_some() && queue.stats().ticks > 1);
                }
            }
            trial.shift(&mut random);
            trial.edit(&mut random);
        }
    }
    assert!(late > 10, "only {late} paths outlived a tick");
}
