//! Each function of the table, in terms of the [`Game`] trait.

use std::slice;

use super::decode;
use super::guard::{Output, guard, quieten_panics};
use crate::abi::{self, Buffer, Buffers, Code, Frame, Handle, Sink, Slice, Table};
use crate::description::{Description, RoundSetup};
use crate::{
    Buttons, Canvas, Cost, Error, Game, Layer, Look, Observation, Point, Rect, Result, Seat, SeenMark, Setup,
};

/// The table for a game.
pub const fn table<G: Game>() -> Table {
    Table {
        version: abi::VERSION,
        size: size_of::<Table>() as u32,
        describe: describe::<G>,
        rules: rules::<G>,
        create: create::<G>,
        destroy: destroy::<G>,
        stage: stage::<G>,
        join: join::<G>,
        leave: leave::<G>,
        command: command::<G>,
        tick: tick::<G>,
        outcome: outcome::<G>,
        alive: alive::<G>,
        status: status::<G>,
        view: view::<G>,
        query: query::<G>,
        copy: copy::<G>,
        imagine: imagine::<G>,
        save: save::<G>,
        restore: restore::<G>,
        draw: draw::<G>,
        draw_badge: draw_badge::<G>,
        sees: Some(sees::<G>),
        observe: Some(observe::<G>),
        safety: Some(safety::<G>),
        has_fog: Some(has_fog::<G>),
        draw_layer: if G::INFO.has_layers { Some(draw_layer::<G>) } else { None },
        figures: Some(figures::<G>),
        alive_all: Some(alive_all::<G>),
        observe_all: Some(observe_all::<G>),
    }
}

/// Defines functions of the table. Each gains the sink as its last parameter, and runs in the guard.
macro_rules! guarded {
    ($(fn $name:ident<$game:ident>($($parameter:ident: $type:ty),*) |$out:pat_param| $body:block)*) => {$(
        unsafe extern "C" fn $name<$game: Game>($($parameter: $type,)* sink: Sink) -> Code {
            // SAFETY: the host keeps the ABI's contract, so each pointer is valid for this call, and
            // a handle is one that `hand_over` made for this game and that no other call is using.
            unsafe { guard(sink, |$out| $body) }
        }
    )*};
}

