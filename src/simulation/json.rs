//! How a line of a script spells each command.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::command::{Aim, Command, Dispatch, Recruit};
use crate::agent::{AgentOptions, Formation, FormationShape};
use crate::error::Error;
use crate::geometry::Point;
use crate::ids::AgentId;
use crate::vocabulary::{
    Edit, JsonLine, JsonObject, Options, Scope, Target, deserialize_line, serialize_line,
};

const POINT: &str = "a point, as [x, y]";
const NUMBER: &str = "a number";
const WHOLE: &str = "a whole number that is not negative";
const SWITCH: &str = "true or false";
const UNIT: &str = "the number of a unit";
const UNITS: &str = "a list of the numbers of units";
const TEAMS: &str = "the numbers of two teams";
const RECT: &str = "[x, y, width, height] in whole numbers";

/// Those of a unit whose line gives none.
const RADIUS: f64 = 0.4;
const SPEED: f64 = 4.0;

const VERBS: &str =
    "add, send, stop, remove, hold, release, ally, unally, copy, prepare, restart, steps";
const ADD_KEYS: &str = "`add` takes radius, speed, team, hold, mass, turn_rate, acceleration, heading, grid, \
                        collides_with, collision_group, slowed_by_weights, waypoint_distance, tag";
const SEND_KEYS: &str = "`send` takes to, goal, chase with range, flee with distance, via, patrol, after, \
                         persist, claim, engage, formation, facing, spacing, keep_together";

impl Command {
    pub(super) fn from_object(mut object: JsonObject) -> Result<Self, Error> {
        let object = &mut object;
        if let Some(position) = object.take("add", POINT)? {
            return recruit(position, object).map(Self::from);
        } else if let Some(units) = object.take("send", UNITS)? {
            return dispatch(units, object).map(Self::from);
        }
        let command = if let Some(units) = object.take("stop", UNITS)? {
            Self::Stop(units)
        } else if let Some(units) = object.take("remove", UNITS)? {
            Self::Remove(units)
        } else if let Some(units) = object.take("hold", UNITS)? {
            Self::Hold(units, true)
        } else if let Some(units) = object.take("release", UNITS)? {
            Self::Hold(units, false)
        } else if let Some(teams) = object.take("ally", TEAMS)? {
            Self::Ally(teams, true)
        } else if let Some(teams) = object.take("unally", TEAMS)? {
            Self::Ally(teams, false)
        } else if take_true(object, "restart")? {
            Self::Restart
        } else {
            let grid = object.take("grid", WHOLE)?.unwrap_or(0);
            if let Some(rect) = object.take("copy", RECT)? {
                Self::Copy { rect, from: object.need("copy", "from", WHOLE)?, to: grid }
            } else if take_true(object, "prepare")? {
                let options =
                    options(object, &[Scope::Index], "`prepare` takes grid", Options::new())?;
                return Ok(Self::Prepare(grid, options.into()));
            } else {
                let edit = Edit::from_object(object)?;
                let known =
                    || object.refusal(format_args!("a line has one of {VERBS}, {}", Edit::verbs()));
                Self::Edit(grid, edit.ok_or_else(known)?)
            }
        };
        object.refuse_rest("a line holds one command")?;
        Ok(command)
    }
}

fn take_true(object: &mut JsonObject, key: &'static str) -> Result<bool, Error> {
    match object.take(key, "true")? {
        Some(false) => Err(Error::value(key, "true", "false")),
        given => Ok(given.is_some()),
    }
}

fn options(
    object: &JsonObject,
    scopes: &[Scope],
    others: &str,
    mut options: Options,
) -> Result<Options, Error> {
    for (key, json) in object.options(scopes, others)? {
        options.set_json(key.name(), json)?;
    }
    Ok(options)
}

