//! Colours, and which one a cell's terrain has.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use gridswarm::{Cell, Grid, LayerId, Tile};

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Colour([u8; 3]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(rgb: u32) -> Self {
        let [_, channels @ ..] = rgb.to_be_bytes();
        Self(channels)
    }

    /// One of a round of colours that are easy to tell apart.
    pub fn distinct(index: usize) -> Self {
        const ROUND: [u32; 8] =
            [0xd1342f, 0x1f66c1, 0x12936a, 0x8e3fc2, 0xe08a00, 0xd6409f, 0x0e9db5, 0x7a5230];
        Self::hex(ROUND[index % ROUND.len()])
    }

    /// A mix that is all `other` at a `share` of 1.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// The colour at `share` of the way through two or more `stops`.
    pub fn along(stops: &[Self], share: f32) -> Self {
        let place = share * (stops.len() - 1) as f32;
        let stop = (place as usize).min(stops.len() - 2);
        stops[stop].towards(stops[stop + 1], place - stop as f32)
    }

    pub(super) fn mean(colours: impl Iterator<Item = Self>) -> Self {
        let (sums, count) = colours.fold(([0_u32; 3], 0), |(sums, count), colour| {
            (std::array::from_fn(|channel| sums[channel] + u32::from(colour.0[channel])), count + 1)
        });
        Self(sums.map(|sum| (sum / u32::max(count, 1)) as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("#")?;
        self.0.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}

const GROUND: Colour = Colour::hex(0xf3efe0);
const HEAVIEST: Colour = Colour::hex(0xb09a68);
const LIGHTEST: Colour = Colour::hex(0xbfe6e6);
const WALL: Colour = Colour::hex(0x3b3d45);
/// The solid symbols of Moving AI maps that stand for trees and water.
const LANDSCAPE: [(&str, Colour); 2] = [("T", Colour::hex(0x4c7f55)), ("W", Colour::hex(0x6394c7))];

/// Colours a grid's cells: dark if solid, and the browner the heavier.
pub struct Terrain<'a> {
    grid: &'a Grid,
    landscape: Vec<(LayerId, Colour)>,
    heaviest: f32,
}

impl<'a> Terrain<'a> {
    pub fn of(grid: &'a Grid) -> Self {
        let tiles = grid.bounds().cells().filter_map(|cell| grid.tile(cell));
        let heaviest = tiles.filter(|tile| !tile.solid).map(|tile| tile.weight).fold(2.0, f32::max);
        let layer = |&(name, colour): &(&str, Colour)| Some((grid.layer(name)?, colour));
        Self { grid, landscape: LANDSCAPE.iter().filter_map(layer).collect(), heaviest }
    }

    pub fn colour(&self, cell: Cell) -> Colour {
        match self.grid.tile(cell).unwrap_or(Tile::SOLID) {
            Tile { solid: true, .. } => (self.landscape.iter())
                .find(|&&(layer, _)| self.grid.in_layer(layer, cell))
                .map_or(WALL, |&(_, colour)| colour),
            Tile { weight: weight @ ..=1.0, .. } => GROUND.towards(LIGHTEST, (1.0 - weight).sqrt()),
            Tile { weight, .. } => GROUND.towards(HEAVIEST, weight.log(self.heaviest)),
        }
    }
}
