//! What a bot may ask of the round and of private copies of it, and what that costs.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cabinet_sdk::{Buttons, Rng, Seat};

use super::view::{Moment, bot_view};
use crate::plugin::{Events, Packed, Plugin, Round, work_of};
use crate::state::Additions;

/// What crossing to the host or the game and back costs, before any work there.
pub const CALL_COST: u64 = 50;
/// A copy is charged by its size, which also bounds the memory that a think's copies take.
const BYTES_PER_INSTRUCTION: u64 = 64;
/// Measuring that size is slow, so it is done only this often.
const TICKS_BETWEEN_WEIGHINGS: u64 = 500;
const TICK_COST: u64 = 10;
const TICK_COST_PER_SEAT: u64 = 5;

/// Takes work from a bot's budget, and fails once that is spent.
pub type Charge<'a> = &'a dyn Fn(u64) -> Result<()>;

/// The game's answer to a seat's query.
pub fn paid_answer(round: &dyn Round, seat: Seat, query: &Packed, charge: Charge<'_>) -> Result<Packed> {
    charge(CALL_COST + query.0.len() as u64 / 4)?;
    let (answered, work) = work_of(|| round.query(seat, query));
    let (answer, cost) = answered.or_else(|refusal| charge(work).and(Err(refusal)))?;
    charge(cost.0.max(work).saturating_add(answer.0.len() as u64 / 4)).map(|()| answer)
}

/// Charges for all that a game in Lua does in a call, even one that fails.
#[inline]
pub fn paid<T>(charge: Charge<'_>, call: impl FnOnce() -> Result<T>) -> Result<T> {
    let (result, work) = work_of(call);
    if work > 0 { charge(work).and(result) } else { result }
}

struct Sim {
    round: Box<dyn Round>,
    tick: u64,
}

/// One seat's imagined rounds, which are numbered from 0 in each think.
pub struct LookAhead {
    plugin: Arc<Plugin>,
    seat: Seat,
    rng: Rng,
    moment: Moment,
    /// When a copy was last weighed, and what one costs.
    weighed: Option<(Moment, u64)>,
    sims: Vec<Sim>,
}

impl LookAhead {
    pub fn new(plugin: Arc<Plugin>, seat: Seat, seed: u64) -> Self {
        Self { plugin, seat, rng: Rng::new(seed), moment: Moment::default(), weighed: None, sims: Vec::new() }
    }

    pub fn begin_think(&mut self, moment: Moment) {
        self.moment = moment;
    }

    /// Drops the think's rounds, and says how many there were.
    pub fn end_think(&mut self) -> usize {
        std::mem::take(&mut self.sims).len()
    }

    pub fn imagine(&mut self, real: &dyn Round, charge: Charge<'_>) -> Result<usize> {
        let (round, now) = (paid(charge, || real.imagine(self.seat, self.rng.bits()))?, self.moment);
        let is_fresh = |(then, _): &(Moment, u64)| {
            then.round == now.round && (then.tick..then.tick + TICKS_BETWEEN_WEIGHINGS).contains(&now.tick)
        };
        if !self.weighed.as_ref().is_some_and(is_fresh) {
            self.weighed = Some((now, round.save()?.0.len() as u64 / BYTES_PER_INSTRUCTION));
        }
        self.keep(Sim { round, tick: now.tick }, charge)
    }

    pub fn copy(&mut self, number: usize, charge: Charge<'_>) -> Result<usize> {
        let sim = self.sim(number)?;
        let copy = Sim { round: sim.round.copy()?, tick: sim.tick };
        self.keep(copy, charge)
    }

    /// Takes buttons by seat. Gives the number of ticks played, which is fewer than asked if the round ends.
    pub fn step(
        &mut self,
        number: usize,
        moves: Vec<(usize, Buttons)>,
        ticks: Option<u32>,
        charge: Charge<'_>,
    ) -> Result<u32> {
        let mut held = vec![Buttons::NONE; self.moment.seats];
        for (seat, buttons) in moves {
            held[self.check_seat(seat)?.index()] = buttons & self.plugin.own_buttons();
        }
        let lasting = !self.plugin.info.one_shot;
        let (sim, mut events, mut played) = (self.sim(number)?, Events::default(), 0);
        while played < ticks.unwrap_or(1) && paid(charge, || sim.round.outcome())?.is_none() {
            charge(TICK_COST + TICK_COST_PER_SEAT * held.len() as u64)?;
            events.clear();
            paid(charge, || sim.round.tick(&held, &mut events))?;
            held.iter_mut().for_each(|buttons| *buttons = *buttons & lasting);
            (played, sim.tick) = (played + 1, sim.tick + 1);
        }
        Ok(played)
    }

    pub fn view(&mut self, number: usize, charge: Charge<'_>) -> Result<Packed> {
        let (seat, now) = (self.seat, self.moment);
        let sim = self.sim(number)?;
        let view = paid(charge, || Additions::default().whole_view(&*sim.round, Some(seat)))?;
        let view = bot_view(view, seat, Moment { tick: sim.tick, ..now }, [])?;
        charge(view.0.len() as u64 / 4).map(|()| view)
    }

    pub fn alive(&mut self, number: usize, seat: Option<usize>, charge: Charge<'_>) -> Result<bool> {
        let seat = seat.map_or(Ok(self.seat), |seat| self.check_seat(seat))?;
        paid(charge, || self.round(number)?.is_alive(seat))
    }

    pub fn check_seat(&self, seat: usize) -> Result<Seat> {
        ensure!((1..=self.moment.seats).contains(&seat), "there is no seat {seat}");
        Ok(Seat::from_index(seat - 1))
    }

    pub fn places(&mut self, number: usize, charge: Charge<'_>) -> Result<Packed> {
        Packed::of(&paid(charge, || self.round(number)?.outcome())?)
    }

    pub fn round(&mut self, number: usize) -> Result<&dyn Round> {
        Ok(&*self.sim(number)?.round)
    }

    fn keep(&mut self, sim: Sim, charge: Charge<'_>) -> Result<usize> {
        charge(CALL_COST + self.weighed.map_or(0, |(_, cost)| cost))?;
        self.sims.push(sim);
        Ok(self.sims.len() - 1)
    }

    fn sim(&mut self, number: usize) -> Result<&mut Sim> {
        self.sims.get_mut(number).context("an imagined round lasts only until think returns")
    }
}
