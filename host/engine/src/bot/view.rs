//! What a bot is told at a think: the game's view, and what the host adds to it.

use anyhow::Result;
use cabinet_sdk::Seat;
use rmp::encode::{write_array_len, write_uint};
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
    view: Packed,
    seat: Seat,
    moment: Moment,
    heard: impl IntoIterator<Item = &'a RadioMessage>,
) -> Result<Packed> {
    let heard = Vec::from_iter(heard);
    view.with_entries_of(|out| {
        out.extend_from_slice(b"\x84\xa4seat");
        write_uint(out, seat.number().into())?;
        out.extend_from_slice(b"\xa5round");
        write_uint(out, moment.round.into())?;
        out.extend_from_slice(b"\xa4tick");
        write_uint(out, moment.tick)?;
        out.extend_from_slice(b"\xa5radio");
        write_array_len(out, heard.len() as u32)?;
        for message in heard {
            out.extend_from_slice(b"\x82\xa4seat");
            write_uint(out, message.seat.number().into())?;
            out.extend_from_slice(b"\xa5value");
            out.extend(&message.value.0);
        }
        Ok(())
    })
}
