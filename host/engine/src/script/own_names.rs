//! Whether a script uses for its own ends a global that the host has gained since the first release.

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::meter::{DEFAULT_BUDGET, Meter};
use crate::content::Script;

/// The first release lacked these.
const LATER_GLOBALS: [&str; 10] =
    ["debug", "package", "on", "mark", "publish", "hud", "badge", "sound", "define_sound", "replace_scoring"];

/// Such a script needs the name to start as `nil`, as in `hud = hud or {}` or `if debug then`.
pub fn is_own(script: &Script, name: &str) -> bool {
    let find = || LATER_GLOBALS.into_iter().filter(|name| is_claimed(script, name)).collect();
    script.own_names.get_or_init(find).contains(&name)
}

fn is_claimed(script: &Script, name: &str) -> bool {
    let is_required = |module: &str| {
        script.main.text.contains(module.trim_end_matches(".init").rsplit('.').next().unwrap_or(module))
    };
    let modules = script.modules.iter().filter(|(module, _)| is_required(module)).map(|(_, file)| file);
    let has_word = |text: &&str| text.split(|letter| !is_in_word(letter)).any(|word| word == name);
    let mut texts = modules.chain([&script.main]).map(|file| &*file.text).filter(has_word);
    texts.any(|text| assigns(text, name) || is_a_switch(text, name))
}

/// Lua's compiler knows: it refuses such a text once the name is declared constant.
fn assigns(text: &str, name: &str) -> bool {
    let Ok(lua) = Lua::new_with(StdLib::NONE, LuaOptions::new()) else { return false };
    let text = text.replace(&format!("_G.{name}"), name);
    let trial = lua.load(format!("local {name} <const> = nil; {text}")).set_mode(ChunkMode::Text);
    let compiled = Meter::new(DEFAULT_BUDGET).run(|| trial.into_function());
    compiled.is_err_and(|error| error.to_string().contains(&format!("const variable '{name}'")))
}

/// It is tested, and never used as the host's would be.
fn is_a_switch(text: &str, name: &str) -> bool {
    const USES: [&str; 6] = ["(", "{", "\"", "'", ".traceback", ".path"];
    let code = text.lines().filter_map(|line| line.split("--").next());
    let mentions: Vec<_> = code
        .flat_map(|line| line.match_indices(name).map(move |(at, _)| (&line[..at], &line[at + name.len()..])))
        .filter(|(before, after)| !before.ends_with(is_in_word) && !after.starts_with(is_in_word))
        .map(|(before, after)| (before.trim_end(), after.trim_start()))
        .filter(|(before, _)| !before.ends_with(['.', ':']))
        .collect();
    let is_used = |(_, after): &(&str, &str)| USES.iter().any(|it| after.starts_with(it));
    let is_tested = |(before, after): &(&str, &str)| {
        !after.starts_with('.')
            && (["if", "not"].iter().any(|word| before.ends_with(word))
                || ["then", "and ", "or "].iter().any(|word| after.starts_with(word)))
    };
    !text.contains(&format!("local {name} "))
        && !mentions.iter().any(is_used)
        && mentions.iter().any(is_tested)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
