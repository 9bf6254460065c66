//! Notices saved files while a match is on.
//!
//! It reads them again a few times a second, which also sees the editors that save by renaming.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use crate::content::Script;
use crate::matches::{Match, Phase};

const PERIOD: Duration = Duration::from_millis(200);
const MODS: &str = "the mods";
const ARENA: &str = "the arena";

#[derive(Default)]
pub struct Watcher {
    waited: Duration,
    /// By the label of a bot's file: its broken version, so that it is tried only once.
    rejected: BTreeMap<String, Script>,
    /// By the label of a bot's file, or under [`MODS`] or [`ARENA`].
    errors: BTreeMap<String, String>,
    /// The mods before the latest save.
    previous: Option<Vec<Script>>,
    /// Those that loaded, and then failed in play.
    failed: Option<Vec<Script>>,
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

    /// Starts a round with the mods and the arena as they are now saved, or else as they were.
    pub fn start_round(&mut self, game: &mut Match) -> Result<()> {
        let (mods, arena) = (game.plan().mods.clone(), game.plan().arena.clone());
        let saved_mods = mods.iter().map(Script::reread).collect::<Result<Vec<_>>>();
        // Each is tried alone, so that one broken file holds no other back.
        match saved_mods {
            Ok(saved) if self.failed.as_ref() == Some(&saved) => {}
            Ok(saved) if saved == mods => self.note(MODS, Ok(())),
            saved => {
                let started = saved.and_then(|saved| game.start_round_with(saved, arena.clone()));
                let remembered = started.map(|()| self.previous = Some(mods));
                self.note(MODS, remembered);
            }
        }
        let outcome = match arena.reread() {
            Ok(saved) if saved == arena => Ok(()),
            saved => saved.and_then(|saved| game.start_round_with(game.plan().mods.clone(), saved)),
        };
        let is_started = outcome.is_ok() && game.phase() == Phase::Playing;
        self.note(ARENA, outcome);
        if is_started { Ok(()) } else { game.start_round() }
    }

    /// Answers a failure in play by starting the round again with the mods as they were before
    /// the latest save. With no save to blame, the failure stands.
    pub fn recover(&mut self, game: &mut Match, failure: anyhow::Error) -> Result<()> {
        let Some(mods) = self.previous.take() else { return Err(failure) };
        self.failed = Some(game.plan().mods.clone());
        self.note(MODS, Err(failure));
        game.start_round_with(mods, game.plan().arena.clone())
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
