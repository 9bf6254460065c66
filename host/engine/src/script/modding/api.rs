//! The native functions that a mod can call.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Places, Seat, Timers};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};
use scoped_tls_hkt::scoped_thread_local;
use serde_json::Value as Data;

use super::options::Options;
use crate::journal::JournalledState;
use crate::plugin::{Packed, Plugin, Round};
use crate::script::errors::lifted;
use crate::script::meter::Meter;
use crate::script::sandbox::Prelude;
use crate::script::wire::{self, Packing};
use crate::state::{MatchInput, MatchState, ModAction, Points, Seats};
use crate::wording::{shortened, unknown};

static PRELUDE: Prelude = Prelude::new(include_str!("../lua/mod.lua"));

pub const FIRST_HANDLERS: [&str; 3] = ["setup", "round_start", "round_end"];
const LATER_HANDLERS: [&str; 2] = ["join", "leave"];
/// What any native call costs, so that a loop of them ends as soon as one of plain Lua would.
const CALL_COST: u64 = 100;
const MOST_TIMERS: usize = 10_000;
const LONGEST_BANNER: usize = 80;

// Lua's functions outlive any borrow, so the match is lent to them for the length of a call.
scoped_thread_local!(static mut MATCH: JournalledState);

/// Any call into a mod must be made within this.
pub fn lend_to_mods<T>(live: &mut JournalledState, call: impl FnOnce() -> T) -> T {
    MATCH.set(live, call)
}

/// What one mod's native functions work with.
pub struct ModContext {
    pub plugin: Arc<Plugin>,
    pub label: String,
    pub warnings: RefCell<BTreeSet<String>>,
    pub options: RefCell<Options>,
    pub timers: RefCell<Timers<Function>>,
    pub meter: Rc<Meter>,
}

/// Sets the globals, and gives what `mod.lua` returns.
pub fn install(lua: &Lua, tools: &Table, context: &Rc<ModContext>) -> mlua::Result<Table> {
    let (globals, bind) = (lua.globals(), Binder { lua, context });
    let add = bind.function(|_, _, (seat, points)| act(ModAction::Score(to_seat(seat)?, Points(points))))?;
    let get = bind.function(|_, _, seat| {
        let points = with_state(|state| Ok(state.seats().latest(to_seat(seat)?)?.score))?;
        Ok(points.whole().map_or(Value::Number(points.0), Value::Integer))
    })?;
    globals.set("score", lua.create_table_from([("add", add), ("get", get)])?)?;
    globals.set("finish", bind.function(|_, _, ()| act(ModAction::Finish))?)?;
    globals.set("end_round", bind.function(ModContext::end_round)?)?;
    globals.set("banner", bind.function(ModContext::banner)?)?;
    globals.set("options", bind.function(ModContext::declare_options)?)?;

    let native = lua.create_table()?;
    native.set("check_rule", bind.function(ModContext::check_rule)?)?;
    native.set("check_handler", bind.function(|context, _, name: String| context.check_handler(&name))?)?;
    native.set("schedule", bind.function(ModContext::schedule)?)?;
    let game = bind.game()?;
    native.set("game_names", game.keys().copied().collect::<Vec<_>>().join(", "))?;
    native.set("game", game)?;
    PRELUDE.run(lua, (tools, native))
}

struct Binder<'a> {
    lua: &'a Lua,
    context: &'a Rc<ModContext>,
}

impl<'a> Binder<'a> {
    fn function<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        body: impl Fn(&ModContext, &Lua, A) -> Result<R> + 'static,
    ) -> mlua::Result<Function> {
        let context = self.context.clone();
        self.lua.create_function(move |lua, arguments| {
            context.meter.charge(CALL_COST)?;
            body(&context, lua, arguments).map_err(|error| context.meter.refusal(error))
        })
    }

    fn game(&self) -> mlua::Result<BTreeMap<&'a str, Function>> {
        let info = &self.context.plugin.info;
        let view =
            self.function(|context, lua, ()| context.answer(lua, &with_round(|round| round.view(None))?))?;
        let mut game = BTreeMap::from([("view", view)]);
        for query in &info.queries {
            let (name, keeps_seat) =
                (query.name.clone(), query.fields.iter().any(|field| field.name == "seat"));
            let ask = move |context: &ModContext, lua: &Lua, arguments| {
                context.query(lua, &name, arguments, keeps_seat)
            };
            game.insert(&query.name, self.function(ask)?);
        }
        for command in &info.commands {
            let name = command.name.clone();
            let give =
                move |context: &ModContext, lua: &Lua, arguments| context.command(lua, &name, &arguments);
            game.insert(&command.name, self.function(give)?);
        }
        Ok(game)
    }
}

