//! Lower bounds on the cost to a goal where links may shorten the way.
//!
//! The [`GroundBound`] and the index bound trips over the ground alone, so no link ever outdates them.
//! A trip either takes no link, or walks to the entrance of one. So its cost is at least the lower of
//! the ground's bound and, for each entrance, the bound on walking there plus a bound on the rest.
//! Those rests come from Dijkstra's algorithm over the links, with the ground's bounds between them.

use smallvec::SmallVec;

use super::GroundBound;
use super::links::READING_EFFORT;
use crate::block::{EdgeId, Improvement, Kernel, SIDE, Scale, UNREACHED};
use crate::cost::Cost;
use crate::grid::{Heading, RegionId, RegionMap, View};
use crate::index::{Aim, MoverIndex};
use crate::raster::Pos;
use crate::search::Effort;

/// The entrances nearest to the goal that have a bound of their own. All others share one.
const MOST_ENTRANCES: usize = 64;
/// These bound the setting up, which every search pays for: the pairs of links that are compared, the
/// links that are taken up, and those whose landmark distances are read, without rows and with them.
const MOST_PAIRS: usize = 16_384;
const MOST_LINKS: usize = 4096;
const MOST_MEASURED: [usize; 2] = [64, 512];
/// The regions of a goal with more ends than this are not looked up.
const MOST_ENDS: usize = 512;
/// The effort of taking up a link, and of comparing two, in cells scanned.
const LINK_EFFORT: u64 = 2 * Effort::CELLS_PER_WORK;
const PAIR_EFFORT: u64 = 16;

#[derive(Clone, Copy, Debug)]
struct Entrance {
    /// Bounds the walk to it.
    walk: GroundBound,
    region: Option<RegionId>,
    /// At most the cost from there on by its link, or [`Cost::NONE`] if that leads to no end.
    rest: Cost,
}

/// A link, as the search takes it.
#[derive(Clone, Copy, Debug)]
struct TakenLink {
    entrance: Entrance,
    cost: Cost,
    exit: Pos,
    exit_region: Option<RegionId>,
    exit_aim: Option<Aim>,
}

impl TakenLink {
    /// Notes that a walk from its exit, which `walk` bounds, may be followed by `rest`.
    #[inline(always)]
    fn lead_to(&mut self, walk: &GroundBound, rest: Cost, index: Option<&MoverIndex>) {
        let mut bound = walk.over_open_ground(self.exit);
        if let (Some(index), Some(from), Some(to)) = (index, &self.exit_aim, &walk.aim) {
            bound = bound.max(index.between(from, to));
        }
        self.entrance.rest = self.entrance.rest.min((self.cost + bound + rest).min(Cost::CEILING));
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LinkBounds {
    /// By their rests, least first.
    entrances: Vec<Entrance>,
    /// At most the rest of any other entrance, or [`Cost::NONE`].
    floor: Cost,
    /// The regions of the ends, or none if they are not known.
    end_regions: Vec<RegionId>,
    /// The entrance, the exit and the cost of each link that the search can take.
    listed: Vec<([Pos; 2], Cost)>,
    links: Vec<TakenLink>,
    setup: Setup,
}

/// How far the setting up has come.
#[derive(Clone, Copy, Debug, Default)]
enum Setup {
    /// The links from those with these ends on are yet to be listed.
    Listing([Pos; 2]),
    TakingUp,
    Settling,
    #[default]
    Done,
}

/// Where the ground joins nothing but what the labels do, they tell which walks there are. That is
/// what leads a search to the stairs when its goal is on another floor.
fn ground_labels<'a>(view: &View<'a>) -> Option<&'a RegionMap> {
    view.planes.cliffs.is_none().then(|| view.region_map())
}

impl LinkBounds {
    pub fn memory(&self) -> usize {
        self.links.capacity() * size_of::<TakenLink>()
            + self.listed.capacity() * size_of::<([Pos; 2], Cost)>()
            + self.entrances.capacity() * size_of::<Entrance>()
    }

    /// Begins setting up for a search whose `ends` are listed if they are known.
    pub fn begin(&mut self, view: &View, ends: &[Pos]) {
        (self.floor, self.setup) = (Cost::ZERO, Setup::Listing([Pos(0); 2]));
        self.entrances.clear();
        self.listed.clear();
        self.links.clear();
        self.end_regions.clear();
        if let Some(labels) = ground_labels(view).filter(|_| ends.len() <= MOST_ENDS) {
            self.end_regions.extend(ends.iter().filter_map(|&end| labels.region(end)));
            self.end_regions.sort_unstable();
            self.end_regions.dedup();
        }
    }

    /// Goes on setting up for a search with this `heading` towards `goal`, until that is done, which
    /// it then reports, or `effort` reaches `pause_at`.
    pub fn set_up(
        &mut self,
        (view, goal): (&View, &GroundBound),
        (heading, index): (Heading, Option<&MoverIndex>),
        kernel: &mut Kernel,
        (effort, pause_at): (&mut Effort, u64),
    ) -> bool {
        loop {
            let count = self.listed.len();
            let index =
                index.filter(|it| count <= MOST_MEASURED[usize::from(it.bounds_positions())]);
            effort.scanned += match self.setup {
                Setup::Done => return true,
                _ if effort.work() >= pause_at => return false,
                Setup::Listing(first) => self.list(view, first, heading),
                Setup::TakingUp if self.links.len() < count => {
                    self.take_up(view, goal, (heading, index), kernel);
                    LINK_EFFORT + kernel.take_work() * Effort::CELLS_PER_WORK
                }
                Setup::TakingUp | Setup::Settling => {
                    let most = MOST_ENTRANCES.min(MOST_PAIRS / count.max(1));
                    self.setup = crate::cpu::with_best_instructions(
                        #[inline(always)]
                        || self.settle_next(most, index),
                    );
                    count as u64 * PAIR_EFFORT
                }
            };
        }
    }

