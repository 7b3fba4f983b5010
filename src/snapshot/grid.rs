//! A grid's stored form: its cells and what its index was built from, and nothing derived.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::plane::{Packer, StoredPlane};
use super::terrain::StoredTerrain;
use super::{Kind, MAX_COUNT, Purpose, ensure};
use crate::error::{Error, SnapshotError};
use crate::geometry::Rect;
use crate::grid::{Cells, Grid, Layer, LoadedArea, Mover, Revision, Weights, open_cells};
use crate::index::{Design, LANES, StoredLandmarks};
use crate::limits::{MAX_LAYERS, MAX_MOVERS, MAX_WEIGHT};
use crate::raster::{Frame, ValuePlane, ensure_memory};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stored<'a> {
    bounds: Rect,
    revision: Revision,
    #[serde(borrow)]
    solid: StoredPlane<'a>,
    /// The distinct planes of weights, which the cells and the indexes mostly share.
    weight_planes: Vec<StoredPlane<'a>>,
    weights: Option<PlaneNumber>,
    layers: Vec<(&'a str, StoredPlane<'a>)>,
    movers: Vec<(Cow<'a, Mover>, Option<Basis<'a>>)>,
    /// For a grid of a chunked world, the loaded cells and their rim.
    loaded: Option<(StoredPlane<'a>, Vec<Rect>)>,
    terrain: StoredTerrain<'a>,
    /// The last edit to anything but a cost map, then to each layer and each cost map. Without
    /// any, all are `revision`.
    #[serde(default)]
    last_edits: Vec<Revision>,
}

/// A place in [`Stored::weight_planes`].
#[derive(Clone, Copy, Serialize, Deserialize)]
struct PlaneNumber(u8);

/// What one mover's landmarks were measured on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Basis<'a> {
    #[serde(borrow)]
    stand: StoredPlane<'a>,
    weights: Option<PlaneNumber>,
    lanes: u8,
    /// Format 1 has none, and they are chosen anew.
    landmarks: Option<StoredLandmarks>,
    steep: Option<[StoredPlane<'a>; 8]>,
}

fn weights(stored: &StoredPlane, frame: Frame, most: f32) -> Result<ValuePlane, SnapshotError> {
    let mut plane = ValuePlane::ones(frame);
    stored.values(frame, "a weight is out of range or not a number", &mut |span, weights| {
        plane.copy_from(span, weights);
        weights.iter().all(|&weight| weight <= most && weight.is_sign_positive())
    })?;
    Ok(plane)
}

/// Saving, for a player who rejoins.
impl Grid {
    /// The grid as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        super::seal(Kind::Grid, &Stored::of(self, Purpose::Snapshot))
    }

    /// The grid that was saved: it has the same ids and revision, and gives the same answers. An
    /// index that was in use is built again, on the current rayon pool. The record of edits is not
    /// kept, so [`changes_since`](Self::changes_since) an earlier revision covers the whole grid.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut opened = super::open(Kind::Grid, bytes)?;
        let stored = opened.decode::<Stored>()?;
        // Each mover derives some 20 bits a cell, and each stored plane is copied twice.
        let (plane, movers) = (
            stored.solid.ensure_all_bits(Frame(stored.bounds))?,
            stored.movers.len().min(MAX_MOVERS),
        );
        ensure_memory(2 * bytes.len() as u64 + 24 * plane * movers as u64)?;
        stored.restore()
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare. It is cheap enough
    /// for every tick: it reads only the sectors that were edited since the last one.
    pub fn digest(&self) -> u64 {
        super::digest(&(Stored::of(self, Purpose::Digest), self.cells().terrain.links.digest()))
    }
}

impl<'a> Stored<'a> {
    /// Cells alone, as a grid that was made of them and never edited.
    pub fn of_cells(cells: &'a Cells, purpose: Purpose) -> Self {
        let (packer, layers) = (Packer { frame: cells.frame, purpose }, cells.layers.iter());
        Self {
            bounds: cells.frame.0,
            revision: Revision::default(),
            solid: packer.all_bits(&cells.solid),
            weight_planes: cells.weights.iter().map(|weights| packer.values(weights)).collect(),
            weights: cells.weights.as_ref().map(|_| PlaneNumber(0)),
            layers: layers.map(|layer| (&*layer.name, packer.bits(layer.cells.plane()))).collect(),
            movers: vec![(Cow::Owned(Mover::new()), None)],
            loaded: None,
            terrain: StoredTerrain::of(cells, packer),
            last_edits: Vec::new(),
        }
    }

    fn of(grid: &'a Grid, purpose: Purpose) -> Self {
        let (cells, mut stored) = (grid.cells(), Self::of_cells(grid.cells(), purpose));
        let (packer, planes) = (Packer { frame: cells.frame, purpose }, &mut stored.weight_planes);
        let mut number = |weights: &Weights| {
            let plane = packer.values(weights.as_ref()?);
            let index = planes.iter().position(|other| *other == plane).unwrap_or_else(|| {
                planes.push(plane);
                planes.len() - 1
            });
            Some(PlaneNumber(index as u8))
        };
        let movers = grid.mover_maps().iter().map(|mover_map| {
            let basis = mover_map.index.as_ref().map(|index| {
                let (stand, weights) =
                    (packer.bits(&index.basis().stand), number(&index.basis().weights));
                let steep = index
                    .basis()
                    .steep
                    .as_ref()
                    .map(|all| all.each_ref().map(|it| packer.bits(it)));
                let landmarks = StoredLandmarks::of(index, purpose == Purpose::Snapshot);
                Basis {
                    stand,
                    weights,
                    lanes: landmarks.lanes() as u8,
                    landmarks: Some(landmarks),
                    steep,
                }
            });
            (Cow::Borrowed(&*mover_map.mover), basis)
        });
        let movers = movers.collect();
        let loaded = grid.loaded_area().map(|loaded| {
            let rim = loaded.rim.iter().map(|&span| cells.frame.rect(span));
            (packer.bits(&loaded.loaded), rim.collect())
        });
        let last_edits = std::iter::once(grid.ground_revision)
            .chain(cells.layers.iter().map(|layer| layer.revision))
            .chain(cells.terrain.cost_maps.iter().map(|map| map.revision))
            .map(|edit| edit.min(grid.revision()));
        Self {
            revision: grid.revision(),
            movers,
            loaded,
            last_edits: last_edits.collect(),
            ..stored
        }
    }

