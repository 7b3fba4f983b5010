//! The memory that one worker's searches reuse.

use super::{BlockStore, Jump, Pages};
use crate::block::Kernel;
use crate::raster::Frame;
use crate::search::{Search, Settings, Table};

/// A search, and each store of costs that an expander may want.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    pub search: Search,
    pub table: Table,
    pub pages: Pages,
    pub blocks: BlockStore,
    pub kernel: LazyKernel,
    pub jumps: Vec<Jump>,
}

/// A kernel, made when first needed.
#[derive(Debug, Default)]
pub(crate) struct LazyKernel(Option<Box<Kernel>>);

/// A kernel holds nothing that a paused search needs, so a clone makes its own.
impl Clone for LazyKernel {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl LazyKernel {
    pub fn get(&mut self) -> &mut Kernel {
        self.0.get_or_insert_with(Kernel::new)
    }
}

impl Scratch {
    /// Starts a search of a grid afresh.
    pub fn begin(&mut self, settings: Settings, frame: Frame) {
        self.search.begin(settings);
        self.table.reset();
        self.pages.reset(frame.0.width, frame.0.height);
        self.blocks.reset(frame);
    }

    pub fn memory(&self) -> usize {
        self.search.open.memory()
            + self.table.memory()
            + self.pages.paged.memory()
            + self.blocks.memory()
            + self.jumps.capacity() * size_of::<Jump>()
    }
}
