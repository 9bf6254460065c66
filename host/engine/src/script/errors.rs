//! Lua's errors, as words for the script's writer.

use anyhow::Result;
use mlua::Value;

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
