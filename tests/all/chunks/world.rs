//! Chunked worlds: seams, unloaded chunks, sources, clusters and queues, case by case.

use gridswarm::chunks::{
    Chunk, ChunkCoord, ChunkError, ChunkGridDefinition, ChunkSource, ChunkWorld, GeneratedChunks,
    LeaseOptions, Pawn, SourceError,
};
use gridswarm::{
    Budget, Cell, Corners, Error, Grid, Method, Mover, MoverId, Progress, Rect, Request,
    RequestQueue, Route, Rule, Solver, Status, Tile,
};

/// A world of chunks one metre wide, in which a pawn leases its own chunk while it is there.
pub fn bare_world(cells: (u32, u32)) -> ChunkWorld {
    let definition = ChunkGridDefinition { cell_size: [1.0; 3], ..Default::default() };
    ChunkWorld::new(definition, LeaseOptions::new().ring(0).retire_seconds(0.0), cells).unwrap()
}

pub fn pawns(chunks: impl IntoIterator<Item = (i32, i32)>) -> Vec<Pawn> {
    chunks.into_iter().map(|(x, z)| Pawn::at([x.into(), 0.0, z.into()])).collect()
}

fn open() -> impl ChunkSource {
    GeneratedChunks::new(|_| Ok(()))
}

/// Loads exactly these chunks and the anchor, (0, 0).
pub fn hold(world: &mut ChunkWorld, chunks: impl IntoIterator<Item = (i32, i32)>) {
    world.update(0.0, &pawns(chunks), &mut open()).unwrap();
}

/// Open chunks of 8×8 cells.
fn world_of(chunks: impl IntoIterator<Item = (i32, i32)>) -> ChunkWorld {
    let mut world = bare_world((8, 8));
    hold(&mut world, chunks);
    world
}

fn verdict(route: &Route) -> (Status, bool) {
    (route.status(), route.touches_unloaded())
}

#[test]
fn a_path_crosses_between_chunks_that_share_only_a_corner_if_its_rule_allows() {
    let mut world = world_of([(-1, -1)]);
    let cutter = world.add_mover(Mover::new().corners(Corners::Always)).unwrap();
    let request = Request::new((0, 0), (-1, -1));
    assert_eq!(world.solve(&request.clone().mover(cutter)).cells().count(), 2);
    assert_eq!(verdict(&world.solve(&request)), (Status::Unreachable, true));
    hold(&mut world, [(-1, -1), (-1, 0), (0, -1)]);
    assert_eq!(world.solve(&request).cells().count(), 2);
}

#[test]
fn nothing_walks_on_an_unloaded_chunk() {
    // A horseshoe, whose gap is the chunk (1, 0).
    let horseshoe = [(0, 1), (1, 1), (2, 1), (2, 0)];
    let mut world = world_of(horseshoe.into_iter().chain([(1, 0)]));
    let air = world.add_layer("air").unwrap();
    let flyer = world.add_mover(Mover::new().corners(Corners::Never).crosses(air)).unwrap();
    let everywhere = Rect::new(i32::MIN, i32::MIN, u32::MAX, u32::MAX);
    world.fill_layer(air, everywhere, true).unwrap();
    let request = Request::new((7, 0), (16, 0)).mover(flyer);
    assert_eq!(world.solve(&request).cost(), Some(9.0));
    hold(&mut world, horseshoe);
    assert_eq!(world.solve(&request).cost(), Some(25.0));
    world.fill_layer(air, everywhere, true).unwrap();
    world.fill_solid(everywhere, false);
    assert_eq!(world.solve(&request).cost(), Some(25.0));
    let ghost = world.solve(&request.rule(Rule::permit(|_| true)));
    assert_eq!(ghost.status(), Status::Found);
    assert!(ghost.cells().all(|cell| world.tile(cell).is_some()));
}

