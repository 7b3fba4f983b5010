//! Which layers and tiles the options choose as solid.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::document::Map;
use super::files::Files;
use super::sheets::Sheet;
use crate::formats::error::{FormatError, FormatErrorKind};
use crate::formats::{MapOptions, MapWarning};

/// For each sheet, whether it is solid as a whole.
pub(super) fn solid_sheets(
    sheets: &[Sheet],
    path: &Path,
    options: &MapOptions,
) -> Result<Vec<bool>, FormatErrorKind> {
    let refusal = |given: Option<&String>| {
        let mut seen = HashSet::new();
        let names = sheets.iter().flat_map(Sheet::names).filter(|&name| seen.insert(name));
        FormatErrorKind::SolidLayer {
            given: given.cloned(),
            layers: names.map(str::to_owned).collect(),
        }
    };
    if options.solid_layers.is_empty()
        && options.solid_properties.is_empty()
        && options.solid_tiles.is_empty()
    {
        return Err(refusal(None));
    }
    let mut solid = vec![false; sheets.len()];
    let mut passed_over = Vec::new();
    for name in &options.solid_layers {
        let (tiles, objects): (Vec<_>, Vec<_>) = (0..sheets.len())
            .filter(|&index| sheets[index].answers_to(name))
            .partition(|&index| sheets[index].has_tiles());
        let chosen = if tiles.is_empty() { &objects } else { &tiles };
        if chosen.is_empty() {
            return Err(refusal(Some(name)));
        }
        chosen.iter().for_each(|&index| solid[index] = true);
        passed_over.push((name, objects));
    }
    for (name, objects) in passed_over {
        if objects.iter().any(|&index| !solid[index] && !sheets[index].layer.objects.is_empty()) {
            options.warn(path, MapWarning::ObjectsPassedOver(name.clone()));
        }
    }
    Ok(solid)
}

/// The global ids of the map's tiles that are solid in any layer. A tileset's file is opened only
/// if a property is asked for and the map uses one of its tiles.
pub(super) fn solid_ids(
    map: &Map,
    sheets: &[Sheet],
    files: &mut Files,
    path: &Path,
    options: &MapOptions,
) -> Result<BTreeSet<u32>, FormatError> {
    let mut used = BTreeSet::new();
    if !options.solid_tiles.is_empty() || !options.solid_properties.is_empty() {
        used.extend(sheets.iter().flat_map(Sheet::tiles).map(|(_, id)| id));
    }
    let is_listed = |id: &u32| options.solid_tiles.iter().any(|range| range.contains(id));
    let mut solid: BTreeSet<_> = used.iter().copied().filter(is_listed).collect();
    if options.solid_properties.is_empty() {
        return Ok(solid);
    }
    let mut tilesets: Vec<_> = map.tilesets.iter().collect();
    tilesets.sort_by_key(|tileset| tileset.firstgid);
    let mut found = BTreeSet::new();
    for tileset in tilesets.into_iter().rev() {
        let own = used.split_off(&tileset.firstgid);
        if own.is_empty() {
            continue;
        }
        files.with_tileset(path, tileset, |content| {
            for (tile, name) in content.set_properties() {
                let id = tileset.firstgid.saturating_add(tile);
                if own.contains(&id) {
                    found.insert(name.to_owned());
                    solid.extend(
                        options.solid_properties.iter().any(|one| one == name).then_some(id),
                    );
                }
            }
        })?;
    }
    for name in options.solid_properties.iter().filter(|&name| !found.contains(name)) {
        let (name, found) = (name.clone(), found.iter().cloned().collect());
        options.warn(path, MapWarning::PropertyNotFound { name, found });
    }
    Ok(solid)
}
