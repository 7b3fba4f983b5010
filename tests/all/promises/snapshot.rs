//! Saving, restoring and digests of grids and queues.

use std::path::PathBuf;

use gridswarm::{
    Budget, Cell, Corners, Error, Goal, Grid, Link, Method, Metric, Mover, MoverId, Priority,
    QueueOptions, Rect, Request, RequestQueue, Rule, SNAPSHOT_VERSION, SnapshotError, Solver,
    Status, Submission,
};
use twox_hash::XxHash3_64;

use crate::reference::{ModelRequest, Scene, seeds};

pub(super) const BODY_AT: usize = 19;

/// A small grid with a little of everything that is stored.
pub(super) fn sample_grid() -> Grid {
    let mut grid = Grid::with_bounds(Rect::new(-2, -1, 12, 5)).unwrap();
    let [water, trees] = ["water", "trees"].map(|name| grid.add_layer(name).unwrap());
    grid.fill_layer(water, Rect::new(-2, 2, 12, 2), true).unwrap();
    grid.fill_layer(trees, Rect::new(9, -1, 1, 1), true).unwrap();
    let boat = Mover::new().size(2, 1).corners(Corners::Relaxed).metric(Metric::Chebyshev);
    grid.add_mover(boat.confined_to(water).layer_cost(water, 0.5)).unwrap();
    grid.add_mover(Mover::new().blocked_by(water).crosses(trees).indexed(false)).unwrap();
    grid.set_weight((1, -1), 2.0).unwrap();
    grid.prepare();
    grid.set_weight((2, -1), 4.0).unwrap();
    grid.fill_solid(Rect::new(-2, 0, 12, 1), true);
    grid
}

/// A queue for that grid, with two results and a pending request for each kind of goal.
pub(super) fn sample_queue(grid: &Grid) -> RequestQueue {
    let mut queue = RequestQueue::with_options(QueueOptions::new().slots(7).ageing(3));
    let (trees, start) = (grid.layer("trees").unwrap(), (0, -1));
    queue.submit(Submission::new(Request::new(start, (3, -1))).key(1).tag(11)).unwrap();
    queue.submit(Submission::new(Request::new(start, (9, -1)).max_cost(2.0)).key(2)).unwrap();
    queue.tick(&mut Solver::new(), grid, &(), Budget::UNLIMITED);
    let requests = [
        Request::new(start, (5, 3)).partial(true).rule(Rule::avoid(trees)),
        Request::group([(-2, -1), start], Goal::cells([(4, -1), (5, -1)])),
        Request::new(start, Goal::rect(Rect::new(0, 0, 1, 1)).at_least(2.0).within(3.0)),
        Request::new(start, Goal::layer(trees).within(1.0)).method(Method::Bounded(1.5)),
        Request::new(start, Goal::context_next_to().hint((1, 1))).area(grid.bounds()).max_work(3),
    ];
    for (key, request) in (3..).zip(requests) {
        queue
            .submit(Submission::new(request).key(key).priority(Priority(20 - key as i32)))
            .unwrap();
    }
    queue
}

pub(super) fn kept(version: u16, kind: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/{kind}-v{version}.snapshot"))
}

#[test]
fn files_of_format_1_are_still_read() {
    let [grid_bytes, queue_bytes] =
        ["grid", "queue"].map(|kind| std::fs::read(kept(1, kind)).unwrap());
    let (grid, sample) = (Grid::restore(&grid_bytes).unwrap(), sample_grid());
    assert_eq!((grid.bounds(), grid.revision()), (sample.bounds(), sample.revision()));
    assert!(grid.layers().eq(sample.layers()) && grid.movers().eq(sample.movers()));
    assert!(grid.bounds().cells().all(|cell| grid.tile(cell) == sample.tile(cell)));
    assert!(grid.movers().map(|(id, _)| grid.is_prepared(id)).eq([true, true, false]));
    let mut queue = RequestQueue::restore(&queue_bytes).unwrap();
    assert_eq!(queue.submit(Request::new((0, 0), (0, 0))), Err(Error::QueueFull { slots: 7 }));
    queue.tick(&mut Solver::new(), &grid, &(), Budget::UNLIMITED);
    let mut results = Vec::new();
    for done in queue.drain() {
        results
            .extend(done.routes().iter().map(|route| (done.key(), route.status(), route.cost())));
    }
    let expected = [
        (1, Status::Found, Some(7.0)),
        (2, Status::OverLimit, None),
        (3, Status::Partial, Some(9.0)),
        (4, Status::Found, Some(10.0)),
        (4, Status::Found, Some(8.0)),
        (5, Status::Found, Some(2.0)),
        (6, Status::Found, Some(12.0)),
        (7, Status::OverLimit, None),
    ];
    assert_eq!(results, expected);
}

