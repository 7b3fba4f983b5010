//! Finding agents by where they are.

use super::Agents;
use crate::crowd::{Bins, Disc, Vector};
use crate::geometry::Point;
use crate::ids::AgentId;

/// The side of a bin, in cells.
const BIN_CELLS: f64 = 4.0;

/// Where the agents stood when it was made.
#[derive(Clone, Debug, Default)]
pub(super) struct Whereabouts {
    ids: Vec<AgentId>,
    bins: Bins,
}

impl Agents {
    /// The agents whose body, or whose position if they have none, is at most `distance` from
    /// `point`, nearest first. The first call after agents have moved sorts them into bins, and
    /// later calls take time only for those nearby.
    pub fn near(&self, point: impl Into<Point>, distance: f64) -> Vec<AgentId> {
        let Whereabouts { ids, bins } = self.whereabouts.get_or_init(|| {
            let discs = self.all.values().map(|agent| {
                Disc::new(Vector::new(agent.position.x, agent.position.y), agent.options.radius)
            });
            let mut bins = Bins::default();
            bins.fill(BIN_CELLS * self.layout.widest_cell(), &discs.collect::<Vec<_>>());
            Whereabouts { ids: self.all.keys().copied().collect(), bins }
        });
        let (Point { x, y }, mut found) = (point.into(), Vec::new());
        let point = Vector::new(x, y);
        if distance >= 0.0 {
            bins.visit_near(point, distance, |disc| {
                found.push((disc.centre.distance(point) - disc.radius, ids[disc.index as usize]));
            });
        }
        found.sort_unstable_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
        found.into_iter().map(|(_, id)| id).collect()
    }
}
