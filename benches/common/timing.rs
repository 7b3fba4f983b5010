//! Side-by-side timing.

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
