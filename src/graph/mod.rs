//! Waypoint graphs: points anywhere in the world, and links between them.

mod edit;
mod links;
mod path;
mod stored;

use std::collections::BTreeMap;
use std::fmt;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use self::links::{Record, Waypoint};
pub use self::path::GraphRoute;
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::PointId;

/// Where a point is stored. A removed point's slot is used again, so slots stay dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot(u32);

impl Slot {
    #[inline(always)]
    fn index(self) -> usize {
        self.0 as usize
    }
}

/// An enabled point in the spatial index, with its place in the order of adding.
type Indexed = GeomWithData<[f64; 2], (u64, PointId)>;

/// Points with positions and weights, joined by one-way or two-way links.
///
/// A link costs its length times the weight of the point that it enters. Paths are the cheapest,
/// and depend on what the graph holds, not on the order of the edits that built it.
///
/// ```
/// use gridswarm::{Graph, PointId};
///
/// let mut graph = Graph::new();
/// graph.add_point(0, (0.0, 0.0))?;
/// graph.add_point(1, (100.0, 0.0))?;
/// graph.add_point(2, (100.0, 100.0))?;
/// graph.connect(0, 1)?;
/// graph.connect_one_way(1, 2)?;
/// let route = graph.find_path(0, 2)?;
/// assert_eq!((route.ids(), route.cost()), (&[0, 1, 2].map(PointId)[..], Some(200.0)));
/// assert_eq!(graph.find_path(2, 0)?.cost(), None);
/// # Ok::<(), gridswarm::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Graph {
    slots: BTreeMap<PointId, Slot>,
    free: Vec<Slot>,
    points: Vec<Waypoint>,
    records: Vec<Record>,
    link_count: u64,
    /// The sum of the links' magnitudes.
    magnitudes: u64,
    /// Counts the edits that can break a path.
    cuts: u64,
    added: u64,
    /// How many enabled points have each weight, by its bits, which order as weights do.
    weights: BTreeMap<u32, usize>,
    enabled: RTree<Indexed>,
}

impl Graph {
    /// A graph with no points.
    pub fn new() -> Self {
        Self::default()
    }

    /// The number of points, disabled ones included.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The id of every point, lowest first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = PointId> {
        self.slots.keys().copied()
    }

    /// Where a point is, or `None` if there is no such point.
    pub fn position(&self, id: impl Into<PointId>) -> Option<Point> {
        self.point(id.into()).map(|point| point.position)
    }

    /// A point's weight, or `None` if there is no such point.
    pub fn weight(&self, id: impl Into<PointId>) -> Option<f32> {
        self.point(id.into()).map(|point| point.weight)
    }

    /// Whether the point exists and is not disabled.
    pub fn is_enabled(&self, id: impl Into<PointId>) -> bool {
        self.point(id.into()).is_some_and(|point| !point.disabled)
    }

    /// Whether a link leads from one point to the other, disabled or not.
    pub fn is_linked(&self, from: impl Into<PointId>, to: impl Into<PointId>) -> bool {
        let ends = self.slots.get(&from.into()).zip(self.slots.get(&to.into()));
        ends.is_some_and(|(&from, &to)| self.place(&self.points[from.index()].leaving, to).is_ok())
    }

    /// The points that links lead to from this one, lowest id first.
    pub fn links(&self, from: impl Into<PointId>) -> impl Iterator<Item = PointId> {
        let leaving = self.point(from.into()).into_iter().flat_map(|point| &point.leaving);
        leaving.map(|&slot| self.id(slot))
    }

    /// The enabled point nearest to `position`, if any is enabled. Ties go to the one that was
    /// added first.
    pub fn closest_point(&self, position: impl Into<Point>) -> Result<Option<PointId>, Error> {
        let position: [f64; 2] = position.into().in_range()?.into();
        let mut nearest = self.enabled.nearest_neighbor_iter_with_distance_2(position).peekable();
        let least = nearest.peek().map(|&(_, distance)| distance);
        let tied = nearest.take_while(|&(_, distance)| Some(distance) == least);
        Ok(tied.map(|(point, _)| point.data).min().map(|(_, id)| id))
    }

    /// A number that stays the same for as long as no path can have broken.
    pub(crate) fn cuts(&self) -> u64 {
        self.cuts
    }

    fn id(&self, slot: Slot) -> PointId {
        self.records[slot.index()].id
    }

    fn slot(&self, id: PointId) -> Result<Slot, Error> {
        self.slots.get(&id).copied().ok_or(Error::UnknownPoint(id))
    }

    fn point(&self, id: PointId) -> Option<&Waypoint> {
        self.slots.get(&id).map(|slot| &self.points[slot.index()])
    }

    /// No link that can be taken costs less than its length times this.
    fn least_weight(&self) -> f32 {
        self.weights.keys().next().map_or(0.0, |&bits| f32::from_bits(bits))
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph").field("points", &self.len()).finish_non_exhaustive()
    }
}
