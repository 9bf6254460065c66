//! Lua's `math` functions from `libm`, because the C library's last digits differ by platform.

use mlua::{Lua, Table};

pub fn install(lua: &Lua) -> mlua::Result<()> {
    let math: Table = lua.globals().get("math")?;
    let unary = [
        ("sin", libm::sin as fn(f64) -> f64),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("exp", libm::exp),
    ];
    for (name, function) in unary {
        math.set(name, lua.create_function(move |_, x: f64| Ok(function(x)))?)?;
    }
    math.set(
        "atan",
        lua.create_function(|_, (y, x): (f64, Option<f64>)| Ok(libm::atan2(y, x.unwrap_or(1.0))))?,
    )?;
    math.set("log", lua.create_function(|_, (x, base)| Ok(log(x, base)))?)?;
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
