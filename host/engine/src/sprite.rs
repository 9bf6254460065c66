//! Pixel art, from rows of letters or from a PNG.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Canvas, Color, Point, Rect};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::content::Document;
use crate::wording::unknown;

const LONGEST_SIDE: usize = 256;
const MOST_FRAMES: usize = 64;
/// Over all of one script's sprites, or one round's.
pub(crate) const MOST_PIXELS: usize = 1 << 20;
const CLEAR: [char; 2] = ['.', ' '];
/// In a palette, stands for the colour that the sprite is drawn with.
const OWNER: &str = "owner";
/// Among the pixels, where any other clear one is all zeros.
const OWNERS_PIXEL: [u8; 4] = [1, 0, 0, 0];

/// One picture, or the frames of an animation. Replays store this type, so its encoded names never change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprite {
    width: usize,
    height: usize,
    /// RGBA, row after row and frame after frame.
    #[serde(with = "serde_bytes")]
    pixels: Vec<u8>,
    /// Of the pixels, by which a painted one is kept.
    digest: u64,
}

/// How a sprite is shown.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// From 1, and going round.
    pub frame: f64,
    /// Whether left and right change places.
    pub is_flipped: bool,
    /// Degrees clockwise, after any flip.
    pub angle: f32,
    /// The owner's.
    pub color: Color,
}

impl Pose {
    /// The first frame, as it is.
    pub const PLAIN: Self = Self { frame: 1.0, is_flipped: false, angle: 0.0, color: Color::WHITE };
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct PngOptions {
    /// Side by side.
    frames: Option<usize>,
    /// The colour that stands for the owner's.
    owner: Option<u32>,
}

/// A script's sprites, by their names.
#[derive(Debug, Default)]
pub(crate) struct Sprites(BTreeMap<String, Sprite>);

impl Sprites {
    /// From rows and a palette, or from the name of one of the script's `pictures` and its options.
    pub fn define(
        &mut self,
        name: String,
        source: &Value,
        details: &Value,
        pictures: &BTreeMap<String, Document>,
        pay: impl Fn(u64) -> Result<()>,
    ) -> Result<()> {
        ensure!(!self.0.contains_key(&name), "there is a sprite called '{name}' already");
        let sprite = match source.as_str() {
            Some(file) => {
                let found = pictures.get(&file.trim_start_matches("./").replace('\\', "/"));
                let found =
                    found.ok_or_else(|| unknown("PNG in the script's folder", file, pictures.keys()))?;
                Sprite::from_png(found.bytes(), details, pay).with_context(|| file.to_owned())?
            }
            None => Sprite::from_letters(source, details)?,
        };
        let pixels: usize = self.0.values().chain([&sprite]).map(Sprite::pixels).sum();
        ensure!(pixels <= MOST_PIXELS, "a script's sprites have at most {MOST_PIXELS} pixels in all");
        self.0.insert(name, sprite);
        Ok(())
    }

