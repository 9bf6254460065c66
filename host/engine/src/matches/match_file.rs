//! A match written down as YAML.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_sdk::description::RuleValues;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::seating::SeatRequest;
use crate::content::{self, Document, Kind, Limit, ModeFile, SearchPath};
use crate::plugin::{Plugin, is_game_path};
use crate::system::System;
use crate::wording::{one_line, readable};
use crate::yaml;

/// A match file, read but not yet looked up.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchFile {
    #[serde(default)]
    pub(super) game: String,
    title: Option<String>,
    summary: Option<String>,
    // A key with nothing after it is as good as none.
    pub(super) players: Option<Vec<WrittenPlayer>>,
    pub(super) arena: Option<String>,
    pub(super) mods: Option<Vec<String>>,
    pub(super) scoring: Option<String>,
    pub(super) rules: Option<RuleValues>,
    /// With none, each match draws its own.
    pub seed: Option<u64>,
    /// With none, the scoring says when the match is over.
    pub rounds: Option<std::num::NonZeroU32>,
    #[serde(skip)]
    document: Document,
    #[serde(skip)]
    is_in_lua: bool,
    /// Its name and where it comes from, if it was found as a mode.
    #[serde(skip)]
    pub mode: Option<(String, String)>,
    /// Whether that is a pack.
    #[serde(skip)]
    pub is_foreign: bool,
}

impl MatchFile {
    /// Whether a path has the ending of one.
    pub fn is_one(path: &Path) -> bool {
        content::is_yaml(path)
    }

    /// Reads it, and runs nothing.
    pub fn read(system: &dyn System, path: &Path) -> Result<Self> {
        let file =
            Self::parse(system, Document::read(system, path, Limit::YAML)?, game_by_place(system, path))?;
        // A pack's mode plays the pack's own game, installed or not.
        let mut own = ["/main.lua", ".lua"].into_iter().map(|ending| format!("games/{}{ending}", file.game));
        Ok(match own.find(|game| !is_game_path(&file.game) && system.is_file(&file.folder().join(game))) {
            Some(game) => Self { game, is_in_lua: true, ..file },
            None => file,
        })
    }

    /// The same for a mode. It is played for a preview without anybody asking, so it can reach less.
    pub fn read_mode(system: &dyn System, mode: &ModeFile) -> Result<Self> {
        let file = Self::parse(system, mode.read()?, mode.game.as_deref())?;
        ensure!(file.library().is_none(), "{}: a mode can't name native code", file.document.label);
        if let Some(folder) = mode.confines().and_then(|folder| system.real_path(&folder)) {
            let bots = file.players.iter().flatten().map(|player| &*player.0.who);
            for written in bots.chain(file.parts()) {
                let is_name = written.iter().count() <= 1 && written.extension().is_none();
                let is_own = system
                    .real_path(&file.folder().join(written))
                    .map_or(is_name, |it| it.starts_with(&folder));
                ensure!(
                    is_own,
                    "{}: {} is missing, or outside its pack",
                    file.document.label,
                    written.display()
                );
            }
        }
        Ok(Self { mode: Some((mode.name.clone(), mode.source())), is_foreign: mode.is_foreign(), ..file })
    }

    fn parse(system: &dyn System, document: Document, usual_game: Option<&str>) -> Result<Self> {
        let document = document.checked()?;
        ensure!(
            document.text.len() <= Limit::YAML.bytes,
            "{} is over the limit of {}",
            document.label,
            Limit::YAML.wording
        );
        let mut file: Self = yaml::parse(&document.text).map_err(|error| match error.location() {
            Some(place) => anyhow!("{}:{}: {error}", document.label, place.line()),
            None => anyhow!("{}: {error}", document.label),
        })?;
        if file.game.is_empty() {
            file.game =
                usual_game.with_context(|| format!("{}: missing field `game`", document.label))?.to_owned();
        }
        ensure!(
            !Self::is_one(file.game.as_ref()),
            "{}: `game` is a game, and not another match file",
            document.label
        );
        file.document = document;
        Ok(Self { is_in_lua: SearchPath::is_in_lua(system, &file.game()), ..file })
    }

    /// What messages call it.
    pub fn label(&self) -> &str {
        &self.document.label
    }

    /// What players see it as.
    pub fn title(&self, game: &Plugin) -> String {
        let usual = || self.mode.as_ref().map_or(game.info.title.clone(), |(name, _)| readable(name));
        self.title.as_ref().map_or_else(usual, |title| one_line(title, 60))
    }

    /// How to play.
    pub fn summary(&self, game: &Plugin) -> String {
        self.summary.as_ref().map_or(game.info.instructions.clone(), |summary| one_line(summary.trim(), 400))
    }

    /// Whether it says who plays.
    pub fn has_players(&self) -> bool {
        self.players.iter().flatten().next().is_some()
    }

    /// Whether it has a mod, or a scoring of its own.
    pub fn is_modded(&self) -> bool {
        self.mods.iter().flatten().chain(&self.scoring).next().is_some()
    }

    /// The mods that it always has, as they were written.
    pub fn mods(&self) -> &[String] {
        self.mods.as_deref().unwrap_or_default()
    }

