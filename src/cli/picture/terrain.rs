//! The colours of a map's own cells.

use gridswarm::{Cell, Grid, LayerId, Tile};

use super::relief::Relief;
use super::{Colour, KeyEntry};

const HEAVIEST: Colour = Colour::hex(0xb09a68);
const LIGHTEST: Colour = Colour::hex(0xbfe6e6);
const WALL: Colour = Colour::hex(0x3b3d45);
/// The solid symbols of Moving AI maps that stand for trees and water.
const LANDSCAPE: [(&str, &str, Colour); 2] =
    [("T", "trees", Colour::hex(0x4c7f55)), ("W", "water", Colour::hex(0x6394c7))];

/// Colours a grid's cells: dark if solid, the browner the heavier, and the paler the higher.
pub struct Terrain<'a> {
    grid: &'a Grid,
    /// Those that have a solid cell.
    landscape: Vec<(LayerId, &'static str, Colour)>,
    /// Of the open cells' weights, and 1.
    lightest: f32,
    heaviest: f32,
    relief: Option<Relief>,
}

impl<'a> Terrain<'a> {
    /// What its colours stand for on any map.
    pub const PALETTE: [(Colour, &'static str); 6] = [
        (Colour::GROUND, "open"),
        (HEAVIEST, "the map's heaviest ground"),
        (LIGHTEST, "lighter than 1"),
        (WALL, "solid"),
        (LANDSCAPE[0].2, LANDSCAPE[0].1),
        (LANDSCAPE[1].2, LANDSCAPE[1].1),
    ];

    pub fn of(grid: &'a Grid) -> Self {
        let tiles = grid.bounds().cells().filter_map(|cell| grid.tile(cell));
        let (lightest, heaviest) = (tiles.filter(|tile| !tile.solid))
            .fold((1.0, 1.0), |(low, high), tile| (tile.weight.min(low), tile.weight.max(high)));
        let shown = |(symbol, name, colour)| {
            let layer = grid.layer(symbol)?;
            let is_shown = |cell| grid.in_layer(layer, cell) && grid.is_solid(cell);
            grid.bounds().cells().any(is_shown).then_some((layer, name, colour))
        };
        let landscape = LANDSCAPE.into_iter().filter_map(shown).collect();
        Self { grid, landscape, lightest, heaviest, relief: Relief::of(grid) }
    }

    pub fn colour(&self, cell: Cell) -> Colour {
        match self.grid.tile(cell).unwrap_or(Tile::SOLID) {
            Tile { solid: true, .. } => (self.landscape.iter())
                .find(|&&(layer, ..)| self.grid.in_layer(layer, cell))
                .map_or(WALL, |&(.., colour)| colour),
            Tile { weight, .. } => match &self.relief {
                Some(relief) => {
                    let ground = self.ground(relief.colour(self.grid.height(cell)), weight);
                    relief.shade(self.grid, cell, ground)
                }
                None => self.ground(Colour::GROUND, weight),
            },
        }
    }

    fn ground(&self, plain: Colour, weight: f32) -> Colour {
        if weight <= 1.0 {
            plain.towards(LIGHTEST, (1.0 - weight).sqrt())
        } else {
            plain.towards(HEAVIEST, weight.log(self.heaviest.max(2.0)))
        }
    }

    pub fn key(&self) -> Vec<KeyEntry> {
        let open =
            self.relief.as_ref().map_or(KeyEntry::swatch(Colour::GROUND, "open"), Relief::key);
        let mut key = vec![open, KeyEntry::swatch(WALL, "solid")];
        key.extend(self.landscape.iter().map(|&(_, name, colour)| KeyEntry::swatch(colour, name)));
        if self.lightest < self.heaviest {
            let (low, high) = (f64::from(self.lightest), f64::from(self.heaviest));
            // The middle of the bar is a weight of 1 if there are weights on both sides of that.
            let middle = match (low < 1.0, high > 1.0) {
                (true, true) => 1.0,
                (true, false) => low.midpoint(high),
                (false, _) => high.sqrt(),
            };
            let weight = |share: f64| match share {
                ..0.5 => low + (middle - low) * 2.0 * share,
                _ => middle * (high / middle).powf(2.0 * share - 1.0),
            };
            key.push(KeyEntry::bar("weight", weight, |weight| {
                self.ground(Colour::GROUND, weight as f32)
            }));
        }
        key
    }
}
