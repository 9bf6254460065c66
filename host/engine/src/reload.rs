//! Notices saved files, and new builds of the game, while a match is on.
//!
//! It reads the bots again a few times a second, which also sees the editors that save by renaming.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cabinet_sdk::Seat;

use crate::bot::BotSource;
use crate::matches::{Loader, Match, Phase, Plan, SeatedBot};
use crate::plugin::{Plugin, Source};

const PERIOD: Duration = Duration::from_millis(200);
const MOST_VERSIONS: usize = 16;
const LIBRARY: &str = "the library";
const FILES: &str = "the build, the mods and the arena";

/// Each brings one part of a plan up to date, given the newest build.
type Update = fn(Plan, &Arc<Plugin>) -> Result<Plan>;
const UPDATES: [Update; 3] = [
    |plan, build| plan.on(build.clone()),
    |plan, _| {
        let mods = plan.mods.iter().map(|it| plan.plugin.content.reread(it)).collect::<Result<_>>()?;
        Ok(Plan { mods, ..plan })
    },
    |plan, _| Ok(Plan { arena: plan.arena.reread(plan.plugin.system())?.checked()?, ..plan }),
];

type Starting = (Arc<dyn BotSource>, Vec<SeatedBot>);

/// Keeps a match up to date with its files. A broken one leaves its last good version playing.
pub struct HotReload {
    loader: &'static dyn Loader,
    waited: Duration,
    /// By the label of a bot's file: its broken version, so that it is tried only once.
    rejected: BTreeMap<String, Arc<dyn BotSource>>,
    /// By the same label: a program's new version, which is getting ready while the old one plays on.
    starting: BTreeMap<String, Starting>,
    /// By the label of a bot's file, or by what else is at fault.
    errors: BTreeMap<String, String>,
    /// The plans before the latest changes, the newest last.
    earlier: Vec<Plan>,
    /// The files as they were saved when a round last started.
    tried: Option<Plan>,
    /// Whether those started, and then failed in play.
    has_failed: bool,
    /// Whether the plan in use has failed too, and so is none to go back to.
    is_broken: bool,
    /// Whether no version works, so that there is no round until the next is saved.
    is_waiting: bool,
    /// The newest build of the game that loads.
    latest_build: Option<Arc<Plugin>>,
}

impl HotReload {
    /// The loader is asked for new builds.
    pub fn new(loader: &'static dyn Loader) -> Self {
        Self {
            loader,
            waited: Duration::ZERO,
            rejected: BTreeMap::new(),
            starting: BTreeMap::new(),
            errors: BTreeMap::new(),
            earlier: Vec::new(),
            tried: None,
            has_failed: false,
            is_broken: false,
            is_waiting: false,
            latest_build: None,
        }
    }

    /// Why a saved file isn't in use.
    pub fn errors(&self) -> impl Iterator<Item = &str> {
        self.errors.values().map(String::as_str)
    }

    /// Whether the match has failed, and waits for a fix to be saved.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// Reloads the bots that have changed, and says whether anything did.
    pub fn poll(&mut self, elapsed: Duration, match_: &mut Match) -> bool {
        self.waited += elapsed;
        if self.waited < PERIOD {
            return false;
        }
        self.waited = Duration::ZERO;
        let mut bots = BTreeMap::<String, (Arc<dyn BotSource>, Vec<Seat>)>::new();
        for (seat, source) in match_.plan().bots().filter(|(_, source)| source.main().path.is_some()) {
            let set = source.options().into_iter().map(|(name, value)| format!(",set.{name}={value}"));
            bots.entry(source.main().label.clone() + &String::from_iter(set))
                .or_insert_with(|| (source.clone(), Vec::new()))
                .1
                .push(seat);
        }
        let (errors_before, mut reloaded) = (self.errors.clone(), false);
        let mut starting = std::mem::take(&mut self.starting);
        for (label, (in_use, seats)) in bots {
            let outcome = match in_use.reread(&match_.plan().plugin.content) {
                Ok(saved) if *saved == *in_use => Ok(()),
                Ok(saved)
                    if self.rejected.get(&label) == Some(&saved) && self.errors.contains_key(&label) =>
                {
                    continue;
                }
                Ok(saved) => match take_up(match_, &saved, &seats, starting.remove(&label)) {
                    Ok(Some(bots)) => {
                        self.starting.insert(label, (saved, bots));
                        continue;
                    }
                    outcome => {
                        reloaded = true;
                        outcome.map(drop).inspect_err(|_| _ = self.rejected.insert(label.clone(), saved))
                    }
                },
                Err(error) => Err(error),
            };
            self.note(&label, outcome);
        }
        if [LIBRARY, FILES].iter().any(|label| self.errors.contains_key(*label))
            && self.saved(match_.plan()).is_ok_and(|saved| !self.was_tried(&saved))
        {
            self.errors.remove(FILES);
            self.is_waiting = false;
        }
        reloaded || self.errors != errors_before
    }

