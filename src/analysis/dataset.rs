//! Finding the maps and scenarios under some paths.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::{DirEntry, WalkDir};

use super::Analysis;
use super::family::{family, folder_of};
use crate::formats::{FormatError, FormatErrorKind, MapFormat, Scenario};

/// The files under some paths, each once, however many ways lead to it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Dataset {
    /// The scenarios as they were found, and then the maps that have none, in order of path.
    pub entries: Vec<Entry>,
    /// What could not be searched or opened.
    pub problems: Vec<FormatError>,
    /// The pictures that were passed over, as they only show a map beside them.
    pub previews: Vec<PathBuf>,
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
    /// the maps that the scenarios name, which may be any of those found. Hidden files and folders
    /// are passed over, as are previews.
    pub fn find(&self, paths: impl IntoIterator<Item: AsRef<Path>>) -> Dataset {
        let (mut files, mut problems, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let roots: Vec<_> = paths.into_iter().map(|root| root.as_ref().to_owned()).collect();
        roots.iter().for_each(|root| self.walk(root, &mut files, &mut problems));
        files.retain(|file| seen.insert(identity(file)));
        let (scenarios, maps): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_extension(file, "scen"));

        let mut maps: HashMap<_, _> = maps.into_iter().map(|map| (identity(&map), map)).collect();
        let mut entries = Vec::new();
        for path in scenarios {
            let map = Scenario::open(&path, &self.map_options).and_then(|file| file.map_path());
            match map.or_else(|error| elsewhere(&path, error, &maps).map(Some)) {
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
        let given: HashSet<_> = roots.iter().map(|root| identity(root)).collect();
        let mut folders = HashMap::new();
        let is_unwanted =
            |map: &mut PathBuf| !given.contains(&identity(map)) && is_preview(map, &mut folders);
        let previews = lone.extract_if(.., is_unwanted).collect();
        entries.extend(lone.into_iter().map(|map| Entry::new(None, Some(map))));
        Dataset { entries, problems, previews }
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

    /// Whether a file that lies in a folder is wanted.
    fn takes(&self, file: &Path) -> bool {
        ["map", "png", "tmx", "scen"].iter().any(|extension| has_extension(file, extension))
            || (self.all_formats && is_surely_map(file))
    }
}

/// The one of `maps` that a scenario means, if `error` says that it is not where the rows say: of
/// those with its name, the one whose folders agree most with the rows', and then the one of its family.
fn elsewhere(
    scenario: &Path,
    error: FormatError,
    maps: &HashMap<PathBuf, PathBuf>,
) -> Result<PathBuf, FormatError> {
    let FormatErrorKind::MapNotFound(tried) = error.kind() else { return Err(error) };
    // The last path tried is the rows' own.
    let Some(named) = tried.last() else { return Err(error) };
    let own_family = family([scenario]);
    let namesakes = maps.iter().filter(|(whole, _)| whole.file_name() == named.file_name());
    let fit = |whole: &Path| (shared_ending(whole, named), family([whole]) == own_family);
    let mut fits: Vec<_> = namesakes.map(|(whole, map)| (fit(whole), map)).collect();
    fits.sort_unstable();
    match fits[..] {
        [] => Err(error),
        [.., (fit, one), (best, other)] if fit == best => {
            let (one, other) = (one.display(), other.display());
            let cause = format!("its map could be {one} or {other}; analyze their folders apart");
            Err(FormatError::from(FormatErrorKind::Unsupported(cause)).in_file(scenario))
        }
        [.., (_, map)] => Ok(map.clone()),
    }
}

/// How many names two paths have in common at their ends.
pub fn shared_ending(one: &Path, other: &Path) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

/// Whether a picture is named after a map of another format in its folder, or stands beside one under
/// a name such as `preview`. `folders` keeps those maps' names.
fn is_preview(file: &Path, folders: &mut HashMap<PathBuf, Vec<String>>) -> bool {
    const WORDS: [&str; 5] = ["preview", "thumb", "thumbnail", "minimap", "screenshot"];
    let is_picture =
        |file: &Path| matches!(MapFormat::of(file), Some(MapFormat::Png | MapFormat::Pgm));
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    if !is_picture(file) {
        return false;
    }
    let maps = folders.entry(folder_of(file)).or_insert_with_key(|folder| {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        files
            .filter(|file| is_surely_map(file) && !is_picture(file))
            .map(|file| stem(&file))
            .collect()
    });
    let name = stem(file);
    let is_named_after = |map: &String| {
        name.strip_prefix(map).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let says_so =
        name.split(|letter: char| !letter.is_alphabetic()).any(|word| WORDS.contains(&word));
    maps.iter().any(is_named_after) || (says_so && !maps.is_empty())
}

/// Most JSON and CSV files are no maps.
fn is_surely_map(file: &Path) -> bool {
    MapFormat::of(file).is_some()
        && !["json", "csv", "tsv"].iter().any(|other| has_extension(file, other))
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The same for every path to a file through its folder. A link to a map counts as another map,
/// since its legend lies beside the link.
fn identity(file: &Path) -> PathBuf {
    file.file_name().map_or(file.to_owned(), |name| folder_of(file).join(name))
}
