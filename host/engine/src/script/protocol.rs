//! `protocol.lua`: how a game's socket clients are understood and answered.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Player, Seat};
use mlua::{Function, IntoLuaMulti, Lua, Value};
use serde::{Deserialize, Serialize};

use super::{DEFAULT_BUDGET, Sandbox, SandboxConfig, queries, wire};
use crate::content::Script;
use crate::plugin::{Packed, Plugin, Round};

/// A reply may have a whole large board to describe.
const BUDGET: u64 = 20 * DEFAULT_BUDGET;

/// What a line asks for.
#[derive(Debug, Deserialize)]
pub struct Call {
    /// The name is the client's id.
    pub player: Player,
    /// With none, the client only looks.
    pub button: Option<String>,
}

/// What the words after the game's name on the command line mean.
#[derive(Debug, Default, Deserialize)]
pub struct Arguments {
    /// The port for socket clients, if they name one.
    pub port: Option<u16>,
    #[serde(default)]
    /// The rules that they set.
    pub rules: RuleValues,
}

/// A game's `protocol.lua`, loaded.
pub struct Protocol {
    plugin: Arc<Plugin>,
    sandbox: Sandbox,
}

impl Protocol {
    /// Runs the script, and refuses one that lacks a function.
    pub fn load(plugin: &Arc<Plugin>, script: &Script) -> Result<Self> {
        let sandbox =
            Sandbox::new(script, &SandboxConfig { budget: BUDGET, ..SandboxConfig::plain(script) })?;
        sandbox.run_main()?;
        let protocol = Self { plugin: plugin.clone(), sandbox };
        ["parse", "move", "reply"].into_iter().try_for_each(|name| protocol.hook(name).map(drop))?;
        Ok(protocol)
    }

    /// Has the script read the words after the game's name.
    pub fn arguments(&self, words: &[String]) -> Result<Arguments> {
        let (answer, cause) = self.call_for_two("arguments", self.sandbox.value(&words)?)?;
        ensure!(!answer.is_nil(), "{cause}");
        self.sandbox.data(&answer)
    }

    /// The inner error is the cause to tell the client.
    pub fn parse(&self, line: &[u8]) -> Result<Result<Call>> {
        let (player, second) =
            self.call_for_two("parse", self.sandbox.host(|lua| lua.create_string(line))?)?;
        if player.is_nil() {
            return Ok(Err(anyhow!(second)));
        }
        let button = Some(second).filter(|button| !button.is_empty());
        Ok(Ok(Call { player: self.sandbox.data(&player)?, button }))
    }

    /// The commands that make a move on arrival.
    pub fn commands_for(&self, seat: Seat, button: &str) -> Result<Vec<Packed>> {
        let commands = Rc::new(RefCell::new(Vec::new()));
        self.sandbox.host(|lua| {
            let game = lua.create_table()?;
            for command in &self.plugin.info.commands {
                let (name, given) = (command.name.clone(), commands.clone());
                let give = move |lua: &Lua, arguments: Value| {
                    let command = wire::pack_message(lua, &name, &arguments, wire::Packing::FOR_GAME)?;
                    given.borrow_mut().push(command);
                    Ok(())
                };
                game.set(command.name.as_str(), lua.create_function(give)?)?;
            }
            lua.globals().raw_set("game", game)
        })?;
        self.sandbox.call(&self.hook("move")?, (seat.number(), button))?;
        Ok(commands.take())
    }

    /// Words an answer. While it does, the script can ask the game only as this seat.
    pub fn reply(
        &self,
        asker: Option<(&dyn Round, Seat)>,
        outcome: &Option<impl Serialize>,
    ) -> Result<Vec<u8>> {
        let view =
            asker.map_or(Ok(Value::Nil), |(round, seat)| self.sandbox.unpack(&round.view(Some(seat))?.0))?;
        let (reply, outcome) = (self.hook("reply")?, self.sandbox.value(outcome)?);
        let answer = self.sandbox.host(|lua| {
            lua.scope(|scope| {
                let game = lua.create_table()?;
                for ((round, seat), query) in asker.into_iter().cycle().zip(&self.plugin.info.queries) {
                    let ask = move |lua: &Lua, arguments: Value| {
                        queries::ask(lua, self.sandbox.meter(), (round, seat), &query.name, &arguments)
                    };
                    game.set(query.name.as_str(), scope.create_function(ask)?)?;
                }
                lua.globals().raw_set("game", game)?;
                Ok(self.sandbox.call(&reply, (view, outcome)))
            })
        })??;
        let text = answer
            .as_string()
            .with_context(|| format!("{}: reply must return text", self.sandbox.place_of(&reply)))?;
        Ok(text.as_bytes().to_vec())
    }

    fn hook(&self, name: &str) -> Result<Function> {
        self.sandbox
            .function(name)?
            .with_context(|| format!("{}: it has no function `{name}`", self.sandbox.label()))
    }

    /// Calls a hook that returns a value and then perhaps a word, or nil and a cause.
    fn call_for_two(&self, name: &str, arguments: impl IntoLuaMulti) -> Result<(Value, String)> {
        let (first, second) = self.sandbox.call_for_two(&self.hook(name)?, arguments)?;
        Ok((first, second.as_string().map(|word| word.to_string_lossy()).unwrap_or_default()))
    }
}