    pub fn get(&self, name: &str) -> Result<&Sprite> {
        self.0.get(name).ok_or_else(|| unknown("sprite", name, self.0.keys()))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

impl Sprite {
    fn from_letters(rows: &Value, palette: &Value) -> Result<Self> {
        let frames: Vec<Vec<String>> = serde_json::from_value(rows.clone())
            .or_else(|_| serde_json::from_value(rows.clone()).map(|only| vec![only]))
            .ok()
            .context(
                r#"a sprite is a list of rows, such as { ".aa.", "aaaa" }, a list of those, or a PNG's name"#,
            )?;
        let (palette, first) = (read_palette(palette)?, frames.first().map_or(&[][..], Vec::as_slice));
        let (width, height) = (first.first().map_or(0, |row| row.chars().count()), first.len());
        check_size(width, height, frames.len().max(1))?;
        let pixel = |letter| match palette.get(&letter) {
            Some(color) => Ok(color.map_or(OWNERS_PIXEL, |Color { r, g, b, a }| pixel([r, g, b, a]))),
            None if CLEAR.contains(&letter) => Ok([0; 4]),
            None => bail!("the sprite's palette has no colour for '{letter}'"),
        };
        ensure!(
            frames.iter().all(|it| it.len() == height),
            "each of a sprite's frames needs {height} rows, as the first has"
        );
        if let Some(odd) = frames.iter().flatten().find(|row| row.chars().count() != width) {
            bail!("the sprite's row \"{odd}\" needs {width} letters, as the first has");
        }
        Ok(Self::of(
            width,
            height,
            frames.iter().flatten().flat_map(|row| row.chars()).map(pixel).collect::<Result<_>>()?,
        ))
    }

    fn from_png(file: &[u8], options: &Value, pay: impl Fn(u64) -> Result<()>) -> Result<Self> {
        let is_given = options.as_object().is_some() || options.as_array().is_some_and(|it| !it.is_empty());
        let options = if is_given { PngOptions::deserialize(options)? } else { PngOptions::default() };
        pay(file.len() as u64 / 16)?;
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder
            .set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
        let mut reader = decoder.read_info().context("it is no PNG")?;
        let (whole, height, frames) =
            (reader.info().width as usize, reader.info().height as usize, options.frames.unwrap_or(1));
        ensure!(frames > 0 && whole % frames == 0, "its width of {whole} can't be cut into {frames} frames");
        let width = whole / frames;
        check_size(width, height, frames)?;
        pay((whole * height) as u64)?;
        let mut bytes = vec![0; reader.output_buffer_size().context("it is too large")?];
        let channels = reader.next_frame(&mut bytes).context("it is damaged")?.color_type.samples();
        let at = |x: usize, y: usize| match bytes[(y * whole + x) * channels..][..channels] {
            [r, g, b, a] if a > 0 && options.owner == Some(u32::from_be_bytes([0, r, g, b])) => OWNERS_PIXEL,
            [r, g, b, a] => pixel([r, g, b, a]),
            ref grey => pixel([grey[0], grey[0], grey[0], grey[channels - 1]]),
        };
        let rows = (0..frames).flat_map(|frame| (0..height).map(move |y| (frame * width, y)));
        Ok(Self::of(
            width,
            height,
            rows.flat_map(|(left, y)| (left..left + width).map(move |x| at(x, y))).collect(),
        ))
    }

    fn of(width: usize, height: usize, pixels: Vec<[u8; 4]>) -> Self {
        let pixels = pixels.into_flattened();
        Self {
            width,
            height,
            digest: xxhash_rust::xxh3::xxh3_64_with_seed(&pixels, (width << 16 | height) as u64),
            pixels,
        }
    }

    /// Refuses one from a damaged replay.
    pub(crate) fn check(&self) -> Result<()> {
        check_size(self.width, self.height, 1)?;
        let is_whole = self.frames() > 0 && self.pixels.len().is_multiple_of(4 * self.width * self.height);
        ensure!(is_whole, "a sprite's pixels don't fit its size");
        Ok(())
    }

    /// How many it has, over all its frames.
    pub fn pixels(&self) -> usize {
        self.pixels.len() / 4
    }

    /// The width and height of a frame.
    pub fn size(&self) -> (f32, f32) {
        (self.width as f32, self.height as f32)
    }

    /// Stretches it over a rectangle, which is then turned about its centre.
    pub fn draw(&self, place: Rect, pose: Pose, canvas: &mut Canvas<'_>) {
        let frame = (pose.frame.floor() - 1.0).rem_euclid(self.frames() as f64) as usize % self.frames();
        let degrees = pose.angle.rem_euclid(360.0).round() as u16;
        let (along, down) = (axis(degrees), axis(degrees + 90));
        let (width, height) = (place.width, place.height);
        let outer = Rect::around(
            place.center(),
            along.x.abs() * width + down.x.abs() * height,
            along.y.abs() * width + down.y.abs() * height,
        );
        let key = (self.digest, frame, degrees, pose.is_flipped, pose.color, (width / height).to_bits());
        let pixels = &self.pixels.as_chunks::<4>().0[frame * self.width * self.height..];
        let sample = |share: Point| {
            let offset = Point::new(outer.width * (share.x - 0.5), outer.height * (share.y - 0.5));
            let across = offset.dot(along) / if pose.is_flipped { -width } else { width };
            let (x, y) =
                ((across + 0.5) * self.width as f32, (offset.dot(down) / height + 0.5) * self.height as f32);
            let is_inside = (0.0..self.width as f32).contains(&x) && (0.0..self.height as f32).contains(&y);
            match if is_inside { pixels[y as usize * self.width + x as usize] } else { [0; 4] } {
                OWNERS_PIXEL => pose.color.premultiplied(),
                [r, g, b, a] => Color { r, g, b, a }.premultiplied(),
            }
        };
        canvas.sprite(key, outer, |canvas| paint(canvas, sample));
    }

    fn frames(&self) -> usize {
        self.pixels() / (self.width * self.height)
    }
}

/// Exact at right angles, so that tiles meet.
fn axis(degrees: u16) -> Point {
    let Point { x, y } = Point::polar(f32::from(degrees).to_radians(), 1.0);
    if degrees.is_multiple_of(90) { Point::new(x.round(), y.round()) } else { Point::new(x, y) }
}

/// Four samples for each pixel, so that a sprite's own are even at any scale.
fn paint(canvas: &mut Canvas<'_>, sample: impl Fn(Point) -> [u8; 4]) {
    let (width, height) = canvas.size();
    for (index, pixel) in (0..).zip(canvas.pixels()) {
        let (x, y) = ((index % width) as f32, (index / width) as f32);
        let samples = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)]
            .map(|(right, down)| sample(Point::new((x + right) / width as f32, (y + down) / height as f32)));
        *pixel =
            std::array::from_fn(|part| (samples.iter().map(|it| u16::from(it[part])).sum::<u16>() / 4) as u8);
    }
}

fn pixel(rgba: [u8; 4]) -> [u8; 4] {
    if rgba[3] == 0 { [0; 4] } else { rgba }
}

fn check_size(width: usize, height: usize, frames: usize) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
    ensure!(fits, "a sprite has 1 to {LONGEST_SIDE} pixels along each side, not {width} x {height}");
    ensure!(frames <= MOST_FRAMES, "a sprite has at most {MOST_FRAMES} frames");
    Ok(())
}

