//! The kept files of each snapshot format from 2 on, which every later release must read whole.

use gridswarm::chunks::{
    Chunk, ChunkGridDefinition, ChunkSource, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn,
    SourceError,
};
use gridswarm::{
    AgentOptions, AgentState, Agents, Budget, Cell, Charge, FlowField, FlowRequest, Formation,
    Goal, Graph, Grid, Limit, Link, Method, Mover, MoverId, Rect, Request, RequestQueue,
    SNAPSHOT_VERSION, Simulation, Solver, Status, Submission,
};

use super::snapshot::{BODY_AT, kept, sealed};
use crate::reference::{Scene, close, seeds};

/// The last format that a release has written. Its files, and all earlier ones, never change.
const RELEASED: u16 = 2;

/// Two yards with a wall between them and a ferry over it, a ledge, a wood and a threat.
fn grid() -> Grid {
    let mut grid = Grid::with_bounds(Rect::new(-2, 0, 20, 8)).unwrap();
    let (trees, threat) = (grid.add_layer("trees").unwrap(), grid.add_cost_map("threat").unwrap());
    let ferry = grid.add_link_kind("ferry").unwrap();
    grid.fill_solid(Rect::new(10, 0, 1, 8), true);
    grid.fill_weight(Rect::new(12, 7, 3, 1), 2.5).unwrap();
    grid.fill_layer(trees, Rect::new(6, 0, 2, 1), true).unwrap();
    grid.fill_cost(threat, Rect::new(1, 0, 1, 8), 4.0).unwrap();
    grid.fill_height(Rect::new(-2, 0, 1, 8), 3.0).unwrap();
    grid.add_link(Link::new((9, 0), (11, 0), 5.0).one_way(true).kind(ferry)).unwrap();
    let climber = Mover::new().max_climb(1.0).max_drop(4.0).climb_cost(2.0).drop_cost(0.5);
    grid.add_mover(climber.charge(Charge::Mean).skips(ferry)).unwrap();
    grid.prepare();
    grid
}

/// One result, whose path takes the ferry, and pending requests with the options of this format.
fn queue(grid: &Grid) -> RequestQueue {
    let (trees, threat) = (grid.layer("trees").unwrap(), grid.cost_map("threat").unwrap());
    let climber = grid.movers().last().unwrap().0;
    let (mut queue, start) = (RequestQueue::new(), (0, 0));
    queue.submit(Request::new(start, (13, 0))).unwrap();
    queue.tick(&mut Solver::new(), grid, &(), Budget::UNLIMITED);
    let requests = [
        Request::new(start, (3, 0)).pays(threat, 0.5).method(Method::Blocks),
        Request::new(start, (2, 0)).avoid_cells([(1, 0)]),
        Request::new(start, Goal::layer(trees)).skip_targets([(6, 0)]),
        Request::new(start, Goal::cells([(12, 0)]).within(9.0).sight(true).see_through(trees)),
        Request::group([(-2, 0), (11, 0)], start).mover(climber),
        Request::new(start, (5, 7)).max_work(0).best_so_far(true),
    ];
    for (key, request) in (1..).zip(requests) {
        queue.submit(Submission::new(request).key(key)).unwrap();
    }
    queue
}

/// A squad of three on its way to (7, 5), and an enemy that holds its position.
fn agents(grid: &Grid) -> Agents {
    let (mut agents, body) = (Agents::default(), AgentOptions::new(2.0).radius(0.4));
    let squad = [1.5, 2.5, 3.5].map(|y| agents.add((0.5, y), body).unwrap());
    agents.add((4.5, 6.5), body.team(1).hold(true)).unwrap();
    agents.send_squad(&squad, Cell::new(7, 5), Formation::blob()).unwrap();
    (0..5).for_each(|_| drop(agents.step(0.05, grid, &mut Solver::new()).unwrap()));
    agents
}

/// Three units under way, with every kind of setting and order among them.
fn simulation() -> Simulation {
    let mut game = crate::simulation::with_every_command();
    (0..20).for_each(|_| _ = game.step(&mut Solver::new()));
    game
}

fn field(grid: &Grid) -> FlowField {
    let request = FlowRequest::towards((13, 0)).pays(grid.cost_map("threat").unwrap(), 1.0);
    grid.flow_field(&request).unwrap()
}