impl ModContext {
    pub fn event_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.plugin.info.events.iter().map(|event| event.name.as_str())
    }

    pub fn check_handler(&self, name: &str) -> Result<()> {
        let valid = FIRST_HANDLERS.into_iter().chain(self.event_names()).chain(LATER_HANDLERS);
        ensure!(valid.clone().any(|handler| handler == name), unknown("event", name, valid));
        Ok(())
    }

    fn paid_for(&self, packed: mlua::Result<Packed>) -> Result<Packed> {
        lifted(packed.and_then(|packed| self.meter.charge(packed.0.len() as u64).map(|()| packed)))
    }

    fn data(&self, lua: &Lua, value: &Value) -> Result<Data> {
        self.paid_for(wire::pack(lua, value, Packing::FOR_GAME))?.decode()
    }

    fn answer(&self, lua: &Lua, answer: &Packed) -> Result<Value> {
        lifted(self.meter.charge(answer.0.len() as u64 / 4).and_then(|()| wire::unpack(lua, &answer.0)))
    }

    fn query(&self, lua: &Lua, name: &str, arguments: Value, keeps_seat: bool) -> Result<Value> {
        let mut query: Data = self.paid_for(wire::pack_message(lua, name, &arguments))?.decode()?;
        let seat = query[name]["seat"].as_f64();
        let seat =
            to_seat(seat.with_context(|| format!("a mod asks as a seat: game.{name}{{seat = 1, ...}}"))?)?;
        if let Some(fields) = query[name].as_object_mut().filter(|_| !keeps_seat) {
            fields.remove("seat");
        }
        with_state(|state| state.seats().latest(seat).map(drop))?;
        let (answer, cost) = with_round(|round| round.query(seat, &Packed::of(&query)?))?;
        lifted(self.meter.charge(cost.0))?;
        self.answer(lua, &answer)
    }

    fn banner(&self, _: &Lua, (text, seat): (String, Option<f64>)) -> Result<()> {
        act(ModAction::Banner(shortened(&text, LONGEST_BANNER), seat.map(to_seat).transpose()?))
    }

    fn end_round(&self, _: &Lua, places: Table) -> Result<()> {
        let places = with_state(|state| Ok(spread_over_seats(to_places(places)?, state.seats())))?;
        if with_state(|state| Ok(state.places().is_none()))? {
            return act(ModAction::EndRound(places));
        }
        self.warn("end_round does nothing once the round is over");
        Ok(())
    }

    /// A mod may well take `1` to `#players` for the seats, as they are until somebody leaves.
    fn command(&self, lua: &Lua, name: &str, arguments: &Value) -> Result<()> {
        let Err(refusal) = act(ModAction::Command(self.paid_for(wire::pack_message(lua, name, arguments))?))
        else {
            return Ok(());
        };
        let seat = arguments.as_table().and_then(|fields| to_seat(fields.raw_get("seat").ok()?).ok());
        match seat
            .filter(|&seat| with_state(|state| Ok(state.seats().latest(seat)?.has_left)).unwrap_or(false))
        {
            Some(_) => self.warn(&format!("game.{name} does nothing for a seat that is empty")),
            None => return Err(refusal),
        }
        Ok(())
    }

    fn warn(&self, text: &str) {
        self.warnings.borrow_mut().insert(format!("{}: {text}", self.label));
    }

    fn declare_options(&self, lua: &Lua, defaults: Table) -> Result<Value> {
        let defaults = match self.data(lua, &Value::Table(defaults))? {
            Data::Object(defaults) => defaults,
            Data::Array(list) if list.is_empty() => RuleValues::new(),
            _ => bail!("options takes named defaults: options{{size = 8}}"),
        };
        self.answer(lua, &Packed::of(&self.options.borrow_mut().declare(defaults)?)?)
    }

    fn check_rule(&self, lua: &Lua, (name, value): (String, Value)) -> Result<()> {
        self.plugin.complete_rules(&RuleValues::from_iter([(name, self.data(lua, &value)?)])).map(drop)
    }

    fn schedule(&self, _: &Lua, (seconds, callback): (f64, Function)) -> Result<()> {
        let stage = with_state(MatchState::stage)
            .ok()
            .context("timers end with the round, so start them in on.round_start")?;
        ensure!(seconds >= 0.0, "a timer needs 0 seconds or more, not {seconds}");
        let mut timers = self.timers.borrow_mut();
        ensure!(timers.iter().size_hint().0 < MOST_TIMERS, "a mod's limit is {MOST_TIMERS} timers at once");
        timers.after(((seconds / stage.tick.as_secs_f64()).round() as u64).max(1), callback);
        Ok(())
    }
}

fn act(action: ModAction) -> Result<()> {
    MATCH.with(|live| live.apply(MatchInput::Mod(action)))
}

fn with_state<T>(read: impl FnOnce(&MatchState) -> Result<T>) -> Result<T> {
    MATCH.with(|live| read(&live.state))
}

fn with_round<T>(read: impl FnOnce(&Round) -> Result<T>) -> Result<T> {
    with_state(|state| {
        read(state.round().ok().context("there is no round yet: use `game` from on.round_start onwards")?)
    })
}

fn to_seat(number: f64) -> Result<Seat> {
    let seat = Seat::new(number as u16).filter(|seat| f64::from(seat.number()) == number);
    seat.with_context(|| format!("there is no seat {number}"))
}

/// A plain list with one place for each player, which can't be by seat, goes along `players`.
fn spread_over_seats(places: Places, seats: &Seats) -> Places {
    if places.0.len() != seats.iter().count() || places.0.contains(&None) {
        return places;
    }
    let mut in_order = places.0.into_iter().flatten();
    Places(seats.by_seat().iter().map(|occupant| (!occupant.has_left).then(|| in_order.next())?).collect())
}

fn to_places(by_seat: Table) -> Result<Places> {
    let mut places = Vec::new();
    for entry in by_seat.pairs::<f64, f64>() {
        let (seat, place) =
            entry.ok().context("end_round takes a place for each seat: end_round{1, 2, 2}")?;
        let seat = to_seat(seat)?;
        ensure!(place >= 1.0 && f64::from(place as u32) == place, "seat {seat} can't take place {place}");
        places.resize(places.len().max(seat.index() + 1), None);
        places[seat.index()] = Some(place as u32);
    }
    Ok(Places(places))
}
