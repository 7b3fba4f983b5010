//! Turning the moves that bodies chose into moves that they can all make.
//!
//! Every contact is speculative, as in Box2D: a limit on how far two bodies may close along the
//! line between them as the step begins. That line is fixed, so a limit is a half-plane, and discs
//! that keep to it cannot pass through each other at any speed. Pushing is position-based dynamics
//! (Müller, Heidelberger, Hennix and Ratcliff, 2007), with shares that follow right of way.

use super::body::{MOST_STRIDES, Neighbour};
use super::half_plane::nearest_within;
use super::{Body, HalfPlane, Vector};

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

/// Whether two bodies overlap by more than any step would let them: they were put there.
#[inline]
pub(super) fn are_stacked(gap: f64, summed_radii: f64) -> bool {
    gap < -0.1 * summed_radii
}

/// A body of an island, and the range of its contacts.
#[derive(Debug)]
struct Member {
    index: u32,
    rank: f64,
    contacts: std::ops::Range<usize>,
    /// The move that it is trying for, and the one that it has been granted so far.
    wanted: Vector,
    shift: Vector,
    /// Whether its move has changed since it last pushed others.
    unsettled: bool,
}

#[derive(Debug)]
struct Contact {
    /// The other body's place among the members.
    other: usize,
    normal: Vector,
    gap: f64,
    summed_radii: f64,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Each may push the other. This body takes this share of a push.
    Friend(f64),
    /// They were put on top of each other, and this body takes this share of coming apart.
    Stacked(f64),
    /// Neither pushes the other, and this body may use this much of the room between them.
    Firm(f64),
}

/// Bodies that touch none but each other, and the memory to solve them in.
#[derive(Debug, Default)]
pub(super) struct Islands {
    members: Vec<Member>,
    contacts: Vec<Contact>,
    limits: Vec<HalfPlane>,
    order: Vec<u32>,
}

impl Islands {
    pub fn clear(&mut self) {
        self.members.clear();
        self.contacts.clear();
    }

    /// Adds a body with the move that it chose. `place` gives a body's place among the members.
    pub fn add(
        &mut self,
        (index, bodies): (u32, &[Body]),
        (wanted, rank): (Vector, f64),
        neighbours: &[Neighbour],
        place: impl Fn(u32) -> usize,
    ) {
        let (body, first) = (&bodies[index as usize], self.contacts.len());
        self.contacts.extend(neighbours.iter().map(|&Neighbour { index, normal, gap }| {
            let other = &bodies[index as usize];
            let summed_radii = body.radius + other.radius;
            let kind = match (other.may_push(body), body.may_push(other)) {
                (pushed, pushes) if are_stacked(gap, summed_radii) => {
                    let stands = |body: &Body, pushed: bool| !pushed && !body.walks();
                    Kind::Stacked(match (stands(body, pushed), stands(other, pushes)) {
                        (true, false) => 0.0,
                        (false, true) => 1.0,
                        _ => 0.5,
                    })
                }
                (true, true) => Kind::Friend(0.5),
                (true, false) if body.team == other.team && !other.walks() => {
                    Kind::Firm(gap.max(0.0))
                }
                (false, true) => Kind::Friend(0.0),
                (true, false) => Kind::Friend(1.0),
                (false, false) => Kind::Firm((gap + ENEMY_SQUEEZE * summed_radii).max(0.0) / 2.0),
            };
            Contact { other: place(index), normal, gap, summed_radii, kind }
        }));
        let contacts = first..self.contacts.len();
        self.members.push(Member {
            index,
            rank,
            contacts,
            wanted,
            shift: body.last_shift,
            unsettled: true,
        });
    }

    #[inline]
    pub fn shift(&self, place: usize) -> Vector {
        self.members[place].shift
    }

    pub fn solve(&mut self, bodies: &[Body]) {
        self.order.clear();
        self.order.extend(0..self.members.len() as u32);
        let members = &self.members;
        self.order.sort_unstable_by(|&one, &other| {
            let (one, other) = (&members[one as usize], &members[other as usize]);
            one.rank.total_cmp(&other.rank).then(one.index.cmp(&other.index))
        });
        self.give_right_of_way(bodies);
        for _ in 0..ROUNDS {
            self.push_apart(bodies);
        }
        self.commit(bodies);
    }

