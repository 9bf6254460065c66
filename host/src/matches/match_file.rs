//! A match written down as YAML.

use std::fmt;

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::description::RuleValues;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};

use super::SeatRequest;
use crate::content::Document;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MatchFile {
    pub game: String,
    // A key with nothing after it is as good as none.
    pub players: Option<Vec<PlayerLine>>,
    pub arena: Option<String>,
    pub mods: Option<Vec<String>>,
    pub scoring: Option<String>,
    pub rules: Option<RuleValues>,
    pub seed: Option<u64>,
    pub rounds: Option<std::num::NonZeroU32>,
    #[serde(skip)]
    document: Document,
}

impl MatchFile {
    pub fn parse(document: Document) -> Result<Self> {
        // This pass refuses a key that is given twice, which a map would silently overwrite.
        let parsed = serde_yaml::from_str::<serde_yaml::Value>(&document.text)
            .and_then(|_| serde_yaml::from_str(&document.text));
        let file: Self = parsed.map_err(|error| match error.location() {
            Some(place) => anyhow!("{}:{}: {error}", document.label, place.line()),
            None => anyhow!("{}: {error}", document.label),
        })?;
        Ok(Self { document, ..file })
    }

    /// Adds to an error this file's name, and the first line from `key` on that holds `word`.
    pub fn blame<T>(&self, key: &str, word: &str, result: Result<T>) -> Result<T> {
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
pub struct PlayerLine(pub SeatRequest);

impl<'de> Deserialize<'de> for PlayerLine {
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
