//! The positions at which a shortest path may have to turn, and the lines that join them.
//!
//! It is a subgoal graph (Uras, Koenig and Hernández, 2013), made by the scans of jump point search,
//! so that one piece of code serves every corner rule. A *line* is a sweep and then a ray.

use rayon::prelude::*;

use super::{DIAGONAL, Length, STRAIGHT};
use crate::cpu::prefetch;
use crate::geometry::Direction;
use crate::jps::{Directions, MAX_SWEEP, Moves, NeighbourWords, ScanTables};
use crate::movement::Corners as Rule;
use crate::raster::{BitPlane, Frame, Pos, SECTOR, ones};

#[derive(Debug, PartialEq)]
pub(super) struct Corners {
    pub rule: Rule,
    pub open_count: usize,
    /// They stop where a turn is forced on them, which is always at a corner.
    pub scans: ScanTables,
    /// These stop at every corner.
    pub corner_scans: ScanTables,
    /// Row by row, each word of the corners and how many come before it.
    words: Vec<(u64, u32)>,
    across: u32,
    pub positions: Vec<Pos>,
}

/// A sweep and then a ray, each a direction and a count of steps.
pub(super) type Line = [(Direction, u32); 2];

/// The end of a line, once its `ray` is cast.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    pub pos: Pos,
    pub length: Length,
    ray: Option<Direction>,
}

/// How many steps the sweeps from a position take, by direction.
pub(super) struct Reach {
    from: Pos,
    steps: [u32; 8],
}

impl Corners {
    pub fn mark(frame: Frame, rule: Rule, stand: &BitPlane) -> BitPlane {
        let mut marks = BitPlane::new(frame);
        marks.write(frame.all(), |column, y| NeighbourWords::of(stand, column, y).corners(rule));
        marks
    }

    pub fn new(frame: Frame, rule: Rule, stand: &BitPlane, marks: &BitPlane) -> Self {
        let (across, mut words, mut positions) = (frame.sectors_across(), Vec::new(), Vec::new());
        for (column, y) in frame.all().rows().flat_map(|y| (0..across).map(move |x| (x, y))) {
            words.push((marks.word(column, y), positions.len() as u32));
            positions.extend(ones(marks.word(column, y)).map(|x| Pos::new(column * SECTOR + x, y)));
        }
        let scans = |stops| ScanTables::of(frame, rule, stand, stops);
        let (scans, corner_scans) = (scans(&BitPlane::new(frame)), scans(marks));
        Self { rule, open_count: stand.count(), scans, corner_scans, words, across, positions }
    }

    pub fn memory(&self) -> usize {
        let lists = 16 * self.words.len() + size_of_val(&*self.positions);
        self.scans.memory() + self.corner_scans.memory() + lists
    }

    #[inline(always)]
    fn slot(&self, pos: Pos) -> usize {
        (pos.y() * self.across + pos.x() / SECTOR) as usize
    }

    pub fn has(&self, pos: Pos) -> bool {
        self.words[self.slot(pos)].0 >> (pos.x() % SECTOR) & 1 != 0
    }

    /// The number of the corner at `pos`.
    #[inline(always)]
    pub fn number(&self, pos: Pos) -> u32 {
        let (bits, before) = self.words[self.slot(pos)];
        debug_assert!(self.has(pos));
        before + (bits & ((1 << (pos.x() % SECTOR)) - 1)).count_ones()
    }

    /// Lists the lines from an open position to where `scans` stop them, and returns how far its sweeps
    /// go. The rays are [cast](Self::cast) later, so that their cache misses overlap.
    #[inline(always)]
    pub fn sweep(&self, scans: &ScanTables, from: Pos, stops: &mut Vec<Stop>) -> Reach {
        let (moves, swept) = (Moves::under(self.rule), Directions::swept(self.rule));
        let step = if self.rule == Rule::Never { STRAIGHT } else { DIAGONAL };
        let mut reach = Reach { from, steps: [0; 8] };
        stops.clear();
        for side in scans.sweeps.live(from).without(swept).iter() {
            scans.rays.prefetch(from, side);
            stops.push(Stop { pos: from, length: 0, ray: Some(side) });
        }
        let legal = |pos| moves.legal(scans.rays.neighbourhood(pos));
        for direction in Directions(legal(from).0 & swept.0).iter() {
            let (mut at, mut taken) = (from, 0);
            loop {
                let mut sweep = scans.sweeps.look(at, direction, MAX_SWEEP);
                sweep.live = sweep.live.map(|live| live & !1);
                for (steps, side) in sweep.rays(direction) {
                    let pos = at.ahead(direction, steps);
                    scans.rays.prefetch(pos, side);
                    stops.push(Stop { pos, length: step * (taken + steps), ray: Some(side) });
                }
                (at, taken) = (at.ahead(direction, sweep.length), taken + sweep.length);
                if sweep.length < MAX_SWEEP {
                    break;
                }
            }
            if legal(at).contains(direction) {
                taken += 1;
                stops.push(Stop { pos: at.ahead(direction, 1), length: step * taken, ray: None });
            }
            reach.steps[direction as usize] = taken;
        }
        reach
    }

