//! Hub labels: the shortest path between any two positions of even ground, with no search.
//!
//! A shortest path turns only at [`corners`], and once between two of them. Each corner has a
//! *label*: a few *hubs* and its distance to each, such that any two corners share a hub on a shortest
//! path between them (Cohen, Halperin, Kaplan and Zwick, 2003). A query joins its two ends to
//! corners by the scans of jump point search, and looks for the best hub that they share.

mod bounds;
mod build;
mod corners;
mod draw;
mod query;
mod samples;
mod table;
mod tree;

use self::bounds::CornerBounds;
pub(crate) use self::build::Room;
use self::corners::Corners;
pub(crate) use self::query::LabelScratch;
pub(crate) use self::table::TableScratch;
use crate::jps::ScanTables;
use crate::raster::Pos;

/// A length, in which a straight step is [`STRAIGHT`].
type Length = u32;

/// Their ratio is √2 to 5 parts in 10⁸, so lengths order as costs do unless two paths differ by more
/// than 2,000 diagonal steps.
const STRAIGHT: Length = 2378;
const DIAGONAL: Length = 3363;

/// No label holds this length, which is some 450,000 steps. The sum of two, and of two lines across
/// the largest grid, fits.
const FAR: Length = 1 << 30;

/// A corner's distance to one hub.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Entry {
    /// Hubs are numbered from the most important.
    hub: u32,
    length: Length,
}

/// A corner on the way to one hub.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Waypoint {
    pos: Pos,
    /// The slot of the next one, or its own if it is the hub.
    next: u32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct HubLabels {
    corners: Corners,
    bounds: CornerBounds,
    /// Where each corner's label begins in `entries`, and where the last ends.
    starts: Vec<u32>,
    /// Each label is in the order of its hubs.
    entries: Vec<Entry>,
    /// For each entry, its slot in `waypoints`.
    slots: Vec<u32>,
    /// Hub by hub, so that a path is read from a few runs of memory.
    waypoints: Vec<Waypoint>,
}

impl HubLabels {
    const CORNER_BYTES: usize = size_of::<u32>() + size_of::<bounds::Row>();
    const ENTRY_BYTES: usize = size_of::<Entry>() + size_of::<u32>() + size_of::<Waypoint>();

    pub fn memory(&self) -> usize {
        self.corners.memory()
            + self.starts.len() * Self::CORNER_BYTES
            + self.len() * Self::ENTRY_BYTES
    }

    /// The scan tables of the ground that they are for.
    pub fn scans(&self) -> &ScanTables {
        &self.corners.scans
    }

    /// How many entries all labels have.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// How many positions are open on the ground that they are for.
    pub fn open_count(&self) -> usize {
        self.corners.open_count
    }

    #[inline(always)]
    fn span(&self, corner: u32) -> std::ops::Range<usize> {
        self.starts[corner as usize] as usize..self.starts[corner as usize + 1] as usize
    }
}
