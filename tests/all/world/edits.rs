//! Edits as plain values.

use gridswarm::{Edit, Grid, Link, Rect};

const LINES: [&str; 11] = [
    r#"{"block":[1,1,3,3]}"#,
    r#"{"open":[2,-2,1,5]}"#,
    r#"{"weigh":[0,0,16,2],"weight":0.1}"#,
    r#"{"mark":[5,5,2,2],"layer":"\"T\""}"#,
    r#"{"unmark":[5,5,1,1],"layer":"\"T\""}"#,
    r#"{"paint":[3,3,8,8],"cost_map":"threat","value":4.0}"#,
    r#"{"stamp":[2,4],"radius":2.5,"cost_map":"threat","value":3.0}"#,
    r#"{"level":[0,0,4,16],"height":-2.0}"#,
    r#"{"link":[[0,4],[7,7]],"cost":2.0,"one_way":true,"kind":"portal"}"#,
    r#"{"link":[[0,0],[7,0]],"cost":0.0}"#,
    r#"{"unlink":[[7,0],[0,0]]}"#,
];

#[test]
fn an_edit_survives_text_json_and_binary_formats() {
    for line in LINES {
        let edit: Edit = line.parse().unwrap();
        assert_eq!(edit.to_string(), line);
        assert_eq!(serde_json::to_string(&edit).unwrap(), line);
        assert_eq!(serde_json::from_str::<Edit>(line).unwrap(), edit);
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&edit).unwrap()), Ok(edit));
    }
}

#[test]
fn edits_do_what_the_grids_own_calls_do() -> Result<(), gridswarm::Error> {
    let (mut edited, mut called) = (Grid::new(8, 8)?, Grid::new(8, 8)?);
    LINES.iter().try_for_each(|line| edited.apply(&line.parse()?))?;

    called.fill_solid(Rect::new(1, 1, 3, 3), true);
    called.fill_solid(Rect::new(2, -2, 1, 5), false);
    called.fill_weight(Rect::new(0, 0, 16, 2), 0.1)?;
    let (trees, threat) = (called.add_layer("\"T\"")?, called.add_cost_map("threat")?);
    called.fill_layer(trees, Rect::new(5, 5, 2, 2), true)?;
    called.set_layer(trees, (5, 5), false)?;
    called.fill_cost(threat, Rect::new(3, 3, 8, 8), 4.0)?;
    called.stamp_cost(threat, (2, 4), 2.5, 3.0)?;
    called.fill_height(Rect::new(0, 0, 4, 16), -2.0)?;
    let portal = called.add_link_kind("portal")?;
    called.add_link(Link::new((0, 4), (7, 7), 2.0).one_way(true).kind(portal))?;
    called.add_link(Link::new((0, 0), (7, 0), 0.0))?;
    called.remove_links((7, 0), (0, 0))?;
    assert_eq!(edited.save(), called.save());
    Ok(())
}

#[test]
fn a_refused_edit_creates_nothing() {
    let mut grid = Grid::new(8, 8).unwrap();
    let before = grid.save();
    for (line, cause) in [
        (r#"{"paint":[0,0,1,1],"cost_map":"new","value":-1}"#, "cost -1"),
        (r#"{"link":[[0,0],[8,0]],"cost":1,"kind":"new"}"#, "outside the grid"),
        (r#"{"link":[[0,0],[1,0]],"cost":-1,"kind":"new"}"#, "cost of a link"),
        (r#"{"unmark":[0,0,1,1],"layer":"new"}"#, "unknown layer"),
        (r#"{"weigh":[20,20,1,1],"weight":-1}"#, "weight or cost -1"),
        (r#"{"weigh":[0,0,1,1]}"#, "`weigh` needs a `weight`"),
        (r#"{"blok":[0,0,1,1]}"#, "unknown key `blok`; an edit has one of block, "),
    ] {
        let refusal = line.parse().and_then(|edit| grid.apply(&edit)).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(grid.save(), before);
    }
}
