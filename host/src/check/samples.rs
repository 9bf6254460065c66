//! Values to try on a game, made from what it says of its rules, queries and commands.

use cabinet_sdk::Rng;
use cabinet_sdk::description::{Field, Message};
use serde_json::{Map, Value, json};

pub const UNKNOWN_NAME: &str = "no_such_thing";

/// Mostly those that are on any board, and a few that are on none.
const NUMBERS: [f64; 12] = [0.0, 1.0, 1.0, 2.0, 2.0, 3.0, 4.5, 7.0, 150.0, -1.0, 1e6, i32::MAX as f64];

/// A query or a command that has the right shape, though it may make no sense.
pub fn message(message: &Message, rng: &mut Rng) -> Value {
    let fields: Map<_, _> =
        message.fields.iter().map(|field| (field.name.clone(), fitting(field, rng))).collect();
    json!({ &message.name: fields })
}

/// The ends of a field's range, and each of its words.
pub fn limits(field: &Field) -> Vec<Value> {
    let ends = [field.min, field.max].into_iter().flatten().map(|end| number(field, end));
    let opposite = field.default.as_bool().map(|default| json!(!default));
    ends.chain(opposite).chain(field.choices.iter().map(|word| json!(word))).collect()
}

/// Values of the wrong kind, and those just out of range.
pub fn wrong(field: &Field) -> Vec<Value> {
    let takes_any_word = field.kind.is_empty() || (field.kind == "string" && field.choices.is_empty());
    let beyond = [field.min.map(|min| min - 1.0), field.max.map(|max| max + 1.0)];
    let numbers = beyond.into_iter().flatten().map(|beyond| number(field, beyond));
    numbers.chain((!takes_any_word).then(|| json!(UNKNOWN_NAME))).collect()
}

fn fitting(field: &Field, rng: &mut Rng) -> Value {
    match field.kind.as_str() {
        "integer" | "number" => {
            let any = NUMBERS[rng.below(NUMBERS.len())];
            number(field, any.max(field.min.unwrap_or(f64::MIN)).min(field.max.unwrap_or(f64::MAX)))
        }
        "string" => json!(rng.pick(&field.choices).map_or("word", String::as_str)),
        "boolean" => json!(rng.chance(0.5)),
        "array" => json!([]),
        "object" => json!({}),
        // A game in Lua need not say, and most such fields are seats or cells.
        _ => json!(1 + rng.below(3)),
    }
}

fn number(field: &Field, value: f64) -> Value {
    if field.kind == "integer" { json!(value as i64) } else { json!(value) }
}
