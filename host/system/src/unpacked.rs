use std::path::PathBuf;

use anyhow::Result;
use cabinet_engine::matches::Playable;
use cabinet_engine::wording::label_of;
use tempfile::TempDir;

use crate::catalogue::Catalogue;
use crate::installation::Installation;
use crate::pack::{Pack, games_in};

/// A pack in a scratch folder, to be tried as if it were the only one installed. Of the others, only the games count.
pub struct Unpacked {
    pub folder: PathBuf,
    pub catalogue: Catalogue,
    scratch: TempDir,
}

impl Unpacked {
    pub fn new(pack: &Pack, catalogue: &Catalogue) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let (folder, pack_folder) = (scratch.path().join(&pack.name), Some(scratch.path().to_owned()));
        pack.unpack(&folder)?;
        let installation = catalogue.installation().clone();
        let others = installation.packs().into_iter().filter(|other| !other.ends_with(&pack.name));
        let other_games = others.flat_map(|other| games_in(&other)).collect();
        let catalogue = Catalogue::new(Installation { pack_folder, other_games, ..installation });
        Ok(Self { folder, catalogue, scratch })
    }

    /// Its own, whether or not another of the same name would hide one, and why any can't be read.
    pub fn modes(&self) -> (Vec<Playable>, Vec<anyhow::Error>) {
        self.catalogue.modes_where(|file| file.is_foreign())
    }

    /// A message without the scratch folder, which means nothing to the reader.
    pub fn tidied(&self, text: &str) -> String {
        let folder = self.scratch.path().join("");
        text.replace(&*folder.to_string_lossy(), "").replace(&label_of(&folder), "")
    }
}
