//! Where successors go.

use super::{BestCosts, Node, NodeId, Open, SearchGoal, Settings, Tally, Vertex, Via};
use crate::cost::Cost;

/// How a node's cost so far and its estimate make its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ranking {
    /// Their sum, as in A*.
    Cheapest,
    /// The estimate alone.
    Nearest,
    /// Their sum, with the estimate times a factor.
    Inflated(f64),
    /// Their sum, with the estimate held down so that the key is at most a factor times the cost.
    /// A wild estimate then still gives a path within that factor of the cheapest.
    Steered(f64),
}

impl Ranking {
    /// Once a search is `curbed`, every factor is 1.
    #[inline(never)]
    fn key(self, cost: Cost, estimate: Cost, curbed: bool) -> Cost {
        match self {
            Self::Cheapest => cost + estimate,
            Self::Nearest => estimate,
            Self::Inflated(_) if curbed => cost + estimate,
            Self::Steered(_) if curbed => cost,
            Self::Inflated(factor) => cost + Cost::floor(estimate.to_f64() * factor),
            Self::Steered(factor) => {
                cost + estimate.min(Cost::floor(cost.to_f64() * (factor - 1.0)))
            }
        }
    }
}

/// Successors of a node that are yet to be offered. They may be so many that the search must be able
/// to pause among them, but all are offered before another node is expanded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequel {
    pub parent: NodeId,
    /// Where they are from, at what cost, and the first of them, all in the expander's terms.
    pub from: Vertex,
    pub cost: Cost,
    pub first: Vertex,
}

/// The parts of a running search that an expander works with.
pub(crate) struct Frontier<'a, C, A> {
    pub costs: &'a mut C,
    pub open: &'a mut Open,
    pub goal: &'a mut A,
    pub tally: &'a mut Tally,
    /// The node being expanded.
    pub parent: NodeId,
    /// Nodes with this key or more no longer matter.
    pub cutoff: Cost,
    /// The work at which the loop looks up: at once, while it has more to do than expand nodes.
    pub(super) look_up_at: u64,
    /// A sum of cost and estimate that is below this is the key as it stands.
    plain_below: Cost,
    settings: &'a Settings,
}

impl<'a, C: BestCosts, A: SearchGoal> Frontier<'a, C, A> {
    #[inline(always)]
    pub(super) fn new(
        costs: &'a mut C,
        open: &'a mut Open,
        goal: &'a mut A,
        settings: &'a Settings,
        tally: &'a mut Tally,
    ) -> Self {
        Self {
            costs,
            open,
            goal,
            tally,
            parent: NodeId::NONE,
            cutoff: Cost::NONE,
            look_up_at: 0,
            plain_below: if settings.ranking == Ranking::Cheapest {
                settings.cap
            } else {
                Cost::ZERO
            },
            settings,
        }
    }

    /// For an expander that offers a `key` as the cost. An estimate that is no bound must not put a
    /// path over the cap, so the key is then held under it unless the `cost` is over too.
    #[inline(always)]
    pub fn key_within_cap(&self, key: Cost, cost: impl FnOnce() -> Cost) -> Cost {
        let Settings { cap, estimate_is_bound, .. } = *self.settings;
        if key >= cap && !estimate_is_bound && cost() < cap { Cost(cap.0 - 1) } else { key }
    }

    /// The least cost at which a path no longer matters.
    #[inline(always)]
    pub fn limit(&self) -> Cost {
        self.cutoff.min(self.settings.cap)
    }

    /// Turns to an order in which a vertex is seldom expanded again. Nearly equal weights can
    /// put many ways to one vertex in a bucket, and an inflated estimate finds dear ways first.
    #[inline(always)]
    pub(super) fn curb_repeats(&mut self) {
        (self.tally.curbed, self.look_up_at) = (true, 0);
        self.open.make_exact(match self.settings.ranking {
            Ranking::Inflated(factor) => Some(factor.recip()),
            Ranking::Steered(_) => Some(0.0),
            Ranking::Cheapest | Ranking::Nearest => None,
        });
    }

    /// Leaves a [`Sequel`] of the node being expanded for [`Expander::resume`](super::Expander::resume).
    #[inline(always)]
    pub fn put_off(&mut self, from: Vertex, cost: Cost, first: Vertex) {
        self.open.sequels.push(Sequel { parent: self.parent, from, cost, first });
        self.look_up_at = 0;
    }

    /// Opens a way to `vertex` unless one as cheap is known.
    #[inline(always)]
    pub fn offer(&mut self, vertex: impl Into<Vertex>, cost: Cost, via: impl Into<Via>) {
        let vertex = vertex.into();
        self.offer_with(
            vertex,
            cost,
            via.into(),
            #[inline(always)]
            |goal| goal.estimate(vertex),
        );
    }

    /// The same for an expander that has a quicker way to the goal's `estimate`.
    #[inline(always)]
    pub fn offer_with(
        &mut self,
        vertex: Vertex,
        cost: Cost,
        via: Via,
        estimate: impl FnOnce(&mut A) -> Option<Cost>,
    ) {
        let best = self.costs.slot(vertex);
        if cost >= *best {
            return;
        }
        self.tally.vertices += u64::from(*best == Cost::NONE);
        *best = cost;
        let Some(estimate) = estimate(self.goal) else { return };
        let mut key = cost + estimate;
        if key >= self.plain_below {
            std::hint::cold_path();
            let least = if self.settings.estimate_is_bound { key } else { cost };
            if least >= self.settings.cap {
                self.tally.capped = true;
                return;
            }
            key = self.settings.ranking.key(cost, estimate, self.tally.curbed);
        }
        self.tally.effort.generated += 1;
        self.open.push(Node { cost, key, vertex, parent: self.parent, via, next: NodeId::NONE });
    }
}
