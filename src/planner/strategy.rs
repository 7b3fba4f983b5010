//! Every choice of how a request is answered. The rest of the planner only carries them out.

use super::expanders::Successors;
use super::search_goal::Purpose;
use crate::cost::Cost;
use crate::grid::{Summary, View};
use crate::index::MoverIndex;
use crate::raster::{Pos, SECTOR, Span};
use crate::request::{Effect, Method, Request};
use crate::search::grid::GroundBound;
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
    /// Whether hub labels and the line over open ground are tried before a search.
    pub(super) tries_direct: bool,
    /// Whether a lone start may be searched for from its goal, if the index favours that.
    pub(super) may_reverse: bool,
    /// Whether the regions, and not a flood, tell where a partial path ends.
    pub(super) nearest_by_regions: bool,
}

/// The method of `request`, with what only asks for less than the cheapest path made into the quickest
/// way to that. Jumps and blocks are far quicker than any search by single steps, and a bound makes
/// them no quicker. Steps are left where callbacks judge them, or a hint steers them.
fn method(request: &Request) -> Method {
    let needs_steps = || request.has_step_callbacks() || request.goal.hint.is_some();
    match request.options.method {
        Method::BestFirst if needs_steps() => Method::Greedy,
        Method::Bounded(factor) if needs_steps() => Method::WeightedAStar(factor),
        Method::BestFirst | Method::Bounded(_) => Method::Auto,
        method => method,
    }
}

