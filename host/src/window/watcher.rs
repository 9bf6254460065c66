//! Notices saved files while a match is on.
//!
//! It reads them again a few times a second, which also sees the editors that save by renaming.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use crate::content::Script;
use crate::matches::Match;

const PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct Watcher {
    waited: Duration,
    /// By the label of a bot's file: its broken version, so that it is tried only once.
    rejected: BTreeMap<String, Script>,
    /// By the label of a bot's file, or under the empty label for the mods and the arena.
    errors: BTreeMap<String, String>,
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
        let plan = game.plan();
        let saved = plan
            .mods
            .iter()
            .map(Script::reread)
            .collect::<Result<Vec<_>>>()
            .and_then(|mods| Ok((mods, plan.arena.reread()?)));
        let outcome = match saved {
            Ok((mods, arena)) if mods == plan.mods && arena == plan.arena => Ok(game.start_round()?),
            saved => saved.and_then(|(mods, arena)| game.start_round_with(mods, arena)),
        };
        if outcome.is_err() {
            game.start_round()?;
        }
        self.note(String::new(), outcome);
        Ok(())
    }

    fn note(&mut self, label: String, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.errors.remove(&label),
            Err(error) => self.errors.insert(label, format!("{error:#} (the last good version plays on)")),
        };
    }
}