/// Its first mover has stored jumps with an opened patch, and the wide one still has labels.
fn labelled_grid() -> Grid {
    let mut grid = Grid::new(96, 64).unwrap();
    grid.add_mover(Mover::new().size(2, 2)).unwrap();
    grid.fill_solid(Rect::new(40, 0, 1, 60), true);
    crate::engine::labels::label(&mut grid);
    grid.set_solid((40, 20), false).unwrap();
    grid
}

fn graph() -> Graph {
    let mut graph = Graph::new();
    for (id, position, weight) in [(5, (0.0, 0.0), 1.0), (2, (3.0, 4.0), 2.0), (9, (3.0, 0.0), 1.0)]
    {
        graph.add_weighted_point(id, position, weight).unwrap();
    }
    graph.connect_one_way(5, 2).unwrap();
    graph.connect(5, 9).unwrap();
    graph.set_enabled(9, false).unwrap();
    graph
}

fn open_land(_: &mut Chunk) -> Result<(), SourceError> {
    Ok(())
}

/// A world of nine chunks round the origin, with a layer for ore.
fn world(source: &mut impl ChunkSource) -> ChunkWorld {
    let definition = ChunkGridDefinition { ring: 1, ..Default::default() };
    let mut world = ChunkWorld::new(definition, LeaseOptions::new(), (8, 8)).unwrap();
    world.add_layer("ore").unwrap();
    world.update(0.0, &[Pawn::at([0.0; 3])], source).unwrap();
    world
}

/// Keeps the last edited chunk that it is handed, as bytes.
struct ChunkFile(Vec<u8>);

impl ChunkSource for ChunkFile {
    fn load(&mut self, _: &mut Chunk) -> Result<(), SourceError> {
        Ok(())
    }

    fn store(&mut self, chunk: &Chunk) -> Result<(), SourceError> {
        if chunk.is_edited() {
            self.0 = chunk.save();
        }
        Ok(())
    }
}

#[test]
#[ignore = "writes files in the repository: run it whenever an unreleased format changes"]
fn keep_files_of_this_format() {
    assert_ne!(SNAPSHOT_VERSION, RELEASED, "raise SNAPSHOT_VERSION first");
    let (grid, mut edits, mut chunk) =
        (grid(), GeneratedChunks::new(open_land), ChunkFile(Vec::new()));
    let mut world = world(&mut edits);
    world.set_solid((-3, 2), true).unwrap();
    world.set_weight((-4, 2), 3.0).unwrap();
    let ore = world.grids().next().unwrap().layer("ore").unwrap();
    world.set_layer(ore, (5, -5), true).unwrap();
    world.store_all(&mut edits).unwrap();
    world.set_solid((9, 9), true).unwrap();
    world.store_all(&mut chunk).unwrap();
    let files = [
        ("grid", grid.save()),
        ("labelled-grid", labelled_grid().save()),
        ("queue", queue(&grid).save()),
        ("agents", agents(&grid).save()),
        ("field", field(&grid).save()),
        ("graph", graph().save()),
        ("simulation", simulation().save()),
        ("edited-chunks", edits.save()),
        ("chunk", chunk.0),
    ];
    for (kind, bytes) in files {
        std::fs::write(kept(SNAPSHOT_VERSION, kind), bytes).unwrap();
    }
}

/// The files of each format for these kinds.
fn files<const N: usize>(kinds: [&str; N]) -> impl Iterator<Item = [Vec<u8>; N]> {
    let read = |version, kind| std::fs::read(kept(version, kind)).unwrap();
    (2..=SNAPSHOT_VERSION).map(move |version| kinds.map(|kind| read(version, kind)))
}

#[test]
fn the_grid_has_its_terrain_and_its_index() {
    for [grid_file] in files(["grid"]) {
        let (kept, made) = (Grid::restore(&grid_file).unwrap(), grid());
        assert_eq!((kept.bounds(), kept.revision()), (made.bounds(), made.revision()));
        assert!(kept.layers().eq(made.layers()) && kept.movers().eq(made.movers()));
        assert!(kept.cost_maps().eq(made.cost_maps()) && kept.link_kinds().eq(made.link_kinds()));
        assert!(kept.links().eq(made.links()));
        let threat = made.cost_map("threat").unwrap();
        let at =
            |grid: &Grid, cell| (grid.tile(cell), grid.height(cell), grid.cost_at(threat, cell));
        assert!(made.bounds().cells().all(|cell| at(&kept, cell) == at(&made, cell)));
        assert!(kept.movers().any(|(mover, _)| kept.is_prepared(mover)));
    }
}

