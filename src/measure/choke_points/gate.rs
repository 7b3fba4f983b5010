//! The line across a choke point, from wall to wall.

use super::ChokePoint;
use super::distances::{Spot, WallDistances};
use super::saddles::Saddle;
use crate::Cell;

/// How much farther from a saddle than its nearest wall the ends of its gate may be.
const SLACK: f64 = 2.5;

pub(super) struct Gate {
    pub point: ChokePoint,
    /// They touch along their sides, so that no diagonal step slips between two of them.
    pub cells: Vec<Cell>,
}

impl Gate {
    pub fn at(Saddle { spot, is_squeeze }: Saddle, distances: &WallDistances) -> Option<Self> {
        let [from, to] = if is_squeeze { [spot; 2] } else { facing_walls(spot, distances)? };
        let spots: Vec<_> = line(from, to).collect();
        let across: Vec<_> = spots.iter().filter_map(|&spot| distances.position(spot)).collect();
        let corners = spots.array_windows().map(|&[[x, _], [_, y]]| [x, y]);
        let mut cells = across.clone();
        cells.extend(corners.filter_map(|corner| distances.position(corner)));

        // Each end takes half a cell from the width if it is a wall, and adds half at a cliff's edge.
        let half = |end| if distances.position(end).is_some() { 0.5 } else { -0.5 };
        let span @ [across_by, down_by] = minus(to, from);
        let (dx, dy) = (f64::from(across_by), f64::from(down_by) * distances.cell_aspect());
        let stretch = if from == to { 1.0 } else { (dx * dx + dy * dy).sqrt() / length(span) };
        let point = ChokePoint {
            place: *across.get(across.len().saturating_sub(1) / 2)?,
            ends: [*across.first()?, *across.last()?],
            width: (length(span) + half(from) + half(to)) * stretch,
            trips: 0.0,
            share: 0.0,
        };
        Some(Self { point, cells })
    }
}

/// The two walls with the shortest open line between them that passes by `saddle`.
fn facing_walls(saddle: Spot, distances: &WallDistances) -> Option<[Spot; 2]> {
    let radius = f64::from(distances.square(saddle)).sqrt() + SLACK;
    let offsets = -(radius as i32)..=radius as i32;
    let square = offsets
        .clone()
        .flat_map(|dy| offsets.clone().map(move |dx| [saddle[0] + dx, saddle[1] + dy]));
    let walls: Vec<_> = square
        .filter(|&spot| distances.is_wall(spot) && length(minus(spot, saddle)) <= radius)
        .collect();

    let (mut best, mut least) = (None, f64::INFINITY);
    for (place, &from) in walls.iter().enumerate() {
        for &to in &walls[place + 1..] {
            let ([ax, ay], [bx, by]) = (minus(from, saddle), minus(to, saddle));
            if ax * bx + ay * by > 0 {
                continue;
            }
            // A line that misses the saddle may span another, narrower gap, so a miss costs more
            // than it can save. Within a cell, it only breaks ties.
            let span = length(minus(to, from));
            let miss = f64::from(ax * by - ay * bx).abs() / span;
            let score = span + (miss / 64.0).max(2.0 * (miss - 1.0));
            let inside = || line(from, to).filter(|&spot| spot != from && spot != to);
            if score < least
                && inside().next().is_some()
                && !inside().any(|spot| distances.is_wall(spot))
            {
                (best, least) = (Some([from, to]), score);
            }
        }
    }
    best
}

/// The spots nearest to a straight line, both ends included, each next to the one before.
fn line(from: Spot, to: Spot) -> impl Iterator<Item = Spot> {
    let span = minus(to, from);
    let steps = span[0].abs().max(span[1].abs());
    let along = move |axis: usize, step: i32| {
        from[axis] + (2 * span[axis] * step + steps).div_euclid(2 * steps.max(1))
    };
    (0..=steps).map(move |step| [along(0, step), along(1, step)])
}

fn minus(a: Spot, b: Spot) -> Spot {
    [a[0] - b[0], a[1] - b[1]]
}

fn length([x, y]: Spot) -> f64 {
    f64::from(x * x + y * y).sqrt()
}
