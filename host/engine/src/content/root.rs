use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::document::{Document, Limit};
use crate::system::System;

/// A place that may hold `scripts/` and `arenas/`.
#[derive(Clone, Debug)]
pub enum Root {
    Folder(&'static dyn System, PathBuf),
    Pack(&'static dyn System, PathBuf),
    /// A Lua game's own folder, which has `bots/`, `mods/` and `arenas/` at its top.
    Game(&'static dyn System, PathBuf),
    Embedded(Arc<BTreeMap<PathBuf, Document>>),
}

impl Root {
    /// For paths that are used as they were given.
    pub fn here(system: &'static dyn System) -> Self {
        Self::Folder(system, PathBuf::new())
    }

    /// The files inside the program, and those that a plugin brought.
    pub fn embedded<'a>(
        bundled: impl IntoIterator<Item = &'a (PathBuf, &'a [u8])>,
        plugin_files: &BTreeMap<String, String>,
    ) -> Self {
        let mut files = BTreeMap::new();
        let mut add = |path: PathBuf, bytes: &[u8]| {
            files.insert(path.clone(), Document::decode(format!("built-in {}", path.display()), bytes));
        };
        bundled.into_iter().for_each(|(path, bytes)| add(path.clone(), bytes));
        plugin_files.iter().for_each(|(path, text)| add(path.into(), text.as_bytes()));
        Self::Embedded(Arc::new(files))
    }

    /// Whether what it holds may be a stranger's.
    pub fn is_foreign(&self) -> bool {
        matches!(self, Self::Pack(..) | Self::Game(..))
    }

    /// The paths of a folder's entries, in order, without editors' hidden files and backups.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let names: BTreeSet<_> = match self {
            Self::Folder(system, root) | Self::Pack(system, root) | Self::Game(system, root) => {
                system.entries(&root.join(folder)).into_iter().collect()
            }
            Self::Embedded(files) => {
                let inside = files.keys().filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
                inside.map(ToOwned::to_owned).collect()
            }
        };
        let is_set_aside =
            |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with(".old");
        let shown = |name: &str| !name.starts_with('.') && !name.ends_with('~') && !is_set_aside(name);
        names
            .into_iter()
            .filter(|name| shown(&name.to_string_lossy()))
            .map(|name| folder.join(name))
            .collect()
    }

    /// The files in a folder and below it. Links are left out, since one could lead into a neighbour's folder.
    pub fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        let (mut files, mut unvisited) = (Vec::new(), self.list(folder));
        while let Some(path) = unvisited.pop() {
            match (self.is_link(&path), self.is_file(&path)) {
                (true, _) => {}
                (false, true) => files.push(path),
                (false, false) => unvisited.extend(self.list(&path)),
            }
        }
        files
    }

    pub fn embedded_documents(&self) -> impl Iterator<Item = &Document> {
        let files = if let Self::Embedded(files) = self { Some(files.values()) } else { None };
        files.into_iter().flatten()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        match self {
            Self::Folder(system, root) | Self::Pack(system, root) | Self::Game(system, root) => {
                system.is_file(&root.join(path))
            }
            Self::Embedded(files) => files.contains_key(path),
        }
    }

    /// Where a path of this root's is, unless it is inside the program.
    pub fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        match self {
            Self::Folder(_, root) | Self::Pack(_, root) | Self::Game(_, root) => Some(root.join(path)),
            Self::Embedded(_) => None,
        }
    }

    pub fn is_program(&self, path: &Path) -> bool {
        matches!(self, Self::Folder(system, root) | Self::Pack(system, root) | Self::Game(system, root) if system.is_program(&root.join(path)))
    }

    fn is_link(&self, path: &Path) -> bool {
        matches!(self, Self::Folder(system, root) | Self::Pack(system, root) | Self::Game(system, root) if system.is_link(&root.join(path)))
    }

    pub fn read(&self, path: &Path) -> Result<Document> {
        if let Self::Game(system, root) = self
            && let Some((file, folder)) = system.real_path(&root.join(path)).zip(system.real_path(root))
        {
            ensure!(
                file.starts_with(folder),
                "{} is a link that leads out of its game",
                root.join(path).display()
            );
        }
        match self {
            Self::Folder(system, root) | Self::Pack(system, root) | Self::Game(system, root) => {
                Document::read(*system, &root.join(path), Limit::TEXT)
            }
            Self::Embedded(files) => {
                files.get(path).cloned().with_context(|| format!("there is no built-in {}", path.display()))
            }
        }
    }
}

impl fmt::Display for Root {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(_, root) if root.as_os_str().is_empty() => f.write_str("this folder"),
            Self::Folder(_, root) | Self::Game(_, root) => root.display().fmt(f),
            Self::Pack(_, root) => write!(f, "pack {}", root.file_name().unwrap_or_default().display()),
            Self::Embedded(_) => f.write_str("built-in"),
        }
    }
}
