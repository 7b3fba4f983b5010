//! Finding the neighbours that matter to each body.

use super::body::{MOST_STRIDES, Neighbour};
use super::contacts::are_stacked;
use super::steering::{self, ALWAYS_NOTICED, SAME_WAY};
use super::{Bins, Body, Choice, Disc, RUN, Vector};

/// A walker steers round the bodies whose edge is this near to its own, and an idle body steps
/// aside for a friend that comes this near.
const NOTICED_GAP: f64 = 1.2;
const NOTICED_GAP_IDLE: f64 = 0.6;
/// A body comes apart from this many at a time, so that a heap needs no more memory than a crowd.
const MOST_STACKED: usize = 12;

/// What steering found for one run of bodies.
#[derive(Debug, Default)]
pub(super) struct Run {
    pub choices: Vec<Choice>,
    /// The neighbours that each body could touch in this step, one body after another.
    contacts: Vec<Neighbour>,
    /// Where each body's contacts begin, and then where the last one's end.
    starts: Vec<u32>,
}

impl Run {
    /// Steers the run that begins with the body at `first`.
    pub fn steer(&mut self, first: usize, bodies: &[Body], bins: &Bins) {
        let Self { choices, contacts, starts } = self;
        let (mut found, mut neighbours) = (Vec::new(), Vec::new());
        choices.clear();
        contacts.clear();
        starts.clear();
        starts.push(0);
        for (index, body) in (first as u32..).zip(bodies[first..].iter().take(RUN)) {
            let mut stacked = 0;
            neighbours.clear();
            for disc in noticed_by(index, body, bins, &mut found) {
                let (offset, summed_radii) =
                    (disc.centre - body.position, body.radius + disc.radius);
                let distance = offset.length();
                let gap = distance - summed_radii;
                if are_stacked(gap, summed_radii) {
                    stacked += 1;
                    if stacked > MOST_STACKED {
                        continue;
                    }
                }
                let normal = if distance > 1e-9 {
                    offset * (1.0 / distance)
                } else {
                    parting(index, disc.index)
                };
                let near = Neighbour { index: disc.index, normal, gap };
                neighbours.push(near);
                if gap < MOST_STRIDES * (body.stride + disc.stride) {
                    contacts.push(near);
                }
            }
            starts.push(contacts.len() as u32);
            choices.push(steering::steer(body, &neighbours, bodies));
        }
    }

    #[inline]
    pub fn contacts_of(&self, place: usize) -> &[Neighbour] {
        &self.contacts[self.starts[place] as usize..self.starts[place + 1] as usize]
    }
}

/// Those that the body could touch in this step, and farther off those that it may steer by. The
/// test has no branch, since no processor could predict one. `found` is only memory to work in.
#[inline]
fn noticed_by<'a, 'found>(
    index: u32,
    body: &Body,
    bins: &'a Bins,
    found: &'found mut Vec<&'a Disc>,
) -> &'found [&'a Disc] {
    let walks = body.walks();
    let noticed = if walks { NOTICED_GAP } else { NOTICED_GAP_IDLE };
    let within_reach = |stride: f64| MOST_STRIDES * (body.stride + stride) + 1e-6;
    let (reach, mut count) = (noticed.max(within_reach(bins.longest_stride)), 0);
    bins.visit_bins(body.position, body.radius + reach, |discs| {
        if found.len() < count + discs.len() {
            found.resize(count + discs.len(), &discs[0]);
        }
        for disc in discs {
            let is_friend = disc.team == body.team;
            let is_no_obstacle = is_friend
                & (!(disc.walks | disc.holds) | (disc.flow.dot(body.direction) > SAME_WAY));
            let matters = if walks { !is_no_obstacle } else { is_friend & disc.walks };
            let (gap, least) =
                ([ALWAYS_NOTICED, noticed][usize::from(matters)], within_reach(disc.stride));
            let most = body.radius + disc.radius + if gap > least { gap } else { least };
            let is_near = (disc.centre - body.position).length_squared() <= most * most;
            found[count] = disc;
            count += usize::from(is_near & (disc.group == body.group) & (disc.index != index));
        }
    });
    &found[..count]
}

/// A direction from one body to another on the same spot: as if each lay at a point of its own
/// in an evenly scattered (R2) sequence, so that a heap opens out in every direction.
fn parting(from: u32, to: u32) -> Vector {
    let scattered = |index: u32| {
        let share = |step: u32| f64::from(index.wrapping_mul(step)) / f64::from(u32::MAX);
        Vector::new(share(0xc13f_a9a9), share(0x91e1_0da5))
    };
    (scattered(to) - scattered(from)).unit()
}
