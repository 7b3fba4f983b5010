//! Requests and units as R, pandas, NumPy and spreadsheets write them.

use crate::cli::folder::{Folder, outcomes};

const HEADER: &str = "start_x,start_y,goal_x,goal_y";

#[test]
fn every_word_for_no_value_leaves_the_default() {
    let folder = Folder::with_map(".S.");
    for word in ["", "NA", "<NA>", "N/A", "#N/A", "nan", "NaN", "None", "NULL", "null", "\\N"] {
        let columns = "size,partial,corners,avoid,layer_cost";
        let text = format!("{HEADER},{columns}\n0,0,2,0{}\n", format!(",{word}").repeat(5));
        assert_eq!(outcomes(&folder.solve("--layer-cost S=3", &text)), ["found 4"], "{word}");
    }
    let lists = format!("{HEADER},blocked_by,layer_cost\n0,0,2,0,['S'],\n0,0,2,0,[],{{'S': 2}}\n");
    assert_eq!(outcomes(&folder.solve("", &lists)), ["unreachable", "found 3"]);
}

#[test]
fn a_layer_may_be_called_na() {
    let folder = Folder::new();
    let layer = r#"{"type":"tilelayer","name":"NA","width":3,"height":1,"data":[0,1,0]}"#;
    let walls = layer.replace("NA", "walls").replace("0,1,0", "0,0,0");
    let size = r#""orientation":"orthogonal","width":3,"height":1,"tilewidth":8,"tileheight":8"#;
    folder.write("m.tmj", format!(r#"{{{size},"tilesets":[],"layers":[{layer},{walls}]}}"#));
    let text = format!("{HEADER},blocked_by\n0,0,2,0,NA\n0,0,2,0,NaN\n");
    let run = folder.pipe("solve - --map m.tmj --solid-layer walls --format jsonl", text);
    assert_eq!(outcomes(&run.rows()), ["unreachable", "found 2"]);
}

#[test]
fn null_keys_count_as_left_out() {
    let keys = r#""size":null,"bound":null,"avoid":null,"id":null,"weight":null,"prepare":null"#;
    let request = format!(r#"{{"start":[0,0],"starts":null,"goal":GOAL,"block":null,{keys}}}"#);
    let lines = [
        request.replace("GOAL", r#"{"cell":[2,0],"rect":null,"max":null,"sight":null}"#),
        format!(r#"{{"start":null,"goal":null,"open":null,"block":[1,0,1,1],{keys}}}"#),
        request.replace("GOAL", "[2,0]"),
    ];
    let (folder, text) = (Folder::with_map(".S."), lines.join("\n"));
    assert_eq!(outcomes(&folder.solve("", &text)), ["found 2", "unreachable"]);
    let rows = folder.solve("--avoid S --algorithm dijkstra --stats", &lines[0]);
    assert_eq!(
        (&rows[0]["status"], &rows[0]["method"]),
        (&"unreachable".into(), &"dijkstra".into())
    );
    let run = folder.pipe("solve - --map m.map", r#"{"start":[0,0],"goal":null}"#);
    run.assert_refused(&["needs a `goal`"]);
}

#[test]
fn numpys_headers_and_any_count_of_decimals_give_the_clean_result() {
    let folder = Folder::with_map("............");
    for text in [
        format!("# {HEADER}\n0,0,11,0\n"),
        format!("# trips\n#{HEADER}\n0,0,11,0\n# made in 2020\n"),
        format!("# {HEADER}\n0.000e+00,0.000e+00,1.100e+01,0.000e+00\n").replace(',', " "),
        format!("#,{HEADER}\n1,0,0,11,0\n"),
        format!("{HEADER},size,partial\n0.00,0.00,11.00,0.00,1.00,0.00\n"),
        format!("{HEADER},size\n0.000,0.000,11.000,0.000,1.000\n"),
        format!("{HEADER},size\n0.000,0.000,11.000,0.000,1.000")
            .replace(',', ";")
            .replace('.', ","),
    ] {
        assert_eq!(outcomes(&folder.solve("", &text)), ["found 11"], "{text}");
    }
}

#[test]
fn three_decimals_are_read_where_the_file_shows_its_decimal_mark() {
    let folder = Folder::with_map("......../......../........");
    let digest = |units: &str| {
        folder.write("u.csv", format!("x;y;radius;speed;goal_x;goal_y\n{units}\n"));
        let run = folder.run("simulate u.csv --map m.map --steps 9 --summary s.json");
        if run.status == 0 { Ok(folder.json("s.json")["digest"].clone()) } else { Err(run.err) }
    };
    let clean = digest("1.125;1.5;0.375;4;6.5;1.5\n4.5;0.5;0.25;4;;").unwrap();
    assert_eq!(digest("1,125;1,500;0,375;4,000;6,500;1,500\n4,5;0,5;0,25;4;nan;nan"), Ok(clean));
    for doubtful in ["1,125;1;1;4;;", "1.125;1,5;0,375;4;;"] {
        assert!(digest(doubtful).unwrap_err().contains("may mark thousands"), "{doubtful}");
    }
}