    /// Lists one more page of links, and returns the effort.
    fn list(&mut self, view: &View, first: [Pos; 2], heading: Heading) -> u64 {
        let list = &mut |ends, cost| self.listed.push((ends, cost));
        let (next, looked_at) = view.read_links((first, Pos(u32::MAX)), heading, list);
        self.setup = match next {
            _ if self.listed.len() > MOST_LINKS => Setup::Done,
            Some(next) => Setup::Listing(next),
            None => Setup::TakingUp,
        };
        looked_at * READING_EFFORT
    }

    /// Takes up the next link that is listed.
    fn take_up(
        &mut self,
        view: &View,
        goal: &GroundBound,
        (heading, index): (Heading, Option<&MoverIndex>),
        kernel: &mut Kernel,
    ) {
        let (([entrance, exit], cost), labels) =
            (self.listed[self.links.len()], ground_labels(view));
        let region = |pos| labels?.region(pos);
        let against =
            if heading == Heading::Forwards { Heading::Backwards } else { Heading::Forwards };
        let mut walk = GroundBound::new(entrance.into(), goal.least);
        walk.aim = index.and_then(|all| all.aim(&[entrance], heading, kernel));
        let exit_aim = index.and_then(|all| all.aim(&[exit], against, kernel));
        let entrance = Entrance { walk, region: region(entrance), rest: Cost::NONE };
        let mut link = TakenLink { entrance, cost, exit, exit_region: region(exit), exit_aim };
        if self.has_end_in(link.exit_region) {
            link.lead_to(goal, Cost::ZERO, index);
        }
        self.links.push(link);
    }

    /// Turns the link with the least rest into an entrance, unless there are `most`.
    #[inline(always)]
    fn settle_next(&mut self, most: usize, index: Option<&MoverIndex>) -> Setup {
        let rests = self.links.iter().map(|link| link.entrance.rest).zip(0..);
        let (rest, slot) = rests.min().unwrap_or((Cost::NONE, 0));
        self.floor = rest;
        if rest == Cost::NONE || self.entrances.len() == most {
            return Setup::Done;
        }
        let next = self.links.swap_remove(slot).entrance;
        for link in self.links.iter_mut().filter(|link| link.exit_region == next.region) {
            link.lead_to(&next.walk, next.rest, index);
        }
        self.entrances.push(next);
        Setup::Settling
    }

    /// Whether an end may lie in `region`, which is `None` if it is not known.
    #[inline(always)]
    fn has_end_in(&self, region: Option<RegionId>) -> bool {
        self.end_regions.is_empty() || region.is_none_or(|it| self.end_regions.contains(&it))
    }

    /// The bound from `pos`, given that over the `ground` alone, or `None` if no end can be reached.
    #[inline(always)]
    pub fn bound(
        &self,
        view: &View,
        index: Option<&MoverIndex>,
        pos: Pos,
        ground: Cost,
    ) -> Option<Cost> {
        let region = ground_labels(view).and_then(|labels| labels.region(pos));
        let mut least = self.floor.min(if self.has_end_in(region) { ground } else { Cost::NONE });
        for Entrance { walk, region: own, rest } in &self.entrances {
            if *rest >= least {
                break;
            } else if region.is_none_or(|_| *own == region)
                && walk.over_open_ground(pos) + *rest < least
            {
                let there = walk.over_open_ground(pos).max(walk.by_index(index, pos));
                least = least.min((there + *rest).min(Cost::CEILING));
            }
        }
        (least != Cost::NONE).then_some(least)
    }

    /// The same for [`GroundBound::edge_key`].
    #[inline(always)]
    pub fn edge_key(
        &self,
        view: &View,
        index: Option<&MoverIndex>,
        (edge, improved, scale): (EdgeId, &Improvement, Scale),
        ground: Cost,
    ) -> Option<Cost> {
        let (labels, mut regions) = (ground_labels(view), SmallVec::<[_; 4]>::new());
        // Neighbours are in one region, so each run of improved positions is asked about once. A
        // start that the unit cannot stand on is in none, and may lead into several.
        let is_improved = |along: usize| improved.offsets[along] != UNREACHED;
        for along in (0..SIDE).filter(|&along| is_improved(along)) {
            if along == 0 || !is_improved(along - 1) || improved.base == 0 {
                regions.push(labels.and_then(|labels| labels.region(edge.pos(along))));
            }
        }
        let cost = scale.cost(improved.least());
        let mut least =
            if regions.iter().any(|&it| self.has_end_in(it)) { ground } else { Cost::NONE };
        if self.floor != Cost::NONE {
            least = least.min(cost + self.floor);
        }
        for Entrance { walk, region, rest } in &self.entrances {
            if cost + *rest >= least {
                break;
            }
            // No position of the edge is more than half its length from the middle.
            let slack = walk.least.straight * (SIDE / 2) as u32;
            let nearest = walk.over_open_ground(edge.pos(SIDE / 2)).less(slack);
            if cost + nearest + *rest < least
                && regions.iter().any(|it| it.is_none() || it == region)
            {
                least = least.min(walk.edge_key(index, edge, improved, scale) + *rest);
            }
        }
        (least != Cost::NONE).then_some(least)
    }
}
