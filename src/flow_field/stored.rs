//! A flow field's stored form: each position's cost and way, which no search is needed to read.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::FlowField;
use super::ways::Ways;
use crate::cost::Cost;
use crate::error::{Error, SnapshotError};
use crate::geometry::{Cell, Direction, Rect};
use crate::grid::{LayerId, MoverId, Payment, Revision, open_cells};
use crate::raster::{Frame, Pos, Span};
use crate::search::grid::Way;
use crate::snapshot::{self, Kind, MAX_COUNT, ensure};
use crate::sorting::inserted;

/// The steps towards the source that have a number. Those of [`Run::steps`] beyond them are none.
const STEPS: [Direction; 8] = {
    use Direction::*;
    [East, South, West, North, SouthEast, SouthWest, NorthWest, NorthEast]
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// Those of the grid.
    bounds: Rect,
    /// Row by row.
    runs: Vec<Run>,
    /// The positions whose way is a link, each with its other end.
    links: Vec<[Cell; 2]>,
    /// Its left, top, right and bottom, counted from the grid's first cell.
    watched: [i64; 4],
    mover: MoverId,
    layer: Option<LayerId>,
    paid: Vec<Payment>,
    sight: bool,
    revision: Revision,
}

/// Positions side by side that have a cost.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    first: Cell,
    costs: Vec<Cost>,
    steps: Vec<u8>,
}

/// Saving, for a player who rejoins. A field that is older than its grid cannot be computed again.
impl FlowField {
    /// The field as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        snapshot::seal(Kind::FlowField, &self.stored())
    }

    /// The field that was saved, with the same costs and ways.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        Ok(snapshot::open(Kind::FlowField, bytes)?.decode::<Stored>()?.restore()?)
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare. It reads every position.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&self.stored())
    }

    fn stored(&self) -> Stored {
        let (mut runs, mut links, mut next) = (Vec::<Run>::new(), Vec::new(), None);
        let mut costs: Vec<_> = self.ways.costs().collect();
        costs.sort_unstable();
        for (pos, cost) in costs {
            let cell = self.frame.cell(pos);
            let run = match runs.last_mut() {
                Some(run) if next == Some(pos) => run,
                _ => runs.push_mut(Run { first: cell, costs: Vec::new(), steps: Vec::new() }),
            };
            next = Some(pos.ahead(Direction::East, 1));
            let way = self.ways.way(pos);
            let step = STEPS.iter().position(|step| way == Some(Way::Step(step.opposite())));
            run.costs.push(cost);
            run.steps.push(step.unwrap_or(STEPS.len()) as u8);
            if let Some(Way::Link { from }) = way {
                links.push([cell, self.frame.cell(from)]);
            }
        }
        let Self { frame, watched, mover, layer, ref paid, sight, revision, .. } = *self;
        let watched = [watched.left, watched.top, watched.right, watched.bottom];
        Stored {
            bounds: frame.0,
            runs,
            links,
            watched,
            mover,
            layer,
            paid: paid.clone(),
            sight,
            revision,
        }
    }
}

impl Stored {
    fn restore(self) -> Result<FlowField, SnapshotError> {
        let Self { bounds, runs, links, watched, mover, layer, paid, sight, revision } = self;
        ensure(open_cells(bounds).is_ok(), "no grid has its bounds")?;
        ensure(revision.0 <= MAX_COUNT, "the revision is too large")?;
        ensure(watched.iter().all(|edge| edge.unsigned_abs() < 1 << 40), "an edge is too far out")?;
        let is_sound = |&(_, factor): &Payment| (0.0..=crate::MAX_WEIGHT).contains(&factor);
        ensure(paid.iter().all(is_sound), "a factor makes no sense")?;
        let frame = Frame(bounds);
        let inside =
            |cell| frame.pos(cell).ok_or(SnapshotError::Malformed("a position is outside"));
        let links = links.into_iter().map(|[to, from]| Ok((inside(to)?, inside(from)?)));
        let links: BTreeMap<_, _> = inserted(links.collect::<Result<Vec<_>, SnapshotError>>()?);
        let mut positions = Vec::new();
        for Run { first, costs, steps } in runs {
            let first = inside(first)?;
            let fits = costs.len() <= (bounds.width - first.x()) as usize;
            ensure(fits && costs.len() == steps.len(), "a run does not fit")?;
            for ((along, cost), step) in (0..).zip(costs).zip(steps) {
                let pos = first.ahead(Direction::East, along);
                let step = STEPS.get(usize::from(step)).map(|step| Way::Step(step.opposite()));
                let link = || links.get(&pos).map(|&from| Way::Link { from });
                positions.push((pos, cost, step.or_else(link)));
            }
        }
        ensure(positions.is_sorted_by(|one, next| one.0 < next.0), "positions are out of order")?;
        ensure(leads_to_sources(&positions), "a way does not lead to a source")?;
        let (ways, [left, top, right, bottom]) = (Ways::from_positions(positions), watched);
        let (reached, watched) = (ways.bounds(), Span { left, top, right, bottom });
        Ok(FlowField { frame, ways, reached, watched, mover, layer, paid, sight, revision })
    }
}

/// Whether following the ways from any of `positions`, which are in order, comes to an end.
fn leads_to_sources(positions: &[(Pos, Cost, Option<Way>)]) -> bool {
    // Costs never rise on the way, so a circle could only be of free moves.
    let mut free = BTreeMap::new();
    for &(pos, cost, way) in positions {
        let next = way.map_or(pos, |way| way.origin(pos));
        let found = positions.binary_search_by_key(&next, |&(pos, ..)| pos);
        match found.map(|place| positions[place].1) {
            Ok(less) if less <= cost && cost < Cost::CEILING => {
                free.extend((way.is_some() && less == cost).then_some((pos, next)));
            }
            _ => return false,
        }
    }
    while let Some(mut at) = free.keys().next().copied() {
        let mut passed = BTreeSet::new();
        while let Some(next) = free.remove(&at) {
            passed.insert(std::mem::replace(&mut at, next));
        }
        if passed.contains(&at) {
            return false;
        }
    }
    true
}
