use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId};

use super::color::{over, scaled};
use super::{Canvas, Color, Point, clip};

static TYPEFACE: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(Font::FILE).expect("the bundled font is whole"));

/// The height of a capital, as a share of the font's size.
const CAP_HEIGHT: f32 = 0.727;
/// Glyphs are placed to this fraction of a pixel, and sized to it.
const SUBPIXELS: f32 = 4.0;
const MAX_PIXEL_SIZE: f32 = 1024.0;
const MAX_CACHED_BYTES: usize = 16 << 20;

/// Which part of a line of text lies on its anchor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Center,
    /// Its end.
    Right,
}

/// How to set a line of text. The typeface covers Latin, Greek and Cyrillic letters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    size: f32,
    align: Align,
}

impl Font {
    /// The typeface, as an OpenType file.
    #[doc(hidden)]
    pub const FILE: &[u8] = include_bytes!("../../assets/Inter-SemiBold.otf");

    /// Text of this size in the canvas's units, starting at its anchor.
    pub const fn sized(size: f32) -> Self {
        Self { size, align: Align::Left }
    }

    /// The same with another alignment.
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The same, centred on its anchor.
    pub const fn centered(self) -> Self {
        self.aligned(Align::Center)
    }

    /// The size in the canvas's units.
    pub const fn size(self) -> f32 {
        self.size
    }

    /// Whether the typeface has every letter of the text. One that it lacks is drawn as `?`.
    pub fn covers(text: &str) -> bool {
        text.is_ascii()
            || text.chars().all(|letter| letter.is_whitespace() || TYPEFACE.glyph_id(letter).0 != 0)
    }

    /// How wide the text would be.
    pub fn width(self, text: &str) -> f32 {
        glyphs(text).map(advance).sum::<f32>() * self.size
    }
}

impl Canvas<'_> {
    /// Writes one line, with the middle of its capitals level with `anchor`.
    pub fn text(&mut self, text: &str, anchor: impl Into<Point>, font: Font, color: Color) {
        let size = (font.size * self.scale() * SUBPIXELS).round() / SUBPIXELS;
        if !(1.0..=MAX_PIXEL_SIZE).contains(&size) {
            return;
        }
        let anchor = self.to_pixels(anchor);
        let mut x = match font.align {
            Align::Left => anchor.x,
            Align::Center => anchor.x - Font::sized(size).width(text) / 2.0,
            Align::Right => anchor.x - Font::sized(size).width(text),
        };
        let baseline = (anchor.y + size * CAP_HEIGHT / 2.0).round();
        MASKS.with_borrow_mut(|masks| {
            for glyph in glyphs(text) {
                if (-2.0 * size..self.width as f32 + size).contains(&x) {
                    let mask = masks.get(glyph, size, x - x.floor());
                    self.paint_mask(mask, Point::new(x.floor(), baseline), color);
                }
                x += advance(glyph) * size;
            }
        });
    }

    fn paint_mask(&mut self, mask: &Mask, pen: Point, color: Color) {
        let (corner, paint) = (pen + mask.offset, color.premultiplied());
        let columns = clip(corner.x, corner.x + mask.width as f32, self.width);
        if columns.is_empty() {
            return;
        }
        let skipped = (columns.start as f32 - corner.x) as usize;
        for y in clip(corner.y, corner.y + mask.height as f32, self.height) {
            let shares = &mask.coverage[(y as f32 - corner.y) as usize * mask.width + skipped..];
            for (pixel, &share) in self.row(y)[columns.clone()].iter_mut().zip(shares) {
                *pixel = over(scaled(paint, share), *pixel);
            }
        }
    }
}

fn glyphs(text: &str) -> impl Iterator<Item = GlyphId> {
    text.chars().map(|letter| match TYPEFACE.glyph_id(if letter.is_whitespace() { ' ' } else { letter }) {
        GlyphId(0) => TYPEFACE.glyph_id('?'),
        glyph => glyph,
    })
}

fn units_per_em() -> f32 {
    TYPEFACE.units_per_em().expect("the bundled font states its units")
}

fn advance(glyph: GlyphId) -> f32 {
    TYPEFACE.h_advance_unscaled(glyph) / units_per_em()
}

/// A rasterised glyph.
#[derive(Default)]
struct Mask {
    offset: Point,
    width: usize,
    height: usize,
    coverage: Vec<u8>,
}

#[derive(Default)]
struct MaskCache {
    masks: HashMap<(GlyphId, u32, u8), Mask>,
    bytes: usize,
}

thread_local! {
    static MASKS: RefCell<MaskCache> = RefCell::default();
}

impl MaskCache {
    fn get(&mut self, glyph: GlyphId, size: f32, shift: f32) -> &Mask {
        if self.bytes > MAX_CACHED_BYTES {
            *self = Self::default();
        }
        let shift = (shift * SUBPIXELS) as u8;
        self.masks.entry((glyph, size.to_bits(), shift)).or_insert_with(|| {
            let mask = rasterise(glyph, size, f32::from(shift) / SUBPIXELS);
            self.bytes += mask.coverage.len();
            mask
        })
    }
}

fn rasterise(glyph: GlyphId, size: f32, shift: f32) -> Mask {
    // ab_glyph scales by the line's height, not by the em.
    let line_height = size * TYPEFACE.height_unscaled() / units_per_em();
    let Some(outline) = TYPEFACE.outline_glyph(glyph.with_scale_and_position(line_height, (shift, 0.0)))
    else {
        return Mask::default();
    };
    let bounds = outline.px_bounds();
    let (width, height) = (bounds.width() as usize, bounds.height() as usize);
    let mut coverage = vec![0; width * height];
    outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
    Mask { offset: Point::new(bounds.min.x, bounds.min.y), width, height, coverage }
}