#[test]
fn the_labelled_grid_has_all_parts_of_its_index() {
    for version in 3..=SNAPSHOT_VERSION {
        let bytes = std::fs::read(kept(version, "labelled-grid")).unwrap();
        let grid = Grid::restore(&bytes).unwrap();
        let answer = |(mover, _)| {
            let route = grid.solve(&Request::new((38, 20), (42, 20)).mover(mover));
            (grid.is_prepared(mover), grid.has_labels(mover), route.cost().map(f64::round))
        };
        let answers: Vec<_> = grid.movers().map(answer).collect();
        assert_eq!(answers, [(true, false, Some(4.0)), (true, true, Some(83.0))]);
        grid.validate();
    }
}

#[test]
fn the_queue_gives_its_answers() {
    for [grid_file, queue_file] in files(["grid", "queue"]) {
        let (grid, mut queue) =
            (Grid::restore(&grid_file).unwrap(), RequestQueue::restore(&queue_file).unwrap());
        queue.tick(&mut Solver::new(), &grid, &(), Budget::UNLIMITED);
        let routes: Vec<_> = queue.drain().flat_map(|done| done.into_routes()).collect();
        let expected = [
            (Status::Found, Some(16.0)),
            (Status::Found, Some(5.0)),
            (Status::Found, Some(4.0)),
            (Status::Found, Some(7.0)),
            (Status::Found, Some(14.0)),
            (Status::Found, Some(3.5)),
            (Status::Unreachable, None),
            (Status::Partial, Some(0.0)),
        ];
        assert_eq!(
            routes.iter().map(|route| (route.status(), route.cost())).collect::<Vec<_>>(),
            expected
        );
        assert_eq!((routes[0].hops().count(), routes[7].limit()), (1, Some(Limit::Work)));
    }
}

#[test]
fn the_agents_keep_their_bodies_and_their_squad_arrives() {
    for [agents_file] in files(["agents"]) {
        let (grid, mut agents) = (grid(), Agents::restore(&agents_file).unwrap());
        let bodies = agents.iter().map(|(_, agent)| (agent.radius(), agent.team(), agent.holds()));
        assert!(bodies.eq([(0.4, 0, false), (0.4, 0, false), (0.4, 0, false), (0.4, 1, true)]));
        let mut solver = Solver::new();
        (0..200).for_each(|_| drop(agents.step(0.05, &grid, &mut solver).unwrap()));
        for (_, agent) in agents.iter().filter(|(_, agent)| !agent.holds()) {
            let (x, y) = (agent.position().x - 7.5, agent.position().y - 5.5);
            assert!(agent.state() == AgentState::Arrived && x * x + y * y < 4.0, "{agent:?}");
        }
    }
}

#[test]
fn the_simulation_has_its_grids_and_its_orders() {
    for version in 3..=SNAPSHOT_VERSION {
        let game =
            Simulation::restore(&std::fs::read(kept(version, "simulation")).unwrap()).unwrap();
        let (made, walls) =
            (simulation(), [0, 1].map(|grid| game.grid(grid).unwrap().is_solid((18, 10))));
        assert_eq!((walls, game.agents().len(), game.agents().steps()), ([false, true], 3, 20));
        for ((id, kept), (_, made)) in game.agents().iter().zip(made.agents().iter()) {
            let orders = |unit: &gridswarm::Agent| {
                let all = unit.order().into_iter().chain(unit.queued_orders());
                all.map(|it| {
                    (it.point(), it.via().to_vec(), it.patrols(), it.engagement(), it.threat())
                })
                .collect::<Vec<_>>()
            };
            assert!(kept.options() == made.options() && orders(kept) == orders(made), "{id}");
        }
    }
}

#[test]
fn the_flow_field_has_its_costs_and_its_link() {
    for [field_file] in files(["field"]) {
        let (mut grid, kept) = (grid(), FlowField::restore(&field_file).unwrap());
        let made = field(&grid);
        for cell in grid.bounds().cells() {
            assert_eq!(kept.cost(cell).is_some(), made.cost(cell).is_some());
            assert!(
                kept.cost(cell).zip(made.cost(cell)).is_none_or(|(one, other)| close(one, other))
            );
        }
        assert_eq!((kept.cost((0, 0)), kept.next((9, 0))), (Some(20.0), Some(Cell::new(11, 0))));
        assert!(kept.is_current(&grid));
        grid.set_cost(grid.cost_map("threat").unwrap(), (3, 3), 1.0).unwrap();
        assert!(!kept.is_current(&grid));
    }
}

