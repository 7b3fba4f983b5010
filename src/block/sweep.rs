//! Relaxing a block in 32 bits, above a base that the caller keeps.

use fearless_simd::prelude::*;

use super::prices::Steps;
use super::settled::Arrivals;
use super::vector::{Row, load, transpose};
use super::{Face, Line, Mask, SIDE, Side, Square, UNREACHED};
use crate::geometry::Direction;

/// Finds the cheapest cost of every position from the `edges` and from the `costs` on the face of
/// `entry`, and leaves it on both. The first sweep runs away from `entry`. Returns the pairs of sweeps.
#[inline(always)]
pub(super) fn relax<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    edges: &[Line; 4],
    entry: Side,
    costs: &mut [Square; 2],
) -> u32 {
    let (mut face, first_row) = entry.row();
    let (mut pairs, mut quiet) = (0, 0);
    if P::QUIET_SWEEPS == 0 {
        // A path from the other two edges may need the first pair, which is not made again.
        for side in face.other().ends() {
            for (line, &cost) in costs[face as usize].0.iter_mut().zip(&edges[side as usize]) {
                line[side.row().1] = line[side.row().1].min(cost);
            }
        }
    }
    loop {
        let square = &mut costs[face as usize];
        // Each face brings two of the edges in, which the other face must then see.
        let mut took_edges = false;
        if pairs < 2 {
            for side in face.ends() {
                let line = &mut square.0[side.row().1];
                let (old, edge) = (load(simd, line), load(simd, &edges[side as usize]));
                old.min(edge).store_array(line);
                took_edges |= edge.simd_lt(old).any_true();
            }
        }
        quiet = if took_edges { 0 } else { quiet };
        if P::QUIET_SWEEPS == 0 {
            sweep_both_ways(simd, steps, face, square);
        } else if pairs > 0 && P::QUIET_SWEEPS == 2 {
            quiet = if sweep_both_ways(simd, steps, face, square) { 0 } else { 2 };
        } else {
            for down in [first_row == 0, first_row != 0] {
                let changed = match down {
                    true => sweep::<S, P, true>(simd, steps, face, square),
                    false => sweep::<S, P, false>(simd, steps, face, square),
                };
                // With two quiet sweeps the next pair decides, so this one need not look for changes.
                quiet = if P::QUIET_SWEEPS == 2 || changed { 0 } else { quiet + 1 };
            }
        }
        pairs += 1;
        if P::QUIET_SWEEPS > 0 && pairs > 1 && quiet >= P::QUIET_SWEEPS && !took_edges {
            return pairs;
        }
        let [upright, transposed] = costs;
        match face {
            Face::Upright => transpose(simd, upright, transposed),
            Face::Transposed => transpose(simd, transposed, upright),
        }
        if P::QUIET_SWEEPS == 0 && pairs == 2 {
            return pairs;
        }
        face = face.other();
    }
}

/// Takes every step from one row to the next, and says whether any cost fell.
#[inline(always)]
fn sweep<S: Simd, P: Steps, const DOWN: bool>(
    simd: S,
    steps: &P,
    face: Face,
    costs: &mut Square,
) -> bool {
    let row_at = |turn: usize| if DOWN { turn } else { SIDE - 1 - turn };
    let (mut last, mut changes) = (load(simd, &costs.0[row_at(0)]), Row::splat(simd, 0));
    for turn in 1..SIDE {
        let (from, to) = (row_at(turn - 1), row_at(turn));
        let old = load(simd, &costs.0[to]);
        last = steps.relax(face, last, from, to, old);
        changes |= old ^ last;
        last.store_array(&mut costs.0[to]);
    }
    !changes.simd_eq(0).all_true()
}

