//! From MessagePack to a value on Lua's stack.

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use rmp::Marker;

/// More than a script may write, so that its values still fit inside the host's own.
const MAX_DEPTH: u32 = 2 * super::encode::MAX_DEPTH;

/// Pushes one value, or raises an error.
///
/// # Safety
///
/// The call must be protected, with room on the stack for one value.
pub unsafe fn push(state: *mut lua_State, mut bytes: &[u8]) {
    // SAFETY: the caller's promise.
    unsafe {
        if push_next(state, &mut bytes, 0).is_none() {
            ffi::lua_pushliteral(state, c"the game sent malformed data");
            ffi::lua_error(state);
        }
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk()?;
    *bytes = rest;
    Some(*first)
}

unsafe fn push_next(state: *mut lua_State, bytes: &mut &[u8], depth: u32) -> Option<()> {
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
                    push_next(state, bytes, depth + 1)?;
                    ffi::lua_rawseti(state, -2, index);
                }
            }
            Marker::FixMap(_) | Marker::Map16 | Marker::Map32 if has_room() => {
                ffi::lua_createtable(state, 0, length as c_int);
                for _ in 0..length {
                    push_next(state, bytes, depth + 1)?;
                    push_next(state, bytes, depth + 1)?;
                    ffi::lua_rawset(state, -3);
                }
            }
            _ => return None,
        }
    }
    Some(())
}
