use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::panic::Location;
use std::rc::Rc;

use super::color::over;
use super::{Canvas, Color, Pixel, Rect, clip};

/// Pixels of one's own: a bitmap sprite, or a layer that is painted once and shown often.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    pixels: Vec<Pixel>,
}

impl Image {
    pub(crate) const MAX_SIDE: u32 = 4096;

    /// A transparent image.
    pub fn new(width: u32, height: u32) -> Self {
        Self { width, height, pixels: vec![[0; 4]; width as usize * height as usize] }
    }

    /// An image with the colour that `color_at` gives for each `x` and `y`.
    pub fn from_fn(width: u32, height: u32, color_at: impl Fn(u32, u32) -> Color) -> Self {
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: cells.map(|(x, y)| color_at(x, y).premultiplied()).collect() }
    }

    /// The width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    /// The pixels, row after row.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// The pixels, row after row, for changing.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// A canvas that shows `area` on this image.
    pub fn canvas(&mut self, area: Rect) -> Canvas<'_> {
        Canvas::new(&mut self.pixels, self.width, area)
    }
}

/// The sprites painted so far. It starts afresh when full, as after much resizing.
#[derive(Default)]
struct SpriteCache {
    images: HashMap<u64, Rc<Image>>,
    pixels: usize,
}

const MAX_CACHED_PIXELS: usize = 8 << 20;

thread_local! {
    static SPRITES: RefCell<SpriteCache> = RefCell::default();
}

impl Canvas<'_> {
    /// Lays an image over a rectangle, repeating or dropping pixels to fit.
    pub fn image(&mut self, image: &Image, place: Rect) {
        let place = self.snap(place);
        let columns = clip(place.x, place.right(), self.width);
        if image.pixels.is_empty() || columns.is_empty() {
            return;
        }
        let source = |target: usize, start: f32, extent: f32, len: u32| {
            (((target as f32 + 0.5 - start) / extent * len as f32) as usize).min(len as usize - 1)
        };
        let source_x = |x| source(x, place.x, place.width, image.width);
        for y in clip(place.y, place.bottom(), self.height) {
            let from = &image.pixels[source(y, place.y, place.height, image.height) * image.width as usize..];
            let to = &mut self.row(y)[columns.clone()];
            if place.width == image.width as f32 {
                lay_over(&from[source_x(columns.start)..][..to.len()], to);
            } else {
                columns.clone().zip(to).for_each(|(x, pixel)| *pixel = over(from[source_x(x)], *pixel));
            }
        }
    }

    /// Shows vector art in a rectangle, painting it only once for each size.
    ///
    /// `paint` draws over the square from (0, 0) to (1, 1). `key` must hold all that its result
    /// depends on; calls from different places in the source never share a sprite.
    #[track_caller]
    pub fn sprite(&mut self, key: impl Hash, place: Rect, paint: impl FnOnce(&mut Canvas<'_>)) {
        let snapped = self.snap(place);
        let sides = 1.0..=Image::MAX_SIDE as f32;
        if !sides.contains(&snapped.width) || !sides.contains(&snapped.height) {
            return;
        }
        let (width, height) = (snapped.width as u32, snapped.height as u32);
        let key =
            BuildHasherDefault::<DefaultHasher>::default().hash_one((Location::caller(), key, width, height));
        let image = SPRITES.with_borrow(|cache| cache.images.get(&key).cloned()).unwrap_or_else(|| {
            let mut image = Image::new(width, height);
            paint(&mut image.canvas(Rect::UNIT));
            SPRITES.with_borrow_mut(|cache| cache.keep(key, image))
        });
        self.image(&image, place);
    }
}

impl SpriteCache {
    fn keep(&mut self, key: u64, image: Image) -> Rc<Image> {
        if self.pixels > MAX_CACHED_PIXELS {
            *self = Self::default();
        }
        self.pixels += image.pixels.len();
        self.images.entry(key).or_insert(Rc::new(image)).clone()
    }
}

fn lay_over(from: &[Pixel], to: &mut [Pixel]) {
    let common_bits = from.iter().fold(u32::MAX, |bits, pixel| bits & u32::from_le_bytes(*pixel));
    if common_bits.to_le_bytes()[3] == u8::MAX {
        to.copy_from_slice(from);
    } else {
        from.iter().zip(to).for_each(|(top, pixel)| *pixel = over(*top, *pixel));
    }
}
