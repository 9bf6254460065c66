//! What a server sends a page that predicts.
//!
//! A message has two zero bytes, which no picture starts with; the seat in 16 bits, or 0; the round's time in ticks,
//! and its ticks in a second, as 64-bit floats; all little-endian. The rest is Fossil's delta from the last one, deflated.

use std::io::{Read, Write};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use cabinet_sdk::Seat;
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::content::GameFiles;
use crate::plugin::{AddedButton, Plugin};
use crate::state::MatchState;

/// A larger state costs more than its pictures.
const MOST_BYTES: usize = 1 << 20;

/// A state as some seats know it, which they share.
pub struct Update {
    clock: (f64, f64),
    bytes: Arc<[u8]>,
    /// From the bytes that were sent before it, which for most pages are the same.
    delta: OnceLock<(Arc<[u8]>, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    game: Game,
    state: ByteBuf,
}

/// It is in each update, where it costs nothing after the first.
#[derive(PartialEq, Serialize, Deserialize)]
struct Game {
    name: String,
    files: Option<GameFiles>,
    added_buttons: Vec<AddedButton>,
}

impl Update {
    /// Unless it is too large. The clock is the [pacer's](crate::pacing::Pacer::clock).
    pub fn of(known: &MatchState, clock: (f64, f64)) -> Result<Option<Self>> {
        let Plugin { info, game, added_buttons, .. } = &**known.plugin();
        let game = Game {
            name: info.name.clone(),
            files: game.files().cloned(),
            added_buttons: added_buttons.clone(),
        };
        let bytes = rmp_serde::to_vec(&Contents { game, state: known.save()?.into() })?;
        Ok((bytes.len() <= MOST_BYTES).then(|| Self { clock, bytes: bytes.into(), delta: OnceLock::new() }))
    }
}

/// One for each connection.
#[derive(Default)]
pub struct UpdateEncoder(Option<Arc<Update>>);

impl UpdateEncoder {
    /// The message, unless the page has had it.
    pub fn encode(&mut self, update: &Arc<Update>, seat: Option<Seat>) -> Option<Vec<u8>> {
        let before = match self.0.replace(update.clone()) {
            Some(before) if Arc::ptr_eq(&before, update) => return None,
            before => before.map_or(Arc::default(), |it| it.bytes.clone()),
        };
        let (time, rate) = update.clock;
        let head = [
            &[0, 0][..],
            &seat.map_or(0, Seat::number).to_le_bytes(),
            &time.to_le_bytes(),
            &rate.to_le_bytes(),
        ]
        .concat();
        let (usual, delta) =
            update.delta.get_or_init(|| (before.clone(), packed_delta(&before, &update.bytes)));
        Some(if Arc::ptr_eq(usual, &before) {
            [&*head, delta].concat()
        } else {
            [head, packed_delta(&before, &update.bytes)].concat()
        })
    }
}

fn packed_delta(before: &[u8], after: &[u8]) -> Vec<u8> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
    packer
        .write_all(&fossil_delta::delta(after, before))
        .and_then(|()| packer.finish())
        .expect("memory takes any bytes")
}

/// The other end.
#[derive(Default)]
pub struct UpdateDecoder {
    bytes: Vec<u8>,
    game: Option<(Game, Arc<Plugin>)>,
}

impl UpdateDecoder {
    /// Takes each message in turn, which is quick, and gives its seat and its clock.
    pub fn decode(&mut self, message: &[u8]) -> Result<(Option<Seat>, (f64, f64))> {
        let (head, packed) = message.split_first_chunk::<20>().context("the update is cut short")?;
        let mut delta = Vec::new();
        DeflateDecoder::new(packed).take(2 * MOST_BYTES as u64).read_to_end(&mut delta)?;
        self.bytes = fossil_delta::apply(&self.bytes, delta)
            .map_err(|error| anyhow!("the update is damaged: {error:?}"))?;
        let float = |at: usize| f64::from_le_bytes(std::array::from_fn(|index| head[at + index]));
        Ok((Seat::new(u16::from_le_bytes([head[2], head[3]])), (float(4), float(12))))
    }

    /// That of the latest. `find` is asked for a game by its name, or by its files if it is in Lua.
    pub fn state(
        &mut self,
        find: impl FnOnce(&str, Option<&GameFiles>) -> Result<Arc<Plugin>>,
    ) -> Result<MatchState> {
        let Contents { game, state } = rmp_serde::from_slice(&self.bytes)?;
        let plugin = match self.game.take().filter(|(before, _)| *before == game) {
            Some((_, plugin)) => plugin,
            None => find(&game.name, game.files.as_ref())?.with_buttons(&game.added_buttons)?,
        };
        MatchState::restore(self.game.insert((game, plugin)).1.clone(), &state)
    }
}
