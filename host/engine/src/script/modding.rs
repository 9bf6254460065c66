//! A mod: a script that sets rules, hears events, scores and gives commands.

mod api;
mod options;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Places, Seat, Timers};
use mlua::{Function, IntoLuaMulti, Table, Value};
use serde_json::json;

use self::api::ModContext;
pub use self::api::lend_to_mods;
use self::options::Options;
use super::{Sandbox, SandboxConfig};
use crate::content::{Document, Limit, Script};
use crate::plugin::{Event, Plugin};
use crate::state::{Occupant, Seats};
use crate::wording::one_line;

const LONGEST_GOAL: usize = 200;

/// What a mod's file runs against.
pub struct ModSetup<'a> {
    pub plugin: &'a Arc<Plugin>,
    pub seats: &'a Seats,
    /// The rules as the mods before it have left them.
    pub rules: &'a mut RuleValues,
    /// The user's values for its options.
    pub options: RuleValues,
    pub config: SandboxConfig,
}

pub struct Mod {
    context: Rc<ModContext>,
    /// What `mod.lua` returned.
    exports: Table,
    /// The rules that the top of the file changed.
    own_rules: RuleValues,
    /// What wins a match, if the file returned `{ goal = TEXT }`.
    pub goal: Option<String>,
    sandbox: Sandbox,
}

impl Mod {
    pub fn load(script: &Script, setup: ModSetup<'_>) -> Result<Self> {
        let sandbox = Sandbox::new(script, &setup.config)?;
        let context = Rc::new(ModContext {
            plugin: setup.plugin.clone(),
            options: RefCell::new(Options::new(&script.name, setup.options)),
            timers: RefCell::default(),
            label: script.main.label.clone(),
            warnings: RefCell::default(),
            meter: sandbox.meter().clone(),
        });
        let exports = sandbox.host(|lua| api::install(lua, sandbox.tools(), &context))?;
        let mut loaded = Self { context, exports, own_rules: RuleValues::new(), goal: None, sandbox };
        loaded.set_players(setup.seats)?;
        let before = setup.rules.clone();
        let returned = loaded.edit_rules(setup.rules, || loaded.sandbox.run_main())?;
        let goal = returned.as_table().and_then(|table| table.raw_get::<mlua::LuaString>("goal").ok());
        loaded.goal = goal.map(|goal| one_line(&goal.to_string_lossy(), LONGEST_GOAL));
        loaded.own_rules = setup.rules.clone();
        loaded.own_rules.retain(|name, value| before.get(name) != Some(value));
        loaded.check_declarations().with_context(|| script.main.label.clone())?;
        Ok(loaded)
    }

    pub fn label(&self) -> &str {
        self.sandbox.label()
    }

    /// The options that the mod declared, with the values in force.
    pub fn options(&self) -> RuleValues {
        self.context.options.borrow().declared().clone()
    }

    pub fn take_warnings(&self) -> Vec<String> {
        Vec::from_iter(self.context.warnings.take())
    }

    pub fn set_players(&self, seats: &Seats) -> Result<()> {
        let entry = |Occupant { seat, player, .. }: &Occupant| json!({"seat": seat, "name": player.name, "side": player.side, "team": player.team});
        self.export("set_players", self.sandbox.value(&seats.iter().map(entry).collect::<Vec<_>>())?)
    }

    /// Has its say on the next round's rules. Its chance starts afresh, so that what it draws
    /// doesn't depend on how earlier rounds went.
    pub fn set_up(&self, round: u32, rules: &mut RuleValues, seed: u64) -> Result<()> {
        self.context.timers.take();
        self.sandbox.call(&self.sandbox.host(|_| self.sandbox.tools().get("reseed"))?, seed as i64)?;
        rules.extend(self.own_rules.clone());
        self.edit_rules(rules, || self.handle("setup", || Ok(round)))
    }

    pub fn lock_rules(&self, rules: &RuleValues) -> Result<()> {
        self.export("lock_rules", self.sandbox.value(rules)?)
    }

    /// The arena for this round, if the mod makes them.
    pub fn arena(&self, round: u32) -> Result<Option<Document>> {
        let Some(generate) = self.sandbox.function("arena")? else { return Ok(None) };
        let place = self.sandbox.place_of(&generate);
        match self.sandbox.call(&generate, round)? {
            Value::Nil => Ok(None),
            Value::String(text) => {
                let text = text.as_bytes();
                ensure!(
                    text.len() <= Limit::TEXT.bytes,
                    "{place}: the arena is over the limit of {}",
                    Limit::TEXT.wording
                );
                Ok(Some(Document::decode(format!("{place}: generated arena"), &text)))
            }
            other => bail!("{place}: arena() must return text, not a {}", other.type_name()),
        }
    }

