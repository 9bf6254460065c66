//! Notices saved files while a match is on.
//!
//! It reads them again a few times a second, which also sees the editors that save by renaming.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use crate::content::{Document, Script};
use crate::matches::Match;

const PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Watcher {
    waited: Duration,
    /// By the label of a bot's file: its broken version, so that it is tried only once.
    rejected: BTreeMap<String, Script>,
    /// By the label of a bot's file, or under the empty label for the mods and the arena.
    errors: BTreeMap<String, String>,
    /// The mods and the arena before the latest save.
    previous: Option<(Vec<Script>, Document)>,
    /// Those that loaded, and then failed in play.
    failed: Option<(Vec<Script>, Document)>,
}

impl Watcher {
    /// Why a saved file isn't in use.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.errors.values().map(String::as_str)
    }

    /// Reloads the bots that have changed, and says whether anything did.
    pub fn poll(&mut self, elapsed: Duration, game: &mut Match) -> bool {
        self.waited += elapsed;
        if self.waited < PERIOD {
            return false;
        }
        self.waited = Duration::ZERO;
        let mut scripts = BTreeMap::<String, (Script, Vec<Seat>)>::new();
        for (seat, script) in game.plan().bots().filter(|(_, script)| script.main.path.is_some()) {
            scripts
                .entry(script.main.label.clone())
                .or_insert_with(|| (script.clone(), Vec::new()))
                .1
                .push(seat);
        }
        let (errors_before, mut reloaded) = (self.errors.clone(), false);
        for (label, (in_use, seats)) in scripts {
            let outcome = match in_use.reread() {
                Ok(saved) if saved == in_use => Ok(()),
                Ok(saved)
                    if self.rejected.get(&label) == Some(&saved) && self.errors.contains_key(&label) =>
                {
                    continue;
                }
                Ok(saved) => {
                    reloaded = true;
                    let outcome = seats.iter().try_for_each(|&seat| game.reload_bot(seat, &saved));
                    outcome.inspect_err(|_| _ = self.rejected.insert(label.clone(), saved))
                }
                Err(error) => Err(error),
            };
            self.note(label, outcome);
        }
        reloaded || self.errors != errors_before
    }

    /// Starts a round with the mods and the arena as they are now saved, or else as they were.
    pub fn start_round(&mut self, game: &mut Match) -> Result<()> {
        let in_use = (game.plan().mods.clone(), game.plan().arena.clone());
        let mods: Result<Vec<_>> = in_use.0.iter().map(Script::reread).collect();
        let outcome = match mods.and_then(|mods| Ok((mods, in_use.1.reread()?))) {
            Ok(saved) if self.failed.as_ref() == Some(&saved) => return game.start_round(),
            Ok(saved) if saved == in_use => Ok(game.start_round()?),
            saved => {
                let started = saved.and_then(|(mods, arena)| game.start_round_with(mods, arena));
                started.map(|()| self.previous = Some(in_use))
            }
        };
        if outcome.is_err() {
            game.start_round()?;
        }
        self.note(String::new(), outcome);
        Ok(())
    }

    /// Answers a failure in play by starting the round again with the mods as they were before
    /// the latest save. With no save to blame, the failure stands.
    pub fn recover(&mut self, game: &mut Match, failure: anyhow::Error) -> Result<()> {
        let Some((mods, arena)) = self.previous.take() else { return Err(failure) };
        self.failed = Some((game.plan().mods.clone(), game.plan().arena.clone()));
        self.note(String::new(), Err(failure));
        game.start_round_with(mods, arena)
    }

    fn note(&mut self, label: String, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.errors.remove(&label),
            Err(error) => self.errors.insert(label, format!("{error:#} (the last good version plays on)")),
        };
    }
}
