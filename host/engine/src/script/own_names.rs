//! Whether a script uses for its own ends a global that the host has gained since the first release.

use mlua::Lua;
use mlua::chunk::ChunkMode;

use crate::content::Script;

/// Such a script needs the name to start as `nil`, as in `hud = hud or {}` or `if debug then`.
pub fn is_own(lua: &Lua, script: &Script, name: &str) -> bool {
    let is_required = |module: &str| module.split('.').all(|part| script.main.text.contains(part));
    let modules = script.modules.iter().filter(|(module, _)| is_required(module)).map(|(_, file)| file);
    let texts = modules.chain([&script.main]).map(|file| &*file.text);
    texts.filter(|text| text.contains(name)).any(|text| assigns(lua, text, name) || is_a_switch(text, name))
}

/// Lua's compiler knows: it refuses such a text once the name is declared constant.
fn assigns(lua: &Lua, text: &str, name: &str) -> bool {
    let text = text.replace(&format!("_G.{name}"), name);
    let trial = lua.load(format!("local {name} <const> = nil; {text}")).set_mode(ChunkMode::Text);
    trial.into_function().is_err_and(|error| error.to_string().contains(&format!("const variable '{name}'")))
}

/// It is tested, and never used as the host's would be.
fn is_a_switch(text: &str, name: &str) -> bool {
    const USES: [&str; 7] = ["(", "{", "\"", "'", ".traceback", ".path", ".round_"];
    let is_used =
        text.split(name).skip(1).any(|after| USES.iter().any(|it| after.trim_start().starts_with(it)));
    !is_used && ["then", "and"].iter().any(|word| text.contains(&format!("if {name} {word}")))
}
