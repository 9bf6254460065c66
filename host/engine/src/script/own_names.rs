//! Whether a script uses for its own ends a global that the host has gained since the first release.

use std::collections::HashSet;

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::meter::{DEFAULT_BUDGET, Meter};
use crate::content::Script;
use crate::content::lua_text::bare_code;

/// The first release lacked these.
const LATER_GLOBALS: [&str; 10] =
    ["debug", "package", "on", "mark", "publish", "hud", "badge", "sound", "define_sound", "replace_scoring"];

/// Such a script needs the name to start as `nil`, as in `hud = hud or {}` or `if debug then`.
pub fn is_own(script: &Script, name: &str) -> bool {
    let find = || LATER_GLOBALS.into_iter().filter(|name| is_claimed(script, name)).collect();
    script.own_names.get_or_init(find).contains(&name)
}

fn is_claimed(script: &Script, name: &str) -> bool {
    let has_word = |text: &&str| text.split(|letter| !is_in_word(letter)).any(|word| word == name);
    let mut texts = reachable(script).into_iter().filter(has_word);
    texts.any(|text| assigns(text, name) || is_a_switch(&bare_code(text), name))
}

/// The main file, and each module whose name comes up in a file that is reachable.
fn reachable(script: &Script) -> Vec<&str> {
    let (mut texts, mut others) = (vec![&*script.main.text], Vec::from_iter(script.modules.iter()));
    let mut read = 0;
    while let Some(&text) = texts.get(read) {
        let words: HashSet<_> = text.split(|letter| !is_in_word(letter)).collect();
        let is_named = |module: &str| {
            let last_word = module.trim_end_matches(".init").rsplit(|letter| !is_in_word(letter)).next();
            last_word.is_some_and(|word| words.contains(word))
        };
        texts.extend(others.extract_if(.., |(module, _)| is_named(module)).map(|(_, file)| &*file.text));
        read += 1;
    }
    texts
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
fn is_a_switch(code: &str, name: &str) -> bool {
    const USES: [&str; 8] = ["(", "{", "\"", ".traceback", ".path", ".loaded", ".config", ".round_"];
    let mentions: Vec<_> = code
        .lines()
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
    !code.contains(&format!("local {name} "))
        && !mentions.iter().any(is_used)
        && mentions.iter().any(is_tested)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
