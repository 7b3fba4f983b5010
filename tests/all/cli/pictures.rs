//! `gridswarm render` and `gridswarm path`, end to end.

use std::fs::File;
use std::io::BufReader;

use crate::cli::folder::{Folder, map_text};

/// Two rooms joined by a door at (3, 1), and a closet.
const MAP: &str = "...@...@./.......@./...@..F@./...@...T.";
const SCALE: usize = 20;

struct Image {
    size: (usize, usize),
    bytes: Vec<u8>,
}

impl Image {
    fn read(folder: &Folder) -> Self {
        let file = BufReader::new(File::open(folder.path().join("out.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        Self { size: (frame.width as usize, frame.height as usize), bytes }
    }

    /// The colour in the middle of a cell.
    fn at(&self, x: usize, y: usize) -> &[u8] {
        let [x, y] = [x, y].map(|cell| cell * SCALE + SCALE / 2);
        &self.bytes[(y * self.size.0 + x) * 3..][..3]
    }

    fn brightness(&self, x: usize, y: usize) -> u32 {
        self.at(x, y).iter().copied().map(u32::from).sum()
    }

    /// The cells that look otherwise in `plain`, as rows of `x` and `.`.
    fn marks(&self, plain: &Self) -> String {
        let mark = |x, y| if self.at(x, y) == plain.at(x, y) { '.' } else { 'x' };
        (0..4).map(|y| (0..9).map(|x| mark(x, y)).collect::<String>()).collect::<Vec<_>>().join("/")
    }
}

fn folder() -> Folder {
    let folder = Folder::with_map(MAP);
    folder.write("m.legend", "F=4");
    folder.write("trips.csv", "start_x,start_y,goal_x,goal_y\n0,1,6,1\n2,0,4,0\n2,3,4,3\n");
    folder
}

fn render(arguments: &str) -> (Image, String) {
    let folder = folder();
    let run = folder.run(&format!("render {arguments} --scale {SCALE} -o out.png"));
    assert_eq!(run.status, 0, "{}", run.err);
    (Image::read(&folder), run.err)
}

fn marks(arguments: &str) -> String {
    render(arguments).0.marks(&render("m.map").0)
}

#[test]
fn terrain_darkens_with_weight() {
    let (image, _) = render("m.map");
    assert_eq!(image.size, (9 * SCALE, 4 * SCALE));
    assert!(image.brightness(0, 0) > image.brightness(6, 2));
    assert!(image.brightness(6, 2) > image.brightness(3, 0));
    assert_ne!(image.at(7, 3), image.at(7, 2));
}

#[test]
fn routes_follow_their_cells() {
    assert_eq!(marks("m.map --from 2,0 --to 4,0"), "..x.x..../..xxx..../........./.........");
    assert_eq!(marks("trips.csv --map m.map --routes"), "..x.x..../xxxxxxx../..x.x..../..x.x....");
}

#[test]
fn traffic_is_darkest_at_the_door() {
    let (image, message) = render("trips.csv --map m.map --traffic");
    assert_eq!(image.marks(&render("m.map").0), "..x.x..../xxxxxxx../..x.x..../..x.x....");
    assert!(image.brightness(3, 1) < image.brightness(0, 1));
    assert!(message.contains("the most is 3 routes"), "{message}");
}

#[test]
fn a_search_shades_what_it_touched() {
    let marks = marks("m.map --from 0,1 --to 3,1 --explored --algorithm dijkstra");
    assert!(
        marks.starts_with("xxx....../xxxx") && marks.ends_with("/xxx....../xxx......"),
        "{marks}"
    );
}

#[test]
fn regions_differ_in_colour_and_follow_the_units_size() {
    let (image, message) = render("m.map --regions");
    assert!(image.at(0, 0) == image.at(5, 0) && image.at(0, 0) != image.at(8, 0));
    assert!(message.contains("2 regions"));
    assert_eq!(marks("m.map --regions --size 3"), "x...x..../x...x..../........./.........");
}

#[test]
fn a_cost_field_covers_what_can_be_reached() {
    assert_eq!(marks("m.map --cost-field --to 0,0"), "xxx.xxx../xxxxxxx../xxx.xxx../xxx.xxx..");
    assert_eq!(
        marks("m.map --cost-field --from 0,0 --max-cost 1.2"),
        "xx......./x......../........./........."
    );
}

#[test]
fn the_picture_shows_the_map_after_its_edits() {
    let folder = folder();
    folder.write("edits.jsonl", r#"{"block": [0, 0, 1, 1]}"#);
    folder.run(&format!("render edits.jsonl --map m.map --scale {SCALE} -o out.png"));
    let image = Image::read(&folder);
    assert_eq!(image.at(0, 0), image.at(3, 0));
}

#[test]
fn a_large_map_is_shrunk() {
    let folder = Folder::with_map(&".".repeat(9000));
    folder.run("render m.map --from 0,0 --to 8999,0 -o out.png");
    assert_eq!(Image::read(&folder).size, (3000, 1));
}

#[test]
fn render_refuses_bad_input() {
    let folder = folder();
    folder.write("in.png", "kept");
    for (arguments, message) in [
        ("m.map -o m.map", "must end in .png"),
        ("in.png -o out.png", "in.png: the file cannot be read as a PNG"),
        ("m.map --scale 2000 -o out.png", "past the limit"),
        ("m.map --from 1,1 -o out.png", "both --from and --to"),
        ("m.map --routes -o out.png", "needs a scenario"),
        ("m.map --cost-field -o out.png", "needs --to"),
        ("m.map --cost-field --to 3,0 -o out.png", "cannot stand at (3, 0)"),
        ("m.map --regions --cost-field -o out.png", "cannot be used with"),
        ("trips.csv --routes -o out.png", "--map"),
    ] {
        folder.run(&format!("render {arguments}")).assert_refused(&[message]);
    }
    assert!(folder.read("in.png") == "kept" && !folder.path().join("out.png").exists());
}

#[test]
fn a_path_is_drawn_on_a_small_map() {
    assert_eq!(
        folder().run("path m.map 2,3 4,0").out,
        "found, cost 5.0000 in 5 steps\nwaypoints: 2,3 2,1 4,1 4,0\n\
        ...#G..#.\n..***..#.\n..*#..~#.\n..S#...#.\n"
    );
}

#[test]
fn a_path_takes_request_options_and_tells_its_status() {
    let first_line = |arguments| {
        let run = folder().run(&format!("path m.map {arguments}"));
        assert_eq!(run.status, 0, "{}", run.err);
        run.out.lines().next().unwrap().to_owned()
    };
    assert_eq!(first_line("0,0 8,0"), "unreachable");
    assert_eq!(first_line("6,3 8,3 --crosses T"), "found, cost 2.0000 in 2 steps");
    assert_eq!(first_line("-1,0 2,2"), "out_of_bounds");
    folder().run("path m.map 1 2,2").assert_refused(&["such as 12,7"]);
    folder().run("path m.map 0,0 2,2 --crosses lava").assert_refused(&["unknown layer"]);
}

#[test]
fn on_a_large_map_only_a_short_path_is_drawn() {
    let folder = Folder::new();
    folder.write("m.map", map_text(&".".repeat(300)));
    assert!(folder.run("path m.map 50,0 53,0").out.ends_with("10×1 at (47, 0)\n...S**G...\n"));
    let long = folder.run("path m.map 0,0 299,0");
    assert!(long.out.ends_with("waypoints: 0,0 299,0\n") && long.err.contains("too large"));
}

#[test]
fn a_key_goes_under_the_map_unless_its_size_was_promised() {
    let folder = folder();
    let draw = |flags: &str| {
        assert_eq!(folder.run(&format!("render m.map {flags} -o out.png")).status, 0);
        Image::read(&folder)
    };
    let field = |flags| draw(&format!("--cost-field --to 0,0 {flags}"));
    assert_eq!((field("--scale 50").size, field("--no-key").size), ((450, 200), (288, 128)));
    assert!(field("").size.1 > 128);
    assert_eq!(draw("--legend F=1").size, (288, 128));

    let (plain, keyed) = (field("--scale 50"), field("--scale 50 --key"));
    let (map, key) = keyed.bytes.split_at(plain.bytes.len());
    assert!(keyed.size.0 == 450 && map == plain.bytes);
    // The goal, the cell beside it and a wall have their colours in the key.
    for (x, y) in [(25, 25), (75, 25), (175, 25)] {
        let colour = &map[(y * 450 + x) * 3..][..3];
        assert!(key.chunks(3).any(|pixel| pixel == colour), "{x}, {y}");
    }
}

#[test]
fn heights_cost_maps_and_links_are_drawn() {
    let drawn = |edits: &str, flags: &str| {
        let folder = folder();
        folder.write("edits.jsonl", edits);
        let run = folder
            .run(&format!("render edits.jsonl --map m.map {flags} --scale {SCALE} -o out.png"));
        assert_eq!(run.status, 0, "{}", run.err);
        Image::read(&folder)
    };
    let plain = drawn("", "");
    let painted = r#"{"paint": [0, 0, 4, 1], "cost_map": "a", "value": 4}
{"paint": [8, 2, 1, 1], "cost_map": "b", "value": 1}"#;
    assert_eq!(drawn(painted, "").marks(&plain), "xxx....../........./........x/.........");
    assert_eq!(
        drawn(painted, "--pays b=2").marks(&plain),
        "........./........./........x/........."
    );

    let linked = drawn(r#"{"link": [[0, 3], [8, 3]], "cost": 1}"#, "").marks(&plain);
    assert!(
        linked.starts_with("........./........./........./x") && linked.ends_with('x'),
        "{linked}"
    );

    // High ground is paler than low, and the cliff between them darker than both.
    let hill = drawn(r#"{"level": [0, 0, 3, 4], "height": 2}"#, "");
    assert!(hill.brightness(0, 0) > hill.brightness(5, 0));
    assert!(hill.brightness(5, 0) > hill.brightness(3, 1));
}
