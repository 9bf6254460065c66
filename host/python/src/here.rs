//! What belongs to this computer, and so isn't part of a task.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use cabinet_engine::plugin::{Game, NativeGame};
use cabinet_engine::training::Recorder;
use cabinet_system::files::new_replay;
use cabinet_system::{Catalogue, Installation};
use pyo3::FromPyObject;

/// The Python that runs bots, and the folder for replays.
#[derive(FromPyObject)]
pub struct Here(OsString, Option<PathBuf>);

impl Here {
    pub fn catalogue(&self) -> Catalogue {
        let mut installation = Installation::usual(cabinet_system::home(), None);
        (installation.bundled_games, installation.bundled_files) =
            (cabinet_bundle::GAMES.into(), cabinet_bundle::files());
        installation.program_settings.python.get_or_insert(self.0.clone());
        Catalogue::new(installation)
    }

    pub fn recorder(&self) -> Option<Recorder> {
        // The script may change its folder later.
        let folder = self.1.as_ref().map(|folder| std::path::absolute(folder).unwrap_or(folder.clone()))?;
        Some(Arc::new(move |seed| new_replay(&folder, seed)))
    }
}

/// Their names. It reads no folder, so that importing the package loads nobody's library.
pub fn bundled_games() -> BTreeSet<String> {
    let native =
        cabinet_bundle::GAMES.into_iter().flat_map(|table| NativeGame(table).describe()).map(|it| it.name);
    let in_lua =
        |(path, _): (PathBuf, _)| Some(path.strip_prefix("games").ok()?.iter().next()?.to_str()?.to_owned());
    native.chain(cabinet_bundle::files().into_iter().filter_map(in_lua)).collect()
}
