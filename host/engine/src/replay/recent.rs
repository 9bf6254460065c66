use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::matches::Match;

const KEPT: usize = 20;
const PREFIX: &str = "match-";
const EXTENSION: &str = ".replay";

/// The folder that keeps the latest matches.
#[derive(Clone, Debug)]
pub struct RecentReplays(pub PathBuf);

impl RecentReplays {
    /// Has a match that is yet to start recorded here, clears away the oldest, and gives the file.
    pub fn record(&self, match_: &mut Match) -> Result<PathBuf> {
        let failure = || format!("cannot keep a replay in {}", self.0.display());
        std::fs::create_dir_all(&self.0).with_context(failure)?;
        // Only names of this form are ever deleted, so renaming a replay keeps it.
        let made_at = |name: &str| name.strip_suffix(EXTENSION)?.strip_prefix(PREFIX)?.parse::<u128>().ok();
        let entries = self.0.read_dir().with_context(failure)?.flatten();
        let mut kept: Vec<_> =
            entries.filter_map(|entry| Some((made_at(entry.file_name().to_str()?)?, entry.path()))).collect();
        kept.sort();
        let now = SystemTime::UNIX_EPOCH
            .elapsed()?
            .as_millis()
            .max(kept.last().map_or(0, |(latest, _)| latest + 1));
        let file = self.0.join(format!("{PREFIX}{now}{EXTENSION}"));
        match_.record_to(&file)?;
        kept.iter()
            .rev()
            .skip(KEPT - 1)
            .try_for_each(|(_, path)| std::fs::remove_file(path).with_context(failure))?;
        Ok(file)
    }
}
