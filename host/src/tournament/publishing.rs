//! What is written for people to read, once the matches are played.

use std::path::PathBuf;

use anyhow::Result;
use cabinet_engine::content::replace;

use super::folder::{self, Folder, STANDINGS};
pub use super::folder::{GRADES, PAGES, REPORT};
use super::grades::Grades;
use super::manifest::Results;
use super::outcome::replay_name;
use super::standings::Standings;
use super::workers::Workers;
use super::{Out, feedback, report};

/// A shard's share of the matches gives nobody a grade.
pub fn publish(folder: Folder, results: &Results, workers: &Workers) -> Result<()> {
    let path = &std::path::absolute(&folder.path)?;
    if !results.manifest.is_graded() {
        let standings = Standings::new(results);
        replace(&path.join(STANDINGS), standings.csv()?)?;
        replace(&path.join(REPORT), report::render(results, &standings, path)?)?;
    } else if results.outcomes.len() == results.manifest.matches {
        let grades = Grades::new(results);
        feedback::write_pages(results, &grades, path, workers)?;
        replace(&path.join(GRADES), grades.csv()?)?;
    }
    folder.close(results)
}

/// The shards of one tournament as a whole, which is also written to `out` as one run would have.
pub fn merge(shards: &[PathBuf], out: Option<Out<'_>>) -> Result<Results> {
    let mut results = folder::read_all(shards)?;
    let Some(out) = out else { return Ok(results) };
    let folder = Folder::open(out.path, &mut results, out.may_update.then_some(&[]))?;
    for &number in results.outcomes.keys() {
        let mut sources = shards.iter().map(|shard| shard.join(replay_name(number)));
        if let Some(source) = sources.find(|source| source.exists()) {
            folder::copy_replay(&source, &folder.replay(number))?;
        }
    }
    publish(folder, &results, &Workers::new(None)?)?;
    Ok(results)
}
