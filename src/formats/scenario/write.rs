//! Writing scenarios.

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use super::{Query, ScenarioStep};

/// Writes a version 1 scenario for the map file `map_name`, whose width and height are `size`.
///
/// Lengths get 8 decimals. The format has no way to tell a path that costs nothing from no path.
pub fn write_scenario(
    mut out: impl Write,
    map_name: &str,
    size: (u32, u32),
    queries: impl IntoIterator<Item = Query>,
) -> io::Result<()> {
    check_name(map_name)?;
    writeln!(out, "version 1")?;
    for query in queries {
        let (start, goal, length) = (query.start(), query.goal(), length(&query)?.unwrap_or(0.0));
        write!(out, "{}\t{map_name}\t{}\t{}\t", query.bucket(), size.0, size.1)?;
        writeln!(out, "{}\t{}\t{}\t{}\t{length:.8}", start.x, start.y, goal.x, goal.y)?;
    }
    out.flush()
}

/// Writes a version 2 scenario to `out`, and to `patch_out` the file that it calls `patch_name`.
///
/// Patches that share their cells are stored once.
pub fn write_dynamic_scenario(
    mut out: impl Write,
    mut patch_out: impl Write,
    patch_name: &str,
    size: (u32, u32),
    steps: impl IntoIterator<Item = ScenarioStep>,
) -> io::Result<()> {
    check_name(patch_name)?;
    writeln!(out, "version 2\nheight {}\nwidth {}", size.1, size.0)?;
    writeln!(out, "cost 1 octile\npatch {patch_name}\ncommands")?;
    let (mut stored, mut ids) = (Vec::new(), HashMap::new());
    for step in steps {
        match step {
            ScenarioStep::Query(query) => {
                let (start, goal) = (query.start(), query.goal());
                write!(out, "Q {} {} {} {} {} ", query.bucket(), start.x, start.y, goal.x, goal.y)?;
                match length(&query)? {
                    Some(length) => writeln!(out, "{length:.8}")?,
                    None => writeln!(out, "-1")?,
                }
            }
            ScenarioStep::Patch(patch) => {
                let id = ids.entry(Arc::as_ptr(&patch.cells)).or_insert_with(|| {
                    stored.push(patch.cells.clone());
                    stored.len() - 1
                });
                writeln!(out, "P {} {id} {} {}", patch.bucket, patch.origin.x, patch.origin.y)?;
            }
        }
    }
    writeln!(patch_out, "type patch\npatches {}", stored.len())?;
    for (id, cells) in stored.iter().enumerate() {
        write!(patch_out, "patch {id}\n{}", fmt::from_fn(|f| cells.write_rows(f)))?;
    }
    out.flush().and(patch_out.flush())
}

fn length(query: &Query) -> io::Result<Option<f64>> {
    match query.published().map(|published| published.length()) {
        Some(length @ (None | Some(0.0..=f64::MAX))) => Ok(length),
        _ => Err(invalid(format!("the query from {} has no length to write", query.start()))),
    }
}

/// Refuses a file name that would not be read back as it is.
fn check_name(name: &str) -> io::Result<()> {
    if name.is_empty() || name.trim() != name || name.contains(char::is_control) {
        return Err(invalid(format!("a scenario cannot name the file {name:?}")));
    }
    Ok(())
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}
