//! The progress bar of a long run.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A run that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(500);

/// A bar on standard error, shown only at a terminal and cleared when dropped.
pub struct Progress {
    bar: ProgressBar,
}

impl Progress {
    /// A bar that is full after `total` things, which it calls `noun`.
    pub fn new(total: u64, noun: &'static str) -> Self {
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left")
                .expect("the template is well formed");
        let bar = ProgressBar::new(total).with_style(style).with_message(noun);
        Self { bar: bar.with_finish(ProgressFinish::AndClear) }
    }

    pub fn is_visible(&self) -> bool {
        !self.bar.is_hidden()
    }

    /// Says that `done` things are finished in all.
    pub fn set(&self, done: u64) {
        if self.is_visible() && self.bar.elapsed() >= QUIET_START {
            self.bar.set_position(done);
        }
    }
}