    /// In order of rank, each body cuts its move to the room that the others leave. It leans on
    /// the friends that it outranks, and on no others, so a crowd cannot press itself solid.
    fn give_right_of_way(&mut self, bodies: &[Body]) {
        let Self { members, contacts, limits, order } = self;
        for &place in &*order {
            let member = &members[place as usize];
            let body = &bodies[member.index as usize];
            limits.clear();
            limits.extend_from_slice(&body.walls);
            for contact in &mut contacts[member.contacts.clone()] {
                let (other, normal) = (&members[contact.other], contact.normal);
                let (gap, leaving) = (contact.gap.max(0.0), other.shift.dot(normal).max(0.0));
                let room = match &mut contact.kind {
                    Kind::Stacked(_) => continue,
                    Kind::Firm(room) => *room,
                    Kind::Friend(share) => {
                        let wins = (member.rank, member.index) < (other.rank, other.index);
                        if *share == 0.5 && member.rank.min(other.rank).is_finite() {
                            *share = if wins { WINNER_SHARE } else { 1.0 - WINNER_SHARE };
                        }
                        let lean = if other.rank.is_finite() { LEAN } else { LEAN_ON_IDLE };
                        leaving
                            + if *share <= 0.5 { gap + lean * body.stride } else { gap * LOSER_GAP }
                    }
                };
                limits.push(HalfPlane { normal, room });
            }
            members[place as usize].shift = nearest_within(limits, member.wanted, Vector::ZERO);
        }
    }

    /// One Gauss-Seidel round over the pairs that would overlap.
    fn push_apart(&mut self, bodies: &[Body]) {
        let Self { members, contacts, order, .. } = self;
        for &place in &*order {
            let (place, mut has_pushed) = (place as usize, false);
            if !members[place].unsettled {
                continue;
            }
            let (body, mut shift) = (&bodies[members[place].index as usize], members[place].shift);
            for contact in &contacts[members[place].contacts.clone()] {
                let other = &mut members[contact.other];
                match contact.kind {
                    Kind::Firm(room) => {
                        shift -= contact.normal * (shift.dot(contact.normal) - room).max(0.0);
                    }
                    Kind::Friend(share) | Kind::Stacked(share) => {
                        let room = contact.gap + RESTING_OVERLAP * contact.summed_radii;
                        let excess = (shift - other.shift).dot(contact.normal) - room;
                        if excess > 0.0 && share <= 0.5 {
                            let push = contact.normal * excess.min(body.radius);
                            shift -= push * share;
                            other.shift += push * (1.0 - share);
                            (other.unsettled, has_pushed) = (true, true);
                        }
                    }
                }
            }
            let shift = shift.capped(MOST_STRIDES * body.stride);
            members[place].shift = nearest_within(&body.walls, shift, Vector::ZERO);
            members[place].unsettled = has_pushed;
        }
    }

    /// Makes the moves one body at a time, each within limits that the moves so far keep to, so
    /// no promise is ever broken. A second and third pass use the room that later bodies made.
    fn commit(&mut self, bodies: &[Body]) {
        let Self { members, contacts, limits, order } = self;
        for member in &mut *members {
            let body = &bodies[member.index as usize];
            let least = LEAST_JOSTLE * body.stride;
            let jostled =
                member.wanted == Vector::ZERO && member.shift.length_squared() < least * least;
            member.wanted = if jostled {
                Vector::ZERO
            } else {
                member.shift.capped(MOST_STRIDES * body.stride)
            };
            member.shift = Vector::ZERO;
        }
        for _ in 0..3 {
            order.retain(|&place| {
                let member = &members[place as usize];
                let (body, wanted) = (&bodies[member.index as usize], member.wanted);
                if wanted == Vector::ZERO {
                    return false;
                }
                limits.clear();
                limits.extend_from_slice(&body.walls);
                if let rolled = body.last_shift.length()
                    && rolled > ROLLING * body.stride
                {
                    limits.push(HalfPlane { normal: body.last_shift * (-1.0 / rolled), room: 0.0 });
                }
                for contact in &contacts[member.contacts.clone()] {
                    let room = match contact.kind {
                        Kind::Stacked(_) => continue,
                        Kind::Firm(room) => room,
                        Kind::Friend(_) => {
                            (contact.gap + MOST_OVERLAP * contact.summed_radii).max(0.0)
                                + members[contact.other].shift.dot(contact.normal)
                        }
                    };
                    limits.push(HalfPlane { normal: contact.normal, room });
                }
                let (most, allowed) = (MOST_STRIDES * body.stride, member.shift);
                let shift = nearest_within(limits, wanted, allowed);
                let is_sound = (LEAST_MOVE * LEAST_MOVE..=most * most * (1.0 + 1e-9))
                    .contains(&shift.length_squared());
                let shift = if is_sound { shift } else { allowed };
                members[place as usize].shift = shift;
                shift != wanted
            });
            order.reverse();
        }
    }
}
