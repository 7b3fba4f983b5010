//! Arrays, choke points and bases, end to end.

use gridswarm::formats::{MapOptions, load_raster};
use serde_json::{Value, json};

use crate::cli::folder::Folder;

/// Two halls of 7×7 cells, with a door at (7, 3).
const HALLS: &str = ".......@......./.......@......./.......@......./.............../\
                     .......@......./.......@......./.......@.......";

fn printed(arguments: &str) -> String {
    let folder = Folder::with_map(HALLS);
    folder.write("r.csv", "start_x,start_y,goal_x,goal_y\n0,0,14,0\n0,0,6,6\n9,1,9,2\n9,5,2,2\n");
    let run = folder.run(arguments);
    assert_eq!(run.status, 0, "{}", run.err);
    run.out
}

#[test]
fn render_saves_the_numbers_that_it_draws() {
    const FAR: f32 = f32::INFINITY;
    let folder = Folder::with_map(".@...");
    for (flags, expected) in [
        ("--cost-field --to 4,0", [FAR, FAR, 2.0, 1.0, 0.0]),
        ("--regions", [1.0, -1.0, 0.0, 0.0, 0.0]),
        ("--clearance", [1.0, 0.0, 1.0, 1.0, 1.0]),
        ("--traffic --base 2,0 --base 3,0", [0.0, 0.0, 2.0, 2.0, 0.0]),
        ("--territories --base 4,0 --base 2,0", [-1.0, -1.0, 1.0, -2.0, 0.0]),
    ] {
        let run = folder.run(&format!("render m.map {flags} -o a.npy -o a.png"));
        assert!(run.err.contains("wrote a.png") && run.status == 0, "{}", run.err);
        let array = load_raster(folder.path().join("a.npy"), &MapOptions::new()).unwrap();
        assert_eq!(array.values(), expected, "{flags}");
    }
    folder.run("render m.map -o b.npy").assert_refused(&["an array needs"]);
}

#[test]
fn a_door_is_listed_with_the_share_of_trips_through_it() {
    let header = "rank,x,y,width,trips,share,from_x,from_y,to_x,to_y\n";
    let door = |trips| format!("{header}1,7,3,1.0,{trips},7,3,7,3\n");
    assert_eq!(printed("choke-points r.csv --map m.map --format csv"), door("2.0,0.5"));
    assert_eq!(printed("choke-points m.map --base 0,0 --base 9,0 --format csv"), door("2.0,1.0"));
    assert_eq!(printed("choke-points m.map --size 2 --format csv"), header);
    assert!(printed("choke-points r.csv --map m.map").contains("50.0%"));

    let spread: Value = serde_json::from_str(&printed("choke-points m.map --format json")).unwrap();
    assert_eq!(spread["trips"], 2000);
    assert!((spread["choke_points"][0]["share"].as_f64().unwrap() - 0.5).abs() < 0.03);
}

#[test]
fn bases_have_distances_territories_and_fairness() {
    let command = "bases m.map --base 3,3 --base 11,3 --base 14,3 --corners never";
    let found: Value = serde_json::from_str(&printed(&format!("{command} --format json"))).unwrap();
    assert_eq!(found["distances"], json!([[0.0, 8.0, 11.0], [8.0, 0.0, 3.0], [11.0, 3.0, 0.0]]));
    let even = json!({"territory": 14.0 / 49.0, "nearest_distance": 3.0 / 8.0, "mean_distance": 5.5 / 9.5});
    assert_eq!(found["fairness"], even);
    let csv = printed(&format!("{command} --format csv"));
    assert_eq!(
        csv.lines().nth(1).unwrap(),
        format!("0,3,3,49,{},1,8.0,9.5,0.0,8.0,11.0", 49.0 / 99.0)
    );
    assert!(printed(command).contains("territory 28.6%, nearest distance 37.5%"));
}

#[test]
fn a_base_in_a_wall_or_off_the_map_is_refused() {
    let folder = Folder::with_map(HALLS);
    folder.run("bases m.map --base 0,0 --base 7,0").assert_refused(&["cannot stand", "(7, 0)"]);
    folder.run("choke-points m.map --base 0,0 --base -1,0").assert_refused(&["outside the map"]);
}

#[test]
fn distances_are_written_as_an_array_or_as_csv() {
    let folder = Folder::with_map("....@.");
    folder.write("p.csv", "\u{feff}Name;Y;X\r\na;0;0\r\nb;0;3.0\r\n\r\nc;0;5\r\nd;0;4");
    folder.write("t.csv", "x,y\n1,0\n");
    let run = folder.run("distances p.csv --map m.map -o d.csv");
    assert!(run.status == 0 && run.err.contains("1 point, the first on line 6"), "{}", run.err);
    let rows = "x,y,to_0,to_1,to_2,to_3\n0,0,0,3,,\n3,0,3,0,,\n5,0,,,0,\n4,0,,,,\n";
    assert_eq!(folder.read("d.csv"), rows);
    assert_eq!(folder.run("distances p.csv --to t.csv --map m.map -o d.npy").status, 0);
    let array = load_raster(folder.path().join("d.npy"), &MapOptions::new()).unwrap();
    assert_eq!(
        (array.bounds().width, array.values()),
        (1, &[1.0, 2.0, f32::INFINITY, f32::INFINITY][..])
    );

    folder.write("far.csv", "x,y\n1,0\n9,0\n");
    folder.write("bare.csv", "1,0\n");
    for (arguments, cause) in [
        ("far.csv -o d.csv", "far.csv:3"),
        ("bare.csv -o d.csv", "must name x and y"),
        ("t.csv -o d.txt", ".npy or a .csv"),
        ("t.csv -o t.csv", "input"),
        ("t.csv -o d.csv --partial", "takes no `partial`"),
    ] {
        folder.run(&format!("distances --map m.map {arguments}")).assert_refused(&[cause]);
    }
    assert_eq!(folder.read("d.csv"), rows);
}

#[test]
fn labels_answer_until_a_cell_opens_and_analyze_says_what_ran() {
    let (folder, trip) = (Folder::with_map(HALLS), r#"{"start": [0, 0], "goal": [14, 0]}"#);
    let lines = [r#"{"prepare": true}"#, trip, r#"{"open": [7, 1, 1, 1]}"#, trip];
    let rows = folder.solve("--labels --stats", &lines.join("\n"));
    assert!(rows[0]["method"] == "labels" && rows[1]["method"] != "labels");
    assert!(rows[1]["cost"].as_f64() < rows[0]["cost"].as_f64());
    folder.write("m.scen", "version 1\n0 m.map 15 7 0 0 14 0 16.48528137\n");
    let run =
        folder.run("analyze m.scen --also-prepared --labels --algorithm bounded:2 --format json");
    let found: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(
        [0, 1].map(|run| found["scenarios"][run]["methods_used"].clone()),
        ["jump", "labels"]
    );
}
