//! Short names for files, in tables and on the page.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use gridswarm::analysis::Value;

use crate::cli::text::printable;

/// Each file's own name, with as many of its folders as it takes to tell it from the others.
pub struct ShortNames {
    /// How many of the files end in each run of folders and a name.
    endings: HashMap<PathBuf, usize>,
}

impl ShortNames {
    pub fn of<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Self {
        let mut counts = HashMap::new();
        for path in paths.collect::<BTreeSet<_>>() {
            endings(path).for_each(|ending| *counts.entry(ending).or_default() += 1);
        }
        Self { endings: counts }
    }

    pub fn get(&self, path: &Value) -> String {
        let path = PathBuf::from(path.to_string());
        let short = endings(&path).find(|ending| self.endings.get(ending) == Some(&1));
        printable(&short.as_ref().unwrap_or(&path).to_string_lossy()).into_owned()
    }
}

/// From the shortest up.
fn endings(path: &Path) -> impl Iterator<Item = PathBuf> {
    (0..path.components().count()).rev().map(|skipped| path.components().skip(skipped).collect())
}