    /// Takes each of `stops` to the end of its ray, which is a corner. Returns the cells scanned.
    #[inline(always)]
    pub fn cast(&self, scans: &ScanTables, stops: &mut [Stop]) -> u64 {
        let mut scanned = 0;
        for stop in stops {
            if let Some(side) = stop.ray.take() {
                let ray = scans.rays.cast_live(stop.pos, side, u32::MAX);
                (stop.pos, stop.length) = (stop.pos.ahead(side, ray), stop.length + STRAIGHT * ray);
                scanned += u64::from(ray);
            }
            prefetch(&self.words, self.slot(stop.pos));
        }
        scanned
    }

    /// Both at once.
    #[inline(never)]
    pub fn scan(&self, scans: &ScanTables, from: Pos, stops: &mut Vec<Stop>) -> Reach {
        let reach = self.sweep(scans, from, stops);
        self.cast(scans, stops);
        reach
    }

    /// Whether the line to a position can be walked, with no turn forced on its sweep.
    #[inline(always)]
    pub fn is_within(&self, Reach { from, steps }: &Reach, to: Pos) -> bool {
        let [(direction, sweep), (side, ray)] = self.line(*from, to);
        sweep <= steps[direction as usize]
            && self.scans.rays.open_run(from.ahead(direction, sweep), side, ray) == ray
    }

    /// The canonical path over open ground. The direction of a part without steps means nothing.
    #[inline(always)]
    pub fn line(&self, from: Pos, to: Pos) -> Line {
        let (dx, dy) = (from.x().abs_diff(to.x()), from.y().abs_diff(to.y()));
        let (west, north) = (u32::from(to.x() < from.x()), u32::from(to.y() < from.y()));
        let (across, down) = (2 * west, 2 * north + 1);
        if self.rule == Rule::Never {
            return [(Direction::nth(down), dy), (Direction::nth(across), dx)];
        }
        let ray = std::hint::select_unpredictable(dx > dy, across, down);
        [
            (Direction::nth(4 + 2 * north + (west ^ north)), dx.min(dy)),
            (Direction::nth(ray), dx.abs_diff(dy)),
        ]
    }

    /// Its length.
    #[inline(always)]
    pub fn distance(&self, from: Pos, to: Pos) -> Length {
        let (dx, dy) = (from.x().abs_diff(to.x()), from.y().abs_diff(to.y()));
        let saved = if self.rule == Rule::Never { 0 } else { 2 * STRAIGHT - DIAGONAL };
        STRAIGHT * (dx + dy) - saved * dx.min(dy)
    }

    /// Whether the line from an open position can be walked.
    #[inline(always)]
    pub fn is_clear(&self, from: Pos, to: Pos) -> bool {
        let [(direction, steps), (side, ray)] = self.line(from, to);
        let is_open = |from, way, steps| {
            steps == 0 || self.scans.open_run(self.rule, from, way, steps) == steps
        };
        is_open(from, direction, steps) && is_open(from.ahead(direction, steps), side, ray)
    }

    /// The graph whose distances are those between the corners. A line that is found from one end
    /// alone is left out, since the search from the other finds as short a way by shorter lines. So
    /// an edge can be walked with its sweep first or last.
    pub fn graph(&self) -> Graph {
        let lines = |stops: &mut Vec<Stop>, &from: &Pos| {
            self.scan(&self.corner_scans, from, stops);
            let mut lines: Vec<_> = stops.iter().map(|stop| self.number(stop.pos)).collect();
            lines.sort_unstable();
            lines
        };
        let lines: Vec<_> = self.positions.par_iter().map_init(Vec::new, lines).collect();
        let mut graph = Graph { starts: vec![0], edges: Vec::new() };
        for (from, ends) in (0..).zip(&lines) {
            let mutual = ends.iter().filter(|&&to| lines[to as usize].binary_search(&from).is_ok());
            let pos = |corner: u32| self.positions[corner as usize];
            graph.edges.extend(mutual.map(|&to| (to, self.distance(pos(from), pos(to)))));
            graph.starts.push(graph.edges.len());
        }
        graph
    }
}

pub(super) struct Graph {
    starts: Vec<usize>,
    edges: Vec<(u32, Length)>,
}

impl Graph {
    #[inline]
    pub fn edges(&self, corner: u32) -> &[(u32, Length)] {
        &self.edges[self.starts[corner as usize]..self.starts[corner as usize + 1]]
    }
}
