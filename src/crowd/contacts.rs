//! Turning the moves that bodies chose into moves that they can all make.
//!
//! Every contact is speculative, as in Box2D: a limit on how far two bodies may close along the
//! line between them as the step begins. That line is fixed, so a limit is a half-plane, and discs
//! that keep to it cannot pass through each other at any speed. Pushing is position-based dynamics
//! (Müller, Heidelberger, Hennix and Ratcliff, 2007), with shares that follow right of way.

use super::bodies::MOST_STRIDES;
use super::half_plane::nearest_within;
use super::neighbours::Neighbour;
use super::{Bodies, HalfPlane, Slot, Vector, Wish};

/// The most that two bodies overlap, as a share of their summed radii. The promise is a tenth.
const MOST_OVERLAP: f64 = 0.095;
/// An overlap of less than this share is left alone, so that a crowd comes to rest.
const RESTING_OVERLAP: f64 = 0.012;
/// How hard a body leans on a friend that it outranks, and on an idle one, in strides.
const LEAN: f64 = 0.25;
const LEAN_ON_IDLE: f64 = 0.5;
/// The share of a push that goes to the one with right of way.
const WINNER_SHARE: f64 = 0.15;
/// The share of the gap to such a one that the other may use.
const LOSER_GAP: f64 = 0.5;
/// The rounds of pushing.
const ROUNDS: usize = 3;
/// The overlap that enemies put up with, which lets them slip past each other.
const ENEMY_SQUEEZE: f64 = 0.04;
/// A body that moved by more than this many strides must stop before it can turn back.
const ROLLING: f64 = 0.09;
/// A body that is only jostled by less than this many strides stays where it is.
const LEAST_JOSTLE: f64 = 0.01;
/// A shorter move than this, in cells, is only rounding, and a cornered body would creep by it.
const LEAST_MOVE: f64 = 1e-8;

/// A body of an island.
#[derive(Debug)]
struct Member {
    slot: Slot,
    rank: f64,
    radius: f64,
    stride: f64,
    last_shift: Vector,
    /// Its ranges of the island's contacts and walls.
    contacts: std::ops::Range<u32>,
    walls: std::ops::Range<u32>,
    /// The move that it is trying for, and the one that it has been granted so far.
    wanted: Vector,
    shift: Vector,
    /// Whether its move has changed since it last pushed others.
    unsettled: bool,
}

#[derive(Debug)]
struct Contact {
    /// The other body's index among the members.
    other: usize,
    normal: Vector,
    gap: f64,
    summed_radii: f64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// One may push the other. This body takes this share of a push.
    Friend(f64),
    /// They were put on top of each other, and this body takes this share of coming apart.
    Stacked(f64),
    /// Neither pushes the other. This body may use this much room, and what the other leaves.
    Firm(f64),
}

/// Bodies that touch none but each other, and the memory to solve them in.
#[derive(Debug, Default)]
pub(super) struct Islands {
    members: Vec<Member>,
    contacts: Vec<Contact>,
    /// Bodies that do not move in this step are walls too.
    walls: Vec<HalfPlane>,
    limits: Vec<HalfPlane>,
    order: Vec<u32>,
}

/// A body as steering has left it.
pub(super) struct Steered<'a> {
    pub slot: Slot,
    pub wanted: Vector,
    pub rank: f64,
    pub walls: &'a [HalfPlane],
    pub contacts: &'a [Neighbour],
}

