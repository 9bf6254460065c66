//! MessagePack to Lua values and back, with no tree in between.
//!
//! Views and queries are most of a bot's cost, so this works on Lua's stack directly. An error jumps
//! out of these functions, which is sound because none of them owns anything by then.
#![expect(unsafe_code)]

use std::cell::{RefCell, UnsafeCell};
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Lua, Value};
use rmp::Marker;

use super::errors::host_error;
use super::gauge::add_work;
use crate::plugin::Packed;

unsafe extern "C-unwind" {
    /// In `lua/decode.h`. It pushes one value, or raises an error.
    fn cabinet_decode(state: *mut lua_State, bytes: *const u8, length: usize);
    /// In `lua/encode.h`.
    fn cabinet_encode(state: *mut lua_State, writer: &mut Writer) -> Fit;
}

/// As in `encode.h`.
#[repr(C)]
struct Writer {
    at: *mut u8,
    end: *mut u8,
    manner: Manner,
}

/// Likewise.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(dead_code, reason = "C makes them")]
enum Fit {
    Fits,
    TooLarge,
    TooDeep,
    NotFinite,
    NotData,
}

/// A copy that is followed by what the decoder expects. It lasts until the next is made on this thread.
pub fn padded(bytes: &[u8]) -> *const u8 {
    thread_local!(static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    INPUT.with_borrow_mut(|input| {
        input.clear();
        input.extend_from_slice(bytes);
        input.extend_from_slice(&[0xc1; 32]);
        input.as_ptr()
    })
}

/// How a Lua value is to be encoded.
#[derive(Clone, Copy)]
pub struct Packing {
    pub most_bytes: usize,
    pub manner: Manner,
}

/// As in `encode.h`.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Manner {
    Exact,
    /// Numbers must be.
    Finite,
    /// For a game to read: likewise, and `3.0` serves where `3` is wanted.
    ForGame,
    /// Leaves out functions, entries whose key is an object, any way back to a table further out, and what lies too deep.
    DataAlone,
}

impl Packing {
    pub const FOR_GAME: Self = Self { most_bytes: 1 << 20, manner: Manner::ForGame };
    pub const FROM_GAME: Self = Self { manner: Manner::DataAlone, ..Self::FOR_GAME };
    pub const EXACT: Self = Self { manner: Manner::Exact, ..Self::FOR_GAME };
}

pub fn unpack(lua: &Lua, bytes: &[u8]) -> mlua::Result<Value> {
    // SAFETY: the closure runs protected, and pushes one value or raises an error.
    unsafe { lua.exec_raw((), |state| cabinet_decode(state, padded(bytes), bytes.len())) }
}

pub fn pack(lua: &Lua, value: &Value, packing: Packing) -> mlua::Result<Packed> {
    // SAFETY: the state is live.
    packed(lua, value, |state, out| unsafe { write(state, out, packing) })
}

/// `{name: arguments}`, as a game reads a query or a command.
pub fn pack_message(lua: &Lua, name: &str, arguments: &Value, packing: Packing) -> mlua::Result<Packed> {
    // SAFETY: the state is live.
    packed(lua, arguments, |state, out| unsafe { write_message(state, name, out, packing) })
}

fn packed(
    lua: &Lua,
    value: &Value,
    write: impl Fn(*mut lua_State, &mut Vec<u8>) -> mlua::Result<()>,
) -> mlua::Result<Packed> {
    let (mut out, mut written) = (Vec::new(), Ok(()));
    // SAFETY: the closure leaves the stack empty.
    unsafe {
        lua.exec_raw::<()>(value, |state| {
            written = write(state, &mut out);
            ffi::lua_settop(state, 0);
        })?;
    }
    written.map(|()| Packed(out))
}

