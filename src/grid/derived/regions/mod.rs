//! Which positions are connected.
//!
//! Each sector labels its own pieces, and pieces are joined across sector borders into regions. An
//! edit only notes the sectors it touched; the next question brings the labels up to date.

mod join;
mod labels;
mod pieces;
mod sets;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

pub(crate) use self::labels::Labels;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Sector, Span};

/// Names a set of positions that one mover can walk between.
///
/// Only equality means anything, and only until the next edit: the numbers depend on the grid's
/// history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId(u32);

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

    pub fn invalidate(&mut self, span: Span) {
        let pending = self.pending.get_mut();
        pending.outdated = self.current.take().or(pending.outdated.take());
        if pending.outdated.is_some() {
            pending.edited.extend(span.sectors());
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
            Arc::make_mut(&mut labels).update(&edited, stand);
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
