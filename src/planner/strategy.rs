//! Every choice of how a request is answered. The rest of the planner only carries them out.

use super::search_goal::Purpose;
use crate::cost::{Cost, StepCosts};
use crate::grid::{JUMPABLE, Summary, View};
use crate::raster::{Pos, SECTOR, Span};
use crate::request::{Effect, Method, Request};
use crate::search::grid::{Heuristic, typical_step, typical_stride};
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
    let is_plain = !(request.has_step_callbacks() || request.has_estimate())
        && options.max_work.or(options.max_nodes).is_none();
    let unconstrained = is_plain && !request.avoids_any();
    let avoids_by_blocks = is_plain && matches!(options.method, Method::Auto | Method::Blocks);
    // Only a search in the direction of travel can keep the other options.
    let can_run_backwards = (unconstrained || avoids_by_blocks)
        && options.method.is_exact()
        && !goal.is_predicate()
        && options.area.is_none()
        && !(options.partial && options.max_cost.is_some());
    Strategy {
        shared_searches: if can_run_backwards && is_group { MOST_SHARED_SEARCHES } else { 0 },
        trusts_regions: !request.has_permit(),
        tries_direct: unconstrained && options.method == Method::Auto,
        may_reverse: can_run_backwards
            && unconstrained
            && !is_group
            && options.method == Method::Auto,
        nearest_by_regions: !request.has_step_rules() && options.area.is_none(),
        method: options.method,
    }
}

impl Strategy {
    /// How one of its searches is run on this ground, for a `trip` from a position to some bounds.
    pub(super) fn search(
        &self,
        view: &View,
        request: &Request,
        purpose: Purpose,
        trip: (Pos, Span),
    ) -> SearchPlan {
        let is_flood = purpose == Purpose::Flood;
        let jumps = || !is_flood && request.can_jump(view) && suits_jumping(view, trip);
        let method = match self.method {
            Method::Auto if !request.has_step_callbacks() && !jumps() => Method::Blocks,
            Method::Blocks => Method::Blocks,
            _ if is_flood => Method::Dijkstra,
            method => method,
        };
        SearchPlan::new(view, request, method, is_flood)
    }
}

/// Whether jumping beats blocks, going by a few places on the straight line of a trip and, if it is
/// long enough to go round things, by the whole grid.
fn suits_jumping(view: &View, (from, bounds): (Pos, Span)) -> bool {
    const SAMPLES: usize = 5;
    /// What an uneven position costs jumping if the estimate is close, and if the search spreads.
    const UNEVEN_PRICES: [u64; 2] = [25, 200];
    let (x, y) = (i64::from(from.x()), i64::from(from.y()));
    let (dx, dy) =
        (x.min(bounds.right).max(bounds.left) - x, y.min(bounds.bottom).max(bounds.top) - y);
    let samples: [_; SAMPLES] = std::array::from_fn(|turn| {
        let along = |gap: i64| gap * turn as i64 / (SAMPLES as i64 - 1);
        Pos::new((x + along(dx)) as u32, (y + along(dy)) as u32)
    });
    let ground = &view.planes.boundaries;
    let landmarks = view.landmarks.filter(|landmarks| landmarks.is_useful());
    let has_rows = landmarks.is_some_and(|landmarks| landmarks.has_rows());
    let spreads = view.weights.is_some() && {
        let mut heuristic = Heuristic::new(bounds, Heuristic::least_steps(view));
        heuristic.discount_cheap_cells(view, from);
        let assumed = heuristic.least.straight.to_f64() as f32;
        let dearer = samples.iter().filter(|&&pos| view.weight(pos) > assumed * 1.125).count();
        // Where only blocks would have the landmarks, jumping spreads more too.
        2 * dearer > SAMPLES || (landmarks.is_some() && !has_rows)
    };
    let suits = |met: &Summary| met.suits_jumping(UNEVEN_PRICES[usize::from(spreads)], has_rows);
    let on_line =
        samples.iter().fold(Summary::EMPTY, |met, pos| met.with(*ground.summary(pos.sector())));
    let is_short = dx.abs().max(dy.abs()) < SECTOR.into() && !spreads && bounds != view.frame.all();
    suits(&on_line) && (is_short || suits(ground.total()))
}

