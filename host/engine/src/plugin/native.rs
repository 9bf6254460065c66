//! A game in native code.
#![expect(unsafe_code)]

use std::cell::Cell;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cabinet_sdk::abi::{self, Buffers, Code, Handle, Sink, Slice, Table};
use cabinet_sdk::description::{Description, RoundSetup, RuleValues};
use cabinet_sdk::{
    Buttons, Cost, Figure, Image, Look, Observation, Places, Player, Point, Seat, SeenMark, Stage, Status,
};

use super::call;
use super::game::{Game, Round, ask_each_if_alive};
use super::packed::{Events, Packed};

/// A game behind the ABI's table of functions, in a library or linked in.
#[derive(Debug)]
pub struct NativeGame(pub &'static Table);

/// One round, living inside its plugin.
#[derive(Debug)]
struct NativeRound {
    table: &'static Table,
    handle: Handle,
    panicked: Cell<bool>,
}

// SAFETY: the ABI lets any thread use a round, one call at a time; this is not `Sync`.
unsafe impl Send for NativeRound {}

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

impl Game for NativeGame {
    fn describe(&self) -> Result<Description> {
        // SAFETY: the sink is valid for the call.
        let info: Description = call::output(|out| unsafe { (self.0.describe)(out) })?.decode()?;
        let has_observe = info.observation.is_none() || self.0.observe.is_some();
        ensure!(has_observe, "the game describes an observation, and has no function `observe`");
        Ok(info)
    }

    fn complete_rules(&self, rules: &RuleValues) -> Result<RuleValues> {
        let given = Packed::of(rules)?;
        // SAFETY: the bytes and the sink are valid for the call.
        call::output(|out| unsafe { (self.0.rules)(lend(&given), out) })?.decode()
    }

    fn new_round(&self, setup: &RoundSetup) -> Result<(Box<dyn Round>, Vec<cabinet_sdk::Error>)> {
        let (setup, mut handle) = (Packed::of(setup)?, null_mut());
        // SAFETY: every argument outlives the call.
        let warnings = call::output(|out| unsafe { (self.0.create)(lend(&setup), &mut handle, out) })?;
        Ok((NativeRound::adopt(self.0, handle), warnings.decode()?))
    }

    fn restore_round(&self, state: &Packed) -> Result<Box<dyn Round>> {
        let mut handle = null_mut();
        // SAFETY: every argument outlives the call.
        call::output(|out| unsafe { (self.0.restore)(lend(state), &mut handle, out) })?;
        Ok(NativeRound::adopt(self.0, handle))
    }

    fn draw_badge(&self, name: &str, image: &mut Image) -> Result<()> {
        let frame = call::frame(image)?;
        // SAFETY: the name, the frame and the sink are valid for the call.
        call::output(|out| unsafe { (self.0.draw_badge)(name.as_bytes().into(), frame, out) }).map(drop)
    }
}

impl Round for NativeRound {
    fn stage(&self) -> Result<Stage> {
        let stage: Stage = call!(self.stage())?.decode()?;
        call::check_stage(&stage).map(|()| stage)
    }

    fn join(&mut self, seat: Seat, player: &Player) -> Result<()> {
        let player = Packed::of(player)?;
        call!(self.join(seat.number(), lend(&player))).map(drop)
    }

    fn leave(&mut self, seat: Seat) -> Result<()> {
        call!(self.leave(seat.number())).map(drop)
    }

    fn command(&mut self, command: &Packed, events: &mut Events) -> Result<()> {
        call!(self.command(lend(command)) => &mut events.0)
    }

    fn tick(&mut self, held: &[Buttons], events: &mut Events) -> Result<()> {
        call!(self.tick(Slice { items: held.as_ptr().cast(), len: held.len() }) => &mut events.0)
    }

    fn outcome(&self) -> Result<Option<Places>> {
        let places = call!(self.outcome())?;
        (!places.0.is_empty()).then(|| places.decode()).transpose()
    }

    fn is_alive(&self, seat: Seat) -> Result<bool> {
        let mut alive = 0;
        call!(self.alive(seat.number(), &mut alive))?;
        Ok(alive != 0)
    }

    fn are_alive(&self, alive: &mut [u8]) -> Result<()> {
        let Some(alive_all) = self.table.alive_all else { return ask_each_if_alive(self, alive) };
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe { alive_all(self.handle, alive.into(), sink) })
    }

    fn has_fog(&self) -> Result<Option<bool>> {
        let Some(has_fog) = self.table.has_fog else { return Ok(None) };
        let mut fog = 0;
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe { has_fog(self.handle, &mut fog, sink) })?;
        Ok(Some(fog != 0))
    }

    fn sees(&self, seat: Seat, Point { x, y }: Point) -> Result<bool> {
        let Some(sees) = self.table.sees else { return Ok(true) };
        let mut seen = 0;
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            sees(self.handle, seat.number(), x, y, &mut seen, sink)
        })?;
        Ok(seen != 0)
    }

    fn observe(&self, seat: Seat, marks: &[SeenMark], into: Observation<'_>) -> Result<()> {
        let Some(observe) = self.table.observe else { return Ok(()) };
        let into = Buffers { planes: into.planes.into(), rays: into.rays.into(), vector: into.vector.into() };
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            observe(self.handle, seat.number(), marks.into(), &into, sink)
        })
    }

    fn observe_all(&self, seats: &[u16], into: &mut Observation<'_>) -> Result<bool> {
        let Some(observe_all) = self.table.observe_all else { return Ok(false) };
        let Observation { planes, rays, vector, .. } = into;
        let into = Buffers {
            planes: (&mut **planes).into(),
            rays: (&mut **rays).into(),
            vector: (&mut **vector).into(),
        };
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe { observe_all(self.handle, seats.into(), &into, sink) })?;
        Ok(true)
    }

    fn safety(&self, seat: Seat, held: Buttons, thinks: u32) -> Result<u8> {
        let Some(safety) = self.table.safety else { return Ok(0) };
        let mut rank = 0;
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            safety(self.handle, seat.number(), held.0, thinks, &mut rank, sink)
        })?;
        Ok(rank)
    }

    fn status(&self, seat: Seat) -> Result<Status> {
        call!(self.status(seat.number()))?.decode()
    }

    fn write_view(&self, viewer: Option<Seat>, out: &mut Vec<u8>) -> Result<()> {
        call!(self.view(viewer.map_or(0, Seat::number)) => out)
    }

    fn query(&self, seat: Seat, query: &Packed) -> Result<(Packed, Cost)> {
        let mut cost = Cost::default();
        let answer = call!(self.query(seat.number(), lend(query), &mut cost.0))?;
        Ok((answer, cost))
    }

    fn copy(&self) -> Result<Box<dyn Round>> {
        let mut handle = null_mut();
        call!(self.copy(&mut handle))?;
        Ok(Self::adopt(self.table, handle))
    }

    fn imagine(&self, seat: Seat, seed: u64) -> Result<Box<dyn Round>> {
        let mut handle = null_mut();
        call!(self.imagine(seat.number(), seed, &mut handle))?;
        Ok(Self::adopt(self.table, handle))
    }

    fn save(&self) -> Result<Packed> {
        call!(self.save())
    }

    fn draw(&self, look: Look<'_>, image: &mut Image) -> Result<()> {
        let ((eyes, progress), frame) = (crossing(look), call::frame(image)?);
        let Some((draw_layer, layer)) = self.table.draw_layer.zip(look.layer) else {
            return call!(self.draw(eyes.as_slice().into(), progress, frame)).map(drop);
        };
        let skinned = numbers(look.skinned);
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut Vec::new(), |sink| unsafe {
            draw_layer(self.handle, eyes[..].into(), progress, layer as u8, skinned[..].into(), frame, sink)
        })
    }

    fn has_layers(&self) -> bool {
        self.table.draw_layer.is_some()
    }

    fn figures(&self, look: Look<'_>) -> Result<Option<Vec<Figure>>> {
        let Some(figures) = self.table.figures else { return Ok(None) };
        let ((eyes, progress), mut out) = (crossing(look), Vec::new());
        // SAFETY: the handle is live and came from this table, and every argument outlives the call.
        self.guarded(&mut out, |sink| unsafe { figures(self.handle, eyes[..].into(), progress, sink) })?;
        (!out.is_empty()).then(|| Packed(out).decode()).transpose()
    }

    fn has_panicked(&self) -> bool {
        self.panicked.get()
    }

    fn note_panic(&self) {
        self.panicked.set(true);
    }
}

impl NativeRound {
    fn adopt(table: &'static Table, handle: Handle) -> Box<dyn Round> {
        Box::new(Self { table, handle, panicked: Cell::new(false) })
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

impl Drop for NativeRound {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is never used again. Nothing can be done about a failure.
        let _ = call::output(|out| unsafe { (self.table.destroy)(self.handle, out) });
    }
}

/// The eyes and the progress, as the ABI has them.
fn crossing(look: Look<'_>) -> (Vec<u16>, u32) {
    (numbers(look.eyes), (look.progress.clamp(0.0, 1.0) * abi::FULL_PROGRESS as f32) as u32)
}

fn numbers(seats: &[Seat]) -> Vec<u16> {
    seats.iter().map(|seat| seat.number()).collect()
}

fn lend(packed: &Packed) -> Slice<u8> {
    packed.0.as_slice().into()
}