/// Chooses the strategy for a valid request.
pub(super) fn plan(request: &Request) -> Strategy {
    let (options, goal, method) = (&request.options, &request.goal, method(request));
    let is_group = request.starts().len() > 1;
    let is_plain = !(request.has_step_callbacks() || request.has_estimate())
        && options.max_work.or(options.max_nodes).is_none();
    let unconstrained = is_plain && !request.avoids_any();
    let avoids_by_blocks = is_plain && matches!(method, Method::Auto | Method::Blocks);
    // Only a search in the direction of travel can keep the other options.
    let can_run_backwards = (unconstrained || avoids_by_blocks)
        && method.is_exact()
        && !goal.is_predicate()
        && options.area.is_none()
        && !(options.partial && options.max_cost.is_some());
    Strategy {
        shared_searches: if can_run_backwards && is_group { MOST_SHARED_SEARCHES } else { 0 },
        trusts_regions: !request.has_permit(),
        tries_direct: unconstrained && method == Method::Auto,
        may_reverse: can_run_backwards && unconstrained && !is_group && method == Method::Auto,
        nearest_by_regions: !request.has_step_rules() && options.area.is_none(),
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
    let index = view.index.filter(|index| index.bounds_edges());
    let has_rows = index.is_some_and(|index| index.bounds_positions());
    let spreads = view.weights.is_some() && {
        let mut bound = GroundBound::new(bounds, GroundBound::least_steps(view));
        bound.discount_cheap_cells(view, from);
        let assumed = bound.least.straight.to_f64() as f32;
        let dearer = samples.iter().filter(|&&pos| view.weight(pos) > assumed * 1.125).count();
        // Where only blocks would have the index, jumping spreads more too.
        2 * dearer > SAMPLES || (index.is_some() && !has_rows)
    };
    let suits = |met: &Summary| met.suits_jumping(UNEVEN_PRICES[usize::from(spreads)], has_rows);
    let on_line =
        samples.iter().fold(Summary::EMPTY, |met, pos| met.with(*ground.summary(pos.sector())));
    let is_short = dx.abs().max(dy.abs()) < SECTOR.into() && !spreads && bounds != view.frame.all();
    suits(&on_line) && (is_short || suits(ground.total()))
}

/// What a search's heuristic goes by, besides any estimate of the caller's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Guide {
    #[default]
    Nothing,
    /// The distance, which bounds nothing.
    Distance,
    /// The cheapest steps and the links: a consistent bound.
    Ground,
    /// Also a discount for cheap cells and the index, whose bounds need not be consistent.
    Everything,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SearchPlan {
    /// What the route reports.
    pub method: Method,
    pub successors: Successors,
    pub guide: Guide,
    pub settings: Settings,
}

impl SearchPlan {
    /// For one search of a valid `request`, on a `trip` from a position to some bounds.
    pub fn new(view: &View, request: &Request, purpose: Purpose, trip: (Pos, Span)) -> Self {
        let is_flood = purpose == Purpose::Flood;
        let jumps = || !is_flood && request.can_jump(view) && suits_jumping(view, trip);
        let method = match method(request) {
            Method::Auto if !request.has_step_callbacks() && !jumps() => Method::Blocks,
            method if is_flood && method != Method::Blocks => Method::Dijkstra,
            method => method,
        };
        let (predicate, guessed) = (request.goal.is_predicate(), request.has_estimate());
        // The mover's costs bound nothing once a rule may undercut them.
        let undercut = request.has(|effect| matches!(effect, Effect::Cost(_) | Effect::Permit(_)));
        let guide = match method {
            _ if predicate && request.goal.hint.is_none() && !guessed => Guide::Nothing,
            Method::Greedy => Guide::Distance,
            Method::WeightedAStar(_) if predicate => Guide::Distance,
            Method::Dijkstra => Guide::Nothing,
            _ if predicate || undercut || is_flood => Guide::Nothing,
            _ => Guide::Everything,
        };
        let method = match method {
            Method::AStar | Method::Jump | Method::Blocks => method,
            _ if guide == Guide::Nothing && !guessed => Method::Dijkstra,
            Method::Auto if request.can_jump(view) => Method::Jump,
            Method::Auto => Method::AStar,
            _ => method,
        };

        let successors = match method {
            Method::Blocks => Successors::Blocks,
            _ if request.has_step_rules() => Successors::RuledSteps,
            Method::Jump => Successors::Jumps,

            Method::WeightedAStar(_) | Method::Greedy => Successors::AllSteps,
            _ => Successors::CanonicalSteps,
        };
        // An inflated estimate keeps its bound without reopening only if it is consistent.
        let (ranking, reopen) = match method {
            Method::Greedy => (Ranking::Nearest, false),
            Method::WeightedAStar(factor) if predicate => (Ranking::Steered(factor), true),
            Method::WeightedAStar(factor) => (Ranking::Inflated(factor), guessed),
            _ => (Ranking::Cheapest, true),
        };
        let guide = if guide == Guide::Everything && !reopen { Guide::Ground } else { guide };
        // A search that is not for the cheapest path could miss one within `max_cost`.
        let is_greedy = request.options.method == Method::BestFirst
            && successors == Successors::Blocks
            && guide == Guide::Everything
            && purpose == Purpose::Goal
            && request.options.max_cost.is_none()
            && !view.index.is_some_and(|index| index.bounds_edges());
        let method = if is_greedy { Method::BestFirst } else { method };
        let is_in_buckets = ranking == Ranking::Cheapest && !guessed && !is_greedy;
        let settings = Settings {
            ranking,
            reopen,
            step: successors.step(view).filter(|_| is_in_buckets),
            cap: successors.cap(request.options.max_cost),
            estimate_is_bound: guide != Guide::Distance && !guessed,
            ..limits(request)
        };
        Self { method, successors, guide, settings }
    }

    /// The index, if the search goes by it.
    pub fn index<'a>(&self, view: &View<'a>) -> Option<&'a MoverIndex> {
        view.index.filter(|index| self.guide == Guide::Everything && self.successors.reads(index))
    }
}

/// The settings of an exact search of single steps within the limits of `request`.
pub(super) fn limits(Request { options, .. }: &Request) -> Settings {
    let [max_work, max_nodes] =
        [options.max_work, options.max_nodes].map(|most| most.unwrap_or(u64::MAX));
    Settings { cap: cap(options.max_cost), max_work, max_nodes, ..Settings::default() }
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
