//! Notices saved files, and new builds of the game, while a match is on.
//!
//! It reads them again a few times a second, which also sees the editors that save by renaming.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use crate::content::Script;
use crate::matches::{Match, Phase, Plan};
use crate::plugin::Plugin;

const PERIOD: Duration = Duration::from_millis(200);
const LIBRARY: &str = "the library";
const GAME: &str = "the game";
const MODS: &str = "the mods";
const ARENA: &str = "the arena";

#[derive(Default)]
pub struct Watcher {
    waited: Duration,
    /// By the label of a bot's file: its broken version, so that it is tried only once.
    rejected: BTreeMap<String, Script>,
    /// By the label of a bot's file, or under one of the constants above.
    errors: BTreeMap<String, String>,
    /// What was changed last, and the game and the mods as they were before.
    previous: Option<(&'static str, Arc<Plugin>, Vec<Script>)>,
    /// The mods that loaded, and then failed in play.
    failed: Option<Vec<Script>>,
    /// The newest build of the game that loaded, so that each is tried only once.
    latest_build: Option<Arc<Plugin>>,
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
            self.note(&label, outcome);
        }
        reloaded || self.errors != errors_before
    }

    /// Starts a round with the game, the mods and the arena as they now are, or else as they were.
    /// Each is tried alone, so that one broken file holds no other back.
    pub fn start_round(&mut self, game: &mut Match) -> Result<()> {
        match self.latest_build.as_ref().unwrap_or(&game.plan().plugin).rebuilt() {
            Ok(rebuilt) => {
                self.note(LIBRARY, Ok(()));
                if let Some(build) = rebuilt {
                    self.latest_build = Some(build.clone());
                    self.try_revision(GAME, game.plan().on(build), game);
                }
            }
            Err(error) => self.note(LIBRARY, Err(error)),
        }
        match game.plan().mods.iter().map(Script::reread).collect::<Result<Vec<_>>>() {
            Ok(saved) if self.failed.as_ref() == Some(&saved) => {}
            Ok(saved) if saved == game.plan().mods => self.note(MODS, Ok(())),
            saved => self.try_revision(MODS, saved.map(|mods| Plan { mods, ..game.plan().clone() }), game),
        }
        match game.plan().arena.reread() {
            Ok(saved) if saved == game.plan().arena => self.note(ARENA, Ok(())),
            saved => self.try_revision(ARENA, saved.map(|arena| Plan { arena, ..game.plan().clone() }), game),
        }
        if game.phase() == Phase::Between { game.start_round() } else { Ok(()) }
    }

    /// Answers a failure in play by starting the round again with the game and the mods as they
    /// were before the latest change. With no change to blame, the failure stands.
    pub fn recover(&mut self, game: &mut Match, failure: anyhow::Error) -> Result<()> {
        let Some((label, plugin, mods)) = self.previous.take() else { return Err(failure) };
        self.failed = (label == MODS).then(|| game.plan().mods.clone());
        self.note(label, Err(failure));
        game.start_round_with(Plan { mods, ..game.plan().on(plugin)? })
    }

    fn try_revision(&mut self, label: &'static str, revised: Result<Plan>, game: &mut Match) {
        let before = (label, game.plan().plugin.clone(), game.plan().mods.clone());
        let started = revised.and_then(|plan| game.start_round_with(plan));
        if started.is_ok() && label != ARENA {
            self.previous = Some(before);
        }
        self.note(label, started);
    }

    fn note(&mut self, label: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.errors.remove(label),
            Err(error) => {
                self.errors.insert(label.to_owned(), format!("{error:#} (the last good version plays on)"))
            }
        };
    }
}
