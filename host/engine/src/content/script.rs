use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::document::{Document, Limit, PackedDocument};
use super::neighbours;
use super::off_limits::OffLimits;
use super::pictures;
use super::root::Root;
use crate::system::System;

/// What makes a folder one script.
pub const MAIN: &str = "main.lua";
pub(super) const LIBRARY: &str = "scripts/lib";

/// A Lua script with all that it may `require`, read once so that running it touches no file.
#[derive(Clone, Debug)]
pub struct Script {
    /// Its file's name, or its folder's.
    pub name: String,
    /// The file that is run.
    pub main: Document,
    /// The shared library's modules, overlaid with a folder script's own, and the neighbours that a file requires.
    pub modules: Arc<BTreeMap<String, Document>>,
    /// The PNGs that it may make sprites of, by their paths from its folder.
    pub pictures: Arc<BTreeMap<String, Document>>,
    /// Those of the modules that lie beside a script of one file.
    neighbours: Vec<String>,
    /// What it was read from, and runs on.
    pub(crate) system: &'static dyn System,
    pub(super) source: Arc<(Root, PathBuf)>,
}

impl Script {
    pub(super) fn read(
        system: &'static dyn System,
        roots: &[Root],
        root: Root,
        mut path: PathBuf,
    ) -> Result<Self> {
        // A script called main.lua stands for its folder.
        if path.ends_with(MAIN) && path.parent().and_then(Path::file_name).is_some() {
            path.pop();
        }
        let mut modules = BTreeMap::new();
        // A pack's library is for its own scripts alone.
        let is_pack = |root: &&Root| matches!(root, Root::Pack(..));
        for root in roots.iter().rev().filter(|it| !is_pack(it)).chain(Some(&root).filter(is_pack)) {
            modules.extend(read_modules(root, Path::new(LIBRARY)).with_context(|| format!("in {LIBRARY}"))?);
        }
        let mut neighbours = Vec::new();
        let (name, main) = if root.is_file(&path.join(MAIN)) {
            modules.extend(read_modules(&root, &path)?);
            let folder = if path.file_name().is_some() {
                path.clone()
            } else {
                system.real_path(&path).unwrap_or_default()
            };
            (folder.file_name().map(ToOwned::to_owned), root.read(&path.join(MAIN))?)
        } else {
            ensure!(
                root.list(&path).is_empty(),
                "the folder {} has no {MAIN}, main.py or bot.yaml",
                path.display()
            );
            let main = root.read(&path)?;
            if matches!(&root, Root::Folder(_, root) if root.as_os_str().is_empty()) {
                let found = neighbours::required_by(system, &main, &path, &modules)?;
                neighbours.extend(found.keys().cloned());
                modules.extend(found);
            }
            (path.file_stem().map(ToOwned::to_owned), main)
        };
        let pictures = Arc::new(pictures::of(&root, &path, modules.values().chain([&main]))?);
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            main,
            modules: Arc::new(modules),
            pictures,
            neighbours,
            system,
            source: Arc::new((root, path)),
        })
    }

    /// The same, without those of its neighbours that are off limits.
    pub fn apart_from(mut self, others: &OffLimits) -> Self {
        for name in &self.neighbours {
            if self.modules[name].path.iter().any(|path| others.covers(self.system, path)) {
                Arc::make_mut(&mut self.modules).remove(name);
            }
        }
        self
    }

    /// The same, with messages that give its files' paths within this folder.
    pub fn labelled_within(mut self, folder: &Path) -> Self {
        let modules = Arc::make_mut(&mut self.modules).values_mut();
        modules.chain([&mut self.main]).for_each(|file| file.label_within(folder));
        self
    }

    /// Whether it is one file, as against a folder.
    pub fn is_single_file(&self) -> bool {
        self.source.0.is_file(&self.source.1)
    }

    /// Its path, unless it is one file.
    pub fn folder(&self) -> Option<&Path> {
        (!self.is_single_file()).then_some(&self.source.1)
    }

    /// Changes with any of its files.
    pub fn digest(&self) -> u128 {
        let mut digest = xxhash_rust::xxh3::Xxh3::new();
        self.files().chain(self.pictures.values()).for_each(|file| {
            [file.label.as_bytes(), &[0], file.bytes()].iter().for_each(|it| digest.update(it))
        });
        digest.digest128()
    }

    /// The main file and the modules, each once.
    pub fn files(&self) -> impl Iterator<Item = &Document> {
        self.modules.values().filter(|module| module.label != self.main.label).chain([&self.main])
    }

    /// The files of a script that is a folder, by their paths within it. A single file has none.
    pub fn folder_files(&self) -> Result<Vec<(PathBuf, Document)>> {
        let (root, folder) = &*self.source;
        let read = |path: PathBuf| Ok((path.strip_prefix(folder)?.to_owned(), root.read(&path)?));
        root.files_under(folder)
            .into_iter()
            .filter(|path| is_lua(path) || pictures::is_png(path))
            .map(read)
            .collect()
    }

    /// The comment on the first line, if there is one.
    pub fn summary(&self) -> &str {
        let comment = self.main.text.lines().next().and_then(|line| line.strip_prefix("-- "));
        comment.unwrap_or_default().trim()
    }
}

/// A script as data, to be run on another computer.
#[derive(Clone, Serialize, Deserialize)]
pub struct PackedScript {
    name: String,
    main: PackedDocument,
    modules: BTreeMap<String, PackedDocument>,
    pictures: BTreeMap<String, PackedDocument>,
}

impl PackedScript {
    /// Of all that it has read.
    pub fn of(script: &Script) -> Self {
        let packed = |files: &BTreeMap<String, Document>| {
            files.iter().map(|(name, it)| (name.clone(), PackedDocument::of(it))).collect()
        };
        let (name, main) = (script.name.clone(), PackedDocument::of(&script.main));
        Self { name, main, modules: packed(&script.modules), pictures: packed(&script.pictures) }
    }

    /// It is on no disk, and can't be read again.
    pub fn unpack(&self, system: &'static dyn System) -> Script {
        let unpacked = |files: &BTreeMap<String, PackedDocument>| {
            Arc::new(files.iter().map(|(name, it)| (name.clone(), it.unpack())).collect())
        };
        Script {
            name: self.name.clone(),
            main: self.main.unpack(),
            modules: unpacked(&self.modules),
            pictures: unpacked(&self.pictures),
            neighbours: Vec::new(),
            system,
            source: Arc::new((Root::Embedded(Arc::default()), PathBuf::new())),
        }
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.main == other.main && self.modules == other.modules && self.pictures == other.pictures
    }
}

/// Whether a path ends in `.lua`, in any case.
pub fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// Whether it was plainly meant as Lua, as `ana.lua.txt` was.
pub fn is_meant_as_lua(path: &Path) -> bool {
    is_lua(path) || is_lua(&path.with_extension(""))
}

/// The Lua files under a folder, by the names that `require` knows them by.
fn read_modules(root: &Root, folder: &Path) -> Result<BTreeMap<String, Document>> {
    let (mut modules, mut bytes) = (BTreeMap::new(), 0);
    for path in root.files_under(folder).into_iter().filter(|path| is_lua(path)) {
        let document = root.read(&path)?;
        bytes += document.text.len();
        ensure!(
            bytes <= Limit::TEXT.bytes,
            "{} is over the limit of {}",
            folder.display(),
            Limit::TEXT.wording
        );
        let inside = path.strip_prefix(folder)?.with_extension("");
        modules
            .insert(inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("."), document);
    }
    Ok(modules)
}
