//! The flags that every way of playing shares.

use std::io::{IsTerminal, Write, stderr, stdin};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::matches::{Audience, Match, MatchFile, Plan, Playable, Request, SeatRequest};
use cabinet_engine::plugin::{Plugin, is_game_path};
use cabinet_engine::wording::one_line;
use cabinet_engine::{options, yaml};
use cabinet_sdk::{Look, Stage};
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Args, value_parser};
use serde_json::Value;

use crate::installation::CATALOGUE;
use cabinet_room::controls::Controls;
use cabinet_system::Native;
use cabinet_system::files::output;
use cabinet_system::files::save_png;
use cabinet_tournament::TypedSetup;

pub const BUDGETS: RangeInclusive<u64> = 1_000..=1_000_000_000_000;

#[derive(Args, Clone)]
pub struct Setup {
    /// A game's name, Lua file, folder or library; a mode's name; or a YAML match file
    #[arg(value_parser = OsStringValueParser::new().map(PathBuf::from))]
    pub game: PathBuf,
    /// One seat: `human`, or a bot's name, file or folder, then any of ,name= ,team= ,keys= ,count= ,set.OPTION=
    #[arg(short, long = "player", value_name = "[SIDE[.TEAM]=]WHO", value_parser = player())]
    pub players: Vec<SeatRequest>,
    /// The arena
    #[arg(long, value_name = "NAME|FILE")]
    arena: Option<PathBuf>,
    /// Add a mod; repeatable
    #[arg(long = "mod", value_name = "NAME|FILE")]
    mods: Vec<PathBuf>,
    /// Use this in place of the game's own scoring
    #[arg(long, value_name = "NAME|FILE")]
    scoring: Option<PathBuf>,
    /// Use this in place of the game's own controls.lua
    #[arg(long, value_name = "FILE")]
    pub controls: Option<PathBuf>,
    /// Set a rule, or a mod's option as MOD.OPTION; the value is YAML; repeatable
    #[arg(long = "set", value_name = "RULE=VALUE", value_parser = yaml::setting)]
    settings: Vec<(String, Value)>,
    /// The source of all chance [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play exactly N rounds, whatever scoring says
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    rounds: Option<u32>,
    /// Stop after N ticks in all
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The instructions that a bot may spend on one think [default: 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(BUDGETS))]
    budget: Option<u64>,
    #[command(flatten)]
    trust: Trust,
}

impl Setup {
    pub fn request(&self) -> Request {
        let Self {
            game: _,
            controls: _,
            trust: _,
            players,
            arena,
            mods,
            scoring,
            settings,
            seed,
            rounds,
            ticks,
            budget,
        } = self.clone();
        Request { players, arena, mods, scoring, settings, seed, rounds, ticks, budget }
    }

    /// The game and the flags, but for the players, the keys and the seed, as they would be typed again.
    pub fn as_typed(&self) -> TypedSetup {
        let (mut typed, mut flags) = (TypedSetup::default(), Vec::new());
        typed.add_path(&self.game);
        if MatchFile::is_one(&self.game)
            && let Ok(file) = MatchFile::read(&Native, &self.game)
        {
            let of_pack = file.pack_folders(&Native).into_iter().filter(|_| self.game.iter().count() > 1);
            let paths = file.parts().filter(|part| is_game_path(&part.to_string_lossy()));
            let files = paths.chain(of_pack).filter(|part| self.game.with_file_name(part).exists());
            typed.handouts.extend(files.map(|part| part.display().to_string()));
        }
        for (flag, paths) in [
            ("--arena", self.arena.as_slice()),
            ("--mod", &self.mods),
            ("--scoring", self.scoring.as_slice()),
        ] {
            for path in paths {
                typed.words.push(flag.to_owned());
                typed.add_path(path);
            }
        }
        for (name, value) in &self.settings {
            flags.push(("--set", format!("{name}={}", options::as_typed(value))));
        }
        let numbers =
            [("--rounds", self.rounds.map(u64::from)), ("--ticks", self.ticks), ("--budget", self.budget)];
        flags.extend(numbers.into_iter().filter_map(|(flag, number)| Some((flag, number?.to_string()))));
        typed.words.extend(flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]));
        typed
    }

    pub fn plan(&self, audience: Audience) -> Result<Plan> {
        self.plan_from(&self.request(), audience)
    }

    pub fn plan_from(&self, request: &Request, audience: Audience) -> Result<Plan> {
        if !MatchFile::is_one(&self.game) {
            return request.plan(CATALOGUE.playable(&self.game)?, audience, &*CATALOGUE);
        }
        let file = MatchFile::read(&Native, &self.game)?;
        self.trust.confirm(&self.game, &file)?;
        request.plan(Playable::of_file(file, |game| CATALOGUE.find(game))?, audience, &*CATALOGUE)
    }

    /// Whether no flag is given that only a certain game could make sense of.
    pub fn is_for_any_game(&self) -> bool {
        let has_lists = !(self.players.is_empty() && self.mods.is_empty() && self.settings.is_empty());
        let has_files = self.arena.is_some() || self.scoring.is_some() || self.controls.is_some();
        !has_lists && !has_files && !self.trust.trust_library && self.ticks.is_none() && self.budget.is_none()
    }

    pub fn controls(&self, plugin: &Plugin) -> Result<Controls> {
        Controls::load(plugin, self.controls.as_deref())
    }

    /// For a match with no keyboard, which still tells of a controls file that `play` would refuse.
    pub fn check_controls(&self, plugin: &Plugin) -> Result<()> {
        self.controls.iter().try_for_each(|_| self.controls(plugin).map(drop))
    }
}

