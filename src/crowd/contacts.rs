//! Turning the moves that bodies chose into moves that they can all make.
//!
//! Every contact is speculative, as in Box2D: a limit on how far two bodies may close along the
//! line between them as the step begins. That line is fixed, so a limit is a half-plane, and discs
//! that keep to it cannot pass through each other at any speed. Pushing is position-based dynamics
//! (Müller, Heidelberger, Hennix and Ratcliff, 2007), with shares that follow right of way.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::bodies::{Body, Columns, MOST_STRIDES};
use super::half_plane::nearest_within;
use super::neighbours::Neighbour;
use super::{HalfPlane, Slot, Vector, Wish};
use crate::cpu::prefetch;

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
/// Once it has been awake for the first time with nobody getting on beside it, that grows by as much
/// again in each of the second. Idle bodies could otherwise push each other to and fro for ever.
const STIFFENING: (f32, f32) = (20.0, 4.0);
/// A shorter move than this, in cells, is only rounding, and a cornered body would creep by it.
const LEAST_MOVE: f64 = 1e-8;

/// A body of an island.
#[derive(Debug)]
struct Member {
    /// The move that it has been granted so far, and the one that it is trying for.
    shift: Vector,
    wanted: Vector,
    radius: f64,
    stride: f64,
    last_shift: Vector,
    least_jostle: f64,
    /// Its ranges of the island's contacts and walls.
    contacts: Range<u32>,
    walls: Range<u32>,
    /// Where it comes in the order of rank.
    turn: u32,
    has_rank: bool,
    /// Whether its move has changed since it last pushed others.
    unsettled: bool,
}

/// How far a member may close on another. A limit that does not apply is infinite.
#[derive(Debug)]
struct Contact {
    normal: Vector,
    /// By right of way: this, and what the other leaves. It is binding if neither pushes the other.
    room: f64,
    is_firm: bool,
    /// Beyond this it pushes the other, and takes this share of the push itself.
    resting: f64,
    share: f64,
    /// Never beyond this.
    most: f64,
    /// The other body's index among the members.
    other: u32,
}

impl Contact {
    /// The same for two that are not peers with a rank between them. They are `clear` of each other
    /// by so much, and would rest at that.
    #[inline(always)]
    fn of_kind(self, kind: Kind, (clear, resting): (f64, f64), stride: f64) -> Self {
        const NONE: f64 = f64::INFINITY;
        match kind {
            Kind::Peer => Self { room: clear + LEAN_ON_IDLE * stride, resting, share: 0.5, ..self },
            Kind::Pusher => Self { room: clear + stride, resting, share: 0.0, ..self },
            Kind::Pushed => Self { room: clear * LOSER_GAP, resting: NONE, ..self },
            Kind::Stacked(share) => {
                let resting = if share <= 0.5 { resting } else { NONE };
                Self { room: NONE, resting, share, most: NONE, ..self }
            }
            Kind::Firm(room) => Self { room, is_firm: true, resting: NONE, ..self },
        }
    }

    #[inline(always)]
    fn by_right_of_way(&self, other: &Member) -> HalfPlane {
        HalfPlane { normal: self.normal, room: self.room + positive(other.shift.dot(self.normal)) }
    }

    /// The limit that keeps the promises, given the move that the `other` has been granted.
    #[inline(always)]
    fn binding(&self, other: &Member) -> HalfPlane {
        let room = self.most + other.shift.dot(self.normal);
        let room = if self.is_firm { room.min(self.by_right_of_way(other).room) } else { room };
        HalfPlane { normal: self.normal, room }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Each may push the other, and right of way decides their shares.
    Peer,
    /// It may push the other alone.
    Pusher,
    Pushed,
    /// They were put on top of each other, and this body takes this share of coming apart.
    Stacked(f64),
    /// Neither pushes the other. This body may use this much room, and what the other leaves.
    Firm(f64),
}

impl Kind {
    #[inline(always)]
    fn of(near: &Neighbour, body: Body, other: Body) -> Self {
        let Neighbour { gap, yields, pushes, is_stacked, is_friend, .. } = *near;
        let summed_radii = body.build.radius + other.build.radius;
        match (pushes, yields) {
            _ if is_stacked => {
                Self::Stacked(match (pushes || body.wish.walks(), yields || other.wish.walks()) {
                    (false, true) => 0.0,
                    (true, false) => 1.0,
                    _ => 0.5,
                })
            }
            (true, true) => Self::Peer,
            (true, false) if is_friend && !other.wish.walks() => Self::Firm(positive(gap)),
            (true, false) => Self::Pushed,
            (false, true) => Self::Pusher,
            (false, false) => Self::Firm(positive(gap + ENEMY_SQUEEZE * summed_radii) / 2.0),
        }
    }
}

/// Bodies that touch none but each other, and the memory to solve them in.
#[derive(Debug, Default)]
pub(super) struct Islands {
    members: Vec<Member>,
    contacts: Vec<Contact>,
    /// Bodies that do not move in this step are walls too.
    walls: Vec<HalfPlane>,
    limits: Vec<HalfPlane>,
    /// Each member's rank and index, as one number that orders by those.
    ranks: Vec<u128>,
    order: Vec<u32>,
}

/// The move that a body makes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    pub shift: Vector,
    /// Whether it tried to make one.
    pub is_pushed: bool,
}