fn read_palette(written: &Value) -> Result<BTreeMap<char, Option<Color>>> {
    let entries: Vec<(String, &Value)> = match written {
        Value::Object(colors) => colors.iter().map(|(letter, color)| (letter.clone(), color)).collect(),
        // A list gives the colours of the digits.
        Value::Array(colors) => (1..).map(|digit: u32| digit.to_string()).zip(colors).collect(),
        _ => bail!("a sprite needs a palette, such as {{ a = 0xff00ff }}"),
    };
    let read = |(letter, color): (String, &Value)| {
        let key =
            letter.parse().ok().with_context(|| format!("a palette's key is one letter, not '{letter}'"))?;
        let own = color.as_i64().and_then(color_of);
        ensure!(own.is_some() || color == OWNER, "the colour of '{letter}' must be 0xRRGGBB, or \"{OWNER}\"");
        Ok((key, own))
    };
    entries.into_iter().map(read).collect()
}

/// The colour that a script's number stands for: `0xRRGGBB`, or what [`number_of`] has given.
pub fn color_of(number: i64) -> Option<Color> {
    let [0, 0, 0, clearness, 0, r, g, b] = number.to_be_bytes() else { return None };
    Some(Color { r, g, b, a: !clearness })
}

/// The opacity lies where no slip such as `0xRRGGBBAA` reaches.
pub fn number_of(Color { r, g, b, a }: Color) -> i64 {
    i64::from_be_bytes([0, 0, 0, !a, 0, r, g, b])
}

#[cfg(test)]
mod tests {
    use cabinet_sdk::Image;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_sprite_is_flipped_and_then_turned_clockwise() {
        let sprite =
            Sprite::from_letters(&json!(["ab", ".o"]), &json!({"a": 1, "b": 2, "o": "owner"})).unwrap();
        let blues = |is_flipped, angle| {
            let (mut image, pose) =
                (Image::new(2, 2), Pose { is_flipped, angle, color: Color::hex(9), ..Pose::PLAIN });
            sprite.draw(Rect::UNIT, pose, &mut image.canvas(Rect::UNIT));
            Vec::from_iter(image.pixels().iter().map(|pixel| pixel[2]))
        };
        assert_eq!(blues(false, 0.0), [1, 2, 0, 9]);
        assert_eq!(blues(true, 0.0), [2, 1, 9, 0]);
        assert_eq!(blues(false, 90.0), [0, 1, 9, 2]);
        assert_eq!(blues(false, -90.0), [2, 9, 1, 0]);
        assert_eq!(blues(true, 180.0), [0, 9, 1, 2]);
    }
}
