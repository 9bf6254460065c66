//! What a bot is told at a think: the game's view, and what the host adds to it.

use anyhow::{Context, Result};
use cabinet_sdk::Seat;
use rmp::encode::{write_array_len, write_map_len, write_str, write_uint};
use serde::{Deserialize, Serialize};

use crate::plugin::Packed;
use crate::state::MatchState;

/// The keys that the host adds to a view.
pub const ADDED_KEYS: [&str; 4] = ["seat", "round", "tick", "radio"];

/// What a bot tells its team-mates, who hear it at their next think.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RadioMessage {
    /// The sender.
    pub seat: Seat,
    /// Any value.
    pub value: Packed,
}

/// When a bot thinks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// The round's number.
    pub round: u32,
    /// The ticks played in it.
    pub tick: u64,
    /// How many seats have been given out.
    pub seats: usize,
}

impl Moment {
    /// Where a match has come to.
    pub fn of(state: &MatchState) -> Self {
        Self { round: state.round_number(), tick: state.ticks(), seats: state.held().len() }
    }
}

/// The view with the [`ADDED_KEYS`], which are put in without decoding it.
pub fn bot_view<'a>(
    view: &Packed,
    seat: Seat,
    moment: Moment,
    heard: impl IntoIterator<Item = &'a RadioMessage>,
) -> Result<Packed> {
    let (mut entries, heard) = (view.0.as_slice(), Vec::from_iter(heard));
    let count =
        rmp::decode::read_map_len(&mut entries).ok().context("the game's view is not a struct or a map")?;
    let mut out = Vec::with_capacity(entries.len() + 64);
    write_map_len(&mut out, count + ADDED_KEYS.len() as u32)?;
    out.extend(entries);
    for (key, number) in
        [("seat", seat.number().into()), ("round", moment.round.into()), ("tick", moment.tick)]
    {
        write_str(&mut out, key)?;
        write_uint(&mut out, number)?;
    }
    write_str(&mut out, "radio")?;
    write_array_len(&mut out, heard.len() as u32)?;
    for message in heard {
        write_map_len(&mut out, 2)?;
        write_str(&mut out, "seat")?;
        write_uint(&mut out, message.seat.number().into())?;
        write_str(&mut out, "value")?;
        out.extend(&message.value.0);
    }
    Ok(Packed(out))
}
