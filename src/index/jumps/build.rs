//! Scanning from every turning point.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::{Header, Origin, Record, StoredJump};
use crate::geometry::Direction;
use crate::index::Basis;
use crate::jps::{Directions, MAX_SWEEP, Moves, NeighbourWords, Neighbourhood, ScanTables, sides};
use crate::raster::{BitPlane, Frame, Pos, SECTOR, Sector, Span, ones};

/// A position within its sector, and the direction of arrival there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u16);

impl Key {
    #[inline(always)]
    fn of(pos: Pos, arrival: Direction) -> Self {
        Self((pos.in_sector() as u16) << 3 | arrival as u16)
    }
}

#[derive(Debug)]
pub(super) struct Table {
    frame: Frame,
    /// Where each sector's keys begin, and where the last one's end.
    starts: Vec<u32>,
    /// In order within each sector.
    keys: Vec<Key>,
    origins: Vec<Origin>,
    pub records: Vec<Record>,
}

/// The origins of one sector. Their jumps do not say yet what origins they end at.
#[derive(Default)]
struct Part {
    /// Each with its header's place in `records`.
    keys: Vec<(Key, u32)>,
    records: Vec<Record>,
}

impl Table {
    const KEY_BYTES: usize = size_of::<Key>() + size_of::<Origin>();
    /// The records that [`Origin::UNKNOWN`] and [`Origin::NONE`] stand for.
    const RESERVED: [Record; 2] = [[0; 3]; 2];

    pub fn build(basis: &Basis, scans: Option<&ScanTables>, bytes: usize) -> Option<Self> {
        let (frame, scanner) = (basis.frame, Scanner::new(basis, scans));
        let (starts, records) = (vec![0], Self::RESERVED.to_vec());
        let mut table = Self { frame, starts, keys: Vec::new(), origins: Vec::new(), records };
        let most = (bytes as u64).min((size_of::<Record>() as u64) << Origin::BITS);
        let taken = AtomicUsize::new(table.memory());
        let fitting = |&sector: &Sector| {
            let part = scanner.scan_sector(sector);
            let size =
                size_of::<u32>() + part.keys.len() * Self::KEY_BYTES + size_of_val(&*part.records);
            ((taken.fetch_add(size, Ordering::Relaxed) + size) as u64 <= most).then_some(part)
        };
        let sectors: Vec<_> = frame.all().sectors().collect();
        let parts: Vec<_> = sectors.par_iter().map(fitting).collect::<Option<_>>()?;
        table.records.reserve_exact(parts.iter().map(|part| part.records.len()).sum());
        for Part { keys, records } in parts {
            let before = table.records.len() as u32;
            table.origins.extend(keys.iter().map(|&(_, place)| Origin(before + place)));
            table.keys.extend(keys.iter().map(|&(key, _)| key));
            table.starts.push(table.keys.len() as u32);
            table.records.extend(records);
        }
        table.join();
        Some(table)
    }

    /// Tells each jump the origin that it ends at.
    fn join(&mut self) {
        let mut records = std::mem::take(&mut self.records);
        for origin in &self.origins {
            let Header { count, .. } = bytemuck::cast(records[origin.0 as usize]);
            let own = &mut records[origin.0 as usize + 1..][..count as usize];
            for jump in bytemuck::cast_slice_mut::<_, StoredJump>(own) {
                jump.onward = self.find(jump.end(), jump.arrival());
            }
        }
        self.records = records;
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.starts) + self.keys.len() * Self::KEY_BYTES + size_of_val(&*self.records)
    }

    #[inline]
    pub fn find(&self, pos: Pos, arrival: Direction) -> Origin {
        let sector = self.frame.sector_index(pos.sector());
        let (start, end) = (self.starts[sector] as usize, self.starts[sector + 1] as usize);
        let found = self.keys[start..end].binary_search(&Key::of(pos, arrival));
        found.map_or(Origin::NONE, |at| self.origins[start + at])
    }
}

struct Scanner<'a> {
    basis: &'a Basis,
    tables: ScanTables,
    moves: &'static Moves,
}

impl<'a> Scanner<'a> {
    fn new(basis: &'a Basis, scans: Option<&ScanTables>) -> Self {
        let Basis { frame, corners, stand, .. } = basis;
        let tables = scans
            .cloned()
            .unwrap_or_else(|| ScanTables::of(*frame, *corners, stand, &BitPlane::new(*frame)));
        Self { basis, tables, moves: Moves::under(*corners) }
    }

    fn scan_sector(&self, sector: Sector) -> Part {
        let (Basis { frame, corners, stand, .. }, mut part) = (self.basis, Part::default());
        for y in frame.clip(sector.span()).rows() {
            for x in ones(NeighbourWords::of(stand, sector.x, y).corners(*corners)) {
                let pos = Pos::new(sector.x * SECTOR + x, y);
                let free = self.tables.rays.neighbourhood(pos);
                for arrival in Direction::ALL {
                    let onward = self.moves.canonical(Some(arrival), free);
                    let natural = self.moves.canonical(Some(arrival), Neighbourhood::ALL);
                    let can_arrive = self.moves.legal(free).contains(arrival.opposite());
                    if can_arrive && onward.without(natural).0 != 0 {
                        part.keys.push((Key::of(pos, arrival), part.records.len() as u32));
                        self.scan(pos, onward, &mut part.records);
                    }
                }
            }
        }
        part
    }

    /// Adds the header and the jumps of an origin. Rays that end at a wall are cast too, since a goal
    /// may lie on them.
    fn scan(&self, from: Pos, onward: Directions, records: &mut Vec<Record>) {
        let (ScanTables { rays, sweeps }, header) = (&self.tables, records.len());
        let (swept, mut extent) = (Directions::swept(self.basis.corners), Span::from(from));
        records.push(Record::default());
        let mut reach = |[(sweep, steps), (arrival, length)]: [(Direction, u32); 2], is_jump| {
            let end = from.ahead(sweep, steps).ahead(arrival, length);
            extent = extent.hull(end.into());
            let diagonal = if sweep.is_diagonal() { steps } else { 0 };
            if is_jump {
                records.push(bytemuck::cast(StoredJump {
                    end: end.0,
                    onward: Origin::UNKNOWN,
                    straight: (steps - diagonal + length) as u16,
                    diagonal: diagonal as u8,
                    arrival: arrival as u8,
                }));
            }
        };
        let cast = |from: Pos, side: Direction| {
            let (length, is_live) = rays.cast(from, side, u32::MAX);
            ((side, length - u32::from(!is_live)), is_live)
        };
        for direction in onward.without(swept).iter() {
            let (ray, is_live) = cast(from, direction);
            reach([(direction, 0), ray], is_live);
        }
        for direction in Directions(onward.0 & swept.0).iter() {
            let length = sweeps.look(from, direction, MAX_SWEEP).length;
            for steps in 1..=length {
                for side in sides(direction) {
                    let (ray, is_live) = cast(from.ahead(direction, steps), side);
                    reach([(direction, steps), ray], is_live);
                }
            }
            if self
                .moves
                .legal(rays.neighbourhood(from.ahead(direction, length)))
                .contains(direction)
            {
                reach([(direction, length + 1), (direction, 0)], true);
            }
        }
        // A scan reads the positions beside its own.
        let Span { left, top, right, bottom } = self.basis.frame.clip(extent.grown(1));
        let corner = |x: i64, y: i64| Pos::new(x as u32, y as u32).0;
        let count = (records.len() - header - 1) as u32;
        records[header] =
            bytemuck::cast(Header { first: corner(left, top), last: corner(right, bottom), count });
    }
}
