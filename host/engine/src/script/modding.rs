//! A mod: a script that sets rules, hears events, scores and gives commands.

mod additions;
mod api;
mod births;
mod context;
mod keys;
mod pictures;
mod players;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Buttons, Seat, Timers};
use mlua::{Function, IntoLua, IntoLuaMulti, Table, Value};

pub use self::context::lend_to_mods;
use self::context::{FIRST_HANDLERS, ModContext, with_state};
use self::keys::Keys;
use super::errors::lifted;
use super::queries::buttons_of;
use super::{Sandbox, SandboxConfig};
use crate::content::{Document, Limit, Script};
use crate::options::Options;
use crate::plugin::{AddedButton, Event, Plugin};
use crate::sound::Sound;
use crate::state::MatchState;
use crate::state::standing::RoundResult;
use crate::wording::one_line;

const LONGEST_GOAL: usize = 200;

/// What a mod's file runs against.
pub struct ModSetup<'a> {
    pub plugin: &'a Arc<Plugin>,
    /// The rules as the mods before it have left them.
    pub rules: &'a mut RuleValues,
    /// Its place among the match's mods.
    pub index: usize,
    /// The user's values for its options, and for the scoring's.
    pub options: RuleValues,
    pub scoring_options: RuleValues,
    pub config: SandboxConfig,
}

