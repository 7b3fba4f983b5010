//! Who comes to one part of a site together, and which of them are near enough to get places.

use super::context::Step;
use crate::agent::course::Mode;
use crate::agent::order::{Order, Phase};
use crate::agent::places::{Role, Seeker, blob_radius};
use crate::agent::roster::Roster;
use crate::crowd::{Slot, Stance, Vector};
use crate::sorting::{rising, sort_by_number};

/// Places are dealt this many cells before the edge of a site, and to those this much farther too.
const DEALT_BEFORE: f64 = 4.0;
const DEALT_ALONG: f64 = 3.0;
/// At a point where nobody stays, up to so many who were sent together get places only when their edge
/// is this near. A place that is held for long makes the others turn far from the point.
const MOST_PASSING: usize = 6;
const PASSING_WITHIN: f64 = 1.6;
/// Ways that end this far apart lead to different parts of a goal.
const PART_OF_GOAL: f64 = 10.0;
/// Those who are this much farther off are not kept room for.
const EXPECTED_WITHIN: f64 = 40.0;

/// Friends of one kind who come to one part of a site.
pub(super) struct Gathering {
    pub centre: Vector,
    /// The nearest first.
    pub seekers: Vec<Seeker>,
    pub demand: Demand,
    /// Whether it is round the end of a partial path.
    pub is_short: bool,
}

/// The room that is taken and wanted there.
#[derive(Default)]
pub(super) struct Demand {
    /// The sums of the squared radii of those who have a place, and of those who need one.
    pub placed_area: f64,
    pub wanted_area: f64,
    /// How many have none yet, and whether any is still on its way to one in the goal.
    pub unplaced: usize,
    pub is_settling: bool,
    pub is_shared: bool,
    /// Whether they come one by one to a point where nobody has stayed.
    pub is_passing: bool,
}

/// One seeker, by whom the others of its site are judged.
struct Leader<'a> {
    roster: &'a Roster,
    slot: Slot,
    order: &'a Order,
    centre: Vector,
}

/// The point that an agent's places lie round.
fn centre_of(roster: &Roster, slot: Slot) -> Vector {
    let task = &roster.agents[slot].task;
    let lattice =
        task.order.as_ref().and_then(|order| order.lattice()).filter(|_| !is_short(roster, slot));
    let quarry = roster.bodies.build[slot].quarry.map(|quarry| roster.bodies.position[quarry]);
    let known = quarry.or(task.place.map(|place| place.centre));
    known.or(lattice.map(|lattice| lattice.centre)).unwrap_or(roster.courses[slot].finish)
}

fn is_short(roster: &Roster, slot: Slot) -> bool {
    let agent = &roster.agents[slot];
    let is_partial = || agent.trip.trail().is_some_and(|trail| trail.partial);
    agent.task.role().map_or_else(is_partial, |role| role == Role::Short)
}

fn is_on_last_leg(roster: &Roster, slot: Slot) -> bool {
    roster.flags[slot].turns_within.is_none()
        && matches!(roster.courses[slot].mode, Mode::Walk | Mode::Follow(_))
}

fn area(roster: &Roster, slot: Slot) -> f64 {
    let radius = roster.bodies.build[slot].radius.max(0.01);
    radius * radius
}

