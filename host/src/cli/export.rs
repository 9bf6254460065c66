//! `cabinet export`: one page to send.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cabinet_engine::content::Kind;
use cabinet_engine::journal::SIGNATURE;
use cabinet_engine::matches::{Audience, Match, Parcel};
use cabinet_engine::plugin::Plugin;
use cabinet_engine::replay::verify;
use cabinet_room::controls::Controls;
use cabinet_system::stderr::warn;
use clap::Args;
use serde_json::{Value, json};

use super::output::say;
use super::replay::{locate, moment, open};
use super::setup::Setup;
use crate::web_engine::{self, WebEngine};

/// What most mail lets through with room to spare.
const LARGEST_PAGE: usize = 4_000_000;

#[derive(Args)]
#[command(mut_arg("game", |it| it.value_name("WHAT").help("A replay, a game, a mode or a match file")), after_help = "\
Examples:
  cabinet export best.replay --from 2:100 --to 2:900 --out best.html
  cabinet export pong.lua --out pong.html
  cabinet export cervi -p human -p human -p my.lua --mod gaps --out night.html")]
pub struct Export {
    #[command(flatten)]
    setup: Setup,
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// The moment at which a replay starts
    #[arg(long, value_name = "ROUND:TICK", value_parser = moment)]
    from: Option<(u32, u64)>,
    /// The moment at which it ends
    #[arg(long, value_name = "ROUND:TICK", value_parser = moment)]
    to: Option<(u32, u64)>,
}

impl Export {
    pub fn execute(self) -> Result<()> {
        let is_page = self
            .out
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("html") || it.eq_ignore_ascii_case("htm"));
        ensure!(is_page, "a page's name ends in .html, or browsers won't show it");
        let (contents, advice) = match is_replay(&self.setup.game) {
            true => (self.replay()?, "choose a shorter stretch with --from and --to"),
            false => (self.match_()?, "its scripts and pictures are too large"),
        };
        let page = WebEngine::find()?.page(contents)?;
        let megabytes = page.len() as f64 / 1e6;
        ensure!(
            page.len() < LARGEST_PAGE,
            "the page would have {megabytes:.1} MB, and its limit is 4; {advice}"
        );
        fs::write(&self.out, page).with_context(|| format!("cannot write {}", self.out.display()))?;
        say(format_args!(
            "Wrote {} ({megabytes:.1} MB). It opens in any browser, with no network.",
            self.out.display()
        ))
    }

    fn replay(&self) -> Result<Value> {
        let request = self.setup.request();
        let is_as_recorded =
            self.setup.is_for_any_game() && request.seed.is_none() && request.rounds.is_none();
        ensure!(is_as_recorded, "a replay is as it was played, and takes only --from and --to");
        let recording = open(&self.setup.game, None)?;
        check_game(&recording.plugin)?;
        verify(&recording).err().into_iter().for_each(warn);
        let index = |moment: Option<_>, usual| {
            moment.map_or(Ok(usual), |it| locate(&recording, it).map(|(index, _)| index))
        };
        let rounds = index(self.from, 0)?..=index(self.to, recording.rounds.len() - 1)?;
        let (start, end) = (self.from.unwrap_or_default(), self.to.unwrap_or((u32::MAX, 0)));
        ensure!(start < end, "--to has to come after --from");
        let replay = json!({ "base64": BASE64_STANDARD.encode(recording.excerpt(rounds)?) });
        Ok(
            json!({ "title": recording.title(), "call": { "call": "replay", "replay": replay, "stretch": { "start": start, "end": end } } }),
        )
    }

    fn match_(&self) -> Result<Value> {
        ensure!(self.from.is_none() && self.to.is_none(), "--from and --to are for a replay");
        let plan = self.setup.plan(Audience::Window)?;
        check_game(&plan.plugin)?;
        let content = &plan.plugin.content;
        let keys = match &self.setup.controls {
            Some(file) => Some(content.script(Kind::GameScript, file, Path::new(""))?),
            None => content.game_script("controls")?,
        };
        let parcel = Parcel::of(&plan, self.setup.request().seed.or(plan.file.seed), keys.as_ref())?;
        // What is wrong is better told here than to whoever gets the page.
        let mut trial = Match::quiet(plan.clone())?;
        trial.start_round()?;
        let game = &trial.plan().plugin;
        Controls::read(game, keys.as_ref())?.share_out(&game.info, plan.humans().collect())?;
        let parcel = json!({ "base64": BASE64_STANDARD.encode(rmp_serde::to_vec_named(&parcel)?) });
        Ok(
            json!({ "title": plan.title(), "summary": plan.playable().summary(), "call": { "call": "parcel", "parcel": parcel } }),
        )
    }
}

fn is_replay(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    let has_signature =
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *SIGNATURE;
    has_signature || path.extension().is_some_and(|it| it == "replay")
}

fn check_game(game: &Plugin) -> Result<()> {
    ensure!(
        web_engine::can_run(game),
        "{} is native code for this computer, which a browser can't run. A page holds the bundled games and those in Lua; \
         for others, `cabinet replay --gif` writes a clip, and `cabinet serve` lets browsers play",
        game.source
    );
    Ok(())
}
