//! The files of a folder or a zip that somebody else has made, read within limits.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cabinet_engine::wording::one_line;
use zip::ZipArchive;

const MOST_ENTRIES: usize = 5000;
const MOST_MEBIBYTES: usize = 32;

/// Regular files, by paths that can't lead out of a folder.
#[derive(Default)]
pub struct Archive {
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    entries: usize,
    bytes: usize,
}

impl Archive {
    pub fn is_zip(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) && !path.is_dir()
    }

    /// Leaves out what systems and editors keep for themselves, such as `.git` and `__MACOSX`.
    pub fn read(path: &Path) -> Result<Self> {
        let mut archive = Self::default();
        let read =
            if path.is_dir() { archive.add_folder(path, Path::new("")) } else { archive.add_zip(path) };
        read.with_context(|| format!("cannot read {}", path.display())).map(|()| archive)
    }

    /// The paths in a zip, without unpacking it. One that can't be read has none.
    pub fn paths_in_zip(path: &Path) -> Vec<PathBuf> {
        let zip = File::open(path).ok().and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
        zip.iter()
            .flat_map(ZipArchive::file_names)
            .flatten()
            .map(|name| name.replace('\\', "/").into())
            .collect()
    }

    fn add_folder(&mut self, root: &Path, folder: &Path) -> Result<()> {
        for entry in root.join(folder).read_dir()? {
            let entry = entry?;
            let (path, kind) = (folder.join(entry.file_name()), entry.file_type()?);
            match self.admit(&path, kind.is_file() || kind.is_dir())? {
                true if kind.is_dir() => self.add_folder(root, &path)?,
                true => self.add(path, File::open(entry.path())?)?,
                false => {}
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, path: &Path) -> Result<()> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
        for index in 0..zip.len() {
            let entry = zip.by_index(index)?;
            // Some of Windows's tools part folders its own way.
            let name = entry.name()?.replace('\\', "/");
            let path: PathBuf =
                Path::new(&name).components().filter(|part| *part != Component::CurDir).collect();
            let is_inside =
                path.components().all(|part| matches!(part, Component::Normal(_))) && !name.contains(':');
            ensure!(is_inside, "{} would lie outside its folder", shown(&path));
            if self.admit(&path, !entry.is_symlink())? && !name.ends_with('/') {
                self.add(path, entry)?;
            }
        }
        Ok(())
    }

    /// Counts an entry, and says whether it is wanted.
    fn admit(&mut self, path: &Path, is_plain: bool) -> Result<bool> {
        self.entries += 1;
        ensure!(self.entries <= MOST_ENTRIES, "it is over the limit of {MOST_ENTRIES} files");
        let is_wanted = !path.iter().any(|part| is_litter(&part.to_string_lossy()));
        ensure!(is_plain || !is_wanted, "{} is a link, and only files can be taken", shown(path));
        Ok(is_wanted)
    }

    fn add(&mut self, path: PathBuf, file: impl Read) -> Result<()> {
        let (mut bytes, room) = (Vec::new(), (MOST_MEBIBYTES << 20) - self.bytes);
        file.take(room as u64 + 1).read_to_end(&mut bytes).with_context(|| shown(&path))?;
        ensure!(bytes.len() <= room, "it is over the limit of {MOST_MEBIBYTES} MiB, unpacked");
        ensure!(!self.files.contains_key(&path), "it holds {} twice", shown(&path));
        self.bytes += bytes.len();
        self.files.insert(path, bytes);
        Ok(())
    }
}

/// A stranger's path, fit for a message.
pub fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy(), 200)
}

/// A file's name as any system takes it. Windows refuses some characters, and keeps some names for devices.
pub fn portable(name: &str) -> String {
    let plain = name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    let stem = plain.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_port =
        matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    if is_port || ["con", "prn", "aux", "nul"].contains(&&*stem) { format!("_{plain}") } else { plain }
}

/// Whether a name is one that systems and editors keep for themselves.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.') || name.ends_with('~') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::portable;

    #[test]
    fn names_that_windows_refuses_are_changed() {
        let names = ["Con", "aux.lua", "COM1 .py", "a?b:c", "Connie", "com10"];
        assert_eq!(names.map(portable), ["_Con", "_aux.lua", "_COM1 .py", "a_b_c", "Connie", "com10"]);
    }
}
