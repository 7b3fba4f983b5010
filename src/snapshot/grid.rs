//! A grid's stored form: its cells and what its index was built from, and nothing derived.

use std::borrow::Cow;

use serde::{Deserialize, Serialize, Serializer};

use super::terrain::StoredTerrain;
use super::{Kind, MAX_COUNT, ensure};
use crate::error::{Error, SnapshotError};
use crate::geometry::Rect;
use crate::grid::{Cells, Grid, Layer, LoadedArea, Mover, Revision, Weights, open_cells};
use crate::index::{Design, LANES, StoredLandmarks};
use crate::limits::{MAX_LAYERS, MAX_MOVERS, MAX_WEIGHT};
use crate::raster::{BitPlane, Frame, ValuePlane, ensure_memory};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stored<'a> {
    bounds: Rect,
    revision: Revision,
    #[serde(borrow)]
    solid: Bytes<'a>,
    /// The distinct planes of weights, which the cells and the indexes mostly share.
    weight_planes: Vec<Bytes<'a>>,
    weights: Option<PlaneNumber>,
    layers: Vec<(&'a str, Bytes<'a>)>,
    movers: Vec<(Cow<'a, Mover>, Option<Basis<'a>>)>,
    /// For a grid of a chunked world, the loaded cells and their rim.
    loaded: Option<(Bytes<'a>, Vec<Rect>)>,
    terrain: StoredTerrain<'a>,
}

/// A place in [`Stored::weight_planes`].
#[derive(Clone, Copy, Serialize, Deserialize)]
struct PlaneNumber(u8);

/// What one mover's landmarks were measured on.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Basis<'a> {
    #[serde(borrow)]
    stand: Bytes<'a>,
    weights: Option<PlaneNumber>,
    lanes: u8,
    /// Format 1 has none, and they are chosen anew.
    landmarks: Option<StoredLandmarks>,
    steep: Option<[Bytes<'a>; 8]>,
}

/// A plane, written and read in one piece.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Bytes<'a>(#[serde(borrow, serialize_with = "whole")] Cow<'a, [u8]>);

fn whole<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

impl<'a> Bytes<'a> {
    fn of_bits(plane: &BitPlane) -> Self {
        Self(plane.to_bytes().into())
    }

    pub fn of_weights(frame: Frame, weights: &ValuePlane) -> Self {
        let mut words = Vec::with_capacity(frame.cell_count());
        weights
            .rows()
            .for_each(|part| words.extend(part.iter().map(|weight| weight.to_le_bytes())));
        Self(words.into_flattened().into())
    }

    fn bits(&self, frame: Frame) -> Result<BitPlane, SnapshotError> {
        BitPlane::from_bytes(frame, &self.0).ok_or(MISFIT)
    }

    /// Its numbers, as yet unchecked.
    pub fn values(&self, frame: Frame) -> Result<Vec<f32>, SnapshotError> {
        let (words, []) = self.0.as_chunks() else { return Err(MISFIT) };
        if words.len() != frame.cell_count() {
            return Err(MISFIT);
        }
        Ok(words.iter().map(|&word| f32::from_le_bytes(word)).collect())
    }

    fn weights(&self, frame: Frame) -> Result<ValuePlane, SnapshotError> {
        let weights = self.values(frame)?;
        let sound = |weight: &f32| weight.is_finite() && weight.is_sign_positive();
        ensure(weights.iter().all(sound), "a weight is negative or not a number")?;
        let mut plane = ValuePlane::ones(frame);
        plane.copy_from(frame.all(), &weights);
        Ok(plane)
    }
}

const MISFIT: SnapshotError = SnapshotError::Malformed("a plane does not fit the grid");

/// Saving, for a player who rejoins.
impl Grid {
    /// The grid as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        super::seal(Kind::Grid, &Stored::of(self))
    }

    /// The grid that was saved: it has the same ids and revision, and gives the same answers. An
    /// index that was in use is built again, on the current rayon pool. The record of edits is not
    /// kept, so [`changes_since`](Self::changes_since) an earlier revision covers the whole grid.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        let mut opened = super::open(Kind::Grid, bytes)?;
        let stored = opened.decode::<Stored>()?;
        // Each mover derives some 20 bits a cell, and each stored plane is copied twice.
        let (plane, movers) = (stored.solid.0.len() as u64, stored.movers.len().min(MAX_MOVERS));
        ensure_memory(2 * bytes.len() as u64 + 24 * plane * movers as u64)?;
        stored.restore()
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare. It reads each plane
    /// once.
    pub fn digest(&self) -> u64 {
        super::digest(&Stored::of(self))
    }
}

