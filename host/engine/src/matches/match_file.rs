//! A match written down as YAML.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::description::RuleValues;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::seating::SeatRequest;
use crate::content::{Document, Limit, SearchPath};
use crate::plugin::is_game_path;
use crate::system::System;
use crate::yaml;

/// A match file, read but not yet looked up.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchFile {
    pub(super) game: String,
    // A key with nothing after it is as good as none.
    pub(super) players: Option<Vec<WrittenPlayer>>,
    pub(super) arena: Option<String>,
    pub(super) mods: Option<Vec<String>>,
    pub(super) scoring: Option<String>,
    pub(super) rules: Option<RuleValues>,
    pub(super) seed: Option<u64>,
    pub(super) rounds: Option<std::num::NonZeroU32>,
    #[serde(skip)]
    document: Document,
    #[serde(skip)]
    is_in_lua: bool,
}

impl MatchFile {
    /// Whether a path has the ending of one.
    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|own| ["yaml", "yml"].iter().any(|yaml| own.eq_ignore_ascii_case(yaml)))
    }

    /// Reads it, and runs nothing.
    pub fn read(system: &dyn System, path: &Path) -> Result<Self> {
        let document = Document::read(system, path, Limit::YAML)?.checked()?;
        let file: Self = yaml::parse(&document.text).map_err(|error| match error.location() {
            Some(place) => anyhow!("{}:{}: {error}", document.label, place.line()),
            None => anyhow!("{}: {error}", document.label),
        })?;
        let file = Self { document, ..file };
        Ok(Self { is_in_lua: SearchPath::is_lua_game(system, &file.game()), ..file })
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
