//! What a snapshot holds of an index besides its basis.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::choose::UNITS;
use super::flood::{Call, Flood};
use super::jumps::OpenedPatches;
use super::landmarks::Lane;
use super::mend::{QUICK_VISITS, Repair};
use super::{Basis, Design, FAR, LANES, Landmarks, MoverIndex, Present, Room, StoredJumps};
use crate::block::{EdgeId, Line, STRIDE, Side, Tiling};
use crate::raster::Pos;

/// A mended lane follows from its landmarks and the basis. One under repair is stored whole, so
/// that a restored peer finishes it on the same call.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredLandmarks {
    design: Design,
    units: f32,
    lanes: Vec<StoredLane>,
    /// If there are hub labels, how many entries they have. They follow from the basis.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    labels: Option<u32>,
    /// If jumps are stored, where the basis has changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    jumps: Option<OpenedPatches>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLane {
    /// Columns and rows, counted from the grid's top-left cell.
    landmarks: Vec<(u16, u16)>,
    repair: Option<StoredRepair>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRepair {
    calls: Vec<(Call, bool)>,
    visits: u32,
    /// The top and then the left edge of each block, row by row.
    edges: Vec<Line>,
}

fn all_edges(tiling: Tiling) -> impl Iterator<Item = EdgeId> {
    tiling.blocks().flat_map(|block| [block.edge(Side::Top), block.edge(Side::Left)])
}

impl StoredLandmarks {
    /// A digest goes without the `edges` of repairs: their calls show how far those have come.
    pub fn of(
        MoverIndex { landmarks: index, jumps, labels }: &MoverIndex,
        with_edges: bool,
    ) -> Self {
        let tiling = Tiling::new(index.basis.frame);
        let lanes = index.lanes.iter().enumerate().map(|(number, lane)| StoredLane {
            landmarks: lane.landmarks.iter().map(|pos| (pos.x() as u16, pos.y() as u16)).collect(),
            repair: lane.repair.as_ref().map(|repair| StoredRepair {
                calls: repair.flood.calls(),
                visits: repair.visits,
                edges: all_edges(tiling)
                    .take_while(|_| with_edges)
                    .map(|edge| index.edges.get(number, edge))
                    .collect(),
            }),
        });
        Self {
            design: index.design,
            units: index.scale.units(),
            lanes: lanes.collect(),
            labels: labels.as_ref().map(|labels| labels.len() as u32),
            jumps: jumps.as_ref().map(|jumps| jumps.stale.opened.clone()),
        }
    }

    pub fn lanes(&self) -> usize {
        self.lanes.len()
    }

    /// Measures the index again, on the current rayon pool, unless it makes no sense on `basis`.
    pub fn restore(&self, basis: Basis, present: Present) -> Option<MoverIndex> {
        let (tiling, count) = (Tiling::new(basis.frame), self.lanes.len());
        ((1..=LANES).contains(&count)
            && count == self.design.lanes()
            && UNITS.contains(&self.units))
        .then_some(())?;
        let landmark = |&(x, y): &(u16, u16)| {
            Some(Pos::new(x.into(), y.into()))
                .filter(|&pos| basis.stand.get(pos) && pos.y() % STRIDE == 0)
        };
        let lane = |stored: &StoredLane| {
            Some(Lane {
                landmarks: stored.landmarks.iter().map(landmark).collect::<Option<_>>()?,
                repair: None,
            })
        };
        let lanes = self.lanes.iter().map(lane).collect::<Option<_>>()?;
        let mut index = Landmarks::unmeasured(basis, self.design, self.units, lanes);
        // No search reads the rows of a lane under repair, and they end as these are.
        index.remeasure();
        for (number, lane) in self.lanes.iter().enumerate() {
            let Some(StoredRepair { calls, visits, edges }) = &lane.repair else { continue };
            let in_range = edges.as_flattened().iter().all(|&units| units <= FAR);
            (in_range && edges.len() == all_edges(tiling).count() && *visits <= QUICK_VISITS)
                .then_some(())?;
            for (edge, line) in all_edges(tiling).zip(edges) {
                if index.edges.get(number, edge) != *line {
                    index.edges.set(number, edge, line);
                }
            }
            let flood = Flood::resume(tiling, calls)?;
            index.lanes[number].repair = Some(Arc::new(Repair { flood, visits: *visits }));
        }
        let jumps = self
            .jumps
            .as_ref()
            .and_then(|opened| StoredJumps::restore(&index.basis, present, opened));
        let mut index = MoverIndex { landmarks: index, jumps, labels: None };
        self.labels.into_iter().for_each(|entries| index.label(Room::Known(entries as usize)));
        Some(index)
    }
}
