//! What a mod's native functions work with, and those of them that rule the match.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::description::RuleValues;
use cabinet_sdk::{Places, Seat, Timers};
use mlua::{Function, Lua, Table, Value};
use scoped_tls_hkt::scoped_thread_local;
use serde_json::Value as Data;

use super::players::Players;
use crate::content::Document;
use crate::journal::JournalledState;
use crate::options::Options;
use crate::plugin::{AddedButton, Packed, Plugin};
use crate::script::errors::lifted;
use crate::script::meter::Meter;
use crate::script::wire::{self, Packing};
use crate::sound::Sound;
use crate::sprite::Sprites;
use crate::state::{MatchInput, MatchState, ModAction, Seats};
use crate::wording::{shortened, unknown};

pub const FIRST_HANDLERS: [&str; 3] = ["setup", "round_start", "round_end"];
/// These give way to a game's own events.
const LATER_HANDLERS: [&str; 4] = ["join", "leave", "tick", "buttons"];
const MOST_TIMERS: usize = 10_000;
const MOST_WARNINGS: usize = 20;
const LONGEST_BANNER: usize = 80;

// Lua's functions outlive any borrow, so the match is lent to them for the length of a call.
scoped_thread_local!(static mut MATCH: JournalledState);

/// Any call into a mod must be made within this.
pub fn lend_to_mods<T>(live: &mut JournalledState, call: impl FnOnce() -> T) -> T {
    MATCH.set(live, call)
}

pub struct ModContext {
    pub plugin: Arc<Plugin>,
    pub label: String,
    /// Its place among the match's mods.
    pub index: u8,
    pub meter: Rc<Meter>,
    pub options: RefCell<Options>,
    pub is_loading: Cell<bool>,
    pub replaces_scoring: Cell<bool>,
    /// Whether it may have an `on.tick` or an `on.buttons`, so that one without costs no lookup.
    pub may_tick: Cell<bool>,
    pub may_filter: Cell<bool>,
    pub warnings: RefCell<BTreeSet<String>>,
    pub timers: RefCell<Timers<Function>>,
    pub players: RefCell<Players>,
    pub sounds: RefCell<BTreeMap<String, Sound>>,
    pub sprites: RefCell<Sprites>,
    /// The script's PNGs.
    pub pictures: Arc<BTreeMap<String, Document>>,
    pub buttons: RefCell<Vec<AddedButton>>,
}

