//! A bot that is written in Lua.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat};
use mlua::{Function, Lua, RegistryKey, Table, Value};
use serde::Serialize;

use super::look_ahead::LuaLookAhead;
use super::meter::Meter;
use super::overlay::{self, Overlay};
use super::queries::{buttons_of, lend_round, paid_answer, with_round};
use super::sandbox::{Prelude, Sandbox, SandboxConfig};
use super::wire::{self, Manner, Packing};
use crate::bot::{
    Bot, BotSetup, BotSource, Inspection, MOST_RADIO_BYTES, MOST_RADIO_MESSAGES, Moment, OwnResult, Question,
    RadioMessage,
};
use crate::content::{Content, Document, Script};
use crate::options::Options;
use crate::plots::Reading;
use crate::plugin::{Packed, Plugin, Round};
use crate::state::standing::RoundResult;

static PRELUDE: Prelude = Prelude::new(include_str!("lua/bot.lua"));

const RADIO: Packing = Packing { most_bytes: MOST_RADIO_BYTES, manner: Manner::Exact };

const OPTIONS: Packing = Packing { most_bytes: 16 << 10, manner: Manner::Finite };

type Outbox = Rc<RefCell<Vec<RadioMessage>>>;
type Readings = Rc<RefCell<Vec<Reading>>>;
/// Only while the file runs.
type Declaring = Rc<RefCell<Option<Options>>>;

impl BotSource for Script {
    fn name(&self) -> &str {
        &self.name
    }

    fn summary(&self) -> &str {
        Self::summary(self)
    }

    fn script(&self) -> Option<&Script> {
        Some(self)
    }

    fn main(&self) -> &Document {
        &self.main
    }

    fn modules(&self) -> Vec<(&str, &Document)> {
        self.modules.iter().map(|(name, module)| (name.as_str(), module)).collect()
    }

    fn reread(&self, content: &Content) -> Result<Arc<dyn BotSource>> {
        Ok(Arc::new(content.reread(self)?))
    }

    fn load(&self, setup: &BotSetup<'_>) -> Result<Box<dyn Bot>> {
        let &BotSetup { plugin, seat, seed, budget, rules, .. } = setup;
        let config =
            SandboxConfig { seed, budget, print_prefix: setup.print_prefix.clone(), hides_paths: false };
        let bot =
            LuaBot::load(Sandbox::new(self, &config)?, self, &config, (plugin, seat), rules, &setup.options)?;
        Ok(Box::new(LuaBot { is_in_crowd: setup.is_in_crowd, ..bot }))
    }
}

struct LuaBot {
    /// What it is loaded from.
    script: Script,
    config: SandboxConfig,
    plugin: Arc<Plugin>,
    seat: Seat,
    /// What it has been asked about. It thinks on the match's thread, when its answer is wanted.
    view: Packed,
    outbox: Outbox,
    options: RuleValues,
    readings: Readings,
    look_ahead: Rc<RefCell<LuaLookAhead>>,
    overlay: Overlay,
    /// Made once, because every think looks it up.
    think_key: RegistryKey,
    globals: Table,
    set_rules: Function,
    moment: Moment,
    /// The tick of its first think in this round, once it has had one.
    first_tick: Option<u64>,
    /// Whether it looks as if it sets itself up when `view.tick` is 0.
    waits_for_tick_0: bool,
    is_in_crowd: bool,
    spent: u64,
    peak: u64,
    sandbox: Sandbox,
}

