//! The passes in the landscape whose height is the distance to the nearest wall.
//!
//! Positions are uncovered from the highest down, as by a falling tide, and union-find keeps the
//! islands. A position that joins two shores is a saddle. As in persistent homology, it counts
//! only if the peaks on both sides stand well above it, which passes over the dents of a ragged
//! wall. Both shores may be of one island: that is a second door between the same areas.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::distances::{Spot, WallDistances};
use crate::Direction::{
    self, East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West,
};
use crate::sorting::sort_by_number;
use crate::union_find::UnionFind;

/// The greatest clearance of a saddle, as a share of the lower of its two peaks.
const MAX_SHARE_OF_PEAK: f64 = 0.8;
/// Less than this is the noise of measuring between the centres of cells.
const MIN_DEPTH: f64 = 1.0;
/// The neighbours in a circle. The straight ones have the even places.
const RING: [Direction; 8] = [East, SouthEast, South, SouthWest, West, NorthWest, North, NorthEast];

#[derive(Clone, Copy)]
pub(super) struct Saddle {
    pub spot: Spot,
    /// Whether it is a diagonal step between two walls that touch at a corner.
    pub is_squeeze: bool,
}

pub(super) fn find(distances: &WallDistances) -> Vec<Saddle> {
    let squares = distances.squares.values();
    let clearance = |index: usize| f64::from(squares[index]).sqrt();
    // An island's root is its peak.
    let (mut islands, mut saddles) = (UnionFind::new(squares.len()), Vec::new());
    let mut is_dry = vec![false; squares.len()];
    for index in highest_first(distances) {
        let spot = distances.spot(index);
        let dry = RING.map(|way| distances.index(beside(spot, way)).filter(|&next| is_dry[next]));
        let (mut peaks, mut is_squeeze) = (SmallVec::<[usize; 4]>::new(), false);
        for (place, next) in
            dry.iter().enumerate().filter_map(|(place, next)| Some((place, (*next)?)))
        {
            // A shore is named by its first straight neighbour on the way round.
            let begins_shore = match RING[place].is_diagonal() {
                true => distances.squeezes(spot, RING[place]),
                false => dry[(place + 7) % 8].is_none() || dry[(place + 6) % 8].is_none(),
            };
            if begins_shore {
                is_squeeze |= RING[place].is_diagonal();
                peaks.push(islands.root(next as u32) as usize);
            }
        }
        // No position is a pit, since a step towards its nearest wall leads down.
        debug_assert!(dry.contains(&None));
        sort_by_number(&mut peaks, |&peak| (u32::MAX - squares[peak]).into());
        if let Some(&lower) = peaks.get(1) {
            let (own, peak) = (clearance(index), clearance(lower));
            if own <= MAX_SHARE_OF_PEAK * peak && own + MIN_DEPTH <= peak {
                saddles.push(Saddle { spot, is_squeeze });
            }
        }
        let highest = peaks.first().copied().unwrap_or(index) as u32;
        peaks.into_iter().chain([index]).for_each(|joined| islands.attach(joined as u32, highest));
        is_dry[index] = true;
    }
    saddles
}

/// The open positions. Of equally high ones, those with the lowest neighbours come last, so that a
/// saddle falls in a doorway and not along the wall that leads to it.
fn highest_first(distances: &WallDistances) -> impl Iterator<Item = usize> {
    let open = distances.squares.values().iter().zip(0_u32..).filter(|&(&square, _)| square > 0);
    let key = |(&square, index): (&u32, u32)| {
        let spot = distances.spot(index as usize);
        let around: u32 = RING.iter().map(|&way| distances.square(beside(spot, way))).sum();
        (Reverse(square), Reverse(around), index)
    };
    let mut keys: Vec<_> = open.map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(.., index)| index as usize)
}

fn beside([x, y]: Spot, direction: Direction) -> Spot {
    let (dx, dy) = direction.offset();
    [x + dx, y + dy]
}
