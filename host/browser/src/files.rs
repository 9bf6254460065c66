//! The page as a system: its files are in memory, and what is printed waits to be fetched.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use cabinet_engine::System;
use cabinet_engine::content::Document;
use serde::{Deserialize, Serialize};

pub static PAGE: LazyLock<Page> =
    LazyLock::new(|| Page { start: Instant::now(), files: Mutex::default(), prints: Mutex::default() });

#[derive(Debug)]
pub struct Page {
    start: Instant,
    files: Mutex<BTreeMap<PathBuf, Arc<[u8]>>>,
    prints: Mutex<Vec<String>>,
}

/// A file as the page keeps it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Contents {
    Text(String),
    Bytes { base64: String },
}

impl Contents {
    /// As text, if it is that in any encoding that Cabinet reads.
    pub fn of(bytes: &[u8]) -> Self {
        let text = Document::decode(String::new(), bytes).checked().ok().filter(|it| !it.text.contains('\0'));
        text.map_or_else(
            || Self::Bytes { base64: BASE64_STANDARD.encode(bytes) },
            |it| Self::Text(it.text.to_string()),
        )
    }

    pub fn bytes(self) -> anyhow::Result<Vec<u8>> {
        Ok(match self {
            Self::Text(text) => text.into(),
            Self::Bytes { base64 } => BASE64_STANDARD.decode(base64)?,
        })
    }
}

impl Page {
    /// These take the place of all that it had.
    pub fn put(&self, files: BTreeMap<PathBuf, Contents>) -> anyhow::Result<()> {
        let read = |(path, contents): (PathBuf, Contents)| Ok((plain(&path), contents.bytes()?.into()));
        *locked(&self.files) = files.into_iter().map(read).collect::<anyhow::Result<_>>()?;
        Ok(())
    }

    pub fn take_prints(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.prints))
    }
}

impl System for Page {
    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn random_bits(&self) -> u64 {
        RandomState::new().hash_one(())
    }

    fn print(&self, line: &str) {
        locked(&self.prints).push(line.to_owned());
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let file = locked(&self.files).get(&plain(path)).cloned();
        Ok(Box::new(Cursor::new(file.ok_or(io::Error::new(ErrorKind::NotFound, "there is no such file"))?)))
    }

    fn entries(&self, folder: &Path) -> Vec<OsString> {
        let (files, folder) = (locked(&self.files), plain(folder));
        files
            .keys()
            .filter_map(|path| Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_owned()))
            .collect()
    }

    fn is_file(&self, path: &Path) -> bool {
        locked(&self.files).contains_key(&plain(path))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(plain(path)).filter(|path| locked(&self.files).keys().any(|file| file.starts_with(path)))
    }
}

/// From the top, with no dots.
fn plain(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::from("/"), |mut plain, part| {
        if part == Component::ParentDir {
            plain.pop();
        } else if part != Component::CurDir {
            plain.push(part);
        }
        plain
    })
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