impl LuaBot {
    /// Runs the script's file, and refuses one that fails or defines no `think`.
    fn load(
        sandbox: Sandbox,
        script: &Script,
        config: &SandboxConfig,
        (plugin, seat): (&Arc<Plugin>, Seat),
        rules: &RuleValues,
        chosen: &RuleValues,
    ) -> Result<Self> {
        let look_ahead = Rc::new(RefCell::new(LuaLookAhead::new(
            plugin.clone(),
            seat,
            sandbox.meter().clone(),
            config.seed,
        )));
        let (overlay, outbox, readings) = (Overlay::default(), Outbox::default(), Readings::default());
        let declaring = Rc::new(RefCell::new(Some(Options::of_bot(chosen.clone()))));
        let (set_rules, think_key) = sandbox.host(|lua| {
            lua.globals().set("draw", overlay::table(lua, &overlay)?)?;
            lua.globals().set("radio", radio(lua, seat, outbox.clone())?)?;
            lua.globals().set("plot", plot(lua, readings.clone())?)?;
            lua.globals().set("options", options(lua, declaring.clone())?)?;
            let queries: Vec<&str> = plugin.info.queries.iter().map(|query| query.name.as_str()).collect();
            let game = game(lua, &queries, seat, sandbox.meter())?;
            let natives = LuaLookAhead::natives(lua, &look_ahead)?;
            Ok((
                PRELUDE.run(lua, (sandbox.tools(), game, queries.join(", "), natives))?,
                lua.create_registry_value("think")?,
            ))
        })?;
        let mut bot = Self {
            script: script.clone(),
            config: config.clone(),
            plugin: plugin.clone(),
            seat,
            view: Packed::default(),
            outbox,
            options: RuleValues::new(),
            readings,
            look_ahead,
            overlay,
            think_key,
            globals: sandbox.lua().globals(),
            set_rules,
            moment: Moment::default(),
            first_tick: None,
            waits_for_tick_0: script.main.text.replace(' ', "").contains("tick==0"),
            is_in_crowd: false,
            spent: 0,
            peak: 0,
            sandbox,
        };
        bot.start_round(rules)?;
        bot.sandbox.run_main()?;
        bot.sandbox.function("think")?.ok_or_else(|| bot.lacks_think())?;
        let mut options = declaring.take().unwrap_or_default();
        options.close().with_context(|| bot.sandbox.label().to_owned())?;
        Ok(Self { options: options.declared().clone(), ..bot })
    }

    /// Calls `on.round_start` with the round as the first think sees it, so that it can ask the game.
    fn enter_round(&mut self) -> Result<()> {
        if self.first_tick.is_none() {
            self.first_tick = Some(self.moment.tick);
            self.handle("round_start", &self.moment.round.clone())?;
        }
        Ok(())
    }

    fn handle(&mut self, name: &str, argument: &impl Serialize) -> Result<()> {
        let Some(handler) = self.handler(name)? else { return Ok(()) };
        let handled = self.sandbox.call(&handler, self.sandbox.value(argument)?);
        self.peak = self.peak.max(self.sandbox.meter().spent());
        handled.map(drop)
    }

    fn handler(&self, name: &str) -> Result<Option<Function>> {
        self.sandbox.host(|_| match self.globals.raw_get("on")? {
            Value::Table(on) => Ok(on.raw_get::<Value>(name)?.as_function().cloned()),
            _ => Ok(None),
        })
    }

    fn think(&mut self) -> Result<Buttons> {
        self.enter_round()?;
        let answer = self.sandbox.call_global(&self.think_key, &std::mem::take(&mut self.view).0);
        self.spent = self.sandbox.meter().spent();
        self.peak = self.peak.max(self.spent);
        let answer = answer?.ok_or_else(|| self.lacks_think())?;
        buttons_of(&self.plugin, &answer).with_context(|| {
            self.sandbox.place_of_return().unwrap_or_else(|| self.sandbox.place_of_global("think"))
        })
    }

    fn with_advice(&self, error: anyhow::Error) -> anyhow::Error {
        match self.first_tick {
            Some(tick @ 1..) if self.waits_for_tick_0 && matches!(self.handler("round_start"), Ok(None)) => {
                anyhow!(
                    "{error:#}\n  it came in at tick {tick}, and never saw tick 0: set it up in `function on.round_start()`"
                )
            }
            _ => error,
        }
    }

    fn lacks_think(&self) -> anyhow::Error {
        anyhow!("{}: a bot needs a global `function think(view)`", self.sandbox.label())
    }
}

