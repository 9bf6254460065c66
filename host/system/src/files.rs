//! Reading and writing single files.

use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cabinet_engine::content::{Document, Limit};
use cabinet_engine::journal::Header;
use cabinet_engine::plugin::Plugin;
use cabinet_engine::replay::Recording;
use cabinet_engine::{Output, SystemFault};
use cabinet_sdk::Image;

use crate::native::Native;

pub fn read_text(path: &Path, limit: Limit) -> Result<Document> {
    Document::read(&Native, path, limit)
}

/// `find` is given the name of its game.
pub fn open_replay(path: &Path, find: impl FnOnce(&Header) -> Result<Arc<Plugin>>) -> Result<Recording> {
    let name = path.display().to_string();
    Recording::read(&name, File::open(path).with_context(|| format!("cannot read {name}"))?, find)
}

/// For a path that the user has named as a single output, and that may so be replaced.
pub fn output(path: &Path) -> Result<Output> {
    Ok(Output::new(path, BufWriter::new(File::create(path).with_context(|| SystemFault::writing(path))?)))
}

/// Likewise. The image is opaque.
pub fn save_png(image: &Image, path: &Path) -> Result<()> {
    let ((width, height), mut bytes) = (image.size(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(image.pixels().as_flattened())?;
    fs::write(path, bytes).with_context(|| SystemFault::writing(path))
}

/// Claims a name that no other replay has, even one of another process.
pub fn new_replay(folder: &Path, seed: u64) -> Result<Output> {
    let (mut path, mut count) = (folder.join(format!("{seed}.replay")), 1);
    loop {
        match fs::create_dir_all(folder).map(|()| File::create_new(&path)) {
            Ok(Err(error)) if error.kind() == ErrorKind::AlreadyExists => count += 1,
            made => {
                return made
                    .flatten()
                    .with_context(|| SystemFault::writing(&path))
                    .map(|file| Output::new(&path, file));
            }
        }
        path = folder.join(format!("{seed}-{count}.replay"));
    }
}

/// Writes a file that must not exist yet, and the folders above it.
pub fn create_new(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.with_context(|| format!("cannot make the folder for {}", path.display()))?;
    match File::create_new(path).and_then(|mut file| file.write_all(contents.as_ref())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and is left as it is", path.display())
        }
        written => written.with_context(|| SystemFault::writing(path)),
    }
}

/// Moves a file out of the way, to a name that is not in use, and gives that name.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("old{number}")));
    let aside = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(path, &aside).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(aside)
}
