//! Every choice of how a request is answered. The rest of the planner only carries them out.

use super::goal_test::Purpose;
use crate::cost::{Cost, StepCosts};
use crate::grid::View;
use crate::request::{Effect, Method, Request};
use crate::search::grid::{Heuristic, typical_step};
use crate::search::{Ranking, Settings};

/// Each shared search looks through all the starts, so only so many regions get one.
const MOST_SHARED_SEARCHES: u32 = 16;

/// The ways to an answer that a request's options leave open, in the order that they are tried.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strategy {
    /// How many searches the starts of a group may share, one for each region.
    pub(super) shared_searches: u32,
    /// Whether the regions can rule the goal out without a search.
    pub(super) trusts_regions: bool,
    /// Whether the line over open ground is tried before a search.
    pub(super) tries_direct: bool,
    /// Whether a lone start may be searched for from its goal, if the landmarks favour that.
    pub(super) may_reverse: bool,
    /// Whether the regions, and not a flood, tell where a partial path ends.
    pub(super) nearest_by_regions: bool,
    method: Method,
}

/// Chooses the strategy for a valid request.
pub(super) fn plan(request: &Request) -> Strategy {
    let (options, goal) = (&request.options, &request.goal);
    let is_group = request.starts().len() > 1;
    let unconstrained = request.rules.is_empty()
        && !request.avoids_any()
        && options.max_work.or(options.max_nodes).is_none();
    // Only a search in the direction of travel can keep the other options.
    let can_run_backwards = unconstrained
        && options.method.is_exact()
        && !goal.is_predicate()
        && options.area.is_none()
        && !(options.partial && options.max_cost.is_some());
    Strategy {
        shared_searches: if can_run_backwards && is_group { MOST_SHARED_SEARCHES } else { 0 },
        trusts_regions: !request.has_permit(),
        tries_direct: unconstrained && options.method == Method::Auto,
        may_reverse: can_run_backwards && !is_group && options.method == Method::Auto,
        nearest_by_regions: !request.has_step_rules() && options.area.is_none(),
        method: options.method,
    }
}

impl Strategy {
    /// How one of its searches is run on this ground.
    pub(super) fn search(&self, view: &View, request: &Request, purpose: Purpose) -> SearchPlan {
        let method = if purpose == Purpose::Flood { Method::Dijkstra } else { self.method };
        SearchPlan::new(view, request, method)
    }
}

/// The expander of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Successors {
    Jumps,
    /// Short jumps, for ground that is often uneven.
    Runs,
    /// Steps, pruned on even ground.
    CanonicalSteps,
    AllSteps,
    /// Steps that the request's rules judge one by one.
    RuledSteps,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct SearchPlan {
    /// What the route reports.
    pub method: Method,
    pub successors: Successors,
    pub settings: Settings,
    /// The step costs that the estimate assumes; zero for no estimate.
    pub least: StepCosts,
    pub landmarks: bool,
}

impl SearchPlan {
    /// Long jumps beat runs while at most one position in this many is uneven.
    const RARELY: u32 = 32;

    /// The plan for `request`, which is valid, by `method`.
    fn new(view: &View, request: &Request, method: Method) -> Self {
        let (can_jump, even) =
            (request.can_jump(view), view.planes.boundaries.is_uneven_at_most_one_in(Self::RARELY));
        let (predicate, guessed) = (request.goal.is_predicate(), request.has_estimate());
        // The mover's costs bound nothing once a rule or a link may undercut them.
        let undercut = request.has(|effect| matches!(effect, Effect::Cost(_)))
            || request.has_permit()
            || view.has_links();
        let blind = !guessed
            && if predicate {
                request.goal.hint.is_none() || method.is_exact()
            } else {
                undercut && method != Method::BestFirst
            };
        let method = match method {
            Method::AStar | Method::Jump => method,
            _ if blind => Method::Dijkstra,
            Method::Auto if can_jump => Method::Jump,
            Method::Auto => Method::AStar,
            _ => method,
        };
        let successors = match method {
            _ if request.has_step_rules() => Successors::RuledSteps,
            Method::Jump if even => Successors::Jumps,
            Method::Jump if !view.has_terrain() => Successors::Runs,
            Method::Bounded(_) if can_jump && even => Successors::Jumps,
            Method::Bounded(_) | Method::BestFirst => Successors::AllSteps,
            _ => Successors::CanonicalSteps,
        };
        let ranking = match method {
            Method::BestFirst => Ranking::Nearest,
            Method::Bounded(factor) if predicate => Ranking::Steered(factor),
            Method::Bounded(factor) => Ranking::Inflated(factor),
            _ => Ranking::Cheapest,
        };
        let steered = matches!(ranking, Ranking::Nearest | Ranking::Steered(_));
        let least = match method {
            _ if steered => StepCosts::new(1.0, view.mover.metric.diagonal()),
            Method::Dijkstra => StepCosts::default(),
            _ if predicate || undercut => StepCosts::default(),
            _ => Heuristic::least_steps(view),
        };
        // An inflated estimate keeps its bound without reopening only if it is consistent, which
        // neither landmarks nor a caller's guess need be.
        let reopen = match ranking {
            Ranking::Nearest => false,
            Ranking::Inflated(_) => guessed || successors == Successors::Jumps,
            _ => true,
        };
        let options = &request.options;
        let settings = Settings {
            ranking,
            reopen,
            keep_nodes: true,
            step: typical_step(view).filter(|_| ranking == Ranking::Cheapest && !guessed),
            cap: cap(options.max_cost),
            estimate_is_bound: !steered && !guessed,
            max_work: options.max_work.unwrap_or(u64::MAX),
            max_nodes: options.max_nodes.unwrap_or(u64::MAX),
        };
        let landmarks = reopen && !steered && !predicate && !undercut && method != Method::Dijkstra;
        Self { method, successors, settings, least, landmarks }
    }
}

/// The least cost that is over `max_cost`, allowing for rounding in the caller's favour.
pub(crate) fn cap(max_cost: Option<f64>) -> Cost {
    max_cost.map_or(Cost::CEILING, |most| {
        (Cost::round(most * (1.0 + 1e-6)) + Cost(1)).min(Cost::CEILING)
    })
}
