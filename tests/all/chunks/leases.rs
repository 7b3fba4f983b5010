//! The lease allocator.

use std::collections::BTreeSet;

use gridswarm::chunks::{
    Bounds, ChunkCoord, ChunkError, ChunkGridDefinition as Definition, LeaseAllocator,
    LeaseOptions, Pawn,
};

use crate::reference::seeds;

/// Chunks of 10×100×10 metres, with the anchor out of the way.
const COLUMNS: Definition = Definition {
    cell_size: [10.0, 100.0, 10.0],
    planar: true,
    ring: 0,
    retire_seconds: 0.0,
    anchor: ChunkCoord::new(-900, 4, -900),
    lead_seconds: 0.0,
    reach: 0.0,
};
const BARE: LeaseOptions = LeaseOptions::new().ring(0).retire_seconds(0.0);

fn at(x: f64, z: f64) -> Pawn {
    Pawn::at([x, 0.0, z])
}

/// What one update leases, but for the anchor.
fn leased(definition: Definition, options: LeaseOptions, pawns: &[Pawn]) -> Vec<[i32; 3]> {
    let mut leases = LeaseAllocator::new(definition, options).unwrap();
    let loaded = leases.update(0.0, pawns).unwrap().loaded;
    assert_eq!(loaded[0], definition.normalized_anchor());
    assert!(leases.leased().eq(loaded.iter().copied()));
    loaded[1..].iter().map(|&chunk| chunk.into()).collect()
}

#[test]
fn the_anchor_is_always_leased_without_a_ring() {
    let mut leases = LeaseAllocator::new(Definition { ring: 2, ..COLUMNS }, BARE).unwrap();
    assert_eq!(leases.update(0.0, &[]).unwrap().loaded, [ChunkCoord::new(-900, 0, -900)]);
    assert_eq!(leases.update(1e9, &[]).unwrap(), Default::default());
}

#[test]
fn a_ring_is_a_square_or_a_cube_in_ascending_order() {
    let square = leased(Definition { ring: 1, ..COLUMNS }, BARE, &[Pawn::at([-0.5, 999.0, 25.0])]);
    let expected: Vec<_> = (-2..=0).flat_map(|x| (1..=3).map(move |z| [x, 0, z])).collect();
    assert_eq!(square, expected);
    let cube = leased(
        Definition { ring: 2, planar: false, ..COLUMNS },
        BARE,
        &[Pawn::at([0.0, 999.0, 0.0])],
    );
    assert_eq!((cube.len(), cube[0], cube[124]), (125, [-2, 7, -2], [2, 11, 2]));
}

#[test]
fn a_ring_of_zero_takes_the_fallback() {
    let count =
        |ring, options| leased(Definition { ring, ..COLUMNS }, options, &[at(0.0, 0.0)]).len();
    assert_eq!(count(0, LeaseOptions::new()), 9);
    assert_eq!(count(0, BARE.ring(3)), 49);
    assert_eq!(count(1, BARE.ring(3)), 9);
    assert_eq!([20.0, 20.1].map(|metres| count(0, BARE.interest_radius(metres))), [25, 49]);
}

#[test]
fn a_moving_pawn_leases_rings_along_its_lead_line() {
    let runner = [at(5.0, 5.0).velocity([20.0, 0.0, 0.0])];
    assert_eq!(leased(COLUMNS, BARE, &runner), [[0, 0, 0]]);
    let leading = Definition { lead_seconds: 1.8, ..COLUMNS };
    assert_eq!(leased(leading, BARE, &runner), [0, 1, 2, 3, 4].map(|x| [x, 0, 0]));
    assert_eq!(leased(leading, BARE.ring(1), &runner).len(), 7 * 3);
    // Samples every 5 metres, at (5, 4), (9, 7), (13, 10), (17, 13) and (21, 16).
    let slanting = [at(1.0, 1.0).velocity([20.0, 0.0, 15.0])];
    let line = leased(Definition { lead_seconds: 1.0, ..COLUMNS }, BARE, &slanting);
    assert_eq!(line, [[0, 0, 0], [1, 0, 1], [2, 0, 1]]);
}

#[test]
fn a_hosted_grid_leases_only_within_its_reach() {
    let hosted = BARE.host(Bounds { centre: [0.0; 3], size: [200.0, 1000.0, 200.0] });
    let leases = |reach, options, position| {
        !leased(Definition { reach, ..COLUMNS }, options, &[Pawn::at(position)]).is_empty()
    };
    assert!(leases(0.0, hosted, [100.0, 0.0, 0.0]) && !leases(0.0, hosted, [100.1, 0.0, 0.0]));
    assert!(
        leases(5.0, hosted, [103.0, 0.0, -104.0]) && !leases(5.0, hosted, [104.0, 0.0, -104.0])
    );
    // Inside the host, but high over a column that ends at 50.
    assert!(leases(5.0, hosted, [0.0, 55.0, 0.0]) && !leases(5.0, hosted, [0.0, -56.0, 0.0]));
    assert!(!leases(5.0, hosted, [1e300, 0.0, 0.0]), "a pawn far from the host is no error");
    assert!(leases(5.0, BARE, [5000.0, 5000.0, 0.0]), "a root grid has no reach");
}

/// The times, of 1 to 20, at which a chunk is retired that was wanted at time 0.
fn retirements(
    definition: Definition,
    options: LeaseOptions,
    pawns: impl Fn(u8) -> Vec<Pawn>,
) -> Vec<u8> {
    let mut leases = LeaseAllocator::new(definition, options).unwrap();
    leases.update(0.0, &[at(0.0, 0.0)]).unwrap();
    (1..=20)
        .filter(|&now| !leases.update(now.into(), &pawns(now)).unwrap().retired.is_empty())
        .collect()
}

