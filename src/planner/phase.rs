//! One search of a request.

use super::arena::Arena;
use super::goal_test::{GoalTest, GridGoal, Purpose};
use super::strategy::{SearchPlan, Successors};
use crate::cpu::with_best_instructions;
use crate::error::Invalid;
use crate::goal_set::GoalSet;
use crate::grid::View;
use crate::raster::Pos;
use crate::request::{Method, Request};
use crate::search::grid::{Charge, Heuristic, Jumps, RuledSteps, Runs, Scratch, StepRules, Steps};
use crate::search::{Expander, Halt, Search};

/// What a search needs besides its arena in order to go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchPhase {
    pub purpose: Purpose,
    /// The start, or the first of a group's.
    pub start: Pos,
    pub method: Method,
    successors: Successors,
    heuristic: Heuristic,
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
        let landmarks = view.landmarks.filter(|_| plan.landmarks && !arena.ends.is_empty());
        heuristic.range = landmarks.map(|landmarks| landmarks.range(arena.ends.iter().copied()));
        arena.findings.reset(if purpose == Purpose::Starts { arena.members.len() } else { 1 });
        arena.scratch.begin(plan.settings, view.frame);
        Self { purpose, start, method: plan.method, successors: plan.successors, heuristic }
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
            findings,
            nearest,
            members,
            seeds,
            jumps,
            ..
        } = arena;
        let Scratch { search, table, pages } = scratch;
        let goal_set = match self.purpose {
            Purpose::Goal | Purpose::Flood => GoalSet::of(&request.goal, &view),
            Purpose::Widened(by) => GoalSet::of(&request.goal, &view).widened(by),
            Purpose::Nearest => GoalSet::positions(view.frame, nearest),
            Purpose::Starts => GoalSet::positions(view.frame, members),
        };
        let refines = outline.is_informative()
            || request.options.area.is_some()
            || request.goal.hint.is_some()
            || request.has_estimate();
        let escaping = Some(self.start).filter(|&start| !view.can_stand(start));
        let mut test = GoalTest {
            purpose: self.purpose,
            view,
            request,
            goal_set,
            outline,
            masks,
            approach,
            members,
            findings,
            escaping,
        };
        let goal = GridGoal {
            heuristic: self.heuristic,
            landmarks: view.landmarks,
            refines,
            draws_until: 0,
            test: &mut test,
        };
        let charge = if self.purpose == Purpose::Starts { Charge::Left } else { Charge::Entered };
        let mut fault = None;
        let halt = match self.successors {
            Successors::Jumps => {
                drive(search, table, Jumps::new(view, charge, jumps), goal, seeds, pause_at)
            }
            Successors::Runs => {
                drive(search, pages, Runs::new(view, charge), goal, seeds, pause_at)
            }
            Successors::CanonicalSteps | Successors::AllSteps => {
                let steps = Steps::new(view, charge, self.successors == Successors::CanonicalSteps);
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
