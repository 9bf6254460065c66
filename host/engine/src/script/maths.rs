//! Lua's `math` functions from `libm`, because the C library's last digits differ by platform.
//!
//! They are plain C functions: through mlua, a call would take several times as long as its sum.
#![expect(unsafe_code)]

use std::ffi::c_int;

use mlua::{Lua, Table, ffi};

/// A function of a number, and perhaps of a second that may be left out.
macro_rules! lua_function {
    (|$first:ident $(, $second:ident)?| $result:expr) => {{
        unsafe extern "C-unwind" fn function(state: *mut ffi::lua_State) -> c_int {
            // SAFETY: Lua calls this with room for a result, and an error jumps over numbers alone.
            unsafe {
                let $first = ffi::luaL_checknumber(state, 1);
                $(let $second = (ffi::lua_isnoneornil(state, 2) == 0).then(|| ffi::luaL_checknumber(state, 2));)?
                ffi::lua_pushnumber(state, $result);
            }
            1
        }
        function as ffi::lua_CFunction
    }};
}

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().get("math")?;
    let functions = [
        ("sin", lua_function!(|x| libm::sin(x))),
        ("cos", lua_function!(|x| libm::cos(x))),
        ("tan", lua_function!(|x| libm::tan(x))),
        ("asin", lua_function!(|x| libm::asin(x))),
        ("acos", lua_function!(|x| libm::acos(x))),
        ("atan", lua_function!(|y, x| libm::atan2(y, x.unwrap_or(1.0)))),
        ("exp", lua_function!(|x| libm::exp(x))),
        ("log", lua_function!(|x, base| log(x, base))),
    ];
    for (name, function) in functions {
        // SAFETY: each keeps to Lua's calling convention.
        math.set(name, unsafe { lua.create_c_function(function) }?)?;
    }
    // Relics of Lua 5.2 that would bring the C library back in.
    ["cosh", "sinh", "tanh", "pow", "frexp", "ldexp", "log10", "atan2"]
        .into_iter()
        .try_for_each(|name| math.raw_remove(name))
}

fn log(x: f64, base: Option<f64>) -> f64 {
    match base {
        None => libm::log(x),
        Some(2.0) => libm::log2(x),
        Some(10.0) => libm::log10(x),
        Some(base) => libm::log(x) / libm::log(base),
    }
}

/// What Lua's `^` calls.
#[unsafe(no_mangle)]
extern "C" fn cabinet_pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
