//! Dividing a group that is very large, or whose starts lie on several grids, as in a chunked world.

use std::collections::HashMap;
use std::ops::Range;

use smallvec::SmallVec;

use crate::geometry::Cell;
use crate::grid::Grid;
use crate::request::{Request, Starts};

/// The most starts in one part. Taking a part up is one step, which this keeps short.
pub(super) const MOST_STARTS: usize = 1 << 14;

/// Indices among a request's starts. A lone start allocates nothing.
type Members = SmallVec<[usize; 1]>;

/// The starts of a request that are yet to be searched for.
#[derive(Clone, Debug)]
pub(crate) struct GroupSplit {
    /// Those of one list were on one grid when last looked at.
    waiting: Vec<Members>,
    /// The members that are on no list yet.
    unlisted: Range<usize>,
}

/// Starts that lie on one grid, and so can share a search.
#[derive(Clone, Debug)]
pub(crate) struct GroupPart {
    pub members: Members,
    starts: Starts,
}

impl GroupSplit {
    pub fn new(request: &Request) -> Self {
        Self { waiting: Vec::new(), unlisted: 0..request.starts().len() }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.unlisted.is_empty()
    }

    /// The next part and its grid. Grids may have split since the last call, so it asks anew.
    pub fn next_part<'a>(
        &mut self,
        request: &Request,
        grid_at: impl Fn(Cell) -> Option<&'a Grid>,
    ) -> Option<(GroupPart, Option<&'a Grid>)> {
        let next_run = || self.unlisted.by_ref().take(MOST_STARTS).collect();
        let (mut members, starts) = (self.waiting.pop().unwrap_or_else(next_run), request.starts());
        let grid = grid_at(starts[*members.first()?]);
        // Addresses only tell grids apart. The order of the parts is that of their first starts.
        let (own, mut lists) = (grid.map(std::ptr::from_ref), HashMap::new());
        members.retain(|&mut member| {
            let address = grid_at(starts[member]).map(std::ptr::from_ref);
            if address != own {
                let list = *lists.entry(address).or_insert_with(|| {
                    self.waiting.push(Members::new());
                    self.waiting.len() - 1
                });
                self.waiting[list].push(member);
            }
            address == own
        });
        let starts = match members.len() == starts.len() {
            true => request.starts.clone(),
            false => Starts::Group(members.iter().map(|&member| starts[member]).collect()),
        };
        Some((GroupPart { members, starts }, grid))
    }
}

impl GroupPart {
    /// `whole` for these starts alone.
    pub fn request<'a>(&self, whole: &Request<'a>) -> Request<'a> {
        Request { starts: self.starts.clone(), ..whole.clone() }
    }
}
