//! Relaxing a block in 32 bits, above a base that the caller keeps.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;

use super::prices::{Settling, Steps, Straight};
use super::settled::Arrivals;
use super::vector::{Row, load, transpose};
use super::{Face, Line, Mask, SIDE, Side, Square, UNREACHED};
use crate::geometry::Direction;

const LAST: usize = SIDE - 1;
/// Rows that lie closer together than this are swept from by themselves.
const NARROW_SPAN: usize = 9;

/// Where the first sweep begins.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub side: Side,
    /// Whether no path needs a straight step towards that side before it has taken another: there is
    /// no seed, the opposite edge is not reached, and other blocks have evened out the two between.
    pub is_alone: bool,
}

/// Finds the cheapest cost of every position from the `edges` and from the `costs` on the face of
/// `entry`, and leaves it on both. The first sweep runs away from `entry`. Returns the pairs of sweeps.
#[inline(always)]
pub(super) fn relax<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    edges: &[Line; 4],
    Entry { side, is_alone }: Entry,
    costs: &mut [Square; 2],
) -> u32 {
    let (face, first_row) = side.row();
    match P::SETTLING {
        Settling::AtOnce => relax_at_once(simd, steps, edges, face, costs),
        Settling::ByPairs => relax_by_pairs(simd, steps, edges, (face, first_row), is_alone, costs),
        Settling::BySweeps => relax_by_sweeps(simd, steps, edges, (face, first_row), costs),
    }
}

#[inline(always)]
fn relax_at_once<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    edges: &[Line; 4],
    face: Face,
    costs: &mut [Square; 2],
) -> u32 {
    take_columns(simd, edges, face, &mut costs[face as usize]);
    take_rows(simd, edges, face, &mut costs[face as usize]);
    sweep_both_ways(simd, steps, face, &mut costs[face as usize]);
    turn(simd, face, costs);
    // A path can take its diagonal steps first, so only straight ones are left.
    sweep_both_ways(simd, &Straight(steps), face.other(), &mut costs[face.other() as usize]);
    turn(simd, face.other(), costs);
    2
}

/// A pair need only start from the positions that the one before it has changed.
#[inline(always)]
fn relax_by_pairs<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    edges: &[Line; 4],
    (mut face, first_row): (Face, usize),
    is_alone: bool,
    costs: &mut [Square; 2],
) -> u32 {
    let square = &mut costs[face as usize];
    take_columns(simd, edges, face, square);
    take_rows(simd, edges, face, square);
    for sweep in 0..2 - usize::from(is_alone) {
        sweep_whole(simd, steps, face, (first_row == 0) == (sweep == 0), square);
    }
    // The rows of the next face in which a cost has fallen.
    let (mut pairs, mut fallen) = (1, u16::MAX);
    while fallen != 0 {
        turn(simd, face, costs);
        face = face.other();
        let square = &mut costs[face as usize];
        let (first, last) = (fallen.trailing_zeros() as usize, fallen.ilog2() as usize);
        let changes = if last - first < NARROW_SPAN {
            sweep_from::<S, P, true>(simd, steps, face, first..=last, square)
                | sweep_from::<S, P, false>(simd, steps, face, LAST - last..=LAST - first, square)
        } else {
            sweep_both_ways(simd, steps, face, square)
        };
        (pairs, fallen) = (pairs + 1, !changes.simd_eq(0).to_bitmask() as u16);
    }
    pairs
}

/// Each sweep settles its own directions, so none can change anything once three in a row have not.
#[inline(always)]
fn relax_by_sweeps<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    edges: &[Line; 4],
    (mut face, first_row): (Face, usize),
    costs: &mut [Square; 2],
) -> u32 {
    let (mut pairs, mut quiet) = (0, 0);
    loop {
        let square = &mut costs[face as usize];
        // Each face brings two of the edges in, which the other face must then see.
        if pairs < 2 && take_rows(simd, edges, face, square) {
            quiet = 0;
        }
        for down in [first_row == 0, first_row != 0] {
            let changes = sweep_whole(simd, steps, face, down, square);
            quiet = if changes.simd_eq(0).all_true() { quiet + 1 } else { 0 };
        }
        pairs += 1;
        if pairs > 1 && quiet >= 3 {
            return pairs;
        }
        turn(simd, face, costs);
        face = face.other();
    }
}

/// Copies the costs on `face` to the other.
#[inline(always)]
fn turn<S: Simd>(simd: S, face: Face, [upright, transposed]: &mut [Square; 2]) {
    let (from, to) =
        if face == Face::Upright { (upright, transposed) } else { (transposed, upright) };
    transpose(simd, from, to);
}