/// The expander of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Successors {
    Jumps,
    Blocks,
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
    /// Whether the estimate may be an inconsistent one that discounts cheap cells.
    pub discounts: bool,
    pub landmarks: bool,
    /// Whether the estimate must allow for links.
    pub by_links: bool,
    /// Whether a predicate is asked about whole blocks.
    pub asks_blocks: bool,
    /// Whether so many paths may cost the same that the one found could wander.
    pub may_wander: bool,
}

impl SearchPlan {
    /// A bounded search jumps while at most one position in this many is uneven.
    const RARELY: u32 = 32;

    /// The plan for `request`, which is valid, by `method`.
    fn new(view: &View, request: &Request, method: Method, is_flood: bool) -> Self {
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
            Method::AStar | Method::Jump | Method::Blocks => method,
            _ if blind => Method::Dijkstra,
            Method::Auto if can_jump => Method::Jump,
            Method::Auto => Method::AStar,
            _ => method,
        };
        let successors = match method {
            Method::Blocks => Successors::Blocks,
            _ if request.has_step_rules() => Successors::RuledSteps,
            Method::Jump => Successors::Jumps,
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
            _ if predicate || undercut || is_flood => StepCosts::default(),
            _ => Heuristic::least_steps(view),
        };
        // An inflated estimate keeps its bound without reopening only if it is consistent, which
        // neither landmarks nor a caller's guess need be.
        let reopen = match ranking {
            Ranking::Nearest => false,
            Ranking::Inflated(_) => guessed || successors == Successors::Jumps,
            _ => true,
        };
        let (options, by_blocks) = (&request.options, successors == Successors::Blocks);
        let step = if by_blocks { typical_stride(view) } else { typical_step(view) };
        let settings = Settings {
            ranking,
            reopen,
            keep_nodes: true,
            step: step.filter(|_| ranking == Ranking::Cheapest && !guessed),
            cap: if by_blocks { block_cap(options.max_cost) } else { cap(options.max_cost) },
            estimate_is_bound: !steered && !guessed,
            max_work: options.max_work.unwrap_or(u64::MAX),
            max_nodes: options.max_nodes.unwrap_or(u64::MAX),
        };
        let by_ground = reopen
            && !steered
            && !predicate
            && !undercut
            && !is_flood
            && method != Method::Dijkstra;
        let has_landmarks =
            view.landmarks.is_some_and(|all| all.is_useful() && (by_blocks || all.has_rows()));
        let may_wander = !view.mover.has_canonical_paths()
            || view.planes.boundaries.least_weight() < *JUMPABLE.start()
            || successors == Successors::RuledSteps
            || (view.has_surcharges() && !by_blocks);
        Self {
            method,
            successors,
            settings,
            least,
            discounts: by_ground && ranking == Ranking::Cheapest && !view.has_links(),
            by_links: view.has_links()
                && !(steered || predicate || undercut || is_flood || method == Method::Dijkstra),
            landmarks: by_ground && has_landmarks,
            asks_blocks: by_blocks && predicate,
            may_wander,
        }
    }
}

/// The least cost that is over `max_cost`, allowing for rounding in the caller's favour.
pub(crate) fn cap(max_cost: Option<f64>) -> Cost {
    max_cost.map_or(Cost::CEILING, |most| {
        (Cost::round(most * (1.0 + 1e-6)) + Cost(1)).min(Cost::CEILING)
    })
}

/// The same for the coarser units of blocks.
pub(crate) fn block_cap(max_cost: Option<f64>) -> Cost {
    cap(max_cost.map(|most| most * (1.0 + 2e-6)))
}
