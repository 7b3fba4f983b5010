//! A sequence of edits, preparations and requests, each answer held against the naive Dijkstra.
//!
//! An input is eight bytes that choose the grid, then eight for each command.

#![no_main]

use std::cell::RefCell;

use gridswarm::{Budget, Cell, Grid, IndexOptions, Method, Rect, RequestQueue, Solver};

use reference::{ModelGoal, ModelRequest, ModelRule, Random, Scene, Shape, World};

#[allow(dead_code, unused_imports)]
#[path = "../../tests/all/reference/mod.rs"]
mod reference;

/// Three blocks each way.
const MAX_SIDE: u8 = 140;
const MAX_COMMANDS: usize = 48;
/// Preparing, and restoring a prepared grid, each take as long as many searches.
const MAX_INDEXES: usize = 3;
/// The model is slow, so the larger the grid, the fewer questions are asked.
const CELLS_JUDGED: usize = 60_000;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::new(Solver::with_threads(1).unwrap());
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&opening, commands)) = input.as_chunks::<8>().0.split_first() else { return };
    let mut game = Game::new(opening);
    for &command in commands.iter().take(MAX_COMMANDS) {
        if game.questions_left > 0 {
            game.run(command);
        }
    }
});

struct Game {
    scene: Scene,
    questions_left: usize,
    indexes_left: usize,
}

impl Game {
    fn new(opening @ [width, height, kind, ..]: [u8; 8]) -> Self {
        let [width, height] = [width, height].map(|side| u32::from(side % MAX_SIDE) + 1);
        let scene = match kind % 4 {
            0 => Scene::new(World::open(Rect::new(0, 0, width, height))),
            _ => Scene::sized(&mut Random::new(u64::from_le_bytes(opening) >> 16), width, height),
        };
        let questions_left = CELLS_JUDGED / scene.world.tiles.len();
        Self { scene, questions_left, indexes_left: MAX_INDEXES }
    }

    /// Places come straight from the bytes, so that the fuzzer can nudge a wall or a start.
    fn run(&mut self, [kind, x, y, other_x, other_y, choice, seed @ ..]: [u8; 8]) {
        let random = &mut Random::new(u16::from_le_bytes(seed).into());
        let (here, there) = (self.cell(x, y), self.cell(other_x, other_y));
        let rect = Rect::new(here.x, here.y, other_x.into(), other_y.into());
        let (scene, choice) = (&mut self.scene, usize::from(choice));
        let unit = choice % scene.units.len();
        match kind % 16 {
            0 => scene.fill_solid(rect, choice % 2 == 0),
            1 => scene.fill_solid(Rect { width: 1, ..rect }, choice % 4 != 0),
            2 => scene.fill_solid(Rect { height: 1, ..rect }, choice % 4 != 0),
            3 => scene.fill_weight(rect, [1.0, 0.0, 0.25, 1.5, 7.0, 1e6][choice % 6]),
            4 => scene.fill_layer(choice / 2 % Scene::LAYERS, rect, choice % 2 == 0),
            5 => _ = scene.edit(random),
            6 => _ = scene.add_random(random),
            7 | 8 if self.indexes_left == 0 => {}
            7 => {
                self.indexes_left -= 1;
                let removable = scene.layers.get(choice % 8).copied().into_iter();
                let options = removable.fold(IndexOptions::new(), IndexOptions::removable);
                scene.grid.install_index(scene.grid.build_index(&options).unwrap()).unwrap();
            }
            8 => {
                self.indexes_left -= 1;
                scene.grid = Grid::restore(&scene.grid.save()).unwrap();
            }
            9 | 10 => self.ask(&ModelRequest::new(here, ModelGoal::Cell(there), unit)),
            kind => {
                let mut question = ModelRequest { start: here, ..self.question(random, unit) };
                match kind {
                    11 => question.rules.push(ModelRule::random(random)),
                    12 => self.ask_as_group(&question, [here, there]),
                    13 => self.ask_in_slices(&question, 1 + u64::from(other_x)),
                    14 => question.aim = ModelGoal::Cell(there),
                    _ => {}
                }
                self.ask(&question);
            }
        }
    }

    fn cell(&self, x: u8, y: u8) -> Cell {
        let Rect { x: left, y: top, width, height } = self.scene.world.bounds;
        Cell::new(left + i32::from(x) % width as i32, top + i32::from(y) % height as i32)
    }

    /// The model measures from each position to each target cell, too slow for a large layer.
    fn question(&self, random: &mut Random, unit: usize) -> ModelRequest {
        let world = &self.scene.world;
        loop {
            let question = ModelRequest::random(random, &self.scene, unit);
            let ModelGoal::Target { shape: Shape::Layer(layer), .. } = question.aim else {
                return question;
            };
            let targets = world.cells().filter(|&cell| world.in_layer(layer, cell)).count();
            if targets * world.tiles.len() < 1 << 19 {
                return question;
            }
        }
    }

    fn ask(&mut self, question: &ModelRequest) {
        self.questions_left -= 1;
        question.check(&self.scene);
    }

    fn ask_as_group(&self, question: &ModelRequest, starts: [Cell; 2]) {
        SOLVER.with_borrow_mut(|solver| {
            let routes = solver.solve(&self.scene.grid, &[question.group(&self.scene, &starts)]);
            assert_eq!(routes.len(), starts.len());
            for (start, route) in starts.into_iter().zip(routes.iter()) {
                let single = ModelRequest { start, ..question.clone() };
                single.judge(&self.scene).check(Method::Auto, &route);
            }
        });
    }

    fn ask_in_slices(&self, question: &ModelRequest, work: u64) {
        let (request, grid) = (question.request(&self.scene), &self.scene.grid);
        let mut queue = RequestQueue::new();
        // A queue refuses a goal with a closure.
        let Ok(ticket) = queue.submit(request.clone()) else { return };
        let done = SOLVER.with_borrow_mut(|solver| {
            queue.run_until(ticket, solver, grid, &(), Budget::work(work)).unwrap()
        });
        assert_eq!(done.routes(), [grid.solve(&request)]);
    }
}