/// Appends the value at the bottom of the stack. It is tried in more and more room.
#[inline]
unsafe fn write(state: *mut lua_State, out: &mut Vec<u8>, packing: Packing) -> mlua::Result<()> {
    const PAST_THE_END: usize = 9;
    let most = packing.most_bytes.saturating_sub(out.len());
    let mut room = most.min(256);
    loop {
        out.reserve(room + PAST_THE_END);
        let start = out.spare_capacity_mut().as_mut_ptr().cast::<u8>();
        // SAFETY: the encoder writes only within what has been reserved, and moves `at` past what it has.
        let (fit, length) = unsafe {
            let mut writer = Writer { at: start, end: start.add(room), manner: packing.manner };
            (cabinet_encode(state, &mut writer), writer.at.offset_from_unsigned(start))
        };
        let complaint = match fit {
            Fit::Fits => {
                // SAFETY: as above.
                unsafe { out.set_len(out.len() + length) };
                return Ok(());
            }
            Fit::TooLarge if room < most => {
                room = most.min(16 * room);
                continue;
            }
            Fit::TooLarge => format!("the value is over the limit of {} bytes", packing.most_bytes),
            Fit::TooDeep => "tables are nested more than 32 deep, or contain themselves".to_owned(),
            Fit::NotFinite => "a number is infinite or not a number".to_owned(),
            Fit::NotData => {
                "a function can't be passed on (is there a colon where a dot belongs?)".to_owned()
            }
        };
        // What is encoded is paid for where it is used. What proves unfit has been work too.
        add_work(length as u64 / 4);
        return Err(mlua::Error::runtime(complaint));
    }
}

/// The arguments, if there are any, are at the bottom of the stack.
#[inline]
unsafe fn write_message(
    state: *mut lua_State,
    name: &str,
    out: &mut Vec<u8>,
    packing: Packing,
) -> mlua::Result<()> {
    out.push(Marker::FixMap(1).into());
    _ = rmp::encode::write_str(out, name);
    let start = out.len();
    // SAFETY: the caller's state is live.
    unsafe { write(state, out, packing) }?;
    match Marker::from_u8(out[start]) {
        // An empty table is both a list and a map.
        Marker::Null | Marker::FixArray(0) => out[start] = Marker::FixMap(0).into(),
        Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {}
        _ => {
            add_work(out.len() as u64 / 4);
            return Err(mlua::Error::runtime(format!(
                "{name} takes one table of named values: {name}{{key = value}}"
            )));
        }
    }
    Ok(())
}

/// A Lua function that hands its arguments to `answer` as the message of this name, and returns the
/// reply. It takes a fraction of the time of one made from [`pack_message`] and [`unpack`].
pub fn function<F>(lua: &Lua, name: &str, answer: F) -> mlua::Result<Function>
where
    F: Fn(&Packed) -> mlua::Result<Packed> + 'static,
{
    let exchange =
        Exchange { name: name.to_owned(), answer, message: Packed::default(), reply: Ok(Packed::default()) };
    let owner = lua.create_any_userdata(UnsafeCell::new(exchange))?;
    let address = LightUserData(owner.borrow::<UnsafeCell<Exchange<F>>>()?.get().cast());
    // SAFETY: the closure turns its two arguments into one function.
    unsafe { lua.exec_raw((address, owner), |state| ffi::lua_pushcclosure(state, call::<F>, 2)) }
}

/// Owns, for a [`function`], all that an error would otherwise jump over.
struct Exchange<F> {
    name: String,
    answer: F,
    message: Packed,
    reply: Result<Packed, String>,
}

unsafe extern "C-unwind" fn call<F: Fn(&Packed) -> mlua::Result<Packed>>(state: *mut lua_State) -> c_int {
    // SAFETY: the first upvalue points into the second, which lives as long as this function. No
    // script runs during the call, so nothing else uses the exchange.
    unsafe {
        let exchange = &mut *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Exchange<F>>();
        exchange.message.0.clear();
        let Exchange { name, answer, message, .. } = exchange;
        let answered = catch_unwind(AssertUnwindSafe(|| {
            write_message(state, name, &mut message.0, Packing::FOR_GAME)?;
            answer(message)
        }));
        // A panic must not unwind through Lua's own frames.
        let answered = answered.unwrap_or_else(|_| Err(mlua::Error::runtime("Cabinet itself failed")));
        exchange.reply = answered.map_err(|error| host_error(&error));
        match &exchange.reply {
            Ok(reply) => cabinet_decode(state, padded(&reply.0), reply.0.len()),
            Err(error) => {
                ffi::lua_pushlstring(state, error.as_ptr().cast(), error.len());
                ffi::lua_error(state)
            }
        }
    }
    1
}
