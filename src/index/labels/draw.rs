//! From the corners of a path to its turns.

use std::hint::select_unpredictable as pick;

use crate::movement::Corners as Rule;
use crate::raster::Pos;

/// How many lines are worked out at once.
const LANES: usize = 8;

/// How many steps of each kind a path has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepCounts {
    pub straight: u32,
    pub diagonal: u32,
}

/// The lines between some corners, side by side. A step is the difference that it makes to a [`Pos`].
/// A line of one leg has that step for both, and one of none has 0.
#[derive(Default)]
struct Lines {
    sweep: [i32; LANES],
    ray: [i32; LANES],
    /// The difference that the whole sweep makes.
    swept: [i32; LANES],
    /// The sum of the lengths on both axes, and the diagonal steps, of these lines and earlier ones.
    on_axes: [i32; LANES],
    diagonal: [i32; LANES],
}

impl Lines {
    /// It has no branch that depends on a line, so that it becomes vector code.
    #[inline(always)]
    fn take_up(&mut self, rule: Rule, corners: &[Pos; LANES + 1]) {
        for lane in 0..LANES {
            let (from, to) = (corners[lane], corners[lane + 1]);
            let (dx, dy) = (to.x() as i32 - from.x() as i32, to.y() as i32 - from.y() as i32);
            let (across, down) = (dx.clamp(-1, 1), dy.clamp(-1, 1) << 16);
            let (dx, dy) = (dx.abs(), dy.abs());
            let (sweep, steps, ray) = if rule == Rule::Never {
                (pick(dy > 0, down, across), dy, pick(dx > 0, across, down))
            } else {
                let ray = pick(dx >= dy, across, 0) + pick(dy >= dx, down, 0);
                (across + down, dx.min(dy), ray)
            };
            (self.sweep[lane], self.ray[lane], self.swept[lane]) = (sweep, ray, sweep * steps);
            self.on_axes[lane] += dx + dy;
            self.diagonal[lane] += if rule == Rule::Never { 0 } else { steps };
        }
    }
}

/// Makes `path` the ends and the turns of the lines that join the `ends` through the `corners`, which
/// it spoils. Those at the ends have their sweep at the end, as they were scanned. Any other goes on in
/// the direction of the last if it can.
#[inline(always)]
pub(super) fn draw(
    rule: Rule,
    [start, goal]: [Pos; 2],
    corners: &mut Vec<Pos>,
    path: &mut Vec<Pos>,
) -> StepCounts {
    let last = corners.len();
    corners.insert(0, start);
    corners.extend([goal; LANES]);
    path.clear();
    path.resize(2 * last + 3, start);
    let (turns, mut lines, mut heading, mut count) = (&mut path[..], Lines::default(), 0, 0);
    for first in (0..last + 1).step_by(LANES) {
        let corners = corners[first..].first_chunk().expect("they are padded");
        lines.take_up(rule, corners);
        for lane in (0..LANES).filter(|&lane| lines.sweep[lane] != 0) {
            let (sweep, ray, number) = (lines.sweep[lane], lines.ray[lane], first + lane);
            let is_ray_first = (number > 0) & ((number == last) | (ray == heading));
            let (from, to, swept) =
                (corners[lane].0 as i32, corners[lane + 1].0 as i32, lines.swept[lane]);
            // Turns cannot be predicted, so each is written, and kept only by counting it.
            turns[count] = corners[lane];
            count += usize::from(pick(is_ray_first, ray, sweep) != heading);
            turns[count] = Pos(pick(is_ray_first, to - swept, from + swept) as u32);
            count += usize::from(sweep != ray);
            heading = pick(is_ray_first, sweep, ray);
        }
    }
    turns[count] = goal;
    path.truncate(count + 1);
    let [on_axes, diagonal] =
        [lines.on_axes, lines.diagonal].map(|all| all.iter().sum::<i32>() as u32);
    StepCounts { straight: on_axes - 2 * diagonal, diagonal }
}
