use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::{Description, RoundSetup};
use cabinet_sdk::{Buttons, Error};
use serde::{Deserialize, Serialize};

use super::game::{Game, Round};
use crate::content::{Content, Document, SearchPath};
use crate::system::System;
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
    /// From the replay that it is played for.
    Replay,
    /// From a library, or from a file or a folder of Lua.
    File {
        /// Where it is.
        path: PathBuf,
        /// What messages call it.
        label: String,
        /// Of its bytes, to notice a new version by.
        digest: u128,
    },
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::BuiltIn => "built-in",
            Self::Replay => "the replay's game",
            Self::File { label, .. } => label,
        })
    }
}

/// A game that has been found sound, with its files.
#[derive(Clone, Debug)]
pub struct Plugin {
    /// Its code.
    pub game: Arc<dyn Game>,
    /// What it says about itself.
    pub info: Description,
    /// Where it came from.
    pub source: Source,
    /// Its scripts and arenas.
    pub content: Content,
    /// Those at the end of the description's buttons, which the game itself never gets.
    pub added_buttons: Vec<AddedButton>,
    /// Whether its rounds have any [readings](super::Round::take_readings), as only those in Lua do.
    pub(crate) may_plot: bool,
    /// The plugin as it was before them.
    plain: Option<Arc<Self>>,
}

/// A button that a mod has defined.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AddedButton {
    /// None of the game's.
    pub name: String,
    /// Whether it lasts one tick for each press.
    pub one_shot: bool,
}

impl Plugin {
    /// Refuses a game that describes itself wrongly.
    pub fn new(game: impl Game + 'static, source: Source, search_path: &SearchPath) -> Result<Arc<Self>> {
        Self::with_content(game, source, |info| Content::of(info, search_path))
    }

    pub(crate) fn with_content(
        game: impl Game + 'static,
        source: Source,
        content: impl FnOnce(&Description) -> Content,
    ) -> Result<Arc<Self>> {
        let mut info = game.describe()?;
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
        Ok(Arc::new(Self {
            may_plot: game.files().is_some(),
            game: Arc::new(game),
            content: content(&info),
            info,
            source,
            added_buttons: Vec::new(),
            plain: None,
        }))
    }

    /// The same game with these buttons after its own, so that keys, pages, bots and agents have them like any other.
    pub fn with_buttons(self: &Arc<Self>, added: &[AddedButton]) -> Result<Arc<Self>> {
        let plain = self.plain.as_ref().unwrap_or(self);
        if let Some(known) = [self, plain].into_iter().find(|it| it.added_buttons == added) {
            return Ok(known.clone());
        }
        let mut info = plain.info.clone();
        ensure!(info.buttons.len() + added.len() <= 32, "a game and its mods have at most 32 buttons");
        for AddedButton { name, one_shot } in added {
            let button = Buttons::nth(info.buttons.len());
            info.buttons.push(name.clone());
            info.one_shot |= if *one_shot { button } else { Buttons::NONE };
            // With each of the game's own actions, which keep their numbers.
            info.actions.extend(plain.info.actions.iter().map(|&action| action | button));
        }
        ensure!(
            info.actions.len() <= MOST_ACTIONS,
            "a game and its mods have at most {MOST_ACTIONS} actions"
        );
        let (game, source, content) = (plain.game.clone(), plain.source.clone(), plain.content.clone());
        Ok(Arc::new(Self {
            may_plot: game.files().is_some(),
            game,
            info,
            source,
            content,
            added_buttons: added.into(),
            plain: Some(plain.clone()),
        }))
    }

    /// Those that the game is told of.
    #[inline]
    pub fn own_buttons(&self) -> Buttons {
        (0..self.info.buttons.len() - self.added_buttons.len()).map(Buttons::nth).collect()
    }

    /// Whether the two have the same code, whatever buttons mods have added.
    pub fn is_same_build(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.game, &other.game)
    }

    /// What it runs on.
    pub fn system(&self) -> &'static dyn System {
        self.content.system
    }

    /// Makes a round, and gives the game's warnings with it.
    pub fn new_round(&self, setup: &RoundSetup) -> Result<(Box<dyn Round>, Vec<Error>)> {
        let (players, most) = (setup.players.len(), self.info.max_seats);
        ensure!(players <= most.into(), "{} takes at most {most} players, not {players}", self.info.name);
        self.game.new_round(setup)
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
}

/// Whether this is taken for the path of a game, and not for its name.
pub fn is_game_path(wanted: &str) -> bool {
    wanted.contains(std::path::is_separator) || Path::new(wanted).extension().is_some()
}

/// Whether a game may be called this.
pub fn is_game_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