impl ModContext {
    pub fn event_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.plugin.info.events.iter().map(|event| event.name.as_str())
    }

    pub fn check_handler(&self, name: &str) -> Result<()> {
        let valid = FIRST_HANDLERS.into_iter().chain(self.event_names()).chain(LATER_HANDLERS);
        ensure!(valid.clone().any(|handler| handler == name), unknown("event", name, valid));
        self.note_handler(name);
        Ok(())
    }

    pub fn note_handler(&self, name: &str) {
        match name {
            _ if self.event_names().any(|event| event == name) => {}
            "tick" => self.may_tick.set(true),
            "buttons" => self.may_filter.set(true),
            _ => {}
        }
    }

    pub fn follow_sides(&self) -> Result<()> {
        if self.plugin.info.sides.is_empty() {
            return Ok(());
        }
        with_state(|state| lifted(self.players.borrow_mut().follow_sides(state)))
    }

    pub(super) fn replace_scoring(&self, _: &Lua, (): ()) -> Result<()> {
        ensure!(self.is_loading.get(), "replace_scoring belongs at the top of the file");
        self.replaces_scoring.set(true);
        self.options.borrow_mut().take_over_scoring();
        Ok(())
    }

    pub(super) fn paid_for(&self, packed: mlua::Result<Packed>) -> Result<Packed> {
        lifted(packed.and_then(|packed| self.meter.charge(packed.0.len() as u64).map(|()| packed)))
    }

    pub(super) fn data(&self, lua: &Lua, value: &Value) -> Result<Data> {
        self.paid_for(wire::pack(lua, value, Packing::FOR_GAME))?.decode()
    }

    pub(super) fn answer(&self, lua: &Lua, answer: &Packed) -> Result<Value> {
        lifted(self.meter.charge(answer.0.len() as u64 / 4).and_then(|()| wire::unpack(lua, &answer.0)))
    }

    pub(super) fn query(&self, lua: &Lua, name: &str, arguments: Value, keeps_seat: bool) -> Result<Value> {
        let mut query: Data =
            self.paid_for(wire::pack_message(lua, name, &arguments, wire::Packing::FOR_GAME))?.decode()?;
        let seat = query[name]["seat"].as_f64();
        let seat =
            to_seat(seat.with_context(|| format!("a mod asks as a seat: game.{name}{{seat = 1, ...}}"))?)?;
        if let Some(fields) = query[name].as_object_mut().filter(|_| !keeps_seat) {
            fields.remove("seat");
        }
        with_state(|state| state.seats().latest(seat).map(drop))?;
        let (answer, cost) = in_round(|state| state.round()?.query(seat, &Packed::of(&query)?))?;
        lifted(self.meter.charge(cost.0))?;
        self.answer(lua, &answer)
    }

    pub(super) fn banner(&self, _: &Lua, (text, seat): (String, Option<f64>)) -> Result<()> {
        act(ModAction::Banner(shortened(&text, LONGEST_BANNER), seat.map(to_seat).transpose()?))
    }

    pub(super) fn end_round(&self, _: &Lua, outcome: Value) -> Result<()> {
        let action = match outcome {
            Value::String(word) if word == "lost" => ModAction::Lose,
            Value::Table(places) => ModAction::EndRound(with_state(|state| {
                Ok(spread_over_seats(to_places(places)?, state.seats()))
            })?),
            _ => bail!("end_round takes a table of places, or \"lost\""),
        };
        if with_state(|state| Ok(state.places().is_none()))? {
            return act(action);
        }
        self.warn("end_round does nothing once the round is over");
        Ok(())
    }

    /// A mod may well take `1` to `#players` for the seats, as they are until somebody leaves.
    pub(super) fn command(&self, lua: &Lua, name: &str, arguments: &Value) -> Result<()> {
        let Err(refusal) = act(ModAction::Command(self.paid_for(wire::pack_message(
            lua,
            name,
            arguments,
            wire::Packing::FOR_GAME,
        ))?)) else {
            return self.follow_sides();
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

    pub(super) fn warn(&self, text: &str) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MOST_WARNINGS {
            warnings.insert(format!("{}: {text}", self.label));
        }
    }

    pub(super) fn declare_options(&self, lua: &Lua, defaults: Table) -> Result<Value> {
        ensure!(self.is_loading.get(), "options belongs at the top of the file");
        let defaults = self.data(lua, &Value::Table(defaults))?;
        self.answer(lua, &Packed::of(&self.options.borrow_mut().declare(defaults)?)?)
    }

    pub(super) fn check_rule(&self, lua: &Lua, (name, value): (String, Value)) -> Result<()> {
        self.plugin.game.complete_rules(&RuleValues::from_iter([(name, self.data(lua, &value)?)])).map(drop)
    }

    pub(super) fn schedule(&self, _: &Lua, (seconds, callback): (f64, Function)) -> Result<()> {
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

pub(super) fn act(action: ModAction) -> Result<()> {
    with_live(|live| live.apply(MatchInput::Mod(action)))
}

pub(super) fn with_live<T>(change: impl FnOnce(&mut JournalledState) -> T) -> T {
    MATCH.with(change)
}

pub(super) fn with_state<T>(read: impl FnOnce(&MatchState) -> Result<T>) -> Result<T> {
    MATCH.with(|live| read(&live.state))
}

pub(super) fn in_round<T>(read: impl FnOnce(&MatchState) -> Result<T>) -> Result<T> {
    with_state(|state| {
        ensure!(state.has_round(), "there is no round yet: use `game` from on.round_start onwards");
        read(state)
    })
}

pub(super) fn to_seat(number: f64) -> Result<Seat> {
    let seat = Seat::new(number as u16).filter(|seat| f64::from(seat.number()) == number);
    seat.with_context(|| format!("there is no seat {number}"))
}

/// A plain list with one place for each player, which can't be by seat, goes along `players`.
fn spread_over_seats(places: Places, seats: &Seats) -> Places {
    if places.0.len() != seats.iter().count() || places.0.contains(&None) {
        return places;
    }
    let mut in_order = places.0.into_iter().flatten();
    Places(
        seats
            .by_seat()
            .iter()
            .map(|seated| (!seated.has_left && seated.founder.is_none()).then(|| in_order.next())?)
            .collect(),
    )
}

/// Any numbers will do, the lowest first.
fn to_places(by_seat: Table) -> Result<Places> {
    let entry = |entry: mlua::Result<(f64, f64)>| {
        let entry = entry.ok().filter(|(_, order)| !order.is_nan());
        let (seat, order) = entry.context("end_round takes a place for each seat: end_round{1, 2, 2}")?;
        Ok((to_seat(seat)?, order))
    };
    let (mut orders, mut places) = (by_seat.pairs().map(entry).collect::<Result<Vec<_>>>()?, Vec::new());
    orders.sort_by(|(_, one), (_, other)| one.total_cmp(other));
    for (seat, order) in &orders {
        places.resize(places.len().max(seat.index() + 1), None);
        places[seat.index()] = Some(1 + orders.partition_point(|(_, other)| other < order) as u32);
    }
    Ok(Places(places))
}