impl Bot for LuaBot {
    fn start_round(&mut self, rules: &RuleValues) -> Result<()> {
        if self.sandbox.is_full() {
            let sandbox = self.sandbox.afresh(&self.script, &self.config)?;
            *self = Self {
                peak: self.peak,
                is_in_crowd: self.is_in_crowd,
                ..Self::load(
                    sandbox,
                    &self.script,
                    &self.config,
                    (&self.plugin, self.seat),
                    rules,
                    &self.options,
                )?
            };
        }
        self.outbox.take();
        self.first_tick = None;
        self.sandbox.call(&self.set_rules, self.sandbox.value(rules)?).map(drop)
    }

    fn ask(&mut self, Question { view, moment, .. }: Question<'_>) -> Result<()> {
        (self.view, self.moment) = (view, moment);
        self.sandbox.set_moment(Some((moment.round, moment.tick)));
        self.look_ahead.borrow_mut().begin_think(moment);
        Ok(())
    }

    fn answer(&mut self, round: &dyn Round, radio: &mut Vec<RadioMessage>) -> Result<Buttons> {
        self.overlay.borrow_mut().iter_mut().for_each(Vec::clear);
        let answer = lend_round(round, || self.think());
        self.look_ahead.borrow_mut().end_think();
        radio.append(&mut self.outbox.borrow_mut());
        if self.is_in_crowd {
            self.sandbox.collect_young()?;
        }
        answer.map_err(|error| self.with_advice(error))
    }

    fn end_round(&mut self, result: &RoundResult, moment: Moment) -> Result<()> {
        // It has had no part in a round that ended before it could think.
        if self.first_tick.is_none() {
            return Ok(());
        }
        self.sandbox.set_moment(Some((moment.round, moment.tick)));
        self.handle("round_end", &OwnResult::new(result, self.seat))
    }

    fn options(&self) -> RuleValues {
        self.options.clone()
    }

    fn take_readings(&mut self) -> Vec<Reading> {
        self.readings.take()
    }

    fn set_watched(&mut self, is_watched: bool) {
        let mut overlay = self.overlay.borrow_mut();
        *overlay = is_watched.then(|| overlay.take().unwrap_or_default());
    }

    fn inspect(&self) -> Inspection {
        Inspection {
            overlay: self.overlay.borrow().clone().unwrap_or_default(),
            prints: self.sandbox.console().latest().map(str::to_owned).collect(),
            spent: self.spent,
            peak: self.peak,
            longest_think: None,
        }
    }
}

fn game(lua: &Lua, queries: &[&str], seat: Seat, meter: &Rc<Meter>) -> mlua::Result<Table> {
    let game = lua.create_table()?;
    for &name in queries {
        let meter = meter.clone();
        let answer = move |query: &Packed| {
            with_round(|round| paid_answer(&meter, round, seat, query))
                .map_err(|error| meter.refusal(error))?
        };
        game.set(name, wire::function(lua, name, answer)?)?;
    }
    Ok(game)
}

fn radio(lua: &Lua, seat: Seat, outbox: Outbox) -> mlua::Result<Table> {
    let send = lua.create_function(move |lua, value: Value| {
        if outbox.borrow().len() == MOST_RADIO_MESSAGES {
            return Err(mlua::Error::runtime(format!(
                "the radio's limit is {MOST_RADIO_MESSAGES} messages a think"
            )));
        }
        let value = wire::pack(lua, &value, RADIO)?;
        outbox.borrow_mut().push(RadioMessage { seat, value });
        Ok(())
    })?;
    lua.create_table_from([("send", send)])
}

fn plot(lua: &Lua, readings: Readings) -> mlua::Result<Function> {
    lua.create_function(move |_, (name, value)| {
        Reading::new(name, value)
            .and_then(|it| it.add_to(&mut readings.borrow_mut()))
            .map_err(mlua::Error::runtime)
    })
}

fn options(lua: &Lua, declaring: Declaring) -> mlua::Result<Function> {
    lua.create_function(move |lua, defaults: Table| {
        let defaults = wire::pack(lua, &Value::Table(defaults), OPTIONS)?;
        let declare = || {
            let mut options = declaring.borrow_mut();
            Packed::of(
                &options
                    .as_mut()
                    .context("options belongs at the top of the file")?
                    .declare(defaults.decode()?)?,
            )
        };
        wire::unpack(lua, &declare().map_err(mlua::Error::runtime)?.0)
    })
}
