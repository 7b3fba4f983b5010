//! The expanders and the heuristic that put the search loop on a grid.

mod blocks;
mod ground_bound;
mod heuristic;
mod jumps;
mod link_bounds;
mod links;
mod pages;
mod path;
mod ruled;
mod scratch;
mod steps;
mod terrain;

pub(crate) use self::blocks::{
    AtBlocks, BlockGoal, BlockStore, BlockView, Blocks, Descent, Hop, Inspection, Keeps, Way,
    flood, flood_in_parallel, flood_to, typical_stride,
};
pub(crate) use self::ground_bound::{GroundBound, typical_step};
pub(crate) use self::heuristic::{Heuristic, Refinements};
pub(crate) use self::jumps::{Jump, Jumps, RayGoal};
pub(crate) use self::link_bounds::LinkBounds;
pub(crate) use self::pages::Pages;
pub(crate) use self::path::{Turns, append_waypoints};
pub(crate) use self::ruled::RuledSteps;
pub(crate) use self::scratch::Scratch;
pub(crate) use self::steps::Steps;
use crate::geometry::Direction;
use crate::index::Origin;
use crate::raster::Pos;
pub(crate) use crate::request::StepRules;
use crate::search::{Node, Vertex, Via};

impl From<Pos> for Vertex {
    #[inline(always)]
    fn from(pos: Pos) -> Self {
        Self(pos.0)
    }
}

impl From<Vertex> for Pos {
    #[inline(always)]
    fn from(vertex: Vertex) -> Self {
        Self(vertex.0)
    }
}

impl Via {
    /// By a link, after which a path may go on in any direction.
    pub const LINK: Self = Self(9);
    /// Below these bits is how it was reached, and in them its origin among stored jumps.
    const ORIGIN_SHIFT: u32 = u32::BITS - Origin::BITS;

    #[inline(always)]
    fn stored_jump(arrival: Direction, onward: Origin) -> Self {
        Self(onward.0 << Self::ORIGIN_SHIFT | arrival as u32)
    }

    #[inline(always)]
    fn origin(self) -> Origin {
        Origin(self.0 >> Self::ORIGIN_SHIFT)
    }
}

impl From<Direction> for Via {
    #[inline(always)]
    fn from(direction: Direction) -> Self {
        Self(direction as u32)
    }
}

/// A node of a search whose vertices are positions.
impl Node {
    #[inline(always)]
    pub fn pos(&self) -> Pos {
        self.vertex.into()
    }

    /// The direction of the last step, or `None` where a path begins and after a link.
    #[inline(always)]
    pub fn arrival(&self) -> Option<Direction> {
        let step = self.via.0 % (1 << Via::ORIGIN_SHIFT);
        (step < 8).then_some(Direction::nth(step))
    }
}
