//! Finding the maps and scenarios under some paths.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::Analysis;
use crate::formats::{FormatError, FormatErrorKind, MapFormat, Scenario};

/// The files under some paths, each once, however many ways lead to it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The scenarios as they were found, and then the maps that have none, in order of path.
    pub entries: Vec<Entry>,
    /// What could not be searched or opened.
    pub problems: Vec<FormatError>,
}

/// A scenario with its map, a scenario that has no map file, or a map that has no scenario.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The `.scen` file.
    pub scenario: Option<PathBuf>,
    /// The map, by the same path in every entry that has it.
    pub map: Option<PathBuf>,
}

impl Entry {
    /// An entry of these files, such as one that another process found.
    pub fn new(scenario: Option<PathBuf>, map: Option<PathBuf>) -> Self {
        Self { scenario, map }
    }
}

impl Analysis {
    /// Finds the files that are given, the maps and scenarios under the folders that are given, and
    /// the maps that the scenarios name. Hidden files and folders are passed over.
    pub fn find(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Dataset {
        let (mut files, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        paths.into_iter().for_each(|root| self.walk(root.as_ref(), &mut files, &mut problems));
        files.retain(|file| seen.insert(identity(file)));
        let (scenarios, maps): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_extension(file, "scen"));

        let mut maps: HashMap<_, _> = maps.into_iter().map(|map| (identity(&map), map)).collect();
        let mut entries = Vec::new();
        for path in scenarios {
            match Scenario::open(&path, &self.map_options).and_then(|file| file.map_path()) {
                Ok(map) => {
                    let map = map.map(|map| maps.entry(identity(&map)).or_insert(map).clone());
                    entries.push(Entry::new(Some(path), map));
                }
                Err(error) => problems.push(error),
            }
        }
        let named: HashSet<_> = entries.iter().flat_map(|entry| &entry.map).collect();
        let mut lone: Vec<_> = maps.into_values().filter(|map| !named.contains(map)).collect();
        lone.sort_unstable();
        entries.extend(lone.into_iter().map(|map| Entry::new(None, Some(map))));
        Dataset { entries, problems }
    }

    fn walk(&self, root: &Path, files: &mut Vec<PathBuf>, problems: &mut Vec<FormatError>) {
        let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let mut is_empty = true;
        for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => continue,
                Ok(entry) if entry.depth() > 0 && !self.takes(entry.path()) => continue,
                Ok(entry) => files.push(entry.into_path()),
                // A link back to a folder above leads to nothing new.
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
                    problems.push(FormatError::from(cause).in_file(&path));
                }
            }
            is_empty = false;
        }
        if is_empty {
            let maps = if self.all_formats { "map" } else { ".map, .png, .tmx" };
            let cause = FormatErrorKind::Unsupported(format!("no {maps} or .scen file is here"));
            problems.push(FormatError::from(cause).in_file(root));
        }
    }

    /// Whether a file that lies in a folder is wanted. Most `.json` files are no maps.
    fn takes(&self, file: &Path) -> bool {
        ["map", "png", "tmx", "scen"].iter().any(|extension| has_extension(file, extension))
            || (self.all_formats && MapFormat::of(file).is_some() && !has_extension(file, "json"))
    }
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The same for every path to a file through its folder. A link to a map counts as another map,
/// since its legend lies beside the link.
fn identity(file: &Path) -> PathBuf {
    let folder = fs::canonicalize(Path::new(".").join(file.parent().unwrap_or(file)));
    folder.ok().zip(file.file_name()).map_or(file.to_owned(), |(folder, name)| folder.join(name))
}
