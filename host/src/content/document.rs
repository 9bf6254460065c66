use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

/// How large a kind of file may be.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub bytes: usize,
    pub wording: &'static str,
}

impl Limit {
    pub const TEXT: Self = Self { bytes: 1 << 20, wording: "1 MiB for a script or an arena" };
    pub const YAML: Self = Self { bytes: 64 << 10, wording: "64 KiB for a YAML file" };
}

/// A text, and where it came from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Document {
    /// What messages call it.
    pub label: String,
    pub text: Arc<str>,
    /// Where it is on disk, unless it is embedded or generated.
    pub path: Option<PathBuf>,
}

impl Document {
    pub fn read(path: &Path, limit: Limit) -> Result<Self> {
        let label = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit.bytes as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {label}"))?;
        ensure!(bytes.len() <= limit.bytes, "{label} is over the limit of {}", limit.wording);
        Ok(Self { path: Some(path.to_owned()), ..Self::decode(label, &bytes) })
    }

    pub fn decode(label: String, bytes: &[u8]) -> Self {
        Self { label, text: encoding_rs::UTF_8.decode(bytes).0.into(), path: None }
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
    pub fn reread(&self) -> Result<Self> {
        self.path.as_ref().map_or_else(|| Ok(self.clone()), |path| Self::read(path, Limit::TEXT))
    }
}

/// Writes a file that must not exist yet, and the folders above it.
pub fn create_new(path: &Path, text: &str) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    folders.with_context(|| format!("cannot make the folder for {}", path.display()))?;
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} already exists, and is left as it is", path.display())
        }
        written => written.with_context(|| format!("cannot write {}", path.display())),
    }
}

/// Replaces a file in one step, so that it is never found half written.
pub fn replace(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let replaced = fs::create_dir_all(folder).and_then(|()| {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().sync_all()?;
        Ok(draft.persist(path)?)
    });
    replaced.map(drop).with_context(|| format!("cannot write {}", path.display()))
}

/// Moves a file out of the way, to a name that is not in use, and gives that name.
pub fn set_aside(path: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number: u32| path.with_added_extension(format!("old{number}")));
    let aside = names.find(|name| !name.exists()).context("no name is free")?;
    fs::rename(path, &aside).with_context(|| format!("cannot move {} aside", path.display()))?;
    Ok(aside)
}
