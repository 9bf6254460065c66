//! A stretch of a round as pictures that a web page can play and seek in. `web/pages/film.js` is the other end.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Look};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::playback::Playback;
use crate::picture::Encoder;

/// What a phone can hold, and go through in a blink to seek back.
const MOST_UNPACKED_BYTES: u64 = 48 << 20;

/// How a film is taken.
#[derive(Clone, Copy, Debug)]
pub struct FilmFormat {
    /// In pixels.
    pub longest_side: u32,
    /// The least game time between frames.
    pub frame_time: Duration,
    /// A film that would take more starts later.
    pub most_bytes: usize,
}

/// The spectator's picture, at the game's own pace.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Film {
    width: u32,
    height: u32,
    tick_seconds: f64,
    /// The tick that each frame shows.
    pub ticks: Vec<u64>,
    /// In zlib, for each frame the step and the changes of an [`Encoder`].
    #[serde(skip)]
    pub frames: Vec<u8>,
}

impl FilmFormat {
    /// Films from where the playback stands until a tick, or the end of the round.
    pub fn film(&self, mut start: Playback, until: u64) -> Result<Film> {
        let until = until.min(start.recorded().ticks);
        loop {
            let (film, excess) = self.take(start.try_clone()?, until)?;
            let length = until.saturating_sub(start.state().ticks());
            if excess <= 1.0 || length == 0 || start.is_over() {
                return Ok(film);
            }
            start.play_to(until - (0.9 * length as f64 / excess) as u64)?;
        }
    }

    /// A film, and how many times too large it is.
    fn take(&self, mut playback: Playback, until: u64) -> Result<(Film, f64)> {
        let stage = playback.state().stage()?;
        let scale = self.longest_side as f32 / stage.area.width.max(stage.area.height);
        let [width, height] =
            [stage.area.width, stage.area.height].map(|side| ((side * scale).round() as u32).max(1));
        let stride = (self.frame_time.div_duration_f64(stage.tick).round() as u64).max(1);
        let (mut encoder, mut ticks) = (Encoder::default(), Vec::new());
        let mut frames = ZlibEncoder::new(Vec::new(), Compression::new(3));
        loop {
            let (tick, mut picture) = (playback.state().ticks(), Image::new(width, height));
            playback.state().draw(Look::SPECTATOR, &mut picture)?;
            let (step, changes) = encoder.changes(&Arc::new(picture));
            frames.write_all(&[step]).and_then(|()| frames.write_all(&changes))?;
            ticks.push(tick);
            if tick >= until || playback.is_over() {
                break;
            }
            playback.play_to(until.min(tick + stride))?;
        }
        frames.flush()?;
        let (unpacked, frames) = (frames.total_in() as f64, frames.finish()?);
        let excess =
            (frames.len() as f64 / self.most_bytes as f64).max(unpacked / MOST_UNPACKED_BYTES as f64);
        Ok((Film { width, height, tick_seconds: stage.tick.as_secs_f64(), ticks, frames }, excess))
    }
}
