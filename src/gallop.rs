//! How far along a path a shortcut goes, in few tries: twice as far each time, and then by halving.

/// Stops are counted from where the shortcut begins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gallop {
    /// How many stops the best shortcut so far leaves out.
    pub skipped: usize,
    /// The nearest stop that there is none to.
    failed: Option<usize>,
}

impl Gallop {
    /// The next stop to try, up to the `last`.
    pub fn next(&self, last: usize) -> Option<usize> {
        let best = self.skipped + 1;
        let next = self.failed.map_or((2 * best).min(last), |failed| best.midpoint(failed));
        (next > best).then_some(next)
    }

    pub fn note(&mut self, stop: usize, is_reached: bool) {
        if is_reached { self.skipped = stop - 1 } else { self.failed = Some(stop) }
    }
}
