//! Discs that move over a picture, as a GIF.

use std::io::Write;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use gridswarm::{Point, Rect};

use super::{Colour, Picture};

/// How long a frame shows, and the last one, in hundredths of a second.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 150;
/// The colours of [`Colour::distinct`], and then grey.
const HUES: usize = 9;
const INK: Colour = Colour::hex(0x1d1f24);
/// How thoroughly a palette is fitted to a picture of many colours, from 1 to 30.
const QUANTISER_SPEED: i32 = 10;

/// One disc in a frame, in cells.
pub struct Figure {
    pub centre: Point,
    pub radius: f64,
    /// A number for [`Colour::distinct`], or `None` for grey.
    pub hue: Option<usize>,
    /// Whether only its rim has its colour.
    pub hollow: bool,
    /// In degrees.
    pub heading: f64,
    /// Where the enemy is that it is engaged with.
    pub strikes: Option<Point>,
}

/// Pixels are indices into one palette, and a frame holds only those that have changed.
pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    bounds: Rect,
    scale: f64,
    width: usize,
    background: Vec<u8>,
    shown: Vec<u8>,
    /// For each hue, its fill and its rim.
    shades: Vec<u8>,
    white: u8,
    transparent: u8,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, picture: &Picture) -> Result<Self> {
        let (width, height) = picture.size();
        let hue = |hue| if hue + 1 < HUES { Colour::distinct(hue) } else { Colour::hex(0xa3a7b0) };
        let shades = (0..HUES).map(hue).flat_map(|fill| [fill, fill.towards(INK, 0.55)]);
        let inks = shades.chain([Colour::WHITE]).map(Some).chain([None]);
        // A row of each ink under the picture gets it a place in the palette.
        let swatches = inks.flat_map(|ink| std::iter::repeat_n(ink, width as usize));
        let rgba = |colour: Option<Colour>| {
            let [red, green, blue] = colour.map_or([0; 3], bytemuck::cast);
            [red, green, blue, if colour.is_some() { u8::MAX } else { 0 }]
        };
        let mut pixels: Vec<_> =
            picture.pixels.iter().copied().map(Some).chain(swatches).flat_map(rgba).collect();
        let rows = u16::try_from(pixels.len() / 4 / width as usize)?;
        let indexed = Frame::from_rgba_speed(width.try_into()?, rows, &mut pixels, QUANTISER_SPEED);
        let (background, swatches) = indexed.buffer.split_at(picture.pixels.len());
        let inks: Vec<_> = swatches.iter().copied().step_by(width as usize).collect();
        let (white, transparent) = (inks[2 * HUES], inks[2 * HUES + 1]);

        let palette = indexed.palette.unwrap_or_default();
        let mut encoder = Encoder::new(out, width.try_into()?, height.try_into()?, &palette)?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self {
            encoder,
            bounds: picture.bounds,
            scale: f64::from(picture.zoom.pixels_per_cell)
                / f64::from(picture.zoom.cells_per_pixel),
            width: width as usize,
            shown: vec![transparent; background.len()],
            background: background.to_vec(),
            shades: inks,
            white,
            transparent,
        })
    }

    pub fn frame(&mut self, figures: impl Iterator<Item = Figure>) -> Result<()> {
        self.show(figures, DELAY)
    }

    /// Adds a last frame, which stays for a while.
    pub fn finish(mut self, figures: impl Iterator<Item = Figure>) -> Result<W> {
        self.show(figures, LAST_DELAY)?;
        Ok(self.encoder.into_inner()?)
    }

    fn show(&mut self, figures: impl Iterator<Item = Figure>, delay: u16) -> Result<()> {
        let mut canvas = self.background.clone();
        let figures: Vec<_> = figures.collect();
        figures.iter().for_each(|figure| self.draw_strike(figure, &mut canvas));
        figures.iter().for_each(|figure| self.draw(figure, &mut canvas));
        let width = self.width;
        let rows = || canvas.chunks(width).zip(self.shown.chunks(width));
        let top = rows().position(|(new, old)| new != old).unwrap_or(0);
        let bottom = rows().rposition(|(new, old)| new != old).unwrap_or(0);
        let band = top * width..(bottom + 1) * width;
        let changed = |(&new, &old): (&u8, &u8)| if new == old { self.transparent } else { new };
        self.encoder.write_frame(&Frame {
            delay,
            transparent: Some(self.transparent),
            top: top as u16,
            width: width as u16,
            height: (bottom + 1 - top) as u16,
            buffer: canvas[band.clone()].iter().zip(&self.shown[band]).map(changed).collect(),
            ..Frame::default()
        })?;
        self.shown = canvas;
        Ok(())
    }

    fn pixel(&self, point: Point) -> Point {
        (point - Point::new(self.bounds.x.into(), self.bounds.y.into())) * self.scale
    }

    /// Its fill and its rim.
    fn shades(&self, figure: &Figure) -> (u8, u8) {
        let hue = figure.hue.map_or(HUES - 1, |hue| hue % (HUES - 1));
        (self.shades[2 * hue], self.shades[2 * hue + 1])
    }

    /// A dotted line to its enemy.
    fn draw_strike(&self, figure: &Figure, canvas: &mut [u8]) {
        let Some(enemy) = figure.strikes else { return };
        let (from, to) = (self.pixel(figure.centre), self.pixel(enemy));
        let dots = (from.distance(to) / 2.0).clamp(1.0, 4096.0) as u32;
        for dot in 0..dots {
            let Point { x, y } = from + (to - from) * (f64::from(dot) / f64::from(dots));
            let pixel = canvas
                .chunks_mut(self.width)
                .nth(y as usize)
                .and_then(|row| row.get_mut(x as usize));
            pixel.into_iter().for_each(|pixel| *pixel = self.shades(figure).0);
        }
    }

    fn draw(&self, figure: &Figure, canvas: &mut [u8]) {
        let Point { x, y } = self.pixel(figure.centre);
        let (sine, cosine) = figure.heading.to_radians().sin_cos();
        let radius = (figure.radius * self.scale).max(1.0);
        let (fill, rim) = self.shades(figure);
        let span = |middle: f64, end: usize| {
            (middle - radius) as usize..((middle + radius) as usize + 1).min(end)
        };
        for row in span(y, canvas.len() / self.width) {
            for column in span(x, self.width) {
                let offset = Point::new(column as f64 + 0.5 - x, row as f64 + 0.5 - y);
                let (distance, ahead) = (offset.length(), offset.dot(Point::new(cosine, sine)));
                let is_on_nose = ahead > 0.25 * radius
                    && offset.dot(Point::new(-sine, cosine)).abs() < 0.2 * radius.max(3.5);
                canvas[row * self.width + column] = match radius - distance {
                    ..0.0 => continue,
                    ..1.0 if radius > 2.5 => rim,
                    _ if is_on_nose && radius > 2.5 && figure.strikes.is_none() => rim,
                    _ if figure.strikes.is_some() && ahead > 0.3 * radius => self.white,
                    _ if figure.hollow && distance < radius / 2.0 => self.white,
                    _ => fill,
                };
            }
        }
    }
}
