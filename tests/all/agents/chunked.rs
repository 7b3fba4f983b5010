//! Agents in a chunked world.

use gridswarm::chunks::{ChunkGridDefinition, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn};
use gridswarm::{AgentEvent, AgentOptions, Rect, Surroundings};

use super::{cell, lone, run};

#[test]
fn each_agent_walks_its_own_cluster_and_sees_its_edits() {
    let definition = ChunkGridDefinition { cell_size: [16.0; 3], ..Default::default() };
    let mut world = ChunkWorld::new(definition, LeaseOptions::new(), (16, 16)).unwrap();
    let pawns = [Pawn::at([0.0; 3]), Pawn::at([8000.0, 0.0, 0.0])];
    world.update(0.0, &pawns, &mut GeneratedChunks::new(|_| Ok(()))).unwrap();
    let (mut agents, near) = lone(cell(-10, 0));
    let far = agents.add((8000.5, 0.5), AgentOptions::new(1.0)).unwrap();
    agents.set_target(far, cell(8020, 0)).unwrap();
    assert_eq!(run(&mut agents, Surroundings::new().grids(&world), 3), (2, vec![]));

    world.fill_solid(Rect::new(8010, -2, 1, 5), true);
    let arrivals = vec![AgentEvent::Arrived(near), AgentEvent::Arrived(far)];
    assert_eq!(run(&mut agents, Surroundings::new().grids(&world), 30), (1, arrivals));
}
