//! Opening a map, and the tilesets and templates that it names once they are needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::document::{Map, Object, Template, Tileset};
use super::tile::{ID_BITS, TileRef};
use super::xml;
use crate::formats::MapOptions;
use crate::formats::error::{FormatError, malformed};
use crate::formats::lines::read_text;
use crate::formats::xml::{Element, parse};

const MAX_FILE_MIB: u64 = 256;

/// Reads each file once.
pub(super) struct Files<'a> {
    options: &'a MapOptions,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Rc<Template>>,
}

impl<'a> Files<'a> {
    pub fn new(options: &'a MapOptions) -> Self {
        Self { options, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub fn map(&self, path: &Path) -> Result<Map, FormatError> {
        self.read(path, "map", xml::map)
    }

    /// The tile with the global id `gid`, among the `tilesets` that the file at `owner` holds or names.
    pub fn tile(
        &mut self,
        owner: &Path,
        tilesets: &[Rc<Tileset>],
        gid: u32,
    ) -> Result<Option<TileRef>, FormatError> {
        let before = tilesets.iter().filter(|set| set.firstgid <= gid & ID_BITS);
        let Some(mut set) = before.max_by_key(|set| set.firstgid) else { return Ok(None) };
        let id = (gid & ID_BITS) - set.firstgid;
        if let Some(source) = &set.source {
            let path = beside(owner, source);
            if !self.tilesets.contains_key(&path) {
                let tileset = self.read(needed(&path, "tileset")?, "tileset", xml::tileset)?;
                self.tilesets.insert(path.clone(), Rc::new(tileset));
            }
            set = &self.tilesets[&path];
        }
        Ok(Some(TileRef::new(Rc::clone(set), id, gid)))
    }

    /// An object of the map at `path` with what its template adds, and its tile if it has one.
    pub fn complete(
        &mut self,
        path: &Path,
        map: &Map,
        own: &Object,
    ) -> Result<(Object, Option<TileRef>), FormatError> {
        let gid = |object: &Object| object.gid.filter(|&gid| gid != 0);
        let mut tile = gid(own).map_or(Ok(None), |gid| self.tile(path, &map.tilesets, gid))?;
        let Some(source) = &own.template else { return Ok((own.clone(), tile)) };
        let path = beside(path, source);
        if !self.templates.contains_key(&path) {
            let template = self.read(needed(&path, "template")?, "template", xml::template)?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        let template = Rc::clone(&self.templates[&path]);
        if let (None, Some(gid)) = (&tile, gid(&template.object)) {
            tile = self.tile(&path, template.tileset.as_slice(), gid)?;
        }
        Ok((own.over(&template.object), tile))
    }

    /// Those that have been read.
    pub fn tilesets(&self) -> impl Iterator<Item = &Tileset> {
        self.tilesets.values().map(|set| &**set)
    }

    fn read<T: DeserializeOwned>(
        &self,
        path: &Path,
        kind: &str,
        from_xml: fn(Element) -> Result<T, FormatError>,
    ) -> Result<T, FormatError> {
        let extension = path.extension().unwrap_or_default();
        let text = read_text(path, self.options, MAX_FILE_MIB)?;
        if ["json", "tmj", "tsj", "tj"].iter().any(|one| extension.eq_ignore_ascii_case(one)) {
            let refusal = |error| malformed!("this is no Tiled {kind} in JSON: {error}");
            return serde_json::from_str(&text).map_err(|error| refusal(error).in_file(path));
        }
        let read = |root: Element| match root.name() == kind {
            true => from_xml(root),
            false => Err(malformed!("this is no Tiled {kind}: it must open with <{kind}>").into()),
        };
        parse(&text, read).map_err(|error| error.in_file(path))
    }
}

fn beside(owner: &Path, source: &str) -> PathBuf {
    owner.with_file_name(source.replace('\\', "/"))
}

fn needed<'p>(path: &'p Path, kind: &str) -> Result<&'p Path, FormatError> {
    let missing =
        || malformed!("the {kind} {} is needed, and was not found", path.display()).into();
    Some(path).filter(|path| path.is_file()).ok_or_else(missing)
}
