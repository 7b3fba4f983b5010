//! A graph's stored form.

use serde::{Deserialize, Serialize};

use super::Graph;
use crate::error::{Error, SnapshotError};
use crate::geometry::Point;
use crate::ids::PointId;
use crate::snapshot::{self, Kind, ensure};
use crate::sorting::sort_by_number;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    /// In the order of adding, which settles ties for the closest point.
    points: Vec<StoredPoint>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredPoint {
    id: PointId,
    position: Point,
    weight: f32,
    enabled: bool,
    links: Vec<PointId>,
}

/// Saving, for a player who rejoins.
impl Graph {
    /// The graph as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        snapshot::seal(Kind::Graph, &self.stored())
    }

    /// The graph that was saved, which gives the same paths and closest points.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let stored: Stored = snapshot::open(Kind::Graph, bytes)?.decode()?;
        let senseless = SnapshotError::Malformed("a point or a link makes no sense");
        let graph = Self::from_points(&stored.points).map_err(|_| senseless)?;
        ensure(graph.len() == stored.points.len(), "two points have one id")?;
        Ok(graph)
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&self.stored())
    }

    fn stored(&self) -> Stored {
        let mut slots: Vec<_> = self.slots.values().copied().collect();
        sort_by_number(&mut slots, |slot| self.records[slot.index()].rank);
        let points = slots.into_iter().map(|slot| {
            let (id, point) = (self.id(slot), &self.points[slot.index()]);
            let (position, weight, enabled) = (point.position, point.weight, !point.disabled);
            StoredPoint { id, position, weight, enabled, links: self.links(id).collect() }
        });
        Stored { points: points.collect() }
    }

    fn from_points(points: &[StoredPoint]) -> Result<Self, Error> {
        let mut graph = Self::new();
        for point in points {
            graph.add_weighted_point(point.id, point.position, point.weight)?;
            if !point.enabled {
                graph.set_enabled(point.id, false)?;
            }
        }
        for point in points {
            point.links.iter().try_for_each(|&to| graph.connect_one_way(point.id, to))?;
        }
        Ok(graph)
    }
}
