//! The memory that a request is answered in.

use super::block_goal::Verdicts;
use super::search_goal::Findings;
use super::straighten::Straightening;
use crate::geometry::Cell;
use crate::goal_set::{Approach, Masks, Outline, Survey};
use crate::index::LabelScratch;
use crate::raster::Pos;
use crate::search::Effort;
use crate::search::grid::{Descent, LinkBounds, Scratch};

/// A worker's memory. It follows the area searched, and the next request reuses it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arena {
    pub scratch: Scratch,
    pub(super) masks: Masks,
    pub(super) outline: Outline,
    pub(super) link_bounds: LinkBounds,
    pub(super) labels: LabelScratch,
    pub(super) survey: Survey,
    pub(super) approach: Approach,
    pub(super) findings: Findings,
    pub(super) verdicts: Verdicts,
    pub(super) descent: Descent,
    pub(super) straightening: Straightening,
    /// The positions that come nearest to a goal that is out of reach, row by row.
    pub(super) nearest: Vec<Cell>,
    /// The starts that a backward search looks for, row by row.
    pub(super) members: Vec<Cell>,
    /// All the positions that the next search could end at, or none if they are not known.
    pub(super) ends: Vec<Pos>,
    /// Where the next search begins; emptied once it has.
    pub(super) seeds: Vec<Pos>,
}

impl Arena {
    pub fn memory(&self) -> usize {
        let lists = (self.nearest.capacity() + self.members.capacity()) * size_of::<Cell>()
            + (self.ends.capacity() + self.seeds.capacity()) * size_of::<Pos>();
        self.scratch.memory()
            + self.masks.memory()
            + self.link_bounds.memory()
            + self.labels.memory()
            + self.survey.memory()
            + self.approach.memory()
            + self.verdicts.memory()
            + self.descent.memory()
            + self.straightening.memory()
            + lists
    }

    /// The work that no answer has been charged for yet.
    pub(super) fn effort(&self) -> Effort {
        self.scratch.search.tally.effort
    }

    /// Its cells scanned, to which all labour but nodes is added.
    pub(super) fn scanned(&mut self) -> &mut u64 {
        &mut self.scratch.search.tally.effort.scanned
    }
}
