//! Pictures of maps.

mod animation;
mod colour;
mod key;
mod links;
mod marks;
mod relief;
mod terrain;
mod thumbnail;

use std::io::Write;

use anyhow::{Result, ensure};
use gridswarm::{Cell, MAX_SIDE, Rect, Route};
use rayon::prelude::*;

pub use animation::{Animation, Figure};
pub use colour::Colour;
pub use key::KeyEntry;
pub use terrain::Terrain;

/// How cells become pixels. At most one of the two is above 1.
#[derive(Clone, Copy)]
pub struct Zoom {
    pixels_per_cell: u32,
    cells_per_pixel: u32,
}

impl Zoom {
    /// Enlarges a small map up to `least` pixels a side, and shrinks a large one to `most`.
    pub fn between(least: u32, most: u32, bounds: Rect) -> Self {
        let side = bounds.width.max(bounds.height).max(1);
        Self { pixels_per_cell: (least / side).clamp(1, 32), cells_per_pixel: side.div_ceil(most) }
    }

    pub fn exactly(pixels_per_cell: u32, bounds: Rect) -> Result<Self> {
        let side = u64::from(bounds.width.max(bounds.height)) * u64::from(pixels_per_cell);
        ensure!(side <= MAX_SIDE.into(), "a side of {side} pixels is past the limit of {MAX_SIDE}");
        Ok(Self { pixels_per_cell, cells_per_pixel: 1 })
    }

    fn pixels(self, cells: u32) -> u32 {
        (cells * self.pixels_per_cell).div_ceil(self.cells_per_pixel)
    }
}

/// A route as it is drawn.
#[derive(Default)]
pub struct Trail {
    pub waypoints: Vec<Cell>,
    /// The waypoints that it leaves by a link.
    hops: Vec<usize>,
}

impl Trail {
    pub fn of(route: &Route<impl AsRef<[Cell]>>) -> Self {
        Self { waypoints: route.waypoints().to_vec(), hops: route.hops().collect() }
    }
}

pub struct Picture {
    bounds: Rect,
    zoom: Zoom,
    frame: Rect,
    pixels: Vec<Colour>,
}

impl Picture {
    /// A picture in which each pixel has the mean colour of its cells.
    pub fn of(bounds: Rect, zoom: Zoom, colour: impl Fn(Cell) -> Colour + Sync) -> Self {
        let frame = Rect::new(0, 0, zoom.pixels(bounds.width), zoom.pixels(bounds.height));
        let (scale, shrink) = (zoom.pixels_per_cell as usize, zoom.cells_per_pixel);
        let width = frame.width as usize;
        let mut pixels = vec![Colour::WHITE; frame.area() as usize];
        pixels.par_chunks_mut(width * scale).enumerate().for_each(|(row, band)| {
            for (column, run) in band[..width].chunks_mut(scale).enumerate() {
                let [x, y] = [column, row].map(|place| place as i32 * shrink as i32);
                let cells = Rect::new(bounds.x + x, bounds.y + y, shrink, shrink);
                let colours = cells.intersection(bounds).cells().map(|cell| (colour(cell), 1.0));
                run.fill(Colour::mean(colours));
            }
            (1..scale).for_each(|copy| band.copy_within(..width, copy * width));
        });
        Self { bounds, zoom, frame, pixels }
    }

    /// A white picture with a pixel a cell.
    fn blank(width: u32, height: u32) -> Self {
        let (frame, zoom) =
            (Rect::new(0, 0, width, height), Zoom { pixels_per_cell: 1, cells_per_pixel: 1 });
        Self { bounds: frame, zoom, frame, pixels: vec![Colour::WHITE; frame.area() as usize] }
    }

    /// Draws a line along each, dashed along links, with a dot on its start and a ring on its end.
    pub fn routes(&mut self, routes: &[Trail]) {
        // A white edge keeps a line visible on ground of its own colour.
        routes.iter().for_each(|route| self.route(route, 1.2, Colour::WHITE));
        for (index, route) in routes.iter().enumerate() {
            self.route(route, 0.0, Colour::distinct(index));
        }
    }

    fn route(&mut self, Trail { waypoints, hops }: &Trail, edge: f32, colour: Colour) {
        let radius = self.line_radius();
        for (leg, &ends) in waypoints.array_windows().enumerate() {
            let draw = if hops.contains(&leg) { Self::dashes } else { Self::line };
            draw(self, ends, radius + edge, colour);
        }
        if let (Some(&start), Some(&end)) = (waypoints.first(), waypoints.last()) {
            let marker = radius * 1.5 + 3.0;
            self.disc(self.centre(start), marker + edge, colour);
            self.disc(self.centre(end), marker + 1.0 + edge, colour);
            self.disc(self.centre(end), marker * 0.6, Colour::WHITE);
        }
    }

    fn line_radius(&self) -> f32 {
        (self.zoom.pixels_per_cell as f32 * 0.2).max(0.9)
    }

    fn line(&mut self, ends: [Cell; 2], radius: f32, colour: Colour) {
        self.stroke(ends.map(|end| self.centre(end)), radius, colour);
    }

    /// A line between two pixels.
    fn stroke(&mut self, [(x0, y0), (x1, y1)]: [(f32, f32); 2], radius: f32, colour: Colour) {
        let steps = ((x1 - x0).abs().max((y1 - y0).abs()) / radius * 2.0).ceil().max(1.0);
        for along in (0..=steps as u32).map(|step| step as f32 / steps) {
            self.disc((x0 + (x1 - x0) * along, y0 + (y1 - y0) * along), radius, colour);
        }
    }

    pub fn size(&self) -> (u32, u32) {
        (self.frame.width, self.frame.height)
    }

    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.frame.width, self.frame.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytemuck::cast_slice(&self.pixels))?;
        Ok(writer.finish()?)
    }

    fn centre(&self, cell: Cell) -> (f32, f32) {
        let scale = self.zoom.pixels_per_cell as f32 / self.zoom.cells_per_pixel as f32;
        let along = |at: i32, origin: i32| (at.abs_diff(origin) as f32 + 0.5) * scale;
        (along(cell.x, self.bounds.x), along(cell.y, self.bounds.y))
    }

    fn disc(&mut self, (x, y): (f32, f32), radius: f32, colour: Colour) {
        let side = (2.0 * radius) as u32 + 4;
        let square = Rect::new((x - radius) as i32 - 1, (y - radius) as i32 - 1, side, side);
        for pixel in square.cells() {
            let (dx, dy) = (pixel.x as f32 + 0.5 - x, pixel.y as f32 + 0.5 - y);
            self.tint(pixel, colour, radius + 0.5 - (dx * dx + dy * dy).sqrt());
        }
    }

    fn tint(&mut self, pixel: Cell, colour: Colour, cover: f32) {
        if self.frame.contains(pixel) {
            let index = pixel.y as usize * self.frame.width as usize + pixel.x as usize;
            self.pixels[index] = self.pixels[index].towards(colour, cover);
        }
    }
}
