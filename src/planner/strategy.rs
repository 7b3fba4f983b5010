//! The planner: which method answers a request, and with what estimate.

use crate::cost::{Cost, StepCosts};
use crate::grid::View;
use crate::request::{Effect, Method, Request};
use crate::search::grid::{Heuristic, typical_step};
use crate::search::{Ranking, Settings};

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
pub(super) struct Plan {
    /// What the route reports.
    pub method: Method,
    pub successors: Successors,
    pub settings: Settings,
    /// The step costs that the estimate assumes; zero for no estimate.
    pub least: StepCosts,
    pub landmarks: bool,
}

impl Plan {
    /// Long jumps beat runs while at most one position in this many is uneven.
    const RARELY: u32 = 32;

    /// The plan for `request`, which is valid, by `method`.
    pub fn new(view: &View, request: &Request, method: Method) -> Self {
        let (can_jump, even) =
            (request.can_jump(view), view.planes.boundaries.is_uneven_at_most_one_in(Self::RARELY));
        let (predicate, guessed) = (request.goal.is_predicate(), request.has_estimate());
        // The mover's costs bound nothing once a rule may undercut them.
        let undercut =
            request.has(|effect| matches!(effect, Effect::Cost(_))) || request.has_permit();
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
            Method::Jump => Successors::Runs,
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
