//! Which target cells are in range of a unit, and which of those it sees.

use crate::geometry::Cell;
use crate::grid::{Opaque, Spot, View};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, SectorBits, Span, ones};
use crate::request::{Goal, Target};

/// Following a line through one cell takes about as long as scanning this many.
const RAY_EFFORT: u64 = 12;

/// A goal whose `max` is at most [`MAX_RANGE`](crate::MAX_RANGE), on one mover's ground.
#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    opaque: Opaque<'a>,
    stand: &'a BitPlane,
    goal: &'a Goal<'a>,
    size: (u32, u32),
    max: f64,
}

impl<'a> Sight<'a> {
    pub fn new(goal: &'a Goal, view: &View<'a>) -> Self {
        Self {
            opaque: Opaque {
                cells: view.cells,
                loaded: view.loaded,
                see_through: &goal.see_through,
            },
            stand: &view.planes.stand,
            goal,
            size: view.mover.size,
            max: goal.band().1,
        }
    }

    /// The same, if the goal asks for sight.
    pub fn of(goal: &'a Goal, view: &View<'a>) -> Option<Self> {
        goal.sight.then(|| Self::new(goal, view))
    }

    fn frame(&self) -> Frame {
        self.opaque.cells.frame
    }

    /// Keeps the `positions` of `sector` where the unit can stand and sees a target cell. It goes on
    /// from the `next`, counted row by row, until `scanned` reaches `until`, and says whether it is done.
    pub fn filter(
        &self,
        sector: Sector,
        positions: &mut SectorBits,
        next: &mut u32,
        scanned: &mut u64,
        until: u64,
    ) -> bool {
        let stand = self.stand.sector(sector);
        for y in *next / SECTOR..SECTOR {
            let row = &mut positions[y as usize];
            *row &= stand[y as usize];
            for x in ones(*row & u64::MAX << next.saturating_sub(y * SECTOR)) {
                if *scanned >= until {
                    *next = y * SECTOR + x;
                    return false;
                }
                let at = Pos::new(sector.x * SECTOR + x, sector.y * SECTOR + y).into();
                *row &= !(u64::from(self.find(at, true, scanned).is_none()) << x);
            }
        }
        true
    }

    /// The nearest target cell that a unit at `at` sees. Ties go to the first row by row.
    pub fn nearest_seen(&self, at: Span, scanned: &mut u64) -> Option<Cell> {
        self.find(at, false, scanned).map(|target| self.cell(target))
    }

    pub fn cell(&self, [x, y]: Spot) -> Cell {
        self.frame().rect(Span::point(x, y)).origin()
    }

    /// Whether some cell of a unit at `at` is in range of `target` and sees it.
    pub fn sees(&self, at: Span, target: Spot, scanned: &mut u64) -> bool {
        let aim = Span::point(target[0], target[1]);
        let eyes = at.covered_by(self.size).intersection(aim.grown(self.max as i64));
        let mut passed = 1;
        let sees = (eyes.top..=eyes.bottom).any(|y| {
            (eyes.left..=eyes.right).any(|x| {
                Span::point(x, y).distance_squared(aim).sqrt() <= self.max
                    && self.opaque.first_hit([x, y], target, &mut passed).is_none()
            })
        });
        *scanned += passed * RAY_EFFORT;
        sees
    }

    /// The nearest target cell in sight, or `any`. It looks in ever wider rings, so that a dense
    /// target costs little.
    fn find(&self, at: Span, any: bool, scanned: &mut u64) -> Option<Spot> {
        let unit = at.covered_by(self.size);
        let (mut looked, mut reach, mut best) = (-1.0, 2.0_f64, None::<(f64, Spot)>);
        while best.is_none() && looked < self.max {
            reach = (2.0 * reach).min(self.max);
            self.any_target(unit.grown(reach as i64), |target @ [x, y]| {
                *scanned += 4;
                let distance = unit.distance_squared(Span::point(x, y)).sqrt();
                let wanted = looked < distance
                    && distance <= reach
                    && best.is_none_or(|(least, _)| distance < least);
                if wanted && self.sees(at, target, scanned) {
                    best = Some((distance, target));
                }
                any && best.is_some()
            });
            *scanned += 8 * reach as u64;
            looked = reach;
        }
        best.map(|(_, target)| target)
    }

    /// Whether a target cell within `near` passes `test`, which is given them row by row.
    pub fn any_target(&self, near: Span, mut test: impl FnMut(Spot) -> bool) -> bool {
        let (frame, skipped) = (self.frame(), self.goal.skipped.cells());
        let mut test = |target: Spot| {
            let Cell { x, y } = self.cell(target);
            skipped.binary_search_by_key(&(y, x), |cell| (cell.y, cell.x)).is_err() && test(target)
        };
        let mut any_in = |span: Span| {
            let part = span.intersection(near);
            !part.is_empty()
                && (part.top..=part.bottom).any(|y| (part.left..=part.right).any(|x| test([x, y])))
        };
        match &self.goal.target {
            Target::Cell(cell) => any_in(frame.span(*cell)),
            Target::Rect(rect) => any_in(frame.span(*rect)),
            Target::Cells(cells) => {
                let first = cells.partition_point(|&cell| frame.span(cell).top < near.top);
                let spans = cells[first..].iter().map(|&cell| frame.span(cell));
                spans.take_while(|span| span.top <= near.bottom).any(any_in)
            }
            Target::Layer(id) => {
                let layer = self.opaque.cells.layers.iter().find(|layer| layer.id == *id);
                let (Some(layer), near) = (layer, frame.clip(near)) else { return false };
                near.rows().any(|y| {
                    let row = Span { top: y.into(), bottom: y.into(), ..near };
                    row.sectors().any(|sector| {
                        let word = layer.cells.plane().word(sector.x, y) & row.columns_in(sector);
                        ones(word).any(|x| test([(sector.x * SECTOR + x).into(), y.into()]))
                    })
                })
            }
            Target::Predicate { .. } => false,
        }
    }
}
