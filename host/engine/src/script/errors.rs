//! Lua's errors, as words for the script's writer.

use anyhow::Result;
use mlua::{Lua, Value};

use super::traceback::Traceback;

/// What error messages call the host's own Lua. Such places are replaced by the script's.
pub const HOST_CHUNK: &str = "[cabinet]";
pub const MEMORY_COMPLAINT: &str = "passed the memory limit of 64 MiB";

/// An error value as text, without running any of the script's code.
pub fn describe(error: &Value) -> String {
    match error {
        Value::String(text) => {
            String::from_utf8_lossy(text.as_bytes().get(..4096).unwrap_or(&text.as_bytes())).into_owned()
        }
        Value::Error(error) => cause(error),
        Value::Integer(number) => number.to_string(),
        other => format!("raised a {} as an error", other.type_name()),
    }
}

/// For a message handler: any error as text that starts with the script's file and line.
pub fn explain(lua: &Lua, error: &Value, traceback: &Traceback) -> String {
    let mut message = describe(error);
    if error.is_error()
        && message.starts_with("bad argument")
        && let Some(Some(name)) = lua.inspect_stack(1, |frame| frame.names().name.map(String::from))
    {
        message = message.replacen(" (", &format!(" to '{name}' ("), 1);
    }
    let hosts = message.strip_prefix(HOST_CHUNK).and_then(|rest| rest.split_once(": "));
    match (traceback.place(), hosts.map_or(&*message, |(_, rest)| rest)) {
        (Some(place), message) if !has_place(message) => format!("{place}: {message}"),
        (_, message) => message.to_owned(),
    }
}

pub fn has_place(message: &str) -> bool {
    let place = message.split_once(": ").and_then(|(place, _)| place.rsplit_once(':'));
    place.is_some_and(|(_, line)| line.parse::<u32>().is_ok())
}

/// An error as text to raise, marked so that it is given the script's own file and line.
pub fn host_error(error: &mlua::Error) -> String {
    format!("{HOST_CHUNK}: {}", cause(error))
}

/// Lua's errors can't cross threads, so they can't be wrapped as they are.
pub fn lifted<T>(result: mlua::Result<T>) -> Result<T> {
    result.map_err(|error| anyhow::Error::msg(cause(&error)))
}

pub fn cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause: inner, .. } => cause(inner),
        mlua::Error::MemoryError(_) => MEMORY_COMPLAINT.to_owned(),
        mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
            message.split("\nstack traceback:").next().unwrap_or_default().to_owned()
        }
        mlua::Error::BadArgument { pos, cause: inner, .. } => {
            format!("bad argument #{pos} ({})", cause(inner))
        }
        mlua::Error::FromLuaConversionError { from: "string", to, .. } if to == "&str" || to == "String" => {
            "this text isn't UTF-8, which the file has to be saved as".to_owned()
        }
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            let wanted = match to.as_str() {
                "f32" | "f64" => "a number",
                "i64" | "u16" | "u32" | "usize" => "a whole number",
                other => other,
            };
            format!("{} expected, got {from}", wanted.to_lowercase())
        }
        other => other.to_string(),
    }
}
