//! The maps and queries that benches run on.

use std::path::{Path, PathBuf};
use std::{env, fs};

use gridswarm::formats::{MapOptions, Scenario, ScenarioStep};
use gridswarm::{Cell, Grid, MoverId, Request};

/// About how many of a scenario's queries are used.
const QUERIES: usize = 500;

pub struct Case {
    pub name: String,
    pub map: PathBuf,
    pub grid: Grid,
    /// Starts and goals that are connected, spread evenly over the scenario.
    pub queries: Vec<(Cell, Cell)>,
}

impl Case {
    pub fn requests(&self) -> Vec<Request<'static>> {
        requests(&self.queries)
    }
}

pub fn requests(queries: &[(Cell, Cell)]) -> Vec<Request<'static>> {
    queries.iter().map(|&(start, goal)| Request::new(start, goal)).collect()
}

/// Every static scenario under the folder `GRIDSWARM_DATASETS` (by default `datasets`), or those
/// whose maps `GRIDSWARM_MAPS` lists by name, with commas between.
pub fn cases() -> impl Iterator<Item = Case> {
    let folder = env::var_os("GRIDSWARM_DATASETS").map_or_else(|| "datasets".into(), PathBuf::from);
    let wanted = env::var("GRIDSWARM_MAPS").ok();
    let mut files = scenarios(&folder);
    files.sort();
    files.into_iter().filter_map(move |path| {
        let name = path.file_name()?.to_str()?.split('.').next()?;
        let listed =
            wanted.as_ref().is_none_or(|names| names.split(',').any(|wanted| wanted == name));
        listed.then(|| load(name, &path)).flatten()
    })
}

fn scenarios(folder: &Path) -> Vec<PathBuf> {
    let entries =
        fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    (entries.map(|entry| entry.expect("a readable folder").path()))
        .flat_map(|path| if path.is_dir() { scenarios(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "scen"))
        .collect()
}

fn load(name: &str, path: &Path) -> Option<Case> {
    let scenario = Scenario::open(path, &MapOptions::new()).expect("a scenario");
    let (map, grid) = (scenario.map_path().expect("its map")?, scenario.grid().expect("its map"));
    let all: Vec<_> = scenario
        .filter_map(|step| match step.expect("a row") {
            ScenarioStep::Query(query) => Some((query.start(), query.goal())),
            _ => None,
        })
        .filter(|&(start, goal)| grid.connected(MoverId::DEFAULT, start, goal))
        .collect();
    let queries = all.iter().copied().step_by((all.len() / QUERIES).max(1)).collect();
    Some(Case { name: name.to_owned(), map, grid, queries })
}
