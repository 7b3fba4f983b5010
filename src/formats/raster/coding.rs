//! What the stored numbers of a band stand for.

/// No-data is often the least or greatest `f32`, written with too few digits to match it exactly.
const NEAR_F32_MAX: f64 = 3.4e38;

#[derive(Clone, Copy, Default)]
pub(in crate::formats) struct Coding {
    pub no_data: Option<f64>,
    pub scale: Option<f64>,
    pub offset: Option<f64>,
}

impl Coding {
    /// `other` says what this does not.
    pub fn or(self, other: Self) -> Self {
        Self {
            no_data: self.no_data.or(other.no_data),
            scale: self.scale.or(other.scale),
            offset: self.offset.or(other.offset),
        }
    }

    /// From a stored number to its value, or to NaN. As in GDAL, a float is no-data if it is
    /// within a few roundings of an `f32` of that value.
    pub fn decoder(self, is_float: bool) -> impl Fn(f64) -> f32 + Copy {
        let capped = |value: f64| value.clamp(-NEAR_F32_MAX, NEAR_F32_MAX);
        let no_data = self.no_data.map_or(f64::NAN, if is_float { capped } else { f64::trunc });
        let margin = if is_float { 4.0 * f64::from(f32::EPSILON) * no_data.abs() } else { 0.0 };
        let (scale, offset) = (self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0));
        move |stored| match (capped(stored) - no_data).abs() <= margin {
            true => f32::NAN,
            false => narrowed(stored * scale + offset),
        }
    }
}

/// The nearest `f32`, except that a finite value stays finite, so that it is not taken for a wall.
pub(super) fn narrowed(value: f64) -> f32 {
    if value.is_finite() { (value as f32).clamp(f32::MIN, f32::MAX) } else { value as f32 }
}