fn recruit(position: Point, object: &mut JsonObject) -> Result<Recruit, Error> {
    let plain = AgentOptions::new(SPEED);
    let settings = AgentOptions {
        radius: object.take("radius", NUMBER)?.unwrap_or(RADIUS),
        max_speed: object.take("speed", NUMBER)?.unwrap_or(SPEED),
        team: object.take("team", WHOLE)?.unwrap_or(0),
        hold: object.take("hold", SWITCH)?.unwrap_or(false),
        mass: object.take("mass", NUMBER)?.unwrap_or(plain.mass),
        turn_rate: object.take("turn_rate", NUMBER)?.flatten(),
        acceleration: object.take("acceleration", NUMBER)?.flatten(),
        grid: object.take("grid", WHOLE)?.unwrap_or(0),
        collides_with: object.take("collides_with", WHOLE)?.flatten(),
        collision_group: object.take("collision_group", WHOLE)?.unwrap_or(0),
        slowed_by_weights: object.take("slowed_by_weights", SWITCH)?.unwrap_or(false),
        waypoint_distance: object.take("waypoint_distance", NUMBER)?.unwrap_or(0.0),
        tag: object.take("tag", WHOLE)?.unwrap_or(0),
        mover: plain.mover,
    };
    let heading = object.take("heading", NUMBER)?.unwrap_or(0.0);
    let mover = options(object, &[Scope::Mover], ADD_KEYS, Options::new())?;
    Ok(Recruit { position, heading, options: settings, mover, widens: !object.has("size") })
}

fn dispatch(units: Vec<AgentId>, object: &mut JsonObject) -> Result<Dispatch, Error> {
    let (mut aims, mut of_goal, mut scopes) = (Vec::new(), Options::new(), &[Scope::Request][..]);
    aims.extend(object.take("to", POINT)?.map(Aim::To));
    if let Some(json) = object.take_json("goal")? {
        let (target, keys) = Target::from_goal(json)?;
        keys.into_iter().try_for_each(|(key, json)| of_goal.set_json(key.name(), json))?;
        aims.push(Aim::Goal(target));
    }
    if let Some(quarry) = object.take("chase", UNIT)? {
        aims.push(Aim::Chase(quarry, object.need("chase", "range", NUMBER)?));
        scopes = &[Scope::Request, Scope::Goal];
    }
    if let Some(threat) = object.take("flee", UNIT)? {
        aims.push(Aim::Flee(threat, object.need("flee", "distance", NUMBER)?));
    }
    let only = aims.pop().filter(|_| aims.is_empty());
    let aim = only.ok_or_else(|| {
        Error::Unusable("`send` needs exactly one of to, goal, chase and flee".into())
    })?;
    let mut switch = |key| Ok::<_, Error>(object.take(key, SWITCH)?.unwrap_or(false));
    let (patrol, after, persist, claim) =
        (switch("patrol")?, switch("after")?, switch("persist")?, switch("claim")?);
    Ok(Dispatch {
        via: object.take("via", "a list of points, each [x, y]")?.unwrap_or_default(),
        engage: object.take("engage", "an object with a notice and a range")?.flatten(),
        formation: formation(object)?,
        options: options(object, scopes, SEND_KEYS, of_goal)?,
        units,
        aim,
        patrol,
        after,
        persist,
        claim,
    })
}

fn formation(object: &mut JsonObject) -> Result<Formation, Error> {
    const SHAPES: &str = "blob, line or box";
    let formation = match object.take::<String>("formation", SHAPES)?.as_deref() {
        None | Some("blob") if object.has("facing") || object.has("spacing") => {
            return Err(Error::Unusable(
                "`facing` and `spacing` are for a `formation` of line or box".into(),
            ));
        }
        None | Some("blob") => Formation::blob(),
        Some("line") => Formation::line(object.need::<Point>("formation", "facing", POINT)?),
        Some("box") => Formation::boxed(object.need::<Point>("formation", "facing", POINT)?),
        Some(other) => return Err(Error::value("formation", SHAPES, other)),
    };
    let together = object.take("keep_together", SWITCH)?.unwrap_or(false);
    Ok(Formation { spacing: object.take("spacing", NUMBER)?, ..formation }.keep_together(together))
}

/// A value, unless it is the default.
fn changed<T: Default + PartialEq>(value: T) -> Option<T> {
    Some(value).filter(|value| *value != T::default())
}

