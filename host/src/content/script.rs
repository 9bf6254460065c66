use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::{Content, Document, Limit, Root};

pub(super) const MAIN: &str = "main.lua";

/// A Lua script with all that it may `require`, read once so that running it touches no file.
#[derive(Clone, Debug)]
pub struct Script {
    pub name: String,
    pub main: Document,
    /// The shared library's modules, overlaid with a folder script's own.
    pub modules: Arc<BTreeMap<String, Document>>,
    source: Arc<(Content, Root, PathBuf)>,
}

impl Script {
    pub(super) fn read(content: &Content, root: Root, mut path: PathBuf) -> Result<Self> {
        // A script called main.lua stands for its folder.
        if path.ends_with(MAIN) && path.parent().and_then(Path::file_name).is_some() {
            path.pop();
        }
        let mut modules = content.lua_files("scripts/lib")?;
        let (name, main) = if root.is_file(&path.join(MAIN)) {
            modules.extend(read_modules(&root, &path)?);
            let folder = if path.file_name().is_some() { path.clone() } else { path.canonicalize()? };
            (folder.file_name().map(ToOwned::to_owned), root.read(&path.join(MAIN))?)
        } else {
            ensure!(root.list(&path).is_empty(), "the folder {} has no {MAIN}", path.display());
            (path.file_stem().map(ToOwned::to_owned), root.read(&path)?)
        };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, main, modules: Arc::new(modules), source: Arc::new((content.clone(), root, path)) })
    }

    /// The script as it now stands on disk.
    pub fn reread(&self) -> Result<Self> {
        self.reread_in(&self.source.0)
    }

    /// The same for another build of the game, which may have brought its own version.
    pub fn reread_in(&self, content: &Content) -> Result<Self> {
        let (_, root, path) = &*self.source;
        let root = if matches!(root, Root::Embedded(_)) { content.built_in() } else { root };
        Ok(Self { name: self.name.clone(), ..Self::read(content, root.clone(), path.clone())? })
    }

    /// The comment on the first line, if there is one.
    pub fn summary(&self) -> &str {
        let comment = self.main.text.lines().next().and_then(|line| line.strip_prefix("-- "));
        comment.unwrap_or_default().trim()
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.main == other.main && self.modules == other.modules
    }
}

pub fn is_lua(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"))
}

/// The Lua files under a folder, by the names that `require` knows them by.
pub(super) fn read_modules(root: &Root, folder: &Path) -> Result<BTreeMap<String, Document>> {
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
