//! A script that plays a seat.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};
use mlua::{Function, Lua, LuaString, Table, Value};

use super::briefing::{Moment, RadioMessage, briefing};
use super::imagination::Imagination;
use super::meter::Meter;
use super::overlay::{self, Overlay};
use super::sandbox::Prelude;
use super::wire::{self, Packing};
use super::{Console, Mark, Sandbox, Terms};
use crate::content::Script;
use crate::plugin::{Packed, Plugin, Round};
use crate::wording::unknown;

static PRELUDE: Prelude = Prelude::new(include_str!("lua/bot.lua"));

/// What crossing to the game and back costs, before the game's own work.
const QUERY_COST: u64 = 50;
const RADIO: Packing = Packing { most_bytes: 1024, for_game: false };
const MOST_RADIO_MESSAGES: usize = 4;

/// What the bot's native functions reach.
pub(super) struct Senses {
    pub seat: Seat,
    round: RefCell<Option<Rc<RefCell<Round>>>>,
    outbox: RefCell<Vec<RadioMessage>>,
    pub meter: Rc<Meter>,
}

pub struct Bot {
    plugin: Arc<Plugin>,
    senses: Rc<Senses>,
    imagination: Rc<RefCell<Imagination>>,
    overlay: Overlay,
    /// Made once, because every think looks it up.
    think_key: LuaString,
    globals: Table,
    set_rules: Function,
    spent: Cell<u64>,
    peak: Cell<u64>,
    sandbox: Sandbox,
}

impl Bot {
    /// Runs the script's file, and refuses one that fails or defines no `think`.
    pub fn load(
        plugin: &Arc<Plugin>,
        script: &Script,
        seat: Seat,
        rules: &RuleValues,
        terms: &Terms,
    ) -> Result<Self> {
        let sandbox = Sandbox::new(script, terms)?;
        let meter = sandbox.meter().clone();
        let senses = Rc::new(Senses { seat, round: RefCell::default(), outbox: RefCell::default(), meter });
        let imagination = Rc::new(RefCell::new(Imagination::new(plugin.clone(), senses.clone(), terms.seed)));
        let overlay = Overlay::default();
        let (set_rules, think_key) = sandbox.host(|lua| {
            lua.globals().set("draw", overlay::table(lua, &overlay)?)?;
            lua.globals().set("radio", radio(lua, &senses)?)?;
            let queries: Vec<&str> = plugin.info.queries.iter().map(|query| query.name.as_str()).collect();
            let game = game(lua, &queries, &senses)?;
            let natives = Imagination::natives(lua, &imagination)?;
            Ok((
                PRELUDE.run(lua, (sandbox.tools(), game, queries.join(", "), natives))?,
                lua.create_string("think")?,
            ))
        })?;
        let (plugin, globals) = (plugin.clone(), sandbox.lua().globals());
        let bot = Self {
            plugin,
            senses,
            imagination,
            overlay,
            think_key,
            globals,
            set_rules,
            spent: 0.into(),
            peak: 0.into(),
            sandbox,
        };
        bot.sandbox.call(&bot.set_rules, bot.sandbox.value(rules)?)?;
        bot.sandbox.run_main()?;
        bot.think_function()?;
        Ok(bot)
    }

    /// Shows the bot the round that it is to play.
    pub fn enter(&self, round: &Rc<RefCell<Round>>, rules: &RuleValues) -> Result<()> {
        self.senses.round.replace(Some(round.clone()));
        self.senses.outbox.take();
        self.sandbox.call(&self.set_rules, self.sandbox.value(rules)?).map(drop)
    }

