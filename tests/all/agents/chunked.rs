//! Agents in a chunked world.

use gridswarm::chunks::{ChunkGridDefinition, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn};
use gridswarm::{AgentEvent, AgentOptions, Context, Rect, Rule, Status, Surroundings};

use super::{cell, first, lone, run};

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

struct Flying;

impl Context for Flying {
    fn rules(&self, _: u64) -> Vec<Rule<'_>> {
        vec![Rule::permit(|_| true)]
    }
}

#[test]
fn leave_to_take_any_step_does_not_reach_into_an_unloaded_chunk() {
    let definition = ChunkGridDefinition { cell_size: [16.0; 3], ..Default::default() };
    let leases = LeaseOptions::new().ring(0).interest_radius(0.0).retire_seconds(0.0);
    let mut world = ChunkWorld::new(definition, leases, (16, 16)).unwrap();
    let pawns = [8.0, 24.0, 40.0].map(|x| Pawn::at([x, 0.0, 8.0]));
    let mut source = GeneratedChunks::new(|_| Ok(()));
    world.update(0.0, &pawns, &mut source).unwrap();
    let (mut agents, id) = lone(cell(40, 0));
    run(&mut agents, Surroundings::new().grids(&world).context(&Flying), 3);

    (0..2).for_each(|_| drop(world.update(99.0, &pawns[..2], &mut source).unwrap()));
    assert!(world.tile((32, 0)).is_none());
    assert!(world.grid_at((0, 0)).unwrap().bounds().contains((40, 0)));
    let (_, endings) = run(&mut agents, Surroundings::new().grids(&world).context(&Flying), 60);
    assert_eq!(endings, [AgentEvent::Failed(id, Status::Unreachable)]);
    assert_eq!(first(&agents).cell(), cell(3, 0));
}
