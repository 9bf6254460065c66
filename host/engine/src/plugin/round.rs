#![expect(unsafe_code)]

use std::cell::Cell;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cabinet_sdk::abi::{self, Buffers, Code, Handle, Sink, Slice, Table};
use cabinet_sdk::description::RoundSetup;
use cabinet_sdk::{
    Buttons, Cost, Image, Look, Observation, Places, Player, Point, Seat, SeenMark, Stage, Status,
};

use super::{Events, Packed, Plugin, call};
use crate::picture::size_within;

/// One round, living inside its plugin.
#[derive(Debug)]
pub struct Round {
    table: &'static Table,
    handle: Handle,
    panicked: Cell<bool>,
}

// SAFETY: the ABI lets any thread use a round, one call at a time; `Round` is not `Sync`.
unsafe impl Send for Round {}

/// Calls a function of the table on a round, appending its output to a vector or returning it.
macro_rules! call {
    ($round:ident.$function:ident($($argument:expr),*) => $out:expr) => {
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        $round.guarded($out, |sink| unsafe { ($round.table.$function)($round.handle, $($argument,)* sink) })
    };
    ($round:ident.$function:ident($($argument:expr),*)) => {{
        let mut out = Vec::new();
        call!($round.$function($($argument),*) => &mut out).map(|()| Packed(out))
    }};
}

impl Round {
    /// Makes a round, and gives the game's warnings with it.
    pub fn new(plugin: &Plugin, setup: &RoundSetup) -> Result<(Self, Vec<cabinet_sdk::Error>)> {
        let (players, most) = (setup.players.len(), plugin.info.max_seats);
        ensure!(players <= most.into(), "{} takes at most {most} players, not {players}", plugin.info.name);
        let (setup, mut handle) = (Packed::of(setup)?, null_mut());
        // SAFETY: every argument outlives the call.
        let warnings = call::output(|out| unsafe { (plugin.table.create)(lend(&setup), &mut handle, out) })?;
        Ok((Self::adopt(plugin.table, handle), warnings.decode()?))
    }

    /// Makes a round from what [`save`](Self::save) gave.
    pub fn restore(plugin: &Plugin, state: &Packed) -> Result<Self> {
        let mut handle = null_mut();
        // SAFETY: every argument outlives the call.
        call::output(|out| unsafe { (plugin.table.restore)(lend(state), &mut handle, out) })?;
        Ok(Self::adopt(plugin.table, handle))
    }

    /// Its size and pace.
    pub fn stage(&self) -> Result<Stage> {
        let stage: Stage = call!(self.stage())?.decode()?;
        let (width, height) = stage.natural_size();
        call::check_frame_size(width, height)?;
        ensure!(!stage.tick.is_zero(), "the game's tick takes no time");
        Ok(stage)
    }

    /// Seats a player, if the game allows it now.
    pub fn join(&mut self, seat: Seat, player: &Player) -> Result<()> {
        let player = Packed::of(player)?;
        call!(self.join(seat.number(), lend(&player))).map(drop)
    }

    /// Empties a seat.
    pub fn leave(&mut self, seat: Seat) -> Result<()> {
        call!(self.leave(seat.number())).map(drop)
    }

    /// Carries out a command, and adds what comes of it to `events`.
    pub fn command(&mut self, command: &Packed, events: &mut Events) -> Result<()> {
        call!(self.command(lend(command)) => &mut events.0)
    }

    /// Plays a tick with these buttons by seat, and adds what happens to `events`.
    #[inline]
    pub fn tick(&mut self, held: &[Buttons], events: &mut Events) -> Result<()> {
        call!(self.tick(Slice { items: held.as_ptr().cast(), len: held.len() }) => &mut events.0)
    }

    /// The places, once the round is over.
    #[inline]
    pub fn outcome(&self) -> Result<Option<Places>> {
        let places = call!(self.outcome())?;
        (!places.0.is_empty()).then(|| places.decode()).transpose()
    }

    /// Whether a seat is still in the round.
    #[inline]
    pub fn is_alive(&self, seat: Seat) -> Result<bool> {
        let mut alive = 0;
        call!(self.alive(seat.number(), &mut alive))?;
        Ok(alive != 0)
    }

