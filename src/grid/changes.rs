//! Revisions, and where a grid has changed since one.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::geometry::Rect;
use crate::raster::{Frame, Pieces, Span};

/// Counts a grid's edits. It is only comparable along one grid's history: two clones that are
/// edited apart reuse the same numbers.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Revision(pub(crate) u64);

impl From<Revision> for u64 {
    fn from(revision: Revision) -> Self {
        revision.0
    }
}

/// The latest edits exactly, and older ones by sector, so memory stays flat.
#[derive(Clone, Debug)]
pub(crate) struct Changes {
    frame: Frame,
    recent: VecDeque<(Revision, Rect)>,
    /// The newest edit that `recent` no longer holds.
    forgotten: Revision,
    /// The last edit to each sector, in runs of [`Self::RUN`].
    by_sector: Pieces<[Revision; Self::RUN]>,
}

impl Changes {
    const RECENT: usize = 256;
    const RUN: usize = 64;

    /// A history in which everything changed at `revision`.
    pub fn new(frame: Frame, revision: Revision) -> Self {
        let by_sector =
            Pieces::new(frame.sector_count().div_ceil(Self::RUN), [revision; Self::RUN]);
        Self { frame, recent: VecDeque::new(), forgotten: revision, by_sector }
    }

    pub fn latest(&self) -> Revision {
        self.recent.back().map_or(self.forgotten, |&(revision, _)| revision)
    }

    pub fn record(&mut self, revision: Revision, span: Span) {
        debug_assert!(revision >= self.latest());
        if self.recent.len() == Self::RECENT {
            self.forgotten = self.recent.pop_front().map_or(revision, |(oldest, _)| oldest);
        }
        self.recent.push_back((revision, self.frame.rect(span)));
        for sector in span.sectors() {
            let index = self.frame.sector_index(sector);
            self.by_sector.get_mut(index / Self::RUN)[index % Self::RUN] = revision;
        }
    }

    pub fn since(&self, revision: Revision) -> Vec<Rect> {
        if revision >= self.forgotten {
            let first = self.recent.partition_point(|&(at, _)| at <= revision);
            return self.recent.range(first..).map(|&(_, rect)| rect).collect();
        }
        let frame = self.frame;
        (frame.all().sectors().zip(self.by_sector.iter().flatten()))
            .filter(|&(_, &at)| at > revision)
            .map(|(sector, _)| frame.rect(frame.clip(sector.span())))
            .collect()
    }
}
