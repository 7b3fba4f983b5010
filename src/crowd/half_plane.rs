//! Limits on a move, and the nearest move that keeps to them all.
//!
//! This is incremental linear programming in the plane, as in ORCA (van den Berg, Guy, Lin and
//! Manocha, 2011). Here some move is always known to be allowed, so there is no infeasible case.

use std::hint::select_unpredictable;

use super::Vector;

/// Rounding may break a limit by this much.
const TOLERANCE: f64 = 1e-10;

/// The moves that go at most `room` along `normal`, which has length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    pub normal: Vector,
    pub room: f64,
}

impl HalfPlane {
    #[inline(always)]
    pub(super) fn allows(&self, shift: Vector) -> bool {
        self.excess(shift) <= TOLERANCE
    }

    #[inline(always)]
    fn excess(&self, shift: Vector) -> f64 {
        shift.dot(self.normal) - self.room
    }
}

/// The move nearest to `wanted` within all of `limits`, or `allowed` if rounding leaves none.
#[inline(always)]
pub(super) fn nearest_within(limits: &[HalfPlane], wanted: Vector, allowed: Vector) -> Vector {
    let mut best = wanted;
    for (index, limit) in limits.iter().enumerate() {
        if limit.allows(best) {
            continue;
        }
        // The answer so far breaks this limit, so the next one lies on its edge.
        let (foot, edge) = (limit.normal * limit.room, limit.normal.right());
        best = foot + edge * wanted.dot(edge);
        let earlier = &limits[..index];
        if earlier.iter().fold(true, |keeps, limit| keeps & limit.allows(best)) {
            continue;
        }
        let (mut least, mut most) = (f64::NEG_INFINITY, f64::INFINITY);
        for earlier in earlier {
            let (slope, slack) = (edge.dot(earlier.normal), TOLERANCE - earlier.excess(foot));
            if slope == 0.0 && slack < 0.0 {
                return allowed;
            }
            let end = slack / slope;
            most = select_unpredictable((slope > 0.0) & (end < most), end, most);
            least = select_unpredictable((slope < 0.0) & (end > least), end, least);
        }
        if least > most {
            return allowed;
        }
        best = foot + edge * wanted.dot(edge).clamp(least, most);
    }
    best
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 64,
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_allowed_point_of_a_fine_lattice_is_nearer(
            limits in prop::collection::vec((-1.0..1.0, -1.0..1.0, 0.0..0.5), 0..7),
            (x, y) in (-1.0..1.0, -1.0..1.0),
        ) {
            let limits: Vec<_> = (limits.into_iter())
                .map(|(x, y, room)| HalfPlane { normal: Vector::new(x, y).unit(), room })
                .collect();
            let keeps = |shift| limits.iter().all(|limit| limit.excess(shift) < 1e-9);
            let wanted = Vector::new(x, y);
            let best = nearest_within(&limits, wanted, Vector::ZERO);
            prop_assert!(keeps(best));
            for index in 0..41 * 41 {
                let other = Vector::new(f64::from(index % 41 - 20), f64::from(index / 41 - 20)) * 0.05;
                prop_assert!(!keeps(other) || other.distance(wanted) > best.distance(wanted) - 1e-9);
            }
        }
    }
}
