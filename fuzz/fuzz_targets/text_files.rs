//! Maps, legends, scenarios of both versions, patch files and chunk grid definitions.
//!
//! An input is a main file, then the map or patch file `m` that a scenario may name, then a legend.

#![no_main]

use gridswarm::chunks::{ChunkGridDefinition, LeaseAllocator, LeaseOptions, Pawn};
use gridswarm::formats::{Legend, MapOptions, Scenario, ScenarioStep, SymbolMap};
use gridswarm_fuzz::{MAX_SEARCHED_AREA, accepted, files, search, write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [main, named, legend_file] = files(input);
    let legend = legend(legend_file).unwrap_or_default();
    map(main, &legend);
    scenario(main, named, legend_file);
    chunk_definition(main);
});

fn legend(file: &[u8]) -> Option<Legend> {
    let legend: Legend = accepted(str::from_utf8(file).ok()?.parse())?;
    assert_eq!(legend.to_string().parse::<Legend>().unwrap(), legend);
    Some(legend)
}

fn map(file: &[u8], legend: &Legend) -> Option<()> {
    let map = accepted(SymbolMap::from_reader(file, legend))?;
    assert_eq!(SymbolMap::from_reader(map.to_string().as_bytes(), legend).unwrap(), map);
    let grid = accepted(map.to_grid())?;
    for cell in map.bounds().cells() {
        let symbol = map.symbol(cell).unwrap();
        assert_eq!(grid.tile(cell), legend.tile(symbol));
        assert!(grid.in_layer(grid.layer(symbol.encode_utf8(&mut [0; 4])).unwrap(), cell));
    }
    search(&grid);
    Some(())
}

fn scenario(file: &[u8], named: &[u8], legend: &[u8]) -> Option<()> {
    // A scenario names files, and the fuzzer must not wander out of its folder.
    if file.contains(&b'/') || file.contains(&b'\\') {
        return None;
    }
    write("m.legend", legend);
    let path = write("m", named).with_extension("scen");
    let scenario = accepted(Scenario::from_reader(file, path, &MapOptions::new()))?;
    let mut grid = accepted(scenario.grid());
    grid.take_if(|grid| grid.bounds().area() > MAX_SEARCHED_AREA);
    for step in scenario {
        match (accepted(step)?, &mut grid) {
            (ScenarioStep::Query(query), Some(grid)) => {
                let cost = grid.find_path(query.start(), query.goal()).cost();
                std::hint::black_box(query.published().map(|length| length.agrees_with(cost)));
            }
            (ScenarioStep::Patch(patch), Some(grid)) => {
                patch.apply(grid).unwrap();
                for cell in patch.bounds().intersection(grid.bounds()).cells() {
                    assert_eq!(grid.tile(cell), patch.tile(cell));
                }
            }
            _ => {}
        }
    }
    grid.as_ref().map(search)
}

fn chunk_definition(file: &[u8]) -> Option<()> {
    let definition = accepted(ChunkGridDefinition::from_json(str::from_utf8(file).ok()?))?;
    accepted(definition.chunk_at([-1.0, 1e9, 130.0]));
    let scope = accepted(definition.to_scope_definition())?;
    assert_eq!(ChunkGridDefinition::from_json(&scope.payload).unwrap(), definition);
    let mut leases = accepted(LeaseAllocator::new(definition, LeaseOptions::new()))?;
    accepted(leases.update(0.0, &[Pawn::at([5.0, 1.0, -70.0]).velocity([3.0, 0.0, 1.0])]));
    accepted(leases.update(60.0, &[])).map(drop)
}
