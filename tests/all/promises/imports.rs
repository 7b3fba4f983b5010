//! Imports point one way, in the order that `docs/architecture.md` gives.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// Each module's row in the table, from the top.
fn rows() -> BTreeMap<&'static str, usize> {
    let page = include_str!("../../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| Module |")).skip(2);
    let firsts = table.map_while(|line| line.split('|').nth(1)).enumerate();
    firsts
        .flat_map(|(row, names)| names.split('`').skip(1).step_by(2).map(move |name| (name, row)))
        .collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// The module that a path from the crate's root begins with.
fn module(path: &str) -> &str {
    let end = path.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    if path.starts_with("search::grid") {
        "search::grid"
    } else {
        &path[..end.unwrap_or(path.len())]
    }
}

#[test]
fn each_module_imports_only_from_the_rows_below_it() {
    let (rows, root, mut imports) = (rows(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), 0);
    for file in sources(&root) {
        let parts: Vec<_> =
            file.strip_prefix(&root).unwrap().iter().map(|part| part.to_string_lossy()).collect();
        let path = parts.join("::");
        let importer = module(&path);
        if !path.ends_with(".rs")
            || path.ends_with("tests.rs")
            || ["lib", "main", "cli"].contains(&importer)
        {
            continue;
        }
        let row = rows.get(importer).unwrap_or_else(|| panic!("the table lacks {importer}"));
        let text = fs::read_to_string(&file).unwrap();
        let code = text
            .lines()
            .take_while(|line| *line != "mod tests {")
            .filter(|line| !line.trim_start().starts_with("//"));
        for imported in code.flat_map(|line| line.split("crate::").skip(1)).map(module) {
            if let Some(below) = rows.get(imported).filter(|_| imported != importer) {
                assert!(below > row, "{path} imports {imported}");
                imports += 1;
            }
        }
    }
    assert!(imports > 500, "{imports}");
}

/// The files of the crate that `file`, in `agent`, names with `super::` or `crate::agent::`.
fn agent_imports(file: &Path, root: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(file).unwrap();
    let own = file.parent().unwrap();
    let above = if file.ends_with("mod.rs") { own.parent().unwrap() } else { own };
    let mut imports = Vec::new();
    for (prefix, folder) in [("use super::", above), ("use crate::agent::", root)] {
        for statement in text.split(prefix).skip(1).map(|rest| rest.split(';').next().unwrap()) {
            let names = statement
                .strip_prefix('{')
                .map_or(vec![statement], |list| list.split(',').collect());
            let named = names.into_iter().map(|name| folder.join(module(name.trim())));
            imports.extend(named.flat_map(|path| [path.with_extension("rs"), path.join("mod.rs")]));
        }
    }
    // A folder's own file stands for all that is in it.
    imports
        .extend(sources(own).into_iter().filter(|inner| file.ends_with("mod.rs") && inner != file));
    imports.retain(|path| path.is_file());
    imports
}

#[test]
fn the_files_of_the_agents_import_in_no_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/agent");
    let mut left: BTreeMap<_, _> = sources(&root)
        .into_iter()
        .map(|file| (file.clone(), agent_imports(&file, &root)))
        .collect();
    assert!(left.values().map(Vec::len).sum::<usize>() > 150);
    while let Some(file) =
        left.keys().find(|&file| left[file].iter().all(|import| !left.contains_key(import)))
    {
        left.remove(&file.clone());
    }
    assert!(left.is_empty(), "{left:#?}");
}
