//! Cutting a long batch into portions, so that its caller hears of it a few times a second.

use std::ops::Range;
use std::time::{Duration, Instant};

/// Portions double while they take less than this, and halve when they take far more.
const PORTION_TIME: Duration = Duration::from_millis(100);
/// The requests a thread in a portion. Fewer would leave threads idle at its end.
const SHARES: Range<usize> = 4..1024;

/// How many requests each thread solves at a time. No answer depends on it.
#[derive(Debug)]
pub struct Portions(usize);

impl Portions {
    /// One portion for a whole batch.
    pub const WHOLE: Self = Self(usize::MAX);
    /// Portions that follow the time that they take, from the smallest.
    pub const SMALL: Self = Self(SHARES.start);
    /// The same for timed runs, which threads that wait for each other would lengthen.
    pub const TIMED: Self = Self(64);

    /// Has `solve` take the numbers below `count`, a portion at a time.
    pub fn each<E>(
        &mut self,
        count: usize,
        threads: usize,
        mut solve: impl FnMut(Range<usize>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut done = 0;
        while done < count {
            let (end, began) =
                (done + self.0.saturating_mul(threads).min(count - done), Instant::now());
            solve(done..end)?;
            match began.elapsed() {
                _ if end == count => {}
                time if time < PORTION_TIME => self.0 = SHARES.end.min(2 * self.0),
                time if time > 3 * PORTION_TIME => self.0 = SHARES.start.max(self.0 / 2),
                _ => {}
            }
            done = end;
        }
        Ok(())
    }
}
