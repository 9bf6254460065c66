//! A plan with all that it has read, to be played by this same build on another computer.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use cabinet_sdk::Player;
use cabinet_sdk::description::RuleValues;
use serde::{Deserialize, Serialize};

use super::{Driver, Plan, SeatPlan};
use crate::bot::with_options;
use crate::content::{GameFiles, PackedDocument, PackedScript, Script};
use crate::plugin::Plugin;

/// It is no stored format: a page that has one has its engine too.
#[derive(Serialize, Deserialize)]
pub struct Parcel {
    /// The game's name.
    pub game: String,
    /// Those of a game in Lua.
    pub files: Option<GameFiles>,
    /// The game's keys.
    pub controls: Option<PackedScript>,
    /// Its effects and its tune.
    pub sounds: Option<PackedScript>,
    /// With none, each match draws its own.
    pub seed: Option<u64>,
    seats: Vec<(Player, PackedDriver)>,
    bots: Vec<PackedScript>,
    arena: PackedDocument,
    mods: Vec<PackedScript>,
    rules: RuleValues,
    options: BTreeMap<String, RuleValues>,
    rounds: Option<u32>,
    ticks: Option<u64>,
    budget: u64,
}

#[derive(Serialize, Deserialize)]
enum PackedDriver {
    Human(Option<usize>),
    /// By its place among the bots, and with its options.
    Bot(usize, RuleValues),
}

impl Parcel {
    /// Refuses a bot that isn't in Lua.
    pub fn of(plan: &Plan, seed: Option<u64>, controls: Option<&Script>) -> Result<Self> {
        let (mut bots, mut seats) = (Vec::<&Script>::new(), Vec::new());
        for SeatPlan { player, driver } in &plan.seats {
            let packed = match driver {
                Driver::Bot(source) => {
                    let script = source.script().with_context(|| {
                        format!(
                            "the bot {} is a program, and a browser can't start one; seat a bot in Lua",
                            source.name()
                        )
                    })?;
                    bots.extend((!bots.contains(&script)).then_some(script));
                    PackedDriver::Bot(bots.iter().take_while(|it| **it != script).count(), source.options())
                }
                Driver::Human { keys } => PackedDriver::Human(*keys),
                _ => PackedDriver::Human(None),
            };
            seats.push((player.clone(), packed));
        }
        Ok(Self {
            game: plan.plugin.info.name.clone(),
            files: plan.plugin.game.files().cloned(),
            controls: controls.map(PackedScript::of),
            sounds: plan.plugin.content.game_script("sounds")?.as_ref().map(PackedScript::of),
            seed,
            seats,
            bots: bots.into_iter().map(PackedScript::of).collect(),
            arena: PackedDocument::of(&plan.arena),
            mods: plan.mods.iter().map(PackedScript::of).collect(),
            rules: plan.rules.clone(),
            options: plan.options.clone(),
            rounds: plan.rounds,
            ticks: plan.ticks,
            budget: plan.budget,
        })
    }

    /// On its game, as that is where the parcel has arrived.
    pub fn plan(&self, plugin: Arc<Plugin>) -> Plan {
        let system = plugin.system();
        let bots = Vec::from_iter(self.bots.iter().map(|bot| Arc::new(bot.unpack(system))));
        let seat = |(player, driver): &(Player, PackedDriver)| SeatPlan {
            player: player.clone(),
            driver: match driver {
                PackedDriver::Human(keys) => Driver::Human { keys: *keys },
                PackedDriver::Bot(index, options) => Driver::Bot(with_options(bots[*index].clone(), options)),
            },
        };
        Plan {
            seats: self.seats.iter().map(seat).collect(),
            arena: self.arena.unpack(),
            mods: self.mods.iter().map(|script| script.unpack(system)).collect(),
            rules: self.rules.clone(),
            options: self.options.clone(),
            rounds: self.rounds,
            ticks: self.ticks,
            budget: self.budget,
            ..Plan::bare(plugin, self.seed.unwrap_or_else(|| super::seeds::random_seed(system)))
        }
    }
}