fn part<'a, T>(all: &'a [T], range: &std::ops::Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Islands {
    pub fn clear(&mut self) {
        self.members.clear();
        self.contacts.clear();
        self.walls.clear();
    }

    /// `index_of` gives a body's index among the members, if it moves in this step.
    pub fn add(
        &mut self,
        Steered { slot, mut wanted, rank, walls, contacts }: Steered,
        (bodies, wishes): (&Bodies, &[Wish]),
        index_of: impl Fn(Slot) -> Option<usize>,
    ) {
        let (first_contact, first_wall) = (self.contacts.len() as u32, self.walls.len() as u32);
        let body = bodies.row(slot, wishes);
        self.walls.extend_from_slice(walls);
        for &Neighbour { slot, normal, gap, yields, pushes, is_stacked, is_friend } in contacts {
            let summed_radii = body.build.radius + bodies.build[slot].radius;
            let other_walks = || wishes[slot.0 as usize].walks();
            let kind = match (pushes, yields) {
                _ if is_stacked => {
                    Kind::Stacked(match (pushes || body.wish.walks(), yields || other_walks()) {
                        (false, true) => 0.0,
                        (true, false) => 1.0,
                        _ => 0.5,
                    })
                }
                (true, true) => Kind::Friend(0.5),
                (true, false) if is_friend && !other_walks() => Kind::Firm(gap.max(0.0)),
                (true, false) => Kind::Friend(1.0),
                (false, true) => Kind::Friend(0.0),
                (false, false) => Kind::Firm((gap + ENEMY_SQUEEZE * summed_radii).max(0.0) / 2.0),
            };
            match (index_of(slot), kind) {
                (Some(other), _) => {
                    self.contacts.push(Contact { other, normal, gap, summed_radii, kind });
                }
                (None, Kind::Stacked(share)) => wanted += normal * (gap * share),
                (None, Kind::Firm(room)) => self.walls.push(HalfPlane { normal, room }),
                (None, Kind::Friend(_)) => {
                    self.walls.push(HalfPlane { normal, room: gap.max(0.0) })
                }
            }
        }
        let Wish { stride, last_shift, .. } = *body.wish;
        self.members.push(Member {
            slot,
            rank,
            radius: body.build.radius,
            stride,
            last_shift,
            contacts: first_contact..self.contacts.len() as u32,
            walls: first_wall..self.walls.len() as u32,
            wanted,
            shift: last_shift,
            unsettled: true,
        });
    }

    /// The move of a member, and whether it tried to make one.
    #[inline]
    pub fn shift(&self, index: usize) -> (Vector, bool) {
        (self.members[index].shift, self.members[index].wanted != Vector::ZERO)
    }

    pub fn solve(&mut self) {
        self.order.clear();
        self.order.extend(0..self.members.len() as u32);
        let members = &self.members;
        self.order.sort_unstable_by(|&one, &other| {
            let (one, other) = (&members[one as usize], &members[other as usize]);
            one.rank.total_cmp(&other.rank).then(one.slot.cmp(&other.slot))
        });
        self.give_right_of_way();
        for _ in 0..ROUNDS {
            self.push_apart();
        }
        self.commit();
    }

    /// In order of rank, each body cuts its move to the room that the others leave. It leans on
    /// the friends that it outranks, and on no others, so a crowd cannot press itself solid.
    fn give_right_of_way(&mut self) {
        let Self { members, contacts, walls, limits, order } = self;
        for &index in &*order {
            let member = &members[index as usize];
            limits.clear();
            limits.extend_from_slice(part(walls, &member.walls));
            for contact in
                &mut contacts[member.contacts.start as usize..member.contacts.end as usize]
            {
                let (other, normal) = (&members[contact.other], contact.normal);
                let (gap, leaving) = (contact.gap.max(0.0), other.shift.dot(normal).max(0.0));
                let room = match &mut contact.kind {
                    Kind::Stacked(_) => continue,
                    Kind::Firm(room) => *room,
                    Kind::Friend(share) => {
                        let wins = (member.rank, member.slot) < (other.rank, other.slot);
                        if *share == 0.5 && member.rank.min(other.rank).is_finite() {
                            *share = if wins { WINNER_SHARE } else { 1.0 - WINNER_SHARE };
                        }
                        let lean = match other.rank.is_finite() {
                            _ if *share == 0.0 => 1.0,
                            true => LEAN,
                            false => LEAN_ON_IDLE,
                        };
                        if *share <= 0.5 { gap + lean * member.stride } else { gap * LOSER_GAP }
                    }
                };
                limits.push(HalfPlane { normal, room: room + leaving });
            }
            members[index as usize].shift = nearest_within(limits, member.wanted, Vector::ZERO);
        }
    }

    /// One Gauss-Seidel round over the pairs that would overlap.
    fn push_apart(&mut self) {
        let Self { members, contacts, walls, order, .. } = self;
        for &index in &*order {
            let (index, mut has_pushed) = (index as usize, false);
            let Member { radius, stride, mut shift, unsettled: true, .. } = members[index] else {
                continue;
            };
            for contact in part(contacts, &members[index].contacts) {
                let (other, normal) = (&mut members[contact.other], contact.normal);
                match contact.kind {
                    Kind::Firm(room) => {
                        let room = room + other.shift.dot(normal).max(0.0);
                        shift -= normal * (shift.dot(normal) - room).max(0.0);
                    }
                    Kind::Friend(share) | Kind::Stacked(share) => {
                        let room = contact.gap + RESTING_OVERLAP * contact.summed_radii;
                        let excess = (shift - other.shift).dot(normal) - room;
                        if excess > 0.0 && share <= 0.5 {
                            let push = normal * excess.min(radius);
                            shift -= push * share;
                            other.shift += push * (1.0 - share);
                            (other.unsettled, has_pushed) = (true, true);
                        }
                    }
                }
            }
            let member = &mut members[index];
            let shift = shift.capped(MOST_STRIDES * stride);
            member.shift = nearest_within(part(walls, &member.walls), shift, Vector::ZERO);
            member.unsettled = has_pushed;
        }
    }

    /// Makes the moves one body at a time, each within limits that the moves so far keep to, so
    /// no promise is ever broken. A second and third pass use the room that later bodies made.
    fn commit(&mut self) {
        let Self { members, contacts, walls, limits, order } = self;
        for member in &mut *members {
            let least = LEAST_JOSTLE * member.stride;
            let jostled =
                member.wanted == Vector::ZERO && member.shift.length_squared() < least * least;
            let most = if jostled { 0.0 } else { MOST_STRIDES * member.stride };
            (member.wanted, member.shift) = (member.shift.capped(most), Vector::ZERO);
        }
        for _ in 0..3 {
            order.retain(|&index| {
                let member @ &Member { wanted, stride, last_shift, .. } = &members[index as usize];
                if wanted == Vector::ZERO {
                    return false;
                }
                limits.clear();
                limits.extend_from_slice(part(walls, &member.walls));
                if let rolled = last_shift.length()
                    && rolled > ROLLING * stride
                {
                    limits.push(HalfPlane { normal: last_shift * (-1.0 / rolled), room: 0.0 });
                }
                for contact in part(contacts, &member.contacts) {
                    let leaving = members[contact.other].shift.dot(contact.normal);
                    let most =
                        (contact.gap + MOST_OVERLAP * contact.summed_radii).max(0.0) + leaving;
                    let room = match contact.kind {
                        Kind::Stacked(_) => continue,
                        Kind::Firm(room) => most.min(room + leaving.max(0.0)),
                        Kind::Friend(_) => most,
                    };
                    limits.push(HalfPlane { normal: contact.normal, room });
                }
                let (most, allowed) = (MOST_STRIDES * stride, member.shift);
                let shift = nearest_within(limits, wanted, allowed);
                let is_sound = (LEAST_MOVE * LEAST_MOVE..=most * most * (1.0 + 1e-9))
                    .contains(&shift.length_squared());
                let shift = if is_sound { shift } else { allowed };
                members[index as usize].shift = shift;
                shift != wanted
            });
            order.reverse();
        }
    }
}