/// A body as steering has left it.
pub(super) struct Steered<'a> {
    pub slot: Slot,
    pub wanted: Vector,
    pub rank: f64,
    pub walls: &'a [HalfPlane],
    pub contacts: &'a [Neighbour],
}

#[inline(always)]
fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

/// It is one instruction, where `f64::max` takes care over NaN.
#[inline(always)]
fn positive(value: f64) -> f64 {
    if value > 0.0 { value } else { 0.0 }
}

impl Islands {
    /// Those of its members, once it is solved.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.members.iter().map(|it| Move { shift: it.shift, is_pushed: it.wanted != Vector::ZERO })
    }

    /// The `bodies` are in the order of their slots, and `index_of` gives a body's index among them
    /// if it moves in this step.
    #[inline(always)]
    pub fn solve(
        &mut self,
        bodies: &[Steered],
        columns: Columns,
        index_of: impl Fn(Slot) -> Option<u32>,
    ) {
        self.enrol(bodies, columns);
        for turn in 0..self.order.len() {
            if let Some(&soon) = self.order.get(turn + 3) {
                let contacts = bodies[soon as usize].contacts;
                [0, 2, 4, 6].into_iter().for_each(|index| prefetch(contacts, index));
            }
            let index = self.order[turn] as usize;
            self.give_right_of_way(index, &bodies[index], columns, &index_of);
        }
        for _ in 0..ROUNDS {
            self.push_apart();
        }
        self.commit();
    }

    #[inline(always)]
    fn enrol(&mut self, bodies: &[Steered], columns: Columns) {
        let Self { members, contacts, walls, ranks, order, .. } = self;
        members.clear();
        contacts.clear();
        walls.clear();
        ranks.clear();
        order.clear();
        for (index, &Steered { slot, wanted, rank, .. }) in (0..).zip(bodies) {
            let Body { build, gait, wish: &Wish { stride, last_shift, .. }, .. } =
                columns.row(slot);
            let is_stiff = gait.jammed > STIFFENING.0 && gait.heaped == 0.0;
            let stiffness =
                if is_stiff { (gait.jammed - STIFFENING.0) / STIFFENING.1 } else { 0.0 };
            members.push(Member {
                shift: last_shift,
                wanted,
                radius: build.radius,
                stride,
                last_shift,
                least_jostle: LEAST_JOSTLE * stride * f64::from(1.0 + stiffness),
                contacts: 0..0,
                walls: 0..0,
                turn: 0,
                has_rank: rank.is_finite(),
                unsettled: true,
            });
            let bits = if rank < 0.0 { !rank.to_bits() } else { rank.to_bits() | 1 << 63 };
            ranks.push(u128::from(bits) << 64 | index);
        }
        ranks.sort_unstable();
        order.extend(ranks.iter().map(|&rank| rank as u32));
        (0..).zip(&*order).for_each(|(turn, &index)| members[index as usize].turn = turn);
    }

    /// Makes a member's contacts, and cuts its move to the room that the others leave. It leans on
    /// the friends that it outranks, and on no others, so a crowd cannot press itself solid.
    #[inline(always)]
    fn give_right_of_way(
        &mut self,
        index: usize,
        body: &Steered,
        columns: Columns,
        index_of: impl Fn(Slot) -> Option<u32>,
    ) {
        const NONE: f64 = f64::INFINITY;
        let Self { members, contacts, walls, limits, .. } = self;
        let (first_contact, first_wall) = (contacts.len(), walls.len());
        let Member { mut wanted, radius, stride, turn, has_rank, .. } = members[index];
        body.walls.iter().for_each(|&wall| walls.push(wall));
        let mut is_free = true;
        for near @ &Neighbour { normal, gap, .. } in body.contacts {
            let is_peer = near.pushes & near.yields & !near.is_stacked;
            let kind = || Kind::of(near, columns.row(body.slot), columns.row(near.slot));
            let Some(index) = index_of(near.slot) else {
                match kind() {
                    Kind::Stacked(share) => {
                        (wanted, is_free) = (wanted + normal * (gap * share), false)
                    }
                    Kind::Firm(room) => walls.push(HalfPlane { normal, room }),
                    _ => walls.push(HalfPlane { normal, room: positive(gap) }),
                }
                continue;
            };
            let other = &members[index as usize];
            let (summed_radii, clear) = (radius + other.radius, positive(gap));
            let (wins, lean) =
                (turn < other.turn, if other.has_rank { LEAN } else { LEAN_ON_IDLE });
            let resting = gap + RESTING_OVERLAP * summed_radii;
            let mut contact = Contact {
                normal,
                room: select_unpredictable(wins, clear + lean * stride, clear * LOSER_GAP),
                resting: select_unpredictable(wins, resting, NONE),
                share: WINNER_SHARE,
                most: positive(gap + MOST_OVERLAP * summed_radii),
                is_firm: false,
                other: index,
            };
            if !(is_peer & (has_rank | other.has_rank)) {
                contact = contact.of_kind(kind(), (clear, resting), stride);
            }
            is_free &= contact.by_right_of_way(other).allows(wanted);
            contacts.push(contact);
        }
        let (own_contacts, own_walls) = (&contacts[first_contact..], &walls[first_wall..]);
        let mut shift = wanted;
        if !(is_free && own_walls.iter().all(|wall| wall.allows(wanted))) {
            limits.clear();
            limits.extend(
                own_contacts.iter().map(|it| it.by_right_of_way(&members[it.other as usize])),
            );
            own_walls.iter().for_each(|&wall| limits.push(wall));
            shift = nearest_within(limits, wanted, Vector::ZERO);
        }
        let member = &mut members[index];
        (member.wanted, member.shift) = (wanted, shift);
        member.contacts = first_contact as u32..contacts.len() as u32;
        member.walls = first_wall as u32..walls.len() as u32;
    }

    /// One Gauss-Seidel round over the pairs that would overlap.
    #[inline(always)]
    fn push_apart(&mut self) {
        let (members, contacts, walls) = (&mut self.members[..], &self.contacts, &self.walls);
        for &index in &self.order {
            let (index, mut has_pushed) = (index as usize, false);
            let Member { radius, stride, mut shift, unsettled: true, .. } = members[index] else {
                continue;
            };
            for contact in part(contacts, &members[index].contacts) {
                let (other, normal) = (&mut members[contact.other as usize], contact.normal);
                let excess = (shift - other.shift).dot(normal) - contact.resting;
                if excess > 0.0 {
                    let push = normal * if excess < radius { excess } else { radius };
                    shift -= push * contact.share;
                    other.shift += push * (1.0 - contact.share);
                    (other.unsettled, has_pushed) = (true, true);
                } else if contact.is_firm {
                    shift -=
                        normal * positive(shift.dot(normal) - contact.by_right_of_way(other).room);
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
    #[inline(always)]
    fn commit(&mut self) {
        for member in &mut self.members {
            let least = member.least_jostle;
            let jostled =
                member.wanted == Vector::ZERO && member.shift.length_squared() < least * least;
            let most = if jostled { 0.0 } else { MOST_STRIDES * member.stride };
            (member.wanted, member.shift) = (member.shift.capped(most), Vector::ZERO);
        }
        for _ in 0..3 {
            let mut unfinished = 0;
            for turn in 0..self.order.len() {
                self.order[unfinished] = self.order[turn];
                unfinished += usize::from(!self.grant(self.order[turn] as usize));
            }
            self.order.truncate(unfinished);
            self.order.reverse();
        }
    }

    /// Gives a member as much of its move as it can have now, and says whether that is all.
    #[inline(always)]
    fn grant(&mut self, index: usize) -> bool {
        let Self { members, contacts, walls, limits, .. } = self;
        let member @ &Member { wanted, stride, last_shift, shift: allowed, .. } = &members[index];
        if wanted == Vector::ZERO {
            return true;
        }
        let limit = |contact: &Contact| contact.binding(&members[contact.other as usize]);
        let (contacts, walls) = (part(contacts, &member.contacts), part(walls, &member.walls));
        let is_rolling = last_shift.length_squared() > ROLLING * ROLLING * stride * stride;
        let mut is_free = !is_rolling | (wanted.dot(last_shift) >= 0.0);
        contacts.iter().for_each(|contact| is_free &= limit(contact).allows(wanted));
        walls.iter().for_each(|wall| is_free &= wall.allows(wanted));
        let mut shift = wanted;
        if !is_free {
            limits.clear();
            limits.extend(contacts.iter().map(limit));
            walls.iter().for_each(|&wall| limits.push(wall));
            if is_rolling {
                limits.push(HalfPlane { normal: -last_shift.unit(), room: 0.0 });
            }
            shift = nearest_within(limits, wanted, allowed);
        }
        let most = MOST_STRIDES * stride;
        let sound = LEAST_MOVE * LEAST_MOVE..=most * most * (1.0 + 1e-9);
        members[index].shift =
            if sound.contains(&shift.length_squared()) { shift } else { allowed };
        members[index].shift == wanted
    }
}
