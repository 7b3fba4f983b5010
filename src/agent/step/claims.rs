//! Giving each agent a target cell of its own.
//!
//! Agents that ask together cannot skip each other's answers, so many may find the same tree. One
//! gets it. The others are dealt the free targets round it and ask for the way to those, which
//! takes two searches each, where asking again and again would take one for every rival.

use std::collections::{BTreeMap, BTreeSet};

use super::context::Step;
use crate::agent::roster::Roster;
use crate::agent::route::{self, Asking};
use crate::agent::unit::Agent;
use crate::crowd::Slot;
use crate::geometry::{Cell, Rect};
use crate::grid::{Grid, LayerId};
use crate::queue::StoredRequest;
use crate::request::{CellSet, Goal, Request, Target};
use crate::sorting::{find_in_rows, rising, sort_by_number};

/// How far from a contested target others are dealt out, in cells.
const FARTHEST_DEALT: i32 = 24;

/// Those who respect each other's claims: a team on a grid.
type Claimants = (u32, u32);

fn claimants(agent: &Agent) -> Claimants {
    (agent.options.team, agent.options.grid)
}

/// The cells that are claimed, found when a step first needs them.
#[derive(Default)]
pub(super) struct Claims {
    sides: Vec<(Claimants, BTreeSet<Cell>, Option<CellSet>)>,
    /// Whether a side was found to have claimed all of a layer, on the grid with that origin.
    exhausted: BTreeMap<(Claimants, LayerId, Cell), bool>,
}

impl Claims {
    /// Those of an agent's side, and the same as requests share them.
    fn of(&mut self, roster: &Roster, slot: Slot) -> (&mut BTreeSet<Cell>, &mut Option<CellSet>) {
        let side = claimants(&roster.agents[slot]);
        let index = self.sides.iter().position(|known| known.0 == side).unwrap_or_else(|| {
            let own = roster.agents.iter().filter(|agent| claimants(agent) == side);
            self.sides.push((side, own.filter_map(|agent| agent.task.claim).collect(), None));
            self.sides.len() - 1
        });
        let (_, cells, shared) = &mut self.sides[index];
        (cells, shared)
    }

    /// Whether an agent wants a cell of a layer of which none is left.
    fn is_exhausted(&mut self, step: &Step, slot: Slot) -> Option<bool> {
        let agent = Some(&step.roster.agents[slot]).filter(|agent| agent.task.claim.is_none())?;
        let layer = agent.goal(step.surroundings.context)?.target_layer()?;
        let grid = agent.grid_in(&step.surroundings)?;
        let key = (claimants(agent), layer, grid.bounds().origin());
        if !self.exhausted.contains_key(&key) {
            let count = grid.cells().layer(layer)?.cells.plane().count();
            let taken =
                self.of(step.roster, slot).0.iter().filter(|&&cell| grid.in_layer(layer, cell));
            let is_exhausted = taken.count() == count;
            self.exhausted.insert(key, is_exhausted);
        }
        self.exhausted.get(&key).copied()
    }

    /// Has an agent's request pass over the targets that others have claimed.
    pub fn pass_over(&mut self, step: &Step, slot: Slot, request: &mut StoredRequest) {
        // Each search would have to look at every cell to find that.
        if self.is_exhausted(step, slot) == Some(true) {
            return request
                .amend(|request| Request { goal: Goal::cells([] as [Cell; 0]), ..request });
        }
        let roster = &*step.roster;
        let (own, (taken, shared)) = (roster.agents[slot].task.claim, self.of(roster, slot));
        let others = taken.iter().copied().filter(|&cell| Some(cell) != own);
        let is_predicate = request.asks_the_context();
        request.amend(|mut request| match (own, &shared) {
            (Some(_), _) if !is_predicate => request,
            (None, Some(cells)) if request.goal.skipped.is_empty() => {
                request.goal.skipped = cells.clone();
                request
            }
            _ => {
                let is_shared = own.is_none() && request.goal.skipped.is_empty();
                let request = request.skip_targets(others);
                *shared = is_shared.then(|| request.goal.skipped.clone());
                request
            }
        });
    }

