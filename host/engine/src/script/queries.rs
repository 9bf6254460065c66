//! What a bot's script may ask of the round, and how its buttons are read.

use anyhow::{Result, bail, ensure};
use cabinet_sdk::{Buttons, Seat};
use mlua::{Lua, Value};
use scoped_tls_hkt::scoped_thread_local;

use super::errors::{describe, lifted};
use super::meter::Meter;
use super::wire;
use crate::bot;
use crate::plugin::{Packed, Plugin, Round};
use crate::wording::unknown;

// Lua's functions outlive any borrow, so the round is lent to them for the length of a think.
scoped_thread_local!(static ROUND: for<'a> &'a (dyn Round + 'a));

pub fn lend_round<T>(round: &dyn Round, think: impl FnOnce() -> T) -> T {
    ROUND.set(round, think)
}

pub fn with_round<T>(read: impl FnOnce(&dyn Round) -> T) -> Result<T> {
    ensure!(ROUND.is_set(), "there is no round yet, or it is over: ask the game inside think");
    Ok(ROUND.with(read))
}

/// Puts a script's query to a round as a seat.
pub fn ask(
    lua: &Lua,
    meter: &Meter,
    (round, seat): (&dyn Round, Seat),
    name: &str,
    arguments: &Value,
) -> mlua::Result<Value> {
    wire::unpack(
        lua,
        &paid_answer(
            meter,
            round,
            seat,
            &wire::pack_message(lua, name, arguments, wire::Packing::FOR_GAME)?,
        )?
        .0,
    )
}

pub fn paid_answer(meter: &Meter, round: &dyn Round, seat: Seat, query: &Packed) -> mlua::Result<Packed> {
    bot::paid_answer(round, seat, query, &|work| lifted(meter.charge(work)))
        .map_err(|error| meter.refusal(error))
}

/// Reads a button's name, a list of them, or nothing.
pub fn buttons_of(plugin: &Plugin, answer: &Value) -> Result<Buttons> {
    let valid = &plugin.info.buttons;
    let one = |value: &Value| match value {
        Value::String(name) => {
            let name = name.as_bytes();
            let index = valid.iter().position(|button| *name == *button.as_bytes());
            index.map(Buttons::nth).ok_or_else(|| unknown("button", &describe(value), valid))
        }
        Value::Nil | Value::Boolean(false) => Ok(Buttons::NONE),
        other => bail!("a {} is not a button; valid: {}", other.type_name(), valid.join(", ")),
    };
    let Value::Table(list) = answer else { return one(answer) };
    let mut held = Buttons::NONE;
    for (count, entry) in list.pairs::<Value, Value>().enumerate() {
        match entry {
            Ok((Value::Integer(_), button)) if count < 64 => held |= one(&button)?,
            _ => bail!("this table is not a list of buttons; valid: {}", valid.join(", ")),
        }
    }
    Ok(held)
}