#[test]
fn a_chunk_retires_after_the_delay_or_its_fallback() {
    let delayed = |retire_seconds| Definition { retire_seconds, ..COLUMNS };
    assert_eq!(retirements(delayed(3.0), BARE.retire_seconds(8.0), |_| vec![]), [4]);
    assert_eq!(retirements(delayed(0.0), BARE.retire_seconds(8.0), |_| vec![]), [9]);
    assert_eq!(retirements(delayed(-1.0), BARE, |_| vec![]), [1]);
}

#[test]
fn a_visit_or_an_occupant_restarts_the_delay() {
    let options = BARE.retire_seconds(5.0);
    let visit = |now| if now == 4 { vec![at(1.0, 1.0)] } else { vec![] };
    assert_eq!(retirements(COLUMNS, options, visit), [10]);
    let occupant = |now| vec![at(if now < 12 { 1.0 } else { 500.0 }, 1.0).passive()];
    assert_eq!(retirements(COLUMNS, options, occupant), [17]);
    assert_eq!(leased(COLUMNS, BARE.ring(2), &[at(1.0, 1.0).passive()]), [[0; 3]; 0]);
}

#[test]
fn rings_and_leads_end_with_the_last_chunk() {
    let edge = at(f64::from(ChunkCoord::MAX) * 10.0, 0.0).velocity([100.0, 0.0, 0.0]);
    let chunks = leased(Definition { ring: 1, lead_seconds: 1.0, ..COLUMNS }, BARE, &[edge]);
    assert_eq!((chunks.len(), chunks[5]), (6, [ChunkCoord::MAX, 0, 1]));
}

#[test]
fn an_absurd_ring_or_option_is_refused() {
    let refusal = |ring, planar, options| {
        LeaseAllocator::new(Definition { ring, planar, ..COLUMNS }, options).err()
    };
    assert!(refusal(127, true, BARE).is_none() && refusal(19, false, BARE).is_none());
    for (ring, planar, options) in [
        (128, true, BARE),
        (20, false, BARE),
        (i32::MAX, false, BARE),
        (0, true, BARE.ring(u32::MAX)),
        (0, true, BARE.interest_radius(1e300)),
    ] {
        assert!(matches!(refusal(ring, planar, options), Some(ChunkError::RingTooWide(_))));
    }
    let host = Bounds { centre: [0.0; 3], size: [1.0, -1.0, 1.0] };
    for options in [BARE.retire_seconds(f64::NAN), BARE.interest_radius(-1.0), BARE.host(host)] {
        assert!(matches!(refusal(0, true, options), Some(ChunkError::Number { .. })));
    }
}

#[test]
fn an_absurd_update_is_refused_and_changes_nothing() {
    let mut leases =
        LeaseAllocator::new(Definition { ring: 1, lead_seconds: 2.0, ..COLUMNS }, BARE).unwrap();
    leases.update(5.0, &[at(0.0, 0.0)]).unwrap();
    let mut refusal = |now, pawn| leases.update(now, &[at(99.0, 99.0), pawn]).unwrap_err();
    let moving = |speed| at(0.0, 0.0).velocity([speed, 0.0, 0.0]);
    assert!(matches!(refusal(9.0, moving(1e9)), ChunkError::LeadTooLong(_)));
    assert!(matches!(refusal(9.0, moving(f64::MAX)), ChunkError::LeadTooLong(_)));
    assert!(matches!(refusal(9.0, moving(150_000.0)), ChunkError::TooManyChunks));
    assert!(matches!(refusal(9.0, moving(f64::NAN)), ChunkError::Number { name: "velocity", .. }));
    assert!(matches!(refusal(9.0, at(f64::NAN, 0.0)), ChunkError::Number { name: "position", .. }));
    assert!(matches!(refusal(9.0, at(1e12, 0.0)), ChunkError::NoSuchChunk(_)));
    assert!(matches!(refusal(4.0, at(0.0, 0.0)), ChunkError::TimeWentBack { .. }));
    assert!(matches!(refusal(f64::NAN, at(0.0, 0.0)), ChunkError::Number { name: "now", .. }));
    assert_eq!(leases.update(5.0, &[at(0.0, 0.0)]).unwrap(), Default::default());
}

#[test]
fn random_pawns_in_any_order_lease_the_union_of_what_each_would() {
    for mut random in seeds(40) {
        let (ring, planar) = (random.between(1, 2), random.chance(0.7));
        let definition = Definition { ring, planar, lead_seconds: 1.0, ..COLUMNS };
        let mut vector = || [(); 3].map(|()| random.fraction() * 120.0 - 60.0);
        let motions = [(); 4].map(|()| (vector(), vector()));
        let mut expected = BTreeSet::new();
        for (position, velocity) in motions {
            // Without a ring the allocator gives the line's own chunks.
            let line = leased(
                Definition { ring: 0, ..definition },
                BARE,
                &[Pawn::at(position).velocity(velocity)],
            );
            let end = definition.chunk_at([0, 1, 2].map(|axis| position[axis] + velocity[axis]));
            assert!(line.contains(&end.unwrap().into()));
            let around = || -ring..=ring;
            for [x, y, z] in line {
                for dy in around().filter(|&dy| !planar || dy == 0) {
                    expected.extend(
                        around().flat_map(|dx| around().map(move |dz| [x + dx, y + dy, z + dz])),
                    );
                }
            }
        }
        let mut pawns = motions.map(|(position, velocity)| Pawn::at(position).velocity(velocity));
        random.shuffle(&mut pawns);
        assert_eq!(leased(definition, BARE, &pawns), Vec::from_iter(expected));
    }
}
