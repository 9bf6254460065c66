//! From a script's file to a function, or to words that its writer can act on.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};

use crate::content::Document;

/// What word processors and web pages put in place of what was typed.
const LOOKALIKES: [(&str, &str, &str); 5] = [
    ("“”„«»", "a curly (smart) quote", "a straight \""),
    ("‘’‚´", "a curly (smart) quote", "a straight '"),
    ("–—−", "a long dash", "a plain -"),
    ("\u{a0}\u{202f}\u{200b}\u{3000}", "a special space", "a plain one"),
    ("\u{fffd}", "a character that isn't UTF-8, such as a curly (smart) quote", "a plain one"),
];

/// `name` is what Lua's errors call the file.
pub fn compile(lua: &Lua, file: &Document, name: &str) -> mlua::Result<Function> {
    let chunk = lua.load(file.bytes()).set_name(format!("@{name}")).set_mode(ChunkMode::Text);
    chunk.into_function().map_err(|error| match error {
        mlua::Error::SyntaxError { message, .. } => {
            mlua::Error::runtime(lookalike(file, &message).unwrap_or(message))
        }
        other => other,
    })
}

fn lookalike(file: &Document, message: &str) -> Option<String> {
    let (place, complaint) = message.split_once(": ")?;
    let number: usize = place.rsplit_once(':')?.1.parse().ok()?;
    let line = file.text.lines().nth(number.checked_sub(1)?)?;
    let is_stray = complaint.contains("near '<\\") || complaint.starts_with("unfinished string");
    let named = |letter| {
        let (_, name, plain) =
            LOOKALIKES.iter().find(|(letters, ..)| is_stray && letters.contains(letter))?;
        Some(format!("{place}: '{letter}' is {name}, which Lua can't read; type {plain}"))
    };
    line.chars().find_map(named)
}

/// Compiles a file, and runs nothing.
pub fn check_syntax(file: &Document) -> anyhow::Result<()> {
    super::errors::lifted(compile(&Lua::new(), file, &file.label).map(drop))
}
