//! Side-by-side timing.

use std::iter::zip;
use std::time::Instant;

/// The seconds that `work` takes.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    std::hint::black_box(work());
    began.elapsed().as_secs_f64()
}

/// Runs the contenders in turn for `rounds` rounds, so that all meet the same noise, and returns
/// the fewest seconds of each.
pub fn fastest<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            *best = best.min(seconds(contender));
        }
    }
    best
}

/// A tick does the same in every round, so its fastest round leaves out the machine's noise.
pub fn fastest_ticks(rounds: impl Iterator<Item = Vec<f64>>) -> Vec<f64> {
    let faster =
        |one: Vec<f64>, other| zip(one, other).map(|(one, other)| one.min(other)).collect();
    rounds.reduce(faster).unwrap_or_default()
}
