//! Requests and edits as JSON Lines: one object a line.

use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gridswarm::Edit;
use gridswarm::vocabulary::{JsonObject, Key, Options, Scope, Target};
use serde_json::value::RawValue;

use super::{Action, Ask, Id, Instruction, Starts, at_line, overrule};

/// Room for a goal that lists millions of cells.
pub const MAX_LINE_BYTES: u64 = 64 << 20;

const CELL: &str = "[x, y] in whole numbers of 32 bits";
const CELLS: &str = "a list of [x, y] in whole numbers of 32 bits";

pub fn read(
    text: &mut dyn BufRead,
    path: &Path,
    defaults: &Arc<Options>,
    visit: &mut dyn FnMut(Instruction) -> Result<()>,
) -> Result<()> {
    let mut buffer = String::new();
    for line in 1.. {
        buffer.clear();
        let read = text.take(MAX_LINE_BYTES).read_line(&mut buffer);
        if at_line(read, path, line)? == 0 {
            break;
        }
        if let Some(action) = at_line(action(&buffer, defaults), path, line)? {
            visit(Instruction { line, action })?;
        }
    }
    Ok(())
}

/// What a line asks for: nothing if it is blank, or says not to prepare.
pub fn action(line: &str, defaults: &Arc<Options>) -> Result<Option<Action>> {
    ensure!((line.len() as u64) < MAX_LINE_BYTES, "the line is longer than 64 MiB");
    if line.trim().is_empty() {
        return Ok(None);
    }
    let mut object = JsonObject::parse(line.trim_end())?;
    if ["start", "starts", "goal"].iter().any(|key| object.has(key)) {
        Ok(Some(Action::Ask(ask(object, defaults.clone())?)))
    } else if let Some(wanted) = object.take::<bool>("prepare", "true or false")? {
        let mut options = defaults.clone();
        set_options(
            &mut options,
            &object.options(&[Scope::Index], "a `prepare` line takes prepare")?,
        )?;
        Ok(wanted.then(|| Action::Prepare(Arc::unwrap_or_clone(options).into())))
    } else if let Some(edit) = Edit::from_object(&mut object)? {
        Ok(Some(Action::Edit(edit)))
    } else {
        let verbs = Edit::verbs();
        bail!(
            object.refusal(format!(
                "a line has start or starts with goal, or one of {verbs}, prepare"
            ))
        )
    }
}

fn ask(mut object: JsonObject, mut options: Arc<Options>) -> Result<Ask> {
    let starts = (object.take("start", CELL)?, object.take("starts", CELLS)?);
    let goal = object.take_json("goal")?;
    let id = object.take::<&RawValue>("id", "JSON")?;
    let others = "a request takes start or starts, goal, id";
    set_options(&mut options, &object.options(&[Scope::Mover, Scope::Request], others)?)?;
    let starts = match starts {
        (Some(start), None) => Starts::One(start),
        (None, Some(starts)) => Starts::Group(starts),
        _ => bail!("a request needs either `start` or `starts`"),
    };
    let (target, of_goal) = Target::from_goal(goal.context("a request needs a `goal`")?)?;
    set_options(&mut options, &of_goal)?;
    let id = id.map(|id| {
        serde_json::from_str(id.get()).map_or_else(|_| Id::Json(id.to_owned()), Id::Text)
    });
    Ok(Ask { starts, target, options, id, query: None })
}

fn set_options(options: &mut Arc<Options>, given: &[(&Key, &str)]) -> Result<()> {
    if !given.is_empty() {
        let options = Arc::make_mut(options);
        overrule(options, given.iter().filter(|(_, json)| *json != "null").map(|(key, _)| *key))?;
        given.iter().try_for_each(|(key, json)| options.set_json(key.name(), json))?;
    }
    Ok(())
}
