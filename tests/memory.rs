//! What the engine allocates. The allocator counts for the whole process, so these tests have a
//! binary of their own and take turns.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use gridswarm::chunks::{
    ChunkError, ChunkGridDefinition, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn,
};
use gridswarm::{
    AStarGrid2D, Cell, Error, FlowRequest, Goal, Grid, IndexOptions, Method, Mover, Rect, Request,
    Rule, Solver, Tile,
};
use parking_lot::Mutex;

static CALLS: AtomicUsize = AtomicUsize::new(0);
static HELD: AtomicUsize = AtomicUsize::new(0);
static CEILING: AtomicUsize = AtomicUsize::new(usize::MAX);
static TURN: Mutex<()> = Mutex::new(());

struct Counting;

// SAFETY: every call is refused, or passed on to the system's allocator unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if HELD.load(Relaxed).saturating_add(layout.size()) > CEILING.load(Relaxed) {
            return std::ptr::null_mut();
        }
        CALLS.fetch_add(1, Relaxed);
        HELD.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How much `counter` rose during `work`, and the result.
fn rise<T>(counter: &AtomicUsize, work: impl FnOnce() -> T) -> (usize, T) {
    let (before, result) = (counter.load(Relaxed), work());
    (counter.load(Relaxed).saturating_sub(before), result)
}

fn pillars(side: u32) -> Grid {
    let mut grid = Grid::new(side, side).unwrap();
    let pillar = |Cell { x, y }| Tile { solid: x % 7 == 3 && y % 5 < 3, weight: 1.0 };
    grid.paste(grid.bounds(), pillar).unwrap();
    grid
}

/// Short trips all over a map, with goals, options and methods of every kind.
fn trips(side: u32, count: i32) -> Vec<Request<'static>> {
    let trip = |n: i32| {
        let [x, y] = [7919, 104_729].map(|prime| n * prime % (side as i32 - 30));
        let (start, end) = ((x, y), Cell::new(x + n % 23, y + n % 19));
        match n % 8 {
            0 => Request::new(start, end).method(Method::AStar),
            1 => Request::new(start, Goal::rect(Rect::new(end.x, end.y, 3, 2)).within(1.5)),
            2 => Request::new(start, end).partial(true).escape(true),
            3 => Request::group([start, (x + 1, y), (x, y + 1)], end),
            4 => Request::new(start, Goal::predicate(move |at| at.x == end.x)),
            5 => Request::new(start, end)
                .rule(Rule::filter(|step| step.to.y % 5 != 0 || step.to.x % 3 != 0))
                .max_cost(40.0),
            _ => Request::new(start, end),
        }
    };
    (0..count).map(trip).collect()
}

#[test]
fn a_warm_batch_allocates_nothing_per_request() {
    let _turn = TURN.lock();
    let (mut grid, requests) = (pillars(200), trips(200, 1000));
    grid.fill_weight(Rect::new(50, 50, 30, 30), 3.0).unwrap();
    for threads in [1, 2] {
        let mut solver = Solver::with_threads(threads).unwrap();
        assert!(rise(&CALLS, || solver.solve(&grid, &requests).len()).0 > 0);
        // The test harness allocates now and then, and a second worker's share varies.
        let warm = (0..4).map(|_| rise(&CALLS, || solver.solve(&grid, &requests).len()).0).min();
        assert!(warm <= Some(10 * (threads - 1)), "{warm:?} allocations on {threads} threads");
        grid.prepare();
    }
}

#[test]
fn a_grid_takes_four_bytes_a_cell_and_a_clone_next_to_nothing() {
    let _turn = TURN.lock();
    let (held, (grid, reported)) = rise(&HELD, || {
        let grid = pillars(1024);
        let reported = grid.memory();
        (grid, reported)
    });
    assert!(held <= 4 << 20 && held.abs_diff(reported) < held / 20, "{held}, {reported} reported");
    assert!(rise(&HELD, || grid.clone()).0 < 20_000);
}

#[test]
fn an_edit_beside_a_clone_copies_little_and_none_of_a_plane_if_it_changes_nothing() {
    let _turn = TURN.lock();
    let mut grid = Grid::new(2048, 2048).unwrap();
    let (fog, all) = (grid.add_layer("fog").unwrap(), Rect::new(0, 0, 1024, 512));
    grid.add_mover(Mover::new().blocked_by(fog)).unwrap();
    let repaint = |grid: &mut Grid| {
        grid.fill_weight(all, 2.0).unwrap();
        grid.paste_layer(fog, all, |cell| cell.x % 100 == 0).unwrap();
        grid.fill_solid(all, false);
    };
    repaint(&mut grid);
    let clone = grid.clone();
    let (copied, ()) = rise(&HELD, || repaint(&mut grid));
    assert!(copied < 5000, "{copied} bytes for the log of edits");
    let site = Rect::new(210, 210, 3, 3);
    let (copied, _) = rise(&HELD, || grid.paste(site, |_| Tile { solid: true, weight: 3.0 }));
    assert!(copied < clone.memory() / 40, "{copied} bytes of {}", clone.memory());
}

