//! Pins every answer, path, count of work and tick of delivery, so that no build, processor or
//! thread count can change one unnoticed. A deliberate change needs a new `ALGORITHM_VERSION` and
//! digest. It is a program of its own so that it is quick to build in each configuration.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "all/reference/random.rs"]
mod random;

use gridswarm::{
    ALGORITHM_VERSION, AgentOptions, Agents, Budget, Cell, Corners, FlowRequest, Goal, Graph, Grid,
    IndexOptions, LayerId, Layout, Method, Mover, MoverId, Point, Rect, Request, RequestQueue,
    Rule, Solver, Submission, Surroundings,
};

use crate::random::Random;

const PINNED: (u32, u64) = (3, 1_295_033_145_826_724_757);

/// Of what is made from answers: smooth paths, routes on graphs and the positions of agents.
const PINNED_MOVEMENT: (u32, u64) = (3, 14_630_197_396_845_189_313);

const BOUNDS: Rect = Rect::new(-70, -20, 200, 150);

struct Digest(u64);

impl Digest {
    fn add(&mut self, value: u64) {
        self.0 = Random::new(self.0 ^ value).bits();
    }

    fn add_point(&mut self, point: Point) {
        [point.x, point.y].into_iter().for_each(|coordinate| self.add(coordinate.to_bits()));
    }

    fn add_cell(&mut self, cell: Cell) {
        self.add(u64::from(cell.x as u32) << 32 | u64::from(cell.y as u32));
    }
}

fn cell(random: &mut Random) -> Cell {
    Cell::new(random.between(-70, 129), random.between(-20, 129))
}

fn rect(random: &mut Random, most: i32) -> Rect {
    let corner = cell(random);
    Rect::new(corner.x, corner.y, random.between(1, most) as u32, random.between(1, most) as u32)
}

fn request(random: &mut Random, movers: &[MoverId], trees: LayerId) -> Request<'static> {
    let goal = match random.below(10) {
        0 => Goal::rect(rect(random, 6)).within(1.5),
        1 => Goal::layer(trees).within(1.0),
        2 => Goal::cells([cell(random), cell(random)]).at_least(2.0).within(4.5),
        3 => Goal::next_to(|cell| cell.x % 31 == 0 && cell.y % 29 == 0).hint(cell(random)),
        _ => Goal::cell(cell(random)),
    };
    let request = match random.below(10) {
        0 => Request::group(rect(random, 3).cells(), goal),
        1 => Request::new(cell(random), goal).rule(Rule::avoid(trees)).max_cost(40.0),
        2 => Request::new(cell(random), goal).method(random.pick(&[
            Method::AStar,
            Method::BestFirst,
            Method::Greedy,
            Method::WeightedAStar(1.5),
        ])),
        _ => Request::new(cell(random), goal),
    };
    request.mover(random.pick(movers)).partial(random.chance(0.5)).escape(random.chance(0.5))
}

/// The digest of batches on one grid as it gains walls, one swamp, many swamps and an index.
fn digest(threads: usize) -> u64 {
    let (mut random, mut digest) = (Random::new(7), Digest(0));
    let (mut grid, mut solver) =
        (Grid::with_bounds(BOUNDS).unwrap(), Solver::with_threads(threads).unwrap());
    let trees = grid.add_layer("trees").unwrap();
    let kinds = Corners::ALL
        .map(|corners| Mover::new().corners(corners))
        .into_iter()
        .chain([Mover::new().size(2, 3)]);
    let movers: Vec<_> = kinds.map(|mover| grid.add_mover(mover).unwrap()).collect();
    let (plain, labels) = (Some(false), Some(true));
    for (swamps, labels) in
        [(0, None), (0, plain), (0, labels), (0, None), (1, None), (40, None), (0, plain)]
    {
        for _ in 0..30 {
            grid.fill_solid(rect(&mut random, 12), true);
            grid.fill_layer(trees, rect(&mut random, 1), true).unwrap();
        }
        for _ in 0..swamps {
            grid.fill_weight(rect(&mut random, 20), random.pick(&[0.5, 1.3, 7.25])).unwrap();
        }
        if let Some(labels) = labels {
            let index = solver.install(|| grid.build_index(&IndexOptions::new().labels(labels)));
            grid.install_index(index.unwrap()).unwrap();
            assert_eq!(grid.has_labels(movers[0]), labels);
        }
        let requests: Vec<_> = (0..60).map(|_| request(&mut random, &movers, trees)).collect();
        for route in solver.solve(&grid, &requests).iter() {
            route.status().as_str().bytes().for_each(|byte| digest.add(byte.into()));
            digest.add(route.cost().map_or(u64::MAX, f64::to_bits));
            digest.add(route.work());
            route.waypoints().iter().chain(&route.target()).for_each(|&cell| digest.add_cell(cell));
        }
        let mut queue = RequestQueue::new();
        // The queue refuses those with a closure.
        let queued = (0..).zip(&requests).filter_map(|(tag, request)| {
            queue.submit(Submission::new(request.clone()).tag(tag)).ok()
        });
        assert!(queued.count() > 40);
        while queue.stats().pending > 0 {
            digest.add(queue.tick(&mut solver, &grid, &(), Budget::work(25_000)).work);
            queue.drain().for_each(|done| digest.add(done.tag()));
        }
        let field = grid.flow_field(&FlowRequest::towards(Goal::layer(trees))).unwrap();
        BOUNDS
            .cells()
            .for_each(|cell| digest.add(field.direction(cell).map_or(8, |step| step as u64)));
    }
    digest.0
}