#[test]
fn an_unloaded_start_is_out_of_bounds_and_an_unloaded_goal_out_of_reach() {
    let world = world_of([]);
    for far in [8, 40, 1_000_000, i32::MAX] {
        let request = Request::new((0, 3), (far, 3));
        assert_eq!(verdict(&world.solve(&request)), (Status::Unreachable, true));
        let partial = world.solve(&request.partial(true));
        assert_eq!((verdict(&partial), partial.cost()), ((Status::Partial, true), Some(7.0)));
        let back = Request::new((far, 3), (0, 3)).escape(true);
        assert_eq!(verdict(&world.solve(&back)), (Status::OutOfBounds, true));
        assert_eq!(world.solve(&back.max_cost(-1.0)).status(), Status::Invalid);
    }
}

#[test]
fn a_walled_in_start_does_not_touch_unloaded_chunks() {
    let mut world = world_of([]);
    world.fill_solid(Rect::new(1, 1, 5, 5), true);
    world.fill_solid(Rect::new(2, 2, 3, 3), false);
    assert_eq!(verdict(&world.solve(&Request::new((3, 3), (99, 3)))), (Status::Unreachable, false));
    assert_eq!(verdict(&world.solve(&Request::new((0, 0), (3, 3)))), (Status::Unreachable, true));
    assert_eq!(verdict(&world.solve(&Request::new((0, 0), (7, 7)))), (Status::Found, false));
    let stuck = Request::new((1, 1), (99, 3));
    assert_eq!(verdict(&world.solve(&stuck)), (Status::StartBlocked, false));
    assert_eq!(verdict(&world.solve(&stuck.escape(true))), (Status::Unreachable, true));
}

#[test]
fn pawns_far_apart_cost_no_more_than_their_own_chunks() {
    let mut world = bare_world((1024, 4));
    let ends = [(ChunkCoord::MIN, ChunkCoord::MIN), (ChunkCoord::MAX, ChunkCoord::MAX)];
    hold(&mut world, ends);
    assert_eq!(world.grids().len(), 3);
    let mut near = bare_world((1024, 4));
    hold(&mut near, [(-16, -16), (15, 15)]);
    assert!(world.memory() < 2 * near.memory());
    for (x, z) in ends {
        let request = Request::new((x * 1024, z * 4), (x * 1024 + 1023, z * 4));
        assert_eq!(world.solve(&request).cost(), Some(1023.0));
    }
}

#[test]
fn a_travelling_ring_is_seldom_rebuilt_and_does_not_grow() {
    for (dx, dz) in [(1, 0), (0, -1), (-1, 1)] {
        let definition = ChunkGridDefinition { cell_size: [1.0; 3], ring: 3, ..Default::default() };
        let mut world =
            ChunkWorld::new(definition, LeaseOptions::new().retire_seconds(0.0), (16, 16)).unwrap();
        let mut bounds: Vec<_> = (20..80)
            .map(|step| {
                hold(&mut world, [(step * dx, step * dz)]);
                world.grid_at((step * dx * 16, step * dz * 16)).unwrap().bounds()
            })
            .collect();
        bounds.dedup();
        assert!(bounds.len() <= 60 / 6, "{} grids", bounds.len());
        assert!(bounds.iter().all(|bounds| bounds.width.max(bounds.height) < 3 * 7 * 16));
    }
}

#[test]
fn a_cluster_that_shrinks_gives_its_memory_back() {
    let mut world = bare_world((64, 64));
    hold(&mut world, (0..12).map(|at| (at, at)));
    let large = world.memory();
    hold(&mut world, []);
    assert!(world.memory() * 20 < large);
}

#[test]
fn a_cluster_may_span_the_largest_grid_and_no_more() {
    let mut world = bare_world((1024, 1));
    hold(&mut world, (0..16).map(|x| (x, 0)));
    assert_eq!(world.solve(&Request::new((0, 0), (16_383, 0))).cost(), Some(16_383.0));
    let refused = world.update(0.0, &pawns((0..17).map(|x| (x, 0))), &mut open());
    assert!(matches!(refused, Err(ChunkError::ClusterTooLarge(_))));
    assert_eq!(world.leases().leased().len(), 16);
}

