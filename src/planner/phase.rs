//! One search of a request, with the memory it runs in.

use super::goal_test::{Findings, GoalTest, GridGoal, Purpose};
use super::strategy::{Plan, Successors};
use crate::cpu::with_best_instructions;
use crate::error::Invalid;
use crate::geometry::Cell;
use crate::goal_set::{GoalSet, Masks, Outline};
use crate::grid::View;
use crate::raster::Pos;
use crate::request::Request;
use crate::search::grid::{Charge, Heuristic, Jump, Jumps, RuledSteps, Runs, StepRules, Steps};
use crate::search::{Expander, Halt, Search};

/// A worker's scratch memory. It follows the area searched, and the next search reuses it.
#[derive(Debug, Default)]
pub(crate) struct Arena {
    pub search: Search,
    pub(super) masks: Masks,
    pub(super) outline: Outline,
    pub(super) findings: Findings,
    /// The ends of a search to the nearest positions, or a group's starts: sorted row by row.
    pub(super) positions: Vec<Cell>,
    /// Positions that meet the goal.
    pub(super) ends: Vec<Pos>,
    /// Where the next search begins; emptied once it has.
    pub(super) seeds: Vec<Pos>,
    jumps: Vec<Jump>,
}

impl Arena {
    pub fn memory(&self) -> usize {
        let lists = self.positions.capacity() * size_of::<Cell>()
            + (self.ends.capacity() + self.seeds.capacity()) * size_of::<Pos>()
            + self.jumps.capacity() * size_of::<Jump>();
        self.search.memory() + self.masks.memory() + lists
    }
}

/// What a search needs besides its arena in order to go on.
#[derive(Clone, Copy, Debug)]
pub(super) struct SearchPhase {
    pub purpose: Purpose,
    /// The start, or the first of a group's.
    pub start: Pos,
    successors: Successors,
    estimate: Heuristic,
}

impl SearchPhase {
    /// Begins a search from the arena's seeds towards its outline. Its `ends` are all the
    /// positions that the search could end at, or none if they are not known.
    pub fn begin(
        purpose: Purpose,
        start: Pos,
        plan: &Plan,
        view: &View,
        arena: &mut Arena,
    ) -> Self {
        let mut estimate = Heuristic::new(arena.outline.bounds, plan.least);
        let landmarks = view.landmarks.filter(|_| plan.landmarks && !arena.ends.is_empty());
        estimate.range = landmarks.map(|landmarks| landmarks.range(arena.ends.iter().copied()));
        arena.findings.reset(if purpose == Purpose::Starts { arena.positions.len() } else { 1 });
        arena.search.begin(plan.settings, view.frame.0.width, view.frame.0.height);
        arena.search.tally.stats.method = Some(plan.method);
        Self { purpose, start, successors: plan.successors, estimate }
    }

    /// Searches on until the end, or until the arena's tally of work reaches `pause_at`.
    pub fn run(
        &self,
        view: View,
        request: &Request,
        arena: &mut Arena,
        pause_at: u64,
    ) -> Result<Halt, Invalid> {
        let Arena { search, masks, outline, findings, positions, seeds, jumps, .. } = arena;
        let goal_set = match self.purpose {
            Purpose::Goal | Purpose::Flood => GoalSet::of(&request.goal, &view),
            Purpose::Nearest | Purpose::Starts => GoalSet::positions(view.frame, positions),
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
            positions,
            findings,
            escaping,
        };
        let goal = GridGoal {
            estimate: self.estimate,
            landmarks: view.landmarks,
            refines,
            test: &mut test,
        };
        let charge = if self.purpose == Purpose::Starts { Charge::Left } else { Charge::Entered };
        let mut fault = None;
        let halt = match self.successors {
            Successors::Jumps => {
                drive(search, Jumps::new(view, charge, jumps), goal, seeds, pause_at)
            }
            Successors::Runs => drive(search, Runs::new(view, charge), goal, seeds, pause_at),
            Successors::CanonicalSteps | Successors::AllSteps => {
                let steps = Steps::new(view, charge, self.successors == Successors::CanonicalSteps);
                drive(search, steps, goal, seeds, pause_at)
            }
            Successors::RuledSteps => {
                let steps = RuledSteps {
                    rules: StepRules::new(view, request, self.start),
                    fault: &mut fault,
                };
                drive(search, steps, goal, seeds, pause_at)
            }
        };
        fault.or(test.findings.fault).map_or(Ok(halt), Err)
    }
}

#[inline(never)]
fn drive<'a, 'b, E: Expander<GridGoal<'a, 'b>>>(
    search: &mut Search,
    expander: E,
    mut goal: GridGoal<'a, 'b>,
    seeds: &mut Vec<Pos>,
    pause_at: u64,
) -> Halt {
    // Landmarks hold no distances for a start that the unit cannot stand on.
    let landmarks = goal.landmarks;
    goal.landmarks = landmarks.filter(|_| goal.test.escaping.is_none());
    seeds.drain(..).for_each(|seed| search.seed(&expander, &mut goal, seed));
    goal.landmarks = landmarks;
    with_best_instructions(
        #[inline(always)]
        move || search.run(&mut { expander }, &mut { goal }, pause_at),
    )
}
