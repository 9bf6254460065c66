//! The structured messages of the [ABI](crate::abi). Games never need them.
//!
//! Their encoded form stays compatible. The Rust types serve the host, and may change.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use crate::schema::{Field, Message};
use crate::{Buttons, Game, Player, Result, schema};

/// Rules by name.
pub type RuleValues = Map<String, Value>;

/// A game's [`Info`](crate::Info), and what its types say. Each field means what it does there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[expect(missing_docs)]
pub struct Description {
    pub name: String,
    pub title: String,
    pub instructions: String,
    pub revision: u32,
    pub min_seats: u16,
    pub max_seats: u16,
    pub sides: Vec<String>,
    pub teams: bool,
    pub table: Vec<TablePlace>,
    pub buttons: Vec<String>,
    pub one_shot: Buttons,
    pub actions: Vec<Buttons>,
    pub observation: Option<Arrays>,
    pub has_secrets: Option<bool>,
    pub think_every: u32,
    pub default_arena: String,
    pub arena_template: String,
    pub files: BTreeMap<String, String>,
    pub rules: Vec<Field>,
    pub events: Vec<Message>,
    pub queries: Vec<Message>,
    pub commands: Vec<Message>,
}

/// A game's [`Layout`](crate::Layout). Each field means what it does there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[expect(missing_docs)]
pub struct Arrays {
    pub version: u32,
    pub planes: Vec<(String, u8)>,
    pub width: u16,
    pub height: u16,
    pub rays: Vec<String>,
    pub ray_count: u16,
    pub vector: Vec<String>,
}

/// A [`Chair`](crate::Chair) of the default table.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TablePlace {
    /// The name of its bot.
    pub bot: String,
    /// Its side, in a game that has sides.
    pub side: Option<String>,
}

/// What the host sends to have a round made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoundSetup {
    /// The round's seed.
    pub seed: u64,
    /// The rules; those left out keep their defaults.
    pub rules: RuleValues,
    /// The arena's text.
    pub arena: String,
    /// The players by seat.
    pub players: Vec<Player>,
    /// The revision of the rules to play by; 0 for the latest.
    pub revision: u32,
}

impl Description {
    pub(crate) fn of<G: Game>() -> Result<Self> {
        let info = G::INFO;
        let owned = |names: &[&str]| names.iter().map(|name| name.to_string()).collect();
        info.check()?;
        let has_defaults = serde_json::from_value::<G::Rules>(Map::new().into()).is_ok();
        crate::ensure!(has_defaults, "the game's Rules must be a struct with #[serde(default)]");
        let held = |names: &[&str]| {
            let named = info.buttons.iter().enumerate().filter(|(_, name)| names.contains(name));
            named.map(|(index, _)| Buttons::nth(index)).collect()
        };
        Ok(Self {
            name: info.name.into(),
            title: info.title.into(),
            instructions: info.instructions.into(),
            revision: info.revision,
            min_seats: *info.seats.start(),
            max_seats: *info.seats.end(),
            sides: owned(info.sides),
            teams: info.teams,
            table: info
                .table
                .iter()
                .map(|chair| TablePlace { bot: chair.bot.into(), side: chair.side.map(Into::into) })
                .collect(),
            buttons: owned(info.buttons),
            one_shot: held(info.one_shot),
            actions: info.actions.iter().copied().map(held).collect(),
            observation: info.observation.map(|layout| Arrays {
                version: layout.version,
                planes: layout.planes.iter().map(|&(name, most)| (name.into(), most)).collect(),
                width: layout.width,
                height: layout.height,
                rays: owned(layout.rays),
                ray_count: layout.ray_count,
                vector: owned(layout.vector),
            }),
            has_secrets: Some(info.has_secrets),
            think_every: info.think_every,
            default_arena: info.default_arena.into(),
            arena_template: info.arena_template.into(),
            files: info.files.iter().map(|&(path, text)| (path.into(), text.into())).collect(),
            rules: schema::fields(&schema::of::<G::Rules>()),
            events: schema::messages(&schema::of::<G::Event>())?,
            queries: schema::messages(&schema::of::<G::Query>())?,
            commands: schema::messages(&schema::of::<G::Command>())?,
        })
    }

    /// The button of this name.
    pub fn button(&self, name: &str) -> Option<Buttons> {
        self.buttons.iter().position(|button| button == name).map(Buttons::nth)
    }

    /// The names of the held buttons.
    pub fn button_names(&self, held: Buttons) -> Vec<&str> {
        held.indices().filter_map(|index| self.buttons.get(index)).map(String::as_str).collect()
    }
}