#[test]
fn a_size_that_cannot_be_allocated_is_an_error() {
    let _turn = TURN.lock();
    let mut grid = Grid::new(1024, 1024).unwrap();
    let (saved, all) = (grid.save(), grid.bounds());
    CEILING.store(HELD.load(Relaxed) + 2_000_000, Relaxed);
    let refusals = [
        Grid::new(16_384, 16_384).err(),
        Grid::restore(&saved).err(),
        grid.add_mover(Mover::new().size(2, 2)).err(),
        grid.fill_weight(all, 2.0).err(),
        grid.paste(all, |_| Tile::weighted(2.0)).err(),
    ];
    CEILING.store(usize::MAX, Relaxed);
    for refusal in refusals {
        assert!(matches!(refusal, Some(Error::OutOfMemory { .. })), "{refusal:?}");
    }
    assert_eq!(grid.save(), saved);
}

#[test]
fn short_requests_on_a_huge_map_keep_a_worker_small() {
    let _turn = TURN.lock();
    let (mut grid, requests) = (Grid::new(4096, 4096).unwrap(), trips(4096, 1000));
    for request in &requests {
        let Cell { x, y } = request.starts()[0];
        grid.fill_solid(Rect::new(x + 2, y, 1, 4), true);
    }
    assert!(grid.memory() <= 4 * 4096 * 4096);
    let mut solver = Solver::with_threads(1).unwrap();
    let (held, _) = rise(&HELD, || solver.solve(&grid, &requests).len());
    assert!(held <= 8_000_000 && solver.memory() <= held, "{held} bytes");
}

#[test]
fn snapshots_chunked_worlds_and_godot_grids_refuse_what_there_is_no_memory_for() {
    let _turn = TURN.lock();
    let bytes = Grid::new(2048, 2048).unwrap().save();
    let definition = ChunkGridDefinition { ring: 2, ..Default::default() };
    let mut world = ChunkWorld::new(definition, LeaseOptions::new(), (512, 512)).unwrap();
    let mut godot = AStarGrid2D::new();
    godot.set_size(4096, 4096);
    CEILING.store(HELD.load(Relaxed) + (4 << 20), Relaxed);
    let restored = Grid::restore(&bytes).map(drop);
    let loaded = world.update(0.0, &[Pawn::at([0.0; 3])], &mut GeneratedChunks::new(|_| Ok(())));
    let updated = godot.update();
    CEILING.store(usize::MAX, Relaxed);
    assert!(matches!(restored, Err(Error::OutOfMemory { .. })));
    assert!(matches!(loaded, Err(ChunkError::Grid(Error::OutOfMemory { .. }))));
    assert!(matches!(updated, Err(Error::OutOfMemory { .. })));
    assert_eq!(world.grids().len(), 0);
}

#[test]
fn under_a_cap_a_digest_is_taken_and_an_index_or_a_whole_field_is_refused() {
    let _turn = TURN.lock();
    let mut grid = Grid::new(3072, 3072).unwrap();
    grid.fill_weight(Rect::new(0, 0, 3072, 1024), 2.0).unwrap();
    for wall in [Rect::new(0, 40, 41, 1), Rect::new(40, 0, 1, 41)] {
        grid.fill_solid(wall, true);
    }
    let field = |request: FlowRequest| grid.flow_field(&request).map(drop);
    // Threads and labels are made at their first use.
    Grid::new(64, 64).unwrap().prepare();
    field(FlowRequest::towards((0, 0)).max_cost(1.0)).unwrap();
    CEILING.store(HELD.load(Relaxed) + 20_000, Relaxed);
    let digest = grid.digest();
    CEILING.store(HELD.load(Relaxed) + (16 << 20), Relaxed);
    let refusals = [
        grid.build_index(&IndexOptions::new()).map(drop),
        field(FlowRequest::towards((999, 999))),
        field(FlowRequest::towards(Goal::rect(grid.bounds()))),
    ];
    let small =
        [FlowRequest::towards((0, 0)), FlowRequest::towards((999, 999)).max_cost(99.0)].map(field);
    CEILING.store(usize::MAX, Relaxed);
    for refusal in refusals {
        assert!(matches!(refusal, Err(Error::OutOfMemory { .. })), "{refusal:?}");
    }
    assert_eq!((small, grid.digest()), ([Ok(()), Ok(())], digest));
}