impl Leader<'_> {
    fn is_round_a_point(&self) -> bool {
        !self.order.is_for_area() && self.order.chase().is_none()
    }

    fn was_sent_with(&self, slot: Slot) -> bool {
        self.roster.agents[slot].task.order.as_ref().is_some_and(|it| it.given == self.order.given)
    }

    /// Whether another needs room in the same part of the site.
    fn is_mate(&self, slot: Slot) -> bool {
        let (roster, builds) = (self.roster, &self.roster.bodies.build);
        let (own, other) = (&builds[self.slot], &builds[slot]);
        let has_yet_to_come_near = roster.flags[slot].role.is_none()
            && !is_on_last_leg(roster, slot)
            && !self.order.is_for_area();
        let is_here = || centre_of(roster, slot).distance(self.centre) <= PART_OF_GOAL;
        slot == self.slot
            || (roster.bodies.are_friends(own, other) && own.group == other.group)
                && (has_yet_to_come_near || is_here())
    }

    /// Whether the same places would do for it too.
    fn is_alike(&self, slot: Slot) -> bool {
        let kind = |slot: Slot| {
            let options = &self.roster.agents[slot].options;
            (options.mover, options.grid, options.radius, is_short(self.roster, slot))
        };
        self.is_mate(slot) && kind(slot) == kind(self.slot)
    }

    /// That of all `members` of the site. The `seekers` are in order.
    fn demand(&self, seekers: &[Slot], members: &[Slot]) -> Demand {
        let (roster, bodies, is_round_a_point) =
            (self.roster, &self.roster.bodies, self.is_round_a_point());
        let (mut demand, mut later_area, mut count, mut cohort) = (Demand::default(), 0.0, 0, 0);
        for &slot in members.iter().filter(|&&slot| self.is_mate(slot)) {
            let (task, is_seeker) =
                (&roster.agents[slot].task, seekers.binary_search(&slot).is_ok());
            let is_expected = match is_round_a_point {
                true => self.was_sent_with(slot),
                false => task.place.is_none() && roster.remaining(slot) < EXPECTED_WITHIN,
            };
            (count, cohort) = (count + 1, cohort + usize::from(self.was_sent_with(slot)));
            if !is_seeker && matches!(task.role(), Some(Role::InGoal | Role::Short)) {
                demand.placed_area += area(roster, slot);
                demand.is_settling |= task.phase == Phase::Approaching;
            } else if is_seeker || is_expected {
                demand.wanted_area += area(roster, slot);
                demand.unplaced += 1;
            } else if is_round_a_point {
                later_area += area(roster, slot);
            }
        }
        // A blob that stands keeps room for those who come after. One that all leave again does not.
        let settled = members.iter().filter(|&&slot| bodies.build[slot].stance == Stance::Settled);
        demand.wanted_area += later_area.min(settled.clone().map(|&slot| area(roster, slot)).sum());
        // One that has only just arrived is awake, and may be sent on at once.
        let has_anyone_stayed = settled.clone().any(|&slot| !bodies.awake[slot]);
        demand.is_passing = (self.order.squad.is_none() && is_round_a_point && !has_anyone_stayed)
            && (cohort < count && cohort <= MOST_PASSING);
        Demand { is_shared: count > 1, ..demand }
    }

    /// How far out the places may lie.
    fn extent(&self, Demand { placed_area, wanted_area, .. }: &Demand, is_short: bool) -> f64 {
        match self.order.lattice().filter(|_| !is_short) {
            Some(lattice) => 1.5 * lattice.extent(),
            None if self.is_round_a_point() || is_short => {
                blob_radius(placed_area + wanted_area) - 1.0
            }
            None => 1.0 + blob_radius(*wanted_area).min(3.0),
        }
    }

    /// Whether one who has not asked is `within` this of the site, and had better get a place too.
    fn takes_along(&self, slot: Slot, within: f64) -> bool {
        let (roster, task) = (self.roster, &self.roster.agents[slot].task);
        (task.phase == Phase::Travelling && task.waypoint().is_none())
            && (is_on_last_leg(roster, slot) && roster.remaining(slot) <= within)
            && self.is_alike(slot)
            && (!self.is_round_a_point() || self.was_sent_with(slot))
    }

    fn seeker(&self, slot: Slot) -> Seeker {
        let (task, position) = (&self.roster.agents[slot].task, self.roster.bodies.position[slot]);
        let remaining = match task.place {
            Some(_) => position.distance(self.centre),
            None => self.roster.remaining(slot),
        };
        let is_waiting = task.phase == Phase::InPlace;
        Seeker { slot, position, remaining, failures: task.places_lost, is_waiting }
    }
}

impl Gathering {
    /// That of the first who is `waiting` and the others like it, which it takes from there. Those
    /// who are still too far off are told when to ask again.
    pub fn next(step: &mut Step, waiting: &mut Vec<Slot>, members: &[Slot]) -> Option<Self> {
        let (first, roster) = (*waiting.first()?, &*step.roster);
        let (centre, is_short) = (centre_of(roster, first), is_short(roster, first));
        let order = roster.agents[first].task.order.as_deref()?;
        let leader = Leader { roster, slot: first, order, centre };
        let mut seekers: Vec<_> = waiting.extract_if(.., |slot| leader.is_alike(*slot)).collect();
        let mut demand = leader.demand(&seekers, members);

        let within = DEALT_BEFORE + leader.extent(&demand, is_short);
        let is_due = |slot: Slot| match demand.is_passing {
            _ if roster.flags[slot].role.is_some() => true,
            true if roster.agents[slot].task.places_lost > 0 => true,
            true => roster.remaining(slot) <= PASSING_WITHIN + roster.bodies.build[first].radius,
            false => roster.remaining(slot) <= within,
        };
        let far: Vec<_> = seekers.extract_if(.., |slot| !is_due(*slot)).collect();
        if demand.is_passing {
            demand.wanted_area = seekers.iter().map(|&slot| area(roster, slot)).sum();
        } else if !seekers.is_empty() {
            seekers
                .extend(members.iter().filter(|&&it| leader.takes_along(it, within + DEALT_ALONG)));
            seekers.sort_unstable();
            seekers.dedup();
        }
        let mut seekers: Vec<_> = seekers.into_iter().map(|slot| leader.seeker(slot)).collect();
        sort_by_number(&mut seekers, |seeker| rising(seeker.remaining));

        for seeker in &seekers {
            step.roster.courses[seeker.slot].progress.seeks_within = (within + DEALT_ALONG) as f32;
        }
        for slot in far {
            let halfway = step.roster.remaining(slot) / 2.0;
            step.roster.courses[slot].progress.seeks_within = within.max(halfway) as f32;
        }
        Some(Self { centre, seekers, demand, is_short })
    }
}
