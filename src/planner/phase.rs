//! One search of a request.

use super::arena::Arena;
use super::driver::{Driver, Job, Stage};
use super::search_goal::{GoalCheck, GridGoal, Purpose};
use super::strategy::{Guide, SearchPlan};
use crate::block::Tiling;
use crate::cost::StepCosts;
use crate::error::Invalid;
use crate::goal_set::GoalSet;
use crate::grid::Heading;
use crate::raster::Pos;
use crate::search::grid::{GroundBound, Heuristic, Refinements, Scratch};
use crate::search::{Effort, Halt, Ranking};

/// What a search needs besides its arena in order to go on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SearchPhase {
    pub purpose: Purpose,
    /// The start, or the first of a group's.
    pub start: Pos,
    pub plan: SearchPlan,
    pub ground: GroundBound,
    by_links: bool,
}

impl SearchPhase {
    pub fn heading(&self) -> Heading {
        if self.purpose == Purpose::Starts { Heading::Backwards } else { Heading::Forwards }
    }
}

impl Driver {
    /// Begins a search from the arena's seeds towards its outline and its `ends`.
    pub(super) fn begin_search(&mut self, job: &Job, purpose: Purpose, start: Pos) {
        let (view, arena) = (&job.view, &mut self.arena);
        let (from, bounds) = (arena.seeds.first().copied().unwrap_or(start), arena.outline.bounds);
        let plan = SearchPlan::new(view, job.request, purpose, (from, bounds));
        let least = match plan.guide {
            Guide::Nothing => StepCosts::default(),
            Guide::Distance => StepCosts::new(1.0, view.mover.metric.diagonal()),
            Guide::Ground | Guide::Everything => GroundBound::least_steps(view),
        };
        let by_links = view.has_links() && matches!(plan.guide, Guide::Ground | Guide::Everything);
        let ground = GroundBound::new(bounds, least);
        self.phase = SearchPhase { purpose, start, plan, ground, by_links };
        let (heading, ground) = (self.phase.heading(), &mut self.phase.ground);
        if (plan.guide, plan.settings.ranking) == (Guide::Everything, Ranking::Cheapest)
            && !by_links
        {
            ground.discount_cheap_cells(view, from);
        }
        let (index, ends, kernel) = (plan.index(view), &arena.ends, &mut arena.scratch.kernel);
        let mut effort = 0;
        if let Some(index) = index.filter(|_| !ends.is_empty()) {
            ground.aim = index.aim(ends, heading, kernel.get());
            effort += kernel.get().take_work() * Effort::CELLS_PER_WORK;
        }
        if by_links {
            arena.link_bounds.begin(view, ends);
        }
        *arena.scanned() += effort;
        arena.findings.reset(if purpose == Purpose::Starts { arena.members.len() } else { 1 });
        if job.request.goal.is_predicate() {
            arena.verdicts.reset(Tiling::new(view.frame).len());
        }
        arena.scratch.begin(plan.settings, view.frame);
        self.stage = Stage::Searching;
    }

    /// Searches on until the end, or until the arena's tally of work reaches `pause_at`.
    pub(super) fn search(&mut self, job: &Job, pause_at: u64) -> Result<Halt, Invalid> {
        let (Job { view, request, .. }, phase) = (job, &self.phase);
        let arena = &mut self.arena;
        if phase.by_links {
            let Scratch { search, kernel, .. } = &mut arena.scratch;
            let (by, until) =
                ((phase.heading(), phase.plan.index(view)), (&mut search.tally.effort, pause_at));
            if !arena.link_bounds.set_up((view, &phase.ground), by, kernel.get(), until) {
                return Ok(Halt::Paused);
            }
        }
        let Arena { scratch, masks, approach, outline, findings, verdicts, members, .. } = arena;
        let (purpose, has_failed) = (phase.purpose, Default::default());
        // A guess is about the goal, and says nothing of the positions nearest to it.
        let guesses = purpose == Purpose::Goal && request.has_estimate();
        let refinements = Refinements {
            view: *view,
            area: request.options.area,
            hint: request.goal.hint.filter(|_| purpose != Purpose::Flood),
            outline: outline.is_informative().then_some(outline),
            links: phase.by_links.then_some(&arena.link_bounds),
            guesses: if guesses { &request.rules } else { &[] },
            has_failed: &has_failed,
        };
        let goal_set = match purpose {
            Purpose::Goal | Purpose::Flood => GoalSet::of(&request.goal, view),
            Purpose::Widened(by) => GoalSet::of(&request.goal, view).widened(by),
            Purpose::Nearest => GoalSet::positions(view.frame, &arena.nearest),
            Purpose::Starts => GoalSet::positions(view.frame, members),
        };
        let test = &mut GoalCheck {
            purpose,
            view: *view,
            request,
            goal_set,
            outline,
            masks,
            approach,
            members,
            findings,
            verdicts,
            escaping: Some(phase.start).filter(|&start| !view.can_stand(start)),
            draws_until: 0,
        };
        let goal = GridGoal { heuristic: Heuristic::new(phase.ground, &refinements), test };
        let halt = phase.expand(job, scratch, goal, &mut arena.seeds, pause_at)?;
        if has_failed.get() { Err(Invalid::CallbackCost) } else { Ok(halt) }
    }
}
