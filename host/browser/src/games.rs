//! What can be played in a page: the bundled games and modes, and any game in Lua among its files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail, ensure};
use cabinet_engine::bot::{BotSource, ProgramRequest};
use cabinet_engine::content::{GameFiles, Kind, SearchPath, is_lua};
use cabinet_engine::matches::{Audience, Loader, MatchFile, Plan, Playable, Request, SeatRequest};
use cabinet_engine::options::as_typed;
use cabinet_engine::plugin::{NativeGame, Plugin, Source};
use cabinet_engine::script::LuaGame;
use cabinet_engine::wording::unknown;
use cabinet_engine::{System, yaml};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::files::PAGE;

pub static GAMES: LazyLock<Games> = LazyLock::new(|| Games::new().expect("the bundled games load"));

pub struct Games {
    search_path: SearchPath,
    bundled: Vec<Arc<Plugin>>,
}

/// The flags of `cabinet run`.
#[derive(Deserialize)]
pub struct Setup {
    game: PathBuf,
    players: Vec<String>,
    arena: Option<PathBuf>,
    mods: Vec<PathBuf>,
    /// Each as `RULE=VALUE`.
    rules: Vec<String>,
    seed: Option<u64>,
    rounds: Option<std::num::NonZeroU32>,
}

impl Setup {
    pub fn plan(&self) -> Result<Plan> {
        let request = Request {
            players: self.players.iter().map(|it| it.parse()).collect::<Result<_>>()?,
            arena: self.arena.clone(),
            mods: self.mods.clone(),
            settings: self.rules.iter().map(|it| yaml::setting(it)).collect::<Result<_>>()?,
            seed: self.seed,
            rounds: self.rounds.map(Into::into),
            ..Request::default()
        };
        let has_people = request.players.iter().any(|it| it.is_human());
        request.plan(
            GAMES.playable(&self.game)?,
            if has_people { Audience::Window } else { Audience::Headless },
            &*GAMES,
        )
    }
}

impl Games {
    fn new() -> Result<Self> {
        let (folders, bundled_files) = (vec![PathBuf::new()], cabinet_bundle::files());
        let search_path = SearchPath { folders, bundled_files, ..SearchPath::bare(&*PAGE) };
        let native =
            cabinet_bundle::GAMES.map(|table| Plugin::new(NativeGame(table), Source::BuiltIn, &search_path));
        let in_lua = search_path.bundled_games().into_iter();
        let in_lua =
            in_lua.map(|(name, files)| LuaGame::unpack(&name, &files, Source::BuiltIn, &search_path));
        Ok(Self { bundled: native.into_iter().chain(in_lua).collect::<Result<_>>()?, search_path })
    }

    /// A game, a mode or a match file.
    pub fn playable(&self, wanted: &Path) -> Result<Playable> {
        if MatchFile::is_one(wanted) {
            return Playable::of_file(MatchFile::read(&*PAGE, wanted)?, |game| self.game(game));
        }
        let is_wanted = |mode: &Playable| {
            wanted == &mode.name() || mode.file.mode.as_ref().is_some_and(|(name, _)| wanted == name)
        };
        self.game(wanted).map(Playable::from).or_else(|error| self.modes().find(is_wanted).ok_or(error))
    }

    /// The game that a replay or a parcel carries, or else names.
    pub fn carried(&self, name: &str, files: Option<&GameFiles>) -> Result<Arc<Plugin>> {
        match files {
            Some(files) => LuaGame::unpack(name, files, Source::Replay, &self.search_path),
            None => self.bundled(name),
        }
    }

    /// The bundled games and modes, and the types for an editor.
    pub fn catalogue(&self) -> Value {
        let all = self.bundled.iter().cloned().map(Playable::from).chain(self.modes());
        let types =
            self.search_path.bundled_files.iter().filter(|(path, _)| path.starts_with("scripts/types"));
        let text = |(path, bytes): &(PathBuf, &[u8])| {
            (
                path.file_stem().unwrap_or_default().display().to_string(),
                String::from_utf8_lossy(bytes).into_owned(),
            )
        };
        json!({
            "games": all.map(|it| json!({ "name": it.name(), "title": it.title() })).collect::<Value>(),
            "types": types.map(text).collect::<Value>(),
        })
    }

    /// What there is to choose among for one of them.
    pub fn describe(&self, wanted: &Path) -> Result<Value> {
        let playable = self.playable(wanted)?;
        let (info, content) = (&playable.game.info, &playable.game.content);
        let (file, is_own) = (&playable.file, |bot: &String| content.pack_of(Kind::Bot, bot).is_some());
        let table = file.table_of_bots(&playable.game).into_iter();
        let arena =
            |name: String| Some((name.clone(), content.arena(name, Path::new("")).ok()?.text.to_string()));
        Ok(json!({
            "name": info.name, "title": playable.title(), "summary": playable.summary(),
            "sides": info.sides, "rules": info.rules, "arenaTemplate": info.arena_template,
            "bots": content.names(Kind::Bot), "mods": content.names(Kind::Mod),
            "arenas": content.names(Kind::Arena).into_iter().filter_map(arena).collect::<Value>(),
            "ownBots": Value::from_iter(content.names(Kind::Bot).into_iter().filter(is_own)),
            "table": table.map(|it| json!({ "who": it.who, "side": it.side, "options": options_of(&it) })).collect::<Value>(),
            "preset": { "mods": file.mods(), "rules": Value::from_iter(file.rules().map(|(name, value)| (name, as_typed(value)))), "rounds": file.rounds, "seed": file.seed },
        }))
    }

    fn modes(&self) -> impl Iterator<Item = Playable> {
        let read = |file| Playable::of_file(MatchFile::read_mode(&*PAGE, &file)?, |game| self.game(game));
        self.search_path
            .modes(&[])
            .into_iter()
            .filter_map(move |file| read(file).inspect_err(|error| PAGE.warn(error)).ok())
    }

    fn bundled(&self, name: &str) -> Result<Arc<Plugin>> {
        let found = self.bundled.iter().find(|game| game.info.name == name).cloned();
        let names = self.bundled.iter().map(|game| &game.info.name);
        found.ok_or_else(|| {
            unknown("game", name, names).context("a browser plays the bundled games and those in Lua")
        })
    }
}

/// As they would follow its `-p`, where a name can have no comma.
fn options_of(SeatRequest { team, name, set, .. }: &SeatRequest) -> Vec<String> {
    let name = name.iter().map(|name| format!("name={}", name.replace(',', "")));
    let set = set.iter().map(|(option, value)| format!("set.{option}={}", as_typed(value)));
    team.iter().map(|team| format!("team={team}")).chain(name).chain(set).collect()
}

impl Loader for Games {
    fn game(&self, wanted: &Path) -> Result<Arc<Plugin>> {
        if let Ok(game) = self.bundled(&wanted.to_string_lossy()) {
            return Ok(game);
        }
        ensure!(SearchPath::is_in_lua(&*PAGE, wanted), self.bundled(&wanted.to_string_lossy()).unwrap_err());
        let script = self.search_path.game_script(wanted)?;
        let source = Source::File {
            path: wanted.to_owned(),
            label: wanted.display().to_string(),
            digest: script.digest(),
        };
        LuaGame::on_disk(script, source, &self.search_path)
    }

    fn program(&self, ProgramRequest { path, .. }: ProgramRequest<'_>) -> Result<Option<Arc<dyn BotSource>>> {
        if PAGE.is_file(path) && !is_lua(path) {
            bail!("{} is not Lua, and a browser can't start a program", path.display());
        }
        Ok(None)
    }
}
