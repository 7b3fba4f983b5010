//! A headless RTS server to start a game from. Two teams fight under fog of war, over cliffs and
//! through gates and a portal, while workers fell trees, roads and buildings go up, and new bands
//! replace the fallen. Every search goes through one queue with a budget for each tick, and
//! halfway through, a player rejoins.
//!
//! ```text
//! cargo run --release --example rts_server -- --units 2000 --ticks 5000
//! ```

#[path = "rts_server/game/mod.rs"]
mod game;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use game::{Game, Histogram};
use gridswarm::Solver;
use gridswarm::formats::{MapOptions, load_map};

/// Simulates an RTS server, and prints one JSON line about its ticks.
#[derive(Parser)]
struct Flags {
    /// The map to play on [default: a generated one of 256×256 cells]
    #[arg(long)]
    map: Option<PathBuf>,
    /// The units of both teams together
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(..=50_000))]
    units: u32,
    /// How long to run, at 20 ticks for each second of the game
    #[arg(long, default_value_t = 2000)]
    ticks: u64,
    /// The threads that search and move the units; 0 is one a core
    #[arg(long, default_value_t = 0)]
    threads: usize,
    /// The work that one tick may spend on searches
    #[arg(long, default_value = "80000")]
    budget: NonZeroU64,
    /// Decides the terrain and everything that the teams do
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play the second half as the player who rejoins, which gives the same digest
    #[arg(long)]
    as_guest: bool,
}

fn main() -> anyhow::Result<()> {
    let flags = Flags::parse();
    let mut solver = Solver::with_threads(flags.threads)?;
    let map = match flags.map {
        Some(path) => load_map(path, &MapOptions::new())?,
        None => game::rocky_plain(256, flags.seed)?,
    };
    anyhow::ensure!(!map.bounds().is_empty(), "the map has no cells");
    let mut game =
        solver.install(|| Game::new(map, flags.units, flags.budget.get(), flags.seed))?;

    let mut micros = Histogram::default();
    for tick in 0..flags.ticks {
        if tick == flags.ticks / 2 {
            let saved = game.save()?;
            if flags.as_guest {
                game = solver.install(|| Game::restore(&saved))?;
            }
        }
        let began = Instant::now();
        game.tick(&mut solver)?;
        micros.add(began.elapsed().as_micros() as u64);
    }
    let record = &game.state.record;
    let report = serde_json::json!({
        "requests": game.simulation.agents().searches(),
        "tick_p50_us": micros.percentile(50),
        "tick_p99_us": micros.percentile(99),
        "tick_max_us": micros.percentile(100),
        "wait_p99_ticks": record.waits.percentile(99),
        "trees_felled": record.trees_felled,
        "links_taken": record.links_taken,
        "deaths": record.deaths,
        "digest": format!("{:016x}", game.digest()),
    });
    println!("{report}");
    Ok(())
}
