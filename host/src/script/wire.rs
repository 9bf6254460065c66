//! MessagePack to Lua values and back, with no tree in between.
//!
//! Views are most of a bot's cost, so this works on Lua's stack directly. A memory error jumps
//! out of these functions, which is sound because none of them owns anything.
#![expect(unsafe_code)]

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{FromLuaMulti, Lua, Value};
use rmp::{Marker, encode};

use crate::plugin::Packed;

const MAX_DEPTH: u32 = 32;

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

/// The Lua value for some MessagePack. A table at the top is made with room for `spare` more keys.
pub fn unpack<T: FromLuaMulti>(lua: &Lua, mut bytes: &[u8], spare: u32) -> mlua::Result<T> {
    // SAFETY: the closure pushes one value or raises an error, and owns nothing.
    unsafe {
        lua.exec_raw((), |state| {
            if push(state, &mut bytes, spare, 0).is_none() {
                ffi::lua_pushliteral(state, c"the game sent malformed data");
                ffi::lua_error(state);
            }
        })
    }
}

pub fn pack(lua: &Lua, value: &Value, packing: Packing) -> mlua::Result<Packed> {
    append(lua, Vec::new(), value, packing)
}

/// `{name: arguments}`, as a game reads a query or a command.
pub fn pack_message(lua: &Lua, name: &str, arguments: &Value) -> mlua::Result<Packed> {
    let mut out = Vec::with_capacity(128);
    let _ = (encode::write_map_len(&mut out, 1), encode::write_str(&mut out, name));
    let start = out.len();
    match arguments {
        Value::Table(_) => out = append(lua, out, arguments, Packing::FOR_GAME)?.0,
        Value::Nil => out.push(Marker::FixArray(0).to_u8()),
        _ => {}
    }
    match out.get_mut(start).map(|marker| (Marker::from_u8(*marker), marker)) {
        // An empty table is both a list and a map.
        Some((Marker::FixArray(0), marker)) => *marker = Marker::FixMap(0).to_u8(),
        Some((Marker::FixMap(_) | Marker::Map16, _)) => {}
        _ => {
            return Err(mlua::Error::runtime(format!(
                "{name} takes one table of named values: {name}{{key = value}}"
            )));
        }
    }
    Ok(Packed(out))
}

