//! The stored form of a grid's cost maps, heights and links.

use serde::{Deserialize, Serialize};

use super::plane::{Packer, StoredPlane};
use super::{Purpose, ensure};
use crate::error::SnapshotError;
use crate::grid::{Cells, Link, Values};
use crate::raster::ValuePlane;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredTerrain<'a> {
    #[serde(borrow)]
    cost_maps: Vec<(&'a str, StoredPlane<'a>)>,
    heights: Option<StoredPlane<'a>>,
    /// All but the default one.
    link_kinds: Vec<&'a str>,
    /// A digest has none, and takes a hash of them beside this.
    links: Vec<Link>,
}

impl<'a> StoredTerrain<'a> {
    pub fn of(cells: &'a Cells, packer: Packer) -> Self {
        let (terrain, cost_maps) = (&cells.terrain, cells.terrain.cost_maps.iter());
        Self {
            cost_maps: cost_maps.map(|map| (&*map.name, packer.values(&map.values))).collect(),
            heights: terrain.heights.as_ref().map(|heights| packer.values(heights)),
            link_kinds: terrain.link_kinds.iter().map(|name| &**name).collect(),
            links: cells.links().take_while(|_| packer.purpose == Purpose::Snapshot).collect(),
        }
    }

    /// Adds all this to `cells`, which have no terrain.
    pub fn restore(&self, cells: &mut Cells) -> Result<(), SnapshotError> {
        let frame = cells.frame;
        for (index, (name, plane)) in self.cost_maps.iter().enumerate() {
            let map = cells.add_cost_map(name).ok().filter(|map| usize::from(map.index) == index);
            let map = map.ok_or(SnapshotError::Malformed("a cost map makes no sense"))?;
            plane.values(frame, "a cost is out of range or not a number", &mut |span, costs| {
                cells.write_costs(map, frame.rect(span), Values::Each(costs)).is_ok()
            })?;
        }
        if let Some(plane) = &self.heights {
            cells.terrain.heights = Some(ValuePlane::zeros(frame));
            plane.values(
                frame,
                "a height is out of range or not a number",
                &mut |span, heights| {
                    cells.write_heights(frame.rect(span), Values::Each(heights)).is_ok()
                },
            )?;
        }
        for (index, name) in self.link_kinds.iter().enumerate() {
            let added = cells.terrain.add_link_kind(name).is_ok();
            let is_new = added && cells.terrain.link_kinds.len() > index;
            ensure(is_new, "a kind of link makes no sense")?;
        }
        ensure(self.links.iter().all(|&link| cells.add_link(link).is_ok()), "a link makes no sense")
    }
}
