//! From what a user asked for, by flags and a match file, to a [`Plan`].

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::loader::Loader;
use super::match_file::MatchFile;
use super::plan::{Plan, SCORING};
use super::playable::Playable;
use super::seating::{self, SeatRequest};
use super::seeds::random_seed;
use crate::content::{Document, Kind, Script};
use crate::plugin::Plugin;
use crate::script::DEFAULT_BUDGET;

/// Each has a Lua state of its own.
const MOST_MODS: usize = 100;

/// Who the match is for, which decides the default table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// People at this keyboard.
    Window,
    /// Nobody: every seat is a bot's, a match file's human ones too, and one round is played unless more are asked for.
    Headless,
    /// People who will come over the network, so the table may start out short or empty.
    Remote,
}

/// Whatever is set here overrides the match file.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// With none, the game's default table.
    pub players: Vec<SeatRequest>,
    /// A name or a path.
    pub arena: Option<PathBuf>,
    /// Names or paths, after the match file's.
    pub mods: Vec<PathBuf>,
    /// A mod in place of the game's own scoring.
    pub scoring: Option<PathBuf>,
    /// Rules, and mods' options as `MOD.OPTION`.
    pub settings: Vec<(String, Value)>,
    /// With none, one is drawn.
    pub seed: Option<u64>,
    /// See [`Plan::rounds`].
    pub rounds: Option<u32>,
    /// See [`Plan::ticks`].
    pub ticks: Option<u64>,
    /// See [`Plan::budget`].
    pub budget: Option<u64>,
}

impl Request {
    /// A match of a game, or of what a file describes.
    pub fn plan(
        &self,
        playable: impl Into<Playable>,
        audience: Audience,
        loader: &dyn Loader,
    ) -> Result<Plan> {
        let Playable { game: plugin, file } = playable.into();
        let plan =
            Sources { request: self, file: &file, base: file.folder(), plugin, loader }.plan(audience)?;
        Ok(Plan { file, ..plan })
    }
}

struct Sources<'a> {
    request: &'a Request,
    file: &'a MatchFile,
    /// What the file's paths are relative to.
    base: &'a Path,
    plugin: Arc<Plugin>,
    loader: &'a dyn Loader,
}

impl Sources<'_> {
    fn plan(&self, audience: Audience) -> Result<Plan> {
        let (request, file) = (self.request, self.file);
        let rounds = request.rounds.or(file.rounds.map(Into::into));
        let seed = request.seed.or(file.seed).unwrap_or_else(|| random_seed(self.plugin.system()));
        let mut plan = Plan {
            arena: self.arena()?,
            mods: self.mods()?,
            rounds: rounds.or((audience == Audience::Headless).then_some(1)),
            ticks: request.ticks,
            budget: request.budget.unwrap_or(DEFAULT_BUDGET),
            ..Plan::bare(self.plugin.clone(), seed)
        };
        self.seat(&mut plan, audience)?;
        for (name, value) in file.rules.iter().flatten() {
            file.blame("rules", name, plan.set(name, value))?;
        }
        for (name, value) in &request.settings {
            plan.set(name, value).with_context(|| format!("--set {name}"))?;
        }
        Ok(plan)
    }

    /// Looks up what the flags name, or else what the file names under `key`.
    fn either<T>(
        &self,
        flag: &Option<PathBuf>,
        (key, written): (&str, &Option<String>),
        find: impl Fn(&Path, &Path) -> Result<T>,
    ) -> Result<Option<T>> {
        match (flag, written) {
            (Some(wanted), _) => find(wanted, Path::new("")).map(Some),
            (None, Some(wanted)) => self.file.blame(key, "", find(wanted.as_ref(), self.base)).map(Some),
            (None, None) => Ok(None),
        }
    }

    fn arena(&self) -> Result<Document> {
        let find = |wanted: &Path, base: &Path| {
            ensure!(!self.plugin.info.default_arena.is_empty(), "{} has no arenas", self.plugin.info.name);
            self.plugin.content.arena(wanted, base)
        };
        self.either(&self.request.arena, ("arena", &self.file.arena), find)?
            .map_or_else(|| self.plugin.default_arena(), Ok)
    }

    fn mods(&self) -> Result<Vec<Script>> {
        let (content, count) =
            (&self.plugin.content, self.file.mods.iter().flatten().count() + self.request.mods.len());
        ensure!(count <= MOST_MODS, "a match's limit is {MOST_MODS} mods, and this one has {count}");
        let find_scoring = |wanted: &Path, base: &Path| {
            content
                .script(Kind::Mod, wanted, base)
                .or_else(|error| content.game_script(&wanted.to_string_lossy())?.ok_or(error))
        };
        let mut scoring =
            match self.either(&self.request.scoring, ("scoring", &self.file.scoring), find_scoring)? {
                None => content.game_script(SCORING)?,
                chosen => chosen,
            };
        scoring.iter_mut().for_each(|script| script.name = SCORING.to_owned());
        let written = self.file.mods.iter().flatten();
        let written =
            written.map(|name| self.file.blame("mods", name, content.script(Kind::Mod, name, self.base)));
        let added = self.request.mods.iter().map(|name| content.script(Kind::Mod, name, Path::new("")));
        scoring.into_iter().map(Ok).chain(written).chain(added).collect()
    }

    fn seat(&self, plan: &mut Plan, audience: Audience) -> Result<()> {
        let written: Vec<_> = self.file.players.iter().flatten().map(|line| line.0.clone()).collect();
        let from_file = self.request.players.is_empty() && !written.is_empty();
        let has_stand_ins =
            from_file && audience == Audience::Headless && written.iter().any(SeatRequest::is_human);
        let mut requests = match from_file {
            true if has_stand_ins => self.file.table_of_bots(&self.plugin),
            // People take a mode's chairs as they come.
            true if audience == Audience::Remote && self.file.mode.is_some() => Vec::new(),
            true => written,
            false => self.request.players.clone(),
        };
        let is_default = requests.is_empty() && audience != Audience::Remote;
        if is_default {
            requests = SeatRequest::default_table(&self.plugin);
            if let (Some(first), Audience::Window) = (requests.first_mut(), audience) {
                first.give_to(SeatRequest::HUMAN, None);
            }
        }
        let base = if from_file && !has_stand_ins { self.base } else { Path::new("") };
        let blame = |word: &str, result: Result<()>| match (from_file, is_default) {
            (true, _) => self.file.blame("players", word, result),
            (_, true) => result.context("at the game's default table"),
            _ => result,
        };
        let least = if audience == Audience::Remote { 0 } else { self.plugin.info.min_seats };
        blame("", seating::check_size(&self.plugin, &requests, least))?;
        for request in &requests {
            if request.is_human() && audience == Audience::Headless {
                bail!("a human needs a window: use `cabinet play`, or seat only bots with -p");
            }
            blame(
                &request.who.to_string_lossy(),
                request.seat(&self.plugin, base, self.loader, &mut plan.seats),
            )?;
        }
        Ok(())
    }
}