    /// Gives the mod one budget for all that it does until the next call of this.
    pub fn begin_turn(&self) {
        self.sandbox.refill();
    }

    pub fn round_start(&self, round: u32) -> Result<()> {
        self.handle("round_start", || Ok(round))
    }

    /// `name` is `join` or `leave`, which give way to a game's own events.
    pub fn seat_changed(&self, name: &str, seat: Seat, is_in_round: bool) -> Result<()> {
        let is_the_games = self.context.event_names().any(|event| event == name);
        if is_the_games { Ok(()) } else { self.handle(name, || Ok((seat.number(), is_in_round))) }
    }

    pub fn event(&self, event: Event<'_>) -> Result<()> {
        self.handle(event.name, || {
            let fields = self.sandbox.unpack(event.fields)?;
            self.sandbox
                .host(|_| fields.as_table().map_or(Ok(()), |table| table.raw_set("name", event.name)))?;
            Ok(fields)
        })
    }

    pub fn round_end(&self, round: u32, places: &Places) -> Result<()> {
        self.handle("round_end", || {
            self.sandbox.value(&json!({"round": round, "places": places, "winners": places.winners()}))
        })
    }

    /// Lets a tick pass, and runs the timers that fall due.
    pub fn tick(&self) -> Result<()> {
        let timers: &RefCell<Timers<Function>> = &self.context.timers;
        timers.borrow_mut().tick();
        std::iter::from_fn(|| timers.borrow_mut().pop_due()).try_for_each(|due| self.run(&due, ()))
    }

    fn handle<A: IntoLuaMulti>(&self, name: &str, argument: impl FnOnce() -> Result<A>) -> Result<()> {
        let handlers = self.handlers()?;
        match self.sandbox.host(|_| handlers.raw_get(name))? {
            Value::Function(handler) => self.run(&handler, argument()?),
            _ => Ok(()),
        }
    }

    fn run(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<()> {
        self.sandbox.call_on(function, arguments).map(drop)
    }

    fn handlers(&self) -> Result<Table> {
        self.global("on")?
            .as_table()
            .cloned()
            .with_context(|| format!("{}: `on` must stay a table of handlers", self.label()))
    }

    fn global(&self, name: &str) -> Result<Value> {
        self.sandbox.host(|lua| lua.globals().raw_get(name))
    }

    fn export(&self, name: &str, argument: Value) -> Result<()> {
        self.sandbox.call(&self.sandbox.host(|_| self.exports.raw_get(name))?, argument).map(drop)
    }

    fn edit_rules<T>(&self, rules: &mut RuleValues, edit: impl FnOnce() -> Result<T>) -> Result<T> {
        let values = self.sandbox.value(rules)?;
        self.export("open_rules", values.clone())?;
        let proxy = self.global("rules")?;
        let returned = edit()?;
        ensure!(
            self.global("rules")? == proxy,
            "{}: set rules one by one, as rules.NAME = VALUE",
            self.label()
        );
        // A table with nothing in it reads as a list.
        let edited =
            self.sandbox.data::<serde_json::Value>(&values)?.as_object().cloned().unwrap_or_default();
        *rules = self.context.plugin.complete_rules(&edited).with_context(|| self.label().to_owned())?;
        Ok(returned)
    }

    fn check_declarations(&self) -> Result<()> {
        for entry in self.handlers()?.pairs::<String, Value>() {
            let (name, _) = entry.ok().context("the keys of `on` must be names of events")?;
            self.context.check_handler(&name)?;
        }
        // A later handler's name may be that of a released mod's own function.
        for name in api::FIRST_HANDLERS.into_iter().chain(self.context.event_names()) {
            ensure!(
                self.sandbox.function(&format!("on_{name}"))?.is_none(),
                "on_{name} is never called; write on.{name}"
            );
        }
        ensure!(
            self.sandbox.function("think")?.is_none(),
            "it has a think function, so it is a bot: seat it with -p"
        );
        self.context.options.borrow_mut().close()
    }
}

impl Drop for Mod {
    /// The state's functions hold `context`, whose timers hold the state's functions.
    fn drop(&mut self) {
        self.context.timers.take();
    }
}
