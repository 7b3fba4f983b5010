//! Which target cells are in range of a unit, and which of those it sees.

use crate::geometry::Cell;
use crate::grid::{Opaque, Spot, View};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, SectorBits, Span, ones};
use crate::request::{Goal, Target, sorted_cells_in};

/// Following a line through one cell takes about as long as scanning this many.
const RAY_EFFORT: u64 = 12;
/// And so does measuring the distance to one target cell.
const TARGET_EFFORT: u64 = 12;

/// How far the filtering of a sector has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Filtering {
    /// The position in hand, counted row by row.
    next: u32,
    gaze: Gaze,
}

/// How far the look round from one position has come.
#[derive(Clone, Copy, Debug, Default)]
struct Gaze {
    /// No target cell up to this distance is in sight.
    looked: Option<f64>,
    /// The cell of the next ring at which it goes on.
    paused_at: Option<Spot>,
}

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
    /// from `progress` until `scanned` reaches `until`, and says whether it is done.
    pub(super) fn filter(
        &self,
        sector: Sector,
        positions: &mut SectorBits,
        progress: &mut Filtering,
        scanned: &mut u64,
        until: u64,
    ) -> bool {
        let (stand, Filtering { next, gaze }) = (self.stand.sector(sector), progress);
        for y in *next / SECTOR..SECTOR {
            let row = &mut positions[y as usize];
            *row &= stand[y as usize];
            for x in ones(*row & u64::MAX << next.saturating_sub(y * SECTOR)) {
                let at = Pos::new(sector.x * SECTOR + x, sector.y * SECTOR + y).into();
                let seen = self.find(at, true, gaze, scanned, until);
                if gaze.paused_at.is_some() {
                    *next = y * SECTOR + x;
                    return false;
                }
                *gaze = Gaze::default();
                *row &= !(u64::from(seen.is_none()) << x);
            }
        }
        true
    }

    /// The nearest target cell that a unit at `at` sees. Ties go to the first row by row.
    pub fn nearest_seen(&self, at: Span, scanned: &mut u64) -> Option<Cell> {
        self.find(at, false, &mut Gaze::default(), scanned, u64::MAX).map(|spot| self.cell(spot))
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
    /// target costs little. It goes on from `gaze`, which it pauses if `scanned` reaches `until`.
    fn find(
        &self,
        at: Span,
        any: bool,
        gaze: &mut Gaze,
        scanned: &mut u64,
        until: u64,
    ) -> Option<Spot> {
        let (unit, mut best) = (at.covered_by(self.size), None::<(f64, Spot)>);
        while best.is_none() && gaze.looked.is_none_or(|looked| looked < self.max) {
            let reach = gaze.looked.map_or(4.0, |looked| 2.0 * looked).min(self.max);
            let near = unit.grown(reach as i64);
            let [left, top] = gaze.paused_at.take().unwrap_or([near.left, near.top]);
            self.any_target(Span { top, ..near }, |target @ [x, y]| {
                if (y, x) < (top, left) {
                    return false;
                } else if *scanned >= until {
                    gaze.paused_at = Some(target);
                    return true;
                }
                *scanned += TARGET_EFFORT;
                let distance = unit.distance_squared(Span::point(x, y)).sqrt();
                let wanted = gaze.looked.is_none_or(|looked| looked < distance)
                    && distance <= reach
                    && best.is_none_or(|(least, _)| distance < least);
                if wanted && self.sees(at, target, scanned) {
                    best = Some((distance, target));
                }
                any && best.is_some()
            });
            *scanned += 8 * reach as u64;
            if gaze.paused_at.is_some() {
                break;
            }
            gaze.looked = Some(reach);
        }
        best.map(|(_, target)| target)
    }

    /// Whether a target cell within `near` passes `test`, which is given them row by row.
    pub fn any_target(&self, near: Span, mut test: impl FnMut(Spot) -> bool) -> bool {
        let frame = self.frame();
        let mut test = |target| !self.goal.skipped.contains(self.cell(target)) && test(target);
        let mut any_in = |span: Span| {
            let part = span.intersection(near);
            !part.is_empty()
                && (part.top..=part.bottom).any(|y| (part.left..=part.right).any(|x| test([x, y])))
        };
        match &self.goal.target {
            Target::Cell(cell) => any_in(frame.span(*cell)),
            Target::Rect(rect) => any_in(frame.span(*rect)),
            Target::Cells(cells) => {
                sorted_cells_in(cells, frame, near).any(|cell| any_in(frame.span(cell)))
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
