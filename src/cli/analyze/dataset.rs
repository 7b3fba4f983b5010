//! Finding the maps and scenarios under some paths.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Error, anyhow};
use gridswarm::formats::{Scenario, ScenarioStep};
use walkdir::{DirEntry, WalkDir};

use crate::cli::files::has_extension;
use crate::cli::map_args::MapArgs;

const EXTENSIONS: [&str; 4] = ["map", "png", "tmx", "scen"];

/// Each file once, however many ways lead to it.
pub struct Dataset {
    /// In order of path. The maps that scenarios name are among them.
    pub maps: Vec<PathBuf>,
    pub scenarios: Vec<ScenarioFile>,
}

pub struct ScenarioFile {
    pub path: PathBuf,
    /// As it stands in `Dataset::maps`. A dynamic scenario has none.
    pub map: Option<PathBuf>,
}

impl ScenarioFile {
    /// How many queries it has, or 0 if it cannot be read.
    pub fn queries(&self, map_args: &MapArgs) -> u64 {
        let count = |count, step| Ok(count + u64::from(matches!(step?, ScenarioStep::Query(_))));
        (Scenario::open(&self.path, &map_args.options()))
            .and_then(|mut scenario| scenario.try_fold(0, count))
            .unwrap_or(0)
    }
}

impl Dataset {
    pub fn find(roots: &[PathBuf], map_args: &MapArgs, mut problem: impl FnMut(Error)) -> Self {
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for root in roots {
            walk(root, &mut files, &mut problem);
        }
        files.retain(|file| seen.insert(identity(file)));
        let (scenario_paths, maps): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| has_extension(file, &["scen"]));

        let mut maps: HashMap<_, _> = maps.into_iter().map(|map| (identity(&map), map)).collect();
        let (options, mut scenarios) = (map_args.options(), Vec::new());
        for path in scenario_paths {
            match Scenario::open(&path, &options).and_then(|scenario| scenario.map_path()) {
                Ok(map) => {
                    let map = map.map(|map| maps.entry(identity(&map)).or_insert(map).clone());
                    scenarios.push(ScenarioFile { path, map });
                }
                // Bare, since the advice on a missing map names a flag of `solve`.
                Err(error) => problem(anyhow!("{error}")),
            }
        }
        let mut maps: Vec<_> = maps.into_values().collect();
        maps.sort_unstable();
        Self { maps, scenarios }
    }
}

fn walk(root: &Path, files: &mut Vec<PathBuf>, problem: &mut impl FnMut(Error)) {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut is_empty = true;
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        match entry {
            Ok(entry) if !entry.file_type().is_file() => continue,
            Ok(entry) if entry.depth() > 0 && !has_extension(entry.path(), &EXTENSIONS) => continue,
            Ok(entry) => files.push(entry.into_path()),
            Err(error) => match (error.path(), error.io_error()) {
                (Some(path), Some(cause)) => problem(anyhow!("{}: {cause}", path.display())),
                // A link back to a folder above leads to nothing new.
                _ if error.loop_ancestor().is_some() => continue,
                _ => problem(anyhow!("{}: {error}", root.display())),
            },
        }
        is_empty = false;
    }
    if is_empty {
        problem(anyhow!("{}: no .map, .png, .tmx or .scen file is here", root.display()));
    }
}

/// The same for every path to a file through its folder. A link to a map counts as another map,
/// since its legend lies beside the link.
fn identity(file: &Path) -> PathBuf {
    let folder = fs::canonicalize(Path::new(".").join(file.parent().unwrap_or(file)));
    folder.ok().zip(file.file_name()).map_or(file.to_owned(), |(folder, name)| folder.join(name))
}
