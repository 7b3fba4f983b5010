//! Chunk grid definitions: arithmetic, validation, JSON and scopes.

use gridswarm::chunks::{
    Bounds, ChunkCoord, ChunkError, ChunkGridDefinition as Definition, ScopeInfo, ScopeKind,
};

use crate::reference::seeds;

/// The stored format. These two texts must read the same for good.
const DEFAULT_JSON: &str =
    r#"{"cell":[64.0,512.0,64.0],"planar":true,"ring":0,"retire":0.0,"anchor":[0,0,0]}"#;
const FULL_JSON: &str = r#"{"cell":[0.1,32.0,48.5],"planar":false,"ring":3,"retire":12.5,"anchor":[-1,7,2],"lead":1.5,"reach":200.0}"#;

fn full() -> Definition {
    Definition {
        cell_size: [0.1, 32.0, 48.5],
        planar: false,
        ring: 3,
        retire_seconds: 12.5,
        anchor: ChunkCoord::new(-1, 7, 2),
        lead_seconds: 1.5,
        reach: 200.0,
    }
}

#[test]
fn the_stored_samples_are_written_and_read() {
    for (definition, json) in [(Definition::default(), DEFAULT_JSON), (full(), FULL_JSON)] {
        assert_eq!(definition.to_json(), json);
        assert_eq!(Definition::from_json(json).unwrap(), definition);
        definition.validate().unwrap();
    }
}

#[test]
fn every_size_reads_back_exactly() {
    for mut random in seeds(300) {
        let cell_size = [(); 3].map(|()| f64::from_bits(1 + random.bits() % f64::MAX.to_bits()));
        let definition = Definition { cell_size, ..full() };
        assert_eq!(Definition::from_json(&definition.to_json()).unwrap(), definition);
    }
}

#[test]
fn missing_keys_are_false_or_zero_and_unknown_ones_are_ignored() {
    let json = "\u{feff}\r\n { \"colour\": {\"a\": [1]},\r\n \"cell\": [64, 512, 6.4e1] }\r\n";
    assert_eq!(
        Definition::from_json(json).unwrap(),
        Definition { planar: false, ..Definition::default() }
    );
}

#[test]
fn whole_numbers_may_have_a_point() {
    let json = FULL_JSON.replace(":3,", ":3.0,").replace("[-1,7,2]", "[-1.0,7.0,2e0]");
    assert_eq!(Definition::from_json(&json).unwrap(), full());
}