#[test]
fn the_graph_and_the_chunks_have_their_edits() {
    for [graph_file, edited_file, chunk_file] in files(["graph", "edited-chunks", "chunk"]) {
        let kept = Graph::restore(&graph_file).unwrap();
        assert_eq!(kept.digest(), graph().digest());
        assert_eq!(kept.find_path(5, 2).unwrap().cost(), Some(10.0));

        let world = world(&mut GeneratedChunks::restore(&edited_file, open_land).unwrap());
        let tiles = [(-3, 2), (-4, 2), (9, 9)].map(|cell| world.tile(cell).unwrap());
        assert_eq!(
            tiles.map(|tile| (tile.solid, tile.weight)),
            [(true, 1.0), (false, 3.0), (false, 1.0)]
        );
        let ore = Goal::layer(world.grids().next().unwrap().layer("ore").unwrap());
        assert_eq!(world.solve(&Request::new((0, 0), ore)).target(), Some(Cell::new(5, -5)));

        let chunk = Chunk::restore(&chunk_file).unwrap();
        assert_eq!((chunk.bounds(), chunk.is_edited()), (Rect::new(8, 8, 8, 8), true));
        assert!(chunk.tile((9, 9)).unwrap().solid);
    }
}

/// A format is frozen only if no change to the live types can reach it.
#[test]
fn frozen_formats_import_no_live_type() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/snapshot");
    let folders = (1..=RELEASED).map(|version| root.join(format!("v{version}")));
    for file in folders.flat_map(|folder| std::fs::read_dir(folder).unwrap()) {
        let path = file.unwrap().path();
        let text =
            std::fs::read_to_string(&path).unwrap().replace("crate::error::SnapshotError", "");
        assert!(!text.contains("crate::") && !text.contains("super::super"), "{path:?}");
    }
}

#[test]
fn a_restored_flow_field_is_the_same_everywhere() {
    for mut random in seeds(40) {
        let mut scene = Scene::random(&mut random);
        if random.chance(0.5) {
            scene.add_terrain(&mut random);
        }
        let unit = scene.add_random(&mut random);
        let source = scene.place(&mut random, unit);
        let request = match random.below(3) {
            0 => FlowRequest::from_start(source).max_cost(12.0),
            _ => FlowRequest::towards(Goal::cell(source).within(2.0)),
        };
        let field = scene.grid.flow_field(&request.mover(scene.mover(unit))).unwrap();
        let twin = FlowField::restore(&field.save()).unwrap();
        assert_eq!((twin.digest(), twin.bounds()), (field.digest(), field.bounds()));
        let at =
            |field: &FlowField, cell| (field.cost(cell), field.direction(cell), field.next(cell));
        assert!(scene.world.cells().all(|cell| at(&twin, cell) == at(&field, cell)));
        scene.edit(&mut random);
        assert_eq!(twin.is_current(&scene.grid), field.is_current(&scene.grid));
    }
}

/// Damage that the checksum does not show gives an error, or ways that end.
#[test]
fn a_damaged_flow_field_never_leads_in_circles() {
    let mut grid = Grid::new(4, 3).unwrap();
    grid.fill_weight(Rect::new(0, 0, 3, 3), 0.0).unwrap();
    let bytes = grid.flow_field(&FlowRequest::towards((0, 0))).unwrap().save();
    let (body, mut accepted) = (&bytes[BODY_AT..bytes.len() - 8], 0);
    for (at, value) in (0..body.len()).flat_map(|at| [0, 1, 2, 3, 8, 0x7f, 0xff].map(|to| (at, to)))
    {
        let damaged = [&body[..at], &[value], &body[at + 1..]].concat();
        let Ok(field) = FlowField::restore(&sealed(&bytes, &damaged)) else { continue };
        for cell in field.bounds().cells() {
            assert!(std::iter::successors(Some(cell), |&at| field.next(at)).nth(20).is_none());
        }
        accepted += usize::from(field.mover() == MoverId::DEFAULT && field.is_current(&grid));
    }
    assert!(accepted > 20);
}
