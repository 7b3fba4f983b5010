//! Attack-move: choosing the enemy to turn on, and a place at it.

use super::chase::Pair;
use super::context::Step;
use super::{detours, placing};
use crate::agent::order::{Chase, Phase, Signal};
use crate::agent::places::{Assault, Ledger, Place, Role, Tenure};
use crate::crowd::{Slot, Stance, Vector};

/// An agent looks for enemies once in so many steps, each on a beat of its own. It surveys the ground
/// for a way round to one less often. One that waits its turn does both half as often.
const STEPS_A_LOOK: u64 = 4;
const STEPS_A_SURVEY: u64 = 16;
/// How many of the nearest it tries to go straight to, and to find a way round to.
const TRIED_STRAIGHT: usize = 4;
const TRIED_ROUND_ABOUT: usize = 24;
/// A survey reaches this many cells beyond the nearest enemy, and never beyond the second distance.
const SURVEYED: (f64, f64) = (6.0, 32.0);
/// It leaves the enemy that it is making for only for one that is this many cells nearer.
const LOYALTY: f64 = 1.5;
/// One for whom there is no place waits this many cells behind the range.
const WAITS_BEHIND: f64 = 2.0;

/// The memory of looks for enemies.
#[derive(Debug, Default)]
pub(super) struct Scouting {
    pub ledger: Ledger,
    /// Whether that has the places of this phase of the step.
    pub is_filled: bool,
    enemies: Vec<(f64, Slot)>,
    standing: Vec<Slot>,
}

/// Before anyone moves: lets go of a foe that is gone, and looks for one if it is time. Returns the
/// step at which it next is.
pub(super) fn look_round(step: &mut Step, slot: Slot, scouting: &mut Scouting) -> u64 {
    let (roster, task) = (&*step.roster, &step.roster.agents[slot].task);
    let Some((order, engagement)) =
        task.in_hand().and_then(|order| Some((order, order.engagement?)))
    else {
        return u64::MAX;
    };
    let (beat, pair) = (step.now + roster.ids[slot].0, Pair::of(step, slot));
    let is_noticed = |pair: Pair| {
        let [one, other] = [slot, pair.quarry].map(|slot| &roster.bodies.build[slot]);
        pair.gap(step) <= engagement.notice && !roster.bodies.are_friends(one, other)
    };
    let has_lost_foe = task.foe.is_some() && !pair.is_some_and(is_noticed);
    let slowness = 1 + u64::from(task.phase == Phase::InPlace);
    let is_due = task.phase != Phase::Engaged
        && (beat.is_multiple_of(slowness * STEPS_A_LOOK) || order.given == step.now);
    if has_lost_foe || is_due && step.now >= task.calm_until {
        let surveys = has_lost_foe || beat.is_multiple_of(slowness * STEPS_A_SURVEY);
        choose(step, slot, (has_lost_foe, surveys), scouting);
    }
    let is_engaged = step.roster.agents[slot].task.phase == Phase::Engaged;
    if is_engaged { u64::MAX } else { step.now + STEPS_A_LOOK - beat % STEPS_A_LOOK }
}