guarded! {
    fn describe<G>() |out| {
        quieten_panics();
        out.put(&Description::of::<G>()?)
    }

    fn rules<G>(given: Slice<u8>) |out| {
        out.put(&decode::rules::<G::Rules>(decode::plain(items(given))?)?)
    }

    fn create<G>(setup: Slice<u8>, made: *mut Handle) |out| {
        let RoundSetup { seed, rules, arena, players, revision } = decode::plain(items(setup))?;
        let rules = decode::rules(rules.into())?;
        let mut warnings = Vec::new();
        let revision = if revision == 0 { G::INFO.revision } else { revision.min(G::INFO.revision) };
        let setup = Setup::new(seed, rules, &arena, &players, &mut warnings).at_revision(revision);
        *made = hand_over(G::new(setup)?);
        out.put(&warnings)
    }

    fn destroy<G>(round: Handle) |_| {
        drop(Box::from_raw(round.cast::<G>()));
        Ok(())
    }

    fn stage<G>(round: Handle) |out| {
        out.put(&game::<G>(round).stage())
    }

    fn join<G>(round: Handle, number: u16, player: Slice<u8>) |_| {
        game::<G>(round).join(seat(number)?, decode::plain(items(player))?)
    }

    fn leave<G>(round: Handle, number: u16) |_| {
        game::<G>(round).leave(seat(number)?);
        Ok(())
    }

    fn command<G>(round: Handle, command: Slice<u8>) |out| {
        let mut events = Vec::new();
        game::<G>(round).command(decode::checked("command", decode::plain(items(command))?)?, &mut events)?;
        put_each(out, &events)
    }

    fn tick<G>(round: Handle, held: Slice<u32>) |out| {
        let mut events = Vec::new();
        game::<G>(round).tick(slice::from_raw_parts(held.items.cast::<Buttons>(), held.len), &mut events);
        put_each(out, &events)
    }

    fn outcome<G>(round: Handle) |out| {
        game::<G>(round).outcome().map_or(Ok(()), |places| out.put(&places))
    }

    fn alive<G>(round: Handle, number: u16, alive: *mut u8) |_| {
        *alive = game::<G>(round).is_alive(seat(number)?).into();
        Ok(())
    }

    fn status<G>(round: Handle, number: u16) |out| {
        out.put(&game::<G>(round).status(seat(number)?))
    }

    fn view<G>(round: Handle, number: u16) |out| {
        out.put(&game::<G>(round).view(Seat::new(number)))
    }

    fn query<G>(round: Handle, number: u16, query: Slice<u8>, charge: *mut u64) |out| {
        let mut cost = Cost::default();
        let query = decode::explained(items(query))?;
        let answered = game::<G>(round).query(seat(number)?, query, &mut cost).and_then(|answer| out.put(&answer));
        *charge = cost.0;
        answered
    }

    fn copy<G>(round: Handle, made: *mut Handle) |_| {
        *made = hand_over(game::<G>(round).clone());
        Ok(())
    }

    fn imagine<G>(round: Handle, number: u16, seed: u64, made: *mut Handle) |_| {
        *made = hand_over(game::<G>(round).imagine(seat(number)?, seed));
        Ok(())
    }

    fn save<G>(round: Handle) |out| {
        out.put_compact(game::<G>(round))
    }

    fn restore<G>(state: Slice<u8>, made: *mut Handle) |_| {
        *made = hand_over(decode::plain::<G>(items(state))?);
        Ok(())
    }

    fn draw<G>(round: Handle, eyes: Slice<u16>, progress: u32, frame: Frame) |_| {
        let game = game::<G>(round);
        game.draw(look(&seats(items(eyes))?, progress), &mut canvas(frame, game.stage().area));
        Ok(())
    }

    fn draw_layer<G>(round: Handle, eyes: Slice<u16>, progress: u32, layer: u8, skinned: Slice<u16>, frame: Frame) |_| {
        let (game, eyes, skinned) = (game::<G>(round), seats(items(eyes))?, seats(items(skinned))?);
        let layer = *Layer::ALL.get(usize::from(layer)).ok_or_else(|| Error::new("there is no such layer"))?;
        game.draw(look(&eyes, progress).at_layer(layer, &skinned), &mut canvas(frame, game.stage().area));
        Ok(())
    }

    fn figures<G>(round: Handle, eyes: Slice<u16>, progress: u32) |out| {
        game::<G>(round).figures(look(&seats(items(eyes))?, progress)).map_or(Ok(()), |figures| out.put(&figures))
    }

    fn draw_badge<G>(name: Slice<u8>, frame: Frame) |_| {
        let name = str::from_utf8(items(name)).map_err(Error::new)?;
        G::draw_badge(name, &mut canvas(frame, Rect::UNIT));
        Ok(())
    }

    fn has_fog<G>(round: Handle, fog: *mut u8) |_| {
        *fog = game::<G>(round).has_fog().into();
        Ok(())
    }

    fn sees<G>(round: Handle, number: u16, x: f32, y: f32, seen: *mut u8) |_| {
        *seen = game::<G>(round).sees(seat(number)?, Point::new(x, y)).into();
        Ok(())
    }

    fn observe<G>(round: Handle, number: u16, marks: Slice<SeenMark>, into: *const Buffers) |_| {
        let Buffers { planes, rays, vector } = *into;
        let into = Observation::new(writable(planes), writable(rays), writable(vector));
        game::<G>(round).observe(seat(number)?, items(marks), into);
        Ok(())
    }

    fn alive_all<G>(round: Handle, alive: Buffer<u8>) |_| {
        let game = game::<G>(round);
        Seat::all().zip(writable(alive)).for_each(|(seat, alive)| *alive = game.is_alive(seat).into());
        Ok(())
    }

    fn observe_all<G>(round: Handle, seats: Slice<u16>, into: *const Buffers) |_| {
        let (game, seats, Buffers { planes, rays, vector }) = (game::<G>(round), items(seats), *into);
        let lengths = [planes.len, rays.len, vector.len].map(|length| length / seats.len().max(1));
        let mut rest = Observation::new(writable(planes), writable(rays), writable(vector));
        for &number in seats {
            let own = rest.split_off(lengths);
            if let Some(seat) = Seat::new(number) {
                game.observe(seat, &[], own);
            }
        }
        Ok(())
    }

    fn safety<G>(round: Handle, number: u16, held: u32, thinks: u32, rank: *mut u8) |_| {
        *rank = game::<G>(round).safety(seat(number)?, Buttons(held), thinks);
        Ok(())
    }
}

fn seat(number: u16) -> Result<Seat> {
    Seat::new(number).ok_or_else(|| Error::new("seats count from 1"))
}

fn seats(numbers: &[u16]) -> Result<Vec<Seat>> {
    numbers.iter().map(|&number| seat(number)).collect()
}

fn look(eyes: &[Seat], progress: u32) -> Look<'_> {
    Look::new(eyes, progress as f32 / abi::FULL_PROGRESS as f32)
}

fn put_each(out: &mut Output, events: &[impl serde::Serialize]) -> Result<()> {
    events.iter().try_for_each(|event| out.put(event))
}

fn hand_over<G>(game: G) -> Handle {
    Box::into_raw(Box::new(game)).cast()
}

unsafe fn game<'call, G>(round: Handle) -> &'call mut G {
    // SAFETY: see `guarded`.
    unsafe { &mut *round.cast() }
}

unsafe fn items<'call, T>(lent: Slice<T>) -> &'call [T] {
    // SAFETY: see `guarded`.
    unsafe { slice::from_raw_parts(lent.items, lent.len) }
}

unsafe fn writable<'call, T>(lent: Buffer<T>) -> &'call mut [T] {
    // SAFETY: see `guarded`.
    unsafe { slice::from_raw_parts_mut(lent.items, lent.len) }
}

unsafe fn canvas<'call>(frame: Frame, area: Rect) -> Canvas<'call> {
    let count = frame.width as usize * frame.height as usize;
    // SAFETY: see `guarded`.
    let pixels = unsafe { slice::from_raw_parts_mut(frame.pixels.cast(), count) };
    Canvas::new(pixels, frame.width, area)
}
