//! Which positions are connected.
//!
//! Each sector labels its own connected components. Those that touch its sides are joined with
//! their neighbours' in squares of 4×4 sectors, those in squares of 16×16, and so on: the separator
//! hierarchy of Eppstein, Galil, Italiano and Spencer (1996), on a grid. So upkeep reads the edited
//! sectors and at most the seams above them, even when an edit cuts the map in two.
//!
//! A small edit only notes its sectors, and the next question brings the labels up to date.

mod labels;
mod runs;
mod sets;
mod square;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub(crate) use self::labels::Labels;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Sector, Span};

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
    outdated: Option<Arc<Labels>>,
    edited: BTreeSet<Sector>,
}

#[derive(Debug)]
pub(crate) struct Regions {
    frame: Frame,
    /// Whether positions that touch only at a corner are connected.
    diagonal: bool,
    current: OnceLock<Arc<Labels>>,
    pending: Mutex<Pending>,
}

impl Regions {
    pub fn new(frame: Frame, corners: Corners) -> Self {
        let diagonal = corners.allows(false, false);
        Self { frame, diagonal, current: OnceLock::new(), pending: Mutex::default() }
    }

    /// Follows a change to `stand` within `span`.
    pub fn invalidate(&mut self, span: Span, stand: &BitPlane) {
        let pending = self.pending.get_mut();
        pending.outdated = self.current.take().or(pending.outdated.take());
        if pending.outdated.is_some() {
            pending.edited.extend(span.sectors());
        }
        if pending.edited.len() > MOST_DEFERRED {
            self.get(stand);
        }
    }

    /// The labels of `stand`. Other threads wait for the upkeep, so it never calls rayon.
    #[inline]
    pub fn get(&self, stand: &BitPlane) -> &Labels {
        self.current.get_or_init(|| {
            let Pending { outdated, edited } = std::mem::take(&mut *self.pending.lock());
            let Some(mut labels) = outdated else {
                return Arc::new(Labels::new(self.frame, self.diagonal, stand));
            };
            Arc::make_mut(&mut labels).update(edited.into_iter(), stand);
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
        Self { current, pending: Mutex::new(pending), ..*self }
    }
}
