//! The one search loop: A* (Hart, Nilsson and Raphael, 1968) with reopening.
//!
//! It knows nothing of grids. An [`Expander`] says what follows a node: steps, jumps, blocks or a
//! graph's links. A [`SearchGoal`] gives the heuristic and the goal test. Our changes: the open list is only
//! nearly in order, and all state is in a [`Search`] and its [`BestCosts`], so a search can stop
//! after any node and go on later with the same result.

mod allocation;
mod costs;
mod frontier;
pub(crate) mod grid;
mod open;
mod paged;

pub(crate) use self::allocation::discard;
pub use self::allocation::wait_for_discards;
pub(crate) use self::costs::{BestCosts, Table};
pub(crate) use self::frontier::{Frontier, Ranking, Sequel};
pub(crate) use self::open::{Node, NodeId, Open, Vertex, Via};
pub(crate) use self::paged::Paged;
use crate::cost::Cost;
use crate::profile::part;
use crate::status::Limit;

/// What a search is looking for.
pub(crate) trait SearchGoal {
    /// A guess at the cost from `vertex` on, or `None` if the search may not go there.
    fn estimate(&mut self, vertex: Vertex) -> Option<Cost>;

    /// Sees a node before it is expanded. A vertex is seen again only at a lower cost. Effort
    /// that is worth counting is added to `scanned`.
    fn visit(&mut self, id: NodeId, node: &Node, scanned: &mut u64) -> Visit;
}

/// What a [`SearchGoal`] makes of a node.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Visit {
    Expand,
    /// The goal is met, and only paths that cost less than this still matter.
    Met(Cost),
    /// It cannot tell yet. The node is shown again, perhaps after a pause.
    Later,
}

/// Generates successors.
pub(crate) trait Expander<A> {
    type Costs: BestCosts;

    /// Offers `frontier` each successor of `node`.
    fn expand(&mut self, node: &Node, frontier: &mut Frontier<Self::Costs, A>);

    /// Offers some of the successors that it has [put off](Frontier::put_off).
    fn resume(&mut self, _: Sequel, _: &mut Frontier<Self::Costs, A>) {}
}

/// How a search is run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub ranking: Ranking,
    /// Whether a vertex is expanded again when a cheaper way to it turns up.
    pub reopen: bool,
    /// Whether expanded nodes are kept, as tracing a path needs.
    pub keep_nodes: bool,
    /// A typical cheapest step, which sizes the buckets; `None` keeps nodes in exact order.
    pub step: Option<Cost>,
    /// Paths that must cost this much or more are cut off.
    pub cap: Cost,
    /// Whether the estimate is never too high, so that it can show a path will reach the cap.
    pub estimate_is_bound: bool,
    pub max_work: u64,
    pub max_nodes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ranking: Ranking::Cheapest,
            reopen: true,
            keep_nodes: true,
            step: None,
            cap: Cost::CEILING,
            estimate_is_bound: true,
            max_work: u64::MAX,
            max_nodes: u64::MAX,
        }
    }
}

/// Why [`Search::run`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// Nothing is left that could improve on what the goal has seen.
    Done,
    /// The work allowed for now is spent.
    Paused,
    Over(Limit),
}

/// The work of a search, which follows time but is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effort {
    pub expanded: u64,
    pub generated: u64,
    /// Cells passed over, and other labour in the same measure.
    pub scanned: u64,
}

impl Effort {
    /// The cells that take about as long to scan as a node takes to handle.
    pub const CELLS_PER_WORK: u64 = 128;

    #[inline]
    pub fn work(&self) -> u64 {
        self.expanded + self.generated + self.scanned / Self::CELLS_PER_WORK
    }
}

/// What the loop counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    /// Carries on from one search to the next until its owner resets it.
    pub effort: Effort,
    /// The distinct vertices reached.
    vertices: u64,
    /// The vertices expanded, repeats included.
    expansions: u64,
    /// Whether there were too many repeats, so that the order is now the strictest.
    curbed: bool,
    /// Whether the cap cut off a path.
    pub capped: bool,
}

/// A search's state and memory, which the next search reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    pub open: Open,
    pub tally: Tally,
    settings: Settings,
    /// Nodes with this key or more no longer matter.
    cutoff: Cost,
}

impl Search {
    /// Node ids are 32 bits, and one expansion adds far fewer than the rest of them.
    const MAX_NODES: u64 = 1 << 31;
    /// Buckets this much narrower than a step seldom hold two ways to one vertex.
    const BUCKETS_PER_STEP: u64 = 8;

