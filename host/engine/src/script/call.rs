//! The host's calls into a script. Through mlua's own, each would cost more than a small bot's think.
#![expect(unsafe_code)]

use std::ffi::c_int;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLuaMulti, Lua, RegistryKey, Value};

use super::meter::Meter;
use super::wire;

unsafe extern "C" {
    /// In `lua/decode.h`.
    fn cabinet_push_call(
        state: *mut lua_State,
        handler: c_int,
        name: c_int,
        bytes: *const u8,
        length: usize,
    ) -> c_int;
    fn cabinet_collect_young(state: *mut lua_State);
}

/// A call's results, or its error as the message handler has left it.
pub type Outcome<T> = Result<T, Value>;

pub struct Caller<'a> {
    pub lua: &'a Lua,
    pub meter: &'a Meter,
    pub message_handler: &'a RegistryKey,
}

impl Caller<'_> {
    /// Gives the first two results.
    pub fn call(
        &self,
        function: &Function,
        arguments: impl IntoLuaMulti,
    ) -> mlua::Result<Outcome<(Value, Value)>> {
        // SAFETY: the call is protected, and mlua makes room for the arguments itself.
        self.with_stack(|state, base| unsafe {
            ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, self.message_handler.id().into());
            let pushed = self.lua.exec_raw_lua(|raw| (function, arguments).push_into_stack_multi(raw))?;
            Ok(match self.meter.run(|| ffi::lua_pcall(state, pushed - 1, 2, base + 1)) {
                ffi::LUA_OK => {
                    let second = self.pop();
                    Ok((self.pop(), second))
                }
                _ => Err(self.pop()),
            })
        })
    }

    /// With one argument, in MessagePack. Gives nothing if the global of this name is no function.
    #[inline]
    pub fn call_global(&self, name: &RegistryKey, argument: &[u8]) -> mlua::Result<Option<Outcome<Value>>> {
        // SAFETY: the input is padded, and both the decoding and the call are protected.
        self.with_stack(|state, base| unsafe {
            let handler = self.message_handler.id();
            let status = self.meter.run(|| {
                match cabinet_push_call(state, handler, name.id(), wire::padded(argument), argument.len()) {
                    ffi::LUA_OK => ffi::lua_pcall(state, 1, 1, base + 1),
                    failure => failure,
                }
            });
            Ok(match status {
                -1 => None,
                ffi::LUA_OK => Some(Ok(self.pop())),
                _ => Some(Err(self.pop())),
            })
        })
    }

    pub fn collect_young(&self) -> mlua::Result<()> {
        self.with_stack(|state, _| {
            // SAFETY: the stack has room for a finalizer, whose call is protected.
            unsafe { cabinet_collect_young(state) };
            Ok(())
        })
    }

    /// Gives `work` room for a few values above the stack's top, which it is told, and clears them away.
    #[inline]
    fn with_stack<T>(&self, work: impl FnOnce(*mut lua_State, c_int) -> mlua::Result<T>) -> mlua::Result<T> {
        let state = self.lua.state();
        // SAFETY: the state is live, and none of these raises an error.
        unsafe {
            if ffi::lua_checkstack(state, 6) == 0 {
                return Err(mlua::Error::MemoryError(String::new()));
            }
            let base = ffi::lua_gettop(state);
            let result = work(state, base);
            ffi::lua_settop(state, base);
            result
        }
    }

    /// The stack must have a value on it.
    #[inline]
    unsafe fn pop(&self) -> Value {
        // SAFETY: the caller's promise.
        self.lua.exec_raw_lua(|raw| unsafe { raw.pop_value() })
    }
}
