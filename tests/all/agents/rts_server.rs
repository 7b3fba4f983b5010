//! The example's game is the same at any thread count, and after a player rejoins.

#[path = "../../../examples/rts_server/game/mod.rs"]
mod game;

use game::{Game, Histogram, rocky_plain};
use gridswarm::{Agents, Budget, Grid, MoverId, RequestQueue, Solver};

/// Small enough that searches outlive their ticks.
const BUDGET: Budget = Budget::work(300);

fn new_game(seed: u64) -> Game {
    Game::new(rocky_plain(80, seed).unwrap(), 64, seed).unwrap()
}

fn digests(game: &Game) -> [u64; 5] {
    let [red, blue] = game.views.each_ref().map(Grid::digest);
    [game.state.record.digest, game.queue.digest(), game.agents.digest(), red, blue]
}

fn rejoin(game: &mut Game) -> Game {
    let copy = |grid: &Grid| Grid::restore(&grid.save()).unwrap();
    Game {
        world: copy(&game.world),
        views: game.views.each_ref().map(copy),
        queue: RequestQueue::restore(&game.queue.save()).unwrap(),
        agents: Agents::restore(&game.agents.save()).unwrap(),
        state: postcard::from_bytes(&postcard::to_stdvec(&game.state).unwrap()).unwrap(),
    }
}

#[test]
fn the_digest_is_the_same_at_any_thread_count() {
    let play = |threads, seed| {
        let mut solver = Solver::with_threads(threads).unwrap();
        let mut game = solver.install(|| new_game(seed));
        (0..250).for_each(|_| game.tick(&mut solver, BUDGET).unwrap());
        let record = &game.state.record;
        let busy = (record.requests, record.trees_felled, record.waits.percentile(100));
        assert!(busy.0 > 50 && busy.1 > 10 && busy.2 > 0, "too quiet to prove anything: {busy:?}");
        digests(&game)
    };
    let alone = play(1, 1);
    assert_eq!([2, 3, 8].map(|threads| play(threads, 1)), [alone; 3]);
    assert_ne!(play(1, 2)[0], alone[0]);
}

#[test]
fn a_player_who_rejoins_has_the_same_next_thousand_ticks() {
    let (mut host, mut solver) = (new_game(3), Solver::with_threads(1).unwrap());
    let unedited = host.views[0].revision();
    (0..200).for_each(|_| host.tick(&mut solver, BUDGET).unwrap());
    let mid_search = (0..400).any(|_| {
        host.tick(&mut solver, BUDGET).unwrap();
        host.queue.stats().suspended > 0
    });
    let is_ready = |view: &Grid| view.revision() > unedited && view.is_prepared(MoverId::DEFAULT);
    assert!(mid_search && host.views.iter().all(is_ready));

    let (mut guest, mut guest_solver) = (rejoin(&mut host), Solver::with_threads(3).unwrap());
    let requests = host.state.record.requests;
    for tick in (0..1000).step_by(20) {
        (0..20).for_each(|_| host.tick(&mut solver, BUDGET).unwrap());
        (0..20).for_each(|_| guest.tick(&mut guest_solver, BUDGET).unwrap());
        assert_eq!(digests(&guest), digests(&host), "from tick {tick}");
    }
    assert!(host.state.record.requests > requests + 200);
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let mut histogram = Histogram::default();
    assert_eq!(histogram.percentile(99), 0);
    (1..=200).for_each(|value| histogram.add(value));
    assert_eq!([50, 99, 100].map(|percent| histogram.percentile(percent)), [100, 198, 200]);
}