fn append(lua: &Lua, mut out: Vec<u8>, value: &Value, packing: Packing) -> mlua::Result<Packed> {
    let mut result = Ok(());
    // SAFETY: the closure leaves the stack empty, and owns nothing.
    unsafe {
        lua.exec_raw::<()>(value, |state| {
            result = write(state, ffi::lua_gettop(state), &mut out, packing, 0);
            ffi::lua_settop(state, 0);
        })?;
    }
    match result {
        Ok(()) => Ok(Packed(out)),
        Err(Unfit::TooLarge) => Err(format!("the value is over the limit of {} bytes", packing.most_bytes)),
        Err(Unfit::TooDeep) => {
            Err(format!("tables are nested more than {MAX_DEPTH} deep, or contain themselves"))
        }
        Err(Unfit::NotFinite) => Err("a number is infinite or not a number".to_owned()),
        Err(Unfit::NotData) => {
            Err("a function can't be passed on (is there a colon where a dot belongs?)".to_owned())
        }
    }
    .map_err(mlua::Error::runtime)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

/// Reads one value and pushes it.
unsafe fn push(state: *mut lua_State, bytes: &mut &[u8], spare: u32, depth: u32) -> Option<()> {
    let marker = Marker::from_u8(take::<1>(bytes)?[0]);
    let length = match marker {
        Marker::FixStr(length) | Marker::FixArray(length) | Marker::FixMap(length) => length.into(),
        Marker::Str8 | Marker::Bin8 => u8::from_be_bytes(take(bytes)?).into(),
        Marker::Str16 | Marker::Bin16 | Marker::Array16 | Marker::Map16 => {
            u16::from_be_bytes(take(bytes)?).into()
        }
        Marker::Str32 | Marker::Bin32 | Marker::Array32 | Marker::Map32 => {
            u32::from_be_bytes(take(bytes)?) as usize
        }
        _ => 0,
    };
    let (text, after_text) = bytes.split_at_checked(length)?;
    // SAFETY: the caller made room for one value, and a table makes room for its entries.
    unsafe {
        let has_room = || depth < MAX_DEPTH && ffi::lua_checkstack(state, 3) != 0;
        match marker {
            Marker::Null => ffi::lua_pushnil(state),
            Marker::True | Marker::False => ffi::lua_pushboolean(state, (marker == Marker::True).into()),
            Marker::FixPos(number) => ffi::lua_pushinteger(state, number.into()),
            Marker::FixNeg(number) => ffi::lua_pushinteger(state, number.into()),
            Marker::U8 => ffi::lua_pushinteger(state, u8::from_be_bytes(take(bytes)?).into()),
            Marker::U16 => ffi::lua_pushinteger(state, u16::from_be_bytes(take(bytes)?).into()),
            Marker::U32 => ffi::lua_pushinteger(state, u32::from_be_bytes(take(bytes)?).into()),
            Marker::I8 => ffi::lua_pushinteger(state, i8::from_be_bytes(take(bytes)?).into()),
            Marker::I16 => ffi::lua_pushinteger(state, i16::from_be_bytes(take(bytes)?).into()),
            Marker::I32 => ffi::lua_pushinteger(state, i32::from_be_bytes(take(bytes)?).into()),
            Marker::I64 | Marker::U64 => ffi::lua_pushinteger(state, i64::from_be_bytes(take(bytes)?)),
            Marker::F32 => ffi::lua_pushnumber(state, f32::from_be_bytes(take(bytes)?).into()),
            Marker::F64 => ffi::lua_pushnumber(state, f64::from_be_bytes(take(bytes)?)),
            Marker::FixStr(_)
            | Marker::Str8
            | Marker::Str16
            | Marker::Str32
            | Marker::Bin8
            | Marker::Bin16
            | Marker::Bin32 => {
                ffi::lua_pushlstring(state, text.as_ptr().cast(), length);
                *bytes = after_text;
            }
            Marker::FixArray(_) | Marker::Array16 | Marker::Array32 if has_room() => {
                ffi::lua_createtable(state, length as c_int, 0);
                for index in 1..=length as i64 {
                    push(state, bytes, 0, depth + 1)?;
                    ffi::lua_rawseti(state, -2, index);
                }
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 if has_room() => {
                ffi::lua_createtable(state, 0, length as c_int + spare as c_int);
                for _ in 0..length {
                    push(state, bytes, 0, depth + 1)?;
                    push(state, bytes, 0, depth + 1)?;
                    ffi::lua_rawset(state, -3);
                }
            }
            _ => return None,
        }
    }
    Some(())
}

#[derive(Clone, Copy)]
enum Unfit {
    TooLarge,
    TooDeep,
    NotFinite,
    NotData,
}

/// Encodes the value at an absolute index. Writing to a vector can't fail.
unsafe fn write(
    state: *mut lua_State,
    at: c_int,
    out: &mut Vec<u8>,
    packing: Packing,
    depth: u32,
) -> Result<(), Unfit> {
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
                    return Err(Unfit::TooLarge);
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
    if out.len() > packing.most_bytes { Err(Unfit::TooLarge) } else { Ok(()) }
}

/// A table whose keys are exactly 1 to n is a list; any other is a map.
unsafe fn write_table(
    state: *mut lua_State,
    at: c_int,
    out: &mut Vec<u8>,
    packing: Packing,
    depth: u32,
) -> Result<(), Unfit> {
    // SAFETY: `at` is a table, with room above it for a key and a value.
    unsafe {
        let (top, length) = (ffi::lua_gettop(state), ffi::lua_rawlen(state, at) as i64);
        let (mut entries, mut is_list) = (0, true);
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, at) != 0 {
            entries += 1;
            if entries as usize > packing.most_bytes {
                return Err(Unfit::TooLarge);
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