#[test]
fn other_texts_are_no_definition_and_the_error_says_why() {
    let cases = [
        ("", "must be one JSON object"),
        ("null", "must be one JSON object"),
        ("[[1,1,1]]", "must be one JSON object"),
        ("{}", "`cell` must be three positive numbers, not missing"),
        (r#"{"cell":[1,1]}"#, "three positive numbers, not [1,1]"),
        (r#"{"cell":[1,0,1]}"#, "positive numbers, not [1.0, 0.0, 1.0]"),
        (r#"{"cell":[1,1,-1]}"#, "positive numbers, not [1.0, 1.0, -1.0]"),
        (r#"{"cell":[1,1,1],"ring":1.5}"#, "a whole number of 32 bits, not 1.5"),
        (r#"{"cell":[1,1,1],"anchor":[0,3e9,0]}"#, "whole numbers of 32 bits, not [0,3e9,0]"),
        (r#"{"cell":[1,1,1]"#, "at column 15"),
    ];
    for (json, cause) in cases {
        let message = Definition::from_json(json).unwrap_err().to_string();
        assert!(message.contains(cause), "{json}: {message}");
    }
}

#[test]
fn validation_names_the_field() {
    let mut cases = vec![
        ("ring", Definition { ring: -1, ..full() }),
        ("cell_size", Definition { cell_size: [1.0, 0.0, 1.0], ..full() }),
    ];
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        cases.push(("cell_size", Definition { cell_size: [1.0, 1.0, bad], ..full() }));
        cases.push(("lead_seconds", Definition { lead_seconds: bad, ..full() }));
        cases.push(("reach", Definition { reach: bad, ..full() }));
    }
    cases.push(("retire_seconds", Definition { retire_seconds: f64::NAN, ..full() }));
    for (field, definition) in cases {
        assert!(
            matches!(definition.validate(), Err(ChunkError::Number { name, .. }) if name == field)
        );
        assert!(definition.to_scope_definition().is_err());
    }
    Definition { retire_seconds: -5.0, ..full() }.validate().unwrap();
}

#[test]
fn the_anchor_is_normalized_before_its_range_is_checked() {
    let anchored =
        |planar, anchor: [i32; 3]| Definition { planar, anchor: anchor.into(), ..full() };
    assert_eq!(anchored(true, [4, 5, 6]).normalized_anchor(), ChunkCoord::new(4, 0, 6));
    assert_eq!(anchored(false, [4, 5, 6]).normalized_anchor(), ChunkCoord::new(4, 5, 6));
    anchored(true, [-1 << 20, i32::MAX, (1 << 20) - 1]).validate().unwrap();
    for anchor in [[0, 1 << 20, 0], [(-1 << 20) - 1, 0, 0]] {
        assert!(matches!(anchored(false, anchor).validate(), Err(ChunkError::AnchorOutOfRange(_))));
    }
}

#[test]
fn a_column_is_centred_on_the_ground_and_a_stacked_chunk_is_not() {
    let (planar, coord) = (Definition::default(), ChunkCoord::new(-1, 7, 2));
    let column = planar.absolute_bounds_of(coord);
    assert_eq!((column.min(), column.max()), ([-64.0, -256.0, 128.0], [0.0, 256.0, 192.0]));
    let stacked = Definition { planar: false, ..planar }.absolute_bounds_of(coord);
    assert_eq!((stacked.min()[1], stacked.max()[1]), (3584.0, 4096.0));
}

#[test]
fn positions_round_down_to_chunks() {
    let planar = Definition::default();
    let stacked = Definition { planar: false, ..planar };
    assert_eq!(planar.chunk_at([-0.01, -600.0, 64.0]).unwrap(), ChunkCoord::new(-1, 0, 1));
    assert_eq!(stacked.chunk_at([-64.0, -600.0, 63.9]).unwrap(), ChunkCoord::new(-1, -2, 0));
    for position in
        [[f64::NAN, 0.0, 0.0], [0.0, f64::INFINITY, 0.0], [0.0, 0.0, 64.0 * 1_048_576.0]]
    {
        assert!(matches!(planar.chunk_at(position), Err(ChunkError::NoSuchChunk(_))));
    }
}

#[test]
fn a_grid_is_inferred_from_one_box() {
    for planar in [true, false] {
        for coord in [[3, 0, -4], [0, -1, 0]].map(ChunkCoord::from) {
            let definition = Definition {
                planar,
                cell_size: [0.1, 3.0, 7.0],
                anchor: coord,
                ..Definition::default()
            };
            assert_eq!(
                Definition::infer(coord, definition.absolute_bounds_of(coord)),
                Some(definition)
            );
        }
    }
    for size in [[1.0, 0.0, 1.0], [-1.0, 1.0, 1.0], [1.0, 1.0, f64::NAN]] {
        assert_eq!(
            Definition::infer(ChunkCoord::default(), Bounds { centre: [0.0; 3], size }),
            None
        );
    }
}

#[test]
fn a_scope_carries_the_json_and_the_anchors_box() {
    let definition = Definition { planar: true, ..full() };
    let scope = definition.to_scope_definition().unwrap();
    assert_eq!((scope.kind, &scope.payload), (ScopeKind::Grid, &definition.to_json()));
    let parts: Vec<_> = scope.parts.iter().map(|part| (&*part.name, part.bounds)).collect();
    assert_eq!(parts, [("c/-1/0/2", definition.absolute_bounds_of(definition.anchor))]);

    let mut row = ScopeInfo { key: "overworld".to_owned(), definition: scope };
    assert_eq!(Definition::of(&row), Some(definition));
    row.definition.kind = ScopeKind::Parts;
    assert_eq!(Definition::of(&row), None);
    (row.definition.kind, row.definition.payload) = (ScopeKind::Grid, String::new());
    assert_eq!(Definition::of(&row), None);
}
