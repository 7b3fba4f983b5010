//! Colours.

use std::fmt;

use bytemuck::{Pod, Zeroable};

/// Red, green and blue. It displays as `#rrggbb`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Colour([u8; 3]);

impl Colour {
    pub const WHITE: Self = Self::hex(0xffffff);
    /// An open cell of weight 1.
    pub const GROUND: Self = Self::hex(0xf3efe0);

    pub const fn hex(rgb: u32) -> Self {
        let [_, channels @ ..] = rgb.to_be_bytes();
        Self(channels)
    }

    /// Eight colours that are easy to tell apart, and then ever new ones between those.
    pub fn distinct(index: usize) -> Self {
        const ROUND: [u32; 8] =
            [0xd1342f, 0x1f66c1, 0x12936a, 0x8e3fc2, 0xe08a00, 0xd6409f, 0x0e9db5, 0x7a5230];
        let [own, next] = [index, index + 3].map(|index| Self::hex(ROUND[index % ROUND.len()]));
        // Each round is darker or paler by turns, and mixed by a share that never comes again.
        let (round, shades) = (index / ROUND.len(), [Self::WHITE, Self::hex(0)]);
        let share = (round as f32 * 0.618).fract();
        own.towards(next, share / 2.0)
            .towards(shades[round % 2], if round == 0 { 0.0 } else { 0.35 })
    }

    /// A round of colours for wide areas, which must not be taken for trees or water.
    pub fn of_base(index: usize) -> Self {
        const ROUND: [u32; 8] =
            [0xd1342f, 0x8e3fc2, 0xf5c400, 0x12d8d0, 0xff7fc8, 0xf2701c, 0x9be01e, 0x7a5230];
        Self::hex(ROUND[index % ROUND.len()])
    }

    /// A mix that is all `other` at a `share` of 1.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f32::from(self.0[channel]), f32::from(other.0[channel]));
            (from + (to - from) * share + 0.5) as u8
        }))
    }

    /// The colour at `share` of the way through two or more `stops`.
    pub fn along(stops: &[Self], share: f32) -> Self {
        let place = share * (stops.len() - 1) as f32;
        let stop = (place as usize).min(stops.len() - 2);
        stops[stop].towards(stops[stop + 1], place - stop as f32)
    }

    /// The mean of colours that each have a weight.
    pub(super) fn mean(colours: impl Iterator<Item = (Self, f32)>) -> Self {
        let (sums, total) = colours.fold(([0.0; 3], 0.0), |(sums, total), (colour, weight)| {
            (std::array::from_fn(|at| sums[at] + f32::from(colour.0[at]) * weight), total + weight)
        });
        Self(sums.map(|sum: f32| (sum / total + 0.5) as u8))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("#")?;
        self.0.iter().try_for_each(|channel| write!(f, "{channel:02x}"))
    }
}