    /// Starts a round with the game, the mods and the arena as they now are, or else as they were.
    pub fn start_round(&mut self, match_: &mut Match) -> Result<()> {
        let before = match_.plan().clone();
        match self.saved(&before) {
            Ok(saved) if self.has_failed && self.was_tried(&saved) => {}
            Ok(saved) if is_same(&saved, &before) => {
                (self.tried, self.has_failed) = (Some(saved), false);
                self.note(FILES, Ok(()));
            }
            saved => {
                (self.tried, self.has_failed) = (saved.as_ref().ok().cloned(), false);
                // Changes may need each other. If they fail together, a broken one holds no other back.
                let (started, build) =
                    (saved.and_then(|plan| match_.start_round_with(plan)), self.newest_build(&before.plugin));
                for update in UPDATES.iter().filter(|_| started.is_err()) {
                    let alone = update(match_.plan().clone(), &build)
                        .ok()
                        .filter(|plan| !is_same(plan, match_.plan()));
                    _ = alone.map(|plan| match_.start_round_with(plan));
                }
                self.note(FILES, started);
            }
        }
        if !is_same(match_.plan(), &before) && !std::mem::take(&mut self.is_broken) {
            self.earlier.push(before);
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_VERSIONS));
        }
        if match_.phase() == Phase::Between { match_.start_round() } else { Ok(()) }
    }

    /// Answers a failure in play by starting the round again as things were before the latest change. With no
    /// change to blame, it waits for one, unless there is no file to mend or nobody to do it.
    pub fn recover(&mut self, match_: &mut Match, failure: anyhow::Error) -> Result<()> {
        self.has_failed = true;
        if let Some(Plan { plugin, mods, arena, .. }) = self.earlier.pop() {
            self.note(FILES, Err(failure));
            return match_.start_round_with(Plan { mods, arena, ..match_.plan().on(plugin)? });
        }
        let plan = match_.plan();
        let is_own_game =
            plan.plugin.game.files().is_some() && matches!(plan.plugin.source, Source::File { .. });
        let has_script = is_own_game || plan.mods.iter().any(|it| it.main.path.is_some());
        if !has_script || plan.rounds.is_some() || plan.ticks.is_some() {
            return Err(failure);
        }
        self.errors.insert(FILES.to_owned(), format!("{failure:#}"));
        (self.is_waiting, self.is_broken) = (true, true);
        match_.clear_round();
        Ok(())
    }

    fn saved(&mut self, plan: &Plan) -> Result<Plan> {
        let build = self.newest_build(&plan.plugin);
        UPDATES.iter().try_fold(plan.clone(), |plan, update| update(plan, &build))
    }

    fn was_tried(&self, saved: &Plan) -> bool {
        self.tried.as_ref().is_some_and(|tried| is_same(saved, tried))
    }

    fn newest_build(&mut self, in_use: &Arc<Plugin>) -> Arc<Plugin> {
        let newest = self.latest_build.get_or_insert_with(|| in_use.clone());
        let loaded =
            self.loader.rebuilt(newest).map(|rebuilt| *newest = rebuilt.unwrap_or_else(|| newest.clone()));
        let newest = newest.clone();
        self.note(LIBRARY, loaded);
        newest
    }

    /// Keeps or clears an error under a label of the caller's own.
    pub fn note(&mut self, label: &str, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.errors.remove(label),
            Err(error) => {
                self.errors.insert(label.to_owned(), format!("{error:#} (the last good version plays on)"))
            }
        };
    }
}

/// Gives these seats to a saved bot, or hands back its bots if they aren't ready yet.
fn take_up(
    match_: &mut Match,
    saved: &Arc<dyn BotSource>,
    seats: &[Seat],
    earlier: Option<Starting>,
) -> Result<Option<Vec<SeatedBot>>> {
    let mut bots = match earlier {
        Some((source, bots)) if *source == **saved && bots.iter().map(|bot| &bot.seat).eq(seats) => bots,
        _ => seats.iter().map(|&seat| match_.start_bot(seat, &**saved)).collect::<Result<_>>()?,
    };
    if bots.iter_mut().any(|seated| seated.bot.is_busy(Duration::ZERO)) {
        return Ok(Some(bots));
    }
    bots.iter_mut().try_for_each(|seated| seated.bot.finish())?;
    bots.into_iter().try_for_each(|bot| match_.replace_bot(bot, saved))?;
    Ok(None)
}

fn is_same(one: &Plan, other: &Plan) -> bool {
    one.plugin.is_same_build(&other.plugin) && one.mods == other.mods && one.arena == other.arena
}
