//! ROS occupancy maps: a YAML file that names an image and says what its greys mean.

use std::collections::HashMap;
use std::path::Path;

use yaml_rust2::parser::{Event, Parser};

use super::error::{FormatError, malformed, quoted, unsupported};
use super::image::Image;
use super::lines::read_text;
use super::{Georeference, MapOptions};
use crate::{Grid, Tile};

const MAX_FILE_MIB: u64 = 1;
/// The grey, of 255, in which ROS saves unknown space.
const UNKNOWN_GREY: f64 = 205.0;

pub(super) fn load(path: &Path, options: &MapOptions) -> Result<Grid, FormatError> {
    let (settings, image) = open(path, options)?;
    let scale = Scale::of(&settings, image.white)?;
    let space = |cell| scale.space(image.pixel(cell));

    let mut grid = Grid::from_fn(image.bounds, |cell| match space(cell) {
        Space::Free { occupancy } => Tile::weighted(1.0 + occupancy as f32),
        Space::Occupied | Space::Unknown => Tile::SOLID,
    })?;
    for (name, kind) in [("occupied", Space::Occupied), ("unknown", Space::Unknown)] {
        let layer = grid.add_layer(name)?;
        grid.paste_layer(layer, image.bounds, |cell| space(cell) == kind)?;
    }
    Ok(grid)
}

/// `origin` is the pose of the image's lower left corner, and y runs up the image.
pub(super) fn georeference(
    path: &Path,
    options: &MapOptions,
) -> Result<Option<Georeference>, FormatError> {
    let (settings, image) = open(path, options)?;
    if !settings.0.contains_key("resolution") {
        return Ok(None);
    }
    let positive = |text: &str| text.parse().ok().filter(|side: &f64| *side > 0.0);
    let side = settings.value("resolution", "a number above 0", None, positive)?;
    let pose = |text: &str| {
        let numbers = text.split_whitespace().map(|number| number.parse().ok());
        <[f64; 3]>::try_from(numbers.collect::<Option<Vec<_>>>()?).ok()
    };
    let [x, y, yaw] = settings.value("origin", "a list of x, y and yaw", Some([0.0; 3]), pose)?;
    let (sin, cos, rows) = (side * yaw.sin(), side * yaw.cos(), f64::from(image.bounds.height));
    Georeference::new([x - sin * rows, cos, sin, y + cos * rows, sin, -cos]).map(Some)
}

fn open(path: &Path, options: &MapOptions) -> Result<(Settings, Image), FormatError> {
    let settings = Settings::read(&read_text(path, options, MAX_FILE_MIB)?)?;
    let Some((image, _)) = settings.0.get("image").filter(|(name, _)| !name.is_empty()) else {
        return Err(unsupported!("this is no ROS map: it has no `image`").into());
    };
    let image = Image::open(&path.with_file_name(image), options)?;
    Ok((settings, image))
}

#[derive(Clone, Copy, PartialEq)]
enum Space {
    /// `occupancy` is from 0 to 1.
    Free {
        occupancy: f64,
    },
    Occupied,
    Unknown,
}

/// What lies between free and occupied.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// Unknown space.
    Trinary,
    /// Occupancy that rises from one threshold to the other.
    Graded,
    /// A grey is itself the occupancy in percent, and above 100 unknown.
    Raw,
}

/// How a pixel's grey becomes a kind of space.
struct Scale {
    mode: Mode,
    negate: bool,
    free_up_to: f64,
    occupied_from: f64,
    white: u16,
}

impl Scale {
    fn of(settings: &Settings, white: u16) -> Result<Self, FormatError> {
        let share = |text: &str| text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        let threshold = |key| settings.value(key, "a number from 0 to 1", None, share);
        let modes = [("trinary", Mode::Trinary), ("scale", Mode::Graded), ("raw", Mode::Raw)];
        let named = |text: &str| Some(modes.iter().find(|(name, _)| *name == text)?.1);
        let mode = settings.value("mode", "trinary, scale or raw", Some(Mode::Trinary), named)?;
        let negate = settings.value("negate", "0 or 1", Some(false), |text| match text {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        })?;
        let (free_up_to, occupied_from) =
            (threshold("free_thresh")?, threshold("occupied_thresh")?);
        Ok(Self { mode, negate, free_up_to, occupied_from, white })
    }

    fn space(&self, [colour @ .., alpha]: [u16; 4]) -> Space {
        let (grey, white) =
            (colour.map(f64::from).iter().sum::<f64>() / 3.0, f64::from(self.white));
        let darkness = if self.negate { grey } else { white - grey } / white;
        let percent = (grey / white * 255.0).round();
        match self.mode {
            _ if alpha < self.white => Space::Unknown,
            Mode::Raw if percent > 100.0 => Space::Unknown,
            Mode::Raw if percent == 100.0 => Space::Occupied,
            Mode::Raw => Space::Free { occupancy: percent / 100.0 },
            _ if darkness >= self.occupied_from => Space::Occupied,
            // Nav2 saves a `free_thresh` of 0.25 with it, which would make unknown space free.
            Mode::Trinary if !self.negate && percent == UNKNOWN_GREY => Space::Unknown,
            _ if darkness <= self.free_up_to => Space::Free { occupancy: 0.0 },
            Mode::Trinary => Space::Unknown,
            Mode::Graded => {
                let span = (self.occupied_from - self.free_up_to).max(f64::MIN_POSITIVE);
                Space::Free { occupancy: (darkness - self.free_up_to) / span }
            }
        }
    }
}

/// The text and the line of each value at the top of the file, by its key in lower case. The items
/// of a list have spaces between them.
struct Settings(HashMap<String, (String, u64)>);

impl Settings {
    /// It takes the parser's events as they come, since a tree of them would expand every alias.
    fn read(text: &str) -> Result<Self, FormatError> {
        let (mut parser, mut values) = (Parser::new_from_str(text), HashMap::new());
        let (mut depth, mut key, mut list) = (0, None, None);
        loop {
            let (event, place) = parser.next_token().map_err(|error| {
                malformed!("the YAML is damaged: {}", error.info())
                    .at_line(error.marker().line() as u64)
            })?;
            match event {
                Event::StreamEnd => return Ok(Self(values)),
                Event::MappingStart(..) => (depth, key, list) = (depth + 1, None, None),
                Event::SequenceStart(..) => (depth, list) = (depth + 1, key.take()),
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                Event::Scalar(text, ..) if depth == 1 => match key.take() {
                    None => key = Some(text.to_ascii_lowercase()),
                    Some(key) => _ = values.insert(key, (text, place.line() as u64)),
                },
                Event::Scalar(text, ..) if let Some(key) = &list => {
                    let empty = (String::new(), place.line() as u64);
                    values.entry(key.clone()).or_insert(empty).0.extend([&text, " "]);
                }
                _ => key = None,
            }
        }
    }

    fn value<T>(
        &self,
        key: &str,
        expected: &str,
        default: Option<T>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<T, FormatError> {
        let Some((text, line)) = self.0.get(key) else {
            return default.ok_or_else(|| malformed!("the file has no `{key}`").into());
        };
        parse(&text.to_ascii_lowercase()).ok_or_else(|| {
            malformed!("`{key}` must be {expected}, not {}", quoted(text)).at_line(*line)
        })
    }
}
