//! The memory that one worker's searches reuse.

use super::Pages;
use crate::raster::Frame;
use crate::search::{Search, Settings, Table};

/// A search, and each store of costs that an expander may want.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub search: Search,
    pub table: Table,
    pub pages: Pages,
}

impl Scratch {
    /// Starts a search of a grid afresh.
    pub fn begin(&mut self, settings: Settings, frame: Frame) {
        self.search.begin(settings);
        self.table.reset();
        self.pages.reset(frame.0.width, frame.0.height);
    }

    pub fn memory(&self) -> usize {
        self.search.open.memory() + self.table.memory() + self.pages.paged.memory()
    }

    /// Lets only `searches` more searches pass before the stamps wrap round.
    #[cfg(test)]
    pub fn age(&mut self, searches: u32) {
        self.table.age(searches);
        self.pages.paged.age(searches);
    }
}
