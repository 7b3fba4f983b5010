//! Opening a map, and the tilesets and templates that it names once they are needed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::document::{Map, Template, Tileset};
use super::xml;
use crate::formats::MapOptions;
use crate::formats::error::{FormatError, malformed};
use crate::formats::lines::read_text;
use crate::formats::xml::{Element, parse};

const MAX_FILE_MIB: u64 = 256;

/// Reads each file once.
pub(super) struct Files<'a> {
    options: &'a MapOptions,
    tilesets: HashMap<PathBuf, Tileset>,
    templates: HashMap<PathBuf, Rc<Template>>,
}

impl<'a> Files<'a> {
    pub fn new(options: &'a MapOptions) -> Self {
        Self { options, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub fn map(&self, path: &Path) -> Result<Map, FormatError> {
        self.read(path, "map", xml::map)
    }

    /// What `look` sees in a tileset that the file at `owner` holds or names.
    pub fn with_tileset<T>(
        &mut self,
        owner: &Path,
        tileset: &Tileset,
        look: impl FnOnce(&Tileset) -> T,
    ) -> Result<T, FormatError> {
        let Some(source) = &tileset.source else { return Ok(look(tileset)) };
        let path = beside(owner, source, "tileset")?;
        if !self.tilesets.contains_key(&path) {
            let tileset = self.read(&path, "tileset", xml::tileset)?;
            self.tilesets.insert(path.clone(), tileset);
        }
        Ok(look(&self.tilesets[&path]))
    }

    /// The template that the map at `owner` names, and its file.
    pub fn template(
        &mut self,
        owner: &Path,
        source: &str,
    ) -> Result<(Rc<Template>, PathBuf), FormatError> {
        let path = beside(owner, source, "template")?;
        if !self.templates.contains_key(&path) {
            let template = self.read(&path, "template", xml::template)?;
            self.templates.insert(path.clone(), Rc::new(template));
        }
        Ok((Rc::clone(&self.templates[&path]), path))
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

fn beside(owner: &Path, source: &str, kind: &str) -> Result<PathBuf, FormatError> {
    let path = owner.with_file_name(source.replace('\\', "/"));
    if !path.is_file() {
        return Err(malformed!("the {kind} {} is needed, and was not found", path.display()).into());
    }
    Ok(path)
}