/// Saved games hold ids, so these are the values that release 0.1.0 gave.
#[test]
fn ids_keep_their_values() {
    let mut grid = sample_grid();
    for (corners, metric) in
        [(Corners::Always, Metric::Octile), (Corners::Never, Metric::Manhattan)]
    {
        grid.add_mover(Mover::new().corners(corners).metric(metric)).unwrap();
    }
    let hash = |id: serde_json::Value, field: &str| id[field].as_u64().unwrap();
    let layers = grid.layers().map(|(id, _)| hash(serde_json::json!(id), "name"));
    let movers = grid.movers().map(|(id, _)| hash(serde_json::json!(id), "definition"));
    assert_eq!(
        layers.chain(movers).collect::<Vec<_>>(),
        [
            2_938_895_247,
            3_017_690_113,
            0,
            3_796_423_082,
            3_324_963_989,
            2_700_963_793,
            1_638_529_729
        ]
    );
}

#[test]
fn a_restored_grid_answers_and_is_edited_like_the_original() {
    for mut random in seeds(30) {
        let mut scene = Scene::random(&mut random);
        let unit = scene.add_random(&mut random);
        scene.grid.prepare();
        scene.fill_solid(random.rect(scene.world.bounds, 4), true);
        let mut twin = Scene { grid: Grid::restore(&scene.grid.save()).unwrap(), ..scene.clone() };
        for _ in 0..6 {
            assert_eq!(twin.grid.digest(), scene.grid.digest());
            for ask in [ModelRequest::plain, ModelRequest::random] {
                let question = ask(&mut random, &scene, unit);
                assert_eq!(question.check(&twin), scene.grid.solve(&question.request(&scene)));
            }
            twin.edit(&mut random.clone());
            scene.edit(&mut random);
        }
    }
}

#[test]
fn grids_without_cells_are_restored() {
    for (width, height) in [(0, 0), (0, 5), (70, 0)] {
        let mut grid = Grid::new(width, height).unwrap();
        grid.add_layer("").unwrap();
        grid.prepare();
        assert_eq!(Grid::restore(&grid.save()).unwrap().digest(), grid.digest());
    }
}

#[test]
fn grids_of_one_revision_differ_in_digest_if_they_differ_at_all() {
    let spot = Rect::new(3, 3, 1, 1);
    let edits: [&dyn Fn(&mut Grid); 4] = [
        &|grid| grid.fill_solid(spot, false),
        &|grid| grid.fill_solid(spot, true),
        &|grid| grid.fill_weight(spot, 1.5).unwrap(),
        &|grid| grid.fill_layer(grid.layer("trees").unwrap(), spot, true).unwrap(),
    ];
    let mut digests = std::collections::BTreeSet::new();
    for edit in edits {
        let mut grid = sample_grid();
        edit(&mut grid);
        digests.insert(grid.digest());
        grid.prepare();
        digests.insert(grid.digest());
        grid.add_mover(Mover::new().size(3, 3)).unwrap();
        digests.insert(grid.digest());
    }
    assert_eq!(digests.len(), 12);
}

/// A restored grid has no hashes from earlier, so it shows any that an edit failed to outdate.
#[test]
fn a_digest_follows_the_cells_and_not_the_digests_taken_before() {
    for mut random in seeds(12) {
        let mut scene = Scene::sized(&mut random, 135, 70);
        scene.add_terrain(&mut random);
        let mut seen = std::collections::BTreeSet::new();
        for _ in 0..8 {
            let (clone, before) =
                (random.chance(0.5).then(|| scene.grid.clone()), scene.grid.digest());
            scene.edit(&mut random);
            scene.edit_terrain(&mut random);
            let (bytes, digest) = (scene.grid.save(), scene.grid.digest());
            let twin = Grid::restore(&bytes).unwrap();
            assert!(twin.digest() == digest && twin.save() == bytes);
            assert!(clone.is_none_or(|clone| clone.digest() == before));
            seen.insert(digest);
        }
        assert!(seen.len() > 5);
    }
}

