//! Plays the matches that a folder lacks, for a league, a class, a sweep or a tuning.

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use indicatif::ProgressBar;

use crate::folder::Folder;
use crate::manifest::Results;
use crate::schedule::Fixture;
use crate::series::Series;
use crate::{Tournament, logs};

pub struct Runner<'a> {
    pub tournament: &'a Tournament,
    pub series: Series,
    pub folder: Option<&'a Folder>,
    pub keeps_replays: bool,
    pub progress: ProgressBar,
}

impl Runner<'_> {
    /// Each result is on disk as soon as it is known.
    pub fn play(&self, due: &[Fixture], results: &mut Results) -> Result<()> {
        let (Self { tournament, series, folder, .. }, outcomes) =
            (self, Mutex::new(results.of_mut(self.series)));
        let played = tournament.workers.map(due, &self.progress, |fixture| {
            let play = |replay: Option<&Path>| tournament.play_fixture(fixture, replay);
            let outcome = match folder.filter(|_| self.keeps_replays) {
                Some(folder) => folder.own.put(series.replay(fixture.number), |draft| play(Some(draft)))?,
                None => play(None)?,
            };
            let mut outcomes = outcomes.lock().expect("no job panics with the results in hand");
            folder.iter().try_for_each(|folder| logs::append(&folder.own, *series, &outcome))?;
            outcomes.insert(outcome.number, outcome);
            Ok(())
        });
        played.map(drop)
    }
}
