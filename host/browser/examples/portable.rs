//! The engine with no system under it. What this prints is the same on every computer, and as WebAssembly.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use cabinet_engine::System;
use cabinet_engine::content::SearchPath;
use cabinet_engine::matches::{Audience, Loader, Match, Request, SeatRequest};
use cabinet_engine::plugin::{NativeGame, Plugin, Source};
use cabinet_engine::script::LuaGame;
use cabinet_engine::state::MatchState;
use xxhash_rust::xxh3::xxh3_64;

const HOARDER: &[u8] = include_bytes!("hoarder.lua");

#[derive(Debug)]
struct Bare;

impl System for Bare {
    fn random_bits(&self) -> u64 {
        unreachable!("every match here has a seed")
    }
}

struct Bundled(Vec<Arc<Plugin>>);

impl Loader for Bundled {
    fn game(&self, wanted: &Path) -> Result<Arc<Plugin>> {
        self.0.iter().find(|game| wanted == &game.info.name).cloned().context("there is no such game")
    }
}

fn main() -> Result<()> {
    let search_path = SearchPath {
        system: &Bare,
        folders: Vec::new(),
        bundled_files: [cabinet_bundle::files(), vec![("scripts/cervi/bots/hoarder.lua".into(), HOARDER)]]
            .concat(),
        packs: Vec::new(),
    };
    let games =
        cabinet_bundle::GAMES.map(|table| Plugin::new(NativeGame(table), Source::BuiltIn, &search_path));
    let in_lua = search_path.bundled_games().into_iter();
    let in_lua = in_lua.map(|(name, files)| LuaGame::unpack(&name, &files, Source::BuiltIn, &search_path));
    let bundled = Bundled(games.into_iter().chain(in_lua).collect::<Result<_>>()?);
    for game in &bundled.0 {
        let request = Request { seed: Some(1), rounds: Some(2), ticks: Some(3000), ..Request::default() };
        let mut match_ = Match::new(request.plan(game.clone(), Audience::Headless, &bundled)?)?;
        (0..20).try_for_each(|_| match_.step())?;
        let saved = match_.state().save()?;
        let mut restored = MatchState::restore(game.clone(), &saved)?;
        restored.tick()?;
        println!("saved as {:016x}, and then {:016x}", xxh3_64(&saved), xxh3_64(&restored.save()?));
        print_result(match_)?;
    }
    let players = ["hoarder", "champion"].map(SeatRequest::named).into();
    let request = Request { players, seed: Some(1), ticks: Some(200), ..Request::default() };
    print_result(Match::new(request.plan(bundled.game("cervi".as_ref())?, Audience::Headless, &bundled)?)?)
}

fn print_result(mut match_: Match) -> Result<()> {
    match_.play_out(|_| {})?;
    println!("{}", serde_json::to_string(&match_.finish()?)?);
    for (seat, bot) in match_.bots().iter().map(|seated| (seated.seat, seated.bot.inspect())) {
        println!("seat {seat} last spent {}, and at most {}: {:?}", bot.spent, bot.peak, bot.prints);
    }
    Ok(())
}
