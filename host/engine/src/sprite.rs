//! Pixel art, written as rows of letters.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Color, Image};
use serde_json::Value;

const LONGEST_SIDE: usize = 128;
const MOST_FRAMES: usize = 64;
const CLEAR: [char; 2] = ['.', ' '];
/// In a palette, stands for the colour that the sprite is drawn with.
const OWNER: &str = "owner";

/// One picture, or the frames of an animation.
#[derive(Debug)]
pub struct Sprite {
    width: usize,
    height: usize,
    /// Each row after row. `None` is the owner's colour.
    frames: Vec<Vec<Option<Color>>>,
}

/// How a sprite is shown.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// From 1, and going round.
    pub frame: i64,
    /// Whether left and right change places.
    pub is_flipped: bool,
    /// Quarter turns clockwise, after any flip.
    pub turns: i64,
    /// The owner's.
    pub color: Color,
}

impl Sprite {
    /// From a list of rows, or a list of such lists, and a colour for each letter.
    pub fn read(rows: &Value, palette: &Value) -> Result<Self> {
        let frames: Vec<Vec<String>> = serde_json::from_value(rows.clone())
            .or_else(|_| serde_json::from_value(rows.clone()).map(|only| vec![only]))
            .ok()
            .context(r#"a sprite is a list of rows, such as { ".aa.", "aaaa" }, or a list of those"#)?;
        let (palette, first) = (read_palette(palette)?, frames.first().map_or(&[][..], Vec::as_slice));
        let (width, height) = (first.first().map_or(0, |row| row.chars().count()), first.len());
        let fits = [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
        ensure!(fits, "a sprite has 1 to {LONGEST_SIDE} rows, of 1 to {LONGEST_SIDE} letters");
        ensure!(frames.len() <= MOST_FRAMES, "a sprite has at most {MOST_FRAMES} frames");
        let color = |letter| match palette.get(&letter) {
            Some(color) => Ok(*color),
            None if CLEAR.contains(&letter) => Ok(Some(Color::BLACK.faded(0.0))),
            None => bail!("the sprite's palette has no colour for '{letter}'"),
        };
        let read_frame = |rows: &Vec<String>| {
            ensure!(rows.len() == height, "each of a sprite's frames needs {height} rows, as the first has");
            if let Some(odd) = rows.iter().find(|row| row.chars().count() != width) {
                bail!("the sprite's row \"{odd}\" needs {width} letters, as the first has");
            }
            rows.iter().flat_map(|row| row.chars()).map(color).collect()
        };
        Ok(Self { width, height, frames: frames.iter().map(read_frame).collect::<Result<_>>()? })
    }

    /// How many pixels it has, over all its frames.
    pub fn pixels(&self) -> usize {
        self.width * self.height * self.frames.len()
    }

    /// With one pixel for each letter.
    pub fn image(&self, pose: Pose) -> Image {
        let frame = &self.frames[pose.frame.wrapping_sub(1).rem_euclid(self.frames.len() as i64) as usize];
        let (right, bottom, turns) = (self.width - 1, self.height - 1, pose.turns.rem_euclid(4));
        let (width, height) =
            if turns % 2 == 0 { (self.width, self.height) } else { (self.height, self.width) };
        Image::from_fn(width as u32, height as u32, |x, y| {
            let (x, y) = (x as usize, y as usize);
            let (x, y) = match turns {
                0 => (x, y),
                1 => (y, bottom - x),
                2 => (right - x, bottom - y),
                _ => (right - y, x),
            };
            frame[y * self.width + if pose.is_flipped { right - x } else { x }].unwrap_or(pose.color)
        })
    }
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
    use serde_json::json;

    use super::*;

    #[test]
    fn a_sprite_is_flipped_and_then_turned_clockwise() {
        let sprite = Sprite::read(&json!(["ab.", "..o"]), &json!({"a": 1, "b": 2, "o": "owner"})).unwrap();
        let blues = |is_flipped, turns| {
            let image = sprite.image(Pose { frame: 1, is_flipped, turns, color: Color::hex(9) });
            (image.size().0, Vec::from_iter(image.pixels().iter().map(|pixel| pixel[2])))
        };
        assert_eq!(blues(false, 0), (3, vec![1, 2, 0, 0, 0, 9]));
        assert_eq!(blues(true, 0), (3, vec![0, 2, 1, 9, 0, 0]));
        assert_eq!(blues(false, 1), (2, vec![0, 1, 0, 2, 9, 0]));
        assert_eq!(blues(false, -1), (2, vec![0, 9, 2, 0, 1, 0]));
        assert_eq!(blues(true, 2), (3, vec![0, 0, 9, 1, 2, 0]));
    }
}
