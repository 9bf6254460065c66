//! The native functions by which a mod breeds pieces.

use anyhow::Result;
use cabinet_sdk::Seat;
use mlua::{IntoLuaMulti, Lua, MultiValue, Value};

use super::context::{ModContext, to_seat, with_live};
use crate::journal::JournalledState;
use crate::options::{self, Options};
use crate::plugin::{Packed, refusable};
use crate::script::errors::lifted;
use crate::state::{MatchInput, ModAction};

/// About what it takes to load a bot.
const BIRTH_COST: u64 = 20_000;

impl ModContext {
    /// Gives the newborn's seat, or nil and the reason that there is none.
    pub(super) fn birth(&self, lua: &Lua, (parent, changes): (f64, Value)) -> Result<MultiValue> {
        let parent = to_seat(parent)?;
        let changes =
            if changes.is_nil() { Default::default() } else { options::named(self.data(lua, &changes)?)? };
        lifted(self.meter.charge(BIRTH_COST))?;
        let born = match self.has_round_for("birth")? {
            false => Err("there is no round".to_owned()),
            true => with_live(|live| {
                live.state.seats().get(parent)?;
                let inherited = live.nursery.options.get(&parent).map(|own| {
                    let mut options = Options::of_mod("options", changes, Default::default());
                    options.declare(own.clone().into()).and_then(|values| options.close().map(|()| values))
                });
                let (inherited, born) = (inherited.transpose()?, give_seat(live, parent)?);
                if let Ok(seat) = born {
                    live.nursery.options.remove(&seat);
                    live.nursery.options.extend(inherited.clone().map(|it| (seat, it)));
                    live.nursery.unseated.push((seat, inherited.unwrap_or_default()));
                }
                anyhow::Ok(born)
            })?,
        };
        lifted(born.map(Seat::number).into_lua_multi(lua))
    }

    pub(super) fn options_of(&self, lua: &Lua, seat: f64) -> Result<Value> {
        let seat = to_seat(seat)?;
        self.answer(lua, &with_live(|live| Packed::of(&live.nursery.options.get(&seat)))?)
    }
}

/// The first seat of a newborn that has died, or else a new one. The inner error is a refusal.
fn give_seat(live: &mut JournalledState, parent: Seat) -> Result<Result<Seat, String>> {
    let (seats, round) = (live.state.seats().by_seat(), live.state.round()?);
    let mut free = (Seat::from_index(seats.len()), true);
    for seated in seats.iter().filter(|it| it.founder.is_some() && it.seat != parent) {
        if seated.has_left || !round.is_alive(seated.seat)? {
            free = (seated.seat, seated.has_left);
            break;
        }
    }
    let ((seat, is_empty), most) = (free, live.state.plugin().info.max_seats);
    if seat.number() > most {
        return Ok(Err(format!("the table is full, with {most} seats")));
    } else if live.state.places().is_some() {
        return Ok(Err("the round is over".to_owned()));
    } else if !is_empty {
        live.apply(MatchInput::Leave(seat))?;
    }
    let born = refusable(live.apply(MatchInput::Mod(ModAction::Birth(seat, parent))))?;
    Ok(born.map(|()| seat).map_err(|refusal| refusal.to_string()))
}
