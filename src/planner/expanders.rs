//! All that differs from one expander to another. The rest of the planner knows none of them.

use smallvec::{SmallVec, smallvec};

use super::arena::Arena;
use super::driver::Job;
use super::phase::SearchPhase;
use super::search_goal::GridGoal;
use super::strategy::{block_cap, cap};
use super::tracing::Tracing;
use crate::cost::Cost;
use crate::error::Invalid;
use crate::geometry::{Cell, Direction};
use crate::grid::{JUMPABLE, View};
use crate::index::MoverIndex;
use crate::raster::{Frame, Pos};
use crate::request::Method;
use crate::search::grid::{AtBlocks, BlockView, Blocks, Jumps, RuledSteps, Scratch, StepRules};
use crate::search::grid::{Keeps, Steps, append_waypoints, typical_step, typical_stride};
use crate::search::{Halt, Node, Via};

/// The effort of each node on a path, in cells scanned.
const NODE_EFFORT: u64 = 24;

/// The expander of a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Successors {
    #[default]
    Jumps,
    /// Its vertices are not positions, and it counts in coarser units.
    Blocks,
    /// Steps, pruned on even ground.
    CanonicalSteps,
    AllSteps,
    /// Steps that the request's rules judge one by one.
    RuledSteps,
}

impl Successors {
    /// The cost that its buckets are sized by.
    pub fn step(self, view: &View) -> Option<Cost> {
        if self == Self::Blocks { typical_stride(view) } else { typical_step(view) }
    }

    pub fn cap(self, max_cost: Option<f64>) -> Cost {
        if self == Self::Blocks { block_cap(max_cost) } else { cap(max_cost) }
    }

    pub fn reads(self, index: &MoverIndex) -> bool {
        if self == Self::Blocks { index.bounds_edges() } else { index.bounds_positions() }
    }

    /// How many of a path's waypoints, from where its search ended, may wander.
    pub fn wandering(self, view: &View, path: &[Cell]) -> usize {
        let is_free = view.planes.boundaries.least_weight() < *JUMPABLE.start();
        match self {
            _ if is_free || !view.mover.has_canonical_paths() => path.len(),
            Self::Blocks => staircase(view.frame, path),
            _ if self == Self::RuledSteps || view.has_surcharges() => path.len(),
            _ => 0,
        }
    }
}

impl SearchPhase {
    /// Runs the loop, first from the `seeds` if any are left.
    pub fn expand(
        &self,
        &Job { view, request, .. }: &Job,
        Scratch { search, table, pages, blocks, kernel, jumps }: &mut Scratch,
        mut goal: GridGoal,
        seeds: &mut Vec<Pos>,
        pause_at: u64,
    ) -> Result<Halt, Invalid> {
        let (successors, heading, index) =
            (self.plan.successors, self.heading(), goal.heuristic.index);
        // An index holds no distances for a start that the unit cannot stand on.
        goal.heuristic.index = index.filter(|_| goal.test.escaping.is_none());
        for seed in seeds.drain(..) {
            match successors {
                Successors::Jumps => search.seed(table, &mut goal, seed.into()),
                Successors::Blocks => blocks.seed(search, seed),
                _ => search.seed(pages, &mut goal, seed.into()),
            }
        }
        goal.heuristic.index = index;
        Ok(match successors {
            Successors::Jumps => {
                let jumps = Jumps::new(view, heading, self.ground.aim.as_ref(), jumps);
                search.run_at_best(table, jumps, goal, pause_at)
            }
            Successors::Blocks => {
                let ground = &BlockView::new(view, request, self.start, heading);
                let is_greedy = self.plan.method == Method::BestFirst;
                // Noted costs may have come by a hop that is no longer known. Best-first puts visits off
                // for good, and finds a cheaper path if tracing makes them.
                let keeps =
                    if ground.has_links() || is_greedy { Keeps::Edges } else { Keeps::SomeCosts };
                let expander = Blocks { ground, kernel: kernel.get(), keeps, is_greedy };
                search.run_at_best(blocks, expander, AtBlocks(goal), pause_at)
            }
            Successors::CanonicalSteps | Successors::AllSteps => {
                let steps = Steps::new(view, heading, successors == Successors::CanonicalSteps);
                search.run_at_best(pages, steps, goal, pause_at)
            }
            // Its time goes to callbacks, so it is compiled only once.
            Successors::RuledSteps => {
                let (rules, fault) = (StepRules::new(view, request, self.start), &mut None);
                let halt = search.run(pages, &mut RuledSteps { rules, fault }, &mut goal, pause_at);
                fault.map_or(Ok(halt), Err)?
            }
        })
    }

    /// The positions that a node stands for, and their costs.
    pub fn positions(
        &self,
        job: &Job,
        scratch: &Scratch,
        node: &Node,
    ) -> SmallVec<[(Pos, Cost); 16]> {
        match self.plan.successors {
            Successors::Blocks if node.via == Via::NONE => smallvec![(self.start, Cost::ZERO)],
            Successors::Blocks => {
                let scale =
                    BlockView::new(job.view, job.request, self.start, self.heading()).scale();
                let entered =
                    scratch.blocks.entered(node).map(|(pos, units)| (pos, scale.cost(units)));
                entered.filter(|&(_, cost)| cost < self.plan.settings.cap).collect()
            }
            _ => smallvec![(node.pos(), node.cost)],
        }
    }

    /// Appends the waypoints from the end of `path` back, and sums its cost, until it is whole, which
    /// it then reports, or the arena's work reaches `pause_at`. A chain of nodes never pauses.
    pub fn walk_back(
        &self,
        job: &mut Job,
        arena: &mut Arena,
        path: &mut Tracing,
        pause_at: u64,
    ) -> bool {
        let (Scratch { search, blocks, kernel, .. }, view) = (&mut arena.scratch, &job.view);
        let (effort, heading) = (&mut search.tally.effort, self.heading());
        if self.plan.successors != Successors::Blocks {
            let nodes = append_waypoints(&search.open, path.end.node, view, job.waypoints);
            (path.cost, effort.scanned) = (path.end.cost, effort.scanned + NODE_EFFORT * nodes);
            return true;
        }
        let ground = BlockView::new(*view, job.request, self.start, heading);
        arena.descent.advance(
            (&ground, blocks, kernel.get()),
            effort,
            pause_at,
            |pos, way, times| {
                path.turns.pass(view.frame, pos, way, job.waypoints);
                // Blocks count in coarser units, so the steps are priced again.
                path.cost =
                    path.cost + way.map_or(Cost::ZERO, |way| way.cost(view, (pos, times), heading));
            },
        )
    }
}

/// How many of the first waypoints have legs in just two directions, if that is more than one turn.
/// Where its estimate is exact, block search follows any one of the equally cheap ways to its end.
fn staircase(frame: Frame, path: &[Cell]) -> usize {
    let legs = || {
        let steps = path.array_windows().take_while(|[_, to]| frame.0.contains(*to));
        steps.map(|&[from, to]| Direction::towards(from, to))
    };
    let repeats = legs().zip(legs().skip(2)).take_while(|(leg, later)| leg == later).count();
    if repeats > 0 { repeats + 3 } else { 0 }
}