/// Brings in the edges that are rows of `face`, and says whether a cost fell.
#[inline(always)]
fn take_rows<S: Simd>(simd: S, edges: &[Line; 4], face: Face, costs: &mut Square) -> bool {
    let mut has_fallen = false;
    for side in face.ends() {
        let line = &mut costs.0[side.row().1];
        let (old, edge) = (load(simd, line), load(simd, &edges[side as usize]));
        old.min(edge).store_array(line);
        has_fallen |= edge.cast_signed().simd_lt(old.cast_signed()).any_true();
    }
    has_fallen
}

/// Brings in the other two. It writes whole rows, since a sweep would wait to load a patched one.
#[inline(always)]
fn take_columns<S: Simd>(simd: S, edges: &[Line; 4], face: Face, costs: &mut Square) {
    let [first, last] = face.other().ends().map(|side| &edges[side as usize]);
    let (mut but_first, mut but_last) = ([u32::MAX; SIDE], [u32::MAX; SIDE]);
    (but_first[0], but_last[LAST]) = (0, 0);
    for (row, line) in costs.0.iter_mut().enumerate() {
        let ends = (load(simd, &but_first) | first[row]).min(load(simd, &but_last) | last[row]);
        load(simd, line).min(ends).store_array(line);
    }
}

/// Takes every step from the row `from`, which has the costs `last`, to the row `to`, and then leaves
/// that one's in `last`. Like every sweep, it returns a row that is 0 where no cost fell.
#[inline(always)]
fn advance<S: Simd, P: Steps>(
    steps: &P,
    face: Face,
    (from, to): (usize, usize),
    last: &mut Row<S>,
    costs: &mut Square,
) -> Row<S> {
    let old = load(last.simd, &costs.0[to]);
    *last = steps.relax(face, *last, from, to, old);
    last.store_array(&mut costs.0[to]);
    old ^ *last
}

#[inline(always)]
fn sweep_whole<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    face: Face,
    down: bool,
    costs: &mut Square,
) -> Row<S> {
    match down {
        true => sweep_from::<S, P, true>(simd, steps, face, 0..=LAST, costs),
        false => sweep_from::<S, P, false>(simd, steps, face, 0..=LAST, costs),
    }
}

/// Sweeps from some `rows`, counted in its own direction, and on for as long as costs fall.
#[inline(always)]
fn sweep_from<S: Simd, P: Steps, const DOWN: bool>(
    simd: S,
    steps: &P,
    face: Face,
    rows: RangeInclusive<usize>,
    costs: &mut Square,
) -> Row<S> {
    let row_at = |nth: usize| if DOWN { nth } else { LAST - nth };
    let (mut last, mut changes) =
        (load(simd, &costs.0[row_at(*rows.start())]), Row::splat(simd, 0));
    for nth in *rows.start()..LAST {
        let change = advance(steps, face, (row_at(nth), row_at(nth + 1)), &mut last, costs);
        if nth >= *rows.end() && change.simd_eq(0).all_true() {
            break;
        }
        changes |= change;
    }
    changes
}

/// Sweeps down and up at once. Each row waits for the one before it, so two sweeps side by side take
/// little longer than one.
#[inline(always)]
fn sweep_both_ways<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    face: Face,
    costs: &mut Square,
) -> Row<S> {
    let (mut above, mut below) = (load(simd, &costs.0[0]), load(simd, &costs.0[LAST]));
    let mut changes = Row::splat(simd, 0);
    for nth in 1..SIDE {
        changes |= advance(steps, face, (nth - 1, nth), &mut above, costs);
        changes |= advance(steps, face, (SIDE - nth, LAST - nth), &mut below, costs);
    }
    changes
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

/// Writes the steps by which relaxed `costs` are reached.
#[inline(always)]
pub(super) fn arrivals<S: Simd, P: Steps>(
    simd: S,
    steps: &P,
    costs: &[Square; 2],
    found: &mut Arrivals,
) {
    use Direction::*;
    use Face::*;
    // Four short loops, each of which has all that it needs in registers.
    arrive::<S, P, true, 3>(simd, steps, Upright, costs, [South, SouthEast, SouthWest], found);
    arrive::<S, P, false, 3>(simd, steps, Upright, costs, [North, NorthEast, NorthWest], found);
    arrive::<S, P, true, 1>(simd, steps, Transposed, costs, [East], found);
    arrive::<S, P, false, 1>(simd, steps, Transposed, costs, [West], found);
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
    let rows = &costs[face as usize].0;
    for direction in directions {
        found.0[direction as usize].0[if DOWN { 0 } else { LAST }] = 0;
    }
    for upper in 0..SIDE - 1 {
        let (from, to) = if DOWN { (upper, upper + 1) } else { (upper + 1, upper) };
        let by_step = steps.arrivals(face, load(simd, &rows[from]), from, to);
        for column in 0..N {
            found.0[directions[column] as usize].0[to] =
                by_step[column].simd_eq(load(simd, &rows[to])).to_bitmask() as u16;
        }
    }
}