#[test]
fn a_kept_route_sees_changes_whichever_grid_its_chunk_moves_to() {
    let mut world = world_of([(2, 0), (-1, 0), (-2, 0)]);
    for _ in 0..20 {
        world.set_solid((16, 7), true).unwrap();
    }
    let route = world.solve(&Request::new((16, 0), (23, 0)));
    world.set_solid((20, 0), true).unwrap();
    hold(&mut world, [(1, 0), (2, 0), (-1, 0), (-2, 0)]);
    let grid = world.grid_at((16, 0)).unwrap();
    let changes = grid.mover_changes_since(MoverId::DEFAULT, route.revision());
    assert!(changes.iter().any(|rect| rect.contains((20, 0))));
}

#[test]
fn edits_outside_the_loaded_chunks_or_with_bad_values_are_refused() {
    let mut world = world_of([]);
    assert!(matches!(world.set_solid((8, 0), true), Err(ChunkError::NotLoaded(_))));
    assert!(matches!(world.set_weight((-1, 0), 2.0), Err(ChunkError::NotLoaded(_))));
    assert!(matches!(world.set_weight((1, 0), -2.0), Err(ChunkError::Grid(Error::Weight(_)))));
    let foreign = Grid::new(1, 1).unwrap().add_layer("elsewhere").unwrap();
    assert!(world.fill_layer(foreign, Rect::new(99, 99, 1, 1), true).is_err());
    assert!(world.add_mover(Mover::new().blocked_by(foreign)).is_err());
    assert_eq!((world.tile((1, 0)), world.tile((8, 0))), (Some(Tile::OPEN), None));
}

#[test]
fn a_world_needs_columns_of_a_sensible_size() {
    let new = |planar, cells| {
        ChunkWorld::new(
            ChunkGridDefinition { planar, ..Default::default() },
            LeaseOptions::new(),
            cells,
        )
    };
    assert!(matches!(new(false, (8, 8)), Err(ChunkError::NotPlanar)));
    assert!(matches!(new(true, (0, 8)), Err(ChunkError::ChunkSize(0, 8))));
    assert!(matches!(new(true, (8, 1025)), Err(ChunkError::ChunkSize(8, 1025))));
    let world = new(true, (32, 16)).unwrap();
    let cell = world.layout().cell_at((-0.5, 130.0)).unwrap();
    assert_eq!((cell, world.chunk_of(cell)), (Cell::new(-1, 32), ChunkCoord::new(-1, 0, 2)));
}

/// Logs its calls, and fails on the chunk in one column.
#[derive(Default)]
struct Logged {
    calls: Vec<(&'static str, i32, bool)>,
    failing: Option<i32>,
}

impl Logged {
    fn log(&mut self, call: &'static str, chunk: &Chunk) -> Result<(), SourceError> {
        self.calls.push((call, chunk.coord().x, chunk.is_edited()));
        if self.failing == Some(chunk.coord().x) { Err("the disk is full".into()) } else { Ok(()) }
    }
}

impl ChunkSource for Logged {
    fn load(&mut self, chunk: &mut Chunk) -> Result<(), SourceError> {
        self.log("load", chunk)
    }

    fn store(&mut self, chunk: &Chunk) -> Result<(), SourceError> {
        self.log("store", chunk)
    }
}

#[test]
fn a_source_is_called_in_order_and_told_what_was_edited() {
    let (mut world, mut source) = (world_of([(1, 0), (2, 0)]), Logged::default());
    world.set_weight((16, 0), 2.0).unwrap();
    world.update(0.0, &pawns([(9, 0), (-4, 0)]), &mut source).unwrap();
    let calls = [("load", -4, false), ("load", 9, false), ("store", 1, false), ("store", 2, true)];
    assert_eq!(std::mem::take(&mut source.calls), calls);
    world.set_solid((0, 0), true).unwrap();
    world.store_all(&mut source).unwrap();
    assert_eq!(source.calls, [("store", -4, false), ("store", 0, true), ("store", 9, false)]);
}

#[test]
fn a_failing_source_loses_nothing() {
    for failing in [1, 5] {
        let (mut world, mut source) =
            (world_of([(1, 0)]), Logged { failing: Some(failing), ..Logged::default() });
        world.set_solid((8, 0), true).unwrap();
        let error = world.update(0.0, &pawns([(4, 0), (5, 0)]), &mut source).unwrap_err();
        assert!(matches!(&error, ChunkError::Source { chunk, .. } if chunk.x == failing));
        assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "the disk is full");
        assert_eq!((world.tile((8, 0)), world.tile((32, 0))), (Some(Tile::SOLID), None));
        source.failing = None;
        let changes = world.update(0.0, &pawns([(4, 0), (5, 0)]), &mut source).unwrap();
        assert_eq!((changes.loaded.len(), changes.retired.len()), (2, 1));
        assert_eq!(source.calls.last(), Some(&("store", 1, true)));
    }
}

