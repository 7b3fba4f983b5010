//! Saving and restoring.

use gridswarm::{AgentState, Error, FlowRequest, Grid, Point, RequestQueue, Status};

use super::following::roads;
use super::*;

/// Agents of format 1, two steps after their orders: along a route to (6.25, 0.75), down a field
/// to (8, 0), along [`roads`] to its point 2, queued for (0, 8), failed, and idle.
const VERSION_1: &[u8] = include_bytes!("../../data/agents-v1.snapshot");

#[test]
fn a_kept_file_of_format_1_goes_on_as_it_would_have() {
    let (grid, graph) = (Grid::new(9, 9).unwrap(), roads());
    let fields = [grid.flow_field(&FlowRequest::towards((8, 0))).unwrap()];
    let surroundings = Surroundings::from(&grid).fields(&fields).graph(&graph);
    let mut made = Agents::default();
    let ids = [(); 6].map(|()| made.add((0.5, 0.5), AgentOptions::new(1.0)).unwrap());
    let route = grid.find_path((0, 0), (6, 0));
    made.set_target(ids[0], Destination::point((6.25, 0.75)).along(&route)).unwrap();
    made.follow_field(ids[1], 0).unwrap();
    made.set_graph_target(ids[2], (12.0, 1.0)).unwrap();
    made.set_target(ids[3], cell(0, 8)).unwrap();
    made.follow_field(ids[4], 7).unwrap();
    let mut queue = RequestQueue::new();
    (0..2).for_each(|_| drop(made.step(1.0, surroundings, &mut queue).unwrap()));
    let mut kept = Agents::restore(VERSION_1).unwrap();
    assert_eq!(kept.digest(), made.digest());

    assert_eq!(run(&mut kept, surroundings, 20), run(&mut made, surroundings, 20));
    let ends = [(6.25, 0.75), (8.5, 0.5), (12.5, 1.5), (0.5, 8.5), (0.5, 0.5), (0.5, 0.5)];
    assert!(kept.iter().map(|(_, agent)| agent.position()).eq(ends.map(Point::from)));
    assert_eq!(kept.get(ids[4]).unwrap().state(), AgentState::Failed(Status::Invalid));
}

#[test]
fn an_edit_just_before_saving_is_still_noticed() {
    let (mut grid, (mut agents, _)) = (Grid::new(9, 3).unwrap(), lone(cell(8, 0)));
    run(&mut agents, &grid, 2);
    grid.set_solid((6, 0), true).unwrap();
    let mut restored = Agents::restore(&agents.save()).unwrap();
    let copy = Grid::restore(&grid.save()).unwrap();
    assert_eq!([run(&mut agents, &grid, 1).0, run(&mut restored, &copy, 1).0], [1, 1]);
    assert_eq!(restored.digest(), agents.digest());
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let (grid, graph) = (Grid::new(9, 9).unwrap(), roads());
    let fields = [grid.flow_field(&FlowRequest::towards((8, 0))).unwrap()];
    assert!(matches!(Agents::restore(&grid.save()), Err(Error::Snapshot(_))));
    let checksum_at = VERSION_1.len() - 8;
    for (at, flip) in (0..checksum_at).flat_map(|at| [(at, 1), (at, 0x40), (at, 0xff)]) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= flip;
        assert!(Agents::restore(&bytes).is_err() && Agents::restore(&VERSION_1[..at]).is_err());
        let checksum = twox_hash::XxHash3_64::oneshot(&bytes[..checksum_at]);
        bytes[checksum_at..].copy_from_slice(&checksum.to_le_bytes());
        if let Ok(mut agents) = Agents::restore(&bytes) {
            run(&mut agents, Surroundings::from(&grid).fields(&fields).graph(&graph), 3);
            assert!(Agents::restore(&agents.save()).is_ok());
        }
    }
}
