//! A replay as an animated GIF.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Look};
use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::playback::Playback;
use super::recording::Recording;

const FRAME_TIME: Duration = Duration::from_millis(50);
/// How long the end of a round stays, in hundredths of a second.
const LAST_FRAME_DELAY: u16 = 150;
/// The palette's last entry, which stands for "as in the frame before".
const UNCHANGED: u8 = u8::MAX;
const SAMPLED_FRAMES: usize = 8;

/// Writes the spectator's picture. A match that would take more than about `most_frames` is sped up.
pub fn write_gif(
    recording: &Recording,
    out: impl Write,
    longest_side: u32,
    most_frames: usize,
) -> Result<()> {
    let (width, height) =
        crate::picture::size_within(&Playback::new(recording, 0)?.state().stage()?, longest_side);
    let mut image = Image::new(width, height);

    let mut samples = Vec::new();
    draw_frames(recording, &mut image, SAMPLED_FRAMES, |image, _| {
        samples.extend(image.pixels().as_flattened());
        Ok(())
    })?;
    let mut palette =
        Palette { colors: NeuQuant::new(20, UNCHANGED.into(), &samples), nearest: vec![None; 1 << 18] };

    let (width, height) = (image.size().0 as u16, image.size().1 as u16);
    let mut encoder =
        Encoder::new(out, width, height, &[palette.colors.color_map_rgb(), vec![0; 3]].concat())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; image.pixels().len()];
    draw_frames(recording, &mut image, most_frames, |image, delay| {
        let changes = image.pixels().iter().zip(&mut shown).map(|(pixel, shown)| {
            let index = palette.index_of(*pixel);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        let frame = Frame::from_indexed_pixels(width, height, changes.collect::<Vec<_>>(), Some(UNCHANGED));
        Ok(encoder.write_frame(&Frame { delay, dispose: DisposalMethod::Keep, ..frame })?)
    })?;
    Ok(encoder.into_inner()?.flush()?)
}

/// Hands over pictures at even steps, each with its delay. Rounds that get none are left out.
fn draw_frames(
    recording: &Recording,
    image: &mut Image,
    most_frames: usize,
    mut take: impl FnMut(&Image, u16) -> Result<()>,
) -> Result<()> {
    let total = recording.rounds.iter().fold(0u64, |total, round| total.saturating_add(round.ticks));
    let mut passed = 0;
    for index in 0..recording.rounds.len() {
        let mut playback = Playback::new(recording, index)?;
        let tick = playback.state().stage()?.tick;
        let real_stride = FRAME_TIME.div_duration_f64(tick).ceil() as u64;
        let stride = real_stride.max(total.div_ceil(most_frames.max(1) as u64)).max(1);
        let delay = (tick.as_secs_f64() * real_stride as f64 * 100.0).round() as u16;
        let mut has_frames = index + 1 == recording.rounds.len();
        while !playback.is_over() {
            if passed % stride == 0 {
                playback.state().draw(Look::SPECTATOR, image)?;
                take(image, delay)?;
                has_frames = true;
            }
            playback.tick()?;
            passed += 1;
        }
        if has_frames {
            playback.state().draw(Look::SPECTATOR, image)?;
            take(image, LAST_FRAME_DELAY)?;
        }
    }
    Ok(())
}

struct Palette {
    colors: NeuQuant,
    /// The search is slow, so its result is kept, by six bits of each channel.
    nearest: Vec<Option<u8>>,
}

impl Palette {
    fn index_of(&mut self, pixel: [u8; 4]) -> u8 {
        let key = pixel[..3].iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2));
        *self.nearest[key].get_or_insert_with(|| self.colors.index_of(&pixel) as u8)
    }
}