#[test]
fn a_source_cannot_pass_off_another_chunk_or_a_bad_weight() {
    let mut first = None;
    let mut repeating = GeneratedChunks::new(|chunk| {
        *chunk = first.get_or_insert_with(|| chunk.clone()).clone();
        Ok(())
    });
    let refused = bare_world((8, 8)).update(0.0, &pawns([(1, 0)]), &mut repeating);
    assert!(matches!(refused, Err(ChunkError::ForeignChunk(ChunkCoord { x: 1, .. }))));
    let mut checking = GeneratedChunks::new(|chunk| {
        assert_eq!(chunk.paste(|_| Tile { solid: true, weight: -1.0 }), Err(Error::Weight(-1.0)));
        assert_eq!((chunk.tile((7, 7)), chunk.tile((8, 7))), (Some(Tile::OPEN), None));
        Ok(())
    });
    assert_eq!(bare_world((8, 8)).update(0.0, &[], &mut checking).unwrap().loaded.len(), 1);
}

#[test]
fn an_edited_chunk_comes_back_edited_even_after_a_layer_was_added() {
    let (mut world, mut source) = (bare_world((8, 8)), GeneratedChunks::new(|_| Ok(())));
    let road = world.add_layer("road").unwrap();
    world.update(0.0, &pawns([(1, 0), (2, 0)]), &mut source).unwrap();
    world.fill_layer(road, Rect::new(9, 1, 1, 1), true).unwrap();
    world.update(0.0, &[], &mut source).unwrap();
    let kept: Vec<_> =
        source.edited().map(|chunk| (chunk.coord().x, chunk.in_layer(road, (9, 1)))).collect();
    assert_eq!(kept, [(1, true)]);
    world.add_layer("river").unwrap();
    for chunks in [vec![(1, 0)], vec![], vec![(1, 0)]] {
        world.update(0.0, &pawns(chunks), &mut source).unwrap();
    }
    assert!(world.grid_at((9, 1)).unwrap().in_layer(road, (9, 1)));
}

/// Begins a slow search along a row of chunks, changes the world under it, and lets it finish.
fn interrupted(
    request: Request<'static>,
    after: impl IntoIterator<Item = (i32, i32)>,
) -> Vec<(Status, Option<f64>)> {
    let mut world = world_of((2..8).map(|x| (x, 0)));
    let (mut queue, mut solver) = (RequestQueue::new(), Solver::new());
    let ticket = queue.submit(request.method(Method::Dijkstra)).unwrap();
    queue.tick(&mut solver, &world, &(), Budget::work(20));
    assert!(matches!(queue.poll(ticket), Progress::Searching));
    hold(&mut world, after);
    let done = queue.run_until(ticket, &mut solver, &world, &(), Budget::work(20)).unwrap();
    done.routes().iter().map(|route| (route.status(), route.cost())).collect()
}

#[test]
fn a_queued_request_outlives_merges_moves_and_splits() {
    let along = || Request::new((16, 0), (63, 0));
    let row = |columns: std::ops::Range<i32>| columns.map(|x| (x, 0));
    assert_eq!(interrupted(along(), row(-30..8)), [(Status::Found, Some(47.0))]);
    assert_eq!(interrupted(along(), row(2..60)), [(Status::Found, Some(47.0))]);
    assert_eq!(interrupted(along(), row(2..4).chain(row(5..8))), [(Status::Unreachable, None)]);
    assert_eq!(interrupted(along(), row(3..8)), [(Status::OutOfBounds, None)]);
    let detour = row(2..4).chain(row(5..8)).chain([(3, 1), (4, 1), (5, 1)]);
    assert!(
        matches!(interrupted(along(), detour)[..], [(Status::Found, Some(cost))] if cost > 50.0)
    );
}

