//! The key under a picture: what its colours and marks mean.

use gridswarm::{Cell, Rect};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::{Colour, Picture, Trail};

const INK: Colour = Colour::hex(0x22252b);
const FRAME: Colour = Colour::hex(0x9a9da6);
const LETTER: u32 = get_raster_width(FontWeight::Regular, RasterHeight::Size16) as u32;
/// The height of a line of text, and the side of a swatch.
pub(super) const LINE: u32 = RasterHeight::Size16.val() as u32;
const BAR: u32 = 288;
const MARGIN: u32 = 12;
const GAP: u32 = 24;

/// One thing that a key explains. Its text is ASCII.
#[derive(Clone)]
pub struct KeyEntry {
    sign: Sign,
    label: String,
}

#[derive(Clone)]
enum Sign {
    Swatch(Colour),
    /// A route's dot, line and ring.
    Route(Colour),
    /// A colour for each column of pixels, and the values at its left, middle and right.
    Bar(Vec<Colour>, [String; 3]),
}

impl KeyEntry {
    pub fn swatch(colour: Colour, label: impl Into<String>) -> Self {
        Self { sign: Sign::Swatch(colour), label: label.into() }
    }

    pub fn route(colour: Colour, label: impl Into<String>) -> Self {
        Self { sign: Sign::Route(colour), label: label.into() }
    }

    /// A colour bar. `value` gives the value at a share of its length, and `colour` that value's.
    pub fn bar(
        label: impl Into<String>,
        value: impl Fn(f64) -> f64,
        colour: impl Fn(f64) -> Colour,
    ) -> Self {
        let colours = (0..BAR).map(|x| colour(value((f64::from(x) + 0.5) / f64::from(BAR))));
        let ticks = [0.0, 0.5, 1.0].map(|share| tick(value(share)));
        Self { sign: Sign::Bar(colours.collect(), ticks), label: label.into() }
    }

    pub fn is_bar(&self) -> bool {
        matches!(self.sign, Sign::Bar(..))
    }

    fn size(&self) -> (u32, u32) {
        let label = text_width(&self.label);
        match self.sign {
            Sign::Swatch(_) => (LINE + LETTER + label, LINE),
            Sign::Route(_) => (3 * LINE + LETTER + label, LINE),
            Sign::Bar(..) => (BAR.max(label), 3 * LINE + 4),
        }
    }

    fn draw(&self, strip: &mut Picture, x: u32, y: u32) {
        let label_x = x + self.size().0 - text_width(&self.label);
        match &self.sign {
            Sign::Swatch(colour) => {
                strip.fill(x, y, (LINE, LINE), FRAME);
                strip.fill(x + 1, y + 1, (LINE - 2, LINE - 2), *colour);
                strip.text(label_x, y, &self.label);
            }
            Sign::Route(colour) => {
                let ends = [x + 6, x + 3 * LINE - 7].map(|x| Cell::new(x as i32, y as i32 + 8));
                strip.route(&Trail { waypoints: ends.into(), ..Trail::default() }, 0.0, *colour);
                strip.text(label_x, y, &self.label);
            }
            Sign::Bar(colours, ticks) => {
                strip.text(x, y, &self.label);
                strip.fill(x - 1, y + LINE + 1, (BAR + 2, LINE), FRAME);
                for (column, &colour) in (x..).zip(colours) {
                    strip.fill(column, y + LINE + 2, (1, LINE - 2), colour);
                }
                for (half, text) in (0..).zip(ticks) {
                    strip.fill(x + half * (BAR - 1) / 2, y + 2 * LINE, (1, 4), INK);
                    strip.text(x + half * (BAR - text_width(text)) / 2, y + 2 * LINE + 4, text);
                }
            }
        }
    }
}

/// A value to about three digits.
fn tick(value: f64) -> String {
    match value.abs() {
        1e7.. => format!("{value:.2e}"),
        100.0.. | 0.0 => format!("{value:.0}"),
        1.0.. => ((value * 10.0).round() / 10.0).to_string(),
        0.01.. => ((value * 1000.0).round() / 1000.0).to_string(),
        _ => format!("{value:.1e}"),
    }
}

pub(super) fn text_width(text: &str) -> u32 {
    text.chars().count() as u32 * LETTER
}

impl Picture {
    /// The picture with a key under it: a row of bars, then one of the rest. The map keeps its
    /// place at the top left, and the key grows with a picture that is too wide for a screen.
    pub fn with_key(&self, entries: &[KeyEntry]) -> Self {
        let (map_width, map_height) = self.size();
        let scale = (map_width / 900).max(1);
        let widest = entries.iter().map(|entry| entry.size().0).max().unwrap_or(0);
        let strip = Self::key(entries, map_width.div_ceil(scale).max(widest + 2 * MARGIN));
        let width = map_width.max((widest + 2 * MARGIN) * scale);

        let mut whole = Self::blank(width, map_height + strip.frame.height * scale);
        let mut rows = whole.pixels.chunks_mut(width as usize);
        for (map_row, row) in self.pixels.chunks(map_width as usize).zip(&mut rows) {
            row[..map_row.len()].copy_from_slice(map_row);
        }
        for (y, row) in (0..).zip(rows) {
            for (x, pixel) in (0..).zip(row) {
                *pixel = strip.pixels[(y / scale * strip.frame.width + x / scale) as usize];
            }
        }
        whole
    }

    fn key(entries: &[KeyEntry], width: u32) -> Self {
        let (mut places, mut bottom) = (Vec::new(), 0);
        for bars in [true, false] {
            let (mut x, mut y) = (width, 0);
            for entry in entries.iter().filter(|entry| entry.is_bar() == bars) {
                let (entry_width, height) = entry.size();
                if x + entry_width + MARGIN > width {
                    (x, y) = (MARGIN, bottom + MARGIN);
                }
                places.push((entry, x, y));
                (x, bottom) = (x + entry_width + GAP, y + height);
            }
        }
        let mut strip = Self::blank(width, bottom + MARGIN);
        places.into_iter().for_each(|(entry, x, y)| entry.draw(&mut strip, x, y));
        strip
    }

    pub(super) fn fill(&mut self, x: u32, y: u32, (width, height): (u32, u32), colour: Colour) {
        for pixel in Rect::new(x as i32, y as i32, width, height).cells() {
            self.tint(pixel, colour, 1.0);
        }
    }

    /// Writes a line of text whose top left is at this pixel.
    pub(super) fn text(&mut self, x: u32, y: u32, text: &str) {
        let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
        let glyphs = text.chars().filter_map(|letter| raster(letter).or_else(|| raster('?')));
        for (left, glyph) in (x as i32..).step_by(LETTER as usize).zip(glyphs) {
            for (y, row) in (y as i32..).zip(glyph.rows()) {
                for (x, &ink) in (left..).zip(row) {
                    self.tint(Cell::new(x, y), INK, f32::from(ink) / 200.0);
                }
            }
        }
    }
}
