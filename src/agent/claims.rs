//! Giving each agent a target cell of its own.
//!
//! Agents that ask together cannot skip each other's answers, so many may find the same tree. One
//! gets it. The others are dealt the free targets round it and ask for the way to those, which
//! takes two searches each, where asking again and again would take one for every rival.

use std::collections::{BTreeMap, BTreeSet};

use super::Agent;
use super::on_grid::Stage;
use super::step::{Roster, StepInProgress};
use super::unit::Activity;
use crate::geometry::{Cell, Rect};
use crate::grid::Grid;
use crate::request::{Goal, Target};

/// How far from a contested target others are dealt out, in cells.
const FARTHEST_DEALT: i32 = 24;

/// Those who respect each other's claims: a team on a grid.
pub(super) type Claimants = (u32, u32);

impl Agent {
    pub(super) fn claimants(&self) -> Claimants {
        (self.options.team, self.options.grid)
    }
}

/// The cells that are claimed.
pub(super) fn claimed(roster: &Roster) -> BTreeMap<Claimants, BTreeSet<Cell>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for (_, agent) in roster {
        if let Some(cell) = agent.claim {
            all.entry(agent.claimants()).or_default().insert(cell);
        }
    }
    all
}

impl StepInProgress<'_> {
    /// Lets the agents that have found a target claim it, the nearest first. Returns those who
    /// must ask again.
    pub fn grant_claims(&mut self, roster: &mut Roster) -> Vec<usize> {
        let mut bids: Vec<_> = (roster.iter().enumerate())
            .filter_map(|(index, (_, agent))| {
                let Activity::Grid(trip) = &agent.activity else { return None };
                let Stage::Walking(trail) = &trip.stage else { return None };
                let target = trail.target.filter(|_| trip.order.claims && agent.claim.is_none())?;
                Some((trail.length(), index, target))
            })
            .collect();
        if bids.is_empty() {
            return Vec::new();
        }
        bids.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut claimed = claimed(roster);
        bids.retain(|&(_, index, target)| {
            let agent = &mut *roster[index].1;
            let is_free = claimed.entry(agent.claimants()).or_default().insert(target);
            agent.claim = is_free.then_some(target);
            !is_free
        });
        let mut dealt = BTreeMap::new();
        for &(_, index, contested) in &bids {
            let agent = &mut *roster[index].1;
            let (claimants, options) = (agent.claimants(), agent.options);
            let (grid, taken) =
                (self.surroundings.grid_of(agent), claimed.entry(claimants).or_default());
            let (Activity::Grid(trip), Some(grid)) = (&mut agent.activity, grid) else { continue };
            let goal = trip.order.request.goal(self.surroundings.context, options.tag);
            let around = dealt
                .entry((claimants, options.mover, contested))
                .or_insert_with(|| rings(contested));
            let is_at_hand = |cell: Cell| {
                let reach = goal.band().1.min(2.0);
                let size = grid.mover(options.mover).map_or((1, 1), |mover| mover.size);
                let (left, top) = (
                    cell.x.saturating_sub(size.0 as i32 + 1),
                    cell.y.saturating_sub(size.1 as i32 + 1),
                );
                Rect::new(left, top, size.0 + 4, size.1 + 4).cells().any(|position| {
                    let gap = |at: i32, side: u32, to: i32| {
                        f64::from(
                            at.saturating_sub(to)
                                .max(to.saturating_sub(at) - (side as i32 - 1))
                                .max(0),
                        )
                    };
                    let (dx, dy) =
                        (gap(position.x, size.0, cell.x), gap(position.y, size.1, cell.y));
                    dx * dx + dy * dy <= reach * reach
                        && grid.connected(options.mover, agent.cell, position)
                })
            };
            agent.claim = around.find(|&cell| {
                is_target(&goal, grid, cell) && !taken.contains(&cell) && is_at_hand(cell)
            });
            taken.extend(agent.claim);
            trip.renew_for_new_goal(self.now);
        }
        bids.into_iter().map(|(_, index, _)| index).collect()
    }
}

/// Whether `cell` is one of the goal's. A predicate's cells are never dealt out.
fn is_target(goal: &Goal, grid: &Grid, cell: Cell) -> bool {
    match &goal.target {
        Target::Cells(cells) => {
            cells.binary_search_by_key(&(cell.y, cell.x), |one| (one.y, one.x)).is_ok()
        }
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
