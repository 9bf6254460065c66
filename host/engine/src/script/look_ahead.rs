//! `game.imagine()`: a bot's look-ahead, as Lua calls it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result};
use cabinet_sdk::Seat;
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::errors::lifted;
use super::meter::Meter;
use super::queries::{ask, buttons_of, with_round};
use super::wire;
use crate::bot::{CALL_COST, Charge, LookAhead, Moment};
use crate::plugin::Plugin;

pub(super) struct LuaLookAhead {
    plugin: Arc<Plugin>,
    seat: Seat,
    meter: Rc<Meter>,
    sims: LookAhead,
    /// The number that Lua knows the think's first round by. Lower ones are from earlier thinks.
    first: usize,
}

impl LuaLookAhead {
    pub fn new(plugin: Arc<Plugin>, seat: Seat, meter: Rc<Meter>, seed: u64) -> Self {
        Self { sims: LookAhead::new(plugin.clone(), seat, seed), plugin, seat, meter, first: 0 }
    }

    pub fn begin_think(&mut self, moment: Moment) {
        self.sims.begin_think(moment);
    }

    pub fn end_think(&mut self) {
        self.first += self.sims.end_think();
    }

    /// The functions that `bot.lua` wraps into objects.
    pub fn natives(lua: &Lua, this: &Rc<RefCell<Self>>) -> mlua::Result<Table> {
        lua.create_table_from([
            ("imagine", bind(lua, this, Self::imagine)?),
            ("copy", bind(lua, this, Self::copy)?),
            ("step", bind(lua, this, Self::step)?),
            ("view", bind(lua, this, Self::view)?),
            ("ask", bind(lua, this, Self::ask)?),
            (
                "alive",
                bind(lua, this, |this, _, charge, (sim, seat)| {
                    this.sims.alive(this.index(sim), seat, charge)
                })?,
            ),
            ("places", bind(lua, this, Self::places)?),
        ])
    }

    fn imagine(&mut self, _: &Lua, charge: Charge<'_>, (): ()) -> Result<usize> {
        Ok(self.first + with_round(|round| self.sims.imagine(round, charge))??)
    }

    fn copy(&mut self, _: &Lua, charge: Charge<'_>, sim: usize) -> Result<usize> {
        Ok(self.first + self.sims.copy(self.index(sim), charge)?)
    }

    fn step(
        &mut self,
        _: &Lua,
        charge: Charge<'_>,
        (sim, moves, ticks): (usize, Option<Table>, Option<u32>),
    ) -> Result<u32> {
        let moves = moves.iter().flat_map(Table::pairs::<usize, Value>).map(|entry| {
            let (seat, buttons) =
                entry.ok().context("step takes buttons by seat: sim:step({[seat] = buttons}, ticks)")?;
            self.sims.check_seat(seat)?;
            Ok((seat, buttons_of(&self.plugin, &buttons)?))
        });
        let moves = moves.collect::<Result<_>>()?;
        self.sims.step(self.index(sim), moves, ticks, charge)
    }

    fn view(&mut self, lua: &Lua, charge: Charge<'_>, sim: usize) -> Result<Value> {
        lifted(wire::unpack(lua, &self.sims.view(self.index(sim), charge)?.0))
    }

    fn ask(
        &mut self,
        lua: &Lua,
        _: Charge<'_>,
        (sim, name, arguments): (usize, String, Value),
    ) -> Result<Value> {
        let round = self.sims.round(self.index(sim))?;
        lifted(ask(lua, &self.meter, (round, self.seat), &name, &arguments))
    }

    fn places(&mut self, lua: &Lua, charge: Charge<'_>, sim: usize) -> Result<Value> {
        lifted(wire::unpack(lua, &self.sims.places(self.index(sim), charge)?.0))
    }

    fn index(&self, sim: usize) -> usize {
        sim.wrapping_sub(self.first)
    }
}

fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    this: &Rc<RefCell<LuaLookAhead>>,
    body: impl Fn(&mut LuaLookAhead, &Lua, Charge<'_>, A) -> Result<R> + 'static,
) -> mlua::Result<Function> {
    let (this, meter) = (this.clone(), this.borrow().meter.clone());
    lua.create_function(move |lua, arguments| {
        meter.charge(CALL_COST)?;
        let charge = |work| lifted(meter.charge(work));
        body(&mut this.borrow_mut(), lua, &charge, arguments).map_err(|error| meter.refusal(error))
    })
}