fn with_options(line: JsonLine, options: &Options, is_wanted: impl Fn(Scope) -> bool) -> JsonLine {
    let keys = options.changed().filter(|key| is_wanted(key.scope()));
    keys.fold(line, |line, key| {
        line.with_json(key.name(), &options.json(key.name()).unwrap_or_default())
    })
}

fn recruit_line(Recruit { position, heading, options, mover, widens }: &Recruit) -> JsonLine {
    let line = JsonLine::new("add", position)
        .with("radius", &options.radius)
        .with("speed", &options.max_speed)
        .with_some("team", changed(options.team))
        .with_some("hold", changed(options.hold))
        .with_some("mass", Some(options.mass).filter(|&mass| mass != 1.0))
        .with_some("turn_rate", options.turn_rate)
        .with_some("acceleration", options.acceleration)
        .with_some("heading", changed(*heading))
        .with_some("grid", changed(options.grid))
        .with_some("collides_with", options.collides_with)
        .with_some("collision_group", changed(options.collision_group))
        .with_some("slowed_by_weights", changed(options.slowed_by_weights))
        .with_some("waypoint_distance", changed(options.waypoint_distance))
        .with_some("tag", changed(options.tag))
        .with_some(
            "size",
            (!widens && mover.changed().all(|key| key.name() != "size")).then_some(1),
        );
    with_options(line, mover, |_| true)
}

fn dispatch_line(dispatch: &Dispatch) -> JsonLine {
    let (line, Dispatch { formation, options, .. }) =
        (JsonLine::new("send", &dispatch.units), dispatch);
    let line = match &dispatch.aim {
        Aim::To(point) => line.with("to", point),
        Aim::Goal(target) => {
            let goal = with_options(target.json_line(), options, |scope| scope == Scope::Goal);
            line.with_json("goal", &goal.to_string())
        }
        Aim::Chase(quarry, range) => line.with("chase", quarry).with("range", range),
        Aim::Flee(threat, distance) => line.with("flee", threat).with("distance", distance),
    };
    let shape = match formation.shape {
        FormationShape::Blob => None,
        FormationShape::Line => Some("line"),
        FormationShape::Box => Some("box"),
    };
    let line = line
        .with_some("via", changed(&dispatch.via[..]))
        .with_some("patrol", changed(dispatch.patrol))
        .with_some("after", changed(dispatch.after))
        .with_some("persist", changed(dispatch.persist))
        .with_some("claim", changed(dispatch.claim))
        .with_some("engage", dispatch.engage)
        .with_some("formation", shape)
        .with_some("facing", shape.map(|_| formation.facing))
        .with_some("spacing", shape.and(formation.spacing))
        .with_some("keep_together", changed(formation.together));
    with_options(line, options, |scope| {
        scope != Scope::Goal || !matches!(dispatch.aim, Aim::Goal(_))
    })
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self {
            Self::Edit(grid, edit) => edit.json_line().with_some("grid", changed(*grid)),
            Self::Copy { rect, from, to } => {
                JsonLine::new("copy", rect).with("from", from).with("grid", to)
            }
            Self::Prepare(grid, options) => with_options(
                JsonLine::new("prepare", &true).with_some("grid", changed(*grid)),
                options,
                |_| true,
            ),
            Self::Add(recruit) => recruit_line(recruit),
            Self::Send(dispatch) => dispatch_line(dispatch),
            Self::Stop(units) => JsonLine::new("stop", units),
            Self::Remove(units) => JsonLine::new("remove", units),
            Self::Hold(units, hold) => JsonLine::new(if *hold { "hold" } else { "release" }, units),
            Self::Ally(teams, allied) => {
                JsonLine::new(if *allied { "ally" } else { "unally" }, teams)
            }
            Self::Restart => JsonLine::new("restart", &true),
        };
        line.fmt(f)
    }
}

impl FromStr for Command {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        Self::from_object(JsonObject::parse(json)?)
    }
}

impl Serialize for Command {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_line(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_line(deserializer)
    }
}