    /// Whether a point is free of the seat's fog.
    pub fn sees(&self, seat: Seat, Point { x, y }: Point) -> Result<bool> {
        let Some(sees) = self.table.sees else { return Ok(true) };
        let mut seen = 0;
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            sees(self.handle, seat.number(), x, y, &mut seen, sink)
        })?;
        Ok(seen != 0)
    }

    /// The arrays must be zeros, of the lengths that the game has described.
    #[inline]
    pub(crate) fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) -> Result<()> {
        let Some(observe) = self.table.observe else { return Ok(()) };
        let into = Buffers { planes: into.planes.into(), rays: into.rays.into(), vector: into.vector.into() };
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            observe(self.handle, seat.number(), marks.into(), &into, sink)
        })
    }

    /// How safe it is for a living seat to choose these buttons at so many thinks. Only the order matters.
    pub fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> Result<u8> {
        let Some(safety) = self.table.safety else { return Ok(0) };
        let mut rank = 0;
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            safety(self.handle, seat.number(), held.0, thinks, &mut rank, sink)
        })?;
        Ok(rank)
    }

    /// How a seat is doing.
    pub fn status(&self, seat: Seat) -> Result<Status> {
        call!(self.status(seat.number()))?.decode()
    }

    /// What a seat may know, or with none, a spectator.
    pub fn view(&self, viewer: Option<Seat>) -> Result<Packed> {
        call!(self.view(viewer.map_or(0, Seat::number)))
    }

    /// The answer to a seat's question, and the work that it took.
    pub fn query(&self, seat: Seat, query: &Packed) -> Result<(Packed, Cost)> {
        let mut cost = Cost::default();
        let answer = call!(self.query(seat.number(), lend(query), &mut cost.0))?;
        Ok((answer, cost))
    }

    /// An exact copy.
    pub fn copy(&self) -> Result<Self> {
        let mut handle = null_mut();
        call!(self.copy(&mut handle))?;
        Ok(Self::adopt(self.table, handle))
    }

    /// A copy with all that the seat can't see drawn afresh from the seed.
    pub fn imagine(&self, seat: Seat, seed: u64) -> Result<Self> {
        let mut handle = null_mut();
        call!(self.imagine(seat.number(), seed, &mut handle))?;
        Ok(Self::adopt(self.table, handle))
    }

    /// The whole state, for the same build to [`restore`](Self::restore).
    pub fn save(&self) -> Result<Packed> {
        call!(self.save())
    }

    /// A digest of the whole state, comparable within one release.
    pub fn hash(&self) -> Result<String> {
        Ok(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&self.save()?.0)))
    }

    /// Fills the image with the stage.
    pub fn draw(&self, look: Look<'_>, image: &mut Image) -> Result<()> {
        let eyes: Vec<u16> = look.eyes.iter().map(|seat| seat.number()).collect();
        let progress = (look.progress.clamp(0.0, 1.0) * abi::FULL_PROGRESS as f32) as u32;
        let frame = call::frame(image)?;
        call!(self.draw(eyes.as_slice().into(), progress, frame)).map(drop)
    }

    /// The stage at its natural size.
    pub fn picture(&self, look: Look<'_>) -> Result<Image> {
        self.picture_within(Stage::MAX_SIDE, look)
    }

    /// The stage, shrunk if it must be to have no side longer than this.
    pub fn picture_within(&self, longest_side: u32, look: Look<'_>) -> Result<Image> {
        let (width, height) = size_within(&self.stage()?, longest_side);
        let mut image = Image::new(width, height);
        self.draw(look, &mut image).map(|()| image)
    }

    /// Whether the game has panicked, after which the round is of no use.
    pub fn has_panicked(&self) -> bool {
        self.panicked.get()
    }

    /// The game has panicked in a copy that stood in for this round.
    pub(crate) fn note_panic(&self) {
        self.panicked.set(true);
    }

    fn adopt(table: &'static Table, handle: Handle) -> Self {
        Self { table, handle, panicked: Cell::new(false) }
    }

    #[inline]
    fn guarded(&self, out: &mut Vec<u8>, call: impl FnOnce(Sink) -> Code) -> Result<()> {
        ensure!(!self.has_panicked(), "the game panicked earlier in this round");
        call::append(out, |sink| {
            let code = call(sink);
            self.panicked.set(code == abi::PANICKED);
            code
        })
    }
}

impl Drop for Round {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is never used again. Nothing can be done about a failure.
        let _ = call::output(|out| unsafe { (self.table.destroy)(self.handle, out) });
    }
}

fn lend(packed: &Packed) -> Slice<u8> {
    packed.0.as_slice().into()
}
