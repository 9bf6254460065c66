use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::abi::Table;
use cabinet_sdk::description::{Description, RuleValues};
use cabinet_sdk::{Buttons, Image};
use xxhash_rust::xxh3::xxh3_128;

use super::packed::Packed;
use super::{call, loader};
use crate::Installation;
use crate::content::{Content, Document};
use crate::wording::unknown;

const RESERVED_NAMES: [&str; 10] =
    ["view", "imagine", "step", "copy", "setup", "round_start", "round_end", "alive", "places", "banner"];
/// So that one fits a byte.
const MOST_ACTIONS: usize = 256;

/// Where a game's code came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// From the program itself.
    BuiltIn,
    /// From this file.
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
    /// What it says about itself.
    pub info: Description,
    /// Where it came from.
    pub source: Source,
    /// Its scripts and arenas.
    pub content: Content,
    pub(super) table: &'static Table,
    installation: Arc<Installation>,
    /// Of the library's bytes, to notice a new build by.
    digest: u128,
}

impl Plugin {
    pub(super) fn load(path: &Path, installation: &Arc<Installation>) -> Result<Arc<Self>> {
        let load = || {
            let bytes = std::fs::read(path)?;
            let digest = xxh3_128(&bytes);
            let table = loader::load(&bytes, digest, path, &installation.scratch_folders)?;
            Self::new(table, Source::Library(path.to_owned()), digest, installation)
        };
        load().with_context(|| format!("cannot load the plugin {}", path.display()))
    }

    /// The game as its library now is, if that has changed since it was loaded.
    pub fn rebuilt(&self) -> Result<Option<Arc<Self>>> {
        let Source::Library(path) = &self.source else { return Ok(None) };
        if std::fs::read(path).is_ok_and(|bytes| xxh3_128(&bytes) == self.digest) {
            return Ok(None);
        }
        let rebuilt = Self::load(path, &self.installation)?;
        ensure!(
            rebuilt.info.name == self.info.name,
            "{} is now another game, {}",
            self.source,
            rebuilt.info.name
        );
        Ok(Some(rebuilt))
    }

    pub(super) fn new(
        table: &'static Table,
        source: Source,
        digest: u128,
        installation: &Arc<Installation>,
    ) -> Result<Arc<Self>> {
        let mut info: Description = call::describe(table)?.decode()?;
        ensure!(
            is_game_name(&info.name),
            "a game's name is lower-case letters, digits and _, not '{}'",
            info.name
        );
        ensure!(info.min_seats.max(1) <= info.max_seats, "a game's seats must allow for at least one player");
        ensure!(info.think_every > 0, "a game's think_every is at least 1");
        let mut names =
            info.events.iter().chain(&info.queries).chain(&info.commands).map(|message| &message.name);
        if let Some(taken) = names.find(|name| RESERVED_NAMES.contains(&name.as_str())) {
            bail!("no event, query or command may be called '{taken}', which scripts use for the host's own");
        }
        if let Some(both) =
            info.queries.iter().find(|query| info.commands.iter().any(|it| it.name == query.name))
        {
            bail!("'{}' is both a query and a command, which a mod could not tell apart", both.name);
        }
        let mut fields = info.events.iter().flat_map(|event| &event.fields);
        ensure!(fields.all(|field| field.name != "name"), "an event can't have a field called 'name'");
        ensure!(info.actions.len() <= MOST_ACTIONS, "a game has at most {MOST_ACTIONS} actions");
        if info.actions.is_empty() {
            info.actions =
                [Buttons::NONE].into_iter().chain((0..info.buttons.len()).map(Buttons::nth)).collect();
        }
        let has_observe = info.observation.is_none() || table.observe.is_some();
        ensure!(has_observe, "the game describes an observation, and has no function `observe`");
        let (content, installation) = (Content::of(&info, installation), installation.clone());
        Ok(Arc::new(Self { info, source, content, table, installation, digest }))
    }

    /// Checks some rules, and gives all of them with the defaults filled in.
    pub fn complete_rules(&self, rules: &RuleValues) -> Result<RuleValues> {
        call::rules(self.table, &Packed::of(rules)?)?.decode()
    }

    /// An empty document, in a game without arenas.
    pub fn default_arena(&self) -> Result<Document> {
        match self.info.default_arena.as_str() {
            "" => Ok(Document::default()),
            name => self.content.arena(name, Path::new("")).context("the game's default arena is missing"),
        }
    }

    /// The fewest players to offer. A game that can start with none, and be joined, still wants two.
    pub fn fewest_players(&self) -> u16 {
        if self.info.min_seats == 0 { self.info.max_seats.min(2) } else { self.info.min_seats }
    }

    /// A side's name as the game spells it.
    pub fn side(&self, wanted: &str) -> Result<&str> {
        let side = self.info.sides.iter().find(|side| side.eq_ignore_ascii_case(wanted));
        Ok(side.ok_or_else(|| unknown("side", wanted, &self.info.sides))?)
    }

    /// Paints a badge's icon over the whole image.
    pub fn draw_badge(&self, name: &str, image: &mut Image) -> Result<()> {
        call::draw_badge(self.table, name, image)
    }
}

/// Whether a game may be called this.
pub fn is_game_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
