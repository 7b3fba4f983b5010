//! Walks a pawn through an endless generated world and back. The paving that it lays outlasts the
//! retirement of its chunks.
//!
//! Run it with `cargo run --release --example endless_walk`.

use std::collections::VecDeque;
use std::error::Error;

use gridswarm::chunks::{
    Chunk, ChunkGridDefinition, ChunkSource, ChunkWorld, GeneratedChunks, LeaseOptions, Pawn,
    SourceError,
};
use gridswarm::{Cell, Request, Status, Tile};

const HOME: Cell = Cell::new(0, 0);
const FAR_AWAY: Cell = Cell::new(6000, -2500);
/// The pawn takes one step a tick.
const TICK_SECONDS: f64 = 0.1;
/// It plans again after this many steps, by when new chunks have come into view.
const STEPS_PER_PLAN: usize = 24;
const ROAD_WEIGHT: f32 = 0.5;

/// Boulders and marshes on a lattice of 8×8 plots, each decided by its coordinates alone.
fn terrain(cell: Cell) -> Tile {
    let plot = (cell.x >> 3).wrapping_mul(73_856_093) ^ (cell.y >> 3).wrapping_mul(19_349_663);
    let inner = cell.x & 7 != 0 && cell.y & 7 != 0;
    match plot.wrapping_mul(83_492_791) as u32 >> 29 {
        0 | 1 if inner => Tile::SOLID,
        2 => Tile::weighted(3.0),
        _ => Tile::OPEN,
    }
}

fn generate(chunk: &mut Chunk) -> Result<(), SourceError> {
    Ok(chunk.paste(terrain)?)
}

struct Walk<S> {
    world: ChunkWorld,
    source: S,
    now: f64,
    at: Cell,
}

impl<S: ChunkSource> Walk<S> {
    /// Walks to `goal`, paving each cell that it enters.
    fn go(&mut self, goal: Cell) -> Result<(), Box<dyn Error>> {
        let (mut plan, mut before) = (VecDeque::new(), self.at);
        let (mut steps, mut on_road, mut loaded, mut most_memory) = (0, 0, 0, 0);
        while self.at != goal {
            loaded += self.lease(before)?;
            most_memory = most_memory.max(self.world.memory());
            if plan.is_empty() {
                // The goal is not loaded until the end, so this heads for the nearest cell that is.
                let route = self.world.solve(&Request::new(self.at, goal).partial(true));
                if route.status() != Status::Found && !route.touches_unloaded() {
                    return Err(format!("the pawn is walled in at {}", self.at).into());
                }
                plan.extend(route.cells().skip(1).take(STEPS_PER_PLAN));
            }
            let next = plan.pop_front().ok_or("the way round is longer than the ring is wide")?;
            on_road += u32::from(self.world.tile(next) == Some(Tile::weighted(ROAD_WEIGHT)));
            self.world.set_weight(next, ROAD_WEIGHT)?;
            (before, self.at, steps) = (self.at, next, steps + 1);
            self.now += TICK_SECONDS;
        }
        println!("Reached {goal} in {steps} steps, {on_road} of them on a road.");
        println!("  Loaded {loaded} chunks on the way, in at most {} KiB.", most_memory >> 10);
        Ok(())
    }

    /// Tells the world where the pawn is and how it moves. Returns how many chunks that loaded.
    fn lease(&mut self, before: Cell) -> Result<usize, Box<dyn Error>> {
        let [from, to] = [before, self.at].map(|cell| self.world.layout().centre(cell));
        let velocity = [to.x - from.x, 0.0, to.y - from.y].map(|metres| metres / TICK_SECONDS);
        let pawn = Pawn::at([to.x, 0.0, to.y]).velocity(velocity);
        Ok(self.world.update(self.now, &[pawn], &mut self.source)?.loaded.len())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let definition = ChunkGridDefinition {
        ring: 1,
        retire_seconds: 5.0,
        lead_seconds: 3.0,
        ..Default::default()
    };
    let world = ChunkWorld::new(definition, LeaseOptions::new(), (64, 64))?;
    let mut walk = Walk { world, source: GeneratedChunks::new(generate), now: 0.0, at: HOME };
    walk.go(FAR_AWAY)?;
    println!("The source keeps {} paved chunks.", walk.source.edited().len());
    walk.go(HOME)
}
