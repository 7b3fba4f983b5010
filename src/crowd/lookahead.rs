//! Following a path of cells at any angle.
//!
//! The path is pulled taut a leg at a time, just ahead of the body, so an order costs nothing for
//! the part that is never walked. The body steers for the farthest point of those legs that it can
//! go straight to. That is pure pursuit, with the visibility shortcuts of Detour's path corridor.

use serde::{Deserialize, Serialize};

use super::{Vector, Walls};
use crate::gallop::Gallop;

/// How far along the legs a body tries to aim, in cells, each in turn.
const AIMS: [f64; 7] = [10.0, 6.0, 3.5, 2.0, 1.0, 0.5, 0.0];
/// The share of its distance from the path that a body keeps, so that a squad stays broad, and
/// the most that it keeps.
const LANE_KEPT: f64 = 0.9;
const WIDEST_LANE: f64 = 4.0;
/// A thinner disc than this could slip between two walls that meet at a corner.
const THINNEST: f64 = 0.15;

/// Walls, and what it costs to walk between them.
pub(crate) trait Priced: Walls {
    /// Whether every line that is clear of walls costs just its length.
    fn is_plain(&self) -> bool;

    /// What a straight line costs, or `None` if a cliff or a cell to avoid is on it.
    fn line_cost(&self, from: Vector, to: Vector) -> Option<f64>;
}

/// A point of the taut path.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub point: Vector,
    /// The steps of the path of cells that lead up to it.
    pub steps: f64,
    /// The length of the path of cells after it.
    pub remaining: f64,
}