pub struct Mod {
    context: Rc<ModContext>,
    /// What `mod.lua` returned.
    exports: Table,
    keys: Keys,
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
            options: RefCell::new(Options::of_mod(&script.name, setup.options, setup.scoring_options)),
            label: script.main.label.clone(),
            index: setup.index as u8,
            meter: sandbox.meter().clone(),
            is_loading: Cell::new(true),
            replaces_scoring: Cell::default(),
            may_tick: Cell::default(),
            may_filter: Cell::default(),
            warnings: RefCell::default(),
            timers: RefCell::default(),
            players: RefCell::default(),
            sounds: RefCell::default(),
            sprites: RefCell::default(),
            pictures: script.pictures.clone(),
            buttons: RefCell::default(),
        });
        let exports = sandbox.host(|lua| api::install(lua, sandbox.tools(), &context))?;
        let keys = sandbox.host(|lua| Keys::new(lua, context.event_names()))?;
        let mut loaded = Self { context, exports, keys, own_rules: RuleValues::new(), goal: None, sandbox };
        with_state(|state| loaded.set_players(state))?;
        let before = setup.rules.clone();
        let returned = loaded.edit_rules(setup.rules, || loaded.sandbox.run_main())?;
        let goal = returned.as_table().and_then(|table| table.raw_get::<mlua::LuaString>("goal").ok());
        loaded.goal = goal.map(|goal| one_line(&goal.to_string_lossy(), LONGEST_GOAL));
        loaded.own_rules = setup.rules.clone();
        loaded.own_rules.retain(|name, value| before.get(name) != Some(value));
        loaded.context.is_loading.set(false);
        loaded.check_declarations(script).with_context(|| script.main.label.clone())?;
        Ok(loaded)
    }

    pub fn label(&self) -> &str {
        self.sandbox.label()
    }

    /// The options that the mod declared, with the values in force.
    pub fn options(&self) -> RuleValues {
        self.context.options.borrow().declared().clone()
    }

    /// Refuses a value for an option that the mod doesn't have.
    pub fn check_options(&self) -> Result<()> {
        for name in self.context.options.borrow().orphans() {
            self.warn(&format!("scoring.{name} does nothing, since this mod replaces the scoring"));
        }
        self.context.options.borrow_mut().close().with_context(|| self.label().to_owned())
    }

    pub fn warn(&self, text: &str) {
        self.context.warn(text);
    }

    pub fn replaces_scoring(&self) -> bool {
        self.context.replaces_scoring.get()
    }

    pub fn sounds(&self) -> BTreeMap<String, Sound> {
        self.context.sounds.borrow().clone()
    }

    pub fn buttons(&self) -> Vec<AddedButton> {
        self.context.buttons.borrow().clone()
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.check_sides();
        Vec::from_iter(self.context.warnings.take())
    }

    pub fn set_players(&self, state: &MatchState) -> Result<()> {
        self.check_sides();
        self.sandbox
            .host(|lua| self.context.players.borrow_mut().fill(lua, &self.exports.raw_get("players")?, state))
    }

    /// Drops its timers and seeds its chance, so that what it draws doesn't depend on how earlier rounds went.
    pub fn start_afresh(&self, seed: u64) -> Result<()> {
        self.context.timers.take();
        self.sandbox.call(&self.sandbox.host(|_| self.sandbox.tools().get("reseed"))?, seed as i64).map(drop)
    }

    /// Has its say on the next round's rules.
    pub fn set_up(&self, round: u32, rules: &mut RuleValues) -> Result<()> {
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
                Ok(Some(Document::decode(format!("{place}: generated arena"), &text).checked()?))
            }
            other => bail!("{place}: arena() must return text, not a {}", other.type_name()),
        }
    }

    /// Gives the mod one budget for all that it does until the next call of this.
    pub fn begin_turn(&self) {
        self.sandbox.refill();
    }

    pub fn round_start(&self, round: u32) -> Result<()> {
        with_state(|state| lifted(self.context.players.borrow().follow_colors(state)))?;
        self.handle("round_start", || Ok(round))
    }

    /// `name` is `join` or `leave`, which give way to a game's own events.
    pub fn seat_changed(&self, name: &str, seat: Seat, is_in_round: bool) -> Result<()> {
        let is_the_games = self.context.event_names().any(|event| event == name);
        if is_the_games { Ok(()) } else { self.handle(name, || Ok((seat.number(), is_in_round))) }
    }

    pub fn event(&self, event: Event<'_>) -> Result<()> {
        let key = self.context.event_names().zip(&self.keys.events).find(|(name, _)| *name == event.name);
        let Some((_, name)) = key else { return Ok(()) };
        let Some(handler) = self.handler(name)? else { return Ok(()) };
        let fields = self.sandbox.unpack(event.fields)?;
        self.sandbox
            .host(|_| fields.as_table().map_or(Ok(()), |table| table.raw_set(&self.keys.name, name)))?;
        self.run(&handler, fields).map(drop)
    }

    pub fn round_end(&self, result: &RoundResult) -> Result<()> {
        self.handle("round_end", || self.sandbox.value(result))
    }

    pub fn filters_buttons(&self) -> bool {
        self.context.may_filter.get()
    }

    /// What counts of a seat's buttons in the next tick.
    pub fn filter_buttons(&self, seat: Seat, held: Buttons) -> Result<Buttons> {
        let Some(filter) = self.handler("buttons")?.filter(|_| self.filters_buttons()) else {
            return Ok(held);
        };
        let plugin = &with_state(|state| Ok(state.plugin().clone()))?;
        match self.run(&filter, (seat.number(), self.sandbox.value(&plugin.info.button_names(held))?))? {
            Value::Nil => Ok(held),
            answer => buttons_of(plugin, &answer).with_context(|| {
                self.sandbox.place_of_return().unwrap_or_else(|| self.sandbox.place_of(&filter))
            }),
        }
    }

    /// Also true if its handlers are damaged, so that calling one reports that.
    pub fn has_handler(&self, name: &str) -> bool {
        !matches!(self.handler(name), Ok(None))
    }

    /// Whether a [`tick`](Self::tick) would do nothing.
    pub fn ignores_time(&self) -> bool {
        !self.context.may_tick.get() && self.context.timers.borrow().iter().next().is_none()
    }

    /// Lets a tick pass: runs the timers that fall due, and then `on.tick`.
    pub fn tick(&self) -> Result<()> {
        let timers: &RefCell<Timers<Function>> = &self.context.timers;
        timers.borrow_mut().tick();
        std::iter::from_fn(|| timers.borrow_mut().pop_due())
            .try_for_each(|due| self.run(&due, ()).map(drop))?;
        if self.context.may_tick.get() {
            self.handle("tick", || with_state(|state| Ok(state.ticks())))?;
        }
        Ok(())
    }

    fn handle<A: IntoLuaMulti>(&self, name: &str, argument: impl FnOnce() -> Result<A>) -> Result<()> {
        self.handler(name)?.map_or(Ok(()), |handler| self.run(&handler, argument()?).map(drop))
    }

    fn handler(&self, name: impl IntoLua) -> Result<Option<Function>> {
        let handlers = self.handlers()?;
        Ok(self.sandbox.host(|_| handlers.raw_get::<Value>(name))?.as_function().cloned())
    }

    fn run(&self, function: &Function, arguments: impl IntoLuaMulti) -> Result<Value> {
        self.context.follow_sides()?;
        let moment = with_state(|state| Ok(state.has_round().then(|| (state.round_number(), state.ticks()))));
        self.sandbox.set_moment(moment?);
        self.sandbox.call_on(function, arguments)
    }

    fn handlers(&self) -> Result<Table> {
        self.global(&self.keys.on)?
            .as_table()
            .cloned()
            .with_context(|| format!("{}: `on` must stay a table of handlers", self.label()))
    }

    fn global(&self, name: impl IntoLua) -> Result<Value> {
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
        *rules = self.context.plugin.game.complete_rules(&edited).with_context(|| self.label().to_owned())?;
        Ok(returned)
    }

    fn check_sides(&self) {
        if self.context.players.borrow().has_side_been_set(&self.keys) {
            let has_command =
                self.context.plugin.info.commands.iter().any(|command| command.name == "set_side");
            let advice =
                if has_command { "use game.set_side{seat, side}" } else { "this game has no set_side" };
            self.context.warn(&format!(
                "setting a `side` or `team` in `players` changes nothing in the game; {advice}"
            ));
        }
    }

    fn check_declarations(&self, script: &Script) -> Result<()> {
        // A table of the mod's own doesn't tell of the handlers that it gains later.
        if self.handlers()?.metatable().is_none() {
            ["tick", "buttons"].into_iter().for_each(|name| self.context.note_handler(name));
        }
        for entry in self.handlers()?.pairs::<String, Value>() {
            let (name, _) = entry.ok().context("the keys of `on` must be names of events")?;
            self.context.check_handler(&name)?;
        }
        // A later handler's name, or a new event's, may be that of a function that the mod itself calls.
        for name in FIRST_HANDLERS.into_iter().chain(self.context.event_names()) {
            let function = format!("on_{name}");
            let is_unused =
                script.files().map(|file| file.text.matches(&function).count()).sum::<usize>() == 1;
            ensure!(
                !is_unused || self.sandbox.function(&function)?.is_none(),
                "{function} is never called; write on.{name}"
            );
        }
        ensure!(
            self.sandbox.function("think")?.is_none(),
            "it has a think function, so it is a bot: seat it with -p"
        );
        Ok(())
    }
}

impl Drop for Mod {
    /// The state's functions hold `context`, whose timers and players hold the state's values.
    fn drop(&mut self) {
        self.context.players.take();
        self.context.timers.take();
    }
}