    /// Its game, arena, mods and scoring, as they were written.
    pub fn parts(&self) -> impl Iterator<Item = &Path> {
        self.mods().iter().chain(&self.arena).chain(&self.scoring).chain([&self.game]).map(Path::new)
    }

    /// The arena, as it was written.
    pub fn arena(&self) -> Option<&str> {
        self.arena.as_deref()
    }

    /// The rules and options that it sets.
    pub fn rules(&self) -> impl Iterator<Item = (&String, &serde_json::Value)> {
        self.rules.iter().flatten()
    }

    /// Whether it asks for the thing of this name.
    pub fn names(&self, kind: Kind, name: &str) -> bool {
        let is_it = |written: &Path| written.file_stem().is_some_and(|stem| stem == name);
        match kind {
            Kind::Bot => self.players.iter().flatten().any(|player| is_it(&player.0.who)),
            Kind::Arena => self.arena.iter().any(|it| is_it(it.as_ref())),
            Kind::Mod | Kind::GameScript => {
                self.mods().iter().chain(&self.scoring).any(|it| is_it(it.as_ref()))
            }
        }
    }

    /// A chair for each of its players, with paths from the current folder. With none, the game's default table.
    pub fn table(&self, game: &Plugin) -> Vec<SeatRequest> {
        let (bots, most) = (game.content.names(Kind::Bot), usize::from(game.info.max_seats) + 1);
        let written = self.players.iter().flatten().flat_map(|player| player.0.one_by_one()).take(most);
        let chair = |(index, mut chair): (usize, SeatRequest)| {
            if !chair.is_human() && !bots.iter().any(|name| chair.who == Path::new(name)) {
                chair.who = self.folder().join(&chair.who);
            }
            chair.side = chair.player(game, "", index).map_or(chair.side.clone(), |player| player.side);
            chair
        };
        let table = Vec::from_iter(written.enumerate().map(chair));
        if table.is_empty() { SeatRequest::default_table(game) } else { table }
    }

    /// The same with a bot for each human: one of the file's on that side, or else the game's own.
    pub fn table_of_bots(&self, game: &Plugin) -> Vec<SeatRequest> {
        let (table, usual) = (self.table(game), SeatRequest::default_table(game));
        let stand_in = |chair: &SeatRequest| {
            let bots = || table.iter().chain(&usual).filter(|it| !it.is_human());
            match bots().find(|it| it.side == chair.side).or(bots().next()).filter(|_| chair.is_human()) {
                Some(bot) => SeatRequest {
                    who: bot.who.clone(),
                    set: bot.set.clone(),
                    keys: None,
                    name: None,
                    ..chair.clone()
                },
                None => chair.clone(),
            }
        };
        table.iter().map(stand_in).collect()
    }

    /// The folders of a pack that lie beside it, unless it was found as a mode.
    pub fn pack_folders(&self, system: &dyn System) -> Vec<&'static Path> {
        let is_loose = self.mode.is_none() && self.document.path.is_some();
        let is_there = |folder: &&Path| is_loose && !system.entries(&self.folder().join(folder)).is_empty();
        ["scripts", "arenas"].into_iter().map(Path::new).filter(is_there).collect()
    }

    /// The game with what is in those, so that a pack's mode plays before the pack is installed.
    pub(super) fn with_pack(&self, mut game: Arc<Plugin>) -> Arc<Plugin> {
        if !self.pack_folders(game.system()).is_empty() {
            Arc::make_mut(&mut game).content = game.content.with_pack(self.folder());
        }
        game
    }

    /// The native code that playing it would load, if it gives its game as a path.
    pub fn library(&self) -> Option<PathBuf> {
        (is_game_path(&self.game) && !self.is_in_lua).then(|| self.game())
    }

    /// A name, or a path from the current folder.
    pub(super) fn game(&self) -> PathBuf {
        if is_game_path(&self.game) { self.folder().join(&self.game) } else { self.game.clone().into() }
    }

    /// What its paths are relative to.
    pub(super) fn folder(&self) -> &Path {
        self.document.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Adds to an error this file's name, and the first line from `key` on that holds `word`.
    pub(super) fn blame<T>(&self, key: &str, word: &str, result: Result<T>) -> Result<T> {
        let (key, mut in_section) = (format!("{key}:"), false);
        result.with_context(|| {
            self.document.place_of(|line| {
                let code = line.split('#').next().unwrap_or_default();
                in_section |= code.contains(&key);
                in_section && code.contains(word)
            })
        })
    }
}

/// The game of a file in a folder of modes, as the file would write it.
fn game_by_place<'a>(system: &dyn System, path: &'a Path) -> Option<&'a str> {
    let owner = path.parent().filter(|folder| folder.ends_with("modes"))?.parent()?;
    match owner.parent().is_some_and(|folder| folder.ends_with("scripts")) {
        true => owner.file_name()?.to_str(),
        false => system.is_file(&owner.join(content::MAIN)).then_some("../"),
    }
}

/// A player, written as for `-p` or as a map.
#[derive(Debug)]
pub struct WrittenPlayer(pub SeatRequest);

impl<'de> Deserialize<'de> for WrittenPlayer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = SeatRequest;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a player, such as `rookie` or `{who: human, name: Ana}`")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<SeatRequest, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<SeatRequest, M::Error> {
                SeatRequest::deserialize(de::value::MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(Either).map(Self)
    }
}