#[test]
fn a_queued_group_may_lie_in_several_clusters() {
    let group = || Request::group([(16, 0), (-500, 0), (0, 0), (60, 0)], (63, 0)).partial(true);
    let [near, off, anchor] =
        [(Status::Found, Some(3.0)), (Status::OutOfBounds, None), (Status::Partial, Some(7.0))];
    assert_eq!(
        interrupted(group(), (2..8).map(|x| (x, 0))),
        [(Status::Found, Some(47.0)), off, anchor, near]
    );
    let split = interrupted(group(), [2, 3, 5, 6, 7].map(|x| (x, 0)));
    assert_eq!(split, [(Status::Partial, Some(15.0)), off, anchor, near]);
}

#[test]
fn edits_to_loaded_and_retired_chunks_are_saved_and_digested() {
    let (mut world, mut source) = (bare_world((8, 8)), GeneratedChunks::new(|_| Ok(())));
    let ore = world.add_layer("ore").unwrap();
    let mut fresh = world.clone();
    world.update(0.0, &pawns([(1, 0), (5, 0)]), &mut source).unwrap();
    world.set_solid((41, 1), true).unwrap();
    world.set_weight((9, 2), 2.5).unwrap();
    world.set_layer(ore, (9, 3), true).unwrap();
    world.update(0.0, &pawns([(1, 0)]), &mut source).unwrap();
    let retired_only = source.digest();
    world.store_all(&mut source).unwrap();

    let mut restored = GeneratedChunks::restore(&source.save(), |_| Ok(())).unwrap();
    assert!(restored.digest() == source.digest() && source.digest() != retired_only);
    fresh.update(0.0, &pawns([(1, 0), (5, 0)]), &mut restored).unwrap();
    let tiles = [(41, 1), (9, 2), (9, 3)].map(|cell| fresh.tile(cell).unwrap());
    assert_eq!(tiles, [Tile::SOLID, Tile::weighted(2.5), Tile::OPEN]);
    assert!(fresh.grid_at((9, 3)).unwrap().in_layer(ore, (9, 3)));
    for chunk in source.edited() {
        let twin = Chunk::restore(&chunk.save()).unwrap();
        assert_eq!((twin.coord(), twin.digest()), (chunk.coord(), chunk.digest()));
    }
}

#[test]
fn heights_and_cost_maps_cross_seams_and_come_back_with_their_chunks() {
    let mut world = bare_world((8, 8));
    let threat = world.add_cost_map("threat").unwrap();
    let climber = world.add_mover(Mover::new().max_climb(1.0)).unwrap();
    // Each chunk is a terrace one higher than the last.
    let mut source = GeneratedChunks::new(|chunk: &mut Chunk| {
        chunk.paste_heights(&[chunk.coord().x as f32; 64])?;
        Ok(chunk.paste_costs(threat, &[0.5; 64])?)
    });
    let all = pawns([(1, 0), (2, 0)]);
    world.update(0.0, &all, &mut source).unwrap();
    let up = Request::new((0, 0), (20, 0)).mover(climber).pays(threat, 2.0);
    let down = Request::new((20, 0), (0, 0)).mover(climber).pays(threat, 2.0);
    assert_eq!(world.solve(&up).cost(), Some(40.0));
    world.fill_height(Rect::new(16, 0, 8, 8), 3.0).unwrap();
    world.fill_cost(threat, Rect::new(15, 0, 2, 8), 1.0).unwrap();
    for _ in 0..2 {
        assert_eq!(world.solve(&up).status(), Status::Unreachable);
        assert_eq!(world.solve(&down).cost(), Some(42.0));
        world.update(0.0, &[], &mut source).unwrap();
        world.update(0.0, &all, &mut source).unwrap();
        world.grids().for_each(Grid::validate);
    }
    let chunk = Chunk::restore(&source.edited().last().unwrap().save()).unwrap();
    assert_eq!((chunk.height((16, 0)), chunk.cost_at(threat, (16, 0))), (3.0, Some(1.0)));
}
