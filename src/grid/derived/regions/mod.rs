//! Which positions are connected.
//!
//! Each sector labels its own connected components. Those that touch its sides are joined with
//! their neighbours' in squares of 4×4 sectors, those in squares of 16×16, and so on: the separator
//! hierarchy of Eppstein, Galil, Italiano and Spencer (1996), on a grid. So upkeep reads the edited
//! sectors and at most the seams above them, even when an edit cuts the map in two.
//!
//! A step that is too steep either way joins nothing. Such steps and links are [`Passages`].
//!
//! A small edit only notes its sectors, and the next question brings the labels up to date.

mod cuts;
mod passages;
mod region_map;
mod runs;
mod square;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub(crate) use self::passages::{Passages, Spread};
pub(crate) use self::region_map::RegionMap;
use super::Planes;
use crate::movement::Corners;
use crate::raster::{Frame, Pos, Sector, Span};

/// Names a set of positions that one mover can walk between.
///
/// Only equality means anything, and only until the next edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId {
    /// The smallest square that holds the region clear of its sides, and its number there.
    level: u8,
    square: (u8, u8),
    component: u32,
}

/// An edit that leaves more sectors than this to be labelled again does that itself, so that the
/// next question, which may be asked within a tick, never pays for the whole map.
const MOST_DEFERRED: usize = 256;

#[derive(Clone, Debug, Default)]
struct Pending {
    outdated: Option<Arc<RegionMap>>,
    edited: BTreeSet<Sector>,
    /// The passages between the outdated labels, which most edits leave true.
    passages: Option<Arc<Passages>>,
}

#[derive(Debug)]
pub(crate) struct Regions {
    frame: Frame,
    corners: Corners,
    current: OnceLock<Arc<RegionMap>>,
    pending: Mutex<Pending>,
    passages: OnceLock<Arc<Passages>>,
}

impl Regions {
    pub fn new(frame: Frame, corners: Corners) -> Self {
        let (current, passages) = (OnceLock::new(), OnceLock::new());
        Self { frame, corners, current, pending: Mutex::default(), passages }
    }

    pub fn memory(&self, planes: &Planes) -> usize {
        self.get(planes).memory() + self.passages.get().map_or(0, |passages| passages.memory())
    }

    /// The passages between the labels of `planes`. `links` are those that the mover can take.
    pub fn passages(&self, planes: &Planes, links: impl Iterator<Item = [Pos; 2]>) -> &Passages {
        let labels = self.get(planes);
        self.passages.get_or_init(|| Arc::new(Passages::new(labels, links)))
    }

    pub fn forget_passages(&mut self) {
        self.passages.take();
        self.pending.get_mut().passages = None;
    }

    /// Follows a change to where the mover can stand, or to the heights under it, within `span`.
    pub fn invalidate(&mut self, span: Span, planes: &Planes) {
        // A sector's cuts and exits depend on the cells round it.
        let span = if planes.cliffs.is_some() { self.frame.clip(span.grown(1)) } else { span };
        let pending = self.pending.get_mut();
        pending.outdated = self.current.take().or(pending.outdated.take());
        pending.passages = self.passages.take().or(pending.passages.take());
        if pending.outdated.is_some() {
            pending.edited.extend(span.sectors());
        }
        if pending.edited.len() > MOST_DEFERRED {
            self.get(planes);
        }
    }

    /// The labels of `planes`. Other threads wait for the upkeep, so it never calls rayon.
    #[inline]
    pub fn get(&self, planes: &Planes) -> &RegionMap {
        self.current.get_or_init(|| {
            let Pending { outdated, edited, passages } = std::mem::take(&mut *self.pending.lock());
            let Some(mut labels) = outdated else {
                return Arc::new(RegionMap::new(self.frame, self.corners, planes));
            };
            let renamed = Arc::make_mut(&mut labels).update(edited.into_iter(), planes);
            if let Some(passages) = passages.filter(|_| !renamed) {
                self.passages.get_or_init(|| passages);
            }
            labels
        })
    }
}

impl Clone for Regions {
    /// A clone taken in the middle of upkeep gets no labels, and so builds its own.
    fn clone(&self) -> Self {
        let pending = self.pending.lock().clone();
        let current = self.current.clone();
        let pending = if current.get().is_some() { Pending::default() } else { pending };
        Self { current, pending: Mutex::new(pending), passages: self.passages.clone(), ..*self }
    }
}
