//! `game.imagine()`: private copies of the round for a bot to try things on.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::{Buttons, Rng, Seat};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table, Value};

use super::errors::lifted;
use super::meter::Meter;
use super::queries::{ask, buttons_of, with_round};
use super::wire;
use crate::bot::{Moment, bot_view};
use crate::plugin::{Events, Packed, Plugin, Round};
use crate::state::Additions;

const CALL_COST: u64 = 50;
/// A copy is charged by its size, which also bounds the memory that a think's copies take.
const BYTES_PER_INSTRUCTION: u64 = 64;
/// Measuring that size is slow, so it is done only this often.
const TICKS_BETWEEN_WEIGHINGS: u64 = 500;
const TICK_COST: u64 = 10;
const TICK_COST_PER_SEAT: u64 = 5;

struct Sim {
    round: Round,
    tick: u64,
}

pub(super) struct LookAhead {
    plugin: Arc<Plugin>,
    seat: Seat,
    meter: Rc<Meter>,
    rng: Rng,
    moment: Moment,
    /// When a copy was last weighed, and what one costs.
    weighed: Option<(Moment, u64)>,
    sims: Vec<Sim>,
    /// The number that Lua knows the first of `sims` by. Lower ones are from earlier thinks.
    first: usize,
}

impl LookAhead {
    pub fn new(plugin: Arc<Plugin>, seat: Seat, meter: Rc<Meter>, seed: u64) -> Self {
        let (rng, moment) = (Rng::new(seed), Moment::default());
        Self { plugin, seat, meter, rng, moment, weighed: None, sims: Vec::new(), first: 0 }
    }

    pub fn begin_think(&mut self, moment: Moment) {
        self.moment = moment;
    }

    pub fn end_think(&mut self) {
        self.first += std::mem::take(&mut self.sims).len();
    }

    /// The functions that `bot.lua` wraps into objects.
    pub fn natives(lua: &Lua, this: &Rc<RefCell<Self>>) -> mlua::Result<Table> {
        lua.create_table_from([
            ("imagine", bind(lua, this, |this, _, ()| this.imagine())?),
            ("copy", bind(lua, this, |this, _, number| this.copy(number))?),
            ("step", bind(lua, this, |this, _, (number, moves, ticks)| this.step(number, moves, ticks))?),
            ("view", bind(lua, this, |this, lua, number| this.view(lua, number))?),
            ("ask", bind(lua, this, Self::ask)?),
            ("alive", bind(lua, this, Self::alive)?),
            ("places", bind(lua, this, Self::places)?),
        ])
    }

    fn imagine(&mut self) -> Result<usize> {
        let (seat, seed, now) = (self.seat, self.rng.bits(), self.moment);
        let round = with_round(|round| round.imagine(seat, seed))??;
        let is_fresh = |(then, _): &(Moment, u64)| {
            then.round == now.round && (then.tick..then.tick + TICKS_BETWEEN_WEIGHINGS).contains(&now.tick)
        };
        if !self.weighed.as_ref().is_some_and(is_fresh) {
            self.weighed = Some((now, round.save()?.0.len() as u64 / BYTES_PER_INSTRUCTION));
        }
        self.keep(Sim { round, tick: now.tick })
    }

    fn copy(&mut self, number: usize) -> Result<usize> {
        let sim = self.sim(number)?;
        let copy = Sim { round: sim.round.copy()?, tick: sim.tick };
        self.keep(copy)
    }

    fn keep(&mut self, sim: Sim) -> Result<usize> {
        lifted(self.meter.charge(CALL_COST + self.weighed.map_or(0, |(_, cost)| cost)))?;
        self.sims.push(sim);
        Ok(self.first + self.sims.len() - 1)
    }

    /// Gives the number of ticks played, which is fewer than asked if the round ends.
    fn step(&mut self, number: usize, moves: Option<Table>, ticks: Option<u32>) -> Result<u32> {
        let mut held = vec![Buttons::NONE; self.moment.seats];
        for entry in moves.iter().flat_map(Table::pairs::<usize, Value>) {
            let (seat, buttons) =
                entry.ok().context("step takes buttons by seat: sim:step({[seat] = buttons}, ticks)")?;
            *held.get_mut(seat.wrapping_sub(1)).with_context(|| format!("there is no seat {seat}"))? =
                buttons_of(&self.plugin, &buttons)?;
        }
        let (meter, lasting) = (self.meter.clone(), !self.plugin.info.one_shot);
        let (sim, mut events, mut played) = (self.sim(number)?, Events::default(), 0);
        while played < ticks.unwrap_or(1) && sim.round.outcome()?.is_none() {
            lifted(meter.charge(TICK_COST + TICK_COST_PER_SEAT * held.len() as u64))?;
            sim.round.tick(&held, &mut events)?;
            held.iter_mut().for_each(|buttons| *buttons = *buttons & lasting);
            (played, sim.tick) = (played + 1, sim.tick + 1);
        }
        Ok(played)
    }

    fn view(&mut self, lua: &Lua, number: usize) -> Result<Value> {
        let (seat, meter, now) = (self.seat, self.meter.clone(), self.moment);
        let sim = self.sim(number)?;
        let unmodded = Additions::default().view(&sim.round, Some(seat))?;
        let view = Packed::merged(&[&unmodded, &sim.round.view(Some(seat))?])?;
        let view = bot_view(&view, seat, Moment { tick: sim.tick, ..now }, [])?;
        lifted(meter.charge(view.0.len() as u64 / 4).and_then(|()| wire::unpack(lua, &view.0)))
    }

    fn ask(&mut self, lua: &Lua, (number, name, arguments): (usize, String, Value)) -> Result<Value> {
        let (seat, meter) = (self.seat, self.meter.clone());
        lifted(ask(lua, &meter, (&self.sim(number)?.round, seat), &name, &arguments))
    }

    fn alive(&mut self, _: &Lua, (number, seat): (usize, Option<usize>)) -> Result<bool> {
        let seat = seat.unwrap_or(self.seat.number().into());
        ensure!((1..=self.moment.seats).contains(&seat), "there is no seat {seat}");
        self.sim(number)?.round.is_alive(Seat::from_index(seat - 1))
    }

    fn places(&mut self, lua: &Lua, number: usize) -> Result<Value> {
        lifted(wire::unpack(lua, &Packed::of(&self.sim(number)?.round.outcome()?)?.0))
    }

    fn sim(&mut self, number: usize) -> Result<&mut Sim> {
        let sim = number.checked_sub(self.first).and_then(|index| self.sims.get_mut(index));
        sim.context("an imagined round lasts only until think returns")
    }
}

fn bind<A: FromLuaMulti, R: IntoLuaMulti>(
    lua: &Lua,
    this: &Rc<RefCell<LookAhead>>,
    body: impl Fn(&mut LookAhead, &Lua, A) -> Result<R> + 'static,
) -> mlua::Result<Function> {
    let (this, meter) = (this.clone(), this.borrow().meter.clone());
    lua.create_function(move |lua, arguments| {
        meter.charge(CALL_COST)?;
        body(&mut this.borrow_mut(), lua, arguments).map_err(|error| meter.refusal(error))
    })
}