/// Sweeps down and up at once. Each row waits for the one before it, so two sweeps side by side take
/// little longer than one.
#[inline(always)]
fn sweep_both_ways<S: Simd, P: Steps>(simd: S, steps: &P, face: Face, costs: &mut Square) -> bool {
    const LAST: usize = SIDE - 1;
    let (mut above, mut below) = (load(simd, &costs.0[0]), load(simd, &costs.0[LAST]));
    let mut changes = Row::splat(simd, 0);
    for turn in 1..SIDE {
        let old = load(simd, &costs.0[turn]);
        above = steps.relax(face, above, turn - 1, turn, old);
        above.store_array(&mut costs.0[turn]);
        changes |= old ^ above;
        let old = load(simd, &costs.0[LAST - turn]);
        below = steps.relax(face, below, SIDE - turn, LAST - turn, old);
        below.store_array(&mut costs.0[LAST - turn]);
        changes |= old ^ below;
    }
    !changes.simd_eq(0).all_true()
}

/// A bit for each side along which relaxed `costs` differ from the `edges`.
#[inline(always)]
pub(super) fn improved_sides<S: Simd>(simd: S, edges: &[Line; 4], costs: &[Square; 2]) -> u8 {
    let mut sides = 0;
    for side in Side::ALL {
        let (face, row) = side.row();
        let (old, new) =
            (load(simd, &edges[side as usize]), load(simd, &costs[face as usize].0[row]));
        sides |= u8::from(!old.simd_eq(new).all_true()) << side as u8;
    }
    sides
}

/// The greatest cost that was reached, or 0.
#[inline(always)]
pub(super) fn dearest<S: Simd>(simd: S, lines: &[Line]) -> u32 {
    let mut most = Row::splat(simd, 0);
    for line in lines {
        most = most.max((load(simd, line) + 1) & UNREACHED);
    }
    most.reduce_max()
}

/// The positions that cost less than `limit`, which is at most [`UNREACHED`].
#[inline(always)]
pub(super) fn below<S: Simd>(simd: S, costs: &Square, limit: u32) -> Mask {
    let mut mask = Mask::EMPTY;
    for (bits, line) in mask.0.iter_mut().zip(&costs.0) {
        *bits = load(simd, line).cast_signed().simd_lt(limit as i32).to_bitmask() as u16;
    }
    mask
}

/// The steps by which relaxed `costs` are reached.
#[inline(always)]
pub(super) fn arrivals<S: Simd, P: Steps>(simd: S, steps: &P, costs: &[Square; 2]) -> Arrivals {
    use Direction::*;
    let mut found = Arrivals::default();
    // Four short loops, each of which has all that it needs in registers.
    arrive::<S, P, true, 3>(
        simd,
        steps,
        Face::Upright,
        costs,
        [South, SouthEast, SouthWest],
        &mut found,
    );
    arrive::<S, P, false, 3>(
        simd,
        steps,
        Face::Upright,
        costs,
        [North, NorthEast, NorthWest],
        &mut found,
    );
    arrive::<S, P, true, 1>(simd, steps, Face::Transposed, costs, [East], &mut found);
    arrive::<S, P, false, 1>(simd, steps, Face::Transposed, costs, [West], &mut found);
    found
}

/// Notes the arrivals of one sweep, whose steps from the first few columns go in these `directions`.
#[inline(always)]
fn arrive<S: Simd, P: Steps, const DOWN: bool, const N: usize>(
    simd: S,
    steps: &P,
    face: Face,
    costs: &[Square; 2],
    directions: [Direction; N],
    found: &mut Arrivals,
) {
    let (rows, mut masks) = (&costs[face as usize].0, [Mask::EMPTY; N]);
    for upper in 0..SIDE - 1 {
        let (from, to) = if DOWN { (upper, upper + 1) } else { (upper + 1, upper) };
        let by_step = steps.arrivals(face, load(simd, &rows[from]), from, to);
        for column in 0..N {
            masks[column].0[to] =
                by_step[column].simd_eq(load(simd, &rows[to])).to_bitmask() as u16;
        }
    }
    for column in 0..N {
        found.0[directions[column] as usize] = masks[column];
    }
}
