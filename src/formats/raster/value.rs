//! The types of the rasters that can be written.

/// A type that a raster can be saved in: `f32`, `f64`, `i32` or `u32`.
pub trait RasterValue: sealed::Sealed {}

mod sealed {
    pub trait Sealed: bytemuck::Pod {
        /// NumPy's name for it, without the byte order.
        const CODE: &str;

        /// NaN in place of infinity.
        fn or_no_data(self) -> Self;
    }
}

macro_rules! raster_values {
    ($($number:ty: $code:literal, $or_no_data:expr;)*) => {$(
        impl RasterValue for $number {}
        impl sealed::Sealed for $number {
            const CODE: &str = $code;

            fn or_no_data(self) -> Self {
                $or_no_data(self)
            }
        }
    )*};
}

raster_values! {
    f32: "f4", |value: f32| if value.is_finite() { value } else { f32::NAN };
    f64: "f8", |value: f64| if value.is_finite() { value } else { f64::NAN };
    i32: "i4", std::convert::identity;
    u32: "u4", std::convert::identity;
}
