//! The example's game, in which bodies meet every kind of order and terrain.

#[path = "../../../examples/rts_server/game/mod.rs"]
mod game;

use game::{Game, Histogram, rocky_plain};
use gridswarm::{ALGORITHM_VERSION, Solver};

/// Pinned as those in `tests/golden.rs` are.
const PINNED: (u32, u64) = (3, 12_253_043_627_645_987_998);

/// Small enough that searches outlive their ticks.
const WORK_A_TICK: u64 = 1000;

/// The digest after a game in which a player rejoins while a search is suspended.
fn digest(threads: usize, as_guest: bool) -> u64 {
    let mut solver = Solver::with_threads(threads).unwrap();
    let mut game =
        solver.install(|| Game::new(rocky_plain(80, 3).unwrap(), 200, WORK_A_TICK, 3)).unwrap();
    let mut ticks = 0..420;
    let mid_search = ticks.any(|tick| {
        game.tick(&mut solver).unwrap();
        tick > 150 && game.simulation.queue().stats().suspended > 0
    });
    assert!(mid_search && ticks.len() > 150);
    let saved = game.save().unwrap();
    if as_guest {
        game = Game::restore(&saved).unwrap();
    }
    ticks.for_each(|_| game.tick(&mut solver).unwrap());
    let record = &game.state.record;
    let busy =
        (game.simulation.agents().searches(), record.trees_felled, record.waits.percentile(100));
    assert!(busy.0 > 100 && busy.1 > 10 && busy.2 > 0, "too quiet to prove anything: {busy:?}");
    assert!(record.deaths > 5, "only {} fell", record.deaths);
    game.digest()
}

#[test]
fn the_game_is_golden_on_any_number_of_threads_and_across_a_rejoin() {
    for (threads, as_guest) in [(1, false), (2, true), (5, false)] {
        assert_eq!((ALGORITHM_VERSION, digest(threads, as_guest)), PINNED, "on {threads} threads");
    }
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let mut histogram = Histogram::default();
    assert_eq!(histogram.percentile(99), 0);
    (1..=200).for_each(|value| histogram.add(value));
    assert_eq!([50, 99, 100].map(|percent| histogram.percentile(percent)), [100, 198, 200]);
}
