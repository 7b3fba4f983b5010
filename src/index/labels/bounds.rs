//! Lower bounds between corners, by which a query leaves most of its labels unread.
//!
//! They are landmarks again, for corners alone. The index's own would do, but they change with
//! weights and under repair, while labels must follow from where the mover can stand.

use super::Length;
use super::tree::{Draft, Grower};

const LANES: usize = 16;

/// A corner's distance to each landmark, in quanta, rounded down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub(super) struct Row([i16; LANES]);

#[derive(Debug, PartialEq)]
pub(super) struct CornerBounds {
    /// Those of corners that the landmarks do not reach are 0.
    pub rows: Vec<Row>,
    /// A quantum is `1 << shift` long.
    shift: u32,
}

/// For each lane, the least that some corners add to their distance, and to its negative.
pub(super) struct Target([[i16; LANES]; 2]);

impl CornerBounds {
    /// Distances have this many bits, so that their sums fit.
    const BITS: u32 = 14;

    /// Each landmark is the corner farthest from those before it, in the largest region that one of
    /// `roots` is in. The `draft` has no hubs yet.
    pub fn new(draft: &Draft, roots: &[u32]) -> Option<Self> {
        let count = draft.ranks.len();
        let (mut grower, mut tree) = (Grower::new(count), Vec::new());
        for &root in roots {
            if 2 * tree.len() < count
                && let other = grower.grow(draft, root)?
                && other.len() > tree.len()
            {
                tree = other;
            }
        }
        let (mut rows, mut remoteness) = (vec![Row([0; LANES]); count], vec![0; count]);
        tree.iter().for_each(|twig| remoteness[twig.corner as usize] = twig.length);
        let diameter = 2 * remoteness.iter().max().unwrap_or(&0);
        let shift = (diameter.max(1).ilog2() + 1).saturating_sub(Self::BITS);
        for lane in 0..LANES {
            let Some(farthest) = (0..count).max_by_key(|&corner| remoteness[corner]) else { break };
            for twig in grower.grow(draft, farthest as u32)? {
                let (corner, known) = (twig.corner as usize, &mut remoteness[twig.corner as usize]);
                *known = if lane == 0 { twig.length } else { twig.length.min(*known) };
                rows[corner].0[lane] = (twig.length >> shift).min((1 << Self::BITS) - 1) as i16;
            }
        }
        Some(Self { rows, shift })
    }

    /// The target that is at these lengths beyond some corners.
    #[inline(always)]
    pub fn target(&self, corners: impl Iterator<Item = (u32, Length)>) -> Target {
        let [mut above, mut below] = [[i16::MAX; LANES]; 2];
        for (corner, length) in corners {
            let (row, length) =
                (&self.rows[corner as usize].0, (length >> self.shift).min(1 << Self::BITS) as i16);
            for lane in 0..LANES {
                above[lane] = above[lane].min(length + row[lane]);
                below[lane] = below[lane].min(length - row[lane]);
            }
        }
        Target([above, below])
    }

    /// At most the length from `corner` to a target that has some corner.
    #[inline(always)]
    pub fn bound(&self, corner: u32, Target([above, below]): &Target) -> Length {
        let (row, mut most) = (&self.rows[corner as usize].0, 1);
        for lane in 0..LANES {
            most = most.max(above[lane] - row[lane]).max(below[lane] + row[lane]);
        }
        // Rounding both distances down can widen their gap by almost one quantum.
        (most as Length - 1) << self.shift
    }
}