#[test]
fn one_cell_of_any_plane_anywhere_changes_the_digest() {
    let mut base = Grid::new(64 * 9, 64 * 8 + 5).unwrap();
    let (trees, threat) = (base.add_layer("trees").unwrap(), base.add_cost_map("threat").unwrap());
    let mut digests = std::collections::BTreeSet::from([base.digest()]);
    type Edit<'a> = &'a dyn Fn(&mut Grid, Cell) -> Result<(), Error>;
    let edits: [Edit; 7] = [
        &|grid, cell| grid.set_solid(cell, true),
        &|grid, cell| grid.set_weight(cell, 2.0),
        &|grid, cell| grid.set_height(cell, 2.0),
        &|grid, cell| grid.set_layer(trees, cell, true),
        &|grid, cell| grid.set_cost(threat, cell, 2.0),
        &|grid, cell| grid.add_link(Link::new(cell, (9, 9), 1.0)),
        &|grid, cell| grid.add_link(Link::new(cell, (9, 9), 2.0)),
    ];
    // The same cell of two sectors, and of two groups of sectors, and the last one.
    for cell in [(0, 0), (1, 0), (64, 0), (64, 64 * 7), (64 * 9 - 1, 64 * 8 + 4)].map(Cell::from) {
        for edit in edits {
            let mut grid = base.clone();
            edit(&mut grid, cell).unwrap();
            assert!(digests.insert(grid.digest()), "{cell}");
        }
    }
}

#[test]
fn a_snapshot_is_no_larger_than_what_the_grid_holds() {
    let mut grid = Grid::new(512, 512).unwrap();
    for number in 0..250 {
        let name = number.to_string();
        let (map, layer) = (grid.add_cost_map(&name).unwrap(), grid.add_layer(&name).unwrap());
        for cell in [(number, 2 * number), (511 - number, 500)] {
            grid.set_cost(map, cell, 1.5).unwrap();
            grid.set_layer(layer, cell, true).unwrap();
        }
    }
    let bytes = grid.save();
    assert!(bytes.len() <= grid.memory() && bytes.len() < 9 << 20, "{} bytes", bytes.len());
    let twin = Grid::restore(&bytes).unwrap();
    assert_eq!(twin.cost_at(twin.cost_map("200").unwrap(), (200, 400)), Some(1.5));
    assert!(
        twin.in_layer(twin.layer("200").unwrap(), (311, 500)) && twin.memory() <= grid.memory()
    );
}

#[test]
fn a_restored_grid_knows_when_each_cost_map_and_all_else_were_last_edited() {
    let mut grid = sample_grid();
    let [threat, noise] = ["threat", "noise"].map(|name| grid.add_cost_map(name).unwrap());
    let built = grid.revision();
    grid.set_cost(threat, (0, 0), 1.0).unwrap();
    let threatened = grid.revision();
    grid.set_cost(noise, (0, 0), 1.0).unwrap();
    for grid in [&grid, &Grid::restore(&grid.save()).unwrap()] {
        let last =
            [&[][..], &[threat], &[noise, threat]].map(|maps| grid.revision_paying(maps.to_vec()));
        assert_eq!(last, [built, threatened, grid.revision()]);
    }
    grid.remove_links((0, 0), (1, 1)).unwrap();
    assert_eq!(grid.revision_paying([]), grid.revision());
}

#[test]
fn queues_differ_in_digest_if_one_request_or_result_differs_at_all() {
    let (grid, mut digests) = (sample_grid(), std::collections::BTreeSet::new());
    let plain = || Submission::new(Request::new((0, -1), (3, -1)));
    let others = [plain().key(1), plain().tag(1), plain().grid(1), plain().priority(Priority(1))];
    for submission in others.into_iter().chain([plain(), Request::new((0, -1), (4, -1)).into()]) {
        let mut queue = RequestQueue::new();
        queue.submit(submission).unwrap();
        assert!(digests.insert(queue.digest()));
        assert_eq!(RequestQueue::restore(&queue.autosave()).unwrap().digest(), queue.digest());
        queue.tick(&mut Solver::new(), &grid, &(), Budget::UNLIMITED);
        digests.insert(queue.digest());
        assert_eq!(RequestQueue::restore(&queue.autosave()).unwrap().digest(), queue.digest());
    }
    // A result does not keep its priority.
    assert_eq!(digests.len(), 11);
}

