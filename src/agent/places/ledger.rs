//! The discs of ground that are spoken for.

use super::Role;
use crate::crowd::{Bodies, Slot, Torus, Vector};

const SQUARE_WIDTH: f64 = 2.0;
const NO_ENTRY: u32 = u32::MAX;

/// On what terms a body has a disc.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::agent) enum Tenure {
    /// It is its place, which its friends respect.
    Own,
    /// The same, but it yields to the places of other sites only where they stand firm.
    Intruding,
    /// It waits there, and only others who wait respect that.
    Queuing,
    /// It stands there, and cannot be pushed.
    Standing,
    Released,
}

impl Tenure {
    pub fn of(role: Role) -> Self {
        if role == Role::InQueue { Self::Queuing } else { Self::Own }
    }
}

#[derive(Debug)]
struct Entry {
    point: Vector,
    slot: Slot,
    tenure: Tenure,
    /// The one before it in its square.
    earlier: u32,
}

/// A spatial hash that takes entries one by one, and gives the latest back.
#[derive(Debug, Default)]
pub(in crate::agent) struct Ledger {
    torus: Torus,
    latest: Vec<u32>,
    entries: Vec<Entry>,
    largest_radius: f64,
}

impl Ledger {
    /// Empties it, with room for about `count` entries.
    pub fn reset(&mut self, count: usize) {
        (self.torus, self.largest_radius) = (Torus::new(SQUARE_WIDTH, count.max(128)), 0.0);
        self.entries.clear();
        self.latest.clear();
        self.latest.resize(self.torus.len(), NO_ENTRY);
    }

    pub fn enter(&mut self, bodies: &Bodies, slot: Slot, point: Vector, tenure: Tenure) {
        let latest = &mut self.latest[self.torus.square_of(point)];
        let earlier = std::mem::replace(latest, self.entries.len() as u32);
        self.entries.push(Entry { point, slot, tenure, earlier });
        self.largest_radius = self.largest_radius.max(bodies.build[slot].radius);
    }

    /// Gives up the place that a body has at `point`.
    pub fn release(&mut self, slot: Slot, point: Vector) {
        let mut index = self.latest[self.torus.square_of(point)];
        while let Some(entry) = self.entries.get_mut(index as usize) {
            entry.tenure = if entry.slot == slot { Tenure::Released } else { entry.tenure };
            index = entry.earlier;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        for entry in self.entries.drain(len..).rev() {
            self.latest[self.torus.square_of(entry.point)] = entry.earlier;
        }
    }

    /// Whether the body in `slot` could have a disc on these terms.
    pub fn is_free(
        &self,
        bodies: &Bodies,
        (slot, tenure): (Slot, Tenure),
        point: Vector,
        radius: f64,
    ) -> bool {
        let own = &bodies.build[slot];
        let is_in_the_way = |entry: &Entry| {
            let other = &bodies.build[entry.slot];
            let is_respected = || match (entry.tenure, tenure) {
                (Tenure::Standing, _) => true,
                (Tenure::Released, _) | (Tenure::Queuing, Tenure::Own | Tenure::Intruding) => false,
                _ if !bodies.are_friends(own, other) || own.group != other.group => false,
                (_, Tenure::Intruding) => own.site == other.site,
                _ => own.site == other.site || own.radius.min(other.radius) > 0.0,
            };
            let least = (radius + other.radius).max(0.01) - 1e-6;
            (entry.point - point).length_squared() < least * least && is_respected()
        };
        let mut is_free = true;
        self.torus.visit(point, radius + self.largest_radius + 0.01, |squares| {
            for &latest in &self.latest[squares] {
                let at = |index: u32| self.entries.get(index as usize);
                is_free = is_free
                    && !std::iter::successors(at(latest), |entry| at(entry.earlier))
                        .any(is_in_the_way);
            }
        });
        is_free
    }
}
