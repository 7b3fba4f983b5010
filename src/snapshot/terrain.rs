//! The stored form of a grid's cost maps, heights and links.

use serde::{Deserialize, Serialize};

use super::ensure;
use super::grid::Bytes;
use crate::error::SnapshotError;
use crate::grid::{Cells, Grid, Link, Revision, Values};
use crate::raster::ValuePlane;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredTerrain<'a> {
    #[serde(borrow)]
    cost_maps: Vec<(&'a str, Bytes<'a>)>,
    heights: Option<Bytes<'a>>,
    /// All but the default one.
    link_kinds: Vec<&'a str>,
    links: Vec<Link>,
}

impl<'a> StoredTerrain<'a> {
    pub fn of(grid: &'a Grid) -> Self {
        let Cells { frame, terrain, .. } = grid.cells();
        let plane = |values| Bytes::of_weights(*frame, values);
        Self {
            cost_maps: terrain
                .cost_maps
                .iter()
                .map(|map| (&*map.name, plane(&map.values)))
                .collect(),
            heights: terrain.heights.as_ref().map(plane),
            link_kinds: terrain.link_kinds.iter().map(|name| &**name).collect(),
            links: grid.links().collect(),
        }
    }

    /// Adds all this to `cells`, which have no terrain and are at `revision`.
    pub fn restore(&self, cells: &mut Cells, revision: Revision) -> Result<(), SnapshotError> {
        let frame = cells.frame;
        for (place, (name, values)) in self.cost_maps.iter().enumerate() {
            let values = values.values(frame)?;
            let map = cells.add_cost_map(name).ok().filter(|map| usize::from(map.index) == place);
            let written = map.map(|map| cells.write_costs(map, frame.0, Values::Each(&values)));
            ensure(matches!(written, Some(Ok(_))), "a cost map makes no sense")?;
            cells.terrain.cost_maps[place].revision = revision;
        }
        if let Some(heights) = &self.heights {
            cells.terrain.heights = Some(ValuePlane::zeros(frame));
            let written = cells.write_heights(frame.0, Values::Each(&heights.values(frame)?));
            ensure(written.is_ok(), "a height is out of range or not a number")?;
        }
        for (place, name) in self.link_kinds.iter().enumerate() {
            let added = cells.terrain.add_link_kind(name).is_ok();
            ensure(
                added && cells.terrain.link_kinds.len() > place,
                "a kind of link makes no sense",
            )?;
        }
        ensure(self.links.iter().all(|&link| cells.add_link(link).is_ok()), "a link makes no sense")
    }
}