fn refusal(bytes: &[u8]) -> SnapshotError {
    match Grid::restore(bytes) {
        Err(Error::Snapshot(why)) => why,
        other => panic!("{other:?}"),
    }
}

/// Wraps `body` in the envelope of `like`, with the right length and checksum.
pub(super) fn sealed(like: &[u8], body: &[u8]) -> Vec<u8> {
    let mut bytes = [&like[..BODY_AT - 8], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

#[test]
fn damaged_and_newer_bytes_are_refused_with_the_cause() {
    let (grid, bytes) = (sample_grid(), sample_grid().save());
    assert_eq!(refusal(b"type octile\nheight 1\n"), SnapshotError::NotSnapshot);
    assert_eq!(refusal(&[]), SnapshotError::NotSnapshot);
    assert_eq!(refusal(&[&bytes[..], b"\r\n"].concat()), SnapshotError::Trailing(2));
    let wrong = refusal(&sample_queue(&grid).save());
    assert_eq!(wrong.to_string(), "the snapshot holds a queue, not a grid");
    let newer = [&bytes[..8], &(SNAPSHOT_VERSION + 1).to_le_bytes()].concat();
    assert_eq!(refusal(&newer), SnapshotError::Newer(SNAPSHOT_VERSION + 1));
    for at in 8..bytes.len() {
        assert_eq!(refusal(&bytes[..at]), SnapshotError::Truncated);
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(refusal(&flipped) == SnapshotError::Checksum || at < BODY_AT);
    }
}

#[test]
fn claimed_sizes_are_checked_against_the_bytes() {
    let like = std::fs::read(kept(1, "grid")).unwrap();
    for side in [gridswarm::MAX_SIDE, u32::MAX] {
        // Bounds, a revision, no cells, weights or layers, the default mover, and no window.
        let mover = [1_u8, 1, 0, 0, 0, 0, 0, 0, 1];
        let claim = (Rect::new(0, 0, side, side), [0_u8; 5], 1_u8, mover, [0_u8; 2]);
        let bytes = sealed(&like, &postcard::to_stdvec(&claim).unwrap());
        assert_eq!(refusal(&bytes), SnapshotError::Malformed("a plane does not fit the grid"));
    }
    let endless = postcard::to_stdvec(&(Rect::new(0, 0, 0, 0), [0_u8; 2], u64::MAX >> 8)).unwrap();
    let undecodable = SnapshotError::Malformed("its body cannot be decoded");
    assert_eq!(refusal(&sealed(&like, &endless)), undecodable);
}

/// Damage that the checksum does not show gives an error or a value that works.
#[test]
fn no_body_causes_a_panic() {
    let (grid, mut solver) = (sample_grid(), Solver::with_threads(1).unwrap());
    let (mut accepted, mut refused) = (0, 0);
    // Format 1 has no names, so most damage to it is to values.
    let nameless = ["grid", "queue"].map(|kind| std::fs::read(kept(1, kind)).unwrap());
    for bytes in [grid.save(), sample_queue(&grid).save()].into_iter().chain(nameless) {
        for mut random in seeds(1000) {
            let mut body = bytes[BODY_AT..bytes.len() - 8].to_vec();
            for _ in 0..random.between(1, 2) {
                let at = random.below(body.len());
                match random.below(4) {
                    0 => drop(body.splice(at..=at, [0xff; 9].into_iter().chain([1]))),
                    1 => drop(body.splice(at..=at, [0xff; 4].into_iter().chain([15]))),
                    _ => {
                        body[at] = random.clone().pick(&[0, 1, 2, 0x7f, 0xff, random.bits() as u8])
                    }
                }
            }
            let bytes = sealed(&bytes, &body);
            let (mut grid, mut queue) = match (Grid::restore(&bytes), RequestQueue::restore(&bytes))
            {
                (Ok(other), _) => (other, sample_queue(&grid)),
                (_, Ok(other)) => (grid.clone(), other),
                _ => {
                    refused += 1;
                    continue;
                }
            };
            accepted += 1;
            for budget in [Budget::work(5), Budget::UNLIMITED] {
                queue.tick(&mut solver, &grid, &(), budget);
                grid.fill_solid(Rect::new(0, 0, 2, 1), false);
            }
            assert_eq!(queue.stats().pending, 0);
            for route in queue.drain().flat_map(|done| done.into_routes()) {
                std::hint::black_box((route.work(), route.first_break(&grid, MoverId::DEFAULT, 0)));
            }
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} accepted, {refused} refused");
}