    pub fn restore(&self) -> Result<Grid, Error> {
        let frame = Frame(self.bounds);
        ensure(self.revision.0 <= MAX_COUNT, "the revision is too large")?;
        ensure(
            self.last_edits.iter().all(|&edit| edit <= self.revision),
            "an edit is yet to come",
        )?;
        ensure(self.layers.len() <= MAX_LAYERS, "there are too many layers")?;
        ensure((1..=MAX_MOVERS).contains(&self.movers.len()), "the count of movers is wrong")?;
        ensure(self.weight_planes.len() <= 1 + MAX_MOVERS, "there are too many planes of weights")?;
        // Nothing of the size that is claimed is allocated before bytes are seen to fill it.
        self.solid.ensure_all_bits(frame)?;
        let open = open_cells(self.bounds)
            .map_err(|_| SnapshotError::Malformed("no grid has its bounds"))?;
        // Only an index's weights are multiplied by a mover's costs.
        let is_own = |index| self.weights.is_some_and(|own| usize::from(own.0) == index);
        let planes = self.weight_planes.iter().enumerate().map(|(index, plane)| {
            weights(plane, frame, if is_own(index) { MAX_WEIGHT } else { f32::MAX })
        });
        let planes = planes.collect::<Result<Vec<_>, _>>()?;
        let plane = |number: Option<PlaneNumber>| {
            let found = number.map(|number| planes.get(usize::from(number.0)).cloned());
            let missing = SnapshotError::Malformed("a plane of weights is missing");
            found.map(|plane| plane.ok_or(missing)).transpose()
        };
        let mut cells =
            Cells { solid: self.solid.bits(frame)?, weights: plane(self.weights)?, ..open };
        for (index, (name, bits)) in self.layers.iter().enumerate() {
            let taken = cells.layers.iter().any(|layer| *layer.name == **name);
            ensure(!taken, "two layers have one name")?;
            let bits = bits.bits(frame)?;
            cells.layers.push_mut(Layer::new(index, name, frame)).edit(frame.all(), |plane| {
                *plane = bits;
                true
            });
        }
        self.terrain.restore(&mut cells)?;
        let mut last_edits = self.last_edits.iter().copied();
        let mut last_edit = || last_edits.next().unwrap_or(self.revision);
        let ground_revision = last_edit();
        cells.layers.iter_mut().for_each(|layer| layer.revision = last_edit());
        cells.terrain.cost_maps.iter_mut().for_each(|map| map.revision = last_edit());
        let mut grid = Grid::try_from_cells(cells, self.revision)?;
        grid.ground_revision = ground_revision;
        let aspect = self.movers[0].0.cell_aspect.unwrap_or(1.0);
        ensure(grid.set_cell_aspect(aspect).is_ok(), "the shape of the cells makes no sense")?;
        for (index, (mover, basis)) in self.movers.iter().enumerate() {
            let id = match grid.add_mover(Mover::clone(mover)) {
                Err(error @ Error::OutOfMemory { .. }) => return Err(error),
                id => id,
            };
            ensure(id.is_ok_and(|id| usize::from(id.index) == index), "a mover makes no sense")?;
            let Some(Basis { stand, weights, lanes, landmarks, steep }) = basis else { continue };
            let (mover_map, lanes) = (&grid.mover_maps()[index], usize::from(*lanes));
            ensure((1..=LANES).contains(&lanes), "the count of landmarks is wrong")?;
            let mut basis = mover_map.basis_of(frame, stand.bits(frame)?, plane(*weights)?);
            let steep = steep.iter().flatten().map(|plane| plane.bits(frame));
            basis.steep = steep.collect::<Result<Vec<_>, _>>()?.try_into().ok();
            let present = mover_map.planes.present(mover_map.weights(grid.cells()));
            let holds = basis.shortcuts(frame.all(), present).is_empty()
                && !(basis.charges_mean && basis.steep.is_some());
            ensure(holds, "the index is not true of the cells")?;
            let landmarks = match landmarks {
                Some(stored) => stored
                    .restore(basis, present)
                    .ok_or(SnapshotError::Malformed("the landmarks make no sense"))?,
                None => {
                    let design = Design::new(mover_map.index_kind(&basis), lanes);
                    mover_map.build_index(basis, design)
                }
            };
            grid.set_index(index, landmarks);
        }
        if let Some((loaded, rim)) = &self.loaded {
            let rim: Vec<_> = rim.iter().map(|&rect| frame.span(rect)).collect();
            let inside = rim.iter().all(|&span| !span.is_empty() && frame.clip(span) == span);
            ensure(inside, "the rim of the loaded cells is outside the grid")?;
            *grid.loaded_area_mut() = LoadedArea { loaded: loaded.bits(frame)?, rim };
        }
        Ok(grid)
    }
}
