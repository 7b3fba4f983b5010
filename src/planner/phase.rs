//! One search of a request.

use super::arena::Arena;
use super::search_goal::{GoalCheck, GridGoal, Purpose};
use super::strategy::{SearchPlan, Successors};
use crate::block::Tiling;
use crate::cpu::with_best_instructions;
use crate::error::Invalid;
use crate::goal_set::GoalSet;
use crate::grid::{Heading, View};
use crate::raster::Pos;
use crate::request::{Method, Request};
use crate::search::grid::{AtBlocks, BlockStore, BlockView, Blocks, Heuristic, Jumps};
use crate::search::grid::{RuledSteps, Scratch, StepRules, Steps};
use crate::search::{Effort, Expander, Halt, Search};

/// What a search needs besides its arena in order to go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchPhase {
    pub purpose: Purpose,
    /// The start, or the first of a group's.
    pub start: Pos,
    pub method: Method,
    pub successors: Successors,
    /// Whether its paths need straightening.
    pub may_wander: bool,
    heuristic: Heuristic,
    by_links: bool,
}

impl SearchPhase {
    /// Begins a search from the arena's seeds towards its outline and its `ends`.
    pub fn begin(
        purpose: Purpose,
        start: Pos,
        plan: &SearchPlan,
        view: &View,
        arena: &mut Arena,
    ) -> Self {
        let mut heuristic = Heuristic::new(arena.outline.bounds, plan.least);
        if let Some(&from) = arena.seeds.first().filter(|_| plan.discounts) {
            heuristic.discount_cheap_cells(view, from);
        }
        let SearchPlan { method, successors, may_wander, by_links, .. } = *plan;
        let mut phase =
            Self { purpose, start, method, successors, may_wander, heuristic, by_links };
        if let Some(landmarks) = view.landmarks.filter(|_| plan.landmarks && !arena.ends.is_empty())
        {
            let Scratch { search, kernel, .. } = &mut arena.scratch;
            phase.heuristic.range = landmarks.range(&arena.ends, phase.heading(), kernel.get());
            search.tally.effort.scanned += kernel.get().take_work() * Effort::CELLS_PER_WORK;
        }
        if by_links {
            let Scratch { search, kernel, .. } = &mut arena.scratch;
            let (goal, landmarks) = (&phase.heuristic, view.landmarks.filter(|_| plan.landmarks));
            search.tally.effort.scanned += arena.link_bounds.begin(
                view,
                (goal, &arena.ends),
                (phase.heading(), landmarks),
                kernel.get(),
            );
        }
        arena.findings.reset(if purpose == Purpose::Starts { arena.members.len() } else { 1 });
        if successors == Successors::Blocks {
            arena.scratch.begin_blocks(plan.settings, view.frame);
        } else {
            arena.scratch.begin(plan.settings, view.frame);
        }
        if plan.asks_blocks {
            arena.verdicts.reset(Tiling::new(view.frame));
        }
        phase
    }

    pub fn heading(&self) -> Heading {
        if self.purpose == Purpose::Starts { Heading::Backwards } else { Heading::Forwards }
    }

    /// Searches on until the end, or until the arena's tally of work reaches `pause_at`.
    pub fn run(
        &self,
        view: View,
        request: &Request,
        arena: &mut Arena,
        pause_at: u64,
    ) -> Result<Halt, Invalid> {
        let Arena {
            scratch,
            masks,
            approach,
            outline,
            link_bounds,
            findings,
            verdicts,
            nearest,
            members,
            seeds,
            jumps,
            ..
        } = arena;
        scratch.make_headroom();
        let Scratch { search, table, pages, blocks, kernel } = scratch;
        let goal_set = match self.purpose {
            Purpose::Goal | Purpose::Flood => GoalSet::of(&request.goal, &view),
            Purpose::Widened(by) => GoalSet::of(&request.goal, &view).widened(by),
            Purpose::Nearest => GoalSet::positions(view.frame, nearest),
            Purpose::Starts => GoalSet::positions(view.frame, members),
        };
        let refines = outline.is_informative()
            || self.by_links
            || request.options.area.is_some()
            || request.goal.hint.is_some()
            || request.has_estimate();
        let escaping = Some(self.start).filter(|&start| !view.can_stand(start));
        let mut test = GoalCheck {
            purpose: self.purpose,
            view,
            request,
            goal_set,
            outline,
            masks,
            approach,
            members,
            findings,
            verdicts,
            escaping,
            link_bounds: self.by_links.then_some(link_bounds),
        };
        let goal = GridGoal {
            heuristic: self.heuristic,
            landmarks: view.landmarks,
            refines,
            draws_until: 0,
            test: &mut test,
        };
        let (heading, mut fault) = (self.heading(), None);
        let halt = match self.successors {
            Successors::Jumps => {
                let jumps = Jumps::new(view, heading, self.heuristic.range.as_ref(), jumps);
                drive(search, table, jumps, goal, seeds, pause_at)
            }
            Successors::Blocks => {
                let ground = &BlockView::new(view, request, self.start, heading);
                let expander = Blocks { ground, kernel: kernel.get(), keeps_blocks: false };
                drive_blocks(search, blocks, expander, AtBlocks(goal), seeds, pause_at)
            }
            Successors::CanonicalSteps | Successors::AllSteps => {
                let steps =
                    Steps::new(view, heading, self.successors == Successors::CanonicalSteps);
                drive(search, pages, steps, goal, seeds, pause_at)
            }
            Successors::RuledSteps => {
                let steps = RuledSteps {
                    rules: StepRules::new(view, request, self.start),
                    fault: &mut fault,
                };
                drive(search, pages, steps, goal, seeds, pause_at)
            }
        };
        fault.or(test.findings.fault).map_or(Ok(halt), Err)
    }
}

#[inline(never)]
fn drive<'a, 'b, E: Expander<GridGoal<'a, 'b>>>(
    search: &mut Search,
    costs: &mut E::Costs,
    expander: E,
    mut goal: GridGoal<'a, 'b>,
    seeds: &mut Vec<Pos>,
    pause_at: u64,
) -> Halt {
    // Landmarks hold no distances for a start that the unit cannot stand on.
    let landmarks = goal.landmarks;
    goal.landmarks = landmarks.filter(|_| goal.test.escaping.is_none());
    seeds.drain(..).for_each(|seed| search.seed(costs, &mut goal, seed.into()));
    goal.landmarks = landmarks;
    with_best_instructions(
        #[inline(always)]
        move || search.run(costs, &mut { expander }, &mut { goal }, pause_at),
    )
}

#[inline(never)]
fn drive_blocks(
    search: &mut Search,
    store: &mut BlockStore,
    mut expander: Blocks,
    mut goal: AtBlocks<GridGoal>,
    seeds: &mut Vec<Pos>,
    pause_at: u64,
) -> Halt {
    for seed in seeds.drain(..) {
        let block = store.seed(seed);
        search.seed(store, &mut goal, block.into());
    }
    with_best_instructions(
        #[inline(always)]
        || search.run(store, &mut expander, &mut goal, pause_at),
    )
}