impl<'a> Stored<'a> {
    pub fn of(grid: &'a Grid) -> Self {
        let (cells, mut weight_planes) = (grid.cells(), Vec::<Bytes>::new());
        let mut number = |weights: &'a Weights| {
            let plane = Bytes::of_weights(cells.frame, weights.as_ref()?);
            let same = |other: &Bytes| *other == plane;
            let place = weight_planes.iter().position(same).unwrap_or_else(|| {
                weight_planes.push(plane);
                weight_planes.len() - 1
            });
            Some(PlaneNumber(place as u8))
        };
        let weights = number(&cells.weights);
        let movers = grid.mover_maps().iter().map(|mover_map| {
            let basis = mover_map.index.as_ref().map(|index| {
                let (stand, weights) =
                    (Bytes::of_bits(&index.basis().stand), number(&index.basis().weights));
                let steep =
                    index.basis().steep.as_ref().map(|all| all.each_ref().map(Bytes::of_bits));
                let landmarks = StoredLandmarks::of(index);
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
        let layers = cells.layers.iter();
        Self {
            bounds: grid.bounds(),
            revision: grid.revision(),
            solid: Bytes::of_bits(&cells.solid),
            weights,
            layers: layers
                .map(|layer| (&*layer.name, Bytes::of_bits(layer.cells.plane())))
                .collect(),
            movers: movers.collect(),
            weight_planes,
            terrain: StoredTerrain::of(grid),
            loaded: grid.loaded_area().map(|loaded| {
                let rim = loaded.rim.iter().map(|&span| cells.frame.rect(span));
                (Bytes::of_bits(&loaded.loaded), rim.collect())
            }),
        }
    }

    pub fn restore(&self) -> Result<Grid, Error> {
        let frame = Frame(self.bounds);
        ensure(self.revision.0 <= MAX_COUNT, "the revision is too large")?;
        ensure(self.layers.len() <= MAX_LAYERS, "there are too many layers")?;
        ensure((1..=MAX_MOVERS).contains(&self.movers.len()), "the count of movers is wrong")?;
        // Nothing of the size that is claimed is allocated before bytes are seen to fill it.
        let solid = self.solid.bits(frame)?;
        let open = open_cells(self.bounds)
            .map_err(|_| SnapshotError::Malformed("no grid has its bounds"))?;
        let planes = self.weight_planes.iter().map(|plane| plane.weights(frame));
        let planes = planes.collect::<Result<Vec<_>, _>>()?;
        let plane = |number: Option<PlaneNumber>| {
            let found = number.map(|number| planes.get(usize::from(number.0)).cloned());
            let missing = SnapshotError::Malformed("a plane of weights is missing");
            found.map(|plane| plane.ok_or(missing)).transpose()
        };
        let weights = plane(self.weights)?;
        let in_range =
            weights.iter().flat_map(ValuePlane::rows).flatten().all(|&one| one <= MAX_WEIGHT);
        ensure(in_range, "a weight is too large")?;
        let mut cells = Cells { solid, weights, ..open };
        for (index, (name, bits)) in self.layers.iter().enumerate() {
            let taken = cells.layers.iter().any(|layer| *layer.name == **name);
            ensure(!taken, "two layers have one name")?;
            let (bits, layer) = (bits.bits(frame)?, Layer::new(index, name, frame));
            let layer = cells.layers.push_mut(Layer { revision: self.revision, ..layer });
            layer.edit(frame.all(), |plane| plane.write(frame.all(), |x, y| bits.word(x, y)));
        }
        self.terrain.restore(&mut cells, self.revision)?;
        let mut grid = Grid::try_from_cells(cells, self.revision)?;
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
                    .restore(basis)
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
