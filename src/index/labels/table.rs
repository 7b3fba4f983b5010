//! Distances from any position to many, from the labels.
//!
//! A position's label is the merger of those of its corners. The targets' are turned round, so that
//! a row reads only the targets that share each of its hubs. Their corners are all that their scans
//! come to, and not their jump points alone, which covers the second kind of [path](super::query).

use rayon::prelude::*;

use super::corners::Stop;
use super::{Entry, FAR, HubLabels, Length, STRAIGHT};
use crate::cpu::with_best_instructions;

use crate::raster::Pos;

/// Stands for "no path". It is above any sum of two lengths, and one more still fits.
const NONE: Length = FAR / 2 * 5;
/// A hub that one target in so many has gets a length for every target, which vector code reads.
const DENSE: usize = 12;

/// The lengths between one hub and the targets.
enum Column {
    Few(Vec<(u32, Length)>),
    All(Vec<Length>),
}

pub(crate) struct LabelTable<'a> {
    labels: &'a HubLabels,
    /// `None` for one that is not open.
    targets: &'a [Option<Pos>],
    by_hub: Vec<Column>,
    /// The corner of each hub.
    hubs: Vec<u32>,
}

/// The memory of one row, which the next reuses.
#[derive(Default)]
pub(crate) struct TableScratch {
    stops: Vec<Stop>,
    /// All far between two labels.
    to_hubs: Vec<Length>,
    to_targets: Vec<Length>,
}

impl HubLabels {
    /// It uses the current rayon pool.
    pub fn table<'a>(&'a self, targets: &'a [Option<Pos>]) -> LabelTable<'a> {
        let mut hubs = vec![0; self.starts.len() - 1];
        for corner in 0..hubs.len() as u32 {
            // A corner is the last of its own hubs.
            hubs[self.entries[self.span(corner).end - 1].hub as usize] = corner;
        }
        let merge = |scratch: &mut TableScratch, target: &Option<Pos>| {
            let Some(pos) = *target else { return Vec::new() };
            self.corners.scan(&self.corners.corner_scans, pos, &mut scratch.stops);
            self.merged(pos, &hubs, scratch)
        };
        let merged: Vec<_> = targets.par_iter().map_init(TableScratch::default, merge).collect();
        let mut by_hub = vec![Vec::new(); self.starts.len()];
        for (target, label) in (0..).zip(merged) {
            label.iter().for_each(|entry| by_hub[entry.hub as usize].push((target, entry.length)));
        }
        let column = |few: Vec<(u32, Length)>| {
            if few.len() * DENSE <= targets.len() {
                return Column::Few(few);
            }
            let mut all = vec![NONE; targets.len()];
            few.into_iter().for_each(|(target, length)| all[target as usize] = length);
            Column::All(all)
        };
        let by_hub = by_hub.into_iter().map(column).collect();
        LabelTable { labels: self, targets, by_hub, hubs }
    }

    /// The label of `pos`, whose stops are in `scratch`. A hub is left out if a path as short leads to
    /// it by a more important one, which then serves in its stead.
    fn merged(
        &self,
        pos: Pos,
        hubs: &[u32],
        TableScratch { stops, to_hubs: lengths, .. }: &mut TableScratch,
    ) -> Vec<Entry> {
        lengths.resize(self.starts.len(), NONE);
        let mut label = Vec::new();
        let mut add = |corner: u32, length: Length| {
            for entry in &self.entries[self.span(corner)] {
                let known = &mut lengths[entry.hub as usize];
                label.extend((*known == NONE).then_some(*entry));
                *known = (length + entry.length).min(*known);
            }
        };
        if self.corners.has(pos) {
            add(self.corners.number(pos), 0);
        } else {
            stops.iter().for_each(|stop| add(self.corners.number(stop.pos), stop.length));
        }
        let needed = label.iter().filter_map(|&Entry { hub, .. }| {
            let (length, span) = (lengths[hub as usize], self.span(hubs[hub as usize]));
            let mut others = self.entries[span.start..span.end - 1].iter().rev();
            let is_covered =
                others.any(|other| lengths[other.hub as usize] + other.length <= length);
            (!is_covered).then_some(Entry { hub, length })
        });
        let needed = needed.collect();
        label.iter().for_each(|entry| lengths[entry.hub as usize] = NONE);
        needed
    }
}

impl LabelTable<'_> {
    /// Writes the distance from an open `source` to each target, times `weight`, or infinity.
    pub fn row(&self, source: Pos, weight: f64, scratch: &mut TableScratch, row: &mut [f64]) {
        let corners = &self.labels.corners;
        let reach = corners.scan(&corners.scans, source, &mut scratch.stops);
        let (label, lengths) =
            (self.labels.merged(source, &self.hubs, scratch), &mut scratch.to_targets);
        lengths.clear();
        lengths.resize(self.targets.len(), NONE);
        with_best_instructions(
            #[inline(always)]
            || {
                for Entry { hub, length } in label {
                    let lower =
                        |known: &mut Length, rest: Length| *known = (length + rest).min(*known);
                    match &self.by_hub[hub as usize] {
                        Column::All(all) => lengths
                            .iter_mut()
                            .zip(all)
                            .for_each(|(known, &rest)| lower(known, rest)),
                        Column::Few(few) => few
                            .iter()
                            .for_each(|&(target, rest)| lower(&mut lengths[target as usize], rest)),
                    }
                }
                for ((cost, &(mut length)), target) in
                    row.iter_mut().zip(&*lengths).zip(self.targets)
                {
                    if let &Some(target) = target
                        && corners.distance(source, target) < length
                        && corners.is_within(&reach, target)
                    {
                        length = corners.distance(source, target);
                    }
                    let steps = f64::from(length) / f64::from(STRAIGHT);
                    *cost = if length == NONE { f64::INFINITY } else { steps * weight };
                }
            },
        );
    }
}
