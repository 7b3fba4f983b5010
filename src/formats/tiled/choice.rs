//! Which layers, tiles and objects the options choose as solid.

use std::collections::{BTreeSet, HashSet};

use super::document::{Tileset, Traits};
use super::sheets::Sheet;
use super::tile::{ID_BITS, TileRef};
use crate::formats::MapOptions;
use crate::formats::error::{FormatErrorKind, malformed};
use crate::sorting::inserted;

/// It notes what it is shown, since a name that matches nothing would leave walls open.
pub(super) struct Choice<'a> {
    options: &'a MapOptions,
    properties: HashSet<String>,
    classes: HashSet<String>,
}

impl<'a> Choice<'a> {
    pub fn new(sheets: &[Sheet], options: &'a MapOptions) -> Result<Self, FormatErrorKind> {
        let names = || sheets.iter().flat_map(Sheet::names);
        let unknown = options.solid_layers.iter().find(|&name| !names().any(|own| own == name));
        let classes = sheets.iter().flat_map(Sheet::classes).map(str::to_owned).collect();
        let choice = Self { options, properties: HashSet::new(), classes };
        let is_empty = options.solid_layers.is_empty() && options.solid_tiles.is_empty();
        if unknown.is_some() || (is_empty && !choice.needs_details()) {
            let mut seen = HashSet::new();
            let layers = names().filter(|&name| seen.insert(name)).map(str::to_owned).collect();
            return Err(FormatErrorKind::SolidLayer { given: unknown.cloned(), layers });
        }
        Ok(choice)
    }

    /// Whether it goes by what only tilesets and templates say.
    pub fn needs_details(&self) -> bool {
        let MapOptions { solid_properties, solid_classes, solid_shapes, .. } = self.options;
        !solid_properties.is_empty() || !solid_classes.is_empty() || *solid_shapes
    }

    pub fn takes_sheet(&self, sheet: &Sheet) -> bool {
        sheet.names().any(|name| has(&self.options.solid_layers, name))
            || sheet.classes().any(|class| has(&self.options.solid_classes, class))
    }

    pub fn takes_id(&self, gid: u32) -> bool {
        self.options.solid_tiles.iter().any(|range| range.contains(&(gid & ID_BITS)))
    }

    /// Whether an object with its `own` traits is solid, or a tile, which has none besides.
    pub fn takes(&mut self, own: &Traits, tile: Option<&TileRef>) -> bool {
        let Traits { class, properties } = own.over(&tile.map(TileRef::traits).unwrap_or_default());
        let is_solid = has(&self.options.solid_classes, &class)
            || properties
                .iter()
                .any(|(name, is_set)| *is_set && has(&self.options.solid_properties, name));
        self.classes.insert(class);
        self.properties.extend(properties.into_iter().map(|(name, _)| name));
        is_solid
    }

    pub fn takes_shapes(&self, tile: &TileRef) -> bool {
        self.options.solid_shapes && !tile.collision_shapes().is_empty()
    }

    /// Refuses an option that matches nothing that was shown, and no tile of `tilesets`.
    pub fn finish<'t>(
        mut self,
        tilesets: impl Iterator<Item = &'t Tileset>,
    ) -> Result<(), FormatErrorKind> {
        let mut has_shapes = false;
        for tile in tilesets.flat_map(|set| &set.tiles) {
            self.takes(&tile.traits, None);
            has_shapes |= !tile.objectgroup.objects.is_empty();
        }
        for (what, wanted, found) in [
            ("property", &self.options.solid_properties, &self.properties),
            ("class", &self.options.solid_classes, &self.classes),
        ] {
            if let Some(name) = wanted.iter().find(|&name| !found.contains(name)) {
                let found: BTreeSet<_> = inserted(found.iter().filter(|name| !name.is_empty()));
                let found = Vec::from_iter(found);
                return Err(malformed!(
                    "nothing in the map has the {what} {name:?}; there are {found:?}"
                ));
            }
        }
        match self.options.solid_shapes && !has_shapes {
            true => Err(malformed!("no tile of the map's tilesets has a collision shape")),
            false => Ok(()),
        }
    }
}

fn has(names: &[String], name: &str) -> bool {
    names.iter().any(|own| own == name)
}
