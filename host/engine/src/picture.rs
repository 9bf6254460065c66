//! Pictures' sizes, and pictures as files.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use cabinet_sdk::{Image, Stage};

/// A stage's natural size, shrunk if it must be to have no side longer than this.
pub fn size_within(stage: &Stage, longest_side: u32) -> (u32, u32) {
    let (width, height) = stage.natural_size();
    let shrunk = |side: u32| (side * longest_side / width.max(height).max(longest_side)).max(1);
    (shrunk(width), shrunk(height))
}

/// Saves an opaque image as a PNG file.
pub fn save_png(image: &Image, path: &Path) -> Result<()> {
    let mut bytes = Vec::new();
    write_png(image, &mut bytes)?;
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn write_png(image: &Image, out: impl Write) -> Result<()> {
    let (width, height) = image.size();
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    Ok(encoder.write_header()?.write_image_data(image.pixels().as_flattened())?)
}
