//! A stream of pictures as changes, for the server and for films. `web/public/delta.js` is the other end.
//!
//! A picture's changes are a flag for each tile, and for each flagged tile a signed byte for every pixel's red,
//! green and blue, which the browser multiplies by a step and adds. The step trades faint errors for far fewer bytes.

use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use cabinet_sdk::Image;
use flate2::Compression;
use flate2::write::ZlibEncoder;

const TILE: usize = 16;
const FIRST_STEP: i16 = 3;
const STEP: i16 = 9;

/// Knows what one browser has been sent.
#[derive(Default)]
pub struct Encoder {
    last: Option<Arc<Image>>,
    /// What the browser has.
    shown: Vec<[u8; 3]>,
}

impl Encoder {
    /// The message that brings the browser up to date, unless it is so already: the width and the
    /// height (u16, little-endian), the step, and the changes in zlib.
    pub fn encode(&mut self, picture: &Arc<Image>) -> std::io::Result<Option<Vec<u8>>> {
        let ((width, height), (step, changes)) = (picture.size(), self.changes(picture));
        if step == STEP as u8 && changes.iter().all(|&it| it == 0) {
            return Ok(None);
        }
        let header = [&(width as u16).to_le_bytes()[..], &(height as u16).to_le_bytes(), &[step]].concat();
        let mut message = ZlibEncoder::new(header, Compression::new(5));
        message.write_all(&changes)?;
        message.finish().map(Some)
    }

    /// The step, and the changes since the picture before.
    pub(crate) fn changes(&mut self, picture: &Arc<Image>) -> (u8, Vec<u8>) {
        let (width, height) = picture.size();
        let last = self.last.replace(picture.clone()).filter(|last| last.size() == picture.size());
        if last.is_none() {
            self.shown = vec![[0; 3]; picture.pixels().len()];
        }
        let step = if last.is_some() { STEP } else { FIRST_STEP };
        let (pixels, mut flags, mut deltas) = (picture.pixels(), Vec::new(), Vec::new());
        for rows in tiles(width as usize, height as usize) {
            let start = deltas.len();
            if last
                .as_ref()
                .is_none_or(|last| rows.clone().any(|row| last.pixels()[row.clone()] != pixels[row]))
            {
                for index in rows.flatten() {
                    deltas.extend(
                        self.shown[index]
                            .iter_mut()
                            .zip(pixels[index])
                            .map(|(shown, wanted)| approach(shown, wanted, step)),
                    );
                }
            }
            let has_changed = deltas[start..].iter().any(|&delta| delta != 0);
            deltas.truncate(if has_changed { deltas.len() } else { start });
            flags.push(u8::from(has_changed));
        }
        flags.extend(deltas);
        (step as u8, flags)
    }
}

/// Each tile in reading order, as the indices of the pixels in each of its rows.
fn tiles(width: usize, height: usize) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + Clone> {
    let corners =
        (0..height).step_by(TILE).flat_map(move |top| (0..width).step_by(TILE).map(move |left| (left, top)));
    corners.map(move |(left, top)| {
        (top..height.min(top + TILE)).map(move |y| y * width + left..y * width + width.min(left + TILE))
    })
}

/// Moves `shown` as near to `wanted` as whole steps allow, and gives their number.
fn approach(shown: &mut u8, wanted: u8, step: i16) -> u8 {
    let gap = i16::from(wanted) - i16::from(*shown);
    let steps = (gap + gap.signum() * (step / 2)) / step;
    *shown = (i16::from(*shown) + steps * step).clamp(0, 255) as u8;
    steps as u8
}

#[cfg(test)]
mod tests {
    use cabinet_sdk::Color;

    use super::*;

    #[test]
    fn the_browsers_copy_stays_within_half_a_step_and_a_still_picture_costs_nothing() {
        let mut encoder = Encoder::default();
        for frame in 0..20 {
            let picture = Arc::new(Image::from_fn(37, 21, |x, y| Color::hex((x * 7 + y * frame) * 0x010305)));
            assert!(encoder.encode(&picture).unwrap().is_some());
            let channels = encoder
                .shown
                .iter()
                .zip(picture.pixels())
                .flat_map(|(shown, wanted)| shown.iter().zip(wanted));
            assert!(channels.map(|(shown, wanted)| shown.abs_diff(*wanted)).max() <= Some(4));
            assert!(encoder.encode(&picture).unwrap().is_none());
        }
    }
}