impl Mark {
    fn towards(self, other: Self, share: f64) -> Self {
        if share >= 1.0 {
            return other;
        }
        Self {
            point: self.point.towards(other.point, share),
            steps: self.steps + (other.steps - self.steps) * share,
            remaining: self.remaining + (other.remaining - self.remaining) * share,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Lookahead {
    /// The point abreast of the body, and then the corners ahead. It is never empty.
    pub marks: Vec<Mark>,
    /// What the body steers for: a mark, perhaps moved aside into its lane.
    pub aim: Mark,
}

impl Lookahead {
    pub fn new(start: Vector, length: f64) -> Self {
        let mark = Mark { point: start, steps: 0.0, remaining: length };
        Self { marks: vec![mark], aim: mark }
    }

    /// One leg, which stands for no path of cells. It counts as so many steps that no part of it
    /// passes for a single one, which [`Self::is_open`] would leave unchecked.
    pub fn straight(from: Vector, to: Vector) -> Self {
        let start = Mark { point: from, steps: 0.0, remaining: from.distance(to) };
        let end = Mark { point: to, steps: 1e6, remaining: 0.0 };
        Self { marks: vec![start, end], aim: end }
    }

    /// Whether it has a mark, and all its points could be on one grid.
    pub fn is_sound(&self) -> bool {
        let is_near = |mark: &Mark| {
            mark.point.distance(self.aim.point) < 1e5
                && [mark.steps, mark.remaining].iter().all(|length| (0.0..1e10).contains(length))
        };
        (self.aim.point.is_sound() && !self.marks.is_empty())
            && self.marks.iter().chain([&self.aim]).all(is_near)
    }

    /// Chooses the aim, and says whether any of the path is in sight. `points_after` gives the
    /// points of the path that follow a number of steps.
    pub fn look<Points: Iterator<Item = Vector>>(
        &mut self,
        ground: &impl Priced,
        position: Vector,
        radius: f64,
        points_after: impl Fn(usize) -> Points,
    ) -> bool {
        self.slide(position);
        while self.length() < AIMS[0]
            && let last = self.marks[self.marks.len() - 1]
            && let Some(corner) = pull(ground, last, radius, points_after(last.steps as usize))
        {
            self.marks.push(corner);
        }
        let mut tried = f64::NAN;
        for distance in AIMS {
            let (mark, leg) = self.ahead(distance);
            if std::mem::replace(&mut tried, mark.steps) == mark.steps {
                continue;
            }
            // Close by it may clip a corner, which it will slide round.
            let radius = radius * if distance > 1.0 { 0.9 } else { 0.4 };
            let along = (mark.point - self.marks[0].point).unit().right();
            let widest = WIDEST_LANE.min(mark.remaining / 2.0);
            let lane =
                (along * ((position - self.marks[0].point).dot(along) * LANE_KEPT)).capped(widest);
            let in_lane =
                (distance > 3.0 && lane.length_squared() > 0.01).then_some(mark.point + lane);
            for point in in_lane.into_iter().chain([mark.point]) {
                if ground.lets_through(position, point, radius.max(THINNEST))
                    && (point == mark.point || ground.lets_through(point, mark.point, THINNEST))
                    && (ground.is_plain() || self.is_no_dearer(ground, position, point, mark, leg))
                {
                    self.aim = Mark { point, ..mark };
                    return true;
                }
            }
        }
        self.aim = self.marks[0];
        false
    }

    /// Whether the legs just ahead are still clear. An edit can cut one and miss the path of cells.
    pub fn is_open(&self, ground: &impl Priced) -> bool {
        let (end, leg) = self.ahead(AIMS[1]);
        let ends = self.marks[1..=leg].iter().chain([&end]);
        self.marks.iter().zip(ends).enumerate().all(|(index, (from, to))| {
            // A single step may cut a corner, and is checked with the path of cells.
            self.marks.get(index + 1).is_none_or(|next| next.steps - from.steps <= 1.0)
                || ground.lets_through(from.point, to.point, THINNEST / 2.0)
        })
    }

    /// Moves the first mark on to the point nearest to `position`, but not past the last aim:
    /// a nearer point beyond that may be behind a wall.
    fn slide(&mut self, position: Vector) {
        let mut best = (f64::INFINITY, 0, self.marks[0]);
        for (leg, &[from, to]) in self.marks.array_windows().enumerate() {
            if from.steps > self.aim.steps {
                break;
            }
            let mark = from.towards(to, position.share_along(from.point, to.point));
            let distance = (mark.point - position).length_squared();
            if distance <= best.0 {
                best = (distance, leg + usize::from(mark.steps == to.steps), mark);
            }
        }
        self.marks.drain(..best.1);
        self.marks[0] = best.2;
    }

    fn length(&self) -> f64 {
        self.marks.array_windows().map(|[from, to]| from.point.distance(to.point)).sum()
    }

    /// The point `distance` along the legs or at their end, and the index of the mark before it.
    fn ahead(&self, mut distance: f64) -> (Mark, usize) {
        for (leg, &[from, to]) in self.marks.array_windows().enumerate() {
            let length = from.point.distance(to.point);
            if distance < length {
                return (from.towards(to, distance / length), leg);
            }
            distance -= length;
        }
        (self.marks[self.marks.len() - 1], self.marks.len().saturating_sub(2))
    }

    /// Whether going straight to `point` costs no more than rejoining the legs and following them
    /// to `mark`, which lies on `leg`.
    fn is_no_dearer(
        &self,
        ground: &impl Priced,
        position: Vector,
        point: Vector,
        mark: Mark,
        leg: usize,
    ) -> bool {
        let Some(straight) = ground.line_cost(position, point) else { return false };
        let (mut from, mut along) = (position, 0.0);
        for to in self.marks[..=leg].iter().chain([&mark]) {
            along += ground.line_cost(from, to.point).unwrap_or(f64::INFINITY);
            from = to.point;
        }
        straight <= along * 1.05 + 1e-6 && ground.line_cost(point, mark.point).is_some()
    }
}

/// The next corner: as far along `points` as a straight line from `from` goes at no extra cost.
fn pull(
    ground: &impl Priced,
    from: Mark,
    radius: f64,
    mut points: impl Iterator<Item = Vector>,
) -> Option<Mark> {
    let (plain, radius) = (ground.is_plain(), (radius * 0.98).max(THINNEST));
    // Costs are added up cell by cell, and walls are tested a row at a time.
    let longest = if plain { 512 } else { 64 };
    let mut stops = vec![(from, 0.0)];
    let mut gallop = Gallop::default();
    loop {
        // The first stop needs no test, since it is one step of the path.
        while stops.len() <= gallop.next(longest).unwrap_or(1)
            && let Some(point) = points.next()
        {
            let (last, cost) = stops[stops.len() - 1];
            let remaining = (last.remaining - last.point.distance(point)).max(0.0);
            let step = if plain { None } else { ground.line_cost(last.point, point) };
            let mark = Mark { point, steps: last.steps + 1.0, remaining };
            stops.push((mark, cost + step.unwrap_or(0.0)));
        }
        let Some(stop) = gallop.next(stops.len() - 1) else {
            return stops.get(gallop.skipped + 1).map(|stop| stop.0);
        };
        let (Mark { point, .. }, cost) = stops[stop];
        let no_dearer =
            || ground.line_cost(from.point, point).is_some_and(|line| line <= cost + 1e-6);
        gallop.note(stop, ground.lets_through(from.point, point, radius) && (plain || no_dearer()));
    }
}
