//! MessagePack to Lua values and back, with no tree in between.
//!
//! Views and queries are most of a bot's cost, so this works on Lua's stack directly. An error jumps
//! out of these functions, which is sound because none of them owns anything by then.
#![expect(unsafe_code)]

mod encode;

use std::cell::UnsafeCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi::{self, lua_State};
use mlua::{Function, LightUserData, Lua, Value};

use self::encode::Unfit;
use super::errors::host_error;
use super::gauge::add_work;
use crate::plugin::Packed;

unsafe extern "C-unwind" {
    /// In `lua/decode.h`. It pushes one value, or raises an error.
    fn cabinet_decode(state: *mut lua_State, bytes: *const u8, length: usize);
}

/// How a Lua value is to be encoded.
#[derive(Clone, Copy)]
pub struct Packing {
    pub most_bytes: usize,
    /// For a game to read: numbers must be finite, and `3.0` serves where `3` is wanted.
    pub for_game: bool,
}

impl Packing {
    pub const FOR_GAME: Self = Self { most_bytes: 1 << 20, for_game: true };
}

pub fn unpack(lua: &Lua, bytes: &[u8]) -> mlua::Result<Value> {
    // SAFETY: the closure runs protected, and pushes one value or raises an error.
    unsafe { lua.exec_raw((), |state| cabinet_decode(state, bytes.as_ptr(), bytes.len())) }
}

pub fn pack(lua: &Lua, value: &Value, packing: Packing) -> mlua::Result<Packed> {
    // SAFETY: the value is at the bottom of the stack.
    packed(lua, value, |state, out| unsafe { encode::write(state, 1, out, packing, 0) })
}

/// `{name: arguments}`, as a game reads a query or a command.
pub fn pack_message(lua: &Lua, name: &str, arguments: &Value) -> mlua::Result<Packed> {
    // SAFETY: the arguments are at the bottom of the stack.
    packed(lua, arguments, |state, out| unsafe { encode::write_message(state, name, out) })
}

fn packed<'a>(
    lua: &Lua,
    value: &Value,
    write: impl Fn(*mut lua_State, &mut Vec<u8>) -> Result<(), Unfit<'a>>,
) -> mlua::Result<Packed> {
    let (mut out, mut written) = (Vec::new(), Ok(()));
    // SAFETY: the closure leaves the stack empty.
    unsafe {
        lua.exec_raw::<()>(value, |state| {
            written = write(state, &mut out).inspect_err(|_| charge_for_waste(&out));
            ffi::lua_settop(state, 0);
        })?;
    }
    Ok(written.map(|()| Packed(out))?)
}

/// What is encoded is paid for where it is used. What proves unfit has been work too.
fn charge_for_waste(written: &[u8]) {
    add_work(written.len() as u64 / 4);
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
            encode::write_message(state, name, &mut message.0)
                .inspect_err(|_| charge_for_waste(&message.0))?;
            answer(message)
        }));
        // A panic must not unwind through Lua's own frames.
        let answered = answered.unwrap_or_else(|_| Err(mlua::Error::runtime("Cabinet itself failed")));
        exchange.reply = answered.map_err(|error| host_error(&error));
        match &exchange.reply {
            Ok(reply) => cabinet_decode(state, reply.0.as_ptr(), reply.0.len()),
            Err(error) => {
                ffi::lua_pushlstring(state, error.as_ptr().cast(), error.len());
                ffi::lua_error(state)
            }
        }
    }
    1
}
