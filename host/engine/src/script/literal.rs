//! Strings and numbers, written as Lua that reads back the same.

use mlua::{Lua, Value};

use super::gauge::add_work;

const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in", "local",
    "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];
/// `print` shows no more than this in a whole match.
const LONGEST_STRING: usize = 1 << 20;

/// As a value, or as a key in a table's braces.
pub fn literal(_: &Lua, (value, is_key): (Value, bool)) -> mlua::Result<String> {
    let text = match value {
        Value::String(text) if is_key && is_name(&text.as_bytes()) => return Ok(text.to_string_lossy()),
        Value::String(text) => quoted(&text.as_bytes()),
        Value::Integer(i64::MIN) => "1 << 63".to_owned(),
        Value::Number(number) if number.is_nan() => "0/0".to_owned(),
        Value::Number(number) if number.is_infinite() => format!("{}/0", number.signum()),
        Value::Number(number) => format!("{number:?}"),
        other => other.to_string()?,
    };
    add_work(text.len() as u64 / 4);
    Ok(if is_key { format!("[{text}]") } else { text })
}

/// Data that a script has given the host, as Lua again.
pub fn written(data: &serde_json::Value) -> String {
    let parts: Vec<_> = match data {
        serde_json::Value::String(text) => return quoted(text.as_bytes()),
        serde_json::Value::Array(items) => items.iter().map(written).collect(),
        serde_json::Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| format!("[{}] = {}", quoted(key.as_bytes()), written(value)))
            .collect(),
        plain => return plain.to_string(),
    };
    format!("{{ {} }}", parts.join(", "))
}

fn is_name(text: &[u8]) -> bool {
    text.len() <= 100
        && text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        && !KEYWORDS.iter().any(|keyword| keyword.as_bytes() == text)
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes[..bytes.len().min(LONGEST_STRING)].utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '"' | '\\' | '\n' | '\t' => text.extend(letter.escape_default()),
                _ if letter.is_control() => text.extend(letter.escape_unicode()),
                _ => text.push(letter),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text + "\""
}
