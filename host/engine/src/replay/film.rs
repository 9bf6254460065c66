//! A stretch of a round as pictures that a web page can play and seek in. `web/pages/film.js` is the other end.
//!
//! Pictures are cut into tiles. Each distinct tile is stored once, on a sheet, and a frame lists the
//! tiles that have changed.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::{Image, Look};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::playback::Playback;

const TILE: usize = 16;
const SHEET_COLUMNS: usize = 128;
/// A phone decodes no picture of over 16 million pixels.
const MOST_TILES: usize = 60_000;

type Tile = [[[u8; 4]; TILE]; TILE];

/// How a film is taken.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// In pixels.
    pub longest_side: u32,
    /// The least game time between frames.
    pub frame_time: Duration,
    /// For the sheet. A film that would take more starts later.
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
    /// For each frame, pairs of a tile's place in the picture and its place on the sheet, in reading order.
    changes: Vec<Vec<u32>>,
    /// A PNG.
    #[serde(skip)]
    pub sheet: Vec<u8>,
}

impl Camera {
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
        let (mut picture, mut before) = (Image::new(width, height), Image::new(width, height));
        let (mut sheet, mut ticks, mut changes) = (Sheet::default(), Vec::new(), Vec::new());
        loop {
            let tick = playback.state().ticks();
            playback.state().draw(Look::SPECTATOR, &mut picture)?;
            changes.push(sheet.add_changes(&before, &picture));
            ticks.push(tick);
            std::mem::swap(&mut picture, &mut before);
            if tick >= until || playback.is_over() {
                break;
            }
            playback.play_to(until.min(tick + stride))?;
        }
        let (png, tick_seconds) = (sheet.png()?, stage.tick.as_secs_f64());
        let excess =
            (png.len() as f64 / self.most_bytes as f64).max(sheet.tiles.len() as f64 / MOST_TILES as f64);
        Ok((Film { width, height, tick_seconds, ticks, changes, sheet: png }, excess))
    }
}

#[derive(Default)]
struct Sheet {
    tiles: Vec<Tile>,
    places: HashMap<u64, u32>,
}

impl Sheet {
    fn add_changes(&mut self, before: &Image, picture: &Image) -> Vec<u32> {
        let (width, mut changes) = (picture.size().0 as usize, Vec::new());
        let columns = width.div_ceil(TILE);
        let bands = before.pixels().chunks(width * TILE).zip(picture.pixels().chunks(width * TILE));
        for (band, (old, new)) in bands.enumerate().filter(|(_, (old, new))| old != new) {
            for column in 0..columns {
                let span = column * TILE..width.min((column + 1) * TILE);
                let [old, new] = [old, new].map(|band| band.chunks(width).map(|row| &row[span.clone()]));
                if !old.eq(new.clone()) {
                    let mut tile = Tile::default();
                    tile.iter_mut().zip(new).for_each(|(line, row)| line[..row.len()].copy_from_slice(row));
                    changes.extend([(band * columns + column) as u32, self.place_of(tile)]);
                }
            }
        }
        changes
    }

    fn place_of(&mut self, tile: Tile) -> u32 {
        *self.places.entry(xxh3_64(tile.as_flattened().as_flattened())).or_insert_with(|| {
            self.tiles.push(tile);
            self.tiles.len() as u32 - 1
        })
    }

    fn png(&self) -> Result<Vec<u8>> {
        let (width, height) = (SHEET_COLUMNS * TILE, self.tiles.len().div_ceil(SHEET_COLUMNS).max(1) * TILE);
        let mut pixels = vec![[0; 3]; width * height];
        for (place, tile) in self.tiles.iter().enumerate() {
            let corner = (place / SHEET_COLUMNS * width + place % SHEET_COLUMNS) * TILE;
            for (row, line) in pixels[corner..].chunks_mut(width).zip(tile) {
                row.iter_mut()
                    .zip(line)
                    .for_each(|(pixel, &[red, green, blue, _])| *pixel = [red, green, blue]);
            }
        }
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(pixels.as_flattened())?;
        Ok(png)
    }
}