    /// Asks for the buttons to hold. Any error is the bot's fault.
    pub fn think<'a>(
        &self,
        view: &Packed,
        moment: Moment,
        heard: impl Iterator<Item = &'a RadioMessage>,
    ) -> Result<Buttons> {
        self.overlay.borrow_mut().iter_mut().for_each(Vec::clear);
        let think = self.think_function()?;
        let view = self.sandbox.unpack(&briefing(view, self.senses.seat, moment, heard)?.0)?;
        self.imagination.borrow_mut().begin_think(moment);
        let answer = self.sandbox.call(&think, view);
        self.imagination.borrow_mut().end_think();
        self.spent.set(self.senses.meter.spent());
        self.peak.set(self.peak.get().max(self.spent.get()));
        buttons_of(&self.plugin, &answer?).with_context(|| self.sandbox.place_of(&think))
    }

    /// Takes what the bot has sent over the radio.
    pub fn sent(&self) -> Vec<RadioMessage> {
        self.senses.outbox.take()
    }

    /// Starts or stops keeping what the bot draws.
    pub fn watch(&self, watched: bool) {
        let mut overlay = self.overlay.borrow_mut();
        *overlay = watched.then(|| overlay.take().unwrap_or_default());
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.overlay.borrow().clone().unwrap_or_default()
    }

    pub fn console(&self) -> Ref<'_, Console> {
        self.sandbox.console()
    }

    /// The instructions that the latest think took.
    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// The most instructions that any think has taken.
    pub fn peak(&self) -> u64 {
        self.peak.get()
    }

    fn think_function(&self) -> Result<Function> {
        match self.sandbox.host(|_| self.globals.raw_get(&self.think_key))? {
            Value::Function(think) => Ok(think),
            _ => bail!("{}: a bot needs a global `function think(view)`", self.sandbox.label()),
        }
    }
}

/// Reads a button's name, a list of them, or nothing.
pub(super) fn buttons_of(plugin: &Plugin, answer: &Value) -> Result<Buttons> {
    let valid = &plugin.info.buttons;
    let one = |value: &Value| match value {
        Value::String(name) => {
            let index = valid.iter().position(|button| *name == button.as_str());
            index.map(Buttons::nth).ok_or_else(|| unknown("button", &name.to_string_lossy(), valid))
        }
        Value::Nil | Value::Boolean(false) => Ok(Buttons::NONE),
        other => bail!("a {} is not a button; valid: {}", other.type_name(), valid.join(", ")),
    };
    let Value::Table(list) = answer else { return one(answer) };
    let mut held = Buttons::NONE;
    for (count, entry) in list.pairs::<Value, Value>().enumerate() {
        match entry {
            Ok((Value::Integer(_), button)) if count < 64 => held |= one(&button)?,
            _ => bail!("this table is not a list of buttons; valid: {}", valid.join(", ")),
        }
    }
    Ok(held)
}

impl Senses {
    pub fn round(&self) -> Result<Rc<RefCell<Round>>> {
        self.round.borrow().clone().context("there is no round yet: ask the game inside think")
    }
}

/// Puts a script's query to a round as a seat.
pub(super) fn ask(
    lua: &Lua,
    meter: &Meter,
    (round, seat): (&Round, Seat),
    name: &str,
    arguments: &Value,
) -> mlua::Result<Value> {
    wire::unpack(lua, &paid_answer(meter, round, seat, &wire::pack_message(lua, name, arguments)?)?.0)
}

fn paid_answer(meter: &Meter, round: &Round, seat: Seat, query: &Packed) -> mlua::Result<Packed> {
    meter.charge(QUERY_COST + query.0.len() as u64 / 4)?;
    let (answer, cost) = round.query(seat, query).map_err(|error| meter.refusal(error))?;
    meter.charge(cost.0.saturating_add(answer.0.len() as u64 / 4)).map(|()| answer)
}

fn game(lua: &Lua, queries: &[&str], senses: &Rc<Senses>) -> mlua::Result<Table> {
    let game = lua.create_table()?;
    for &name in queries {
        let senses = senses.clone();
        let answer = move |query: &Packed| {
            let round = senses.round().map_err(|error| senses.meter.refusal(error))?;
            paid_answer(&senses.meter, &round.borrow(), senses.seat, query)
        };
        game.set(name, wire::function(lua, name, answer)?)?;
    }
    Ok(game)
}

fn radio(lua: &Lua, senses: &Rc<Senses>) -> mlua::Result<Table> {
    let senses = senses.clone();
    let send = lua.create_function(move |lua, value: Value| {
        if senses.outbox.borrow().len() == MOST_RADIO_MESSAGES {
            return Err(mlua::Error::runtime(format!(
                "the radio's limit is {MOST_RADIO_MESSAGES} messages a think"
            )));
        }
        let value = wire::pack(lua, &value, RADIO)?;
        senses.outbox.borrow_mut().push(RadioMessage { seat: senses.seat, value });
        Ok(())
    })?;
    lua.create_table_from([("send", send)])
}