/// What to keep of a match.
#[derive(Args)]
pub struct Outputs {
    /// Write a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Write a line of JSON after each tick
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the points that scripts plot, as CSV
    #[arg(long, value_name = "FILE")]
    plots: Option<PathBuf>,
    /// Save the last frame as a PNG
    #[arg(long, value_name = "FILE")]
    pub screenshot: Option<PathBuf>,
    /// Give the result as JSON
    #[arg(long)]
    pub json: bool,
}

impl Outputs {
    pub fn has_files(&self) -> bool {
        self.files().next().is_some()
    }

    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.record, &self.trace, &self.plots, &self.screenshot].into_iter().flatten()
    }

    pub fn start(&self, plan: Plan, setup: &Setup) -> Result<Match> {
        for output in self.files() {
            ensure!(
                self.files().filter(|it| *it == output).count() == 1,
                "{} is named for two outputs",
                output.display()
            );
            let Ok(existing) = output.canonicalize() else { continue };
            let mut inputs = plan.files().chain([setup.game.as_path()]).chain(setup.controls.as_deref());
            let is_input = inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
            ensure!(
                !is_input,
                "{} is one of this match's own files, and would be overwritten",
                output.display()
            );
        }
        let mut match_ = Match::new(plan)?;
        self.record.as_ref().map_or(Ok(()), |path| match_.record_to(output(path)?))?;
        self.trace.as_ref().map_or(Ok(()), |path| output(path).map(|file| match_.trace_to(file)))?;
        self.plots.as_ref().map_or(Ok(()), |path| output(path).map(|file| match_.plot_to(file)))?;
        Ok(match_)
    }

    /// Saves the game's own picture, for a match with no window, if a screenshot was asked for.
    pub fn save_picture(&self, match_: &Match) -> Result<()> {
        match &self.screenshot {
            Some(path) => save_png(&match_.state().picture(Stage::MAX_SIDE, Look::SPECTATOR)?, path),
            None => Ok(()),
        }
    }
}

#[derive(Args, Clone, Copy)]
pub struct Trust {
    /// Load the native code that a match file names, without asking
    #[arg(long)]
    trust_library: bool,
}

impl Trust {
    /// A match file looks harmless, and may have come from anybody.
    pub fn confirm(self, path: &Path, file: &MatchFile) -> Result<()> {
        let Some(library) = file.library().filter(|_| !self.trust_library) else { return Ok(()) };
        let library = one_line(&library.to_string_lossy(), 1000);
        let danger =
            format!("{} loads native code, which can do all that you can: {library}", path.display());
        ensure!(
            stdin().is_terminal() && stderr().is_terminal(),
            "{danger}; if you trust it, add --trust-library"
        );
        let mut answer = String::new();
        write!(stderr(), "{danger}\nLoad it? [y/N] ")?;
        stdin().read_line(&mut answer)?;
        ensure!(matches!(&*answer.trim().to_lowercase(), "y" | "yes"), "{library} was not loaded");
        Ok(())
    }
}

pub fn player() -> impl TypedValueParser<Value = SeatRequest> {
    OsStringValueParser::new()
        .try_map(|text| SeatRequest::parse(&text).map(|it| SeatRequest { is_named: true, ..it }))
}
