//! Requests and edits as JSON Lines: one object a line.

use std::collections::BTreeMap;
use std::io::{BufRead, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::json_object::{JsonObject, read_value};
use super::{Action, Ask, Band, Defaults, Edit, GoalSpec, Id, Starts, Step, Target, at_line};
use crate::cli::options::{IndexArgs, Options};
use crate::cli::text::excerpt;

/// Room for a goal that lists millions of cells.
const MAX_LINE_BYTES: u64 = 64 << 20;

const CELL: &str = "[x, y] in whole numbers of 32 bits";
const CELLS: &str = "a list of [x, y] in whole numbers of 32 bits";
const RECT: &str = "[x, y, width, height] in whole numbers, with no negative side";
const LAYER: &str = "a layer's name";
const BOOL: &str = "true or false";
const NUMBER: &str = "a number";
const COUNT: &str = "a whole number from 0 up";

const REQUEST_KEYS: &str = "a request takes start or starts, goal, id, corners, algorithm, bound, \
    metric, size, blocked_by, crosses, confined_to, layer_cost, avoid, partial, escape, max_cost, \
    max_work, max_nodes, area and indexed";
const LINE_KINDS: &str = "a line has start or starts with goal, or one of block, open, weigh, \
    mark, unmark and prepare";

pub fn read(
    mut text: impl BufRead,
    path: &Path,
    defaults: &Defaults,
    mut visit: impl FnMut(Step) -> Result<()>,
) -> Result<()> {
    let mut buffer = String::new();
    for line in 1.. {
        buffer.clear();
        let read = (&mut text).take(MAX_LINE_BYTES).read_line(&mut buffer);
        if at_line(read.map_err(Into::into), path, line)? == 0 {
            break;
        }
        if let Some(action) = at_line(action(&buffer, defaults), path, line)? {
            visit(Step { line, action })?;
        }
    }
    Ok(())
}

/// What a line asks for: nothing if it is blank, or says not to prepare.
fn action(line: &str, defaults: &Defaults) -> Result<Option<Action>> {
    ensure!((line.len() as u64) < MAX_LINE_BYTES, "the line is longer than 64 MiB");
    if line.trim().is_empty() {
        return Ok(None);
    }
    let object = JsonObject::parse(line.trim_end())?;
    if ["start", "starts", "goal"].iter().any(|key| object.has(key)) {
        Ok(Some(Action::Ask(ask(object, defaults)?)))
    } else if object.has("prepare") {
        Ok(prepare(object, defaults.index.clone())?.map(Action::Prepare))
    } else {
        Ok(Some(Action::Edit(edit(object)?)))
    }
}

fn ask(mut object: JsonObject, defaults: &Defaults) -> Result<Ask> {
    let starts = (object.take("start", CELL)?, object.take("starts", CELLS)?);
    let goal = object.take::<&RawValue>("goal", "JSON")?;
    let id = object.take::<Option<&RawValue>>("id", "JSON")?.flatten();
    let mut options = defaults.options.clone();
    if !object.is_empty() {
        read_options(&mut object, Arc::make_mut(&mut options))?;
        object.refuse_rest(REQUEST_KEYS)?;
    }
    let starts = match starts {
        (Some(start), None) => Starts::One(start),
        (None, Some(starts)) => Starts::Group(starts),
        _ => bail!("a request needs either `start` or `starts`"),
    };
    let goal = goal_spec(goal.context("a request needs a `goal`")?.get())?;
    let id = id.map(|id| {
        serde_json::from_str(id.get()).map_or_else(|_| Id::Json(id.to_owned()), Id::Text)
    });
    Ok(Ask { starts, goal, options, id, query: None })
}

fn goal_spec(text: &str) -> Result<GoalSpec> {
    if !text.starts_with('{') {
        let cell = read_value(text).map(GoalSpec::Cell);
        return cell
            .with_context(|| format!("`goal` must be {CELL} or an object, not {}", excerpt(text)));
    }
    let mut goal = JsonObject::parse(text)?;
    let targets =
        (goal.take("cells", CELLS)?, goal.take("rect", RECT)?, goal.take("layer", LAYER)?);
    let (min, max) = (goal.take("min", NUMBER)?.flatten(), goal.take("max", NUMBER)?.flatten());
    goal.refuse_rest("a goal takes cells, rect or layer, with min and max")?;
    let target = match targets {
        (Some(cells), None, None) => Target::Cells(cells),
        (None, Some(rect), None) => Target::Rect(rect),
        (None, None, Some(name)) => Target::Layer(name),
        _ => bail!("a goal needs exactly one of `cells`, `rect` and `layer`"),
    };
    Ok(GoalSpec::Band(Box::new(Band { target, min, max })))
}

fn read_options(object: &mut JsonObject, options: &mut Options) -> Result<()> {
    // The two keys together choose the method, so either one overrules both flags.
    if ["algorithm", "method", "bound"].iter().any(|key| object.has(key)) {
        let Options { algorithm, bound, .. } = Options::default();
        (options.algorithm, options.bound) = (algorithm, bound);
    }
    let algorithm_key = if object.has("algorithm") { "algorithm" } else { "method" };
    take_name(object, &mut options.algorithm, algorithm_key)?;
    take_name(object, &mut options.corners, "corners")?;
    take_name(object, &mut options.metric, "metric")?;
    take_layers(object, &mut options.blocked_by, "blocked_by")?;
    take_layers(object, &mut options.crosses, "crosses")?;
    take_layers(object, &mut options.confined_to, "confined_to")?;
    take_layers(object, &mut options.avoid, "avoid")?;
    if let Some(costs) =
        object.take::<BTreeMap<_, _>>("layer_cost", r#"an object such as {"S": 2.5}"#)?
    {
        options.layer_cost = costs.into_iter().collect();
    }
    object.take_into(&mut options.bound, "bound", NUMBER)?;
    object.take_into(&mut options.size, "size", "[width, height] in whole numbers from 1 up")?;
    object.take_into(&mut options.partial, "partial", BOOL)?;
    object.take_into(&mut options.escape, "escape", BOOL)?;
    object.take_into(&mut options.max_cost, "max_cost", NUMBER)?;
    object.take_into(&mut options.max_work, "max_work", COUNT)?;
    object.take_into(&mut options.max_nodes, "max_nodes", COUNT)?;
    object.take_into(&mut options.area, "area", RECT)?;
    object.take_into(&mut options.indexed, "indexed", BOOL)
}

/// Reads a name as its flag would. Any other value is read as it is spelled, so that the error
/// still lists the names there are.
fn take_name<T>(object: &mut JsonObject, place: &mut T, key: &'static str) -> Result<()>
where
    T: FromStr<Err = gridswarm::Error>,
{
    if let Some(value) = object.take::<&RawValue>(key, "JSON")? {
        let name =
            serde_json::from_str::<String>(value.get()).unwrap_or_else(|_| value.to_string());
        *place = excerpt(&name).parse().with_context(|| format!("`{key}`"))?;
    }
    Ok(())
}

fn take_layers(object: &mut JsonObject, place: &mut Vec<String>, key: &str) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    match object.take(key, "a layer's name or a list of them")? {
        Some(Names::One(name)) => *place = vec![name],
        Some(Names::Many(names)) => *place = names,
        None => {}
    }
    Ok(())
}

fn prepare(mut object: JsonObject, mut index: IndexArgs) -> Result<Option<IndexArgs>> {
    let wanted = object.take("prepare", BOOL)? == Some(true);
    take_layers(&mut object, &mut index.removable, "removable")?;
    object.take_into(&mut index.max_index_bytes, "max_index_bytes", COUNT)?;
    object.refuse_rest("`prepare` takes removable and max_index_bytes")?;
    Ok(wanted.then_some(index))
}

fn edit(mut object: JsonObject) -> Result<Edit> {
    let verbs = ["block", "open", "weigh", "mark", "unmark"];
    let Some(verb) = verbs.into_iter().find(|verb| object.has(verb)) else {
        object.refuse_rest(LINE_KINDS)?;
        bail!("the object is empty; {LINE_KINDS}");
    };
    let rect = object.take(verb, RECT)?.unwrap_or_default();
    let missing = |key| format!("`{verb}` needs a `{key}`");
    let edit = match verb {
        "weigh" => {
            Edit::Weigh(rect, object.take("weight", NUMBER)?.with_context(|| missing("weight"))?)
        }
        "mark" => Edit::Mark(rect, object.take("layer", LAYER)?.with_context(|| missing("layer"))?),
        "unmark" => {
            Edit::Unmark(rect, object.take("layer", LAYER)?.with_context(|| missing("layer"))?)
        }
        _ => Edit::Solid(rect, verb == "block"),
    };
    object.refuse_rest(
        "a line holds one edit; only weigh takes a weight, and mark and unmark a layer",
    )?;
    Ok(edit)
}
