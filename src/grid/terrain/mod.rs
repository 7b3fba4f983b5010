//! What a grid may hold besides tiles and layers: cost maps, heights and links. A grid that has none
//! of them allocates nothing here.

mod cost_maps;
mod heights;
mod links;

use std::sync::Arc;

pub use self::cost_maps::CostMapId;
pub(crate) use self::cost_maps::{CostMap, Payment};
pub(crate) use self::links::Links;
pub use self::links::{Link, LinkKindId};
use crate::error::Error;
use crate::geometry::Rect;
use crate::raster::{Frame, ValuePlane, ensure_memory};

#[derive(Clone, Debug, Default)]
pub(crate) struct Terrain {
    pub cost_maps: Vec<CostMap>,
    /// It exists only once some height differs from 0.
    pub heights: Option<ValuePlane>,
    /// The names of all kinds but the default one.
    pub link_kinds: Vec<Arc<str>>,
    pub links: Links,
}

impl Terrain {
    /// The same cost maps and kinds of link over `frame`, with nothing in them.
    pub fn blank_like(&self, frame: Frame) -> Self {
        let cost_maps = self.cost_maps.iter().map(|map| map.blank_like(frame)).collect();
        Self { cost_maps, link_kinds: self.link_kinds.clone(), ..Self::default() }
    }

    pub fn memory(&self) -> usize {
        let planes = self.cost_maps.iter().map(|map| &map.values).chain(&self.heights);
        planes.map(ValuePlane::memory).sum::<usize>() + self.links.memory()
    }
}

/// What a caller gives for the cells of a rectangle.
#[derive(Clone, Copy)]
pub(crate) enum Values<'a> {
    Same(f32),
    /// One for each cell, row by row.
    Each(&'a [f32]),
}

/// The numbers that a plane may hold.
struct Allowed {
    /// Whether they may be below 0 too, by as much as above.
    signed: bool,
    most: f32,
    refusal: fn(f32) -> Error,
}

impl Values<'_> {
    /// Writes the part of `rect` that is inside `frame`, and says whether a value changed. An error
    /// changes nothing.
    fn write(
        self,
        allowed: &Allowed,
        plane: &mut ValuePlane,
        frame: Frame,
        rect: Rect,
    ) -> Result<bool, Error> {
        let least = if allowed.signed { -allowed.most } else { 0.0 };
        let checked = |value: f32| match (least..=allowed.most).contains(&value) {
            true => Ok(value + 0.0),
            false => Err((allowed.refusal)(value)),
        };
        let span = frame.clip(frame.span(rect));
        let room = |plane: &ValuePlane| {
            let bytes = span.area() * size_of::<f32>() as u64;
            ensure_memory(bytes.saturating_sub(plane.memory() as u64))
        };
        match self {
            Self::Same(value) => {
                let value = checked(value)?;
                room(plane).map(|()| plane.fill(span, value))
            }
            Self::Each(values) if values.len() as u64 != rect.area() => {
                Err(Error::ValueCount { given: values.len(), cells: rect.area() })
            }
            Self::Each(values) => {
                let cleaned: Vec<f32>;
                let values = if allowed.holds_as_they_are(values) {
                    values
                } else {
                    cleaned = values.iter().copied().map(checked).collect::<Result<_, _>>()?;
                    &cleaned
                };
                room(plane).map(|()| plane.copy_part(span, rect, values))
            }
        }
    }
}

impl Allowed {
    /// Whether all are in range and none is −0. It compares bits, without a branch, so that it
    /// becomes vector code: a whole map is checked faster than it is copied.
    fn holds_as_they_are(&self, values: &[f32]) -> bool {
        const NEGATIVE_ZERO: u32 = 1 << 31;
        let (magnitude, most) = (u32::MAX >> u32::from(self.signed), self.most.to_bits());
        crate::cpu::with_best_instructions(
            #[inline(always)]
            || {
                let bits = values.iter().map(|value| value.to_bits());
                let (greatest, nearest) = bits.fold((0, u32::MAX), |(greatest, nearest), bits| {
                    (greatest.max(bits & magnitude), nearest.min(bits ^ NEGATIVE_ZERO))
                });
                greatest <= most && nearest != 0
            },
        )
    }
}
