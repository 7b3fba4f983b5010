//! What one search reads.

use std::sync::Arc;

use crate::error::Invalid;
use crate::grid::{
    Cells, Grid, LayerCells, LayerId, LoadedArea, Mover, MoverId, MoverMap, Passages, Payment,
    Planes, RegionMap, Regions, Revision,
};
use crate::index::{HubLabels, MoverIndex};
use crate::raster::{Frame, Pos, Span, ValuePlane};

/// One mover's ground.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub frame: Frame,
    pub revision: Revision,
    pub mover: &'a Mover,
    pub planes: &'a Planes,
    pub weights: Option<&'a ValuePlane>,
    pub index: Option<&'a MoverIndex>,
    pub regions: &'a Regions,
    pub cells: &'a Cells,
    /// The cost maps that are added to the weights.
    pub pays: &'a [Payment],
    pub loaded: Option<&'a LoadedArea>,
}

impl<'a> View<'a> {
    fn new(
        cells: &'a Cells,
        revision: Revision,
        mover_map: &'a MoverMap,
        loaded: Option<&'a LoadedArea>,
    ) -> Self {
        Self {
            frame: cells.frame,
            revision,
            mover: &mover_map.mover,
            planes: &mover_map.planes,
            weights: mover_map.weights(cells).as_ref(),
            index: mover_map.index.as_deref(),
            regions: &mover_map.regions,
            cells,
            pays: &[],
            loaded,
        }
    }

    /// The regions within which the mover can walk both ways.
    pub fn region_map(&self) -> &'a RegionMap {
        self.regions.get(self.planes)
    }

    /// Its hub labels, unless something but the weights of positions has a say in what a path costs.
    #[inline]
    pub fn hub_labels(&self) -> Option<&'a HubLabels> {
        let is_plain = || {
            self.mover.has_canonical_paths()
                && !(self.has_surcharges() || self.has_links())
                && self.planes.cliffs.is_none()
        };
        self.index?.labels().filter(|_| is_plain())
    }

    /// Whether no region has two weights, so that every shortest path is a cheapest one.
    #[inline]
    pub fn is_even(&self) -> bool {
        self.planes.boundaries.total().uneven == 0
    }

    /// Whether every path of `labels` can be walked: no position has closed since they were built.
    #[inline]
    pub fn is_ground_of(&self, labels: &HubLabels) -> bool {
        self.planes.boundaries.total().open as usize == labels.open_count()
    }

    /// The ways between those regions, if there can be any.
    pub fn passages(&self) -> Option<&'a Passages> {
        let links = || self.links().map(|(from, to, _)| [from, to]);
        (self.has_links() || self.planes.cliffs.is_some())
            .then(|| self.regions.passages(self.planes, links()))
    }

    /// Whether there are so many links and drops that searches do without the passages. Building
    /// those after an edit, and following them for a request, cannot pause.
    pub fn has_too_many_passages(&self) -> bool {
        const MOST: usize = 8192;
        let links = if self.has_links() { self.cells.terrain.links.count() } else { 0 };
        links + self.region_map().exit_count > MOST
    }

    pub fn layer(&self, id: LayerId) -> Result<&'a LayerCells, Invalid> {
        let layer = self.cells.layers.iter().find(|layer| layer.id == id);
        layer.map(|layer| &*layer.cells).ok_or(Invalid::ForeignLayer)
    }

    /// Whether every cell of `span` is inside the grid and loaded.
    pub fn covers(&self, span: Span) -> bool {
        self.frame.clip(span) == span && self.loaded.is_none_or(|loaded| loaded.shows(span))
    }

    #[inline]
    pub fn can_stand(&self, pos: Pos) -> bool {
        self.planes.stand.get(pos)
    }
}

/// A view that outlives edits to its grid, which copy only the planes that it holds.
#[derive(Clone, Debug)]
pub(crate) struct Pinned {
    /// It has only the layers that are read.
    cells: Cells,
    revision: Revision,
    mover_map: MoverMap,
    loaded: Option<Arc<LoadedArea>>,
}

impl Pinned {
    pub fn view(&self) -> View<'_> {
        View::new(&self.cells, self.revision, &self.mover_map, self.loaded.as_deref())
    }
}

impl Grid {
    pub(crate) fn mover_map(&self, mover: MoverId) -> Result<&MoverMap, Invalid> {
        let mover_map = self.mover_maps.get(usize::from(mover.index));
        mover_map.filter(|mover_map| mover_map.id == mover).ok_or(Invalid::ForeignMover)
    }

    pub(crate) fn view(&self, mover: MoverId) -> Result<View<'_>, Invalid> {
        Ok(View::new(&self.cells, self.revision(), self.mover_map(mover)?, self.loaded.as_deref()))
    }

    /// Keeps the present view of `mover`, with `layers` alone.
    pub(crate) fn pin(
        &self,
        mover: MoverId,
        layers: impl IntoIterator<Item = LayerId>,
    ) -> Result<Pinned, Invalid> {
        let mover_map = self.mover_map(mover)?;
        // What the search will ask for is brought up to date first, so that the two share it.
        let view = self.view(mover)?;
        if !view.has_too_many_passages() {
            view.passages();
        }
        let Cells { frame, solid, weights, terrain, .. } = &self.cells;
        let (solid, weights, terrain) = (solid.clone(), weights.clone(), terrain.clone());
        let layers = layers.into_iter().filter_map(|id| self.cells.layer(id).cloned()).collect();
        Ok(Pinned {
            cells: Cells { frame: *frame, solid, weights, layers, terrain },
            revision: self.revision(),
            mover_map: mover_map.clone(),
            loaded: self.loaded.clone(),
        })
    }
}
