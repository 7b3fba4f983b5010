//! The region of every position, and its upkeep.

use super::RegionId;
use super::cuts::Cuts;
use super::runs::Runs;
use super::square::{FAN, Outline, Square};
use crate::grid::Planes;
use crate::movement::Corners;
use crate::raster::{Frame, Pieces, Pos, SECTOR, Sector, SectorBits};

/// The squares of one size, row by row.
#[derive(Clone, Debug, PartialEq)]
struct Level<T> {
    squares: Pieces<T>,
    across: u32,
    down: u32,
}

impl<T: Default> Level<T> {
    fn new(across: u32, down: u32) -> Self {
        Self { squares: Pieces::new((across * down) as usize, T::default()), across, down }
    }

    #[inline]
    fn index(&self, at: Sector) -> usize {
        (at.y * self.across + at.x) as usize
    }

    /// A square, which is solid outside the grid.
    #[inline]
    fn get(&self, at: Sector) -> &T {
        let inside = at.x < self.across && at.y < self.down;
        if inside { self.squares.get(self.index(at)) } else { self.squares.blank() }
    }
}

/// The square of the next level that one is a part of, and which part.
#[inline]
fn parent(Sector { x, y }: Sector) -> (Sector, usize) {
    let fan = FAN as u32;
    (Sector { x: x / fan, y: y / fan }, (y % fan * fan + x % fan) as usize)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RegionMap {
    corners: Corners,
    /// Whether positions that touch only at a corner are joined. With cliffs, such steps are exits.
    diagonal: bool,
    sectors: Level<Runs>,
    /// Ever larger squares, of which the last covers the grid.
    levels: Vec<Level<Square>>,
    /// How many [exits](Self::exits) there are.
    pub exit_count: usize,
}

impl RegionMap {
    pub(super) fn new(frame: Frame, corners: Corners, planes: &Planes) -> Self {
        let diagonal = corners == Corners::Always && planes.cliffs.is_none();
        let (mut across, mut down) = (frame.sectors_across(), frame.sectors_down());
        let mut labels = Self {
            corners,
            diagonal,
            sectors: Level::new(across, down),
            levels: Vec::new(),
            exit_count: 0,
        };
        while across > 1 || down > 1 {
            (across, down) = (across.div_ceil(FAN as u32), down.div_ceil(FAN as u32));
            labels.levels.push(Level::new(across, down));
        }
        labels.update(frame.all().sectors(), planes);
        labels
    }

    #[inline]
    pub fn region(&self, pos: Pos) -> Option<RegionId> {
        let (runs, x, y) = (self.sectors.get(pos.sector()), pos.x() % SECTOR, pos.y() % SECTOR);
        runs.is_open(x, y).then(|| self.region_of(pos.sector(), runs, runs.component(x, y)))
    }

    /// Follows a component of a sector up to the first square whose sides it does not touch.
    #[inline]
    fn region_of(&self, sector: Sector, runs: &Runs, mut component: u32) -> RegionId {
        let (mut at, mut outline, mut height) = (sector, &runs.outline, 0);
        for level in &self.levels {
            if component >= outline.outer {
                break;
            }
            let (above, part) = parent(at);
            let square = level.get(above);
            (at, outline, height) = (above, &square.outline, height + 1);
            component = square.component(part, component);
        }
        RegionId { level: height, square: (at.y as u8, at.x as u8), component }
    }

    /// The positions of `sector` in a region that is `wanted`, or `None` if there are none.
    pub fn within(&self, sector: Sector, wanted: impl Fn(RegionId) -> bool) -> Option<SectorBits> {
        let runs = self.sectors.get(sector);
        runs.select(|component| wanted(self.region_of(sector, runs, component)))
    }

    /// The regions that have a position in `sector`, some of them more than once.
    pub fn regions_in(&self, sector: Sector) -> impl Iterator<Item = RegionId> {
        let runs = self.sectors.get(sector);
        (0..runs.components).map(move |component| self.region_of(sector, runs, component))
    }

    /// A step for each way out of a region on foot. Some may lead back into it.
    pub fn exits(&self) -> impl Iterator<Item = [Pos; 2]> {
        self.sectors.squares.iter().flat_map(Runs::exits).copied()
    }

    /// Whether any position of `sector` is in any of `regions`.
    pub fn touches(&self, sector: Sector, regions: &[RegionId]) -> bool {
        let (runs, square) = (self.sectors.get(sector), (sector.y as u8, sector.x as u8));
        let mut outer = (0..runs.outline.outer).map(|at| self.region_of(sector, runs, at));
        regions.iter().any(|region| (region.level, region.square) == (0, square))
            || outer.any(|region| regions.contains(&region))
    }

    pub fn memory(&self) -> usize {
        let squares = self.levels.iter().map(|level| {
            level.squares.memory() + level.squares.iter().map(Square::memory).sum::<usize>()
        });
        let sectors = &self.sectors.squares;
        sectors.memory() + sectors.iter().map(Runs::memory).sum::<usize>() + squares.sum::<usize>()
    }

    /// RegionMap the `edited` sectors again, and each square above one whose outline has changed.
    /// Says whether an exit, or the region at the end of an exit or a link, may have changed.
    pub(super) fn update(&mut self, edited: impl Iterator<Item = Sector>, planes: &Planes) -> bool {
        let mut outdated = Vec::new();
        let mut renamed = planes.cliffs.is_none() && planes.link_end_count == 0;
        for sector in edited {
            let (old, open) = (self.sectors.get(sector), planes.stand.sector(sector));
            if *open != old.open || planes.cliffs.is_some() {
                let cliffs = planes.cliffs.as_ref();
                let cuts = cliffs.and_then(|all| Cuts::new(sector, planes, all, self.corners));
                let new = Runs::new(sector, *open, self.diagonal, cuts);
                renamed = renamed || !new.names_as(old, planes.link_ends.sector(sector));
                outdated.extend((new.outline != old.outline).then(|| parent(sector).0));
                self.exit_count = self.exit_count + new.exits().len() - old.exits().len();
                self.sectors.squares.set(self.sectors.index(sector), new);
            }
        }
        for height in 0..self.levels.len() {
            outdated.sort_unstable();
            outdated.dedup();
            for at in std::mem::take(&mut outdated) {
                let new = Square::new(self.parts(height, at), self.diagonal);
                let level = &mut self.levels[height];
                outdated.extend((new.outline != level.get(at).outline).then(|| parent(at).0));
                level.squares.set(level.index(at), new);
            }
        }
        renamed
    }

    /// The outlines of the parts of one square of `self.levels[height]`.
    fn parts(&self, height: usize, at: Sector) -> [&Outline; FAN * FAN] {
        std::array::from_fn(|part| {
            let (fan, part) = (FAN as u32, part as u32);
            let at = Sector { x: at.x * fan + part % fan, y: at.y * fan + part / fan };
            match height.checked_sub(1) {
                Some(below) => &self.levels[below].get(at).outline,
                None => &self.sectors.get(at).outline,
            }
        })
    }
}
