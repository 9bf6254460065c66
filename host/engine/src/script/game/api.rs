//! The globals that a game is given.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cabinet_sdk::{Error, Seat};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::canvas::Painter;
use super::info::Info;
use crate::content::{Document, Script};
use crate::plots::Reading;
use crate::plugin::{Events, Packed};
use crate::script::errors::lifted;
use crate::script::meter::Meter;
use crate::script::sandbox::{Prelude, Sandbox};
use crate::script::wire::{self, Packing};
use crate::sound::{cue_names, read_sound};
use crate::sprite::number_of;
use crate::wording::{shortened, unknown};

static PRELUDE: Prelude = Prelude::new(include_str!("../lua/game.lua"));

const CALL_COST: u64 = 10;
const MOST_EVENT_BYTES: usize = 1 << 20;

/// What those globals work on.
pub struct GameContext {
    pub info: OnceCell<Info>,
    /// As they were written, by their cues.
    pub sounds: RefCell<BTreeMap<String, serde_json::Value>>,
    pub is_loaded: Cell<bool>,
    /// Only while the round may change.
    pub events: RefCell<Option<Events>>,
    pub readings: RefCell<Vec<Reading>>,
    /// What `refuse` was last given.
    pub refusal: Cell<Option<Error>>,
    pub painter: Rc<Painter>,
    pictures: Arc<BTreeMap<String, Document>>,
    meter: Rc<Meter>,
}

impl GameContext {
    /// Gives the function that `game.lua` returns too.
    pub fn install(sandbox: &Sandbox, script: &Script) -> Result<(Rc<Self>, Function)> {
        let context = Rc::new(Self {
            info: OnceCell::new(),
            sounds: RefCell::default(),
            is_loaded: Cell::new(false),
            events: RefCell::new(None),
            readings: RefCell::default(),
            refusal: Cell::new(None),
            painter: Rc::default(),
            pictures: script.pictures.clone(),
            meter: sandbox.meter().clone(),
        });
        let finish = sandbox.host(|lua| {
            let globals = lua.globals();
            globals.set("canvas", context.painter.canvas(lua, &context.meter)?)?;
            globals.set("emit", context.bind(lua, Self::emit)?)?;
            globals.set("plot", context.bind(lua, Self::plot)?)?;
            globals.set("refuse", context.bind(lua, Self::refuse)?)?;
            globals.set("seat_color", context.bind(lua, Self::seat_color)?)?;
            globals.set("define_sprite", context.bind(lua, Self::define_sprite)?)?;
            globals.set("define_sound", context.bind(lua, Self::define_sound)?)?;
            let native =
                [("info", context.bind(lua, Self::declare)?), ("unknown", context.bind(lua, Self::unknown)?)];
            PRELUDE.run(lua, (sandbox.tools(), lua.create_table_from(native)?))
        })?;
        Ok((context, finish))
    }

    fn bind<A: FromLuaMulti + 'static, R: IntoLuaMulti + 'static>(
        self: &Rc<Self>,
        lua: &Lua,
        body: fn(&Self, &Lua, A) -> Result<R>,
    ) -> mlua::Result<Function> {
        let this = self.clone();
        lua.create_function(move |lua, arguments| {
            this.meter.charge(CALL_COST)?;
            body(&this, lua, arguments).map_err(|error| this.meter.refusal(error))
        })
    }

    /// Gives the rules' defaults and the buttons.
    fn declare(&self, lua: &Lua, written: Value) -> Result<(Value, Vec<String>)> {
        ensure!(self.info.get().is_none(), "info is called once, at the top of the file");
        let info = Info::read(self.data(lua, &written)?).context("info")?;
        let game = &self.info.get_or_init(|| info).description;
        let defaults = BTreeMap::from_iter(game.rules.iter().map(|rule| (&rule.name, &rule.default)));
        Ok((lifted(wire::unpack(lua, &Packed::of(&defaults)?.0))?, game.buttons.clone()))
    }

    fn unknown(&self, _: &Lua, (what, name, known): (String, String, Table)) -> Result<String> {
        let mut names = Vec::from_iter(known.pairs::<String, Value>().flatten().map(|(name, _)| name));
        names.sort();
        Ok(unknown(&what, &name, names).to_string())
    }

    fn emit(&self, lua: &Lua, (name, fields): (String, Value)) -> Result<()> {
        let mut events = self.events.borrow_mut();
        let events =
            events.as_mut().context("emit is for the functions that change the round, such as tick")?;
        let valid = self.info()?.description.events.iter().map(|event| &event.name);
        if !valid.clone().any(|known| *known == name) {
            bail!("{}; list it in info {{ events = {{ ... }} }}", unknown("event", &name, valid));
        }
        ensure!(
            fields.is_table() || fields.is_nil(),
            r#"an event has named fields: emit("{name}", {{ key = value }})"#
        );
        let has_name = fields
            .as_table()
            .is_some_and(|fields| fields.raw_get::<Value>("name").is_ok_and(|it| !it.is_nil()));
        ensure!(!has_name, "an event can't have a field called 'name'");
        let event = lifted(wire::pack_message(lua, &name, &fields, Packing::FROM_GAME))?;
        lifted(self.meter.charge(event.0.len() as u64))?;
        events.extend(&Events::of_message(event));
        ensure!(events.bytes() <= MOST_EVENT_BYTES, "the events of one tick are over the limit of 1 MiB");
        Ok(())
    }

    fn plot(&self, _: &Lua, (name, value): (String, f64)) -> Result<()> {
        ensure!(
            self.events.borrow().is_some(),
            "plot is for the functions that change the round, such as tick"
        );
        Reading::new(name, value)?.add_to(&mut self.readings.borrow_mut())
    }

    fn refuse(&self, _: &Lua, (message, line): (String, Option<usize>)) -> Result<()> {
        let message = shortened(&message, 1000);
        self.refusal.set(Some(line.map_or(Error::new(&message), |line| Error::in_arena(line, &message))));
        bail!(message)
    }

    fn seat_color(&self, _: &Lua, seat: u16) -> Result<i64> {
        Ok(number_of(Seat::new(seat).context("seats count from 1")?.color()))
    }

    fn define_sprite(&self, lua: &Lua, (name, rows, palette): (String, Value, Value)) -> Result<()> {
        ensure!(!self.is_loaded.get(), "define_sprite belongs at the top of the file");
        let (source, details, mut sprites) =
            (self.data(lua, &rows)?, self.data(lua, &palette)?, self.painter.sprites.borrow_mut());
        sprites.define(name, &source, &details, &self.pictures, |work| lifted(self.meter.charge(work)))
    }

    fn define_sound(&self, lua: &Lua, (cue, parts): (String, Value)) -> Result<()> {
        ensure!(!self.is_loaded.get(), "define_sound belongs at the top of the file");
        let (game, parts) = (&self.info()?.description, self.data(lua, &parts)?);
        ensure!(cue_names(game).any(|known| known == cue), unknown("event", &cue, cue_names(game)));
        read_sound(&parts)?;
        self.sounds.borrow_mut().insert(cue, parts);
        Ok(())
    }

    fn info(&self) -> Result<&Info> {
        self.info.get().context("info { ... } comes first")
    }

    fn data(&self, lua: &Lua, value: &Value) -> Result<serde_json::Value> {
        let packed = lifted(wire::pack(lua, value, Packing::EXACT))?;
        lifted(self.meter.charge(packed.0.len() as u64))?;
        packed.to_text_json().ok().context("its text isn't UTF-8, which the file has to be saved as")
    }
}
