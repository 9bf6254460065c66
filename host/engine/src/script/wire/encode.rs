//! From a value on Lua's stack to MessagePack. Writing to a vector can't fail, so those results are dropped.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use rmp::{Marker, encode};

use super::Packing;
use crate::script::gauge::add_work;

pub const MAX_DEPTH: u32 = 32;

/// Why a value can't be encoded.
#[derive(Clone, Copy)]
pub enum Unfit<'a> {
    TooLarge(usize),
    TooDeep,
    NotFinite,
    NotData,
    NotArguments(&'a str),
}

impl From<Unfit<'_>> for mlua::Error {
    fn from(unfit: Unfit<'_>) -> Self {
        Self::runtime(match unfit {
            Unfit::TooLarge(most) => format!("the value is over the limit of {most} bytes"),
            Unfit::TooDeep => format!("tables are nested more than {MAX_DEPTH} deep, or contain themselves"),
            Unfit::NotFinite => "a number is infinite or not a number".to_owned(),
            Unfit::NotData => {
                "a function can't be passed on (is there a colon where a dot belongs?)".to_owned()
            }
            Unfit::NotArguments(name) => {
                format!("{name} takes one table of named values: {name}{{key = value}}")
            }
        })
    }
}

/// Encodes `{name: arguments}`, as a game reads a query or a command. The arguments, if there are
/// any, are at the bottom of the stack.
pub unsafe fn write_message<'a>(
    state: *mut lua_State,
    name: &'a str,
    out: &mut Vec<u8>,
) -> Result<(), Unfit<'a>> {
    let _ = (encode::write_map_len(out, 1), encode::write_str(out, name));
    let start = out.len();
    // SAFETY: Lua lets a function ask about an argument that it wasn't given.
    unsafe {
        match ffi::lua_type(state, 1) {
            ffi::LUA_TTABLE => write(state, 1, out, Packing::FOR_GAME, 0)?,
            ffi::LUA_TNIL | ffi::LUA_TNONE => out.push(Marker::FixMap(0).to_u8()),
            _ => return Err(Unfit::NotArguments(name)),
        }
    }
    match Marker::from_u8(out[start]) {
        // An empty table is both a list and a map.
        Marker::FixArray(0) => out[start] = Marker::FixMap(0).to_u8(),
        Marker::FixMap(_) | Marker::Map16 => {}
        _ => return Err(Unfit::NotArguments(name)),
    }
    Ok(())
}

/// Encodes the value at an absolute index of the stack.
pub unsafe fn write(
    state: *mut lua_State,
    at: c_int,
    out: &mut Vec<u8>,
    packing: Packing,
    depth: u32,
) -> Result<(), Unfit<'static>> {
    // SAFETY: `at` is on the stack, and each call suits the type that was found there.
    unsafe {
        match ffi::lua_type(state, at) {
            ffi::LUA_TNIL => _ = encode::write_nil(out),
            ffi::LUA_TBOOLEAN => _ = encode::write_bool(out, ffi::lua_toboolean(state, at) != 0),
            ffi::LUA_TNUMBER if ffi::lua_isinteger(state, at) != 0 => {
                _ = encode::write_sint(out, ffi::lua_tointeger(state, at))
            }
            ffi::LUA_TNUMBER => match ffi::lua_tonumber(state, at) {
                number if packing.for_game && !number.is_finite() => return Err(Unfit::NotFinite),
                number if packing.for_game && f64::from(number as i32) == number => {
                    _ = encode::write_sint(out, number as i64)
                }
                number => _ = encode::write_f64(out, number),
            },
            ffi::LUA_TSTRING => {
                let mut length = 0;
                let text = ffi::lua_tolstring(state, at, &mut length);
                if length > packing.most_bytes {
                    return Err(Unfit::TooLarge(packing.most_bytes));
                }
                _ = encode::write_str_len(out, length as u32);
                out.extend_from_slice(std::slice::from_raw_parts(text.cast(), length));
            }
            ffi::LUA_TTABLE if depth < MAX_DEPTH && ffi::lua_checkstack(state, 3) != 0 => {
                write_table(state, at, out, packing, depth + 1)?
            }
            ffi::LUA_TTABLE => return Err(Unfit::TooDeep),
            _ => return Err(Unfit::NotData),
        }
    }
    if out.len() > packing.most_bytes { Err(Unfit::TooLarge(packing.most_bytes)) } else { Ok(()) }
}

/// A table whose keys are exactly 1 to n is a list; any other is a map.
unsafe fn write_table(
    state: *mut lua_State,
    at: c_int,
    out: &mut Vec<u8>,
    packing: Packing,
    depth: u32,
) -> Result<(), Unfit<'static>> {
    // SAFETY: `at` is a table, with room above it for a key and a value.
    unsafe {
        let (top, length) = (ffi::lua_gettop(state), ffi::lua_rawlen(state, at) as i64);
        let (mut entries, mut is_list) = (0, true);
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, at) != 0 {
            entries += 1;
            // Counting must be paid for even if nothing comes to be written.
            if entries % 64 == 0 {
                add_work(32);
            }
            if entries as usize > packing.most_bytes {
                return Err(Unfit::TooLarge(packing.most_bytes));
            }
            is_list &=
                ffi::lua_isinteger(state, -2) != 0 && (1..=length).contains(&ffi::lua_tointeger(state, -2));
            ffi::lua_pop(state, 1);
        }
        if is_list && i64::from(entries) == length {
            _ = encode::write_array_len(out, entries);
            for index in 1..=length {
                ffi::lua_rawgeti(state, at, index);
                write(state, top + 1, out, packing, depth)?;
                ffi::lua_pop(state, 1);
            }
        } else {
            _ = encode::write_map_len(out, entries);
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, at) != 0 {
                write(state, top + 1, out, packing, depth)?;
                write(state, top + 2, out, packing, depth)?;
                ffi::lua_pop(state, 1);
            }
        }
    }
    Ok(())
}
