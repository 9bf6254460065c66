use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cabinet_engine::content;
use cabinet_engine::matches::{MatchFile, Request, SeatRequest};
use cabinet_engine::wording::counted;
use clap::Args;
use serde_json::Value;

use super::league::entrant;
use super::output::{say, say_json};
use super::setup::{Trust, player};
use crate::check::{self, Conditions, Verdict};
use crate::installation::CATALOGUE;
use cabinet_engine::plugin::is_game_path;
use cabinet_system::Native;
use cabinet_system::bot_files;
use cabinet_system::pack::{Pack, is_lua_game};
use cabinet_tournament::Submission;

#[derive(Args)]
#[command(after_help = "\
Examples:
  cabinet check cervi my.lua class/
  cabinet check bomberman ring.txt --mod hill --screenshot ring.png
  cabinet check party.zip
  cabinet check pong.lua
  cabinet check target/release/libcabinet_coins.so")]
pub struct Check {
    /// A game's name, Lua file, folder or library; a YAML match file; or a pack's folder or zip
    game: PathBuf,
    /// The game's bots, mods and arenas, or a class's folder or zip; with none, the game itself is checked
    files: Vec<PathBuf>,
    /// A seat at the trials' table, as for `run`; a bot that is checked takes the first of each side
    #[arg(short, long = "player", value_name = "[SIDE[.TEAM]=]WHO", value_parser = player())]
    players: Vec<SeatRequest>,
    /// Play each trial with this mod; repeatable
    #[arg(long = "mod", value_name = "NAME|FILE")]
    mods: Vec<PathBuf>,
    /// Set a rule, or a mod's option as MOD.OPTION; the value is YAML; repeatable
    #[arg(long = "set", value_name = "RULE=VALUE", value_parser = cabinet_engine::yaml::setting)]
    settings: Vec<(String, Value)>,
    /// Save the start of the trial as a PNG, which shows its arena
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// The instructions that a bot may spend on one think [default: 1000000]
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    /// Give the verdicts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    trust: Trust,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let (mods, settings, subject) = (self.mods.clone(), self.settings.clone(), self.game.as_path());
        let request = Request {
            players: self.players.clone(),
            mods,
            settings,
            budget: self.budget,
            ..Request::default()
        };
        let conditions = Conditions { request, screenshot: self.screenshot.clone() };
        let is_pack = Pack::is_one(subject)
            && !is_lua_game(subject)
            && (is_game_path(&self.game.to_string_lossy()) || CATALOGUE.find(&self.game).is_err());
        self.check_screenshot(is_pack)?;
        if is_pack || MatchFile::is_one(subject) {
            ensure!(self.files.is_empty(), "check a pack or a match file by itself");
        }
        if is_pack {
            return self.report(conditions.pack(subject, &CATALOGUE));
        }
        if MatchFile::is_one(subject) {
            let file = MatchFile::read(&Native, subject);
            file.iter().try_for_each(|file| self.trust.confirm(subject, file))?;
            return self.report([conditions.match_file(subject, file, &CATALOGUE)]);
        }
        ensure!(
            is_lua_game(subject)
                || !self.files.is_empty()
                || !content::is_meant_as_lua(subject) && !bot_files::is_python(subject),
            "name its game too: cabinet check GAME {}. A game of its own starts with info {{ ... }}",
            subject.display()
        );
        let playable = CATALOGUE.playable(&self.game)?;
        let has_flags = !self.players.is_empty()
            || !self.mods.is_empty()
            || !self.settings.is_empty()
            || self.screenshot.is_some()
            || self.budget.is_some();
        match &self.files[..] {
            [] if has_flags || playable.is_mode() => {
                self.report([conditions.table(&playable, &playable.name())])
            }
            [] => {
                let own = || conditions.game_folder(&playable.game, subject, &CATALOGUE);
                self.report(check::conformance(&playable.game)?.chain(std::iter::once_with(own).flatten()))
            }
            [path] if Pack::is_zipped(path) => self.report(conditions.pack(path, &CATALOGUE)),
            files => {
                let submissions = files.iter().map(|path| submissions(path)).collect::<Result<Vec<_>>>()?;
                self.report(conditions.files(&playable, submissions.concat()))
            }
        }
    }

    fn check_screenshot(&self, is_pack: bool) -> Result<()> {
        let Some(picture) = &self.screenshot else { return Ok(()) };
        ensure!(!is_pack && self.files.len() <= 1, "--screenshot shows one arena, so check one file with it");
        let is_png = picture.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        ensure!(
            is_png || !picture.exists(),
            "{} is no PNG file, and would be overwritten",
            picture.display()
        );
        Ok(())
    }

    fn report(&self, pending: impl IntoIterator<Item = Verdict>) -> Result<()> {
        let mut verdicts = Vec::new();
        for verdict in pending {
            if !self.json {
                show(&verdict)?;
            }
            verdicts.push(verdict);
        }
        if self.json {
            say_json(&verdicts)?;
        }
        let failed = verdicts.iter().filter(|verdict| !verdict.ok).count();
        ensure!(failed == 0, "{failed} of {} failed", counted(verdicts.len(), "check"));
        Ok(())
    }
}

fn show(verdict: &Verdict) -> Result<()> {
    say(format_args!(
        "{:6} {}: {}",
        if verdict.ok { "ok" } else { "FAILED" },
        verdict.subject,
        verdict.summary
    ))?;
    verdict
        .problems
        .iter()
        .try_for_each(|problem| say(format_args!("       {}", problem.replace('\n', "\n       "))))?;
    verdict.warnings.iter().try_for_each(|warning| say(format_args!("       warning: {warning}")))
}

/// A bot may be followed by `,set.OPTION=VALUE`.
fn submissions(typed: &Path) -> Result<Vec<Submission>> {
    let named = entrant(typed.into()).ok().filter(|it| !it.set.is_empty());
    let mut all = Submission::read_all(named.as_ref().map_or(typed, |it| &it.who))?;
    for (bot, named) in all.iter_mut().flat_map(|it| &mut it.bot).zip(named.iter().cycle()) {
        bot.set.clone_from(&named.set);
    }
    Ok(all)
}
