use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};

use cabinet_engine::Output;
use cabinet_engine::matches::Match;

use crate::own_files::OwnFiles;

const KEPT: usize = 20;
const PREFIX: &str = "match-";
const EXTENSION: &str = ".replay";

/// The folder that keeps the latest matches.
#[derive(Clone, Debug)]
pub struct RecentReplays(pub PathBuf);

/// A replay that counts as Cabinet's own once it is closed.
struct Growing {
    file: File,
    folder: PathBuf,
    name: String,
}

impl RecentReplays {
    /// Has a match that is yet to start recorded here, clears away the oldest, and gives the file.
    pub fn record(&self, match_: &mut Match) -> Result<PathBuf> {
        let (own, failure) =
            (OwnFiles::open(&self.0)?, || format!("cannot keep a replay in {}", self.0.display()));
        fs::create_dir_all(&self.0).with_context(failure)?;
        let made_at = |name: &str| name.strip_suffix(EXTENSION)?.strip_prefix(PREFIX)?.parse::<u64>().ok();
        let mut kept = Vec::from_iter(
            own.list("").into_iter().filter_map(|name| Some((made_at(name.to_str()?)?, name))),
        );
        kept.sort();
        let after_all = kept.last().map_or(0, |(latest, _)| u128::from(*latest) + 1);
        let name =
            format!("{PREFIX}{}{EXTENSION}", SystemTime::UNIX_EPOCH.elapsed()?.as_millis().max(after_all));
        let path = own.path(&name);
        let file = File::create_new(&path).with_context(failure)?;
        match_.record_to(Output::new(&path, Growing { file, folder: self.0.clone(), name }))?;
        let oldest = kept.iter().rev().filter(|(_, name)| own.is_own(name)).skip(KEPT - 1);
        oldest.into_iter().try_for_each(|(_, name)| own.remove(name)).map(|()| path)
    }
}

impl Write for Growing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Growing {
    /// If this fails, the replay is only never cleared away.
    fn drop(&mut self) {
        _ = OwnFiles::open(&self.folder).and_then(|own| own.adopt([&self.name]));
    }
}
