use serde::{Deserialize, Serialize};

/// Red, green, blue and alpha, with the first three already multiplied by the last.
pub type Pixel = [u8; 4];

/// An sRGB colour with an opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity.
    pub a: u8,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);

    /// The opaque colour `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self { r, g, b, a: u8::MAX }
    }

    /// The same colour with its opacity multiplied by `opacity`, from 0 to 1.
    pub const fn faded(self, opacity: f32) -> Self {
        Self { a: (self.a as f32 * opacity + 0.5) as u8, ..self }
    }

    /// The colour that lies `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        let mix =
            |from: u8, to: u8| (f32::from(from) + (f32::from(to) - f32::from(from)) * share + 0.5) as u8;
        Self {
            r: mix(self.r, other.r),
            g: mix(self.g, other.g),
            b: mix(self.b, other.b),
            a: mix(self.a, other.a),
        }
    }

    /// The colour as a framebuffer holds it.
    pub fn premultiplied(self) -> Pixel {
        scaled([self.r, self.g, self.b, u8::MAX], self.a)
    }
}

/// Each channel times `share / 255`, two channels to a multiplication.
#[inline]
pub(super) fn scaled(pixel: Pixel, share: u8) -> Pixel {
    const LANES: u32 = 0x00ff_00ff;
    let scale = |lanes: u32| {
        let product = (lanes & LANES) * u32::from(share) + 0x0080_0080;
        ((product + ((product >> 8) & LANES)) >> 8) & LANES
    };
    let bits = u32::from_le_bytes(pixel);
    (scale(bits) | scale(bits >> 8) << 8).to_le_bytes()
}

/// `top` laid over `bottom`.
#[inline]
pub(super) fn over(top: Pixel, bottom: Pixel) -> Pixel {
    let showing = scaled(bottom, u8::MAX - top[3]);
    u32::from_le_bytes(top).wrapping_add(u32::from_le_bytes(showing)).to_le_bytes()
}