    /// Lets those of the `bidders` that have found a target claim it, the nearest first. Returns
    /// those who must ask again.
    pub fn grant(&mut self, step: &mut Step, bidders: &[Slot]) -> Vec<Slot> {
        let bid = |&slot: &Slot| {
            let agent = &step.roster.agents[slot];
            let trail = agent.trip.trail().filter(|_| agent.trip.asking == Asking::No)?;
            Some((trail.length(), slot, trail.target.filter(|_| agent.task.claim.is_none())?))
        };
        let mut bids: Vec<_> = bidders.iter().filter_map(bid).collect();
        sort_by_number(&mut bids, |bid| rising(bid.0));
        bids.retain(|&(_, slot, target)| {
            let is_free = self.claim(step.roster, slot, target);
            step.roster.describe(slot);
            !is_free
        });
        let mut dealt = BTreeMap::new();
        for &(_, slot, contested) in &bids {
            let agent = &step.roster.agents[slot];
            let (Some(goal), Some(grid)) =
                (agent.goal(step.surroundings.context), agent.grid_in(&step.surroundings))
            else {
                continue;
            };
            let key = (claimants(agent), agent.options.mover, contested);
            let (around, taken) = (
                dealt.entry(key).or_insert_with(|| rings(contested)),
                self.of(step.roster, slot).0,
            );
            let free = around.find(|&cell| {
                is_target(&goal, grid, cell)
                    && !taken.contains(&cell)
                    && is_at_hand(agent, &goal, grid, cell)
            });
            free.into_iter().for_each(|cell| _ = self.claim(step.roster, slot, cell));
            step.roster.agents[slot].trip.retarget(route::Target::Goal, step.now);
            step.roster.touch(slot);
        }
        bids.into_iter().map(|(_, slot, _)| slot).collect()
    }

    fn claim(&mut self, roster: &mut Roster, slot: Slot, target: Cell) -> bool {
        let (taken, shared) = self.of(roster, slot);
        let is_free = taken.insert(target);
        if is_free {
            (roster.agents[slot].task.claim, *shared) = (Some(target), None);
        }
        is_free
    }
}

/// Whether the agent can come close enough to `cell`, as far as its regions tell.
fn is_at_hand(agent: &Agent, goal: &Goal, grid: &Grid, cell: Cell) -> bool {
    let (mover, reach) = (agent.options.mover, goal.band().1.min(2.0));
    let (width, height) = grid.mover(mover).map_or((1, 1), |mover| mover.size);
    let (left, top) =
        (cell.x.saturating_sub(width as i32 + 1), cell.y.saturating_sub(height as i32 + 1));
    let gap = |at: i32, side: u32, to: i32| {
        f64::from(at.saturating_sub(to).max(to.saturating_sub(at) - (side as i32 - 1)).max(0))
    };
    Rect::new(left, top, width + 4, height + 4).cells().any(|position| {
        let (dx, dy) = (gap(position.x, width, cell.x), gap(position.y, height, cell.y));
        dx * dx + dy * dy <= reach * reach && grid.connected(mover, agent.cell, position)
    })
}

/// Whether `cell` is one of the goal's. A predicate's cells are never dealt out.
fn is_target(goal: &Goal, grid: &Grid, cell: Cell) -> bool {
    match &goal.target {
        Target::Cells(cells) => find_in_rows(cells, cell).is_some(),
        Target::Layer(layer) => grid.in_layer(*layer, cell),
        Target::Cell(_) | Target::Rect(_) | Target::Predicate { .. } => false,
    }
}

/// The cells round `centre`, a square ring at a time.
fn rings(centre: Cell) -> impl Iterator<Item = Cell> {
    let ring = |reach: i32| {
        (-reach..reach).flat_map(move |at| [(at, -reach), (reach, at), (-at, reach), (-reach, -at)])
    };
    (1..=FARTHEST_DEALT).flat_map(ring).filter_map(move |(dx, dy)| {
        Some(Cell::new(centre.x.checked_add(dx)?, centre.y.checked_add(dy)?))
    })
}
