use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::system::System;
use crate::wording::label_of;

/// How large a kind of file may be.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The most that it may have.
    pub bytes: usize,
    /// The same, for a message.
    pub wording: &'static str,
}

impl Limit {
    /// For scripts and arenas.
    pub const TEXT: Self = Self { bytes: 1 << 20, wording: "1 MiB for a script or an arena" };
    /// For match files and settings.
    pub const YAML: Self = Self { bytes: 64 << 10, wording: "64 KiB for a YAML file" };
}

/// A text, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// What messages call it.
    pub label: String,
    /// Without a byte-order mark. Whatever isn't valid text is replaced.
    pub text: Arc<str>,
    /// Where it is on disk, unless it is embedded or generated.
    pub path: Option<PathBuf>,
    /// What the file holds, if that isn't valid text.
    invalid: Option<Arc<[u8]>>,
}

impl Document {
    /// Reads a file, or refuses one that is over the limit.
    pub fn read(system: &dyn System, path: &Path, limit: Limit) -> Result<Self> {
        let label = label_of(path);
        let mut bytes = Vec::new();
        system
            .open(path)
            .and_then(|file| file.take(limit.bytes as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {label}"))?;
        ensure!(bytes.len() <= limit.bytes, "{label} is over the limit of {}", limit.wording);
        Ok(Self { path: Some(path.to_owned()), ..Self::decode(label, &bytes) })
    }

    /// From UTF-8, or from whatever a byte-order mark says.
    pub fn decode(label: String, bytes: &[u8]) -> Self {
        let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
        let bytes = match encoding == encoding_rs::UTF_8 {
            true => bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes),
            false => text.as_bytes(),
        };
        Self { label, invalid: has_errors.then(|| bytes.into()), text: text.into(), path: None }
    }

    /// For source code, whose strings may hold any bytes.
    pub fn bytes(&self) -> &[u8] {
        self.invalid.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// Refuses a file that isn't valid text, in which different letters would become the same.
    pub fn checked(self) -> Result<Self> {
        ensure!(
            self.invalid.is_none(),
            "{}: this line isn't valid UTF-8, as happens to accents in an older encoding; save the file as UTF-8",
            self.place_of(|line| line.contains(char::REPLACEMENT_CHARACTER))
        );
        Ok(self)
    }

    /// Has messages give its path within a folder, if it lies there.
    pub fn label_within(&mut self, folder: &Path) {
        if let Some(Ok(inside)) = self.path.as_ref().map(|path| path.strip_prefix(folder)) {
            self.label = label_of(inside);
        }
    }

    /// The label, with the number of the first line that `matches` if there is one.
    pub fn place_of(&self, matches: impl FnMut(&str) -> bool) -> String {
        match self.text.lines().position(matches) {
            Some(index) => format!("{}:{}", self.label, index + 1),
            None => self.label.clone(),
        }
    }

    /// A game's complaint about a round on this arena, with the line if it names one.
    pub fn blame(&self, complaint: &cabinet_sdk::Error) -> String {
        match complaint.arena_line {
            Some(line) => format!("{}:{line}: {}", self.label, complaint.message),
            None if self.path.is_none() => complaint.message.clone(),
            None => format!("{} (arena: {})", complaint.message, self.label),
        }
    }

    /// The document as it now stands on disk.
    pub fn reread(&self, system: &dyn System) -> Result<Self> {
        self.path.as_ref().map_or_else(|| Ok(self.clone()), |path| Self::read(system, path, Limit::TEXT))
    }
}

/// A document's label and bytes, to be read on another computer.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackedDocument(String, ByteBuf);

impl PackedDocument {
    /// A whole path would tell of the sender's folders.
    pub fn of(document: &Document) -> Self {
        let is_elsewhere = |path: &&Path| path.has_root() || path.starts_with("..");
        let name = document.path.as_deref().filter(is_elsewhere).and_then(Path::file_name);
        Self(
            name.map_or(document.label.clone(), |name| name.display().to_string()),
            document.bytes().to_vec().into(),
        )
    }

    /// It has no path.
    pub fn unpack(&self) -> Document {
        Document::decode(self.0.clone(), &self.1)
    }
}
