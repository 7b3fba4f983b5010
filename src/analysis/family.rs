//! The family that a map or scenario belongs to, by its folder.

use std::fs;
use std::path::{Path, PathBuf};

/// Words for what a folder holds, which say nothing of where that comes from.
const KINDS: [&str; 6] = ["map", "maps", "scen", "scens", "scenario", "scenarios"];

/// The name of the first of the files' folders that has more than such a word, or else of the
/// nearest above the first file. So `dao`, `dao-scen` and `dao/maps` all give `dao`.
pub fn family<'a>(files: impl IntoIterator<Item = &'a Path>) -> String {
    let folders: Vec<_> = files.into_iter().map(folder_of).collect();
    let above = folders.iter().take(1).flat_map(|folder| folder.ancestors());
    let names = folders.iter().map(|folder| &**folder).chain(above).filter_map(Path::file_name);
    let is_kind = |word: &str| KINDS.iter().any(|kind| word.eq_ignore_ascii_case(kind));
    let mut names = names.map(|name| name.to_string_lossy()).filter(|name| !is_kind(name));
    let name = names.next().unwrap_or_default();
    name.rsplit_once(['-', '_'])
        .filter(|(_, last)| is_kind(last))
        .map_or(&*name, |parts| parts.0)
        .to_owned()
}

/// The folder that holds `file`, by a path that is the same however `file` was reached.
pub fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(file));
    fs::canonicalize(&folder).unwrap_or(folder)
}
