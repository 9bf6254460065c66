//! A safe handle on a loaded game.

mod call;
mod catalogue;
mod loader;
mod packed;
mod random_play;
mod round;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::Image;
use cabinet_sdk::abi::Table;
use cabinet_sdk::description::{Description, RuleValues};

pub use catalogue::{all, find};
pub use packed::{Event, Events, Packed};
pub use random_play::RandomPlay;
pub use round::Round;

use crate::content::Content;

const RESERVED_NAMES: [&str; 9] =
    ["view", "imagine", "step", "copy", "setup", "round_start", "round_end", "alive", "places"];

/// Where a game's code came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    BuiltIn,
    Library(PathBuf),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn => f.write_str("built-in"),
            Self::Library(path) => {
                let here = std::env::current_dir().unwrap_or_default();
                path.strip_prefix(here).unwrap_or(path).display().fmt(f)
            }
        }
    }
}

/// A game, ready to make rounds.
#[derive(Debug)]
pub struct Plugin {
    table: &'static Table,
    pub info: Description,
    pub source: Source,
    pub content: Content,
}

impl Plugin {
    /// Loads a shared library.
    pub fn load(path: &Path) -> Result<Arc<Self>> {
        let plugin = loader::load(path).and_then(|table| Self::new(table, Source::Library(path.to_owned())));
        plugin.with_context(|| format!("cannot load the plugin {}", path.display()))
    }

    fn new(table: &'static Table, source: Source) -> Result<Arc<Self>> {
        let info: Description = call::describe(table)?.decode()?;
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || letter == '_';
        ensure!(
            !info.name.is_empty() && info.name.chars().all(is_plain),
            "a game's name is lower-case letters, digits and _, not '{}'",
            info.name
        );
        ensure!(info.think_every > 0, "a game's think_every is at least 1");
        let mut names =
            info.events.iter().chain(&info.queries).chain(&info.commands).map(|message| &message.name);
        if let Some(taken) = names.find(|name| RESERVED_NAMES.contains(&name.as_str())) {
            bail!("no event, query or command may be called '{taken}', which scripts use for the host's own");
        }
        let mut fields = info.events.iter().flat_map(|event| &event.fields);
        ensure!(fields.all(|field| field.name != "name"), "an event can't have a field called 'name'");
        Ok(Arc::new(Self { table, content: Content::of(&info), info, source }))
    }

    /// Checks some rules, and gives all of them with the defaults filled in.
    pub fn complete_rules(&self, rules: &RuleValues) -> Result<RuleValues> {
        call::rules(self.table, &Packed::of(rules)?)?.decode()
    }

    /// Paints a badge's icon over the whole image.
    pub fn draw_badge(&self, name: &str, image: &mut Image) -> Result<()> {
        call::draw_badge(self.table, name, image)
    }
}