/// Has an agent turn on the best enemy in notice, or go on with its order if there is none. Unless it
/// `must_change`, it keeps a place that it is making for.
pub(super) fn choose(
    step: &mut Step,
    slot: Slot,
    (must_change, surveys): (bool, bool),
    scouting: &mut Scouting,
) {
    let (roster, agent) = (&*step.roster, &step.roster.agents[slot]);
    let Some(engagement) = agent.task.in_hand().and_then(|order| order.engagement) else { return };
    let pair_with = |quarry: Slot| Pair {
        chase: Chase { quarry: roster.ids[quarry], range: engagement.range, needs_sight: false },
        slot,
        quarry,
    };
    let enemies = &mut scouting.enemies;
    enemies.clear();
    let reach = engagement.notice / roster.layout.widest_cell();
    step.whereabouts()
        .visit_enemies((roster, slot), reach, |enemy, gap| enemies.push((gap, enemy)));
    let by_gap = |one: &(f64, Slot), other: &(f64, Slot)| {
        one.0.total_cmp(&other.0).then(one.1.cmp(&other.1))
    };
    let Some((least_gap, nearest)) = enemies.iter().copied().min_by(by_gap) else {
        return step.signal(slot, Signal::FoeLost);
    };
    let (bodies, foe) =
        (&roster.bodies, Pair::of(step, slot).filter(|_| agent.task.foe.is_some() && !must_change));
    let (position, has_body) = (bodies.position[slot], agent.options.has_body());
    if !has_body || pair_with(nearest).is_in_range(step) {
        if foe.is_none_or(|foe| foe.quarry != nearest || agent.task.phase == Phase::InPlace) {
            turn_on(step, slot, nearest, has_body.then_some((position, Role::InGoal)), scouting);
        }
        return;
    }
    let is_on_its_way = foe.filter(|_| agent.task.role() == Some(Role::InGoal));
    let gap_in_cells = |pair: Pair| pair.gap(step) / roster.layout.widest_cell();
    if is_on_its_way.is_some_and(|foe| gap_in_cells(foe) < least_gap + LOYALTY) {
        return;
    }

    if enemies.len() > TRIED_ROUND_ABOUT {
        enemies.select_nth_unstable_by(TRIED_ROUND_ABOUT, by_gap);
        enemies.truncate(TRIED_ROUND_ABOUT);
    }
    enemies.sort_unstable_by(by_gap);
    if !std::mem::replace(&mut scouting.is_filled, true) {
        placing::fill(&mut scouting.ledger, step);
    }
    let Scouting { ledger, enemies, standing, .. } = scouting;
    let own = roster.place(slot).zip(roster.flags[slot].role);
    own.into_iter().for_each(|(place, _)| ledger.release(slot, place));
    let surveyed = (least_gap + SURVEYED.0 + 2.0 * bodies.build[slot].radius).min(SURVEYED.1);
    standing.clear();
    step.whereabouts().visit_bodies(
        (roster, slot),
        position,
        if surveys { 1.2 * surveyed } else { least_gap + 2.0 },
        |other| {
            standing
                .extend(detours::stands_in_the_way(step, slot, other.slot).then_some(other.slot));
        },
    );
    let mut assault = Assault { ground: agent.ground(&step.surroundings), bodies, slot, standing };
    let with_rings = |&(_, enemy): &(f64, Slot)| (enemy, pair_with(enemy).rings(step));
    let straight =
        enemies.iter().take(TRIED_STRAIGHT).map(with_rings).find_map(|(enemy, rings)| {
            Some((enemy, assault.straight(ledger, bodies.position[enemy], rings)?))
        });
    let found = straight.or_else(|| {
        let enemies: Vec<_> =
            enemies.iter().filter(|_| surveys && is_on_its_way.is_none()).map(with_rings).collect();
        if enemies.is_empty() { None } else { assault.round_about(ledger, &enemies, surveyed) }
    });

    // It waits its turn where only bodies keep it from the enemy, and otherwise leaves it be.
    let (centre, rings) = (bodies.position[nearest], pair_with(nearest).rings(step));
    let is_behind_friends = || {
        assault.standing.iter().any(|&other| {
            bodies.build[other].stance == Stance::Planted
                && roster.agents[other].task.foe.is_some()
                && bodies.are_friends(&bodies.build[slot], &bodies.build[other])
                && assault.ground.is_direct(position, bodies.position[other], 0.1)
        })
    };
    let waiting_place = centre + (position - centre).capped(rings.farthest + WAITS_BEHIND);
    let can_approach = || assault.ground.is_direct(position, centre, 0.1);
    match found {
        Some((enemy, point)) => {
            turn_on(step, slot, enemy, Some((point, Role::InGoal)), scouting);
            if straight.is_none() {
                detours::ask_if_needed(step, slot, point);
            }
        }
        None if foe.is_some() => {
            own.into_iter()
                .for_each(|(place, role)| ledger.enter(bodies, slot, place, Tenure::of(role)));
        }
        None if !must_change && can_approach() => {
            turn_on(step, slot, nearest, Some((waiting_place, Role::InQueue)), scouting)
        }
        None if can_approach() || is_behind_friends() => {
            turn_on(step, slot, nearest, Some((position, Role::InQueue)), scouting);
            step.signal(slot, Signal::Reached);
        }
        None => step.signal(slot, Signal::FoeLost),
    }
}

fn turn_on(
    step: &mut Step,
    slot: Slot,
    enemy: Slot,
    spot: Option<(Vector, Role)>,
    scouting: &mut Scouting,
) {
    let centre = step.roster.bodies.position[enemy];
    let place = spot.map(|(point, role)| Place { offset: point - centre, centre, role });
    step.signal(slot, Signal::Noticed(step.roster.ids[enemy], place));
    if let Some((point, role)) = spot.filter(|_| scouting.is_filled) {
        scouting.ledger.enter(&step.roster.bodies, slot, point, Tenure::of(role));
    }
}
