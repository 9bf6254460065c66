//! From the data that a script has given to the host's own types.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Reads a script's value, with errors that name the key and use Lua's words.
pub fn worded<T: DeserializeOwned>(value: Value) -> Result<T> {
    // A table with nothing in it reads as a list.
    let value = if value == json!([]) { json!({}) } else { value };
    serde_path_to_error::deserialize(value).map_err(|error| {
        let words = [
            ("unknown field", "unknown key"),
            ("a tuple of size 2", "a list of two numbers"),
            ("a sequence", "a list"),
            ("sequence", "list"),
            ("a map", "a table of names"),
            ("map,", "table,"),
            ("a nonzero u16", "a seat"),
            ("f32", "a number"),
            ("f64", "a number"),
            ("u8", "a whole number from 0 to 255"),
            ("u16", "a whole number"),
            ("u32", "a whole number"),
            ("i64", "a whole number"),
        ];
        anyhow::Error::msg(words.iter().fold(error.to_string(), |text, (rust, lua)| text.replace(rust, lua)))
    })
}