#[test]
fn answers_are_those_of_this_algorithm_version() {
    for threads in [1, 2, 3, 8] {
        assert_eq!((ALGORITHM_VERSION, digest(threads)), PINNED, "on {threads} threads");
    }
}

/// A lattice with jittered points, uneven weights and a few links missing or one-way.
fn roads(random: &mut Random) -> Graph {
    let mut graph = Graph::new();
    for id in 0..144 {
        let mut along = |place: u64| place as f64 * 12.0 + random.fraction() * 6.0;
        let position = (along(id % 12), along(id / 12));
        graph.add_weighted_point(id, position, random.pick(&[1.0, 1.0, 0.7, 2.5])).unwrap();
        for earlier in [id.checked_sub(12), (id % 12 > 0).then(|| id - 1)].into_iter().flatten() {
            match random.below(8) {
                0 => {}
                1 => graph.connect_one_way(earlier, id).unwrap(),
                _ => graph.connect(earlier, id).unwrap(),
            }
        }
    }
    graph
}

/// The digest of smooth paths, routes on a graph, and agents on a grid that keeps changing.
fn movement_digest(threads: usize) -> u64 {
    let (mut random, mut digest) = (Random::new(8), Digest(0));
    let (mut grid, mut solver) =
        (Grid::with_bounds(BOUNDS).unwrap(), Solver::with_threads(threads).unwrap());
    for _ in 0..40 {
        grid.fill_solid(rect(&mut random, 12), true);
        grid.fill_weight(rect(&mut random, 9), random.pick(&[0.5, 3.0])).unwrap();
    }
    let graph = roads(&mut random);
    for _ in 0..30 {
        let route = grid.find_path(cell(&mut random), cell(&mut random));
        if let Some(smooth) = route.smooth(&grid, MoverId::DEFAULT) {
            digest.add(smooth.cost().to_bits());
            smooth.waypoints().iter().for_each(|&cell| digest.add_cell(cell));
        }
        let route = graph.find_path(random.below(144) as u64, random.below(144) as u64).unwrap();
        digest.add(route.cost().map_or(u64::MAX, f64::to_bits));
        route.ids().iter().for_each(|id| digest.add(id.0));
    }
    let fields =
        [grid.flow_field(&FlowRequest::towards(Goal::rect(rect(&mut random, 9)))).unwrap()];
    let layout = Layout::new((1.5, 1.25)).unwrap();
    let (mut agents, mut queue) = (Agents::new(layout), RequestQueue::new());
    for number in 0..30 {
        let options = AgentOptions::new(9.0 + random.fraction()).waypoint_distance(0.3);
        let id = agents.add(layout.centre(cell(&mut random)), options).unwrap();
        let target = layout.corner(cell(&mut random));
        match number % 5 {
            0 => agents.follow_field(id, 0),
            1 => agents.set_graph_target(id, target),
            _ => agents.set_target(id, target),
        }
        .unwrap();
    }
    for _ in 0..60 {
        grid.fill_solid(rect(&mut random, 5), random.chance(0.7));
        queue.tick(&mut solver, &grid, &(), Budget::work(8000));
        let surroundings = Surroundings::from(&grid).fields(&fields).graph(&graph);
        digest.add(agents.step(0.3, surroundings, &mut queue).unwrap().len() as u64);
        agents.iter().for_each(|(_, agent)| digest.add_point(agent.position()));
    }
    digest.0
}

#[test]
fn movement_is_that_of_this_algorithm_version() {
    for threads in [1, 3] {
        let found = (ALGORITHM_VERSION, movement_digest(threads));
        assert_eq!(found, PINNED_MOVEMENT, "on {threads} threads");
    }
}
