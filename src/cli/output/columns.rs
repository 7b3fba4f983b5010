//! The columns of a result, and what each holds for an answer.

use std::borrow::Cow;
use std::fmt;

use gridswarm::vocabulary::Target;
use gridswarm::{Cell, Limit, Move, SmoothPath};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::cli::job::{Answer, Contents};
use crate::cli::requests::{Ask, Id};
use crate::cli::units::Units;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Id,
    Status,
    Cost,
    Work,
    Target,
    Limit,
    Start,
    Goal,
    Bucket,
    Published,
    Method,
    Expanded,
    Generated,
    Scanned,
    Nanoseconds,
    Path(PathForm),
    SmoothCost,
    Hops(PathForm),
}

/// How a path is printed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathForm {
    Waypoints,
    Cells,
    Smooth,
}

/// A column's value in one row. It serializes as JSON, and displays as a field of a table.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Field<'a> {
    /// The column does not apply to this request, so JSON leaves its key out.
    Absent,
    Null,
    Text(Cow<'a, str>),
    Count(u64),
    Number(f64),
    Cell(Cell),
    Cells(Cow<'a, [Cell]>),
    Indexes(Vec<usize>),
    Goal(#[serde(serialize_with = "goal")] &'a Ask),
    Json(&'a RawValue),
    /// One point or several, in a map's units.
    OnMap(Value),
}

impl Field<'_> {
    /// Every number among the columns is a cost.
    pub(super) fn in_units(self, units: &Units) -> Self {
        let point = |cell| Value::from(units.coordinates(cell));
        match self {
            _ if units.are_cells() => self,
            Self::Number(cost) => Self::Number(units.length(cost)),
            Self::Cell(cell) | Self::Goal(&Ask { target: Target::Cell(cell), .. }) => {
                Self::OnMap(point(cell))
            }
            Self::Cells(cells) => Self::OnMap(cells.iter().copied().map(point).collect()),
            _ => self,
        }
    }
}

impl Column {
    /// The columns for a file: only those that one of its requests can fill.
    pub fn all_for(contents: Contents, stats: bool, path: Option<PathForm>) -> Vec<Self> {
        use Column::*;
        let groups: [(bool, &[Self]); _] = [
            (contents.has_ids, &[Id]),
            (true, &[Status, Cost, Work]),
            (contents.has_targets, &[Target]),
            (contents.has_limits, &[Limit]),
            (stats, &[Start, Goal]),
            (stats && contents.has_scenario_rows, &[Bucket, Published]),
            (stats, &[Method, Expanded, Generated, Scanned, Nanoseconds]),
            (path == Some(PathForm::Smooth), &[SmoothCost]),
        ];
        groups
            .into_iter()
            .filter(|(wanted, _)| *wanted)
            .flat_map(|(_, columns)| columns)
            .copied()
            .chain(path.filter(|_| contents.has_links).map(Hops))
            .chain(path.map(Path))
            .collect()
    }

    /// The columns that tell a newcomer what was asked and what came of it.
    pub fn preview_for(contents: Contents) -> Vec<Self> {
        let mut columns = Self::all_for(contents, false, None);
        let first = usize::from(contents.has_ids);
        columns.splice(first..first, [Self::Start, Self::Goal]);
        columns.extend(contents.has_scenario_rows.then_some(Self::Published));
        columns
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Id => "id",
            Self::Status => "status",
            Self::Cost => "cost",
            Self::Work => "work",
            Self::Target => "target",
            Self::Limit => "limit",
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Bucket => "bucket",
            Self::Published => "published",
            Self::Method => "method",
            Self::Expanded => "expanded",
            Self::Generated => "generated",
            Self::Scanned => "scanned",
            Self::Nanoseconds => "nanoseconds",
            Self::Path(_) => "path",
            Self::SmoothCost => "smooth_cost",
            Self::Hops(_) => "hops",
        }
    }

    /// `text` as this column of a table. Widths are fixed, as rows are printed when they come.
    pub(super) fn pad(self, text: &str) -> String {
        match self {
            Self::Id | Self::Status => format!("{text:<13}  "),
            Self::Target
            | Self::Limit
            | Self::Start
            | Self::Goal
            | Self::Method
            | Self::Path(_) => {
                format!("{text:<11}  ")
            }
            _ => format!("{text:>11}  "),
        }
    }

    pub(super) fn field<'a>(self, answer: &'a Answer, smooth: Option<&'a SmoothPath>) -> Field<'a> {
        let Answer { ask, route, .. } = answer;
        let text = |text: &'a str| Field::Text(text.into());
        match self {
            Self::Id => match &ask.id {
                Some(Id::Text(id)) => text(id),
                Some(Id::Json(id)) => Field::Json(id),
                None => Field::Absent,
            },
            Self::Status => text(route.status().as_str()),
            Self::Cost => route.cost().map_or(Field::Null, Field::Number),
            Self::Work => Field::Count(route.work()),
            Self::Target if !ask.has_target() => Field::Absent,
            Self::Target => route.target().map_or(Field::Null, Field::Cell),
            Self::Limit if !ask.has_limit() => Field::Absent,
            Self::Limit => route.limit().map_or(Field::Null, |limit| text(limit_name(limit))),
            Self::Start => Field::Cell(answer.start),
            Self::Goal => Field::Goal(ask),
            Self::Bucket => {
                ask.query.map_or(Field::Absent, |query| Field::Count(query.bucket().into()))
            }
            Self::Published => match ask.query.and_then(|query| query.published()) {
                Some(published) => published.length().map_or(Field::Null, Field::Number),
                None => Field::Absent,
            },
            Self::Method => route
                .stats()
                .method
                .map_or(Field::Null, |method| Field::Text(method.to_string().into())),
            Self::Expanded => Field::Count(route.stats().expanded),
            Self::Generated => Field::Count(route.stats().generated),
            Self::Scanned => Field::Count(route.stats().scanned),
            Self::Nanoseconds => Field::Count(route.stats().nanos),
            Self::Path(form) => Field::Cells(match form {
                PathForm::Waypoints => route.waypoints().into(),
                PathForm::Cells => route.cells().collect(),
                PathForm::Smooth => smooth.map_or(route.waypoints(), SmoothPath::waypoints).into(),
            }),
            Self::Hops(form) => {
                let hops: Vec<_> = match (form, smooth) {
                    (PathForm::Cells, _) => {
                        let moves = route.moves().enumerate();
                        moves
                            .filter(|(_, made)| matches!(made, Move::Link(_)))
                            .map(|(at, _)| at)
                            .collect()
                    }
                    (_, Some(smooth)) => smooth.hops().collect(),
                    (_, None) => route.hops().collect(),
                };
                if hops.is_empty() { Field::Absent } else { Field::Indexes(hops) }
            }
            Self::SmoothCost => {
                smooth.map(SmoothPath::cost).or(route.cost()).map_or(Field::Null, Field::Number)
            }
        }
    }
}

/// A goal as a request file would state it.
fn goal<S: Serializer>(ask: &&Ask, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Stated<'a> {
        #[serde(flatten)]
        target: &'a Target,
        #[serde(flatten, serialize_with = "goal_keys")]
        ask: &'a Ask,
    }
    match &ask.target {
        Target::Cell(cell) if !ask.has_target() => cell.serialize(serializer),
        target => Stated { target, ask }.serialize(serializer),
    }
}

fn goal_keys<S: Serializer>(ask: &&Ask, serializer: S) -> Result<S::Ok, S::Error> {
    let value = |name| RawValue::from_string(ask.options.json(name).ok()?).ok();
    serializer.collect_map(ask.goal_keys().map(|key| (key.name(), value(key.name()))))
}

fn limit_name(limit: Limit) -> &'static str {
    match limit {
        Limit::Cost => "max_cost",
        Limit::Work => "max_work",
        Limit::Nodes => "max_nodes",
        _ => "overflow",
    }
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent | Self::Null => Ok(()),
            Self::Text(text) => f.write_str(text),
            Self::Count(count) => count.fmt(f),
            other => f.write_str(&serde_json::to_string(other).map_err(|_| fmt::Error)?),
        }
    }
}