    /// Starts afresh. The caller empties the costs.
    pub fn begin(&mut self, settings: Settings) {
        self.open.reset(settings.step.map(|step| Cost(step.0 / Self::BUCKETS_PER_STEP)));
        self.tally = Tally { effort: self.tally.effort, ..Tally::default() };
        self.settings = Settings { max_nodes: settings.max_nodes.min(Self::MAX_NODES), ..settings };
        self.cutoff = Cost::NONE;
    }

    /// Adds a vertex where paths begin, at no cost.
    pub fn seed(&mut self, costs: &mut impl BestCosts, goal: &mut impl SearchGoal, at: Vertex) {
        let mut frontier =
            Frontier::new(costs, &mut self.open, goal, &self.settings, &mut self.tally);
        frontier.offer(at, Cost::ZERO, Via::NONE);
    }

    /// [`Self::run`] on the best instructions that the processor has, for which it is compiled twice.
    #[inline(never)]
    pub fn run_at_best<E: Expander<A>, A: SearchGoal>(
        &mut self,
        costs: &mut E::Costs,
        expander: E,
        goal: A,
        pause_at: u64,
    ) -> Halt {
        crate::cpu::with_best_instructions(
            #[inline(always)]
            move || self.run(costs, &mut { expander }, &mut { goal }, pause_at),
        )
    }

    /// Expands nodes until the search ends or its work reaches `pause_at`.
    #[inline(always)]
    pub fn run<E: Expander<A>, A: SearchGoal>(
        &mut self,
        costs: &mut E::Costs,
        expander: &mut E,
        goal: &mut A,
        pause_at: u64,
    ) -> Halt {
        let (settings, mut tally) = (self.settings, self.tally);
        let mut frontier = Frontier::new(costs, &mut self.open, goal, &settings, &mut tally);
        frontier.cutoff = self.cutoff;
        let stop_at = pause_at.min(settings.max_work);
        let mut most_nodes = settings.max_nodes.min(frontier.open.nodes.due as u64);
        let halt = loop {
            let work = frontier.tally.effort.work();
            if work >= frontier.look_up_at {
                if work >= settings.max_work {
                    break Halt::Over(Limit::Work);
                } else if work >= stop_at {
                    break Halt::Paused;
                } else if frontier.open.is_out_of_order() {
                    frontier.open.reorder();
                    frontier.tally.effort.scanned += Effort::CELLS_PER_WORK;
                    continue;
                } else if frontier.open.sequels.is_empty() {
                    frontier.look_up_at = stop_at;
                } else if frontier.open.len() as u64 <= most_nodes && !frontier.costs.is_crowded() {
                    let sequel = frontier.open.sequels.pop().expect("there is one");
                    frontier.parent = sequel.parent;
                    expander.resume(sequel, &mut frontier);
                    continue;
                }
            }
            if frontier.open.len() as u64 > most_nodes {
                if frontier.open.len() as u64 > settings.max_nodes {
                    break Halt::Over(Limit::Nodes);
                }
                frontier.tally.effort.scanned += frontier.open.nodes.make_room();
                most_nodes = settings.max_nodes.min(frontier.open.nodes.due as u64);
                continue;
            }
            if frontier.costs.is_crowded() {
                frontier.tally.effort.scanned += frontier.costs.make_room();
                continue;
            }
            let Some((id, node)) = part!(open_list, frontier.open.pop()) else { break Halt::Done };
            if !settings.keep_nodes {
                frontier.open.recycle(id);
            }
            if node.key >= frontier.cutoff {
                if frontier.open.floor() >= frontier.cutoff {
                    break Halt::Done;
                }
                continue;
            }
            let best = frontier.costs.known(node.vertex);
            if *best != node.cost {
                continue;
            }
            if !settings.reopen {
                *best = Cost::ZERO;
            }
            let visit = frontier.goal.visit(id, &node, &mut frontier.tally.effort.scanned);
            if let Visit::Later = visit {
                debug_assert!(settings.keep_nodes);
                *frontier.costs.known(node.vertex) = node.cost;
                frontier.open.put_back(id);
                continue;
            }
            if let Visit::Met(cost) = visit {
                frontier.cutoff = frontier.cutoff.min(cost);
                if frontier.open.floor() >= frontier.cutoff || settings.ranking != Ranking::Cheapest
                {
                    break Halt::Done;
                }
                if node.key >= frontier.cutoff {
                    continue;
                }
            }
            frontier.tally.effort.expanded += 1;
            frontier.tally.expansions += 1;
            let Tally { expansions, vertices, curbed, .. } = *frontier.tally;
            if expansions > vertices + vertices / 2 && !curbed {
                frontier.curb_repeats();
            }
            frontier.parent = id;
            expander.expand(&node, &mut frontier);
        };
        self.cutoff = frontier.cutoff;
        self.tally = tally;
        halt
    }
}
