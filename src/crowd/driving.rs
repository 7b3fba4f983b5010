//! Headings, and what a vehicle makes of the move that steering chose.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use super::bodies::Body;
use super::{Choice, Vector};

/// The share of its time that counts as being stuck, for a vehicle among others that is still
/// turning or gathering speed. Alone, none does.
const WHILE_GETTING_GOING: f64 = 0.25;

/// A vehicle turns towards the move, and once within 45° of it drives along its heading.
#[inline(always)]
pub(super) fn drive(body @ Body { build, wish, .. }: Body, is_alone: bool, choice: &mut Choice) {
    let wanted = choice.shift.length();
    if wanted < 1e-12 || !wish.walks() && build.turn_rate.is_infinite() {
        return;
    }
    choice.gait.heading = choice.shift * (1.0 / wanted);
    if build.turn_rate.is_finite() || build.acceleration.is_finite() {
        drive_vehicle(body, is_alone, wanted, choice);
    }
}

fn drive_vehicle(
    Body { build, wish, gait, .. }: Body,
    is_alone: bool,
    wanted: f64,
    choice: &mut Choice,
) {
    let (way, mut pace) = (choice.gait.heading, wanted);
    let turns = (f64::from(build.turn_rate) * wish.time).min(0.5);
    let most = Vector::at_angle(turns);
    if turns < 0.5 && gait.heading.dot(way) < most.x {
        let side = if gait.heading.right().dot(way) < 0.0 { -1.0 } else { 1.0 };
        choice.gait.heading = gait.heading.turned(Vector::new(most.x, side * most.y)).unit();
        let (along, across) = (choice.gait.heading.dot(way), choice.gait.heading.right().dot(way));
        pace *= if along > FRAC_1_SQRT_2 { along } else { 0.0 };
        // Any faster, and its turning circle would go round its goal.
        if wish.walks() {
            pace = pace.min(TAU * turns * wish.remaining / (3.0 * across.abs()));
        }
    }
    let rolling = wish.last_shift.dot(gait.heading).max(0.0);
    let is_turning = pace < wanted / 4.0;
    pace = pace.min(rolling + f64::from(build.acceleration) * wish.time * wish.time);
    choice.shift = choice.gait.heading * pace;
    if is_turning || rolling > 0.0 && pace < wanted / 2.0 {
        choice.excused = 1.0 - if is_alone { 0.0 } else { WHILE_GETTING_GOING };
        choice.gait.jammed = (choice.gait.jammed - (wish.stride * choice.excused) as f32).max(0.0);
    }
    choice.restless = true;
}
